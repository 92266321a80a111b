// pool.h: the threads that run branches and actors, and how they find work, sleep and wake.
//
// Worker 0 is main's thread. The others start when there is first something to steal. A thread
// that looks for work is in no heap, or is parked, so the collector never waits for it.
//
// A library has no `main`, so its worker 0 is like the rest. After those come the guests, the
// threads of C that call it. They are stolen from, but never look for other work than their own.
#ifndef WITHY_RUNTIME_POOL_H
#define WITHY_RUNTIME_POOL_H
#include "actors/run_queue.h"
#include "deque.h"
#include "platform.h"
#include <semaphore.h>

struct wy_worker {
  _Alignas(WY_CACHE_LINE) wy_deque deque;
  sem_t join_bell;
  atomic_bool naps_at_join;
  _Alignas(WY_CACHE_LINE) wy_run_queue runnable;
  _Alignas(WY_CACHE_LINE) sem_t alarm; // whoever posts it has counted the sleeper as searching
  atomic_bool is_asleep;
  const wy_actor *_Atomic awaited_receiver; // whose mailbox it is waiting to see drained
  atomic_bool waits_for_mail;               // a guest, on `alarm`

  // The rest is the worker's own.
  wy_actor *guest;       // the actor that a thread of C counts as, or null
  const wy_theft *theft; // the innermost stolen branch that it is running, or null
  uint32_t open_forks;   // published ones on its stack
  uint64_t paid_up_at;   // when its recent offers would have been made at the sustainable rate
  uint64_t random_state;
  uint32_t floods;                // how often a sender has given way
  uint32_t turns, watched_worker; // another queue is looked at now and then, in case it is stuck
  uint64_t watched_stamp;
};

extern _Thread_local wy_worker *wy_own_worker;

// False if there is no memory for it.
bool wy_pool_create(void);
// Makes the caller worker 0.
void wy_pool_enter_main(void);
// Null if there are too many. One call at a time.
wy_worker *wy_pool_add_guest(void);
// Makes the caller that worker.
void wy_pool_enter(wy_worker *worker);
// For a guest that is in no heap. Returns when it has mail, and runs the actors that it has
// scheduled meanwhile.
void wy_pool_wait_for_mail(wy_worker *worker);
// After a message to an actor that may be a guest.
void wy_pool_wake_guest(const wy_actor *actor);
// False if the system refuses a thread.
bool wy_pool_start_stand_in(void);
// Whether there has yet been work for a second thread.
bool wy_pool_is_started(void);
// True of an actor that may wait for standard input. Its turn must never run on top of another's,
// or on `main`'s thread, which would have to wait too. So it is in no worker's queue.
bool wy_pool_keeps_apart(const wy_actor *actor);
// Tells the pool that a deque is no longer empty.
void wy_pool_announce_work(void);
// A safepoint. Returns when the stolen `task` is done, and runs its descendants meanwhile.
void wy_pool_join(wy_worker *worker, const wy_task *task);
// Gives a claimed actor a turn, on this thread unless another steals it.
void wy_pool_schedule(wy_actor *actor);
// For a thread that is in no heap. Runs one turn or one stolen branch, and waits for it if need be.
// Main's thread also returns when `main` has mail, and gives false once nothing is pending.
bool wy_pool_work_once(wy_worker *worker);
// For a busy worker. Timers and unanswered calls keep the program going.
void wy_pool_count_calls(int64_t change);
// The same for the kinds of signal that are awaited, until wy_pool_ignore_signals.
void wy_pool_count_signals(int64_t change);
void wy_pool_ignore_signals(void);
// For a busy worker, between turns. Looks at the event loop if nobody has for a while.
void wy_pool_glance_at_events(wy_worker *worker);
// After a message to `main`.
void wy_pool_wake_main(void);
// A number below `bound`, from the worker's own sequence.
uint32_t wy_pool_random(wy_worker *worker, uint32_t bound);

#endif
