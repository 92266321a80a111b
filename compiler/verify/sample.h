// sample.h: small values for a function's arguments, from the solver's model to an expression.
#ifndef WITHY_VERIFY_SAMPLE_H
#define WITHY_VERIFY_SAMPLE_H
#include "verify/encode/encode.h"
#include "verify/smt/answers.h"

typedef struct Sample Sample;

typedef enum {
  SAMPLE_SCALAR,
  SAMPLE_ARRAY,
  SAMPLE_STRING,
  SAMPLE_MAP,
  SAMPLE_SET,
  SAMPLE_DATA
} SampleKind;

typedef VEC(Sample *) Samples;

struct Sample {
  SampleKind kind;
  LogicType *type;
  uint32_t probe;          // the value, the length or the variant
  Samples items;           // the elements, or each key and then its value
  VEC(Samples *) variants; // the fields of each, or null where it cannot be built
};

typedef struct {
  Logic *logic;
  Encoding *encoding;
  const Task *task;
  uint32_t longest; // of an array that is in no other
  bool wants_small_numbers;
  Terms probes; // what to ask the solver for
  Term *limits; // under which the probes tell the whole of each value
  uint32_t deepest;
} Sampler;

// Null if no value of the type can be built.
Sample *sample_plan(Sampler *sampler, LogicType *type, Term *value);

typedef struct {
  Expr *expr;
  const char *literal;
} SampleValue;

// `values` are those of the probes. The expression gets `span`.
SampleValue sample_build(Logic *logic, const Sample *sample, ModelValues values, Span span);
// The checker's form of a type with no parameters in it.
Type *sample_type(Arena *arena, const LogicType *type);
Expr *sample_node(Arena *arena, ExprKind kind, Type *type, Span span);
// Adds a variable that holds `value` to the block, and gives a use of it.
Expr *sample_hold(Arena *arena, Expr *block, Expr *value);
Expr *sample_call(Arena *arena, const Function *function, LogicTypes types, ExprVec arguments,
                  Span span);
const char *sample_show_integer(Arena *arena, __int128 value);

#endif
