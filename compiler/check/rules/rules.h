// rules.h: the rules that are checked on the finished tree of a whole program: exhaustive matches,
// writable places, overlap, purity, what may cross to another thread, cycles, and unused names.
#ifndef WITHY_CHECK_RULES_RULES_H
#define WITHY_CHECK_RULES_RULES_H
#include "base/diag.h"
#include "check/checked.h"

// Does not change the tree. The program may have errors: whatever holds an EXPR_ERROR or a
// TYPE_ERROR is passed over in silence.
void rules_check_program(Arena *arena, Diags *diags, Program *program);

#endif
