local annotations = require "scev.interactive.annotations"
local scev = require "scev"
local shell = require "spec.support.shell"

describe("the reference", function()
  it("is what `make reference` writes", function()
    local current = shell.output "lua5.4 .ci/reference.lua" == shell.read "docs/reference.md"
    assert.is_true(current, "the annotations have changed: run `make reference`")
  end)

  local predicated = scev.context():loop("L"):predicated()
  local classes = "Context Analysis View Expr Loop Count Module Function PredicatedLoop"
  for name in classes:gmatch "%a+" do
    it("has each member of scev." .. name .. ", and none that is not there", function()
      local metatable = debug.getregistry()["scev." .. name] or getmetatable(predicated)
      local declared = {}
      for _, entry in ipairs(annotations.members(annotations.index().classes["scev." .. name])) do
        declared[entry.name] = true
        local fields = metatable.fields or predicated
        assert(
          (entry.type and fields or metatable.methods)[entry.name],
          entry.name .. " does not exist"
        )
      end
      for _, members in ipairs { metatable.methods, metatable.fields } do
        for member in pairs(members) do
          assert(declared[member], member .. " is not declared in lua/scev/meta")
        end
      end
    end)
  end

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
