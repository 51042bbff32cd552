-- check(answer, truth): the verdict on an exercise, in words that do not give the answer away.
local arguments = require "scev.arguments"
local scev = require "scev"

---@param value any
---@return string
local function spelling(value)
  return (tostring(value):lower():gsub("[%s_-]+", " "):match "^ ?(.-) ?$")
end

---@param answer any
---@param truth any
---@param given any
---@return boolean? verdict
---@return string? reason
local function judge(answer, truth, given)
  if type(truth) == "boolean" or type(truth) == "string" then
    return spelling(answer) == spelling(truth)
  elseif type(truth) == "table" and not getmetatable(truth) then
    local same = type(answer) == "table" and #answer == #truth
    for index = 1, same and #truth or 0 do
      same = same and judge(answer[index], truth[index], given) == true
    end
    return same
  elseif type(truth) == "table" and getmetatable(truth).__name == "scev.Order" then
    local order, message = scev.order(tostring(answer))
    return order == truth, message or truth <= order and "that is a bound, but not the least" or nil
  end
  local verdict, reason, values = scev.equivalent(truth, answer, { given = given })
  return verdict, values and next(values) and reason or nil
end

---@param answer any
---@param truth any
---@param options? { given: any, hint: string? }
---@return string
return function(answer, truth, options)
  options = arguments.options(options, "given", "hint: string")
  if truth == nil then
    arguments.wrong("truth", "there is none; has the exercise's code been changed?")
  elseif answer == nil then
    return "Write your answer in place of nil."
  end
  local judged, verdict, reason = pcall(judge, answer, truth, options.given)
  if not judged then
    return "That cannot be read: " .. (arguments.reason(verdict) or error(verdict, 0))
  elseif verdict == nil then
    return "That is neither proved nor refuted. Try to write it more simply."
  end
  local hint = options.hint and "\n" .. options.hint or ""
  return verdict and "Right." or (reason and "Not yet: " .. reason or "Not yet") .. "." .. hint
end
