#include "pool.h"
#include "actors/home.h"
#include "actors/turn.h"
#include "attendance.h"
#include "fork.h"
#include "output.h"
#include "process.h"
#include "services.h"
#include "stand_ins.h"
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
  ACTOR_NAP_NS = 100 * 1000,
  MOST_STOLEN_ACTORS = 32,
  TURNS_PER_LOOK = 61,
  SEEDED_CHOICES = 8,
  MOST_GUESTS = 16384,
  SECOND_NS = 1000 * 1000 * 1000,
};

// One word counts the busy workers, the awaited signals and the pending calls, since each can turn
// into another.
enum { ONE_SIGNAL = 1 << 20, ONE_CALL = 1 << 24, SIGNAL_BITS = ONE_CALL - ONE_SIGNAL };

// Invariant: while a branch, an actor or a duty is on offer and a worker sleeps, some worker is
// searching. So only an offer to an empty deque or queue, with nobody searching, costs a system
// call.
//
// A worker is busy unless it is searching for work of any kind, and then its queue is empty. Only a
// busy worker or an event makes work, so with no `activity` the program is quiet for good. In a
// library the guests count as one worker that is always busy.
static struct {
  wy_worker *workers;
  _Atomic uint32_t count; // with the guests and the stand-ins
  uint32_t room;
  atomic_bool is_started;
  bool ignores_signals; // `main`'s own
  _Alignas(WY_CACHE_LINE) _Atomic uint32_t searching;
  _Atomic uint32_t sleeping;
  _Alignas(WY_CACHE_LINE) _Atomic uint64_t activity;
} pool = {.activity = 1};

// The actors that are kept apart. While there are any, they count as one busy worker.
static struct {
  _Alignas(WY_CACHE_LINE) wy_spin_lock lock;
  wy_run_queue queue;
} readers;

typedef struct {
  wy_worker *worker;
  const wy_task *awaited; // null for an idle worker
  bool saw_actors;        // that their own threads took in time
  // The result, of which there is none if the wait is over instead.
  wy_theft theft;
  wy_actor *actor;
} search;

_Thread_local wy_worker *wy_own_worker;

int64_t wy_thread_count(void) { return wy_process.settings.thread_count; }

// Null if there is no room.
static wy_worker *add_worker(void) {
  static wy_spin_lock lock;
  const wy_settings *settings = &wy_process.settings;
  wy_lock(&lock);
  wy_worker *worker = pool.count < pool.room ? &pool.workers[pool.count] : NULL;
  if (worker) {
    *worker = (wy_worker){.deque.lock = PTHREAD_MUTEX_INITIALIZER,
                          .random_state = settings->seed * settings->thread_count + pool.count};
    sem_init(&worker->join_bell, false, 0);
    sem_init(&worker->alarm, false, 0);
    pool.count++;
  }
  wy_unlock(&lock);
  return worker;
}

bool wy_pool_create(void) {
  pool.room = wy_process.settings.thread_count + WY_MOST_STAND_INS +
              (wy_process.is_library ? MOST_GUESTS : 0);
  pool.workers = aligned_alloc(WY_CACHE_LINE, pool.room * sizeof *pool.workers);
  if (!pool.workers) return false;
  while (pool.count < wy_process.settings.thread_count) add_worker();
  return true;
}

wy_worker *wy_pool_add_guest(void) { return add_worker(); }

// Knuth's linear congruential generator, of which only the high bits are good.
uint32_t wy_pool_random(wy_worker *worker, uint32_t bound) {
  worker->random_state = worker->random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((worker->random_state >> 32) * bound >> 32);
}

void wy_pool_enter(wy_worker *worker) {
  wy_own_worker = worker;
  worker->deque.owner = &wy_self;
  __atomic_store_n(&wy_self.fork_wanted, wy_process.settings.thread_count > 1, __ATOMIC_RELAXED);
}

void wy_pool_enter_main(void) { wy_pool_enter(&pool.workers[0]); }

static void spin(void) {
  for (int i = 0; i < PAUSES_PER_ROUND; i++) wy_platform_pause();
}

