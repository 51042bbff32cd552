-- `module:instrument()`: the module's text, with a run-time check of each claim.

local arguments = require "scev.arguments"
local claims = require "scev.check.claims"
local core = require "scev.core"
local runtime = require "scev.check.runtime"

-- A compiler can hardly handle a function that has grown by more.
local instrument = { MAX_ADDED_INSTRUCTIONS = 500000, GREATEST_LIMIT = (1 << 31) - 1 }

---@class scev.InstrumentOptions
---@field claims? string a report in opt's format, to be checked in place of our own analysis
---@field keep_going? boolean a failed check is named once, and the program is not aborted
---@field summary? boolean the program says at its exit how many claims ran
---@field max_added_instructions? integer after which a function gets no more checks; 500,000

---@class scev.InstrumentCounts
---@field claims integer
---@field placed integer those that have a check
---@field limited string[] the functions that lack checks because of `max_added_instructions`

-- The characters that the program keeps from each end of a long claim, to name it by.
local KEPT_END = 300

---@param claim string
---@return string
local function without_middle(claim)
  return #claim > 2 * KEPT_END and claim:sub(1, KEPT_END) .. " ... " .. claim:sub(-KEPT_END)
    or claim
end

---@param text string
---@return string
local function unused_prefix(text)
  local prefix, attempt = "scev.", 1
  while text:find(prefix, 1, true) do
    attempt = attempt + 1
    prefix = ("scev%d."):format(attempt)
  end
  return prefix
end

---@param loop scev.Loop
---@return boolean?
---@return scev.Expr? predicate
function instrument.is_parallel(loop)
  return loop:parallel()
end

---A local variable of unoptimised code is a scalar, of which parallel loops say nothing.
---@param analysis scev.Analysis
---@return table<scev.Loop, integer[]> accesses the instructions in each loop that has any
local function accesses_by_loop(analysis)
  local by_loop, previous = {}, nil
  for _, access in ipairs(core.direct_accesses(analysis, nil, true)) do
    local instruction = access.instruction
    if instruction.loop and not access.promoted and instruction.index ~= previous then
      local loop = analysis:find_loop(instruction.loop)
      previous = instruction.index
      while loop do
        by_loop[loop] = by_loop[loop] or {}
        table.insert(by_loop[loop], instruction.index)
        loop = loop.parent
      end
    end
  end
  return by_loop
end

---@param list scev.Claims
---@param analysis scev.Analysis
---@return integer added
local function add_parallel_loops(list, analysis)
  local before, loops = #list, analysis:loops()
  local by_loop = loops[1] and accesses_by_loop(analysis)
  for _, loop in ipairs(loops) do
    local accesses = by_loop[loop]
    if accesses then
      local always, predicate = instrument.is_parallel(loop)
      if always or predicate then
        list:add_parallel(assert(loop.header), not always and predicate or nil, accesses)
      end
    end
  end
  return #list - before
end

---@param module scev.Module
---@param options? scev.InstrumentOptions
---@return string? text
---@return scev.InstrumentCounts|string counts or else why the report does not fit
function instrument.instrument(module, options)
  arguments.check("self", module, "scev.Module")
  options = arguments.options(
    options,
    "claims: string",
    "keep_going: boolean",
    "summary: boolean",
    "max_added_instructions"
  )
  local most_added = options.max_added_instructions or instrument.MAX_ADDED_INSTRUCTIONS
  arguments.integer("max_added_instructions", most_added, 0, instrument.GREATEST_LIMIT)
  local functions, lists, counts = module:funcs(), {}, { claims = 0, placed = 0, limited = {} }
  local has_parallel = false
  for index, f in ipairs(functions) do
    local list, groups, unread = claims.of(f, options.claims, true)
    if not list then
      return nil, groups --[[@as string]]
    end
    local added = options.claims and 0 or add_parallel_loops(list, f:analysis())
    lists[index], counts.claims = list, counts.claims + #groups + #unread + added
    has_parallel = has_parallel or added > 0
  end
  local prefix = unused_prefix(module:text())
  local placed, limited, text = core.instrument(module, prefix, lists, most_added)
  local names = {}
  for index, list in ipairs(lists) do
    counts.limited[#counts.limited + 1] = limited[index] and functions[index].name or nil
    for claim = 1, #list do
      local has_check = placed[#names + 1]
      names[#names + 1] = has_check
        and ("%s: %s"):format(functions[index].name, without_middle((list:describe(claim))))
      counts.placed = counts.placed + (has_check and 1 or 0)
    end
  end
  return text .. runtime(module, prefix, names, options, has_parallel), counts
end

return instrument
