local text = require("scev.core").text

describe("text for a terminal", function()
  it("escapes controls, and every high byte of what is not UTF-8", function()
    for written, shown in pairs {
      ["a b~"] = "a b~",
      ["é\u{A0}\u{2085}\u{10FFFF}"] = "é\u{A0}\u{2085}\u{10FFFF}",
      ["\0\27é\127\u{85}"] = "\\00\\1Bé\\7F\\C2\\85",
      ["é\255"] = "\\C3\\A9\\FF",
      ["\192\128"] = "\\C0\\80",
      ["\237\160\128"] = "\\ED\\A0\\80",
      ["a\226\130"] = "a\\E2\\82",
    } do
      assert.equal(shown, text.visible(written))
    end
  end)

  it("measures characters, and not colours", function()
    assert.equal(4, text.columns "│ \27[36mé\27[0m\0")
  end)

  it("breaks lines at spaces, but not inside a short formula", function()
    local line = "runs " .. text.unbroken("n - 1", 5) .. " or " .. text.unbroken("m - 10", 5)
    assert.equal("> runs\n  n - 1\n  or m -\n  10", text.wrapped(line, "> ", "  ", 6))
    assert.equal("> runs n - 1 or m - 10", text.wrapped(line, "> ", "  ", 20))
  end)
end)
