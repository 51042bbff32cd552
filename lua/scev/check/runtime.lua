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

-- Each byte that a visit of a parallel loop has used is remembered with the first iteration that
-- read it and the first that wrote it, counted from 1. An entry may be pushed out by another, which
-- can hide a dependence but never makes one up.
local PARALLEL = [=[
@$visits = internal thread_local global i64 0
@$bytes = internal thread_local global [{entries} x [4 x i64]] zeroinitializer

define internal i64 @$visit(i64 %known) {
entry:
  %last = load i64, ptr @$visits
  %is_new = icmp eq i64 %known, 0
  %gain = zext i1 %is_new to i64
  %next = add i64 %last, %gain
  store i64 %next, ptr @$visits
  %visit = select i1 %is_new, i64 %next, i64 %known
  ret i64 %visit
}

define internal i1 @$touch(i64 %visit, i64 %iteration, i64 %first, i64 %size, i1 %writes) noinline {
entry:
  %now = add i64 %iteration, 1
  %salt = mul i64 %visit, 2654435761
  %end = add i64 %first, %size
  br label %next
next:
  %byte = phi i64 [ %first, %entry ], [ %following, %use ]
  %holds = phi i1 [ true, %entry ], [ %still, %use ]
  %more = icmp ne i64 %byte, %end
  br i1 %more, label %use, label %done
use:
  %following = add i64 %byte, 1
  %hash = add i64 %byte, %salt
  %index = urem i64 %hash, {entries}
  %byte.at = getelementptr [4 x i64], ptr @$bytes, i64 %index
  %visit.at = getelementptr i64, ptr %byte.at, i64 1
  %reader.at = getelementptr i64, ptr %byte.at, i64 2
  %writer.at = getelementptr i64, ptr %byte.at, i64 3
  %old.byte = load i64, ptr %byte.at
  %old.visit = load i64, ptr %visit.at
  %old.reader = load i64, ptr %reader.at
  %old.writer = load i64, ptr %writer.at
  %same.byte = icmp eq i64 %old.byte, %byte
  %same.visit = icmp eq i64 %old.visit, %visit
  %known = and i1 %same.byte, %same.visit
  %reader = select i1 %known, i64 %old.reader, i64 0
  %writer = select i1 %known, i64 %old.writer, i64 0
  %unread = icmp eq i64 %reader, 0
  %unwritten = icmp eq i64 %writer, 0
  %first.reader = select i1 %unread, i64 %now, i64 %reader
  %first.writer = select i1 %unwritten, i64 %now, i64 %writer
  %own.reads = icmp eq i64 %first.reader, %now
  %own.writes = icmp eq i64 %first.writer, %now
  %spares.reads = select i1 %writes, i1 %own.reads, i1 true
  %apart = and i1 %spares.reads, %own.writes
  %still = and i1 %holds, %apart
  %new.reader = select i1 %writes, i64 %reader, i64 %first.reader
  %new.writer = select i1 %writes, i64 %first.writer, i64 %writer
  store i64 %byte, ptr %byte.at
  store i64 %visit, ptr %visit.at
  store i64 %new.reader, ptr %reader.at
  store i64 %new.writer, ptr %writer.at
  br label %next
done:
  ret i1 %holds
}

]=]

local REMEMBERED_BYTES = 16381 -- a prime, so that strides spread; each takes 32 bytes in a thread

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
---@param has_parallel boolean whether any claim is that a loop is parallel
---@return string
return function(module, prefix, claims, options, has_parallel)
  local texts, starts, length = {}, {}, 0
  for number, claim in ipairs(claims) do
    starts[number] = "i32 " .. length
    texts[#texts + 1], length = claim or nil, length + (claim and #claim + 1 or 0)
  end
  local code = (has_parallel and PARALLEL or "") .. CHECK .. (options.summary and SUMMARISE or "")
  code = code:gsub("{(%l+)}", {
    entries = REMEMBERED_BYTES,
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
