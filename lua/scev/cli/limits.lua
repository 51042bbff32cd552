-- `--limit NAME=NUMBER`, as the commands that show an analysis share it.

local console = require "scev.cli.console"

local limits = {}

---Declares the option `limit`.
---@param parser table
---@param remark? string
function limits.declare(parser, remark)
  parser
    :option("--limit", "Set a limit, such as max_arith_depth=0." .. (remark or ""))
    :argname("NAME=NUMBER")
    :count "*"
end

---Ends the command if a setting is wrong.
---@param settings string[]
---@return scev.Limits
function limits.read(settings)
  local chosen = {}
  for _, setting in ipairs(settings) do
    local name, digits = setting:match "^([%w_]+)=(%d+)$"
    if not name then
      console.wrong_usage(("a limit is set as NAME=NUMBER, not as '%s'"):format(setting))
    end
    chosen[name] = tonumber(digits)
    local accepted, problem = pcall(require("scev").context, { [name] = chosen[name] })
    if not accepted then
      console.wrong_usage(
        ("--limit %s: %s"):format(setting, require("scev.arguments").reason(problem))
      )
    end
  end
  return chosen
end

return limits
