// Uses shop.wy from many threads at once. It is both C and C++.
#include "libshop.h"
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, WAVES = 3, ROUNDS = 20, SMALL_STACK = 1 << 20 };

static sem_t freed;

#ifdef __cplusplus
extern "C" {
#endif
int64_t host_twice(int64_t x) { return 2 * triple(x); }

void host_freed(uint8_t *memory) {
  free(memory);
  sem_post(&freed);
}
#ifdef __cplusplus
}
#endif

static void expect_text(char *text, const char *wanted) {
  assert(strcmp(text, wanted) == 0);
  free(text);
}

static void pass_values(void) {
  assert(triple(14) == 42 && square_digits(99) == 4 && round_trip(5) == 31);
  int64_t moves = 7;
  Place ground = {0, {1.5, 2.5F}, false};
  Place above = shop_lift(ground, &moves);
  assert(above.floor == 1 && above.spot.x == 3 && above.spot.y == 2.5F && above.class_);
  assert(moves == 8);
  expect_text(greet("wörld"), "hello, wörld");
}

static void pass_arrays(void) {
  const int32_t numbers[] = {1, 2, 3, 4};
  size_t count = 0;
  int32_t *kept = evens(numbers, 4, &count);
  assert(count == 2 && kept[0] == 2 && kept[1] == 4);
  free(kept);
  free(evens(NULL, 0, &count));
  assert(count == 0);
  Spot spots[] = {{1, 2}, {3, 4}};
  mirror(spots, 2);
  assert(spots[0].x == 3 && spots[1].y == 2);
}

static void pass_results(void) {
  int64_t *parsed = NULL;
  size_t count = 0;
  char *error = NULL;
  assert(parse_all("5,-6", &parsed, &count, &error) && count == 2 && parsed[1] == -6 && !error);
  free(parsed);
  assert(!parse_all("5,six", &parsed, &count, &error) && strstr(error, "six"));
  free(error);
  assert(require_even(2, NULL) && !require_even(3, NULL) && !require_even(3, &error));
  expect_text(error, "odd");
}

static void *shop(void *till) {
  void *note = note_new("kept");
  forget_something();
  for (int round = 0; round < ROUNDS; round++) {
    pass_values();
    pass_arrays();
    pass_results();
    assert(leaves(8) == 256);
    till_add((Till *)till, 1);
    assert(till_total((Till *)till) > round);
  }
  assert(descend(200000) == 200000);
  expect_text(note_take(note), "kept");
  return NULL;
}

static void *open_till(void *unused) {
  (void)unused;
  return till_open();
}

int main(void) {
  sem_init(&freed, 0, 0);
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, SMALL_STACK);
  pthread_t threads[THREADS];
  void *till = NULL;
  pthread_create(threads, NULL, open_till, NULL);
  pthread_join(threads[0], &till);
  for (int wave = 0; wave < WAVES; wave++) {
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], &small, shop, till);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  }
  for (int i = 0; i < THREADS * WAVES; i++) sem_wait(&freed);
  printf("%d\n", (int)till_total((Till *)till));
  Till_release((Till *)till);
  Till_release(NULL);
  return 0;
}
