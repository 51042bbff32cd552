-- What the expression at the end of some Lua would give, found without running it. Variables and
-- their fields are looked up. The results of calls are known by their annotations.
local annotations = require "scev.interactive.annotations"
local lpeg = require "lpeg"

local guess = {}

---@class scev.interactive.Guess
---@field value any where it is known
---@field type string? or else its annotation, such as "scev.Loop[]"
---@field entry scev.interactive.Entry? the field or function that it is

---A name, a symbol, a literal, or a pair of brackets with the tokens between them.
---@class (private) scev.interactive.Token: { [integer]: scev.interactive.Token }
---@field kind "name"|"symbol"|"string"|"number"|"("|"["|"{"
---@field text string

local P, R, S, C, Cc, Cp = lpeg.P, lpeg.R, lpeg.S, lpeg.C, lpeg.Cc, lpeg.Cp

local long_string = lpeg.Cmt("[" * C(P "=" ^ 0) * "[", function(text, position, level)
  return (select(2, text:find("]" .. level .. "]", position, true)) or #text) + 1
end)
local function quoted(quote)
  return quote * ("\\" * P(1) + (1 - S(quote .. "\n"))) ^ 0 * P(quote) ^ -1
end
local letter, digit = R("az", "AZ") + "_", R "09"
local TOKEN = (
  Cc "space" * C(S " \t\r\n" ^ 1 + "--" * (long_string + (1 - P "\n") ^ 0))
  + Cc "name" * C(letter * (letter + digit) ^ 0)
  + Cc "number" * C(digit * (letter + digit + ".") ^ 0)
  + Cc "string" * C(quoted "'" + quoted '"' + long_string)
  + Cc "symbol" * C(P ".." + 1)
) * Cp()

---@param text string
---@return scev.interactive.Token[][] levels the tokens outside all brackets, then in each open one
function guess.tokens(text)
  local levels, position = { {} }, 1
  while position <= #text do
    local kind, word, stop = TOKEN:match(text, position)
    local token = { kind = kind, text = word }
    if kind == "symbol" and word:find "[([{]" then
      token.kind, levels[#levels + 1] = word, token
    elseif kind == "symbol" and word:find "[])}]" and #levels > 1 then
      local group = table.remove(levels)
      table.insert(levels[#levels], group)
    elseif word:find "\n" and kind == "space" and text:sub(stop - 1, stop) == "\n(" then
      table.insert(levels[#levels], { kind = "symbol", text = ";" })
    elseif kind ~= "space" then
      table.insert(levels[#levels], token)
    end
    position = stop
  end
  return levels
end

---@param annotation string?
---@return scev.interactive.Guess?
local function of_type(annotation)
  local name = annotation and annotation:match "^%(?([%w_.]+[][]*)"
  return name == "string" and { value = "" } or name and { type = name }
end

---@param owner scev.interactive.Guess
---@return scev.interactive.Entry[]
function guess.entries(owner)
  local class = owner.type and annotations.index().classes[owner.type]
    or annotations.class_of(owner.value)
  return class and annotations.members(class) or {}
end

---@param owner scev.interactive.Guess
---@param key any
---@return scev.interactive.Guess?
local function indexed(owner, key)
  local element = owner.type and owner.type:match "^(.*)%[%]$"
  if element then
    return type(key) ~= "string" and of_type(element) or nil
  end
  local _, value = pcall(function()
    return { owner.value[key] }
  end)
  local found = type(value) == "table" and value[1] ~= nil and { value = value[1] } or nil
  for _, entry in ipairs(guess.entries(owner)) do
    if entry.name == key then
      found = found or of_type(entry.type) or {}
      found.entry = entry
    end
  end
  return found
end

---@param callee scev.interactive.Guess
---@return scev.interactive.Guess?
local function result_of(callee)
  for _, each in ipairs(callee.entry and callee.entry.tags or {}) do
    if each.tag == "return" then
      return of_type(each.text)
    end
  end
end

local KEYWORDS = [[and break do else elseif end false for function goto if in local nil not or
  repeat return then true until while]]
guess.is_keyword = require("scev.notation.syntax").set(KEYWORDS)

-- Longer chains and deeper brackets are not followed.
local MAX_DEPTH = 100

local ending_at

---The first expression between brackets. Where an operand of an operator is one of the library's
---objects, the result is of its class.
---@param environment table
---@param group scev.interactive.Token
---@param depth integer
---@return scev.interactive.Guess?
local function inside(environment, group, depth)
  for index = 1, #group do
    local following = group[index + 1]
    local is_last = not following or following.text == ","
    if is_last or following.kind == "symbol" and not following.text:find "^[.:]$" then
      local operand = ending_at(environment, group, index, depth)
      if is_last or operand and guess.entries(operand)[1] then
        return operand
      end
    end
  end
end

---@param token scev.interactive.Token?
---@return boolean
local function ends_operand(token)
  return token ~= nil
    and token.kind ~= "symbol"
    and token.kind ~= "number"
    and not guess.is_keyword[token.text]
end

---@param environment table
---@param tokens scev.interactive.Token[]
---@param index integer of the expression's last token
---@param depth integer
---@return scev.interactive.Guess?
function ending_at(environment, tokens, index, depth)
  local token, before = tokens[index], tokens[index - 1]
  if not ends_operand(token) or depth > MAX_DEPTH then
    return nil
  elseif token.kind == "name" then
    local is_member = before and before.text:find "^[.:]$"
    local owner = not is_member and { value = environment }
      or ending_at(environment, tokens, index - 2, depth + 1)
    return owner and indexed(owner, token.text)
  elseif not ends_operand(before) then
    return token.kind == "string" and { value = "" }
      or token.kind == "(" and inside(environment, token, depth + 1)
      or nil
  end
  local owner = ending_at(environment, tokens, index - 1, depth + 1)
  if owner and token.kind == "[" then
    local key = #token == 1 and token[1]
    local variable = key and key.kind == "name" and ending_at(environment, token, 1, depth + 1)
    return indexed(
      owner,
      variable and variable.value
        or key and (tonumber(key.text) or key.kind == "string" and key.text:sub(2, -2))
        or 1
    )
  end
  return owner
    and (before.text == "assert" and inside(environment, token, depth + 1) or result_of(owner))
end

---@param environment table
---@param tokens scev.interactive.Token[]
---@param index integer of the expression's last token
---@return scev.interactive.Guess?
function guess.at(environment, tokens, index)
  return ending_at(environment, tokens, index, 0)
end

return guess
