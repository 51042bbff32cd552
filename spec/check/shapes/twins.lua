-- Clones instructions with other flags, and gives some of their uses to the clones. An analysis
-- finds one expression for both, and must not take what holds of one for a fact about the other.

local WRAP = { "", "", "nsw ", "nuw ", "nuw nsw " }
local EXACT = { "", "exact " }

local FLAGS = {
  add = WRAP,
  sub = WRAP,
  mul = WRAP,
  shl = WRAP,
  trunc = WRAP,
  udiv = EXACT,
  sdiv = EXACT,
  lshr = EXACT,
  ashr = EXACT,
  ["or"] = { "", "disjoint " },
  zext = { "", "nneg " },
  icmp = { "", "", "samesign " },
  getelementptr = { "", "inbounds ", "nuw ", "nusw " },
  phi = { "" },
  select = { "" },
  call = { "" },
  load = { "" },
}

local IS_FLAG = {}
for word in ("nuw nsw exact disjoint nneg samesign inbounds nusw"):gmatch "%S+" do
  IS_FLAG[word] = true
end

local function without_flags(text)
  local word, rest = text:match "^(%l+) (.*)"
  return IS_FLAG[word] and without_flags(rest) or text
end

-- A clone stands just after its original, so it is there wherever that is.
return function(self)
  local percent, lines, cloned = self:pick { 15, 30, 60 }, {}, {}
  for _, line in ipairs(self.lines) do
    lines[#lines + 1] = line
    local name, opcode, rest = line:match "^  (%%%w+) = (%l+) (.*)"
    if FLAGS[opcode] and self:chance(opcode == "phi" and percent // 2 or percent) then
      local flags = self:pick(FLAGS[opcode])
      lines[#lines + 1] = ("  %s.twin = %s %s%s"):format(name, opcode, flags, without_flags(rest))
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
