// services.h: what the standard library asks of the runtime, through `@native`.
// Emitted code declares these for itself. A string is a pointer and a length.
#ifndef WITHY_RUNTIME_SERVICES_H
#define WITHY_RUNTIME_SERVICES_H
#include <stdint.h>

// Each writes one whole line, in order with the other.
void wy_print_line(const uint8_t *text, int64_t length);
void wy_eprint_line(const uint8_t *text, int64_t length);
// Ends the program because `main` returned an `Err`.
_Noreturn void wy_fail(const uint8_t *text, int64_t length);

// The arguments leave out the program's name. `index` is in range.
int64_t wy_argument_count(void);
int64_t wy_argument_length(int64_t index);
void wy_argument_copy(int64_t index, uint8_t *out, int64_t capacity);

void wy_collect(void);
int64_t wy_allocated_bytes(void);
int64_t wy_live_bytes(void);
int64_t wy_thread_count(void);

#endif
