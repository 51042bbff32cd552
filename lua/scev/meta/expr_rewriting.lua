---@meta

---@class scev.Expr
local Expr = {}

--- Rewrites from the leaves up, once for each distinct node. The callback gets the node folded from
--- its new operands, and the original; it returns a replacement, or nil to keep the node. A node
--- whose operands change loses its flags.
---@param callback fun(e: scev.Expr, original: scev.Expr): (scev.Operand?)
---@return scev.Expr
function Expr:rewrite(callback) end

--- The same operation on other operands of the same types.
---@param operands scev.Operand[]
---@return scev.Expr
function Expr:rebuild(operands) end

--- Replaces symbols or larger parts, all at once: `{[n] = 4, m = n}`, or one part and its
--- replacement.
---@param replacements table|scev.Expr|string
---@param replacement? scev.Operand
---@return scev.Expr
function Expr:substitute(replacements, replacement) end

--- Its value on an iteration, from 0: of one loop, or of each in a table `{[L] = 3, [M] = n}`. It
--- is exact for any degree. Symbols stay as they are. Nil if no expression can say it.
---@param loop scev.Loop|string|table
---@param iteration? scev.Operand
---@return scev.Expr?
function Expr:at(loop, iteration) end

--- Its value as seen from a loop, or from outside all: loops that have ended give their last
--- values, where those are known.
---@param scope? scev.Loop|string
---@return scev.Expr
function Expr:at_scope(scope) end

--- With the recurrences of one loop made recurrences of another, without their flags.
---@param from scev.Loop|string
---@param to scev.Loop|string
---@return scev.Expr
function Expr:move(from, to) end

--- With the recurrences of these loops one iteration on: from a normalised to a post-increment
--- form.
---@param ... scev.Loop|string
---@return scev.Expr
function Expr:next(...) end

--- The inverse of `next`: post-increment normalisation. Nil for a geometric recurrence.
---@param ... scev.Loop|string
---@return scev.Expr?
function Expr:previous(...) end

--- Without the flags of any use in it.
---@return scev.Expr
function Expr:without_use_flags() end

--- Folded again from its canonical form, so with only the flags that hold everywhere.
---@return scev.Expr
function Expr:refold() end

--- The same value in LLVM's kinds alone; nil if they cannot say it.
---@return scev.Expr?
function Expr:classic() end

--- An expression that is equal wherever this one has a value, and never divides by zero.
---@return scev.Expr
function Expr:total() end

--- An expression that is equal in the loop wherever the predicates hold.
---@param loop scev.Loop|string
---@param predicates scev.Expr|scev.Expr[]
---@return scev.Expr
function Expr:under(loop, predicates) end

--- As a recurrence of the loop, with the given predicates and those that this needs; nil if it is
--- none.
---@param loop scev.Loop|string
---@param predicates? scev.Expr|scev.Expr[]
---@return scev.Expr? recurrence
---@return scev.Expr[]? predicates
function Expr:as_recurrence(loop, predicates) end

--- A condition that does not vary in the loop and equals this one on every iteration.
---@param loop scev.Loop|string
---@return scev.Expr?
function Expr:as_invariant(loop) end

--- Whether this condition or predicate is proved to make the other true.
---@param other scev.Condition
---@return boolean
function Expr:implies(other) end

--- This minus the other, as a signed number, if that is a constant.
---@param other scev.Operand
---@return scev.Number?
function Expr:difference(other) end

--- Divides as a polynomial, so that it is `quotient * divisor + remainder`. Constants round towards
--- zero, and what does not divide stays in the remainder.
---@param divisor scev.Operand
---@return scev.Expr quotient
---@return scev.Expr remainder
function Expr:divide(divisor) end

--- What it gains on each iteration of the loop, if that is fixed in the loop.
---@param loop scev.Loop|string
---@return scev.Expr?
function Expr:stride(loop) end

--- An address or an offset in bytes as an access to an array of several dimensions. Sizes are found
--- among symbolic strides, and with `constant_sizes` among constant ones.
---@param element_size integer
---@param options? { constant_sizes: boolean? }
---@return scev.Shape?
function Expr:delinearize(element_size, options) end

--- The value on iteration `k` is the sum of `coefficients[j + 1] * k^j`, divided by the
--- denominator, which leaves no remainder. Above degree 1 the coefficients are signed and of a
--- wider type. `tostring` writes it out.
---@class scev.Polynomial
---@field coefficients scev.Expr[]
---@field denominator integer
---@field differences scev.Expr[] the same polynomial as the sum of `differences[j + 1] * C(k, j)`

--- The subscripts times their dimensions' strides add up to the offset. That each lies within its
--- size is not implied.
---@class scev.Shape
---@field base? scev.Expr the pointer that the offset is from; nil for an integer
---@field element_size integer
---@field sizes scev.Expr[] of all dimensions but the first, which is not known
---@field subscripts scev.Expr[] the outermost first
