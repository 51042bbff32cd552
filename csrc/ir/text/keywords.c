#include "ir/text/keywords.h"

#include "ir/ir.h"

const Keyword NO_KEYWORD = {"", KEYWORD_NONE, 0};

static const Keyword OPCODES[] = {{"", KEYWORD_NONE, 0},
#define X(name, text) {text, KEYWORD_OPCODE, IR_##name},
                                  IR_OPCODES(X)
#undef X
};

/* In the order of printing, where one that includes others comes before them. */
static const Keyword FAST_MATH_FLAGS[] = {
    {"fast", KEYWORD_FLAG, IR_FAST_MATH},    {"reassoc", KEYWORD_FLAG, IR_REASSOC},
    {"nnan", KEYWORD_FLAG, IR_NNAN},         {"ninf", KEYWORD_FLAG, IR_NINF},
    {"nsz", KEYWORD_FLAG, IR_NSZ},           {"arcp", KEYWORD_FLAG, IR_ARCP},
    {"contract", KEYWORD_FLAG, IR_CONTRACT}, {"afn", KEYWORD_FLAG, IR_AFN}};
static const Keyword OTHER_FLAGS[] = {{"inbounds", KEYWORD_FLAG, IR_INBOUNDS | IR_NUSW},
                                      {"nusw", KEYWORD_FLAG, IR_NUSW},
                                      {"nuw", KEYWORD_FLAG, IR_NUW},
                                      {"nsw", KEYWORD_FLAG, IR_NSW},
                                      {"exact", KEYWORD_FLAG, IR_EXACT},
                                      {"disjoint", KEYWORD_FLAG, IR_DISJOINT},
                                      {"nneg", KEYWORD_FLAG, IR_NNEG},
                                      {"samesign", KEYWORD_FLAG, IR_SAMESIGN},
                                      {"volatile", KEYWORD_FLAG, IR_VOLATILE}};

