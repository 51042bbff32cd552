-- The iteration numbers of the loops around a block on which it runs, and sums over them.

local bounds = require "scev.cost.ranking.bounds"
local cases = require "scev.formula.cases"
local conditions = require "scev.formula.conditions"
local counters = require "scev.cost.model.counters"
local estimate = require "scev.cost.sum.estimate"
local guards = require "scev.cost.model.guards"
local iterations = require "scev.cost.sum.iterations"
local lists = require "scev.lists"
local merge = require "scev.formula.merge"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"
local reach = require "scev.cost.model.reach"
local remembered = require("scev.cost.model").remembered
local sum = require "scev.cost.sum"

local domain = {}

--- Something that happens: a block runs, a loop is entered, or it takes a backedge.
---@class (private) scev.cost.Event
---@field block scev.cost.Block the header, for the last two
---@field kind "runs"|"enters"|"repeats"

---The variables that a branch may test and still be modelled. Other values would only clutter a
---total.
---@param model scev.cost.Model
---@param loop scev.cost.Loop?
---@return scev.cost.Keeps
local function worth_keeping(model, loop)
  local is_known = model:known_in(loop)
  return function(atom)
    local value = is_known(atom) and model.meanings[atom].value
    return is_known(atom)
      and (not value or model.needed[value.number] or not value.opcode and not value.expr:base())
  end
end

