-- Whether two accesses with one base meet at a level, and at which distances.
--
-- isl decides that. Most pairs of real code need not go there: the gap between them leaves no room,
-- or is a multiple of one distance in a rectangular nest, or has a term that may be anything.

local instances = require "scev.dependence.instances"
local polynomial = require "scev.nest.polynomial"
local sets = require "scev.sets"

local meetings = {}

---How two accesses meet at one level.
---@class (private) scev.dependence.Meeting
---@field relation scev.dependence.Relation
---@field direction string[] exact only after `meetings.refined`, and so is `distance`
---@field distance (scev.Number|false)[]
---@field region? scev.nest.Region on which they meet, as long as the vectors have not been refined
---@field nearest integer the least distance at the level
---@field reason? string why it is assumed, and not computed

-- An unknown value with a range this wide can make any two addresses equal.
local WIDE = 2 ^ 24

---A meeting at any distances that the level allows.
---@param relation scev.dependence.Relation
---@param reason? string
---@return scev.dependence.Meeting
local function anywhere(relation, reason)
  local meeting =
    { relation = relation, direction = {}, distance = {}, nearest = 1, reason = reason }
  local level = relation.level
  for depth = 1, relation.common do
    meeting.direction[depth] = depth < level and "=" or depth == level and "<" or "<=>"
    meeting.distance[depth] = depth < level and 0
  end
  return meeting
end

---@param meeting scev.dependence.Meeting
---@param depth integer
---@param has fun(least: integer|false, greatest: integer|false): boolean some distance in a range
---@param only scev.Number|false the distance, if there is but one
local function set_distances(meeting, depth, has, only)
  meeting.distance[depth] = only
  if depth > meeting.relation.level then
    meeting.direction[depth] = (has(1, false) and "<" or "")
      .. (has(0, 0) and "=" or "")
      .. (has(false, -1) and ">" or "")
  end
end

---Whether a distance has no other value than one that has been seen, which is its only sign.
---@param region scev.nest.Region
---@param name string
---@param seen scev.Number
---@return boolean
local function is_only(region, name, seen)
  return seen == 0
    or math.type(seen) ~= nil
      and math.abs(seen --[[@as integer]]) < 1 << 62
      and (seen == -1 or not region:has(name, seen + 1, false))
      and (seen == 1 or not region:has(name, false, seen - 1))
end

---@param meeting scev.dependence.Meeting
---@param region scev.nest.Region not empty
---@param depth integer
local function refine(meeting, region, depth)
  local name = meeting.relation.distances[depth].name
  set_distances(meeting, depth, function(least, greatest)
    return region:has(name, least, greatest)
  end, false)
  local seen = assert(region:point())[name]
  meeting.distance[depth] = #meeting.direction[depth] == 1 and is_only(region, name, seen) and seen
end

---The meeting with its directions and distances, which a verdict does not need. One that is beyond
---the limit stays as wide as the level allows.
---@param meeting scev.dependence.Meeting
---@return scev.dependence.Meeting
function meetings.refined(meeting)
  local region, relation = meeting.region, meeting.relation
  for depth = relation.level, region and relation.common or 0 do
    sets.attempt(refine, meeting, region, depth)
  end
  meeting.region = nil
  return meeting
end

---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference
---@param b scev.dependence.Reference
---@return scev.dependence.Meeting|false
local function by_isl(relation, a, b)
  local region, distance = instances.meeting(relation, a, b), relation.distances[relation.level]
  if region:is_empty() then
    return false
  end
  local meeting = anywhere(relation)
  meeting.region = region
  if distance and not region:has(distance.name, 1, 1) then
    local least = region:set():lowest(distance.name)
    meeting.nearest = math.type(least) and least --[[@as integer]] or math.maxinteger
  end
  return meeting
end

---What a class's domain confines, and whether it is a box: each loop's own tests bound its
---iteration number by what is fixed in the nest, and no other test reads one.
---@param relation scev.dependence.Relation
---@param class scev.dependence.Class
---@return { is_box: boolean, confined: table<string, true> }
local function shape_of(relation, class)
  local model = relation.model
  local slice = instances.slice(model, class, relation:shared_depth()) --[[@as table]]
  if not slice.shape then
    local shape = { is_box = true, confined = {} }
    for rest in model.domains.each_slice(slice) do
      local factor = rest.factor --[[@as scev.nest.Domain]]
      local is_exit = factor.is_header
        or factor.loop and model.flow:always_runs(factor.block, factor.loop)
      for name in pairs(factor.leaves) do
        local loop = model.variables.named[name].loop
        shape.confined[name] = true
        if loop and not (is_exit and loop == factor.loop) then
          shape.is_box = false
        end
      end
    end
    slice.shape = shape
  end
  return slice.shape
