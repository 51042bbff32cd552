-- Fuzzes the readers that are written in Lua: those of dumps and of debug information. An input
-- must give a module or a message with its place, and never raise an error.
--
--   lua5.4 spec/fuzz/texts.lua SECONDS SEED FILE...

local debug_info = require "scev.debug_info"
local dump = require "scev.dump"
local scev = require "scev"

local samples = {}
for i = 3, #arg do
  local file <close> = assert(io.open(arg[i], "rb"))
  samples[#samples + 1] = file:read "a"
end

local function random_span(text, pattern)
  local first, last = text:find(pattern, math.random(#text + 1))
  return first or #text + 1, last or #text
end

local SPANS =
  { "[^\n]*\n", "\n[^\n]*", "!%d+", "%f[%w_][%w_]+", "%f[%d]%d+", ".", "%*%*%*[^\n]*", ".*" }
local WORDS =
  { "", "", "\r", "\n", "\0", "}", "null", "-1", "0", "99999999999999999999", "\u{FEFF}" }

-- Replaces a line, a word or a byte by another of its kind, or by something awkward.
local function mutate(text)
  local pattern = SPANS[math.random(#SPANS)]
  local first, last = random_span(text, pattern)
  local other = math.random(3) == 1 and WORDS[math.random(#WORDS)]
    or text:sub(random_span(text, pattern))
  return text:sub(1, first - 1) .. other .. text:sub(math.random(4) == 1 and first or last + 1)
end

local function explore(type, depth)
  if type and depth > 0 then
    debug_info.member(type, math.random(0, 40), 4)
    explore(type.pointee or type.element, depth - 1)
  end
end

local function examine(module, message)
  assert(module or message:find "^in:%d+:%d+: ", message)
  for _, f in ipairs(module and module:funcs() or {}) do
    tostring(f:summary())
    for _, value in ipairs(f:values()) do
      debug_info.user_frame(f, value.index)
    end
    for _, binding in ipairs(debug_info.bindings(f)) do
      debug_info.bindings_of(f, binding.value or "@g")
      explore(binding.variable.type, 3)
    end
  end
end

local function try(text)
  examine(scev.read(text, "in"))
  for _, part in ipairs(dump.split(text)) do
    examine(dump.read(part, "in"))
  end
end

assert(samples[1], "usage: texts.lua SECONDS SEED FILE...")
math.randomseed(tonumber(arg[2]))
local count = 0
while os.clock() < tonumber(arg[1]) do
  local text = samples[math.random(#samples)]
  for _ = 1, math.random(4) do
    text = mutate(text)
  end
  local survived, problem = xpcall(try, debug.traceback, text)
  if not survived then
    io.write(text)
    io.stderr:write(problem, "\n")
    os.exit(1)
  end
  count = count + 1
end
io.stderr:write(count, " inputs\n")
