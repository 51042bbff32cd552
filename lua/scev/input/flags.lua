-- The options of a build's compiler command that decide what the source means. Only those are
-- passed to clang. The rest would write files, load plug-ins, or are known to another compiler
-- alone.

local lists = require "scev.lists"
local paths = require "scev.input.paths"

local flags = {}

---@param text string
---@return string[]
local function words_of(text)
  local words = {}
  for word in text:gmatch "%S+" do
    words[#words + 1] = word
  end
  return words
end

-- Options with a value, which is joined to them or is the next word.
local WITH_PATH = words_of "-I -isystem -iquote -idirafter -isysroot --sysroot -F"
local WITH_HEADER = words_of "-include -imacros"
local WITH_TEXT = words_of "-D -U -target -x"
local DROPPED = words_of "-include-pch -mllvm -o -MF -MT -MQ -MJ -Xlinker -Xassembler -load -plugin"

local KEPT = words_of [[
  ^%-%-?std= ^%-stdlib= ^%-%-target= ^%-nostdinc ^%-ansi$ ^%-pthread$ ^%-trigraphs$ ^%-undef$ ^%-m]]

-- Each also counts with "no-", and with a value.
local FEATURES = {}
for feature in
  ([[aligned-allocation asm associative-math blocks builtin char8_t coroutines
  delete-null-pointer-checks dollars-in-identifiers exceptions fast-math finite-loops
  finite-math-only freestanding gnu89-inline gnu-keywords math-errno ms-compatibility ms-extensions
  operator-names pack-struct permissive rtti short-enums short-wchar signed-char signed-zeros
  sized-deallocation strict-aliasing strict-flex-arrays strict-overflow template-depth trapv
  unsafe-math-optimizations unsigned-char wrapv wrapv-pointer]]):gmatch "%S+"
do
  FEATURES[feature] = true
end

---@param word string
---@return boolean
local function is_kept(word)
  for _, pattern in ipairs(KEPT) do
    if word:find(pattern) then
      return true
    end
  end
  local feature = word:match "^%-fno%-([^=]+)" or word:match "^%-f([^=]+)"
  return FEATURES[feature] or word:find "^%-fno%-builtin%-" ~= nil
end

---@param word string
---@return string? option
---@return string[]? group
local function option_with_value(word)
  for _, group in ipairs { DROPPED, WITH_PATH, WITH_HEADER, WITH_TEXT } do
    for _, option in ipairs(group) do
      if word:sub(1, #option) == option then
        return option, group
      end
    end
  end
end

---The words with those of each response file, and with what is passed through to the preprocessor.
---@param words string[]
---@param folder string
---@return string[]? words
---@return string? message
local function unwrapped(words, folder)
  local result = {}
  for _, word in ipairs(words) do
    ---@type string[]?
    local inner = { word ~= "-Xclang" and word ~= "-Xpreprocessor" and word or nil }
    if word:find "^@" then
      local file <close>, message = io.open(paths.within(folder, word:sub(2)), "rb")
      inner = file and require("scev.shell").split(file:read "a" or "")
      if not inner then
        return nil, message or word .. ": a quote is not closed"
      end
    elseif word:find "^%-Wp," then
      inner = words_of((word:sub(#"-Wp," + 1):gsub(",", " ")))
    end
    ---@cast inner string[]
    lists.append(result, inner)
  end
  return result
end

---@param words string[] a whole command
---@param folder string where it runs; the kept options name their paths in full
---@return string[]? kept
---@return string? language that of a `-x`; or the message, where there is no result
function flags.meaningful(words, folder)
  local all, message = unwrapped(words, folder)
  if not all then
    return nil, message
  end
  local kept, index, language = {}, 2, nil
  while all[index] do
    local word = all[index]
    local option, group = option_with_value(word)
    local value = option and word:sub(#option + 1):gsub("^=", option:find "^%-%-" and "" or "=")
    if value == "" then
      index, value = index + 1, all[index + 1]
    end
    if option == "-x" then
      language = value
    elseif value and group ~= DROPPED then
      local path = paths.within(folder, value)
      local is_path = group == WITH_PATH or group == WITH_HEADER and paths.exists(path)
      lists.append(kept, { option, is_path and path or value })
    elseif not option and is_kept(word) then
      kept[#kept + 1] = word
    end
    index = index + 1
  end
  return kept, language
end

return flags
