#include "gvn/promises.h"

Promises promises_of(const IrValue *value) {
  if (value->kind != IR_INSTRUCTION)
    return (Promises){0};
  const char *text = value->block->function->module->text.bytes;
  return (Promises){value->flags & IR_OPTIONAL_FLAGS,
                    {text + value->attachments, value->end - value->attachments},
                    ir_is_call(value) ? value->call->result : NULL};
}

/* Takes the next `, !kind !n` off the text, and gives it without its comma and blanks. */
static Slice take_attachment(Slice *text) {
  const char *end = text->bytes + text->length;
  const char *start = memchr(text->bytes, '!', text->length);
  start = start ? start : end;
  const char *comma = memchr(start, ',', (size_t)(end - start));
  comma = comma ? comma : end;
  *text = (Slice){comma, (size_t)(end - comma)};
  return (Slice){start, (size_t)(comma - start)};
}

static bool has_attachment(Slice text, Slice wanted) {
  while (text.length)
    if (slice_equal(take_attachment(&text), wanted))
      return true;
  return false;
}

/* A node that is written in place has commas of its own, so it must match as a whole. */
static bool includes_metadata(Slice text, Slice wanted) {
  Slice location = slice_of("!dbg ");
  if (wanted.length && memchr(wanted.bytes, '{', wanted.length))
    return slice_equal(text, wanted);
  while (wanted.length) {
    Slice attachment = take_attachment(&wanted);
    bool is_location = attachment.length > location.length &&
                       slice_equal((Slice){attachment.bytes, location.length}, location);
    if (!is_location && !has_attachment(text, attachment))
      return false;
  }
  return true;
}

void promises_share(Promises *kept, Promises other) {
  kept->flags &= other.flags;
  if (kept->attributes != other.attributes)
    kept->attributes = NULL;
  if (!includes_metadata(other.metadata, kept->metadata))
    kept->metadata = (Slice){0};
}

void promises_apply(IrEdits *edits, const IrValue *instruction, Promises kept) {
  Promises own = promises_of(instruction);
  if (own.flags != kept.flags)
    ir_drop_flags(edits, instruction, own.flags & ~kept.flags);
  if (own.metadata.length != kept.metadata.length)
    ir_drop_metadata(edits, instruction);
  if (own.attributes != kept.attributes)
    ir_drop_result_attributes(edits, instruction);
}
