/* A first, quick run finds out whether and how far an input gives an execution that claims speak
 * of, and a second evaluates them. While the runs are whole executions, the first is left out. */
#include "check/run/search.h"

#include "check/limits.h"
#include "check/run/judge.h"

typedef struct Search {
  Laboratory *laboratory;
  const IrFunction *function;
  const SearchLimits *limits;
  Arena *arena;
  Course course;
  Course source; /* of the user's function, where the claims are about a copy */
  bool stops_at_divergence;
  Judge judge;
  Verdict verdict;
  uint64_t last_call; /* the way out at which this run stops, or 0 */
  uint64_t whole_in_a_row;
  uint64_t budget, spent, wasted;
} Search;

void laboratory_open(Laboratory *laboratory, Host *host, IrModule *module) {
  laboratory_close(laboratory);
  laboratory->input = laboratory->run = laboratory->test = (Arena){.host = host};
  ir_machine_open(&laboratory->machine, module);
}

void laboratory_close(Laboratory *laboratory) {
  ir_machine_close(&laboratory->machine);
  arena_close(&laboratory->input);
  arena_close(&laboratory->run);
  arena_close(&laboratory->test);
}

static bool scout_edge(void *state, const IrBlock *from, const IrBlock *to) {
  return course_take_edge(state, from, to);
}

static bool scout_value(void *state, const IrValue *instruction) {
  return course_pass(state, instruction);
}

static bool try_edge(void *state, const IrBlock *from, const IrBlock *to) {
  Search *search = state;
  judge_edge(&search->judge, from, to);
  return course_take_edge(&search->course, from, to);
}

static bool try_value(void *state, const IrValue *instruction) {
  Search *search = state;
  if (!course_pass(&search->course, instruction) ||
      (search->last_call && search->course.ways_out == search->last_call))
    return false;
  bool is_last = search->stops_at_divergence && search->course.divergence;
  if (is_last)
    judge_retract(&search->judge);
  judge_instruction(&search->judge, instruction);
  return !is_last;
}

static IrRun run(Search *search, const Input *input, bool judged) {
  IrObserver observer = judged ? (IrObserver){search, try_edge, try_value}
                               : (IrObserver){&search->course, scout_edge, scout_value};
  judge_restart(&search->judge);
  return course_run(&search->course, input, search->limits->steps, observer);
}

static void count_loss(Search *search, IrRun lost) {
  Verdict *verdict = &search->verdict;
  uint32_t i = 0;
  while (i < verdict->losses.count && (verdict->losses.items[i].outcome != lost.outcome ||
                                       verdict->losses.items[i].reason != lost.reason))
    i++;
  if (i == verdict->losses.count)
    VECTOR_PUSH(search->arena, &verdict->losses,
                (Loss){lost.outcome, lost.reason, lost.instruction, 0});
  verdict->losses.items[i].runs++;
}

static void keep_breaches(Search *search, const Input *input) {
  const Judge *judge = &search->judge;
  double size = input_size(search->course.arena, search->function, input);
  for (uint32_t i = 0; i < judge->breaches.count; i++) {
    Breach breach = judge->breaches.items[i];
    Counterexample **best = &search->verdict.counterexamples[breach.assertion];
    if (*best && (*best)->size <= size)
      continue;
    Counterexample found = {input_keep(search->arena, search->function, input), size,
                            slice_keep(search->arena, breach.why), search->last_call};
    *best = arena_copy(search->arena, &found, sizeof found);
  }
}

static uint64_t cost_of(const Search *search, IrRun run, bool judged) {
  return judged ? run.steps + search->judge.work / CHECK_NODES_PER_STEP
                : run.steps / CHECK_UNJUDGED_DISCOUNT;
}

static bool is_whole(IrRun run) {
  return run.outcome == IR_RUN_RETURNED || run.outcome == IR_RUN_EXITED ||
         run.outcome == IR_RUN_STOPPED;
}

/* A wrong replacement may itself be why the copy's run is undefined or endless. So the user's
 * function decides whether the input counts, and then only that replacement is on trial. */
static void try_divergence(Search *search, const Input *input) {
  IrObserver observer = {&search->source, scout_edge, scout_value};
  IrRun source = course_run(&search->source, input, search->limits->steps, observer);
  search->spent += cost_of(search, source, false);
  if (!is_whole(source))
    return;
  search->last_call = 0;
  search->stops_at_divergence = true;
  search->spent += cost_of(search, run(search, input, true), true);
  search->stops_at_divergence = false;
  if (search->course.divergence)
    keep_breaches(search, input);
}

