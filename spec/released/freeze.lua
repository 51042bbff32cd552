-- Records a release in a new folder beside this file. Put a sample.ll into that folder, and run
-- this in a built checkout of the release, with its modules on Lua's paths:
--
--   lua5.4 /path/to/spec/released/freeze.lua /path/to/spec/released/VERSION

local folder = assert(arg[1], "usage: freeze.lua FOLDER")
local examples = require "spec.support.examples"
local facts = dofile(folder .. "/../facts.lua")
local scev = require "scev"
local shell = require "spec.support.shell"

local function write_lines(name, lines)
  shell.write(folder .. "/" .. name, table.concat(lines, "\n") .. "\n")
end

local function record_interface()
  local set, lines = {}, {}
  local command = ("cd %s && scev print sample.ll"):format(shell.quote(folder))
  shell.write(folder .. "/print.txt", shell.output(command))
  write_lines("false.txt", {
    "Printing analysis 'Scalar Evolution Analysis' for function 'two_exits':",
    "Determining loop execution counts for: @two_exits",
    "Loop %loop: <multiple exits> backedge-taken count is (1 + %n)",
  })
  facts.library(set)
  facts.commands(set, folder)
  facts.report(set, folder)
  shell.write(folder .. "/output.json", facts.json(set, folder))
  for fact in pairs(set) do
    lines[#lines + 1] = fact
  end
  table.sort(lines)
  write_lines("interface.txt", lines)
end

local TYPED = [[
-1 ; a ; %"a b" ; vscale ; ~a ; -a ; a - b ; a * b + 3 ; a // b ; a udiv b ; a /u b ; a urem b ; a % 8
a << 2 ; a >> 2 ; a ^ 3 ; pow(a, b) ; smax(a, b, c) ; a umax b ; a smin b ; a umin b ; a umin_seq b
(a + b)<nsw> ; (a + b)<nuw> ; (a + b)(u nsw) ; zext i16 a to i64 ; sext i16 a to i32 ; trunc i16 a to i8
ptrtoint ptr p to i64 ; ptrtoaddr ptr p to i64 ; {a,+,b}<L> ; {a,+,b,+,c}<nuw><%L> ; {0,+,1}<nsw><%L>
{a,+,b}<nw><L> ; {{a,+,1}<L>,+,b}<M> ; {a,*,3}<L> ; select(a ult b, a, c) ; ctpop(a) ; ctlz(a) ; cttz(a)
isqrt(a) ; a == b ; a != b ; a ~= b ; a <s b ; a <=u b ; a sgt 0x10 ; a uge b ; not (a eq b) ; true
a ne 0 and b ne 0 ; a ne 0 & b ne 0 ; a ne 0 && b ne 0 ; a eq 0 or b eq 0 ; a eq 0 | b eq 0
a eq 0 || b eq 0 ; a ne 0 and_seq b ne 0 ; a eq 0 or_seq b eq 0 ; {0,+,1}<%L> Added Flags: <nusw>
{0,+,1}<nuw><%L> U: [0,10) S: [0,10) ; Loop %L: backedge-taken count is i32 9 ; Compare predicate: %a ne) -1
]]

-- Each line has what was typed, how it was printed, and its values.
local function record_expressions()
  local values, lines = dofile(folder .. "/../values.lua"), {}
  for typed in TYPED:gmatch "%s*([^;\n]*[^;%s])" do
    local e, results = values(typed)
    lines[#lines + 1] = table.concat({ typed, tostring(e), results }, "\t")
  end
  write_lines("expressions.txt", lines)
end

local FORMULAS = [[
n*(n - 1)/2 if n >= 1, else 0 ; max(0, n - m) ; min(n, m, 7) ; floor(n/3) + ceil(m/4) ; n mod 5 ; 2^m - 1
ceil(log2(n + 1)) ; floor(log(n, 3)) ; floor(sqrt(n)) ; floor(root(n, 3)) ; n**2 ; `a b` + s->len
1 if 0 <= m < n and n != 9, else 2 if m = 0 or n > 99, else 3
]]

-- The same for formulas, whose text is in the JSON of `scev cost`.
local function record_formulas()
  local lines = {}
  for typed in FORMULAS:gmatch "%s*([^;\n]*[^;%s])" do
    local formula = assert(scev.formula(typed))
    local value = assert(formula:evaluate { n = 29, m = 6, ["a b"] = 2, ["s->len"] = 3 })
    lines[#lines + 1] = table.concat({ typed, tostring(formula), value }, "\t")
  end
  write_lines("formulas.txt", lines)
end

-- The manual's examples in Lua, with the files that they read and without their output.
local function record_programs()
  local lines = {}
  for _, path in ipairs(shell.list("docs", "%.md$")) do
    local page, has_program = { "# " .. path:match "([^/]*)%.md$" }, false
    for _, block in ipairs(examples.blocks(shell.read(path))) do
      local is_program = block.language == "lua" and not (block.ignore or block.needs or block.file)
      if is_program or block.file then
        local code = table.concat(block.lines, "\n"):gsub("%s*%-%->[^\n]*", "")
        page[#page + 1] = ("```%s%s\n%s\n```"):format(
          block.language,
          block.file and " file=" .. block.file or "",
          code
        )
        has_program = has_program or is_program
      end
    end
    lines[#lines + 1] = has_program and table.concat(page, "\n\n") .. "\n" or nil
  end
  write_lines("programs.txt", lines)
end

assert(folder:sub(-#scev.version) == scev.version, "this checkout is of another version")
record_interface()
record_expressions()
record_formulas()
record_programs()
