// coverage.h: which values a list of patterns misses, and which patterns are never reached.
#ifndef WITHY_CHECK_RULES_COVERAGE_H
#define WITHY_CHECK_RULES_COVERAGE_H
#include "check/checked.h"

typedef struct {
  bool is_known;       // false if the question took too long; then the rest means nothing
  const char *witness; // a pattern for values that no arm takes, or null
  bool *is_reached;    // for each arm
} Coverage;

// The patterns must be free of errors. An arm with a guard is never counted on to match.
Coverage coverage_find(Arena *arena, const Arm *arms, uint32_t count);

#endif
