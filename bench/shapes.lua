-- Functions that are extreme in one way each. docs/performance.md describes them.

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

---@param count integer
local function row(count)
  return define("  br label %after0\nafter0:\n", steps(count, LOOP_IN_A_ROW))
end

---@param depth integer
local function nest(depth)
  local headers = "  br label %header0\nheader0:\n" .. steps(depth, NEST_HEADER)
  return define(
    headers,
    "  br label %latch" .. depth .. "\n",
    steps(depth, NEST_LATCH),
    "latch0:\n"
  )
end

---@param count integer
local function guards(count)
  return define(steps(count, GUARD), counted_loop "")
end

---@type bench.Shape[]
return {
  { name = "chain", size = 100000, make = in_a_loop(CHAIN, 4) },
  { name = "row", size = 2000, make = row },
  { name = "nest", size = 200, make = nest },
  { name = "guards", size = 2000, make = guards },
  { name = "casts", size = 6000, make = in_a_loop(CASTS, 3) },
  { name = "sharing", size = 2000, make = in_a_loop(SHARED, 1) },
}
