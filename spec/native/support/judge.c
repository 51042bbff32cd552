#define _POSIX_C_SOURCE 200809L
#include "judge.h"

#include <glob.h>
#include <regex.h>
#include <stdio.h>

void coverage_add(Coverage *coverage, const Rule *rule) {
  for (uint32_t i = 0; i < coverage->count; i++)
    if (coverage->rules[i] == rule)
      return;
  CHECK(coverage->count < MOST_RULES);
  coverage->rules[coverage->count++] = rule;
}

void coverage_add_all(Coverage *coverage, const Step *step) {
  coverage_add(coverage, step->claim.rule);
  for (uint32_t i = 0; i < step->premise_count; i++)
    coverage_add_all(coverage, step->premises[i]);
}

static bool covers(const Coverage *coverage, const char *name) {
  for (uint32_t i = 0; i < coverage->count; i++)
    if (strcmp(coverage->rules[i]->name, name) == 0)
      return true;
  return false;
}

void coverage_require(const Coverage *coverage, const char *files, const char *prefix) {
  glob_t paths;
  regex_t definition;
  uint32_t found = 0, missed = 0;
  CHECK(glob(files, 0, NULL, &paths) == 0);
  CHECK(regcomp(&definition, "\"([a-z_-]+\\.[a-z_-]+)\",", REG_EXTENDED) == 0);
  for (size_t i = 0; i < paths.gl_pathc; i++) {
    FILE *file = fopen(paths.gl_pathv[i], "r");
    regmatch_t match[2];
    for (char line[256]; fgets(line, sizeof line, file);) {
      if (regexec(&definition, line, 2, match, 0))
        continue;
      const char *name = line + match[1].rm_so;
      line[match[1].rm_eo] = '\0';
      found++;
      if (strncmp(name, prefix, strlen(prefix)) == 0 && !covers(coverage, name) && ++missed)
        fprintf(stderr, "%s: no checked case uses the rule %s\n", paths.gl_pathv[i], name);
    }
    fclose(file);
  }
  regfree(&definition);
  globfree(&paths);
  CHECK(found && !missed);
}

void judge_enter(World *world) {
  context_enter(&world->ctx);
  world->recorder.open.count = 0;
  world->ctx.recorder = &world->recorder;
}

bool is_multiple(World *world, Int value, Int divisor) {
  return int_is_zero(int_is_zero(divisor) ? value
                                          : int_rem(world->arena, value, divisor, UNSIGNED));
}

static void judge_top(World *world, const char *what, const Expr *root, const Expr *e) {
  const Cell *values = world_values(world, e);
  const Bounds *bounds = SOLVER_FACTS.bounds(&world->ctx, e);
  FOR_POINTS (world, i) {
    const char *fault = values[i].outcome == OUTCOME_VIOLATION ? "a flag" : NULL;
    if (cell_has_value(values[i]))
      fault = !range_contains(bounds->range[UNSIGNED], values[i].value) ? "the unsigned range"
              : !range_contains(bounds->range[SIGNED], values[i].value) ? "the signed range"
              : !is_multiple(world, values[i].value, bounds->multiple)  ? "the multiple"
                                                                        : NULL;
    if (fault)
      world_fail(world, world->points.items[i], "%s: %s of i%u %s is false, in %s", what, fault,
                 e->type.width, world_show(world, e), world_show(world, root));
  }
}

static void judge_tree(World *world, const char *what, const Expr *root, const Expr *e) {
  const void *judged = &e->notes; /* a key beside that of the node's table */
  if (map_get(&world->tables, judged))
    return;
  map_put(world->arena, &world->tables, judged, e);
  for (uint32_t i = 0; i < e->count; i++)
    judge_tree(world, what, root, e->operands[i]);
  judge_top(world, what, root, e);
}

void judge_node(World *world, const char *what, const Expr *e) {
  Recorder *recorder = world->ctx.recorder;
  world->ctx.recorder = NULL;
  judge_tree(world, what, e, e);
  world->ctx.recorder = recorder;
}

bool judge_values(World *world, const char *what, const Expr *subject, const Cell *expected,
                  const Expr *result) {
  const Cell *found = world_values(world, result);
  bool any = false;
  FOR_POINTS (world, i) {
    if (!cell_has_value(expected[i]))
      continue;
    any = true;
    if (!cell_has_value(found[i]) || !int_equal(expected[i].value, found[i].value))
      world_fail(world, world->points.items[i], "%s: %s became i%u %s, which is %s and not %s",
                 what, world_show(world, subject), result->type.width, world_show(world, result),
                 cell_has_value(found[i]) ? world_show_int(world, found[i].value) : "poison",
                 world_show_int(world, expected[i].value));
  }
  Text title = {.arena = world->arena};
  if (!map_get(&world->tables, &result->notes))
    text_format(&title, "%s of %s", what, world_show(world, subject));
  judge_node(world, test_string(&title), result);
  return any;
}

bool judge_equal(World *world, const char *what, const Expr *subject, const Expr *result) {
  CHECK_THAT(type_equal(subject->type, result->type), "%s: %s changed its type", what,
             world_show(world, subject));
  return judge_values(world, what, subject, world_values(world, subject), result);
}

static void judge_step(World *world, Coverage *coverage, const Step *step) {
  Claim claim = step->claim;
  bool is_equation = claim.subject && claim.result;
  /* The result of a rule for flags shows only those that it adds. */
  if (is_equation && strncmp(claim.rule->name, "flag.", strlen("flag.")) == 0)
    claim.result = expr_with_flags(&world->ctx, claim.subject, claim.result->flags);
  if (is_equation)
    judge_node(world, "a draft", claim.subject);
  for (uint32_t i = 0; i < step->premise_count; i++)
    judge_step(world, coverage, step->premises[i]);
  if (!is_equation || judge_equal(world, claim.rule->name, claim.subject, claim.result))
    coverage_add(coverage, claim.rule);
}

void judge_folds(World *world, Coverage *coverage) {
  world->ctx.recorder = NULL;
  for (uint32_t i = 0; i < world->recorder.open.count; i++)
    judge_step(world, coverage, world->recorder.open.items[i]);
}
