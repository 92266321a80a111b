// driver.h: runs the C compiler on emitted code, and links the result with the runtime.
#ifndef WITHY_TOOLS_DRIVER_H
#define WITHY_TOOLS_DRIVER_H
#include "base/vec.h"
#include "options.h"

typedef VEC(const char *) Words;

typedef struct {
  Words compiler; // the words of CC, with the first as a path
  Words flags, archives;
  Words libraries; // `-l` options
  const char *include_folder;
} Driver;

typedef enum { DRIVER_BUILT, DRIVER_REJECTED, DRIVER_NOT_STARTED } DriverResult;

// Returns false, after a report, if the C compiler or the runtime is missing.
bool driver_prepare(Arena *arena, Sanitizer sanitizer, Driver *driver);
// Adds the libraries that these functions name in `@link`.
void driver_link_imports(Arena *arena, Driver *driver, FunctionVec imports);
// Appends all that decides what `driver` makes of a given source.
void driver_describe(Arena *arena, const Driver *driver, Text *out);
// All that the C compiler prints goes to the file `log`. DRIVER_NOT_STARTED sets `errno`.
DriverResult driver_compile(Arena *arena, const Driver *driver, const char *source,
                            const char *output, const char *log);

#endif
