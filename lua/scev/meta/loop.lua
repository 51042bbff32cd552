---@meta

--- A loop: a declared one, or one of a function. Those fields that speak of code are nil for a
--- declared one. `tostring` gives its name, which may stand for it as an argument.
---@class scev.Loop
---@field context scev.Context
---@field name string as it is printed, with its `%`
---@field depth integer 1 for an outermost loop
---@field parent? scev.Loop
---@field children scev.Loop[]
---@field header? string the name of a block
---@field blocks? string[] with those of inner loops, the header first
---@field exiting? string[] the blocks that may leave it
---@field latches? string[] the blocks that may go back to the header
---@field line? integer of the header in the IR
---@field source? {file: string, line: integer, column: integer} from debug information
local Loop = {}

--- How often its backedge is taken: by its exits, or as it was declared.
---@param options? scev.CountOptions
---@return scev.Count
function Loop:count(options) end

--- How often the backedge is taken if that happens while a condition holds, or while each of a list
--- does in turn. Where the loop has exits or a count of its own, the answer holds for the
--- iterations that those allow.
---@param condition scev.Condition|scev.Condition[]
---@param options? scev.CountOptions
---@return scev.Count
function Loop:solve(condition, options) end

--- Whether the other loop is this one or lies inside it.
---@param other scev.Loop|string
---@return boolean
function Loop:contains(other) end

--- The number of the current iteration, `{0,+,1}`.
---@param type scev.Type
---@return scev.Expr
function Loop:iteration(type) end

--- What is known whenever the loop is entered.
---@return scev.View
function Loop:on_entry() end

--- What is known whenever its backedge is taken.
---@return scev.View
function Loop:on_backedge() end

--- The loop under run-time predicates, none at first.
---@param predicates? scev.Expr|scev.Expr[]
---@return scev.PredicatedLoop
function Loop:predicated(predicates) end

--- The iterations from `first` up to, but without, `beyond` are sure to pass the check: an ordering
--- of an affine recurrence and a fixed bound, or a conjunction of those. Both are unsigned, and two
--- bits wider than the counter. Nil for any other check.
---@param check scev.Expr
---@return scev.Expr? first
---@return scev.Expr? beyond
function Loop:safe_iterations(check) end

---@class scev.CountOptions
---@field assume? boolean whether the answer may rest on new run-time predicates
---@field predicates? scev.Expr|scev.Expr[] that may be used; they become part of the answer's
---@field given? scev.Condition|scev.Condition[] what else has been tested, and holds, on entry
---@field finite? boolean whether running for ever would be undefined behaviour

--- A promise of a loop without which its count would be another, or unknown. The count is right
--- even if the loop breaks all those that are not listed.
---@class scev.Assumption
---@field kind "must_end"|"no_overflow" the loop must end, or an instruction does not overflow
---@field condition? scev.Expr under which the count is right without any of its assumptions
---@field subject? scev.Expr what must not overflow
---@field instruction? scev.Value whose flag says so; without one, all flags are meant

--- The number of backedges taken, which is one less than that of the trips. Counts are unsigned,
--- and may be wider than the loop's counters. What is not known is nil.
---@class scev.Count
---@field context scev.Context
---@field loop scev.Loop
---@field exact? scev.Expr the count itself
---@field max? scev.Expr a constant
---@field symbolic_max? scev.Expr a bound that may be a formula
---@field max_or_zero boolean whether the count is `max` or else 0
---@field multiple scev.Number what divides the number of trips
---@field never boolean whether it provably never ends
---@field ends_if? scev.Expr an exit is taken just if it holds, where calls and inner loops end
---@field until_undefined boolean whether it can end only by overflow, after `exact` backedges
---@field assumptions scev.Assumption[] the undefined behaviour that is assumed not to happen
---@field limits string[] the names of the limits that were reached on the way
---@field predicates scev.Expr[] under which all this holds, in the order in which to test them
---@field predicate scev.Expr their conjunction
---@field obstacle? scev.Step what stood in the way of an exact count
---@field exits? scev.Count[] of a whole loop: one for each exit; the least is the loop's
---@field block? string of an exit of a function's loop
---@field stay? scev.Expr of an exit: the condition under which it is not taken
local Count = {}

--- The exact count plus one; one bit wider where that could wrap.
---@return scev.Expr?
function Count:trips() end

--- How the answer was found.
---@return scev.Step?
function Count:derivation() end

--- A loop under run-time predicates. What adds one gives a new object, whose answers may be better.
---@class scev.PredicatedLoop
---@field loop scev.Loop
---@field predicates scev.Expr[] none of which implies another
local PredicatedLoop = {}

--- With these predicates too.
---@param predicates scev.Expr|scev.Expr[]
---@return scev.PredicatedLoop
function PredicatedLoop:assume(predicates) end

--- An expression, or that of a value, rewritten under the predicates.
---@param value scev.Expr|scev.Value
---@return scev.Expr
function PredicatedLoop:expr(value) end

--- The same as a recurrence of the loop, and the loop with the predicates that this needs. Where
--- that fails: nil, and the loop as it was.
---@param value scev.Expr|scev.Value
---@return scev.Expr? recurrence
---@return scev.PredicatedLoop loop
function PredicatedLoop:as_recurrence(value) end

--- The count under the predicates, and the loop with those that `assume` added.
---@param options? { assume: boolean? }
---@return scev.Count count
---@return scev.PredicatedLoop loop
function PredicatedLoop:count(options) end

--- Proves or refutes a condition or a predicate, from the predicates and the loop's guards.
---@param condition scev.Condition
---@return boolean?
function PredicatedLoop:prove(condition) end
