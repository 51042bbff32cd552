---@meta

---@class scev.GvnOptions
---@field evolution? boolean also join counters that have the same evolution
---@field check? boolean evaluate everything again at the fixed point, and raise if it differs
---@field effort? integer times the function's size that optimism about loops may cost; 100

---@class scev.GvnCounts
---@field instructions integer before
---@field removed integer the sum of the next three
---@field redundant integer replaced by a leader
---@field unreachable integer
---@field unused integer without a user or a side effect
---@field new_phis integer operations that became phis
---@field sweeps integer passes over the touched instructions
---@field limited boolean whether the effort ran out, so that loops were taken at face value
---@field limits? string[] the names of the limits that were reached, if any

---@class scev.GvnPredicate
---@field text string such as "%x eq 0"
---@field condition string the value that was tested
---@field from string the block of the branch, switch or assume
---@field to? string the target of the edge; nil for an assume

---@class scev.GvnValue
---@field name? string nil for an instruction without a result
---@field text? string nil for an argument
---@field class? integer its place in `classes`
---@field expression? string
---@field constant boolean
---@field leader? string itself, or the value or constant that stands in for it
---@field fate "kept"|"redundant"|"unused"|"new phi"
---@field new_phi? string the phi that it became
---@field rule? string nil if it is just what its instruction says
---@field inputs string[] the values that its evaluation read
---@field predicates scev.GvnPredicate[]

--- A value got a new expression, or an edge became reachable.
---@class scev.GvnStep
---@field sweep integer
---@field value? string
---@field expression? string
---@field rule? string
---@field from? string
---@field to? string

---@class scev.Function
local Function = {}

--- Finds which of its values are equal.
---@param options? scev.GvnOptions
---@return scev.Numbering
function Function:gvn(options) end

---@class scev.Module
local Module = {}

--- Its text without redundant, unreachable and unused instructions.
---@param options? scev.GvnOptions
---@return string text
---@return scev.GvnCounts[] counts for each of `funcs()`
function Module:gvn(options) end

---@class scev.core
local core = {}

---@param func scev.Function
---@param options scev.GvnOptions
---@param groups? string[][] instructions that are equal wherever they are not poison
---@return table
function core.gvn_number(func, options, groups) end

---@param module scev.Module
---@param options scev.GvnOptions
---@param groups string[][][] for each function
---@return string text
---@return scev.GvnCounts[] counts
function core.gvn_rewrite(module, options, groups) end
