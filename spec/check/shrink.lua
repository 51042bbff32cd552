-- Makes a generated function smaller for as long as it still fails.

local generator = require "spec.check.generator"

local function replay(choices, shape)
  local used = 0
  return (
    generator.from_choices(function(count)
      used = used + 1
      return math.min(choices[used] or 1, count)
    end, shape)
  )
end

-- Removes runs of choices, or makes them the simplest.
local function by_choices(choices, fails, shape)
  local best = replay(choices, shape)
  for _, length in ipairs { 32, 8, 4, 2, 1, 3, 1 } do
    for first = #choices - length + 1, 1, -math.max(1, length // 4) do
      for _, removes in ipairs { true, false } do
        local trial = {}
        for index, choice in ipairs(choices) do
          local inside = index >= first and index < first + length
          trial[#trial + 1] = not inside and choice or not removes and 1 or nil
        end
        local text = replay(trial, shape)
        if #text < #best and fails(text) then
          best, choices = text, trial
        end
      end
    end
  end
  return best
end

-- Each pattern's matches are tried without. Text that is no longer valid does not fail.
local REMOVABLE = {
  "  %%i%d+ = phi [^\n]*\n",
  "  [^\n]*\n",
  "declare [^\n]*\n",
  "\ndefine [^{]*%b{}",
  "\n[@!][^\n]*",
  " n[us]w",
  " mustprogress",
  " willreturn",
  " noundef",
}

local function by_text(text, fails)
  local before = text
  for _, pattern in ipairs(REMOVABLE) do
    local first, last = text:find(pattern)
    while first do
      local trial = text:sub(1, first - 1) .. text:sub(last + 1)
      if fails(trial) then
        text, last = trial, first - 1
      end
      first, last = text:find(pattern, last + 1)
    end
  end
  return text == before and text or by_text(text, fails)
end

return function(choices, fails, shape)
  return by_text(by_choices(choices, fails, shape), fails)
end
