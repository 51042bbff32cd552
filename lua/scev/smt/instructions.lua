-- The claims about a function's values. Each ties one instruction to the expressions of its
-- operands, under the conditions that lead to its block.

local Claim = require "scev.smt.claim"
local Script = require "scev.smt.script"
local bits = require "scev.smt.bits"

local apply = bits.apply

local instructions = {}

-- stylua: ignore
local BINARY = {
  add = "bvadd", sub = "bvsub", mul = "bvmul", udiv = "bvudiv", sdiv = "bvsdiv", urem = "bvurem",
  srem = "bvsrem", shl = "bvshl", lshr = "bvlshr", ashr = "bvashr", ["and"] = "bvand",
  ["or"] = "bvor", xor = "bvxor",
}
local CASTS = { trunc = true, zext = true, sext = true }
local UNDONE_BY = { udiv = "bvmul", sdiv = "bvmul", lshr = "bvshl", ashr = "bvshl" }

---@param instruction scev.Instruction
---@return table<string, true> words between its opcode and its type
local function flags_of(instruction)
  local flags = {}
  for word in instruction.text:gsub('%b""', ""):match("= %a+([%a ]*)"):gmatch "%a+" do
    flags[word] = true
  end
  return flags
end

---@param opcode string
---@param flags table<string, true>
---@param terms string[]
---@param width integer
---@return string result
---@return string[] conditions without which it is poison or undefined behaviour
local function binary(opcode, flags, terms, width)
  local a, b, zero = terms[1], terms[2], bits.number(0, width)
  local result, needed = apply(BINARY[opcode], a, b), {}
  for _, flag in ipairs { "nuw", "nsw" } do
    if flags[flag] and opcode == "shl" then
      needed[#needed + 1] = apply("=", a, apply(flag == "nsw" and "bvashr" or "bvlshr", result, b))
    elseif flags[flag] then
      needed[#needed + 1] = bits.fits(BINARY[opcode], terms, width, flag == "nsw")
    end
  end
  needed[#needed + 1] = flags.exact and apply("=", a, apply(UNDONE_BY[opcode], result, b))
  needed[#needed + 1] = flags.disjoint and apply("=", apply("bvand", a, b), zero)
  needed[#needed + 1] = opcode:find "sh" and apply("bvult", b, bits.number(width, width))
  needed[#needed + 1] = opcode:find "^[us][dr]" and apply("distinct", b, zero)
  return result, needed
end

---@param opcode string
---@param flags table<string, true>
---@param term string
---@param from integer
---@param to integer
---@return string result
---@return string[] conditions without which it is poison
local function cast(opcode, flags, term, from, to)
  local result, needed = bits.resize(term, from, to, opcode == "sext"), {}
  for _, flag in ipairs { "nuw", "nsw" } do
    needed[#needed + 1] = flags[flag]
      and apply("=", term, bits.resize(result, to, from, flag == "nsw"))
  end
  needed[#needed + 1] = flags.nneg and apply("bvsge", term, bits.number(0, from))
  return result, needed
end

---@param analysis scev.Analysis
---@param instruction scev.Instruction
---@param e scev.Expr
---@return scev.smt.Claim?
local function arithmetic(analysis, instruction, e)
  local opcode, operands, terms = instruction.opcode, {}, {}
  if not (BINARY[opcode] or CASTS[opcode] or opcode == "select") then
    return nil
  end
  for index = 1, #instruction.operands do
    operands[index] = analysis:operand(instruction, index)
    if not operands[index] then -- it is wider than any expression
      return nil
    end
  end
  if opcode == "select" and instruction.operands[1]:find "^%%" then
    operands[1] = analysis:condition(instruction.operands[1])
  end
  local script =
    Script.under(analysis:at(instruction.block).conditions, { e, table.unpack(operands) })
  local defined, needed = {}, {}
  local result
  for index, operand in ipairs(operands) do
    terms[index], defined[index] = script:value(operand), script:defined(operand)
  end
  if opcode == "select" then
    local chosen = apply("=", terms[1], "#b1")
    result = apply("ite", chosen, terms[2], terms[3])
    defined = { defined[1], apply("ite", chosen, defined[2], defined[3]) }
  elseif CASTS[opcode] then
    result, needed = cast(opcode, flags_of(instruction), terms[1], operands[1].width, e.width)
  else
    result, needed = binary(opcode, flags_of(instruction), terms, e.width)
  end
  script:assume(bits.all(defined))
  script:assume(bits.all(needed))
  return Claim.new(script, ("%s is %s"):format(instruction.name, e), script:equals(e, result))
end

---The block from which each of a phi's operands comes.
---@param phi scev.Instruction
---@return string[]
local function incoming_blocks(phi)
  local quoted, blocks = {}, {}
  local text = phi.text:gsub('%b""', function(name)
    quoted[#quoted + 1] = name
    return ("<%d>"):format(#quoted)
  end)
  for name in text:gmatch ", (%%%S+) %]" do
    blocks[#blocks + 1] = name:gsub("<(%d+)>", function(index)
      return quoted[tonumber(index)]
    end)
  end
  return blocks
end

---One claim for each edge into a loop's header: together, a proof by induction.
---@param analysis scev.Analysis
---@param phi scev.Instruction
---@param e scev.Expr
---@param claims scev.smt.Claim[]
local function add_induction(analysis, phi, e, claims)
  local loop, is_latch = analysis:find_loop(phi.block), {}
  if not loop or e:disposition(loop) == "variant" then
    return
  end
  for _, latch in ipairs(loop.latches) do
    is_latch[latch] = true
  end
  for index, block in ipairs(incoming_blocks(phi)) do
    local input = assert(analysis:operand(phi, index))
    local view = is_latch[block] and loop:on_backedge() or loop:on_entry()
    local script = Script.under(view.conditions, { e, input }, loop)
    local width = script.iteration_width
    local iteration = bits.number(0, width)
    if is_latch[block] then
      script:assume_all(analysis:at(block, "end").conditions)
      iteration = apply("bvadd", script:iteration(loop), bits.number(1, width))
      script:assume(apply("distinct", iteration, bits.number(0, width)))
      script:assume_reached(loop, iteration)
      script:assume(script:defined(e))
    end
    script:assume(script:defined(input))
    local sentence = ("%s is %s when it comes from %s"):format(phi.name, e, block)
    claims[#claims + 1] =
      Claim.new(script, sentence, script:equals(e, script:value(input), iteration))
  end
end

---@param e scev.Expr
---@param name string
---@param view scev.View
---@return scev.smt.Claim?
local function bounds(e, name, view)
  local script = Script.under(view.conditions, { e })
  local goal = Script.within_bounds(script:value(e), e)
  script:assume(script:defined(e))
  local sentence = ("%s lies in %s unsigned and %s signed"):format(
    name,
    e:range_text "unsigned",
    e:range_text "signed"
  )
  if e:multiple() ~= 1 then
    sentence = ("%s, and is a multiple of %s"):format(sentence, e:multiple())
  end
  return goal ~= "true" and Claim.new(script, sentence, goal) or nil
end

---@param analysis scev.Analysis
---@param instruction scev.Instruction in a block that can be reached
---@return scev.smt.Claim[]
function instructions.claims(analysis, instruction)
  local e, claims = instruction.name and analysis:expr(instruction), {}
  if not e or e.name == instruction.name then
    return claims
  end
  if instruction.opcode == "phi" then
    add_induction(analysis, instruction, e, claims)
  else
    claims[1] = arithmetic(analysis, instruction, e)
  end
  claims[#claims + 1] = e.size > 1
      and bounds(
        e,
        instruction.name --[[@as string]],
        analysis:at(instruction.block)
      )
    or nil
  return claims
end

return instructions
