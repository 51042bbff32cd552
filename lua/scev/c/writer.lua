-- Writes a compiled program as LLVM IR, with the debug info that gives each instruction its line.
local quote = require("scev.ir_text").quote
local types = require "scev.c.types"

---@class scev.c.Writer
---@field lines string[]
---@field metadata string[]
---@field numbered table<string, string> the references to the nodes that are shared
---@field file string
---@field unit string
local Writer = {}
Writer.__index = Writer

---@param format string in which `$0` is the node itself
---@param ... any
---@return string reference
function Writer:node(format, ...)
  local reference = "!" .. #self.metadata
  local text = format:gsub("%$0", reference):format(...)
  if not self.numbered[text] then
    table.insert(self.metadata, reference .. " = " .. text)
    self.numbered[text] = reference
  end
  return self.numbered[text]
end

---@param place scev.c.Place
---@param scope string
---@return string
function Writer:location(place, scope)
  -- A column has 16 bits, and 0 stands for none.
  local column = place.column < 1 << 16 and place.column or 0
  return self:node("!DILocation(line: %d, column: %d, scope: %s)", place.line, column, scope)
end

---@param instruction scev.c.Value
---@param block scev.c.Block
---@return string
local function spell(instruction, block)
  if not instruction.phi then
    return (
      instruction.format:gsub("%$(%d+)", function(index)
        return instruction.operands[tonumber(index)].text
      end)
    )
  end
  local pairs = {}
  for index, operand in ipairs(instruction.operands) do
    pairs[index] = ("[ %s, %s ]"):format(operand.text, block.edges[index].from.text)
  end
  return ("phi %s %s"):format(instruction.phi, table.concat(pairs, ", "))
end

---@param instruction scev.c.Value
---@param block scev.c.Block
---@param scope string
function Writer:instruction(instruction, block, scope)
  local result = instruction.text and instruction.text .. " = " or ""
  local line = ("  %s%s, !dbg %s"):format(
    result,
    spell(instruction, block),
    self:location(instruction.place, scope)
  )
  local header = instruction.closes
  if header then
    local progress = header.must_progress and ", " .. self:node '!{!"llvm.loop.mustprogress"}' or ""
    line = line
      .. ", !llvm.loop "
      .. self:node("distinct !{$0, %s%s}", self:location(header.place, scope), progress)
  end
  table.insert(self.lines, line)
end

---@param symbol scev.c.Symbol
---@return string
local function signature(symbol)
  local list = {}
  for index, type in ipairs(symbol.type.parameters) do
    list[index] = symbol.blocks and types.passed(type) .. " " .. symbol.parameters[index].text
      or type.ir
  end
  list[#list + 1] = symbol.type.variadic and "..." or nil
  return ("%s %s(%s)"):format(symbol.type.target.ir, symbol.address.text, table.concat(list, ", "))
end

---@param symbol scev.c.Symbol
function Writer:definition(symbol)
  local scope = self:node(
    "distinct !DISubprogram(name: %s, file: %s, line: %d, type: %s, "
      .. "spFlags: DISPFlagDefinition, unit: %s)",
    quote(symbol.name),
    self.file,
    symbol.place.line,
    self:node("!DISubroutineType(types: %s)", self:node "!{}"),
    self.unit
  )
  table.insert(self.lines, ("\ndefine %s !dbg %s {"):format(signature(symbol), scope))
  for index, block in ipairs(symbol.blocks) do
    table.insert(self.lines, (index > 1 and "\n" or "") .. block.text:sub(2) .. ":")
    for _, list in ipairs { block.phis, block.instructions } do
      for _, instruction in ipairs(list) do
        self:instruction(instruction, block, scope)
      end
    end
  end
  table.insert(self.lines, "}")
end

---@param symbol scev.c.Symbol
---@return string
local function global_variable(symbol)
  local type = symbol.type.stored or ("[0 x %s]"):format(symbol.type.target.stored)
  if not symbol.contents then
    return ("%s = external global %s"):format(symbol.address.text, type)
  end
  local kind = symbol.read_only and "constant" or "global"
  return ("%s = %s%s %s %s"):format(
    symbol.address.text,
    symbol.internal and "internal " or "",
    kind,
    type,
    symbol.contents
  )
end

---@param globals scev.c.Symbol[]
---@param name string of the source
---@return string
return function(globals, name)
  local self = setmetatable({ metadata = {}, numbered = {} }, Writer)
  self.lines =
    { "source_filename = " .. quote(name), 'target datalayout = "e-i64:64-n8:16:32:64-S128"' }
  self.file = self:node('!DIFile(filename: %s, directory: "")', quote(name))
  self.unit = self:node(
    'distinct !DICompileUnit(language: DW_LANG_C11, file: %s, producer: "scev", '
      .. "emissionKind: LineTablesOnly)",
    self.file
  )
  for _, symbol in ipairs(globals) do
    if symbol.blocks then
      self:definition(symbol)
    else
      local is_function = symbol.type.kind == "function"
      table.insert(
        self.lines,
        "\n" .. (is_function and "declare " .. signature(symbol) or global_variable(symbol))
      )
    end
  end
  local version = self:node '!{i32 2, !"Debug Info Version", i32 3}'
  table.insert(
    self.lines,
    ("\n!llvm.dbg.cu = !{%s}\n!llvm.module.flags = !{%s}\n"):format(self.unit, version)
  )
  return table.concat(self.lines, "\n") .. "\n" .. table.concat(self.metadata, "\n") .. "\n"
end
