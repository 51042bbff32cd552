---@meta

--- A Lua integer wherever that can hold it. `==`, `<`, `<=` and `tostring` work on any two.
---@alias (private) scev.Rational any

--- Exact arithmetic. A result of more than about a million bits is an error.
---@class (private) scev.core.rational
---@field add fun(a: scev.Rational, b: scev.Rational): scev.Rational
---@field multiply fun(a: scev.Rational, b: scev.Rational): scev.Rational
---@field divide fun(a: scev.Rational, b: scev.Rational): scev.Rational
---@field divide_down fun(a: scev.Rational, b: scev.Rational): scev.Rational the floor of a/b
---@field gcd fun(a: scev.Rational, b: scev.Rational): scev.Rational both are its whole multiples
---@field floor fun(a: scev.Rational): scev.Rational
---@field denominator fun(a: scev.Rational): scev.Rational
---@field power fun(a: scev.Rational, exponent: integer): scev.Rational? nil if it is too large
---@field root fun(a: scev.Rational, degree: integer): scev.Rational rounded down
---@field from_digits fun(text: string): scev.Rational?

---@class scev.core
---@field rational scev.core.rational
