-- The assertions of `scev.busted` on totals and orders. Each gives whether it holds, and the texts
-- of the expected and the actual side.

local arguments = require "scev.arguments"
local formula = require "scev.formula"
local order = require "scev.formula.order"

local checks = {}

---A loop's total, or a formula as it is.
---@param actual any
---@return scev.Formula?
---@return string text
local function total_of(actual)
  local total, reason = actual, nil
  if arguments.check("actual", actual, "scev.Loop", "scev.Formula") == "scev.Loop" then
    total, reason = actual:total()
  end
  return total,
    total and (formula.content(total).exact and "" or "at most ") .. total:math():text()
      or "unknown: " .. reason
end

---Sizes are taken to be 1 or more, so that `n*(n - 1)/2` need not say what it is for a negative n.
---@param total scev.Formula
---@return string?
local function positive_sizes(total)
  local parts = {}
  for index, name in ipairs(total.variables) do
    parts[index] = ("`%s` >= 1"):format(name:gsub("`", "``"))
  end
  return parts[1] and table.concat(parts, ", ")
end

---@param expected scev.FormulaLike
---@param actual scev.Loop|scev.Formula
function checks.totals_to(expected, actual)
  local total, text = total_of(actual)
  formula.content(expected, "expected")
  return total ~= nil and total.exact and total:compare(expected, positive_sizes(total)) == "==",
    tostring(expected),
    text
end

---@param expected scev.FormulaLike
---@param actual scev.Loop|scev.Formula
function checks.totals_at_most(expected, actual)
  local total, text = total_of(actual)
  formula.content(expected, "expected")
  local relation = total and total:compare(expected, positive_sizes(total))
  return relation == "==" or relation == "<=" or relation == "<", tostring(expected), text
end

---@param actual any
---@return scev.Order?
---@return string text
local function order_of(actual)
  local class =
    arguments.check("actual", actual, "scev.Function", "scev.Analysis", "scev.Loop", "scev.Formula")
  if class == "scev.Function" or class == "scev.Analysis" then
    local cost = actual:cost()
    return cost.order, cost.order and tostring(cost.order) or "unknown: " .. cost.reason
  end
  local total, text = total_of(actual)
  return total and total:order(), total and tostring(total:order()) or text
end

---@param expected scev.Order|string
---@param actual scev.Function|scev.Analysis|scev.Loop|scev.Formula
function checks.has_order(expected, actual)
  local wanted, found, text = order.new(order.terms(expected, "expected")), order_of(actual)
  return found == wanted, tostring(wanted), text
end

---@param expected scev.Order|string
---@param actual scev.Function|scev.Analysis|scev.Loop|scev.Formula
function checks.order_at_most(expected, actual)
  local wanted, found, text = order.new(order.terms(expected, "expected")), order_of(actual)
  return found ~= nil and found <= wanted, tostring(wanted), text
end

return {
  checks = checks,
  phrases = {
    totals_to = "the exact total to be",
    totals_at_most = "the total to be at most",
    has_order = "the order to be",
    order_at_most = "the order to be at most",
  },
}
