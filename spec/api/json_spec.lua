local dkjson = require "dkjson"
local shell = require "spec.support.shell"
local source = require "spec.api.support.functions"

local function decode(line)
  local document, _, problem = dkjson.decode(line)
  return assert(document, problem)
end

describe("scev print --json", function()
  it("says what the text says", function()
    local text = shell.output("scev print -", source)
    local document = decode(shell.output("scev print --json -", source))
    assert.same({ 1, "print", 4 }, { document.format, document.command, #document.functions })
    for _, f in ipairs(document.functions) do
      for _, value in ipairs(f.values) do
        local line = ("  %s\n  -->  %s U: %s S: %s"):format(
          value.instruction,
          value.expression,
          value.unsigned_range,
          value.signed_range
        )
        assert(value.instruction:find "icmp" or text:find(line, 1, true), line)
      end
    end
    assert.equal("(-1 + %n)", document.functions[1].loops[1].count.exact)
    local narrow = document.functions[2].loops[1]
    assert.same({ nil, 1 }, { narrow.count.exact, #narrow.predicated_count.predicates })
  end)

  it("takes limits, and leaves out values on request", function()
    local limited = decode(shell.output("scev print --json --limit max_value_size=2 -", source))
    assert.equal("%index", limited.functions[1].values[7].expression)
    assert.same(
      {},
      decode(shell.output("scev print --json --counts-only -", source)).functions[1].values
    )
  end)

  it("writes one line of UTF-8 for each good file", function()
    local folder <close> = shell.folder()
    local path = shell.quote(shell.write(folder.path .. '/\255"é.ll', source))
    local result = shell.run(("scev print --json %s missing.ll %s"):format(path, path))
    local first, second = result.stdout:match "^([^\n]+)\n([^\n]+)\n$"
    assert.same({ 1, first }, { result.status, second })
    assert.equal(folder.path .. '/\u{FFFD}"é.ll', decode(first).file)
  end)
end)
