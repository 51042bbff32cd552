---@meta

---@class scev.Queries
local Queries = {}

--- The dependences between the accesses and calls that share a loop, or between those of one loop.
--- With `all`, also between those that share none. A pair that is not listed is independent,
--- unless there is a second result: the name of the limit that cut the list short.
---@param loop? scev.Loop|string
---@param options? { all: boolean? }
---@return scev.Dependence[]
---@return string? limit
function Queries:dependences(loop, options) end

---@class scev.Loop
local Loop = {}

--- True if the loop carries no dependence through memory, false if it carries one for some inputs,
--- and nil if neither is shown. Unless it is true, a predicate may follow: where that holds on
--- entry, the loop carries none.
---@return boolean? parallel
---@return scev.Expr? predicate
function Loop:parallel() end

--- The same verdict with its reasons, that on vectors, and the scalars that the loop carries.
---@return scev.Parallelism
function Loop:parallelism() end

--- Whether this loop and one inside it may change places. Unless they may, the reason follows.
---@param inner scev.Loop|string
---@return boolean? allowed nil if it is not known
---@return string? why
function Loop:may_interchange(inner) end

--- Whether this loop and the next may become one. Unless they may, the reason follows.
---@param next scev.Loop|string
---@return boolean? allowed nil if it is not known
---@return string? why
function Loop:may_fuse(next) end

--- A picture of the iterations of this loop and the one inside it, with the dependences as arrows.
--- `values` gives numbers to the symbols, by name; the others are chosen to make a small picture.
---@param values? table<string, integer>
---@return scev.Figure
function Loop:iteration_space(values) end

--- Two references that may touch the same byte, of which at least one writes. Each vector has an
--- entry for each loop around both, the outermost first, and counts iterations. All of it prints.
---@class scev.Dependence
---@field kind "flow"|"anti"|"output"
---@field from scev.Reference which runs first
---@field to scev.Reference
---@field direction string[] the possible signs out of `<`, `=` and `>`; `<` if `from` is earlier
---@field distance (scev.Number|false)[] false where it is no constant
---@field loop? scev.Loop that carries it, if one is known to
---@field reason? string why it is assumed: "overlap", "pointer", "subscript", "call" or a limit

--- An access, or a call that touches memory.
---@class scev.Reference
---@field instruction scev.Instruction
---@field access? scev.Access
---@field source? {file: string, line: integer, column: integer}
---@field text string such as `a[i - 1]`

---@class scev.Parallelism
---@field parallel? boolean as `loop:parallel()` gives it
---@field parallel_if? scev.Expr the conjunction of the checks
---@field checks scev.RunTimeCheck[]
---@field vector_safe? true if vectors of up to `max_vector_width` elements keep every dependence
---@field vector_safe_if? scev.Expr under which they do: the conjunction of the vectors' checks
---@field vector_checks scev.RunTimeCheck[]
---@field max_vector_width? integer nil if any number of elements will do
---@field witness? scev.DependenceWitness where `parallel` is false
---@field reason? string what stood in the way of a verdict
---@field assumes_subscripts? true if it takes C's rule that a subscript stays within its array
---@field scalars scev.Scalar[]

---@class scev.RunTimeCheck
---@field kind "overlap"|"subscript"|"wrap"|"count"
---@field condition scev.Expr which `expand` can emit before the loop
---@field text string

--- Two iterations that touch the same byte.
---@class scev.DependenceWitness
---@field kind "flow"|"anti"|"output"
---@field from scev.Reference
---@field to scev.Reference
---@field first scev.Number[] the iteration of each loop around `from`, from 0
---@field second scev.Number[] the same for `to`
---@field arguments table<string, scev.Number> the values that it needs, by their names in the IR
---@field text string

--- A value that a loop carries. Only one that is "ordered" keeps the iterations in their order.
---@class scev.Scalar
---@field name string
---@field role "induction"|"reduction"|"ordered"
---@field variable scev.Variable
