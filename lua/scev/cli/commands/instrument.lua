-- scev instrument: writes a module back with a run-time check of each claim.

local claims = require "scev.cli.claims"
local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local instrument = require "scev.check.instrument"
local json = require "scev.cli.json"

local LIMITED = "%s: %s: the later claims have no check: --max-added-instructions is %d"

---@param digits string
---@return integer
local function read_limit(digits)
  local limit, greatest = math.tointeger(tonumber(digits)) or -1, instrument.GREATEST_LIMIT
  if limit < 0 or limit > greatest then
    console.wrong_usage("--max-added-instructions takes a whole number from 0 to " .. greatest)
  end
  return limit
end

---@type scev.cli.Command
return {
  configure = function(parser)
    parser
      :argument("file", "Textual LLVM IR, or a .c, .cpp or .bc file; - is standard input.")
      :argname "FILE"
    inputs.declare_compiler(parser)
    claims.declare(parser)
    parser:flag("--keep-going", "Name each failed check once, and do not abort the program.")
    parser:flag("--summary", "Make the program say at its exit how many claims ran.")
    parser
      :option(
        "--max-added-instructions",
        "A function that has gained so many gets no more checks.",
        tostring(instrument.MAX_ADDED_INSTRUCTIONS)
      )
      :argname "N"
    json.declare(parser)
  end,
  run = function(arguments)
    local files, most_added = { arguments.file }, read_limit(arguments.max_added_instructions)
    local report = claims.read(arguments.claims, files)
    local options = {
      claims = report,
      keep_going = arguments.keep_going,
      summary = arguments.summary,
      max_added_instructions = most_added,
    }
    return inputs.each_module(files, function(module)
      local mismatch = claims.mismatch(report, module)
      if mismatch then
        return nil, mismatch
      end
      local text, counts = instrument.instrument(module, options)
      if not text then
        return nil, module.name .. ": " .. counts
      elseif arguments.json then
        json.write("instrument", module.name, {
          text = text,
          claims = counts.claims,
          placed = counts.placed,
          limited = counts.limited[1] and counts.limited,
        })
      else
        console.write(text)
      end
      for _, name in ipairs(counts.limited) do
        console.complain(LIMITED:format(module.name, name, most_added))
      end
    end, arguments)
  end,
}
