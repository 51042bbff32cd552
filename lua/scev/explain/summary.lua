-- The summary for people: a function's loops as a tree, with their counts, variables and accesses.

local accesses = require "scev.explain.accesses"
local arguments = require "scev.arguments"
local obstacles = require "scev.explain.obstacles"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local quantities = require "scev.explain.quantities"
local runs = require "scev.explain.runs"
local source = require "scev.source"
local variables = require "scev.explain.variables"

local summary = {}

-- The exits of one loop whose obstacles are told.
local MAX_REASONS = 3
-- More loops than this from one call of a library share a line.
local MAX_OF_LIBRARY = 2

local SECONDARY = { ["unknown.skipped-exit"] = true, ["unknown.not-a-test"] = true }

---@param label string
---@param line scev.render.Phrase
---@return scev.render.Note
local function note(label, line)
  return { label = phrase.mark("faint", label), line = line }
end

---One row for each of the first few causes. Calls that may throw, and exits that are not always
---tested, come last, since the cause is seldom theirs alone.
---@param count scev.Count
---@param answer scev.explain.Runs
---@param notes scev.render.Note[]
local function add_reasons(count, answer, notes)
  local culprits, seen, shown = obstacles.culprits(count), {}, 0
  local steps = {}
  for _, wants_secondary in ipairs { false, true } do
    for _, exit in ipairs(culprits) do
      local obstacle = shown < MAX_REASONS and (steps[exit] or exit.obstacle)
      steps[exit] = obstacle
      local is_secondary = obstacle and SECONDARY[obstacle.rule] or false
      local key = obstacle and (is_secondary and obstacle.rule or obstacle.subject) or exit
      if shown < MAX_REASONS and is_secondary == wants_secondary and not seen[key] then
        seen[key], shown = true, shown + 1
        notes[#notes + 1] = note("why", obstacles.reason(exit, answer.predicated ~= nil).line)
      end
    end
  end
  local others = #culprits - shown
  if others > 0 then
    local words = others == 1 and "1 more exit has no count"
      or others .. " more exits have no count"
    notes[#notes + 1] = note("", phrase.of("{1}; scev why lists all.", words))
  end
end

---The function that a loop was inlined from. Of a library's, it is the one that the user called.
---@param loop scev.Loop
---@return string?
function summary.inlined_from(loop)
  local chain = source.chain(loop)
  for index, frame in ipairs(chain) do
    if not frame.library or index == #chain then
      local callee = chain[index - 1] or index < #chain and frame
      -- A `for` of Rust is placed in the `next` of its iterator.
      return callee and not (callee.library and callee.name == "next") and callee.qualified or nil
    end
  end
end

---What tells one loop of the source from another, whichever copy of it this is.
---@param loop scev.Loop
---@return string?
function summary.identity(loop)
  local place = source.place(loop)
  return place and ("%s:%d:%d"):format(source.path(place), place.line, place.column)
end

---@param loop scev.Loop
---@param answer scev.explain.Runs
---@return scev.render.Phrase
local function headline(loop, answer)
  local callee = summary.inlined_from(loop)
  return phrase.of(
    "{1}{2}{3}: {4}",
    phrase.mark("strong", source.place(loop) and "loop at " or "loop "),
    source.place(loop) and phrase.line(loop.context, loop) or phrase.mark("loop", loop.name),
    callee and phrase.of(", in {1}", phrase.mark("source", callee)) or "",
    answer.line
  )
end

--- What has been shown already, so that a further copy of a loop of the source takes one line. With
--- the field `library`, each loop of a library is shown.
---@alias (private) scev.explain.Shown table<string, true>

---@type fun(node: scev.render.Node, loops: scev.Loop[], shown: scev.explain.Shown)
local add_loops

---@param loop scev.Loop
---@param shown scev.explain.Shown
---@return scev.render.Node
local function loop_node(loop, shown)
  local count = loop:count()
  local answer, notes = runs.of(count), {}
  local node = { line = headline(loop, answer), notes = notes, bare = true, about = loop }
  if count.exact and not quantities.is_long(count.exact) and not source.is_known(loop.context) then
    notes[1] = note("backedges", phrase.unsigned(count.exact))
    notes[1].bare = true
  end
  local chain = source.chain(loop)
  local own = chain[2] and ("%s:%d:%d"):format(chain[1].file, chain[1].line, chain[1].column)
  if own and not chain[1].library and shown[own] then
    node.line = phrase.of("{1} {2}", node.line, phrase.mark("faint", "(a copy of a loop above)"))
  else
    if not answer.is_known then
      add_reasons(count, answer, notes)
    end
    notes[#notes + 1] = answer.otherwise and note("but", answer.otherwise) or nil
    variables.add_notes(loop, notes)
    accesses.add_notes(loop, notes, shown.library)
  end
  if chain[1] then
    shown[own or ("%s:%d:%d"):format(chain[1].file, chain[1].line, chain[1].column)] = true
  end
  add_loops(node, loop.children, shown)
  return node
end

---How many loops a nest has, and how many with a count, if all are a library's from one call.
---@param loop scev.Loop
---@param call string the identity that they share
---@return integer? loops
---@return integer? counted
local function library_nest(loop, call)
  local chain = source.chain(loop)
  if
    not (
      chain[2]
      and chain[1].library
      and not source.place(loop).library
      and summary.identity(loop) == call
    )
  then
    return nil
  end
  local loops, counted = 1, loop:count().exact and 1 or 0
  for _, child in ipairs(loop.children) do
    local more, more_counted = library_nest(child, call)
    if not more then
      return nil
    end
    loops, counted = loops + more, counted + more_counted
  end
  return loops, counted
end

---@param loops scev.Loop[] in the order of the IR
---@return scev.Loop[]
local function in_source_order(loops)
  local ranks = {}
  for index, loop in ipairs(loops[2] and loops or {}) do
    local chain = source.chain(loop)
    ranks[loop] = (chain[1] and chain[#chain].line or 0) * #loops + index - 1
  end
  table.sort(loops, function(a, b)
    return ranks[a] < ranks[b]
  end)
  return loops
end

-- The many loops that one call of a library brings, such as those of std::sort, share a line.
function add_loops(node, loops, shown)
  local groups, group_of = {}, {}
  loops = in_source_order(loops)
  for _, loop in ipairs(loops) do
    local call = not shown.library
      and loop.header
      and source.chain(loop)[2]
      and summary.identity(loop)
    local number, counted = nil, nil
    if call then
      number, counted = library_nest(loop, call)
    end
    if call and number then
      groups[call] = groups[call] or { first = loop, loops = 0, counted = 0 }
      local group = groups[call]
      group.loops, group.counted, group_of[loop] =
        group.loops + number, group.counted + counted, group
    end
  end
  for _, loop in ipairs(loops) do
    local group = group_of[loop]
    if not group or group.loops <= MAX_OF_LIBRARY then
      node[#node + 1] = loop.header and loop_node(loop, shown) or nil
    elseif group.first == loop then
      local line = phrase.of(
        "{1} loops at {2}, in {3}: {4} with a count; --library shows them",
        group.loops,
        phrase.line(loop.context, loop),
        phrase.mark("source", summary.inlined_from(loop) or "a library"),
        group.counted
      )
      node[#node + 1] = { line = line }
    end
  end
end

---@param f scev.Function
---@return scev.render.Phrase
function summary.title(f)
  local name = phrase.mark("strong", source.function_name(f))
  if not source.place(f) then
    return "@" .. name[1].text == f.name and phrase.mark("strong", f.name) or name
  end
  return phrase.join { name, phrase.mark("gap", "  "), phrase.mark("faint", source.where(f)) }
end

---@param analysis scev.Analysis
---@param loop? scev.Loop
---@param shown? scev.explain.Shown
---@return scev.render.Node
function summary.node(analysis, loop, shown)
  local node = { line = summary.title(analysis.func) }
  local outermost = { loop }
  for _, each in ipairs(loop and {} or analysis:loops()) do
    outermost[#outermost + 1] = not each.parent and each or nil
  end
  add_loops(node, outermost, shown or { library = true })
  node.line = #node > 0 and node.line or phrase.of("{1} has no loops.", { node.line[1] })
  return node
end

---@param self scev.Function|scev.Analysis
---@param loop? scev.Loop
---@return scev.Figure
function summary.summary(self, loop)
  local analysis = arguments.analysis(self)
  if loop ~= nil then
    loop = arguments.loop(analysis, "loop", loop)
    if not loop.header then
      arguments.wrong("loop", "it was declared, and is no part of the function")
    end
  end
  return outline(summary.node(analysis, loop))
end

-- Displaying a module analyses this many of its functions at most.
local MAX_FUNCTIONS = 12

---@param module scev.Module
---@return scev.Figure
function summary.of_module(module)
  local root, funcs = { line = phrase.of("module {1}", module.name) }, module:funcs()
  for index = 1, math.min(#funcs, MAX_FUNCTIONS) do
    root[index] = summary.node(funcs[index]:analysis())
  end
  if #funcs > MAX_FUNCTIONS then
    root[#root + 1] =
      { line = phrase.of("and {1} more, which :funcs() lists", #funcs - MAX_FUNCTIONS) }
  end
  return outline(#root == 1 and root[1] or root)
end

return summary
