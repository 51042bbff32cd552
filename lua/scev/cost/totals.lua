-- The total of a block in one call: the sum over its domain, or an amortised bound if that grows
-- more slowly.

local account_of = require "scev.cost.ranking.amortise"
local atoms = require "scev.formula.atoms"
local bounds = require "scev.cost.ranking.bounds"
local domain = require "scev.cost.sum.domain"
local flow = require "scev.cost.model.flow"
local growth = require "scev.formula.order.growth"
local merge = require "scev.formula.merge"
local polynomial = require "scev.formula.polynomial"

local totals = {}

---An amortised total, by the potential of one of the loops around the block.
---@param model scev.cost.Model
---@param block scev.cost.Block
---@param weight scev.formula.Polynomial
---@param spender scev.cost.Loop whose iterations lower the potential
---@return scev.cost.Total?
local function amortised(model, block, weight, spender)
  local account, outer = account_of(model, spender), spender.parent --[[@as scev.cost.Loop]]
  local each = account and domain.sum(model, { block = block, kind = "runs" }, weight, spender)
  local node = flow.seen_from(block, spender)
  local most = each and bounds.above(model, each.value, { block = node, outer = outer.parent })
  if not (account and most) then
    return nil
  end
  most = atoms.max(0, most)
  local terms = {
    { block = outer.header, kind = "enters", weight = atoms.max(0, account.first) * most },
    { block = outer.header, kind = "repeats", weight = account.gain * most },
  }
  -- The potential pays for backedges, and so not for an iteration that leaves the loop.
  if not domain.goes_on(model, node, spender) then
    terms[3] = { block = spender.header, kind = "enters", weight = most }
  end
  local value = polynomial.ZERO
  for _, term in ipairs(terms) do
    local total = totals.of(model, term, term.weight)
    if not total then
      return nil
    end
    value = total.value + value
  end
  value = merge.simplify(value, model.assumptions)
  return { value = value, exact = false, account = account, spender = spender }
end

---A fallback for a sum that has no bound: the number of entries of the innermost loop, times the
---most that one entry adds on any iteration of its parent.
---@param model scev.cost.Model
---@param event scev.cost.Event
---@param weight scev.formula.Polynomial
---@return scev.cost.Total?
local function by_greatest_entry(model, event, weight)
  local loop = event.kind == "runs" and event.block.loop
  local parent = loop and loop.parent
  if not (loop and parent and bounds.of(model, parent)) then
    return nil
  end
  local each = domain.sum(model, event, weight, parent)
  local most = each
    and bounds.above(model, each.value, { block = loop.header, outer = parent.parent })
  local entries = { block = loop.header, kind = "enters" }
  local total = most and domain.sum(model, entries, atoms.max(0, most), nil)
  return total
    and { value = total.value, exact = false, points = total.points, variables = total.variables }
end

---@param model scev.cost.Model
---@param event scev.cost.Event
---@param weight scev.formula.Polynomial in the parameters and the iteration numbers; not negative
---@return scev.cost.Total?
function totals.of(model, event, weight)
  local best = domain.sum(model, event, weight, nil) or by_greatest_entry(model, event, weight)
  local spender = event.kind == "runs" and event.block.loop
  while spender and spender.parent and not (best and best.exact) do
    local other = amortised(model, event.block, weight, spender)
    if best and other and growth.of_polynomial(other.value) < growth.of_polynomial(best.value) then
      best = other
    end
    best = best or other
    spender = spender.parent
  end
  return best
end

return totals
