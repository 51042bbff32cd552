#include "check/run/course.h"

#include "check/limits.h"
#include "ir/copy.h"
#include "memory/library.h"

enum { CHANGES_MEMORY = 1, WAY_OUT = 2 };

static bool is_external_call(const IrValue *value) {
  return ir_is_call(value) && !ir_intrinsic(value) &&
         (!value->call->callee || !value->call->callee->blocks.count);
}

/* A callee that cannot write might have to make progress, and then has no way to stay. */
static bool need_not_return(const IrFunction *function, const IrValue *call) {
  uint32_t promises = function->behaviour.flags;
  const LibraryFunction *library = call->call->callee ? library_function(call->call->callee) : NULL;
  if (library && library->traits & LIBRARY_RETURNS)
    return false;
  if (!ir_will_return(call) && ir_may_write_memory(call) && !(promises & IR_WILLRETURN))
    return true;
  return call->opcode == IR_CALL && ir_may_throw(call) && !(promises & IR_NOUNWIND);
}

static uint8_t role_of(const IrFunction *function, const IrValue *value) {
  if (value->flags & IR_ADDED)
    return 0;
  if (is_external_call(value))
    return need_not_return(function, value) ? WAY_OUT : 0;
  bool writes = ir_may_write_memory(value) && ir_intrinsic(value) != IR_ASSUME;
  return writes || value->opcode == IR_ALLOCA ? CHANGES_MEMORY : 0;
}

void course_open(Course *course, Arena *lasting, Arena *arena, IrMachine *machine,
                 const IrFunction *function) {
  *course = (Course){.arena = arena, .machine = machine, .function = function};
  course->roles = ARENA_ARRAY(lasting, uint8_t, function->values.count);
  for (uint32_t i = function->argument_count; i < function->values.count; i++)
    course->roles[i] = role_of(function, function->values.items[i]);
  course->aliasing = aliasing_new(lasting, function);
  course->outside = outside_new(lasting, machine, function);
  course->visits = ARENA_ARRAY(lasting, uint64_t, function->blocks.count);
  course->loops = ARENA_ARRAY(lasting, LoopCourse, function->loops.count);
  for (uint32_t i = 0; i < function->loops.count; i++)
    course->loops[i].phis =
        ARENA_ARRAY(lasting, IrDatum, function->loops.items[i]->header->phi_count);
}

static void restart(Course *course) {
  arena_release(course->arena, (ArenaMark){0});
  for (uint32_t i = 0; i < course->function->loops.count; i++)
    course->loops[i].entered = false;
  course->ways_out = 0;
  course->block = NULL;
  course->circling = NULL;
  course->trespass = course->divergence = NULL;
  course->aliasing.words = (Map){0};
}

static bool is_scalar(const IrValue *value) {
  return ir_is_integer(value->type) || ir_is_pointer(value->type) ||
         value->type->kind == IR_TYPE_FLOAT;
}

/* The course never depends on what is unknown, so two such values are as good as equal. */
static bool repeats(const Course *course, const IrBlock *header, const LoopCourse *loop) {
  for (uint32_t i = 0; i < header->phi_count; i++) {
    const IrValue *phi = header->instructions.items[i];
    IrDatum now = ir_machine_value(course->machine, phi);
    IrDatum then = loop->phis[i];
    if (now.state != then.state)
      return false;
    if (now.state == IR_DEFINITE &&
        (!is_scalar(phi) || now.object != then.object || !int_equal(now.integer, then.integer)))
      return false;
  }
  return true;
}

static void remember(const Course *course, const IrBlock *header, LoopCourse *loop) {
  loop->writes_at_snapshot = loop->writes;
  for (uint32_t i = 0; i < header->phi_count; i++) {
    const IrValue *phi = header->instructions.items[i];
    loop->phis[i] = ir_machine_value(course->machine, phi);
    if (loop->phis[i].state == IR_DEFINITE && is_scalar(phi))
      loop->phis[i].integer = int_keep(course->arena, loop->phis[i].integer);
  }
}

/* Brent's search for a cycle, on the states in which iterations began. The phis still hold that of
 * the one that has just ended. A declared function could give the same results again. */
static bool comes_round(const Course *course, const IrBlock *header, LoopCourse *loop) {
  uint64_t iteration = loop->iteration;
  if (iteration && loop->writes_at_snapshot == course->writes && repeats(course, header, loop))
    return true;
  if (!(iteration & (iteration - 1)))
    remember(course, header, loop);
  return false;
}

bool course_take_edge(Course *course, const IrBlock *from, const IrBlock *to) {
  course->block = to;
  course->visits[to->index] = ++course->time;
  if (!to->loop || to->loop->header != to)
    return true;
  LoopCourse *loop = &course->loops[to->loop->index];
  bool goes_back = ir_loop_contains_block(to->loop, from);
  if (goes_back && comes_round(course, to, loop)) {
    course->circling = to->loop;
    return false;
  }
  loop->iteration = goes_back ? loop->iteration + 1 : 0;
  loop->began = course->time;
  loop->writes = course->writes;
  loop->entered = true;
  return true;
}

bool course_diverges_at(const Course *course, const IrValue *instruction) {
  const IrValue *replacement = course->function->source ? ir_replacement(instruction) : instruction;
  if (replacement == instruction || !is_scalar(instruction) || instruction->flags & IR_ADDED)
    return false;
  IrDatum own = ir_machine_value(course->machine, instruction);
  IrDatum other = ir_machine_value(course->machine, replacement);
  return own.state == IR_DEFINITE &&
         (other.state == IR_IS_POISON ||
          (other.state == IR_DEFINITE && !int_equal(own.integer, other.integer)));
}

bool course_pass(Course *course, const IrValue *instruction) {
  uint8_t role = course->roles[instruction->index];
  course->writes += (role == CHANGES_MEMORY) + course->outside.written;
  course->outside.written = 0;
  course->ways_out += role == WAY_OUT;
  if (!course->divergence && course_diverges_at(course, instruction))
    course->divergence = instruction;
  if (course->aliasing.rivals[instruction->index] &&
      !aliasing_allows(&course->aliasing, course->arena, course->machine, instruction))
    course->trespass = instruction;
  return !course->trespass;
}

static bool may_be_endless(const IrLoop *loop) {
  if (loop->header->function->behaviour.flags & IR_WILLRETURN)
    return false;
  for (; loop; loop = loop->parent)
    if (ir_loop_must_progress(loop))
      return false;
  return true;
}

static IrRun undefined(IrRun run, const IrValue *instruction, const char *reason) {
  return (IrRun){.outcome = IR_RUN_UNDEFINED,
                 .instruction = instruction,
                 .reason = reason,
                 .steps = run.steps};
}

IrRun course_run(Course *course, const Input *input, uint64_t steps, IrObserver observer) {
  IrSettings settings = {.seed = input->seed,
                         .steps = steps,
                         .vscale = input->vscale,
                         .invent_calls = true,
                         .invent_pointers = true,
                         .declared = outside_call,
                         .declared_result = outside_result,
                         .declared_state = &course->outside,
                         .observer = observer};
  restart(course);
  course->outside.writes =
      course->outside.may_write && input->seed % CHECK_WRITING_CALLS_EVERY == 1;
  ir_machine_reset(course->machine, &settings);
  IrRun run = ir_run(course->machine, course->function,
                     input_load(course->arena, course->machine, course->function, input));
  if (course->trespass)
    return undefined(run, course->trespass, "two accesses meet against their type-based tags");
  if (course->circling && !may_be_endless(course->circling))
    return undefined(run, ir_terminator(course->circling->header),
                     "an endless loop that must make progress");
  return run;
}
