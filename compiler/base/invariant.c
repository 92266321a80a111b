#include "base/invariant.h"
#include <stdio.h>
#include <stdlib.h>

void invariant_fail(const char *file, int line, const char *what_broke) {
  fprintf(stderr, "withy: internal error at %s:%d: %s\n", file, line, what_broke);
  abort();
}
