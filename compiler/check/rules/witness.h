// witness.h: writes, as a pattern, the values that a match misses.
#ifndef WITHY_CHECK_RULES_WITNESS_H
#define WITHY_CHECK_RULES_WITNESS_H
#include "check/checked.h"

// Constructors low..=high, numbered as in coverage.c.
typedef struct {
  __int128 low, high;
} Interval;
typedef VEC(Interval) IntervalVec;

// `sample` is any pattern that tests the same value. An array of `long_length` stands for all
// longer ones. `parts` has an entry for each part of the constructor; a null, or none at all, shows
// as `_`.
const char *witness_show(Arena *arena, const Pattern *sample, uint32_t long_length, Interval values,
                         const char *const *parts);
// The first few, as alternatives.
const char *witness_show_all(Arena *arena, const Pattern *sample, uint32_t long_length,
                             IntervalVec missing);

#endif
