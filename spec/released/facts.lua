-- The interface of the checkout in the current folder, as facts of one line each. Whatever is added
-- to the interface only adds facts, so a release is kept for as long as all of its facts hold.

local annotations = require "scev.interactive.annotations"
local json = require "dkjson"
local shell = require "spec.support.shell"

local facts = {}

local PRIMITIVES = { string = true, integer = true, boolean = true, number = true }

-- The words, keys and plain types that a type mentions. A class stands for its keys.
local function parts_of(type, parts, seen)
  local index = annotations.index()
  for word in type:gmatch '"[^"]*"' do
    parts[word] = true
  end
  for name, colon in type:gsub('"[^"]*"', ""):gmatch "([%a_][%w_.]*)%??(:?)" do
    local class, alias = index.classes[name], index.aliases[name]
    if colon == ":" then
      parts["." .. name] = true
    elseif alias and not seen[name] then
      seen[name] = true
      parts_of(alias.type, parts, seen)
    elseif class or PRIMITIVES[name] then
      parts[name] = true
    end
    for _, member in ipairs(class and seen.opens and annotations.members(class) or {}) do
      parts["." .. member.name] = true
      parts_of(member.type or "", parts, {})
    end
    for _, parent in ipairs(class and seen.opens and class.parents or {}) do
      parts[parent] = true
    end
  end
  return parts
end

local function add_type(set, subject, type, generous)
  set[subject] = true
  for part in pairs(parts_of(type, {}, { opens = generous })) do
    set[subject .. " has " .. part] = true
  end
end

local function add_call(set, name, entry, generous)
  local arguments, results, required = 0, 0, 0
  for _, each in ipairs(entry.tags) do
    local word, optional, rest = each.text:match "^([%w_.]+)(%??)%s+(.*)"
    if each.tag == "param" and word ~= "self" then
      local type = annotations.split_type(rest)
      arguments = arguments + 1
      required = (optional == "" and word ~= "..." and not type:find "%?$") and arguments
        or required
      add_type(set, ("argument %s %d %s"):format(name, arguments, word), type, generous)
    elseif each.tag == "return" then
      results = results + 1
      add_type(
        set,
        ("result %s %d"):format(name, results),
        annotations.split_type(each.text),
        generous
      )
    end
  end
  for count = required, generous and arguments or required do
    set[("call %s takes %d"):format(name, count)] = true
  end
end

-- With `generous`, the facts include those that a narrower interface would have.
function facts.library(set, generous)
  local index = annotations.index()
  for _, name in ipairs(annotations.public()) do
    local class = index.classes[name]
    for _, entry in ipairs(class and annotations.members(class) or {}) do
      if entry.type then
        add_type(set, ("field %s.%s"):format(name, entry.name), entry.type, generous)
      else
        add_call(set, name .. (entry.is_method and ":" or ".") .. entry.name, entry, generous)
      end
    end
  end
  local probe = [[
    local assertions, before = require("luassert") and require("luassert.namespaces").assertion, {}
    for name in pairs(assertions) do before[name] = true end
    require "scev.busted"
    for name in pairs(assertions) do print(before[name] and "" or name) end]]
  for name in shell.output("lua5.4 -", probe):gmatch "%S+" do
    set["assertion " .. name] = true
  end
end

-- The usage gives each option's operands, and the list under it each spelling.
local function add_options(set, command, help)
  local usage, list = help:match "^(.-)\n\n(.*)"
  for flag, operands in usage:gmatch "[[(|] ?(%-[%w-]+)([^]|)]*)" do
    set[("option %s %s takes %d"):format(command, flag, select(2, operands:gsub("%S+", "")))] = true
    for word in (operands:match "{(.-)}" or ""):gmatch "[^,]+" do
      set[("option %s %s may be %s"):format(command, flag, word)] = true
    end
  end
  for flag in list:gmatch "[\n,] +(%-%-?%a[%w-]*)" do
    set[("option %s %s"):format(command, flag)] = true
  end
end

local STATUSES = {
  "--version",
  "--no-such-option sample.ll",
  "nosuchcommand",
  "print --limit max_arith_depth=0 -f grid sample.ll",
  "print -f no_such_function sample.ll",
  "print --limit no_such_limit=1 sample.ll",
  "print missing.ll sample.ll",
  "print print.txt",
  "print - < sample.ll",
  "print -passes='print<scalar-evolution>' -disable-output sample.ll",
  "print -scalar-evolution-classify-expressions=0 -scalar-evolution-max-arith-depth=0 sample.ll",
  "--loop inner --color never sample.ll",
  "why -f grid --value j --flag nsw sample.ll",
  "check --inputs 20 --steps 500 --claims print.txt sample.ll",
  "check --inputs 20 --steps 500 --claims false.txt -f two_exits sample.ll",
  "cost --at rows=3 sample.ll",
  "deps --brief sample.ll",
  "lint -f grid sample.ll",
  "lint sample.ll",
  "diff --exit-code sample.ll sample.ll",
}

local function in_folder(folder, words)
  return shell.run(("cd %s && scev %s"):format(shell.quote(folder), words))
end

function facts.commands(set, folder)
  for _, command in ipairs(require "scev.cli.commands") do
    set["command " .. command.name] = true
    add_options(set, command.name, shell.output(("scev %s --help"):format(command.name)))
  end
  for _, words in ipairs(STATUSES) do
    set[("status %d of scev %s"):format(in_folder(folder, words).status, words)] = true
  end
end

facts.JSON_COMMANDS = {
  "summary --json sample.ll",
  "why --json sample.ll",
  "print --json --extended sample.ll",
  "delinearize --json sample.ll",
  "gvn --json sample.ll",
  "instrument --json sample.ll",
  "check --json --inputs 20 --steps 500 --claims false.txt -f two_exits sample.ll",
  "smt --json --export -f narrow sample.ll",
  "cost --json --at rows=3 --at columns=4 sample.ll",
  "deps --json sample.ll",
  "lint --json sample.ll",
  "diff --json -f grid sample.ll sample.ll",
}

-- A tree of sentences has the same fields at every depth. The keys of a witness's arguments are
-- data, and no fields.
local function add_fields(set, path, value)
  local kind = type(value) == "table" and getmetatable(value).__jsontype or type(value)
  set[("json %s is %s"):format(path, kind)] = true
  for key, item in pairs(type(value) == "table" and value or {}) do
    local step = kind == "array" and "[]" or "." .. (path:find "%.arguments$" and "*" or key)
    add_fields(set, ((path .. step):gsub("%.children%[%]", "")), item)
  end
end

function facts.json(set, folder)
  local written = {}
  for i, words in ipairs(facts.JSON_COMMANDS) do
    written[i] = in_folder(folder, words).stdout
    local object = assert(json.decode(written[i]), words)
    add_fields(set, object.command, object)
    set[("json %s has format %d"):format(object.command, object.format)] = true
  end
  return table.concat(written)
end

-- The kinds of line that `scev print` writes, without their names and expressions.
function facts.report(set, folder)
  local report = in_folder(folder, "print --extended sample.ll").stdout
  for line in report:gmatch "[^\n]+" do
    local words = line:gsub("^Loop %S+", "Loop L:"):gsub(" for [%w.]+: .*", " for B:")
    words = words:gsub(" is .*", " is"):gsub("[@'].*", "")
    if line:find "^  %-%->" then
      words = line:gsub("%b()", ""):gsub("%b{}", ""):gsub("%S*[^%s:]%f[%s\0]", ""):gsub("%s+", " ")
    end
    set["line " .. words] = not line:find "^%s+[%%{]" or nil
  end
end

return facts
