-- Runs one lesson in a session, answering each exercise wrongly and then rightly. Then it runs
-- every cell again, since an answer must not break the lesson. It prints "ok" or raises an error.
local Session = require "scev.interactive.session"
local notebooks = require "spec.interactive.notebooks"
local show = require "scev.interactive.show"

-- A wrong and a right answer for each exercise.
local ANSWERS = {
  { { '"{0,+,1,+,6}"', '"{0,+,1,+,6,+,6}"' }, { "4", "400" } },
  { { "3", "2" }, { '"nsw"', '"nuw"' } },
  { { '"n + 1"', '"n"' }, { "255", "4294967295" }, { "9", "10" } },
  { { "84", "85" }, { "252", "253" } },
  { { "true", "false" }, { "true", "false" }, { "1", "0" } },
  {
    { '{ "affine", "affine", "affine" }', '{ "polynomial", "geometric", "periodic" }' },
    { "{ 7, 3 }", "{ 17, 6 }" },
    { '"i * i"', '"i^2 + i"' },
  },
  {
    { '"n^2"', '"(n^2 + n)/2"' },
    { '"O(n^2)"', '"O(n log n)"' },
    { "1000", "120" },
  },
  {
    { "{ 'flow', 2 }", "{ 'anti', 2 }" },
    { "{ true, true }", "{ true, false }" },
    { "true", "false" },
    { "49", "50" },
  },
}

local path = arg[1]
local answers, session = ANSWERS[tonumber(path:match "/(%d)")], Session.new(show.bundle, show.text)
session.environment.print = show.text

local function run(code)
  local forms, message = session:evaluate(code, path)
  assert(not message, message)
  return forms and forms["text/plain"]
end

local cells, number = notebooks.cells(path), 0
for _, cell in ipairs(cells) do
  if cell.is_code and cell.source:find "answer = nil" then
    number = number + 1
    for index, verdict in ipairs { "^Not yet", "^Right%.$" } do
      local said = run((cell.source:gsub("answer = nil", "answer = " .. answers[number][index])))
      assert(said:find(verdict), ("exercise %d, answer %d: %s"):format(number, index, said))
    end
  elseif cell.is_code then
    run(cell.source)
  end
end
assert(number == #answers, "an exercise has no answers here")
for _, cell in ipairs(cells) do
  run(cell.is_code and cell.source or "")
end
io.write "ok\n"
