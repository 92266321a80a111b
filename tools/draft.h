// draft.h: one build, whose files lie in the cache's folder under names that no other build has.
#ifndef WITHY_TOOLS_DRAFT_H
#define WITHY_TOOLS_DRAFT_H
#include "cache.h"
#include "driver.h"

typedef struct {
  Arena *arena;
  const Compiled *code;
  Driver driver;
  Cache cache;
  const char *entry; // in the cache, once draft_build_cached has named it
  const char *stem;  // null until it has a file
  Words files;       // to remove
} Draft;

// Every call here reports what goes wrong. A descriptor is then negative.

bool draft_begin(Draft *draft, Arena *arena, const Compiled *code, Sanitizer sanitizer,
                 bool is_for_library);
void draft_end(Draft *draft);

// The name for a new file, or null.
const char *draft_path(Draft *draft, const char *suffix);
// Writes one. Null on failure.
const char *draft_write(Draft *draft, const char *suffix, const Text *contents);
// Runs the C compiler. A failure is blamed on a missing library or symbol, if there is one.
bool draft_compile(Draft *draft, Words words);
// Runs one of binutils' programs.
bool draft_run(Draft *draft, Words command);

// What the C compiler makes of the program with these options, from the cache if it is there.
int draft_build_cached(Draft *draft, Words options);
// The path of the program as an object file, or null.
const char *draft_object(Draft *draft);
int draft_open(const char *path);

#endif
