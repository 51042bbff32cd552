-- Which loops and values of a function are which after it has been changed. Passes rename blocks
-- and renumber values, so names are only one kind of evidence.

local lists = require "scev.lists"

local pairing = {}

local MOST_PAIRS = 40000 -- of loops that are compared by likeness; past this, the rest are unpaired
local LEAST_LIKENESS = 0.75
local KEY_DEPTH = 3 -- of the operands that tell a numbered value from others

---@param name string
---@return boolean
local function is_numbered(name)
  return name:find "^%%%d+$" ~= nil
end

--- What is kept of a loop, so that its module can be closed.
---@class (private) scev.diff.Outline
---@field name string
---@field depth integer
---@field source? string
---@field names table<string, integer> of its blocks and values, but for numbered ones
---@field opcodes table<string, integer> how often each occurs
---@field signature string its depth and its opcodes in order

---@class (private) scev.diff.Sketch
---@field loops scev.diff.Outline[]
---@field values { name: string, key: string }[] the arguments first
---@field arguments integer

---@param loop scev.Loop
---@param blocks table<string, scev.Block>
---@return scev.diff.Outline
local function outline(loop, blocks)
  local names, opcodes, sequence, source = {}, {}, {}, loop.source
  for _, name in ipairs(loop.blocks) do
    names[name] = not is_numbered(name) and 1 or nil
    for _, value in ipairs(blocks[name].instructions) do
      names[value.name or name] = not is_numbered(value.name or name) and 1 or nil
      opcodes[value.opcode], sequence[#sequence + 1] =
        (opcodes[value.opcode] or 0) + 1, value.opcode
    end
  end
  return {
    name = loop.name,
    depth = loop.depth,
    source = source and ("%s:%d"):format(source.file, source.line),
    names = names,
    opcodes = opcodes,
    signature = loop.depth .. " " .. table.concat(sequence, " "),
  }
end

---A key for each value that depends on how it is computed, and on no local name.
---@param values scev.Instruction[]
---@return table<string, string>
local function structural_keys(values)
  local keys = {}
  for _ = 1, KEY_DEPTH do
    local deeper = {}
    for _, value in ipairs(values) do
      local parts = { value.opcode or value.index, value.type }
      for _, operand in ipairs(value.opcode ~= "phi" and value.operands or {}) do
        parts[#parts + 1] = operand:find "^%%" and (keys[operand] or "") or operand
      end
      deeper[value.name or ""] = "(" .. table.concat(parts, " "):sub(1, 200) .. ")"
    end
    keys = deeper
  end
  return keys
end

---@param f scev.Function
---@return scev.diff.Sketch
function pairing.sketch(f)
  local sketch, blocks, values =
    { loops = {}, values = {}, arguments = #f:arguments() }, {}, f:values()
  for _, block in ipairs(f:blocks()) do
    blocks[block.name] = block
  end
  for _, loop in ipairs(f:loops()) do
    sketch.loops[#sketch.loops + 1] = loop.header and outline(loop, blocks)
  end
  local keys = structural_keys(values)
  for _, value in ipairs(values) do
    sketch.values[#sketch.values + 1] = value.name and { name = value.name, key = keys[value.name] }
  end
  return sketch
end

---Pairs the items that are still free and have equal keys, where both sides have as many of them.
---@param old table[]
---@param new table[]
---@param partners table<table, table> in both directions
---@param key_of fun(item: table, index: integer): any
local function pair_by(old, new, partners, key_of)
  local function free_key(item, index)
    return not partners[item] and key_of(item, index)
  end
  local groups = lists.group(old, free_key)
  local _, by_key = lists.group(new, free_key)
  for _, group in ipairs(groups) do
    local others = by_key[group.key]
    if others and #others == #group then
      for index, item in ipairs(group) do
        partners[item], partners[others[index]] = others[index], item
      end
    end
  end
end

---@param a table<string, integer>
---@param b table<string, integer>
---@return number? share of their items that both have; nil if either is empty
local function overlap(a, b)
  local shared, in_a, in_b = 0, 0, 0
  for key, count in pairs(a) do
    shared, in_a = shared + math.min(count, b[key] or 0), in_a + count
  end
  for _, count in pairs(b) do
    in_b = in_b + count
  end
  return in_a > 0 and in_b > 0 and 2 * shared / (in_a + in_b) or nil
end

---@param a scev.diff.Outline
---@param b scev.diff.Outline
---@return number
local function likeness(a, b)
  local names = overlap(a.names, b.names)
  local source = a.source and b.source and (a.source == b.source and 1 or -2) or 0
  local by_names = names and (names > 0 and 1 + 2 * names or -1) or 0
  return source * 2
    + by_names
    + (overlap(a.opcodes, b.opcodes) or 0)
    + (a.depth == b.depth and 0.4 or 0)
end

---@param old scev.diff.Outline[]
---@param new scev.diff.Outline[]
---@param partners table<table, table>
local function pair_by_likeness(old, new, partners)
  local candidates, tried = {}, 0
  for i, a in ipairs(old) do
    for k, b in ipairs(not partners[a] and tried < MOST_PAIRS and new or {}) do
      local score = not partners[b] and likeness(a, b) - math.abs(i - k) * 1e-3
      tried = tried + (score and 1 or 0)
      candidates[#candidates + 1] = score and score >= LEAST_LIKENESS and { a, b, score, tried }
        or nil
    end
  end
  table.sort(candidates, function(x, y)
    return x[3] > y[3] or x[3] == y[3] and x[4] < y[4]
  end)
  for _, candidate in ipairs(candidates) do
    local a, b = candidate[1], candidate[2]
    if not partners[a] and not partners[b] then
      partners[a], partners[b] = b, a
    end
  end
end

---@param item { name: string }
---@return string|false
local function given_name(item)
  return not is_numbered(item.name) and item.name
end

---@param old scev.diff.Sketch
---@param new scev.diff.Sketch
---@return table<string, string|false> names the new one of each loop and value; false if it is gone
function pairing.names(old, new)
  local partners, names = {}, {}
  pair_by(old.loops, new.loops, partners, given_name)
  pair_by(old.loops, new.loops, partners, function(loop)
    return loop.signature .. (loop.source or "")
  end)
  pair_by_likeness(old.loops, new.loops, partners)
  pair_by(old.values, new.values, partners, function(_, index)
    return old.arguments == new.arguments and index <= old.arguments and index
  end)
  pair_by(old.values, new.values, partners, given_name)
  pair_by(old.values, new.values, partners, function(value)
    return value.key
  end)
  pair_by(old.values, new.values, partners, function(value)
    return value.name .. value.key:match "%S+"
  end)
  for _, items in ipairs { old.loops, old.values } do
    for _, item in ipairs(items) do
      names[item.name] = partners[item] and partners[item].name or false
    end
  end
  return names
end

return pairing
