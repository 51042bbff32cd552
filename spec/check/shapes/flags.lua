-- The flags that an instruction may have.

local flags = {}

local WRAP = { "", "", "nsw ", "nuw ", "nuw nsw " }
local EXACT = { "", "exact " }

-- By opcode, for those that can be cloned.
flags.OF = {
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

-- What follows the flags, in the text after an opcode.
function flags.without(text)
  local word, rest = text:match "^(%l+) (.*)"
  return IS_FLAG[word] and flags.without(rest) or text
end

return flags
