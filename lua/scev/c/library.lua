-- What the standard headers declare, as on 64-bit Linux. Types, functions and constants are there
-- without their `#include` too, unless the program uses the name for something of its own.
local constants = require "scev.c.constants"
local types = require "scev.c.types"

local library = {}

local int, long, size, double, void = types.int, types.long, types.size, types.double, types.void
local unsigned, text, address =
  types.integer(32, false), types.pointer(types.char), types.pointer(void)

---@type string[] each as after `#define`
library.predefined = {
  "__STDC__ 1",
  "__STDC_HOSTED__ 1",
  "__STDC_VERSION__ 201710L",
  "__LP64__ 1",
  "__linux__ 1",
  "__unix__ 1",
}

---@type table<string, string[]> the macros of each header
library.headers = {}
for name in
  ([[assert ctype errno float inttypes iso646 limits math stdbool stddef stdint stdio stdlib string
     strings time unistd]]):gmatch "%S+"
do
  library.headers[name .. ".h"] = {}
end

---@param headers string their names, without ".h"
---@param ... string definitions
local function define(headers, ...)
  for header in headers:gmatch "%S+" do
    local list = library.headers[header .. ".h"]
    table.move({ ... }, 1, select("#", ...), #list + 1, list)
  end
end

---@param is_silent boolean whether NDEBUG is defined
---@return string
function library.assertion(is_silent)
  return is_silent and "assert(...) ((void)0)"
    or "assert(...) ((__VA_ARGS__) ? (void)0 : "
      .. "__assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))"
end

---@type table<string, scev.c.Operand>
library.constants = { NULL = { type = address, value = { text = "null" } } }

local SUFFIXES = { [int] = "", [long] = "L", [unsigned] = "U", [size] = "UL" }

---@param headers string
---@param type scev.c.Type
---@param values table<string, number>
local function define_constants(headers, type, values)
  for name, number in pairs(values) do
    local literal
    if type.kind == "float" then
      literal = (number == math.huge and "1e999" or ("%a"):format(number))
        .. (type == double and "" or "f")
    elseif type.signed and number < 0 then
      literal = ("(-%d%s - 1)"):format(-(number + 1), SUFFIXES[type])
    else
      literal = ("0x%x%s"):format(number, SUFFIXES[type])
    end
    library.constants[name] = constants.of(type, number)
    define(headers, name .. " " .. literal)
  end
end

define("stddef stdio stdlib string time unistd", "NULL ((void *)0)")
define("assert", "static_assert _Static_assert")
define("errno", "errno (*__errno_location())")
define("iso646", "and &&", "or ||", "not !", "xor ^", "bitand &", "bitor |", "compl ~", "not_eq !=")
define("stdbool", "bool _Bool")
define_constants("errno", int, { ENOENT = 2, ENOMEM = 12, EINVAL = 22, EDOM = 33, ERANGE = 34 })
define_constants("float", int, { FLT_DIG = 6, DBL_DIG = 15 })
define_constants(
  "float",
  types.float,
  { FLT_MAX = 0x1.fffffep127, FLT_MIN = 0x1p-126, FLT_EPSILON = 0x1p-23 }
)
define_constants(
  "float",
  double,
  { DBL_MAX = 0x1.fffffffffffffp1023, DBL_MIN = 0x1p-1022, DBL_EPSILON = 0x1p-52 }
)
define_constants("limits", int, { CHAR_BIT = 8 })
define_constants(
  "math",
  double,
  { M_PI = math.pi, M_E = math.exp(1), M_SQRT2 = math.sqrt(2), HUGE_VAL = math.huge }
)
define_constants("math", types.float, { INFINITY = math.huge })
define_constants("stdbool", int, { ["true"] = 1, ["false"] = 0 })
define_constants(
  "stdio",
  int,
  { EOF = -1, BUFSIZ = 8192, FILENAME_MAX = 4096, SEEK_SET = 0, SEEK_CUR = 1, SEEK_END = 2 }
)
define_constants("stdlib", int, { EXIT_SUCCESS = 0, EXIT_FAILURE = 1, RAND_MAX = 0x7fffffff })
define_constants("time", long, { CLOCKS_PER_SEC = 1000000 })

local FILE = types.record("struct", "FILE")

---@type table<string, scev.c.Type>
library.typedefs = {
  bool = types.bool,
  size_t = size,
  uintptr_t = size,
  uintmax_t = size,
  ssize_t = long,
  ptrdiff_t = long,
  intptr_t = long,
  intmax_t = long,
  time_t = long,
  clock_t = long,
  FILE = FILE,
}

---@param headers string
---@param names string the prefixes of `_MIN` and `_MAX`; unsigned types have U or SIZE
---@param bits integer
local function define_limits(headers, names, bits)
  local largest = (1 << (bits - 1)) - 1
  for name in names:gmatch "%S+" do
    local signed = not (name:find "^U" or name == "SIZE")
    local limits = { [name .. "_MAX"] = signed and largest or 2 * largest + 1 }
    limits[name .. "_MIN"] = signed and -largest - 1 or nil
    define_constants(headers, types.promoted(types.integer(bits, signed)), limits)
  end
end

for bits, names in pairs {
  [8] = "CHAR SCHAR UCHAR",
  [16] = "SHRT USHRT",
  [32] = "INT UINT",
  [64] = "LONG LLONG ULONG ULLONG",
} do
  library.typedefs["int" .. bits .. "_t"] = types.integer(bits, true)
  library.typedefs["uint" .. bits .. "_t"] = types.integer(bits, false)
  define_limits("limits", names, bits)
  define_limits("stdint inttypes", ("INT%d UINT%d"):format(bits, bits), bits)
  for letter in ("diuxX"):gmatch "." do
    define("inttypes", ('PRI%s%d "%s%s"'):format(letter, bits, bits == 64 and "l" or "", letter))
  end
end
define_limits("stdint inttypes", "PTRDIFF INTPTR INTMAX UINTPTR UINTMAX SIZE", 64)
define(
  "stdint inttypes",
  "INT32_C(n) n",
  "UINT32_C(n) n##U",
  "INT64_C(n) n##L",
  "UINT64_C(n) n##UL"
)

local stream = types.pointer(FILE)

---@type table<string, scev.c.Type> functions and variables
library.globals = { stdin = stream, stdout = stream, stderr = stream }

---@param names string
---@param result scev.c.Type
---@param parameters scev.c.Type[]
---@param variadic boolean?
local function declare(names, result, parameters, variadic)
  for name in names:gmatch "%S+" do
    library.globals[name] = types.func(result, parameters, variadic)
  end
end

-- <stdio.h>
declare("printf scanf", int, { text }, true)
declare("fprintf fscanf sprintf sscanf", int, { address, text }, true)
declare("snprintf", int, { text, size, text }, true)
declare("puts remove", int, { text })
declare("putchar", int, { int })
declare("getchar", int, {})
declare("getc fgetc fclose fflush feof ferror", int, { stream })
declare("putc fputc ungetc", int, { int, stream })
declare("fputs rename", int, { text, address })
declare("fgets", text, { text, int, stream })
declare("fopen", stream, { text, text })
declare("tmpfile", stream, {})
declare("fread fwrite", size, { address, size, size, stream })
declare("fseek", int, { stream, long, int })
declare("ftell", long, { stream })
declare("rewind clearerr perror", void, { address })
declare("setbuf", void, { stream, text })

-- <stdlib.h>
declare("abs", int, { int })
declare("labs llabs", long, { long })
declare("atoi system", int, { text })
declare("atol atoll", long, { text })
declare("atof", double, { text })
declare("strtol strtoll", long, { text, address, int })
declare("strtoul strtoull", size, { text, address, int })
declare("strtod", double, { text, address })
declare("strtof", types.float, { text, address })
declare("rand", int, {})
declare("srand", void, { unsigned })
declare("malloc", address, { size })
declare("calloc", address, { size, size })
declare("realloc", address, { address, size })
declare("free", void, { address })
declare("qsort", void, { address, size, size, address })
declare("bsearch", address, { address, address, size, size, address })
declare("abort", void, {})
declare("exit", void, { int })

-- <string.h>, <strings.h> and <ctype.h>
declare("strlen", size, { text })
declare("strnlen", size, { text, size })
declare("strspn strcspn", size, { text, text })
declare("strcmp strcasecmp", int, { text, text })
declare("strncmp strncasecmp memcmp", int, { address, address, size })
declare("strcpy strcat strstr strtok strpbrk", text, { text, text })
declare("strncpy strncat", text, { text, text, size })
declare("strchr strrchr", text, { text, int })
declare("strdup getenv", text, { text })
declare("strerror", text, { int })
declare("memset memchr", address, { address, int, size })
declare("memcpy memmove", address, { address, address, size })
declare("isalnum isalpha isblank iscntrl isdigit isgraph islower isprint", int, { int })
declare("ispunct isspace isupper isxdigit tolower toupper", int, { int })

-- <math.h>
for names, count in pairs {
  ["sqrt cbrt fabs floor ceil round trunc exp exp2 log log2 log10"] = 1,
  ["sin cos tan asin acos atan sinh cosh tanh"] = 1,
  ["pow fmod fmin fmax hypot atan2"] = 2,
} do
  declare(names, double, { double, count == 2 and double or nil })
  declare(names:gsub("%S+", "%0f"), types.float, { types.float, count == 2 and types.float or nil })
end
declare("lround llround", long, { double })
declare("isnan isinf", int, { double })

-- <time.h> and <unistd.h>
local moment, parts = types.record("struct", "tm"), {}
for name in ("sec min hour mday mon year wday yday isdst gmtoff zone"):gmatch "%S+" do
  local type = name == "gmtoff" and long or name == "zone" and text or int
  table.insert(parts, { name = "tm_" .. name, type = type })
end
moment.stored = types.lay_out(moment, parts)

---@type table<string, scev.c.Tag>
library.tags = { tm = { keyword = "struct", type = moment } }

declare("gmtime localtime", types.pointer(moment), { address })
declare("asctime ctime", text, { address })
declare("mktime", long, { address })
declare("strftime", size, { text, size, text, address })
declare("time", long, { address })
declare("clock", long, {})
declare("difftime", double, { long, long })
declare("sleep", unsigned, { unsigned })

-- What the macros above, and the compiler itself, call.
declare("__assert_fail", void, { text, text, unsigned, text })
declare("__errno_location", types.pointer(int), {})
declare("__builtin_assume", void, { types.bool })
declare("__builtin_copy", void, { address, address, size, types.bool })
declare("__builtin_fill", void, { address, types.char, size, types.bool })

---@type table<string, string> the functions that have another name in the IR
library.intrinsics = {
  __builtin_assume = "llvm.assume",
  __builtin_copy = "llvm.memcpy.p0.p0.i64",
  __builtin_fill = "llvm.memset.p0.i64",
}

---@type table<string, boolean>
library.never_returns = { abort = true, exit = true, __assert_fail = true }

return library
