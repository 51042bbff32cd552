-- The methods that are written in Lua. A module is loaded when one of its methods is first called.

local core = require "scev.core"

-- Classes, the module, and its functions that are methods of them.
local METHODS = {
  { "Context Analysis Function", "notation.parse", "parse" },
  { "Expr", "notation.match", "match" },
  { "Analysis Function", "check", "check" },
  { "Module", "check.instrument", "instrument" },
  { "Expr", "algebra.walk", "walk symbols rewrite move" },
  { "Expr", "algebra.sequence", "values polynomial" },
  { "Expr", "algebra.divide", "divide" },
  { "Expr", "loops.accesses", "stride" },
  { "Expr", "loops.delinearize", "delinearize" },
  { "Loop", "loops.range_check", "safe_iterations" },
  { "Loop", "loops.derived", "derived_variables" },
  { "Loop", "loops.predicated", "predicated" },
  { "Loop", "source.places", "source_chain" },
  { "Count", "loops.count", "trips" },
  { "Count", "explain.count", "why" },
  { "Expr", "explain.flag", "why" },
  { "Context View Analysis Function", "explain.value", "why" },
  { "Context Analysis", "explain.value", "trace" },
  { "Analysis Function", "explain.summary", "summary" },
  { "Expr", "render.sequence", "table plot" },
  { "Expr Analysis Function", "render.graphs", "graph" },
  { "Expr", "render.objects", "math" },
  { "Expr Count Module Analysis Function", "render.objects", "mime_bundle display" },
  { "Analysis Function", "loops.accesses", "accesses" },
  { "Analysis Function", "loops.available", "available" },
  { "Expr Count", "formula.convert.expressions", "formula" },
  { "Analysis Function", "formula.convert.expressions", "exit_formula" },
  { "Loop", "cost", "total bound" },
  { "Analysis Function", "cost", "total cost" },
  { "Analysis Function", "dependence", "dependences" },
  { "Loop", "dependence", "parallel parallelism may_interchange may_fuse" },
  { "Loop", "dependence.picture", "iteration_space" },
  { "Analysis Function", "lint", "findings in_bounds" },
  { "Function", "gvn.numbering", "gvn" },
  { "Module", "gvn.rewriting", "gvn" },
}

for _, entry in ipairs(METHODS) do
  for class in entry[1]:gmatch "%S+" do
    local methods = core.methods("scev." .. class)
    for name in entry[3]:gmatch "%S+" do
      local method
      methods[name] = function(...)
        method = method or require("scev." .. entry[2])[name]
        return method(...)
      end
    end
  end
end
