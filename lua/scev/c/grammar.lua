-- The grammar of teaching C. It reads the preprocessor's tokens, written one to a line, and so
-- knows nothing of spaces, comments or macros. It never backtracks over more than one token.
local keywords = require "scev.c.keywords"
local library = require "scev.c.library"
local lpeg = require "lpeg"
local refuse = require("scev.c.errors").refuse
local set_of = require("scev.notation.syntax").set

local P, V, Cg, Cmt, Cp, Ct = lpeg.P, lpeg.V, lpeg.Cg, lpeg.Cmt, lpeg.Cp, lpeg.Ct

-- LPeg's default is too small for the 63 levels of parentheses that C promises.
lpeg.setmaxstack(10000)

---A piece of syntax. Its other fields are the named captures of the rule that makes its kind.
---@class scev.c.Node
---@field kind string
---@field at scev.c.Token the first token
---@field stop scev.c.Token the token after the last
---@field [string] any
---@field [integer] any

local BINARY = { "||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %" }
local PRECEDENCE = {}
for level, operators in ipairs(BINARY) do
  for operator in pairs(set_of(operators)) do
    PRECEDENCE[operator] = level
  end
end

---@param kind string
---@param left scev.c.Node
---@param operator scev.c.Token
---@param right scev.c.Node
---@return scev.c.Node
local function infix(kind, left, operator, right)
  return {
    kind = kind,
    at = left.at,
    stop = right.stop,
    left = left,
    operator = operator,
    right = right,
  }
end

---Groups `operand (operator operand)*` by precedence, leftmost first.
---@param row any[]
---@return scev.c.Node
local function group_binary(row)
  local index = 1
  local function group(lowest)
    local left = row[index]
    while row[index + 1] and PRECEDENCE[row[index + 1].text] >= lowest do
      local operator = row[index + 1]
      local level = PRECEDENCE[operator.text]
      index = index + 2
      left =
        infix(level <= PRECEDENCE["&&"] and "logical" or "binary", left, operator, group(level + 1))
    end
    return left
  end
  return group(1)
end

