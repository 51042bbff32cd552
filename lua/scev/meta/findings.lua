---@meta

---@class scev.Queries
local Queries = {}

--- What `scev lint` reports of the function, or of one loop, in the order of the lines.
---@param loop? scev.Loop|string
---@param options? { disable: string[]? } the names of rules to turn off
---@return scev.Finding[]
function Queries:findings(loop, options) end

--- True if an access is proved to lie within its object whenever it runs, and otherwise nil. That
--- takes an object of known size: see `f:object`. It says nothing of the arrays inside an object.
---@param access scev.Access|scev.Value
---@return true?
function Queries:in_bounds(access) end

--- A fault of a loop, with a witness. It prints as a compiler's warning.
---@class scev.Finding
---@field rule "out-of-bounds"|"overflow"|"never-ends"|"narrow-counter"
---@field text string
---@field source {file: string, line: integer, column: integer?} of the IR, without debug info
---@field instruction scev.Instruction the access, or the branch of the exit test
---@field loop scev.Loop
---@field arguments table<string, scev.Number> values that show it, by their names in the source
---@field iteration? scev.Number of the loop, from 0, on which it shows
---@field confirmed boolean whether the interpreter has run the function and seen it happen
