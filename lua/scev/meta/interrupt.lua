---@meta

--- Ctrl-C for the REPL and the Jupyter kernel.
---@class scev.core.interrupt
local interrupt = {}

--- Takes over SIGINT for the whole process.
function interrupt.catch() end

--- Calls as `pcall` does, with one result. Ctrl-C makes it fail with "interrupted".
---@param action fun(): any
---@return boolean succeeded
---@return any result
function interrupt.call(action) end

--- Waits until standard input can be read.
---@return boolean ready false if Ctrl-C came first
function interrupt.await_input() end

---@class scev.core
---@field interrupt scev.core.interrupt
