-- Random affine nests of depth up to 4: as C, and as the set of the innermost points in isl's
-- notation. Expressions are written so that both read them alike.

local INDICES = { "i", "j", "k", "l" }

local function bound_choices(outer)
  local lows, highs = { "0", "0", "1" }, { "n", "n", "m", "n - 1", "n + m", "5" }
  for _, name in ipairs(outer) do
    table.move({ name, name .. " + 1" }, 1, 2, #lows + 1, lows)
    table.move({ name, "n - " .. name, name .. " + m" }, 1, 3, #highs + 1, highs)
  end
  return lows, highs
end

---@return string head of the loop in C
---@return string constraints on its index
local function loop(random, index, outer)
  local lows, highs = bound_choices(outer)
  local low, high, kind = random:pick(lows), random:pick(highs), random:below(12)
  local range = ("%s <= %s < %s"):format(low, index, high)
  local form = "for (int %s = %s; %s; %s)"
  if kind < 2 then
    return form:format(index, high .. " - 1", index .. " >= " .. low, index .. "--"), range
  elseif kind < 4 then
    local step = 2 + random:below(2)
    return form:format(index, low, index .. " < " .. high, index .. " += " .. step),
      ("%s and (%s - (%s)) mod %d = 0"):format(range, index, low, step)
  elseif kind < 5 then
    local other = random:pick(highs)
    local least = ("%s < (%s < %s ? %s : %s)"):format(index, high, other, high, other)
    return form:format(index, low, least, index .. "++"),
      ("%s and %s < %s"):format(range, index, other)
  end
  return form:format(index, low, index .. " < " .. high, index .. "++"), range
end

---@return string source of a function f(n, m)
---@return string set
return function(seed, depth)
  local random, outer, lines, constraints = require "spec.cost.random"(seed), {}, {}, {}
  for level = 1, depth or 1 + seed % 4 do
    local index = INDICES[level]
    if level > 1 and random:below(6) == 0 then
      local left, right = outer[#outer], random:pick { "m", "2", outer[1] .. " + 1" }
      local test = ("%s %s %s"):format(left, random:pick { "<", ">", ">=", "!=" }, right)
      lines[#lines + 1], constraints[#constraints + 1] = ("if (%s)"):format(test), test
    end
    lines[#lines + 1], constraints[#constraints + 1] = loop(random, index, outer)
    outer[level] = index
  end
  return ("void work(void);\nvoid f(int n, int m) {\n%s\nwork();\n}\n"):format(
    table.concat(lines, "\n")
  ),
    ("[n, m] -> { [%s] : %s }"):format(
      table.concat(outer, ", "),
      table.concat(constraints, " and ")
    )
end
