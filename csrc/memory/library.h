/* What the functions of the C and C++ libraries do to memory, by their standards. */
#ifndef SCEV_MEMORY_LIBRARY_H
#define SCEV_MEMORY_LIBRARY_H

#include "ir/ir.h"

enum {
  LIBRARY_RETURNS = 1 << 0,       /* always, and without throwing */
  LIBRARY_ERRNO = 1 << 1,         /* it may set errno */
  LIBRARY_STATE = 1 << 2,         /* it may change state that no pointer of the program reaches */
  LIBRARY_STREAMS = 1 << 3,       /* it may change any FILE */
  LIBRARY_LOCALE = 1 << 4,        /* it reads the locale, which only other calls change */
  LIBRARY_RETURNS_FIRST = 1 << 5, /* the result is null or is based on the first argument */
  LIBRARY_ALLOCATES = 1 << 6,     /* the result is null or a new object */
  LIBRARY_PRINTS = 1 << 7,        /* the further arguments are read, as its format says */
  LIBRARY_SCANS = 1 << 8,         /* the further arguments are written */
  LIBRARY_RANDOM = 1 << 9,        /* it steps the generator whose state `initstate` places */
  LIBRARY_COMPARES = 1 << 10      /* where its result is not zero, the size of that is left open */
};

/* None of these functions calls back into the program, or keeps a pointer, unless that is said. */
typedef struct LibraryFunction {
  const char *names; /* each with a space after it */
  /* A letter for each parameter. The object of a pointer is read (`r`), read as a string (`s`),
   * read with the pointer kept (`k`), written too (`w`) or freed (`f`); or it is a stream (`x`).
   * Any other value is `-`, or `n` if it is a factor of the size that is allocated. */
  const char *parameters;
  uint32_t traits;
} LibraryFunction;

/* Another module may define the operators new and delete, which may then write anything. */
static inline bool library_is_replaceable(const LibraryFunction *library) {
  return memcmp(library->names, "_Z", 2) == 0;
}

/* Null unless the function has no body, and has the name and the parameters of one of them. */
const LibraryFunction *library_function(const IrFunction *function);
bool library_ends_program(const IrFunction *function);
/* The trait of the functions that, after a call of this one, may reach the program's own memory or
 * functions; or 0. `is_in_data` says that an initialiser holds its address. */
uint32_t library_redirects(const IrFunction *function, bool is_in_data);
/* Whether a call with LIBRARY_PRINTS may have that conversion in its format, such as 'n'. */
bool library_may_convert(const IrValue *call, char conversion);
/* Whether a type's name may be that of the library's FILE. */
bool library_names_stream(Slice name);

#endif
