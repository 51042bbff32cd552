#include "memory/library.h"

#include <limits.h>

enum {
  PURE = LIBRARY_RETURNS,
  COMPARES = PURE | LIBRARY_COMPARES,
  FINDS = PURE | LIBRARY_RETURNS_FIRST,
  MATHEMATICS = LIBRARY_RETURNS | LIBRARY_ERRNO,
  HEAP = LIBRARY_RETURNS | LIBRARY_ERRNO | LIBRARY_STATE,
  CONVERTS = LIBRARY_RETURNS | LIBRARY_ERRNO | LIBRARY_LOCALE,
  STREAMS = LIBRARY_ERRNO | LIBRARY_STATE | LIBRARY_STREAMS
};

static const LibraryFunction FUNCTIONS[] = {
    {"strlen wcslen ", "s", PURE},
    {"strnlen ", "s-", PURE},
    {"strspn strcspn ", "ss", PURE},
    {"strcmp wcscmp ", "ss", COMPARES},
    {"strncmp memcmp bcmp ", "rr-", COMPARES},
    {"strchr strrchr ", "s-", FINDS},
    {"strstr strpbrk ", "ss", FINDS},
    {"memchr ", "r--", FINDS},
    {"strcpy strcat stpcpy ", "wr", FINDS},
    {"strncpy strncat memcpy memmove ", "wr-", FINDS},
    {"memset ", "w--", FINDS},
    {"abs labs llabs fabs fabsf floor floorf ceil ceilf trunc truncf round roundf ", "-", PURE},
    {"fmin fminf fmax fmaxf copysign copysignf ", "--", PURE},
    {"sqrt sqrtf cbrt cbrtf exp expf exp2 exp2f expm1 log logf log2 log2f log10 log10f log1p sin "
     "sinf cos cosf tan tanf asin asinf acos acosf atan atanf sinh sinhf cosh coshf tanh tanhf erf "
     "erff ",
     "-", MATHEMATICS},
    {"pow powf fmod fmodf atan2 atan2f hypot hypotf ldexp ldexpf ", "--", MATHEMATICS},
    {"frexp frexpf modf modff ", "-w", MATHEMATICS},
    {"isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
     "isxdigit tolower toupper ",
     "-", PURE | LIBRARY_LOCALE},
    {"strcasecmp ", "rr", COMPARES | LIBRARY_LOCALE},
    {"atoi atol atoll atof ", "r", CONVERTS},
    {"strtol strtoll strtoul strtoull __isoc23_strtol __isoc23_strtoul ", "kw-", CONVERTS},
    {"strtod strtof ", "kw", CONVERTS},
    {"drand48 clock ", "", LIBRARY_RETURNS | LIBRARY_STATE},
    {"rand random ", "", LIBRARY_RETURNS | LIBRARY_STATE | LIBRARY_RANDOM},
    {"srand ", "-", LIBRARY_RETURNS | LIBRARY_STATE | LIBRARY_RANDOM},
    {"malloc ", "n", HEAP | LIBRARY_ALLOCATES},
    {"calloc ", "nn", HEAP | LIBRARY_ALLOCATES},
    {"realloc ", "fn", HEAP | LIBRARY_ALLOCATES},
    {"aligned_alloc ", "-n", HEAP | LIBRARY_ALLOCATES},
    {"strdup ", "r", HEAP | LIBRARY_ALLOCATES},
    {"free ", "f", HEAP},
    /* A new-expression, which the call marks as `builtin`. */
    {"_Znwm _Znam _Znwj _Znaj ", "n", LIBRARY_ERRNO | LIBRARY_STATE | LIBRARY_ALLOCATES},
    {"_ZdlPv _ZdaPv ", "f", HEAP},
    {"_ZdlPvm _ZdaPvm ", "f-", HEAP},
    {"getchar ", "", STREAMS},
    {"putchar ", "-", STREAMS},
    {"puts perror ", "r", STREAMS},
    {"getc fgetc fflush feof ferror ftell ", "x", STREAMS},
    {"putc fputc ungetc ", "-x", STREAMS},
    {"fputs ", "rx", STREAMS},
    {"fgets ", "w-x", STREAMS | LIBRARY_RETURNS_FIRST},
    {"fread ", "w--x", STREAMS},
    {"fwrite ", "r--x", STREAMS},
    {"printf ", "r", STREAMS | LIBRARY_PRINTS},
    {"__printf_chk ", "-r", STREAMS | LIBRARY_PRINTS},
    {"fprintf ", "xr", STREAMS | LIBRARY_PRINTS},
    {"__fprintf_chk ", "x-r", STREAMS | LIBRARY_PRINTS},
    {"sprintf ", "wr", CONVERTS | LIBRARY_PRINTS},
    {"snprintf ", "w-r", CONVERTS | LIBRARY_PRINTS},
    {"scanf __isoc99_scanf __isoc23_scanf ", "r", STREAMS | LIBRARY_SCANS},
    {"fscanf __isoc99_fscanf __isoc23_fscanf ", "xr", STREAMS | LIBRARY_SCANS},
    {"sscanf __isoc99_sscanf __isoc23_sscanf ", "rr", CONVERTS | LIBRARY_SCANS}};

