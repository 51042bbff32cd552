---@meta

--- A name, with or without its `%`; `@` and a global's name; or a table from `f:values()`.
---@alias scev.Value string|scev.Instruction|scev.Argument

--- The questions that a function and its analyses answer alike. A function asks its standard one.
---@class scev.Queries
local Queries = {}

--- A value's expression; nil unless it is an integer or a pointer. With `extended = false` it has
--- only LLVM's kinds and no use flags, as `scev print` shows it.
---@param value scev.Value
---@param options? { extended: boolean? }
---@return scev.Expr?
function Queries:expr(value, options) end

--- Iterates over the name and the expression of each value that has one, in the order of
--- `f:values()`. This is faster than that list, since it describes no instruction.
---@param options? { extended: boolean? }
---@return fun(): string?, scev.Expr?
function Queries:expressions(options) end

--- The description of an argument or an instruction, as `f:values()` lists it.
---@param value scev.Value
---@return scev.Instruction
function Queries:value(value) end

--- The expression of an instruction's operand, which may be a constant.
---@param instruction scev.Value
---@param number integer from 1
---@param options? { extended: boolean? }
---@return scev.Expr?
function Queries:operand(instruction, number, options) end

--- An instruction's value on the last iteration of its innermost loop.
---@param value scev.Value
---@return scev.Expr?
function Queries:exit_value(value) end

--- What a value of type i1 says, as a condition.
---@param value scev.Value
---@return scev.Expr
function Queries:condition(value) end

--- How an instruction got its expression and its flags.
---@param value scev.Value
---@return scev.Step?
function Queries:derivation(value) end

--- The function's loops, each before those inside it.
---@return scev.Loop[]
function Queries:loops() end

--- What is known whenever a block starts, or runs to its end.
---@param block string|scev.Block
---@param point? "start"|"end"
---@return scev.View
function Queries:at(block, point) end

--- Whether the value is there just before the instruction runs.
---@param value scev.Value
---@param instruction scev.Value
---@return boolean
function Queries:dominates(value, instruction) end

--- The loads and stores of the function, or of one loop, in the order of the text. With `all`
--- there are also atomic updates, memset, and the read and the write of each memcpy and memmove.
---@param loop? scev.Loop|string
---@param options? { all: boolean? }
---@return scev.Access[]
function Queries:accesses(loop, options) end

--- The nearest value before an instruction that computes the expression, flags aside. It is poison
--- only where the expression is, once the listed instructions have lost their flags.
---@param e scev.Expr
---@param instruction scev.Value
---@return scev.Instruction? value
---@return scev.Instruction[]? flagged
function Queries:available(e, instruction) end

--- The context of one function. It is made whole when it is first asked.
---@class scev.Analysis: scev.Context, scev.Queries
---@field func scev.Function

---@class scev.Function: scev.Queries
local Function = {}

--- Its standard analysis; or, given limits, a new one with those.
---@param limits? scev.Limits
---@return scev.Analysis
function Function:analysis(limits) end

--- The text of `scev print`, from an analysis of its own.
---@param options? scev.ReportOptions
---@return string
function Function:report(options) end

--- The loop with that header. It is an error if there is none.
---@param name string
---@return scev.Loop
function Function:loop(name) end

--- Reads an expression in which names stand for the function's values and loops.
---@param text string
---@param options? scev.Type|scev.ParseOptions
---@return scev.Expr? e
---@return string? message
function Function:parse(text, options) end

--- The options of `f:report`, which may set limits too.
---@class scev.ReportOptions: scev.Limits
---@field extended? boolean with use flags, and the forms that LLVM does not have
---@field counts_only? boolean without the values' lines