end

---A leaf of the gap that can take any value, such as a loaded index that nothing tests.
---@param relation scev.dependence.Relation
---@return "changing"|"fixed"|nil
local function free_term(relation)
  local variables, found = relation.model.variables, nil
  local first, second = shape_of(relation, relation.first), shape_of(relation, relation.second)
  for name, coefficient in pairs(relation.gap) do
    local variable = variables.named[name]
    local is_wide = variable and variable.high - variable.low >= WIDE
    for leaf in pairs(is_wide and variable.leaves or {}) do
      local original = variables.named[leaf].original or variables.named[leaf]
      if
        original.expr
        and not first.confined[original.name]
        and not second.confined[original.name]
      then
        if relation:changes(leaf) then
          return "changing"
        elseif leaf == name and math.abs(coefficient) == relation.modulus then
          found = "fixed"
        end
      end
    end
  end
  return found
end

---How the meetings of a relation are found.
---@param relation scev.dependence.Relation
---@return "indirect"|"anywhere"|"uniform"|"isl"
local function method_of(relation)
  local model, first, second = relation.model, relation.first, relation.second
  if first.subscripts[1] or second.subscripts[1] or not polynomial.is_affine(relation.gap) then
    return "isl"
  end
  local free = free_term(relation)
  if free == "changing" then
    return "indirect"
  end
  local is_simple = not (first.length or second.length)
    and shape_of(relation, first).is_box
    and shape_of(relation, second).is_box
  for depth = relation.level, relation.common do
    is_simple = is_simple and relation.distances[depth].high > 2
  end
  local name, step = next(relation.gap)
  if not is_simple or not free and relation.wrapping then
    return "isl"
  elseif free or not name then
    return "anywhere"
  end
  local variable = model.variables.named[name]
  local is_one_distance = not next(relation.gap, name) and variable and variable.kind == "distance"
  local is_small = math.abs(step --[[@as integer]]) < 1 << 56
  return is_one_distance and is_small and "uniform" or "isl"
end

---@param relation scev.dependence.Relation
---@return boolean
local function never_run(relation)
  return instances.runs(relation):is_empty()
end

---Solves `least <= step * distance <= most`. Nil where the loop's last iteration would matter.
---@param relation scev.dependence.Relation
---@param least integer
---@param most integer
---@return scev.dependence.Meeting|false|nil
local function by_division(relation, least, most)
  local name = next(relation.gap)
  local step = relation.gap[name]
  local variable, meeting = relation.model.variables.named[name], anywhere(relation)
  if step < 0 then
    step, least, most = -step, -most, -least
  end
  local low, high = -(-least // step), most // step
  low = variable.low == 1 and math.max(low, 1) or low
  if math.max(-low, high) >= variable.high then
    return nil
  end
  for depth, distance in pairs(relation.distances) do
    if distance == variable then
      set_distances(meeting, depth, function(from, to)
        return math.max(low, from or low) <= math.min(high, to or high)
      end, low == high and low)
      meeting.nearest = depth == relation.level and low or 1
    end
  end
  return low <= high and meeting
end

---@param relation scev.dependence.Relation
---@param a scev.dependence.Reference of the first class
---@param b scev.dependence.Reference of the second
---@return scev.dependence.Meeting? nil if they are independent at this level
---@return string? query names the question, if it takes isl
function meetings.of(relation, a, b)
  local known, reason = relation.known, relation.reason
  -- The gap must lie from `least` to `most`.
  local least, most = a.constant - b.constant - b.size + 1, a.constant - b.constant + a.size - 1
  if not reason and not relation.first.length and not relation.second.length then
    local modulus = relation.modulus
    if
      a.size == 0
      or b.size == 0
      or relation.low > most
      or relation.high < least
      or modulus > 0 and most - most % modulus < least
    then
      return nil
    end
  end
  known.method = known.method or reason and "anywhere" or method_of(relation)
  if known.method == "isl" and sets.attempt(never_run, relation) then
    return nil
  end
  if reason or known.method == "indirect" then
    known.assumed = known.assumed or anywhere(relation, reason or "subscript")
    return known.assumed
  end
  -- Pairs share a meeting only if they meet on the same iterations, so that one may stand for all.
  local key = least .. " " .. most .. " " .. a.size
  if known[key] == nil and known.method == "anywhere" then
    known[key] = anywhere(relation)
  elseif known[key] == nil and known.method == "uniform" then
    known[key] = by_division(relation, least, most)
  end
  if known[key] == nil then
    local meeting = sets.attempt(by_isl, relation, a, b)
    known[key] = meeting == nil and anywhere(relation, sets.LIMIT) or meeting
  end
  return known[key] or nil, known.method == "isl" and key or nil
end

return meetings
