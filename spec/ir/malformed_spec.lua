local scev = require "scev"

-- In each text, `§` stands where the message must point.
local function refuses(marked, message)
  it(("says %q"):format(message), function()
    local before = marked:match "^(.-)§"
    local line = select(2, before:gsub("\n", "")) + 1
    local column = utf8.len(before:match "[^\n]*$") + 1
    local module, actual = scev.read(marked:gsub("§", ""), "in.ll")
    assert.is_nil(module)
    assert.are.equal(("in.ll:%d:%d: %s"):format(line, column, message), actual)
  end)
end

local function refuses_body(body, message, rest)
  local header = "define i32 @f(i32 %a, i1 %c, ptr %p) {\nentry:\n"
  refuses(header .. body .. "\nret i32 0\n}\n" .. (rest or ""), message)
end

describe("the reader, on a syntax error,", function()
  refuses("§int main() {}", "expected a function, a global, a type or metadata, found 'int'")
  refuses("§%x = add i32 1, 2", "an instruction must be inside a function")
  refuses("define void @f() {\nret void§\n", "expected an instruction, found the end of the file")
  refuses('@s = constant [1 x i8] c§"a\n', "this string never ends")
  refuses('@"é" = global i8 §?', "expected a value, found '?'")
  refuses(
    "@g = global i8 0 §\0",
    "expected a function, a global, a type or metadata, found the byte 0x00"
  )
  refuses('target datalayout = §"p:0:8"', "malformed data layout")
  refuses(
    '@g = global i8 0\ntarget datalayout = §"e"',
    "the data layout must come before types, globals and functions"
  )
  refuses("§\27[1mdefine", "this is a terminal's colour code; save the text without them")
  refuses("define§\u{A0}void", "this is a no-break space; use an ordinary one")
  refuses("!0 = !§{!1", "this bracket is never closed")
  refuses_body("%x = §ad i32 %a, 1", "expected an instruction, found 'ad'")
  refuses_body("%x = add i32 %a §1", "expected ',', found '1'")
  refuses_body("%x = icmp §lt i32 %a, 1", "expected a comparison, such as eq or slt, found 'lt'")
  refuses_body(
    "%x = load i32, ptr %p, align §3",
    "an alignment must be a power of two, up to 2^32"
  )
  refuses_body(
    "%caf§é = add i32 %a, 1",
    "expected '=', found a character that is not ASCII (a name that has one needs quotes)"
  )
  refuses("§BC\xC0\xDE\x35\x14", "this is LLVM bitcode; turn it into text with llvm-dis")
  refuses("§\xFF\xFE;\0", "this text is in UTF-16; save it as UTF-8")
end)

describe("the reader, on a bad name,", function()
  refuses_body("%x = add i32 §%y, %z", "undefined value %y")
  refuses_body("br label §%nowhere\nnext:", "undefined block %nowhere")
  refuses_body("§%a = add i32 1, 1", "%a is defined twice")
  refuses_body("br label %b\nb: br label %b\n§b:", "%b is defined twice")
  refuses_body("br label %a\n§a:", "%a names both a block and a value")
  refuses_body(
    "%1 = add i32 1, 1\n§%0 = add i32 1, 1",
    "numbers must rise: this one must be at least %2"
  )
  refuses_body("§%x = store i32 1, ptr %p", "this instruction has no result to name")
  refuses("declare void @f()\n§@f = global i8 0", "@f is defined twice")
  refuses("%T = type {}\n§%T = type {}", "the type %T is defined twice")
  refuses("!0 = !{}\n§!0 = !{}", "!0 is defined twice")
end)

describe("the reader, on a type mismatch,", function()
  refuses_body("%x = add i64 §%a, 1", "%a has the type i32, but is used as i64")
  refuses_body("%x = add i8 §%y, 1\n%y = add i32 1, 1", "%y has the type i32, but is used as i8")
  refuses_body("§%x = add ptr %p, %p", "add needs integers, not ptr")
  refuses_body("§%x = xor nsw i32 %a, 1", "xor cannot be nsw")
  refuses_body("§%x = zext i32 %a to i8", "zext cannot turn i32 into i8")
  refuses_body("§%x = bitcast ptr %p to i64", "bitcast cannot turn ptr into i64")
  refuses_body("§%x = select i1 %c, i32 1, i8 2", "select needs i32, not i8")
  refuses_body("§%x = load i32, i32 %a", "load needs a pointer, not i32")
  refuses_body("§%x = getelementptr {i8}, ptr %p, i32 0, i32 1", "1 names no part of { i8 }")
  refuses_body(
    "§%x = getelementptr i8, ptr %p, i32 0, i32 1",
    "getelementptr needs an aggregate for each index, not i8"
  )
  refuses_body("§%x = alloca %T", "the type %T has no size", "%T = type opaque")
  refuses_body("§br i32 %a, label %b, label %b\nb:", "br needs i1, not i32")
  refuses_body("ret §i8 0\nb:", "the function returns i32, not i8")
  refuses_body("store ptr §1, ptr %p", "an integer cannot have the type ptr")
  refuses_body("call void (i8) %p(§i32 1)", "this argument has the type i32, but i8 is needed")
  refuses_body("call void (i8) %p(§)", "too few arguments for void (i8)")
  refuses_body(
    "%x = load i32, ptr %p, §!range !{i8 0, i8 1}",
    "a range of i8 does not suit the type i32"
  )
  refuses_body(
    "switch i32 %a, label %b [i32 1, label %b §i32 1, label %b]\nb:",
    "the case 1 is listed twice"
  )
  refuses("@g = global [2 x i8] §[i8 1]", "too few elements for [2 x i8]")
  refuses('@g = global [2 x i8] §c"abc"', "this string has the type [3 x i8], not [2 x i8]")
  refuses("@g = global i8 §add (i8 1)", "add takes 2 operands")
  refuses("§%T = type { i8, %T }", "the type %T contains itself")
end)

