local scev = require "scev"

local function define(text)
  return assert(scev.read(text)):func "f"
end

-- The result, or else the outcome and the reason without its place.
local function ending(run)
  if run.outcome == "returned" then
    return run.result
  end
  return run.outcome .. ": " .. run.reason:match ":%d+:%d+: (.*)"
end

local function gives(what, expected, body, rest)
  it(what, function()
    assert.are.same(
      expected,
      ending(define(("define i32 @f() {\n%s\n}\n%s"):format(body, rest or "")):run())
    )
  end)
end

describe("f:run", function()
  it("traces values by the iterations of all their loops", function()
    local run = define([[
      define i8 @f(i8 %n) {
      entry:
        br label %outer
      outer:
        %i = phi i8 [0, %entry], [%i1, %latch]
        br label %inner
      inner:
        %j = phi i8 [0, %outer], [%j1, %inner]
        %j1 = add i8 %j, 1
        %more = icmp ult i8 %j, %i
        br i1 %more, label %inner, label %latch
      latch:
        %i1 = add i8 %i, 1
        %again = icmp ult i8 %i1, %n
        br i1 %again, label %outer, label %exit
      exit:
        %last = mul i8 %i, 100
        ret i8 %last
      }]]):run(3)
    assert.are.equal(-56, run.result)
    assert.are.equal(3, run.values["%n"])
    assert.are.same({ { 0 }, { 0, 1 }, { 0, 1, 2 } }, run.values["%j"])
    assert.are.same({ true, true, false }, run.values["%again"])
    assert.are.same({ ["%outer"] = 2, ["%inner"] = { 0, 1, 2 } }, run.backedges)
  end)

  it("sets all phis of a block at once, and stops at the limit on steps", function()
    local run = define([[
      define void @f() {
        br label %loop
      loop:
        %a = phi i8 [1, %0], [%b, %loop]
        %b = phi i8 [2, %0], [%a, %loop]
        br label %loop
      }]]):run_with { steps = 9 }
    assert.are.equal("out of steps", run.outcome)
    assert.are.same({ 2, 1, 2 }, run.values["%b"])
  end)

  it("passes lists, strings and null, in either byte order", function()
    local text = [[
      define i16 @f(ptr %to, ptr %from) {
        %v = load i16, ptr %from
        store i16 %v, ptr %to
        ret i16 %v
      }]]
    local run = define(text):run({ 7, 8, 9, type = "i8" }, "\1\2")
    assert.are.same({ 0x201, { { 1, 2, 9 } } }, { run.result, run.buffers })
    assert.are.equal(0x102, define('target datalayout = "E"\n' .. text):run({ 0 }, "\1\2").result)
    assert.are.equal(
      "undefined: an access through a null pointer",
      ending(define(text):run(0, "a"))
    )
  end)

  it("takes and gives wide integers as text", function()
    local f = define "define i128 @f(i128 %a) {\n%b = mul i128 %a, %a\nret i128 %b\n}"
    assert.are.equal(
      "100000000000000000000000000000000000000",
      f:run("10000000000000000000").result
    )
    assert.are.equal(9, f:run(-3).result)
    assert.are.equal(256, f:run("0x10").result)
    assert.are.equal("poison", f:run("poison").result)
  end)

  it("names a wrong argument or option", function()
    local f = define "define void @f(i8 %a, ptr %p) { ret void }"
    for message, arguments in pairs {
      ["'%a' (256 does not fit i8"] = { {}, 256, 0 },
      ["'%a' (1.5 is no Lua integer"] = { {}, 1.5, 0 },
      ["'%p' (300 does not fit i8"] = { {}, 1, { 300, type = "i8" } },
      ["'%p' ('typ' is none of type"] = { {}, 1, { 3, typ = "i8" } },
      ["'type' ('i7' is none of"] = { {}, 1, { 3, type = "i7" } },
      ["takes 2 arguments, not 0"] = { {} },
      ["'step' is none of steps"] = { { step = 1 }, 1, 0 },
      ["'steps' (an integer from 1"] = { { steps = 0 }, 1, 0 },
      ["'calls' (boolean expected"] = { { calls = "no" }, 1, 0 },
    } do
      assert.matches(message, select(2, pcall(f.run_with, f, table.unpack(arguments))), 1, true)
    end
  end)

  it("makes up results of declared functions only when asked, within their attributes", function()
    local f = define [[
      declare range(i32 100, 103) i32 @next()
      declare i32 @pure(i32) memory(none)
      define i32 @f() {
        %a = call i32 @pure(i32 1)
        %b = call i32 @pure(i32 1)
        %zero = sub i32 %a, %b
        %c = call i32 @next()
        %d = add i32 %c, %zero
        ret i32 %d
      }]]
    assert.are.equal("unsupported: a function without a body is called", ending(f:run()))
    local seen = {}
    for seed = 1, 50 do
      seen[f:run_with({ calls = true, seed = seed }).result] = true
    end
    assert.are.same({ [100] = true, [101] = true, [102] = true }, seen)
  end)

  it("scales vectors by vscale", function()
    local f = define [[
      define i32 @f() vscale_range(2, 4) {
        %r = call i32 @llvm.vector.reduce.add.nxv2i32(<vscale x 2 x i32> splat (i32 5))
        ret i32 %r
      }]]
    assert.are.equal(20, f:run().result)
    assert.are.equal(40, f:run_with({ vscale = 4 }).result)
    assert.are.equal("undefined", f:run_with({ vscale = 8 }).outcome)
    assert.matches("no power of two", f:run_with({ vscale = 3 }).reason)
  end)

  it("is stopped by Ctrl-C", function()
    local shell = require "spec.support.shell"
    local script = [[
      local f = require("scev").read("define void @f() { br label %l l: br label %l }"):func "f"
      print(pcall(function()
        local pid = io.open("/proc/self/stat"):read "n"
        os.execute(("(sleep 0.2; kill -INT %d) &"):format(pid))
        f:run_with { steps = 1 << 31, trace = false }
      end))]]
    assert.matches("false.*interrupted!", shell.output("lua5.4 -e " .. shell.quote(script)))
  end)
end)