static const Keyword MEANINGFUL[] = {
    {"eq", KEYWORD_COMPARISON, CMP_EQ},
    {"ne", KEYWORD_COMPARISON, CMP_NE},
    {"ult", KEYWORD_COMPARISON, CMP_ULT},
    {"ule", KEYWORD_COMPARISON, CMP_ULE},
    {"ugt", KEYWORD_COMPARISON, CMP_UGT},
    {"uge", KEYWORD_COMPARISON, CMP_UGE},
    {"slt", KEYWORD_COMPARISON, CMP_SLT},
    {"sle", KEYWORD_COMPARISON, CMP_SLE},
    {"sgt", KEYWORD_COMPARISON, CMP_SGT},
    {"sge", KEYWORD_COMPARISON, CMP_SGE},

    {"unordered", KEYWORD_ORDERING, IR_UNORDERED},
    {"monotonic", KEYWORD_ORDERING, IR_MONOTONIC},
    {"acquire", KEYWORD_ORDERING, IR_ACQUIRE},
    {"release", KEYWORD_ORDERING, IR_RELEASE},
    {"acq_rel", KEYWORD_ORDERING, IR_ACQ_REL},
    {"seq_cst", KEYWORD_ORDERING, IR_SEQ_CST},

    {"half", KEYWORD_FLOAT_TYPE, 16},
    {"bfloat", KEYWORD_FLOAT_TYPE, 16},
    {"float", KEYWORD_FLOAT_TYPE, 32},
    {"double", KEYWORD_FLOAT_TYPE, 64},
    {"x86_fp80", KEYWORD_FLOAT_TYPE, 80},
    {"fp128", KEYWORD_FLOAT_TYPE, 128},
    {"ppc_fp128", KEYWORD_FLOAT_TYPE, 128},
    {"label", KEYWORD_TYPE, IR_TYPE_LABEL},
    {"metadata", KEYWORD_TYPE, IR_TYPE_METADATA},
    {"token", KEYWORD_TYPE, IR_TYPE_OTHER},
    {"x86_amx", KEYWORD_TYPE, IR_TYPE_OTHER},

    {"external", KEYWORD_LINKAGE, IR_EXTERNAL},
    {"private", KEYWORD_LINKAGE, IR_PRIVATE},
    {"linker_private", KEYWORD_LINKAGE, IR_PRIVATE},
    {"internal", KEYWORD_LINKAGE, IR_INTERNAL},
    {"available_externally", KEYWORD_LINKAGE, IR_AVAILABLE_EXTERNALLY},
    {"linkonce", KEYWORD_LINKAGE, IR_LINKONCE},
    {"linkonce_odr", KEYWORD_LINKAGE, IR_LINKONCE_ODR},
    {"weak", KEYWORD_LINKAGE, IR_WEAK},
    {"weak_odr", KEYWORD_LINKAGE, IR_WEAK_ODR},
    {"common", KEYWORD_LINKAGE, IR_COMMON},
    {"appending", KEYWORD_LINKAGE, IR_APPENDING},
    {"extern_weak", KEYWORD_LINKAGE, IR_EXTERN_WEAK},

    {"noundef", KEYWORD_VALUE_ATTRIBUTE, IR_NOUNDEF},
    {"nonnull", KEYWORD_VALUE_ATTRIBUTE, IR_NONNULL},
    {"returned", KEYWORD_VALUE_ATTRIBUTE, IR_RETURNED},
    {"noalias", KEYWORD_VALUE_ATTRIBUTE, IR_NOALIAS},
    {"byval", KEYWORD_VALUE_ATTRIBUTE, IR_BYVAL},
    {"inalloca", KEYWORD_VALUE_ATTRIBUTE, IR_IN_CALL_FRAME},
    {"preallocated", KEYWORD_VALUE_ATTRIBUTE, IR_IN_CALL_FRAME},
    {"nocapture", KEYWORD_VALUE_ATTRIBUTE, IR_NOCAPTURE},

    {"readnone", KEYWORD_MEMORY_ATTRIBUTE, 0},
    {"readonly", KEYWORD_MEMORY_ATTRIBUTE, IR_READS},
    {"writeonly", KEYWORD_MEMORY_ATTRIBUTE, IR_WRITES},
    {"argmemonly", KEYWORD_MEMORY_ATTRIBUTE, IR_ON_ARGUMENTS},
    {"inaccessiblememonly", KEYWORD_MEMORY_ATTRIBUTE, IR_ON_INACCESSIBLE},
    {"inaccessiblemem_or_argmemonly", KEYWORD_MEMORY_ATTRIBUTE,
     IR_ON_ARGUMENTS | IR_ON_INACCESSIBLE},
    {"memory", KEYWORD_MEMORY_ATTRIBUTE, IR_ANY_EFFECT},

    {"mustprogress", KEYWORD_BEHAVIOUR, IR_MUSTPROGRESS},
    {"willreturn", KEYWORD_BEHAVIOUR, IR_WILLRETURN},
    {"nounwind", KEYWORD_BEHAVIOUR, IR_NOUNWIND},
    {"noreturn", KEYWORD_BEHAVIOUR, IR_NORETURN},
    {"nosync", KEYWORD_BEHAVIOUR, IR_NOSYNC},
    {"nofree", KEYWORD_BEHAVIOUR, IR_NOFREE},
    {"convergent", KEYWORD_BEHAVIOUR, IR_CONVERGENT},
    {"null_pointer_is_valid", KEYWORD_BEHAVIOUR, IR_NULL_POINTER_IS_VALID},
    {"speculatable", KEYWORD_BEHAVIOUR, IR_SPECULATABLE},
    {"returns_twice", KEYWORD_BEHAVIOUR, IR_RETURNS_TWICE},
    {"nobuiltin", KEYWORD_BEHAVIOUR, IR_NOBUILTIN},
    {"builtin", KEYWORD_BEHAVIOUR, IR_BUILTIN},
    {"presplitcoroutine", KEYWORD_BEHAVIOUR, IR_PRESPLIT_COROUTINE},
    {"naked", KEYWORD_BEHAVIOUR, IR_HIDDEN_BODY},
    {"noipa", KEYWORD_BEHAVIOUR, IR_HIDDEN_BODY},

    {"tail", KEYWORD_TAIL, 0},
    {"notail", KEYWORD_TAIL, 0},
    {"musttail", KEYWORD_TAIL, IR_MUSTTAIL}};

