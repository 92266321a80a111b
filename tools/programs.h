// programs.h: finds other programs, and runs them as children to talk to.
#ifndef WITHY_TOOLS_PROGRAMS_H
#define WITHY_TOOLS_PROGRAMS_H
#include "base/text.h"
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// Searches as a shell would. Null if there is no such program.
const char *programs_find(Arena *arena, const char *name);
// Appends something that changes when the program does.
void programs_describe(Arena *arena, const char *name, Text *out);

typedef struct {
  pid_t process; // 0 if there is none
  int channel;   // a socket, on which its standard streams meet
} Child;

// If `is_silent`, the channel gets only its standard error. On failure it sets `errno`.
bool programs_start(Child *child, char *const *arguments, char *const *environment, bool is_silent);
// Kills it unless it has ended, and gives its status as `waitpid` does.
int programs_stop(Child *child);
// In milliseconds, for deadlines.
int64_t programs_now(void);

#endif
