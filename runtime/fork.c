// A thread publishes a fork only while it has few branches on offer. In a recursion those are the
// outermost, and so the largest. All other forks are plain calls in the emitted code.
#include "fork.h"
#include "landing.h"
#include "pool.h"
#include "process.h"
#include <sched.h>
#include <unistd.h>

enum {
  BASE_OFFERS = 4,
  TICKS_PER_OFFER = 1 << 13,        // the sustainable rate: some forty times what an offer costs
  MAX_DEBT = 128 * TICKS_PER_OFFER, // allows a burst
  MAX_OPEN_FORKS = 1 << 17,         // a published fork takes more stack than a plain call
  PANIC_POLL_US = 500,
};

// Counts one more offer, and says how far ahead of the sustainable rate the worker is.
static uint64_t charge_for_offer(wy_worker *worker) {
  uint64_t now = wy_platform_ticks();
  uint64_t debt = TICKS_PER_OFFER + (worker->paid_up_at > now ? worker->paid_up_at - now : 0);
  if (debt > MAX_DEBT) debt = MAX_DEBT;
  worker->paid_up_at = now + debt;
  return debt;
}

// Each doubling of the threads allows one more branch on offer. With a limit of k, a recursion of
// depth d publishes about d^k forks, which is most of them if it is shallow. So the limit falls
// while offers come fast. It stays above zero, since the very next fork may be a large one.
static uint32_t choose_offer_limit(wy_worker *worker) {
  const wy_settings *settings = &wy_process.settings;
  if (settings->thread_count == 1 || worker->open_forks >= MAX_OPEN_FORKS) return 0;
  uint32_t most = BASE_OFFERS + (uint32_t)(31 - __builtin_clz(settings->thread_count));
  if (settings->seed) return 1 + wy_pool_random(worker, most);
  return most - (uint32_t)((most - 1) * charge_for_offer(worker) / MAX_DEBT);
}

// Counts turn atomic before the offer: a thief could start at any moment after it.
static bool publish(wy_worker *worker, wy_open_fork *fork) {
  for (uint32_t i = fork->next; i < fork->end; i++) fork->tasks[i]->is_done = false;
  wy_self.has_company = true;
  if (wy_process.settings.thread_count > 1) wy_actor_heap();
  wy_offer offer = wy_deque_offer(&worker->deque, fork, choose_offer_limit(worker));
  if (offer == WY_OFFER_FIRST) wy_pool_announce_work();
  wgc_poll(&wy_self.mutator);
  if (wy_process.settings.seed && wy_pool_random(worker, 16) == 0) sched_yield();
  return offer != WY_OFFER_REFUSED;
}

static void run_task(void *task) { ((wy_task *)task)->run(task); }

void wy_fork_run_branch(const wy_open_fork *fork, uint32_t index) {
  wy_task *task = fork->tasks[index];
  if (fork->is_guarded) {
    task->cause = wy_landing_guard(run_task, task);
  } else {
    task->run(task);
  }
}

// After a panic the forker starts no more branches, but must wait for those that were stolen.
static void run_and_join(wy_worker *worker, wy_open_fork *fork, uint32_t count) {
  uint32_t index = 0;
  bool has_failed = false;
  do {
    if (!has_failed) wy_fork_run_branch(fork, index);
    has_failed = has_failed || fork->tasks[index]->cause;
    index++;
  } while (index < count && wy_deque_take_back(&worker->deque, fork));
  for (; index < count; index++) {
    atomic_store_explicit(&fork->finished, index, memory_order_release);
    wy_pool_join(worker, fork->tasks[index]);
  }
}

static void throw_leftmost(wy_task *const *tasks, uint32_t count) {
  char *cause = NULL;
  for (uint32_t i = count; i-- > 0;) {
    if (!tasks[i]->cause) continue;
    free(cause);
    cause = tasks[i]->cause;
  }
  if (cause) wy_landing_throw(cause);
}

void wy_fork(wy_task *const *tasks, uint32_t count) {
  wy_worker *worker = wy_own_worker;
  bool had_company = wy_self.has_company;
  wy_open_fork fork = {.tasks = tasks,
                       .forker = worker,
                       .actor = wy_now.actor,
                       .is_guarded = wy_landing_is_open(),
                       .inside = worker->theft,
                       .next = 1,
                       .end = count};
  for (uint32_t i = 0; i < count; i++) tasks[i]->cause = NULL;
  // Were the actor watched from now on, a panic would jump away from branches that still run.
  wy_landing *landing = wy_now.landing;
  if (!fork.is_guarded) wy_now.landing = NULL;
  bool is_published = publish(worker, &fork);
  if (is_published) {
    worker->open_forks++;
    run_and_join(worker, &fork, count);
    if (worker->open_forks-- == MAX_OPEN_FORKS) {
      __atomic_store_n(&wy_self.fork_wanted, true, __ATOMIC_RELAXED);
    }
  }
  wy_self.has_company = had_company;
  wy_now.landing = landing;
  if (fork.is_guarded) throw_leftmost(tasks, count);
  for (uint32_t i = 0; !is_published && i < count; i++) tasks[i]->run(tasks[i]);
}

// A forker runs its own branches from the left, so only a stolen one can have any unfinished there.
static void wait_for_left_branches(void *argument) {
  const wy_worker *worker = argument;
  for (const wy_theft *theft = worker->theft; theft; theft = theft->fork->inside) {
    while (atomic_load_explicit(&theft->fork->finished, memory_order_acquire) < theft->index) {
      usleep(PANIC_POLL_US);
    }
  }
}

void wy_fork_wait_until_leftmost(void) {
  wy_worker *worker = wy_own_worker;
  if (worker && worker->theft) wgc_call_parked(&wy_self.mutator, wait_for_left_branches, worker);
}
