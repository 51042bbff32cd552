-- The playground's plot: the values that can be drawn, and the numbers that the chosen one needs.
local arguments = require "scev.arguments"
local markup = require("scev.render.styles").markup
local source = require "scev.source"

local USUAL_SYMBOL, USUAL_ITERATION = 20, 3

---@class (private) web.Choice
---@field label string
---@field e scev.Expr
---@field loop scev.Loop
---@field reading scev.Reading?

---@param analysis scev.Analysis
---@param value scev.Instruction
---@return web.Choice?
local function choice_of(analysis, value)
  local loop = value.loop and analysis:find_loop(value.loop)
  local e = loop and value.name and analysis:expr(value)
  if not (loop and e) or e.width == 1 or e:disposition(loop) ~= "computable" then
    return nil
  end
  local name = e:base() and "offset of " .. source.name(analysis, value)
    or source.name(analysis, value)
  return {
    label = ("%s (%s)"):format(name, source.where(loop)),
    e = e:base() and e - e:base() or e,
    loop = loop,
    reading = source.signedness(analysis, value),
  }
end

---@param choice web.Choice
---@return boolean
local function decides_exit(choice)
  for _, exit in ipairs(choice.loop:count().exits) do
    if exit.stay and exit.stay:contains(choice.e) then
      return true
    end
  end
  return false
end

---The variables come first. Of the values with one expression or name, only the first is listed.
---@param module scev.Module
---@return web.Choice[]
local function choices_in(module)
  local choices, seen = {}, {}
  for _, wants_phi in ipairs { true, false } do
    for _, f in ipairs(module:funcs()) do
      for _, value in ipairs(f:values()) do
        local choice = (value.opcode == "phi") == wants_phi and choice_of(f:analysis(), value)
        if choice and not seen[choice.label] and (wants_phi or not seen[choice.e]) then
          seen[choice.label], seen[choice.e] = true, true
          table.insert(choices, choice)
        end
      end
    end
  end
  return choices
end

---The symbols and the outer loops that the value or its loop's count depends on.
---@param choice web.Choice
---@param typed table<string, string> what the reader has given, by label
---@return table values for the plot
---@return { label: string, value: string }[] inputs
local function inputs_for(choice, typed)
  local values, inputs = {}, {}
  for _, root in ipairs { choice.e, choice.loop:count().exact } do
    for e in root:walk() do
      local key = e.kind == "symbol" and e or e.start and e.loop ~= choice.loop and e.loop
      if key and not values[key] then
        local label = e.start and "iteration of " .. source.where(e.loop)
          or e.definition
            and source.name(e.context --[[@as scev.Analysis]], e.definition)
          or e.name
        values[key] = typed[label] or tostring(e.start and USUAL_ITERATION or USUAL_SYMBOL)
        table.insert(inputs, { label = label, value = values[key] })
      end
    end
  end
  return values, inputs
end

---@param choice web.Choice
---@param values table
---@param iterations integer
---@return string html
local function draw(choice, values, iterations)
  local e, loop = choice.e, choice.loop
  local picture = e:plot(iterations, { loop = loop, values = values })
  return picture:html() .. e:table(nil, { loop = loop, reading = choice.reading }):html()
end

---@param module scev.Module
---@param request table
---@return table
return function(module, request)
  local choices, labels, wanted = choices_in(module), {}, request.plot
  if not choices[1] then
    return { html = "" }
  end
  local named, counter
  for index, choice in ipairs(choices) do
    labels[index], named = choice.label, named or choice.label == wanted.value and choice
    counter = counter or decides_exit(choice) and choice
  end
  local chosen = named or counter or choices[1]
  local values, inputs = inputs_for(chosen, wanted.inputs)
  local drawn, html = pcall(draw, chosen, values, math.tointeger(wanted.iterations))
  return {
    html = drawn and html
      or ("<p>It cannot be drawn: %s.</p>"):format(markup(arguments.reason(html) or html)),
    choices = labels,
    chosen = chosen.label,
    inputs = inputs[1] and inputs,
  }
end
