-- The signs of typeset mathematics, which answers bring along when they are pasted, as ASCII.

-- stylua: ignore
local SIGNS = {
  ["²"] = "^2", ["³"] = "^3", ["⁴"] = "^4", ["₂"] = "2", ["·"] = "*", ["⋅"] = "*", ["×"] = "*",
  ["−"] = "-", ["≤"] = "<=", ["≥"] = ">=", ["≠"] = "!=", ["\u{a0}"] = " ",
}

---A name in backquotes stays as it is.
---@param text string
---@return string
return function(text)
  return (
    text:gsub("([^`]*)(`?[^`]*`?)", function(outside, quoted)
      return outside:gsub("[\194-\244][\128-\191]*", SIGNS) .. quoted
    end)
  )
end
