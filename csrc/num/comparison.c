#include "num/comparison.h"

bool comparison_implies(Comparison known, Comparison wanted) {
  bool same_reading = comparison_is_equality(known) || comparison_is_equality(wanted) ||
                      comparison_sign(known) == comparison_sign(wanted);
  return same_reading && !(known & ~wanted & (CMP_NE | CMP_EQ));
}

const char *comparison_name(Comparison comparison) {
  static const char names[][4] = {
      [CMP_EQ] = "eq",   [CMP_NE] = "ne",   [CMP_ULT] = "ult", [CMP_ULE] = "ule",
      [CMP_UGT] = "ugt", [CMP_UGE] = "uge", [CMP_SLT] = "slt", [CMP_SLE] = "sle",
      [CMP_SGT] = "sgt", [CMP_SGE] = "sge"};
  return names[comparison];
}
