-- Recovers the sizes and subscripts of an array of several dimensions from a flat offset.
--
-- In A[i][j][k] with sizes [?][m][o], the counters are multiplied by m * o, o and 1. So the weights
-- of the counters, without constant factors, form a chain in which each divides the one before; the
-- sizes are the quotients, and the subscripts are the remainders of dividing by each size in turn.

local arguments = require "scev.arguments"

local delinearize = {}

---@alias (private) scev.loops.Link { product: scev.Expr, rank: integer }

---@param e scev.Expr
---@param test fun(part: scev.Expr): any
---@return boolean
local function has_part(e, test)
  for part in e:walk() do
    if test(part) then
      return true
    end
  end
  return false
end

---@param e scev.Expr
local function is_recurrence(e)
  return e.start
end

---@param e scev.Expr
local function is_no_size(e)
  return e.start or e.name == "undef" or e.name == "poison"
end

---In a kernel, the outer loops are the launch grid, and a call gives the thread's place in it.
---@param e scev.Expr
local function is_call_or_recurrence(e)
  local definition = e.definition
  return e.start or definition and definition.opcode == "call"
end

---What the counters in an offset are multiplied by.
---@param offset scev.Expr
---@param is_counter fun(e: scev.Expr): any
---@return scev.Expr[]
local function weights_in(offset, is_counter)
  local weights, seen = {}, {}
  local function visit(e, weight)
    if seen[e] then
      return
    end
    seen[e] = true
    if e.degree == 1 then
      weights[#weights + 1] = weight * e.step
      visit(e.start, weight)
    elseif e.kind == "add" or e.kind == "mul" then
      local counters = {}
      for _, operand in ipairs(e.operands) do
        if has_part(operand, is_counter) then
          counters[#counters + 1] = operand
        elseif e.kind == "mul" then
          weight = weight * operand
        end
      end
      for _, counter in ipairs((e.kind == "add" or #counters == 1) and counters or {}) do
        visit(counter, weight)
      end
    elseif e.kind == "symbol" and is_counter(e) then
      weights[#weights + 1] = weight
    end
  end
  visit(offset, offset.context:constant(1, offset.width))
  return weights
end

---A sum has its constant factor spread over its terms: -2 - 2 * m is -2 times the size 1 + m.
---@param sum scev.Expr
---@return scev.Expr
local function without_constant_factor(sum)
  local last = table.remove(sum.operands)
  local factor = last.kind == "mul" and last.operands[1]
  if factor and factor.kind == "constant" then
    local quotient, remainder = sum:divide(factor)
    return remainder.value == 0 and quotient or sum
  end
  return sum
end

---@param weights scev.Expr[]
---@return scev.loops.Link[]? nil if there can be no chain
local function parametric_links(weights)
  local links = {}
  -- A lone counter that weighs 1 + n is taken to run down a diagonal.
  local is_diagonal = #weights == 1 and weights[1].kind == "add"
  for _, weight in ipairs(is_diagonal and weights[1].operands or weights) do
    if has_part(weight, is_no_size) then
      return nil
    end
    weight = weight.kind == "add" and without_constant_factor(weight) or weight
    local factors = weight.kind == "mul" and weight.operands or { weight }
    if factors[1].kind == "constant" then
      table.remove(factors, 1)
    end
    links[#links + 1] = factors[1] and { product = weight.context:mul(factors), rank = #factors }
  end
  return links
end

---With constant weights only, the least is the innermost dimension's, whatever its counter's step.
---@param weights scev.Expr[]
---@return scev.loops.Link[]
local function constant_links(weights)
  local links, least = {}, math.maxinteger
  for _, weight in ipairs(weights) do
    local value = weight.value
    if math.type(value) == "integer" and value ~= 0 then
      local rank = math.abs(value --[[@as integer]])
      links[#links + 1] = { product = weight.context:constant(rank, weight.width), rank = rank }
      least = math.min(least, rank)
    end
  end
  for index = #links, 1, -1 do
    if links[index].rank == least then
      table.remove(links, index)
    end
  end
  return links
end

---@param links scev.loops.Link[]
---@return scev.Expr[]? sizes the innermost first
local function sizes_of(links)
  table.sort(links, function(a, b)
    return a.rank < b.rank
  end)
  local sizes, inner = {}, nil
  for _, link in ipairs(links) do
    local size, remainder = link.product:divide(inner or 1)
    if remainder.value ~= 0 then
      return nil
    end
    sizes[#sizes + 1] = size.value ~= 1 and size or nil
    inner = link.product
  end
  return sizes
end

---@param self scev.Expr
---@param element_size integer
---@param options? { constant_sizes: boolean? }
---@return scev.Shape?
function delinearize.delinearize(self, element_size, options)
  arguments.check("self", self, "scev.Expr")
  arguments.integer("element_size", element_size, 1)
  local constant_sizes = arguments.options(options, "constant_sizes: boolean").constant_sizes
  if element_size >> math.min(self.width - 1, 63) > 0 then
    return nil
  end
  local base = self:base()
  local index, misalignment = (base and self - base or self):divide(element_size)
  local weights = weights_in(index, is_recurrence)
  local links = misalignment.value == 0 and parametric_links(weights)
  if links and #links == 0 then
    links = parametric_links(weights_in(index, is_call_or_recurrence))
  end
  if links and #links == 0 and constant_sizes then
    links = constant_links(weights)
  end
  local sizes = links and sizes_of(links)
  if not sizes or #sizes == 0 then
    return nil
  end
  local shape = { base = base, element_size = element_size, sizes = {}, subscripts = {} }
  for depth, size in ipairs(sizes) do
    shape.sizes[#sizes + 1 - depth] = size
    index, shape.subscripts[#sizes + 2 - depth] = index:divide(size)
  end
  shape.subscripts[1] = index
  return shape
end

return delinearize
