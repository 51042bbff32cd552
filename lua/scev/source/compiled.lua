-- The modules that were compiled here from C or C++, whose readers have never seen their IR. Each
-- maps to its source text if that is in no file, and else to true.

---@type table<scev.Module, string|true>
return setmetatable({}, { __mode = "k" })
