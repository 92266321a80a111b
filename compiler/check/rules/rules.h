// rules.h: the rules that are checked on the finished tree of a whole program: exhaustive matches,
// writable places, overlap, purity, what may cross to another thread or actor, cycles, and unused
// names.
#ifndef WITHY_CHECK_RULES_RULES_H
#define WITHY_CHECK_RULES_RULES_H
#include "check/checker.h"

// Does not change the tree. The program may have errors: whatever holds an EXPR_ERROR or a
// TYPE_ERROR is passed over in silence.
//
// A `pure fn` type is trusted, except on the expressions that make such a value, which are judged
// here: a closure, a named function, and a use of a `let` that is bound to one of those (the use
// has the pure type, and the local does not). The checker must give it to no other `fn` value.
void rules_check_program(Checker *checker);

#endif
