---@meta

---@class scev.core
local core = {}

--- Reads LLVM IR from a string.
---@param text string
---@param name? string what messages call it
---@return scev.Module? module
---@return string? message "name:line:column: message"
function core.read(text, name) end

--- Reads LLVM IR from an open file.
---@param file file*
---@param name string
---@param size integer its size in bytes, or 0 if that is not known
---@return scev.Module? module
---@return string? message
function core.read_file(file, name, size) end

--- Reads a part of a dump.
---@param text string
---@param name string
---@param note string what the module's warning begins with; may be empty
---@param is_excerpt boolean whether it is less than a module
---@return scev.Module?
---@return string? message
function core.read_part(text, name, note, is_excerpt) end

--- Parses the metadata node that begins at an offset. Operands are listed by label or position.
---@param module scev.Module
---@param offset integer
---@return table plain its numbers, strings and values, its `NAME`, and the `COUNT` of operands
---@return table<string|integer, integer> references the offsets of the operands that are nodes
function core.metadata_node(module, offset) end

--- The `!dbg` of a variable or a function.
---@param module scev.Module
---@param name string
---@return integer? offset
function core.global_debug_node(module, name) end

--- The `!dbg` of an instruction.
---@param f scev.Function
---@param instruction any its name or its index
---@return integer? offset
function core.instruction_location(f, instruction) end

--- The location at which a loop begins.
---@param f scev.Function
---@param header string
---@return integer? offset
function core.loop_location(f, header) end

--- Records are known by their numbers, in the order of the text.
---@class (private) scev.core.DebugRecords
---@field nodes integer[] the offset of each
---@field before integer[] the index of the instruction after each
---@field by_value table<string, integer[]> those whose variable is a value, or at an address
---@field fragments integer[] those that are about a part of a variable

--- The debug records, and the calls that stood for them before LLVM 19.
---@param f scev.Function
---@return scev.core.DebugRecords
function core.debug_records(f) end

--- What a record says. The bindings lack their variable.
---@param f scev.Function
---@param node integer
---@param before integer
---@return integer? variable its offset
---@return integer? call the offset of the location at which it was inlined
---@return scev.debug_info.Binding? first
---@return scev.debug_info.Binding? second the address of an assignment
function core.debug_record(f, node, before) end

--- The same of a global. It has no binding if it holds the variable in some other form.
---@param module scev.Module
---@param name string
---@return integer? variable
---@return scev.debug_info.Binding?
function core.debug_global(module, name) end

--- A module of LLVM IR. It never changes.
---@class scev.Module
---@field name string its path, or the name that it was read under
---@field warning string? for a paste or a dump, one line that says what was assumed
local Module = {}

--- The function of that name, with or without its `@`; nil unless it has a body.
---@param name string
---@return scev.Function?
function Module:func(name) end

--- The functions that have bodies, in the order of the text.
---@return scev.Function[]
function Module:funcs() end

--- The text that was read.
---@return string
function Module:text() end

--- Frees the module now. Using it, or anything that came from it, is an error afterwards.
function Module:close() end

--- A function with a body.
---@class scev.Function
---@field name string such as `@sum`
---@field module scev.Module
local Function = {}

--- Its definition, as it was written.
---@return string
function Function:text() end

--- Its arguments, in order.
---@return scev.Argument[]
function Function:arguments() end

--- Its arguments and then all its instructions, in the order of the text.
---@return scev.Instruction[]
function Function:values() end

--- Its blocks, in the order of the text.
---@return scev.Block[]
function Function:blocks() end

---@class scev.Argument
---@field name string such as `%n`
---@field index integer its place in `values`
---@field type string
---@field line integer in the IR

---@class scev.Block
---@field name string such as `%entry`
---@field instructions scev.Instruction[]
---@field successors string[] one name for each edge
---@field predecessors string[]
---@field reachable boolean
---@field dominator? string the immediate one
---@field loop? string the header of its innermost loop

--- Where an argument stands in its place, that has only the fields of an `Argument`: no `opcode`.
---@class scev.Instruction
---@field name? string of its result
---@field type string
---@field index integer its place in `values`
---@field opcode string
---@field operands string[] as LLVM prints them, without types
---@field flagged boolean whether it has a flag such as `nsw` or `inbounds`
---@field size? integer of what a load or a store accesses, in bytes and with padding
---@field block string
---@field loop? string the header of its innermost loop
---@field text string as `opt` prints it in an analysis
---@field line integer in the IR
---@field source? {file: string, line: integer, column: integer} from its debug location
