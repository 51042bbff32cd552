-- Two reads are one only if no flag can make the earlier one poison and leave the later one alone.

local scev = require "scev"
local support = require "spec.memory.support"

describe("a value that a flag may make poison", function()
  local function calls(first, parameter)
    local f = support.loop {
      module = ("define i8 @g(i8 %s %%x) {\n%%r = and i8 %%x, 7\nret i8 %%r\n}"):format(parameter),
      arguments = "i8 noundef %x",
      entry = ("%%p = add %s i8 %%x, 1\n%%a = call i8 @g(i8 %%p)\n"):format(first)
        .. "%q = add i8 %x, 1\n%n = call i8 @g(i8 %q)",
      bound = "",
    }
    return tostring(f:expr "n")
  end

  it("gives no call's result to a later call, unless passing it is undefined", function()
    assert.same({ "%a", "%n", "%a" }, { calls("", ""), calls("nsw", ""), calls("nsw", "noundef") })
  end)

  it("stands for no equal address if it is a constant", function()
    local function bound(offset)
      local away = ("getelementptr inbounds (i8, ptr @table, i64 %d)"):format(offset)
      local address = ("getelementptr (i8, ptr %s, i64 %d)"):format(away, -offset)
      local f = support.loop {
        module = "@table = global [4 x i8] zeroinitializer\n"
          .. "define i8 @g(ptr %p) {\n%is = icmp eq ptr %p, @table\n"
          .. "%r = select i1 %is, i8 5, i8 6\nret i8 %r\n}",
        arguments = "i1 noundef %c",
        entry = ("%%first = call i8 @g(ptr %s)\n%%second = call i8 @g(ptr @table)"):format(address),
        bound = ("br i1 %%c, label %%rare, label %%test\nrare: %%m = load i8, ptr %s\n"):format(
          address
        ) .. "br label %test\ntest: %n = load i8, ptr @table",
      }
      assert.same({}, f:check({ budget = 5000 }).refuted)
      return { tostring(f:expr "second"), f:expr "m" == f:expr "n" }
    end
    assert.same({ "%first", true }, bound(4))
    assert.same({ "%second", false }, bound(5))
    assert.same({ "%second", false }, bound(-1))
  end)

  it("is not the address of a load that is moved before its loop", function()
    local f = assert(scev.read [[
    @table = global [2 x i8] [i8 2, i8 3]
    define void @f(i8 noundef range(i8 -1, 0) %x, i1 noundef %c) {
    entry:
      %flagged = add nuw i8 %x, 1
      %plain = add i8 %x, 1
      %a = getelementptr i8, ptr @table, i8 %flagged
      %b = getelementptr i8, ptr @table, i8 %plain
      br label %loop
    loop:
      %i = phi i8 [ 0, %entry ], [ %next, %latch ]
      br i1 %c, label %sometimes, label %latch
    sometimes:
      %first = load i8, ptr %a
      br label %latch
    latch:
      %n = load i8, ptr %b
      %next = add i8 %i, 1
      %more = icmp ne i8 %i, %n
      br i1 %more, label %loop, label %exit
    exit:
      ret void
    }]]):func "f"
    local read = f:loop("loop"):count().exact.definition
    assert.is_nil(tostring(f:operand(read, 1)):find "flagged")
    assert.not_equal("%a", read.operands[1])
    assert.same({}, f:check({ budget = 5000 }).refuted)
  end)
end)

describe("a counter in memory", function()
  it("does not take the range of one of its loads for all of them", function()
    local module = assert(require("scev").read [[
      define void @f(ptr %c, ptr %o, i8 noundef %n) {
      e: br label %l
      l: %b = load i8, ptr %c
        %m = icmp ne i8 %b, 10
        br i1 %m, label %t, label %x
      t: store i8 7, ptr %o
        %a = load i8, ptr %c, !range !0
        %v1 = add i8 %a, 1
        store i8 %v1, ptr %c
        %k = icmp ne i8 %a, %n
        br i1 %k, label %l, label %x
      x: ret void
      }
      define void @h(ptr %c, ptr %o, i8 noundef %n) {
      e: br label %l
      l: %b = load i8, ptr %c
        %m = icmp ne i8 %b, 16
        br i1 %m, label %t, label %x
      t: store i8 7, ptr %o
        %a = load i8, ptr %c
        %ok = icmp ult i8 %a, 16
        call void @llvm.assume(i1 %ok)
        %v1 = add i8 %a, 1
        store i8 %v1, ptr %c
        %k = icmp ne i8 %a, %n
        br i1 %k, label %l, label %x
      x: ret void
      }
      declare void @llvm.assume(i1)
      !0 = !{i8 0, i8 10}]])
    for _, name in ipairs { "f", "h" } do
      local result = module:func(name):check()
      assert.same({}, result.refuted)
      assert.is_true(result.tested > 0)
    end
  end)
end)

