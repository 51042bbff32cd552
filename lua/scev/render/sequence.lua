-- An expression over the iterations of a loop: a table with its differences, and a plot.

local arguments = require "scev.arguments"
local formula = require "scev.render.formula"
local new_figure = require "scev.render.figure"
local sequences = require "scev.algebra.sequence"
local styles = require "scev.render.styles"

local sequence = {}

local MAX_ITERATIONS, MAX_DIFFERENCES = 1000, 4

---@param e scev.Expr
---@param count any
---@param options table
---@return integer count
---@return scev.Loop loop
local function checked(e, count, options)
  local loop = sequences.chosen_loop(e, options.loop)
  arguments.integer("count", count, 1, MAX_ITERATIONS)
  if not loop then
    arguments.wrong("self", "it changes in no loop")
  elseif sequences.has_varying_symbol(e, loop) then
    arguments.wrong("self", "a value in it changes in the loop with no formula")
  end
  return count, loop --[[@as scev.Loop]]
end

---The loop's last iteration, or else one that it cannot pass.
---@param loop scev.Loop
---@param values table
---@return integer? last
---@return boolean? is_exact
local function last_iteration(loop, values)
  local count = loop:count()
  for _, field in ipairs { "exact", "symbolic_max", "max" } do
    local bound = count[field] and count[field]:zext(count[field].width + 1)
    local last = bound and bound:evaluate(values, { reading = "unsigned" })
    if math.type(last) == "integer" then
      return last, field == "exact"
    end
  end
end

---The values, and under them each order of differences until one is constant; or only the first
---differences, if none is.
---@param e scev.Expr
---@param count integer
---@param loop scev.Loop
---@return scev.Expr[][]
local function rows_of(e, count, loop)
  local rows =
    { e:values(count, loop) or arguments.wrong("self", "no expression gives its values") }
  for order = 1, math.min(MAX_DIFFERENCES, count - 1) do
    local above, row, constant = rows[order], {}, true
    for index = 1, #above - 1 do
      row[index] = (above[index + 1] - above[index]):canonical()
      constant = constant and row[index] == row[1]
    end
    rows[order + 1] = row
    if constant and #row > 1 then
      return rows
    end
  end
  return { rows[1], rows[2] }
end

---@param rows scev.Expr[][]
---@param style scev.render.Style
---@param reading scev.Reading
---@return string[][] with a row and a column of headings
local function cells_of(rows, style, reading)
  local cells = { { style.mark("word", "iteration") } }
  for order, row in ipairs(rows) do
    local heading = order == 1 and style.mark("word", "value") or style.forms.difference
    cells[order + 1] = { order > 2 and style.forms.power:format(heading, order - 1) or heading }
    for index = 1, #rows[1] do
      local options = { reading = order == 1 and reading or "signed", flags = false }
      cells[1][index + 1] = tostring(index - 1)
      cells[order + 1][index + 1] = row[index] and formula.write(row[index], style, options) or ""
    end
  end
  return cells
end

---@param cells string[][]
---@param patterns { cell: string, between: string, row: string, heading: string }
---@return string
local function grid(cells, patterns)
  local lines = {}
  for index, row in ipairs(cells) do
    local texts = {}
    for column, cell in ipairs(row) do
      texts[column] = patterns[(index == 1 or column == 1) and "heading" or "cell"]:format(cell)
    end
    lines[index] = patterns.row:format(table.concat(texts, patterns.between))
  end
  return table.concat(lines, "\n")
end

---@param cells string[][]
---@return string
local function aligned(cells)
  for column = 1, #cells[1] do
    local widest = 0
    for _, row in ipairs(cells) do
      widest = math.max(widest, utf8.len(row[column]) --[[@as integer]])
    end
    for _, row in ipairs(cells) do
      local padding = (" "):rep(widest - utf8.len(row[column]))
      row[column] = column == 1 and row[column] .. padding or padding .. row[column]
    end
  end
  local text = grid(cells, { cell = "%s", heading = "%s", between = "  ", row = "%s" })
  return (text:gsub(" +\n", "\n"):gsub(" +$", ""))
end

local HTML_CELLS = {
  cell = '<td style="text-align:right;padding:.3em .6em">%s</td>',
  heading = '<th style="text-align:right;padding:.3em .6em">%s</th>',
  between = "",
  row = "<tr>%s</tr>",
}
local LATEX_CELLS = { cell = "%s", heading = "%s", between = " & ", row = "%s \\\\" }

