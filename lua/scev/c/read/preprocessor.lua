-- Obeys the directives of a file, and gives its tokens with the macros expanded.
local Macros = require "scev.c.read.macros"
local lexer = require "scev.c.read.lexer"
local library = require "scev.c.library"
local refuse = require("scev.c.errors").refuse

local MAX_INCLUDE_DEPTH = 50

---@class scev.c.Options
---@field define string[]? each as after `-D`, such as "N=10"
---@field include string[]? as after `-I`

---An `#if` whose `#endif` is still to come.
---@class scev.c.Conditional
---@field at scev.c.Token
---@field active boolean the present group is compiled
---@field decided boolean no later group will be
---@field has_else boolean?

---@class scev.c.Preprocessor
---@field macros scev.c.Macros
---@field options scev.c.Options? without them, no file is read
---@field holds fun(condition: scev.c.Token[]): boolean
---@field output scev.c.Token[]
---@field depth integer of includes
---@field included table<string, boolean> the standard headers so far, and files with `#pragma once`
---@field unread string? a header that was passed over, and so may have defined any macro
local Preprocessor = {}
Preprocessor.__index = Preprocessor

---@param directive scev.c.Token
---@param name scev.c.Token?
---@return scev.c.Token
local function macro_name(directive, name)
  return name and name.kind == "name" and name
    or refuse(name or directive, "expected the name of a macro")
end

---Links each token to the next, and ends the list.
---@param tokens scev.c.Token[]
---@param ending scev.c.Place
---@return scev.c.Token[]
local function finish(tokens, ending)
  table.insert(tokens, Macros.placed({ kind = "end", text = "" }, ending))
  for index, token in ipairs(tokens) do
    token.index, token.previous, token.next = index, tokens[index - 1], tokens[index + 1]
  end
  return tokens
end

---@param name scev.c.Token
---@return boolean
function Preprocessor:is_defined(name)
  if not self.macros.defined[name.text] and self.unread then
    refuse(name, "'%s' may be defined in %s, which was not found", name.text, self.unread)
  end
  return self.macros.defined[name.text] ~= nil
end

---@param text string
---@param place scev.c.Place
---@return scev.c.Token
local function number_at(text, place)
  return Macros.placed({ kind = "number", text = text }, place)
end

