local shell = require "spec.support.shell"

local SOURCE = "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }\n"

describe("a file that is not textual IR", function()
  local folder

  before_each(function()
    folder = shell.folder()
    shell.output("mkdir " .. shell.quote(folder.path .. "/tools"))
  end)

  after_each(function()
    folder.remove()
  end)

  -- What `scev.load` makes of a file when PATH has just these tools, as { name = program }.
  local function translated(name, contents, tools)
    shell.write(folder.path .. "/" .. name, contents)
    local lines = { "cd " .. shell.quote(folder.path), "rm -f tools/*" }
    for alias, program in pairs(tools) do
      table.insert(lines, ('ln -s "$(command -v %s)" tools/%s'):format(program, alias))
    end
    local script = ([[local module, message = require("scev").load(%q)
      io.write(message or module:text())]]):format(name)
    table.insert(lines, 'ln -s "$(command -v ld.so)" tools/ld.so; lua=$(command -v lua5.4)')
    table.insert(lines, 'PATH="$PWD/tools" "$lua" -e ' .. shell.quote(script))
    return shell.output(table.concat(lines, "\n"))
  end

  it("falls to our own front end, or names the missing tool", function()
    assert.matches('producer: "scev"', translated("a.c", SOURCE, {}))
    assert.matches("^a%.c:1:9: 'y' is not declared", translated("a.c", "int x = y;", {}))
    assert.equal("a.cpp: reading C++ needs clang and opt on PATH", translated("a.cpp", SOURCE, {}))
    assert.equal("a.bc: reading bitcode needs llvm-dis on PATH", translated("a.bc", "", {}))
  end)

  if not (shell.has "clang-22" and shell.has "opt-22") then
    return pending "needs clang-22 and opt-22"
  end
  local VERSIONED = { ["clang-22"] = "clang-22", ["opt-22"] = "opt-22", ["clang-9"] = "false" }
  VERSIONED["opt-9"], VERSIONED["clang-format"], VERSIONED.clang = "false", "false", "false"

  it("goes through the newest clang that has its opt, whatever its name", function()
    for _, name in ipairs { "-a.c", "@a.c", "é 'b' $(echo c);.c" } do
      local ir = translated(name, SOURCE, VERSIONED)
      assert.matches("clang version 22.* = !DILocation%(line: 1", ir)
      assert.matches("%%i%.0 = phi i32", ir)
    end
    assert.matches(
      "could not compile it:\na%.c:1:9: error",
      translated("a.c", "int x = y;", VERSIONED)
    )
  end)

  it("has its calls inlined if it is C++", function()
    local source = [[struct It { int *p; bool more(It end) { return p != end.p; } };
      void f(It i, It end) { for (; i.more(end); i.p++) *i.p = 0; }]]
    local ir = translated("a.cpp", source, { clang = "clang-22", opt = "opt-22" })
    assert.matches("= phi ptr", ir)
    assert.not_matches("call ", ir)
  end)

  it("is disassembled by the first llvm-dis that can", function()
    local bitcode = shell.output("clang-22 -x c -c -emit-llvm - -o -", SOURCE)
    local tools = { ["llvm-dis"] = "false", ["llvm-dis-22"] = "llvm-dis-22" }
    assert.matches("define [^\n]*@f%(", translated("a.bc", bitcode, tools))
    assert.matches("^a%.bc: llvm%-dis%-22: error", translated("a.bc", "junk", tools))
  end)
end)
