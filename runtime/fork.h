// fork.h: what a panic needs of `fork`. Emitted code's side is in withy_runtime.h.
#ifndef WITHY_RUNTIME_FORK_H
#define WITHY_RUNTIME_FORK_H
#include "deque.h"

// A safepoint. Returns when every branch to the left of the caller has finished: never, if one of
// them panics. Branches to the right play no part.
void wy_fork_wait_until_leftmost(void);

// In a watched actor, a panic is left in the branch's `cause`.
void wy_fork_run_branch(const wy_open_fork *fork, uint32_t index);

#endif
