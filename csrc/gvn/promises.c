#include "gvn/promises.h"

Promises promises_of(const IrValue *value) {
  if (value->kind != IR_INSTRUCTION)
    return (Promises){0};
  const char *text = value->block->function->module->text.bytes;
  return (Promises){value->flags & IR_OPTIONAL_FLAGS,
                    {text + value->attachments, value->end - value->attachments},
                    UINT32_MAX,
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

/* From a node that is written in place, or a comment, on, commas no longer part attachments. */
static bool hides_commas(Slice attachment) {
  for (size_t i = 0; i < attachment.length; i++)
    if (strchr("{(;\"", attachment.bytes[i]))
      return true;
  return false;
}

static bool has_attachment(Promises promises, Slice wanted) {
  for (uint32_t bit = 1; bit && promises.metadata.length; bit <<= 1) {
    Slice attachment = take_attachment(&promises.metadata);
    if (hides_commas(attachment))
      break;
    if (promises.attachments & bit && slice_equal(attachment, wanted))
      return true;
  }
  return false;
}

/* What cannot be told apart is taken not to be shared. */
static uint32_t shared_attachments(Promises kept, Promises other) {
  if (slice_equal(kept.metadata, other.metadata))
    return kept.attachments & other.attachments;
  uint32_t shared = 0;
  for (uint32_t bit = 1; bit << 1 && kept.metadata.length; bit <<= 1) {
    Slice attachment = take_attachment(&kept.metadata);
    if (hides_commas(attachment))
      break;
    if (has_attachment(other, attachment))
      shared |= bit;
  }
  return shared & kept.attachments;
}

Slice promises_type_tag(const IrValue *access) {
  Slice kind = slice_of("!tbaa");
  for (Slice rest = promises_of(access).metadata; rest.length;) {
    Slice attachment = take_attachment(&rest);
    if (attachment.length > kind.length && memcmp(attachment.bytes, kind.bytes, kind.length) == 0)
      return hides_commas(attachment) ? promises_of(access).metadata : attachment;
  }
  return (Slice){0};
}

void promises_share(Promises *kept, Promises other) {
  kept->flags &= other.flags;
  if (kept->attributes != other.attributes)
    kept->attributes = NULL;
  kept->attachments = shared_attachments(*kept, other);
}

void promises_apply(IrEdits *edits, const IrValue *instruction, Promises kept) {
  Promises own = promises_of(instruction);
  if (own.flags != kept.flags)
    ir_drop_flags(edits, instruction, own.flags & ~kept.flags);
  if (own.metadata.length && own.attachments != kept.attachments)
    ir_drop_attachments(edits, instruction, ~kept.attachments);
  if (own.attributes != kept.attributes)
    ir_drop_result_attributes(edits, instruction);
}