---@param self scev.Expr
---@param count? integer
---@param options? scev.TableOptions
---@return scev.Figure
function sequence.table(self, count, options)
  options = arguments.options(options, "loop", "reading")
  local reading = arguments.reading(options.reading)
  local columns, loop = checked(self, count == nil and 8 or count, options)
  local last = count == nil and last_iteration(loop, {})
  local rows = rows_of(self, last and last < columns and last + 1 or columns, loop)
  return new_figure {
    text = function()
      return aligned(cells_of(rows, styles.plain, reading))
    end,
    html = function()
      local body = grid(cells_of(rows, styles.html, reading), HTML_CELLS)
      return ('<table style="margin-left:0;font-size:100%%">%s</table>'):format(body)
    end,
    latex = function()
      local body = grid(cells_of(rows, styles.latex, reading), LATEX_CELLS)
      local alignment, ruled = ("r"):rep(#rows[1]), body:gsub("\n", " \\hline\n", 1)
      return ("\\begin{array}{l|%s}\n%s\n\\end{array}"):format(alignment, ruled)
    end,
  }
end

---How to give the symbols and the other loops that a plot needs.
---@param e scev.Expr
---@param loop scev.Loop
---@return string
local function values_example(e, loop)
  local entries, seen = {}, { [loop] = true }
  for part in e:walk() do
    local needed = part.kind == "symbol" and part or part.start and part.loop
    if needed and not seen[needed] then
      local name = needed.name:sub(2)
      seen[needed] = true
      table.insert(
        entries,
        (name:find "^[%a_][%w_]*$" and name or ("[%q]"):format(needed.name)) .. " = 3"
      )
    end
  end
  return ("{ values = { %s } }"):format(table.concat(entries, ", "))
end

---@param e scev.Expr
---@param loop scev.Loop
---@param iteration integer
---@param given table the values of symbols, and the iterations of other loops
---@return scev.Expr constant
local function constant_at(e, loop, iteration, given)
  local values = {}
  for key, value in pairs(given) do
    values[key] = value
  end
  values[loop] = iteration
  local value, message, outcome = e:evaluate(values, { wrap = true })
  if outcome == "missing" then
    local advice = "; fix each symbol and each other loop's iteration, as in e:plot(32, %s)"
    arguments.wrong("values", message .. advice:format(values_example(e, loop)))
  elseif value == nil then
    arguments.wrong("values", message --[[@as string]])
  end
  return e.context:constant(value --[[@as scev.Number]], e.width)
end

---The values in one reading, and where they wrap: where the step, taken as signed and added in a
---type that is wide enough, does not give the next value.
---@param constants scev.Expr[]
---@param steps scev.Expr[]
---@param reading scev.Reading
---@param multiplies boolean whether the steps are factors
---@return scev.render.Series
local function series_of(constants, steps, reading, multiplies)
  local series, wide = { reading = reading, values = {}, wraps = {} }, 2 * constants[1].width + 1
  for index, constant in ipairs(constants) do
    series.values[index] = reading == "signed" and constant:sext(wide).value or constant.unsigned
    if index > 1 then
      local before, step = constants[index - 1]:resize(wide, reading), steps[index - 1]:sext(wide)
      local exact = multiplies and before * step or before + step
      series.wraps[#series.wraps + 1] = exact ~= constant:resize(wide, reading) and index or nil
    end
  end
  return series
end

---@param self scev.Expr
---@param count? integer
---@param options? scev.PlotOptions
---@return scev.Figure
function sequence.plot(self, count, options)
  options = arguments.options(options, "loop", "values: table")
  local iterations, loop = checked(self, count == nil and 32 or count, options)
  local last, is_exact = last_iteration(loop, options.values or {})
  local ending
  if last and last < iterations then
    iterations, ending = last + 1, ("the loop ends %s k=%d"):format(is_exact and "at" or "by", last)
  end
  local step = self.loop == loop and (self.step or self.ratio)
  local constants, steps = {}, {}
  for index = 1, iterations do
    constants[index] = constant_at(self, loop, index - 1, options.values or {})
    if index > 1 then
      steps[index - 1] = step and constant_at(step, loop, index - 2, options.values or {})
        or constants[index] - constants[index - 1]
    end
  end
  local multiplies = step and self.kind == "geometric" or false
  return require "scev.render.plot"(formula.write(self, styles.plain), self.width, {
    series_of(constants, steps, "unsigned", multiplies),
    series_of(constants, steps, "signed", multiplies),
  }, ending)
end

return sequence
