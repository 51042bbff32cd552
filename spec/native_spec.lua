-- Runs the specs that are written in C; `make native` builds them.
local shell = require "spec.support.shell"

for _, source in ipairs(shell.list("spec/native", "%.c$")) do
  local program = shell.quote(shell.build .. "/" .. source:gsub("%.c$", ""))
  describe(source .. ":", function()
    for name in shell.output(program .. " --list"):gmatch "[^\n]+" do
      it(name, function()
        local result = shell.run(program .. " " .. shell.quote(name))
        assert.are.equal(0, result.status, result.stdout .. result.stderr)
      end)
    end
  end)
end
