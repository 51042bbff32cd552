-- Defines macros and expands them.
local lexer = require "scev.c.read.lexer"
local refuse = require("scev.c.errors").refuse

-- Tokens made by macros count too, which stops a macro that doubles at every level.
local MAX_TOKENS = 50000
local MAX_MACRO_DEPTH = 200
-- `#` and `##` can double the length of one token at every level.
local MAX_MADE_TOKEN_BYTES = 1 << 16

---@class scev.c.Macro
---@field parameters string[]? the last is "__VA_ARGS__" if it takes any number of arguments
---@field body scev.c.Token[]
---@field compute (fun(use: scev.c.Token): string)? gives the body of a macro such as `__LINE__`

---The use of a macro that made a token.
---@class scev.c.Origin
---@field name string
---@field outer scev.c.Origin? that made the use itself
---@field level integer 1 where there is none

---@class scev.c.Macros
---@field defined table<string, scev.c.Macro>
---@field spent integer
local Macros = {}
Macros.__index = Macros

---@param text string
---@return string
local function as_literal(text)
  return '"' .. text:gsub('[\\"]', "\\%0"):gsub("\n", "\\n") .. '"'
end

---@return scev.c.Macros
function Macros.new()
  local defined = { __LINE__ = { body = {} }, __FILE__ = { body = {} } }
  function defined.__LINE__.compute(use)
    return tostring(use.line)
  end
  function defined.__FILE__.compute(use)
    return as_literal(use.file.name)
  end
  return setmetatable({ defined = defined, spent = 0 }, Macros)
end