describe("a load of a stored value that breaks its range", function()
  local f = support.func [[
    define i8 @f(ptr %cell, i1 noundef %c, i8 noundef %n) {
    entry:
      store i8 7, ptr %cell
      %poison = load i8, ptr %cell, !range !{i8 0, i8 5}
      %frozen = freeze i8 %poison
      br i1 %c, label %side, label %join
    side:
      br label %join
    join:
      %bound = phi i8 [ %poison, %side ], [ 3, %entry ]
      br label %loop
    loop:
      %i = phi i8 [ 0, %join ], [ %next, %latch ]
      %more = icmp ne i8 %i, %n
      br i1 %more, label %latch, label %exit
    latch:
      %next = add i8 %i, 1
      %again = icmp ne i8 %i, %bound
      br i1 %again, label %loop, label %exit
    exit:
      ret i8 %frozen
    }]]

  it("may freeze to any value", function()
    local low, high = f:expr("frozen"):range "unsigned"
    assert.equal("0 255", ("%s %s"):format(low, high))
  end)

  it("is read by a count only where the loop tests it", function()
    assert.equal("(%n umin_seq %bound)", tostring(f:loop("loop"):count().exact))
  end)
end)

describe("a read that may be poison where an equal one is not", function()
  local function bound(entry)
    local f = support.loop {
      module = [[
        define i8 @g(i8 %x) {
          %r = xor i8 %x, 37
          ret i8 %r
        }]],
      arguments = "i8 noundef %x, ptr %p",
      entry = entry,
      bound = "",
    }
    return tostring(f:expr "n")
  end

  it("is not replaced by what was stored, and so passed for it", function()
    for _, cell in ipairs { "alloca i8", "getelementptr i8, ptr %p, i64 1" } do
      assert.equal(
        "%n",
        bound("%cell = " .. cell .. [[

        store i8 %x, ptr %cell
        %small = load i8, ptr %cell, !range !{i8 0, i8 4}
        %a = call i8 @g(i8 %small)
        %n = call i8 @g(i8 %x)]])
      )
    end
  end)

  it("is not replaced by a call whose argument has no flag", function()
    assert.equal(
      "%n",
      bound [[
      %plain = add i8 %x, 1
      %flagged = add nuw i8 %x, 1
      %of.plain = call i8 @g(i8 %plain)
      %of.flagged = call i8 @g(i8 %flagged)
      %a = call i8 @g(i8 %of.flagged)
      %n = call i8 @g(i8 %of.plain)]]
    )
  end)

  it("does not give its name to the contents of a variable", function()
    local f = support.func [[
      define i8 @f(i1 noundef %c, i8 noundef %x, i8 noundef %y) {
      entry:
        %cell = alloca i8
        store i8 %x, ptr %cell
        br i1 %c, label %side, label %join
      side:
        store i8 %y, ptr %cell
        br label %join
      join:
        %small = load i8, ptr %cell, !range !{i8 0, i8 4}
        %n = load i8, ptr %cell
        ret i8 %n
      }]]
    assert.equal("%n", tostring(f:expr "n"))
  end)

  it("does not give its name to what a followed callee loads", function()
    local f = support.func [[
      define range(i8 0, 4) i8 @peek(ptr %p) {
        %r = load i8, ptr %p
        ret i8 %r
      }
      define void @set(ptr %p, i8 %x) {
        store i8 %x, ptr %p
        ret void
      }
      define void @f(ptr %p, ptr %q) {
      entry:
        br label %loop
      loop:
        call void @set(ptr %q, i8 1)
        %small = call i8 @peek(ptr %p)
        %n = load i8, ptr %p
        %more = icmp ugt i8 %n, 9
        br i1 %more, label %loop, label %exit
      exit:
        ret void
      }]]
    assert.equal("%n", tostring(f:expr "n"))
  end)
end)
