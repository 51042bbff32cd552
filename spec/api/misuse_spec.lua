-- Every public function and field, with wrong arguments, closed objects and a busy collector. The
-- methods are read from the metatables, so a new one is covered without a change here.

local scev = require "scev"
local smt = require "scev.smt"
local source = require "spec.api.support.functions"

local NONE = {}

local function samples()
  local module = assert(scev.read(source))
  local f, ctx = module:func "grid", scev.context()
  local L, n, p = ctx:loop "L", ctx:symbol("n", 32), ctx:symbol("p", "ptr")
  local i, j = L:iteration(32), f:expr "%j"
  -- stylua: ignore
  local objects = {
    ctx, L, n, p, i, i:slt(n), i:no_wrap "nusw", n:ult(3) | n:ugt(9), ctx:constant(true),
    ctx:constant(0, 32), ctx:geometric { n, 3, loop = L }, ctx:select(n:ult(7), n, i),
    ctx:symbol("wide", 8192), ctx:loop("M", { parent = L, count = n }), ctx:assume(n:sgt(0)),
    L:solve(i:slt(n)), L:predicated(), f, f:analysis(), j, f:expr "%cell", f:loop "rows",
    f:analysis():loop("extra", { parent = f:loop "rows" }), f:at "columns", f:loop("rows"):count(),
    f:loop("rows"):count().exits[1], j:slt(f:expr "%m"), f:loop("columns"):predicated(),
    ctx:symbol("v", 32, { loop = L }), f:analysis():symbol("v", 64, { loop = f:loop "extra" }),
    module, f:gvn(), f:summary(), i:plot(2), i:polynomial(), smt.holds(n:ult(3)),
  }
  -- stylua: ignore
  local others = {
    NONE, true, 0, 1, -1, 32, 1.5, math.mininteger, "", "i8", "ptr", "nsw", "nusw", "add", "n",
    "%j", "columns", "-", "99999999999999999999999", "?x + ?y", "a\0b", {}, { n },
    { 0, 1, loop = L }, { p, p, loop = L }, { [n] = p }, { [L] = i }, { n = 3, L = 2 },
    { assume = true }, { index = 99 }, { given = i:slt(n) }, { j, j }, f:value "%old",
    { steps = 9, inputs = 2 }, { steps = -1 }, { claims = "(" }, { 1, 2, type = "i7" }, "poison",
    function() end, io.stdout,
  }
  return objects, table.move(objects, 1, #objects, #others + 1, others), module, ctx
end

-- Without options, a check runs the function thousands of times.
local function briefly(check)
  return function(self, options, ...)
    local is_default = options == nil or type(options) == "table" and not next(options)
    return check(self, is_default and { inputs = 2 } or options, ...)
  end
end

-- The functions of an object's class, in a fixed order. Those that close or print it are left out.
local function functions_of(object)
  local metatable, list = getmetatable(object), {}
  local methods = metatable.methods or metatable.__index or {}
  for _, group in ipairs { methods, metatable.fields or {}, metatable } do
    for name, value in pairs(group) do
      if
        type(value) == "function"
        and not name:find "close$"
        and name ~= "__gc"
        and name ~= "display"
      then
        list[#list + 1] = { name = name, call = name == "check" and briefly(value) or value }
      end
    end
  end
  table.sort(list, function(a, b)
    return a.name < b.name
  end)
  return list
end

local function given(value)
  return value ~= NONE and value or nil
end

-- An error must be one of ours: Lua's own would show that an argument went unchecked.
local function try(entry, ...)
  local finished, problem = pcall(entry.call, ...)
  problem = not finished and tostring(problem) or ""
  if
    problem:find "internal error" or problem:find "attempt to %a+ " and not problem:find "closed"
  then
    local texts = {}
    for index = 1, select("#", ...) do
      texts[index] = select(2, pcall(tostring, (select(index, ...))))
    end
    error(("%s(%s): %s"):format(entry.name, table.concat(texts, "; "), problem))
  end
  return finished
end

describe("wrong use", function()
  it("of any argument is an error, never a crash", function()
    local objects, values = samples()
    local state, refused = 1, 0
    local function any()
      state = state * 6364136223846793005 + 1442695040888963407
      return given(values[(state >> 33) % #values + 1])
    end
    for _, object in ipairs(objects) do
      for _, entry in ipairs(functions_of(object)) do
        for _, value in ipairs(values) do
          refused = refused + (try(entry, object, given(value)) and 0 or 1)
          try(entry, object, given(value), any(), any())
        end
        try(entry, any(), object)
        try(entry)
      end
    end
    assert.is_true(refused > 10000)
  end)

  it("of the module's functions is an error too", function()
    local objects, values = samples()
    for _, library in ipairs { scev, smt } do
      for name, call in pairs(library) do
        for _, value in ipairs(type(call) == "function" and name ~= "load" and values or {}) do
          try({ name = name, call = call }, given(value))
          try({ name = name, call = call }, "", given(value))
          try({ name = name, call = call }, objects[3], given(value), given(value))
        end
      end
    end
  end)

  it("of any argument of a run is an error too", function()
    local _, values, module = samples()
    local f, ran = module:func "grid", 0
    for _, value in ipairs(values) do
      for place = 1, 4 do
        local arguments = { { steps = 99 }, { 1, 2 }, 1, 1 }
        arguments[place] = given(value)
        try({ name = "run_with", call = f.run_with }, f, table.unpack(arguments, 1, 4))
        local entry = { name = "run", call = f.run }
        ran = ran + (try(entry, f, table.unpack(arguments, 2, 4)) and 1 or 0)
      end
    end
    assert.is_true(ran > #values and ran < 2 * #values)
  end)

  it("of closed objects is an error", function()
    local objects, values, module, ctx = samples()
    module:close()
    ctx:close()
    for _, object in ipairs(objects) do
      for _, entry in ipairs(functions_of(object)) do
        for index = 1, #values, 7 do
          try(entry, object, given(values[index]))
        end
      end
    end
    assert.error_matches(function()
      return objects[3] + 1
    end, "closed context")
    assert.error_matches(function()
      return objects[20].kind
    end, "closed module")
  end)
end)

describe("the collector", function()
  it("may run at any time, with finalisers that use the context", function()
    local objects, _, _, ctx = samples()
    local n, running, finalised = objects[3], true, 0
    local function arm()
      setmetatable({}, {
        __gc = function()
          finalised = finalised + (tostring(n * finalised + n):find "%%n" and 1 or 0)
          return running and arm()
        end,
      })
    end
    arm()
    local mode = collectgarbage("generational", 1, 100)
    finally(function()
      running = false
      collectgarbage("generational", 20, 100)
      collectgarbage(mode)
    end)
    for _, object in ipairs(objects) do
      for _, entry in ipairs(functions_of(object)) do
        collectgarbage "step"
        try(entry, object, object)
        try(entry, object, objects[2], n)
        try(entry, object)
      end
    end
    assert.is_true(finalised > 100)
    assert.equal("(1 + %n)", tostring(ctx:parse "n + 1"))
  end)

  it("may close a module or a context in the middle of a call on it", function()
    for delay = 0, 8 do
      local module, left = assert(scev.read(source)), delay
      local analysis = module:func("grid"):analysis()
      local function arm()
        setmetatable({}, {
          __gc = function()
            left = left - 1
            if left >= 0 then
              return arm()
            end
            module:close()
            analysis:close()
          end,
        })
      end
      arm()
      local mode = collectgarbage("generational", 1, 100)
      local _, problem = pcall(function()
        while true do
          analysis.func:values()
          analysis:derivation "%cell"
        end
      end)
      collectgarbage("generational", 20, 100)
      collectgarbage(mode)
      assert.matches("closed context", problem)
    end
  end)

  it("keeps alive all that an expression needs", function()
    local e = assert(scev.read(source)):func("grid"):expr "%j"
    local count = scev.context():loop("L", { count = 3 }):count()
    collectgarbage()
    collectgarbage()
    assert.equal("%columns", e.loop.name)
    assert.equal(3, count.exact.value)
  end)

  it("frees contexts that are dropped", function()
    local alive = setmetatable({}, { __mode = "k" })
    local function count()
      local found = 0
      for _ in pairs(alive) do
        found = found + 1
      end
      return found
    end
    for _ = 1, 30000 do
      local ctx = scev.context()
      alive[ctx] = (ctx:symbol("n", 32) + 1).size
    end
    assert.is_true(count() < 20000)
  end)
end)
