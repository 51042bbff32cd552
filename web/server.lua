-- Answers the playground's requests inside its WebAssembly module. Both ways, the text is JSON.
package.path = "/lua/?.lua;/lua/?/init.lua;/?.lua"

local json = require "cjson"
local scev = require "scev"

---@diagnostic disable-next-line: duplicate-set-field
require("scev.shell").run = function()
  return nil, "a browser cannot start other programs"
end

local views = require "web.views"

local FILE_NAMES = { c = "input.c", ir = "input.ll" }

---@type { source: string?, language: string?, module: scev.Module?, message: string? }
local current = {}

---@param request table
---@return scev.Module? module
---@return string? message
local function module_of(request)
  if request.source ~= current.source or request.language ~= current.language then
    local read = request.language == "c" and scev.c or scev.read
    local module, message = read(request.source, FILE_NAMES[request.language])
    current =
      { source = request.source, language = request.language, module = module, message = message }
  end
  return current.module, current.message
end

---@type table<string, fun(request: table): table>
local answers = {}

function answers.view(request)
  local module, message = module_of(request)
  if not module then
    local line, column, text = assert(message):match "^[^:]*:(%d+):(%d+): ([^\n]*)"
    return {
      refusal = { line = tonumber(line), column = tonumber(column), text = text, whole = message },
    }
  end
  local answer = views[request.view](module, request)
  answer.warning = module.warning
  return answer
end

---@type scev.interactive.Session?
local session
---@type table<string, string>[]
local displayed = {}

---The console's globals, with the editor's module as `module` and its first function as `f`.
---@param request table
---@return scev.interactive.Session
local function session_for(request)
  local show = require "scev.interactive.show"
  session = session
    or require("scev.interactive.session").new(show.bundle, function(forms)
      table.insert(displayed, forms)
      print(request.marker)
    end)
  local before, module = current, module_of(request)
  if current ~= before then
    session.environment.module, session.environment.f = module, module and module:funcs()[1]
  end
  return session
end

function answers.execute(request)
  displayed = {}
  local forms, message = session_for(request):evaluate(request.code, "console")
  io.stdout:flush()
  return { displayed = displayed[1] and displayed, forms = forms, message = message }
end

function answers.complete(request)
  local complete = require "scev.interactive.complete"
  local names, partial = complete.names(session_for(request).environment, request.code)
  return { names = names[1] and names, length = #partial }
end

function answers.status(request)
  return { status = require("scev.interactive.chunk").status(request.code) }
end

return function(text)
  local request = json.decode(text)
  local succeeded, answer = pcall(answers[request.kind], request)
  return json.encode(succeeded and answer or { failure = tostring(answer) })
end
