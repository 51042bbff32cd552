---@meta

---@class scev.core
local core = {}

--- For each exit of a loop, whether it is tested before the body, as the condition of a `for` or a
--- `while` is.
---@param loop scev.Loop
---@return boolean[]
function core.leading_exits(loop) end

--- Whether only its exits can end a loop, because every call in it returns.
---@param loop scev.Loop
---@return boolean
function core.always_continues(loop) end

--- The names of the values that are used outside their innermost loops.
---@param analysis scev.Analysis
---@return table<string, true>
function core.values_used_later(analysis) end

---@class (private) scev.core.Access
---@field index integer of its instruction in `f:values()`
---@field operand integer the number of its address
---@field verb "reads"|"writes"|"updates"|"fills"|"copies from"|"copies to"
---@field motion "affine"|"invariant"|"computable"|"indirect"|"unknown"
---@field address scev.Expr
---@field stride? scev.Expr of an affine one

--- The accesses of a loop, without those of the loops inside it.
---@param loop scev.Loop
---@return scev.core.Access[]
function core.own_accesses(loop) end

--- The phis of a loop's header that have expressions. Each table can stand for its value.
---@param loop scev.Loop
---@return { name: string, e: scev.Expr }[]
function core.header_phis(loop) end

--- The last instruction of a block.
---@param analysis scev.Analysis
---@param block string
---@return scev.Instruction?
function core.terminator(analysis, block) end

--- The name of a value in a recurrence's loop that has it as its expression, flags aside.
---@param e scev.Expr
---@return string?
function core.holder_name(e) end

--- The name of the instruction of the IR that a value stands for, if the analysis has added it.
---@param analysis scev.Analysis
---@param name string
---@return string?
function core.model_name(analysis, name) end

--- Runs an analysis with its derivations recorded. Before any question, this spares a second run.
---@param analysis scev.Analysis
function core.record_from_start(analysis) end
