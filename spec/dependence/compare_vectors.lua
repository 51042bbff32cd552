-- Compares the innermost loops that we call safe for vectors with those of opt's
-- print<access-info>, and counts the run-time checks of both on the loops that both call safe.
-- Usage: lua5.4 spec/dependence/compare_vectors.lua [--show] FILE.ll...

local scev = require "scev"
local shell = require "scev.shell"

---By function and header: whether opt calls the loop safe, its checks and its other assumptions.
---Every block of the file must have a name.
local function verdicts_of(path)
  local command = shell.command { "opt-22", "-disable-output", "-passes=print<access-info>", path }
  local loops, name, key = {}, nil, ""
  for line in assert(shell.run(command .. " 2>&1")):gmatch "[^\n]+" do
    name = line:match "for function '(.*)':$" or name
    local header = line:match "^  (%S.*):$"
    key = header and name .. " " .. header or key
    local loop = loops[key]
    if header then
      loops[key] = { checks = 0, assumptions = 0 }
    elseif line:find "Memory dependences are safe" then
      loop.safe = true
    elseif line:find "^ *Check %d+:" then
      loop.checks = loop.checks + 1
    elseif line:find "Added Flags" or line:find "^ *%a+ predicate:" then
      loop.assumptions = loop.assumptions + 1
    elseif line:find "stores to invariant address were found" then
      loop.invariant = true
    end
  end
  return loops
end

local show, tally, order = arg[1] == "--show" and table.remove(arg, 1), {}, {}

---@param key string
---@param amount? integer
local function count(key, amount)
  order[#order + 1], tally[key] = not tally[key] and key or nil, (tally[key] or 0) + (amount or 1)
end

---@param name string
---@return string
local function plain(name)
  return (name:sub(2):gsub('^"(.*)"$', "%1"))
end

---@param loop scev.Loop
---@param theirs table
---@return string? remark
local function compare(loop, theirs)
  local ours = loop:parallelism()
  local is_safe = ours.vector_safe or ours.vector_safe_if
  count "innermost loops"
  if not theirs.safe or not is_safe then
    local kind = theirs.invariant and "safe for opt alone, which notes a store to a fixed address"
      or "safe for opt alone"
    count(is_safe and "safe for us alone" or theirs.safe and kind or "safe for neither")
    return theirs.safe
      and (theirs.invariant and "(fixed) " or "")
        .. (ours.reason or ours.witness and ours.witness.text or "")
  end
  count "safe for both"
  count("opt's checks of pointers", theirs.checks)
  count("opt's other assumptions", theirs.assumptions)
  count("our checks of all kinds", #ours.vector_checks)
  return #ours.vector_checks > theirs.checks + theirs.assumptions
      and "more checks: " .. ours.vector_checks[#ours.vector_checks].text
    or nil
end

for _, path in ipairs(arg) do
  local named <close> = shell.temporary()
  assert(shell.run(shell.command { "opt-22", "-S", "-passes=instnamer", path, "-o", named.path }))
  local verdicts = verdicts_of(named.path)
  local module <close> = assert(scev.load(named.path))
  for _, f in ipairs(module:funcs()) do
    for _, loop in ipairs(f:loops()) do
      local theirs = not loop.children[1] and verdicts[plain(f.name) .. " " .. plain(loop.name)]
      local remark = theirs and compare(loop, theirs)
      if remark and show then
        print(("%s %s %s: %s"):format(path:match "[^/]*$", f.name, loop.name, remark))
      end
    end
  end
end
table.sort(order)
for _, key in ipairs(order) do
  print(("%6d  %s"):format(tally[key], key))
end
