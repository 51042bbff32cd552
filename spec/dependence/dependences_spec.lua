local decode = require("cjson").decode
local scev = require "scev"
local shell = require "spec.support.shell"

local function compiled(source)
  return assert(scev.c(source)):funcs()[1]
end

local function listed(f, ...)
  local lines = {}
  for index, d in ipairs(f:dependences(...)) do
    lines[index] = ("%s %s %s%s"):format(
      d.kind,
      d.direction,
      d.distance,
      d.reason and " " .. d.reason or ""
    )
  end
  return lines
end

local function verdicts(f)
  local words = {}
  for index, loop in ipairs(f:loops()) do
    local answer, texts = loop:parallelism(), {}
    for place, check in ipairs(answer.checks) do
      texts[place] = check.text
    end
    words[index] = texts[1] and "if " .. table.concat(texts, "; ")
      or answer.parallel and "parallel"
      or answer.witness and "serial"
      or "unknown"
  end
  return table.concat(words, ", ")
end

describe("triangular nests with rows of a run-time length", function()
  local NESTS = {
    {
      "LU",
      "serial, parallel, parallel",
      [[
      for (int k = 0; k < n; k++) for (int i = k + 1; i < n; i++) {
        A(i, k) /= A(k, k);
        for (int j = k + 1; j < n; j++) A(i, j) -= A(i, k) * A(k, j); }]],
    },
    {
      "Cholesky",
      "serial, parallel, parallel",
      [[
      for (int k = 0; k < n; k++) for (int i = k + 1; i < n; i++)
        for (int j = k + 1; j <= i; j++) A(i, j) -= A(i, k) * A(j, k);]],
    },
    {
      "a forward solve",
      "serial, serial, parallel",
      [[
      for (int i = 0; i < n; i++) for (int k = 0; k < i; k++)
        for (int j = 0; j < n; j++) A(i, j) -= 2 * A(k, j);]],
    },
    {
      "a backward solve",
      "serial, parallel, parallel",
      [[
      for (int k = n - 1; k >= 0; k--) for (int i = 0; i < k; i++)
        for (int j = 0; j < n; j++) A(i, j) -= 2 * A(k, j);]],
    },
    {
      "Floyd-Warshall",
      "serial, parallel, parallel",
      [[
      for (int k = 0; k < n; k++) for (int i = 0; i < n; i++) if (i != k)
        for (int j = 0; j < n; j++) if (j != k) A(i, j) += A(i, k) * A(k, j);]],
    },
  }
  local LAYOUTS = {
    "#define A(i, j) a[i][j]\nvoid f(int n, double a[n][n]) { %s }",
    "#define A(i, j) a[(i) * n + (j)]\nvoid f(int n, double *a) { %s }",
  }
  for _, case in ipairs(NESTS) do
    it("are decided for " .. case[1], function()
      for _, layout in ipairs(LAYOUTS) do
        assert.equal(case[2], verdicts(compiled(layout:format(case[3]))))
      end
    end)
  end

  it("keep the dependence where the rows may be equal", function()
    for _, layout in ipairs(LAYOUTS) do
      local f = compiled(layout:format [[
        for (int k = 0; k < n; k++) for (int i = k; i < n; i++)
          for (int j = 1; j < n; j++) A(i, j) = A(k, j - 1);]])
      assert.is_false((f:loops()[3]:parallel()))
    end
  end)
end)

