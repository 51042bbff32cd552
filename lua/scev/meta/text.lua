---@meta

---@class scev.core
local core = {}

--- Text for a terminal. A zero byte is a hard space, at which no line is broken.
core.text = {}

--- With control characters and bytes that are not UTF-8 escaped, as the IR escapes them.
---@param text string
---@return string
function core.text.visible(text) end

--- The characters of visible text, without its colours.
---@param text string
---@return integer
function core.text.columns(text) end

--- With hard spaces, unless it is longer than so many bytes without its colours.
---@param text string
---@param longest integer
---@return string
function core.text.unbroken(text, longest) end

--- Broken at spaces into lines.
---@param text string
---@param first string what precedes its first line
---@param later string and the others
---@param room integer the columns after that
---@return string
function core.text.wrapped(text, first, later, room) end
