-- The words of the notation, as LPeg patterns. Each skips the space before it, and captures the
-- position at which it starts, its own values, and the position after it.

local lpeg = require "lpeg"

local P, R, S, C, Cc, Cp, Ct = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cp, lpeg.Ct

local blank = S " \t\r\n" + "\u{A0}" + "\u{FEFF}"
local space = blank ^ 0
local digit = R "09"
local hexadecimal = "0" * S "xX" * R("09", "af", "AF") ^ 1
local letter = R("az", "AZ") + "_"
local continuation = letter + digit + S ".$"
local identifier = letter * continuation ^ 0
local quoted = '"' * (1 - S '"\n') ^ 0 * '"'
local name = S "%@" * (quoted + (continuation + "-") ^ 1)

---@param pattern any
local function token(pattern)
  return space * Cp() * pattern * Cp()
end

---Whole words, of a list with spaces between them.
---@param words string
local function keywords(words)
  local choice = P(false)
  for word in words:gmatch "%S+" do
    choice = choice + P(word) * -continuation
  end
  return choice
end

---Signs that stand for a word. Of two that start alike, the longer comes first.
---@param list string pairs of a sign and its meaning
local function spellings(list)
  local choice = P(false)
  for sign, meaning in list:gmatch "(%S+) (%S+)" do
    choice = choice + P(sign) * (sign:find "%a$" and -continuation or true) * Cc(meaning)
  end
  return choice
end

local type_name = ("i" * digit ^ 1 + "ptr" * (" addrspace(" * digit ^ 1 * ")") ^ -1) * -continuation
local capture = "?" * C((letter * (letter + digit) ^ 0) ^ -1)
local flag = keywords "nuw nsw nw"
local comparison = keywords "eq ne ult ule ugt uge slt sle sgt sge"

local brackets = P { "(" * (quoted + (1 - S "()") + lpeg.V(1)) ^ 0 * ")" }
local opcode = keywords "getelementptr inttoptr bitcast addrspacecast blockaddress ptrauth"
  + keywords "add sub mul xor shl extractelement"
local modifier = " " * keywords "inbounds nusw nuw nsw" + " inrange" * brackets
local typed_operand = #("(" * type_name * " ") * brackets
local constant_expression = opcode * modifier ^ 0 * " " * typed_operand
  + keywords "getelementptr blockaddress" * modifier ^ 0 * P " " ^ -1 * brackets
  + keywords "ptrtoint ptrtoaddr trunc" * " " * typed_operand
  + keywords "dso_local_equivalent no_cfi" * " " * name

-- An operand's first word: its kind, and its text.
local operand = Cc "abbreviation" * C "..."
  + Cc "nothing" * C(P "***COULDNOTCOMPUTE***" + "<<Unknown>>")
  + Cc "number" * C(hexadecimal + P "-" ^ -1 * -hexadecimal * digit ^ 1)
  + Cc "name" * C(name + constant_expression)
  + Cc "capture" * capture
  + Cc "type" * C(type_name)
  + Cc "cast" * C(keywords "trunc zext sext ptrtoint ptrtoaddr")
  + Cc "call" * C(identifier) * space * "(" * -(keywords "u" * blank ^ 1 * flag)
  + Cc "boolean" * C(keywords "true false")
  + Cc "special" * C(keywords "undef poison null")
  + Cc "vscale" * C(keywords "vscale")
  + Cc "word" * C(identifier)
  + Cc "sign" * C(S "({-~!")

-- `not (a)` is no call.
operand = Cc "sign" * C(keywords "not") + operand

local operator = C(keywords "smax umax smin umin umin_seq udiv urem sdiv srem ashr")
  + C(comparison)
  + spellings "and_seq all_seq or_seq any_seq and all or any && all || any & all | any"
  + spellings "== eq != ne ~= ne <=s sle <=u ule >=s sge >=u uge <s slt <u ult >s sgt >u ugt"
  + spellings "<< shl >>s ashr >> lshr /s sdiv /u udiv // udiv + add - sub * mul ^ pow"
  + "Added Flags:" * Cc "no_wrap"
  + C(S "<>/")
  + "%" * #(blank + "(") * Cc "urem"

-- What opt writes after an expression on the same line, and before it.
local remarks = (keywords "U Exits LoopDispositions" * ":" + ", actual taken") * (1 - P "\n") ^ 0
local exit_label = (keywords "exit predicated symbolic constant max count" * " ") ^ 1 * "for "
local label = "-->"
  + "Loop " * name * ":" * (1 - P " is ") ^ 1 * " is "
  + exit_label * (1 - P ": ") ^ 0 * ": "
  + keywords "Exits AccessFunction" * ":"

local tokens = {
  operand = token(operand),
  -- `n%4` is a remainder, but in `%a %b` an operator is missing.
  operator = Cp() * "%" * Cc "urem" * Cp() + token(operator),
  -- opt writes `Compare predicate: a sgt) b`.
  listed_comparison = token(C(comparison) * ")"),
  flags = token(Ct(("<" * C(flag) * ">") ^ 1)),
  use_flags = token(Ct(("(u " * C(keywords "nuw nsw") * ")") ^ 1)),
  wrap_flags = token(Ct(("<" * C(keywords "nusw nssw") * ">") ^ 0)),
  loop = token(
    "<" * space * (Cc "capture" * capture + Cc "name" * C(name + identifier)) * space * ">"
  ),
  step = token("," * space * C(S "+*") * space * ","),
  constraint = Cp() * ":" * C(identifier) * Cp(),
  type = token(Cc "type" * C(type_name) + Cc "capture" * capture),
  type_capture = token(capture * #(blank ^ 1 * -(keywords "to" + operator) * operand / 0)),
  to = token(keywords "to"),
  label = token(label),
  predicate_label = token(C(keywords "Equal Compare") * " predicate:"),
  finish = token(remarks ^ -1 * space * -1),
  anything = token(C((1 - blank) ^ -12)),
}

for sign in ("( ) } ,"):gmatch "%S" do
  tokens[sign] = token(sign)
end

return tokens
