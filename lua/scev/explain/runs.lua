-- How often a loop's body runs, in words: "runs max(0, n - 1) times", and what that rests on.
--
-- The analysis counts backedges. The body runs as often where the loop is left by a test at its
-- top, as a `for` or a `while` is, and once more where it is left from the body or at its bottom.

local bounds = require "scev.explain.bounds"
local core = require "scev.core"
local obstacles = require "scev.explain.obstacles"
local phrase = require "scev.render.phrase"
local quantities = require "scev.explain.quantities"
local source = require "scev.source"
local styles = require "scev.render.styles"

local runs = {}

-- The characters of a count with its conditions that is still worth reading.
local MAX_LENGTH = 100

---Whether the body runs once for each backedge, or at least may do so.
---@param count scev.Count
---@return boolean
function runs.are_backedges(count)
  for _, is_leading in ipairs(core.leading_exits(count.loop)) do
    if is_leading then
      return true
    end
  end
  return false
end

---Where some exits come before the body and others do not, the first to be taken decides.
---@param count scev.Count
---@param leading boolean[]
---@return scev.Expr?
local function mixed_runs(count, leading)
  local each, width = {}, 0
  for index, exit in ipairs(count.exits) do
    if not exit.never then
      local exact = exit.exact and exit.exact.width < quantities.WIDEST and exit.exact
      if not exact then
        return nil
      end
      each[#each + 1] = leading[index] and exact or exit:trips()
      width = math.max(width, each[#each].width)
    end
  end
  for index, e in ipairs(each) do
    each[index] = e:resize(width, "unsigned")
  end
  return each[2] and each[1]:umin(table.unpack(each, 2)) or each[1]
end

---@param count scev.Count with an exact one
---@param view scev.View
---@return scev.render.Phrase such as "n times"
---@return scev.explain.Caveat?
local function exact_runs(count, view)
  local leading, exits, seen = core.leading_exits(count.loop), nil, {}
  for index, is_leading in ipairs(leading) do
    exits = exits or #leading > 1 and count.exits
    seen[is_leading] = seen[is_leading] or not (exits and exits[index].never)
  end
  local mixed = seen[true] and seen[false] and mixed_runs(count, leading)
  local number, condition = quantities.runs(mixed or assert(count.exact), seen[true] or false, view)
  if seen[true] and seen[false] and not mixed then
    return phrase.of("{1}, or once more", quantities.times(number)), condition
  end
  return quantities.times(number), condition
end

---The predicates that keep stores away from a bound compare addresses, which read badly.
---@param count scev.Count
---@return scev.render.Phrase?
local function apart(count)
  local analysis, parts, loads, seen = count.loop.context, {}, {}, {}
  ---@cast analysis scev.Analysis
  for _, pair in ipairs(source.is_known(analysis) and count.disjoint or {}) do
    local store, load = source.access(analysis, pair.store), source.access(analysis, pair.load)
    parts[#parts + 1], loads[store] = not loads[store] and store or nil, loads[store] or {}
    loads[store][#loads[store] + 1], seen[store .. load] =
      not seen[store .. load] and load or nil, true
  end
  for index, store in ipairs(parts) do
    local last = table.remove(loads[store])
    local list = loads[store][1] and table.concat(loads[store], ", ") .. " or " .. last or last
    parts[index] = ("%s never overlaps %s"):format(store, list)
  end
  local are_all = parts[1] and #count.predicates <= #count.disjoint
  return parts[1]
    and phrase.of(
      are_all and "{1}" or "{1}, among other run-time tests",
      phrase.join(parts, " and ")
    )
end

---@param count scev.Count with an exact one
---@param condition scev.Expr
---@return scev.render.Phrase
local function runs_if(count, condition)
  local view = count.loop:on_entry()
  local assumed, narrowed = pcall(view.assume, view, condition)
  local number, caveat = exact_runs(count, assumed and narrowed or view)
  caveat = caveat or { conditions = {} }
  local words = apart(count) or quantities.condition(condition, count)
  local needs_brackets = condition.kind:find "^any" and caveat.conditions[1]
  table.insert(caveat.conditions, 1, needs_brackets and phrase.of("({1})", words) or words)
  return phrase.of("runs {1}", quantities.qualified(number, caveat))
end

local OTHERWISE = {
  must_end = "may never end",
  no_overflow = "may overflow",
  both = "may overflow, or never end",
}

---@param count scev.Count with an exact one
---@return scev.render.Phrase
local function counted(count)
  local condition, kind, must_end, overflows
  for _, assumption in ipairs(count.assumptions) do
    local needed = assumption.condition
    if needed and assumption.kind == "no_overflow" and quantities.is_far_fetched(needed) then
      overflows = overflows or not needed:symbols()[1] or not needed:symbols()[1]:base()
    elseif needed then
      condition = condition and condition & needed or needed
      kind = kind and kind ~= assumption.kind and "both" or assumption.kind
    else
      must_end = must_end or assumption.kind == "must_end"
    end
  end
  if condition then
    local is_endless = kind == "must_end" and #count.exits == 1
    local otherwise = is_endless and "never ends" or OTHERWISE[kind]
    return phrase.of("{1}; otherwise it {2}", runs_if(count, condition), otherwise)
  end
  local number, caveat = exact_runs(count, count.loop:on_entry())
  caveat = caveat or { conditions = {} }
  caveat.overflows = caveat.overflows or overflows
  caveat.conditions[#caveat.conditions + 1] = must_end and phrase.of "it ends at all" or nil
  return phrase.of("runs {1}", quantities.qualified(number, caveat))
end

---@param line scev.render.Phrase?
---@return scev.render.Phrase?
local function if_short(line)
  return line and #phrase.write(line, styles.plain) <= MAX_LENGTH and line or nil
end

---A formula that fills lines says less than the test that it comes from.
---@param count scev.Count with an exact one
---@return scev.render.Phrase
local function counted_briefly(count)
  local analysis = count.context --[[@as scev.Analysis]]
  local line = not quantities.is_long(count.exact) and counted(count)
  if
    line and (not source.is_known(analysis) or #phrase.write(line, styles.plain) <= MAX_LENGTH)
  then
    return line
  end
  local exits = assert(count.loop.exiting)
  local most = (exits[2] or source.is_known(analysis)) and if_short(bounds.of(count))
  if most then
    return phrase.of("runs {1}; --json has the exact count, which is long", most)
  end
  local branch = #exits == 1 and core.terminator(analysis, exits[1])
  local test = branch and branch.opcode == "br" and source.term(analysis, branch.operands[1])
  line = phrase.of "has a long count, which --json shows"
  return test
      and test.is_test
      and phrase.of("{1}; its test is {2}", line, phrase.mark("source", test.text))
    or line
end

---The count of a loop that lacks one only because it may be endless.
---@param count scev.Count
---@return scev.render.Phrase?
local function unless_endless(count)
  local ends_if = count.ends_if
  local obstacle = ends_if and #count.exits == 1 and count.obstacle
  local exact = obstacle and obstacle.rule == "unknown.may-not-end" and obstacle.result
  if ends_if and exact and not quantities.is_long(exact) then
    local finite = { exact = exact, loop = count.loop, exits = count.exits }
    local template = core.always_continues(count.loop) and "{1}; otherwise it never ends"
      or "{1}; otherwise its test never ends it"
    return phrase.of(template, runs_if(finite, ends_if))
  end
end

---@class (private) scev.explain.Runs
---@field line scev.render.Phrase such as "runs n times"
---@field is_known boolean whether it has an exact count, or is known not to end
---@field is_bounded? boolean whether it has only a maximum, or a count if it ends
---@field predicated? scev.Count the count under conditions, where it has no other
---@field otherwise? scev.render.Phrase how often it runs under those

---@param count scev.Count of a function's loop
---@param is_thorough boolean? whether time is no concern
---@return scev.explain.Runs
function runs.of(count, is_thorough)
  if count.until_undefined then
    return { line = obstacles.only_overflow(count), is_known = true }
  elseif count.exact then
    return { line = counted_briefly(count), is_known = true }
  elseif count.never or #count.loop.exiting == 0 then
    local words = count.loop.exiting[1] and "never ends" or "has no exit"
    return { line = phrase.mark("doubt", words), is_known = true }
  end
  local predicated, line = obstacles.predicated(count), if_short(unless_endless(count))
  if line then
    return { line = line, is_known = false, is_bounded = true, predicated = predicated }
  end
  local most = if_short(bounds.of(count, is_thorough))
  return {
    line = most and phrase.of("runs {1}", most) or phrase.mark("doubt", "no count was found"),
    is_known = false,
    is_bounded = most ~= nil,
    predicated = predicated,
    otherwise = predicated and not quantities.is_long(predicated.exact) and not quantities.is_long(
      predicated.predicate
    ) and runs_if(predicated, predicated.predicate),
  }
end

return runs