// Work that its owner takes back within a moment would cost more to steal than to run. A seeded
// run wants many schedules rather than speed.
static bool offers_lasting_work(wy_worker *thief, const _Atomic uint64_t *oldest_stamp) {
  uint64_t stamp = atomic_load_explicit(oldest_stamp, memory_order_relaxed);
  if (stamp == 0) return false;
  if (wy_process.settings.seed) return wy_pool_random(thief, 4) != 0;
  spin();
  return atomic_load_explicit(oldest_stamp, memory_order_relaxed) == stamp;
}

static bool is_done(const wy_task *task) {
  return task && __atomic_load_n(&task->is_done, __ATOMIC_SEQ_CST);
}

static bool is_quiet(void) {
  uint64_t ignored = pool.ignores_signals ? SIGNAL_BITS : 0;
  return (atomic_load(&pool.activity) & ~ignored) == 0;
}

static bool expects_events(void) { return atomic_load(&pool.activity) >= ONE_SIGNAL; }

static bool main_has_news(const wy_worker *worker) {
  return worker == pool.workers && (!wy_mailbox_is_empty(&wy_process.main->mailbox) || is_quiet());
}

static bool wake(wy_worker *worker) {
  if (!atomic_load(&worker->is_asleep) || !atomic_exchange(&worker->is_asleep, false)) return false;
  atomic_fetch_sub(&pool.sleeping, 1);
  atomic_fetch_add(&pool.searching, 1);
  sem_post(&worker->alarm);
  if (worker != wy_own_worker) wy_attendance_rouse(worker);
  return true;
}

void wy_pool_wake_main(void) { wake(pool.workers); }

static void wake_one_for_readers(void) {
  for (uint32_t i = 1; i < pool.count && !wake(&pool.workers[i]); i++) continue;
}

static void become_busy(void) { atomic_fetch_add(&pool.activity, 1); }

static void stop_being_busy(void) {
  if ((atomic_fetch_sub(&pool.activity, 1) & ~(uint64_t)SIGNAL_BITS) == 1) wy_pool_wake_main();
}

static bool has_a_reader_for(const wy_worker *worker) {
  return atomic_load(&readers.queue.oldest_stamp) && worker != pool.workers;
}

// The caller is then counted as busy once more, unless the result is null.
static wy_actor *take_reader(const wy_worker *worker) {
  if (WY_LIKELY(!has_a_reader_for(worker))) return NULL;
  wy_lock(&readers.lock);
  wy_actor *actor = wy_run_queue_take_oldest(&readers.queue, 0);
  if (wy_run_queue_length(&readers.queue) > 0) become_busy();
  wy_unlock(&readers.lock);
  return actor;
}

// For the attendant. Says whether the events gave it an actor to run.
static bool take_events(search *state, bool has_waited) {
  become_busy();
  wy_attendance_deliver(state->worker, has_waited);
  state->actor = wy_run_queue_take_oldest(&state->worker->runnable, 0);
  if (!state->actor) stop_being_busy();
  return state->actor;
}

static bool look_for_events(search *state) {
  return wy_attendance_take(state->worker) && take_events(state, false);
}

static bool steal_actors(search *state, wy_run_queue *victim) {
  size_t length = wy_run_queue_length(victim);
  state->saw_actors |= length > 0;
  if (length < 2 && !offers_lasting_work(state->worker, &victim->oldest_stamp)) return false;
  become_busy();
  state->actor = wy_run_queue_take_oldest(victim, 0);
  if (!state->actor) stop_being_busy();
  for (size_t taken = 1; state->actor && taken < length / 2 && taken < MOST_STOLEN_ACTORS;
       taken++) {
    wy_actor *more = wy_run_queue_take_oldest(victim, 0);
    if (more) wy_run_queue_push(&state->worker->runnable, more);
  }
  return state->actor;
}

