-- Writes a compiled program as LLVM IR.
local Metadata = require "scev.c.metadata"
local library = require "scev.c.library"
local lists = require "scev.lists"
local quote = require("scev.ir_text").quote
local types = require "scev.c.types"

---@class scev.c.Writer
---@field lines string[]
---@field metadata scev.c.Metadata
local Writer = {}
Writer.__index = Writer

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

---@param record scev.c.Value
---@param subprogram string
function Writer:debug_record(record, subprogram)
  local variable, metadata = record.describes, self.metadata
  ---@cast variable scev.c.Symbol
  table.insert(
    self.lines,
    ("    #dbg_%s(%s %s, %s, !DIExpression(), %s)"):format(
      variable.address and "declare" or "value",
      variable.address and "ptr" or variable.type.ir,
      record.operands[1].text,
      metadata:local_variable(variable, subprogram),
      metadata:location(variable.place, metadata:scope(variable.scope, subprogram))
    )
  )
end

---@param header scev.c.Block
---@param subprogram string
---@return string
function Writer:loop(header, subprogram)
  local metadata = self.metadata
  if not metadata.known[header] then
    local parts = { metadata:reserve(), metadata:location(header.place, subprogram) }
    parts[3] = header.must_progress and metadata:node '!{!"llvm.loop.mustprogress"}' or nil
    metadata.known[header] = metadata:define(parts[1], "distinct !{%s}", table.concat(parts, ", "))
  end
  return metadata.known[header]
end

---@param instruction scev.c.Value
---@param block scev.c.Block
---@param subprogram string
function Writer:instruction(instruction, block, subprogram)
  local parts = {
    "  " .. (instruction.text and instruction.text .. " = " or "") .. spell(instruction, block),
    "!dbg " .. self.metadata:location(instruction.place, subprogram),
  }
  if instruction.accessed then
    table.insert(parts, "!tbaa " .. self.metadata:access_tag(instruction.accessed))
  elseif instruction.closes then
    table.insert(parts, "!llvm.loop " .. self:loop(instruction.closes, subprogram))
  end
  table.insert(self.lines, table.concat(parts, ", "))
end

---@param symbol scev.c.Symbol
---@return string
local function signature(symbol)
  local list = {}
  for index, parameter in ipairs(symbol.parameters or {}) do
    list[index] = parameter.attributes .. " " .. parameter.text
  end
  list[#list + 1] = symbol.type.variadic and "..." or nil
  local parameters = symbol.parameters and table.concat(list, ", ")
    or symbol.type.ir:match "%((.*)%)"
  return ("%s %s(%s)"):format(types.returned(symbol.type.target), symbol.address.text, parameters)
end

---@param symbol scev.c.Symbol
function Writer:definition(symbol)
  local subprogram = self.metadata:subprogram(symbol)
  table.insert(self.lines, ("\ndefine %s !dbg %s {"):format(signature(symbol), subprogram))
  for index, block in ipairs(symbol.blocks) do
    table.insert(self.lines, (index > 1 and "\n" or "") .. block.text:sub(2) .. ":")
    for _, list in ipairs { block.phis, block.instructions } do
      for _, instruction in ipairs(list) do
        if instruction.describes then
          self:debug_record(instruction, subprogram)
        else
          self:instruction(instruction, block, subprogram)
        end
      end
    end
  end
  table.insert(self.lines, "}")
end

---@param symbol scev.c.Symbol
---@return string
function Writer:declaration(symbol)
  local name, type = symbol.address.text, types.in_memory(symbol.type)
  if symbol.type.kind == "function" then
    local never_returns = symbol.is_library and library.never_returns[symbol.name]
    return "declare " .. signature(symbol) .. (never_returns and " noreturn" or "")
  elseif not symbol.contents then
    return ("%s = external global %s"):format(name, type)
  end
  return ("%s = %s%s %s %s%s"):format(
    name,
    symbol.internal and "internal " or "",
    symbol.read_only and "constant" or "global",
    type,
    symbol.contents,
    symbol.place and ", !dbg " .. self.metadata:global_variable(symbol) or ""
  )
end

---@param program scev.c.Program
---@param name string of the source
---@return string
return function(program, name)
  local lines =
    { "source_filename = " .. quote(name), 'target datalayout = "e-i64:64-n8:16:32:64-S128"' }
  local self = setmetatable({ lines = lines, metadata = Metadata.new() }, Writer)
  lists.append(lines, program.type_definitions)
  for _, symbol in ipairs(program.globals) do
    if symbol.blocks then
      self:definition(symbol)
    else
      table.insert(lines, "\n" .. self:declaration(symbol))
    end
  end
  return table.concat(lines, "\n") .. "\n" .. self.metadata:finish(name)
end
