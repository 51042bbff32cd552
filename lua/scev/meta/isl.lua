---@meta scev.isl

--- The binding of isl, which is private. A variable is a name, and objects never change.
---@class (private) scev.isl
local isl = {}

---@alias (private) scev.isl.Operand scev.isl.Form|scev.Number

---@param name string
---@return scev.isl.Form
function isl.variable(name) end

---@param constant integer
---@param ... string|integer distinct names, each followed by its coefficient
---@return scev.isl.Form
function isl.linear(constant, ...) end

---@param text string such as `[n, i] -> { : 0 <= i < n }`
---@return scev.isl.Set
function isl.parse(text) end

--- Whether some integers satisfy all rows. A row lists its constant, and then each column with its
--- coefficient, and says that their sum is not negative. A column is any value.
---@param rows any[][]
---@return boolean
function isl.satisfiable(rows) end

--- Rows in the kept columns that the rows imply. One with the field `equality` is 0.
---@param rows any[][]
---@param kept table<any, true>
---@return any[][]
function isl.project(rows, kept) end

--- Sets the operations that one call may take; 0 for any number.
---@param quota integer
---@return integer previous
function isl.exchange_quota(quota) end

--- `(constant + the sum of the terms) / denominator`. A term's key is a name or a floor's number.
---@class (private) scev.isl.Row
---@field constant scev.Number
---@field terms table<string|integer, scev.Number>
---@field denominator scev.Number
---@field equality? boolean of a constraint, which otherwise says that the row is at least 0

--- One conjunction of a set.
---@class (private) scev.isl.Piece
---@field set scev.isl.Set
---@field constraints scev.isl.Row[]
---@field floors scev.isl.Row[]

--- The values of the variables that satisfy a formula of Presburger arithmetic.
---@class (private) scev.isl.Set
---@operator band(scev.isl.Set): scev.isl.Set
---@operator bor(scev.isl.Set): scev.isl.Set
---@operator sub(scev.isl.Set): scev.isl.Set
---@operator bnot: scev.isl.Set
---@field is_empty fun(self): boolean
---@field is_subset fun(self, other: scev.isl.Set): boolean
---@field cases fun(self): integer how many conjunctions it has
---@field between fun(self, ...: string|integer|false|nil): scev.isl.Set names, each with two bounds
---@field without_floors fun(self): scev.isl.Set a superset
---@field nonempty_parts fun(self, most?: integer, ...: scev.isl.Set): scev.isl.Set the first
--- conjunctions of its intersection with other sets that have a point
---@field lowest fun(self, name: string): scev.Number? nil where there is no bound
---@field highest fun(self, name: string): scev.Number?
---@field coalesce fun(self): scev.isl.Set
---@field hull fun(self): scev.isl.Set one conjunction that holds it
---@field gist fun(self, context: scev.isl.Set): scev.isl.Set a simpler one that is equal there
---@field without fun(self, names: string[]): scev.isl.Set for some value of those variables
---@field rename fun(self, names: table<string, string>): scev.isl.Set to names that it lacks
---@field variables fun(self): string[] those that it constrains
---@field select fun(self, inside: scev.isl.Operand, outside: scev.isl.Operand): scev.isl.Form
---@field sample fun(self): table<string, scev.Number>?
---@field pieces fun(self): scev.isl.Piece[] which may overlap

--- A piecewise quasi-affine function. A factor must be a constant, and a divisor a positive one.
---@class (private) scev.isl.Form
---@operator add(scev.isl.Operand): scev.isl.Form
---@operator sub(scev.isl.Operand): scev.isl.Form
---@operator mul(scev.isl.Operand): scev.isl.Form
---@operator idiv(scev.isl.Operand): scev.isl.Form
---@operator mod(scev.isl.Operand): scev.isl.Form
---@operator unm: scev.isl.Form
---@field min fun(self, other: scev.isl.Operand): scev.isl.Form
---@field max fun(self, other: scev.isl.Operand): scev.isl.Form
---@field eq fun(self, other: scev.isl.Operand): scev.isl.Set
---@field ne fun(self, other: scev.isl.Operand): scev.isl.Set
---@field lt fun(self, other: scev.isl.Operand): scev.isl.Set
---@field le fun(self, other: scev.isl.Operand): scev.isl.Set
---@field gt fun(self, other: scev.isl.Operand): scev.isl.Set
---@field ge fun(self, other: scev.isl.Operand): scev.isl.Set
---@field coalesce fun(self): scev.isl.Form
---@field value fun(self): scev.Number? if it is a constant

return isl
