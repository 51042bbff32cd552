local scev = require "scev"
local shell = require "spec.support.shell"

-- Reads a formula back as Lua, whose operators bind as those of mathematics do.
local function reread(text, ctx, environment)
  for _, name in ipairs { "smax", "umax", "smin", "umin" } do
    environment[name] = function(...)
      return ctx[name](ctx, ...)
    end
  end
  function environment.constant(number)
    return ctx:constant(number, 8)
  end
  local code = text:gsub("/u", "//"):gsub(" mod ", " %% "):gsub("%f[%w]%d+", "constant(%0)")
  for bits in code:gmatch "trunc(%d)" do
    environment["trunc" .. bits] = function(e)
      return e:trunc(tonumber(bits))
    end
  end
  function environment.zext8(e)
    return e:zext(8)
  end
  return assert(load("return " .. code, text, "t", environment))()
end

describe("a formula", function()
  local ctx = scev.context()
  local a, b, L = ctx:symbol("a", 8), ctx:symbol("b", 8), ctx:loop "L"

  it("reads as mathematics", function()
    for text, e in pairs {
      ["a - 1"] = a - 1,
      ["5 - a"] = 5 - a,
      ["b - 2*a"] = b - 2 * a,
      ["a mod b"] = a % b,
      ["2*(a /u 200)"] = a // 200 * 2,
      ["a <u 200"] = a:ult(200),
      ["a <s -56"] = a:slt(200),
      ["{a - 1,+,-1}<nsw><L>"] = ctx:rec { a - 1, -1, loop = L, flags = "nsw" },
    } do
      assert.equal(text, tostring(e:math()))
    end
    assert.equal("254", tostring(ctx:constant(-2, 8):math { reading = "unsigned" }))
    assert.equal("((-1) + a)<nsw>", tostring(ctx:add(a, -1, "nsw"):math { flags = true }))
    assert.equal(
      [[\left\lfloor\frac{\mathit{a} + 3}{4}\right\rfloor]],
      ((a + 3) // 4):math():latex()
    )
  end)

  it("has the value of its expression", function()
    math.randomseed(7)
    local operations = { "add", "sub", "sub", "mul", "udiv", "urem", "smax", "umin" }
    local function random(depth)
      if depth == 0 then
        return ({ a, b, ctx:constant(math.random(-128, 127), 8) })[math.random(3)]
      end
      return ctx[operations[math.random(#operations)]](
        ctx,
        random(depth - 1),
        random(math.random(0, depth - 1))
      )
    end
    local compared = 0
    for _ = 1, 400 do
      local e = random(3)
      local text = tostring(e:math())
      local again = not text:find "%.%.%." and reread(text, ctx, { a = a, b = b })
      for _ = 1, again and 5 or 0 do
        local values = { a = math.random(0, 255), b = math.random(0, 255) }
        local expected = e:evaluate(values, { wrap = true })
        if expected then
          compared = compared + 1
          assert.equal(expected, again:evaluate(values, { wrap = true }), text)
        end
      end
    end
    assert.is_true(compared > 1500)
  end)

  it("is cut short where shared operands make it exponential", function()
    local e = a
    for _ = 1, 60 do
      e = (e // b):smax(e + 1)
    end
    assert.is_true(#e:math():latex() < 20000)
    assert.matches("...", tostring(e:math()), 1, true)
    assert.matches("^<svg", e:graph():svg())
  end)

  it("names a recurrence by a variable that has its value", function()
    local f = assert(scev.read [[
define void @f(i8 %n, i8 %m) {
entry:
  br label %L
L:
  %i = phi i8 [ %n, %entry ], [ %next, %L ]
  %next = add i8 %i, -1
  br label %L
}]]):func "f"
    local i, n, m = f:expr "%i", f:expr "%n", f:expr "%m"
    for _, e in ipairs { i + 3, n - i, 4 * i, m * i, i + m } do
      local text = f:why(e:ult(m // n)):tree().text:match("^(.*) <u"):gsub("%%", "")
      assert.matches("i", text)
      assert.equal(
        e:canonical(),
        reread(text, i.context, { i = i, n = n, m = m }):canonical(),
        text
      )
    end
  end)
end)

describe("a table and a plot", function()
  local ctx = scev.context()
  local L = ctx:loop "L"

  it("show differences until they are constant", function()
    local i = L:iteration(32)
    local figure = (i * i):table(4)
    assert.equal(
      "iteration  0  1  2  3\nvalue      0  1  4  9\nΔ          1  3  5\nΔ^2        2  2",
      tostring(figure)
    )
    assert.matches("\\Delta & 1 & 3 & 5 &", figure:latex(), 1, true)
  end)

  it("mark the wraps that exact arithmetic finds", function()
    for start = 0, 255, 51 do
      for _, step in ipairs { 1, 37, 127, -1, -90 } do
        local text = tostring(ctx:rec({ start, step, loop = L, type = 8 }):plot(20))
        for reading, low in pairs { unsigned = 0, signed = -128 } do
          local first, expected = (start - low) % 256 + low, nil
          for k = 19, 1, -1 do
            expected = (first + k * step < low or first + k * step > low + 255) and k or expected
          end
          assert.equal(expected, tonumber(text:match("\n" .. reading .. ": [^\n]* k=(%d+)") or ""))
        end
      end
    end
  end)

  it("handle wide types and products, and ask for missing values", function()
    local near = ctx:rec { "18446744073709551614", 1, loop = L, type = 64 }
    assert.matches("from 18446744073709551615 to 0 at k=2", tostring(near:plot(4)))
    assert.is_nil(near:plot(4):svg():find "nan")
    assert.matches(
      "unsigned: wraps from 243 to 217 at k=6",
      tostring(ctx:geometric({ 1, 3, loop = L, type = 8 }):plot(9))
    )
    local e = ctx:symbol("n", 8) + L:iteration(8)
    assert.error_matches(function()
      e:plot()
    end, "bad argument 'values'")
    assert.matches("from 255 to 0 at k=6", tostring(e:plot(9, { values = { n = 250 } })))
  end)
end)

describe("a hostile name", function()
  local name = [[%"<script>$\22"]]
  local f = assert(scev.read((([[
define void @"<script>\1B[2J\FF"(i8 NAME, ptr %p) {
entry:
  br label %"{1}<script>&"
"{1}<script>&":
  %"\5C}<script>^" = phi i8 [ NAME, %entry ], [ %next, %"{1}<script>&" ]
  %next = add nsw i8 %"\5C}<script>^", 1
  %more = icmp ne i8 %next, 100
  br i1 %more, label %"{1}<script>&", label %done
done:
  ret void
}]]):gsub("NAME", { NAME = name })))):funcs()[1]
  local e = f:expr "%next"
  local figures = {
    e:math(),
    e:table(2),
    e:plot(2, { values = { [f:expr(name)] = 1 } }),
    e:graph(),
    e:why "nsw",
    f:why "%next",
    f:loops()[1]:count():why(),
    f:summary(),
    f:graph { graphviz = false },
    f:graph(),
  }

  it("is text in text, HTML and SVG", function()
    for _, figure in ipairs(figures) do
      assert.matches(name, figure:text(), 1, true)
      assert.is_nil(figure:text():find "[\27\255]")
      local html = figure:html()
      assert.matches([[%&quot;&lt;script&gt;$\22&quot;]], html, 1, true)
      assert.is_nil(html:find "<script")
      assert.is_nil(html:gsub("&#?%w+;", ""):find "[&\27\255]")
      assert.matches("tex2jax_ignore", html)
    end
  end)

  it("is text in LaTeX", function()
    assert.equal(
      [[\mathit{\%\texttt{"}{<}script{>}\$\backslash 22\texttt{"}}]],
      f:expr(name):math():latex()
    )
    for _, figure in ipairs(figures) do
      local latex = (figure:latex() or ""):gsub("\\%p", "")
      assert.is_nil(latex:find "[%%#]")
      assert.equal("", latex:gsub("%b{}", ""):gsub("[^{}]", ""), latex)
      assert.equal(0, select(2, latex:gsub("%$", "")) % 2)
      assert.is_nil(figure:tree() and latex:gsub("%b$$", ""):find "\\math")
    end
  end)

  it("is text in DOT", function()
    assert.matches([[%&quot;&lt;script&gt;$\\22&quot;]], e:graph():dot(), 1, true)
    if shell.has "dot" then
      assert.matches('class="cluster"', f:graph():svg())
    end
  end)
end)

describe("display", function()
  it("calls xeus-lua's functions", function()
    local shown, ctx = {}, scev.context()
    local function keep(kind)
      return function(text)
        shown[#shown + 1] = kind .. " " .. text
      end
    end
    finally(function()
      rawset(_G, "ilua", nil)
    end)
    rawset(_G, "ilua", { display = { html = keep "html", latex = keep "latex" } })
    local L = ctx:loop "L"
    local objects = { ctx:symbol("n", 8) - 1, L:solve(ctx:constant(true)), L:iteration(8):plot() }
    for _, object in ipairs(objects) do
      object:display()
    end
    assert.equal([[latex $\displaystyle \mathit{n} - 1$]], shown[1])
    assert.matches("^html .*<details><summary.*never ends", shown[2])
    assert.matches("^html .*<svg", shown[3])
  end)
end)
