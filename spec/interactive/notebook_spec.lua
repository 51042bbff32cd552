local notebooks = require "spec.interactive.notebooks"
local shell = require "spec.support.shell"

describe("the exercises", function()
  for _, path in ipairs(shell.list("examples/lessons", "%.ipynb$")) do
    it("of " .. path .. " tell right answers from wrong ones, and break no cell", function()
      assert.equal(
        "ok\n",
        shell.output("lua5.4 spec/interactive/exercises.lua " .. shell.quote(path))
      )
    end)
  end
end)

describe("scev notebook", function()
  it("says what it lacks", function()
    local result = shell.run "scev notebook --python false"
    assert.equal(1, result.status)
    assert.matches("no Python with ipykernel", result.stderr)
  end)

  it("prefers the Python of the environment that it installs in", function()
    local folder <close> = shell.folder()
    local prefix = shell.quote(folder.path)
    shell.output("mkdir " .. prefix .. "/bin")
    shell.write(folder.path .. "/bin/python3", "#!/bin/sh\necho its own\n")
    local command = ("chmod +x %s/bin/python3 && scev notebook --prefix %s"):format(prefix, prefix)
    assert.matches("in its own", shell.output(command))
  end)

  if not notebooks.python() then
    return pending "needs a Python with ipykernel and nbconvert"
  end

  it("installs a kernel that survives errors and interrupts, and completes names", function()
    assert.equal("ok\n", notebooks.with_kernel "spec/interactive/client.py")
  end)

  describe("gives the stored outputs", function()
    local fresh

    local function check(path, stored)
      for index, cell in ipairs(stored) do
        local advice = ("%s, cell %d; if the new output is right, run `make lessons`"):format(
          path,
          index
        )
        assert.same(cell, fresh[path][index], advice)
      end
    end

    lazy_setup(function()
      fresh = notebooks.rerun(notebooks.ALL)
    end)

    for _, path in ipairs(notebooks.ALL) do
      it("of " .. path, function()
        check(path, notebooks.cells(path))
      end)
    end

    it("or fails", function()
      local folder <close> = shell.folder()
      for right, wrong in pairs {
        ['"42"'] = '"43"',
        ['"<b>6</b>"'] = '"<i>6</i>"',
        ['"before\\n"'] = '""',
      } do
        local text = shell.read(notebooks.FIXTURE):gsub(right, wrong)
        local stored = notebooks.cells(shell.write(folder.path .. "/stale.ipynb", text))
        assert.error_matches(function()
          check(notebooks.FIXTURE, stored)
        end, "make lessons")
      end
    end)
  end)
end)
