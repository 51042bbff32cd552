-- Objects, which accesses may meet, and what calls do.

local support = require "spec.memory.support"

local function straight(arguments, body, module)
  local text = "%s\ndefine void @f(%s) {\n%s\nret void\n}\n%s"
  return support.func(text:format(module or "", arguments, body, support.TAGS))
end

-- Of the function's last two accesses.
local function may_alias(...)
  local f = straight(...)
  local list = f:accesses()
  local a, b = list[#list - 1], list[#list]
  assert.equal(f:may_alias(a, b), f:may_alias(b, a))
  return f:may_alias(a, b)
end

local BOTH = "\nstore i8 0, ptr %a\nstore i8 1, ptr %b"
local LOADED = "\n%b = load ptr, ptr %p" .. BOTH

describe("two accesses", function()
  for name, case in pairs {
    ["through two arguments"] = { true, "ptr %a, ptr %b", BOTH },
    ["through a noalias argument"] = { false, "ptr noalias %a, ptr %b", BOTH },
    ["to an alloca and through an argument"] = { false, "ptr %b", "%a = alloca i8" .. BOTH },
    ["to a private alloca and a loaded pointer"] = { false, "ptr %p", "%a = alloca i16" .. LOADED },
    ["to an alloca whose address was stored"] = {
      true,
      "ptr %p",
      "%a = alloca i16\nstore ptr %a, ptr %p" .. LOADED,
    },
    ["to an alloca whose address became a number"] = {
      true,
      "",
      "%a = alloca i16\n%n = ptrtoint ptr %a to i64\n%b = inttoptr i64 %n to ptr" .. BOTH,
    },
    ["to an alloca and a choice that may be it"] = {
      true,
      "ptr %p, i1 %c",
      "%a = alloca i16\n%b = select i1 %c, ptr %a, ptr %p" .. BOTH,
    },
    ["to an alloca that a callee keeps"] = {
      true,
      "ptr %p",
      "%a = alloca i16\ncall void @g(ptr %a)" .. LOADED,
      "@h = global ptr null\ndefine void @g(ptr %x) {\nstore ptr %x, ptr @h\nret void\n}",
    },
    ["to an alloca that a callee only writes"] = {
      false,
      "ptr %p",
      "%a = alloca i16\ncall void @g(ptr %a)" .. LOADED,
      "define void @g(ptr %x) {\nstore i8 0, ptr %x\nret void\n}",
    },
    ["to an alloca that a callee returns"] = {
      true,
      "",
      "%a = alloca i16\n%b = call ptr @g(ptr %a)" .. BOTH,
      "define ptr @g(ptr %x) {\nret ptr %x\n}",
    },
    ["to an alloca and what strchr finds in it"] = {
      true,
      "",
      "%a = alloca i16\n%b = call ptr @strchr(ptr %a, i32 1)" .. BOTH,
      "declare ptr @strchr(ptr, i32)",
    },
    ["to a new allocation and through an argument"] = {
      false,
      "ptr %b",
      "%a = call ptr @malloc(i64 8)" .. BOTH,
      "declare ptr @malloc(i64)",
    },
    ["to an allocation by a malloc that is not the library's"] = {
      true,
      "ptr %b",
      "%a = call ptr @malloc(i64 8) nobuiltin" .. BOTH,
      "declare ptr @malloc(i64)",
    },
    ["to a global and through an argument"] = {
      true,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = global i8 0",
    },
    ["to a static whose address is never taken"] = {
      false,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = internal global i8 0",
    },
    ["to a static that another function passes on"] = {
      true,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = internal global i8 0\ndefine void @h() {\ncall void @f(ptr @g)\nret void\n}",
    },
    ["to a static that an initialiser names"] = {
      true,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = internal global i8 0\n@h = global [1 x ptr] [ptr @g]",
    },
    ["to a static that a signed pointer names"] = {
      true,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = internal global i8 0\n@h = global ptr ptrauth (ptr @g, i32 0)",
    },
    ["to a static that a function's prefix data names"] = {
      true,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = internal global i8 0\ndefine void @h() prefix ptr @g { ret void }",
    },
    ["to a static that an initialiser of an undefined type names"] = {
      true,
      "ptr %b",
      "%a = getelementptr i8, ptr @g, i64 0" .. BOTH,
      "@g = internal global i8 0\n@h = global %missing { ptr @g }",
    },
    ["to a global and its alias"] = {
      true,
      "",
      "store i8 0, ptr @g\nstore i8 1, ptr @h",
      "@g = internal global i8 0\n@h = alias i8, ptr @g",
    },
  } do
    it((case[1] and "may meet " or "cannot meet ") .. name, function()
      assert.equal(case[1], may_alias(table.unpack(case, 2)))
    end)
  end

  it("may meet where one's type holds the other's at that offset", function()
    local names = { "char", "int", "float", "pair.a", "pair.b", "outer.pair.b" }
    local meeting = {}
    for a = 10, 15 do
      for b = a + 1, 15 do
        local body = ("store i8 0, ptr %%a, !tbaa !%d\nstore i8 0, ptr %%b, !tbaa !%d"):format(a, b)
        if a > 10 and may_alias("ptr %a, ptr %b", body) then
          meeting[#meeting + 1] = names[a - 9] .. " " .. names[b - 9]
        end
        assert.is_true(a > 10 or may_alias("ptr %a, ptr %b", body))
      end
    end
    assert.same({ "int pair.a", "int pair.b", "int outer.pair.b", "pair.b outer.pair.b" }, meeting)
  end)

  for name, nodes in pairs {
    ["another root"] = '!20 = !{!21, !21, i64 0}\n!21 = !{!"x", !22, i64 0}\n!22 = !{!"other"}',
    ["another root of the same name"] = '!20 = !{!21, !21, i64 0}\n!21 = !{!"x", !22, i64 0}\n'
      .. '!22 = distinct !{!"root"}',
    ["a type that is listed twice"] = '!20 = !{!21, !21, i64 0}\n!21 = !{!"int", !1, i64 0}',
    ["a cycle of types"] = '!20 = !{!21, !21, i64 0}\n!21 = !{!"x", !21, i64 0}',
    ["a node that is no tag"] = "!20 = !{}",
  } do
    it("may meet under a tag with " .. name, function()
      local body = "store i8 0, ptr %a, !tbaa !11\nstore i8 0, ptr %b, !tbaa !20"
      assert.is_true(may_alias("ptr %a, ptr %b", body, nodes))
    end)
  end
end)

describe("f:object", function()
  local f = straight(
    "i32 %n, ptr %p, ptr byval([3 x i32]) %copy",
    [[
      %fixed = alloca [5 x i16]
      %many = alloca i64, i32 %n
      %zeroed = call ptr @calloc(i64 3, i64 7)
      %variable = alloca ptr
      %inner = getelementptr i8, ptr %fixed, i32 %n
      store ptr %inner, ptr %variable
      %again = load ptr, ptr %variable]],
    [[
      @defined = global [9 x i8] zeroinitializer
      @declared = external global [9 x i8]
      @weak = weak global [9 x i8] zeroinitializer
      declare ptr @calloc(i64, i64)]]
  )

  it("gives a size only where that is exact", function()
    local sizes = {}
    for name in ("fixed many zeroed copy p @defined @declared @weak"):gmatch "%S+" do
      local size = f:object(name).size
      sizes[#sizes + 1] = size and size:evaluate { n = 6 } or false
    end
    assert.same({ 10, 48, 21, 12, false, 9, false, false }, sizes)
  end)

  it("follows a pointer through offsets and variables", function()
    local object = f:object "again"
    assert.same({ "%fixed", "alloca", false }, { object.name, object.kind, object.escapes })
    assert.error_matches(function()
      f:object "n"
    end, "no pointer")
  end)
end)

describe("f:accesses with `all`", function()
  it("lists copies, fills and atomic updates, with their marks", function()
    local f = straight(
      "ptr %p, ptr %q, i64 %n",
      [[
        call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
        call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 3, i1 true)
        %old = atomicrmw add ptr %p, i16 1 monotonic
        %x = load volatile i32, ptr %q]],
      "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
        .. "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)"
    )
    local rows = {}
    for _, access in ipairs(f:accesses(nil, { all = true })) do
      local words = { tostring(access.address), tostring(access.length) }
      for mark in ("reads writes volatile atomic"):gmatch "%S+" do
        words[#words + 1] = access[mark] and mark or nil
      end
      rows[#rows + 1] = table.concat(words, " ")
    end
    assert.same({
      "%q %n reads",
      "%p %n writes",
      "%q 3 writes volatile",
      "%p 2 reads writes atomic",
      "%q 4 reads volatile",
    }, rows)
    assert.equal(1, #f:accesses())
  end)
end)

describe("the text of an access", function()
  it("is the source's, and is made only on request", function()
    local c = "void f(int *a, int n) { for (int i = 0; i < n; i++) a[2 * i] = 0; }"
    local f = assert(require("scev").c(c)):func "f"
    local texts = {}
    for _, access in ipairs(f:accesses()) do
      assert.is_nil(rawget(access, "text"))
      texts[#texts + 1] = not access.promoted and access.text or nil
    end
    assert.same({ "a[2*i]" }, texts)
  end)
end)

describe("f:effects", function()
  local function effects(callee)
    local f = straight(
      "ptr %p",
      "%own = alloca i16\n%r = call i32 @g(ptr %own)\n%x = load i8, ptr @global\n"
        .. "%y = load i8, ptr %own",
      "@global = global i8 0\n@other = global i8 0\ndeclare void @abort() nounwind\n" .. callee
    )
    local words = { f:effects("r").returns and "returns" or "may stay" }
    words[#words + 1] = f:effects("r", "x").writes and "global" or nil
    words[#words + 1] = f:effects("r", "y").writes and "argument" or nil
    return table.concat(words, ", ")
  end

  local function body(lines, linkage)
    return ("define %s i32 @g(ptr %%a) {\n%s\nret i32 0\n}"):format(linkage or "", lines)
  end

  local THROUGH_VARIABLE =
    "%v = alloca ptr\nstore ptr %a, ptr %v\n%b = load ptr, ptr %v\nstore i8 0, ptr %b"

  local LOSES_TRACK = "%b = select i1 true, ptr %a, ptr @other\nstore i8 0, ptr %b"
  local TERMINATE = "\ndefine void @__clang_call_terminate() {\ncall void @abort()\nunreachable\n}"
  local JUMP = "\ndeclare void @jump() nounwind memory(none)"
  local STOPS = "br i1 true, label %%l, label %%e\nl:\nstore i8 0, ptr %%a\n"
    .. "call void @%s()\nunreachable\ne:"

  for callee, expected in pairs {
    ["declare i32 @g(ptr)"] = "may stay, global, argument",
    ["declare i32 @g(ptr) memory(argmem: write) willreturn nounwind"] = "returns, argument",
    ["declare i32 @g(ptr) memory(argmem: readwrite)"] = "may stay, global, argument",
    ["declare i32 @g(ptr) memory(argmem: readwrite) nosync"] = "may stay, argument",
    ["declare i32 @g(ptr captures(none)) memory(inaccessiblemem: readwrite)"] = "may stay, global",
    [body ""] = "returns",
    [body("", "weak")] = "may stay, global, argument",
    [body(""):gsub(" {", " naked {")] = "may stay, global, argument",
    [body "store i8 0, ptr %a"] = "returns, argument",
    [body "store i8 0, ptr @other"] = "returns",
    [body "store i8 0, ptr @global"] = "returns, global",
    [body(THROUGH_VARIABLE)] = "returns, argument",
    [body "%r = call i32 @g(ptr %a)"] = "may stay, global, argument",
    [body "br label %l\nl:\nbr i1 true, label %l, label %e\ne:"] = "may stay",
    [body "br i1 true, label %l, label %e\nl:\ncall void @abort()\nunreachable\ne:"] = "may stay",
    [body "fence seq_cst"] = "returns, global",
    [body(LOSES_TRACK):gsub("ptr %%a%)", "ptr captures(none) %%a)")] = "returns, global, argument",
    [body(STOPS:format "abort")] = "may stay",
    [body "store i8 0, ptr %a\ncall void @abort() nobuiltin memory(none)"] = "may stay, argument",
    [body(STOPS:format "__clang_call_terminate") .. TERMINATE] = "may stay",
    [body(STOPS:format "jump") .. JUMP] = "may stay, argument",
  } do
    it("of " .. callee:gsub("\n", "; "), function()
      assert.equal(expected, effects(callee))
    end)
  end

  it("counts what a callee reads just before it ends the program", function()
    local function reads(status)
      local f = straight(
        "ptr %p",
        "%r = call i32 @g(ptr %p)\n%x = load i32, ptr %p",
        "declare void @exit(i32)\n"
          .. body(
            ("br i1 true, label %%l, label %%e\nl:\n%%status = %s\n"):format(status)
              .. "call void @exit(i32 %status)\nunreachable\ne:"
          )
      )
      return f:effects("r", "x").reads
    end
    assert.same({ true, false }, { reads "load i32, ptr %a", reads "add i32 0, 1" })
  end)

  it("lets a stream write the program's memory, where the module can open such a one", function()
    local function writes(module)
      return straight(
        "ptr %stream",
        "%r = call i32 @fflush(ptr %stream)\n%x = load i64, ptr @size",
        "@size = global i64 0\ndeclare i32 @fflush(ptr)\n" .. module
      ):effects("r", "x").writes
    end
    assert.same({ false, true }, { writes "", writes "declare ptr @open_memstream(ptr, ptr)" })
    local SETS = [[
      declare void @setbuf(ptr, ptr)
      define void @set(ptr %%stream) {
        call void @setbuf(ptr %%stream, ptr %s)
        ret void
      }]]
    assert.is_false(writes(SETS:format "null"))
    assert.is_true(writes(SETS:format "@size"))
    assert.is_true(writes(SETS:format "null" .. "\n@setter = global ptr @setbuf"))
  end)

  local ALLOCATES = "%own = call ptr @malloc(i64 8)\ncall void @keep(ptr %own)\n"
  local FIELD = "%field = getelementptr %struct.FILE, ptr %own, i32 0, i32 1"
  for name, case in pairs {
    ["a global FILE"] = { true, "", "@own = global %struct.FILE zeroinitializer" },
    ["a FILE in a structure"] = { true, "", "%wrapper = type { i32, %struct.FILE }" },
    ["a local FILE"] = { true, "%own = alloca %struct.FILE\ncall void @keep(ptr %own)" },
    ["an allocation that it passes as a stream"] = {
      true,
      ALLOCATES .. "call i32 @fgetc(ptr %own)",
    },
    ["an allocation with a stream's field"] = { true, ALLOCATES .. FIELD },
    ["an allocation with a stream's tag"] = {
      true,
      ALLOCATES .. "store i32 0, ptr %own, !tbaa !21",
    },
    ["another allocation"] = { false, ALLOCATES .. "store i32 0, ptr %own, !tbaa !13" },
    ["only the library's FILE"] = {
      false,
      "%own = load ptr, ptr @stdin\n" .. FIELD,
      "@stdin = external global ptr\n@_stdin = external global %struct.FILE",
    },
  } do
    it(
      ("lets a stream write %s variable of a module with %s"):format(case[1] and "a" or "no", name),
      function()
        local f = straight(
          "ptr %stream",
          case[2] .. "\n%r = call i32 @skip(ptr %stream)\n%x = load i64, ptr @buffer",
          [[
        %struct.FILE = type { i32, i32 }
        @buffer = global i64 0
        !20 = !{!"FILE", !2, i64 0, !2, i64 4}
        !21 = !{!20, !2, i64 0}
        declare ptr @malloc(i64)
        declare void @keep(ptr)
        declare i32 @fgetc(ptr)
        define i32 @skip(ptr %a) {
          %c = call i32 @fgetc(ptr %a)
          ret i32 %c
        }
        ]] .. (case[3] or "")
        )
        assert.equal(case[1], f:effects("r", "x").writes)
      end
    )
  end

  it("lets random write the program's memory, where the module can place its state", function()
    local function writes(module)
      return straight(
        "",
        "%r = call i64 @random()\n%x = load i64, ptr @state",
        "@state = global i64 0\ndeclare i64 @random()\n" .. module
      ):effects("r", "x").writes
    end
    assert.same({ false, true }, { writes "", writes "declare ptr @initstate(i32, ptr, i64)" })
  end)

  for name, case in pairs {
    ["the result of fopen"] = { "fopen", "fgetc", true },
    ["the result of fopen, in a callee that does not keep it"] = { "fopen", "skip", true },
    ["a restrict argument"] = { false, "fgetc", true },
    ["a restrict argument, in a callee that does not keep it"] = { false, "skip", true },
    ["a result of malloc that is passed as one"] = { "malloc", "fgetc", true },
    ["no other result of malloc"] = { "malloc", "keep", false },
  } do
    it("lets a stream be " .. name, function()
      local source, callee, writes = table.unpack(case)
      local f = straight(
        source and "" or "ptr noalias %stream",
        (source and ("%%stream = call ptr @%s(i64 8)\n"):format(source) or "")
          .. ("%%r = call i32 @%s(ptr %%stream)\n%%x = load i32, ptr %%stream"):format(callee),
        [[
        declare noalias ptr @fopen(i64)
        declare noalias ptr @malloc(i64)
        declare i32 @fgetc(ptr captures(none))
        @kept = global ptr null
        declare i32 @getchar()
        define i32 @keep(ptr %a) {
          store ptr %a, ptr @kept
          %c = call i32 @getchar()
          ret i32 %c
        }
        define i32 @skip(ptr captures(none) %a) {
          %c = call i32 @fgetc(ptr %a)
          ret i32 %c
        }]]
      )
      assert.equal(writes, f:effects("r", "x").writes)
    end)
  end

  it("lets the operator delete be one that another module defines", function()
    local function effects_of(name)
      local f = straight(
        "ptr noalias %p",
        ("%%r = call i32 @%s(ptr %%p) builtin\n%%x = load i32, ptr @live"):format(name),
        ("@live = global i32 0\ndeclare i32 @%s(ptr)"):format(name)
      )
      return { writes = f:effects("r", "x").writes, returns = f:effects("r").returns }
    end
    assert.same({ writes = true, returns = true }, effects_of "_ZdlPv")
    assert.same({ writes = false, returns = true }, effects_of "free")
  end)

  it("lets printf write an argument only for %n", function()
    local function writes(format, qualifier)
      local module = '@s = %s constant [%d x i8] c"%s\\00"\ndeclare i32 @printf(ptr, ...)'
      local f = straight(
        "",
        "%a = alloca i32\n%r = call i32 (ptr, ...) @printf(ptr @s, ptr %a)\n%x = load i8, ptr %a",
        module:format(qualifier or "", #format + 1, format)
      )
      return f:effects("r", "x").writes
    end
    assert.same({ false, false, true }, { writes "%s\n", writes "%%n %fn", writes "a%hhn" })
    assert.is_true(writes("%s", "externally_initialized"))
  end)

  it("lets snprintf read errno only for %m", function()
    local function reads(format)
      return straight(
        "ptr %errno",
        "%a = alloca i64\n%r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %a, i64 8, ptr @s)\n"
          .. "%x = load i32, ptr %errno",
        ('@s = constant [3 x i8] c"%s\\00"\ndeclare i32 @snprintf(ptr, i64, ptr, ...)'):format(
          format
        )
      ):effects("r", "x").reads
    end
    assert.same({ false, true }, { reads "am", reads "%m" })
  end)

  it("lets a callee in which null is valid write there, through a choice of pointers", function()
    local function second(attribute)
      local f = support.loop {
        module = "declare i8 @get(ptr) memory(argmem: read) null_pointer_is_valid\n"
          .. ("define void @set(ptr %%a) %s {\nstore i8 1, ptr %%a\nret void\n}"):format(attribute),
        arguments = "ptr %p, i1 %c",
        entry = [[
          %own = alloca i8
          %choice = select i1 %c, ptr null, ptr %own
          %a = call i8 @get(ptr null)
          call void @set(ptr %choice)
          %b = call i8 @get(ptr null)]],
      }
      return tostring(f:expr "b")
    end
    assert.same({ "%a", "%b" }, { second "", second "null_pointer_is_valid" })
  end)
end)

describe("a static whose address is kept in a variable", function()
  -- The innermost loop of a nest sets the variable, and a later loop stores through it.
  local function bounded_by_static(depth)
    local nest = {}
    for level = 1, depth do
      local inner = level < depth and "head" .. level + 1 or "set"
      local outer = level > 1 and "head" .. level - 1 or "start"
      local block = "headLEVEL:\n%goLEVEL = call i1 @go()\nbr i1 %goLEVEL, label %IN, label %OUT"
      nest[level] = block:gsub("%u%u+", { LEVEL = level, IN = inner, OUT = outer })
    end
    return support.func(([[
      @g = internal global i8 0
      declare i1 @go()
      define void @f() {
      entry:
        %variable = alloca ptr
        store ptr null, ptr %variable
        br label %head1
      NEST
      set:
        store ptr @g, ptr %variable
        br label %headDEPTH
      start:
        store i8 10, ptr @g
        br label %loop
      loop:
        %i = phi i8 [ 0, %start ], [ %next, %loop ]
        %p = load ptr, ptr %variable
        store i8 3, ptr %p
        %n = load i8, ptr @g
        %next = add i8 %i, 1
        %more = icmp ult i8 %i, %n
        br i1 %more, label %loop, label %exit
      exit:
        ret void
      }]]):gsub("%u%u+", { NEST = table.concat(nest, "\n"), DEPTH = depth }))
  end

  it("is written through it, however many passes the phis of the variable take", function()
    for _, depth in ipairs { 2, 14, 20 } do
      assert.equal("%n", tostring(bounded_by_static(depth):expr "n"))
    end
  end)
end)

describe("an internal alias", function()
  it("names memory that a callee may write", function()
    for _, written in ipairs { "@alias", "@g" } do
      local f = support.loop {
        module = "@g = internal global i8 9\n@alias = internal alias i8, ptr @g\n"
          .. ("define void @shrink() {\nstore i8 2, ptr %s\nret void\n}"):format(written),
        bound = "%n = load i8, ptr @alias",
        body = "call void @shrink()",
      }
      assert.equal(1, #f:writers("n", "loop"))
      assert.same({}, f:check({ budget = 5000 }).refuted)
    end
  end)
end)
