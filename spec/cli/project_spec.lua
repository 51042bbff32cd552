local json = require "cjson"
local scev = require "scev"
local shell = require "spec.support.shell"

local FILES = {
  ["in clude/size.h"] = "#define SIZE (3 * STEP)\n"
    .. "static inline void clear(int *a, int n) {\n  for (int i = 0; i < n; i++) a[i] = 0;\n}\n",
  ["src/oné.c"] = '#include "size.h"\nvoid one(int *a) {\n  clear(a, 2);\n'
    .. "  for (int i = 0; i < SIZE; i++) a[i]++;\n}\n",
  ["src/two.c"] = '#include "size.h"\nvoid two(int *a) {\n  clear(a, 5);\n  while (*a) a++;\n}\n',
  ["src/SMOOTH.C"] = [[
#include <numeric>
namespace geo {
void smooth(float *cells, int width) {
  for (int column = 1; column < width; column++) cells[column] = cells[column - 1];
}
int total(int *a) {
  return std::accumulate(a, a + 8, 0);
}
void early(int *a, unsigned char n) {
  for (int i = 0; i < 300; i++) { if (i == n) break; a[i] = 0; }
}
}
]],
}

local ROWS = [[
in clude/size.h:3: clear: runs max(0, n) times (2 copies)
src/oné.c:4: one: runs 12 times
src/two.c:4: two: no count was found [data]. The test at line 4 depends on *a, which is data in memory.
3 loops: 2 with a count, 1 without (1 data)
]]