// Says whether the search is over.
static bool search_once(search *state) {
  if (!state->awaited && (state->actor = take_reader(state->worker))) return true;
  uint32_t first = wy_pool_random(state->worker, pool.count);
  for (uint32_t i = 0; i < pool.count; i++) {
    if (state->awaited ? is_done(state->awaited) : main_has_news(state->worker)) return true;
    wy_worker *victim = &pool.workers[(first + i) % pool.count];
    bool may_steal_actors = !state->awaited && victim != wy_attendance_server();
    if (may_steal_actors && steal_actors(state, &victim->runnable)) return true;
    if (!offers_lasting_work(state->worker, &victim->deque.oldest_stamp)) continue;
    if (wy_deque_steal(&victim->deque, state->awaited, &state->theft)) return true;
  }
  return false;
}

static bool is_worth_spinning(void) {
  uint64_t busy = atomic_load(&pool.activity) % ONE_SIGNAL;
  return busy > (wy_attendance_server() ? 1 : 0);
}

// Yields now and then, since there may be more threads than cores.
static bool search_for_a_while(search *state) {
  for (int round = 1; round <= ROUNDS_BEFORE_SLEEP; round++) {
    if (search_once(state)) return true;
    if (round % ROUNDS_PER_YIELD == 1 && !state->awaited && expects_events()) {
      if (look_for_events(state)) return true;
      if (!is_worth_spinning()) return false;
    }
    spin();
    if (round % ROUNDS_PER_YIELD == 0) sched_yield();
  }
  return false;
}

static bool has_work_on_offer(void) {
  for (uint32_t i = 0; i < pool.count; i++) {
    const wy_worker *worker = &pool.workers[i];
    if (atomic_load(&worker->deque.oldest_stamp)) return true;
    if (atomic_load(&worker->runnable.oldest_stamp) && worker != wy_attendance_server())
      return true;
  }
  return wy_attendance_is_short_handed(expects_events());
}

static void ensure_a_searcher(void) {
  if (atomic_load(&pool.sleeping) == 0 || atomic_load(&pool.searching) > 0) return;
  for (uint32_t i = pool.count; i-- > 0;) {
    if (wake(&pool.workers[i])) return;
  }
}

static void stop_searching(void) {
  if (atomic_fetch_sub(&pool.searching, 1) == 1 && has_work_on_offer()) ensure_a_searcher();
}

// Says whether the search is over.
static bool sleep_until_woken(search *state) {
  wy_worker *worker = state->worker;
  wy_duty duty = wy_attendance_choose_duty(worker, expects_events());
  atomic_fetch_add(&pool.sleeping, 1);
  atomic_store(&worker->is_asleep, true);
  stop_searching();
  if (main_has_news(worker) || has_a_reader_for(worker)) wake(worker);
  if (!wy_attendance_sleep(worker, duty)) {
    wake(worker);
    while (sem_wait(&worker->alarm) != 0) continue; // interrupted by a signal
  }
  return duty == WY_DUTY_ATTEND && take_events(state, true);
}

// Actors that pass one message round are on offer all the time, and never worth stealing. The
// searcher then looks only now and then. It stays a searcher, so no sender has to wake it.
static bool search_between_naps(search *state) {
  while (state->saw_actors) {
    state->saw_actors = false;
    nanosleep(&(struct timespec){.tv_nsec = ACTOR_NAP_NS}, NULL);
    if (expects_events() && look_for_events(state)) return true;
    for (int round = 0; round < ROUNDS_PER_YIELD && !state->saw_actors; round++) {
      if (search_once(state)) return true;
      spin();
    }
  }
  return false;
}

