// system.h: the operating system, as `std/` reaches it through `@native`.
// A string or an array arrives as a pointer and a length. A failure is a negated `errno`.
#ifndef WITHY_RUNTIME_SYSTEM_H
#define WITHY_RUNTIME_SYSTEM_H
#include <stdbool.h>
#include <stdint.h>

// errors.c

// An index into KINDS_OF_CODES in std/io/error.wy.
int64_t wy_error_kind(int64_t code);
// Returns the length of as much as fits.
int64_t wy_error_text(int64_t code, char *out, int64_t room);

// clock.c, in nanoseconds

int64_t wy_clock_monotonic(void);
int64_t wy_clock_real(void);

// own_process.c

_Noreturn void wy_exit(int64_t status);
int64_t wy_process_id(void);

#endif
