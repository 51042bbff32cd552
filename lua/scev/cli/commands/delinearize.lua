-- `scev delinearize`: the text of opt -passes='print<delinearization>'.

local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local json = require "scev.cli.json"
local progress = require "scev.cli.progress"

---Whether each subscript but the first is proved to lie in its dimension, and the first not to be
---negative.
---@param shape scev.Shape
---@param view scev.View
---@return boolean
local function is_within_bounds(shape, view)
  for index, subscript in ipairs(shape.subscripts) do
    local size = shape.sizes[index - 1]
    if not view:prove(subscript:sge(0)) or size and not view:prove(subscript:slt(size)) then
      return false
    end
  end
  return true
end

---@param f scev.Function
---@param options { constant_sizes: boolean? }
---@return table
local function describe(f, options)
  local list = {}
  for _, access in ipairs(f:accesses()) do
    if access.loop then
      local offset = access.offset:classic() or access.offset
      local size = access.size or 0
      local shape = size > 0 and offset:delinearize(size, options) or nil
      list[#list + 1] = {
        instruction = access.instruction.text,
        line = access.instruction.line,
        loop = access.loop,
        base = access.base,
        offset = offset,
        stride = access.stride,
        element_size = access.size,
        sizes = shape and shape.sizes,
        subscripts = shape and shape.subscripts,
        within_bounds = shape and is_within_bounds(shape, f:at(access.instruction.block)),
      }
    end
  end
  return { name = f.name, accesses = list }
end

---@param list scev.Expr[]
---@return string
local function in_brackets(list)
  local parts = {}
  for index, e in ipairs(list) do
    parts[index] = "[" .. e .. "]"
  end
  return table.concat(parts)
end

---@param f scev.Function
---@param result table
local function write_text(f, result)
  local name = require("scev.core").plain_name(f)
  console.write("Printing analysis 'Delinearization' for function '", name, "':")
  for _, access in ipairs(result.accesses) do
    console.write("\nInst:  ", access.instruction, "\nAccessFunction: " .. access.offset, "\n")
    if access.sizes then
      console.write("Base offset: " .. access.base, "\n")
      console.write("ArrayDecl[UnknownSize]", in_brackets(access.sizes))
      console.write(" with elements of ", access.element_size, " bytes.\n")
      console.write("ArrayRef", in_brackets(access.subscripts), "\n")
      console.write(
        "Delinearization validation: ",
        access.within_bounds and "Succeeded" or "Failed"
      )
      console.write "\n"
    else
      console.write "failed to delinearize\n"
    end
  end
  console.write(#result.accesses == 0 and "\n" or "")
end

---@type scev.cli.Command
return {
  configure = function(parser)
    inputs.declare(parser)
    inputs.declare_functions(parser)
    parser:flag("--constant-sizes", "Guess sizes from constant strides too.")
    json.declare(parser)
  end,
  run = function(arguments)
    local options = { constant_sizes = arguments.constant_sizes }
    return inputs.each_choice(arguments, function(functions, path)
      local results = {}
      for _, f in progress.functions(functions) do
        local _ <close> = f:analysis()
        local result = describe(f, options)
        if arguments.json then
          results[#results + 1] = require("scev").plain(result, { text = true })
        else
          write_text(f, result)
        end
      end
      if arguments.json then
        json.write("delinearize", inputs.name(path), { functions = results })
      end
    end)
  end,
}
