-- Cuts C source into tokens.
local lpeg = require "lpeg"
local refuse = require("scev.c.errors").refuse

local lexer = {}

local P, R, S, Cc, Cp = lpeg.P, lpeg.R, lpeg.S, lpeg.Cc, lpeg.Cp

---@class scev.c.Token: scev.c.Place
---@field kind "name"|"number"|"character"|"string"|"symbol"|"end"
---@field text string
---@field starts_line boolean? the first of a logical line, where a directive may begin
---@field spaced boolean? white space stands before it
---@field origin scev.c.Origin? if a macro made it
---@field final boolean? a macro's name that is never to be expanded
---@field index integer? its position once macros are expanded
---@field previous scev.c.Token?
---@field next scev.c.Token?
---@field closing scev.c.Token? the partner of a `(`

local comment = "//" * (1 - P "\n") ^ 0 + "/*" * (1 - P "*/") ^ 0 * "*/"
local letter = R("az", "AZ", "\128\255") + S "_$"
local digit = R "09"

---@param quote string
local function quoted(quote)
  return quote * ("\\" * (1 - P "\n") + (1 - S(quote .. "\\\n"))) ^ 0 * quote
end

local symbol = P "..."
  + (P "<<" + ">>" + S "+-*/%&|^<>=!") * "="
  + (P "<<" + ">>" + "++" + "--" + "&&" + "||" + "->" + "##")
  + 1

local piece = (
  Cc "newline" * "\n"
  + Cc "space" * (S " \t\v\f" ^ 1 + comment)
  + Cc "open comment" * "/*"
  + Cc "number" * P "." ^ -1 * digit * (S "eEpP" * S "+-" + letter + digit + ".") ^ 0
  + Cc "name" * letter * (letter + digit) ^ 0
  + Cc "character" * quoted "'"
  + Cc "string" * quoted '"'
  + Cc "symbol" * symbol
) * Cp()

---@param text string
---@return integer
local function count_characters(text)
  return select(2, text:gsub("[^\128-\191]", ""))
end

---A backslash at the end of a line vanishes with its newline before tokens are cut, so it may stand
---in the middle of one (C11 5.1.1.2). Like clang, this allows spaces after the backslash.
---@param text string
---@return string joined
---@return fun(position: integer): integer offset in `text`, asked for rising positions in `joined`
local function join_lines(text)
  local splices, removed = {}, 0
  local joined = text:gsub("()(\\[ \t]*\n)", function(offset, splice)
    table.insert(splices, { position = offset - removed, removed = removed + #splice })
    removed = removed + #splice
    return ""
  end)
  local passed = 0
  return joined,
    function(position)
      while splices[passed + 1] and splices[passed + 1].position <= position do
        passed = passed + 1
      end
      return position + (passed > 0 and splices[passed].removed or 0)
    end
end

---@param name string
---@param contents string as it was saved
---@return scev.c.File
function lexer.file(name, contents)
  local file = { name = name, text = contents:gsub("^\239\187\191", ""):gsub("\r\n?", "\n") }
  if file.text:find "\0" then
    refuse(
      { file = { name = name, text = "" }, offset = 1, line = 1, column = 1 },
      "this has zero bytes, so it is binary or UTF-16; save it as UTF-8"
    )
  end
  return file
end

---@param file scev.c.File
---@return fun(): scev.c.Token # gives a token of kind "end" after the last one
function lexer.tokens(file)
  local joined, offset_of = join_lines(file.text)
  local position, offset, line, column = 1, 1, 1, 1

  ---@param kind string
  ---@param text string
  ---@param target integer its offset in the file
  ---@return scev.c.Token
  local function token_at(kind, text, target)
    local passed = file.text:sub(offset, target - 1)
    for _ in passed:gmatch "\n" do
      line, column = line + 1, 1
    end
    offset, column = target, column + count_characters(passed:match "^.*\n(.*)" or passed)
    return { kind = kind, text = text, file = file, offset = offset, line = line, column = column }
  end

  local after_last, starts_line = 1, true
  return function()
    local spaced = false
    while position <= #joined do
      local start, kind, stop = position, piece:match(joined, position)
      position = stop
      if kind == "newline" or kind == "space" then
        spaced, starts_line = true, starts_line or kind == "newline"
      else
        local token = token_at(kind, joined:sub(start, stop - 1), offset_of(start))
        if kind == "open comment" then
          refuse(token, "this comment is never closed")
        end
        token.spaced, token.starts_line, starts_line = spaced, starts_line, false
        after_last = offset_of(stop - 1) + 1
        return token
      end
    end
    local ending = token_at("end", "", after_last)
    ending.starts_line = true
    return ending
  end
end

---The tokens of a text that the compiler itself supplies.
---@param text string
---@return scev.c.Token[]
function lexer.list(text)
  local list = {}
  for token in lexer.tokens { name = "<built in>", text = text } do
    if token.kind == "end" then
      break
    end
    table.insert(list, token)
  end
  return list
end

return lexer