static void try_input(Search *search, const Input *input) {
  bool hopeful = search->whole_in_a_row >= CHECK_RUNS_BEFORE_HOPE;
  search->last_call = 0;
  IrRun first = run(search, input, hopeful);
  bool whole = is_whole(first);
  uint64_t cost = CHECK_STEPS_TO_START + cost_of(search, first, hopeful);
  bool has_diverged = search->course.divergence;
  search->verdict.runs++;
  search->whole_in_a_row = whole ? search->whole_in_a_row + 1 : 0;
  if (!whole) {
    judge_retract(&search->judge);
    search->last_call = search->course.ways_out;
  }
  if (whole ? !hopeful : search->last_call)
    cost += cost_of(search, run(search, input, true), true);
  if (whole || search->last_call) {
    judge_end(&search->judge);
    search->verdict.judged++;
    if (search->judge.breaches.count)
      keep_breaches(search, input);
  } else {
    count_loss(search, first);
  }
  if (!whole && has_diverged)
    try_divergence(search, input);
  search->spent += cost;
  search->wasted += first.outcome == IR_RUN_OUT_OF_STEPS ? cost : 0;
  arena_release(&search->laboratory->input, (ArenaMark){0});
}

static bool has_budget(const Search *search) {
  return search->spent < search->budget;
}

static void sample(Search *search, Sampler *sampler, uint64_t count) {
  for (uint64_t i = 0; i < count && has_budget(search); i++) {
    bool modest = search->wasted > search->spent / 3;
    Input input = sampler_draw(sampler, &search->laboratory->input, modest);
    try_input(search, &input);
  }
}

static void explore(Search *search) {
  Sampler sampler = sampler_new(search->arena, search->function, search->limits->seed);
  uint64_t most = search->limits->inputs;
  bool few = sampler.bits < ENUMERABLE_BITS && (uint64_t)1 << sampler.bits <= most;
  uint64_t all = few ? sampler_count(&sampler) : UINT64_MAX;
  uint64_t done = 0;
  if (few) {
    sample(search, &sampler, all < CHECK_FIRST_SAMPLES ? all : CHECK_FIRST_SAMPLES);
    for (; done < all && has_budget(search); done++) {
      Input input = sampler_enumerate(&sampler, &search->laboratory->input, done);
      try_input(search, &input);
    }
  }
  search->verdict.all_inputs = done == all;
  search->verdict.open = sampler.open;
  if (done < most && (done < all || sampler.open))
    sample(search, &sampler, most - done);
}

/* The candidates are 0, the opposite, and the number less a half, a quarter and so on, down to 1.
 */
static Int smaller_number(Arena *arena, Int number, uint32_t attempt) {
  if (attempt < 2)
    return attempt ? int_negate(arena, number) : int_from(arena, number.width, 0);
  Int part = int_shift_right(arena, int_abs(arena, number), attempt - 1, UNSIGNED);
  return int_is_negative(number) ? int_add(arena, number, part) : int_sub(arena, number, part);
}

/* Whether it found a smaller counterexample. */
static bool shrink_argument(Search *search, Counterexample *const *best, uint32_t index) {
  const Counterexample *before = *best;
  Arena *arena = &search->laboratory->input;
  Int number = before->input.arguments[index].number;
  uint32_t attempts = number.width ? int_needed_bits(number, SIGNED) + 1 : 0;
  for (uint32_t i = 0; i < attempts && *best == before && has_budget(search); i++) {
    Input input = input_keep(arena, search->function, &before->input);
    input.arguments[index].number = smaller_number(arena, number, i);
    if (input_size(arena, search->function, &input) < before->size)
      try_input(search, &input);
  }
  return *best != before;
}

static void shrink_all(Search *search, uint32_t assertion_count) {
  search->budget = search->spent + CHECK_SHRINKING_BUDGET;
  for (uint32_t i = 0; i < assertion_count; i++) {
    Counterexample *const *best = &search->verdict.counterexamples[i];
    for (bool smaller = *best; smaller;) {
      smaller = false;
      for (uint32_t k = 0; k < search->function->argument_count; k++)
        smaller |= shrink_argument(search, best, k);
    }
  }
}

Verdict search_counterexamples(Laboratory *laboratory, const Assertions *assertions,
                               const SearchLimits *limits) {
  const IrFunction *function = assertions->function;
  Arena *arena = assertions->arena;
  Search search = {.laboratory = laboratory,
                   .function = function,
                   .limits = limits,
                   .budget = limits->budget,
                   .arena = arena};
  laboratory_open(laboratory, arena->host, function->module);
  course_open(&search.course, arena, &laboratory->run, &laboratory->machine, function);
  if (function->source)
    course_open(&search.source, arena, &laboratory->run, &laboratory->machine, function->source);
  judge_open(&search.judge, assertions, &search.course, &laboratory->test);
  search.verdict.tested = search.judge.tested;
  search.verdict.counterexamples = ARENA_ARRAY(arena, Counterexample *, assertions->list.count);
  if (assertions->list.count)
    explore(&search);
  shrink_all(&search, assertions->list.count);
  return search.verdict;
}
