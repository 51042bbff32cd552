---@meta

--- An integer, in decimal text where Lua's are too small; a truth value for i1; an address;
--- "poison" or "unknown"; or a list of these for a vector or an aggregate.
---@alias scev.Datum integer|string|boolean|table

---@class scev.Run
---@field outcome "returned"|"exited"|"undefined"|"out of steps"|"unsupported"
---@field result? scev.Datum
---@field reason? string "file:line:column: why", unless it returned
---@field steps integer
---@field values table<string, scev.Datum> by name; in lists by iteration, one level for each loop
---@field backedges table<string, integer|table> by header; in lists by iteration of outer loops
---@field buffers table<integer, scev.Datum[]> what each list that was passed holds afterwards

---@class scev.RunOptions
---@field steps? integer the most instructions to run; 1,000,000 by default
---@field seed? integer for whatever the IR leaves open
---@field vscale? integer by default, the least that the function allows
---@field calls? boolean whether functions without a body return made-up results
---@field trace? boolean false leaves `values` and `backedges` empty

---@class scev.Function
local Function = {}

--- Interprets the function. An integer is a number, decimal text or "poison". A pointer is a
--- string, a list such as `{1, 2, 3, type = "i64"}`, or 0 for null.
---@param ... scev.Datum one for each argument
---@return scev.Run
function Function:run(...) end

--- The same as `run`, with options.
---@param options scev.RunOptions
---@param ... scev.Datum
---@return scev.Run
function Function:run_with(options, ...) end
