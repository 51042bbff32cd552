local scev = require "scev"
local shell = require "spec.support.shell"

-- The lines of a case's input, and of its output, without their comments.
local function split(case)
  local input, output = {}, {}
  for line in case:gmatch "[^\n]+" do
    local code, fate = line:match "^([^;]-) *; (.*)$"
    if line:find "^%+ " then
      output[#output + 1] = " " .. line:sub(2)
    elseif code ~= "" then
      input[#input + 1] = code or line
      if fate ~= "gone" then
        output[#output + 1] = fate and "  " .. fate:match "^=> (.*)" or line
      end
    end
  end
  return table.concat(input, "\n") .. "\n", table.concat(output, "\n") .. "\n"
end

describe("value numbering:", function()
  local cases = shell.read "spec/gvn/cases.txt"
  for title, case in cases:gsub("\n== ", "\0"):gmatch "\0([^\n]+)([^\0]+)" do
    it(title, function()
      local input, output = split(case)
      local text = assert(scev.read(input)):gvn { check = true }
      assert.equal(output, text)
      assert(scev.read(text))
    end)
  end
end)