---@param left scev.cost.Region
---@param right scev.cost.Region
---@return scev.cost.Region
local function product(left, right)
  local region = { exact = left.exact and right.exact }
  for _, a in ipairs(left) do
    for _, b in ipairs(right) do
      quota.spend(1)
      region[#region + 1] = conditions.join(a, b)
    end
  end
  return region
end

---An iteration runs if it is the first, or the one before it took the backedge.
---@param case scev.formula.Conditions
---@param tests scev.formula.Conditions
---@param k scev.formula.Atom
---@param facts scev.formula.Conditions
---@param region scev.cost.Region
local function add_begun(case, tests, k, facts, region)
  local known, count = conditions.both(facts, case), k.polynomial
  local before = conditions.map(tests, function(test)
    return test:substitute(k, count - 1)
  end)
  local needed = before and prove.essential(before, conditions.both(known, { count - 1 }))
  local first, covers_first = conditions.both(known, { -count }), needed ~= nil
  for _, test in ipairs(needed or {}) do
    covers_first = covers_first and prove.holds(first, test:substitute(k, 0))
  end
  region[#region + 1] = not covers_first and conditions.join(case, { -count }) or nil
  needed = needed and conditions.join(case, needed)
  region[#region + 1] = needed
    and conditions.join(needed, { not covers_first and count - 1 or nil })
end

---Whether an iteration that has begun may fail to end, by an inner loop or a call.
---@param model scev.cost.Model
---@param loop scev.cost.Loop
---@return boolean
local function may_hang(model, loop)
  for _, block in ipairs(model.flow:blocks_of(loop)) do
    local inner = block.loop ~= loop and block.loop.header == block and block.loop
    if block.stops or inner and not inner.public:count().max and not bounds.of(model, inner) then
      return true
    end
  end
  return false
end

---Whether an iteration that reaches a block is one of those that the loop's bound speaks of.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param loop scev.cost.Loop
---@return boolean
function domain.goes_on(model, block, loop)
  local bound = bounds.of(model, loop)
  return reach.leads_to(block, loop.header, loop)
    and (bound and bound.method == "tests" or not may_hang(model, loop))
end

---When a block of a loop is reached, in an iteration that has begun.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param loop scev.cost.Loop?
---@return scev.cost.Region
local function reached(model, block, loop)
  local list = reach.of(
    model,
    block,
    loop and loop.header or model.flow.blocks[1],
    loop,
    function(atom)
      local meaning = model.meanings[atom]
      return not meaning or meaning.value or meaning.global
    end
  )
  -- Behind a branch of which nothing is known, the guards say as much and cost less.
  local region =
    iterations.region(model, list or { guards.at(model, block) }, loop, worth_keeping(model, loop))
  region.exact = region.exact and list ~= nil
  return region
end

---The same, and on which iterations.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param loop scev.cost.Loop?
---@return scev.cost.Region?
local function in_loop(model, block, loop)
  local bound = loop and bounds.of(model, loop)
  if not (loop and bound) then
    return not loop and reached(model, block, nil) or nil
  end
  local own = reached(model, block, loop)
  if domain.goes_on(model, block, loop) then
    if
      bound.exact
      and not own.exact
      and reach.of(model, block, loop.header, loop) == reach.backedge(model, loop)
    then
      own = { {}, exact = true }
    end
    return product(own, { bound.tests, exact = bound.exact })
  end
  local region, facts =
    { exact = own.exact and bound.exact }, counters.facts(model, loop.header, loop.parent)
  for _, case in ipairs(own) do
    add_begun(case, bound.tests, model:counter(loop), facts, region)
  end
  return region
end

local entered = remembered(function(model, loop)
  return in_loop(model, loop.header, loop.parent)
end)

---Whether a loop and those around it, inside `outer`, have bounds. The outermost is asked first.
---@param model scev.cost.Model
---@param loop scev.cost.Loop?
---@param outer scev.cost.Loop?
---@return boolean
local function are_bounded(model, loop, outer)
  return loop == outer
    or loop ~= nil and are_bounded(model, loop.parent, outer) and bounds.of(model, loop) ~= nil
end

---The region of an event in the loops inside `outer`, and those loops from the outermost on.
---@param model scev.cost.Model
---@param event scev.cost.Event
---@param outer scev.cost.Loop?
---@return scev.cost.Region? region nil if one of them has no bound
---@return scev.cost.Loop[] loops
local function region_of(model, event, outer)
  ---@type scev.cost.Loop?, scev.cost.Loop[], scev.cost.Region?
  local loop, loops, region = event.block.loop, {}, { {}, exact = true }
  local around = loop
  if event.kind == "enters" then
    around = loop and loop.parent
  end
  if around and not are_bounded(model, around, outer) then
    return nil, loops
  elseif event.kind == "runs" and loop == outer then
    return reached(model, event.block, loop), loops
  elseif event.kind == "runs" then
    region, loops[1] = in_loop(model, event.block, loop), loop
  elseif event.kind == "repeats" and loop ~= outer then
    local bound = bounds.of(model, loop --[[@as table]])
    region, loops[1] = bound and { bound.tests, exact = bound.exact }, loop
  end
  while region and loop and loop ~= outer do
    local entry
    if loop.parent == outer then
      entry = reached(model, loop.header, outer)
    else
      entry = entered(model, loop)
      table.insert(loops, 1, loop.parent)
    end
    region = entry and product(entry, region)
    loop = loop.parent
  end
  return region, loops
end

---A phi that counts the iterations, up or down by 1, from a start that is known.
---@type fun(model: scev.cost.Model, loop: scev.cost.Loop): scev.formula.Atom?
local index_of = remembered(function(model, loop)
  local found
  for _, x in ipairs(counters.needed(model, loop)) do
    local counter = counters.of(model, x)
    if counter and counter.form:key():find("~power", 1, true) then
      return nil
    end
    local is_unit = counter and (counter.step == 1 or counter.step == -1)
    local start = not found
      and is_unit
      and counters.close(model, counters.start(model, x), loop.parent)
    found = found or start and estimate.is_kept(start, model:known_in(loop.parent)) and x or nil
  end
  return found
end)

---Puts the program's own counter in place of an iteration number. Tiles then show as such.
---@param model scev.cost.Model
---@param pieces scev.formula.Piece[]
---@param loop scev.cost.Loop
---@return scev.formula.Atom variable
local function by_index(model, pieces, loop)
  local x, k = index_of(model, loop), model:counter(loop)
  for _, piece in ipairs(x and pieces or {}) do
    for _, part in ipairs { piece.value, table.unpack(piece.conditions) } do
      for _, atom in ipairs(part:atoms()) do
        x = not (atom.kind == "power" and atom.inside[k]) and x or nil
      end
    end
  end
  if x then
    local start = counters.close(model, counters.start(model, x), loop.parent)
    local count = (x.polynomial - start) * counters.of(model, x).step
    for index = #pieces, 1, -1 do
      local piece = cases.substitute(pieces[index], k, count)
      local tests = piece
        and conditions.join(conditions.join({}, { count }) or {}, piece.conditions)
      if piece and tests then
        pieces[index] = { conditions = tests, value = piece.value }
      else
        table.remove(pieces, index)
      end
    end
  end
  return x or k
end

---The tests that are worth keeping in an upper bound: those of iteration numbers, and the linear
---tests of the parameters that occur in those or in the weight.
---@param model scev.cost.Model
---@param tests scev.formula.Conditions
---@param weight scev.formula.Polynomial
---@return scev.formula.Conditions
local function pertinent(model, tests, weight)
  local used, is_parameter = {}, model:known_in(nil)
  for _, test in ipairs { weight, table.unpack(tests) } do
    if test == weight or not estimate.is_kept(test, is_parameter) then
      for _, atom in ipairs(test:atoms()) do
        used[atom] = true
      end
    end
  end
  local function is_used(atom)
    return used[atom]
  end
  return lists.filter(iterations.without_remainders(tests), function(test)
    local is_curved = estimate.is_kept(test, is_parameter) and prove.is_curved(test)
    return not is_curved and lists.all(test:atoms(), is_used)
  end)
end

---@class (private) scev.cost.Total
---@field value scev.formula.Polynomial
---@field exact boolean
---@field points? scev.formula.Piece[] what was summed
---@field variables? scev.formula.Atom[]
---@field account? scev.cost.Account
---@field spender? scev.cost.Loop

---The weight on each distinct conjunction of a region, and a text that only equal lists share.
---@param model scev.cost.Model
---@param region scev.cost.Region
---@param weight scev.formula.Polynomial
---@return scev.formula.Piece[]
---@return string key
local function pieces_of(model, region, weight)
  local pieces, texts, seen = {}, {}, {}
  for index, tests in ipairs(region) do
    tests = region.exact and tests or pertinent(model, tests, weight)
    local keys = {}
    for place, test in ipairs(tests) do
      keys[place] = test:key()
    end
    local text = "(" .. table.concat(keys, ",") .. ")"
    if not seen[text] then
      seen[text] = true
      pieces[#pieces + 1] = { conditions = tests, value = weight }
    end
    texts[index] = text
  end
  return pieces, weight:key() .. ";" .. table.concat(texts)
end

---@param model scev.cost.Model
---@param pieces scev.formula.Piece[]
---@param loops scev.cost.Loop[] over whose iterations they are summed
---@param is_exact boolean whether the pieces are
---@return scev.cost.Total?
local function sum_of(model, pieces, loops, is_exact)
  local variables = {}
  for index = #loops, 1, -1 do
    variables[index] = by_index(model, pieces, loops[index])
  end
  local summed = sum(pieces, variables, model.assumptions, not is_exact)
  if is_exact and not (summed and summed.exact) then
    summed = sum(pieces, variables, model.assumptions, true)
  end
  if not summed then
    return nil
  end
  local value = merge.join(summed, model.assumptions)
  local exact = summed.exact and is_exact or value:constant() == 0
  return { value = value, exact = exact, points = pieces, variables = variables }
end

---The sum of a weight over all the times that an event happens in one iteration of `outer`, or in
---one call. Equal questions share their result, which must not be changed.
---@param model scev.cost.Model
---@param event scev.cost.Event
---@param weight scev.formula.Polynomial
---@param outer scev.cost.Loop?
---@return scev.cost.Total?
function domain.sum(model, event, weight, outer)
  local depth = event.block.loop and event.block.loop.public.depth or 0
  quota.spend(depth * depth * depth // 4)
  local region, loops = region_of(model, event, outer)
  if weight:constant() == 0 then
    return { value = polynomial.ZERO, exact = true }
  elseif not region then
    return nil
  end
  local pieces, text = pieces_of(model, region, weight)
  local key = ("%p %p %s %s"):format(outer, loops[#loops], region.exact, text)
  if model.sums[key] == nil then
    model.sums[key] = sum_of(model, pieces, loops, region.exact) or false
  end
  return model.sums[key] or nil
end

return domain
