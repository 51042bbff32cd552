-- C's reserved words. A list is one string, with spaces between its words.
local set_of = require("scev.notation.syntax").set

local keywords = {}

local STORAGE = "typedef extern static inline register auto _Noreturn"
local STATEMENTS = "if else for while do switch case default break continue return goto sizeof"
local OTHERS = "struct union enum _Static_assert"

keywords.BASIC_TYPES = "void _Bool char short int long float double signed unsigned"
keywords.QUALIFIERS = "const restrict __restrict __restrict__"
keywords.MODIFIERS = keywords.QUALIFIERS .. " " .. STORAGE

keywords.is_modifier = set_of(keywords.MODIFIERS)
keywords.is_reserved =
  set_of(table.concat({ keywords.BASIC_TYPES, keywords.MODIFIERS, STATEMENTS, OTHERS }, " "))
keywords.is_unsupported = set_of [[
  volatile asm __asm__ __attribute__ __int128 typeof _Alignas _Alignof _Atomic _BitInt _Complex
  _Generic _Thread_local # ##
]]

return keywords
