---@meta scev.core

--- The module in C. The other files of this folder add to it, topic by topic.
---@class scev.core
local core = {}

--- Sets the function that is called now and then during long work. It must not use the library.
---@param watcher? function
function core.watch(watcher) end

return core
