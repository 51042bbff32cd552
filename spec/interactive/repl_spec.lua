local shell = require "spec.support.shell"

describe("scev repl", function()
  local folder

  before_each(function()
    folder = shell.folder()
  end)

  after_each(function()
    folder.remove()
  end)

  -- Leaks are not looked for, since lua-readline has its own.
  local function command()
    return ("env LSAN_OPTIONS=detect_leaks=0 INPUTRC=/dev/null SCEV_HISTORY=%s scev repl"):format(
      shell.quote(folder.path .. "/history")
    )
  end

  -- What it answers to some lines, without its banner, prompts and echo.
  local function answers(...)
    local output = shell.output(command() .. " 2>&1", table.concat({ ... }, "\n") .. "\n")
    return (output:gsub("^[^\n]*\n", ""):gsub("scev> [^\n]*\n", ""):gsub("  %.%.%. [^\n]*\n", ""))
  end

  it("has a context ready", function()
    assert.equal("(1 + %n)\n", answers 'ctx:symbol("n", "i8") + 1')
  end)

  it("keeps locals and the last result", function()
    assert.equal("6\n7\n", answers("local n = 5", "n + 1", "_ + 1"))
  end)

  it("waits for the rest of a statement or an expression", function()
    assert.equal(
      "1\n2\n7\na\nb\n",
      answers("for i = 1, 2 do", "print(i)", "end", "3 +", "4", "[[a", "b]]")
    )
  end)

  it("goes on after an error", function()
    assert.equal(
      "error: input:1: no\nerror: input:1: unexpected symbol near ')'\nerror: { code = 3 }\n5\n",
      answers("x = 5; error 'no'", ")", "error { code = 3 }", "x")
    )
  end)

  it("shows tables, several results and refusals readably", function()
    assert.equal(
      '{ 1, "a\\n", ["a b"] = {}, self = {...} }\n1\tnil\n'
        .. "nil\ninput:1:9: 'y' is not declared\nint x = y;\n        ^\n",
      answers(
        "t = { 1, 'a\\n', ['a b'] = {} }; t.self = t; t",
        "1, nil",
        "scev.c('int x = y;', 'input')"
      )
    )
  end)

  it("helps with objects, functions and names", function()
    assert.matches("^scev%.Module\n.*\n  %.name: .*\n  :func%(name%)", answers "help(scev.c '')")
    local method = answers "help(scev.c('').func)"
    assert.matches("^scev%.Module:func%(name%).*\n  name: string", method)
    assert.equal(method, answers "help 'Module:func'")
    assert.matches("^scev%.read%(text, name%)", answers "help(scev.read)")
    assert.matches("^scev%.c%(source", answers "help(scev.c)")
    assert.equal("scev has no help on this number.\n", answers "help(1)")
  end)

  it("runs the example of help(), line by line and as one cell", function()
    local example = require("scev.interactive.help").about():match "\n\n(.-)\n\n"
    local by_line = answers(example)
    assert.matches("^iteration.*The loop at line 1", by_line)
    assert.equal(
      by_line,
      answers(("require('scev.interactive.chunk').compile([[%s]], '', _G)()"):format(example))
    )
  end)

  it("shows a refusal that the code passed over", function()
    local refusal = "refused, which gave nil:\n<c>:1:9: 'y' is not declared"
    assert.matches(refusal, answers "m = scev.c 'int x = y;'", 1, true)
    assert.matches("index a nil value.*" .. refusal, answers "scev.c('int x = y;'):func 'f'")
    assert.equal("", answers "m, why = scev.c 'int x = y;'")
    assert.not_matches("refused", answers "assert(scev.c 'int x = y;')")
  end)

  it("says when C's brackets end a long string", function()
    assert.matches(
      "on line 2 ends.*%[=%[",
      answers("scev.c [[", "int f() { return a[b[0]] + 1; }]]")
    )
    assert.not_matches("long string", answers "error [[a[0] b]]")
  end)

  if not shell.has "tmux" then
    return pending "needs tmux"
  end

  it("edits, completes, remembers and is interrupted at a terminal", function()
    local tmux = "tmux -f /dev/null -S " .. shell.quote(folder.path .. "/socket")
    local function press(keys, awaited)
      local screen
      shell.output(tmux .. " send-keys " .. keys)
      for _ = 1, 400 do
        screen = shell.output("sleep 0.05; " .. tmux .. " capture-pane -p"):gsub("%s+$", "")
        if screen:find(awaited .. "$") then
          return
        end
      end
      error(("expected %q, but the screen is\n%s"):format(awaited, screen), 2)
    end
    shell.output(
      ("%s new-session -d -x 100 -y 60 %s"):format(
        tmux,
        shell.quote("trap : INT; " .. command() .. "; echo status $?; cat")
      )
    )
    local _ <close> = setmetatable({}, {
      __close = function()
        shell.run(tmux .. " kill-server")
      end,
    })
    press("''", "scev>")
    press([['m = scev.rea()' Left Left Tab Right '"", "kept"' Enter 1+#m.na Tab]], "1%+#m%.name")
    press("Enter", "\n5\nscev>")
    for _ = 1, 2 do
      press("'print(6 * 7) while true do end' Enter", "42")
      press("C-c", "interrupted\nscev>")
    end
    press("'if m then' Enter half", "%.%.%. half")
    press("C-c", "half%^C\nscev>")
    press("Up Up Up Up Enter", "\n5\nscev>")
    press("C-d", "status 0")
    assert.matches('^m = scev%.read%("", "kept"%)\n', shell.read(folder.path .. "/history"))
  end)
end)
