-- Strings and names as LLVM IR spells them.

local ir_text = {}

---@param bytes string
---@return string
function ir_text.quote(bytes)
  return '"'
    .. bytes:gsub('[%c"\\\128-\255]', function(byte)
      return ("\\%02X"):format(byte:byte())
    end)
    .. '"'
end

---@param sigil string
---@param name string
---@return string
function ir_text.identifier(sigil, name)
  return sigil .. (name:find "^[A-Za-z_][A-Za-z0-9_.]*$" and name or ir_text.quote(name))
end

return ir_text
