---@meta

---@class scev.core
local core = {}

--- An instruction or a constant expression. Its list part holds its operands: names, or the
--- definitions of constant expressions.
---@class (private) scev.core.Definition
---@field [integer] string|scev.core.Definition
---@field opcode string
---@field name? string
---@field comparison? string of an icmp
---@field size? integer the bytes that a load or a store accesses
---@field start? integer of a phi in the header of a loop: the operand that it starts as
---@field bytes? integer[] for each index of a getelementptr: its scale, or the offset of its field
---@field fields? boolean[] for each index: whether it selects a field

--- Nil for an argument, and for a name that the function does not have.
---@param f scev.Function
---@param value string|integer a name, or a place in `f:values()`
---@return scev.core.Definition?
function core.definition(f, value) end

--- That of the definition, where no more is needed.
---@param f scev.Function
---@param name string
---@return string?
function core.opcode(f, name) end

--- The phis of loops that start as an instruction. None if that is a phi itself.
---@param f scev.Function
---@param name string
---@return string[]
function core.phis_started_by(f, name) end

--- Whether a function has a loop. This does not analyse it.
---@param f scev.Function
---@return boolean
function core.has_loops(f) end

--- The line of the IR at which it begins, or one of its values.
---@param f scev.Function
---@param index? integer a place in `f:values()`
---@return integer
function core.line_in_ir(f, index) end

--- The object of one function in `scev print --json`.
---@param f scev.Function
---@param options? scev.ReportOptions
---@return string[] pieces
function core.report_json(f, options) end

--- The JSON of a loop's count, or of that under predicates.
---@param loop scev.Loop
---@param assume? boolean
---@param briefly? boolean whether to write its expressions as `core.brief_text` does
---@return string
---@return boolean abbreviated
function core.count_json(loop, assume, briefly) end

--- An expression's text, abbreviated if it has more nodes than an abbreviation shows.
---@param e scev.Expr
---@return string
---@return boolean abbreviated
function core.brief_text(e) end
