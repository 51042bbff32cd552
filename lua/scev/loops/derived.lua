-- Derived induction variables: values that are a multiple of a basic one, plus an offset.

local arguments = require "scev.arguments"
local lists = require "scev.lists"

local derived = {}

---@param e scev.Expr?
---@param loop scev.Loop
---@return boolean
local function is_affine(e, loop)
  return e ~= nil and e.kind == "rec" and e.loop == loop and #e.operands == 2
end

---@param e scev.Expr
---@return boolean
local function is_pointer(e)
  return e.type:find "^ptr" ~= nil
end

---The scale and the offset that make `e` from the basis, in the width of `e`.
---@param e scev.Expr
---@param basis scev.Expr
---@return scev.Expr? scale
---@return scev.Expr? offset
local function relation(e, basis)
  if is_pointer(basis) and not is_pointer(e) then
    return nil
  end
  local own = is_pointer(basis) and basis or basis:resize(e.width, "signed")
  if not is_affine(own, e.loop) or own.width ~= e.width then
    return nil
  end
  local scale, remainder = e.step:divide(own.step)
  if remainder.value ~= 0 then
    return nil
  elseif not is_pointer(own) then
    return scale, e.start - scale * own.start
  elseif scale.value == 1 and e:base() == own:base() then
    return scale, e.start - own.start
  end
end

---The phis that a value is computed from come first, since they are the ones that people expect.
---@param instruction scev.Instruction
---@param sources table<string, scev.Variable>
---@param basics scev.Variable[]
---@return scev.Variable[]
local function candidates(instruction, sources, basics)
  local list = {}
  for _, operand in ipairs(instruction.operands) do
    list[#list + 1] = sources[operand]
  end
  return lists.append(list, basics)
end

---@param self scev.Loop
---@return scev.DerivedVariable[]
function derived.derived_variables(self)
  arguments.check("self", self, "scev.Loop")
  local analysis = self.context --[[@as scev.Analysis]]
  local list, basics, sources = {}, {}, {}
  for _, variable in ipairs(self:variables()) do
    if is_affine(variable.expression, self) then
      basics[#basics + 1], sources[variable.name] = variable, variable
    end
  end
  for _, instruction in ipairs(self.header and analysis.func:values() or {}) do
    local inside = instruction.loop == self.header and not sources[instruction.name]
    local e = inside and instruction.name and analysis:expr(instruction) or nil
    if e and is_affine(e, self) then
      local entry = { name = instruction.name, instruction = instruction, expression = e }
      for _, basic in ipairs(candidates(instruction, sources, basics)) do
        entry.scale, entry.offset = relation(e, basic.expression --[[@as scev.Expr]])
        if entry.scale then
          entry.basis, sources[instruction.name] = basic, basic
          break
        end
      end
      list[#list + 1], entry.step = entry, e.step
    end
  end
  return list
end

return derived
