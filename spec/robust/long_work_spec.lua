local scev = require "scev"
local shell = require "spec.support.shell"

-- One function whose loops never end, and are counted by running them.
local function slow_function(loops)
  local lines = { "define void @slow() {\nb0:\n  br label %b1" }
  for index = 1, loops do
    lines[#lines + 1] = ([[
bN:
  %xN = phi i64 [ N, %bBEFORE ], [ %zN, %bN ]
  %yN = mul i64 %xN, %xN
  %zN = xor i64 %yN, 5
  %cN = icmp ne i64 %zN, 2
  br i1 %cN, label %bN, label %bAFTER]]):gsub(
      "%u+",
      { N = index, BEFORE = index - 1, AFTER = index + 1 }
    )
  end
  return ("%s\nb%d:\n  ret void\n}\n"):format(table.concat(lines, "\n"), loops + 1)
end

-- It would take minutes.
local SLOW = "scev print --limit max_iterations=1000000 slow.ll"

describe("long work", function()
  local folder
  setup(function()
    folder = shell.folder()
    shell.write(folder.path .. "/slow.ll", slow_function(5000))
  end)
  teardown(function()
    folder.remove()
  end)

  local function run(command)
    return shell.run(("cd %s && %s"):format(shell.quote(folder.path), command))
  end

  local function interrupted(seconds)
    return ("timeout --foreground --preserve-status -k 60 -s INT %d %s"):format(seconds, SLOW)
  end

  it("stops at Ctrl-C, and shows no progress in a file", function()
    assert.same({ status = 130, stdout = "", stderr = "" }, run(interrupted(3)))
  end)

  it("shows progress at a terminal, and takes it away again", function()
    -- Ctrl-C is typed once the line is there.
    local keys =
      [[for _ in $(seq 600); do grep -qs scev: screen && break; sleep 0.1; done; printf '\3']]
    run(
      ("(%s) | timeout 120 script -qefc %s /dev/null >screen"):format(
        keys,
        shell.quote("exec " .. SLOW)
      )
    )
    local screen = shell.read(folder.path .. "/screen")
    assert.matches("^\rscev: %d+ s, function 1 of 1 in slow%.ll +\r", screen)
    assert.matches("\r +\r$", screen)
  end)

  it("leaves an analysis that starts again, wherever it is stopped", function()
    local core, text = require "scev.core", slow_function(3)
    local function count(analysis)
      return tostring(analysis:loops()[3]:count().max) .. tostring(analysis:expr "%z3")
    end
    local limits, stops = { max_iterations = 20000 }, 0
    local expected = count(scev.read(text):func("slow"):analysis(limits))
    repeat
      local f, polls = scev.read(text):func "slow", 0
      local analysis
      core.watch(function()
        polls = polls + 1
        assert(polls <= stops, "stopped")
      end)
      local finished = pcall(function()
        analysis = f:analysis(limits)
        count(analysis)
      end)
      core.watch()
      assert.equal(expected, count(analysis or f:analysis(limits)))
      stops = stops + 1
    until finished
    assert.is_true(stops > 2)
  end)
end)

describe("the library", function()
  it("has no variable that two Lua states could share", function()
    local symbols = shell.output(
      "objdump -t "
        .. shell.quote(shell.build .. "/libscev.a")
        .. " "
        .. shell.quote(shell.build)
        .. "/csrc/bind/*.o"
    )
    assert.matches("luaopen_scev_core", symbols)
    for section, name in symbols:gmatch " O (%S+)%s+%x+ ([^\n]+)" do
      local is_constant = section:find "^%.rodata" or section:find "^%.data%.rel%.ro"
      assert(
        is_constant or name:find "__odr_asan" or name:find "^%.L",
        name .. " is in " .. section
      )
    end
  end)
end)