static void search_while_idle(search *state) {
  atomic_fetch_add(&pool.searching, 1);
  while (!search_for_a_while(state) && !search_between_naps(state) && !sleep_until_woken(state))
    continue;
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

// A thread at a join is in the right heap already.
static WY_NOINLINE void run_branch(wy_worker *worker, const wy_theft *theft) {
  const wy_theft *outer = worker->theft;
  wy_stats_count_steal();
  worker->theft = theft;
  wy_fork_run_branch(theft->fork, theft->index);
  worker->theft = outer;
  wgc_publish_allocation(&wy_self.mutator);
}

// Publishes the branch's writes. From here on the task and its fork may be gone.
static void finish_branch(const wy_theft *theft) {
  wy_worker *forker = theft->fork->forker;
  __atomic_store_n(&theft->fork->tasks[theft->index]->is_done, true, __ATOMIC_SEQ_CST);
  if (atomic_exchange(&forker->naps_at_join, false)) sem_post(&forker->join_bell);
}

static void run_branch_as_guest(wy_worker *worker, const wy_theft *theft) {
  wy_context outer = wy_now;
  wy_now = (wy_context){.actor = theft->fork->actor};
  wy_self.has_company = true;
  wgc_attach(wy_now.actor->home->heap, &wy_self.mutator, __builtin_frame_address(0));
  run_branch(worker, theft);
  wgc_detach(&wy_self.mutator);
  wy_self.has_company = false;
  wy_now = outer;
  finish_branch(theft);
}

void wy_pool_join(wy_worker *worker, const wy_task *task) {
  while (!is_done(task)) {
    search state = {.worker = worker, .awaited = task};
    wgc_call_parked(&wy_self.mutator, search_at_join, &state);
    if (!state.theft.fork) continue;
    run_branch(worker, &state.theft);
    finish_branch(&state.theft);
  }
}

// A thread that is in one long turn gives its queue no attention, and the others may never be idle.
static wy_actor *take_neglected_actor(wy_worker *worker) {
  wy_run_queue *watched = &pool.workers[worker->watched_worker].runnable;
  uint64_t stamp = atomic_load_explicit(&watched->oldest_stamp, memory_order_relaxed);
  if (stamp != 0 && stamp == worker->watched_stamp) {
    wy_actor *neglected = wy_run_queue_take_oldest(watched, 0);
    worker->watched_stamp = atomic_load_explicit(&watched->oldest_stamp, memory_order_relaxed);
    return neglected;
  }
  worker->watched_worker = (worker->watched_worker + 1) % pool.count;
  watched = &pool.workers[worker->watched_worker].runnable;
  worker->watched_stamp = atomic_load_explicit(&watched->oldest_stamp, memory_order_relaxed);
  return NULL;
}

static wy_actor *next_own_actor(wy_worker *worker) {
  wy_actor *reader = ++worker->turns % 2 ? take_reader(worker) : NULL;
  if (reader) {
    stop_being_busy();
    return reader;
  }
  wy_actor *neglected = worker->turns % TURNS_PER_LOOK == 0 ? take_neglected_actor(worker) : NULL;
  if (neglected) return neglected;
  uint32_t skipped = wy_process.settings.seed ? wy_pool_random(worker, SEEDED_CHOICES) : 0;
  bool is_short = skipped >= wy_run_queue_length(&worker->runnable);
  return wy_run_queue_take_oldest(&worker->runnable, is_short ? skipped % 2 : skipped);
}

// A thief of a branch may turn busy late, since its forker is busy until the join.
static void find_work(search *state) {
  search_while_idle(state);
  if (!state->actor) become_busy();
}

static void run_found(search *state) {
  if (state->actor) wy_turn_run(state->actor);
  if (state->theft.fork) run_branch_as_guest(state->worker, &state->theft);
}

void wy_pool_glance_at_events(wy_worker *worker) {
  if (!wy_attendance_take_if_neglected(worker)) return;
  wy_attendance_deliver(worker, false);
  if (wy_attendance_is_short_handed(expects_events())) wy_pool_announce_work();
}

bool wy_pool_work_once(wy_worker *worker) {
  wy_pool_glance_at_events(worker);
  search state = {.worker = worker, .actor = next_own_actor(worker)};
  if (!state.actor) {
    // What has been printed should not wait as long as an event may.
    if (expects_events()) wy_output_flush_unless_busy();
    stop_being_busy();
    find_work(&state);
  }
  run_found(&state);
  return state.actor || state.theft.fork || !wy_mailbox_is_empty(&wy_process.main->mailbox);
}

// Sequentially consistent: either this sees the mail, or its sender sees the wait.
void wy_pool_wait_for_mail(wy_worker *worker) {
  const wy_mailbox *mailbox = &worker->guest->mailbox;
  while (wy_mailbox_is_empty(mailbox)) {
    wy_actor *actor = wy_run_queue_take_oldest(&worker->runnable, 0);
    if (actor) {
      wy_turn_run(actor);
      continue;
    }
    atomic_store(&worker->waits_for_mail, true);
    if (!wy_mailbox_is_empty(mailbox) && atomic_exchange(&worker->waits_for_mail, false)) return;
    while (sem_wait(&worker->alarm) != 0) continue; // interrupted by a signal
  }
}

// A guest is its thread's actor for life, and so always has a runner.
void wy_pool_wake_guest(const wy_actor *actor) {
  wy_worker *runner = atomic_load(&actor->runner);
  if (runner && atomic_load(&runner->waits_for_mail) &&
      atomic_exchange(&runner->waits_for_mail, false)) {
    sem_post(&runner->alarm);
  }
}

static void begin_work(wy_worker *worker) {
  search first = {.worker = worker};
  find_work(&first);
  run_found(&first);
}

static void work(void *worker) {
  wy_pool_enter(worker);
  begin_work(worker);
  for (;;) wy_pool_work_once(worker);
}

// It may have been woken for work that it now leaves to the others.
static void stand_in(void *argument) {
  wy_worker *worker = argument;
  wy_pool_enter(worker);
  for (;; wy_stand_in_rest()) {
    begin_work(worker);
    while (wy_run_queue_length(&worker->runnable) > 0 || !wy_stand_in_resign())
      wy_pool_work_once(worker);
    if (has_a_reader_for(worker)) wake_one_for_readers();
    stop_being_busy();
    if (has_work_on_offer()) ensure_a_searcher();
  }
}

bool wy_pool_start_stand_in(void) {
  wy_worker *worker = add_worker();
  pthread_t thread;
  if (!worker || wy_thread_start(&thread, stand_in, worker) != 0) return false;
  pthread_detach(thread);
  return true;
}

bool wy_pool_is_started(void) { return atomic_load(&pool.is_started); }

// If the system refuses a thread, the program runs on those that it has.
static void start_workers(void) {
  for (uint32_t i = wy_process.is_library ? 0 : 1; i < wy_process.settings.thread_count; i++) {
    pthread_t thread;
    if (wy_thread_start(&thread, work, &pool.workers[i]) != 0) return;
    pthread_detach(thread);
  }
}

void wy_pool_announce_work(void) {
  if (atomic_load(&pool.is_started) || atomic_exchange(&pool.is_started, true)) {
    ensure_a_searcher();
  } else {
    start_workers();
  }
}

bool wy_pool_keeps_apart(const wy_actor *actor) {
  return WY_UNLIKELY(actor->type->reads_input) && wy_stand_ins_are_allowed();
}

// Sequentially consistent: a worker that goes to sleep either sees the actor, or is seen asleep.
static WY_NOINLINE void schedule_apart(wy_actor *actor) {
  wy_lock(&readers.lock);
  if (wy_run_queue_push(&readers.queue, actor)) become_busy();
  wy_unlock(&readers.lock);
  if (!wy_pool_is_started()) wy_pool_announce_work();
  if (wy_process.settings.thread_count == 1) wy_stand_ins_keep_one();
  wake_one_for_readers();
}

void wy_pool_schedule(wy_actor *actor) {
  if (wy_pool_keeps_apart(actor)) {
    schedule_apart(actor);
    return;
  }
  wy_worker *worker = wy_own_worker;
  if (wy_run_queue_push(&worker->runnable, actor) && worker != wy_attendance_server())
    wy_pool_announce_work();
}

static void count_expected(int64_t change) {
  bool is_first = atomic_fetch_add(&pool.activity, (uint64_t)change) < ONE_SIGNAL;
  if (is_first && wy_attendance_is_short_handed(true)) wy_pool_announce_work();
}

void wy_pool_count_calls(int64_t change) { count_expected(change * ONE_CALL); }

void wy_pool_count_signals(int64_t change) { count_expected(change * ONE_SIGNAL); }

void wy_pool_ignore_signals(void) { pool.ignores_signals = true; }
