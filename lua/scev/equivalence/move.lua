-- Builds an expression again in another context, such as that of a student's function.

---@param context scev.Context|scev.Analysis
---@return scev.Argument[] # none unless it is an analysis
local function arguments_of(context)
  return require("scev.core").type(context) == "scev.Analysis" and context.func:arguments() or {}
end

---Arguments correspond by name where the two functions use the same names, and else by position.
---@param from scev.Context
---@param to scev.Context
---@return table<string, string>
local function match_arguments(from, to)
  local theirs, is_theirs, by_name, by_position = arguments_of(to), {}, {}, {}
  for _, argument in ipairs(theirs) do
    is_theirs[argument.name] = true
  end
  local names_agree = true
  for index, argument in ipairs(arguments_of(from)) do
    by_name[argument.name], by_position[argument.name] = argument.name, (theirs[index] or {}).name
    names_agree = names_agree and is_theirs[argument.name]
  end
  return (names_agree or #theirs == 0) and by_name or by_position
end

---Loops correspond by position where the two have the same nests, and else by name.
---@param from scev.Context
---@param to scev.Context
---@return table<scev.Loop, scev.Loop>
local function match_loops(from, to)
  local ours, theirs, by_name, by_position = from:loops(), to:loops(), {}, {}
  local nests_agree = #ours == #theirs
  for index, loop in ipairs(ours) do
    by_name[loop], by_position[loop] = to:find_loop(loop.name), theirs[index]
    nests_agree = nests_agree and loop.depth == theirs[index].depth
  end
  return nests_agree and by_position or by_name
end

local CASTS = { trunc = true, zext = true, sext = true }

---@param context scev.Context
---@param e scev.Expr
---@param operands table
---@return scev.Expr?
local function same_operation(context, e, operands)
  local kind, first = e.kind, operands[1]
  if kind == "constant" then
    return context:constant(e.unsigned, e.width)
  elseif kind == "compare" then
    return first[e.comparison](first, operands[2])
  elseif kind == "select" then
    return context:select(table.unpack(operands))
  elseif CASTS[kind] then
    return first[kind](first, e.type)
  elseif #operands > 1 then
    return context[kind](context, operands)
  end
  return first and kind ~= "no_wrap" and first[kind](first) or nil
end

---@param root scev.Expr
---@param context scev.Context
---@return scev.Expr? moved
---@return scev.Expr|scev.Loop|nil obstacle the part that the other context lacks
return function(root, context)
  if root.context == context then
    return root
  end
  local names, loops, moved =
    match_arguments(root.context, context), match_loops(root.context, context), {}
  local parts = {}
  for e in root:walk() do
    table.insert(parts, e)
  end
  table.sort(parts, function(a, b)
    return a.size < b.size
  end)
  for _, e in ipairs(parts) do
    local operands = e.operands
    for index, operand in ipairs(operands) do
      operands[index] = moved[operand]
    end
    if e.kind == "symbol" then
      -- What one function loads or computes need not be what another does under the same name.
      local name = names[e.name] or not e.definition and e.name
      moved[e] = name and context:find(name) or nil
    elseif e.start and not loops[e.loop] then
      return nil, e.loop
    else
      operands.loop = e.start and loops[e.loop]
      moved[e] = same_operation(context, e, operands)
    end
    if not moved[e] or moved[e].type ~= e.type then
      return nil, e
    end
  end
  return moved[root]
end
