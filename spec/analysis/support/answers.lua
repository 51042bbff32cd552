-- The cells of the tables in docs/loops.md, from a report in opt's format.

local scev = require "scev"
local shell = require "spec.support.shell"

local answers = {}

function answers.compile(statements)
  local head = "unsigned f(unsigned n, unsigned s, unsigned x, unsigned y, int a, int b, char *p)"
  return assert(scev.c(("%s { %s }"):format(head, statements)))
end

function answers.llvm(module)
  local command = "opt-22 -disable-output -passes='print<scalar-evolution>' 2>&1"
  return shell.output(command, module:text())
end

local function formula(text)
  return "`" .. text:gsub("<n[us]?w>", ""):gsub("%%", "") .. "`"
end

local function of_count(report)
  local exact = report:match "backedge%-taken count is ([^\n]+)\n[^\n]*: constant max"
  local predicated, predicates =
    report:match "Predicated backedge%-taken count is ([^\n]+)\n Predicates:\n    ([^\n]+)\n%S"
  local width, most = report:match ": constant max backedge%-taken count is i(%d+) (%-?%d+)"
  if report:find "Never ends" then
    return "never ends"
  elseif exact then
    return formula(exact)
  elseif predicated then
    return formula(predicated)
      .. " if "
      .. formula(predicates:gsub("^Compare predicate: (.- %l%l%l?)%)", "%1"))
  end
  return most and ("at most %d"):format(tonumber(most) % (1 << tonumber(width))) or "unknown"
end

local function of_value(report)
  local range, last = report:match "%%x[.%d]* = phi [^\n]*\n[^\n]* U: (%S+) [^\n]*Exits: ([^\t]+)"
  if last ~= "<<Unknown>>" then
    return formula(last)
  end
  return range == "full-set" and "unknown" or "in " .. formula(range)
end

-- The last value of x where the statements return it, and otherwise the loop's count.
function answers.of(report, statements)
  return (statements:find "return x;" and of_value or of_count)(report)
end

return answers
