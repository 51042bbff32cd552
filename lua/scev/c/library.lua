-- What the standard headers would declare. `#include` lines are ignored, so all of this is always
-- there, and a program may define any of these names for itself.
local types = require "scev.c.types"

local library = {}

---@type table<string, string> what follows `#define NAME`
library.macros = {
  NULL = " ((void *)0)",
  ["true"] = " 1",
  ["false"] = " 0",
  CHAR_BIT = " 8",
  assert = "(condition) ((condition) ? (void)0 : abort())",
}

---@type table<string, scev.c.Type>
library.typedefs = {
  bool = types.bool,
  size_t = types.size,
  uintptr_t = types.size,
  uintmax_t = types.size,
  ssize_t = types.long,
  ptrdiff_t = types.long,
  intptr_t = types.long,
  intmax_t = types.long,
}

for bits, names in pairs {
  [8] = { signed = "INT8 CHAR SCHAR", unsigned = "UINT8 UCHAR" },
  [16] = { signed = "INT16 SHRT", unsigned = "UINT16 USHRT" },
  [32] = { signed = "INT32 INT", unsigned = "UINT32 UINT" },
  [64] = { signed = "INT64 LONG LLONG PTRDIFF", unsigned = "UINT64 ULONG ULLONG SIZE" },
} do
  library.typedefs["int" .. bits .. "_t"] = types.integer(bits, true)
  library.typedefs["uint" .. bits .. "_t"] = types.integer(bits, false)
  local largest = (1 << (bits - 1)) - 1
  for name in names.signed:gmatch "%S+" do
    library.macros[name .. "_MAX"] = (" %d"):format(largest)
    library.macros[name .. "_MIN"] = (" (-%d - 1)"):format(largest)
  end
  for name in names.unsigned:gmatch "%S+" do
    library.macros[name .. "_MAX"] = (" 0x%x"):format(2 * largest + 1)
  end
end

---@type table<string, scev.c.Type>
library.functions = {}

---@param names string
---@param result scev.c.Type
---@param parameters scev.c.Type[]
---@param variadic boolean?
local function declare(names, result, parameters, variadic)
  for name in names:gmatch "%S+" do
    library.functions[name] = types.func(result, parameters, variadic)
  end
end

local int, size, double, address = types.int, types.size, types.double, types.pointer(types.void)
declare("printf scanf", int, { address }, true)
declare("puts atoi", int, { address })
declare("putchar abs", int, { int })
declare("getchar rand", int, {})
declare("labs", types.long, { types.long })
declare("strlen", size, { address })
declare("malloc", address, { size })
declare("calloc", address, { size, size })
declare("free", types.void, { address })
declare("memset", address, { address, int, size })
declare("memcpy memmove", address, { address, address, size })
declare("sqrt fabs sin cos exp log floor ceil", double, { double })
declare("pow", double, { double, double })
declare("abort", types.void, {})
declare("exit", types.void, { int })
declare("__builtin_assume", types.void, { types.bool })

---@type table<string, string> the functions that have another name in the IR
library.intrinsics = { __builtin_assume = "llvm.assume" }

---@type table<string, boolean>
library.never_returns = { abort = true, exit = true }

return library
