/* The interpreter's main loop: edges, calls and returns. Frames are a list, not C's stack. */
#include "ir/run/process.h"

static bool is_observed(const Process *process) {
  return process->frame == process->outermost && !process->run.reason;
}

static void stop_unless(Process *process, bool goes_on) {
  if (!goes_on)
    process_end(process, IR_RUN_STOPPED, "the observer stopped the run");
}

static void report_value(Process *process, const IrValue *instruction) {
  const IrObserver *observer = &process->settings.observer;
  if (observer->value && is_observed(process))
    stop_unless(process, observer->value(observer->state, instruction));
}

static void take_edge(Process *process, const IrBlock *from, const IrBlock *to) {
  const IrObserver *observer = &process->settings.observer;
  if (observer->edge && is_observed(process))
    stop_unless(process, observer->edge(observer->state, from, to));
  if (process->run.reason)
    return;
  Frame *frame = process->frame;
  const IrValue *const *phis = to->instructions.items;
  frame->next = phis + to->phi_count;
  if (!to->phi_count)
    return;
  IrDatum *incoming = arena_allocate(process->scratch, to->phi_count * sizeof(IrDatum));
  for (uint32_t i = 0; i < to->phi_count; i++)
    incoming[i] = datum_of(process, ir_incoming_value(phis[i], from));
  for (uint32_t i = 0; i < to->phi_count; i++)
    frame->data[phis[i]->index] = incoming[i];
  process->run.steps += to->phi_count;
  for (uint32_t i = 0; i < to->phi_count; i++)
    report_value(process, phis[i]);
}

static void finish(Process *process, const IrValue *instruction, IrDatum result) {
  if (process->run.reason)
    return;
  process->frame->data[instruction->index] = result;
  process->frame->next++;
  report_value(process, instruction);
  if (instruction->opcode == IR_INVOKE)
    take_edge(process, instruction->block, instruction->block->successors.items[0]);
}

static IrDatum copy_by_value(Process *process, const IrValue *argument, IrDatum pointer) {
  const IrType *type = argument->attributes->pointee;
  if (!type || !type->sized)
    return process_unsupported(process, "the size of a byval argument is not known");
  uint64_t alignment = argument->attributes->alignment;
  IrDatum copy = object_new(process, OBJECT_STACK, argument->type, type->size,
                            alignment ? alignment : type->alignment);
  memory_copy(process, copy, pointer, type->size);
  return copy;
}

static void check_vscale(Process *process, const IrBehaviour *behaviour) {
  uint32_t vscale = process->settings.vscale;
  if (vscale < behaviour->vscale_min || (behaviour->vscale_max && vscale > behaviour->vscale_max))
    process_undefined(process, "vscale is outside the function's range");
  else if (behaviour->vscale_min && vscale & (vscale - 1))
    process_undefined(process, "vscale is no power of two, which vscale_range promises");
}

static void enter(Process *process, const IrFunction *function, const IrDatum *arguments) {
  Frame *caller = process->frame;
  if (caller && caller->depth == RUN_CALL_DEPTH_LIMIT)
    process_unsupported(process, "calls are nested more than 10000 deep");
  if (process->run.reason || !process_spend(process, function->values.count * sizeof(IrDatum)))
    return;
  ArenaMark mark = arena_mark(process->stack);
  Frame *frame = arena_allocate(process->stack, sizeof(Frame));
  *frame = (Frame){.function = function,
                   .data = ARENA_ARRAY(process->stack, IrDatum, function->values.count),
                   .caller = caller,
                   .mark = mark,
                   .depth = caller ? caller->depth + 1 : 0};
  process->frame = frame;
  if (!caller)
    process->outermost = frame;
  check_vscale(process, &function->behaviour);
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const IrValue *argument = function->values.items[i];
    bool copied = argument->attributes->flags & IR_BYVAL && ir_is_pointer(argument->type);
    frame->data[i] = apply_attributes(
        process, copied ? copy_by_value(process, argument, arguments[i]) : arguments[i],
        argument->type, argument->attributes);
  }
  take_edge(process, NULL, function->blocks.items[0]);
}

static void leave(Process *process, const IrValue *instruction) {
  Frame *frame = process->frame;
  const IrFunction *function = frame->function;
  IrDatum result = datum_in_state(IR_NOT_COMPUTED);
  if (instruction->operand_count)
    result = apply_attributes(process, datum_of(process, instruction->operands[0]),
                              function->signature->element, function->result);
  if (function->behaviour.flags & IR_NORETURN)
    process_undefined(process, "a noreturn function returns");
  if (process->run.reason)
    return;
  if (!frame->caller) {
    process->run.result = result;
    process_end(process, IR_RUN_RETURNED, "the function returns");
    return;
  }
  for (Object *object = frame->last_object; object; object = object->earlier)
    object->dead = true;
  process->frame = frame->caller;
  process->used_bytes -= function->values.count * sizeof(IrDatum);
  arena_release(process->stack, frame->mark);
  const IrValue *call = process->run.instruction = *process->frame->next;
  finish(process, call, apply_result_attributes(process, result, call));
}

static const IrFunction *find_callee(Process *process, const IrValue *call) {
  if (call->call->callee)
    return call->call->callee;
  const IrValue *target = ir_called_operand(call);
  const Object *object = object_of(process, datum_of(process, target));
  const IrFunction *function = object && object->global ? object->global->global->function : NULL;
  if (function && function->signature == call->call->signature && !function->intrinsic)
    return function;
  process_unsupported(process, ir_starts_with(target->name, "asm")
                                   ? "inline assembly"
                                   : "the callee is no known function of this type");
  return NULL;
}

