-- Builds one function in SSA form while its statements are read in order.
--
-- No dominance frontiers are needed. The builder keeps the current value of each variable, and each
-- edge remembers those values. A block whose edges disagree gets a phi. A header, which is a block
-- that later code may jump back to, gets one for every variable; scev.c.tidy drops the rest.

---A constant or global (with `text`), a parameter, or an instruction.
---@class scev.c.Value
---@field text string? how it is written; scev.c.tidy gives the others theirs
---@field format string? the instruction, with `$1` for its first operand
---@field operands (scev.c.Value|scev.c.Block)[]? of a phi: one for each edge of its block
---@field hint string? what to call it, if it has a result and no variable holds it
---@field variable string? the first variable that held it
---@field phi string? the type, if it is a phi
---@field optional boolean? dropped if nothing uses it
---@field replacement scev.c.Value? what a needless phi stands for
---@field place scev.c.Place?
---@field attributes string? of a parameter, with its type
---@field describes scev.c.Symbol? makes this a debug record, whose operand is that variable
---@field at_merge boolean? such a record is for a phi, not for an assignment
---@field accessed scev.c.Object? by a load or a store
---@field in_union boolean? an address whose memory may be read with another type
---@field closes scev.c.Block? the header to which this branch goes back

---@class scev.c.Operand
---@field type scev.c.Type
---@field value scev.c.Value
---@field number number? of an arithmetic constant
---@field array scev.c.Type? of constant length, from which a pointer has just decayed

---@class scev.c.Edge
---@field from scev.c.Block
---@field values table<scev.c.Symbol, scev.c.Value>

---@class scev.c.Block
---@field hint string
---@field text string?
---@field edges scev.c.Edge[] from blocks that may be reachable
---@field phis scev.c.Value[]
---@field instructions scev.c.Value[]
---@field reachable boolean?
---@field carried table<scev.c.Symbol, scev.c.Value>? a loop header's phis
---@field place scev.c.Place? of a loop header's statement
---@field must_progress boolean?

---@class scev.c.Builder
---@field blocks scev.c.Block[] the reachable ones, in order
---@field current scev.c.Block
---@field allocas scev.c.Value[]
---@field variables scev.c.Symbol[] those in scope that live in registers
---@field values table<scev.c.Symbol, scev.c.Value>
---@field place scev.c.Place where the next instruction comes from
local Builder = {}
Builder.__index = Builder

---Reading a variable that was never set is undefined behaviour.
---@type scev.c.Value
Builder.POISON = { text = "poison" }

---@param hint string
---@return scev.c.Block
function Builder.block(hint)
  return { hint = hint, edges = {}, phis = {}, instructions = {} }
end

---@return scev.c.Builder
function Builder.new()
  local entry = Builder.block "entry"
  entry.reachable = true
  return setmetatable(
    { blocks = { entry }, current = entry, allocas = {}, variables = {}, values = {} },
    Builder
  )
end

---@param a scev.c.Value
---@param b scev.c.Value
---@return boolean
function Builder.same(a, b)
  return a == b or (a.text ~= nil and a.text == b.text)
end

---@param hint string? nil for an instruction without a result
---@param format string
---@param ... scev.c.Value|scev.c.Block
---@return scev.c.Value
function Builder:emit(hint, format, ...)
  local instruction = { hint = hint, format = format, operands = { ... }, place = self.place }
  table.insert(self.current.instructions, instruction)
  return instruction
end

---Reserves memory of a constant size at the function's entry.
---@param name string
---@param type scev.c.Type
---@return scev.c.Value
function Builder:allocate(name, type)
  local alloca =
    { hint = name, format = "alloca " .. type.stored, operands = {}, place = self.place }
  table.insert(self.allocas, alloca)
  return alloca
end

---@param variable scev.c.Symbol
---@return scev.c.Value
function Builder:read(variable)
  return self.values[variable] or Builder.POISON
end

---@param variable scev.c.Symbol
---@param value scev.c.Value
function Builder:write(variable, value)
  if not value.text then
    value.variable = value.variable or variable.name
  end
  self.values[variable] = value
end

---Notes for the debug info that a value is a variable, or is its address if it has one.
---@param variable scev.c.Symbol
---@param value scev.c.Value
---@return scev.c.Value
function Builder:describe(variable, value)
  local record = self:emit(nil, "", value)
  record.describes, record.optional = variable, true
  return record
end

---@return table<scev.c.Symbol, scev.c.Value>
function Builder:snapshot()
  local values = {}
  for _, variable in ipairs(self.variables) do
    values[variable] = self.values[variable]
  end
  return values
end

---Ends the current block. What follows is unreachable until a block is entered.
---@param format string
---@param ... scev.c.Value|scev.c.Block
function Builder:terminate(format, ...)
  local terminator = self:emit(nil, format, ...)
  local edge = { from = self.current, values = self:snapshot() }
  for _, target in ipairs(self.current.reachable and { ... } or {}) do
    if target.edges then
      table.insert(target.edges, edge)
      for variable, phi in pairs(target.carried or {}) do
        table.insert(phi.operands, self:read(variable))
      end
      terminator.closes = target.carried and target --[[@as scev.c.Block]] or terminator.closes
    end
  end
  self.current = Builder.block "unreachable"
end

---@param target scev.c.Block
function Builder:jump(target)
  self:terminate("br label $1", target)
end

---@param condition scev.c.Operand of one bit
---@param yes scev.c.Block
---@param no scev.c.Block
function Builder:branch(condition, yes, no)
  if condition.number then
    self:jump(condition.number ~= 0 and yes or no)
  else
    self:terminate("br i1 $1, label $2, label $3", condition.value, yes, no)
  end
end

---The value that is `incoming(edge)` on each edge into the current block.
---@param type scev.c.Type
---@param incoming fun(edge: scev.c.Edge): scev.c.Value
---@param always boolean? make a phi even if the edges so far agree
---@return scev.c.Value
function Builder:merge(type, incoming, always)
  local operands, differ = {}, always
  for index, edge in ipairs(self.current.edges) do
    operands[index] = incoming(edge)
    differ = differ or not Builder.same(operands[index], operands[1])
  end
  if not differ then
    return operands[1] or Builder.POISON
  end
  local phi =
    { hint = "merged", phi = type.ir, operands = operands, optional = true, place = self.place }
  table.insert(self.current.phis, phi)
  return phi
end

---Continues in a block whose forward edges are all there.
---@param block scev.c.Block
---@param is_header boolean?
function Builder:enter(block, is_header)
  self.current, self.values = block, {}
  block.reachable = #block.edges > 0 or is_header
  if block.reachable then
    table.insert(self.blocks, block)
  end
  for _, variable in ipairs(self.variables) do
    local phis = #block.phis
    local value = self:merge(variable.type, function(edge)
      return edge.values[variable] or Builder.POISON
    end, is_header)
    if #block.phis > phis then
      self:describe(variable, value).at_merge = true
    end
    self:write(variable, value)
  end
  block.carried = is_header and self:snapshot() or nil
end

---Runs on into a block, or just stays where it is if nothing else leads there.
---@param block scev.c.Block
function Builder:fall_into(block)
  if #block.edges > 0 then
    self:jump(block)
    self:enter(block)
  end
end

---Leaves the current block open.
---@return fun() resume
function Builder:suspend()
  local block, values = self.current, self:snapshot()
  self.current = Builder.block "unreachable"
  return function()
    self.current, self.values = block, values
  end
end

return Builder
