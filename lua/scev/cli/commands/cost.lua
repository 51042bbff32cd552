-- `scev cost`: how often each loop's body runs, and how a function's steps grow.

local console = require "scev.cli.console"
local frame = require "scev.cli.frame"
local json = require "scev.cli.json"

local command = { defaults = setmetatable({ at = {} }, { __index = frame.DEFAULTS }) }

---@param parser table
function command.configure(parser)
  frame.declare(parser)
  parser
    :option("--at", "Give the totals' values where a parameter is this number.")
    :argname("NAME=NUMBER")
    :count "*"
  parser:flag("--brief", "One line for each function, the fastest growing first.")
  parser:flag("--why", "Show each sum, and each ranking function.")
end

---@param words string[]
---@return table<string, string>?
local function read_values(words)
  local values
  for _, word in ipairs(words) do
    for part in (word .. ","):gmatch "%s*(.-)%s*," do
      local name, digits = part:match "^%%?(.-)%s*=%s*%+?(%-?%d+)$"
      if not name or name == "" or #digits > 100 then
        console.wrong_usage(("--at takes NAME=NUMBER, such as n=1000, and not '%s'"):format(word))
      end
      values = values or {}
      values[name] = digits
    end
  end
  return values
end

---Adds the fields that describe a total.
---@param entry table
---@param total scev.Formula?
---@param values table<string, string>?
---@return table entry
local function with_total(entry, total, values)
  if total then
    entry.total, entry.exact, entry.condition = tostring(total), total.exact, total.condition
    entry.value = values and require("scev.cost").value_at(total, values)
  end
  return entry
end

---A function without a loop is worth showing where its calls make its cost grow, or unknown.
---@param result scev.Cost
---@return boolean
local function is_notable(result)
  return result.loops[1] ~= nil or not result.total or result.total.variables[1] ~= nil
end

---The rows of all files are sorted together. Those without an order come last.
---@param arguments table
---@return integer status
local function run_briefly(arguments)
  local rows, new_rows = {}, frame.new_rows_filter()
  local add = console.channel(function(weight, text)
    if new_rows(text) then
      rows[#rows + 1] = { weight = tonumber(weight), text = text, place = #rows }
    end
  end)
  local function describe(analysis)
    local result, f = analysis:cost(), analysis.func
    if arguments["function"][1] or is_notable(result) then
      local order, source = require "scev.formula.order", require "scev.source"
      local weight = result.order and order.weight(order.terms(result.order, "order")[1]) or -1
      local headline = require("scev.cost.explain").headline(result, f)
      local row = ("%s: %s: %s"):format(
        source.where(f, analysis, true),
        source.function_name(f),
        headline
      )
      add(tostring(weight), require("scev.render.styles").plain.mark("prose", row))
    end
  end
  local status = frame.run(
    arguments,
    { name = "cost", all_functions = true, rows = true, text = describe, data = describe }
  )
  table.sort(rows, function(a, b)
    return a.weight > b.weight or a.weight == b.weight and a.place < b.place
  end)
  for _, row in ipairs(rows) do
    console.write(row.text, "\n")
  end
  return status
end

---@param arguments table
---@return integer status
function command.run(arguments)
  local values = read_values(arguments.at)
  if arguments.brief and not arguments.json then
    return run_briefly(arguments)
  end
  local function figure(result, loop)
    return require("scev.cost.explain").figure(
      result,
      { why = arguments.why, at = values, loop = loop }
    )
  end
  return frame.run(arguments, {
    name = "cost",
    all_functions = true,
    text = function(analysis, loop)
      local result = analysis:cost()
      return (arguments["function"][1] or is_notable(result)) and figure(result, loop) or nil
    end,
    data = function(analysis, outer)
      local result, loops, source = analysis:cost(), {}, require "scev.source"
      if not (arguments["function"][1] or is_notable(result)) then
        return nil
      end
      for _, own in ipairs(result.loops) do
        local loop = own.loop
        local entry = {
          name = loop.name,
          depth = loop.depth,
          line = loop.line,
          source = loop.source,
          user_source = json.place(source.place(loop)),
          body = own.body,
          reason = own.reason,
        }
        loops[#loops + 1] = (not outer or outer:contains(loop))
            and with_total(entry, own.total, values)
          or nil
      end
      local entry = {
        name = result.name,
        order = result.order and tostring(result.order),
        reason = result.reason,
        calls = result.calls,
        loops = loops,
      }
      entry.explanations = arguments.why and figure(result, outer):tree().children or nil
      return with_total(entry, result.total, values)
    end,
  })
end

return command
