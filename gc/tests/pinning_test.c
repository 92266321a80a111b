// Conservative roots: which words of a stack or a register count, and which do not.
#include "fixture.h"

NOINLINE static char *pointer_into_new_object(uint32_t kind, size_t elements, size_t offset) {
  make_garbage(1000);
  char *object = new_object(kind, elements);
  make_garbage(1000);
  return object + offset;
}

static void check_pinned_from(uint32_t kind, size_t elements, size_t offset) {
  char *volatile inside = pointer_into_new_object(kind, elements, offset);
  collect(WGC_MINOR);
  collect(WGC_COMPACT);
  assert_int_equal(wgc_kind_of(inside - offset), kind);
}

HEAP_TEST(a_pointer_to_any_byte_pins, STRICT) {
  for (size_t offset = 0; offset < sizeof(Node); offset++) check_pinned_from(KIND_NODE, 0, offset);
  check_pinned_from(KIND_WIDE, 0, kinds[KIND_WIDE].size - 1);
  check_pinned_from(KIND_BYTES, WGC_MAX_SMALL_SIZE - WGC_BUFFER_DATA, WGC_MAX_SMALL_SIZE - 1);
  check_pinned_from(KIND_HUGE, 0, kinds[KIND_HUGE].size - 1);
  check_pinned_from(KIND_REFERENCES, MEGABYTE, 8 * MEGABYTE);
}

NOINLINE static uintptr_t disguised_new_node(uint64_t value) {
  return disguise(new_node(NULL, NULL, value));
}

#if defined(__x86_64__)
// Reveals the address only inside the register, and calls the collector with it there.
#define CHECK_REGISTER(name)                                                                       \
  do {                                                                                             \
    uintptr_t disguised = disguised_new_node(42);                                                  \
    scrub_stack();                                                                                 \
    register uintptr_t word __asm__(name) = disguised;                                             \
    __asm__ volatile("not %0" : "+r"(word));                                                       \
    wgc_collect(&mutator, WGC_MAJOR);                                                              \
    __asm__ volatile("not %0" : "+r"(word));                                                       \
    assert_int_equal(((Node *)reveal(word))->value, 42);                                           \
  } while (0)

HEAP_TEST(a_callee_saved_register_pins, STRICT) {
  CHECK_REGISTER("r12");
  CHECK_REGISTER("r13");
  CHECK_REGISTER("r14");
  CHECK_REGISTER("r15");
}
#endif

// The words fall on free blocks, unused holes, dead and live objects, and the cards of a buffer.
HEAP_TEST(wild_words_do_no_harm, STRICT) {
  uintptr_t base = disguised_new_node(0);
  uint64_t random = 5;
  for (size_t round = 0; round < 60; round++) {
    for (size_t i = 0; i < 200; i++) {
      uint32_t kind = random_below(&random, KIND_COUNT);
      roots[random_below(&random, 64)] = new_object(kind, random_below(&random, 500));
    }
    char *volatile words[256];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
      words[i] = (char *)reveal(base) + random_below(&random, 3 * MEGABYTE);
    }
    collect(round % 4 == 3 ? WGC_MAJOR : WGC_MINOR);
  }
}

NOINLINE static void plant_addresses(void *volatile *words, const uintptr_t *disguised) {
  for (size_t i = 0; i < ROOT_COUNT; i++) words[i] = reveal(disguised[i]);
}

HEAP_TEST(the_address_of_a_dead_object_does_not_revive_it, .verify = true) {
  static uintptr_t dead[ROOT_COUNT];
  fill_roots();
  collect(WGC_MINOR);
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    dead[i] = disguise(roots[i]);
    if (i % 2) roots[i] = NULL;
  }
  collect(WGC_MAJOR);
  uint64_t live_bytes = stats().live_bytes;
  void *volatile words[ROOT_COUNT];
  plant_addresses(words, dead);
  collect(WGC_MAJOR);
  KEEP_ALIVE(words);
  assert_int_equal(stats().live_bytes, live_bytes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
    cmocka_unit_test(a_pointer_to_any_byte_pins),
#if defined(__x86_64__)
    cmocka_unit_test(a_callee_saved_register_pins),
#endif
    cmocka_unit_test(wild_words_do_no_harm),
    cmocka_unit_test(the_address_of_a_dead_object_does_not_revive_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
