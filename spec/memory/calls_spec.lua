-- Counters that small functions step and test.

local support = require "spec.memory.support"

local confirm = support.confirm

local STEP = "%old = load i8, ptr %a\n%new = add i8 %old, 1\nstore i8 %new, ptr %a\n"

-- `for (it = 0; below(&it, limit); step(&it)) body`, with the given body of `step`.
local function stepped(step, body, linkage)
  return support.func(([[
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
define ptr @base(ptr %%a) {
  %%a.addr = alloca ptr
  store ptr %%a, ptr %%a.addr
  %%b = load ptr, ptr %%a.addr
  ret ptr %%b
}
define i1 @below(ptr %%a, i8 %%limit) {
  %%b = call ptr @base(ptr %%a)
  %%x = load i8, ptr %%b
  %%is = icmp ult i8 %%x, %%limit
  ret i1 %%is
}
define %s ptr @step(ptr %%a) {
  %s
  ret ptr %%a
}
define i8 @f(i8 noundef %%limit, ptr %%q) {
entry:
  %%it = alloca i8
  store i8 0, ptr %%it
  br label %%loop
loop:
  %%more = call i1 @below(ptr %%it, i8 %%limit)
  br i1 %%more, label %%body, label %%exit
body:
  %s
  %%same = call ptr @step(ptr %%it)
  %%seen = load i8, ptr %%it
  br label %%loop
exit:
  %%last = load i8, ptr %%it
  ret i8 %%last
}]]):format(linkage or "", step, body or ""))
end

