-- What the rules of the grammar are made of: patterns that see the token behind each line.
local keywords = require "scev.c.read.keywords"
local library = require "scev.c.library"
local lpeg = require "lpeg"
local refuse = require("scev.c.errors").refuse
local set_of = require("scev.notation.syntax").set
local syntax = require "scev.c.read.syntax"

local P, Cb, Cmt, Cp, Ct = lpeg.P, lpeg.Cb, lpeg.Cmt, lpeg.Cp, lpeg.Ct

---@param text string
local function word(text)
  return P(text .. "\n")
end

---The parts of a grammar that need the tokens behind the lines.
---@param token_at table<integer, scev.c.Token>
local function vocabulary(token_at)
  local parts = { furthest = token_at[1] }

  ---Captures the next token if it passes the test.
  function parts.token(test)
    return Cmt(Cp() * (1 - P "\n") ^ 1 * "\n", function(_, _, start)
      local token = token_at[start]
      parts.furthest = token
      return test(token) and true, token
    end)
  end

  function parts.one_of(words)
    local set = set_of(words)
    return parts.token(function(token)
      return set[token.text]
    end)
  end

  function parts.expect(pattern, what)
    return pattern
      + P(function(_, position)
        local token = token_at[position]
        local before = token.previous
        -- A forgotten semicolon is looked for at the end of its own line.
        if what == "';'" and before and before.line < token.line then
          refuse(before, "expected ';' after '%s'", before.text)
        end
        refuse(
          token,
          "expected %s %s",
          what,
          token.kind == "end" and "at the end" or "before '" .. token.text .. "'"
        )
      end)
  end

  function parts.need(text)
    return parts.expect(word(text), "'" .. text .. "'")
  end

  function parts.node(kind, pattern)
    return Cmt(Cp() * Ct(pattern), function(_, stop, start, node)
      node.kind, node.at, node.stop = kind, token_at[start], token_at[stop]
      return true, node
    end)
  end

  function parts.list(item, what)
    return item * (word "," * parts.expect(item, what)) ^ 0
  end

  return parts
end

---`T * x;` declares x only if T is a type, so the grammar has to follow the names in each scope.
local function add_names(rules, parts)
  ---@type table<string, any>
  local is_type = setmetatable({}, { __index = library.typedefs })

  local function name_where(test)
    return parts.token(function(token)
      return token.kind == "name" and not keywords.is_reserved[token.text] and test(token.text)
    end)
  end
  rules.Name = name_where(function()
    return true
  end)
  rules.TypedefName = name_where(function(text)
    return is_type[text]
  end)

  ---Notes the name that a declarator declares, once the pattern has read it.
  function parts.declared(pattern)
    return Cmt(pattern * Cb "specifiers", function(_, _, declarator, specifiers)
      local name = syntax.innermost(declarator).name
      if name then
        is_type[name.text] = syntax.has_word(specifiers, "typedef")
      end
      return true, declarator
    end)
  end

  ---The pattern must match, or refuse the input.
  function parts.scoped(pattern)
    local function open()
      is_type = setmetatable({}, { __index = is_type })
      return true
    end
    local function close()
      is_type = getmetatable(is_type).__index
      return true
    end
    return P(open) * pattern * P(close)
  end

  -- The body of a function sees its parameters.
  rules.Parameters = Cmt(Cb "first", function(_, _, item)
    for _, parameter in ipairs(syntax.innermost(item.declarator)[1] or {}) do
      local name = parameter.declarator and syntax.innermost(parameter.declarator).name
      is_type[name and name.text or ""] = false
    end
    return true
  end)
end

return { word = word, vocabulary = vocabulary, add_names = add_names }
