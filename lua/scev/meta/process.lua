---@meta

---@class scev.core
---@field process scev.core.process
local core = {}

--- What the command line needs of the system.
---@class (private) scev.core.process
local process = {}

---@return file*? reading
---@return file*|string writing or the reason for the failure
function process.pipe() end

---@return integer? id of the child; 0 in the child
---@return string? message
function process.fork() end

--- Waits for a child to end.
---@param id integer
---@return "exit"|"signal"|nil how
---@return integer|string code
function process.wait(id) end

--- The number of the first file that has input or has ended; nil if none does in that time.
---@param milliseconds integer
---@param ... file*
---@return integer?
function process.readable(milliseconds, ...) end

---@param file file*
---@return boolean
function process.is_terminal(file) end
