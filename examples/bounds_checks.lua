-- A bounds-check eliminator. A safe compiler checks every access; this says which checks it may
-- leave out, and what the others must test.
-- Usage: lua5.4 examples/bounds_checks.lua FILE

local scev = require "scev"

local path = assert(arg[1], "usage: bounds_checks.lua FILE")
local module = assert(scev.load(path))
for _, f in ipairs(module:funcs()) do
  for _, access in ipairs(f:accesses(nil, { all = true })) do
    local instruction, object = access.instruction, access.object
    local verdict = "the size of its object is not known"
    if access.promoted or f:in_bounds(access) then
      verdict = "needs no check"
    elseif object.size and access.length and access.base == object.address then
      local fits = access.length:ule(object.size) & access.offset:ule(object.size - access.length)
      verdict = "check " .. fits
    end
    local line = (instruction.source or instruction).line
    print(("%s, %s at line %d: %s"):format(f.name, instruction.opcode, line, verdict))
  end
end
