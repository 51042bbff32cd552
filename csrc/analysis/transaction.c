#include "analysis/transaction.h"

struct JournalEntry {
  bool *mark;
  Loop *loop; /* may be null */
};

Transaction transaction_begin(State *state, const IrLoop *loop) {
  return (Transaction){state, state->provisional.count, state->ctx->noted.count,
                       loop_of(state, loop)->position};
}

Transaction transaction_savepoint(const Transaction *transaction) {
  Transaction later = *transaction;
  later.journal_length = transaction->state->provisional.count;
  return later;
}

void transaction_forget_notes(const Transaction *transaction) {
  context_forget(transaction->state->ctx, transaction->notes_length, transaction->from);
}

void transaction_undo(const Transaction *transaction) {
  State *state = transaction->state;
  while (state->provisional.count > transaction->journal_length) {
    JournalEntry entry = state->provisional.items[--state->provisional.count];
    *entry.mark = false;
    if (entry.loop)
      entry.loop->count = entry.loop->symbolic_max = entry.loop->constant_max = NULL;
  }
  transaction_forget_notes(transaction);
}

void transactions_commit(State *state) {
  state->provisional.count = 0;
}

void mark_loop_provisional(State *state, bool *mark, Loop *loop) {
  VECTOR_PUSH(&state->arena, &state->provisional, (JournalEntry){mark, loop});
  *mark = true;
}

void mark_provisional(State *state, bool *mark) {
  mark_loop_provisional(state, mark, NULL);
}
