---@meta

--- The bytes that one instruction reads or writes through one pointer.
---@class scev.Access
---@field instruction scev.Instruction
---@field text string as the source would write it, such as `a[i * n + k]`; made on first use
---@field operand integer which of its operands is the address, from 1
---@field loop? scev.Loop the innermost one around it
---@field address scev.Expr
---@field base scev.Expr
---@field offset scev.Expr from the base, in bytes
---@field size? integer of a load's or a store's type in an array; nil for a scalable vector
---@field length? scev.Expr how many bytes it touches; nil for a scalable vector
---@field stride? scev.Expr in bytes, for each iteration of its loop
---@field object scev.MemoryObject
---@field reads boolean
---@field writes boolean
---@field volatile boolean
---@field atomic boolean
---@field promoted boolean whether its object is a local variable that is treated as a register

--- What a pointer is based on. Two with one name are the same object, and two with different names
--- may be; see `f:may_alias`.
---@class scev.MemoryObject
---@field name string of the value that first points to it
---@field kind "alloca"|"global"|"allocation"|"argument"|"unknown"
---@field address scev.Expr of that value
---@field size? scev.Expr in bytes, where it is known exactly
---@field escapes boolean whether a pointer of unknown origin may lead to it
---@field constant boolean
---@field noalias boolean whether it is a `noalias` or a `byval` argument

--- What an instruction may do.
---@class scev.Effects
---@field reads boolean
---@field writes boolean
---@field returns boolean whether it always comes back, without throwing
---@field pure boolean whether it returns and writes nothing at all
---@field errno boolean whether it may set errno, and writes nothing else

---@class scev.Instruction
---@field added? boolean it is a phi or a read that the analysis has added, and is not in the IR
---@field model? scev.Instruction of an added one: the instruction whose text and place it has
---@field through? string of an added one that comes from a small callee, and has no model: the
---pointer that it is read or written through, or else the call
---@field cell? string of an added one: the address in memory whose contents it is

---@class scev.Count
---@field tested_max? scev.Expr the constant maximum by the loop's own tests, whatever it accesses
---@field bounding_access? scev.Instruction the access whose object's size makes `max` less
---@field disjoint { load: scev.Instruction, store: scev.Instruction }[] what is assumed apart

---@class scev.Queries
local Queries = {}

--- The object that a pointer or an access is based on.
---@param pointer scev.Value|scev.Access
---@return scev.MemoryObject
function Queries:object(pointer) end

--- False if no byte that one access writes is touched by the other, at any offsets and on any
--- iterations.
---@param a scev.Access|scev.Value
---@param b scev.Access|scev.Value
---@return boolean
function Queries:may_alias(a, b) end

--- What an instruction, such as a call, may do. Given an access, `reads` and `writes` say whether
--- it could see a store there, or change what is there.
---@param instruction scev.Value
---@param access? scev.Access|scev.Value
---@return scev.Effects
function Queries:effects(instruction, access) end

--- The instructions of a loop that may change what a load or a call reads, in the text's order.
--- Stores to the load's very address come last, since they seldom are what hides its value.
---@param reader scev.Value
---@param loop scev.Loop|string
---@return scev.Instruction[]
function Queries:writers(reader, loop) end

--- The variables in memory that a loop carries, as the phis that the analysis has added for them.
---@param loop scev.Loop|string
---@return scev.Instruction[]
function Queries:cells(loop) end
