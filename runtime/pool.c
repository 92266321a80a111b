#include "pool.h"
#include "process.h"
#include "services.h"
#include "stats.h"
#include "thread.h"
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
  PAUSES_PER_ROUND = 48, // a microsecond or two
  ROUNDS_PER_YIELD = 8,
  ROUNDS_BEFORE_SLEEP = 64,
  SHORTEST_NAP_NS = 50 * 1000,
  LONGEST_NAP_NS = 1600 * 1000,
  SECOND_NS = 1000 * 1000 * 1000,
};

// Invariant: while a branch is on offer and a worker sleeps, some worker is searching. So only an
// offer to an empty deque, with nobody searching, costs a system call.
static struct {
  wy_worker *workers;
  uint32_t count;
  bool is_started;
  _Alignas(WY_CACHE_LINE) _Atomic uint32_t searching;
  _Atomic uint32_t sleeping;
  sem_t alarm; // whoever posts it has already counted the sleeper as searching
} pool;

typedef struct {
  wy_worker *worker;
  const wy_task *awaited; // null for an idle worker
  wy_theft theft;         // the result; with no fork if `awaited` is done
} search;

_Thread_local wy_worker *wy_own_worker;

int64_t wy_thread_count(void) { return pool.count; }

bool wy_pool_create(void) {
  pool.count = wy_process.settings.thread_count;
  pool.workers = aligned_alloc(WY_CACHE_LINE, pool.count * sizeof *pool.workers);
  if (!pool.workers) return false;
  sem_init(&pool.alarm, false, 0);
  for (uint32_t i = 0; i < pool.count; i++) {
    wy_worker *worker = &pool.workers[i];
    *worker = (wy_worker){.deque.lock = PTHREAD_MUTEX_INITIALIZER,
                          .random_state = wy_process.settings.seed * pool.count + i};
    sem_init(&worker->join_bell, false, 0);
  }
  return true;
}

// Knuth's linear congruential generator, of which only the high bits are good.
uint32_t wy_pool_random(wy_worker *worker, uint32_t bound) {
  worker->random_state = worker->random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((worker->random_state >> 32) * bound >> 32);
}

static void become(wy_worker *worker) {
  wy_own_worker = worker;
  worker->deque.owner = &wy_self;
  __atomic_store_n(&wy_self.fork_wanted, pool.count > 1, __ATOMIC_RELAXED);
}

void wy_pool_enter_main(void) { become(&pool.workers[0]); }

static void spin(void) {
  for (int i = 0; i < PAUSES_PER_ROUND; i++) wy_platform_pause();
}

// A branch that its owner takes back within a moment would cost more to steal than to run. A seeded
// run wants many schedules rather than speed.
static bool offers_lasting_work(wy_worker *thief, wy_deque *deque) {
  uint64_t stamp = atomic_load_explicit(&deque->oldest_stamp, memory_order_relaxed);
  if (stamp == 0) return false;
  if (wy_process.settings.seed) return wy_pool_random(thief, 4) != 0;
  spin();
  return atomic_load_explicit(&deque->oldest_stamp, memory_order_relaxed) == stamp;
}

static bool is_done(const wy_task *task) {
  return task && __atomic_load_n(&task->is_done, __ATOMIC_SEQ_CST);
}

// Says whether the search is over.
static bool search_once(search *state) {
  uint32_t first = wy_pool_random(state->worker, pool.count);
  for (uint32_t i = 0; i < pool.count; i++) {
    if (is_done(state->awaited)) return true;
    wy_deque *deque = &pool.workers[(first + i) % pool.count].deque;
    if (!offers_lasting_work(state->worker, deque)) continue;
    if (wy_deque_steal(deque, state->awaited, &state->theft)) return true;
  }
  return false;
}

// Yields now and then, since there may be more threads than cores.
static bool search_for_a_while(search *state) {
  for (int round = 1; round <= ROUNDS_BEFORE_SLEEP; round++) {
    if (search_once(state)) return true;
    spin();
    if (round % ROUNDS_PER_YIELD == 0) sched_yield();
  }
  return false;
}

