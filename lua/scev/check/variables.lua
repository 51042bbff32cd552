-- What `loop:variables()` says beyond formulas, as claims about the values of each visit.

---@param loop scev.Loop
---@param variable scev.Variable
---@param test fun(values: any[], run: scev.check.Run, visit: scev.check.Visit): string?
---@return fun(run: scev.check.Run): boolean?, string?
local function in_each_visit(loop, variable, test)
  return function(run)
    local held
    for _, visit in ipairs(run:visits_of(loop)) do
      local values = visit.carried[variable.name]
      local reason = values and test(values, run, visit)
      if reason then
        return false, reason
      end
      held = held or values and #values > 1 or nil
    end
    return held
  end
end

---@param variable scev.Variable
---@return fun(values: any[]): string?
local function monotonic(variable)
  return function(values)
    for index = 2, #values do
      local low, high = values[index - 1], values[index]
      if variable.direction == "decreasing" then
        low, high = high, low
      end
      if math.type(low) and math.type(high) then -- extending by the sign keeps the unsigned order
        local falls = variable.signedness == "signed" and high < low
          or variable.signedness ~= "signed" and math.ult(high, low)
        if falls or variable.strict and low == high then
          return ("it goes from %d to %d on iteration %d"):format(
            values[index - 1],
            values[index],
            index - 1
          )
        end
      end
    end
  end
end

---@param period scev.Expr
---@return fun(values: any[], run: scev.check.Run, visit: scev.check.Visit): string?
local function periodic(period)
  return function(values, run, visit)
    local length = math.tointeger(run:evaluate(period:zext(period.width + 1), visit))
    for index = 1, length and length > 0 and #values - length or 0 do
      local first, again = values[index], values[index + length]
      if first and again and first ~= again then
        return ("it is %s on iteration %d, and %s after %d more"):format(
          first,
          index - 1,
          again,
          length
        )
      end
    end
  end
end

---@param counter {start: number, step: number}
---@return fun(values: any[]): string?
local function exact(counter)
  return function(values)
    for index, value in ipairs(values) do
      if value and value ~= counter.start + (index - 1) * counter.step then
        return ("the run has %.17g on iteration %d"):format(value, index - 1)
      end
    end
  end
end

---@param analysis scev.Analysis
---@return scev.check.Claim[]
return function(analysis)
  local claims = {}
  for _, loop in ipairs(analysis:loops()) do
    for _, variable in ipairs(loop.header and loop:variables() or {}) do
      local function add(words, test, reads)
        claims[#claims + 1] = {
          claim = variable.name .. " " .. words,
          kind = "class",
          line = variable.instruction.line or loop.line,
          carried = true,
          reads = reads,
          test = in_each_visit(loop, variable, test),
        }
      end
      local period, float = variable.period, variable.float
      if variable.direction then
        local how = (variable.strict and "strictly " or "") .. variable.direction
        add(("is %s, as %s"):format(how, variable.signedness), monotonic(variable))
      end
      if period then
        add(("repeats every %s iterations"):format(period), periodic(period), { period })
      end
      if float then
        add(
          ("goes from %.17g in exact steps of %.17g"):format(float.start, float.step),
          exact(float)
        )
      end
    end
  end
  return claims
end
