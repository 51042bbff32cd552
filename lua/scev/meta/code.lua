---@meta

--- The flow and the arithmetic of a function as the analysis sees it, which is private.
---@class (private) scev.core.code
local code = {}

--- A local value by its number, or a constant by its expression; false if it has none.
---@alias (private) scev.code.Operand integer|scev.Expr|false

--- Blocks name each other by their `order`, which is their place in reverse postorder.
---@class (private) scev.code.Block
---@field name string
---@field order integer
---@field tree_index integer its place in a preorder of the dominator tree
---@field tree_size integer of its subtree
---@field dominator? integer
---@field loop? scev.Loop
---@field successors integer[] one for each edge
---@field predecessors integer[]
---@field opcode string of its terminator
---@field first integer the number of its first instruction in the text
---@field terminator integer
---@field phis integer[]
---@field calls integer[] without the intrinsics that are mere operations

--- One index of a getelementptr.
---@class (private) scev.code.Step
---@field bytes integer
---@field scaled boolean whether `bytes` is multiplied by the index, and so is no field's offset
---@field length? integer of the array that it indexes
---@field is_last? boolean of a field

---@class (private) scev.code.Value
---@field expr? scev.Expr
---@field opcode? string nil for an argument, which has no other field
---@field block integer
---@field loop? scev.Loop
---@field operands scev.code.Operand[]
---@field signed boolean whether a flag says that it is poison where it wraps as a signed value
---@field unsigned boolean
---@field exact? boolean
---@field returns_twice? boolean whether a call may return again later, as setjmp does
---@field direct? boolean whether a call is sure to reach the function that it names, with its type
---@field incoming? integer[] for each operand of a phi, its block; 0 if that is unreachable
---@field comparison? string
---@field steps? scev.code.Step[] of a getelementptr whose sizes are constants
---@field start? scev.code.Operand of a header's phi
---@field next? scev.code.Operand

---@param analysis scev.Analysis
---@return scev.code.Block[] reachable
---@return boolean irreducible
function code.blocks(analysis) end

---@param analysis scev.Analysis
---@param number integer
---@return scev.code.Value
function code.value(analysis, number) end

--- The table by which the public calls know a value.
---@param analysis scev.Analysis
---@param number integer
---@return scev.Instruction
function code.place(analysis, number) end

--- A text that two accesses share only if the alias analysis cannot tell them apart.
---@param analysis scev.Analysis
---@param number integer of the instruction
---@param operand integer of its address
---@return string
function code.alias_class(analysis, number, operand) end

--- By name, whether a value is read as unsigned and never as signed.
---@param analysis scev.Analysis
---@return table<string, boolean>
function code.unsigned(analysis) end

--- The instructions other than loads and stores that may touch memory or may not return.
---@param analysis scev.Analysis
---@return scev.Instruction[]
function code.calls(analysis) end

---@class scev.core
---@field code scev.core.code
