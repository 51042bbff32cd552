-- Findings as SARIF 2.1.0, which services for code scanning read.

local rules = require "scev.lint.rules"

local sarif = {}

---@param path string
---@return string
local function uri_of(path)
  local escaped = path:gsub("[^%w/._~-]", function(byte)
    return ("%%%02X"):format(byte:byte())
  end)
  return path:find "^/" and "file://" .. escaped or escaped
end

---@param finding scev.Finding
---@param name string of its function
---@return table
function sarif.result(finding, name)
  local place = finding.source
  local region = {
    startLine = math.max(place.line, 1),
    startColumn = (place.column or 0) > 0 and place.column or nil,
  }
  return {
    ruleId = finding.rule,
    level = "warning",
    message = { text = finding.text },
    locations = {
      {
        physicalLocation = { artifactLocation = { uri = uri_of(place.file) }, region = region },
        logicalLocations = { { name = name, kind = "function" } },
      },
    },
  }
end

---@param results table[]
---@param succeeded boolean whether every input could be read
---@return table
function sarif.log(results, succeeded)
  local descriptions = {}
  for index, name in ipairs(rules) do
    descriptions[index] = { id = name, shortDescription = { text = rules[name] } }
  end
  local driver = { name = "scev", version = require("scev").version, rules = descriptions }
  return {
    ["$schema"] = "https://json.schemastore.org/sarif-2.1.0.json",
    version = "2.1.0",
    runs = {
      {
        tool = { driver = driver },
        invocations = { { executionSuccessful = succeeded } },
        results = results,
      },
    },
  }
end

return sarif
