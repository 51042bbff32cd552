#include "expr/explain.h"

void recorder_cite(Recorder *recorder, const Step *step) {
  VECTOR_PUSH(recorder->arena, &recorder->open, step);
}

const Step *recorder_conclude(Recorder *recorder, ExplainMark mark, const Claim *claim) {
  Step *step = ARENA_NEW(recorder->arena, Step);
  step->claim = *claim;
  step->premise_count = recorder->open.count - mark;
  if (step->premise_count)
    step->premises = arena_copy(recorder->arena, recorder->open.items + mark,
                                step->premise_count * sizeof(Step *));
  recorder->open.count = mark;
  recorder_cite(recorder, step);
  return step;
}

#define LIMIT_RULE(name, standard, greatest)                                                       \
  {"limit." #name, "Some work stopped at the limit " #name "; a higher one may give more."},
static const Rule LIMIT_RULES[] = {CONTEXT_LIMITS(LIMIT_RULE)};
#undef LIMIT_RULE

void explain_limits(Context *ctx, LimitSet limits) {
  for (Limit limit = 0; ctx->recorder && limit < LIMIT_COUNT; limit++)
    if (limits >> limit & 1)
      explain_fact(ctx, (Claim){.rule = &LIMIT_RULES[limit]});
}