static bool is_listed(const char *names, Slice name) {
  for (const char *word = strchr(names, name.bytes[0]); word;
       word = strchr(word + 1, name.bytes[0]))
    if ((word == names || word[-1] == ' ') && strncmp(word, name.bytes, name.length) == 0 &&
        word[name.length] == ' ')
      return true;
  return false;
}

static bool has_signature(const LibraryFunction *entry, const IrType *signature) {
  bool variadic = entry->traits & (LIBRARY_PRINTS | LIBRARY_SCANS);
  bool gives_pointer = entry->traits & (LIBRARY_RETURNS_FIRST | LIBRARY_ALLOCATES);
  if (signature->count != strlen(entry->parameters) || signature->variadic != variadic ||
      ir_is_pointer(signature->element) != gives_pointer)
    return false;
  for (uint64_t i = 0; i < signature->count; i++) {
    char letter = entry->parameters[i];
    const IrType *type = signature->fields[i];
    if (letter == 'n' ? !ir_is_held_integer(type) : ir_is_pointer(type) != (letter != '-'))
      return false;
  }
  return true;
}

static Slice name_of(const IrFunction *function) {
  return (Slice){function->value->name.bytes + 1, function->value->name.length - 1};
}

bool library_ends_program(const IrFunction *function) {
  /* Clang defines this one, for an exception that leaves a noexcept function. */
  if (is_listed("__clang_call_terminate ", name_of(function)))
    return true;
  return !function->blocks.count &&
         is_listed("abort exit _exit _Exit __assert_fail __assert_rtn __stack_chk_fail llvm.trap "
                   "llvm.ubsantrap _ZSt9terminatev _ZSt21__glibcxx_assert_failPKciS0_S0_ ",
                   name_of(function));
}

static bool passes_no_buffer(const IrValue *user, uint32_t place) {
  return ir_is_call(user) && place + 1 == user->operand_count && user->call->argument_count > 1 &&
         user->operands[1]->kind == IR_NULL;
}

/* Whether an instruction names the function otherwise than to call it with a null buffer. */
static bool may_get_buffer(const IrFunction *function) {
  const IrModule *module = function->module;
  for (uint32_t i = 0; i < module->functions.count; i++) {
    IrValues values = module->functions.items[i]->values;
    host_poll(module->arena.host);
    for (uint32_t j = 0; j < values.count; j++)
      for (uint32_t place = 0; place < values.items[j]->operand_count; place++)
        if (values.items[j]->operands[place] == function->value &&
            !passes_no_buffer(values.items[j], place))
          return true;
  }
  return false;
}

uint32_t library_redirects(const IrFunction *function, bool is_in_data) {
  if (is_listed("setbuf setbuffer setvbuf ", name_of(function)))
    return is_in_data || may_get_buffer(function) ? LIBRARY_STREAMS : 0;
  if (is_listed("open_memstream open_wmemstream fmemopen fopencookie funopen ", name_of(function)))
    return LIBRARY_STREAMS;
  return is_listed("initstate setstate ", name_of(function)) ? LIBRARY_RANDOM : 0;
}

const LibraryFunction *library_function(const IrFunction *function) {
  Slice name = name_of(function);
  if (function->blocks.count || function->intrinsic)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
    if (is_listed(FUNCTIONS[i].names, name))
      return has_signature(&FUNCTIONS[i], function->signature) ? &FUNCTIONS[i] : NULL;
  return NULL;
}

bool library_may_convert(const IrValue *call, char conversion) {
  const IrValue *format = call->operands[call->call->signature->count - 1];
  IrModule *module = call->block->function->module;
  bool is_fixed = ir_constant_load(module, format, 0, ir_integer_type(module, CHAR_BIT));
  if (!is_fixed || format->global->initializer->kind != IR_STRING)
    return true;
  Slice text = format->global->initializer->string;
  bool converting = false;
  for (size_t i = 0; i < text.length && text.bytes[i]; i++) {
    if (converting && text.bytes[i] == conversion)
      return true;
    bool is_fast_width = converting && text.bytes[i] == 'f' && text.bytes[i - 1] == 'w';
    converting = converting ? is_fast_width || strchr("0123456789$*.#+-' IhlLqjztZw", text.bytes[i])
                            : text.bytes[i] == '%';
  }
  return false;
}

static bool has_part(Slice name, Slice part) {
  for (size_t i = 0; i + part.length <= name.length; i++)
    if (memcmp(name.bytes + i, part.bytes, part.length) == 0)
      return true;
  return false;
}

bool library_names_stream(Slice name) {
  return has_part(name, slice_of("FILE")) || has_part(name, slice_of("_iobuf"));
}
