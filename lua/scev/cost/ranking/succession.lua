-- Which paths through a loop can come after which, and two iterations as one.

local conditions = require "scev.formula.conditions"
local estimate = require "scev.cost.sum.estimate"
local paths = require "scev.cost.ranking.paths"
local prove = require "scev.formula.prove"

local succession = {}

---The facts of one path and the tests of the next one, as far as those speak of the header's phis.
---@param first scev.cost.Transition
---@param second scev.cost.Transition
---@param at_header scev.cost.Keeps
---@return scev.formula.Conditions? tests the second's, or nil if it cannot follow
local function tests_after(first, second, at_header)
  local tests = {}
  for _, test in ipairs(second.tests) do
    tests[#tests + 1] = estimate.is_kept(test, at_header) and paths.apply(test, first.next) or nil
  end
  local list = conditions.join({}, tests)
  return prove.possible(list, first.facts) and list or nil
end

---Gives each path the set `reaches` of those that may come at some time after it.
---@param transitions scev.cost.Transition[]
---@param at_header scev.cost.Keeps
function succession.link(transitions, at_header)
  for _, first in ipairs(transitions) do
    first.reaches = {}
    for _, second in ipairs(transitions) do
      first.reaches[second] = tests_after(first, second, at_header) and true
    end
  end
  for _, middle in ipairs(transitions) do
    for _, first in ipairs(transitions) do
      for last in pairs(first ~= middle and first.reaches[middle] and middle.reaches or {}) do
        first.reaches[last] = true
      end
    end
  end
end

---Whether one of the others may come after a path.
---@param transition scev.cost.Transition
---@param others scev.cost.Transition[]
---@return boolean
function succession.precedes(transition, others)
  for _, other in ipairs(others) do
    if not transition.reaches or transition.reaches[other] then
      return true
    end
  end
  return false
end

---Each path followed by each other; nil if one gives a phi a value that is new in the iteration.
---@param transitions scev.cost.Transition[]
---@param at_header scev.cost.Keeps
---@return scev.cost.Transition[]?
function succession.doubled(transitions, at_header)
  local list = {}
  for _, second in ipairs(transitions) do
    for _, first in ipairs(transitions) do
      local tests, next = tests_after(first, second, at_header), {}
      for x, value in pairs(second.next) do
        if x.name and not x.natural and not estimate.is_kept(value, at_header) then
          return nil
        end
        next[x] = paths.apply(value, first.next)
      end
      list[#list + 1] = tests
        and {
          facts = conditions.both(first.facts, tests),
          tests = conditions.both(first.tests, tests),
          next = next,
          values = first.values,
        }
    end
  end
  return list
end

return succession