describe("a counter that a small function steps", function()
  it("has a recurrence and gives a count, though the callee returns its address", function()
    local f = confirm(stepped(STEP, "store i8 9, ptr %q"))
    assert.equal("%limit", tostring(f:loop("loop"):count().exact))
    assert.matches("^{1,%+,1}", tostring(f:expr "seen"))
    assert.equal(7, f:run(7, "x").result)
  end)

  it("is followed through the callee's own variables", function()
    local f = stepped [[
      %pair = alloca [2 x i8]
      %second = getelementptr i8, ptr %pair, i64 1
      %old = load i8, ptr %a
      store i8 %old, ptr %second
      store i8 1, ptr %pair
      %x = load i8, ptr %second
      %y = load i8, ptr %pair
      %new = add i8 %x, %y
      store i8 %new, ptr %a]]
    assert.equal("%limit", tostring(confirm(f):loop("loop"):count().exact))
  end)

  it("is followed through a copy", function()
    local f = stepped [[
      %copy = alloca i8
      call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %a, i64 1, i1 false)
      %old = load i8, ptr %copy
      %new = add i8 %old, 1
      store i8 %new, ptr %a]]
    assert.equal("%limit", tostring(confirm(f):loop("loop"):count().exact))
  end)

  it("is followed through invokes", function()
    local text = stepped(STEP).module:text()
    text = text:gsub("(ptr %%q%)) {", "%1 personality ptr null {")
    for _, name in ipairs { "more", "same" } do
      local invoke = ("%%1invoke%%2 to label %%%%%s.done unwind label %%%%pad\n%s.done:"):format(
        name,
        name
      )
      text = text:gsub("(%%" .. name .. " = )call([^\n]*)", invoke)
    end
    text = text:gsub("\nexit:", "\npad:\n%%e = landingpad i8 cleanup\nret i8 0%0")
    local f = confirm(support.func(text))
    assert.matches("%%same = invoke", f:text())
    assert.equal("%limit", tostring(f:loop("loop"):count().exact))
  end)

  it("can be instrumented, though a header starts with what a callee loads", function()
    local text = stepped(STEP).module:instrument()
    assert.matches("\nloop:[^\n]*\n%s*%%scev%.loop0 = phi", text)
    assert.equal(1, #support.func(text):loops())
  end)

  it("leaves the call's effects and the function's accesses as they are", function()
    local f = stepped(STEP)
    assert.is_true(f:effects("same", "seen").writes)
    assert.equal(1, #f:accesses(f:loop "loop", { all = true }))
  end)

  for name, case in pairs {
    ["reads what it has written"] = { STEP .. STEP:gsub("old", "again"):gsub("new", "newer") },
    ["may be replaced by the linker"] = { STEP, "weak" },
    ["has a volatile access"] = { (STEP:gsub("load", "load volatile")) },
    ["reads a variable whose life has begun again"] = {
      "%v = alloca i8\nstore i8 1, ptr %v\ncall void @llvm.lifetime.end.p0(ptr %v)\n"
        .. "call void @llvm.lifetime.start.p0(ptr %v)\n%by = load i8, ptr %v\n"
        .. STEP:gsub("old, 1", "old, %%by"),
    },
    ["overwrites part of its variable"] = {
      "%v = alloca i16\nstore i16 1, ptr %v\nstore i8 2, ptr %v\n%w = load i16, ptr %v\n"
        .. "%by = trunc i16 %w to i8\n"
        .. STEP:gsub("old, 1", "old, %%by"),
    },
  } do
    it("gives no count if that function " .. name, function()
      local f = stepped(case[1], "", case[2])
      assert.is_nil(f:loop("loop"):count({ assume = true }).exact)
    end)
  end
end)

describe("a call that promises to read nothing", function()
  it("says nothing of what another call of that function reads", function()
    local f = support.func [[
      @g = global i8 0
      declare i8 @get(i1) nounwind willreturn memory(read)
      define void @f(i1 noundef %reads) {
      entry:
        br i1 %reads, label %join, label %blind
      blind:
        %constant = call i8 @get(i1 %reads) memory(none)
        br label %join
      join:
        br label %loop
      loop:
        %i = phi i8 [ 0, %join ], [ %next, %loop ]
        store i8 %i, ptr @g
        %n = call i8 @get(i1 %reads)
        %next = add i8 %i, 1
        %more = icmp ult i8 %i, %n
        br i1 %more, label %loop, label %exit
      exit:
        ret void
      }]]
    assert.is_nil(f:loop("loop"):count().exact)
  end)
end)

describe("a load of a structure's field", function()
  it("does not show that another load at its address is not of errno", function()
    local f = support.func [[
      %pair = type { i32, i32 }
      declare double @sqrt(double)
      define i32 @f(ptr %p, i1 noundef %is.pair, double %x) {
      entry:
        br i1 %is.pair, label %loop, label %other
      other:
        %first = getelementptr %pair, ptr %p, i32 0, i32 0
        %field = load i32, ptr %first
        ret i32 %field
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %loop ]
        %root = call double @sqrt(double %x)
        %n = load i32, ptr %p
        %next = add i32 %i, 1
        %more = icmp ult i32 %i, %n
        br i1 %more, label %loop, label %exit
      exit:
        ret i32 0
      }]]
    assert.is_nil(f:loop("loop"):count().exact)
  end)
end)

describe("two calls that are given undef", function()
  it("may have different results", function()
    local f = support.loop {
      module = "declare i8 @g(i8) nounwind willreturn memory(none)",
      entry = [[
        %a = call i8 @g(i8 undef)
        %b = call i8 @g(i8 undef)
        %bit = and i8 undef, 1
        %other = and i8 undef, 1
        %c = call i8 @g(i8 %bit)
        %d = call i8 @g(i8 %other)]],
    }
    assert.same({ "%b", "%d" }, { tostring(f:expr "b"), tostring(f:expr "d") })
  end)
end)

