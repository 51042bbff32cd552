-- The examples in a page of Markdown. docs/developing.md gives the conventions.

local lfs = require "lfs"
local shell = require "spec.support.shell"

local examples = {}

-- Each fenced block, as { language, line, lines } with the words after the language as options.
function examples.blocks(markdown)
  local blocks, open, indent, number = {}, nil, nil, 0
  for line in (markdown .. "\n"):gmatch "(.-)\r?\n" do
    number = number + 1
    local margin, language, options = line:match "^(%s*)```([^`%s]*)([^`]*)$"
    if open and language == "" then
      open = nil
    elseif open then
      table.insert(open.lines, line:sub(#indent + 1))
    elseif language then
      open, indent = { language = language, line = number, lines = {} }, margin
      for key, value in options:gmatch "([^%s=]+)=?(%S*)" do
        open[key] = value
      end
      blocks[#blocks + 1] = open
    end
  end
  assert(not open, "a block is not closed")
  return blocks
end

local function tidy(text)
  local lines = {}
  for line in text:gmatch "[^\n]+" do
    lines[#lines + 1] = line:gsub("%s+", " "):match "^ ?(.*%S)"
  end
  return lines
end

local function lines_match(expected, actual, i, j)
  if expected[i] == "..." then
    return lines_match(expected, actual, i + 1, j)
      or (actual[j] ~= nil and lines_match(expected, actual, i, j + 1))
  elseif not expected[i] or not actual[j] then
    return expected[i] == actual[j]
  end
  local pattern = expected[i]:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".*")
  return actual[j]:find("^" .. pattern .. "$") ~= nil
    and lines_match(expected, actual, i + 1, j + 1)
end

local function compare(place, expected_lines, actual)
  local expected = table.concat(expected_lines, "\n")
  if not lines_match(tidy(expected), tidy(actual), 1, 1) then
    error(("%s: the page says\n%s\nbut the output is\n%s"):format(place, expected, actual), 0)
  end
end

-- Copies the locals of the calling chunk to its globals, where the next block finds them.
local function keep_locals(globals)
  for index = 1, math.huge do
    local name, value = debug.getlocal(2, index)
    if not name then
      return
    end
    globals[name] = value
  end
end

local function lua_globals(printed)
  local function write(...)
    table.move({ ... }, 1, select("#", ...), #printed + 1, printed)
  end
  local function print(...)
    for index = 1, select("#", ...) do
      write(index > 1 and "\t" or "", tostring((select(index, ...))))
    end
    write "\n"
  end
  local globals = { print = print, io = setmetatable({ write = write }, { __index = io }) }
  globals.keep_locals, globals.assert =
    keep_locals, function(value, ...)
      return value or error(... or "assertion failed!", 2), ...
    end
  return setmetatable(globals, { __index = _G })
end

local function run_lua(page, block)
  local expected = {}
  for _, line in ipairs(block.lines) do
    expected[#expected + 1] = line:match "%-%->(.*)"
  end
  local code = ("\n"):rep(block.line) .. table.concat(block.lines, "\n") .. "\n;keep_locals(_ENV)"
  local chunk = assert(load(code, "@" .. page.name, "t", page.globals))
  local first, path, cpath = #page.printed + 1, package.path, package.cpath
  package.path = ("%s/lua/?.lua;%s/lua/?/init.lua;%s"):format(shell.root, shell.root, path)
  package.cpath = shell.build .. "/?.so;" .. cpath
  assert(lfs.chdir(page.folder))
  local finished, problem = pcall(chunk)
  assert(lfs.chdir(shell.root))
  package.path, package.cpath = path, cpath
  if not finished then
    error(problem, 0)
  end
  compare(page.name .. ":" .. block.line, expected, table.concat(page.printed, "", first))
end

local function commands_of(block)
  local commands, continued, terminator = {}, false, nil
  for index, line in ipairs(block.lines) do
    local last = commands[#commands]
    if continued or terminator then
      last.text = last.text .. "\n" .. line
      continued = continued and line:find "\\$"
      terminator = line ~= terminator and terminator or nil
    elseif line:find "^%$ " then
      commands[#commands + 1] = { text = line:sub(3), line = block.line + index, expected = {} }
      continued, terminator = line:find "\\$", line:match "<<%s*['\"]?(%u+)"
    else
      table.insert(assert(last, "a console block starts with a command").expected, line)
    end
  end
  return commands
end

local function run_console(page, block)
  for _, command in ipairs(commands_of(block)) do
    local script = ("cd %s && exec 2>&1\n%s"):format(shell.quote(page.folder), command.text)
    local place, result = page.name .. ":" .. command.line, shell.run(script)
    compare(place, command.expected, result.stdout)
    -- 1 and 2 are statuses that a page may show; others are crashes or missing programs.
    assert(result.status <= 2, ("%s: status %d\n%s"):format(place, result.status, result.stdout))
  end
end

local RUNNERS = { lua = run_lua, console = run_console }

local function missing_program(block)
  for program in (block.needs or ""):gmatch "[^,]+" do
    if not shell.has(program) then
      return program
    end
  end
end

-- Raises an error at the first wrong example. Returns the name of a program that a block lacked.
function examples.run(name, markdown)
  local folder <close> = shell.folder()
  shell.run(("cp -R examples %s"):format(shell.quote(folder.path)))
  local page, lacked = { name = name, folder = folder.path, printed = {} }, nil
  page.globals = lua_globals(page.printed)
  for _, block in ipairs(examples.blocks(markdown)) do
    local missing = missing_program(block)
    if missing then
      lacked = missing
    elseif block.file then
      shell.write(folder.path .. "/" .. block.file, table.concat(block.lines, "\n") .. "\n")
    elseif RUNNERS[block.language] and not block.ignore then
      RUNNERS[block.language](page, block)
    end
  end
  return lacked
end

return examples
