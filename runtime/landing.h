// landing.h: where a panic goes when it is to end one actor, and not the program.
#ifndef WITHY_RUNTIME_LANDING_H
#define WITHY_RUNTIME_LANDING_H
#include <stddef.h>

// Returns null, or the message of the panic that ended `body`, which the caller frees.
char *wy_landing_guard(void (*body)(void *), void *argument);

// Takes over `cause`. There must be a landing.
_Noreturn void wy_landing_throw(char *cause);

char *wy_copy_cause(const char *bytes, size_t length);

#endif
