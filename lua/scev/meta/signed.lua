---@meta

---@class scev.Expr
local Expr = {}

--- The signed quotient, rounded towards zero. It is a `select` on the signs.
---@param divisor scev.Operand
---@return scev.Expr
function Expr:sdiv(divisor) end

--- The signed remainder, which has the sign of the dividend.
---@param divisor scev.Operand
---@return scev.Expr
function Expr:srem(divisor) end

--- The operator and its operands, if it is what `ashr` makes, or what `sdiv` or `srem` makes with a
--- divisor that is not negative.
---@return ("sdiv"|"srem"|"ashr")? operator
---@return scev.Expr? left
---@return scev.Expr? right
function Expr:as_signed_division() end

--- With their definitions in place of the symbols that have one in the extended forms: shifts,
--- divisions, selects and bit counts. The operands of recurrences stay as they are.
---@return scev.Expr
function Expr:unfold() end
