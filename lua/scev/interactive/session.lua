-- The evaluator behind the REPL and the Jupyter kernel.
local chunk = require "scev.interactive.chunk"
local interrupt = require("scev.core").interrupt
local show = require "scev.interactive.show"

---@class scev.interactive.Session
---@field environment table
---@field present fun(value: any): table<string, string>
---@field refusal string? the last that a reader gave in the code that is running
local Session = {}
Session.__index = Session

---It is easy to forget `assert` around a function that gives nil and a message for bad text, so the
---session keeps the message.
---@param module table
---@param name string
function Session:watch(module, name)
  local read = module[name]
  module[name] = function(...)
    local results = table.pack(read(...))
    self.refusal = results[1] == nil and results[2] or self.refusal
    return table.unpack(results, 1, results.n)
  end
end

---Prepares the globals and takes over Ctrl-C.
---@param present fun(value: any): table<string, string> gives the forms of a value by MIME type
---@param display fun(forms: table<string, string>) shows them at once
---@return scev.interactive.Session
function Session.new(present, display)
  local scev, environment = require "scev", _G --[[@as table]]
  environment.scev, environment.ctx = scev, scev.context()
  function environment.display(...)
    for index = 1, select("#", ...) do
      display(present((select(index, ...))))
    end
  end
  function environment.check(...)
    return require "scev.interactive.exercise"(...)
  end
  function environment.help(...)
    print(require("scev.interactive.help").about(...))
  end
  interrupt.catch()
  local self = setmetatable({ environment = environment, present = present }, Session)
  for _, name in ipairs { "c", "read", "load" } do
    self:watch(scev, name)
  end
  return self
end

---@param results table packed
---@return table<string, string>?
function Session:forms_of(results)
  if results.n == 1 and results[1] == self.environment.help then
    return { ["text/plain"] = require("scev.interactive.help").about() }
  elseif results.n == 1 then
    return self.present(results[1])
  elseif results.n == 2 and results[1] == nil and type(results[2]) == "string" then
    -- A refusal may end in a caret under a source line, so it starts on a line of its own.
    return { ["text/plain"] = "nil\n" .. results[2] }
  end
  local texts = {}
  for index = 1, results.n do
    texts[index] = show.text(results[index])
  end
  return results.n > 0 and { ["text/plain"] = table.concat(texts, "\t") } or nil
end

---@param code string
---@param name string
---@param is_aside boolean?
---@return table<string, string>? forms
---@return string? message
function Session:run(code, name, is_aside)
  local run, message = chunk.compile(code, name, self.environment)
  if not run then
    return nil, message
  end
  local succeeded, result = interrupt.call(function()
    local results = table.pack(run())
    if results.n > 0 and not is_aside then
      self.environment._ = results[1]
    end
    return self:forms_of(results)
  end)
  if succeeded then
    return result
  end
  local shown, text = pcall(show.text, result)
  return nil, shown and text or "an error whose value cannot be shown"
end

---Whether the code showed the reader's last message, or kept it in a variable.
---@param shown string
---@return boolean
function Session:has_noticed(shown)
  for _, value in pairs(self.environment) do
    if rawequal(value, self.refusal) then
      return true
    end
  end
  return shown:find(self.refusal, 1, true) ~= nil
end

---Runs code.
---@param code string
---@param name string for messages
---@param is_aside boolean? otherwise `_` becomes its first result
---@return table<string, string>? forms of the results, if there are any
---@return string? message if it failed
function Session:evaluate(code, name, is_aside)
  self.refusal = nil
  local forms, message = self:run(code, name, is_aside)
  local note = self.refusal
    and not self:has_noticed(message or forms and forms["text/plain"] or "")
    and "The text was refused, which gave nil:\n" .. self.refusal
  if message then
    note = chunk.advice(code) or note
    return nil, note and message .. "\n" .. note or message
  elseif note then
    print(note)
  end
  return forms
end

return Session
