-- Cuts C source into tokens.
local lpeg = require "lpeg"
local refuse = require("scev.c.errors").refuse

local P, R, S, Cc, Cp = lpeg.P, lpeg.R, lpeg.S, lpeg.Cc, lpeg.Cp

---@class scev.c.Token: scev.c.Place
---@field kind "name"|"number"|"character"|"string"|"symbol"|"end"
---@field text string
---@field starts_line boolean? the first of a logical line, where a directive may begin
---@field origin scev.c.Origin? if a macro made it
---@field final boolean? a macro's name that is never to be expanded
---@field index integer? its position once macros are expanded
---@field next scev.c.Token?

local splice = P "\\\n"
local comment = "//" * (splice + (1 - P "\n")) ^ 0 + "/*" * (1 - P "*/") ^ 0 * "*/"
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
  + Cc "space" * (S " \t\v\f" ^ 1 + splice + comment)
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

---@param source string with "\n" for every line ending
---@return fun(): scev.c.Token # gives a token of kind "end" after the last one
return function(source)
  local offset, line, column, starts_line = 1, 1, 1, true

  ---@param text string
  local function pass(text)
    offset = offset + #text
    for _ in text:gmatch "\n" do
      line, column = line + 1, 1
    end
    column = column + count_characters(text:match "^.*\n(.*)" or text)
  end

  local after_last =
    { kind = "end", text = "", offset = 1, line = 1, column = 1, starts_line = true }
  return function()
    while offset <= #source do
      local kind, stop = piece:match(source, offset)
      local text = source:sub(offset, stop - 1)
      local token = { kind = kind, text = text, offset = offset, line = line, column = column }
      pass(text)
      if kind == "open comment" then
        refuse(token, "this comment is never closed")
      elseif kind == "newline" then
        starts_line = true
      elseif kind ~= "space" then
        token.starts_line, starts_line = starts_line, false
        after_last.offset, after_last.line, after_last.column = offset, line, column
        return token
      end
    end
    return after_last
  end
end