describe("a project", function()
  local folder
  local function run(command, input)
    return shell.run(("cd %s; %s"):format(shell.quote(folder.path), command), input)
  end

  ---A command with what must not be followed: outputs, a plug-in, and another compiler's option.
  local function entry(file)
    local options =
      [[ "-I../in clude" -D STEP=4 -MD -MF out.d -o out.o -fplugin=./evil.so -fconserve-stack]]
    return {
      directory = folder.path .. "/build",
      file = "../" .. file,
      command = "./cc -c" .. options,
    }
  end

  local function write_database(name, text)
    shell.write(("%s/build/%s"):format(folder.path, name), text)
  end

  setup(function()
    folder = shell.folder()
    run "mkdir 'in clude' src build"
    for name, text in pairs(FILES) do
      shell.write(folder.path .. "/" .. name, text)
    end
    write_database(
      "compile_commands.json",
      json.encode { entry "src/oné.c", entry "src/two.c", entry "boot.S" }
    )
  end)

  teardown(function()
    folder.remove()
  end)

  it("is read from its database by the built-in front end, with copies merged", function()
    local result = run "scev --brief --cc builtin -p build"
    assert.same({ status = 0, stdout = ROWS, stderr = "" }, result)
    assert.equal(ROWS:match "src/two.*", run("scev --unknown -j2 --cc builtin -p build").stdout)
  end)

  it("gives a header's rows once, and a row to each of two loops on one line", function()
    shell.write(
      folder.path .. "/fault.h",
      "static inline void wipe(int *a) {\n  int b[4];\n"
        .. "  for (int i = 0; i <= 4; i++) b[i] = 0; for (int i = 0; i < 4; i++) a[i] = b[i];\n}\n"
    )
    for _, name in ipairs { "left", "right" } do
      local text = ('#include "fault.h"\nvoid %s(int *a) { wipe(a); }\n'):format(name)
      shell.write(("%s/%s.c"):format(folder.path, name), text)
    end
    for _, jobs in ipairs { "", "-j2" } do
      local function output(command)
        return run(("scev %s %s --cc builtin left.c right.c"):format(command, jobs)).stdout
      end
      assert.equal("fault.h:1: wipe: O(1)\n", output "cost --brief")
      assert.equal(("fault.h:3: parallel\n"):rep(2), output "deps --brief")
      assert.matches("^fault.h:3:[^\n]*out%-of%-bounds%]\n$", output "lint")
      assert.equal(1, #json.decode(output "lint --sarif").runs[1].results)
    end
  end)

  it("says in SARIF that a file was not analysed, even if another has a finding", function()
    shell.write(folder.path .. "/endless.c", "void f(void) { for (unsigned i = 9; i >= 0; i--); }")
    local function outcome(files)
      local result = run("scev lint --sarif --cc builtin " .. files)
      local log = json.decode(result.stdout).runs[1]
      return { result.status, #log.results, log.invocations[1].executionSuccessful }
    end
    assert.same({ 1, 1, true }, outcome "endless.c")
    assert.same({ 1, 1, false }, outcome "endless.c absent.c")
    assert.same({ 1, 0, false }, outcome "absent.c")
  end)

  it("lists the rules of lint in its help", function()
    local help = run("scev lint --help").stdout
    for _, rule in ipairs(require "scev.lint.rules") do
      assert.matches("\n   " .. rule .. "\n", help, 1, true)
    end
  end)

  it("takes -I, -D and --cflags, as scev.load does", function()
    local expected = run("scev --cc builtin -p build src/oné.c").stdout:match "\n\n(.*)"
    assert.matches("runs 12 times", expected)
    assert.equal(expected, run("scev --cc builtin -I 'in clude' -DSTEP=4 src/oné.c").stdout)
    assert.equal(
      expected,
      run([[scev --cc builtin --cflags "-I 'in clude' -DSTEP=4" src/oné.c]]).stdout
    )
    local path = folder.path .. "/src/oné.c"
    for _, options in ipairs {
      { cc = "builtin", include = { folder.path .. "/in clude" }, define = { "STEP=4" } },
      { cc = "builtin", database = folder.path .. "/build" },
    } do
      assert.equal(12, assert(scev.load(path, options)):func("one"):loops()[1]:count().exact.value)
    end
    assert.error_matches(function()
      scev.load(path, { flags = {} })
    end, "'flags' is none of")
  end)

  it("is not confused with the files of another folder when PWD is out of date", function()
    run "mkdir -p other/src; echo 'void wrong(int *a) { while (*a) a++; }' > other/src/two.c"
    local stale = "PWD=" .. shell.quote(folder.path)
    local result = run(("cd other; env %s scev --brief --cc builtin -p ../build"):format(stale))
    assert.matches("/src/two.c:4: two: ", result.stdout, 1, true)
    assert.no_matches("wrong", result.stdout)
  end)

  it("may have its database saved with a byte-order mark and CRLF", function()
    local text = json.encode { entry "src/oné.c", entry "src/two.c" }
    write_database("saved.json", "\u{FEFF}" .. text:gsub(",", ",\r\n"))
    assert.equal(ROWS, run("scev --brief --cc builtin -p build/saved.json").stdout)
  end)

  it("loses only the bad entries of a database, and says where its JSON is broken", function()
    write_database(
      "partial.json",
      json.encode { { file = "x.c" }, entry "src/gone.c", entry "src/two.c" }
    )
    local result = run "scev --brief --cc builtin -p build/partial.json"
    assert.equal(1, result.status)
    assert.matches("entry 1 is left out: it has neither.*gone%.c: No such file", result.stderr)
    assert.matches("src/two.c:4: two", result.stdout)
    write_database("broken.json", '[\n {"file" "a.c"}]')
    assert.matches(
      "^build/broken.json:2:10: this is not JSON",
      run("scev -p build/broken.json").stderr
    )
    assert.matches("src/compile_commands.json: No such file", run("scev -p src").stderr)
  end)

  it("finds a function in whichever file has it, and suggests near names", function()
    assert.matches("^== src/two.c\n\ntwo ", run("scev --cc builtin -p build -f two").stdout)
    local result = run "scev --cc builtin -p build -f claer"
    assert.equal(1, result.status)
    assert.matches("^scev: no function claer has a body; try clear", result.stderr)
  end)

  if not (shell.has "clang-22" and shell.has "opt-22") then
    return pending "needs clang-22 and opt-22"
  end

  it("reads the same through clang, which is given nothing that writes or runs", function()
    assert.same(
      { status = 0, stdout = ROWS, stderr = "" },
      run "scev --brief --cc clang-22 -p build"
    )
    assert.equal("", run("find . -name 'out.*'").stdout)
  end)

  it("names the compiler and the option for a missing header, and goes on", function()
    local result = run "scev --cc clang-22 src/two.c src/SMOOTH.C"
    assert.equal(1, result.status)
    assert.matches(
      "clang%-22 could not compile it.*size%.h' file not found.* with %-I",
      result.stderr
    )
    assert.matches(
      "geo::smooth  SMOOTH.C:3\n.*reads   cells%[column %- 1%]  stride 4",
      result.stdout
    )
    assert.matches("loop at line 7, in std::accumulate: runs 8 times", result.stdout)
    assert.matches("loop at line 10: runs n + 1 times", result.stdout, 1, true)
  end)

  it("gives the chain of an inlined loop, and reads piped bitcode and mangled names", function()
    local module = assert(scev.load(folder.path .. "/src/SMOOTH.C", { cc = "clang-22" }))
    local chain = module:funcs()[2]:loops()[1]:source_chain()
    assert.same({ "std::accumulate", true }, { chain[1].name, chain[1].library })
    assert.same({ "geo::total", false, 7 }, { chain[2].name, chain[2].library, chain[2].line })
    local result = run "clang-22 -O1 -c -emit-llvm src/SMOOTH.C -o - | scev -f smooth"
    assert.matches("^geo::smooth\n└─ loop %%%d+: runs", result.stdout)
  end)
end)
