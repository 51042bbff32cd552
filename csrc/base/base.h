/* The base layer: what the library asks of its host, and the containers built on that.
 *
 * A failure leaves by the host's `raise`, which does not return. All memory belongs to an arena,
 * and every arena to an object that the host can close, so leaving at any allocation leaks
 * nothing. Code that may be left this way keeps long-lived structures valid across each
 * allocation: it builds first and links afterwards. */
#ifndef SCEV_BASE_H
#define SCEV_BASE_H

#include "base/arena.h"
#include "base/host.h"
#include "base/map.h"
#include "base/text.h"
#include "base/vector.h"

/* A short cut gives what the general code beside it would, only sooner. `.ci/short-cuts` compares a
 * build without them. */
#ifndef TAKES_SHORT_CUTS
#define TAKES_SHORT_CUTS true
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
