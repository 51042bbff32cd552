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

---The use of a macro that made a token.
---@class scev.c.Origin
---@field name string
---@field outer scev.c.Origin? that made the use itself
---@field level integer 1 where there is none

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

---Takes `(`, the arguments and `)` off the stack.
---@param stack scev.c.Token[] with the next token last
---@return scev.c.Token[][] arguments, scev.c.Token closing
local function read_arguments(stack)
  local opening, arguments, depth = table.remove(stack), { {} }, 0
  while true do
    local token = table.remove(stack) or refuse(opening, "this '(' is never closed")
    if depth == 0 and token.text == ")" then
      return arguments, token
    elseif depth == 0 and token.text == "," then
      table.insert(arguments, {})
    else
      depth = depth + (token.text == "(" and 1 or token.text == ")" and -1 or 0)
      table.insert(arguments[#arguments], token)
    end
  end
end

---@param macro scev.c.Macro
---@param use scev.c.Token
---@param arguments scev.c.Token[][]
---@param depth integer
---@return table<string, scev.c.Token[]> expanded by the parameters' names
function Preprocessor:bind(macro, use, arguments, depth)
  local wanted, bound = #macro.parameters, {}
  local given = #arguments == 1 and #arguments[1] == 0 and wanted ~= 1 and 0 or #arguments
  if given ~= wanted then
    refuse(use, "'%s' takes %d argument(s), not %d", use.text, wanted, given)
  end
  for position, name in ipairs(macro.parameters) do
    bound[name] = self:expand(arguments[position], {}, depth)
  end
  return bound
end

---Puts a macro's body on the stack, placed at its use so that errors and source lines point there.
---@param stack scev.c.Token[] with what follows the macro's name last
---@param macro scev.c.Macro
---@param use scev.c.Token
---@param depth integer of the arguments that the use stands in
function Preprocessor:substitute(stack, macro, use, depth)
  local arguments, last = nil, use
  if macro.parameters then
    arguments, last = read_arguments(stack)
  end
  local level = (last.origin and last.origin.level or 0) + 1
  if math.max(level, depth + 1) > MAX_MACRO_DEPTH then
    refuse(use, "macros are nested deeper than the limit of %d", MAX_MACRO_DEPTH)
  end
  local origin = { name = use.text, outer = last.origin, level = level }
  local bound = arguments and self:bind(macro, use, arguments, depth + 1) or {}
  for piece = #macro.body, 1, -1 do
    local argument = bound[macro.body[piece].text]
    local tokens = argument or { macro.body[piece] }
    for index = #tokens, 1, -1 do
      local token, place = tokens[index], argument and tokens[index] or use
      self:spend(use)
      table.insert(stack, {
        kind = token.kind,
        text = token.text,
        offset = place.offset,
        line = place.line,
        column = place.column,
        origin = origin,
        final = token.final,
      })
    end
  end
end

---@param token scev.c.Token
---@return boolean
local function names_its_origin(token)
  local origin = token.origin
  while origin and origin.name ~= token.text do
    origin = origin.outer
  end
  return origin ~= nil
end

---A macro's body is read again together with what follows it. A name that its own macro made stays
---as it is for good (C11 6.10.3.4).
---@param tokens scev.c.Token[]
---@param output scev.c.Token[]
---@param depth integer of the arguments that the tokens stand in
---@return scev.c.Token[] output
function Preprocessor:expand(tokens, output, depth)
  local stack = {}
  for index = #tokens, 1, -1 do
    table.insert(stack, tokens[index])
  end
  while #stack > 0 do
    local token = table.remove(stack)
    local macro = token.kind == "name" and self:macro(token.text)
    token.final = token.final or macro and names_its_origin(token)
    local is_called = #stack > 0 and stack[#stack].text == "("
    if macro and not token.final and (is_called or not macro.parameters) then
      self:substitute(stack, macro, token, depth)
    else
      table.insert(output, token)
    end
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
      self:expand(pending, output, 0)
      local line
      pending, line, token = {}, rest_of_line(next_token)
      self:obey(line)
    else
      self:spend(token)
      table.insert(pending, token)
      token = next_token()
    end
  end
  table.insert(self:expand(pending, output, 0), token)
  for index, each in ipairs(output) do
    each.index, each.next = index, output[index + 1]
  end
  return output
end
