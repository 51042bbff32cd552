-- One side of a comparison: the facts about each function, from a module or from a report.

local facts = require "scev.diff.facts"
local pairing = require "scev.diff.pairing"
local report = require "scev.check.report"

local side = {}

---@class (private) scev.diff.Options
---@field wants? fun(name: string): boolean whether a function is compared; by default, each is
---@field extended? boolean
---@field counts_only? boolean

--- One function.
---@class (private) scev.diff.View
---@field facts scev.diff.Facts
---@field f? scev.Function
---@field sketch? scev.diff.Sketch

---@class (private) scev.diff.Side
---@field names string[] of its functions, in order
---@field view fun(name: string): scev.diff.View?

---@param f scev.Function
---@param options scev.diff.Options
---@return scev.diff.View
function side.of_function(f, options)
  local text = f:report { extended = options.extended == true, counts_only = options.counts_only }
  local _, statements = next((report.read(text)))
  return { facts = facts.of(statements or {}), f = f, sketch = pairing.sketch(f) }
end

---@param module scev.Module
---@param options scev.diff.Options
---@return scev.diff.Side
function side.of_module(module, options)
  local names, functions = {}, {}
  for index, f in ipairs(module:funcs()) do
    names[index], functions[f.name] = f.name, f
  end
  local function view(name)
    return functions[name] and side.of_function(functions[name], options)
  end
  return { names = names, view = view }
end

---@param text string
---@return scev.diff.Side? side nil unless the text has a report in it
function side.of_report(text)
  local sections, names = report.read(text)
  local function view(name)
    return sections[name] and { facts = facts.of(sections[name]) }
  end
  return names[1] and { names = names, view = view } or nil
end

return side
