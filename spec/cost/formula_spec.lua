local scev = require "scev"

local function F(text)
  return assert(scev.formula(text))
end

describe("a formula", function()
  it("is written as a textbook would, and reads back", function()
    for text, written in pairs {
      ["(n^2 + n)/2"] = "n*(n + 1)/2",
      ["n^3/3 + n^2/2 + n/6"] = "n*(n + 1)*(2*n + 1)/6",
      ["n if n > 0 else 0"] = "max(0, n)",
      ["floor((n + 2)/3)"] = "ceil(n/3)",
      ["-floor(-n/m)"] = "ceil(n/m)",
      ["floor(floor(n/2)/2)"] = "floor(n/4)",
      ["floor(lg(n))"] = "floor(log2(n))",
      ["2^(n + 1) - 2^n - 1"] = "2^n - 1",
      ["n*m if 1 <= n <= m else 0"] = "m*n if n >= 1 and m >= n, else 0",
      ["s->len * a[i + 1] + `x y`"] = "a[i + 1]*s->len + `x y`",
      ["\239\187\191n\r\n\t+ größe"] = "größe + n",
    } do
      assert.equal(written, tostring(F(text)))
      assert.equal(F(text), F(written))
    end
  end)

  it("has the value that Lua's arithmetic gives, for random ones", function()
    local random = require "spec.cost.random"(7)
    local function log2(x)
      return x <= 1 and 0 or 1 + log2((x + 1) // 2)
    end
    -- stylua: ignore
    local shapes = {
      { "(%s + %s)", "(%s + %s)" }, { "(%s - %s)", "(%s - %s)" }, { "(%s * %s)", "(%s * %s)" },
      { "max(%s, %s)", "max(%s, %s)" }, { "min(%s, %s)", "min(%s, %s)" },
      { "floor((%s - %s)/3)", "((%s - %s)//3)" }, { "ceil(%s/4 + %s)", "(-(-%s//4) + %s)" },
      { "floor(%s/(max(0, %s) + 1))", "(%s//(max(0, %s) + 1))" },
      { "((%s) mod 5 - %s)", "((%s) %% 5 - %s)" },
      { "(ceil(log2(%s)) + %s)", "(log2(%s) + %s)" },
      { "(7 if %s < %s, else n)", "(%s < %s and 7 or n)" },
      { "(m if %s != %s, else 1)", "(%s ~= %s and m or 1)" },
    }
    local function draw(depth)
      if depth == 0 then
        local leaf = random:pick { "n", "m", "n", "2", "(-3)" }
        return leaf, leaf
      end
      local shape, a, x = random:pick(shapes), draw(depth - 1)
      local b, y = draw(random:below(depth))
      return shape[1]:format(a, b), shape[2]:format(x, y)
    end
    for round = 1, 120 do
      local text, code = draw(3)
      local forms = { F(text), F(tostring(F(text))), round % 4 == 0 and F(text):simplify() or nil }
      for _ = 1, 5 do
        local at = { n = random:below(19) - 6, m = random:below(19) - 6 }
        local scope = { n = at.n, m = at.m, max = math.max, min = math.min, log2 = log2 }
        for _, form in ipairs(forms) do
          assert.equal(load("return " .. code, text, "t", scope)(), form:evaluate(at), text)
        end
      end
    end
  end)

  it("is exact at any size", function()
    assert.equal("1267650600228229401496703205375", F("2^n - 1"):evaluate { n = 100 })
    assert.equal("7/2", F("n/2"):evaluate { n = 7 })
    assert.equal(math.mininteger, F("-n"):evaluate { n = "9223372036854775808" })
    assert.equal(10 ^ 15, F("floor(sqrt(n))"):evaluate { n = "1" .. ("0"):rep(30) })
  end)

  it("says why it has no value", function()
    assert.matches("no value for m", select(2, F("n + m"):evaluate { n = 1 }))
    assert.matches("divides by zero", select(2, F("floor(n/m)"):evaluate { n = 1, m = 0 }))
    assert.matches("too large", select(2, F("2^n"):evaluate { n = 1 << 40 }))
    assert.error_matches(function()
      F("n"):evaluate { n = 1.5 }
    end, "bad argument 'n'")
  end)

  it("refuses bad text at its place", function()
    for text, message in pairs {
      ["n +"] = "formula:1:4: a number",
      ["1 +\n log2(n)"] = "formula:2:2: this logarithm must stand",
      ["n/m"] = "this quotient must stand",
      ["n/0"] = "divides by zero",
      ["f(n)"] = "no function 'f'",
      ["n if n > 0"] = "'else' is expected",
      ["n^m"] = "a power needs",
      ["(a + b + c + d + e + f)^60"] = "more than 2000 terms",
      [("("):rep(1000)] = "levels deep",
    } do
      assert.matches(message, select(2, scev.formula(text)), 1, true)
    end
  end)

  it("is simplified and compared under assumptions", function()
    assert.equal(F "n*(n - 1)/2", F("max(0, n)*max(0, n - 1)/2"):simplify "n >= 1")
    assert.equal(F "n", F("min(n, m + n)"):simplify "m > 0")
    assert.equal("<", F("n*(n - 1)/2"):compare("n^2", "n >= 1"))
    assert.equal(">=", F("n^3"):compare("n^2", "n >= 1"))
    assert.is_nil(F("n^3"):compare "n^2")
    assert.is_true(F("floor(n/2)*ceil(n/2)"):equals "floor(n^2/4)")
    assert.is_true(F("floor(log2(n)) + 1"):equals("ceil(log2(n + 1))", "n >= 1"))
    assert.same({ false, { n = 3 } }, { F("ceil(log2(n))"):equals "floor(log2(n))" })
  end)

  it("keeps names as text in every form", function()
    local odd = F "`<b>$x_1` + 1"
    assert.no.matches("<b>", odd:math():html())
    assert.matches("\\$x\\_1", odd:latex(), 1, true)
    assert.no.matches("<b>", odd:plot():svg())
    assert.same({ text = "n + 1", exact = true, variables = { "n" } }, scev.plain(F "n + 1"))
  end)
end)

describe("the arithmetic of formulas", function()
  local core, polynomial = require "scev.core", require "scev.formula.polynomial"
  local x, y = polynomial.variable("x").polynomial, polynomial.variable("y").polynomial

  it("gives one table for equal polynomials, with numbers of any size", function()
    local huge = core.rational.power(3, 200)
    assert.is_true(rawequal((x + y) * (x - y), x * x - y * y))
    assert.is_true(rawequal((x * huge + huge - y):over(huge) + y:over(huge), x + 1))
    assert.is_true(rawequal(x * math.maxinteger + x - x * math.maxinteger, x))
    local long = (x + y + 1):power(12)
    assert.is_true(rawequal(long + long - long * 2, polynomial.ZERO))
  end)

  it("is exact around the ends of machine words", function()
    local rational = core.rational
    for _, bits in ipairs { 40, 41, 63, 64, 85, 125, 126, 127, 128 } do
      local power = rational.power(2, bits)
      local less = rational.add(rational.multiply(power, -1), -1)
      assert.equal(rational.power(2, bits + 1), rational.add(power, power))
      assert.equal(rational.power(2, bits + 40), rational.multiply(power, 1 << 40))
      assert.equal(-2, rational.divide_down(less, power))
      assert.is_true(less < 0 and less < power and power > rational.add(power, -1))
    end
  end)
end)

describe("the text of a formula", function()
  it("speaks of a remainder only where the divisor is not negative", function()
    local text = "1 if d*floor(a/d) >= a, else 0"
    assert.equal(1, scev.formula(tostring(scev.formula(text))):evaluate { a = 7, d = -2 })
    assert.matches(
      "a mod 4 == 0",
      tostring(scev.formula((text:gsub("%f[%a]d%f[%A]", "4")))),
      1,
      true
    )
  end)

  it("quotes each name that would be read otherwise", function()
    for name, text in pairs {
      ["v->2n"] = "`v->2n`",
      ["v->größe"] = "v->größe",
      ["[i]a"] = "`[i]a`",
    } do
      assert.equal(text, tostring(assert(scev.formula("`" .. name .. "`"))))
      assert.same({ name }, scev.formula(text).variables)
    end
  end)
end)

describe("an order", function()
  it("is not constant for what grows as a variable or a difference falls", function()
    for text, order in pairs {
      ["n - m"] = "O(n - m)",
      ["m - n"] = "O(m - n)",
      ["(n - m)^3"] = "O((n - m)^3)",
      ["5 - n"] = "O(|n|)",
    } do
      assert.equal(order, tostring(F(text):order()))
    end
  end)

  it("is found for a formula", function()
    for text, order in pairs {
      ["n*(n - 1)/2 if n >= 1, else 0"] = "O(n^2)",
      ["n*ceil(log2(n^2)) + 5*n"] = "O(n log n)",
      ["2^ceil(log2(n))"] = "O(n)",
      ["n*floor(sqrt(n)) + m"] = "O(n*sqrt(n) + m)",
      ["max(0, hi - lo)"] = "O(hi - lo)",
      ["max(0, 100 - x)"] = "O(|x|)",
      ["min(n, 64)"] = "O(1)",
      ["min(n, m)"] = "O(min(m, n))",
      ["ceil(n/m)"] = "O(n/m)",
      ["3^n*n"] = "O(n*3^n)",
    } do
      assert.equal(order, tostring(F(text):order()))
      assert.equal(scev.order(order), F(text):order())
    end
  end)

  it("is compared", function()
    local chain = { "1", "log n", "log^2 n", "sqrt(n)", "n", "n log n", "n^1.5", "n^2", "2^n" }
    for index = 2, #chain do
      assert.is_true(scev.order(chain[index - 1]) < chain[index])
      assert.is_false(scev.order(chain[index]) <= chain[index - 1])
    end
    assert.is_true(scev.order "O(n m)" < "O(n^2 + m^2)")
    assert.equal(scev.order "O(n^2 + m log m)", scev.order "O(n² + mlogm)")
    assert.is_false(scev.order "O(n)" <= "O(m)")
    assert.matches("order:1:", select(2, scev.order "O(n +"))
  end)
end)

describe("the formula of an expression", function()
  it("is its value wherever its condition holds", function()
    local context, tested = scev.context(), 0
    for _, text in ipairs {
      "smax(a, b) - a",
      "(a + 3) /u 5 + umin(a, b)",
      "a*b - (b urem 3)",
      "sext (trunc i8 a to i4) to i8",
      "select(a slt b, b - a, isqrt(a))",
      "8 - ctlz(a - 1)",
      "a /s 3 + b srem 4",
      "umin(1, a) + (a - umin(1, a)) /u 6",
    } do
      local e = assert(context:parse(text, "i8"))
      for _, reading in ipairs { "signed", "unsigned" } do
        local formula = assert(e:formula { reading = reading })
        for point = 0, 99 do
          local at = { a = point * 37 % 384 - 128, b = point * 91 % 384 - 128 }
          local value = formula:evaluate(at)
          if value then
            local bits = { a = at.a & 255, b = at.b & 255 }
            assert.equal(e:evaluate(bits, { reading = reading }), value, text)
            tested = tested + 1
          end
        end
      end
    end
    assert.is_true(tested > 400)
  end)

  it("reads as people write counts and sums", function()
    local module = assert(scev.c [[
      int sum(int n) { int s = 0; for (int i = 1; i <= n; i++) s += i; return s; }
      void digits(unsigned n) { while (n) n /= 10; }
      void doubling(int n) { for (int i = 1; i < n; i *= 2); }
      void stride(int a, int b) { for (int i = a; i < b; i += 3); }
    ]])
    local function count(name)
      return tostring(module:func(name):loops()[1]:count():formula())
    end
    assert.equal("ceil(log10(n + 1))", count "digits")
    assert.equal("ceil(log2(n))", count "doubling")
    assert.equal("ceil(max(0, b - a)/3)", count "stride")
    local sum = module:func("sum"):exit_formula "s"
    assert.equal(F "n*(n + 1)/2 if n >= 1, else 0", sum)
    assert.equal(2147450880, sum:evaluate { n = 65535 })
    assert.matches("only if n <= 65535", select(2, sum:evaluate { n = 65536 }))
  end)
end)
