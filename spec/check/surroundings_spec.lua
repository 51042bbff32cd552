-- What the checker does with memory, calls and classes: each test must be able to refute.

local core = require "scev.core"
local judges = require "scev.check.judges"
local reports = require "spec.check.reports"
local scev = require "scev"

local function refutations(text, name, opcode, expression)
  local claims = reports.value(name, opcode, expression)
  return assert(assert(scev.read(text)):func("f"):check { claims = claims, inputs = 400 }).refuted
end

describe("a claim that two loads are equal", function()
  local function across(statement, rest, tag)
    local text = "define void @f(ptr %%p, ptr %%q) {\n%%a = load i8, ptr %s\n%s\n"
      .. "%%b = load i8, ptr %s\nret void\n}\n%s"
    local place = tag or "%p"
    return refutations(text:format(place, statement, place, rest or ""), "%b", "load", "%a")
  end
  local TAGS = '!0 = !{!"root"}\n!1 = !{!"one", !0, i64 0}\n!2 = !{!"other", !0, i64 0}\n'
    .. "!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}"

  it("is refuted by a store through another argument, unless their tags keep them apart", function()
    assert.equal(1, #across("store i8 77, ptr %q, !tbaa !3", TAGS, "%p, !tbaa !3"))
    assert.same({}, across("store i8 77, ptr %q, !tbaa !4", TAGS, "%p, !tbaa !3"))
  end)

  it("is refuted by an argument that points to a global, unless that is internal", function()
    local found = across("store i8 77, ptr %q", "@g = global i8 0", "@g")
    assert.equal("@g", found[1].arguments[2].value)
    assert.same({}, across("store i8 77, ptr %q", "@g = internal global i8 0", "@g"))
  end)

  it("is refuted by a call just where that may write", function()
    for declaration, count in pairs {
      ["@g(ptr)"] = 1,
      ["@g(ptr) memory(argmem: write)"] = 1,
      ["@g(ptr readonly)"] = 0,
      ["@g(ptr) memory(read)"] = 0,
    } do
      assert.equal(count, #across("call void @g(ptr %p)", "declare void " .. declaration))
    end
    assert.equal(1, #across("call void @h()", "declare void @h()\n@g = global i8 0", "@g"))
  end)
end)

describe("a claim that two calls of strlen are equal", function()
  it("is refuted just if the string changes between them", function()
    for statement, count in pairs { [""] = 0, ["store i8 77, ptr %p"] = 1 } do
      local text = "define void @f(ptr %%p) {\n%%a = call i64 @strlen(ptr %%p)\n%s\n"
        .. "%%b = call i64 @strlen(ptr %%p)\nret void\n}\ndeclare i64 @strlen(ptr)"
      assert.equal(count, #refutations(text:format(statement), "%b", "call", "%a"))
    end
  end)
end)

-- Tries the claims that a judge makes of one function on the runs of another.
local function transplanted(judge, text, from, to)
  local claims = require(judge)(assert(scev.read(text)):func("f"):analysis())
  local reasons = {}
  for index, other in ipairs { text, (text:gsub(from, to)) } do
    local list <close> = core.no_claims(assert(scev.read(other)):func "f")
    local trial = judges.try(list, claims, { inputs = 60, steps = 3000, budget = 1e6, seed = 0 })[1]
    assert.is_true(trial.tested)
    reasons[index] = trial.counterexample and trial.counterexample.reason or "held"
  end
  return table.unpack(reasons)
end

describe("the class of a variable", function()
  local function loop_with(type, start, update)
    local line = "%%0\n  %%%%x = phi %s [ %s, %%%%entry ], [ %%%%y, %%%%loop ]"
    return (
      reports.COUNT_UP:gsub("\nloop:", line:format(type, start)):gsub("  %%next = ", function(rest)
        return update .. "\n" .. rest
      end)
    )
  end

  for name, case in pairs {
    monotonic = {
      "i8",
      "0",
      "%z = xor i8 %i, %n\n%y = call i8 @llvm.smax.i8(i8 %x, i8 %z)",
      "smax",
      "smin",
      "goes from",
    },
    periodic = {
      "i8",
      "0",
      "%z = add i8 %x, 1\n%y = urem i8 %z, 3",
      "z, 3",
      "z, 4",
      "after 3 more",
    },
    float = { "float", "0.0", "%y = fadd float %x, 0.5", "0%.5", "0.25", "the run has 0.25" },
  } do
    it("is tested against the values of a run: " .. name, function()
      local type, start, update, from, to, reason = table.unpack(case)
      local text = loop_with(type, start, update):gsub("icmp ne i8 %%i, %%n", "icmp ne i8 %%i, 20")
      local own, other = transplanted("scev.check.variables", text, from, to)
      assert.equal("held", own)
      assert.matches(reason, other, 1, true)
    end)
  end
end)

describe("a list of assumptions", function()
  local JUDGE = "scev.check.assumptions"

  -- What `check` says once the count of the function's loop has lost its list.
  local function without_list(text)
    local f = assert(scev.read(text)):func "f"
    local analysis = f:analysis()
    local real = analysis:loops()[1]
    local function with(object, fields)
      return setmetatable(fields, { __index = object })
    end
    local loop = with(real, {})
    function loop.count()
      return with(real:count(), { assumptions = {} })
    end
    local claims = require(JUDGE) {
      loops = function()
        return { loop }
      end,
    }
    local list <close> = core.no_claims(f)
    local trial =
      judges.try(list, claims, { inputs = 128, steps = 3000, budget = 1e6, seed = 0 })[1]
    assert.same({}, f:check().refuted)
    return trial.counterexample and trial.counterexample.reason or trial.tested and "held"
  end

  local function counting(flag, test)
    return (reports.COUNT_UP:gsub("add i8", "add " .. flag .. " i8"):gsub("ne i8 %%i, %%n", test))
  end

  it("may be empty where no flag is needed", function()
    assert.equal("held", without_list(counting("nsw", "slt i8 %%i, %%n")))
  end)

  it("is refuted if it leaves out an overflow", function()
    local text = counting("nsw", "slt i8 %%next, %%n"):gsub("%%i, 1", "%%i, 50")
    assert.matches("but the run's count is", without_list(text))
  end)

  it("is refuted if it leaves out that the loop must end", function()
    local text = counting("", "ne i8 %%i, %%n"):gsub("%%i, 1", "%%i, 2")
    assert.matches("never ends", without_list((text:gsub("%) {", ") mustprogress {"))))
  end)
end)

describe("the condition of an assumption", function()
  it("is tested in runs where the loop may wrap and be endless", function()
    local text = reports.COUNT_UP
      :gsub("add i8 %%i, 1", "add nsw i8 %%i, 1")
      :gsub("icmp ne i8 %%i, %%n", "icmp sle i8 %%next, %%n")
    local own, other =
      transplanted("scev.check.assumptions", text, "nsw i8 %%i, 1", "nsw i8 %%i, 0")
    assert.equal("held", own)
    assert.matches("never ends", other)
  end)
end)
