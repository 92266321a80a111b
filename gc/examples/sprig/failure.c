#include "failure.h"
#include <stdarg.h>
#include <stdio.h>

jmp_buf on_failure;

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  longjmp(on_failure, 1);
}
