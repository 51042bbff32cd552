-- The formulas of expressions, counts and exit values, in the names of the source.

local arguments = require "scev.arguments"
local conditions = require "scev.formula.conditions"
local convert = require "scev.formula.convert"
local formula = require "scev.formula"
local idioms = require "scev.formula.convert.idioms"
local polynomial = require "scev.formula.polynomial"
local source = require "scev.source"

local expressions = {}

--- How an expression becomes a formula.
---@class scev.FormulaOptions
---@field reading? scev.Reading of an expression or a value; a count is unsigned
---@field view? scev.View what is known; for a count, what is known when its loop is entered
---@field names? fun(part: scev.Expr|scev.Loop): string? of a symbol, or of a loop's iteration
---@field trips? boolean for a count: one more than the backedges

---@param part scev.Expr|scev.Loop
---@return string
local function usual_name(part)
  local definition = part.definition
  return part.depth and "k"
    or definition and source.name(part.context, definition)
    or (part.name or "vscale"):gsub('^[%%@]"?(.-)"?$', "%1")
end

---@param symbol scev.Expr
---@return scev.Reading?
local function declared_reading(symbol)
  local definition = symbol.definition
  return definition and source.signedness(symbol.context, definition)
end

---@param subject { context: scev.Context }
---@param options any
---@return scev.FormulaOptions
local function checked(subject, options)
  options = arguments.options(options, "reading", "view", "names: function", "trips: boolean")
  if options.view ~= nil then
    arguments.related(subject, "view", options.view, "scev.View", "scev.Context", "scev.Analysis")
  end
  return options
end

---@param parts { e: scev.Expr, reading: scev.Reading }[]
---@param view scev.View
---@param options scev.FormulaOptions
---@param work fun(converter: scev.formula.Converter, given: table): scev.formula.Polynomial
---@param exact boolean
---@return scev.Formula?
local function publish(parts, view, options, work, exact)
  local given, taken, domains = {}, {}, {}
  local function variable(part)
    if not given[part] then
      local name =
        formula.fresh_name(options.names and options.names(part) or usual_name(part), taken)
      given[part] = polynomial.variable(name, part.depth ~= nil).polynomial
    end
    return given[part]
  end
  local value, converter = convert.run(parts, view, variable, function(converter)
    return work(converter, given)
  end, declared_reading)
  for atom, range in pairs(converter.ranges) do
    domains[atom.name or atom] = range
  end
  return value
    and formula.new(idioms.by_cases(value), {
      exact = exact,
      conditions = conditions.strongest(converter.conditions),
      domains = domains,
    })
end

---@param self scev.Expr
---@param options? scev.FormulaOptions
---@return scev.Formula?
function expressions.of_expression(self, options)
  options = checked(self, options)
  local reading = self:base() and "unsigned" or arguments.reading(options.reading)
  return publish(
    { { e = self, reading = reading } },
    options.view or self.context,
    options,
    function(converter)
      return converter:value(self, reading)
    end,
    true
  )
end

---@param self scev.Count
---@param options? scev.FormulaOptions
---@return scev.Formula?
function expressions.of_count(self, options)
  options = checked(self, options)
  local e = self.exact or self.symbolic_max
  local view = options.view or self.loop:on_entry()
  return e
    and publish({ { e = e, reading = "unsigned" } }, view, options, function(converter)
      return idioms.tidy(converter:value(e, "unsigned") + (options.trips and 1 or 0))
    end, self.exact ~= nil)
end

---@param self scev.Expr|scev.Count
---@param options? scev.FormulaOptions
---@return scev.Formula?
function expressions.formula(self, options)
  local class = arguments.check("self", self, "scev.Expr", "scev.Count")
  return (class == "scev.Expr" and expressions.of_expression or expressions.of_count)(self, options)
end

---Whether all that varies in the loop does so through the loop's own recurrences.
---@param e scev.Expr
---@param loop scev.Loop
---@return boolean
local function follows_iteration(e, loop)
  for part in e:walk() do
    if part.loop and loop:contains(part.loop) and (part.loop ~= loop or part.kind == "symbol") then
      return false
    end
  end
  return true
end

---@param e scev.Expr
---@return scev.Reading?
local function flagged_reading(e)
  return not e.flags.nsw and (e.flags.nuw or e.kind == "udiv") and "unsigned" or nil
end

---@param self scev.Function|scev.Analysis
---@param value scev.Value
---@param options? scev.FormulaOptions
---@return scev.Formula?
function expressions.exit_formula(self, value, options)
  local analysis = arguments.analysis(self)
  options = checked(analysis, options)
  value = type(value) == "string" and source.values_named(analysis, value)[1] or value
  local header, e = analysis:value(value).loop, analysis:expr(value)
  local loop = header and e and analysis:find_loop(header)
  if not (loop and e) then
    return nil
  end
  local count, view = loop:count().exact, options.view or loop:on_entry()
  local reading = e:base() and "unsigned"
    or arguments.reading(
      options.reading or source.signedness(analysis, value) or flagged_reading(e)
    )
  local parts = { { e = e, reading = reading }, count and { e = count, reading = "unsigned" } }
  local result = count
    and follows_iteration(e, loop)
    and publish(parts, view, options, function(converter, given)
      given[loop] = converter:value(count, "unsigned")
      return idioms.tidy(converter:value(e, reading))
    end, true)
  local last = not result and analysis:exit_value(value)
  return result
    or last and expressions.of_expression(
      last,
      { reading = reading, view = view, names = options.names }
    )
    or nil
end

return expressions
