-- The summary for people: a function's loops as a tree, with their counts, variables and strides.

local arguments = require "scev.arguments"
local counts = require "scev.explain.count"
local names = require "scev.explain.names"
local obstacles = require "scev.explain.obstacles"
local outline = require "scev.render.outline"
local phrase = require "scev.render.phrase"
local steps = require "scev.explain.steps"

local summary = {}

--- All that is said about one loop.
---@class (private) scev.explain.Facts
---@field loop scev.Loop
---@field count scev.Count
---@field predicated? scev.Count
---@field reasons { exit: scev.Count, reason: scev.explain.Reason }[]
---@field variables { name: string, expression: scev.Expr, stride: scev.Expr?, last: scev.Expr? }[]
---@field accesses scev.Access[] those of the loop itself whose addresses move by a formula

---@type table<scev.Analysis, table<scev.Loop, scev.Access[]>>
local strided = setmetatable({}, { __mode = "k" })

---@param loop scev.Loop
---@return scev.Access[]
local function accesses_of(loop)
  local analysis = loop.context --[[@as scev.Analysis]]
  if not strided[analysis] then
    local by_loop = {}
    for _, access in ipairs(analysis:accesses()) do
      if access.loop and access.address:disposition(access.loop) == "computable" then
        by_loop[access.loop] = by_loop[access.loop] or {}
        table.insert(by_loop[access.loop], access)
      end
    end
    strided[analysis] = by_loop
  end
  return strided[analysis][loop] or {}
end

---@param loop scev.Loop of a function
---@return scev.explain.Facts
function summary.facts(loop)
  local analysis = loop.context --[[@as scev.Analysis]]
  local count = loop:count()
  local facts = { loop = loop, count = count, reasons = {}, variables = {} }
  facts.predicated, facts.accesses = obstacles.predicated(count), accesses_of(loop)
  for index, exit in ipairs(obstacles.culprits(count)) do
    facts.reasons[index] = { exit = exit, reason = obstacles.reason(exit, facts.predicated ~= nil) }
  end
  for index, phi in ipairs(names.program(analysis).phis[loop.header]) do
    local e = analysis:expr(phi) --[[@as scev.Expr]]
    local last = analysis:exit_value(phi)
    facts.variables[index] = {
      name = phi.name,
      expression = e,
      stride = e.name ~= phi.name and e:stride(loop) or nil,
      last = last and last:disposition(loop) == "invariant" and last or nil,
    }
  end
  return facts
end

-- The accesses that are listed for one loop.
local MAX_LISTED = 6
-- The nodes of a last value that is still worth reading.
local MAX_LAST = 12

---@param label string
---@param line scev.render.Phrase
---@param bare boolean?
---@return scev.render.Note
local function note(label, line, bare)
  return { label = phrase.mark("faint", label), line = line, bare = bare }
end