describe("two cells that are set to a constant with undef in it", function()
  local SET = "store i8 xor (i8 ptrtoint (ptr @g to i8), i8 undef), ptr %s"

  for name, setting in pairs { ["a store"] = SET, ["a call"] = "call void @set(ptr %s)" } do
    it("may differ after " .. name, function()
      local f = support.loop {
        module = ("@g = global i8 0\ndefine void @set(ptr %%a) {\n%s\nret void\n}"):format(
          SET:format "%a"
        ),
        arguments = "ptr noalias %p, ptr noalias %q, i8 %n",
        bound = table.concat({
          setting:format "%p",
          setting:format "%q",
          "%a = load i8, ptr %p\n%b = load i8, ptr %q\n%difference = sub i8 %a, %b",
        }, "\n"),
      }
      assert.equal("((-1 * %b) + %a)", tostring(f:expr "difference"))
    end)
  end
end)

describe("two calls with the same arguments", function()
  -- The count from one result to the other, where the stack grows between the calls.
  local function distance(body, passing)
    local text = ([[
      declare ptr @llvm.returnaddress(i32) nounwind willreturn memory(none)
      declare ptr @llvm.frameaddress.p0(i32) nounwind willreturn memory(none)
      declare double @llvm.floor.f64(double) nounwind willreturn memory(none)
      declare double @llvm.fmuladd.f64(double, double, double)
      declare double @llvm.maxnum.f64(double, double)
      declare double @llvm.copysign.f64(double, double)
      declare i1 @llvm.is.constant.f64(double)
      declare double @tan(double) memory(none)
      declare i32 @strcmp(ptr, ptr)
      define double @ratio(double %x) {
        %y = fdiv double %x, %x
        ret double %y
      }
      define i64 @bits(double %x) {
        %r = bitcast double %x to i64
        ret i64 %r
      }
      declare ptr @llvm.ptrmask.p0.i64(ptr, i64) nounwind willreturn memory(none)
      define i64 @address(ptr %a) {
        %r = ptrtoaddr ptr %a to i64
        ret i64 %r
      }
      define i1 @below(ptr %a, ptr %b) {
        %is = icmp ult ptr %a, %b
        ret i1 %is
      }
      define i64 @read(ptr %a) {
        %r = load i64, ptr %a
        ret i64 %r
      }
      define noundef i8 @spill(ptr %a) {
        store i64 undef, ptr %a
        ret i8 0
      }
      define noundef i64 @promised(ptr %a) {
        %x = alloca i64
        %r = load i64, ptr %x
        ret i64 %r
      }
      define i64 @peek(ptr %a) memory(argmem: read) {
        %r = load atomic i64, ptr %a unordered, align 8
        ret i64 %r
      }
      define i64 @stack() memory(none) {
        %r = call i64 asm "mov %rsp, $0", "=r"() memory(none)
        ret i64 %r
      }
      define i64 @ping(i1 %again) memory(none) {
        %x = alloca i8
        br i1 %again, label %deeper, label %here
      deeper:
        %s = call i64 @pong()
        ret i64 %s
      here:
        %r = ptrtoint ptr %x to i64
        ret i64 %r
      }
      define i64 @pong() memory(none) {
        %r = call i64 @ping(i1 false)
        ret i64 %r
      }
      define i64 @descend(i1 %again) memory(none) {
        br i1 %again, label %deeper, label %here
      deeper:
        %s = call i64 @descend(i1 false)
        ret i64 %s
      here:
        ret i64 1
      }
      declare void @llvm.lifetime.start.p0(ptr)
      define i64 @g(ptr PASSING %a) {
        BODY
        ret i64 %r
      }
      define void @f(ptr %p, i64 %size) {
      entry:
        %first = call i64 @g(ptr PASSING %p)
        %room = alloca i8, i64 %size
        %second = call i64 @g(ptr PASSING %p)
        br label %loop
      loop:
        %i = phi i64 [ %second, %entry ], [ %next, %loop ]
        %next = add i64 %i, 1
        %more = icmp ne i64 %i, %first
        br i1 %more, label %loop, label %exit
      exit:
        ret void
      }]]):gsub("%u%u+", { BODY = body, PASSING = passing or "" })
    return tostring(support.func(text):loop("loop"):count().exact)
  end

  local ADDRESS = "\n%r = ptrtoint ptr %x to i64"
  local TRUTH = "\n%r = zext i1 %is to i64"
  local LOCAL, READ = "%x = alloca i64\n", "\n%r = load i64, ptr %x"
  local SET = "\nstore i64 1, ptr %x\n"
  local FORK = "%%is = icmp eq ptr %%a, null\nbr i1 %%is, label %%yes, label %%no\n"
    .. "yes: %s br label %%join\nno: %s br label %%join\njoin:"
  local function fork(yes, no)
    return LOCAL .. FORK:format(yes, no) .. READ
  end
  local NUMBER, WHOLE = "%x = load double, ptr %a\n", "\n%r = fptosi double %y to i64"
  local function computes(operation)
    return NUMBER .. "%y = " .. operation .. WHOLE
  end
  local RATIO = NUMBER .. "%q = fdiv double %x, %x\n"
  local ORDER = "%order = call i32 @strcmp(ptr %a, ptr %a)\n"

  for name, case in pairs {
    ["its return address"] = { "%x = call ptr @llvm.returnaddress(i32 0)" .. ADDRESS },
    ["the address of its frame"] = { "%x = call ptr @llvm.frameaddress.p0(i32 0)" .. ADDRESS },
    ["the address of a copied argument"] = { "%r = ptrtoint ptr %a to i64", "byval(i64)" },
    ["the address of a variable"] = { "%x = alloca i8\n%r = ptrtoaddr ptr %x to i64" },
    ["on which side a variable lies"] = { "%x = alloca i8\n%is = icmp ult ptr %x, %a" .. TRUTH },
    ["an address that its callee reads"] = { "%x = alloca i8\n%r = call i64 @address(ptr %x)" },
    ["what its callee compares"] = {
      "%x = alloca i8\n%is = call i1 @below(ptr %x, ptr %a)" .. TRUTH,
    },
    ["the alignment of a variable"] = {
      "%x = alloca i8\n%y = call ptr @llvm.ptrmask.p0.i64(ptr %x, i64 -32)\n"
        .. "%is = icmp eq ptr %x, %y"
        .. TRUTH,
    },
    ["the sign of an address"] = { "%x = alloca i8\n%is = icmp slt ptr %x, null" .. TRUTH },
    ["whether an offset wraps"] = {
      "%x = alloca i8\n%n = load i64, ptr %a\n%y = getelementptr i8, ptr %x, i64 %n\n"
        .. "%is = icmp ult ptr %y, %x"
        .. TRUTH,
    },
    ["undef"] = { "%r = add i64 undef, 1" },
    ["undef from a phi"] = { FORK:format("", "") .. "\n%r = phi i64 [ undef, %yes ], [ 1, %no ]" },
    ["undef from a constant"] = { "%r = extractvalue { i64, i64 } { i64 undef, i64 1 }, 0" },
    ["undef that its callee stores"] = { LOCAL .. SET .. "call i8 @spill(ptr %x)" .. READ },
    ["an unwritten variable"] = { LOCAL .. READ },
    ["a variable that is written in part"] = { LOCAL .. "store i32 1, ptr %x" .. READ },
    ["a variable that one path writes"] = { fork(SET, "") },
    ["an unwritten variable that its callee reads"] = { LOCAL .. "%r = call i64 @read(ptr %x)" },
    ["a variable whose life starts again in a loop"] = {
      LOCAL
        .. SET
        .. "br label %again\nagain:"
        .. READ
        .. "\ncall void @llvm.lifetime.start.p0(ptr %x)\n%is = load i1, ptr %a\n"
        .. "br i1 %is, label %again, label %done\ndone:",
    },
    ["what another thread may store"] = { "%r = call i64 @peek(ptr %a)" },
    ["what assembly reads"] = { "%r = call i64 @stack()" },
    ["an address from a cycle of calls"] = { "%r = call i64 @pong()" },
    ["a reassociated sum"] = { computes "fadd reassoc double %x, 1.0" },
    ["a product that may be fused"] = {
      computes "call double @llvm.fmuladd.f64(double %x, double %x, double 1.0)",
    },
    ["either of two zeros"] = { computes "call double @llvm.maxnum.f64(double %x, double 0.0)" },
    ["an approximation by the library"] = { computes "call double @tan(double %x)" },
    ["whether a number is known to be constant"] = {
      NUMBER .. "%is = call i1 @llvm.is.constant.f64(double %x)" .. TRUTH,
    },
    ["the bits of a new NaN"] = { RATIO .. "%r = bitcast double %q to i64" },
    ["those bits through memory"] = {
      RATIO .. "%pun = alloca i64\nstore double %q, ptr %pun\n%r = load i64, ptr %pun",
    },
    ["the sign of a new NaN"] = {
      RATIO .. "%y = call double @llvm.copysign.f64(double 1.0, double %q)" .. WHOLE,
    },
    ["a NaN that one callee makes and another shows"] = {
      NUMBER .. "%q = call double @ratio(double %x)\n%r = call i64 @bits(double %q)",
    },
    ["the size of what strcmp returns"] = { ORDER .. "%r = sext i32 %order to i64" },
    ["how a variable compares with an offset from null"] = {
      LOCAL
        .. "%n = load i64, ptr %a\n%k = getelementptr i8, ptr null, i64 %n\n"
        .. "%z = icmp eq i64 %n, 0\n"
        .. "%y = select i1 %z, ptr %x, ptr %k\n%is = icmp ult ptr %x, %y"
        .. TRUTH,
    },
  } do
    it("may differ if the callee gives " .. name, function()
      assert.equal("((-1 * %second) + %first)", distance(case[1], case[2]))
    end)
  end

  for name, case in pairs {
    ["reads a copied argument"] = { "%r = load i64, ptr %a", "byval(i64)" },
    ["compares within one variable"] = {
      "%x = alloca i16\n%y = getelementptr inbounds i8, ptr %x, i64 1\n%is = icmp ult ptr %x, %y"
        .. TRUTH,
    },
    ["has a variable read"] = {
      "%x = alloca i64\nstore i64 1, ptr %x\n%r = call i64 @read(ptr %x)",
    },
    ["reads a variable that all paths write"] = { fork(SET, SET) },
    ["has a result that is promised to be defined"] = { "%r = call i64 @promised(ptr %a)" },
    ["calls a function that calls itself"] = { "%r = call i64 @descend(i1 true)" },
    ["rounds a number"] = { computes "call double @llvm.floor.f64(double %x)" },
    ["has a callee divide"] = { computes "call double @ratio(double %x)" },
    ["keeps a quotient in a variable"] = {
      RATIO .. "%v = alloca double\nstore double %q, ptr %v\n%y = load double, ptr %v" .. WHOLE,
    },
    ["promises a finite sum"] = { computes "fadd nnan ninf double %x, 1.0" },
    ["shows the bits of a number that it reads"] = { NUMBER .. "%r = call i64 @bits(double %x)" },
    ["tests two strings for equality"] = { ORDER .. "%is = icmp eq i32 %order, 0" .. TRUTH },
  } do
    it("are equal if the callee only " .. name, function()
      assert.equal("0", distance(case[1], case[2]))
    end)
  end
end)

describe("two calls of the library on the same strings", function()
  it("are equal unless they are comparisons", function()
    local function second(name)
      local f = support.loop {
        module = ("declare i32 @%s(ptr, ptr)"):format(name),
        entry = ("%a = call i32 @G(ptr %p, ptr %q)\n%b = call i32 @G(ptr %p, ptr %q)"):gsub(
          "G",
          name
        ),
      }
      return tostring(f:expr "b")
    end
    assert.same({ "%a", "%b" }, { second "strspn", second "strcmp" })
  end)
end)
