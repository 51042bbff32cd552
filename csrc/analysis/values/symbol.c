/* Opaque values: their place in the order of operands, and their bounds. */
#include "analysis/flags/flags.h"
#include "analysis/values/bits.h"
#include "analysis/values/values.h"
#include "ir/poison.h"
#include "memory/objects.h"

enum { RANK_UNITS = 4 * SYMBOL_RANK_WORDS, RANKED_LEVELS = 3, FIRST_CONSTANT_ORDER = 1U << 29 };

/* LLVM ranks integers before pointers, then constants, arguments and instructions by kind, then by
 * loop depth, number of operands, and the operands themselves. A rank spells that out in units of
 * 16 bits, as far as it has room. */
typedef struct Rank {
  uint64_t *words;
  uint32_t count;
} Rank;

// clang-format off
static const uint8_t OPCODE_RANKS[IR_OPCODE_COUNT] = {
  [IR_INVOKE] = 1, [IR_CALLBR] = 2, [IR_FNEG] = 3, [IR_ADD] = 4, [IR_FADD] = 5, [IR_SUB] = 6,
  [IR_FSUB] = 7, [IR_MUL] = 8, [IR_FMUL] = 9, [IR_UDIV] = 10, [IR_SDIV] = 11, [IR_FDIV] = 12,
  [IR_UREM] = 13, [IR_SREM] = 14, [IR_FREM] = 15, [IR_SHL] = 16, [IR_LSHR] = 17, [IR_ASHR] = 18,
  [IR_AND] = 19, [IR_OR] = 20, [IR_XOR] = 21, [IR_ALLOCA] = 22, [IR_LOAD] = 23,
  [IR_GETELEMENTPTR] = 24, [IR_CMPXCHG] = 25, [IR_ATOMICRMW] = 26, [IR_TRUNC] = 27, [IR_ZEXT] = 28,
  [IR_SEXT] = 29, [IR_FPTOUI] = 30, [IR_FPTOSI] = 31, [IR_UITOFP] = 32, [IR_SITOFP] = 33,
  [IR_FPTRUNC] = 34, [IR_FPEXT] = 35, [IR_PTRTOINT] = 36, [IR_PTRTOADDR] = 37, [IR_INTTOPTR] = 38,
  [IR_BITCAST] = 39, [IR_ADDRSPACECAST] = 40, [IR_ICMP] = 41, [IR_FCMP] = 42, [IR_PHI] = 43,
  [IR_CALL] = 44, [IR_SELECT] = 45, [IR_VA_ARG] = 46, [IR_EXTRACTELEMENT] = 47,
  [IR_INSERTELEMENT] = 48, [IR_SHUFFLEVECTOR] = 49, [IR_EXTRACTVALUE] = 50, [IR_INSERTVALUE] = 51,
  [IR_LANDINGPAD] = 52, [IR_FREEZE] = 53};

static const uint8_t KIND_RANKS[] = {
  [IR_UNDEF] = 1, [IR_POISON] = 2, [IR_ZERO] = 3, [IR_STRING] = 4, [IR_INTEGER] = 5,
  [IR_OPAQUE_CONSTANT] = 6, [IR_NULL] = 7, [IR_AGGREGATE] = 8, [IR_SPLAT] = 8, [IR_EXPRESSION] = 9,
  [IR_GLOBAL] = 10, [IR_ARGUMENT] = 11, [IR_METADATA] = 12, [IR_INSTRUCTION] = 13};
// clang-format on

static unsigned at_most(uint32_t value, unsigned most) {
  return value < most ? value : most;
}

static bool has_public_name(const IrValue *value) {
  return value->kind == IR_GLOBAL && value->global->linkage != IR_PRIVATE &&
         value->global->linkage != IR_INTERNAL;
}

static void add_unit(Rank *rank, unsigned unit) {
  rank->words[rank->count / 4] |= (uint64_t)unit << 16 * (3 - rank->count % 4);
  rank->count++;
}

static void spell_name(Rank *rank, Slice name) {
  const unsigned char *bytes = (const unsigned char *)name.bytes;
  for (size_t i = 1; i < name.length && rank->count < RANK_UNITS; i += 2)
    add_unit(rank, (unsigned)bytes[i] << 8 | (i + 1 < name.length ? bytes[i + 1] : 0));
}

