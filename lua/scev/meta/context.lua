---@meta

--- "i32", or its number of bits; "ptr" or "ptr addrspace(1)" where a pointer is allowed.
---@alias scev.Type string|integer

--- A Lua integer, or a string of decimal or `0x` digits where that is too small.
---@alias scev.Number integer|string

--- A number takes the type of the other operands, and must fit it as signed or as unsigned.
---@alias scev.Operand scev.Expr|scev.Number|boolean

--- Words such as "nuw nsw", or a table such as `e.flags`.
---@alias scev.Flags string|table

--- How bits are read as a number. Where it is optional, it is "signed".
---@alias scev.Reading "signed"|"unsigned"

--- A condition or a value of type i1. A boolean is refused, since `a == b` gives one: see `e:eq`.
---@alias scev.Condition scev.Expr

--- Reaching a limit gives a true but less simple answer. `scev.context().limits` has the defaults,
--- and so does [the page on limits](limits.md).
---@class scev.Limits
---@field max_arith_depth? integer nested folds of arithmetic
---@field max_cast_depth? integer nested folds of casts
---@field max_fold_steps? integer all the folds that one call leads to
---@field max_expr_size? integer an operand this large is not looked into
---@field max_add_operands? integer a longer sum is not merged into another
---@field max_mul_operands? integer nor a longer product
---@field max_rec_size? integer operands of a product of recurrences
---@field max_rec_depth? integer recurrences of the IR that start from one another
---@field max_iterations? integer of a loop that is counted by running it
---@field max_guards? integer the nearest conditions that a proof may use
---@field max_proof_steps? integer of the search for one bound
---@field max_search_depth? integer of questions that are asked on the way to another
---@field max_cases? integer the parts, cases or candidates that one rule goes through
---@field max_value_size? integer a value of the IR with a larger tree is opaque
---@field max_memory_steps? integer writes and merges that one load looks past
---@field max_cost_steps? integer the proofs and cases of the totals of one function
---@field max_set_operations? integer of one call of isl
---@field max_access_pairs? integer that one question about dependences looks at
---@field max_smt_claims? integer the claims about one function that are stated in SMT-LIB
---@field max_output_size? integer bytes of one function's SMT-LIB scripts or JSON summary
---@field max_print_size? integer a larger tree is printed with `...`

--- What is known of a new symbol.
---@class scev.SymbolOptions
---@field min? scev.Number its least value
---@field max? scev.Number its greatest value
---@field reading? scev.Reading of those; signed, unless one of them fits only as unsigned
---@field multiple? scev.Number what divides its unsigned value
---@field width? integer the bits of a pointer; 64
---@field loop? scev.Loop|string in which it takes a new value on each iteration, as a load would

---@class scev.ParseOptions
---@field type? scev.Type of what gets none from a cast or a known name; i64
---@field loop? scev.Loop|string of a recurrence that names none; "L"
---@field name? string what messages call the text; "expression"

--- What is known at some point. A view never changes, and every context is one that knows only what
--- was declared. Answers hold wherever its conditions do and the expressions are not poison.
---@class scev.View
---@field context scev.Context
---@field conditions scev.Expr[] what it knows
local View = {}

--- A new view that knows these conditions too.
---@param ... scev.Condition|scev.Condition[]
---@return scev.View
function View:assume(...) end

--- True if the condition is proved, false if it is refuted, and nil if neither.
---@param condition scev.Condition
---@return boolean?
function View:prove(condition) end

--- The same, with the steps of the proof.
---@param condition scev.Condition
---@return boolean? verdict
---@return scev.Step[] steps
function View:proof(condition) end

--- The least and the greatest value that `e` can have; nil if it can have none.
---@param e scev.Expr
---@param reading? scev.Reading
---@return scev.Number? min
---@return scev.Number? max
function View:range(e, reading) end

--- The greatest number that is known to divide the unsigned value; 0 if that is 0.
---@param e scev.Expr
---@return scev.Number
function View:multiple(e) end

--- An expression that is equal here and no more complex.
---@param e scev.Expr
---@return scev.Expr
function View:simplify(e) end

--- False if the operation never overflows, true if it always does, and nil if neither is proved.
---@param operation "add"|"sub"|"mul"
---@param a scev.Operand
---@param b scev.Operand
---@param reading? scev.Reading
---@return boolean?
function View:overflows(operation, a, b, reading) end

