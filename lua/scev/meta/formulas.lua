---@meta

---@class scev.Expr
local Expr = {}

--- Its value as a [formula](formulas.md) over the integers, whose `condition` says what must not
--- wrap. A recurrence is written in the number of its loop's iteration, `k`. Nil if no formula can
--- say it, as for `ctpop`, or it has more than 400 nodes.
---@param options? scev.FormulaOptions
---@return scev.Formula?
function Expr:formula(options) end

---@class scev.Count
local Count = {}

--- The exact count as a formula; or else the symbolic maximum, which is not `exact`.
---@param options? scev.FormulaOptions
---@return scev.Formula?
function Count:formula(options) end

---@class scev.Queries
local Queries = {}

--- An instruction's value on the last iteration of its innermost loop, as a formula.
---@param value scev.Value
---@param options? scev.FormulaOptions
---@return scev.Formula?
function Queries:exit_formula(value, options) end
