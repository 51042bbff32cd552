-- An operation without a flag gives its exact result modulo 2^w. That is an atom of its own, until
-- the facts show that the result lies within the type.

local conditions = require "scev.formula.conditions"
local interval = require "scev.formula.interval"
local lists = require "scev.lists"
local polynomial = require "scev.formula.polynomial"
local prove = require "scev.formula.prove"
local quota = require "scev.formula.quota"
local rational = require("scev.core").rational

local wrapping = {}

---@class (private) scev.cost.Wrap: scev.formula.Atom
---@field width integer
---@field signed boolean
---@field number integer of its instruction

--- What is known at some point.
---@class (private) scev.cost.Facts
---@field [integer] scev.formula.Polynomial the tests that were passed
---@field signs scev.formula.Conditions that what they compared as unsigned is not negative
---@field limits scev.formula.Conditions that it lies within its type
---@field differs? scev.formula.Polynomial[] values that are not 0
---@field earlier? scev.cost.Facts the first of two of which they are made
---@field later? scev.cost.Facts
---@field wholly? boolean whether a path keeps them all, and not only those of its variables

---@param exact scev.formula.Polynomial
---@param like { width: integer, signed: boolean, number: integer }
---@return scev.formula.Polynomial
function wrapping.wrap(exact, like)
  local value = exact:constant()
  if value then
    local size, low = interval.size(like.width), interval.of_type(like.width, like.signed)[1]
    return exact:plus(
      size,
      rational.multiply(rational.divide_down((exact - low):offset(), size), -1)
    )
  end
  return polynomial.atom {
    kind = "wrap",
    key = ("~wrap%d%s%d(%s)"):format(
      like.number,
      like.signed and "s" or "u",
      like.width,
      exact:key()
    ),
    operands = { exact },
    width = like.width,
    signed = like.signed,
    number = like.number,
    rebuild = function(operands)
      return wrapping.wrap(operands[1], like)
    end,
  }
end

---A formula that is congruent to `p` modulo 2^width, without the wraps of at least that width.
---@param p scev.formula.Polynomial
---@param width integer
---@return scev.formula.Polynomial
function wrapping.congruent(p, width)
  return not (wrapping.may_wrap(p) and p:is_whole()) and p
    or p:map(function(atom)
      ---@cast atom scev.cost.Wrap
      return atom.kind == "wrap" and atom.width >= width and atom.operands[1] or atom.polynomial
    end)
end

---@param p scev.formula.Polynomial
---@return boolean
function wrapping.may_wrap(p)
  for _, leaf in ipairs(p.shape.leaves) do
    if leaf.kind == "wrap" then
      return true
    end
  end
  return false
end

---As if nothing wrapped.
---@param p scev.formula.Polynomial
---@return scev.formula.Polynomial
function wrapping.strip(p)
  return p:map(function(atom)
    return atom.kind == "wrap" and wrapping.strip(atom.operands[1]) or nil
  end)
end

---The tests and the signs, in one list.
---@param facts scev.cost.Facts
---@return scev.formula.Conditions
function wrapping.plain(facts)
  return conditions.both(facts.signs, facts)
end

---The goals that remain, after ranges, for showing that an operation does not wrap below or above.
---`plain` says that the exact result is within the type. `weakest` says only that it is less than
---2^w from the value's known range, which is enough since the two differ by a multiple of 2^w.
---@param model scev.cost.Model
---@param atom scev.cost.Wrap
---@return { weakest: scev.formula.Polynomial, plain: scev.formula.Polynomial }[]
local function open_sides(model, atom)
  local exact, limits = atom.operands[1], interval.of_type(atom.width, atom.signed)
  local span = interval.of(exact, function(inner)
    ---@cast inner scev.cost.Wrap
    return inner.kind == "wrap" and interval.of_type(inner.width, inner.signed)
      or model:range(inner)
  end)
  local low, high = model.flow:value(atom.number).expr:range(atom.signed and "signed" or "unsigned")
  local actual = low and { interval.number(low), interval.number(high) } or limits
  local far, list = polynomial.of(interval.of_type(atom.width, false)[2]), {}
  if not (span and (far + span[1] - actual[2]):offset() >= 0) then
    list[1] = { weakest = far + exact - actual[2], plain = exact - limits[1] }
  end
  if not (span and (far + actual[1] - span[2]):offset() >= 0) then
    list[#list + 1] = { weakest = far + actual[1] - exact, plain = limits[2] - exact }
  end
  return list
end

---The facts, and the ranges of the operands. If the result is poison, any ideal value will do, and
---if it is not, neither are they. An arm of a choice may be.
---@param model scev.cost.Model
---@param exact scev.formula.Polynomial
---@param facts scev.cost.Facts
---@return scev.formula.Conditions
function wrapping.with_ranges(model, exact, facts)
  local list, has_choice = { table.unpack(facts.limits) }, false
  for _, atom in ipairs(exact:atoms()) do
    has_choice = has_choice or atom.kind == "choice"
  end
  for _, atom in ipairs(exact:atoms()) do
    ---@cast atom scev.cost.Wrap
    local range = atom.kind == "wrap" and interval.of_type(atom.width, atom.signed)
      or model:range(atom)
    if range and not (has_choice and (atom.kind == "wrap" or model:phi(atom))) then
      lists.append(list, { atom.polynomial - range[1], range[2] - atom.polynomial })
    end
  end
  return conditions.both(conditions.both(wrapping.plain(facts), model.assumptions), list)
end

---Whether an atom is its exact result where the facts hold.
---@param model scev.cost.Model
---@param atom scev.cost.Wrap
---@param facts_of fun(): scev.cost.Facts asked only if ranges do not decide it
---@param may_assume? boolean
---@return boolean
function wrapping.is_exact(model, atom, facts_of, may_assume)
  local sides = open_sides(model, atom)
  local facts = sides[1] and facts_of()
  quota.spend(facts and 8 + #facts.limits or 1)
  local known = facts and wrapping.with_ranges(model, atom.operands[1], facts)
  for _, side in ipairs(sides) do
    local holds = prove.holds(known, side.weakest)
      or may_assume and model.lenient and model:ensure(side.plain, wrapping.plain(facts))
    if not holds then
      return false
    end
  end
  return true
end

---Without the wraps that the facts rule out.
---@param model scev.cost.Model
---@param p scev.formula.Polynomial
---@param facts scev.cost.Facts
---@param may_assume? boolean
---@return scev.formula.Polynomial
function wrapping.resolve(model, p, facts, may_assume)
  if not wrapping.may_wrap(p) then
    return p
  end
  local function facts_of()
    return facts
  end
  local function replace(atom)
    if atom.kind == "wrap" then
      local rebuilt = polynomial.map_operands(atom, replace)
      local inner = rebuilt:as_atom() --[[@as scev.cost.Wrap?]]
      return inner and wrapping.is_exact(model, inner, facts_of, may_assume) and inner.operands[1]
        or rebuilt
    end
  end
  return p:map(replace)
end

return wrapping
