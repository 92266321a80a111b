// fuzz.h: what libFuzzer calls, and what it offers. A target reports a finding with `ASSERT`.
#ifndef WITHY_TESTS_FUZZ_H
#define WITHY_TESTS_FUZZ_H
#include "base/invariant.h"
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
// Fills `out` with a blend of the two, and gives its size, or 0 for none.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t capacity, unsigned seed);
// Both change `data` in place, and give its new size.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

#endif
