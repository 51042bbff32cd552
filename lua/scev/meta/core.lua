---@meta scev.core

--- The module in C. The other files of this folder add to it, topic by topic.
---@class scev.core
local core = {}

return core
