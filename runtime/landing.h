// landing.h: where a panic goes when it is to end one actor, and not the program.
#ifndef WITHY_RUNTIME_LANDING_H
#define WITHY_RUNTIME_LANDING_H
#include <stdbool.h>
#include <stddef.h>

// Returns null, or the message of the panic that ended `body`, which the caller frees.
char *wy_landing_guard(void (*body)(void *), void *argument);

// Whether there is a guard, and the running actor is watched.
bool wy_landing_is_open(void);
// Takes over `cause`. The landing must be open.
_Noreturn void wy_landing_throw(char *cause);

char *wy_copy_cause(const char *bytes, size_t length);

#endif
