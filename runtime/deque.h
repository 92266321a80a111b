// deque.h: the branches that one thread has on offer.
//
// The owner takes its branches back newest first and left to right. Thieves take the oldest, right
// to left. So the owner runs a prefix of each fork, and its deque is empty when it has to wait.
// Few forks are ever published, so a plain lock costs nothing that shows, and it lets a thief look
// at a branch before it takes it.
#ifndef WITHY_RUNTIME_DEQUE_H
#define WITHY_RUNTIME_DEQUE_H
#include "withy_runtime.h"
#include <pthread.h>
#include <stdatomic.h>

enum { WY_DEQUE_CAPACITY = 32 };

typedef struct wy_worker wy_worker;
typedef struct wy_open_fork wy_open_fork;

// A stolen branch. It lives on the thief's stack while the branch runs.
typedef struct {
  wy_open_fork *fork;
  uint32_t index;
} wy_theft;

// A published fork. It lives on the forker's stack until the join.
struct wy_open_fork {
  wy_task *const *tasks;
  wy_worker *forker;
  struct wy_actor *actor;    // in whose heap the branches run
  bool is_guarded;           // a panic is to end only that actor
  const wy_theft *inside;    // the innermost stolen branch around this fork, or null
  uint32_t next, end;        // the branches on offer; under the deque's lock
  _Atomic uint32_t finished; // the forker knows that all before this index are done
};

typedef struct {
  // Changes whenever another fork becomes the oldest, and is 0 when there is none. Thieves watch it
  // with no lock.
  _Atomic uint64_t oldest_stamp;
  pthread_mutex_t lock;
  wy_thread *owner;
  uint64_t stamps;
  uint32_t offered, limit; // of branches, not forks
  uint32_t oldest, count;
  wy_open_fork *forks[WY_DEQUE_CAPACITY];
} wy_deque;

typedef enum { WY_OFFER_REFUSED, WY_OFFER_ADDED, WY_OFFER_FIRST } wy_offer;

// The calls below keep the owner's `fork_wanted` raised while the deque is under its limit.

// Sets the limit, and refuses if it is already reached. It may lower the flag, which the collector
// raises too, so the owner must poll afterwards.
wy_offer wy_deque_offer(wy_deque *deque, wy_open_fork *fork, uint32_t limit);
// Claims the next branch of `fork` for the owner. False if thieves have all the rest.
bool wy_deque_take_back(wy_deque *deque, wy_open_fork *fork);
// Takes the oldest branch, provided that `awaited` is null or an ancestor of it.
bool wy_deque_steal(wy_deque *deque, const wy_task *awaited, wy_theft *theft);

#endif
