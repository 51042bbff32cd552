/* Starts and ends a run, enforces its limits, and draws its choices from the seed. */
#include "ir/run/process.h"

enum { DEFAULT_STEPS = 1000000, PAGE = 4096 };

void ir_machine_open(IrMachine *machine, IrModule *module) {
  Arena empty = {.host = module->arena.host};
  *machine = (IrMachine){empty, empty, empty, module, NULL};
}

void ir_machine_close(IrMachine *machine) {
  arena_close(&machine->memory);
  arena_close(&machine->stack);
  arena_close(&machine->scratch);
  machine->process = NULL;
}

void ir_machine_reset(IrMachine *machine, const IrSettings *settings) {
  machine->process = NULL;
  arena_release(&machine->memory, (ArenaMark){0});
  arena_release(&machine->stack, (ArenaMark){0});
  arena_release(&machine->scratch, (ArenaMark){0});
  Process *process = arena_allocate(&machine->memory, sizeof(Process));
  *process = (Process){.module = machine->module,
                       .memory = &machine->memory,
                       .stack = &machine->stack,
                       .scratch = &machine->scratch,
                       .settings = *settings,
                       .next_address = PAGE};
  if (!settings->steps)
    process->settings.steps = DEFAULT_STEPS;
  if (!settings->buffer_size)
    process->settings.buffer_size = PAGE;
  machine->process = process;
}

/* The functions that a client calls never end a run: they take back any end that they met. */
static IrDatum undo_end(Process *process, IrRun before, IrDatum datum, IrState otherwise) {
  bool ended = process->run.reason;
  process->run = before;
  return ended ? datum_in_state(otherwise) : datum;
}

static IrRun set_end_aside(Process *process) {
  IrRun before = process->run;
  process->run.reason = NULL;
  return before;
}

IrDatum ir_machine_buffer(IrMachine *machine, const IrType *pointer_type, uint64_t size,
                          const char *bytes) {
  Process *process = machine->process;
  IrRun before = set_end_aside(process);
  IrDatum pointer = object_new(process, OBJECT_BUFFER, pointer_type, size, PAGE);
  if (bytes)
    memory_set_bytes(process, pointer, (Slice){bytes, size});
  return undo_end(process, before, pointer, IR_IS_UNKNOWN);
}

IrDatum ir_machine_offset(IrMachine *machine, IrDatum pointer, int64_t bytes) {
  if (pointer.state == IR_DEFINITE)
    pointer.integer = int_offset(&machine->memory, pointer.integer, bytes);
  return pointer;
}

IrDatum ir_machine_peek(IrMachine *machine, IrDatum pointer, const IrType *type) {
  IrRun before = set_end_aside(machine->process);
  return undo_end(machine->process, before, memory_load(machine->process, pointer, type, 1),
                  IR_NOT_COMPUTED);
}

void ir_machine_poke(IrMachine *machine, IrDatum pointer, uint8_t byte) {
  IrRun before = set_end_aside(machine->process);
  memory_fill(machine->process, pointer, ir_definite(word_wrap(8, byte)), 1);
  machine->process->run = before;
}

IrDatum ir_machine_value(IrMachine *machine, const IrValue *value) {
  Process *process = machine->process;
  if (ir_is_local(value)) {
    const Frame *frame = process->outermost;
    return frame && frame->function == value->block->function ? frame->data[value->index]
                                                              : datum_in_state(IR_NOT_COMPUTED);
  }
  IrRun before = set_end_aside(process);
  return undo_end(process, before, evaluate_constant(process, value), IR_IS_UNKNOWN);
}

uint32_t ir_machine_vscale(const IrMachine *machine) {
  return machine->process->settings.vscale;
}

IrDatum process_end(Process *process, IrOutcome outcome, const char *reason) {
  if (!process->run.reason) {
    process->run.outcome = outcome;
    process->run.reason = reason;
  }
  return datum_in_state(IR_IS_UNKNOWN);
}

IrDatum process_undefined(Process *process, const char *reason) {
  return process_end(process, IR_RUN_UNDEFINED, reason);
}

IrDatum process_unsupported(Process *process, const char *reason) {
  return process_end(process, IR_RUN_UNSUPPORTED, reason);
}

bool process_needs(Process *process, IrDatum datum, const char *if_poison, const char *if_unknown) {
  if (datum.state == IR_IS_POISON)
    process_undefined(process, if_poison);
  else if (datum.state != IR_DEFINITE)
    process_unsupported(process, if_unknown);
  return datum.state == IR_DEFINITE;
}

bool process_spend(Process *process, uint64_t bytes) {
  if (bytes > RUN_MEMORY_LIMIT - process->used_bytes) {
    process_unsupported(process, "the run needs more than 256 MiB of memory");
    return false;
  }
  process->used_bytes += bytes;
  return true;
}

bool process_descend(Process *process) {
  host_poll(process->memory->host);
  if (process->nesting >= 2 * IR_NESTING_LIMIT)
    process_unsupported(process, "a type or a constant is nested too deep");
  process->nesting += !process->run.reason;
  return !process->run.reason;
}

IrDatum *process_new_parts(Process *process, const IrType *type, IrDatum *whole) {
  uint64_t count = part_count(process, type);
  *whole = datum_in_state(IR_IS_UNKNOWN);
  if (count > RUN_PARTS_LIMIT)
    process_unsupported(process, "a value has more than 65536 parts");
  if (process->run.reason || !process_spend(process, count * sizeof(IrDatum)))
    return NULL;
  IrDatum *parts = ARENA_ARRAY(process->memory, IrDatum, count);
  *whole = (IrDatum){.state = IR_DEFINITE, .count = (uint32_t)count, .parts = parts};
  return parts;
}

IrDatum *process_descend_to_parts(Process *process, const IrType *type, IrDatum *whole) {
  IrDatum *parts = process_new_parts(process, type, whole);
  if (parts && process_descend(process))
    return parts;
  *whole = datum_in_state(IR_IS_UNKNOWN);
  return NULL;
}

IrDatum process_keep(Process *process, Int integer) {
  if (integer.width <= INT_WORD_BITS)
    return ir_definite(integer);
  process_spend(process, integer.width / 8);
  return ir_definite(int_keep(process->memory, integer));
}

uint64_t process_scramble(uint64_t seed, uint64_t number) {
  return hash_mix(hash_mix(hash_mix(1, seed), number), 1);
}

uint64_t process_choose(Process *process) {
  return process_scramble(process->settings.seed, process->choices++);
}

Int process_invent_integer(Process *process, uint32_t width, uint64_t choice) {
  enum { STYLES = 8, SMALL = 20 };
  Arena *arena = process->scratch;
  uint64_t bits = process_scramble(choice, 0);
  switch (choice % STYLES) {
  case 0: return int_from(arena, width, 0);
  case 1: return int_from_signed(arena, width, -(int64_t)(bits % SMALL));
  case 2: return int_offset(arena, int_lowest(arena, width, SIGNED), (int64_t)(bits % 4) - 2);
  case 3: return int_from_signed(arena, width, (int64_t)bits);
  default: return int_from(arena, width, width == 1 ? bits % 4 != 0 : bits % SMALL);
  }
}
