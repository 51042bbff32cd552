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

--- How often a block runs in one call, as a formula in the function's parameters. It is an upper
--- bound unless it is `exact`. See [Totals and cost](cost.md).
---@param block string|scev.Block
---@return scev.Formula? total
---@return string? reason why there is none
function Queries:total(block) end

--- The steps of one call, their order of growth, and the total of each loop.
---@return scev.Cost
function Queries:cost() end

---@class scev.Loop
local Loop = {}

--- How often its body runs in one call of its function. It is an upper bound unless it is `exact`.
---@return scev.Formula? total
---@return string? reason why there is none
function Loop:total() end

--- The most backedges for one entry: its count, or else a bound by ranking functions in the values
--- that it starts from, or else its symbolic maximum.
---@return scev.Formula? bound
---@return scev.Number? max a constant bound, which is no greater than that of its count
function Loop:bound() end
