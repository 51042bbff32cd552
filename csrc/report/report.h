/* What `scev print` says, as the JSON of docs/json.md; `analysis_report` gives its text. A file of
 * real code gives megabytes of it, which are written straight from the analysis. Bytes above 127
 * are passed on as they are. */
#ifndef SCEV_REPORT_H
#define SCEV_REPORT_H

#include "analysis/analysis.h"

/* The loops for which one value's dispositions are listed, in the text too. Without a limit, the
 * report of a nest would grow with the square of its depth. */
enum { MOST_DISPOSITIONS = 200 };

/* Takes the text that has been written so far, and empties it. */
typedef struct Drain {
  void (*take)(void *data, Text *text);
  void *data;
} Drain;

/* The object of the function, with its values and its loops. All of it goes to the drain, in pieces
 * that end between two characters, because a buffer that doubles needs several times its text. */
void report_json(Analysis *analysis, Text *text, ReportOptions options, Drain drain);
/* The object of one loop's count, in any form of expression. With `briefly` its large expressions
 * are abbreviated, and the result says whether it has any. */
bool report_count_json(Analysis *analysis, Text *text, const IrLoop *loop, bool assume,
                       bool briefly);

#endif
