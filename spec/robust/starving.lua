-- For spec/native/lua_host.c: refuses an operation's first allocation, then its second, and so on
-- until it needs no more. After each failure, the same objects must give the usual answer.

local generator = require "spec.check.generator"
local host = ...
local scev = require "scev"

local TRIALS = tonumber(os.getenv "SCEV_TRIALS") or 1

local function collect()
  collectgarbage()
  collectgarbage() -- what a finaliser has kept alive
end

-- `prepare` makes the objects, and returns the operation on them, which gives text.
local function starve(name, prepare)
  local expected = prepare()()
  collect()
  local before = host.library_bytes()
  for grants = 0, math.maxinteger do
    local operation = prepare()
    local refused, finished, result = host.starve(grants, operation)
    local place = ("%s, after %d allocations: "):format(name, grants)
    if finished then
      assert(result == expected, place .. "a wrong answer: " .. tostring(result))
    else
      assert(refused and result:find "not enough memory", place .. result)
    end
    assert(operation() == expected, place .. "the next answer differs")
    if not refused then
      assert(grants > 0, name .. " allocates nothing")
      break
    end
  end
  collect()
  assert(host.library_bytes() == before, name .. " leaks")
end

local function starve_function(name, text, ask)
  starve(name, function()
    local f = scev.read(text):funcs()[1]
    return function()
      return ask(f)
    end
  end)
end

local function starve_on(label, text)
  starve("reading " .. label, function()
    return function()
      return assert(scev.read(text)):funcs()[1].name
    end
  end)
  starve_function("reporting " .. label, text, function(f)
    return f:report { extended = true }
  end)
  starve_function("analysing " .. label, text, function(f)
    local count = f:loops()[1]:count { assume = true }
    return ("%s %s %s %d"):format(count.exact, count.max, count.predicate, #count.assumptions)
  end)
end

local grid = require "spec.api.support.functions"
starve_on("the grid", grid)
for seed = 1, 4 * TRIALS do
  local text = generator.from_seed(seed)
  if scev.read(text):func("f"):loops()[1] then
    starve_on("seed " .. seed, text)
  end
end

starve("explaining", function()
  local f = scev.read(grid):func "grid"
  local before = f:expr "%cell"
  return function()
    local step = f:loop("rows"):count():derivation()
    return ("%s %d %s %s"):format(step.rule, #step.premises, before, f:expr "%cell" == before)
  end
end)

-- The library takes memory in chunks, and the padding moves their ends from one place to another.
for padding = 0, 12 * TRIALS do
  local function padded()
    local ctx = scev.context()
    for value = 1, 3 * padding do
      ctx:constant(value, 17)
    end
    return ctx, ctx:loop "L", ctx:symbol("n", padding % 2 == 0 and 32 or 200)
  end
  starve("building " .. padding, function()
    local _, L, n = padded()
    return function()
      local i = L:iteration(n.width) + n
      return tostring((i * i * i):at(L, n):smax(n // 3):zext(256))
    end
  end)
  starve("solving " .. padding, function()
    local ctx, L, n = padded()
    local stay = (3 * L:iteration(8)):zext(n.width):ult(n) & L:iteration(n.width):slt(n)
    return function()
      local count = L:solve(stay, { assume = true })
      return ("%s %s %s"):format(count.exact, count.predicate, ctx:assume(stay):prove(n:ne(0)))
    end
  end)
end

starve("parsing and recording", function()
  local ctx = scev.context()
  return function()
    local _, e = ctx:record(function()
      return assert(ctx:parse "2 * {%a,+,1}<%L>")
    end)
    return tostring(e)
  end
end)

return "done"