static void run_call(Process *process, const IrValue *instruction) {
  const IrCall *call = instruction->call;
  IrDatum *arguments = arena_allocate(process->scratch, call->argument_count * sizeof(IrDatum));
  for (uint32_t i = 0; i < call->argument_count; i++) {
    const IrValue *operand = instruction->operands[i];
    arguments[i] =
        apply_attributes(process, datum_of(process, operand), operand->type, call->arguments[i]);
  }
  const IrFunction *callee = call->intrinsic ? NULL : find_callee(process, instruction);
  if (callee && callee->blocks.count) {
    enter(process, callee, arguments);
    return;
  }
  for (uint32_t i = 0; callee && i < callee->signature->count; i++)
    arguments[i] = apply_attributes(process, arguments[i], callee->signature->fields[i],
                                    callee->parameters[i]);
  if (process->run.reason)
    return;
  IrDatum result = callee ? call_declared(process, instruction, callee, arguments)
                          : call_intrinsic(process, instruction, arguments);
  finish(process, instruction, apply_result_attributes(process, result, instruction));
}

static void run_branch(Process *process, const IrValue *branch) {
  uint32_t taken = 0;
  if (branch->operand_count) {
    IrDatum condition = datum_of(process, branch->operands[0]);
    if (!process_needs(process, condition, "a branch on poison",
                       "a branch depends on an unknown value"))
      return;
    if (branch->opcode == IR_BR)
      taken = !condition.integer.word;
    for (uint32_t i = 1; i < branch->operand_count && !taken; i++)
      if (branch->operands[i]->kind == IR_INTEGER &&
          int_equal(branch->operands[i]->integer, condition.integer))
        taken = i;
  }
  take_edge(process, branch->block, branch->block->successors.items[taken]);
}

static IrDatum run_alloca(Process *process, const IrValue *alloca) {
  const IrType *type = alloca->element_type;
  IrDatum count = datum_of(process, alloca->operands[0]);
  uint64_t size = 0;
  if (!process_needs(process, count, "an alloca of poison elements", "an alloca's size is unknown"))
    return count;
  if (!type->sized || __builtin_mul_overflow(int_clamped(count.integer, UINT64_MAX),
                                             scaled(process, type, type->size), &size))
    return process_unsupported(process, "an alloca is too large");
  return object_new(process, OBJECT_STACK, alloca->type, size, ir_alignment(alloca));
}

static IrDatum run_plain(Process *process, const IrValue *instruction) {
  const IrValue *const *operands = instruction->operands;
  switch (instruction->opcode) {
  case IR_ALLOCA: return run_alloca(process, instruction);
  case IR_LOAD: {
    IrDatum pointer = datum_of(process, operands[0]);
    return apply_result_attributes(
        process, memory_load(process, pointer, instruction->type, ir_alignment(instruction)),
        instruction);
  }
  case IR_STORE: {
    IrDatum datum = datum_of(process, operands[0]);
    memory_store(process, datum_of(process, operands[1]), operands[0]->type, datum,
                 ir_alignment(instruction));
    return datum_in_state(IR_NOT_COMPUTED);
  }
  case IR_FENCE: return datum_in_state(IR_NOT_COMPUTED);
  case IR_UNREACHABLE: return process_undefined(process, "unreachable is reached");
  case IR_RESUME: return process_end(process, IR_RUN_EXITED, "an exception is thrown");
  case IR_CMPXCHG:
  case IR_ATOMICRMW: return process_unsupported(process, "atomic updates are not modelled");
  default:
    if (ir_is_terminator(instruction) || instruction->opcode >= IR_VA_ARG)
      return process_unsupported(process, "this instruction is not modelled");
    return evaluate_operation(process, instruction);
  }
}

static IrDatum run_speculatively(Process *process, const IrValue *instruction) {
  IrRun before = process->run;
  IrDatum datum = run_plain(process, instruction);
  if (!process->run.reason)
    return datum;
  bool undefined = process->run.outcome == IR_RUN_UNDEFINED;
  process->run = before;
  return datum_in_state(undefined ? IR_IS_POISON : IR_IS_UNKNOWN);
}

static void step(Process *process) {
  const IrValue *instruction = process->run.instruction = *process->frame->next;
  if (process->run.steps >= process->settings.steps) {
    process_end(process, IR_RUN_OUT_OF_STEPS, "the run takes more steps than allowed");
    return;
  }
  process->run.steps++;
  switch (instruction->opcode) {
  case IR_BR:
  case IR_SWITCH: run_branch(process, instruction); break;
  case IR_RET: leave(process, instruction); break;
  case IR_CALL:
  case IR_INVOKE: run_call(process, instruction); break;
  default:
    finish(process, instruction,
           (instruction->flags & IR_SPECULATIVE ? run_speculatively : run_plain)(process,
                                                                                 instruction));
  }
}

IrRun ir_run(IrMachine *machine, const IrFunction *function, const IrDatum *arguments) {
  Process *process = machine->process;
  Host *host = machine->memory.host;
  host_require(host, process && !process->run.reason && !process->frame,
               "a machine is reset before each run");
  if (!process->settings.vscale)
    process->settings.vscale = function->behaviour.vscale_min ? function->behaviour.vscale_min : 1;
  process->run.instruction = function->values.items[function->argument_count];
  arena_allocate(process->scratch, 1); /* so that releasing to the mark keeps a chunk */
  ArenaMark mark = arena_mark(process->scratch);
  enter(process, function, arguments);
  while (!process->run.reason) {
    host_poll(host);
    arena_release(process->scratch, mark);
    step(process);
  }
  return process->run;
}
