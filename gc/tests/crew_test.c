// Threads that have stopped for a collection share its tracing.
#include "../src/crew.h"
#include "fixture.h"
#include <sched.h>

// ---- Claims and mail, played out on one thread ----

typedef struct {
  Crew crew;
  Shift leader;
  void (*script)(Crew *crew, Shift *leader, Shift *other);
} Play;

static void free_shift(Shift *shift) {
  gc_vector_free(&shift->slots);
  for (size_t seat = 0; seat < CREW_SEATS; seat++) gc_vector_free(&shift->outgoing[seat]);
}

static void act(void *context, unsigned seat) {
  Play *play = context;
  Shift other = {.seat = seat + 1};
  gc_crew_drop_claims(&play->crew, &other); // seats it, with a ticket
  play->script(&play->crew, &play->leader, &other);
  assert_true(gc_crew_end_shift(&play->crew, &other));
  assert_true(gc_crew_end_shift(&play->crew, &play->leader));
  free_shift(&other);
}

static void perform(void (*script)(Crew *, Shift *, Shift *)) {
  Play play = {.leader.seat = LEADER_SEAT, .script = script};
  Shift *shifts[CREW_SEATS] = {&play.leader};
  gc_crew_create(&play.crew);
  gc_crew_lead(&play.crew, shifts, act, &play);
  gc_crew_destroy(&play.crew);
  free_shift(&play.leader);
}

static void contest_a_block(Crew *crew, Shift *leader, Shift *other) {
  Ticket claim = 0;
  assert_int_equal(gc_crew_claim(crew, leader, &claim), leader->seat);
  assert_int_equal(gc_crew_claim(crew, other, &claim), leader->seat);
  gc_crew_drop_claims(crew, leader);
  assert_int_equal(gc_crew_claim(crew, other, &claim), other->seat);
  assert_int_equal(gc_crew_claim(crew, leader, &claim), other->seat);
  assert_true(gc_crew_end_shift(crew, other));
  assert_int_equal(gc_crew_claim(crew, leader, &claim), leader->seat);
}

static void a_block_has_one_holder_until_its_claim_lapses(void **state) {
  (void)state;
  perform(contest_a_block);
}

static void send_a_slot_twice(Crew *crew, Shift *leader, Shift *other) {
  char slot;
  gc_vector_push(&leader->outgoing[other->seat], &slot);
  gc_crew_exchange(crew, leader);
  assert_false(gc_crew_end_shift(crew, other));
  assert_ptr_equal(gc_vector_pop(&other->slots), &slot);
  assert_true(gc_crew_end_shift(crew, other));

  gc_vector_push(&leader->outgoing[other->seat], &slot);
  assert_false(gc_crew_end_shift(crew, leader));
  assert_ptr_equal(gc_vector_pop(&leader->slots), &slot);
}

static void mail_is_delivered_or_comes_back(void **state) {
  (void)state;
  perform(send_a_slot_twice);
}

// ---- Whole collections ----

enum { HELPERS = 3, ROWS = 40, MOST_ROUNDS = 2000, ENOUGH_HELPED_ROUNDS = 6 };

static bool is_over;

static void poll_until_over(size_t unused) {
  (void)unused;
  while (!__atomic_load_n(&is_over, __ATOMIC_ACQUIRE)) {
    wgc_poll(&mutator);
    sched_yield();
  }
}

static size_t across_from(size_t column) { return (column + ROOT_COUNT / 2 + 1) % ROOT_COUNT; }

// Each node has two parents that lie far apart, so tracers keep meeting at the same objects.
NOINLINE static void build_lattice(void) {
  fill_roots();
  for (size_t row = 1; row < ROWS; row++) {
    Array *below = new_array(ROOT_COUNT);
    for (size_t i = 0; i < ROOT_COUNT; i++) store_item(below, i, roots[i]);
    for (size_t i = 0; i < ROOT_COUNT; i++) {
      roots[i] = new_node(below->items[i], below->items[across_from(i)], i);
    }
  }
}

// An object that two tracers had both copied would show as a child that is no longer shared.
NOINLINE static void check_lattice(void) {
  static const Node *row[ROOT_COUNT];
  for (size_t i = 0; i < ROOT_COUNT; i++) row[i] = roots[i];
  while (row[0]) {
    for (size_t i = 0; i < ROOT_COUNT; i++) {
      require(row[i]->value == i && row[i]->right == row[across_from(i)]->left);
    }
    for (size_t i = 0; i < ROOT_COUNT; i++) row[i] = row[i]->left;
  }
}

// Whether a helper gets any work is up to the system's scheduler, so this goes on until some do.
static void collect_lattices_in_company(void) {
  Helper *helpers[HELPERS];
  is_over = false;
  for (size_t i = 0; i < HELPERS; i++) helpers[i] = start_helper(poll_until_over, 0);
  size_t helped_rounds = 0;
  for (size_t round = 0; round < MOST_ROUNDS && helped_rounds < ENOUGH_HELPED_ROUNDS; round++) {
    uint64_t helped_before = stats().helped_bytes;
    build_lattice();
    collect(round % 2 ? WGC_MAJOR : WGC_MINOR);
    check_lattice();
    helped_rounds += stats().helped_bytes > helped_before;
  }
  raise_flag(&is_over);
  for (size_t i = 0; i < HELPERS; i++) join_helper(helpers[i]);
  assert_true(helped_rounds > 0);
}

HEAP_TEST(helpers_keep_shared_objects_shared, .verify = true, .poison = true) {
  collect_lattices_in_company();
}

HEAP_TEST(so_they_do_when_everything_moves, .stress_bytes = 64 * MEGABYTE, .verify = true,
          .poison = true) {
  collect_lattices_in_company();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_block_has_one_holder_until_its_claim_lapses),
      cmocka_unit_test(mail_is_delivered_or_comes_back),
      cmocka_unit_test(helpers_keep_shared_objects_shared),
      cmocka_unit_test(so_they_do_when_everything_moves),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
