/* Records what a paste or a dump leaves undefined, and writes the warning that says what is assumed
 * in its place. */
#include "ir/read/reader.h"

void reader_note_missing(Reader *reader, MissingKind kind, Slice name, const char *place) {
  Missing *missing = &reader->missing[kind];
  if (!missing->count++ || place < missing->place) {
    missing->name = name;
    missing->place = place;
  }
}

/* An undefined attribute group is no sign of an excerpt, since LLVM reads it as an empty one. */
bool reader_found_excerpt(const Reader *reader) {
  return reader->missing[MISSING_TYPE].count || reader->missing[MISSING_GLOBAL].count ||
         reader->missing[MISSING_METADATA].count;
}

typedef struct Warning {
  Text text;
  const char *separator;
} Warning;

static void add_clause(Warning *warning, Slice clause) {
  text_string(&warning->text, warning->separator);
  text_slice(&warning->text, clause);
  warning->separator = "; ";
}

static void add_missing(Warning *warning, const Missing *missing, const char *kind,
                        const char *assumption) {
  if (!missing->count)
    return;
  add_clause(warning, slice_of("undefined "));
  text_format(&warning->text, "%s (%.*s%s) %s", kind, SHOWN(missing->name),
              missing->count > 1 ? ", ..." : "", assumption);
}

void reader_write_warning(Reader *reader) {
  const Missing *missing = reader->missing;
  if (!reader->is_excerpt && !reader->note.length && !missing[MISSING_GROUP].count)
    return;
  Warning warning = {{.arena = reader->arena}, ": warning: "};
  text_slice(&warning.text, reader->module->name);
  if (reader->note.length)
    add_clause(&warning, reader->note);
  add_missing(&warning, &missing[MISSING_TYPE], "types", "are taken to have unknown sizes");
  add_missing(&warning, &missing[MISSING_GLOBAL], "globals", "are taken to be external");
  add_missing(&warning, &missing[MISSING_GROUP], "attribute groups",
              reader->trusted_comments ? "are taken from 'Function Attrs' comments, or as empty"
                                       : "are taken as empty");
  add_missing(&warning, &missing[MISSING_METADATA], "metadata", "is ignored");
  if (reader->assumed_target)
    add_clause(&warning, slice_of("the target is taken to be 64-bit and little-endian"));
  if (warning.text.length > reader->module->name.length)
    reader->module->warning = text_contents(&warning.text);
}