describe("the interpreter", function()
  local table_of_three = "@t = constant [3 x i32] [i32 10, i32 20, i32 30]"
  gives("lets select hide poison", 2, "%r = select i1 false, i32 poison, i32 2\nret i32 %r")
  gives("freezes poison once", 0, "%a = freeze i32 poison\n%r = sub i32 %a, %a\nret i32 %r")
  gives(
    "refuses a branch on poison",
    "undefined: a branch on poison",
    "br i1 poison, label %a, label %a\na: ret i32 0"
  )
  gives(
    "does not guess at undef",
    "unsupported: a branch depends on an unknown value",
    "%c = icmp eq i8 undef, 0\nbr i1 %c, label %a, label %a\na: ret i32 0"
  )
  gives(
    "rounds a float, and computes a double apart from it",
    1,
    "%x = fadd float 16777216.0, 1.0\n%y = fpext float %x to double\n%z = fadd double %y, 1.0\n"
      .. "%d = fsub double %z, 16777216.0\n%r = fptosi double %d to i32\nret i32 %r"
  )
  gives(
    "compares floats",
    5,
    "%x = sitofp i8 -3 to float\n%c = fcmp ule float %x, -3.0\n%r = select i1 %c, i32 5, i32 6\n"
      .. "ret i32 %r"
  )
  gives(
    "makes poison of a float out of range",
    "poison",
    "%r = fptoui float -1.0 to i32\nret i32 %r"
  )
  gives(
    "carries a NaN as unknown",
    "unknown",
    "%x = fdiv float 0.0, 0.0\n%r = bitcast float %x to i32\nret i32 %r"
  )
  gives(
    "divides by no poison",
    "undefined: division by poison",
    "%r = udiv i32 1, poison\nret i32 %r"
  )
  gives(
    "takes a switch's case",
    2,
    "switch i8 -1, label %a [i8 1, label %a i8 255, label %b]\na: ret i32 1\nb: ret i32 2"
  )
  gives(
    "checks assumptions",
    "undefined: an assumption is false",
    "call void @llvm.assume(i1 false)\nret i32 0"
  )
  gives(
    "leaves at a failed guard",
    "exited: a guard fails",
    'call void (i1, ...) @llvm.experimental.guard(i1 false) ["deopt"()]\nret i32 0'
  )
  gives(
    "reads a table",
    30,
    "%p = getelementptr inbounds i32, ptr @t, i8 2\n%r = load i32, ptr %p\nret i32 %r",
    table_of_three
  )
  gives(
    "makes a value outside its range poison",
    "poison",
    "%r = load i32, ptr @t, !range !{i32 0, i32 10, i32 11, i32 20}\nret i32 %r",
    table_of_three
  )
  gives(
    "refuses poison that is noundef",
    "undefined: a noundef value is poison",
    "%r = load i32, ptr @t, !range !{i32 0, i32 1}, !noundef !{}\nret i32 %r",
    table_of_three
  )
  gives(
    "protects constants",
    "undefined: a store to a constant",
    "store i32 1, ptr @t\nret i32 0",
    table_of_three
  )
  gives(
    "checks alignment",
    "undefined: a misaligned access",
    "%r = load i32, ptr getelementptr (i8, ptr @t, i8 1)\nret i32 %r",
    table_of_three
  )

  for indices, expected in pairs {
    ["inbounds i32, ptr @t, i64 3"] = 12,
    ["inbounds i32, ptr @t, i64 4"] = "poison",
    ["inbounds [3 x i32], ptr @t, i64 -1, i64 3"] = "poison",
    ["nusw [3 x i32], ptr @t, i64 -1, i64 4"] = 4,
    ["nuw i32, ptr @t, i64 -1"] = "poison",
    ["nusw i32, ptr @t, i64 -100000000"] = "poison",
    ["nusw i32, ptr @t, i64 4611686018427387904"] = "poison",
    ["i32, ptr @t, i64 4611686018427387905"] = 4,
    ["{i8, i32}, ptr @t, i8 -1, i32 1"] = -4,
  } do
    gives(
      "computes getelementptr " .. indices,
      expected,
      ([[
      %%p = getelementptr %s
      %%a = ptrtoint ptr %%p to i32
      %%r = sub i32 %%a, ptrtoint (ptr @t to i32)
      ret i32 %%r]]):format(indices),
      table_of_three
    )
  end

  gives(
    "does not guess at fresh stack memory",
    "unknown",
    "%p = alloca i32\n%r = load i32, ptr %p\nret i32 %r"
  )
  gives(
    "copies, fills and follows stored pointers",
    0x07070714,
    [[
    %cell = alloca ptr
    %word = alloca i32
    store ptr %word, ptr %cell
    %p = load ptr, ptr %cell
    call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 4, i1 false)
    call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr getelementptr (i32, ptr @t, i8 1), i64 1, i1 false)
    %r = load i32, ptr %word
    ret i32 %r]],
    table_of_three
  )
  gives(
    "ends the life of a callee's allocas",
    "undefined: an access to an object whose lifetime is over",
    "%p = call ptr @g()\nstore i8 0, ptr %p\nret i32 0",
    "define ptr @g() {\n%p = alloca i8\nret ptr %p\n}"
  )
  gives(
    "calls through a pointer, with a copy for byval",
    1,
    [[
    %p = alloca i32
    store i32 1, ptr %p
    %g = load ptr, ptr @slot
    call void %g(ptr byval(i32) %p)
    %r = load i32, ptr %p
    ret i32 %r]],
    "@slot = global ptr @g\ndefine void @g(ptr byval(i32) %p) {\nstore i32 2, ptr %p\nret void\n}"
  )
  gives(
    "bounds recursion",
    "unsupported: calls are nested more than 10000 deep",
    "%r = call i32 @f()\nret i32 %r"
  )
  gives(
    "bounds memory",
    "unsupported: the run needs more than 256 MiB of memory",
    "%p = alloca i8, i64 10000000000\nstore i8 0, ptr %p\nret i32 0"
  )
  gives(
    "works on vectors and aggregates",
    0x01090403,
    [[
    %a = add <2 x i8> <i8 0, i8 2>, splat (i8 1)
    %b = shufflevector <2 x i8> %a, <2 x i8> <i8 4, i8 5>, <4 x i32> <i32 1, i32 2, i32 poison, i32 0>
    %c = insertelement <4 x i8> %b, i8 9, i32 2
    %d = bitcast <4 x i8> %c to i32
    %e = insertvalue {i8, [2 x i32]} poison, i32 %d, 1, 1
    %r = extractvalue {i8, [2 x i32]} %e, 1, 1
    ret i32 %r]]
  )
end)

describe("a pointer that has left its object", function()
  gives(
    "does not gain another one by way of memory",
    "unsupported: an address depends on an unknown value",
    [[
    %own = alloca i32
    %other = alloca i32
    %cell = alloca ptr
    store i32 1, ptr %other
    %from = ptrtoint ptr %own to i64
    %to = ptrtoint ptr %other to i64
    %distance = sub i64 %to, %from
    %stray = getelementptr i8, ptr %own, i64 %distance
    store ptr %stray, ptr %cell
    %loaded = load ptr, ptr %cell
    %value = load i32, ptr %loaded
    ret i32 %value]]
  )
end)
