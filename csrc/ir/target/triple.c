/* The data layout of a module that names only its target. The table was drawn up from the layouts
 * that clang 22 prints, and spec/ir/triples.lua compares it with them. */
#include "ir/internal.h"

/* A list has a space after each word, and a `*` in a word stands for any text. */
typedef struct Target {
  const char *architectures;
  /* Lists with `+` between them. Each must name a later part of the triple. */
  const char *systems;
  const char *layout; /* what differs from LLVM's default, and from the rows above that apply */
} Target;

#define X86 "i386 i486 i586 i686 i786 i886 i986 "
#define X86_64 "x86_64 x86_64h amd64 "
#define ARM_LITTLE "arm armv* thumb thumbv* xscale "
#define ARM_BIG "armeb* thumbeb* armv*eb thumbv*eb xscaleeb "
#define AARCH64_LITTLE "aarch64 arm64 arm64e arm64ec aarch64_32 arm64_32 "
#define MIPS32_BIG "mips mipseb mipsallegrex mipsisa32r6 mipsr6 "
#define MIPS32_LITTLE "mipsel mipsallegrexel mipsisa32r6el mipsr6el "
#define MIPS64_BIG "mips64 mips64eb mipsn32 mipsisa64r6 mips64r6 mipsn32r6 "
#define MIPS64_LITTLE "mips64el mipsn32el mipsisa64r6el mips64r6el mipsn32r6el "
#define POWER32_BIG "powerpc powerpcspe ppc ppc32 "
#define POWER32_LITTLE "powerpcle ppcle ppc32le "
#define POWER64_BIG "powerpc64 ppc64 ppu "
#define POWER64_LITTLE "powerpc64le ppc64le "
#define APPLE "darwin* macos* ios* tvos* watchos* xros* visionos* bridgeos* driverkit* "
#define WINDOWS "windows* win32 mingw* cygwin* msys* "

#define MIXED_POINTERS "p270:32:32-p271:32:32-p272:64:64-"
#define ARM_STANDARD "i64:64-f64:64-v64:64-v128:64:128"
#define ARM_OLD "i64:32:64-f64:32:64-v64:32:64-v128:32:128"
#define SMALL_IN_WORDS "i8:8:32-i16:16:32"

