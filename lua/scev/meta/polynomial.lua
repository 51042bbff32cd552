---@meta

--- Polynomials of which equal ones are one table. A number may stand for a polynomial.
---@class (private) scev.core.PolynomialArithmetic
---@field add fun(a: any, b: any): scev.formula.Polynomial
---@field subtract fun(a: any, b: any): scev.formula.Polynomial
---@field plus fun(a: any, b: any, factor: scev.Rational): scev.formula.Polynomial a + factor*b
---@field combination fun(parts: any[]): scev.formula.Polynomial of each part, and then its factor
---@field of_terms fun(terms: table<scev.formula.Monomial, scev.Rational>): scev.formula.Polynomial

---@class scev.core
local core = {}

---@param metatable table of the polynomials
---@param unit scev.formula.Monomial that of their constants
---@param describe fun(p: scev.formula.Polynomial): scev.formula.Shape for each new set of monomials
---@return scev.core.PolynomialArithmetic
function core.polynomial_arithmetic(metatable, unit, describe) end

--- The goals, then the facts that share a variable with one, and then those that a chain of shared
--- variables leads to.
---@param goals scev.formula.Polynomial[]
---@param facts scev.formula.Polynomial[]
---@param all? boolean whether the last group is all other facts
---@return scev.formula.Polynomial[] joined
---@return integer near the size of the first two groups
function core.joined_facts(goals, facts, all) end
