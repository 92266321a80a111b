// infer.h: type variables, unification, and the questions that wait for a variable's answer.
//
// One `Inference` serves one body. Its variables are types like any other. When the body is
// finished each is overwritten with its solution, so the tree needs no second pass to lose them.
#ifndef WITHY_CHECK_INFER_H
#define WITHY_CHECK_INFER_H
#include "check/checker.h"

typedef enum {
  VARIABLE_ANY,
  VARIABLE_INTEGER, // of an integer literal
  VARIABLE_FLOAT,   // of a float literal
} VariableKind;

typedef struct Obligation Obligation;
typedef VEC(Obligation *) ObligationVec;

// A check that may have to wait until `subject` is known. It reports its own failure.
struct Obligation {
  void (*check)(Inference *inference, const Obligation *obligation);
  Type *subject;
  Type *target; // the trait to implement
  Span span;
  const char *name; // of what asks for it: a function, an operator or a variant; may be null
  const Obligation *origin; // what this is a part of; may be null
  bool is_in_contract;
};

struct TypeVariable {
  VariableKind kind;
  Type *solution;
  bool is_doubtful; // an integer's type that a mistake kept from being decided
  ObligationVec waiting;
};

struct Inference {
  Checker *checker;
  Arena *arena;
  BoundVec assumptions;
  TypeVec variables;
  ObligationVec ready;
  uint32_t ready_position;
  Table reported;    // the unmet bounds, by line, so that one cause gives one error
  uint32_t fuel;     // left to the present unification
  bool is_exhausted; // the last unification failed only because a type was too large
  bool is_guessing;  // variables that nothing decided have been made `()`
  bool has_errors, has_huge_type;
};

Inference infer_start(Checker *checker, BoundVec assumptions);
Type *infer_fresh(Inference *inference, VariableKind kind);
TypeVec infer_fresh_list(Inference *inference, uint32_t count);
// `decl` applied to new variables.
Type *infer_fresh_instance(Inference *inference, TypeDecl *decl);

static inline bool infer_is_open(const Type *type, VariableKind kind) {
  return type->kind == TYPE_VARIABLE && type->variable->kind == kind;
}

// Looks through solved variables, and through parameters that an `Is` bound equates with a type.
Type *infer_resolve(const Inference *inference, Type *type);
// The same, once every obligation that can be checked has been.
Type *infer_current(Inference *inference, Type *type);
// The same, with a literal's type decided now. It may still be a variable.
Type *infer_force(Inference *inference, Type *type);

// Makes the two types one, if they can be. It reports nothing.
bool infer_unify(Inference *inference, Type *a, Type *b);
// Says that a type is too large, unless that has been said of this body.
void infer_report_huge_type(Inference *inference, Span span);
// Turns what is still unknown in `type` into errors, so that it is not reported as unknown.
void infer_poison(Inference *inference, Type *type);

// The trait, with its arguments, if `subject` is a parameter that is assumed to implement it.
Type *infer_find_assumption(const Inference *inference, const Type *subject, const TypeDecl *trait);
// Of a resolved type: a scalar of that family, a literal's, or a parameter bounded by the family.
bool infer_is_integer(const Inference *inference, const Type *type);
bool infer_is_float(const Inference *inference, const Type *type);

// Checks the obligation at the next chance.
void infer_require(Inference *inference, Obligation obligation);
// Checks it again once more is known of `variable`.
void infer_postpone(Inference *inference, Type *variable, Obligation obligation);
// The trait, with its arguments, if an open variable is waiting to implement it. Null otherwise.
Type *infer_find_waiting(const Type *variable, const TypeDecl *trait);
// Decides all that is open, checks all that waits, and overwrites the variables.
void infer_finish(Inference *inference, Span span);
// After that: brings the size of `type` up to date, and makes it an error if it is too large.
void infer_settle(Inference *inference, Type *type, Span span);

#endif
