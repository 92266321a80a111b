#include "actors/housekeeping.h"
#include "actors/cycles.h"
#include "actors/home.h"
#include "process.h"

enum { SMALLEST_GROWTH = 16 << 20, FEWEST_NEW_ACTORS = 2048, SECOND_SEARCH_DIVISOR = 8 };

static _Atomic uint32_t round_number;
static atomic_bool is_at_work, owes_second_search;
// The least that there has been since the last time.
static _Atomic size_t least_bytes, least_actors;

uint32_t wy_housekeeping_round(void) {
  return atomic_load_explicit(&round_number, memory_order_relaxed);
}

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

// Threads that race here store values that are about as good as one another.
static size_t least_of(_Atomic size_t *least, size_t now) {
  size_t known = atomic_load_explicit(least, memory_order_relaxed);
  if (now >= known) return known;
  atomic_store_explicit(least, now, memory_order_relaxed);
  return now;
}

// Rounds come sooner as the limit nears.
static bool memory_has_grown(size_t bytes) {
  size_t least = least_of(&least_bytes, bytes);
  size_t limit = wy_process.heap_limit;
  size_t room = larger(limit > least ? (limit - least) / 2 : 0, limit / 16);
  return bytes - least > larger(least, SMALLEST_GROWTH) || bytes - least > room;
}

// A busy actor gives up its dead references only after the round has begun, too late for the first
// search. The cycles among those must not pass for live data, which would delay the next round.
static bool second_search_is_due(size_t bytes) {
  if (!atomic_load_explicit(&owes_second_search, memory_order_relaxed)) return false;
  size_t least = least_of(&least_bytes, bytes);
  return bytes - least > larger(least, SMALLEST_GROWTH) / SECOND_SEARCH_DIVISOR;
}

// A search for cycles looks at every slot, used or not.
static bool actors_have_multiplied(size_t actors) {
  size_t least = least_of(&least_actors, actors);
  return actors - least > larger(larger(least, FEWEST_NEW_ACTORS), wy_slab_node_slots() / 4);
}

// One thread at a time. Another that wants to finds the work being done.
static void clean(bool starts_round) {
  if (atomic_load_explicit(&is_at_work, memory_order_relaxed) || atomic_exchange(&is_at_work, true))
    return;
  if (starts_round) {
    atomic_fetch_add_explicit(&round_number, 1, memory_order_relaxed);
    wy_home_tidy_all();
  }
  wy_cycles_collect();
  atomic_store_explicit(&owes_second_search, starts_round, memory_order_relaxed);
  if (starts_round) atomic_store_explicit(&least_bytes, wy_home_all_bytes(), memory_order_relaxed);
  atomic_store_explicit(&least_actors, wy_slab_actors_in_use(), memory_order_relaxed);
  atomic_store(&is_at_work, false);
}

void wy_housekeeping_check(void) {
  static _Thread_local size_t harmless_bytes, harmless_actors; // as of this thread's last check
  wy_home_ease_crowding();
  size_t bytes = wy_home_all_bytes();
  size_t actors = wy_slab_actors_in_use();
  if (bytes == harmless_bytes && actors == harmless_actors) return;
  bool starts_round = memory_has_grown(bytes);
  if (starts_round || second_search_is_due(bytes) || actors_have_multiplied(actors)) {
    clean(starts_round);
  } else {
    harmless_bytes = bytes;
    harmless_actors = actors;
  }
}

void wy_housekeeping_start_round(void) { clean(true); }
