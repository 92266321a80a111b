// debug_names.h: gives a debug build's functions, variables and types their Withy names.
#ifndef WITHY_TOOLS_DEBUG_NAMES_H
#define WITHY_TOOLS_DEBUG_NAMES_H
#include "base/arena.h"
#include <stdbool.h>

// Rewrites the ELF file that the C compiler made; see emit/spelling.h. On failure it sets `errno`.
bool debug_names_restore(Arena *arena, const char *path);

#endif
