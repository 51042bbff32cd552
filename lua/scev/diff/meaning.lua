-- Whether two printed expressions always have the same value, as far as the algebra and the prover
-- can tell. Flags are left out first: they are claims of their own.

local meaning = {}

local LONGEST_TEXT = 4000 -- longer ones are compared by their shapes alone

---@param text string
---@return string
local function without_flags(text)
  return (text:gsub("<n[us]?w>", ""):gsub("%(u n[us]w[ a-z]*%)", ""))
end

---What is known wherever a fact about the subject applies.
---@param analysis scev.Analysis
---@param subject string
---@return scev.View?
local function view_of(analysis, subject)
  local loop = subject:find "^loop " and analysis:find_loop(subject:sub(#"loop " + 1))
  if loop then
    return loop:on_entry()
  end
  local block = analysis:find(subject) and analysis:value(subject).block
  return block and analysis:at(block) or nil
end

---A count is the same number in any type that holds it, so the narrower one is extended.
---@param context scev.Context
---@param view scev.View|scev.Context
---@param texts string[]
---@param type scev.Type of what has none in the text
---@return boolean
local function proves(context, view, texts, type)
  local a, b = context:parse(texts[1], type), context:parse(texts[2], type)
  if not a or not b then
    return false
  end
  local width = math.max(a.width, b.width)
  local first, second =
    a.width < width and a:zext(width) or a, b.width < width and b:zext(width) or b
  return first == second or view:prove(first:eq(second)) == true
end

---@param first string
---@param second string
---@param subject string that both are about
---@param f? scev.Function whose names they use
---@return boolean
function meaning.equal(first, second, subject, f)
  if #first + #second > LONGEST_TEXT then
    return false
  end
  local texts, scev = { without_flags(first), without_flags(second) }, require "scev"
  local analysis = f and f:analysis()
  local own = analysis and not subject:find "^loop " and analysis:find(subject)
  local context = analysis or scev.context()
  local view = analysis and view_of(analysis, subject) or context
  -- Texts from different IR need not fit together: one may be a pointer, and the other a number.
  local fits, equal = pcall(proves, context, view, texts, own and own.width or 64)
  if not fits and not require("scev.arguments").reason(equal) then
    error(equal, 0)
  end
  return fits and equal
end

return meaning
