-- Runs programs as compiled by our front end and by clang, and compares their results.
local random_program = require "spec.c.random_program"
local scev = require "scev"
local shell = require "spec.support.shell"

local SEED, BATCHES = tonumber(os.getenv "SCEV_SEED") or 1, tonumber(os.getenv "SCEV_BATCHES") or 2

local HEADERS = [[
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
static unsigned twice(unsigned char x) { return 2u * x; }
]]

-- Clang's side traps at undefined behaviour, and such a run is skipped.
local DRIVER = [[
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
static sigjmp_buf undefined;
static void skip(int signal) { siglongjmp(undefined, signal); }
static const long edges[] = {0, 1, -1, 5, 127, -128, 255, 32767, -32768, 65535, 1000003,
                             INT_MAX, INT_MIN, UINT_MAX, LONG_MAX, LONG_MIN};
static long compared;
typedef unsigned long Function(long, long, long);
static void compare(int number, Function *theirs, Function *ours) {
  for (volatile int i = 0; i < 256; i++) {
    long x = edges[i %% 16], y = edges[i / 16], z = edges[(i * 7 + i / 16) %% 16];
    if (sigsetjmp(undefined, 1)) continue;
    unsigned long expected = theirs(x, y, z);
    if (sigsetjmp(undefined, 1) || ours(x, y, z) != expected) {
      printf("program %%d differs at %%ld %%ld %%ld\n", number, x, y, z);
      return;
    }
    compared++;
  }
}
int main(void) {
  struct sigaction action = {.sa_handler = skip};
  sigaction(SIGILL, &action, 0), sigaction(SIGTRAP, &action, 0), sigaction(SIGFPE, &action, 0);
  %s
  printf("%%ld agree\n", compared);
}
]]

-- Each function is called NAME, and its helpers start with NAME.
local function count_agreeing(programs)
  local ours, theirs, calls = { HEADERS }, { HEADERS }, {}
  for number, program in ipairs(programs) do
    table.insert(ours, (program:gsub("NAME", "ours" .. number)))
    table.insert(theirs, (program:gsub("NAME", "theirs" .. number)))
    calls[number] = ("{ Function ours#; compare(#, theirs#, ours#); }"):gsub("#", number)
  end
  local folder <close> = shell.folder()
  shell.write(folder.path .. "/ours.ll", assert(scev.c(table.concat(ours, "\n"))):text())
  shell.write(
    folder.path .. "/theirs.c",
    table.concat(theirs, "\n") .. DRIVER:format(table.concat(calls, "\n"))
  )
  -- Optimising our side makes a flag that claims too much change the results.
  local result = shell.run("cd " .. shell.quote(folder.path) .. [[ &&
    opt-22 -passes='verify,instcombine<no-verify-fixpoint>,simplifycfg,indvars' ours.ll -o ours.bc &&
    clang-22 -w -Wno-parentheses -fsanitize=undefined -fsanitize-trap=all -ffp-contract=off -c theirs.c &&
    clang-22 -w ours.bc theirs.o -o both && ./both]])
  assert.equal("", result.stderr)
  local wrong = tonumber(result.stdout:match "program (%d+)")
  return assert(
    tonumber(result.stdout:match "^(%d+) agree"),
    result.stdout .. (programs[wrong] or "")
  )
end

describe("the C front end, beside clang,", function()
  if not (shell.has "clang-22" and shell.has "opt-22") then
    return pending "needs clang-22 and opt-22"
  end

  it("computes the same on random programs", function()
    math.randomseed(SEED)
    for _ = 1, BATCHES do
      local programs = {}
      for number = 1, 20 do
        programs[number] = random_program()
      end
      assert(count_agreeing(programs) > #programs * 256 // 4, "most runs were undefined")
    end
  end)

  it(
    "computes the same with tables, strings, macros, records, jumps and variable-length arrays",
    function()
      local programs = {}
      for program in (shell.read "spec/c/programs.txt" .. "\n"):gmatch "(.-\n)\n" do
        programs[#programs + 1] =
          program:gsub("FUNCTION", "unsigned long NAME(long x, long y, long z)")
      end
      assert.equal(21 * 256, count_agreeing(programs))
    end
  )
end)
