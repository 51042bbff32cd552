-- Iteration domains: the iteration numbers and values for which a block runs.
--
-- A block runs if its immediate dominator does and the branches between them lead to it. A header
-- runs on iteration k if the loop is entered and has stayed on all iterations before k. So a domain
-- is a chain of factors, which blocks share. Calls are taken to return, and other loops to end.

local Forms = require "scev.nest.forms"
local conditions = require "scev.nest.conditions"
local expressions = require "scev.nest.expressions"
local sets = require "scev.sets"

---@class (private) scev.nest.Domains
---@field flow scev.nest.Flow
---@field forms scev.nest.Forms
---@field variables scev.nest.Variables
---@field known table<any, any>
---@field root scev.nest.Slice
---@field rough_root scev.nest.Slice
---@field max_guards integer
local Domains = {}
Domains.__index = Domains

---A factor, and with its parents a domain.
---@class (private) scev.nest.Domain
---@field parent scev.nest.Domain nil only for that of the function's entry, which is in no loop
---@field loop? scev.Loop the innermost one around its blocks
---@field depth integer of that loop, or 0
---@field iteration? string of a header: the name of its iteration number
---@field is_header? boolean whether it is the factor of that loop's header
---@field condition scev.nest.Condition of a header: that of taking a backedge
---@field block scev.code.Block the first that has it
---@field is_wider? boolean whether a header's condition leaves out tests that it cannot follow
---@field leaves table<string, true>
---@field set? scev.isl.Set
---@field exact? boolean false if the set may have more points
---@field tested? scev.isl.Set of a header: with the runs that end only by undefined behaviour
---@field leaving? scev.isl.Set of a header: the iterations on which its tests would end the loop

---The factors of a domain that bear on some variables.
---@class (private) scev.nest.Slice
---@field factor? scev.nest.Domain the innermost; nil if there is none
---@field parent? scev.nest.Slice the others
---@field is_rough? boolean
---@field set? [scev.isl.Set, boolean]
---@field tested? [scev.isl.Set, boolean]
---@field [scev.nest.Domain] scev.nest.Slice with one more factor

local MOST_CASES, MOST_COALESCED = 16, 6

-- A type of this many bits has so few values that isl can try each time that one wraps.
local NARROW = 16

local EARLIER = "#earlier"

---@param flow scev.nest.Flow
---@param forms scev.nest.Forms
---@return scev.nest.Domains
function Domains.new(flow, forms)
  local self = {
    flow = flow,
    forms = forms,
    variables = forms.variables,
    known = {},
    root = {},
    rough_root = {},
  }
  self.max_guards = forms.variables.analysis.limits.max_guards
  return setmetatable(self, Domains)
end

---@param factor table
---@return scev.nest.Domain
function Domains:with_leaves(factor)
  factor.leaves, factor.depth = {}, factor.loop and factor.loop.depth or 0
  conditions.each(factor.condition, function(p)
    self.variables:leaves(p, factor.leaves)
  end)
  return factor
end

---What holds when a block starts; for a header, when its loop is entered.
---@param block scev.code.Block
---@return scev.nest.Domain
function Domains:before(block)
  local flow, key = self.flow, -block.order
  if not self.known[key] then
    local level, domain = block.loop, { condition = conditions.TRUE, leaves = {}, depth = 0 }
    if level and flow:shape(level).header == block then
      level = level.parent
    end
    if block.dominator then
      local from = flow:node(flow.blocks[block.dominator], level)
      local condition = flow:reaches(from, block, level)
      domain = from.loop == level and self:of(from) or self:before(from)
      if condition ~= conditions.TRUE then
        domain = self:with_leaves {
          block = block,
          parent = domain,
          loop = level,
          condition = condition,
        }
      end
    end
    self.known[key] = domain
  end
  return self.known[key]
end

---@param block scev.code.Block
---@return scev.nest.Domain
function Domains:of(block)
  local loop = block.loop
  if not loop or self.flow:shape(loop).header ~= block then
    return self:before(block)
  elseif not self.known[loop] then
    local stay = self.flow:reaches(block, block, loop)
    local factor = { block = block, parent = self:before(block), loop = loop }
    factor.is_header = true
    factor.condition = conditions.weakened(stay, function(p)
      return not self.variables:depends_on_data(p, loop)
    end)
    factor.is_wider = factor.condition ~= stay
    factor.iteration = self.variables:iteration(loop).name
    self:with_leaves(factor).leaves[factor.iteration] = true
    self.known[loop] = factor
  end
  return self.known[loop]
end

