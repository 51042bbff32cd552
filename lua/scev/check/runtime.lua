-- The function that an instrumented module's checks call, as IR. It needs only the C library.

local core = require "scev.core"
local quote = require("scev.ir_text").quote

-- `$` stands for the prefix of our names. A claim's state is 0 until it has applied, then 1, and 2
-- once it has failed. Threads may lose counts of checks, but never race.
local CHECK = [[
@$states = internal global [{count} x i8] zeroinitializer
@$checks = internal global i64 0
@$ran = internal global i64 0
@$failed = internal global i64 0

define internal void @$check(i32 %number, i1 %applies, i1 %holds) noinline {
entry:
  br i1 %applies, label %test, label %done
test:
  %checks = load atomic i64, ptr @$checks monotonic, align 8
  %more = add i64 %checks, 1
  store atomic i64 %more, ptr @$checks monotonic, align 8
  %place = getelementptr i8, ptr @$states, i32 %number
  %state = load atomic i8, ptr %place monotonic, align 1
  %found = select i1 %holds, i8 1, i8 2
  %news = icmp ult i8 %state, %found
  br i1 %news, label %note, label %done
note:
  %before = atomicrmw umax ptr %place, i8 %found monotonic
  %first = icmp eq i8 %before, 0
  %gain = zext i1 %first to i64
  %ran = atomicrmw add ptr @$ran, i64 %gain monotonic
{start}  %unreported = icmp ult i8 %before, 2
  %reports = select i1 %holds, i1 false, i1 %unreported
  br i1 %reports, label %fail, label %done
fail:
  %failed = atomicrmw add ptr @$failed, i64 1 monotonic
  %item = getelementptr i32, ptr @$starts, i32 %number
  %start = load i32, ptr %item
  %claim = getelementptr i8, ptr @$claims, i32 %start
  %written = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @$failure, ptr @$module, ptr %claim)
{stop}  br label %done
done:
  ret void
}
]]

local REGISTER = [[
  %none = icmp eq i64 %ran, 0
  %begins = and i1 %none, %first
  br i1 %begins, label %register, label %registered
register:
  %refused = call i32 @atexit(ptr @$summarise)
  br label %registered
registered:
]]

local SUMMARISE = [[

define internal void @$summarise() {
entry:
  %ran = load atomic i64, ptr @$ran monotonic, align 8
  %checks = load atomic i64, ptr @$checks monotonic, align 8
  %failed = load atomic i64, ptr @$failed monotonic, align 8
  %written = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @$summary, ptr @$module,
    i64 %ran, i64 {placed}, i64 %checks, i64 %failed)
  ret void
}
]]

local LIBRARY = {
  "declare i32 @dprintf(i32, ptr, ...)",
  "declare void @abort()",
  "declare i32 @atexit(ptr)",
}

---@param name string
---@param text string
---@return string
local function constant(name, text)
  return ("@%s = private constant [%d x i8] c%s\n"):format(name, #text + 1, quote(text .. "\0"))
end

---@param module scev.Module
---@param prefix string
---@param claims (string|false)[] the text of each claim that has a check
---@param options scev.InstrumentOptions
---@return string
return function(module, prefix, claims, options)
  local texts, starts, length = {}, {}, 0
  for number, claim in ipairs(claims) do
    starts[number] = "i32 " .. length
    texts[#texts + 1], length = claim or nil, length + (claim and #claim + 1 or 0)
  end
  local code = (CHECK .. (options.summary and SUMMARISE or "")):gsub("{(%l+)}", {
    count = #claims,
    placed = #texts,
    start = options.summary and REGISTER or "",
    stop = options.keep_going and "" or "  call void @abort()\n",
  })
  local parts = {
    "\n",
    constant(prefix .. "module", module.name),
    constant(prefix .. "failure", "scev: %s: failed check: %s\n"),
    constant(
      prefix .. "summary",
      "scev: %s: %llu of %llu claims ran, in %llu checks; %llu failed\n"
    ),
    constant(prefix .. "claims", table.concat(texts, "\0")),
    ("@%sstarts = private constant [%d x i32] [%s]\n"):format(
      prefix,
      #starts,
      table.concat(starts, ", ")
    ),
    (code:gsub("%$", prefix)),
  }
  for _, declaration in ipairs(LIBRARY) do
    local name = declaration:match "@(%w+)"
    if code:find("@" .. name, 1, true) and not core.has_global(module, name) then
      parts[#parts + 1] = declaration .. "\n"
    end
  end
  return table.concat(parts)
end