---Makes each node of a row the `left` of the one after it.
---@param row scev.c.Node[]
---@return scev.c.Node
local function chain(row)
  for index = 2, #row do
    row[index].left, row[index].at = row[index - 1], row[1].at
  end
  return row[#row]
end

---Applies `reduce` as soon as `pattern` matches, which keeps LPeg's own captures shallow.
local function eagerly(pattern, reduce)
  return Cmt(Ct(pattern), function(_, _, row)
    return true, reduce(row)
  end)
end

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

local function add_expressions(rules, parts)
  local node, need, one_of = parts.node, parts.need, parts.one_of
  local function operand(rule, field)
    local pattern = parts.expect(V(rule), "an expression")
    return field and Cg(pattern, field) or pattern
  end
  local function literal(kind)
    return parts.token(function(token)
      return token.kind == kind
    end)
  end
  local type_name = word "(" * Cg(V "TypeName", "type") * need ")"

  rules.Primary = node("name", V "Name")
    + node("number", literal "number")
    + node("character", literal "character")
    + node("string", literal "string" ^ 1)
    + word "(" * operand "Expression" * need ")"
  rules.Suffix = node("index", word "[" * operand("Expression", "right") * need "]")
    + node("call", word "(" * parts.list(V "Assignment", "an argument") ^ -1 * need ")")
    + node("postfix", Cg(one_of "++ --", "operator"))
  rules.Unary = node("prefix", Cg(one_of "++ --", "operator") * operand("Unary", "left"))
    + node("dereference", word "*" * operand("Unary", "right"))
    + node("address", word "&" * operand("Unary", "right"))
    + node("unary", Cg(one_of "+ - ~ !", "operator") * operand("Unary", "right"))
    + node("sizeof", word "sizeof" * (type_name + operand("Unary", "right")))
    + node("cast", type_name * operand("Unary", "right"))
    + eagerly(V "Primary" * V "Suffix" ^ 0, chain)
  rules.Binary =
    eagerly(V "Unary" * (one_of(table.concat(BINARY, " ")) * operand "Unary") ^ 0, group_binary)
  local arms = word "?" * operand("Expression", "yes") * need ":" * operand("Conditional", "no")
  rules.Conditional = eagerly(V "Binary" * node("conditional", arms) ^ -1, chain)
  local assigned = Cg(one_of "= += -= *= /= %= &= |= ^= <<= >>=", "operator")
    * operand("Assignment", "right")
  rules.Assignment = eagerly(V "Conditional" * node("assignment", assigned) ^ -1, chain)
  rules.Expression =
    eagerly(V "Assignment" * node("comma", word "," * operand("Assignment", "right")) ^ 0, chain)
end

local function add_declarations(rules, parts)
  local node, need, expect, one_of = parts.node, parts.need, parts.expect, parts.one_of
  local is_type = {}

  -- `T * x;` declares x only if T is a type, so the grammar has to follow the typedefs.
  local function note_typedefs(row)
    local declaration = row[1]
    for _, specifier in ipairs(declaration.specifiers) do
      for _, item in ipairs(specifier.text == "typedef" and declaration or {}) do
        local declarator = item.declarator
        while declarator.inner do
          declarator = declarator.inner
        end
        is_type[(declarator.name or refuse(declarator.at, "expected a name")).text] = true
      end
    end
    return declaration
  end

  local function name_where(test)
    return parts.token(function(token)
      return token.kind == "name" and not keywords.is_reserved[token.text] and test(token.text)
    end)
  end
  local modifier, qualifier = one_of(keywords.MODIFIERS), one_of(keywords.QUALIFIERS) / 0
  local typedef_name = name_where(function(text)
    return is_type[text] or library.typedefs[text]
  end)
  rules.Name = name_where(function()
    return true
  end)

  local base = typedef_name * modifier ^ 0
    + one_of(keywords.BASIC_TYPES) * (one_of(keywords.BASIC_TYPES) + modifier) ^ 0
  rules.Specifiers =
    Cg(node("specifiers", modifier ^ 1 * expect(base, "a type") + base), "specifiers")
  rules.TypeName = node("type", V "Specifiers" * Cg(V "Declarator", "declarator"))

  local length = Cg(V "Assignment", "length") ^ -1
  local parameters = parts.list(V "TypeName" + node("ellipsis", word "..."), "a parameter's type")
  rules.Derivation = node("array", word "[" * (qualifier + word "static") ^ 0 * length * need "]")
    + node("function", word "(" * (#word ")" + expect(parameters, "a parameter's type")) * need ")")
  local inner = word "(" * #word "*" * Cg(V "Declarator", "inner") * need ")"
  local stars = Cg(Ct((one_of "*" * qualifier ^ 0) ^ 0), "stars")
  rules.Declarator =
    node("declarator", stars * (Cg(V "Name", "name") + inner) ^ -1 * V "Derivation" ^ 0)

  local items = (V "Initializer" * (word "," + #word "}" + need ",")) ^ 0
  rules.Initializer = node("list", word "{" * items * expect(word "}", "a value or '}'"))
    + V "Assignment"
  local initializer = word "=" * Cg(expect(V "Initializer", "an expression"), "initializer")
  rules.Item = node("item", Cg(V "Declarator", "declarator") * initializer ^ -1)
  local ending = word ";" + Cg(V "Block", "body") + need ";"
  local declaration = V "Specifiers" * V "Item" * (word "," * V "Item") ^ 0 * ending
  rules.Declaration = eagerly(node("declaration", declaration), note_typedefs)

  -- Two names in a row can only be meant as a declaration.
  rules.UnknownType = Cmt(V "Name" * #V "Name", function(_, _, token)
    refuse(token, "'%s' is not a type", token.text)
  end)
end

local function add_statements(rules, parts)
  local node, need, expect = parts.node, parts.need, parts.expect
  local function body(field)
    return Cg(expect(V "Statement", "a statement"), field)
  end
  local function optional(field)
    return Cg(V "Expression", field) ^ -1
  end
  local condition = need "(" * Cg(expect(V "Expression", "a condition"), "condition") * need ")"
  local simple =
    node("evaluate", V "UnknownType" + Cg(V "Expression", "value") * need ";" + word ";")
  local start = Cg(expect(V "Declaration" + simple, "';'"), "start")
  local header = need "(" * start * optional "condition" * need ";" * optional "step" * need ")"
  local label = word "case" * Cg(expect(V "Conditional", "a constant"), "value") + word "default"

  rules.Block = node(
    "block",
    word "{" * (V "Declaration" + V "Statement") ^ 0 * expect(word "}", "a statement or '}'")
  )
  rules.Statement = V "Block"
    + node("if", word "if" * condition * body "yes" * (word "else" * body "no") ^ -1)
    + node("for", word "for" * header * body "body")
    + node("while", word "while" * condition * body "body")
    + node("do", word "do" * body "body" * need "while" * condition * need ";")
    + node("switch", word "switch" * condition * Cg(expect(V "Block", "'{'"), "body"))
    + node("case", label * need ":")
    + node("break", word "break" * need ";")
    + node("continue", word "continue" * need ";")
    + node("return", word "return" * optional "value" * need ";")
    + simple
end

---@param tokens scev.c.Token[]
---@return scev.c.Node[] declarations
return function(tokens)
  local lines, token_at, position = {}, {}, 1
  for index, token in ipairs(tokens) do
    if keywords.is_unsupported[token.text] then
      refuse(token, "'%s' is not supported", token.text)
    elseif token.text == '"' or token.text == "'" then
      refuse(token, "this quote is never closed")
    end
    lines[index], token_at[position] = token.text .. "\n", token
    position = position + #lines[index]
  end

  local rules, parts = { "Program" }, vocabulary(token_at)
  add_expressions(rules, parts)
  add_declarations(rules, parts)
  add_statements(rules, parts)
  local finish = parts.expect(word "", "a declaration, such as 'void f(int n) { ... }',")
  rules.Program = Ct((V "Declaration" + word ";" + V "UnknownType") ^ 0) * finish

  local parsed, result = pcall(lpeg.match, P(rules), table.concat(lines))
  if parsed then
    return result
  elseif type(result) == "string" and (result:find "stack overflow" or result:find "too many") then
    refuse(parts.furthest, "this is nested too deeply")
  end
  error(result, 0)
end