/* Each of these is a list of words, with a space after each one. */
static const Keyword PLAIN[] = {
    {"dso_local dso_preemptable default hidden protected dllimport dllexport unnamed_addr "
     "local_unnamed_addr thread_local externally_initialized ",
     KEYWORD_QUALIFIER, 0},
    {"align allocalign allocptr byref captures dead_on_return dead_on_unwind dereferenceable "
     "dereferenceable_or_null elementtype immarg initializes inreg nest noext nofpclass range "
     "signext sret swiftasync swifterror swiftself writable zeroext ",
     KEYWORD_VALUE_ATTRIBUTE, 0},
    {"alignstack allockind allocsize alwaysinline cold coro_elide_safe "
     "coro_only_destroy_when_complete denormal_fpenv disable_sanitizer_instrumentation flatten "
     "fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize "
     "nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat "
     "noinline nomerge nonlazybind nooutline noprofile norecurse noredzone nosanitize_bounds "
     "nosanitize_coverage optdebug optforfuzzing optnone optsize safestack sanitize_address "
     "sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag "
     "sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread "
     "sanitize_type shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong "
     "strictfp uwtable vscale_range ",
     KEYWORD_BEHAVIOUR, 0}};

static void index_all(Arena *arena, IrTable *table, const Keyword *keywords, size_t count) {
  for (size_t i = 0; i < count; i++) {
    for (const char *word = keywords[i].text; *word;) {
      size_t length = strcspn(word, " ");
      ir_table_add(arena, table, ir_key((Slice){word, length}), (void *)&keywords[i]);
      word += length + (word[length] == ' ');
    }
  }
}

void keywords_index(Arena *arena, IrTable *table) {
  enum { ROOM = 512 };
  ir_table_reserve(arena, table, ROOM);
  index_all(arena, table, OPCODES, IR_OPAQUE_ADDRESS);
  index_all(arena, table, OPCODES + IR_OPAQUE_ADDRESS + 1, IR_OPCODE_COUNT - IR_OPAQUE_ADDRESS - 1);
  index_all(arena, table, FAST_MATH_FLAGS, COUNT_OF(FAST_MATH_FLAGS));
  index_all(arena, table, OTHER_FLAGS, COUNT_OF(OTHER_FLAGS));
  index_all(arena, table, MEANINGFUL, COUNT_OF(MEANINGFUL));
  index_all(arena, table, PLAIN, COUNT_OF(PLAIN));
}

static void print_flags(Text *text, uint32_t flags, const Keyword *keywords, size_t count) {
  for (size_t i = 0; flags && i < count; i++) {
    if ((flags & keywords[i].value) == keywords[i].value) {
      text_char(text, ' ');
      text_string(text, keywords[i].text);
      flags &= ~keywords[i].value;
    }
  }
}

void keywords_print_flags(Text *text, uint32_t flags) {
  print_flags(text, flags & IR_FAST_MATH, FAST_MATH_FLAGS, COUNT_OF(FAST_MATH_FLAGS));
  print_flags(text, flags & ~(uint32_t)IR_FAST_MATH, OTHER_FLAGS, COUNT_OF(OTHER_FLAGS));
}

const char *ir_opcode_name(IrOpcode opcode) {
  return OPCODES[opcode].text;
}