---@param line scev.c.Token[] the macro's name and what follows it
function Macros:define(line)
  local opening, parameters, index = line[2], nil, 2
  if opening and opening.text == "(" and not opening.spaced then
    parameters = {}
    repeat
      index = index + 1
      local token = line[index] or refuse(opening, "this '(' is never closed")
      if token.kind == "name" or (token.text == "..." and line[index - 1].kind ~= "name") then
        table.insert(parameters, token.text == "..." and "__VA_ARGS__" or token.text)
      elseif token.text ~= "," and token.text ~= ")" then
        refuse(token, "expected the name of a parameter")
      end
    until token.text == ")"
    index = index + 1
  end
  local body = table.move(line, index, #line, 1, {})
  for _, token in ipairs { body[1], body[#body] } do
    if token.text == "##" then
      refuse(token, "'##' needs a token on each side")
    end
  end
  self.defined[line[1].text] = { parameters = parameters, body = body }
end

---@param token scev.c.Token
function Macros:spend(token)
  self.spent = self.spent + 1
  if self.spent > MAX_TOKENS then
    refuse(token, "the program is longer than the limit of %d tokens", MAX_TOKENS)
  end
end

---Takes `(`, the arguments and `)` off the stack.
---@param stack scev.c.Token[] with the next token last
---@param parameters string[]
---@param use scev.c.Token
---@return table<string, scev.c.Token[]> arguments by the parameters' names
---@return scev.c.Token closing
local function read_arguments(stack, parameters, use)
  local opening, list, depth = table.remove(stack), { {} }, 0
  local token = table.remove(stack)
  while token and not (depth == 0 and token.text == ")") do
    if depth == 0 and token.text == "," and parameters[#list] ~= "__VA_ARGS__" then
      table.insert(list, {})
    else
      depth = depth + (token.text == "(" and 1 or token.text == ")" and -1 or 0)
      table.insert(list[#list], token)
    end
    token = table.remove(stack)
  end
  if not token then
    refuse(opening, "this '(' is never closed")
  elseif parameters[#list + 1] == "__VA_ARGS__" then
    table.insert(list, {})
  end
  local given = #list == 1 and #list[1] == 0 and #parameters ~= 1 and 0 or #list
  if given ~= #parameters then
    refuse(use, "'%s' takes %d argument(s), not %d", use.text, #parameters, given)
  end
  local arguments = {}
  for position, name in ipairs(parameters) do
    arguments[name] = list[position]
  end
  return arguments, token
end

---@param token { kind: string, text: string, spaced: boolean?, final: boolean? }
---@param place scev.c.Place
---@return scev.c.Token
function Macros.placed(token, place)
  return {
    kind = token.kind,
    text = token.text,
    spaced = token.spaced,
    final = token.final,
    file = place.file,
    offset = place.offset,
    line = place.line,
    column = place.column,
  }
end

---The one token that a text spells.
---@param text string
---@param use scev.c.Token
---@return scev.c.Token
local function make_token(text, use)
  if #text > MAX_MADE_TOKEN_BYTES then
    refuse(use, "this macro makes a token longer than the limit of %d bytes", MAX_MADE_TOKEN_BYTES)
  end
  local tokens = text:find "^/%*" and {} or lexer.list(text)
  if #tokens ~= 1 then
    refuse(use, "this macro makes '%s', which is not one token", text)
  end
  return Macros.placed(tokens[1], use)
end

---@param tokens scev.c.Token[]
---@return string
function Macros.spelling(tokens)
  local words = {}
  for index, token in ipairs(tokens) do
    words[index] = (token.spaced and index > 1 and " " or "") .. token.text
  end
  return table.concat(words)
end

---A macro's body with its arguments put in, and `#` and `##` carried out. The body's own tokens are
---placed at the use, so that errors and source lines point there.
---@param body scev.c.Token[]
---@param use scev.c.Token
---@param arguments table<string, scev.c.Token[]>
---@param depth integer
---@return scev.c.Token[]
function Macros:replacement(body, use, arguments, depth)
  local result, expanded, left_is_empty, index = {}, {}, false, 1
  while body[index] do
    local pastes = body[index].text == "##"
    index = index + (pastes and 1 or 0)
    local piece, following = body[index], body[index + 1] and body[index + 1].text
    local tokens = arguments[piece.text]
    if piece.text == "#" and arguments[following] then
      tokens, index =
        { make_token(as_literal(Macros.spelling(arguments[following])), use) }, index + 1
    elseif tokens and not pastes and following ~= "##" then
      expanded[tokens] = expanded[tokens] or self:expand(tokens, {}, depth)
      tokens = expanded[tokens]
    end
    tokens = tokens or { Macros.placed(piece, use) }
    local last = #result
    for _, token in ipairs(tokens) do
      self:spend(use)
      table.insert(result, Macros.placed(token, token))
    end
    if #tokens > 0 then
      result[last + 1].spaced = piece.spaced
    end
    pastes = pastes and not left_is_empty
    if pastes and piece.text == "__VA_ARGS__" and result[last].text == "," then
      -- As in GNU C, the comma goes if no argument follows it.
      result[last] = #tokens > 0 and result[last] or nil
    elseif pastes and #tokens > 0 then
      local left = result[last]
      result[last] = make_token(left.text .. table.remove(result, last + 1).text, use)
      result[last].spaced = left.spaced
    end
    left_is_empty, index = #tokens == 0 and not pastes, index + 1
  end
  return result
end

---Replaces the use of a macro on the stack.
---@param stack scev.c.Token[] with what follows the macro's name last
---@param macro scev.c.Macro
---@param use scev.c.Token
---@param depth integer of the arguments that the use stands in
function Macros:substitute(stack, macro, use, depth)
  local arguments, last = {}, use
  if macro.parameters then
    arguments, last = read_arguments(stack, macro.parameters, use)
  end
  local level = (last.origin and last.origin.level or 0) + 1
  if math.max(level, depth + 1) > MAX_MACRO_DEPTH then
    refuse(use, "macros are nested deeper than the limit of %d", MAX_MACRO_DEPTH)
  end
  local origin = { name = use.text, outer = last.origin, level = level }
  local body = macro.compute and lexer.list(macro.compute(use)) or macro.body
  local tokens = self:replacement(body, use, arguments, depth + 1)
  for index = #tokens, 1, -1 do
    tokens[index].origin = origin
    table.insert(stack, tokens[index])
  end
  if tokens[1] then
    tokens[1].spaced = use.spaced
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
function Macros:expand(tokens, output, depth)
  local stack = {}
  for index = #tokens, 1, -1 do
    table.insert(stack, tokens[index])
  end
  while #stack > 0 do
    local token = table.remove(stack)
    local macro = token.kind == "name" and self.defined[token.text]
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

return Macros
