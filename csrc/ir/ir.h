/* LLVM IR: the reader, what it builds, and the questions that analyses ask of it.
 *
 * A module is complete and checked when `ir_read` returns, and is never changed afterwards: the
 * writer describes edits beside it. Everything lives in the module's arena, and slices point into
 * its text, so both must outlast whatever refers to them. */
#ifndef SCEV_IR_H
#define SCEV_IR_H

#include "ir/address.h"
#include "ir/attributes.h"
#include "ir/compute.h"
#include "ir/copy.h"
#include "ir/flow.h"
#include "ir/intrinsic.h"
#include "ir/metadata.h"
#include "ir/module.h"
#include "ir/run.h"
#include "ir/type.h"
#include "ir/value.h"
#include "ir/write/print.h"
#include "ir/write/writer.h"

#endif
