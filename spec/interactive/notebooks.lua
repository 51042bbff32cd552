-- Executes notebooks in the real kernel. As a script, it stores their outputs: `make lessons`.
local json = require "cjson"
local shell = require "spec.support.shell"

local notebooks = {}

-- The Python that has Jupyter's parts, if there is one.
function notebooks.python()
  local probe =
    "import importlib.util as u; assert u.find_spec('ipykernel') and u.find_spec('nbconvert')"
  for _, python in ipairs { "python3", "/usr/bin/python3" } do
    if shell.run(python .. " -c " .. shell.quote(probe)).status == 0 then
      return python
    end
  end
end

-- Runs Python's `arguments` with the kernel installed in a folder of its own.
function notebooks.with_kernel(arguments)
  local folder <close> = shell.folder()
  local python = assert(notebooks.python(), "needs a Python with ipykernel and nbconvert")
  return shell.output(
    ([[export HOME=%s
    export JUPYTER_PATH="$HOME/share/jupyter" JUPYTER_DATA_DIR="$HOME/data"
    scev notebook --prefix "$HOME" --python %s >&2 && %s %s]]):format(
      shell.quote(folder.path),
      python,
      python,
      arguments
    )
  )
end

-- Executes files in place. An error stops it, unless its cell has the tag `raises-exception`.
function notebooks.refresh(paths)
  local quoted = {}
  for index, path in ipairs(paths) do
    quoted[index] = shell.quote(path)
  end
  notebooks.with_kernel(
    "-m nbconvert --to notebook --execute --inplace --ExecutePreprocessor.kernel_name=scev"
      .. " --ExecutePreprocessor.record_timing=False --ExecutePreprocessor.timeout=120 "
      .. table.concat(quoted, " ")
  )
end

local function joined(text)
  return type(text) == "table" and table.concat(text) or text
end

-- For each cell, its source and its outputs, however the printed text was cut into messages.
function notebooks.cells(path)
  local cells = {}
  for index, cell in ipairs(assert(json.decode(shell.read(path))).cells) do
    local outputs = {}
    for _, output in ipairs(cell.outputs or {}) do
      local last = outputs[#outputs]
      if output.text and last and last.printed then
        last.printed = last.printed .. joined(output.text)
      else
        local entry = { printed = joined(output.text), error = output.evalue }
        for mime_type, form in pairs(output.data or {}) do
          entry[mime_type] = joined(form)
        end
        table.insert(outputs, entry)
      end
    end
    cells[index] =
      { source = joined(cell.source), outputs = outputs, is_code = cell.cell_type == "code" }
  end
  return cells
end

-- The cells that fresh runs of the files give, by path. The files stay as they are.
function notebooks.rerun(paths)
  local folder <close> = shell.folder()
  shell.output("cp -R examples " .. shell.quote(folder.path))
  local copies, fresh = {}, {}
  for index, path in ipairs(paths) do
    -- A lesson may read the files around it.
    local copy = path:find "^examples/" and path or index .. ".ipynb"
    copies[index] = shell.write(folder.path .. "/" .. copy, shell.read(path))
  end
  notebooks.refresh(copies)
  for index, path in ipairs(paths) do
    fresh[path] = notebooks.cells(copies[index])
  end
  return fresh
end

notebooks.FIXTURE = "spec/interactive/fixture.ipynb"
notebooks.ALL = { notebooks.FIXTURE, table.unpack(shell.list("examples/lessons", "%.ipynb$")) }

if ... ~= "spec.interactive.notebooks" then
  notebooks.refresh(notebooks.ALL)
end

return notebooks
