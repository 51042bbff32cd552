-- The function @f of a module, as lines of IR that can be changed and written back. Its names are
-- plain words, and it returns nothing.

local scev = require "scev"

local Code = {}
Code.__index = Code

Code.NAME = "%%[%w._]+"

local function read_arguments(f, heading)
  local arguments = {}
  for index, argument in ipairs(f:arguments()) do
    local before = heading:match("^%((.-)%" .. argument.name .. "[,)]")
    heading = "(" .. heading:sub(#before + #argument.name + 3)
    local attributes = before:match("^ *" .. argument.type .. " (.*)")
    arguments[index] = { name = argument.name, type = argument.type, attributes = attributes }
  end
  return arguments
end

local function read_block(block)
  local lines = {}
  for index, instruction in ipairs(block.instructions) do
    lines[index] = {
      name = instruction.name,
      type = instruction.type,
      opcode = instruction.opcode,
      text = instruction.text:gsub("^ *%%%S+ = ", ""):gsub("^ +", ""):gsub("\n *", " "),
    }
  end
  block.lines = lines
  return block
end

-- `draw(n)` makes its random choices. Nil if the text is no valid module.
function Code.read(text, draw)
  local module <close> = scev.read(text)
  local f = module and module:func "f"
  if not f then
    return nil
  end
  local first, last = text:find "define[^\n]* @f%(.-\n}"
  local heading, attributes = text:match("@f(%b())(.-){\n", first)
  local self = { draw = draw, attributes = attributes, blocks = {}, by_name = {}, serial = 0 }
  self.arguments, self.rest =
    read_arguments(f, heading), text:sub(1, first - 1) .. text:sub(last + 1)
  for index, block in ipairs(f:blocks()) do
    self.blocks[index], self.by_name[block.name] = read_block(block), block
  end
  for number in text:gmatch "%%m(%d+)" do
    self.serial = math.max(self.serial, tonumber(number))
  end
  return setmetatable(self, Code)
end

function Code:text()
  local arguments, lines = {}, {}
  for index, argument in ipairs(self.arguments) do
    arguments[index] = argument.type .. " " .. argument.attributes .. argument.name
  end
  for _, block in ipairs(self.blocks) do
    lines[#lines + 1] = block.name:sub(2) .. ":"
    for _, line in ipairs(block.lines) do
      lines[#lines + 1] = "  " .. (line.name and line.name .. " = " or "") .. line.text
    end
  end
  return ("define void @f(%s)%s{\n%s\n}%s"):format(
    table.concat(arguments, ", "),
    self.attributes,
    table.concat(lines, "\n"),
    self.rest
  )
end

function Code:pick(list)
  return list[1] and list[self.draw(#list)]
end

function Code:chance(percent)
  return self.draw(100) <= percent
end

function Code:fresh()
  self.serial = self.serial + 1
  return "%m" .. self.serial
end

-- A place lies before the line `index` of a block. This is a random one whose line is wanted.
function Code:place(wanted)
  local places = {}
  for _, block in ipairs(self.blocks) do
    for index, line in ipairs(block.reachable and block.lines or {}) do
      if wanted(line, block) then
        places[#places + 1] = { block = block, index = index, line = line }
      end
    end
  end
  return self:pick(places)
end

function Code:end_of(name)
  local block = self.by_name[name]
  return { block = block, index = #block.lines }
end

-- The arguments and lines that dominate a place, of one type or of all, the nearest first.
function Code:available(place, type)
  local values, block, last = {}, place.block, place.index - 1
  while block do
    for index = last or #block.lines, 1, -1 do
      local line = block.lines[index]
      values[#values + 1] = line.name and (type or line.type) == line.type and line or nil
    end
    block, last = self.by_name[block.dominator], nil
  end
  for _, argument in ipairs(self.arguments) do
    values[#values + 1] = (type or argument.type) == argument.type and argument or nil
  end
  return values
end

-- Adds an instruction at a place, which stays behind it. Returns the name of its result.
function Code:insert(place, type, format, ...)
  local line = { name = type and self:fresh(), type = type, text = format:format(...) }
  table.insert(place.block.lines, place.index, line)
  place.index = place.index + 1
  return line.name
end

function Code:add_block(lines)
  local block = { name = self:fresh(), lines = lines }
  self.blocks[#self.blocks + 1], self.by_name[block.name] = block, block
  return block
end

function Code:each_line(visit)
  for _, block in ipairs(self.blocks) do
    for _, line in ipairs(block.lines) do
      visit(line, block)
    end
  end
end

-- Moves what follows a place into a new block. The old one is left without a terminator.
function Code:split(place)
  local old = place.block
  local new = self:add_block(table.move(old.lines, place.index, #old.lines, 1, {}))
  old.lines = table.move(old.lines, 1, place.index - 1, 1, {})
  new.dominator = old.name
  self:each_line(function(line)
    if line.opcode == "phi" then
      line.text = line.text:gsub(Code.NAME .. " %]", { [old.name .. " ]"] = new.name .. " ]" })
    end
  end)
  return new
end

return Code
