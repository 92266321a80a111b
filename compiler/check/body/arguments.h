// arguments.h: pairs the arguments of a call or a constructor with their positions, and checks
// them.
#ifndef WITHY_CHECK_BODY_ARGUMENTS_H
#define WITHY_CHECK_BODY_ARGUMENTS_H
#include "check/body/nodes.h"

// A parameter or a field.
typedef struct {
  const char *name; // may be null
  Type *type;
  bool is_inout, has_default;
  bool is_closed; // the call cannot fill it: it is `self`, or private to the library
} ArgumentSlot;

typedef struct {
  const char *title; // of what is called, for use in a sentence
  const char *noun;  // "parameter" or "field"
  Span declared_at;  // may have no source
  VEC(ArgumentSlot) slots;
} ArgumentShape;

// Appends to `out`, in the order of evaluation. False if the arguments do not fit the slots.
bool arguments_check(Body *body, const ArgumentShape *shape, const AstArgumentVec *written,
                     Span call, ArgumentVec *out);
// Of a call that was found wrong. It gives the error node.
Expr *arguments_abandon(Body *body, const AstArgumentVec *written, Span call);

#endif
