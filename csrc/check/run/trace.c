#include "check/run/trace.h"

#include "ir/copy.h"
#include "ir/poison.h"

#include "check/run/course.h"
#include "ir/text/float.h"

typedef struct Tracer {
  const TraceRequest *request;
  Arena *arena;
  Course course;
  Trace trace;
  Moment now;
  uint64_t visits; /* of the exemption's loop */
} Tracer;

static LoopVisit *present_visit(const Tracer *tracer) {
  return tracer->now.visit ? &tracer->trace.visits.items[tracer->now.visit - 1] : NULL;
}

static IrDatum kept_scalar(const Tracer *tracer, const IrValue *value) {
  IrDatum datum = ir_machine_value(tracer->course.machine, value);
  if (datum.state != IR_DEFINITE ||
      !(analysis_models(value->type) || ir_is_native_float(value->type)))
    return (IrDatum){.state = IR_IS_UNKNOWN};
  return ir_definite(int_keep(tracer->arena, datum.integer));
}

static void set_wrapping(const Exemption *exemption, bool wraps) {
  for (uint32_t i = 0; i < exemption->instructions.count; i++) {
    IrValue *value = exemption->instructions.items[i];
    value->flags = ir_source_value(value)->flags & ~(uint32_t)(wraps ? IR_NO_WRAP_FLAGS : 0);
  }
}

static void begin_visit(Tracer *tracer, const IrLoop *loop) {
  const Exemption *exemption = &tracer->request->exemption;
  VECTOR_PUSH(tracer->arena, &tracer->trace.visits,
              (LoopVisit){.loop = loop, .within = tracer->now});
  tracer->now = (Moment){tracer->trace.visits.count, 0};
  if (loop != exemption->loop || ++tracer->visits != exemption->visit)
    return;
  tracer->trace.exempt = tracer->now.visit;
  set_wrapping(exemption, true);
}

static void end_visit(Tracer *tracer, const IrBlock *exit) {
  LoopVisit *visit = present_visit(tracer);
  uint32_t count = tracer->request->watched.count;
  visit->exit = exit;
  visit->backedges = tracer->now.iteration;
  visit->watched = ARENA_ARRAY(tracer->arena, IrDatum, count);
  for (uint32_t i = 0; i < count; i++)
    visit->watched[i] = kept_scalar(tracer, tracer->request->watched.items[i]);
  if (tracer->now.visit == tracer->trace.exempt)
    set_wrapping(&tracer->request->exemption, false);
  tracer->now = visit->within;
}

static bool trace_edge(void *state, const IrBlock *from, const IrBlock *to) {
  Tracer *tracer = state;
  while (tracer->now.visit && !ir_loop_contains_block(present_visit(tracer)->loop, to))
    end_visit(tracer, from);
  tracer->trace.entries[to->index]++;
  bool is_header = to->loop && to->loop->header == to;
  if (is_header && ir_loop_contains_block(to->loop, from)) {
    tracer->now.iteration++;
  } else if (is_header) {
    begin_visit(tracer, to->loop);
  }
  return course_take_edge(&tracer->course, from, to);
}

static void note_carried(Tracer *tracer, const IrValue *phi) {
  VECTOR_PUSH(tracer->arena, &tracer->trace.carried,
              (CarriedValue){phi, kept_scalar(tracer, phi), tracer->now});
}

static bool trace_value(void *state, const IrValue *instruction) {
  Tracer *tracer = state;
  Touch touches[TOUCHES_AT_ONCE];
  uint32_t count =
      tracer->request->accesses ? touches_of(tracer->course.machine, instruction, touches) : 0;
  for (uint32_t i = 0; i < count; i++)
    VECTOR_PUSH(tracer->arena, &tracer->trace.accesses, (TracedAccess){touches[i], tracer->now});
  const IrBlock *block = instruction->block;
  if (tracer->request->carried && instruction->opcode == IR_PHI && block->loop &&
      block->loop->header == block)
    note_carried(tracer, instruction);
  return course_pass(&tracer->course, instruction);
}

Trace trace_run(Laboratory *laboratory, Host *host, const IrFunction *function,
                const TraceRequest *request) {
  laboratory_open(laboratory, host, function->module);
  Tracer tracer = {.request = request, .arena = &laboratory->input};
  Sampler sampler = sampler_new(tracer.arena, function, request->seed);
  tracer.trace.input = sampler_draw(&sampler, tracer.arena, request->modest);
  tracer.trace.entries = ARENA_ARRAY(tracer.arena, uint64_t, function->blocks.count);
  course_open(&tracer.course, tracer.arena, &laboratory->run, &laboratory->machine, function);
  IrRun run = course_run(&tracer.course, &tracer.trace.input, request->steps,
                         (IrObserver){&tracer, trace_edge, trace_value});
  tracer.trace.run = run;
  tracer.trace.circling = tracer.course.circling;
  while (tracer.now.visit)
    end_visit(&tracer, NULL);
  return tracer.trace;
}
