-- `scev print`: the text of opt -passes='print<scalar-evolution>'.

local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"
local limits = require "scev.cli.limits"
local progress = require "scev.cli.progress"

-- The limits, by opt's options for them.
local OPT_LIMITS = {
  ["scalar-evolution-huge-expr-threshold"] = "max_expr_size",
  ["scalar-evolution-max-add-rec-size"] = "max_rec_size",
  ["scalar-evolution-max-arith-depth"] = "max_arith_depth",
  ["scalar-evolution-max-cast-depth"] = "max_cast_depth",
  ["scalar-evolution-max-ext-depth"] = "max_cast_depth",
  ["scalar-evolution-max-iterations"] = "max_iterations",
  ["scev-addops-inline-threshold"] = "max_add_operands",
  ["scev-mulops-inline-threshold"] = "max_mul_operands",
}

-- Options of opt that choose what is done here anyway, or tune what has no counterpart.
local OPT_IGNORED = {
  ["disable-output"] = true,
  ["scalar-evolution-finite-loop"] = true,
  ["scalar-evolution-max-constant-evolving-depth"] = true,
  ["scalar-evolution-max-loop-guard-collection-depth"] = true,
  ["scalar-evolution-max-scev-compare-depth"] = true,
  ["scalar-evolution-max-scev-operations-implication-depth"] = true,
  ["scalar-evolution-max-value-compare-depth"] = true,
  ["scalar-evolution-use-context-for-no-wrap-flag-strenghening"] = true,
  ["scalar-evolution-use-expensive-range-sharpening"] = true,
  ["scev-range-iter-threshold"] = true,
  ["verify-scev"] = true,
}

local command = { defaults = inputs.defaults { limit = {}, counts_only = 0, ignored = 0 } }

---@param word string
---@return string
function command.rewrite(word)
  local name, value = word:match "^%-%-?([%w-]+)=?(.*)$"
  if OPT_LIMITS[name] then
    return ("--limit=%s=%s"):format(OPT_LIMITS[name], value)
  elseif name == "scalar-evolution-classify-expressions" then
    return (value == "0" or value == "false") and "--counts-only" or "--ignored"
  elseif OPT_IGNORED[name] or (name == "passes" and value == "print<scalar-evolution>") then
    return "--ignored"
  end
  -- Other passes are an unknown option, and not `-p` with a folder.
  return name == "passes" and "--passes" or word
end

---@param parser table
function command.configure(parser)
  inputs.declare(parser)
  inputs.declare_functions(parser)
  parser:flag("--extended", "Add the flags of uses, and the forms that LLVM does not have.")
  parser:flag("--counts-only", "Leave out the values."):count "*"
  limits.declare(parser, " opt's spellings work too.")
  require("scev.cli.json").declare(parser)
  parser:flag("--ignored"):count("*"):hidden(true)
end

---@param arguments table
---@return integer status
function command.run(arguments)
  local options = limits.read(arguments.limit) --[[@as scev.ReportOptions]]
  options.extended = arguments.extended
  options.counts_only = arguments.counts_only > 0 or nil
  -- Nearly all garbage is reports, and the heap is small: by default it would be swept for each.
  collectgarbage("incremental", 800)
  return inputs.each_choice(arguments, function(functions, path, module)
    if arguments.json then
      require("scev.cli.json").stream("print", inputs.name(path), "functions", function(add)
        for _, func in progress.functions(functions) do
          add(require("scev.core").report_json(func, next(options) and options or nil))
        end
      end)
    else
      for _, func in progress.functions(functions) do
        console.write(func:report(next(options) and options or nil))
      end
    end
    module:close()
  end)
end

return command