static bool has_work_on_offer(void) {
  for (uint32_t i = 0; i < pool.count; i++) {
    if (atomic_load(&pool.workers[i].deque.oldest_stamp) != 0) return true;
  }
  return false;
}

static void ensure_a_searcher(void) {
  uint32_t sleeping = atomic_load(&pool.sleeping);
  while (sleeping > 0 && atomic_load(&pool.searching) == 0) {
    if (atomic_compare_exchange_weak(&pool.sleeping, &sleeping, sleeping - 1)) {
      atomic_fetch_add(&pool.searching, 1);
      sem_post(&pool.alarm);
      return;
    }
  }
}

static void stop_searching(void) {
  if (atomic_fetch_sub(&pool.searching, 1) == 1 && has_work_on_offer()) ensure_a_searcher();
}

static void search_while_idle(void *argument) {
  atomic_fetch_add(&pool.searching, 1);
  while (!search_for_a_while(argument)) {
    atomic_fetch_add(&pool.sleeping, 1);
    stop_searching();
    while (sem_wait(&pool.alarm) != 0) continue; // interrupted by a signal
  }
  stop_searching();
}

// Sequentially consistent: either this sees `awaited` done, or its thief sees the nap.
static void nap(wy_worker *worker, const wy_task *awaited, long nanoseconds) {
  struct timespec deadline;
  clock_gettime(CLOCK_MONOTONIC, &deadline);
  deadline.tv_sec += (deadline.tv_nsec + nanoseconds) / SECOND_NS;
  deadline.tv_nsec = (deadline.tv_nsec + nanoseconds) % SECOND_NS;
  atomic_store(&worker->naps_at_join, true);
  if (!is_done(awaited)) sem_clockwait(&worker->join_bell, CLOCK_MONOTONIC, &deadline);
  atomic_store(&worker->naps_at_join, false);
}

// The end of the awaited branch rings the bell. Offers do not, since few would suit: a thread at a
// join looks for them between naps.
static void search_at_join(void *argument) {
  search *state = argument;
  if (search_for_a_while(state)) return;
  long nanoseconds = SHORTEST_NAP_NS;
  do {
    nap(state->worker, state->awaited, nanoseconds);
    if (nanoseconds < LONGEST_NAP_NS) nanoseconds *= 2;
  } while (!search_once(state));
}

static void run_stolen(wy_worker *worker, const wy_theft *theft) {
  wy_task *task = theft->fork->tasks[theft->index];
  wy_worker *forker = theft->fork->forker;
  const wy_theft *outer = worker->theft;
  wy_stats_count_steal();
  worker->theft = theft;
  task->run(task);
  worker->theft = outer;
  wgc_publish_allocation(&wy_self.mutator);
  // Publishes the branch's writes. From here on the task and its fork may be gone.
  __atomic_store_n(&task->is_done, true, __ATOMIC_SEQ_CST);
  if (atomic_exchange(&forker->naps_at_join, false)) sem_post(&forker->join_bell);
}

void wy_pool_join(wy_worker *worker, const wy_task *task) {
  while (!is_done(task)) {
    search state = {.worker = worker, .awaited = task};
    wgc_call_parked(&wy_self.mutator, search_at_join, &state);
    if (state.theft.fork) run_stolen(worker, &state.theft);
  }
}

static void work(void *worker) {
  become(worker);
  wy_self.has_company = true;
  for (;;) {
    search state = {.worker = worker};
    wgc_call_parked(&wy_self.mutator, search_while_idle, &state);
    run_stolen(worker, &state.theft);
  }
}

// If the system refuses a thread, the program runs on those that it has.
static void start_workers(void *unused) {
  (void)unused;
  for (uint32_t i = 1; i < pool.count; i++) {
    pthread_t thread;
    if (wy_thread_start(&thread, work, &pool.workers[i]) != 0) return;
    pthread_detach(thread);
  }
}

void wy_pool_announce_work(void) {
  if (pool.is_started) {
    ensure_a_searcher();
  } else {
    pool.is_started = true;
    wgc_call_parked(&wy_self.mutator, start_workers, NULL);
  }
}
