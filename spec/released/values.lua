-- Parses a text in a new context, and gives the expression and its values on a few inputs.

local scev = require "scev"

local INPUTS = {
  { a = 1000, b = 7, c = 3, p = 4096, ['%"a b"'] = 5, L = 3, M = 2, vscale = 2 },
  { a = -9, b = 2, c = -1, p = 8, ['%"a b"'] = -5, L = 0, M = 5, vscale = 1 },
  { a = 0, b = 300, c = 77, p = 0, ['%"a b"'] = 0, L = 40, M = 0, vscale = 4 },
}

return function(text)
  local ctx, results = scev.context(), {}
  for _, name in ipairs { "a", "b", "c", "a b" } do
    ctx:symbol(name, "i16")
  end
  ctx:symbol("p", "ptr")
  ctx:loop("M", { parent = ctx:loop "L" })
  local e = assert(ctx:parse(text))
  for i, input in ipairs(INPUTS) do
    results[i] = tostring((e:evaluate(input, { wrap = true })))
  end
  return e, e.type .. " " .. table.concat(results, " ")
end