describe("the reader, on bad flow,", function()
  local diamond =
    "br i1 %c, label %left, label %join\nleft:\n%x = add i32 %a, 1\nbr label %join\njoin:\n"
  refuses_body(diamond .. "%y = add i32 1, §%x", "the definition of %x does not dominate this use")
  refuses_body("%y = add i32 §%y, 1", "the definition of %y does not dominate this use")
  refuses_body(
    diamond .. "%y = phi i32 [§%x, %entry], [0, %left]",
    "the definition of %x does not dominate this use"
  )
  refuses_body(
    "%x = invoke i32 %p() to label %good unwind label %bad\nbad: ret i32 §%x\ngood:",
    "the definition of %x does not dominate this use"
  )
  refuses_body(diamond .. "§%y = phi i32 [%x, %left]", "this phi lacks an entry for %entry")
  refuses_body(diamond .. "%y = phi i32 [0, §%join]", "%join is not a predecessor of %join")
  refuses_body(
    diamond .. "%y = phi i32 [0, §%left], [0, %left]",
    "this phi has more entries for %left than it has edges to %join"
  )
  refuses_body(
    "br i1 %c, label %b, label %b\nb:\n§%y = phi i32 [0, %entry], [1, %entry]",
    "this phi has two values for %entry"
  )
  refuses_body(
    diamond .. "%z = add i32 1, 1\n§%y = phi i32 [0, %left], [1, %entry]",
    "a phi must be at the start of its block"
  )
  refuses_body("br label §%entry\nb:", "nothing may branch to the entry block %entry")
  refuses_body(
    "%x = add i32 1, 1\n§b:",
    "the block %entry must end with a terminator, such as br or ret"
  )

  it("allows any order of uses where nothing is reachable", function()
    assert(scev.read "define void @f() {\nret void\ndead:\n%x = add i8 %x, 1\nbr label %dead\n}")
  end)
end)

describe("the reader, past a limit,", function()
  local deep = "types and constants may be nested at most 200 deep"
  refuses("@g = global " .. ("{"):rep(200) .. "§" .. ("{"):rep(100000), deep)
  refuses("@g = global i8 " .. ("add (i8 "):rep(200) .. "§" .. ("add (i8 "):rep(100000), deep)
  refuses("@g = global §i8388609 0", "an integer type has from 1 to 8388608 bits")
  refuses_body("§%99999999999 = add i32 1, 1", "the number in this name is too large")

  it("refuses a file that is too large without reading it", function()
    local path = os.tmpname()
    local file = assert(io.open(path, "wb"))
    assert(file:seek("set", 1 << 30) and file:write "\n" and file:close())
    local _, message = scev.load(path)
    os.remove(path)
    assert.are.equal(path .. ":1:1: the text is larger than the limit of 1 GiB", message)
  end)

  it("takes integers that are too wide to analyse", function()
    assert(scev.read "define i9000 @f(i9000 %a) {\n%b = add i9000 %a, -5\nret i9000 %b\n}")
  end)

  it("takes a long chain of structures inside each other", function()
    local lines = { "%t20001 = type { i8 }" }
    for i = 1, 20000 do
      lines[i + 1] = ("%%t%d = type { %%t%d }"):format(i, i + 1)
    end
    assert(scev.read(table.concat(lines, "\n")))
  end)
end)

describe("the reader, on a bad index into a structure,", function()
  local function refuses_index(index, message)
    refuses_body(("§%%x = getelementptr { i8, i8 }, ptr %%p, i64 0, %s"):format(index), message)
  end
  refuses_index("i1 1", "getelementptr needs an i32 to select a field, not i1")
  refuses_index("i64 0", "getelementptr needs an i32 to select a field, not i64")
  refuses_index("i32 -1", "-1 names no part of { i8, i8 }")
  refuses_index("i32 %a", "%a names no part of { i8, i8 }")
  refuses_index("<2 x i32> <i32 0, i32 1>", "<i32 0, i32 1> names no part of { i8, i8 }")
  refuses_body(
    "§%x = getelementptr %T, ptr %p, i64 0, i32 1",
    "1 names no part of %T",
    "%T = type { i8 }"
  )
end)

describe("the reader, on a global whose size is not fixed,", function()
  refuses(
    "§@g = constant <vscale x 4 x i32> splat (i32 1)",
    "a global cannot have a scalable type"
  )
end)

describe("an intrinsic with a signature that it cannot have", function()
  for _, call in ipairs {
    "{ i8, <2 x i1> } @llvm.uadd.with.overflow(i8 %x, i8 1)",
    "{ <2 x i8>, i1 } @llvm.uadd.with.overflow(<2 x i8> zeroinitializer, <2 x i8> zeroinitializer)",
    "<4 x i8> @llvm.scmp(<2 x i8> zeroinitializer, <2 x i8> zeroinitializer)",
    "<2 x i8> @llvm.vscale()",
    "ptr @llvm.ptrmask(ptr %p, i8 3)",
  } do
    it("has an unknown result: " .. call, function()
      local text = "define void @f(i8 %%x, ptr %%p) {\n%%r = call %s\nret void\n}"
      local run = assert(scev.read(text:format(call))):func("f"):run(1, { 0 })
      assert.equal("returned", run.outcome)
      local first = run.values["%r"]
      while type(first) == "table" do
        first = first[1]
      end
      assert.equal("unknown", first)
    end)
  end
end)
