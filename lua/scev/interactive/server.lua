-- The Lua half of the Jupyter kernel. It reads one JSON request a line from a pipe of its own.
-- Its messages share standard output with the user's printing, which keeps the two in order:
-- each is a marker that kernel.py chose, then one line of JSON.
local Session = require "scev.interactive.session"
local chunk = require "scev.interactive.chunk"
local complete = require "scev.interactive.complete"
local help = require "scev.interactive.help"
local json = require "cjson"
local show = require "scev.interactive.show"

---@type table<string, fun(session: scev.interactive.Session, request: table): table>
local answers = {}

function answers.execute(session, request)
  local forms, message = session:evaluate(request.code, request.name, request.is_aside)
  return { forms = forms, message = message }
end

function answers.complete(session, request)
  local names, partial = complete.names(session.environment, request.code)
  return { names = names, length = #partial }
end

function answers.is_complete(_, request)
  return { status = chunk.status(request.code) }
end

function answers.inspect(session, request)
  local subject = complete.subject(session.environment, request.code)
  return { text = subject and help.describe(subject) }
end

---@param requests_path string
---@param marker string
return function(requests_path, marker)
  local requests, output = assert(io.open(requests_path)), io.stdout
  output:setvbuf "no"
  local function send(kind, message)
    message.kind = kind
    output:write(marker .. json.encode(message) .. "\n")
  end
  local session = Session.new(show.bundle, function(forms)
    send("display", { forms = forms })
  end)
  while true do
    local line, failure = requests:read "l"
    if line then
      local request = json.decode(line) --[[@as table]]
      send("answer", answers[request.kind](session, request))
    elseif not failure then -- an interrupt between two requests makes the read fail
      return
    end
  end
end
