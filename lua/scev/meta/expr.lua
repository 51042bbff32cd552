---@meta

--- An expression, a condition or a predicate. It never changes, and equal ones are one object. Its
--- operators are `+ - * // % ^ << >>`, unary `-` and `~`; `&`, `|` and `~` on conditions; and `&`
--- with a mask that is one run of ones. `//`, `%` and `>>` are unsigned.
---@class scev.Expr
---@field context scev.Context
---@field kind string such as "add" or "rec"; the notation lists them all
---@field type string such as "i32" or "ptr"
---@field width integer in bits
---@field size integer the nodes of its tree, written out
---@field operands scev.Expr[] in the order in which they are printed
---@field flags table<string, true> those of nuw, nsw and nw that it has; or of nusw and nssw
---@field use_flags table<string, true> those that hold of this use alone
---@field loop? scev.Loop of a recurrence; the innermost one around a symbol's definition
---@field start? scev.Expr of a recurrence
---@field step? scev.Expr of an add-recurrence; a recurrence itself if the degree is above 1
---@field ratio? scev.Expr of a geometric recurrence
---@field degree? integer of an add-recurrence
---@field value? scev.Number of a constant, as it is printed; 0 or 1 for one bit
---@field unsigned? scev.Number of a constant
---@field name? string of a symbol, as it is printed
---@field definition? scev.Instruction of a function's symbol
---@field comparison? string of a comparison, such as "slt"
---@operator add(scev.Operand): scev.Expr
---@operator sub(scev.Operand): scev.Expr
---@operator mul(scev.Operand): scev.Expr
---@operator idiv(scev.Operand): scev.Expr
---@operator mod(scev.Operand): scev.Expr
---@operator pow(scev.Operand): scev.Expr
---@operator shl(scev.Operand): scev.Expr
---@operator shr(scev.Operand): scev.Expr
---@operator band(scev.Operand): scev.Expr
---@operator bor(scev.Operand): scev.Expr
---@operator unm: scev.Expr
---@operator bnot: scev.Expr
---@operator concat(any): string
local Expr = {}

--- The sum. Flags may follow, as in `ctx:add`.
---@param ... scev.Operand
---@return scev.Expr
function Expr:add(...) end

--- The difference. Flags may follow.
---@param ... scev.Operand
---@return scev.Expr
function Expr:sub(...) end

--- The product. Flags may follow.
---@param ... scev.Operand
---@return scev.Expr
function Expr:mul(...) end

--- The unsigned quotient, as `//`.
---@param ... scev.Operand
---@return scev.Expr
function Expr:udiv(...) end

--- The unsigned quotient, rounded up.
---@param ... scev.Operand
---@return scev.Expr
function Expr:udiv_up(...) end

--- The unsigned remainder, as `%`.
---@param ... scev.Operand
---@return scev.Expr
function Expr:urem(...) end

--- The unsigned power, as `^`.
---@param ... scev.Operand
---@return scev.Expr
function Expr:pow(...) end

--- The signed maximum.
---@param ... scev.Operand
---@return scev.Expr
function Expr:smax(...) end

--- The unsigned maximum.
---@param ... scev.Operand
---@return scev.Expr
function Expr:umax(...) end

--- The signed minimum.
---@param ... scev.Operand
---@return scev.Expr
function Expr:smin(...) end

--- The unsigned minimum.
---@param ... scev.Operand
---@return scev.Expr
function Expr:umin(...) end

--- The unsigned minimum, which evaluates nothing after a 0.
---@param ... scev.Operand
---@return scev.Expr
function Expr:umin_seq(...) end

--- The signed shift to the right.
---@param amount scev.Operand a constant
---@return scev.Expr
function Expr:ashr(amount) end

--- The low bits.
---@param type scev.Type
---@return scev.Expr
function Expr:trunc(type) end

--- Widened with zeros.
---@param type scev.Type
---@return scev.Expr
function Expr:zext(type) end

--- Widened with its sign.
---@param type scev.Type
---@return scev.Expr
function Expr:sext(type) end

--- Widened with whatever high bits give the simplest result.
---@param type scev.Type
---@return scev.Expr
function Expr:any_extend(type) end

--- Truncated, extended or left as it is.
---@param type scev.Type
---@param reading? scev.Reading
---@return scev.Expr
function Expr:resize(type, reading) end

--- A pointer as an integer.
---@return scev.Expr
function Expr:ptrtoint() end

--- A pointer's address.
---@return scev.Expr
function Expr:ptrtoaddr() end

--- The number of ones.
---@return scev.Expr
function Expr:ctpop() end

--- The number of leading zeros.
---@return scev.Expr
function Expr:ctlz() end

