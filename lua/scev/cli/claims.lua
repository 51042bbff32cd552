-- `--claims REPORT`, as `check`, `instrument` and `diff` share it.

local console = require "scev.cli.console"
local inputs = require "scev.cli.inputs"

local claims = {}

---@param parser table
function claims.declare(parser)
  parser
    :option(
      "--claims",
      "Take the claims from this output of opt -passes='print<scalar-evolution>', or from the "
        .. "CHECK lines of a lit test."
    )
    :argname "REPORT"
end

---@param message string?
local function fail(message)
  console.complain(tostring(message))
  console.stop(console.FAILED)
end

---The text of a file that may be a report. Ends the command if it cannot be read.
---@param path string
---@return string
function claims.text(path)
  local text, message = inputs.text(path)
  if not text then
    fail(message)
  elseif text:find "^\255\254" or text:find "^\254\255" then
    fail(inputs.name(path) .. ": this text is in UTF-16; save it as UTF-8")
  end
  return text --[[@as string]]
end

---Ends the command if the report cannot be read, or is none.
---@param path string?
---@param files string[]
---@return string? text
function claims.read(path, files)
  if not path then
    return nil
  elseif #files > 1 or path == "-" and files[1] == "-" then
    console.wrong_usage "--claims goes with one file, and only one of the two can be standard input"
  end
  local text = claims.text(path)
  if not next(require("scev.check.claims").sections(text)) then
    local hint = require("scev.check.lit").is_test(text)
        and "none of its CHECK lines is for print<scalar-evolution> alone"
      or "no function's analysis is in it; opt writes that to standard error"
    fail(("%s: %s"):format(inputs.name(path), hint))
  end
  return text
end

---@param report string?
---@param module scev.Module
---@return string? message unless the report speaks of one of the module's functions
function claims.mismatch(report, module)
  if not report then
    return nil
  end
  for _, f in ipairs(module:funcs()) do
    if require("scev.check.claims").section(f, report) then
      return nil
    end
  end
  return module.name .. ": the report is about none of its functions"
end

return claims
