// LLVM's side of the benchmark. It prints nothing but its measurements, since opt's printer takes
// many times as long as the analysis.
//
//   llvm_driver analyse FILE...   parses, and asks what print<scalar-evolution> asks
//   llvm_driver build ROUNDS      makes the calls of workloads/build.lua
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <cstdio>
#include <ctime>

using namespace llvm;

namespace {

double now() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

struct Analysis {
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree dominators;
  LoopInfo loops;
  ScalarEvolution evolution;

  Analysis(Function &function, const TargetLibraryInfoImpl &target)
      : library(target, &function), assumptions(function), dominators(function), loops(dominators),
        evolution(function, library, assumptions, dominators, loops) {}
};

bool is_known(const SCEV *expression) {
  return !isa<SCEVCouldNotCompute>(expression);
}

void ask_ranges(ScalarEvolution &evolution, const SCEV *expression) {
  if (is_known(expression)) {
    (void)evolution.getUnsignedRange(expression);
    (void)evolution.getSignedRange(expression);
  }
}

void ask_about_value(ScalarEvolution &evolution, Instruction &value, const Loop *loop) {
  const SCEV *expression = evolution.getSCEV(&value);
  ask_ranges(evolution, expression);
  const SCEV *in_scope = evolution.getSCEVAtScope(expression, loop);
  if (in_scope != expression)
    ask_ranges(evolution, in_scope);
  if (!loop)
    return;
  evolution.isLoopInvariant(evolution.getSCEVAtScope(expression, loop->getParentLoop()), loop);
  for (const Loop *outer = loop->getParentLoop(); outer; outer = outer->getParentLoop())
    evolution.getLoopDisposition(expression, outer);
  for (const Loop *inner : loop->getLoopsInPreorder())
    evolution.getLoopDisposition(expression, inner);
}

void ask_about_loop(ScalarEvolution &evolution, const Loop *loop) {
  SmallVector<const SCEVPredicate *> predicates;
  bool counted = is_known(evolution.getBackedgeTakenCount(loop));
  evolution.getConstantMaxBackedgeTakenCount(loop);
  evolution.getSymbolicMaxBackedgeTakenCount(loop);
  SmallVector<BasicBlock *> exits;
  loop->getExitingBlocks(exits);
  if (exits.size() > 1)
    for (BasicBlock *exit : exits)
      for (auto kind : {ScalarEvolution::Exact, ScalarEvolution::SymbolicMaximum})
        if (!is_known(evolution.getExitCount(loop, exit, kind)))
          evolution.getPredicatedExitCount(loop, exit, &predicates, kind);
  evolution.getPredicatedBackedgeTakenCount(loop, predicates);
  evolution.getPredicatedConstantMaxBackedgeTakenCount(loop, predicates);
  evolution.getPredicatedSymbolicMaxBackedgeTakenCount(loop, predicates);
  if (counted)
    evolution.getSmallConstantTripMultiple(loop);
}

struct Totals {
  double read = 0, analyse = 0;
  size_t values = 0, loops = 0;
};

void analyse_function(Function &function, const TargetLibraryInfoImpl &target, Totals &totals) {
  Analysis analysis(function, target);
  for (Instruction &value : instructions(function))
    if (analysis.evolution.isSCEVable(value.getType()) && !isa<CmpInst>(value)) {
      ask_about_value(analysis.evolution, value, analysis.loops.getLoopFor(value.getParent()));
      totals.values++;
    }
  for (const Loop *loop : analysis.loops.getLoopsInPreorder()) {
    ask_about_loop(analysis.evolution, loop);
    totals.loops++;
  }
}

int analyse(ArrayRef<char *> paths) {
  Totals totals;
  for (const char *path : paths) {
    double start = now();
    LLVMContext context;
    SMDiagnostic problem;
    std::unique_ptr<Module> module = parseAssemblyFile(path, problem, context);
    if (!module) {
      problem.print("llvm_driver", errs());
      return EXIT_FAILURE;
    }
    double parsed = now();
    TargetLibraryInfoImpl target(module->getTargetTriple());
    for (Function &function : *module)
      if (!function.isDeclaration())
        analyse_function(function, target, totals);
    totals.read += parsed - start;
    totals.analyse += now() - parsed;
  }
  std::fprintf(stderr, "read=%f analyse=%f values=%zu loops=%zu\n", totals.read, totals.analyse,
               totals.values, totals.loops);
  return EXIT_SUCCESS;
}

// LLVM's symbols and loops must come from a function. This loop's count is not known.
const char SCAFFOLD[] = R"(
define void @f(i32 %a, i32 %b, i1 %again) {
entry:
  br label %L
L:
  br i1 %again, label %L, label %end
end:
  ret void
})";

int build(int rounds) {
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyString(SCAFFOLD, problem, context);
  Function &function = *module->getFunction("f");
  TargetLibraryInfoImpl target(module->getTargetTriple());
  Analysis analysis(function, target);
  ScalarEvolution &se = analysis.evolution;
  const SCEV *a = se.getUnknown(function.getArg(0)), *b = se.getUnknown(function.getArg(1));
  Type *i32 = a->getType(), *i64 = Type::getInt64Ty(context);
  const SCEV *i =
      se.getAddRecExpr(se.getZero(i32), se.getOne(i32), *analysis.loops.begin(), SCEV::FlagAnyWrap);
  double start = now();
  for (int round = 1; round <= rounds; round++) {
    const SCEV *base = se.getAddExpr(a, se.getConstant(i32, round));
    const SCEV *index = se.getAddExpr(se.getMulExpr(i, se.getConstant(i32, round)), base);
    const SCEV *scaled = se.getMulExpr(index, b);
    const SCEV *rest = se.getMinusSCEV(se.getAddExpr(scaled, index), base);
    se.getSMaxExpr(base, b);
    se.getZeroExtendExpr(rest, i64);
  }
  std::fprintf(stderr, "build=%f\n", now() - start);
  return EXIT_SUCCESS;
}

} // namespace

int main(int count, char **arguments) {
  StringRef mode = count > 2 ? arguments[1] : "";
  if (mode == "analyse")
    return analyse({arguments + 2, arguments + count});
  if (mode == "build")
    return build(std::atoi(arguments[2]));
  std::fputs("usage: llvm_driver analyse FILE... | build ROUNDS\n", stderr);
  return EXIT_FAILURE;
}
