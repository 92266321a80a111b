// invariant.h: checks on the compiler's own invariants. A user's mistake is a diagnostic instead.
#ifndef WITHY_BASE_INVARIANT_H
#define WITHY_BASE_INVARIANT_H

_Noreturn void invariant_fail(const char *file, int line, const char *what_broke);

#define ASSERT(holds, what_broke)                                                                  \
  ((holds) ? (void)0 : invariant_fail(__FILE__, __LINE__, what_broke))
#define UNREACHABLE(what_broke) invariant_fail(__FILE__, __LINE__, what_broke)

#endif