--- The owner of a family of expressions. Constructors take their operands one by one, or in a table
--- that may also have a `type`.
---@class scev.Context: scev.View
---@field limits scev.Limits a copy, with every limit
local Context = {}

--- Declares an opaque value, or gives the one that was declared alike before.
---@param name string with or without `%`
---@param type scev.Type
---@param options? scev.SymbolOptions
---@return scev.Expr
function Context:symbol(name, type, options) end

--- Declares a loop, or gives the one of that name. `count` is the number of backedges taken. The
--- recurrences of a loop may use those of loops that were declared before it.
---@param name string
---@param options? { parent: (scev.Loop|string)?, count: scev.Operand? }
---@return scev.Loop
function Context:loop(name, options) end

--- The declared symbols, in order.
---@return scev.Expr[]
function Context:symbols() end

--- The declared loops, in order; those of the function, in an analysis.
---@return scev.Loop[]
function Context:loops() end

--- The symbol of that name, or the expression of a function's value; nil if there is none.
---@param name string
---@return scev.Expr?
function Context:find(name) end

--- The loop of that name; nil if there is none.
---@param name string
---@return scev.Loop?
function Context:find_loop(name) end

--- Reads an expression, a condition or a predicate, and folds it. New names are declared.
---@param text string
---@param options? scev.Type|scev.ParseOptions
---@return scev.Expr? e
---@return string? message "name:line:column: message"
function Context:parse(text, options) end

--- A constant. A boolean needs no type.
---@param value scev.Number|boolean
---@param type? scev.Type
---@return scev.Expr
function Context:constant(value, type) end

--- The factor of scalable vectors.
---@param type scev.Type
---@return scev.Expr
function Context:vscale(type) end

--- An add-recurrence: `{start, step, ..., loop = L, type = "i32", flags = "nsw"}`. The flags are a
--- promise for every iteration.
---@param operands table
---@return scev.Expr
function Context:rec(operands) end

--- A geometric recurrence: `{start, ratio, loop = L, type = "i32"}`.
---@param operands table
---@return scev.Expr
function Context:geometric(operands) end

--- One of two values. Only the chosen one is evaluated.
---@param condition scev.Condition
---@param if_true scev.Operand
---@param if_false scev.Operand
---@param type? scev.Type needed where both are numbers
---@return scev.Expr
function Context:select(condition, if_true, if_false, type) end

--- A sum, of one pointer at most. Flags may follow, as a promise wherever the operands have values.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:add(...) end

--- The difference of two. Flags may follow. That of two pointers is an integer.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:sub(...) end

--- A product. Flags may follow.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:mul(...) end

--- The unsigned quotient of two.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:udiv(...) end

--- The unsigned quotient of two, rounded up with no overflow on the way.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:udiv_up(...) end

--- The unsigned remainder of two.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:urem(...) end

--- The first of two to the unsigned power of the second.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:pow(...) end

--- The signed maximum.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:smax(...) end

--- The unsigned maximum.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:umax(...) end

--- The signed minimum.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:smin(...) end

--- The unsigned minimum.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:umin(...) end

--- The unsigned minimum, which evaluates nothing after a 0.
---@param ... scev.Operand|table
---@return scev.Expr
function Context:umin_seq(...) end

--- The conjunction, as `&`.
---@param ... scev.Condition|scev.Condition[]
---@return scev.Expr
function Context:all(...) end

--- The disjunction, as `|`.
---@param ... scev.Condition|scev.Condition[]
---@return scev.Expr
function Context:any(...) end

--- The conjunction that stops at the first false part.
---@param ... scev.Condition|scev.Condition[]
---@return scev.Expr
function Context:all_seq(...) end

--- The disjunction that stops at the first true part.
---@param ... scev.Condition|scev.Condition[]
---@return scev.Expr
function Context:any_seq(...) end

--- Calls a function, and gives the folds and proofs that it made in this context, then its results.
---@param work function which must not yield
---@return scev.Step[] steps
---@return any ...
function Context:record(work) end

--- Frees the context now, as a `<close>` variable does. Any later use of it is an error.
function Context:close() end

--- One use of a rule. A step that is used twice is one table.
---@class scev.Step
---@field rule string its name
---@field sentence string which may speak of {subject}, {result}, {detail} and {place}
---@field subject? scev.Expr what it was applied to
---@field result? scev.Expr what it gave
---@field detail? scev.Expr whatever else its sentence names
---@field place? scev.Instruction that it rests on
---@field premises scev.Step[] the steps that it needed
