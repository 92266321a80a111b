// triggers.h: chooses the terms whose appearance makes the solver use a quantified fact.
#ifndef WITHY_VERIFY_SMT_TRIGGERS_H
#define WITHY_VERIFY_SMT_TRIGGERS_H
#include "verify/logic/term.h"

// Any one of them serves, and needs all of its terms.
typedef VEC(Terms) Triggers;

// Empty if the body has nothing to match.
Triggers triggers_choose(Logic *logic, Term *quantifier);

#endif