---The iterations of a loop that stays where a condition holds.
---@param loop scev.Loop
---@param stay scev.nest.Condition
---@return scev.isl.Set iterations
---@return scev.isl.Set leaving
---@return boolean exact
function Domains:iterations(loop, stay)
  local name = self.variables:iteration(loop).name
  local staying, is_wider = Forms.without(self.forms:set(stay), function(other)
    return other ~= name and self.variables:varies(other, loop)
  end)
  local all = sets.all:between(name, 0, false)
  local leaving = all - staying
  local is_earlier = sets.linear(0, EARLIER, 1, name, -1):lt(0)
  local gone = (leaving:rename { [name] = EARLIER } & is_earlier):without { EARLIER }
  return (all - gone):coalesce(), leaving, stay.exact and not is_wider
end

---Whether a test is an inequality on a value that wraps, and whose step has a large odd factor. The
---value may then wrap that many times before the test fails, and isl makes a case of each.
---@param variables scev.nest.Variables
---@param stay scev.nest.Condition
---@param iteration string
---@return boolean
local function skips_about(variables, stay, iteration)
  local fits = {}
  if stay.relation ~= "ne" then
    conditions.each(stay, function(p)
      variables:unwrapped(p, fits)
    end)
  end
  for _, fit in ipairs(fits) do
    local step = math.abs(fit.value[iteration] or 1)
    if fit.width > NARROW and step // (step & -step) > MOST_CASES then
      return true
    end
  end
  return false
end

---If no test wraps on the iterations that there would be without wrapping, then by induction those
---are the true ones.
---@param factor scev.nest.Domain
---@return scev.isl.Set iterations
---@return scev.isl.Set leaving
---@return boolean exact
function Domains:iterations_of(factor)
  local fits, is_fitting = {}, true
  local hoped = conditions.map(factor.condition, function(p)
    return self.variables:unwrapped(p, fits)
  end)
  local iterations, leaving, exact = self:iterations(factor.loop, hoped)
  local context = fits[1] and self:set(self:rough(factor.parent, factor.leaves))
  local reached = context and context & iterations
  for _, fit in ipairs(fits) do
    is_fitting = is_fitting and self.forms:always_fits(fit, reached)
  end
  if is_fitting then
    return iterations, leaving, exact
  end
  local stay = conditions.map(factor.condition, function(p)
    return self.forms:simplified(p, function()
      return context
    end)
  end)
  if skips_about(self.variables, stay, factor.iteration) then
    error(sets.LIMIT, 0)
  end
  return self:iterations(factor.loop, stay)
end

---Whether a run of the loop can stop only at one of its exits.
---@param loop scev.Loop
---@return boolean
function Domains:runs_through(loop)
  for _, inner in ipairs(loop.children) do
    if not inner:count().symbolic_max or not self:runs_through(inner) then
      return false
    end
  end
  return not self.flow.irreducible and not self.flow:doubtful_calls(loop)[1]
end

---Where the tests are not affine, the loop's count takes their place.
---@param factor scev.nest.Domain
function Domains:build_header(factor)
  local loop, variables = assert(factor.loop), self.variables
  local count, name = loop:count(), variables:iteration(loop).name
  local set, leaving, exact = sets.attempt(self.iterations_of, self, factor)
  if not set or set:cases() > MOST_CASES then
    set, exact = sets.variable(name):ge(0), false
  end
  exact = exact and not factor.is_wider
  factor.leaving = exact and leaving or nil
  local bound = count.exact or not count.bounding_access and count.symbolic_max
  if not exact and bound and bound:disposition(loop) == "invariant" then
    local scope = self.flow.code:scope(loop.parent)
    local last = expressions.read(scope, bound, "unsigned")
    set, exact = set & sets.variable(name):le(self.forms:form(last)), count.exact ~= nil
  end
  factor.tested = set
  -- A loop with a count ends, so the inputs for which no test fails are those of undefined runs.
  local relation = factor.condition.relation
  if
    factor.leaving
    and count.exact
    and (not relation or relation == "ne")
    and self:runs_through(loop)
  then
    set = (set & leaving:without { name }):coalesce()
  end
  factor.set, factor.exact = set, exact or false
end

---@param factor scev.nest.Domain
function Domains:build_branch(factor)
  local condition = conditions.map(factor.condition, function(p)
    return self.forms:simplified(p, function()
      return (self:set(self:rough(factor.parent, factor.leaves)))
    end)
  end)
  factor.set, factor.exact = self.forms:set(condition), condition.exact
end

---@param factor scev.nest.Domain
---@return scev.nest.Domain factor with its set
function Domains:built(factor)
  if not factor.set then
    sets.attempt(factor.is_header and self.build_header or self.build_branch, self, factor)
    factor.set, factor.exact = factor.set or sets.all, factor.exact or false
  end
  return factor
end

---Whether a test inside a loop, on the way to a block, reads a value that changes there.
---@param domain scev.nest.Domain
---@param loop scev.Loop
---@return boolean
function Domains:reads_data(domain, loop)
  while domain.loop and domain.loop.depth >= loop.depth do
    for name in pairs(domain.leaves) do
      if self.variables.named[name].expr and self.variables:varies(name, loop) then
        return true
      end
    end
    if domain.is_wider or not domain.condition.exact then
      return true
    end
    domain = domain.parent
  end
  return false
