---@meta

---@class (private) scev.Counterexample: { [integer]: string }
---@field reason string
---@field seed integer
---@field vscale integer 0 for the least that the function allows
---@field last_call integer 0 if every call returns

--- For each claim: its counterexample, or else whether it was tested.
---@class (private) scev.Verdict: { [integer]: scev.Counterexample|boolean }
---@field runs integer
---@field judged integer
---@field all_inputs boolean
---@field open boolean whether runs depend on more than the integer arguments
---@field losses scev.LostRuns[]

--- The claims about one function. `#` counts them.
---@class (private) scev.Claims
local Claims = {}

---@param index integer
---@return string sentence
---@return string kind
---@return integer line
function Claims:describe(index) end

---@param inputs integer
---@param steps integer
---@param budget integer
---@param seed integer
---@return scev.Verdict
function Claims:judge(inputs, steps, budget, seed) end

--- Adds the claim that a loop carries no dependence between these instructions.
---@param header string
---@param predicate scev.Expr?
---@param accesses integer[] their places in the function's values
function Claims:add_parallel(header, predicate, accesses) end

---@class (private) scev.check.TraceRequest
---@field seed integer which chooses the input
---@field steps integer
---@field modest boolean whether most numbers are to be small
---@field accesses? boolean whether to list them
---@field carried? boolean whether to list the values of the phis of headers
---@field watched string[] the names whose values each visit keeps
---@field wrapping? integer[] the instructions that lose their flags; any loop may then be endless

--- Runs the function on one sample input. Nil unless it returns without undefined behaviour.
---@param request scev.check.TraceRequest
---@return scev.check.Run? run
---@return integer steps that it took, with those of setting it up
function Claims:trace(request) end

--- The type of an integer or a pointer that the function can name.
---@param name string
---@return string? type
---@return integer? width
function Claims:find(name) end

--- Makes a node without folding it.
---@param draft table its operands' handles, and `width`, `text`, `flags`, `use_flags` and `loop`
---@param kind string
---@return integer? handle nil unless it is well formed
function Claims:node(draft, kind) end

---@param claim table the handles of its parts, and `value`, `loop`, `exit` and `exit_number`
---@param kind string
---@return integer? index nil unless it fits the function
function Claims:add(claim, kind) end

---@class (private) scev.check.Operand
---@field name string
---@field width? integer of an integer
---@field constant? scev.Number unsigned
---@field is_poison boolean whether it is the constant `poison`
---@field effect "unknown"|"propagates"|"if chosen"|"stops"|"undefined" if it is poison
---@field from? string the block that a phi takes it from

--- An instruction with its operands, or an argument.
---@class (private) scev.check.Operation: { [integer]: scev.check.Operand }
---@field width? integer of an integer
---@field flags table<string, true>
---@field comparison? string
---@field intrinsic? string the name of the one that it calls
---@field noundef? boolean
---@field low? scev.Number the start of its declared range
---@field size scev.Number of that range

---@class scev.core
local core = {}

---@param f scev.Function
---@param index integer a place in its values
---@return scev.check.Operation
function core.operation(f, index) end

--- All that an analysis says.
---@param subject scev.Function|scev.Analysis
---@return scev.Claims
function core.claims(subject) end

--- An empty list, to be filled from a report.
---@param f scev.Function
---@param with_added? boolean whether the report names values that the analysis has added
---@return scev.Claims
function core.no_claims(f, with_added) end

---@param module scev.Module
---@param prefix string of all new names
---@param lists scev.Claims[] one for each function, in order
---@param most_added integer instructions, in one function
---@return boolean[] placed for each claim, whether it has a check
---@return boolean[] limited for each function, whether checks were left out for that
---@return string text without the function that the checks call
function core.instrument(module, prefix, lists, most_added) end

---@param module scev.Module
---@param name string
---@return boolean
function core.has_global(module, name) end

---@class scev.Function
local Function = {}

--- Runs the function on many inputs, and tests every claim about it.
---@param options? scev.CheckOptions
---@return scev.CheckResult? result
---@return string? message if `options.claims` is about other IR
function Function:check(options) end

---@class scev.Analysis
local Analysis = {}

--- Runs the function on many inputs, and tests every claim of this analysis.
---@param options? scev.CheckOptions
---@return scev.CheckResult? result
---@return string? message if `options.claims` is about other IR
function Analysis:check(options) end

---@class scev.Module
local Module = {}

--- The module's text, with a run-time check of each claim.
---@param options? scev.InstrumentOptions
---@return string? text
---@return scev.InstrumentCounts|string counts or a message, if `options.claims` is about other IR
function Module:instrument(options) end

---@class scev.Expr
local Expr = {}

--- LLVM IR for a function that computes the expression or predicate, free of undefined behaviour.
---@param name? string the function's; "expanded" by default
---@return string text
---@return (scev.Expr|scev.Loop)[] parameters its symbols, then its loops, whose iterations are i64
function Expr:expand(name) end
