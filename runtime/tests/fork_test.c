// Forks, written as the compiler emits them.
#include "client.h"
#include <sched.h>
#include <stdatomic.h>
#include <time.h>

typedef int64_t (*branch)(int64_t argument);

typedef struct {
  wy_task task;
  branch function;
  int64_t argument, result; // a reference too is seen here, as in any word of the stack
} frame;

static _Thread_local int64_t offered_forks;

static void run_frame(wy_task *task) {
  frame *call = (frame *)task;
  call->result = call->function(call->argument);
}

static frame frame_of(branch function, int64_t argument) {
  return (frame){.task.run = run_frame, .function = function, .argument = argument};
}

static void fork_two(frame *left, frame *right) {
  if (wy_fork_wanted()) {
    offered_forks++;
    wy_fork((wy_task *const[]){&left->task, &right->task}, 2);
  } else {
    run_frame(&left->task);
    run_frame(&right->task);
  }
}

static int64_t sum_of_fork(frame left, frame right) {
  fork_two(&left, &right);
  return left.result + right.result;
}

static void run_in_every_lane(void (*entry)(void)) {
  RUN(0, entry, "WITHY_THREADS=1");
  RUN(0, entry, "WITHY_THREADS=2");
  RUN(0, entry, "WITHY_THREADS=8");
  RUN(0, entry, "WITHY_THREADS=4 WITHY_SEED=1 WITHY_GC_STRESS=65536 WITHY_GC_VERIFY=1");
  RUN(0, entry, "WITHY_THREADS=3 WITHY_SEED=2 WITHY_GC_STRESS=32768 WITHY_POISON=1");
}

static int64_t count_leaves(int64_t depth) {
  if (depth == 0) return 1;
  return sum_of_fork(frame_of(count_leaves, depth - 1), frame_of(count_leaves, depth - 1));
}

static void count_many_leaves(void) {
  EXPECT(count_leaves(22) == 1 << 22);
  EXPECT(offered_forks < (wy_thread_count() == 1 ? 1 : (1 << 22) / 100));
}

static void few_forks_are_offered(void **state) {
  (void)state;
  RUN(0, count_many_leaves, "WITHY_THREADS=1");
  RUN(0, count_many_leaves, "WITHY_THREADS=2");
}

static int64_t build_tree(int64_t depth) {
  if (depth == 0) return 0;
  frame left = frame_of(build_tree, depth - 1);
  frame right = left;
  fork_two(&left, &right);
  return (int64_t)client_node((wy_ref)left.result, (wy_ref)right.result, 1);
}

static int64_t weigh_tree(int64_t tree) {
  if (!tree) return 0;
  return WY_AT(int64_t, tree, NODE_VALUE) +
         sum_of_fork(frame_of(weigh_tree, WY_AT(int64_t, tree, NODE_LEFT)),
                     frame_of(weigh_tree, WY_AT(int64_t, tree, NODE_RIGHT)));
}

static void build_and_weigh(void) {
  for (int i = 0; i < 4; i++) EXPECT(weigh_tree(build_tree(13)) == (1 << 13) - 1);
  EXPECT(wy_allocated_bytes() == 4 * ((1 << 13) - 1) * NODE_SIZE);
}

static void branches_share_the_heap(void **state) {
  (void)state;
  run_in_every_lane(build_and_weigh);
}

static void fork_fifty_ways(void) {
  for (int round = 0; round < 20; round++) {
    frame frames[50];
    wy_task *tasks[50];
    for (int i = 0; i < 50; i++) {
      frames[i] = frame_of(count_leaves, i % 10);
      tasks[i] = &frames[i].task;
    }
    wy_fork(tasks, 50);
    for (int i = 0; i < 50; i++) EXPECT(frames[i].result == 1 << i % 10);
  }
}

static void a_fork_may_be_wide(void **state) {
  (void)state;
  run_in_every_lane(fork_fifty_ways);
}

static int64_t count_spine(int64_t length) {
  if (length == 0) return 0;
  return sum_of_fork(frame_of(count_leaves, 0), frame_of(count_spine, length - 1));
}

static void count_long_spines(void) {
  for (int i = 0; i < 2; i++) {
    offered_forks = 0;
    EXPECT(count_spine(400000) == 400000);
    EXPECT(offered_forks > 0 && offered_forks < 140000);
  }
}

static void open_forks_are_bounded(void **state) {
  (void)state;
  RUN(0, count_long_spines, "WITHY_THREADS=2");
}

