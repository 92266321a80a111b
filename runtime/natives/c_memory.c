// c_memory.c: C's heap, for `Ptr` and `std.c`. Withy knows a pointer by its address.
#include "natives/natives.h"
#include <stdlib.h>
#include <string.h>

// Never zero for want of bytes to ask for.
uint64_t wy_c_allocate(int64_t count, int64_t size) {
  return (uintptr_t)calloc(count ? (size_t)count : 1, (size_t)size);
}

void wy_c_free(uint64_t address) { free((void *)address); }

int64_t wy_c_text_length(uint64_t address) { return (int64_t)strlen((const char *)address); }

void wy_c_copy_in(uint64_t address, void *items, int64_t count, int64_t size) {
  memcpy(items, (const void *)address, (size_t)(count * size));
}

void wy_c_copy_out(uint64_t address, const void *items, int64_t count, int64_t size) {
  memcpy((void *)address, items, (size_t)(count * size));
}
