---@meta

---@class scev.WhyOptions
---@field all? boolean whether to show every recorded step, with the arithmetic on constants

---@class scev.TraceOptions: scev.WhyOptions
---@field type? scev.Type of what gets none in the text; i64

---@class scev.MathOptions
---@field reading? scev.Reading of the constants that no operation decides
---@field flags? boolean all of them or none; by default, those of recurrences

---@class scev.TableOptions
---@field loop? scev.Loop|string by default, the expression's innermost
---@field reading? scev.Reading of the values; differences are signed

---@class scev.PlotOptions
---@field loop? scev.Loop|string by default, the expression's innermost
---@field values? table of its symbols and other loops, as for `e:evaluate`

---@class scev.GraphOptions
---@field graphviz? boolean whether `dot` draws it where that is on PATH; by default, for a function

--- What a notebook shows richly.
---@class scev.Displayed
local Displayed = {}

--- Its forms by MIME type, for a Jupyter kernel.
---@return table<string, string>
function Displayed:mime_bundle() end

--- Shows it under xeus-lua, and prints it anywhere else.
function Displayed:display() end

---@class scev.Expr: scev.Displayed
local Expr = {}

--- As mathematics: `n - 1`, not `(-1 + %n)`.
---@param options? scev.MathOptions
---@return scev.Figure
function Expr:math(options) end

--- What gave it a flag, or what keeps it from having one.
---@param flag "nuw"|"nsw"|"nw"
---@param options? scev.WhyOptions
---@return scev.Figure
function Expr:why(flag, options) end

--- A table of its values on the first iterations, with their differences.
---@param count? integer of iterations, up to 1000; 8, or all that the loop has
---@param options? scev.TableOptions
---@return scev.Figure
function Expr:table(count, options) end

--- A plot of its values by iteration, unsigned and signed, that shows where they wrap.
---@param count? integer of iterations, up to 1000; 32. It stops where the loop is known to end.
---@param options? scev.PlotOptions
---@return scev.Figure
function Expr:plot(count, options) end

--- As a graph, with each shared operation once.
---@param options? scev.GraphOptions
---@return scev.Figure
function Expr:graph(options) end

---@class scev.Count: scev.Displayed
local Count = {}

--- How it was found; or what stands in the way, and what would remove that.
---@param options? scev.WhyOptions
---@return scev.Figure
function Count:why(options) end

---@class scev.Module: scev.Displayed

---@class scev.View
local View = {}

--- How a condition is proved or refuted here.
---@param condition scev.Expr
---@param options? scev.WhyOptions
---@return scev.Figure
function View:why(condition, options) end

---@class scev.Context
local Context = {}

--- Parses a text or calls a function, and shows the folds that this makes, one rule at a time.
---@param work string|function
---@param options? scev.TraceOptions
---@return scev.Figure? trace
---@return string? message if the text is at fault
function Context:trace(work, options) end

---@class scev.Queries: scev.Displayed
local Queries = {}

--- How a value got its expression; or, given a condition, how that is proved.
---@param value scev.Value|scev.Expr
---@param options? scev.WhyOptions
---@return scev.Figure
function Queries:why(value, options) end

--- What `scev FILE` shows: all its loops, or one with those inside it.
---@param loop? scev.Loop|string
---@return scev.Figure
function Queries:summary(loop) end

--- The control-flow graph, with its loops and their counts.
---@param options? scev.GraphOptions
---@return scev.Figure
function Queries:graph(options) end
