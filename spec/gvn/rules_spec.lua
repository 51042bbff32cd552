-- Each rule is run against the interpreter, on every input at small widths, poison included.
local compare = require "spec.gvn.compare"
local scev = require "scev"
local shell = require "spec.support.shell"

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    list[#list + 1] = word
  end
  return list
end

local BINARY = words "add sub mul udiv sdiv urem srem shl lshr ashr and or xor"
local COMPARISONS = words "eq ne ult ule ugt uge slt sle sgt sge"

local function all_inputs(width)
  local values, runs = { "poison" }, {}
  for value = 0, (1 << width) - 1 do
    values[#values + 1] = value
  end
  for _, x in ipairs(values) do
    for _, y in ipairs(values) do
      runs[#runs + 1] = { x, y }
    end
  end
  return runs
end

local INPUTS = { all_inputs(1), all_inputs(2), all_inputs(3) }
local PRELUDE = [[
@table = constant [2 x i8] c"\05\07"
declare i2 @llvm.smax.i2(i2, i2)
]]

describe("the rules", function()
  local fired = {}

  -- `body` computes %r from %x and %y, whose type it calls iN. Returns the rule that gave %r.
  local function check(width, type, body)
    local text = ("%sdefine %s @f(iN %%x, iN %%y) {\n%s\nret %s %%r }")
      :format(PRELUDE, type, body, type)
      :gsub("iN", "i" .. width)
    local module <close> = assert(scev.read(text))
    local rule
    for _, value in ipairs(module:func("f"):gvn().values) do
      rule = value.name == "%r" and value.rule or rule
    end
    if rule then
      fired[rule] = true
      compare.behaviour(text, INPUTS[width])
    end
    return rule
  end

  it("hold for one operation", function()
    for width = 1, 3 do
      local operands = { "%x", 0, 1, -1, width == 3 and 3 or nil, width > 1 and -2 or nil }
      for _, opcode in ipairs(BINARY) do
        for _, left in pairs(operands) do
          for _, right in pairs(operands) do
            check(width, "iN", ("%%r = %s iN %s, %s"):format(opcode, left, right))
          end
        end
        check(width, "iN", ("%%r = %s iN %%x, poison"):format(opcode))
      end
    end
  end)

  it("hold for an operation on another", function()
    for _, inner in ipairs(words "add sub and or xor lshr urem") do
      for _, operands in ipairs { "%x, %y", "%y, %x", "%x, 1", "%x, -1", "%x, 2" } do
        for _, outer in ipairs(words "add sub and or xor") do
          for _, others in ipairs { "%a, %x", "%x, %a", "%a, 1", "%a, -1", "%a, -2" } do
            local body = ("%%a = %s iN %s\n%%r = %s iN %s"):format(inner, operands, outer, others)
            check(2, "iN", body)
          end
        end
      end
    end
  end)

  it("hold for comparisons", function()
    -- stylua: ignore
    local lefts = {
      "and iN %x, 2", "urem iN %x, 3", "lshr iN %x, 2", "zext i1 %b to iN", "sext i1 %b to iN",
      "add iN 1, 2",
    }
    for _, comparison in ipairs(COMPARISONS) do
      for _, left in ipairs(lefts) do
        for _, right in ipairs { "%a", 0, 1, 2, 3, -1 } do
          local body = "%%b = trunc iN %%x to i1\n%%a = %s\n%%r = icmp %s iN %%a, %s"
          check(3, "i1", body:format(left, comparison, right))
        end
      end
      check(1, "i1", ("%%r = icmp %s i1 %%x, false"):format(comparison))
      check(1, "i1", ("%%r = icmp %s i1 true, %%x"):format(comparison))
    end
  end)

  it("hold for a comparison under another", function()
    local body = [[
      %%c = icmp %s iN %s
      br i1 %%c, label %%yes, label %%no
      no: ret i1 false
      yes: %%r = icmp %s iN %s]]
    for _, known in ipairs(COMPARISONS) do
      for _, wanted in ipairs(COMPARISONS) do
        for _, pair in ipairs {
          { "%x, %y", "%x, %y" },
          { "%x, %y", "%y, %x" },
          { "%x, 1", "%x, -2" },
          { "%x, 1", "0, %x" },
        } do
          check(2, "i1", body:format(known, pair[1], wanted, pair[2]))
        end
      end
    end
    assert.equal("predicate", check(2, "i1", body:format("slt", "%x, %y", "ne", "%y, %x")))
    assert.is_nil(check(2, "i1", body:format("slt", "%x, %y", "ult", "%x, %y")))
  end)

  it("hold for casts, choices, addresses and aggregates", function()
    local inserted = [[
      %a = insertvalue {iN, {iN, iN}} poison, iN %x, 1, 0
      %b = insertvalue {iN, {iN, iN}} %a, iN %y, 1, 1
    ]]
    -- stylua: ignore
    for _, case in ipairs {
      { "fold-constants", 2, "iN", "%r = call i2 @llvm.smax.i2(i2 -1, i2 1)" },
      { "fold-constants", 2, "i8", "%r = sext i2 -2 to i8" },
      { "cast-null", 2, "i64", "%r = ptrtoint ptr null to i64" },
      { "cast-back", 3, "iN", "%a = sext iN %x to i9\n%r = trunc i9 %a to iN" },
      { false, 3, "i4", "%a = sext iN %x to i9\n%r = trunc i9 %a to i4" },
      { "cast-back", 2, "iN", "%r = bitcast iN %x to iN" },
      { "mask-keeps-all", 3, "i8", "%a = zext iN %x to i8\n%r = and i8 %a, 23" },
      { false, 3, "i8", "%a = zext iN %x to i8\n%r = and i8 %a, 11" },
      { "alloca-is-not-null", 1, "i1", "%a = alloca i8\n%r = icmp eq ptr null, %a" },
      { "select-known", 2, "iN", "%r = select i1 false, iN %x, iN %y" },
      { "select-same", 1, "iN", "%r = select i1 %y, iN %x, iN %x" },
      { "select-condition", 1, "i1", "%r = select i1 %x, i1 %x, i1 false" },
      { false, 1, "i1", "%r = select i1 %x, i1 false, i1 true" },
      { "zero-offset", 1, "ptr", "%r = getelementptr [2 x i8], ptr @table, i8 0, i8 0" },
      { "extract-inserted", 2, "iN", inserted .. "%r = extractvalue {iN, {iN, iN}} %b, 1, 0" },
      { false, 2, "{iN, iN}", inserted .. "%r = extractvalue {iN, {iN, iN}} %b, 1" },
      { "constant-memory", 1, "i8", "%r = load i8, ptr getelementptr (i8, ptr @table, i8 1)" },
      { "freeze-defined", 2, "iN", "%r = freeze iN 1" },
      { false, 2, "iN", "%r = freeze iN %x" },
    } do
      assert.equal(case[1], check(case[2], case[3], case[4]) or false, case[4])
    end
  end)

  it("have all been run above, and are all documented", function()
    local source = shell.read "csrc/gvn/rules.c" .. shell.read "csrc/gvn/rules_arithmetic.c"
    local page, count = shell.read "docs/gvn.md", 0
    for rule in source:gmatch '{"([%l-]+)", IR_' do
      assert.is_true(fired[rule], rule)
      assert.is_truthy(page:find("`" .. rule .. "`", 1, true), rule)
      count = count + 1
    end
    assert.is_true(count > 20)
  end)
end)
