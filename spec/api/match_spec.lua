local scev = require "scev"

local function captures(text, pattern)
  return scev.plain(assert(scev.context():parse(text, "i32")):match(pattern), { text = true })
end

describe("matching", function()
  for _, case in ipairs {
    { "{a,+,4}<L>", "{?start,+,?step}<?loop>", { start = "%a", step = "4", loop = "%L" } },
    { "{a,+,4,+,1}<L>", "{?start,+,?step}<?loop>" },
    { "{a,+,4}<L>", "{?,+,4}", {} },
    { "{a,+,4}<L>", "{?,+,?}<%M>" },
    { "{a,+,4}<nsw><L>", "{?,+,?}<nsw><L>", {} },
    { "{a,+,4}<nsw><L>", "{?,+,?}<nuw>" },
    { "{a,*,2}<L>", "{?a,*,?r:const}", { a = "%a", r = "2" } },
    { "a + 3", "?x + ?c:const", { x = "%a", c = "3" } },
    { "a + b", "?x + ?c:const" },
    { "a + b + 3", "?c:const + ?rest", { c = "3", rest = "(%a + %b)" } },
    { "smax(a * b, b)", "?x smax ?y * ?x", { x = "%b", y = "%a" } },
    { "smax(a * b, c)", "?x smax ?y * ?x" },
    { "a - b", "?x - ?y", { x = "%a", y = "%b" } },
    { "a - 1", "?x - 1", { x = "%a" } },
    { "a /u b", "b /u ?x" },
    { "a urem b", "?x % ?y", { x = "%a", y = "%b" } },
    { "a umin_seq b", "b umin_seq ?" },
    { "smax(a, b)", "smax(b, ?x)", { x = "%a" } },
    { "zext i8 a to i32", "zext ?from ?x to ?to", { from = "i8", x = "%a", to = "i32" } },
    { "zext i8 a to i32", "zext ?x to i32", { x = "%a" } },
    { "zext i8 a to i32", "zext i16 ?x to ?" },
    { "a slt b", "?x sgt ?y", { x = "%b", y = "%a" } },
    { "a eq 7", "7 eq ?x", { x = "%a" } },
    { "(a + b)(u nsw)", "(? + ?)(u nsw)", {} },
    { "(a + b)(u nsw)", "(? + ?)<nsw>" },
    { "select(a ult 9, ctpop(a), 1)", "select(?c, ctpop(?x), ?)", { c = "%a ult 9", x = "%a" } },
  } do
    it(("%s %s %s"):format(case[1], case[3] and "matches" or "is not", case[2]), function()
      assert.same(case[3], captures(case[1], case[2]))
    end)
  end

  it("refuses a malformed pattern", function()
    local matcher, message = scev.pattern "?x:konst"
    assert.is_nil(matcher)
    assert.matches("^pattern:1:1: 'konst' is no kind", message)
    assert.error_matches(function()
      captures("a", "{?a,+")
    end, "bad argument 'pattern' %(pattern:1:%d")
  end)
end)
