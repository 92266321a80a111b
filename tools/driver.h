// driver.h: finds the C compiler and the runtime, and runs the one with the flags of the other.
#ifndef WITHY_TOOLS_DRIVER_H
#define WITHY_TOOLS_DRIVER_H
#include "base/vec.h"
#include "options.h"

typedef VEC(const char *) Words;

// `list` ends in null.
Words driver_words(Arena *arena, const char *const *list);
#define DRIVER_WORDS(arena, ...) driver_words(arena, (const char *const[]){__VA_ARGS__, NULL})
void driver_append(Arena *arena, Words *words, Words more);

typedef struct {
  Words compiler; // the words of CC, with the first as a path
  Words flags, archives;
  const char *include_folder;
  bool is_for_library, is_debug;
} Driver;

typedef enum { DRIVER_DONE, DRIVER_REJECTED, DRIVER_NOT_STARTED } DriverResult;

// Returns false, after a report, if the C compiler or the runtime is missing.
bool driver_prepare(Arena *arena, Sanitizer sanitizer, bool is_for_library, Driver *driver);
// Makes the flags those of a debug build.
void driver_choose_debug(Arena *arena, Driver *driver);
// What links emitted code with the runtime.
Words driver_runtime_options(Arena *arena, const Driver *driver);
// Appends all that decides what `driver` makes of a given source and options. The runtime's files
// are known by their contents or, which is quicker but forgets them when they are rebuilt, by date.
typedef enum { DRIVER_BY_CONTENTS, DRIVER_BY_DATE } DriverDetail;
void driver_describe(Arena *arena, const Driver *driver, DriverDetail detail, Text *out);

// All that the program prints goes to the file `log`. DRIVER_NOT_STARTED sets `errno`.
DriverResult driver_run(Arena *arena, Words command, const char *log);
// The same for the C compiler, with `words` after its flags.
DriverResult driver_compile(Arena *arena, const Driver *driver, Words words, const char *log);

#endif
