#include "home.h"
#include "report.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *home_find(Arena *arena) {
  char folder[PATH_MAX];
  if (!realpath("/proc/self/exe", folder)) {
    report_system_error("cannot find the `withy` executable through /proc/self/exe");
    return NULL;
  }
  *strrchr(folder, '/') = '\0';

  // As built, and as installed.
  static const char *const layouts[] = {"lib/withy", "../lib/withy"};
  for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
    const char *home = arena_format(arena, "%s/%s", folder, layouts[i]);
    if (access(arena_format(arena, "%s/std", home), R_OK) == 0) return home;
  }
  report_error("cannot find the standard library in `%s/%s`", folder, layouts[0]);
  report_hint("link to `withy` rather than copying it, or install it with `make install`");
  return NULL;
}
