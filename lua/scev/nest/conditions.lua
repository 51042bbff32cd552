-- Conditions on polynomials, as decision trees.

local polynomial = require "scev.nest.polynomial"

local conditions = {}

--- A truth value, a comparison, or a choice between two conditions. A choice without a test is one
--- that the model cannot follow: either side may be taken.
---@class (private) scev.nest.Condition
---@field truth? boolean
---@field relation? "eq"|"ne"|"lt"|"le"|"gt"|"ge"
---@field left? scev.nest.Polynomial
---@field right? scev.nest.Polynomial
---@field test? scev.nest.Condition
---@field yes? scev.nest.Condition
---@field no? scev.nest.Condition
---@field size integer the nodes of its tree
---@field exact boolean whether every choice in it has a test

local MOST_NODES = 64

local TRUE = { truth = true, size = 1, exact = true }
local FALSE = { truth = false, size = 1, exact = true }
local UNKNOWN = { yes = TRUE, no = FALSE, size = 1, exact = false }
conditions.TRUE, conditions.FALSE, conditions.UNKNOWN = TRUE, FALSE, UNKNOWN

local OPPOSITE = { eq = "ne", ne = "eq", lt = "ge", ge = "lt", gt = "le", le = "gt" }

---@param left scev.nest.Polynomial
---@param relation string
---@param right scev.nest.Polynomial
---@return scev.nest.Condition
function conditions.compare(left, relation, right)
  return { relation = relation, left = left, right = right, size = 1, exact = true }
end

---@param test scev.nest.Condition? nil if it is not known
---@param yes scev.nest.Condition
---@param no scev.nest.Condition
---@return scev.nest.Condition
function conditions.choice(test, yes, no)
  test = test and test.exact and test or nil
  if yes == no or test == TRUE then
    return yes
  elseif test == FALSE then
    return no
  elseif test and yes == TRUE and no == FALSE then
    return test
  elseif test and test.relation and yes == FALSE and no == TRUE then
    return conditions.compare(test.left, OPPOSITE[test.relation], test.right)
  end
  local size = (test and test.size or 0) + yes.size + no.size
  if size > MOST_NODES or not test and (yes == TRUE or no == TRUE) then
    return UNKNOWN
  end
  local exact = test ~= nil and yes.exact and no.exact
  return { test = test, yes = yes, no = no, size = size, exact = exact }
end

---@param condition scev.nest.Condition
---@return boolean? truth if constants decide it
function conditions.truth(condition)
  if condition.test then
    local truth = conditions.truth(condition.test)
    return conditions.truth(truth and condition.yes or truth == false and condition.no or UNKNOWN)
  end
  local a = condition.relation and polynomial.value(condition.left)
  local b = a and polynomial.value(condition.right)
  if b then
    return (a < b and "ne lt le" or a > b and "ne gt ge" or "eq le ge"):find(condition.relation)
      ~= nil
  end
  return condition.truth
end

---The condition with each of its polynomials replaced; itself if none changes.
---@param condition scev.nest.Condition
---@param replace fun(p: scev.nest.Polynomial): scev.nest.Polynomial
---@return scev.nest.Condition
function conditions.map(condition, replace)
  if condition.relation then
    local left, right = replace(condition.left), replace(condition.right)
    local is_same = left == condition.left and right == condition.right
    return is_same and condition or conditions.compare(left, condition.relation, right)
  elseif not condition.yes then
    return condition
  end
  local test = condition.test and conditions.map(condition.test, replace)
  local yes, no = conditions.map(condition.yes, replace), conditions.map(condition.no, replace)
  local is_same = test == condition.test and yes == condition.yes and no == condition.no
  return is_same and condition or conditions.choice(test, yes, no)
end

---Calls `visit` for each polynomial that a condition compares.
---@param condition scev.nest.Condition
---@param visit fun(p: scev.nest.Polynomial)
function conditions.each(condition, visit)
  if condition.relation then
    visit(condition.left)
    visit(condition.right)
  elseif condition.yes then
    if condition.test then
      conditions.each(condition.test, visit)
    end
    conditions.each(condition.yes, visit)
    conditions.each(condition.no, visit)
  end
end

---@param condition scev.nest.Condition
---@return scev.nest.Condition
function conditions.negated(condition)
  return conditions.choice(condition, FALSE, TRUE)
end

---What a condition implies if it has that truth, without the comparisons that are not known.
---@param condition scev.nest.Condition
---@param is_known fun(p: scev.nest.Polynomial): boolean
---@param truth? boolean true by default
---@return scev.nest.Condition # itself if it is to be true and all of it is known
function conditions.weakened(condition, is_known, truth)
  if condition.relation and not (is_known(condition.left) and is_known(condition.right)) then
    return TRUE
  elseif not condition.yes then
    return truth == false and conditions.negated(condition) or condition
  end
  local test = condition.test
  local yes = conditions.weakened(condition.yes, is_known, truth)
  local no = conditions.weakened(condition.no, is_known, truth)
  local holds = test and conditions.weakened(test, is_known) or TRUE
  if holds == test then
    return yes == condition.yes and no == condition.no and condition
      or conditions.choice(test, yes, no)
  end
  local fails = test and conditions.weakened(test, is_known, false) or TRUE
  yes, no = conditions.choice(holds, yes, FALSE), conditions.choice(fails, no, FALSE)
  local either = (yes == no or no == FALSE) and yes or conditions.choice(yes, TRUE, no)
  return either.exact and either or TRUE
end

return conditions
