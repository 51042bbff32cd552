-- Looks for the functions, loops and values that the command line names, in all of its files, and
-- suggests near names for those that no file has.

local console = require "scev.cli.console"
local source = require "scev.source"

local search = {}

local MAX_OFFERED = 6
-- Longer names are compared only by what they contain.
local MAX_SPELT = 64
-- The distance of a name that is offered only where none is near.
local FAR = 1 << 20

---The fewest insertions, deletions and replacements that turn one text into the other.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local row = {}
  for column = 0, #b do
    row[column] = column
  end
  for index = 1, #a do
    local diagonal = row[0]
    row[0] = index
    for column = 1, #b do
      local replaced = diagonal + (a:byte(index) == b:byte(column) and 0 or 1)
      diagonal, row[column] = row[column], math.min(replaced, row[column] + 1, row[column - 1] + 1)
    end
  end
  return row[#b]
end

---How far a name is from the wanted one; nil if it is not near.
---@param wanted string
---@param name string
---@return number?
local function distance(wanted, name)
  wanted, name = wanted:lower():gsub("^[@%%]", ""), name:lower():gsub("^[@%%]", "")
  local last, allowed = wanted:find "::" and name or name:match "[^:]*$", (#wanted + 2) // 3
  if #wanted <= MAX_SPELT and math.abs(#wanted - #last) <= allowed then
    local edits = edit_distance(wanted, last)
    if edits <= allowed and edits < #wanted then
      return edits
    end
  end
  return wanted ~= "" and name:find(wanted, 1, true) and allowed + #name / #wanted or nil
end

--- The search for one name. Its functions may be called in a worker.
---@class (private) scev.cli.Search
---@field found fun()
---@field offer fun(names: string[], always?: boolean) names that exist; with `always`, far ones too
---@field finish fun(message: string): boolean complains, with the nearest names, if none was found

---@param wanted string
---@param files string[]
---@return scev.cli.Search
function search.new(wanted, files)
  local was_found, was_searched, offered, rank = false, false, {}, {}
  local add = console.channel(function(name, how_far)
    was_searched = true
    if name and not rank[name] then
      offered[#offered + 1], rank[name] = name, tonumber(how_far) + #offered / 2 ^ 30
    end
  end)
  local self = {}
  self.found = console.channel(function()
    was_found = true
  end)
  function self.offer(names, always)
    add()
    for _, name in ipairs(names) do
      local how_far = distance(wanted, name) or always and FAR
      if how_far then
        add(name, how_far)
      end
    end
  end
  function self.finish(message)
    if was_searched and not was_found then
      table.sort(offered, function(a, b)
        return rank[a] < rank[b]
      end)
      local count = math.min(#offered, MAX_OFFERED)
      while count > 1 and rank[offered[count]] >= FAR and rank[offered[1]] < FAR do
        count = count - 1
      end
      local nearest = table.concat(offered, ", ", 1, count)
      local place = #files == 1 and require("scev.cli.inputs").name(files[1]) or "scev"
      console.complain(
        ("%s: %s%s"):format(place, message, offered[1] and "; try " .. nearest or "")
      )
    end
    return was_found or not was_searched
  end
  return self
end

---Chooses functions by their names in the IR or in the source. A name of the source may stand for
---several functions, such as overloads.
---@param names string[]
---@param files string[]
---@return { choose: (fun(module: scev.Module): scev.Function[]), finish: fun(): boolean }
function search.functions(names, files)
  local searches, self = {}, {}
  for index, name in ipairs(names) do
    searches[index] = search.new(name, files)
  end
  function self.choose(module)
    local chosen = {}
    for index, name in ipairs(names) do
      local matches, known = { module:func(name) }, {}
      for _, f in ipairs(matches[1] and {} or module:funcs()) do
        matches[#matches + 1] = source.is_named(f, name) and f or nil
        known[#known + 1] = source.function_name(f)
      end
      if matches[1] then
        searches[index].found()
      else
        searches[index].offer(known, #known <= MAX_OFFERED)
      end
      table.move(matches, 1, #matches, #chosen + 1, chosen)
    end
    return chosen
  end
  function self.finish()
    local all_found = true
    for index, name in ipairs(names) do
      all_found = searches[index].finish(("no function %s has a body"):format(name)) and all_found
    end
    return all_found
  end
  return self
end

return search