static void spell_rank(Rank *rank, const IrValue *value, uint32_t level) {
  bool instruction = value->kind == IR_INSTRUCTION;
  unsigned kind = KIND_RANKS[value->kind] + (instruction ? OPCODE_RANKS[value->opcode] : 0);
  unsigned detail = value->kind == IR_ARGUMENT ? at_most(value->index, UINT8_MAX) : 0;
  if (instruction)
    detail = at_most(value->block->loop ? value->block->loop->depth : 0, 7) << 5 |
             at_most(value->operand_count, 31);
  add_unit(rank, (unsigned)ir_is_pointer(value->type) << 15 | kind << 8 | detail);
  if (has_public_name(value))
    spell_name(rank, value->name);
  if (!instruction || level + 1 == RANKED_LEVELS)
    return;
  for (uint32_t i = 0; i < value->operand_count && rank->count < RANK_UNITS; i++)
    spell_rank(rank, value->operands[i], level + 1);
}

static void find_rank(Symbol *symbol) {
  spell_rank(&(Rank){symbol->rank, 0}, symbol->origin, 0);
}

static const Alternatives *alternatives_of(State *state, const IrValue *value) {
  if (value->opcode != IR_SELECT || !constant_operand(value, 1) || !constant_operand(value, 2) ||
      ir_is_constant(value->operands[0]) || may_hold_undef(state, value->operands[0]))
    return NULL;
  Alternatives alternatives = {value->operands[0],
                               {value->operands[1]->integer, value->operands[2]->integer}};
  return arena_copy(&state->ctx->arena, &alternatives, sizeof alternatives);
}

static Symbol *new_symbol(State *state, const IrValue *value) {
  Symbol *symbol = ARENA_NEW(&state->ctx->arena, Symbol);
  symbol->find_rank = find_rank;
  symbol->name = value->name;
  symbol->type = analysis_type(value->type);
  symbol->order = value->index;
  if (ir_is_constant(value))
    symbol->order += value->kind == IR_GLOBAL ? FIRST_CONSTANT_ORDER : 2 * FIRST_CONSTANT_ORDER;
  if (value->kind == IR_INSTRUCTION) {
    symbol->loop = loop_of(state, value->block->loop);
    symbol->position = slot_of(state, value)->position;
  }
  symbol->never_poison = ir_is_never_poison(value);
  symbol->is_null = value->kind == IR_NULL;
  symbol->is_undefined = is_indefinite_constant(value);
  symbol->address_only =
      ir_is_pointer(value->type) &&
      (value->type->non_integral || value->type->index_width != value->type->width);
  symbol->origin = value;
  symbol->alternatives = alternatives_of(state, value);
  expr_symbol(state->ctx, symbol);
  return symbol;
}

/* The bytes that a pointer is known to have behind it. */
static uint64_t extent_of(const IrValue *value, const IrAttributes *attributes) {
  const IrType *type = attributes->pointee;
  if (value->opcode == IR_ALLOCA && value->operands[0]->kind == IR_INTEGER &&
      int_is_one(value->operands[0]->integer))
    type = value->element_type;
  if (value->kind == IR_GLOBAL && value->global->kind == IR_VARIABLE)
    type = value->global->value_type;
  if (type && type->sized)
    return type->store_size;
  return attributes->dereferenceable ? attributes->dereferenceable
                                     : attributes->dereferenceable_or_null;
}

static bool is_not_null(const State *state, const IrValue *value, const IrAttributes *attributes) {
  if (attributes->flags & IR_NONNULL)
    return true;
  if (value->type->address_space)
    return false;
  if (value->kind == IR_GLOBAL)
    return value->global->linkage != IR_EXTERN_WEAK && !value->global->attributes;
  return value->opcode == IR_ALLOCA ||
         ((attributes->dereferenceable || attributes->pointee) &&
          !(state->function->behaviour.flags & IR_NULL_POINTER_IS_VALID));
}

