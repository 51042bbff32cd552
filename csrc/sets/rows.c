#include "sets/rows.h"

#include <isl/mat.h>
#include <isl/space.h>

enum { DROPPED = -1 };

static void note_signs(Rows *rows) {
  for (int i = 0; i < rows->column_count; i++)
    rows->columns[i].positive = rows->columns[i].negative = false;
  for (const RowEntry *entry = rows->entries; entry < rows->entries + rows->entry_count; entry++) {
    rows->columns[entry->column].positive |= rows->places[entry->row] >= 0 && entry->value > 0;
    rows->columns[entry->column].negative |= rows->places[entry->row] >= 0 && entry->value < 0;
  }
}

/* A column whose entries have one sign can satisfy all its rows, so isl need not see them. Gives
 * the number of rows that are left, and numbers those. */
static int drop_slack_rows(Rows *rows) {
  for (int i = 0; i < rows->row_count; i++)
    rows->places[i] = 0;
  for (bool dropped = true; dropped;) {
    note_signs(rows);
    dropped = false;
    for (const RowEntry *entry = rows->entries; entry < rows->entries + rows->entry_count;
         entry++) {
      const RowColumn *column = &rows->columns[entry->column];
      if (entry->column && !column->kept && column->positive != column->negative &&
          rows->places[entry->row] != DROPPED) {
        rows->places[entry->row] = DROPPED;
        dropped = true;
      }
    }
  }
  int count = 0;
  for (int i = 0; i < rows->row_count; i++)
    rows->places[i] = rows->places[i] == DROPPED ? DROPPED : count++;
  return count;
}

/* Numbers the columns that are in use and are kept, or are not. Gives the next number. */
static int place_columns(Rows *rows, bool kept, int next) {
  for (RowColumn *column = rows->columns + 1; column < rows->columns + rows->column_count; column++)
    if (column->kept == kept)
      column->place = column->positive || column->negative ? next++ : DROPPED;
  return next;
}

static isl_basic_set *as_set(isl_ctx *context, const Rows *rows, int height, int width) {
  isl_mat *matrix = isl_mat_add_zero_rows(isl_mat_alloc(context, 0, width + 1), height);
  for (const RowEntry *entry = rows->entries; entry < rows->entries + rows->entry_count; entry++) {
    int row = rows->places[entry->row];
    int column = entry->column ? rows->columns[entry->column].place + 1 : 0;
    if (row != DROPPED && entry->digits)
      matrix = isl_mat_set_element_val(matrix, row, column,
                                       isl_val_read_from_str(context, entry->digits));
    else if (row != DROPPED)
      matrix = isl_mat_set_element_si(matrix, row, column, entry->value);
  }
  return isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(context, 0, width), isl_mat_alloc(context, 0, width + 1), matrix,
      isl_dim_cst, isl_dim_set, isl_dim_param, isl_dim_div);
}

isl_bool rows_satisfiable(isl_ctx *context, Rows *rows) {
  int height = drop_slack_rows(rows);
  if (height == 0)
    return isl_bool_true;
  isl_basic_set *set = as_set(context, rows, height, place_columns(rows, false, 0));
  isl_bool is_empty = isl_basic_set_is_empty(set);
  isl_basic_set_free(set);
  return isl_bool_not(is_empty);
}

isl_constraint_list *rows_project(isl_ctx *context, Rows *rows) {
  int height = drop_slack_rows(rows), kept = place_columns(rows, true, 0);
  int width = place_columns(rows, false, kept);
  isl_basic_set *set = as_set(context, rows, height, width);
  set = isl_basic_set_remove_dims(set, isl_dim_set, kept, width - kept);
  set = isl_basic_set_remove_redundancies(set);
  isl_constraint_list *constraints = isl_basic_set_get_constraint_list(set);
  isl_basic_set_free(set);
  return constraints;
}