describe("dependences", function()
  it("have kinds, directions and distances", function()
    local f =
      compiled [[void f(int n, int *a) { for (int i = 0; i < n; i++) a[i + 3] = a[i] + a[i + 5]; }]]
    assert.same({ "anti (<) (2)", "flow (<) (3)" }, listed(f))
    f = compiled [[int A[50][50];
      void f(int n) { for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++) A[i][j] = A[i - 1][0]; }]]
    assert.same({ "flow (<, <=) (1, *)" }, listed(f))
  end)

  it("between loops are listed on request", function()
    local f = compiled [[void f(int n, int *a) {
      for (int i = 0; i < n; i++) a[i] = 0;
      for (int i = 0; i < n; i++) a[i + n] = a[i]; }]]
    assert.same({}, listed(f))
    assert.same({ "flow () ()" }, listed(f, nil, { all = true }))
  end)

  it("say why they are assumed", function()
    local f = compiled [=[void f(int n, int *a, int *b) {
      for (int i = 0; i < n; i++) a[b[i]] = 0; }]=]
    assert.same(
      { "anti (<=) (*) overlap", "flow (<) (*) overlap", "output (<) (*) subscript" },
      listed(f)
    )
  end)

  it("follow the sizes of accesses", function()
    local template = [[
define void @f(ptr %%a, i32 %%n) {
entry:
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%p = getelementptr inbounds [3 x i8], ptr %%a, i32 %%i
  store %s 0, ptr %%p, align 1
  %%next = add nsw i32 %%i, 1
  %%more = icmp slt i32 %%next, %%n
  br i1 %%more, label %%loop, label %%exit
exit:
  ret void
}]]
    assert.same({}, listed(scev.read(template:format "i24"):func "f"))
    assert.same({ "output (<) (1)" }, listed(scev.read(template:format "i32"):func "f"))
  end)

  it("of thousands of accesses need no thousands of queries, and name the limit beyond", function()
    local function unrolled(stride)
      local stores = {}
      for index = 0, 199 do
        stores[#stores + 1] = ("a[%d * i + %d] = 0;"):format(stride, index)
      end
      return compiled(
        "void f(int n, int *a) { for (int i = 0; i < n; i++) {" .. table.concat(stores) .. "} }"
      )
    end
    local apart = unrolled(200):analysis { max_access_pairs = 1000 }
    assert.is_true((apart:loops()[1]:parallel()))
    assert.same({ {} }, { apart:dependences() })
    assert.equal(
      "max_access_pairs",
      select(2, unrolled(1):analysis({ max_access_pairs = 1000 }):dependences())
    )
    local starved = unrolled(200):analysis { max_access_pairs = 50 }
    assert.matches("max_access_pairs", starved:loops()[1]:parallelism().reason)
  end)

  it("are assumed once isl's quota is spent", function()
    local f = compiled [[void f(int n, int *a) { for (int i = 0; i < n; i++) a[i + n] = a[i]; }]]
    local starved = f:analysis { max_set_operations = 1 }
    assert.is_true((f:loops()[1]:parallel()))
    assert.is_nil((starved:loops()[1]:parallel()))
    assert.equal("max_set_operations", starved:dependences()[1].reason)
  end)
end)

