--- Scalar evolution: how values change from one iteration to the next, and how many there are.
local core = require "scev.core"

---@class scev
---@field version string such as "0.2.0"
local scev = { version = "0.2.0" }

---The module with the checks is loaded only for a mistake.
---@param name string
---@param value any
local function check_text(name, value)
  if type(value) ~= "string" then
    require("scev.arguments").check(name, value, "string")
  end
end

--- Reads LLVM IR from a string.
---@type fun(text: string, name?: string): scev.Module?, string?
scev.read = core.read

--- How a C or C++ file is compiled. These are the options of the command line.
---@class scev.LoadOptions
---@field include? string[] folders to search for headers, as `-I`
---@field define? string[] macros such as "N=100", as `-D`
---@field std? string the language standard, such as "c11"
---@field cflags? string[]|string more options for clang; a string is split as a shell splits it
---@field database? string a `compile_commands.json` or its folder, as `-p`
---@field cc? string the clang to use, or "builtin"; by default the newest on PATH

--- Reads a file of LLVM IR or bitcode, or compiles one of C or C++, which its extension tells.
---@param path string
---@param options? scev.LoadOptions
---@return scev.Module? module
---@return string? message why not, as "file:line:column: message" if the text is at fault
function scev.load(path, options)
  check_text("path", path)
  local checked = options ~= nil and require("scev.input.options").check(options) or {}
  return require("scev.input").load(path, checked)
end

--- Compiles the C that loops are taught in, without clang.
---@param source string
---@param name? string what messages and debug info call it
---@return scev.Module? module whose `text()` is the IR
---@return string? message "name:line:column: message", then the line and a caret
function scev.c(source, name)
  name = name == nil and "<c>" or name --[[@as string]]
  check_text("source", source)
  check_text("name", name)
  local ir, message = require("scev.c").compile(source, name)
  if not ir then
    return nil, message
  end
  return require("scev.input").read_compiled(ir, name, source)
end

--- A context for expressions that are built by hand or parsed.
---@type fun(limits?: scev.Limits): scev.Context
scev.context = core.context

--- The class of one of the module's objects, such as "scev.Expr"; nil for any other value.
---@type fun(value: any): string?
scev.type = core.type

--- Checks a pattern once, and gives a function that does what `e:match(text)` does.
---@param text string
---@return (fun(e: scev.Expr): table?)? matcher
---@return string? message "pattern:line:column: message"
function scev.pattern(text)
  return require("scev.notation.match").pattern(text)
end

--- Reads a [formula](formulas.md) over the integers, such as `n*(n - 1)/2 if n >= 1, else 0`.
---@param text string
---@return scev.Formula? formula
---@return string? message "formula:line:column: message"
function scev.formula(text)
  check_text("text", text)
  return require("scev.formula").parse(text)
end

--- Reads an order of growth, such as `O(n log n)`.
---@param text string
---@return scev.Order? order
---@return string? message "order:line:column: message"
function scev.order(text)
  check_text("text", text)
  return require("scev.formula.order").parse(text)
end

--- Whether two answers are the same for all values. One of them may be text, and they may come from
--- two functions. See [Grading](grading.md).
---@param expected scev.Answer
---@param actual scev.Answer
---@param options? scev.EquivalenceOptions
---@return boolean? verdict true if it is proved, false if it is refuted, and nil if neither
---@return string reason such as "n = 3 gives 6, not 3"
---@return table<string, scev.Number>? values at which they differ
function scev.equivalent(expected, actual, options)
  return require("scev.equivalence").compare(expected, actual, options)
end

--- A copy of any result that holds nothing but tables, strings, numbers and booleans. An expression
--- becomes a tree of its fields, with its `text` at the top; with the option `text`, just its text.
--- A figure becomes its `tree()`, or else has a `text`. A module, a function or a context becomes
--- the string that it prints as.
---@param value any
---@param options? { text: boolean? }
---@return any
function scev.plain(value, options)
  return require("scev.plain").plain(value, options)
end

require "scev.methods"

return scev
