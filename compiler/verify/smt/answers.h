// answers.h: reads what the solver printed for a script.
#ifndef WITHY_VERIFY_SMT_ANSWERS_H
#define WITHY_VERIFY_SMT_ANSWERS_H
#include "base/vec.h"
#include <stdbool.h>

// A value that cannot be read is zero.
typedef struct {
  __int128 integer; // also a truth
  double real;
} ModelValue;
typedef VEC(ModelValue) ModelValues;

typedef struct {
  bool is_unsat;
  bool ran_out;       // the solver reached its limit
  ModelValues values; // empty if it has no model
} Answer;

typedef struct {
  VEC(Answer) list;  // one for each question, in order
  const char *error; // the first thing that it printed that is no answer, or null
} Answers;

Answers answers_read(Arena *arena, const char *output);

#endif