static const Target TARGETS[] = {
    {X86, "", MIXED_POINTERS "p:32:32-i128:128-f64:32:64-f80:32"},
    {X86, APPLE, "f80:128"},
    {X86, WINDOWS, "i64:64-f64:64-f80:128-a:0:32"},
    {X86, "elfiamcu ", "i64:32-i128:32-f64:32-f80:128-f128:32-a:0:32"},
    {X86, "gnu* mingw* cygwin* cygnus msys* itanium ", "f80:32"},
    {X86_64, "", MIXED_POINTERS "i64:64-i128:128-f80:128"},
    {X86_64, "elfiamcu ", "f128:32-a:0:32"},
    {X86_64, "gnux32 muslx32 ", "p:32:32"},

    {AARCH64_LITTLE "aarch64_be ", "", MIXED_POINTERS "i64:64-i128:128-Fn32-" SMALL_IN_WORDS},
    {AARCH64_LITTLE, APPLE WINDOWS "uefi ", "i8:8-i16:16"},
    {AARCH64_LITTLE "aarch64_be ", "macho ", "i8:8-i16:16"},
    {AARCH64_LITTLE, "elf ", SMALL_IN_WORDS},
    {AARCH64_LITTLE "aarch64_be ", "gnu_ilp32 ", "p:32:32"},
    {"aarch64_32 arm64_32 ", "", "p:32:32"},

    {ARM_LITTLE ARM_BIG, "", "p:32:32-a:0:32-" ARM_STANDARD},
    {ARM_LITTLE, APPLE, ARM_OLD},
    {ARM_BIG, "", ARM_STANDARD},
    {ARM_LITTLE ARM_BIG, WINDOWS "+macho ", ARM_OLD},
    {"armv7k thumbv7k ", APPLE, ARM_STANDARD "-v128:128"},
    {"armv7k thumbv7k ", WINDOWS "+macho ", ARM_STANDARD "-v128:128"},
    {"armv*m armv*m.* thumbv*m thumbv*m.* ", "", ARM_STANDARD},
    {ARM_LITTLE ARM_BIG, "netbsd* ", ARM_OLD},
    {ARM_LITTLE ARM_BIG, "*eabi* ", ARM_STANDARD},

    {MIPS32_BIG MIPS32_LITTLE "xtensa ", "", "p:32:32-i64:64-" SMALL_IN_WORDS},
    {MIPS64_BIG MIPS64_LITTLE, "", "i64:64-i128:128-" SMALL_IN_WORDS},
    {MIPS64_BIG MIPS64_LITTLE, "*abin32 ", "p:32:32"},

    {POWER32_BIG POWER32_LITTLE, "", "p:32:32-i64:64-Fn32"},
    {POWER32_BIG POWER32_LITTLE, "aix* ", "Fi32-f64:32:64"},
    {POWER64_BIG POWER64_LITTLE, "", "i64:64-i128:128-Fn32"},
    {POWER64_BIG, "", "Fi64"},
    {POWER64_BIG, "freebsd* openbsd* musl* ohos ", "Fn32"},
    {POWER64_BIG, "freebsd9* freebsd10* freebsd11* freebsd12* ", "Fi64"},
    {POWER64_BIG POWER64_LITTLE, "aix* ", "Fi64-f64:32:64"},
    {POWER64_BIG POWER64_LITTLE, "lv2 ", "p:32:32"},

    {"riscv32 riscv32be loongarch32 ", "", "p:32:32-i64:64"},
    {"riscv64 riscv64be loongarch64 sparcv9 sparc64 bpf bpfel bpfeb bpf_le bpf_be ", "",
     "i64:64-i128:128"},
    {"riscv64 ", "macho ", "p:32:32-i128:64"},
    {"sparc sparcel ", "", "p:32:32-i64:64-i128:128-f128:64"},
    {"s390x systemz ", "", "i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16"},
    {"s390x systemz ", "zos* ", "p1:32:32"},
    {"wasm32 wasm64 ", "", "p10:8:8-p20:8:8-i64:64-i128:128-ni:1:10:20"},
    {"wasm32 wasm64 ", "emscripten* ", "f128:64"},

    {"amdgcn ", "",
     "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-"
     "ni:7:8:9"},
    {"amdgcn r600 ", "", "i64:64-A5-G1"},
    {"nvptx nvptx64 ", "", "p6:32:32-i64:64-i128:128-i256:256"},
    {"spir spir64 spirv32* spirv64* ", "", "i64:64-G1"},
    {"spirv spirv1.* ", "", "i64:64-G10"},
    {"spirv64* ", "amdhsa ", "P4"},
    {"spirv64* ", "intel ", "P9"},
    {"dxil* ", "", "p:32:32-i1:32-i64:64-v48:16-v96:32-v192:64"},
    {"wasm32 r600 nvptx spir spirv32* ", "", "p:32:32"},

    {"arc xcore ", "", "p:32:32-i1:8:32-i64:32-f64:32-a:0:32-" SMALL_IN_WORDS},
    {"avr ", "", "P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-a:8"},
    {"csky ", "", "p:32:32-i64:32-f64:32-v64:32-v128:32-a:0:32-Fi32"},
    {"hexagon ", "", "p:32:32-i64:64-a:0"},
    {"lanai ", "", "p:32:32-i64:64-a:0:32"},
    {"m68k ", "", "p:32:16:32-i32:16:32-a:0:16"},
    {"msp430 ", "", "p:16:16-i32:16-i64:16-f32:16-f64:16-a:8"},
    {"tce tcele ", "",
     "p:32:32-i64:32-f64:32-v64:32-v128:32-v256:32-v512:32-v1024:32-a:0:32-" SMALL_IN_WORDS},
    {"ve ", "", "i64:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64"},

    {ARM_BIG MIPS32_BIG MIPS64_BIG POWER32_BIG POWER64_BIG
     "aarch64_be bpfeb bpf_be lanai m68k riscv32be riscv64be s390x systemz sparc sparcv9 sparc64 "
     "tce ",
     "", "E"},
    {"aarch64_be ", "macho ", "e"},
    {"unknown ", "", ""}};

/* Takes the text up to a separator, and the separator, off the front. */
static Slice take_part(Slice *text, char separator) {
  const char *end = memchr(text->bytes, separator, text->length);
  Slice part = {text->bytes, end ? (size_t)(end - text->bytes) : text->length};
  size_t taken = part.length + (end != NULL);
  *text = (Slice){text->bytes + taken, text->length - taken};
  return part;
}

/* On a mismatch, the latest star takes one more character. */
static bool matches(Slice pattern, Slice word) {
  size_t next = 0;
  size_t after_star = 0;
  size_t resumed = 0;
  for (size_t i = 0; i < word.length;) {
    if (next < pattern.length && pattern.bytes[next] == '*') {
      after_star = ++next;
      resumed = i;
    } else if (next < pattern.length && pattern.bytes[next] == word.bytes[i]) {
      next++;
      i++;
    } else if (after_star) {
      next = after_star;
      i = ++resumed;
    } else {
      return false;
    }
  }
  return next + (next < pattern.length && pattern.bytes[next] == '*') == pattern.length;
}

static bool is_listed(Slice list, Slice word) {
  while (list.length)
    if (matches(take_part(&list, ' '), word))
      return true;
  return false;
}

static bool lists_a_part(Slice list, Slice parts) {
  while (parts.length)
    if (is_listed(list, take_part(&parts, '-')))
      return true;
  return false;
}

static bool applies(const Target *target, Slice architecture, Slice parts) {
  if (!is_listed(slice_of(target->architectures), architecture))
    return false;
  for (Slice lists = slice_of(target->systems); lists.length;)
    if (!lists_a_part(take_part(&lists, '+'), parts))
      return false;
  return true;
}

bool ir_layout_from_triple(IrModule *module, Slice triple) {
  if (!triple.length)
    return true;
  Slice architecture = take_part(&triple, '-');
  if (!triple.length && ir_starts_with(architecture, "mipsn32"))
    triple = slice_of("gnuabin32");
  bool known = false;
  for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
    if (applies(&TARGETS[i], architecture, triple))
      known = ir_layout_parse(module, slice_of(TARGETS[i].layout));
  return known;
}
