// arguments.c: the program's command line.
#include "process.h"
#include "services.h"
#include <string.h>

int64_t wy_argument_count(void) { return wy_process.argument_count; }

int64_t wy_argument_length(int64_t index) { return (int64_t)strlen(wy_process.arguments[index]); }

void wy_argument_copy(int64_t index, uint8_t *out, int64_t capacity) {
  const char *argument = wy_process.arguments[index];
  memcpy(out, argument, strnlen(argument, (size_t)capacity));
}
