---@meta

---@class scev.Loop
local Loop = {}

--- The values that the loop carries from one iteration to the next, which are the phis of its
--- header, each with its class. A declared loop has none.
---@return scev.Variable[]
function Loop:variables() end

--- The other values of the loop that are affine in it, such as `j = 4*i + 3`.
---@return scev.DerivedVariable[]
function Loop:derived_variables() end

---@alias scev.VariableClass
---| "invariant" | "affine" | "polynomial" | "geometric" | "periodic"
---| "wrap-around" | "monotonic" | "reduction" | "none"

--- A value that a loop carries. `none` means that no class was found.
---@class scev.Variable
---@field name string
---@field instruction scev.Instruction the phi
---@field class scev.VariableClass the most exact one that is known
---@field expression? scev.Expr its formula in the iteration
---@field start? scev.Expr its value on entry
---@field next? scev.Expr its value on the backedge
---@field last? scev.Expr its value on the last iteration
---@field step? scev.Expr of an affine one
---@field degree? integer of a polynomial one
---@field ratio? scev.Expr by which a geometric one is multiplied
---@field divisor? scev.Expr by which a geometric one is divided
---@field period? scev.Expr after so many iterations, unsigned, a periodic one repeats
---@field direction? "increasing"|"decreasing" of one that is monotonic and no recurrence
---@field strict? boolean whether it then changes on every iteration
---@field signedness? "signed"|"unsigned" in which it is monotonic
---@field operator? string if it is a reduction, whatever its class: `add`, `smax`, `fmul` and so on
---@field reassociable? boolean whether the reduction's operations may be done in any order
---@field float? {start: number, step: number} of a floating-point counter that never rounds

--- Where it has a basis, the value is `scale * basis + offset`, with the basis extended as signed.
---@class scev.DerivedVariable
---@field name string
---@field instruction scev.Instruction
---@field expression scev.Expr
---@field step scev.Expr
---@field basis? scev.Variable
---@field scale? scev.Expr
---@field offset? scev.Expr
