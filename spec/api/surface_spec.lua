-- What a user can reach is what the reference lists: no more, and no less.

local annotations = require "scev.interactive.annotations"
local scev = require "scev"
local smt = require "scev.smt"

local CLASSES = annotations.index().classes

local function declared_members(name)
  local members = {}
  for _, entry in ipairs(annotations.members(CLASSES[name])) do
    members[entry.name] = entry
  end
  return members
end

-- The keys that give something: those of a table, and those of the class of an object.
local function reachable_members(value)
  local metatable, keys = getmetatable(value) or {}, {}
  local function add(members)
    for key in pairs(type(members) == "table" and members or {}) do
      keys[key] = true
    end
  end
  add(value)
  add(metatable.__index)
  add(metatable.methods)
  add(metatable.fields)
  return keys
end

-- Compares a value with its class, and goes on into its fields, as far as those have classes.
local function compare(value, name, seen)
  name = name == "scev.Instruction" and not value.opcode and "scev.Argument" or name
  seen[name] = seen[name] or {}
  if seen[name][value] or #seen[name] >= 200 then
    return
  end
  seen[name][value], seen[name][#seen[name] + 1] = true, value
  local declared, reachable = declared_members(name), reachable_members(value)
  for key in pairs(reachable) do
    assert(declared[key], ("%s has the undeclared member %s"):format(name, key))
  end
  for key, entry in pairs(declared) do
    local optional = entry.type and entry.type:find "%?$" and type(value) == "table"
    assert(
      reachable[key] or optional or value[key] ~= nil,
      ("%s lacks its member %s"):format(name, key)
    )
    local class, list = (entry.type or ""):match "^(scev%.[%w.]+)([%[%]]*)%??$"
    local field = CLASSES[class] and value[key]
    for _, item in ipairs(field and list ~= "" and field or { field or nil }) do
      compare(item, scev.type(item) or class, seen)
    end
  end
end

local WRONG_REPORT = [[
Printing analysis 'Scalar Evolution Analysis' for function 'f':
Determining loop execution counts for: @f
Loop %for.i: constant max backedge-taken count is i32 1
Loop %for.i: backedge-taken count is (
]]

local function samples()
  local module = assert(scev.c [[
    int f(int n, int m, int a[n][m]) {
      for (int i = 0; i < n; i++) a[i][i == m ? i + 1 : 0] = a[i][0];
      return n == m ? n - m : 0;
    }
    int g(int x, int y) { if (x == y) return (x + 1) / (y + 1); return 0; }
    void copy(int *a, int *b, int n) { for (int i = 0; i <= n; i++) a[i] = b[i]; }
    int table[4];
    void overrun(void) { for (int i = 1; i <= 4; i++) table[i] = table[i - 1]; }]])
  local copy, overrun = module:func "copy", module:func "overrun"
  local f, ctx = module:func "f", scev.context()
  local loop, numbering = f:loops()[1], module:func("g"):gvn()
  local e = assert(ctx:parse("{{a,+,8*m}<rows>,+,8}<columns>", "ptr"))
  return {
    scev = scev,
    smt = smt,
    Access = f:accesses()[1],
    Analysis = f:analysis(),
    Argument = f:arguments()[1],
    Assumption = copy:loops()[1]:count().assumptions[1],
    Block = f:blocks()[2],
    CheckResult = f:check { claims = WRONG_REPORT, inputs = 300 },
    Context = ctx,
    Count = loop:count(),
    Cost = f:cost(),
    Dependence = overrun:dependences()[1],
    DependenceWitness = overrun:loops()[1]:parallelism().witness,
    Effects = f:effects(f:accesses()[1].instruction),
    Figure = f:summary(),
    FigureNode = f:summary():tree(),
    Finding = overrun:findings()[1],
    Formula = loop:total(),
    GvnProof = numbering:proof "x",
    InstrumentCounts = select(2, module:instrument()),
    Numbering = numbering,
    Parallelism = copy:loops()[1]:parallelism(),
    Polynomial = f:expr("i"):polynomial(),
    PredicatedLoop = loop:predicated(),
    Run = f:run(0, 0, 0),
    Shape = e:delinearize(8),
    SourceFrame = loop:source_chain()[1],
    Step = loop:count():derivation(),
    Variable = loop:variables()[1],
    DerivedVariable = loop:derived_variables()[1],
    View = loop:on_entry(),
    ["smt.Claim"] = smt.claims(f)[1],
  }
end

describe("the interface", function()
  it("has the members that are declared, and no others, in every class", function()
    local seen = {}
    for short, value in pairs(samples()) do
      compare(value, short == "scev" and short or "scev." .. short, seen)
    end
    local shared = { ["scev.Queries"] = true, ["scev.Displayed"] = true }
    for _, name in ipairs(annotations.public()) do
      local is_given = name:find "Options$" or not CLASSES[name]
      assert(seen[name] or shared[name] or is_given, "no sample is a " .. name)
    end
  end)

  it("converts each result to plain values", function()
    local function assert_plain(value, short, seen)
      assert(type(value) ~= "userdata" and type(value) ~= "function", short)
      if type(value) == "table" and not seen[value] then
        seen[value] = true
        assert.is_nil(getmetatable(value), short)
        for _, item in pairs(value) do
          assert_plain(item, short, seen)
        end
      end
    end
    local results = samples()
    results.scev, results.smt = nil, nil
    for short, value in pairs(results) do
      local copy = scev.plain(value)
      assert(type(copy) == "string" or next(copy), short .. " is empty")
      assert_plain(copy, short, {})
    end
  end)

  it("takes a loop by its name, with or without the sigil", function()
    local f = assert(scev.read(require "spec.api.support.functions")):func "grid"
    local e, loop = f:expr "index", f:loop "columns"
    for _, name in ipairs { "columns", "%columns" } do
      for method in ("disposition stride next previous at_scope as_recurrence"):gmatch "%S+" do
        assert.equal((e[method](e, loop)), (e[method](e, name)), method)
      end
      assert.equal(#f:accesses(loop), #f:accesses(name))
      assert.is_true(f:loop("rows"):contains(name))
    end
    for _, method in ipairs { e.disposition, e.stride } do
      assert.matches("'loop'.*no loop is named done", select(2, pcall(method, e, "done")))
    end
  end)

  it("adds no global", function()
    local program = [[
      local known = {}
      for name in pairs(_G) do known[name] = true end
      local f = require("scev").c("void f(int n) { while (n--); }"):func "f"
      f:summary():html() f:check() f:gvn():trace() f:parse "n + 1" require("scev.smt").claims(f)
      for name in pairs(_G) do io.write(known[name] and "" or name) end]]
    assert.equal("", require("spec.support.shell").output("lua5.4 -", program))
  end)
end)
