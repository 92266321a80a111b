#include "deque.h"

// A lopsided recursion makes chains of thefts very long. A distant ancestor counts as none.
enum { MAX_GENERATIONS = 64 };

static void raise_wanted(wy_deque *deque) {
  __atomic_store_n(&deque->owner->fork_wanted, true, __ATOMIC_RELAXED);
}

// Sequentially consistent, so that the owner's next poll sees any request whose flag this erases.
static void lower_wanted(wy_deque *deque) {
  __atomic_store_n(&deque->owner->fork_wanted, false, __ATOMIC_SEQ_CST);
}

// Sequentially consistent: a worker that goes to sleep either sees the stamp, or is seen asleep.
static void stamp_oldest(wy_deque *deque) {
  atomic_store(&deque->oldest_stamp, deque->count > 0 ? ++deque->stamps : 0);
}

wy_offer wy_deque_offer(wy_deque *deque, wy_open_fork *fork, uint32_t limit) {
  wy_offer offer = WY_OFFER_REFUSED;
  pthread_mutex_lock(&deque->lock);
  deque->limit = limit;
  if (deque->offered < limit) {
    deque->forks[(deque->oldest + deque->count++) % WY_DEQUE_CAPACITY] = fork;
    deque->offered += fork->end - fork->next;
    offer = deque->count == 1 ? WY_OFFER_FIRST : WY_OFFER_ADDED;
    if (offer == WY_OFFER_FIRST) stamp_oldest(deque);
  }
  if (deque->offered >= limit) lower_wanted(deque);
  pthread_mutex_unlock(&deque->lock);
  return offer;
}

bool wy_deque_take_back(wy_deque *deque, wy_open_fork *fork) {
  pthread_mutex_lock(&deque->lock);
  bool is_left = fork->next < fork->end;
  if (is_left) {
    fork->next++;
    deque->offered--;
    if (fork->next == fork->end && --deque->count == 0) stamp_oldest(deque);
  }
  if (deque->offered < deque->limit) raise_wanted(deque);
  pthread_mutex_unlock(&deque->lock);
  return is_left;
}

// A fork on offer keeps all its ancestors from finishing, so the chain is safe to read.
static bool descends_from(const wy_open_fork *fork, const wy_task *ancestor) {
  const wy_theft *theft = fork->inside;
  for (int steps = 0; theft && steps < MAX_GENERATIONS; steps++) {
    if (theft->fork->tasks[theft->index] == ancestor) return true;
    theft = theft->fork->inside;
  }
  return false;
}

static void steal_from_oldest(wy_deque *deque, wy_theft *theft) {
  wy_open_fork *fork = deque->forks[deque->oldest];
  *theft = (wy_theft){.fork = fork, .index = --fork->end};
  deque->offered--;
  if (fork->next == fork->end) {
    deque->oldest = (deque->oldest + 1) % WY_DEQUE_CAPACITY;
    deque->count--;
    stamp_oldest(deque);
  }
  raise_wanted(deque);
}

bool wy_deque_steal(wy_deque *deque, const wy_task *awaited, wy_theft *theft) {
  if (pthread_mutex_trylock(&deque->lock) != 0) return false;
  bool may_steal =
      deque->count > 0 && (!awaited || descends_from(deque->forks[deque->oldest], awaited));
  if (may_steal) steal_from_oldest(deque, theft);
  pthread_mutex_unlock(&deque->lock);
  return may_steal;
}
