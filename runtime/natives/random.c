// random.c: bytes from the kernel's secure generator.
#include "natives.h"

#include <errno.h>
#include <sys/random.h>

int64_t wy_random_fill(uint8_t *bytes, int64_t length) {
  int64_t filled = 0;
  while (filled < length) {
    ssize_t count = getrandom(bytes + filled, (size_t)(length - filled), 0);
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) filled += count;
  }
  return 0;
}
