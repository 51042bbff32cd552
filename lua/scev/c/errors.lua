-- How the C front end refuses its input: a message at a token, shown under the source line.
local errors = {}

---@class scev.c.File
---@field name string
---@field text string with "\n" for every line ending

---@class scev.c.Place
---@field file scev.c.File
---@field offset integer of the first byte in the source
---@field line integer
---@field column integer counted in characters

---@class scev.c.Refusal
---@field place scev.c.Place
---@field message string

---Abandons the compilation.
---@param place scev.c.Place
---@param format string
---@param ... any
---@return any never
function errors.refuse(place, format, ...)
  error({ place = place, message = format:format(...) }, 0)
end

---@param refusal scev.c.Refusal
---@return string
function errors.describe(refusal)
  local place = refusal.place
  local source, name = place.file.text, place.file.name
  local before = source:sub(1, place.offset - 1):reverse():match("^[^\n]*"):reverse()
  local line = before .. source:match("^[^\n]*", place.offset)
  -- Tabs are kept, so that the caret lines up at any tab width.
  local indent = before:gsub("[\128-\191]", ""):gsub("[^\t]", " ")
  return ("%s:%d:%d: %s\n%s\n%s^"):format(
    name,
    place.line,
    place.column,
    refusal.message,
    line,
    indent
  )
end

return errors
