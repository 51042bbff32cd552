-- Clones instructions with other flags, and gives some of their uses to the clones. An analysis
-- finds one expression for both, and must not take what holds of one for a fact about the other.

local flags = require "spec.check.shapes.flags"

-- A clone stands just after its original, so it is there wherever that is.
return function(self)
  local percent, lines, cloned = self:pick { 15, 30, 60 }, {}, {}
  for _, line in ipairs(self.lines) do
    lines[#lines + 1] = line
    local name, opcode, rest = line:match "^  (%%%w+) = (%l+) (.*)"
    if flags.OF[opcode] and self:chance(opcode == "phi" and percent // 2 or percent) then
      local own = self:pick(flags.OF[opcode])
      lines[#lines + 1] = ("  %s.twin = %s %s%s"):format(name, opcode, own, flags.without(rest))
      cloned[name] = true
    end
  end
  for index, line in ipairs(lines) do
    local head, uses = line:match "^(  %S+ = )(.*)"
    local chosen = {} -- the entries of a phi for one block must agree
    lines[index] = (head or "")
      .. (uses or line):gsub("%%%w+", function(name)
        chosen[name] = chosen[name] or cloned[name] and self:chance(50) and name .. ".twin" or name
        return chosen[name]
      end)
  end
  return lines
end
