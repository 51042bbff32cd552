-- Runs a function on a finding's witness, to see whether it does what the finding says.

local confirm = {}

---@class (private) scev.lint.Expectation
---@field outcome "undefined"|"out of steps"|"any"
---@field instruction scev.Instruction at which the run is undefined
---@field loops scev.Loop[] from the outermost to the one of the finding
---@field iteration? scev.Number of that loop, which the run must reach

-- What a pointer argument points to: enough for a counter of 16 bits over elements of 8 bytes.
local BUFFER_BYTES = 1 << 20

-- The run has these many steps for each iteration that it must reach, within the two limits.
local STEPS_PER_ITERATION, FEWEST_STEPS, MOST_STEPS = 40, 50000, 3000000

---The most backedges that one run of a loop took.
---@param backedges integer|table|nil nested by the iterations of outer loops
---@return integer -1 if it never ran
local function longest(backedges)
  local most = math.type(backedges) and backedges --[[@as integer]] or -1
  for _, inner in pairs(type(backedges) == "table" and backedges or {}) do
    most = math.max(most, longest(inner))
  end
  return most
end

---True if a run shows the finding, false if it ends by a call on the way, and otherwise nil.
---@param model scev.nest.Model
---@param expected scev.lint.Expectation
---@param values table<string, scev.Number> by the names in the IR
---@return boolean?
function confirm.by_running(model, expected, values)
  local f, arguments, iteration = model.analysis.func, {}, tonumber(expected.iteration) or 0
  if iteration * 1.0 * STEPS_PER_ITERATION > MOST_STEPS then
    return nil
  end
  for index, argument in ipairs(f:arguments()) do
    arguments[index] = argument.type:find "^ptr" and ("\1"):rep(BUFFER_BYTES)
      or values[argument.name]
      or 0
  end
  local steps = math.max(iteration * STEPS_PER_ITERATION, FEWEST_STEPS)
  local run = f:run_with({ steps = steps, calls = true }, table.unpack(arguments))
  local reached = longest(run.backedges[expected.loops[#expected.loops].header])
  if
    reached >= 0
    and run.outcome == "exited"
    and (reached < iteration or expected.outcome ~= "any")
  then
    return false
  elseif reached < iteration then
    return nil
  elseif expected.outcome == "undefined" then
    local line = (expected.instruction.source or expected.instruction).line
    return run.outcome == "undefined" and run.reason:find(":" .. line .. ":%d+: ") ~= nil or nil
  end
  return expected.outcome == "any" or run.outcome == expected.outcome or nil
end

---Whether a loop calls a function of the module that may not return. That may be its real test.
---@param model scev.nest.Model
---@param loop scev.Loop
---@return boolean
function confirm.is_needed(model, loop)
  for _, call in ipairs(model.flow:doubtful_calls(loop)) do
    local callee = call.operands[#call.operands]
    local body = callee:find "^@" and model.analysis.func.module:func(callee)
    -- A library's header may show a body, as that of putchar.
    if body and not body:text():find "^define available_externally" then
      return true
    end
  end
  return false
end

return confirm
