-- Compares the layout that the reader infers from a triple with clang's, for every architecture in
-- samples/triples.txt together with every system there. It runs clang about 4,000 times:
--
--   lua5.4 spec/ir/triples.lua [CLANG [EVERY]]      with EVERY = 10, only a tenth of the triples

package.path = "lua/?.lua;lua/?/init.lua;./?.lua;" .. package.path
package.cpath = (os.getenv "SCEV_BUILD" or "build") .. "/?.so;" .. package.cpath

local probe = require "spec.ir.layout_probe"
local shell = require "spec.support.shell"

local architectures, systems = {}, {}
local function add(list, item)
  list[#list + 1], list[item] = not list[item] and item or nil, true
end
for line in shell.read("spec/ir/samples/triples.txt"):gmatch "\n  ([^\n]*)" do
  for architecture, system in line:gmatch "([^%s-]+)(%S*)" do
    add(architectures, architecture)
    add(systems, system)
  end
end

local COMMAND = "%s -cc1 -triple %s -emit-llvm -disable-llvm-passes -o - -x c /dev/null"
local compared, wrong = 0, 0
for i = 0, #architectures * #systems - 1, tonumber(arg[2]) or 1 do
  local triple = architectures[i // #systems + 1] .. systems[i % #systems + 1]
  local layout =
    shell.run(COMMAND:format(arg[1] or "clang-22", triple)).stdout:match 'datalayout = "(.-)"'
  compared = compared + (layout and 1 or 0)
  if layout and probe("triple", triple) ~= probe("datalayout", layout) then
    wrong = wrong + 1
    print(triple, layout)
  end
end
print(("%d of %d triples differ"):format(wrong, compared))
os.exit(wrong == 0 and compared > 0)
