-- Loads that get expressions, and the counts that follow.

local scev = require "scev"
local support = require "spec.memory.support"

local confirm, func, loop = support.confirm, support.func, support.loop

describe("a bound in memory", function()
  local PEEK = "define i8 @peek(ptr %x) {\n%v = load i8, ptr %x\nret i8 %v\n}"

  for name, parts in pairs {
    ["with no write"] = {},
    ["beside another field"] = {
      body = "%b = getelementptr i8, ptr %p, i64 1\nstore i8 0, ptr %b",
    },
    ["past a noalias store"] = {
      arguments = "ptr %p, ptr noalias %q",
      body = "store i8 0, ptr %q",
    },
    ["past a store to a local"] = { entry = "%a = alloca [2 x i8]", body = "store i8 0, ptr %a" },
    ["past a call that writes nothing"] = { module = PEEK, body = "%v = call i8 @peek(ptr %q)" },
    ["that a call reads"] = { module = PEEK, bound = "%n = call i8 @peek(ptr %p)" },
    ["behind an invariant subscript"] = {
      arguments = "ptr %p, i1 %k",
      bound = "%w = zext i1 %k to i64\n%a = getelementptr i8, ptr %p, i64 %w\n%n = load i8, ptr %a",
    },
  } do
    it("gives a count " .. name, function()
      local f = confirm(loop(parts))
      local count = assert(f:loop("loop"):count().exact)
      for n = -2, 5 do
        local other = f:arguments()[2].type == "ptr" and "ab" or 0
        local run = f:run({ n, 9, type = "i8" }, other)
        assert.equal(run.backedges["%loop"], count:evaluate { n = n })
      end
    end)
  end

  for name, parts in pairs {
    ["that is volatile"] = { bound = "%n = load volatile i8, ptr %p" },
    ["that is atomic"] = { bound = "%n = load atomic i8, ptr %p monotonic, align 1" },
    ["past a fence"] = { body = "fence acquire" },
    ["past an acquiring load"] = { body = "%v = load atomic i8, ptr %q acquire, align 1" },
    ["past an unknown call"] = { module = "declare void @g()", body = "call void @g()" },
    ["past a wider store"] = {
      body = "%b = getelementptr i8, ptr %p, i64 -1\nstore i16 0, ptr %b",
    },
    ["past a store of another type to its very address"] = {
      bound = "%n = load i8, ptr %p, !tbaa !11",
      body = "store i16 0, ptr %p, !tbaa !12",
    },
    ["that comes from a call which freezes poison"] = {
      module = "define i8 @any() {\n%v = freeze i8 poison\nret i8 %v\n}",
      bound = "%n = call i8 @any()",
    },
    ["in a function that calls setjmp"] = {
      module = "declare i32 @setjmp(ptr) returns_twice",
      entry = "%r = call i32 @setjmp(ptr %q)",
    },
    ["in a function that calls __builtin_setjmp"] = {
      module = "declare i32 @llvm.eh.sjlj.setjmp(ptr) nounwind",
      entry = "%r = call i32 @llvm.eh.sjlj.setjmp(ptr %q)",
    },
  } do
    it("gives no count " .. name, function()
      assert.is_nil(loop(parts):loop("loop"):count({ assume = true }).exact)
    end)
  end

  it("survives a store of another type, and what the library writes", function()
    local tagged = loop {
      bound = "%n = load i8, ptr %p, !tbaa !11",
      body = "store i8 0, ptr %q, !tbaa !12",
    }
    local printing = loop {
      module = "@g = global i8 3\ndeclare i32 @putchar(i32)\ndeclare void @free(ptr)",
      bound = "%n = load i8, ptr @g",
      body = "%r = call i32 @putchar(i32 1)\ncall void @free(ptr %q)",
    }
    assert.equal("(0 smax %n)", tostring(tagged:loop("loop"):count()))
    assert.equal("(0 smax %n)", tostring(printing:loop("loop"):count()))
  end)

  it("names what may change it", function()
    local f = loop {
      module = "declare void @g()",
      body = "%b = getelementptr i8, ptr %p, i64 1\nstore i8 0, ptr %b\ncall void @g()",
    }
    local writers = f:writers(f:loop("loop"):count().obstacle.subject.definition, "loop")
    assert.same({ 1, "call void @g()" }, { #writers, writers[1].text })
  end)

  it("is not available before the loop, where the IR does not load it", function()
    assert.equal("does not dominate", loop({}):expr("n"):block_disposition "entry")
  end)

  it("stays opaque in opt's text, and at the limit, which is named", function()
    local f = loop { body = ("%s\n"):format("store i8 0, ptr %q, !tbaa !12"):rep(9) }
    assert.matches("Unpredictable backedge", loop({}):report())
    f = func((f:text():gsub("ptr %%p\n", "ptr %%p, !tbaa !11\n")) .. "\n" .. support.TAGS)
    assert.is_truthy(f:loop("loop"):count().exact)
    local cramped = f:analysis { max_memory_steps = 4 }
    assert.is_nil(cramped:find_loop("loop"):count().exact)
    assert.matches("max_memory_steps", tostring(cramped:why "n"))
  end)
end)

describe("a load that is moved before its loop", function()
  it("makes no flag of its address a fact", function()
    local f = confirm(loop {
      arguments = "ptr %p, i8 %n, i8 %k",
      entry = "%j = add nsw i8 %k, 1\n%a = getelementptr inbounds i8, ptr %p, i8 %j",
      bound = "",
      body = "%v = load i8, ptr %a",
    })
    assert.equal("invariant", f:expr("v"):disposition(f:loop "loop"))
    assert.same({}, f:expr("j", { extended = false }).flags)
  end)

  it("lends its range to no other load", function()
    local f = confirm(loop {
      module = "!20 = !{i8 0, i8 2}",
      bound = "%small = load i8, ptr %p, !range !20\n%n = load i8, ptr %p",
    })
    assert.equal(127, f:loop("loop"):count().max.value)
  end)
end)

describe("a counter in memory", function()
  local COUNTING = [[
@global = global i8 0
define i8 @f(i8 %n, ptr %p) {
entry:
  %local = alloca i8
  %field = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr CELL
  br label %loop
loop:
  %i = load i8, ptr CELL
  %more = icmp slt i8 %i, %n
  br i1 %more, label %body, label %exit
body:
  %old = load i8, ptr CELL
  %new = add nsw i8 %old, 3
  store i8 %new, ptr CELL
  br label %loop
exit:
  %last = load i8, ptr CELL
  ret i8 %last
}]]

  for cell in ("%local @global %field"):gmatch "%S+" do
    it("is a recurrence in " .. cell, function()
      local f = confirm(func((COUNTING:gsub("CELL", { CELL = cell }))))
      local last = f:expr("last"):at_scope()
      for n = -3, 120, 7 do
        local run = f:run(n, "ab")
        assert.equal(run.backedges["%loop"], f:loop("loop"):count().exact:evaluate { n = n })
        assert.equal(run.result, last:evaluate { n = n })
      end
      local cells = f:cells "loop"
      assert.same({ 1, cell, true }, { #cells, cells[1].cell, cells[1].added })
      assert.equal(f:expr "old", f:expr(cells[1]))
      assert.equal(cell == "%local", f:accesses("loop")[1].promoted)
    end)
  end

  it("leaves the function as it was read", function()
    local text = COUNTING:gsub("CELL", "%%local")
    local f, fresh = func(text), func(text)
    f:loops()
    assert.same(fresh:values(), f:values())
    assert.same(fresh:value "new", fresh:values()[f:value("new").index])
    assert.equal(fresh:report(), f:report())
  end)

  it("has a made-up name where no load stands for it, which the report explains", function()
    local f = confirm(func [[
      define void @f(i8 %a, i1 %c) {
      entry:
        %n = alloca i8
        store i8 %a, ptr %n
        br i1 %c, label %side, label %join
      side:
        %other = call i8 @g()
        store i8 %other, ptr %n
        br label %join
      join:
        br label %loop
      loop:
        %i = phi i8 [ 0, %join ], [ %next, %loop ]
        %next = add i8 %i, 1
        %bound = load i8, ptr %n
        %more = icmp ne i8 %i, %bound
        br i1 %more, label %loop, label %exit
      exit:
        ret void
      }
      declare i8 @g()]])
    local count = f:loop("loop"):count().exact
    assert.equal(count, f:parse "%n.at.join")
    assert.same({ "phi", "%bound" }, { count.definition.opcode, count.definition.model.name })
    local line = "Added value %n.at.join: what %bound would give at the start of %join"
    assert.is_truthy(f:report({ extended = true }):find(line, 1, true))
    assert.equal(7, assert(scev.read((count:expand "e"))):func("e"):run(7).result)
  end)
end)

describe("variables in any graph", function()
  -- Blocks that copy, add and branch at random, so that some cycles are no natural loops.
  local function random_function(draw)
    local lines = { "@v3 = global i8 1", "define i8 @f(i8 %a, ptr %v4) {", "entry:" }
    local cells, serial = { "%v1", "%v2", "@v3", "%v4" }, 0
    local function add(format, ...)
      lines[#lines + 1] = format:format(...)
    end
    local function load()
      serial = serial + 1
      add("%%t%d = load i8, ptr %s", serial, cells[draw(4)])
      return serial
    end
    add "%%v1 = alloca i8\n%%v2 = alloca i8\nstore i8 %%a, ptr %%v1\nstore i8 0, ptr %%v2"
    add "br label %%b1"
    for block = 1, 6 do
      add("b%d:", block)
      for _ = 2, draw(3) do
        local value = load()
        add("%%s%d = add i8 %%t%d, %d", value, value, draw(3))
        add("store i8 %%s%d, ptr %s", value, cells[draw(4)])
      end
      local value = load()
      add("%%c%d = icmp ult i8 %%t%d, %d", value, value, draw(20))
      add("br i1 %%c%d, label %%b%d, label %%b%d", value, draw(7), math.min(block + draw(2), 7))
    end
    add "b7:"
    add("ret i8 %%t%d\n}", load())
    return table.concat(lines, "\n")
  end

  it("have the values that runs give them", function()
    local known, state = 0, 1
    local function draw(count)
      state = (state * 1103515245 + 12345) % (1 << 31)
      return (state >> 12) % count + 1
    end
    for _ = 1, 60 do
      local text = random_function(draw)
      local f = func(text)
      assert.same({}, f:check({ budget = 20000, steps = 400 }).refuted, text)
      for _, access in ipairs(f:accesses()) do
        local name = access.instruction.name
        known = known + (name and f:expr(name).name ~= name and 1 or 0)
      end
    end
    assert.is_true(known > 200)
  end)
end)