end

---False if the part of a domain inside the loop at a depth is sure to be inexact. It asks no isl.
---@param domain scev.nest.Domain
---@param depth integer
---@return boolean
function Domains.may_be_exact(domain, depth)
  while domain.loop and domain.loop.depth >= depth do
    local is_followed = domain.condition.exact and not domain.is_wider
    if not is_followed and not (domain.is_header and domain.loop:count().exact) then
      return false
    end
    domain = domain.parent
  end
  return true
end

---Whether a factor is worth having in a set about some leaves. A rough slice takes a header only
---for its iteration number, and a guard only if it brings in no other variable.
---@param factor scev.nest.Domain
---@param leaves table<string, true>
---@param from integer? as for `rough`; nil for an exact slice
---@return boolean
local function bears_on(factor, leaves, from)
  if from and factor.is_header then
    return leaves[factor.iteration] == true
  end
  local reads_one, reads_others = false, false
  for name in pairs(factor.leaves) do
    if leaves[name] then
      reads_one = true
    else
      reads_others = true
    end
  end
  return reads_one and not (reads_others and from and factor.depth < from)
end

---@param domain scev.nest.Domain?
---@param seeds table<string, true>
---@param is_wanted? fun(factor: scev.nest.Domain): any
---@param from? integer as for `rough`; nil for an exact slice
---@return scev.nest.Slice
function Domains:chosen(domain, seeds, is_wanted, from)
  local is_rough = from ~= nil
  local chain, chosen, leaves = {}, {}, {}
  while domain and domain.parent and (domain.loop or #chain < self.max_guards) do
    chain[#chain + 1], domain = domain, domain.parent
  end
  for name in pairs(seeds) do
    leaves[name] = true
  end
  repeat
    local has_grown = false
    for _, factor in ipairs(chain) do
      if
        not chosen[factor] and (bears_on(factor, leaves, from) or is_wanted and is_wanted(factor))
      then
        chosen[factor], has_grown = true, true
        for name in pairs(factor.leaves) do
          leaves[name] = true
        end
      end
    end
  until not has_grown
  local slice = is_rough and self.rough_root or self.root
  for index = #chain, 1, -1 do
    local factor = chain[index]
    if chosen[factor] then
      slice[factor] = slice[factor] or { parent = slice, factor = factor, is_rough = is_rough }
      slice = slice[factor]
    end
  end
  return slice
end

---The factors of a domain that bear on some leaves, directly or through others.
---@param domain scev.nest.Domain?
---@param seeds table<string, true> names of leaves
---@param is_wanted? fun(factor: scev.nest.Domain): any chooses others too
---@return scev.nest.Slice
function Domains:slice(domain, seeds, is_wanted)
  return self:chosen(domain, seeds, is_wanted)
end

---The same without those guards that would bring in more variables or many cases, and without the
---loops whose iteration numbers do not matter. It serves wherever a superset will do.
---@param domain scev.nest.Domain?
---@param seeds table<string, true>
---@param from? integer the depth from which a test is no mere guard; 1 by default
---@param is_wanted? fun(factor: scev.nest.Domain): any
---@return scev.nest.Slice
function Domains:rough(domain, seeds, from, is_wanted)
  return self:chosen(domain, seeds, is_wanted, from or 1)
end

---A slice and its parents, as long as they have a factor.
---@param slice scev.nest.Slice
---@return fun(): scev.nest.Slice?
function Domains.each_slice(slice)
  return function()
    local own = slice
    slice = slice.parent
    return slice and own
  end
end

---@param set scev.isl.Set
---@param part scev.isl.Set
---@return scev.isl.Set
function Domains:intersection(set, part)
  local forms = self.forms
  if set:cases() * part:cases() <= 1 then
    return set == sets.all and part or set & part
  end
  local both = forms:bounded(set):nonempty_parts(MOST_CASES + 1, forms:bounded(part))
  local is_few = both:cases() > 1 and both:cases() <= MOST_COALESCED
  return forms:note_bounded(is_few and both:coalesce() or both)
end

---@param slice scev.nest.Slice
---@param field? "tested" to use in place of the headers' sets
---@return scev.isl.Set
---@return boolean exact
function Domains:set(slice, field)
  local factor, key = slice.factor, field or "set"
  if not factor then
    return sets.all, true
  elseif not slice[key] then
    local set, exact = self:set(slice.parent, field)
    local part = self:built(factor)[key] or factor.set --[[@as scev.isl.Set]]
    local most = slice.is_rough and not factor.loop and math.max(set:cases(), 2) or MOST_CASES
    local both = set:cases() * part:cases() <= 2 * most
      and sets.attempt(self.intersection, self, set, part)
    both = both and both:cases() <= most and both
    slice[key] = { both or set, exact and both and factor.exact or false }
  end
  return slice[key][1], slice[key][2]
end

return Domains
