// descriptor.h: reading and writing a file descriptor, whatever lies behind it.
//
// Interruptions, short writes and descriptors that do not block are dealt with here. A call that
// has to wait for another process tells the pool, so that other actors still get their turns. No
// collection waits for it: a branch of a fork is pure, so the caller is alone in its heap.
#ifndef WITHY_RUNTIME_DESCRIPTOR_H
#define WITHY_RUNTIME_DESCRIPTOR_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  int number;
  bool is_regular; // a file on a disk, which waits for nobody
} wy_descriptor;

wy_descriptor wy_descriptor_of(int number);

bool wy_descriptor_has_input(wy_descriptor descriptor);
// Returns how many bytes there were, 0 at the end, or a negated errno.
int64_t wy_descriptor_read(wy_descriptor descriptor, void *out, size_t room);
// Writes it all and returns 0, or returns a negated errno.
int64_t wy_descriptor_write(wy_descriptor descriptor, const void *bytes, size_t length);

#endif
