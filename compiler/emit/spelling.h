// spelling.h: how a debug build gives C's debug data the names that the program wrote.
//
// In C such a name is `wy$TEXT$NUMBER`. The number makes it unique, and keeps the linker from
// storing another string as its tail. In TEXT, `$` and two hex digits stand for any byte. Once the
// C is compiled, each name is overwritten with its TEXT. Several functions may then share a name,
// and a debugger passes over whatever has an empty one.
#ifndef WITHY_EMIT_SPELLING_H
#define WITHY_EMIT_SPELLING_H
#include "base/arena.h"
#include <stdint.h>

const char *spelling_encode(Arena *arena, const char *text, uint32_t number);
// Decodes `name` in place, if it is encoded.
void spelling_restore(char *name);

#endif
