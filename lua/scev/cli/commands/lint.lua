-- `scev lint`: loops that overrun an array, overflow or never end.

local console = require "scev.cli.console"
local frame = require "scev.cli.frame"
local json = require "scev.cli.json"
local rules = require "scev.lint.rules"
local source = require "scev.source"
local styles = require "scev.render.styles"

---@param arguments table
---@param write fun(finding: scev.Finding, f: scev.Function): any
---@return fun(analysis: scev.Analysis, loop: scev.Loop?): table, boolean
local function each_finding(arguments, write)
  return function(analysis, loop)
    local items = {}
    for index, finding in ipairs(analysis:findings(loop, { disable = arguments.disable })) do
      items[index] = write(finding, analysis.func)
    end
    return items, items[1] == nil
  end
end

---@param finding scev.Finding
---@param f scev.Function
---@return table
local function data_of(finding, f)
  return {
    rule = finding.rule,
    ["function"] = f.name,
    source = finding.source,
    text = finding.text,
    loop = finding.loop,
    arguments = json.object(finding.arguments),
    iteration = finding.iteration,
    confirmed = finding.confirmed,
  }
end

---One document for all files, which may be read by several processes.
---@param arguments table
---@return integer status
local function run_sarif(arguments)
  local sarif, results, new_rows = require "scev.lint.sarif", {}, frame.new_rows_filter()
  local send = console.channel(function(result)
    results[#results + 1] = new_rows(result) and json.raw(result)
  end)
  local collect = each_finding(arguments, function(finding, f)
    send(json.encode(sarif.result(finding, source.function_name(f))))
    return true
  end)
  -- Findings do not fail this run, so that its status says whether every file was analysed.
  local status = frame.run(arguments, {
    data = collect,
    name = "lint",
    rows = true,
    text = function(analysis, loop)
      collect(analysis, loop)
    end,
  })
  console.write(json.encode(sarif.log(results, status == console.DONE)), "\n")
  return results[1] and console.FAILED or status
end

---@return string
local function epilog()
  local lines = { "Rules:" }
  for _, name in ipairs(rules) do
    lines[#lines + 1] = ("   %s\n      %s"):format(name, rules[name])
  end
  lines[#lines + 1] = "\nExit status: 0 no finding, 1 a finding or bad input, 2 wrong usage."
  return table.concat(lines, "\n")
end

---@type scev.cli.Command
return {
  configure = function(parser)
    frame.declare(parser)
    parser
      :option("--disable", "Turn a rule off; may be repeated.")
      :argname("RULE")
      :choices({ table.unpack(rules) })
      :count "*"
    parser:flag("--sarif", "Write one SARIF document for all inputs.")
    parser:epilog(epilog())
  end,
  run = function(arguments)
    if arguments.sarif then
      arguments.json = nil
      return run_sarif(arguments)
    end
    local lines = each_finding(arguments, function(finding)
      return styles.plain.mark("prose", tostring(finding))
    end)
    return frame.run(arguments, {
      name = "lint",
      field = "findings",
      rows = true,
      data = each_finding(arguments, data_of),
      text = function(analysis, loop)
        local items, passed = lines(analysis, loop)
        return table.concat(items, "\n"), passed
      end,
    })
  end,
}
