---@meta scev.core

--- The module in C, which is private. The other files of this folder add to it, topic by topic.
---@class scev.core
local core = {}

--- Sets the function that is called now and then during long work. It must not use the library.
---@param watcher? function
function core.watch(watcher) end

---@param limits? scev.Limits
---@return scev.Context
function core.context(limits) end

---@param value any
---@return string?
function core.type(value) end

--- Lets the allocator keep what one large file leaves for the next.
function core.expect_large_blocks() end

--- Without `@`, quotes or escapes, as opt's headings have it.
---@param f scev.Function
---@return string
function core.plain_name(f) end

---@param class string
---@return table<string, function>
function core.methods(class) end

---@param context scev.Context
---@param type scev.Type
---@return string name
---@return integer width
function core.type_name(context, type) end

--- `undef`, `poison`, `null`, or a constant expression of the IR.
---@param context scev.Context
---@param text string
---@param type scev.Type
---@param options? scev.SymbolOptions
---@return scev.Expr
function core.opaque(context, text, type, options) end

--- The context's own tables. Each lists names in order, and maps them to their objects.
---@param context scev.Context
---@return table symbols
---@return table loops
function core.declarations(context) end

--- The comparisons and wrap predicates of conjunctions, without those that others imply.
---@param context scev.Context
---@param predicates scev.Expr|scev.Expr[]
---@return scev.Expr[]
function core.predicates(context, predicates) end

--- The list of `f:accesses`, without the fields that follow from the addresses.
---@param analysis scev.Analysis
---@param loop? scev.Loop
---@param all? boolean
---@return scev.Access[]
function core.direct_accesses(analysis, loop, all) end

return core
