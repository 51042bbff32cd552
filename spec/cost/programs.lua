-- Random C functions with nested loops whose steps depend on the path. The same seed gives the same
-- text. The data that decides the paths comes from `next()`, which has no body.

local TYPES = { "int", "int", "int", "unsigned", "unsigned char", "signed char", "long" }
local VARIABLES = { "x", "y", "z" }

-- Loops by their heads and the steps that may bring them to an end. V and W are variables, and B
-- is a bound.
-- stylua: ignore
local LOOPS = {
  { "while (V < B)", "V++;", "V += 2;", "V += m;", "V += W;" },
  { "while (V <= B)", "V++;", "V += 3;", "V = V + 1 + (next() & 1);" },
  { "while (V > B)", "V--;", "V -= 2;", "V -= W;" },
  { "while (V > 0)", "V--;", "V /= 2;", "V >>= 1;", "V = (V - 1) / 2;", "V &= V - 1;" },
  { "while (V != 0)", "V--;", "V /= 3;", "V &= V - 1;" },
  { "while (V != B)", "V++;" },
  { "while (V-- > 0)", ";" },
  { "while (V < W)", "V++;", "W--;", "V = (V + W) / 2 + 1;", "W = V + (W - V) / 2;" },
  { "while (V <= W)", "V = (V + W) / 2 + 1;", "W = (V + W) / 2 - 1;" },
  { "while (V < n && W < m)", "V++;", "W++;", "V++, W = 0;" },
  { "while (V < n || W > 0)", "V++, W--;", "V += 2, W -= 2;" },
  { "while (V > 0 && next())", "V--;", "V /= 2;" },
  { "while (V < B && next())", "V++;", "V++, W++;" },
  { "while (V > 0)", "V += W, W--;", "V--, W--;" },
  { "for (V = 1; V < B;)", "V *= 2;", "V = 2 * V + 1;", "V <<= 1;", "V += V & -V;" },
  { "for (V = S; V * V <= B;)", "V++;", "V += 2;" },
  { "for (V = S; V < B; V++)", ";" },
  { "for (V = S; V < B; V++)", ";", "W++;" },
  { "for (V = S; V <= B; V += 2)", ";" },
  { "for (V = S; V < B; V += W)", ";" },
  { "for (V = B; V >= S; V--)", ";" },
  { "for (V = B; V > 0; V /= 2)", ";" },
}
-- stylua: ignore
local STATEMENTS = {
  "V++;", "V++;", "V--;", "V += 2;", "V = 0;", "V = B;", "V = W;", "V += m;", "V /= 2;",
  "V = V < W ? V : W;", "V = next();", "next();",
}
local JUMPS = { "break;", "continue;", "return;" }
local TESTS = { "next()", "next()", "next()", "V < B", "V > W", "V == B", "V % 2", "V >= 2" }
local BOUNDS = { "n", "n", "m", "n - 1", "n + m", "W", "n - W", "9", "n / 2" }
local STARTS = { "0", "0", "1", "W", "W + 1", "m" }

local Writer = {}
Writer.__index = Writer

function Writer:below(count)
  return self.random:below(count)
end

function Writer:pick(list, first)
  return self.random:pick(list, first)
end

function Writer:fill(template, v, w)
  local text = template:gsub("B", self:pick(BOUNDS)):gsub("S", self:pick(STARTS))
  return (text:gsub("V", v):gsub("W", w))
end

---Two different variables. The first is mostly one that no loop around uses.
function Writer:variables(depth)
  local first = self:below(4) == 0 and self:below(3) or (depth + self.turn) % 3
  return VARIABLES[first + 1], VARIABLES[(first + 1 + self:below(2)) % 3 + 1]
end

function Writer:statement(depth)
  local v, w = self:variables(depth)
  local kind = self:below(10)
  if kind < 5 and depth < self.deepest then
    local guard = self:below(5) == 0 and self:fill("if (" .. self:pick(TESTS) .. ") ", w, v) or ""
    return guard .. self:loop(depth)
  elseif kind < 7 then
    local action = self:below(3) == 0 and self:pick(JUMPS) or self:pick(STATEMENTS)
    return self:fill(("if (%s) %s"):format(self:pick(TESTS), action), v, w)
  end
  return self:fill(self:pick(STATEMENTS), v, w)
end

function Writer:loop(depth)
  local shape, v, w = self:pick(LOOPS), self:variables(depth)
  local step, parts = self:pick(shape, 2), {}
  if self:below(2) == 0 then
    step = ("if (%s) %s else %s"):format(self:pick(TESTS), step, self:pick(shape, 2))
  end
  for index = 1, self:below(2) + (depth == 0 and 1 or 0) do
    parts[index] = self:statement(depth + 1)
  end
  table.insert(parts, 1 + self:below(#parts + 1), self:fill(step, v, w))
  local head, body = self:fill(shape[1], v, w), table.concat(parts, "\n" .. ("  "):rep(depth + 2))
  body = ("{\n%s%s\n%s}"):format(("  "):rep(depth + 2), body, ("  "):rep(depth + 1))
  local tests_last = head:find "^while" and self:below(8) == 0
  return tests_last and ("do %s %s;"):format(body, head) or head .. " " .. body
end

return function(seed)
  local self = setmetatable({ random = require "spec.cost.random"(seed) }, Writer)
  self.turn, self.deepest = self:below(3), 2 + self:below(4) // 3
  local type, starts = self:pick(TYPES), {}
  for index, name in ipairs(VARIABLES) do
    starts[index] = ("%s = %s"):format(name, self:pick { "0", "0", "1", "n", "m" })
  end
  local second = self:below(5) == 0 and "\n  " .. self:loop(0) or ""
  return ("int next(void);\nvoid f(%s n, %s m) {\n  %s %s;\n  %s%s\n}\n"):format(
    self:below(6) == 0 and self:pick(TYPES) or type,
    type,
    type,
    table.concat(starts, ", "),
    self:loop(0),
    second
  )
end
