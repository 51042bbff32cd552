---@meta

---@class scev.Loop
local Loop = {}

--- Where the loop is in the source, and then each call through which it was inlined. The first that
--- is not in a `library` is the user's own line. The list is empty without debug information.
---@return scev.SourceFrame[]
function Loop:source_chain() end

--- A place in the source, in a chain of inlined calls.
---@class scev.SourceFrame
---@field file string
---@field directory? string that a relative `file` is in
---@field line integer
---@field column integer 0 where it is not known
---@field name? string of the function that holds the line, such as `geo::smooth`
---@field library boolean whether the file is a header of the system, or a library of Rust
