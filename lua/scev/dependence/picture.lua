-- The iteration space of a nest of two loops, with its dependences as arrows.

local Forms = require "scev.nest.forms"
local arguments = require "scev.arguments"
local instances = require "scev.dependence.instances"
local list = require "scev.dependence.list"
local nest = require "scev.nest"
local polynomial = require "scev.nest.polynomial"
local reorder = require "scev.dependence.reorder"
local sets = require "scev.sets"
local source = require "scev.source"
local space = require "scev.render.space"
local witness = require "scev.nest.witness"
local words = require "scev.dependence.words"

local picture = {}

-- The iterations of each loop that are drawn, and what a symbol is if the caller does not say.
local MOST_ITERATIONS, USUAL_VALUE = 10, 6

---The points of a small set in some variables, in lexicographic order.
---@param set scev.isl.Set
---@param names string[]
---@return integer[][]
local function points_of(set, names)
  local points, wanted = {}, {}
  for _, name in ipairs(names) do
    wanted[name] = true
  end
  local function visit(part, point)
    local name = names[#point + 1]
    if not name then
      points[#points + 1] = point
      return
    end
    local value = part:lowest(name)
    while value do
      local variable, longer = sets.variable(name), { table.unpack(point) }
      longer[#longer + 1] = value
      visit(part & variable:eq(value), longer)
      value = (part & variable:gt(value)):lowest(name)
    end
  end
  visit(
    Forms.without(set, function(name)
      return not wanted[name]
    end):coalesce(),
    {}
  )
  return points
end

---Gives a value to each symbol of a set that has none yet, and fixes it there.
---@param model scev.nest.Model
---@param set scev.isl.Set
---@param loop scev.Loop
---@param chosen table<string, scev.Number>
---@return scev.isl.Set
local function fixed(model, set, loop, chosen)
  local names = set:variables()
  table.sort(names)
  for _, name in ipairs(names) do
    local variable, form = model.variables.named[name], sets.variable(name)
    if
      variable
      and not variable.varying[loop]
      and (variable.kind == "value" or variable.kind == "iteration")
    then
      local wanted = variable.expr and USUAL_VALUE or 0
      local value = chosen[name]
        or (set & form:ge(wanted)):lowest(name)
        or set:highest(name)
        or wanted
      chosen[name], set = value, set & form:eq(value)
    end
  end
  return set
end

---The arrows of one dependence: to each iteration from the last one before it that it depends on.
---@param model scev.nest.Model
---@param entry scev.dependence.Entry
---@param loops scev.Loop[]
---@param chosen table<string, scev.Number>
---@param drawn scev.isl.Set
---@return integer[][] from and to, each as two iteration numbers
local function arrows_of(model, entry, loops, chosen, drawn)
  local relation, names, copies = entry.meeting.relation, {}, {}
  local set =
    fixed(model, instances.meeting(relation, entry.from, entry.to):set(), loops[1], chosen)
  for index, loop in ipairs(loops) do
    local name = model.variables:iteration(loop).name
    names[index], names[index + 2], copies[name] = name .. "'", name, name .. "'"
    set = loop.depth < relation.level and set & sets.variable(name):eq(sets.variable(name .. "'"))
      or set
  end
  set = set & drawn & drawn:rename(copies)
  local arrows, earlier = {}, nil
  for _, point in ipairs(points_of(set, names)) do
    local is_new = not earlier or earlier[1] ~= point[1] or earlier[2] ~= point[2]
    arrows[is_new and #arrows + 1 or #arrows] = { point[3], point[4], point[1], point[2] }
    earlier = point
  end
  return arrows
end

---@param model scev.nest.Model
---@param loop scev.Loop
---@param chosen table<string, scev.Number>
---@return scev.render.Axis
---@return fun(point: scev.nest.Point): integer? position
local function axis_of(model, loop, chosen)
  local position, counter, sign = reorder.position(model, loop)
  local function at(point)
    return polynomial.value(witness.at(model, position, setmetatable(point, { __index = chosen })))
  end
  return {
    name = counter and source.name(model.analysis, counter.instruction) or "iteration",
    sign = sign or 1,
  },
    at
end

---The iterations that are drawn. It chooses values for the symbols that have none.
---@param model scev.nest.Model
---@param loops scev.Loop[] the outer and the inner one
---@param names string[] of their iteration numbers
---@param chosen table<string, scev.Number>
---@return scev.isl.Set
local function drawn_iterations(model, loops, names, chosen)
  local drawn, seeds = sets.all, {}
  for index, loop in ipairs(loops) do
    model.variables:leaves(reorder.position(model, loop), seeds)
    drawn = drawn & sets.variable(names[index]):lt(MOST_ITERATIONS)
    drawn = model.forms:bounded(drawn, polynomial.monomials(seeds))
  end
  local body = model.domains:of(model.flow:shape(loops[2]).latches[1])
  drawn =
    fixed(model, drawn & model.domains:set(model.domains:slice(body, seeds)), loops[1], chosen)
  return (
    Forms.without(drawn, function(name)
      return name ~= names[1] and name ~= names[2]
    end)
  )
end

---@param model scev.nest.Model
---@param entry scev.dependence.Entry
---@return { kind: string, text: string }
local function legend_of(model, entry)
  local from, to = words.reference(model, entry.from), words.reference(model, entry.to)
  local text = ("%s from %s to %s"):format(entry.kind, from, to)
  if entry.meeting.reason then
    return { kind = entry.kind, text = ("perhaps %s, not drawn"):format(text) }
  end
  local direction = words.vector(entry.meeting.direction)
  return { kind = entry.kind, text = ("%s, direction %s"):format(text, direction) }
end

---@param model scev.nest.Model
---@param loops scev.Loop[] the outer and the inner one
---@param chosen table<string, scev.Number>
---@return scev.render.Space without its title
local function draw(model, loops, chosen)
  local result, names, positions = { axes = {}, points = {}, arrows = {}, legend = {} }, {}, {}
  for index, loop in ipairs(loops) do
    names[index] = model.variables:iteration(loop).name
    result.axes[index], positions[index] = axis_of(model, loop, chosen)
  end
  local function place(outer, inner)
    local point = { [names[1]] = outer, [names[2]] = inner }
    return { positions[1](point) or outer, positions[2](point) or inner }
  end
  local drawn = drawn_iterations(model, loops, names, chosen)
  for index, point in ipairs(points_of(drawn, names)) do
    result.points[index] = place(point[1], point[2])
  end
  for _, entry in ipairs((list.of(model, loops[2]))) do
    local is_carried = entry.level == loops[1].depth or entry.level == loops[2].depth
    local is_assumed = entry.meeting.reason ~= nil
    local arrows = is_carried and not is_assumed and arrows_of(model, entry, loops, chosen, drawn)
      or {}
    for _, arrow in ipairs(arrows) do
      local from, to = place(arrow[1], arrow[2]), place(arrow[3], arrow[4])
      table.insert(result.arrows, { kind = entry.kind, from = from, to = to })
    end
    if arrows[1] or is_assumed then
      table.insert(result.legend, legend_of(model, entry))
    end
  end
  return result
end

---@param model scev.nest.Model
---@param loops scev.Loop[] the outer and the inner one
---@param values table<string, integer>
---@return scev.render.Space
local function space_of(model, loops, values)
  local chosen = {}
  for name, value in pairs(values) do
    local e = model.analysis:find(name)
      or arguments.wrong("values", "the function has no value " .. name)
    chosen[model.variables:value(e).name] = arguments.integer("values", value, math.mininteger)
  end
  local result = draw(model, loops, chosen)
  local _, inputs = words.inputs(model, chosen)
  result.title = ("The iterations of the nest at %s%s"):format(
    source.where(loops[1]),
    inputs ~= "" and ", for " .. inputs or ""
  )
  return result
end

---@param self scev.Loop
---@param values? table<string, integer>
---@return scev.Figure
function picture.iteration_space(self, values)
  arguments.check("self", self, "scev.Loop")
  arguments.check("values", values, "table", "nil")
  if not self.header or #self.children ~= 1 then
    arguments.wrong("self", "a function's loop with one loop inside it expected")
  end
  local result, limit = nest.with(
    self.context --[[@as scev.Analysis]],
    space_of,
    { self, self.children[1] },
    values or {}
  )
  return space(result or error(("the limit %s was reached"):format(limit), 2))
end

return picture
