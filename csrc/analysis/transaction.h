/* Provisional work. The analysis of a loop evaluates values, collects guards and counts inner loops
 * before it knows all about the loop itself. A transaction takes all of that back, with whatever
 * was remembered about expressions meanwhile, so that it is worked out again from the final facts.
 * Transactions nest. */
#ifndef SCEV_ANALYSIS_TRANSACTION_H
#define SCEV_ANALYSIS_TRANSACTION_H

#include "analysis/state.h"

typedef struct Transaction {
  State *state;
  uint32_t journal_length, notes_length;
  Position from; /* nothing that is defined before this can depend on the work */
} Transaction;

Transaction transaction_begin(State *state, const IrLoop *loop);
/* One that takes back only the work from now on. */
Transaction transaction_savepoint(const Transaction *transaction);
/* The transaction stays open, and may be undone again. */
void transaction_undo(const Transaction *transaction);
/* Forgets only the remembered ranges and proofs. Call it when the loop's facts have changed. */
void transaction_forget_notes(const Transaction *transaction);
/* Makes all work so far final. No transaction may be open. */
void transactions_commit(State *state);

/* Like `mark_provisional`, for an analysed loop, which loses its counts with the mark. */
void mark_loop_provisional(State *state, bool *mark, Loop *loop);

#endif
