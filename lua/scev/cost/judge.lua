-- Totals and bounds as claims that `scev check` tests against runs.

local cost = require "scev.cost"
local interval = require "scev.formula.interval"
local rational = require("scev.core").rational

---A signed value of the run, in the reading of its variable.
---@param value scev.Number|boolean|nil
---@param meaning scev.cost.Meaning
---@return string?
local function as_read(value, meaning)
  local number = type(value) == "boolean" and (value and -1 or 0)
    or value and interval.number(value --[[@as scev.Number]])
  local width = (meaning.global or meaning.value.expr).width
  return number
      and tostring(
        number < 0 and not meaning.signed and rational.add(number, rational.power(2, width))
          or number
      )
    or nil
end

---@param formula scev.Formula
---@param values table<string, string>
---@param real integer
---@param exact boolean
---@return boolean? holds
---@return string? reason
local function verdict(formula, values, real, exact)
  local digits = cost.value_at(formula, values)
  local said = digits and rational.from_digits(digits)
  return said and (said == real or not exact and said > real),
    ("the formula gives %s, and the run has %d"):format(digits, real)
end

---@param formula scev.Formula
---@return string
local function described(formula)
  local condition = formula.condition and ", provided that " .. formula.condition or ""
  return ("%s%s times%s"):format(formula.exact and "" or "at most ", formula, condition)
end

---@param own scev.LoopCost
---@param names scev.cost.Names
---@return scev.check.Claim
local function total_claim(own, names)
  local total = own.total --[[@as scev.Formula]]
  local sources = {}
  for _, name in ipairs(total.variables) do
    local meaning = names.meanings[name]
    sources[name] = meaning.global and meaning.global.name
      or names.flow:place(meaning.value.number).name
  end
  return {
    claim = ("the body of loop %s runs %s"):format(own.loop.name, described(total)),
    kind = "total",
    line = own.loop.line,
    test = function(run)
      local values = {}
      for name, source in pairs(sources) do
        values[name] = as_read(run.values[source], names.meanings[name])
      end
      return verdict(total, values, run.entries[own.body], total.exact)
    end,
  }
end

---@param visit scev.check.Visit
---@param header string of a loop around it
---@return integer?
local function iteration_of(visit, header)
  while visit.parent and visit.parent.loop ~= header do
    visit = visit.parent --[[@as scev.check.Visit]]
  end
  return visit.iteration and visit.parent and visit.iteration
end

---@param loop scev.Loop
---@param entry scev.cost.Entry
---@return scev.check.Claim
local function bound_claim(loop, entry)
  local reads, meanings = {}, {}
  for _, name in ipairs(entry.formula.variables) do
    meanings[name] = entry.names.meanings[name]
    reads[#reads + 1] = meanings[name].value and meanings[name].value.expr
  end
  local function test_visit(run, visit)
    local values = {}
    for name, meaning in pairs(meanings) do
      values[name] = meaning.counts and iteration_of(visit, meaning.counts.header.name)
        or meaning.value and as_read(run:evaluate(meaning.value.expr, visit), meaning)
    end
    if entry.most and interval.number(entry.most) < visit.backedges then
      return false, ("its maximum is %s, and the run has %d"):format(entry.most, visit.backedges)
    end
    return verdict(entry.formula, values, visit.backedges, false)
  end
  return {
    claim = ("the backedge of loop %s is taken %s"):format(loop.name, described(entry.formula)),
    kind = "bound",
    line = loop.line,
    reads = reads,
    test = function(run)
      local tested
      for _, visit in ipairs(run:visits_of(loop)) do
        local holds, reason = test_visit(run, visit)
        if holds == false then
          return false, reason
        end
        tested = tested or holds
      end
      return tested
    end,
  }
end

---@param analysis scev.Analysis
---@return scev.check.Claim[]
return function(analysis)
  local result, claims = analysis:cost(), {}
  local _, names = cost.workings(result)
  for _, own in ipairs(result.loops) do
    local entry = cost.entry(own.loop)
    claims[#claims + 1] = own.total and total_claim(own, names)
    claims[#claims + 1] = entry and bound_claim(own.loop, entry)
  end
  return claims
end
