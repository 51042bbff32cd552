local scev = require "scev"
local shell = require "spec.support.shell"

local function instructions(module)
  local list = {}
  for _, f in ipairs(module:funcs()) do
    for _, block in ipairs(f:blocks()) do
      table.move(block.instructions, 1, #block.instructions, #list + 1, list)
    end
  end
  return list
end

local function printed(text)
  local lines = {}
  for index, instruction in ipairs(instructions(assert(scev.read(text)))) do
    lines[index] = instruction.text
  end
  return lines
end

local function in_function(body, rest)
  return ("define void @f(i32 %%a, ptr %%p) {\n%s\nret void\n}\n%s"):format(body, rest or "")
end

local function sample(name)
  return shell.read("spec/ir/samples/" .. name)
end

describe("the reader", function()
  for _, path in ipairs(shell.list("spec/ir/samples", "%.ll$")) do
    local text = shell.read(path)

    it("gives " .. path .. " back unchanged", function()
      assert.are.equal(text, assert(scev.load(path)):text())
    end)

    it("reads " .. path .. " alike however it was saved", function()
      local expected = printed(text)
      assert.are.same(expected, printed((text:gsub("\n", "\r\n"))))
      assert.are.same(expected, printed((text:gsub("\n", "\r"))))
      assert.are.same(expected, printed("\u{FEFF}" .. text))
      assert.are.same(expected, printed((text:gsub("\n$", ""))))
      assert.are.same(expected, printed((text:gsub("\n +", "\n\t"):gsub(" = ", "\t=\t"))))
      assert.are.same(expected, printed((text:gsub("\n", ' ; é) !77 "\n\n'))))
    end)

    it("answers every beginning of " .. path .. " with a module or a place", function()
      for length = 0, #text do
        local module, message = scev.read(text:sub(1, length), "cut")
        assert(module or message:find "^cut:%d+:%d+: %S", message)
      end
    end)
  end

  it("prints each instruction as LLVM spells it", function()
    local text = sample "instructions.ll"
    local seen = {}
    for _, instruction in ipairs(instructions(assert(scev.read(text)))) do
      seen[instruction.opcode] = true
      if instruction.opcode ~= "switch" then
        assert(text:find("\n  " .. instruction.text .. "\n", 1, true), instruction.text)
      end
    end
    assert.is_true(seen.callbr and seen.shufflevector and seen.ptrtoaddr)
  end)

  it("reads typed pointers and unnamed values", function()
    local lines = printed(sample "old.ll")
    assert.are.equal(
      "%2 = getelementptr inbounds %struct.list, ptr %list, i64 0, i32 1, i64 %i",
      lines[4]
    )
    assert.are.equal("%3 = load i32, ptr %2, align 4", lines[5])
    assert.are.equal("%4 = add nsw i32 %total, %3", lines[6])
    assert.are.equal("%q = getelementptr inbounds i32, ptr %p, i64 1", lines[12])
    assert.are.equal(
      "%w = add i32 %v, select (i1 icmp eq (ptr @format, ptr null), i32 1, i32 2)",
      lines[15]
    )
  end)

  for written, expected in pairs {
    ["%x=add nsw  nuw i32 %a,4294967295"] = "%x = add nuw nsw i32 %a, -1",
    ["%x = and i1 1, 0"] = "%x = and i1 true, false",
    ["%x = add i32 zeroinitializer, u0x1F"] = "%x = add i32 0, 31",
    ["%x = add i32 -0, 007"] = "%x = add i32 0, 7",
    ["%x = load i64, ptr %p"] = "%x = load i64, ptr %p, align 4",
    ["%x = alloca i64, i32 1"] = "%x = alloca i64, align 8",
    ["%x = alloca {i8,[2 x i16]}"] = "%x = alloca { i8, [2 x i16] }, align 8",
    ['%"x" = add i32 %"\\61", 1'] = "%x = add i32 %a, 1",
    ['%"é" = add i32 %a, 1'] = '%"\\C3\\A9" = add i32 %a, 1',
    ["%x$y = add i32 %a, 1"] = '%"x$y" = add i32 %a, 1',
    ["%x = call i32 %p ( i32 %a,i8 1 ) nounwind"] = "%x = call i32 %p(i32 %a, i8 1) #0",
    ["%x = call i1 %p(i1 0, i8 128)"] = "%x = call i1 %p(i1 false, i8 -128)",
    ["%x = call i8* %p(i8* nonnull %p)"] = "%x = call ptr %p(ptr nonnull %p)",
    ["%x = call i8 @llvm.umin(i8 1, i8 2)"] = "%x = call i8 @llvm.umin.i8(i8 1, i8 2)",
    ["%x = call i32 (i32) %p(i32 1)"] = "%x = call i32 %p(i32 1)",
  } do
    it("prints " .. written, function()
      assert.are.equal(expected, printed(in_function(written))[1])
    end)
  end

  it("keeps an instruction that shares its line with debug records", function()
    local record = "#dbg_value(i32 %a, !0, !DIExpression(), !0)"
    local lines = printed(in_function(record .. " %x = add i32 %a, 1 " .. record, "!0 = !{}"))
    assert.are.same({ "%x = add i32 %a, 1", "ret void" }, lines)
  end)

  it("closes the gaps between numbered names", function()
    local lines = printed(in_function "%5 = add i32 %a, 1\n%9 = call i32 %p(i32 %5)")
    assert.are.same({ "%1 = add i32 %a, 1", "%2 = call i32 %p(i32 %1)", "ret void" }, lines)
  end)

  it("numbers metadata and attribute groups afresh in each function", function()
    assert.are.same(
      {
        "%x = load i32, ptr %p, align 4, !mark !1",
        "%y = call i32 @g() #1",
        "%z = call i32 @g() #0, !mark !2",
        "ret void",
        "%x = call i32 @g() #1, !mark !1",
        "ret void",
      },
      printed [[
      declare i32 @g() readnone
      define void @f(ptr %p) {
        %x = load i32, ptr %p, !mark !8
        %y = call i32 @g() #7
        %z = call i32 @g() memory(none), !mark !5
        ret void
      }
      define void @h() {
        %x = call i32 @g() cold, !mark !5
        ret void
      }
      attributes #7 = { nounwind }
      !all = !{!3}
      !3 = !{} !5 = !{i32 5} !8 = !{!3, !5}
    ]]
    )
  end)

  it("numbers the nodes of debug records, but none in a string or a comment", function()
    for padding = 0, 70 do
      local gap = (" "):rep(padding)
      local body = "#dbg_value(%s!5, !6) ; !7\n#dbg_value(!4)\n%%x = load i8, ptr %%p, !a !8 ,!b !7"
      local nodes = '!4 = !{} !6 = !{} !7 = !{} !8 = !{} !9 = !{} !5 = !{%s!"; !7", !9}'
      local line = printed(in_function(body:format(gap), nodes:format(gap)))[1]
      assert.are.equal("%x = load i8, ptr %p, align 1, !a !4, !b !5", line)
    end
  end)

  it("tells apart names of any length that differ in one place", function()
    for length = 1, 40 do
      local lines = {}
      for place = 1, length do
        local name = ("n"):rep(place - 1) .. "_" .. ("n"):rep(length - place)
        lines[place] = ("%%%s = add i32 %%a, %d"):format(name, place)
      end
      local text = in_function(table.concat(lines, "\n"))
      table.insert(lines, "ret void")
      assert.are.same(lines, printed(text))
    end
  end)

  it("takes sizes from the triple where there is no data layout", function()
    local load = in_function "%x = load i64, ptr %p\n%y = load ptr, ptr %p"
    local function alignments(triple)
      local lines = printed(('target triple = "%s"\n'):format(triple) .. load)
      return lines[1]:match "%d+$" .. " " .. lines[2]:match "%d+$"
    end
    assert.are.equal("8 8", alignments "x86_64-unknown-linux-gnu")
    assert.are.equal("4 4", alignments "i686-unknown-linux-gnu")
    assert.are.equal("8 4", alignments "armv7-none-eabi")
  end)

  it("finds lines in the IR and in the source program", function()
    local store = instructions(assert(scev.read(sample "debug.ll")))[4]
    assert.are.equal(11, store.line)
    assert.are.same({ file = 'my "loops".c', line = 3, column = 10 }, store.source)
  end)

  it("prints what clang emits as opt does", function()
    if not (shell.has "clang-22" and shell.has "opt-22") then
      return pending "needs clang-22 and opt-22"
    end
    local text = shell.output(
      "clang-22 -xc++ -g -O2 -S -emit-llvm -o - -",
      [[
      struct Guard { ~Guard(); };
      int work(int);
      int last(long *items, int n) { return items[n] < 3 ? work(n) : __builtin_abs(n); }
      int total(short *items, int n) {
        Guard guard;
        int sum = 0;
        for (int i = 0; i < n; i++)
          try { sum += work(items[i]); } catch (int code) { sum -= code; }
        return sum;
      }
    ]]
    )
    local ours = "\n" .. table.concat(printed(text), "\n") .. "\n"
    local theirs =
      shell.output("opt-22 -disable-output '-passes=print<scalar-evolution>' 2>&1", text)
    local count = 0
    for line in theirs:gmatch "\n  (%%[^\n]* = [^\n]*)" do
      count = count + 1
      assert(ours:find("\n" .. line .. "\n", 1, true), line)
    end
    assert.is_true(count > 20)
  end)
end)
