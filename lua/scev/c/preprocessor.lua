-- Obeys `#define` and `#undef`, skips `#include` and `#pragma`, and expands macros.
local lexer = require "scev.c.lexer"
local library = require "scev.c.library"
local refuse = require("scev.c.errors").refuse

-- Tokens made by macros count too, which stops a macro that doubles at every level.
local MAX_TOKENS = 50000
local MAX_MACRO_DEPTH = 200

---@class scev.c.Macro
---@field parameters string[]?
---@field body scev.c.Token[]

---@class scev.c.Preprocessor
---@field macros table<string, scev.c.Macro|false> false after `#undef`
---@field spent integer
local Preprocessor = {}
Preprocessor.__index = Preprocessor

---@param line scev.c.Token[] the macro's name and what follows it
---@return scev.c.Macro
local function read_macro(line)
  local name, opening = line[1], line[2]
  local parameters, index = nil, 2
  if opening and opening.text == "(" and opening.offset == name.offset + #name.text then
    parameters = {}
    repeat
      index = index + 1
      local token = line[index] or refuse(opening, "this '(' is never closed")
      if token.kind == "name" then
        table.insert(parameters, token.text)
      elseif token.text ~= "," and token.text ~= ")" then
        refuse(token, "expected the name of a parameter")
      end
    until token.text == ")"
    index = index + 1
  end
  return { parameters = parameters, body = table.move(line, index, #line, 1, {}) }
end

---@param next_token fun(): scev.c.Token
---@return scev.c.Token[] line, scev.c.Token following
local function rest_of_line(next_token)
  local line, token = {}, next_token()
  while not token.starts_line do
    table.insert(line, token)
    token = next_token()
  end
  return line, token
end

---@param name string
---@return scev.c.Macro|false|nil
function Preprocessor:macro(name)
  if self.macros[name] == nil and library.macros[name] then
    local next_token = lexer("#" .. name .. library.macros[name])
    next_token()
    self.macros[name] = read_macro((rest_of_line(next_token)))
  end
  return self.macros[name]
end

---@param line scev.c.Token[] what follows the `#`
function Preprocessor:obey(line)
  local directive = table.remove(line, 1)
  if not directive or directive.text == "include" or directive.text == "pragma" then
    return
  elseif directive.text ~= "define" and directive.text ~= "undef" then
    refuse(directive, "#%s is not supported", directive.text)
  elseif not line[1] or line[1].kind ~= "name" then
    refuse(line[1] or directive, "expected the name of a macro")
  end
  self.macros[line[1].text] = directive.text == "define" and read_macro(line)
end

---@param token scev.c.Token
function Preprocessor:spend(token)
  self.spent = self.spent + 1
  if self.spent > MAX_TOKENS then
    refuse(token, "the program is longer than the limit of %d tokens", MAX_TOKENS)
  end
end

---@param tokens scev.c.Token[]
---@param start integer the index of the macro's name
---@return scev.c.Token[][] arguments, integer closing
local function read_arguments(tokens, start)
  local arguments, depth = { {} }, 0
  for index = start + 2, #tokens do
    local text = tokens[index].text
    if depth == 0 and text == ")" then
      return index == start + 2 and {} or arguments, index
    elseif depth == 0 and text == "," then
      table.insert(arguments, {})
    else
      depth = depth + (text == "(" and 1 or text == ")" and -1 or 0)
      table.insert(arguments[#arguments], tokens[index])
    end
  end
  return refuse(tokens[start + 1], "this '(' is never closed"), 0
end

---The macro's body, placed at its use so that errors and source lines point there.
---@param macro scev.c.Macro
---@param use scev.c.Token
---@param arguments table<string, scev.c.Token[]>
---@return scev.c.Token[]
function Preprocessor:substitute(macro, use, arguments)
  local result = {}
  for _, piece in ipairs(macro.body) do
    local argument = arguments[piece.text]
    for _, token in ipairs(argument or { piece }) do
      local place = argument and token or use
      self:spend(use)
      table.insert(result, {
        kind = token.kind,
        text = token.text,
        offset = place.offset,
        line = place.line,
        column = place.column,
      })
    end
  end
  return result
end

---@param tokens scev.c.Token[]
---@param output scev.c.Token[]
---@param active table<string, boolean> the macros being expanded, which do not expand again
---@param depth integer
---@return scev.c.Token[] output
function Preprocessor:expand(tokens, output, active, depth)
  local index = 1
  while tokens[index] do
    local use, following = tokens[index], tokens[index + 1]
    local macro = use.kind == "name" and not active[use.text] and self:macro(use.text)
    if not macro or (macro.parameters and not (following and following.text == "(")) then
      table.insert(output, use)
    elseif depth == MAX_MACRO_DEPTH then
      refuse(use, "macros are nested deeper than the limit of %d", MAX_MACRO_DEPTH)
    else
      local bound = {}
      if macro.parameters then
        local arguments
        arguments, index = read_arguments(tokens, index)
        if #arguments ~= #macro.parameters then
          refuse(use, "'%s' takes %d argument(s), not %d", use.text, #macro.parameters, #arguments)
        end
        for position, name in ipairs(macro.parameters) do
          bound[name] = self:expand(arguments[position], {}, active, depth + 1)
        end
      end
      active[use.text] = true
      self:expand(self:substitute(macro, use, bound), output, active, depth + 1)
      active[use.text] = nil
    end
    index = index + 1
  end
  return output
end

---@param source string
---@return scev.c.Token[] # the last is of kind "end"
return function(source)
  local self = setmetatable({ macros = {}, spent = 0 }, Preprocessor)
  local next_token = lexer(source)
  local output, pending, token = {}, {}, next_token()
  while token.kind ~= "end" do
    if token.text == "#" and token.starts_line then
      self:expand(pending, output, {}, 0)
      local line
      pending, line, token = {}, rest_of_line(next_token)
      self:obey(line)
    else
      self:spend(token)
      table.insert(pending, token)
      token = next_token()
    end
  end
  table.insert(self:expand(pending, output, {}, 0), token)
  for index, each in ipairs(output) do
    each.index, each.next = index, output[index + 1]
  end
  return output
end
