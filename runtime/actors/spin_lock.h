// spin_lock.h: a lock of one byte, for what is held for a few instructions.
#ifndef WITHY_RUNTIME_SPIN_LOCK_H
#define WITHY_RUNTIME_SPIN_LOCK_H
#include "platform.h"
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

typedef atomic_bool wy_spin_lock;

// Yields now and then, since the holder may have no core.
static inline void wy_lock(wy_spin_lock *lock) {
  while (atomic_exchange_explicit(lock, true, memory_order_acquire)) {
    for (unsigned spins = 1; atomic_load_explicit(lock, memory_order_relaxed); spins++) {
      wy_platform_pause();
      if (spins % 64 == 0) sched_yield();
    }
  }
}

static inline void wy_unlock(wy_spin_lock *lock) {
  atomic_store_explicit(lock, false, memory_order_release);
}

#endif
