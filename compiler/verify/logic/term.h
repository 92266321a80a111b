// term.h: builds terms, and folds what is constant as it goes.
#ifndef WITHY_VERIFY_LOGIC_TERM_H
#define WITHY_VERIFY_LOGIC_TERM_H
#include "verify/logic/logic_type.h"

Term *term_integer(Logic *logic, __int128 value);
Term *term_bool(Logic *logic, bool truth);
Term *term_float(Logic *logic, LogicType *type, double value);
Term *term_unit(Logic *logic);
Term *term_variable(Logic *logic, LogicType *type, uint32_t index);
Term *term_apply(Logic *logic, LogicSymbol *symbol, Terms arguments);
// One value of the sort, about which nothing is known. It stands in code that is never reached.
Term *term_arbitrary(Logic *logic, LogicType *type);

Term *term_construct(Logic *logic, LogicType *type, uint32_t variant, Terms fields);
Term *term_select(Logic *logic, Term *value, uint32_t variant, uint32_t field);
Term *term_test(Logic *logic, Term *value, uint32_t variant);
// A tuple or a struct, with one field changed.
Term *term_with_field(Logic *logic, Term *value, uint32_t field, Term *changed);

Term *term_not(Logic *logic, Term *operand);
Term *term_and(Logic *logic, Term *left, Term *right);
Term *term_or(Logic *logic, Term *left, Term *right);
Term *term_implies(Logic *logic, Term *left, Term *right);
Term *term_if(Logic *logic, Term *condition, Term *then, Term *otherwise);
// With no `trigger`, one is chosen when the term is printed.
Term *term_forall(Logic *logic, Terms variables, Term *body, Terms trigger);
Term *term_exists(Logic *logic, Terms variables, Term *body);

// "The same value", which is not `==` on floats.
Term *term_equal(Logic *logic, Term *left, Term *right);
Term *term_less(Logic *logic, Term *left, Term *right);
Term *term_at_most(Logic *logic, Term *left, Term *right);
// `low <= value && value < end`.
Term *term_within(Logic *logic, Term *low, Term *value, Term *end);

// Any kind from TERM_ADD to TERM_SHIFT_RIGHT.
Term *term_arithmetic(Logic *logic, TermKind kind, Term *left, Term *right);
Term *term_add(Logic *logic, Term *left, Term *right);
Term *term_subtract(Logic *logic, Term *left, Term *right);
Term *term_offset(Logic *logic, Term *value, __int128 offset);
// `type` is one of the eight integer types, or `Char`.
Term *term_wrap(Logic *logic, LogicType *type, Term *value);

Terms term_copy_list(Logic *logic, Terms terms);
static inline bool term_is_true(const Term *term) {
  return term->kind == TERM_BOOL && term->integer;
}
static inline bool term_is_false(const Term *term) {
  return term->kind == TERM_BOOL && !term->integer;
}
// Whether it multiplies or divides by something that is no number.
bool term_is_nonlinear(const Term *term);
// Whether it is made of numbers, truths and constructors alone.
bool term_is_literal(const Term *term);

#endif