describe("the verdict", function()
  local function loop(body, parameters)
    return ("void f(int n, int m, int k, int *a%s) { for (int i = 0; i < n; i++) %s }"):format(
      parameters or "",
      body
    )
  end
  for _, case in ipairs {
    { "a[2 * i] = a[4 * i + 1];", "parallel" },
    { "if (i < 5) a[i + 5] = a[i];", "parallel" },
    { "if (i < 6) a[i + 5] = a[i];", "serial" },
    { "if (i < n / 2) a[n - 1 - i] = a[i];", "parallel" },
    { "if (a[i] > a[i + 1]) { int t = a[i]; a[i] = a[i + 1]; a[i + 1] = t; }", "serial" },
    { "a[i * i] = 0;", "parallel" },
    { "a[i % 4] = 0;", "serial" },
    { "a[(unsigned char)i] = 0;", "if n <= 256" },
    { "a[i * k] = 0;", "if k != 0" },
    { "for (int j = 0; j < m; j++) a[i * m + j] = 0;", "parallel, parallel" },
    { "for (int j = 0; j <= m; j++) a[i * m + j] = 0;", "serial, parallel" },
    { "for (int j = 0; j < m - 2; j++) a[i * (m - 2) + j] = 0;", "parallel, parallel" },
    { "for (int j = 0; j < m; j++) a[i * k + j] = 0;", "if k + m <= 0 or k >= m, parallel" },
    {
      "for (int j = 0; j < m; j++) for (int l = 1; l < k; l++) "
        .. "a[(i * m + j) * k + l] = a[(i * m + j) * k];",
      "parallel, parallel, parallel",
    },
    { "for (int j = 4 * i; j < 4 * i + 4 && j < m; j++) a[j]++;", "parallel, parallel" },
    { "a[i] = b[i] + b[i + 1] + b[2 * i];", "if a and b do not overlap", ", int *b" },
    { "a[b[i]] = 0;", "unknown", ", int *b" },
    { "if (b[i] == 0 && b[i + 1] == 1) a[i + 1] = a[i];", "unknown", ", int *restrict b" },
    { "if (b[2 * i] == 0 && b[2 * i + 1] == 1) a[i + 1] = a[i];", "serial", ", int *restrict b" },
  } do
    it(("of %s is: %s"):format(case[1], case[2]), function()
      assert.equal(case[2], verdicts(compiled(loop(case[1], case[3]))))
    end)
  end

  it("may check pointers and bounds that the loop loads", function()
    local f = compiled [[struct V { int len; float *d; };
      void f(struct V *a, struct V *b) { for (int i = 0; i < a->len; i++) a->d[i] = b->d[i]; }]]
    assert.matches("^if .*do not overlap", verdicts(f))
  end)

  it("has a witness", function()
    local answer = compiled(loop "a[i + 4] = a[i];"):loops()[1]:parallelism()
    assert.equal(
      "with n = 5, iteration 0 writes a[4] at line 1, and iteration 4 reads it",
      answer.witness.text
    )
    assert.same(
      { { 0 }, { 4 }, { ["%n"] = 5 } },
      { answer.witness.first, answer.witness.second, answer.witness.arguments }
    )
    assert.same({ true, 4 }, { answer.vector_safe, answer.max_vector_width })
  end)

  it("has a witness where the bound is the distance between two pointers", function()
    for _, pointers in ipairs { "int *b, int *e", "int *e, int *b" } do
      local body = "for (long i = 1; i < e - b; i++) b[i] += b[i - 1];"
      local f = compiled(("void f(%s) { %s }"):format(pointers, body))
      local given = f:loops()[1]:parallelism().witness.arguments
      assert.is_true(given["%e"] - given["%b"] >= 3 * 4)
    end
  end)

  it("has no witness with a value that the function cannot have", function()
    local shift = "for (int i = 0; i < 10; i++) a[i + k] = a[i];"
    for _, body in ipairs {
      "clear(p); int k = *p; " .. shift,
      "long k = 1; while (p[k] | (k < 1000)) k++; " .. shift,
      "int m = n ? 0 : 1; if (n > 5) m = -4; for (int i = 0; i < m; i++) a[i + 1] = a[i];",
      "int m = x > 1 ? 1 : 9; for (int i = 0; i < 20; i++) if (m == 5) a[i + 1] = a[i];",
    } do
      local source =
        "void clear(int *p) { *p = 0; } void f(int n, float x, int *restrict p, int *a)"
      local loops = assert(scev.c(source .. "{" .. body .. "}")):func("f"):loops()
      assert.is_nil(loops[#loops]:parallelism().witness, body)
    end
  end)

  it("has a check that covers each of several accesses at constant distances", function()
    local f = compiled [[void f(long n, long k, int *a) {
      for (long i = 0; i < n; i++) a[i + k] = a[i] + a[i + 1]; }]]
    local _, predicate = f:loops()[1]:parallel()
    for k = -12, 12 do
      assert.equal(k <= -10 or k > 10, (predicate:evaluate { n = 10, k = k }))
    end
  end)

  it("lets vectors keep a dependence that goes forwards", function()
    local answer = compiled(loop "a[i] = a[i + 1];"):loops()[1]:parallelism()
    assert.same({ false, true }, { answer.parallel, answer.vector_safe, answer.max_vector_width })
    assert.is_nil(compiled(loop "a[i + 1] = a[i];"):loops()[1]:parallelism().vector_safe)
  end)

  it("has a check of overlap that passes just where the ranges are apart", function()
    local f = compiled(loop("a[i] = b[i];", ", int *b"))
    local _, predicate = f:loops()[1]:parallel()
    for gap = -48, 48, 4 do
      assert.equal(math.abs(gap) >= 40, (predicate:evaluate { n = 10, a = 4096, b = 4096 + gap }))
    end
  end)

  it("takes C's rule on subscripts only from C", function()
    local module = assert(scev.c [[int A[8][8];
      void f(int m) { for (int i = 0; i < 4; i++) for (int j = 0; j < m; j++) A[i][j] = 0; }]])
    assert.equal("parallel, parallel", verdicts(module:func "f"))
    assert.is_true(module:func("f"):loops()[1]:parallelism().assumes_subscripts)
    assert.equal("if m <= 8, parallel", verdicts(scev.read(module:text(), "f.ll"):func "f"))
  end)

  it("lists the scalars", function()
    local f = compiled [[int f(int n, int *a) { int s = 0, t = 0;
      for (int i = 0; i < n; i++) { s += a[i]; t = t * a[i] + 1; } return s + t; }]]
    local roles = {}
    for _, scalar in ipairs(f:loops()[1]:parallelism().scalars) do
      roles[scalar.name] = scalar.role
    end
    assert.same({ ["%i"] = "induction", ["%s"] = "reduction", ["%t"] = "ordered" }, roles)
  end)
end)

describe("loops may change places", function()
  local function nest(inner, body)
    local f = compiled(
      ("int A[64][64]; void f(int n) { for (int i = 1; i < n; i++) for (%s) %s }"):format(
        inner,
        body
      )
    )
    return (f:loops()[1]:may_interchange(f:loops()[2]))
  end

  it("unless a dependence would be reversed", function()
    assert.is_true(nest("int j = 1; j < n; j++", "A[i][j] = A[i - 1][j - 1];"))
    assert.is_false(nest("int j = 1; j < n; j++", "A[i][j] = A[i - 1][j + 1];"))
    assert.is_false(nest("int j = n; j > 0; j--", "A[i][j] = A[i - 1][j - 1];"))
  end)

  it("by their counters, where the inner one starts from the outer", function()
    assert.is_true(nest("int j = i; j < n; j++", "A[i][j] = A[i - 1][j];"))
  end)

  it("and be fused if the second reads nothing ahead", function()
    local function fused(second)
      local f = compiled(
        "int a[64], b[64]; void f(int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]++;"
          .. second
          .. "}"
      )
      return (f:loops()[1]:may_fuse(f:loops()[2]))
    end
    assert.is_true(fused "for (int i = 0; i < n; i++) b[i] = a[i];")
    assert.is_false(fused "for (int i = 0; i < n; i++) b[i] = a[i + 1];")
    assert.is_nil(fused "for (int i = 0; i <= n; i++) b[i] = a[i];")
    assert.is_nil(fused "for (int i = 0; i < n; i++) b[i] = s;")
    assert.is_nil(
      fused "int t; if (s > 0) t = 1; else t = 2; for (int i = 0; i < n; i++) b[i] = t;"
    )
  end)

  it("but not be fused around a load that must come between them", function()
    local f = compiled [[int f(int *restrict b, int *a) { int s = 0;
      for (int i = 0; i < 10; i++) s += b[i];
      int x = a[s];
      for (int i = 0; i < 10; i++) a[i] = 0;
      return x; }]]
    assert.is_nil((f:loops()[1]:may_fuse(f:loops()[2])))
  end)

  it("nor be fused if a guard of one lies beyond the limit", function()
    local f = compiled [[void f(int c, int *restrict b, int *a) {
      if (c) for (int i = 0; i < 10; i++) b[i] = 0;
      for (int i = 0; i < 10; i++) a[i] = 0; }]]
    local first, second = table.unpack(f:analysis({ max_guards = 0 }):loops())
    assert.is_nil((first:may_fuse(second)))
  end)
end)

describe("the iteration space", function()
  it("has a point for each iteration and an arrow for each nearest dependence", function()
    local f = compiled [[int A[9][9];
      void f(int n) { for (int i = 1; i < n; i++)
        for (int j = 0; j <= i; j++) A[i][j] = A[i - 1][j]; }]]
    local svg = f:loops()[1]:iteration_space({ n = 4 }):svg()
    assert.equal(2 + 3 + 4, select(2, svg:gsub("<circle", "")))
    assert.equal(2 + 3, select(2, svg:gsub(" Q ", "")))
  end)
end)

describe("scev deps", function()
  it("writes JSON with places, directions and verdicts", function()
    local folder <close> = shell.folder()
    local path = shell.write(
      folder.path .. "/a.c",
      "void f(int n, int *a) {\n for (int i = 1; i < n; i++)\n a[i] = a[i - 1];\n}\n"
    )
    local f = decode(shell.run("scev deps --json --cc builtin " .. path).stdout).functions[1]
    local d = f.dependences[1]
    assert.same({ false, 2 }, { f.loops[1].parallel, f.loops[1].source.line })
    assert.same(
      { "flow", 3, 3, { "<" }, { 1 } },
      { d.kind, d.from.line, d.to.line, d.direction, d.distance }
    )
    shell.write(path, "int a[9]; void f(void) { for (int i = 1; i < 9; i++) a[i] = a[i - 1]; }")
    assert.matches('"arguments":{}', shell.run("scev deps --json --cc builtin " .. path).stdout)
  end)
end)

describe("runs", function()
  it("refute nothing in random nests", function()
    local sweep, tally = require "spec.dependence.sweep", {}
    for seed = 1, 24 do
      assert.same({}, sweep.one(seed, tally))
    end
    assert.is_true(tally["claims tested"] > 12 and tally["witnesses run"] > 4)
  end)

  it("refute a fusion and an interchange that reverse a dependence, and no others", function()
    local function refuted(offset)
      local source = [[void f(int *a) {
        for (int i = 1; i < 4; i++) a[i] = 0;
        for (int i = 1; i < 4; i++) a[i + %d] = 1;
        for (int i = 2; i < 5; i++)
          for (int j = 1; j < 4; j++) a[8 * i + j] = a[8 * i - 8 + j + %d];
      }]]
      local moves = {}
      local f = compiled(source:format(offset, offset))
      for _, each in ipairs(f:check({ inputs = 4 }).refuted) do
        moves[#moves + 1] = each.claim:match "may be (%a+)"
      end
      return moves
    end
    assert.same({}, refuted(1))
    local meetings = stub(require "scev.dependence.meetings", "of")
    finally(function()
      meetings:revert()
    end)
    assert.same({}, refuted(0))
    assert.same({ "fused", "interchanged" }, refuted(1))
  end)

  it("refute the claims of a model that misses a dependence", function()
    local meetings = stub(require "scev.dependence.meetings", "of")
    finally(function()
      meetings:revert()
    end)
    local f = compiled [[void f(char n, int *a) { for (int i = 1; i < n; i++) a[i] = a[i - 1]; }]]
    local refuted = {}
    for index, each in ipairs(f:check({ inputs = 32 }).refuted) do
      refuted[index] = each.claim
    end
    assert.same(
      { "loop %for.i has no dependence but those listed", "loop %for.i is parallel" },
      refuted
    )
  end)
end)