---The condition of an `#if`. Its numbers have 64 bits, and a name that is no macro is 0.
---@param directive scev.c.Token
---@param line scev.c.Token[]
---@return boolean
function Preprocessor:test(directive, line)
  local tokens, index = {}, 1
  while line[index] do
    local token = line[index]
    if token.text == "defined" then
      local enclosed = line[index + 1] and line[index + 1].text == "("
      local name = macro_name(token, line[index + (enclosed and 2 or 1)])
      token = number_at(self:is_defined(name) and "1" or "0", token)
      index = index + (enclosed and 3 or 1)
    end
    table.insert(tokens, token)
    index = index + 1
  end
  tokens = self.macros:expand(tokens, {}, 0)
  for position, token in ipairs(tokens) do
    if token.kind == "name" then
      self:is_defined(token)
      tokens[position] = number_at("0L", token)
    elseif token.kind == "number" then
      local digits = token.text:gsub("[lL]", "")
      tokens[position] = number_at(digits .. "L", token)
    end
  end
  return self.holds(finish(tokens, line[#line] or directive))
end

---@alias scev.c.Test fun(reader: scev.c.Preprocessor, at: scev.c.Token, line: scev.c.Token[]): any

---@type table<string, scev.c.Test>
local tests = { ["if"] = Preprocessor.test }

function tests.ifdef(reader, directive, line)
  return reader:is_defined(macro_name(directive, line[1]))
end

function tests.ifndef(reader, directive, line)
  return not tests.ifdef(reader, directive, line)
end

---Obeys a directive if it is one of those that choose what is compiled.
---@param open scev.c.Conditional[]
---@param directive scev.c.Token
---@param line scev.c.Token[]
---@return boolean obeyed
function Preprocessor:choose(open, directive, line)
  local word = directive.text
  local test = tests[word] or tests[word:match "^el(.*)"]
  if tests[word] then
    table.insert(open, { at = directive, decided = #open > 0 and not open[#open].active })
  elseif not (test or word == "else" or word == "endif") then
    return false
  elseif #open == 0 then
    refuse(directive, "this #%s has no #if", word)
  elseif word == "endif" then
    return table.remove(open) ~= nil
  end
  local group = open[#open]
  if group.has_else then
    refuse(directive, "this #%s comes after an #else", word)
  end
  group.active = not group.decided and (not test or test(self, directive, line))
  group.decided, group.has_else = group.decided or group.active, not test
  return true
end

---@type table<string, fun(reader: scev.c.Preprocessor, at: scev.c.Token, line: scev.c.Token[])>
local directives = { warning = function() end }

function directives.define(reader, directive, line)
  macro_name(directive, line[1])
  reader.macros:define(line)
end

function directives.undef(reader, directive, line)
  reader.macros.defined[macro_name(directive, line[1]).text] = nil
end

function directives.error(_, directive, line)
  refuse(directive, "#error %s", Macros.spelling(line))
end

-- Other pragmas, such as OpenMP's, leave the meaning of a correct program as it is.
local PRAGMAS_WITH_EFFECT = { pack = true, push_macro = true, pop_macro = true, weak = true }

function directives.pragma(reader, directive, line)
  local word = line[1] and line[1].text
  if word == "once" then
    reader.included[directive.file.name] = true
  elseif PRAGMAS_WITH_EFFECT[word] then
    refuse(line[1], "#pragma %s is not supported", word)
  end
end

---@param definitions string[]
function Preprocessor:define_all(definitions)
  for _, definition in ipairs(definitions) do
    local line = lexer.list(definition)
    directives.define(self, line[1], line)
  end
end

---@param name string
function Preprocessor:include_standard(name)
  -- This one may be included again, and then looks at NDEBUG again.
  if name == "assert.h" then
    self:define_all { library.assertion(self.macros.defined.NDEBUG ~= nil) }
  end
  if not self.included[name] then
    self.included[name] = true
    self:define_all(library.headers[name])
  end
end

---Looks beside the file that includes a "header", and then in the folders of the options.
---@param name string
---@param includer string? nil for a <header>
---@return string? path, string? contents
function Preprocessor:find_header(name, includer)
  local paths =
    { name:find "^/" and name or includer and (includer:match "^.*/" or "") .. name or nil }
  for _, folder in ipairs(self.options and self.options.include or {}) do
    table.insert(paths, folder:gsub("/$", "") .. "/" .. name)
  end
  for _, path in ipairs(self.options and paths or {}) do
    local file <close> = io.open(path, "rb")
    local contents = file and file:read "a"
    if contents then
      return path, contents
    end
  end
end

function directives.include(reader, directive, line)
  local is_computed = line[1] and line[1].kind == "name"
  local written = Macros.spelling(is_computed and reader.macros:expand(line, {}, 0) or line)
  local quoted = written:match '^"([^"]+)"'
  local name = quoted
    or written:match "^<([^>]+)>"
    or refuse(line[1] or directive, 'expected <header> or "header"')
  local path, contents = reader:find_header(name, quoted and directive.file.name)
  if not (path and contents) then
    if library.headers[name] then
      reader:include_standard(name)
    else
      reader.unread = reader.unread or written
    end
  elseif reader.depth == MAX_INCLUDE_DEPTH then
    refuse(directive, "headers are nested deeper than the limit of %d", MAX_INCLUDE_DEPTH)
  elseif not reader.included[path] then
    reader.depth = reader.depth + 1
    reader:read(lexer.file(path, contents))
    reader.depth = reader.depth - 1
  end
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

---@param open scev.c.Conditional[]
---@param line scev.c.Token[] what follows the `#`
function Preprocessor:obey(open, line)
  local directive = table.remove(line, 1)
  if
    directive
    and not self:choose(open, directive, line)
    and (#open == 0 or open[#open].active)
  then
    local action = directives[directive.text]
      or refuse(directive, "#%s is not supported", directive.text)
    action(self, directive, line)
  end
end

---@param tokens scev.c.Token[]
function Preprocessor:emit(tokens)
  -- A program that never includes <assert.h> has `assert` as if it had done so here.
  local defined = self.macros.defined
  local borrows = #tokens > 0 and not (self.included["assert.h"] or defined.assert)
  if borrows then
    self:define_all { library.assertion(defined.NDEBUG ~= nil) }
  end
  self.macros:expand(tokens, self.output, 0)
  defined.assert = not borrows and defined.assert or nil
end

---@param file scev.c.File
---@return scev.c.Token ending
function Preprocessor:read(file)
  local next_token = lexer.tokens(file)
  local open, pending, token = {}, {}, next_token()
  while token.kind ~= "end" do
    if token.text == "#" and token.starts_line then
      self:emit(pending)
      self.macros:spend(token)
      local line
      pending, line, token = {}, rest_of_line(next_token)
      self:obey(open, line)
    else
      if #open == 0 or open[#open].active then
        self.macros:spend(token)
        table.insert(pending, token)
      end
      token = next_token()
    end
  end
  if #open > 0 then
    refuse(open[#open].at, "this #%s has no #endif", open[#open].at.text)
  end
  self:emit(pending)
  return token
end

---@param file scev.c.File
---@param options scev.c.Options?
---@param holds fun(condition: scev.c.Token[]): boolean evaluates a constant expression
---@return scev.c.Token[] # the last is of kind "end"
return function(file, options, holds)
  local self = setmetatable({
    macros = Macros.new(),
    options = options,
    holds = holds,
    output = {},
    depth = 0,
    included = {},
  }, Preprocessor)
  self:define_all(library.predefined)
  for _, definition in ipairs(options and options.define or {}) do
    local name, body = definition:match "^([^=]*)=(.*)"
    self:define_all { name and name .. " " .. body or definition .. " 1" }
  end
  return finish(self.output, self:read(file))
end
