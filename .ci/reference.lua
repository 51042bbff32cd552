-- Writes docs/reference.md to standard output: all that the annotations reach from the module.

local annotations = require "scev.interactive.annotations"

local index = annotations.index()
local RECEIVERS = {
  Context = "ctx",
  Expr = "e",
  Loop = "L",
  Function = "f",
  Queries = "f",
  PredicatedLoop = "P",
  Displayed = "value",
}

---@param type string
---@return string
local function code(type)
  return "`" .. type:gsub("scev%.", ""):gsub("^%(([^()]*)%)$", "%1") .. "`"
end

---@param ... string
local function row(...)
  local cells = {}
  for place, cell in ipairs { ... } do
    cells[place] = cell:gsub("|", "\\|")
  end
  print("| " .. table.concat(cells, " | ") .. " |")
end

---@param entry scev.interactive.Entry
---@param receiver string
local function call_row(entry, receiver)
  local parts = { param = {}, ["return"] = {} }
  for _, each in ipairs(entry.tags) do
    local name, rest = each.text:match(each.tag == "param" and "^(%S+)%s+(.*)" or "^()(.*)")
    local type, description = annotations.split_type(rest)
    if parts[each.tag] and name ~= "self" then
      local label = each.tag == "param" and name .. ": " or ""
      table.insert(parts[each.tag], ((code(label .. type) .. " " .. description):gsub(" $", "")))
    end
  end
  local separator = entry.is_method and ":" or "."
  local call = ("`%s%s%s(%s)`"):format(receiver, separator, entry.name, entry.arguments)
  local takes, gives = table.concat(parts.param, ", "), table.concat(parts["return"], ", ")
  row(call, takes, gives, table.concat(entry.text, " "))
end

---@param class scev.interactive.Class
local function write_class(class)
  local short = class.name:gsub("^scev%.", "")
  print("\n## " .. short)
  if #class.text > 0 then
    print("\n" .. table.concat(class.text, "\n"))
  end
  local parents = {}
  for place, parent in ipairs(class.parents) do
    parents[place] = code(parent)
  end
  if #parents > 0 then
    print(("\nIt also has the members of %s."):format(table.concat(parents, " and ")))
  end
  local fields, calls = {}, {}
  for _, entry in ipairs(class) do
    table.insert(entry.type and fields or calls, entry)
  end
  io.write(#fields > 0 and "\n| Field | Type | |\n| --- | --- | --- |\n" or "")
  for _, entry in ipairs(fields) do
    row("`" .. entry.name .. "`", code(entry.type), entry.text[1])
  end
  io.write(#calls > 0 and "\n| Call | Takes | Gives | |\n| --- | --- | --- | --- |\n" or "")
  for _, entry in ipairs(calls) do
    call_row(entry, RECEIVERS[short] or short:match("%a*$"):lower())
  end
end

print [[
# Reference

`make reference` writes this page from the annotations in `lua/scev`, which editors and the REPL's
`help` read too. `?` marks what may be `nil`. The [tour](tour.md) shows the calls in use.

This page and the [assertions for busted](tour.md#test-and-store) are the whole interface of the
module; [Stability](stability.md) says what that promises.]]

local aliases = {}
for _, name in ipairs(annotations.public()) do
  if index.aliases[name] then
    aliases[#aliases + 1] = name
  else
    write_class(index.classes[name])
  end
end

print "\n## Types\n\n| Name | Stands for | |\n| --- | --- | --- |"
table.sort(aliases)
for _, name in ipairs(aliases) do
  row(code(name), code(index.aliases[name].type), table.concat(index.aliases[name].text, " "))
end
