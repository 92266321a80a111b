// failure.h: every error ends its paragraph by longjmp, and cleans up nothing.
#ifndef SPRIG_FAILURE_H
#define SPRIG_FAILURE_H
#include <setjmp.h>

extern jmp_buf on_failure;

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
