-- What attributes, linkage and volatile accesses do and do not promise.

local scev = require "scev"

local function function_of(text, ...)
  return assert(scev.read(text:format(...))):func "f"
end

describe("an argument in memory", function()
  local CALLEE = [[
    define i32 @f(ptr %%other, ptr %s(i32) %%argument) {
      store i32 1, ptr %%argument
      store i32 2, ptr %%other
      %%value = load i32, ptr %%argument
      ret i32 %%value
    }
    define i32 @caller() {
      %%memory = alloca i32
      store i32 0, ptr %%memory
      %%result = call i32 @f(ptr %%memory, ptr %s(i32) %%memory)
      ret i32 %%result
    }]]

  it("is a copy only if it is byval", function()
    local results = { byval = 1, inalloca = 2, preallocated = 2, byref = 2, sret = 2 }
    for attribute, result in pairs(results) do
      local f = function_of(CALLEE, attribute, attribute)
      assert.equal(result, f.module:func("caller"):run().result, attribute)
      assert.equal(result == 1 and "1" or "%value", f:gvn():leader "value", attribute)
    end
  end)

  it("may be overwritten by a call that does not copy it, whatever the callee promises", function()
    for attribute, leader in pairs { byval = "1", inalloca = "%value", preallocated = "%value" } do
      local f = function_of(
        [[declare void @g(ptr readonly) memory(none)
        define i32 @f(ptr %%p) {
          store i32 1, ptr %%p
          call void @g(ptr %s(i32) %%p)
          %%value = load i32, ptr %%p
          ret i32 %%value
        }]],
        attribute
      )
      assert.equal(leader, f:gvn():leader "value", attribute)
    end
  end)

  it("is not what the call returns if the callee returns its copy", function()
    for attributes, expression in pairs { returned = "%p", ["returned byval(i8)"] = "%q" } do
      local text = "declare ptr @g(ptr %s)\n"
        .. "define void @f(ptr %%p) {\n%%q = call ptr @g(ptr %s %%p)\nret void\n}"
      assert.equal(expression, tostring(function_of(text, attributes, attributes):expr "q"))
    end
  end)

  it("may be null if it has no bytes", function()
    for type, least in pairs { i16 = 1, ["{}"] = 0 } do
      local f = function_of(
        "define void @f(ptr sret(%s) dereferenceable_or_null(2) %%p) { ret void }",
        type
      )
      assert.equal(least, (f:expr("p"):range "unsigned"), type)
    end
  end)
end)

describe("a constant", function()
  local INTERPOSING = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"SemanticInterposition", i32 %d}'
  local function is_folded(definition, rest)
    local text = "%s\ndefine i32 @f() {\n%%value = load i32, ptr @limit\nret i32 %%value\n}\n%s"
    return function_of(text, definition, rest or ""):gvn():leader "value" == "10"
  end

  it("is not folded if the linker may choose another", function()
    for prefix, folded in pairs {
      [""] = true,
      internal = true,
      weak_odr = true,
      linkonce_odr = true,
      available_externally = true,
      weak = false,
      linkonce = false,
      ["weak dso_local"] = false,
      externally_initialized = false,
    } do
      assert.equal(folded, is_folded(("@limit = %s constant i32 10"):format(prefix)), prefix)
    end
    assert.is_false(is_folded "$limit = comdat any\n@limit = constant i32 10, comdat")
    assert.is_true(is_folded "$limit = comdat any\n@limit = weak_odr constant i32 10, comdat")
  end)

  it("is not folded if the loader may choose another", function()
    for prefix, folded in pairs {
      [""] = false,
      dso_preemptable = false,
      weak_odr = false,
      dso_local = true,
      hidden = true,
      protected = true,
      private = true,
    } do
      local definition = ("@limit = %s constant i32 10"):format(prefix)
      assert.equal(folded, is_folded(definition, INTERPOSING:format(1)), prefix)
      assert.is_true(is_folded(definition, INTERPOSING:format(0)), prefix)
    end
  end)
end)

describe("an alias", function()
  it("has its target's address only if neither can be replaced", function()
    local text = [[
      @target = %s global i8 0
      @name = %s alias i8, ptr @target
      define ptr @f() {
        %%next = getelementptr i8, ptr @name, i64 1
        ret ptr %%next
      }]]
    assert.equal("@target", function_of(text, "", ""):expr("next"):base().name)
    assert.equal("@name", function_of(text, "weak", ""):expr("next"):base().name)
    assert.equal("@name", function_of(text, "", "weak"):expr("next"):base().name)
  end)
end)

describe("an operation that is volatile", function()
  local TEXT = [[
    define void @f(i32 %%n, ptr %%p, ptr %%q) {
      %%plain = add i32 %%n, 1
      %s
      %%flagged = add nsw i32 %%n, 1
      %%place = getelementptr i8, ptr %%p, i32 %%flagged
      store i8 0, ptr %%place
      ret void
    }]]

  for _, operation in ipairs {
    "load volatile i8, ptr %q",
    "store volatile i8 0, ptr %q",
    "atomicrmw volatile add ptr %q, i8 1 monotonic",
    "cmpxchg volatile ptr %q, i8 0, i8 1 monotonic monotonic",
    "call void @llvm.memset.p0.i64(ptr %q, i8 0, i64 4, i1 true)",
    "call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 true)",
    "call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 true)",
    "call void @llvm.memcpy.inline.p0.p0.i64(ptr %q, ptr %p, i64 4, i1 true)",
  } do
    it("may not return: " .. operation, function()
      local ordinary = operation:gsub("volatile ", ""):gsub("true", "false")
      assert.is_true(function_of(TEXT, ordinary):expr("plain"):has "nsw")
      assert.is_false(function_of(TEXT, operation):expr("plain"):has "nsw")
    end)
  end
end)
