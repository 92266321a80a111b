// hash.c: the process's hash seed, and xxHash for runs of bytes.
#include "natives.h"

#include <sys/random.h>

// Compiled in, so that a program with a map needs no further library.
#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t process_seed;

// Runs before any thread starts, so reading the seed needs no lock.
__attribute__((constructor)) static void choose_seed(void) {
  if (getrandom(&process_seed, sizeof process_seed, GRND_NONBLOCK) != sizeof process_seed) {
    // With no entropy yet, the randomised layout of memory is the best that there is.
    process_seed = (uint64_t)(uintptr_t)&process_seed;
  }
}

uint64_t wy_hash_seed(void) { return process_seed; }

uint64_t wy_hash_bytes(const uint8_t *bytes, int64_t length, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, (size_t)length, seed);
}
