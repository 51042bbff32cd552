-- All that the analysis can tell of a target's layout, as one text to compare.

local scev = require "scev"

local TYPES = "i1,i8,i16,i32,i64,i128,i256,half,float,double,x86_fp80,fp128,{ i8 },[3 x i16]"
local VECTOR_BYTES = { 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024, 2048 }
local SPACES = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 270, 271, 272 }

local lines = {}
local function add_type(type)
  local n = #lines
  lines[n + 1] = ("%%preferred%d = alloca %s"):format(n, type)
  lines[n + 2] = ("%%required%d = getelementptr { i8, %s }, ptr %%p, i8 1, i32 1"):format(n, type)
end
for type in TYPES:gmatch "[^,]+" do
  add_type(type)
end
for _, bytes in ipairs(VECTOR_BYTES) do
  add_type(("<%d x i8>"):format(bytes))
end
for _, space in ipairs(SPACES) do
  local type = ("ptr addrspace(%d)"):format(space)
  add_type(type)
  lines[#lines + 1] = ("%%pointer%d = load %s, ptr %%p"):format(space, type)
  lines[#lines + 1] = ("%%address%d = ptrtoint %s %%pointer%d to i256"):format(space, type, space)
end

local PROBE = ([[
@order = constant i16 1
define void @f(ptr %%p) {
  %s
  %%allocas = load ptr addrspace("A"), ptr %%p
  %%globals = load ptr addrspace("G"), ptr %%p
  %%function = ptrtoint ptr addrspace("P") @f to i64
  ret void
}
define i8 @first_byte() {
  %%byte = load i8, ptr @order
  ret i8 %%byte
}]]):format(table.concat(lines, "\n  "))

-- Takes "triple" or "datalayout", and its text.
return function(kind, text)
  local module <close> = assert(scev.read(('target %s = "%s"\n%s'):format(kind, text, PROBE)))
  return module:func("f"):report() .. module:func("first_byte"):run().result
end
