-- Functions that are extreme in one way each. docs/performance.md describes them.

local system = require "bench.system"

---@class bench.Shape
---@field name string
---@field size integer the size that is measured
---@field make fun(size: integer): string gives the IR

---The text once for each step, with `#` as its number and `<` as the one before.
---@param count integer
---@param template string
---@return string
local function steps(count, template)
  local parts = {}
  for step = 1, count do
    parts[step] = template:gsub("[#<]", { ["#"] = step, ["<"] = step - 1 })
  end
  return table.concat(parts)
end

---@param ... string
---@return string
local function define(...)
  return "define void @f(i32 %x0, i32 %n) {\nentry:\n" .. table.concat { ... } .. "  ret void\n}\n"
end

---A loop whose counter is `%v0`, around the given instructions.
---@param body string
---@return string
local function counted_loop(body)
  return table.concat {
    "  br label %before\nbefore:\n  br label %loop\nloop:\n",
    "  %v0 = phi i32 [ 0, %before ], [ %next, %loop ]\n",
    body,
    "  %next = add nsw i32 %v0, 1\n",
    "  %more = icmp slt i32 %next, %n\n",
    "  br i1 %more, label %loop, label %end\nend:\n",
  }
end

local CHAIN = [[
  %a# = add i32 %v<, #
  %b# = mul i32 %a#, 3
  %c# = sub i32 %b#, %x0
  %v# = add i32 %c#, %v0
]]

local LOOP_IN_A_ROW = [[
  br label %loop#
loop#:
  %i# = phi i32 [ %x<, %after< ], [ %x#, %loop# ]
  %x# = add nsw i32 %i#, 1
  %more# = icmp slt i32 %x#, %n
  br i1 %more#, label %loop#, label %after#
after#:
]]

local EXTENDED_IN_A_ROW = [[
  br label %loop#
loop#:
  %i# = phi i32 [ %x<, %after< ], [ %x#, %loop# ]
  %x# = add nsw i32 %i#, 1
  %wide# = sext i32 %x# to i64
  %more# = icmp slt i64 %wide#, %bound
  br i1 %more#, label %loop#, label %after#
after#:
]]

local LIMIT = [[
  %limit# = call i32 @limit(i32 #)
]]

local EXIT = [[
  %stays# = icmp ult i32 %scaled, %limit#
  br i1 %stays#, label %passed#, label %end
passed#:
]]

local SUM_PHI = [[
  %v# = phi i32 [ 0, %before ], [ %sum#, %loop ]
]]

local SUM = [[
  %sum# = add i32 %v#, %v<
]]

local TRIANGLE_HEADER = [[
  br label %header#
header#:
  %x# = phi i32 [ 0, %header< ], [ %next#, %latch# ]
]]

local TRIANGLE_LATCH = [[
latch#:
  %next# = add nsw i32 %x#, 1
  %more# = icmp slt i32 %next#, %x<
  br i1 %more#, label %header#, label %latch<
]]

local NEST_HEADER = [[
  br label %header#
header#:
  %x# = phi i32 [ %x<, %header< ], [ %next#, %latch# ]
]]

local NEST_LATCH = [[
latch#:
  %next# = add nsw i32 %x#, 1
  %more# = icmp slt i32 %next#, %n
  br i1 %more#, label %header#, label %latch<
]]

local GUARD = [[
  %holds# = icmp sgt i32 %n, #
  br i1 %holds#, label %guarded#, label %end
guarded#:
]]

local CASTS = [[
  %s# = sext i32 %v< to i64
  %w# = add i64 %s#, 1
  %t# = trunc i64 %w# to i16
  %z# = zext i16 %t# to i32
  %v# = add i32 %z#, %x0
]]

local SHARED = [[
  %q# = udiv i32 %v<, %n
  %m# = mul i32 %v<, %x0
  %v# = add i32 %q#, %m#
]]

---@param template string
---@param per_step integer how many of the shape's units one copy of the template holds
---@return fun(size: integer): string
local function in_a_loop(template, per_step)
  return function(size)
    return define(counted_loop(steps(size // per_step, template)))
  end
end

---@param template string
---@return fun(count: integer): string
local function in_a_row(template)
  return function(count)
    return define(
      "  %bound = call i64 @bound()\n  br label %after0\nafter0:\n",
      steps(count, template)
    ) .. "declare i64 @bound()\n"
  end
end

---@param header string
---@param latch string
---@return fun(depth: integer): string
local function nested(header, latch)
  return function(depth)
    local headers = "  br label %header0\nheader0:\n" .. steps(depth, header)
    return define(headers, "  br label %latch" .. depth .. "\n", steps(depth, latch), "latch0:\n")
  end
end

---@param count integer
local function exits(count)
  return define(
    steps(count, LIMIT),
    "  br label %loop\nloop:\n",
    ("  %%i = phi i32 [ 0, %%entry ], [ %%next, %%passed%d ]\n"):format(count),
    "  %scaled = mul i32 %i, %x0\n",
    steps(count, EXIT),
    "  %next = add i32 %i, 1\n  br label %loop\nend:\n"
  ) .. "declare i32 @limit(i32)\n"
end

---@param count integer
local function sums(count)
  return define(counted_loop(steps(count, SUM_PHI) .. steps(count, SUM)))
end

---@param count integer
local function guards(count)
  return define(steps(count, GUARD), counted_loop "")
end

---@param shape bench.Shape
---@param size integer
---@return string path
local function write(shape, size)
  return system.write(("%s/%s-%d.ll"):format(system.folder, shape.name, size), shape.make(size))
end

---@type bench.Shape[]
local all = {
  { name = "chain", size = 100000, make = in_a_loop(CHAIN, 4) },
  { name = "row", size = 2000, make = in_a_row(LOOP_IN_A_ROW) },
  { name = "extended", size = 2000, make = in_a_row(EXTENDED_IN_A_ROW) },
  { name = "nest", size = 200, make = nested(NEST_HEADER, NEST_LATCH) },
  { name = "triangle", size = 4000, make = nested(TRIANGLE_HEADER, TRIANGLE_LATCH) },
  { name = "exits", size = 1000, make = exits },
  { name = "sums", size = 250, make = sums },
  { name = "guards", size = 2000, make = guards },
  { name = "casts", size = 6000, make = in_a_loop(CASTS, 3) },
  { name = "sharing", size = 2000, make = in_a_loop(SHARED, 1) },
}

return { all = all, write = write }
