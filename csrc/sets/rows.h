/* Conjunctions of linear inequalities that are given as sparse rows. Sums and ranking functions ask
 * thousands of small questions, for which named variables would cost more than the answer. */
#ifndef SCEV_SETS_ROWS_H
#define SCEV_SETS_ROWS_H

#include "sets/sets.h"

typedef struct RowEntry {
  int row, column; /* column 0 holds the constants */
  int value;       /* or its sign, where it has digits */
  const char *digits;
} RowEntry;

typedef struct RowColumn {
  bool kept;               /* by a projection */
  bool positive, negative; /* the signs of its entries */
  int place;               /* among the set's dimensions, or -1 if no row needs it */
} RowColumn;

/* Each row says that the sum of its entries, times their columns, is not negative. */
typedef struct Rows {
  RowEntry *entries;
  RowColumn *columns;
  int *places; /* a work area, with an item for each row */
  int entry_count, column_count, row_count;
} Rows;

/* Whether some integers satisfy all rows. */
isl_bool rows_satisfiable(isl_ctx *context, Rows *rows);

/* Constraints on the kept columns that the rows imply. It sets the columns' places. */
__isl_give isl_constraint_list *rows_project(isl_ctx *context, Rows *rows);

#endif
