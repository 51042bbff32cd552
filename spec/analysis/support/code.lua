-- Small functions to analyse. Each is run as it is made, so every claim about it meets real values.

local assert = require "luassert"
local scev = require "scev"

local code = {}

-- Fails if a run of the function, or of an analysis's, refutes a claim, or if no run tests one.
function code.checked(subject)
  local result = assert(subject:check { inputs = 4096, steps = 4000, budget = 150000 })
  assert.same({}, result.refuted)
  assert.is_true(result.tested > 0 or result.claims == 0, "no run tested a claim")
  return subject
end

-- The function @f of a module's text.
function code.read(text)
  return code.checked(assert(scev.read(text)):func "f")
end

-- The function f of a program in C.
function code.c(source)
  return code.checked(assert(scev.c(source)):func "f")
end

local DECLARATIONS = [[
declare void @may_not_return()
declare void @use(i8 noundef) nounwind willreturn
]]

-- A function whose body goes on from the block %entry, and is followed by a return.
function code.body(arguments, body, attributes)
  local text = "define void @f(%s) %s {\nentry:\n%s\n  ret void\n}\n"
  return code.read(text:format(arguments, attributes or "", body) .. DECLARATIONS)
end

local LOOP = [[
  %s
  br %s
loop:
%s
  br i1 %%stay, label %%loop, label %%exit
exit:]]

-- A function with one block, %loop, that repeats while %stay is true.
--   arguments, body   IR, in which iN stands for an integer of the given width
--   before            instructions ahead of the loop; if they define %enter, that guards it
--   attributes        of the function
function code.loop(case, width)
  local before = case.before or ""
  local target = before:find "%%enter =" and "i1 %enter, label %loop, label %exit" or "label %loop"
  local function sized(text)
    return (text:gsub("%f[%w]iN%f[%W]", "i" .. (width or 8)))
  end
  return code.body(
    sized(case.arguments),
    sized(LOOP:format(before, target, case.body)),
    case.attributes
  )
end

-- The names of the rules in a derivation, as a set.
function code.rules(step, found)
  found = found or {}
  found[step.rule] = true
  for _, premise in ipairs(step.premises) do
    code.rules(premise, found)
  end
  return found
end

function code.assert_rule(rule, step)
  local names = {}
  local rules = code.rules(step)
  for name in pairs(rules) do
    names[#names + 1] = name
  end
  assert.is_true(rules[rule], ("%s is none of %s"):format(rule, table.concat(names, ", ")))
end

-- Every unsigned value of a narrow type; of a wide one, those near its ends and its middle.
local function samples(width)
  local values, size = {}, 1 << width
  if width > 8 then
    local half = size // 2
    return {
      0,
      1,
      2,
      3,
      6,
      7,
      12,
      100,
      1000,
      half - 2,
      half - 1,
      half,
      half + 1,
      size - 3,
      size - 2,
      size - 1,
    }
  end
  for value = 0, size - 1 do
    values[#values + 1] = value
  end
  return values
end

-- Calls `visit` with tables of the integer arguments' values by name, unsigned unless `signed`.
function code.each_input(f, signed, visit)
  local arguments, input = f:arguments(), {}
  local function choose(index)
    local argument = arguments[index]
    if not argument then
      return visit(input)
    end
    local width = tonumber(argument.type:match "^i(%d+)$")
    if not width then
      return choose(index + 1)
    end
    for _, value in ipairs(samples(width)) do
      local negative = signed and value >> (width - 1) == 1
      input[argument.name:sub(2)] = negative and value - (1 << width) or value
      choose(index + 1)
    end
  end
  choose(1)
end

-- The unsigned value of an expression, or the truth of a condition.
function code.value(e, input)
  local value, problem = e:evaluate(input, { reading = "unsigned" })
  if value == nil then
    error(("%s: %s"):format(e, problem), 2)
  end
  return value
end

local function as_number(value)
  return value == true and 1 or value or 0
end

-- Holds a count against a formula, which gets an input and returns the number of backedges;
-- math.huge where the predicates must fail; or nil where the loop is skipped or is undefined.
function code.assert_count(f, count, formula, signed)
  assert.is_not_nil(count.exact, not count.exact and tostring(count:why()) or nil)
  local compared = 0
  code.each_input(f, signed, function(input)
    local expected = formula(input)
    if expected then
      local holds = code.value(count.predicate, input)
      local found = holds and as_number(code.value(count.exact, input)) or math.huge
      if found ~= expected then
        assert.same({ input, expected }, { input, found }, tostring(count.exact))
      end
      compared = compared + 1
    end
  end)
  assert.is_true(compared > 0, "no input was compared")
end

return code
