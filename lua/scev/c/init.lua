-- The front end for teaching C: source text in, LLVM IR text out. docs/c-loops.md has the language.
local Program = require "scev.c.program"
local declarations = require "scev.c.declarations"
local errors = require "scev.c.errors"
local expressions = require "scev.c.expressions"
local parse = require "scev.c.grammar"
local preprocess = require "scev.c.preprocessor"
local statements = require "scev.c.statements"
local write = require "scev.c.writer"

local c = {}

---@param source string
---@param name string what messages and debug info call the source
---@return string? ir
---@return string? message "name:line:column: message", then the line and a caret
function c.compile(source, name)
  source = source:gsub("^\239\187\191", ""):gsub("\r\n?", "\n")
  local program, current = Program.new(expressions.evaluate), { offset = 1, line = 1, column = 1 }
  if source:find "\0" then
    return nil, name .. ":1:1: this has zero bytes, so it is binary or UTF-16; save it as UTF-8"
  end
  local compiled, result = pcall(function()
    for _, node in ipairs(parse(preprocess(source))) do
      current = node.at;
      (node.body and statements.define or declarations.lower)(program, node)
    end
    return write(program.globals, name)
  end)
  if compiled then
    return result
  elseif type(result) == "string" and result:find "stack overflow" then
    result = { place = current, message = "this is nested too deeply" }
  elseif type(result) ~= "table" then
    error(result, 0)
  end
  return nil, errors.describe(result, source, name)
end

return c