--- The number of trailing zeros.
---@return scev.Expr
function Expr:cttz() end

--- The unsigned square root, rounded down.
---@return scev.Expr
function Expr:isqrt() end

--- The condition `==`.
---@param other scev.Operand
---@return scev.Expr
function Expr:eq(other) end

--- The condition `!=`.
---@param other scev.Operand
---@return scev.Expr
function Expr:ne(other) end

--- The signed condition `<`.
---@param other scev.Operand
---@return scev.Expr
function Expr:slt(other) end

--- The signed condition `<=`.
---@param other scev.Operand
---@return scev.Expr
function Expr:sle(other) end

--- The signed condition `>`.
---@param other scev.Operand
---@return scev.Expr
function Expr:sgt(other) end

--- The signed condition `>=`.
---@param other scev.Operand
---@return scev.Expr
function Expr:sge(other) end

--- The unsigned condition `<`.
---@param other scev.Operand
---@return scev.Expr
function Expr:ult(other) end

--- The unsigned condition `<=`.
---@param other scev.Operand
---@return scev.Expr
function Expr:ule(other) end

--- The unsigned condition `>`.
---@param other scev.Operand
---@return scev.Expr
function Expr:ugt(other) end

--- The unsigned condition `>=`.
---@param other scev.Operand
---@return scev.Expr
function Expr:uge(other) end

--- The predicate that an affine recurrence, with its step taken as signed, stays in the type for
--- the whole loop: as an unsigned value (nusw) or as a signed one (nssw).
---@param ... "nusw"|"nssw"
---@return scev.Expr
function Expr:no_wrap(...) end

--- A use of a sum, a product or a recurrence, with flags of its own. Anything else is unchanged.
---@param flags scev.Flags
---@return scev.Expr
function Expr:with(flags) end

--- Whether it has all these flags, as a node or as a use.
---@param flags scev.Flags
---@return boolean
function Expr:has(flags) end

--- The same tree without any flag.
---@return scev.Expr
function Expr:canonical() end

--- The least and the greatest value that it can have; nil if it can have none.
---@param reading? scev.Reading
---@return scev.Number? min
---@return scev.Number? max
function Expr:range(reading) end

--- Its range as opt prints it: an arc such as `[-4,8)`, which may wrap.
---@param reading? scev.Reading
---@return string
function Expr:range_text(reading) end

--- A predicate as opt lists it, such as `Equal predicate: %n == 0`.
---@return string
function Expr:predicate_text() end

--- The greatest number that is known to divide its unsigned value; 0 if that is 0.
---@return scev.Number
function Expr:multiple() end

--- The pointer that a pointer adds to; nil for an integer.
---@return scev.Expr?
function Expr:base() end

--- Whether it is fixed in the loop, varies through the loop's own recurrences alone, or neither.
---@param loop scev.Loop|string
---@return "invariant"|"computable"|"variant"
function Expr:disposition(loop) end

--- Whether all that it needs is there when the block starts, when it ends, or neither.
---@param block string|scev.Block
---@return "properly dominates"|"dominates"|"does not dominate"
function Expr:block_disposition(block) end

--- Whether the part occurs in it, flags aside.
---@param part scev.Expr
---@return boolean
function Expr:contains(part) end

--- An iterator over its distinct nodes, each before its operands.
---@return fun(): scev.Expr?
function Expr:walk() end

--- Its distinct symbols, in the order in which they are printed.
---@return scev.Expr[]
function Expr:symbols() end

--- Its value, which is a boolean for one bit. `values` maps symbols to numbers, loops to iterations
--- from 0, and "vscale" to its value; a key may be a name. Unless `wrap` is set, flags and the
--- symbols' ranges are checked.
---@param values? table
---@param options? { reading: scev.Reading?, wrap: boolean? }
---@return (scev.Number|boolean)? value
---@return string? message why there is none
---@return ("missing"|"division by zero"|"violation")? outcome
function Expr:evaluate(values, options) end

--- Its values on the first iterations of a loop, by default its innermost; nil if a symbol in it
--- varies there.
---@param count integer
---@param loop? scev.Loop|string
---@return scev.Expr[]?
function Expr:values(count, loop) end

--- Its closed form in the iteration number of a loop, by default its innermost; nil if it is no
--- polynomial of a degree up to 20.
---@param loop? scev.Loop|string
---@return scev.Polynomial?
function Expr:polynomial(loop) end

--- The captures, by name, if it matches the pattern. A malformed pattern is an error.
---@param pattern string
---@return table?
function Expr:match(pattern) end

--- The two sides, if it is what `%` makes.
---@return scev.Expr? dividend
---@return scev.Expr? divisor
function Expr:as_remainder() end
