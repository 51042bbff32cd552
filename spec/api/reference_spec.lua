local scev = require "scev"
local shell = require "spec.support.shell"

describe("the reference", function()
  it("is what `make reference` writes", function()
    local current = shell.output "lua5.4 .ci/reference.lua" == shell.read "docs/reference.md"
    assert.is_true(current, "the annotations have changed: run `make reference`")
  end)

  it("has each limit", function()
    local reference = shell.read "docs/reference.md"
    for name in pairs(scev.context().limits) do
      assert(reference:find("| `" .. name .. "` |", 1, true), name)
    end
  end)

  it("has each call that the table of LLVM's names gives", function()
    local reference = shell.read "docs/reference.md"
    for method in shell.read("docs/llvm-names.md"):gmatch "[%w)]:([%l_]+)" do
      assert(reference:find(":" .. method .. "(", 1, true), method)
    end
  end)
end)