---@param facts scev.explain.Facts
---@param notes scev.render.Note[]
local function add_count(facts, notes)
  local count, better = facts.count, facts.predicated
  local answer = count.exact and phrase.unsigned(count.exact)
    or phrase.mark("doubt", count.never and "never ends" or "unknown")
  notes[#notes + 1] = note("backedges", phrase.join({ answer, counts.bounds(count) }, ", "), true)
  notes[#notes + 1] = better
    and note(
      "predicated",
      phrase.of("{1}, if {2}", phrase.unsigned(better.exact), counts.condition(better)),
      true
    )
end

---Exits that are not always tested are often many, and share a line.
---@param facts scev.explain.Facts
---@param notes scev.render.Note[]
local function add_reasons(facts, notes)
  local lines, skipped = {}, {}
  for _, entry in ipairs(facts.reasons) do
    skipped[#skipped + 1] = entry.reason.cause == "skipped exit"
        and phrase.mark("name", entry.exit.block)
      or nil
  end
  for _, entry in ipairs(facts.reasons) do
    local place = entry.reason.place and steps.source_line(entry.reason.place.source)
    if entry.reason.cause ~= "skipped exit" or #skipped == 1 then
      lines[#lines + 1] =
        phrase.join({ entry.reason.line, place and phrase.mark("faint", "(" .. place .. ")") }, " ")
    end
  end
  if #skipped > 1 then
    lines[#lines + 1] = phrase.of(
      "The exits from {1} are tested on some iterations only.",
      phrase.join(skipped, ", ")
    )
  end
  for _, line in ipairs(lines) do
    notes[#notes + 1] = note("why", line)
  end
end

---@param facts scev.explain.Facts
---@param notes scev.render.Note[]
local function add_variables(facts, notes)
  local irregular = {}
  for _, variable in ipairs(facts.variables) do
    local name = phrase.mark("name", variable.name)
    if variable.expression.name == variable.name then
      irregular[#irregular + 1] = name
    else
      local parts = { phrase.math(variable.expression, { expand = true }) }
      parts[#parts + 1] = variable.stride and phrase.of("stride {1}", variable.stride)
      parts[#parts + 1] = variable.last
          and variable.last.size <= MAX_LAST
          and phrase.of("last {1}", variable.last)
        or nil
      notes[#notes + 1] = { label = name, line = phrase.join(parts, ", "), bare = true }
    end
  end
  notes[#notes + 1] = #irregular > 0 and note("no formula", phrase.join(irregular, ", "), true)
    or nil
end

---@param facts scev.explain.Facts
---@param notes scev.render.Note[]
local function add_accesses(facts, notes)
  local seen, listed = {}, 0
  for _, access in ipairs(facts.accesses) do
    local opcode = access.instruction.opcode
    local key = ("%s %p"):format(opcode, access.address:canonical())
    if not seen[key] then
      seen[key], listed = true, listed + 1
      local stride = access.stride
      local unit = stride and (stride.value == 1 or stride.value == -1) and "byte" or "bytes"
      local how = stride and phrase.of("stride {1} {2}", stride, unit) or "no fixed stride"
      local line = phrase.of("{1}, {2}", access.address, how)
      notes[#notes + 1] = listed <= MAX_LISTED and note(opcode, line, true) or nil
    end
  end
  notes[#notes + 1] = listed > MAX_LISTED
      and note("", phrase.of("and {1} more", listed - MAX_LISTED))
    or nil
end

---@param loop scev.Loop
---@return scev.render.Node
local function loop_node(loop)
  local facts, place = summary.facts(loop), steps.source_line(loop.source)
  local title = {
    phrase.mark("strong", "loop"),
    phrase.mark("loop", loop.name),
    place and phrase.mark("faint", place),
  }
  local node = { line = phrase.join(title, " "), notes = {}, bare = true }
  add_count(facts, node.notes)
  add_reasons(facts, node.notes)
  add_variables(facts, node.notes)
  add_accesses(facts, node.notes)
  for _, child in ipairs(loop.children) do
    node[#node + 1] = child.header and loop_node(child) or nil
  end
  return node
end

---@param f scev.Function
---@return scev.render.Phrase
function summary.title(f)
  return phrase.mark("strong", f.name)
end

---@param analysis scev.Analysis
---@param loop? scev.Loop
---@return scev.render.Node
local function function_node(analysis, loop)
  local node = { line = summary.title(analysis.func) }
  for _, each in ipairs(loop and { loop } or analysis:loops()) do
    node[#node + 1] = (loop or each.header and not each.parent) and loop_node(each) or nil
  end
  node.line = #node > 0 and node.line or phrase.of("{1} has no loops.", node.line)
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
  return outline(function_node(analysis, loop))
end

-- Displaying a module analyses this many of its functions at most.
local MAX_FUNCTIONS = 12

---@param module scev.Module
---@return scev.Figure
function summary.of_module(module)
  local root, funcs = { line = phrase.of("module {1}", module.name) }, module:funcs()
  for index = 1, math.min(#funcs, MAX_FUNCTIONS) do
    root[index] = function_node(funcs[index]:analysis())
  end
  if #funcs > MAX_FUNCTIONS then
    root[#root + 1] =
      { line = phrase.of("and {1} more, which :funcs() lists", #funcs - MAX_FUNCTIONS) }
  end
  return outline(#root == 1 and root[1] or root)
end

return summary
