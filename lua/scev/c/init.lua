-- The front end for teaching C: source text in, LLVM IR text out. docs/c-loops.md has the language.
local Program = require "scev.c.program"
local declarations = require "scev.c.lower.declarations"
local errors = require "scev.c.errors"
local expressions = require "scev.c.lower.expressions"
local functions = require "scev.c.lower.functions"
local grammar = require "scev.c.read.grammar"
local lexer = require "scev.c.read.lexer"
local preprocess = require "scev.c.read.preprocessor"
local write = require "scev.c.writer"

local c = {}

---@param condition scev.c.Token[] of an `#if`
---@return boolean
local function holds(condition)
  local program = Program.new(expressions.evaluate)
  return program:integer(grammar.expression(condition)).number ~= 0
end

---@param source string
---@param name string what messages and debug info call the source
---@param options scev.c.Options?
---@return string? ir
---@return string? message "name:line:column: message", then the line and a caret
function c.compile(source, name, options)
  local current = { file = { name = name, text = "" }, offset = 1, line = 1, column = 1 }
  local compiled, result = pcall(function()
    local program = Program.new(expressions.evaluate)
    for _, node in ipairs(grammar.program(preprocess(lexer.file(name, source), options, holds))) do
      current = node.at;
      (node.body and functions.define or declarations.lower)(program, node)
    end
    return write(program, name)
  end)
  if compiled then
    return result
  elseif type(result) == "string" and result:find "stack overflow" then
    result = { place = current, message = "this is nested too deeply" }
  elseif type(result) ~= "table" then
    error(result, 0)
  end
  return nil, errors.describe(result)
end

return c
