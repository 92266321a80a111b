// home.h: finds the files that come with the command: std/, errors/, include/ and the runtime's
// archives.
#ifndef WITHY_TOOLS_HOME_H
#define WITHY_TOOLS_HOME_H
#include "base/arena.h"

// Their folder. Null, after a report, if it is missing.
const char *home_find(Arena *arena);

#endif
