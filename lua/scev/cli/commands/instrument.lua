-- scev instrument: writes a module back with a run-time check of each claim.

local claims = require "scev.cli.claims"
local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local instrument = require "scev.check.instrument"
local json = require "scev.cli.json"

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
    json.declare(parser)
  end,
  run = function(arguments)
    local files = { arguments.file }
    local report = claims.read(arguments.claims, files)
    local options =
      { claims = report, keep_going = arguments.keep_going, summary = arguments.summary }
    return inputs.each_module(files, function(module)
      local mismatch = claims.mismatch(report, module)
      if mismatch then
        return nil, mismatch
      end
      local text, counts = instrument.instrument(module, options)
      if not text then
        return nil, module.name .. ": " .. counts
      elseif arguments.json then
        json.write(
          "instrument",
          module.name,
          { text = text, claims = counts.claims, placed = counts.placed }
        )
      else
        console.write(text)
      end
    end, arguments)
  end,
}