/* No object reaches round the end of the address space. */
static Range pointer_range(State *state, const IrValue *value, uint32_t zeros) {
  Arena *arena = &state->ctx->scratch;
  uint32_t width = value->type->index_width;
  IrAttributes attributes = ir_is_local(value) ? ir_value_attributes(value) : (IrAttributes){0};
  uint64_t extent = extent_of(value, &attributes);
  Int size = int_from(arena, width, extent);
  if (extent < 2 || int_clamped(size, UINT64_MAX) != extent || zeros >= width)
    return range_full(arena, width);
  Int last = int_not(arena, int_or(arena, int_low_mask(arena, width, zeros), size));
  Int first = is_not_null(state, value, &attributes) ? int_power_of_two(arena, width, zeros)
                                                     : int_from(arena, width, 0);
  return range_closed(arena, first, int_max(first, last, UNSIGNED));
}

static Bounds opaque_bounds(State *state, const IrValue *value, uint32_t width) {
  Arena *arena = &state->ctx->scratch;
  if (value->opcode == IR_LOAD && !value->attributes && !state->next_assumption) /* most symbols */
    return bounds_unknown(arena, width);
  BitFacts facts = value_bits(state, value);
  if (facts.sign_bits == 1 && bits_are_unknown(facts.bits) && value->kind == IR_INSTRUCTION &&
      !value->attributes && !ir_is_call(value) && value->opcode != IR_ALLOCA)
    return bounds_unknown(arena, width);
  uint32_t zeros = bits_trailing_zeros(facts.bits);
  Bounds bounds = {.multiple = int_power_of_two(arena, width, zeros)};
  Range unsigned_bits = range_from_bits(arena, facts.bits, UNSIGNED);
  Int top = int_shift_right(arena, int_highest(arena, width, SIGNED), facts.sign_bits - 1, SIGNED);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    Range range = range_from_bits(arena, facts.bits, sign);
    if (ir_is_local(value) && ir_is_integer(value->type))
      range = range_intersect(arena, range, ir_declared_range(arena, value, sign), sign);
    if (!range_is_full(unsigned_bits))
      range = range_intersect(arena, range, unsigned_bits, sign);
    if (facts.sign_bits > 1)
      range = range_intersect(arena, range, range_closed(arena, int_not(arena, top), top), sign);
    if (ir_is_pointer(value->type) && sign == UNSIGNED)
      range = range_intersect(arena, range, pointer_range(state, value, zeros), sign);
    bounds.range[sign] = range_is_empty(range) ? range_full(arena, width) : range;
  }
  return bounds;
}

const Expr *value_symbol(State *state, const IrValue *value) {
  Identities *identities = &state->identities;
  bool local = ir_is_local(value);
  Symbol *symbol =
      local ? identities->locals[value->index] : (Symbol *)map_get(&identities->constants, value);
  if (symbol && (!local || slot_of(state, value)->described))
    return symbol->node;
  symbol = symbol ? symbol : new_symbol(state, value);
  symbol->bounds = bounds_keep(&state->ctx->arena, opaque_bounds(state, value, symbol->type.width));
  if (local) {
    identities->locals[value->index] = symbol;
    slot_of(state, value)->described = true;
  } else {
    map_put(&state->ctx->arena, &identities->constants, value, symbol);
  }
  return symbol->node;
}

const Expr *value_placeholder(State *state, const IrValue *phi) {
  Symbol **symbol = &state->identities.locals[phi->index];
  if (slot_of(state, phi)->described)
    return (*symbol)->node;
  Symbol *bare = *symbol ? *symbol : new_symbol(state, phi);
  bare->bounds = bounds_unknown(&state->ctx->arena, bare->type.width);
  *symbol = bare;
  return bare->node;
}

bool narrow_symbol(State *state, const IrValue *value, const Range ranges[2]) {
  Context *ctx = state->ctx;
  if (is_settled(state, value))
    return false;
  Bounds *bounds = (Bounds *)&value_symbol(state, value)->symbol->bounds;
  bool changed = false;
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    Range range = range_intersect(&ctx->scratch, bounds->range[sign], ranges[sign], sign);
    if (range_is_empty(range) || range_equal(range, bounds->range[sign]))
      continue;
    bounds->range[sign] = range_keep(&ctx->arena, range);
    changed = true;
  }
  return changed;
}
