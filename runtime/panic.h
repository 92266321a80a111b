// panic.h: the panics that the runtime itself raises.
#ifndef WITHY_RUNTIME_PANIC_H
#define WITHY_RUNTIME_PANIC_H

// Does not wait for the branches to its left, which would need what has run out.
_Noreturn void wy_panic_at_once(const char *message);
// For a thread that was interrupted inside a library, and so may hold any lock. It neither waits
// nor writes the statistics.
_Noreturn void wy_panic_in_library(const char *message);

#endif
