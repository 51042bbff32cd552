-- Writes random C functions `unsigned long NAME(long, long, long)` that always end. They may
-- overflow or shift too far: clang's sanitizer tells which runs those are.
local SCALARS = {
  "char",
  "unsigned char",
  "short",
  "uint16_t",
  "int",
  "int",
  "unsigned",
  "long",
  "size_t",
  "bool",
}
local LITERALS = {
  "0",
  "1",
  "2",
  "3",
  "7",
  "31",
  "100",
  "255",
  "'a'",
  "'\\xff'",
  "017",
  "5u",
  "9L",
  "3ull",
  "65535",
}
for _, edge in ipairs {
  "0x7fffffff",
  "0x80000000",
  "2147483648",
  "0xffffffffffffffff",
  "sizeof(short)",
  "INT_MIN",
} do
  table.insert(LITERALS, edge)
end
local BINARY =
  { "+", "+", "-", "-", "*", "&", "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||" }

local function pick(list)
  return list[math.random(#list)]
end

local function fill(template, parts)
  return (template:gsub("@(%a+)", function(name)
    return parts[name]()
  end))
end

return function()
  local variables, depth, loops, counters = { "a", "b", "c", "d" }, 0, 0, 0
  local parts = {}
  local function rule(leaves, branches, limit)
    return function()
      depth = depth + 1
      local text =
        fill(pick((depth > limit() or math.random(4) == 1) and leaves or branches), parts)
      depth = depth - 1
      return text
    end
  end
  local function choice(list)
    return function()
      return pick(list)
    end
  end
  parts.type, parts.literal, parts.op, parts.variable =
    choice(SCALARS), choice(LITERALS), choice(BINARY), choice(variables)
  parts.assign = choice { "=", "=", "+=", "-=", "*=", "^=", "|=", "&=" }
  parts.changed = choice { "a", "b", "c", "d" }
  parts.place = function()
    return fill(
      pick {
        "@changed",
        "@changed",
        "@changed",
        "row[@variable & 3]",
        "*p",
        "grid[@variable & 1][@variable & 1]",
      },
      parts
    )
  end
  local base = 0
  local expression = rule({ "@variable", "@place", "@literal" }, {
    "(@e @op @e)",
    "(@e @op @e @op @e)",
    "(@e / (@e | 1))",
    "(@e % (@e | 1))",
    "(@e >> (@e & 15))",
    "((@e & 1023) << (@e & 15))",
    "(@e ? @e : @e)",
    "(@type)@e",
    "(- @e)",
    "~@e",
    "!@e",
    "sizeof(@e)",
    "twice(@e)",
    "(&row[@e & 3] - row)",
    "(p < row + (@e & 3))",
    "(long)((short)@e * 0.75 - (float)(char)@e / 3)",
  }, function()
    return base + 2
  end)
  parts.e = expression
  parts.expression = function()
    base = depth
    return expression()
  end
  parts.jump = function()
    return loops > 0 and pick { "break;", "continue;" } or "return hash + a;"
  end
  parts.loop = function()
    counters, loops = counters + 1, loops + 1
    local counter = "i" .. counters
    table.insert(variables, counter)
    local template = pick {
      "for (@type # = 0, n# = 0; n# < 1 && # < 5; #++) { n# = # > 0 && sizeof # == 1; @s @s }",
      "for (int # = 6; # > 0 && @expression; # -= 2) { @s @s }",
      "{ short # = 3; while (#--) { @s @s } }",
      "{ unsigned # = 0; do { @s @s } while (++# < 2 || (# < 4 && @expression)); }",
      "for (long # = 0;; ++#) { if (# == 3) break; @s }",
    }
    local text = fill(template:gsub("#", counter), parts)
    table.remove(variables)
    loops = loops - 1
    return text
  end
  parts.s = rule({
    "@place @assign @expression;\n",
    "@place @assign @expression;\n",
    "(@place)++;\n",
    "hash += --@changed;\n",
    "hash = hash * 31 + @expression;\n",
    "if (@expression) @jump\n",
    "@expression && (@changed = @expression);\n",
    "p = row + 3 - (@expression & 3);\n",
  }, {
    "@loop\n",
    "@loop\n",
    "if (@expression) { @s } else { @s }\n",
    "if (@expression) { @s @s }\n",
    "{ @type t = @expression; { @type a = t; @s hash += a; } }\n",
    "{ @type t = @expression, *q = &t; *q ^= 1; hash += t; }\n",
    "switch (@expression & 3) { case 0: @s case 1 + 1: @s break; default: @s case 3: @s }\n",
  }, function()
    return 3
  end)
  return fill(
    [[
unsigned long NAME(long x, long y, long z) {
  @type a = x; @type b = y; @type c = z; @type d = 1;
  unsigned long hash = 0;
  @type row[4] = {x, 2}, *p = row;
  int n = 2 + (z & 1);
  @type grid[2][n];
  for (int i = 0; i < 2; i++) for (int j = 0; j < n; j++) grid[i][j] = i + j;
  @s @s @s @s
  return (((hash * 31 + a) * 31 + b) * 31 + c) * 31 + d + row[0] + row[3] + grid[1][0] + sizeof grid;
}
]],
    parts
  )
end
