-- The grammar of teaching C. It reads the preprocessor's tokens, written one to a line, and so
-- knows nothing of spaces, comments or macros. It never backtracks over more than one token.
local grammar_parts = require "scev.c.read.grammar_parts"
local keywords = require "scev.c.read.keywords"
local lpeg = require "lpeg"
local refuse = require("scev.c.errors").refuse
local set_of = require("scev.notation.syntax").set

local P, V, Cb, Cg, Cmt, Ct = lpeg.P, lpeg.V, lpeg.Cb, lpeg.Cg, lpeg.Cmt, lpeg.Ct
local word = grammar_parts.word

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

  local plain_type_name = -V "OpensLiteral" * type_name

  rules.OpensLiteral = parts.token(function(token)
    return token.closing and token.closing.next.text == "{"
  end)
  rules.Primary = node("name", V "Name")
    + node("number", literal "number")
    + node("character", literal "character")
    + node("string", literal "string" ^ 1)
    + node("compound", #V "OpensLiteral" * type_name * Cg(V "Initializer", "initializer"))
    + word "(" * operand "Expression" * need ")"
  rules.Suffix = node("index", word "[" * operand("Expression", "right") * need "]")
    + node("call", word "(" * parts.list(V "Assignment", "an argument") ^ -1 * need ")")
    + node("member", Cg(one_of ". ->", "operator") * Cg(parts.expect(V "Name", "a member"), "name"))
    + node("postfix", Cg(one_of "++ --", "operator"))
  rules.Unary = node("prefix", Cg(one_of "++ --", "operator") * operand("Unary", "left"))
    + node("dereference", word "*" * operand("Unary", "right"))
    + node("address", word "&" * operand("Unary", "right"))
    + node("unary", Cg(one_of "+ - ~ !", "operator") * operand("Unary", "right"))
    + node("sizeof", word "sizeof" * (plain_type_name + operand("Unary", "right")))
    + node("cast", plain_type_name * operand("Unary", "right"))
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

local function add_types(rules, parts)
  local node, need, expect, one_of = parts.node, parts.need, parts.expect, parts.one_of
  local modifier, qualifier = one_of(keywords.MODIFIERS), one_of(keywords.QUALIFIERS)

  local function tagged(kind, words, contents)
    local body = Cg(node("members", word "{" * contents), "members")
    local rest = expect(Cg(V "Name", "tag") * body ^ -1 + body, "a name or '{'")
    return node(kind, Cg(one_of(words), "keyword") * rest)
  end
  local bit_field = Cmt(one_of ":", function(_, _, token)
    refuse(token, "bit-fields are not supported")
  end)
  local members =
    node("members", V "Specifiers" * parts.list(V "Declarator", "a name") * (bit_field + need ";"))
  local value = word "=" * Cg(expect(V "Conditional", "a constant"), "value")
  local enumerator = node("enumerator", V "Name" * value ^ -1) * (word "," + #word "}" + need ",")
  local tag = tagged(
    "record",
    "struct union",
    (members + V "UnknownType") ^ 0 * expect(word "}", "a member or '}'")
  ) + tagged("enum", "enum", enumerator ^ 0 * expect(word "}", "a name or '}'"))

  local base = (V "TypedefName" + tag) * modifier ^ 0
    + one_of(keywords.BASIC_TYPES) * (one_of(keywords.BASIC_TYPES) + modifier) ^ 0
  rules.Specifiers =
    Cg(node("specifiers", modifier ^ 1 * expect(base, "a type") + base), "specifiers")
  rules.TypeName = node("type", V "Specifiers" * Cg(V "Declarator", "declarator"))

  local length = Cg(V "Assignment", "length") ^ -1
  local parameters = parts.list(V "TypeName" + node("ellipsis", word "..."), "a parameter's type")
  rules.Derivation = node("array", word "[" * (qualifier + word "static") ^ 0 * length * need "]")
    + node("function", word "(" * (#word ")" + expect(parameters, "a parameter's type")) * need ")")
  local inner = word "(" * #word "*" * Cg(V "Declarator", "inner") * need ")"
  local stars = Cg(Ct(node("star", word "*" * qualifier ^ 0) ^ 0), "stars")
  rules.Declarator =
    node("declarator", stars * (Cg(V "Name", "name") + inner) ^ -1 * V "Derivation" ^ 0)

  -- Two names in a row can only be meant as a declaration.
  rules.UnknownType = Cmt(V "Name" * #V "Name", function(_, _, token)
    refuse(token, "'%s' is not a type", token.text)
  end)
end

local function add_declarations(rules, parts)
  local node, need, expect = parts.node, parts.need, parts.expect

  local designator = node("field", word "." * Cg(expect(V "Name", "a member"), "name"))
    + node("element", word "[" * Cg(expect(V "Conditional", "a constant"), "value") * need "]")
  local designated =
    node("designated", designator ^ 1 * need "=" * Cg(expect(V "Initializer", "a value"), "value"))
  local items = ((designated + V "Initializer") * (word "," + #word "}" + need ",")) ^ 0
  rules.Initializer = node("list", word "{" * items * expect(word "}", "a value or '}'"))
    + V "Assignment"

  local initializer = word "=" * Cg(expect(V "Initializer", "an expression"), "initializer")
  local declarator = Cg(parts.declared(V "Declarator"), "declarator")
  local item = node("item", declarator * initializer ^ -1)
  local body = #word "{" * parts.scoped(V "Parameters" * Cg(V "Block", "body"))
  local ending = body + (word "," * item) ^ 0 * need ";"
  local claim = Cg(expect(V "Conditional", "a constant"), "value")
    * (word "," * Cg(expect(V "Primary", "a message"), "message")) ^ -1
  rules.Declaration = node("declaration", V "Specifiers" * Cg(item, "first") * Cb "first" * ending)
    + node("assertion", word "_Static_assert" * need "(" * claim * need ")" * need ";")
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

  local item = V "Declaration" + V "Statement"
  rules.Block =
    node("block", word "{" * parts.scoped(item ^ 0 * expect(word "}", "a statement or '}'")))
  rules.Label = node("case", label * need ":") + node("label", V "Name" * word ":")
  rules.StartsDeclaration = V "TypedefName"
    + parts.one_of(keywords.BASIC_TYPES .. " struct union enum " .. keywords.MODIFIERS)
  rules.Statement = V "Block"
    + node("if", word "if" * condition * body "yes" * (word "else" * body "no") ^ -1)
    + node("for", word "for" * parts.scoped(header * body "body"))
    + node("while", word "while" * condition * body "body")
    + node("do", word "do" * body "body" * need "while" * condition * need ";")
    + node("switch", word "switch" * condition * body "body")
    + node("labelled", V "Label" ^ 1 * (#(word "}" + V "StartsDeclaration") + body "body"))
    + node("goto", word "goto" * Cg(expect(V "Name", "a label"), "name") * need ";")
    + node("break", word "break" * need ";")
    + node("continue", word "continue" * need ";")
    + node("return", word "return" * optional "value" * need ";")
    + simple
end

---@param tokens scev.c.Token[]
---@param start fun(parts: table): any the pattern for all of them
---@return any
local function parse(tokens, start)
  local lines, token_at, position, open = {}, {}, 1, {}
  for index, token in ipairs(tokens) do
    if keywords.is_unsupported[token.text] then
      refuse(token, "'%s' is not supported", token.text)
    elseif token.text == '"' or token.text == "'" then
      refuse(token, "this quote is never closed")
    end
    if token.text == "(" then
      table.insert(open, token)
    elseif token.text == ")" and #open > 0 then
      table.remove(open).closing = token
    end
    lines[index], token_at[position] = token.text .. "\n", token
    position = position + #lines[index]
  end

  local rules, parts = { "Start" }, grammar_parts.vocabulary(token_at)
  add_expressions(rules, parts)
  grammar_parts.add_names(rules, parts)
  add_types(rules, parts)
  add_declarations(rules, parts)
  add_statements(rules, parts)
  rules.Start = start(parts)

  local parsed, result = pcall(lpeg.match, P(rules), table.concat(lines))
  if parsed then
    return result
  elseif type(result) == "string" and (result:find "stack overflow" or result:find "too many") then
    refuse(parts.furthest, "this is nested too deeply")
  end
  error(result, 0)
end

local grammar = {}

---@param tokens scev.c.Token[]
---@return scev.c.Node[] declarations
function grammar.program(tokens)
  return parse(tokens, function(parts)
    local finish = parts.expect(word "", "a declaration, such as 'void f(int n) { ... }',")
    return Ct((V "Declaration" + word ";" + V "UnknownType") ^ 0) * finish
  end)
end

---@param tokens scev.c.Token[]
---@return scev.c.Node
function grammar.expression(tokens)
  return parse(tokens, function(parts)
    return parts.expect(V "Conditional", "an expression") * parts.expect(word "", "an operator")
  end)
end

return grammar