// The tests below force their schedules: a branch waits for a signal that another one gives.
static atomic_int signals;

static int64_t give_signal(int64_t result) {
  signals++;
  return result;
}

static void spin_until_signals(void *count) {
  while (signals < *(int64_t *)count) sched_yield();
}

static int64_t await_signals(int64_t count) {
  wgc_call_parked(&wy_self.mutator, spin_until_signals, &count);
  return 0;
}

static void meet_after_pauses(void) {
  for (int64_t i = 1; i <= 20; i++) {
    nanosleep(&(struct timespec){.tv_nsec = i * 100000}, NULL);
    EXPECT(sum_of_fork(frame_of(await_signals, i), frame_of(give_signal, 7)) == 7);
  }
}

static void sleeping_workers_wake_for_work(void **state) {
  (void)state;
  assert_int_equal(client_stat(RUN(0, meet_after_pauses, "WITHY_THREADS=3"), "steals"), 20);
}

static int64_t signal_then_need_help(int64_t unused) {
  give_signal(unused);
  return sum_of_fork(frame_of(await_signals, 2), frame_of(give_signal, 7));
}

static void be_needed_at_the_join(void) {
  EXPECT(sum_of_fork(frame_of(await_signals, 1), frame_of(signal_then_need_help, 0)) == 7);
}

static void a_thread_at_a_join_helps(void **state) {
  (void)state;
  RUN(0, be_needed_at_the_join, "WITHY_THREADS=2");
}

static int64_t juggle_counts(int64_t buffer) {
  await_signals(give_signal(2));
  for (int i = 0; i < 200000; i++) {
    wy_retain((wy_ref)buffer);
    wy_release((wy_ref)buffer);
  }
  return 0;
}

static void juggle_on_two_threads(void) {
  wy_ref buffer = wy_buffer_new(KIND_WORDS, 1, true, 0);
  for (int i = 0; i < 100; i++) wy_retain(buffer);
  frame juggler = frame_of(juggle_counts, (int64_t)buffer);
  sum_of_fork(juggler, juggler);
  EXPECT(wy_header(buffer)->client_count == 100 && !wy_self.has_company);
}

static void no_count_is_lost(void **state) {
  (void)state;
  RUN(0, juggle_on_two_threads, "WITHY_THREADS=2");
}

static int64_t fork_until_signals(int64_t count) {
  give_signal(0);
  while (signals < count) count_leaves(8);
  return 0;
}

static int64_t collect_between_signals(int64_t count) {
  await_signals(count);
  wy_collect();
  return give_signal(0);
}

static void collect_beside_forks(void) {
  sum_of_fork(frame_of(collect_between_signals, 1), frame_of(fork_until_signals, 2));
}

static void a_fork_polls_the_collector(void **state) {
  (void)state;
  RUN(0, collect_beside_forks, "WITHY_THREADS=2");
}

static int64_t signal_and_panic(int64_t unused) {
  give_signal(unused);
  wy_panic(0, "right");
}

static int64_t collect_and_panic(int64_t count) {
  collect_between_signals(count);
  wy_panic(0, "left");
}

static int64_t never_end(int64_t unused) { return fork_until_signals(INT64_MAX + unused); }

static void panic_right_first(void) {
  sum_of_fork(frame_of(collect_and_panic, 1), frame_of(signal_and_panic, 0));
}

static void panic_between_slow_and_endless(void) {
  frame slow = frame_of(await_signals, 2);
  frame failing = frame_of(signal_and_panic, 0);
  frame endless = frame_of(never_end, 0);
  wy_fork((wy_task *const[]){&slow.task, &failing.task, &endless.task}, 3);
}

static void the_leftmost_panic_wins(void **state) {
  (void)state;
  assert_string_equal(RUN(101, panic_right_first, "WITHY_THREADS=2")->errors, "panic: left\n");
  assert_string_equal(RUN(101, panic_between_slow_and_endless, "WITHY_THREADS=3")->errors,
                      "panic: right\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(few_forks_are_offered),
      cmocka_unit_test(branches_share_the_heap),
      cmocka_unit_test(a_fork_may_be_wide),
      cmocka_unit_test(open_forks_are_bounded),
      cmocka_unit_test(sleeping_workers_wake_for_work),
      cmocka_unit_test(a_thread_at_a_join_helps),
      cmocka_unit_test(no_count_is_lost),
      cmocka_unit_test(a_fork_polls_the_collector),
      cmocka_unit_test(the_leftmost_panic_wins),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
