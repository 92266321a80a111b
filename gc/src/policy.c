#include "policy.h"

#define FIRST_NURSERY (1 * GC_MEGABYTE)
#define SMALLEST_NURSERY (2 * GC_MEGABYTE)        // for each thread
#define SMALL_HEAP_NURSERY_CAP (24 * GC_MEGABYTE) // for each thread
#define SMALLEST_ALLOWANCE (32 * GC_KILOBYTE)
#define TINY_NURSERY (128 * GC_KILOBYTE)
#define ALL_SHARES (32 * GC_MEGABYTE)
#define SMALLEST_OLD_GROWTH (24 * GC_MEGABYTE)
#define SMALLEST_MAJOR_INTERVAL (4 * GC_MEGABYTE)
#define SMALLEST_STALE_SPACE (8 * GC_MEGABYTE)
#define SMALLEST_POSTPONEMENT (2 * GC_MEGABYTE)

enum {
  GROW_ABOVE_ONE_IN = 64,    // the nursery grows when more than this share of it survives,
  SHRINK_BELOW_ONE_IN = 512, // and shrinks back toward the cache when less than this does
  MOSTLY_SURVIVING_PERCENT = 50,
  COSTLY_ONE_IN = 4,    // of the bytes that were allocated, traced
  REMEMBERED_COST = 32, // scanning a remembered object is like tracing this many bytes
  NURSERY_PER_STACK_BYTE = 2,
  SAMPLE_ONE_BLOCK_IN = 32,
  DENSE_BYTES_PER_BLOCK = 11000,
  SURVIVAL_MARGIN_PERCENT = 2,
  SETTLED_STREAK = 3,
  MAX_POSTPONEMENTS = 8,
  STALE_OLD_SPACE_FACTOR = 128,
  STRESS_MINORS_PER_MAJOR = 7,
};

// SplitMix64, reduced to [0, bound).
static uint64_t random_below(Policy *policy, uint64_t bound) {
  uint64_t bits = policy->random_state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return (bits ^ bits >> 31) % bound;
}

static size_t room_under_limit(const Policy *policy) {
  size_t limit = policy->config->max_bytes;
  return limit - gc_min(limit, policy->old_bytes + policy->others_bytes);
}

static size_t room_under_threshold(const Policy *policy) {
  return policy->major_threshold - gc_min(policy->major_threshold, policy->old_bytes);
}

// Sizes that suit a heap that is alone are cut down to its share.
static size_t within_share(const Policy *policy, size_t bytes) {
  return gc_min(bytes, gc_max(policy->share, SMALLEST_ALLOWANCE));
}

// A heap's share follows its part in what the whole pool has handed out lately.
static void update_share(Policy *policy, const Outcome *outcome) {
  const Pool *pool = policy->pool;
  uint64_t claimed = __atomic_load_n(&pool->claimed_blocks, __ATOMIC_RELAXED);
  uint64_t all = (claimed - policy->claimed_before) * BLOCK_SIZE;
  uint64_t own = policy->young_bytes + outcome->marked_bytes;
  bool is_alone = __atomic_load_n(&pool->heap_count, __ATOMIC_RELAXED) == 1;
  policy->share =
      is_alone || own >= all ? ALL_SHARES : (size_t)((double)own / (double)all * ALL_SHARES);
  policy->claimed_before = claimed;
  policy->others_bytes = gc_pool_used_bytes(pool) - outcome->used_bytes;
}

// Other heaps and bales cannot make this heap collect, so one that may have them leaves them room.
static bool may_fill_limit(const Policy *policy) {
  return !policy->config->report_foreign &&
         __atomic_load_n(&policy->pool->heap_count, __ATOMIC_RELAXED) == 1;
}

// The most that may be handed out if the survivors' copies are to fit. When they do not, every
// young block keeps a few objects, and none comes free.
static size_t allowance_for_copying(const Policy *policy) {
  size_t ceiling = policy->config->max_bytes + gc_policy_borrowable_bytes(policy->config);
  size_t free_bytes = ceiling - gc_min(ceiling, policy->old_bytes + policy->others_bytes);
  size_t percent = policy->survival_percent * 5 / 4 + SURVIVAL_MARGIN_PERCENT;
  return gc_min(free_bytes / percent, (free_bytes + policy->hole_bytes) / (100 + percent)) * 100;
}

static size_t largest_allowance(const Policy *policy) {
  if (!may_fill_limit(policy)) return room_under_limit(policy) / 2;
  size_t room = room_under_limit(policy) / BLOCK_SIZE * BLOCK_SIZE + policy->hole_bytes;
  return policy->promote_in_place ? room : gc_min(room, allowance_for_copying(policy));
}

static size_t expected_survivors(const Policy *policy) {
  return policy->young_bytes / 100 * policy->survival_percent;
}

// Near the limit the nursery cannot grow until little of it survives. A minor collection may then
// cost much of what a major one does, and it leaves far less room.
static bool minors_are_futile(const Policy *policy) {
  if (!may_fill_limit(policy) || policy->nursery_bytes <= room_under_limit(policy) / 2)
    return false;
  // The count may be from long ago, so it is believed only as far as the survivors bear it out.
  size_t survivors = expected_survivors(policy);
  size_t remembered = gc_min(policy->remembered, survivors / WGC_MIN_OBJECT_SIZE);
  return survivors + remembered * REMEMBERED_COST > policy->old_bytes / 2;
}

static void start_cycle(Policy *policy) {
  size_t allowance = policy->nursery_bytes;
  if (policy->futile_streak > 0) allowance = gc_max(allowance, 2 * policy->old_bytes);
  policy->young_ceiling = largest_allowance(policy);
  allowance = gc_min(allowance, policy->young_ceiling);
  if (policy->config->seed) allowance = allowance / 4 + random_below(policy, allowance / 4 * 3 + 1);
  policy->young_allowance = gc_max(allowance, SMALLEST_ALLOWANCE);
  policy->young_bytes = 0;
  policy->postponements = 0;
}

// Memory buys time only where tracing is much of the work, as it is while a heap grows.
static void set_major_threshold(Policy *policy) {
  bool is_costly = policy->traced_since_major > policy->bytes_since_major / COSTLY_ONE_IN;
  size_t growth = policy->old_bytes + (is_costly ? policy->old_bytes / 2 : 0);
  growth = gc_max(growth, within_share(policy, SMALLEST_OLD_GROWTH));
  policy->major_threshold = policy->old_bytes + gc_min(growth, room_under_limit(policy) / 4 * 3);
  policy->bytes_since_major = policy->traced_since_major = 0;
  policy->minors_since_major = 0;
}

void gc_policy_create(Policy *policy, const wgc_config *config, const Pool *pool) {
  *policy = (Policy){.config = config, .pool = pool, .random_state = config->seed};
  policy->share = ALL_SHARES / __atomic_load_n(&pool->heap_count, __ATOMIC_RELAXED);
  policy->claimed_before = __atomic_load_n(&pool->claimed_blocks, __ATOMIC_RELAXED);
  policy->nursery_bytes = within_share(policy, FIRST_NURSERY);
  set_major_threshold(policy);
  start_cycle(policy);
}

static void adapt_to_survival(Policy *policy, const Outcome *outcome) {
  size_t work = outcome->traced_bytes + outcome->remembered * REMEMBERED_COST;
  policy->survival_percent = outcome->marked_bytes * 100 / gc_max(policy->young_bytes, 1);
  policy->sample_density = outcome->traced_bytes > policy->young_bytes / GROW_ABOVE_ONE_IN;
  if (!policy->sample_density) policy->promote_in_place = false;
  if (outcome->sample_blocks == 0 && policy->young_bytes > TINY_NURSERY) {
    size_t density = outcome->traced_bytes / (policy->young_bytes / BLOCK_SIZE);
    policy->promote_in_place |= density >= DENSE_BYTES_PER_BLOCK;
  }
  // A collection that came early says little about how big the nursery should be.
  if (policy->young_bytes < policy->nursery_bytes / 2) return;
  if (work > policy->young_bytes / GROW_ABOVE_ONE_IN) {
    policy->nursery_bytes *= policy->survival_percent > MOSTLY_SURVIVING_PERCENT ? 4 : 2;
  } else if (work < policy->young_bytes / SHRINK_BELOW_ONE_IN) {
    policy->nursery_bytes /= 2;
  }
}

// A major collection does not tell young from old, but where the survivors lie nearly does.
static void estimate_survival(Policy *policy, const Outcome *outcome) {
  size_t bytes = outcome->sample_bytes + outcome->copied_bytes;
  policy->survival_percent = gc_min(bytes * 100 / gc_max(policy->young_bytes, 1), 100);
}

// Every collection reads all the stacks. A nursery that outgrows them keeps the total linear.
static void bound_nursery(Policy *policy, const Outcome *outcome) {
  size_t small_cap = within_share(policy, SMALL_HEAP_NURSERY_CAP) * outcome->thread_count;
  size_t most = gc_max(room_under_threshold(policy), small_cap);
  // What was traced by a minor collection now would only be traced again by the major one.
  bool is_growing =
      policy->survival_percent > MOSTLY_SURVIVING_PERCENT && gc_policy_nursery_is_full(policy);
  if (outcome->is_major && is_growing) policy->nursery_bytes = most;
  size_t least = gc_min(most, SMALLEST_NURSERY * outcome->thread_count);
  least = gc_max(least, NURSERY_PER_STACK_BYTE * outcome->stack_bytes);
  policy->nursery_bytes = gc_max(least, gc_min(policy->nursery_bytes, most));
}

// With a conservative kind every collection is major, and costs in proportion to what is live.
static void pace_major_collections(Policy *policy, const Outcome *outcome) {
  size_t work = outcome->marked_bytes + NURSERY_PER_STACK_BYTE * outcome->stack_bytes;
  policy->nursery_bytes = gc_max(work, within_share(policy, SMALLEST_MAJOR_INTERVAL));
}

void gc_policy_update(Policy *policy, const Outcome *outcome) {
  policy->old_bytes = outcome->used_bytes;
  policy->hole_bytes = outcome->is_major ? outcome->hole_bytes : 0;
  update_share(policy, outcome);
  if (outcome->is_major && (policy->futile_streak > 0 || gc_policy_nursery_is_full(policy)))
    estimate_survival(policy, outcome);
  if (outcome->sample_blocks > 0) {
    size_t density = outcome->sample_bytes / outcome->sample_blocks;
    policy->promote_in_place = density >= DENSE_BYTES_PER_BLOCK;
  }
  policy->bytes_since_major += policy->young_bytes;
  policy->traced_since_major += outcome->traced_bytes;
  if (outcome->is_major) {
    set_major_threshold(policy);
  } else {
    policy->minors_since_major++;
    adapt_to_survival(policy, outcome);
  }
  if (policy->pool->has_conservative_kind) {
    pace_major_collections(policy, outcome);
  } else {
    bound_nursery(policy, outcome);
  }
  start_cycle(policy);
  size_t growth = gc_max(room_under_threshold(policy), policy->nursery_bytes);
  policy->headroom = gc_min(growth, room_under_limit(policy));
}

// Minor collections test the barrier and major ones move old objects, so stress wants both. Majors
// thin out as the heap grows, or a big test would take quadratic time.
static bool stress_wants_major(Policy *policy) {
  if (policy->bytes_since_major < policy->old_bytes / 4) return false;
  if (policy->config->seed) return random_below(policy, STRESS_MINORS_PER_MAJOR + 1) == 0;
  return policy->minors_since_major >= STRESS_MINORS_PER_MAJOR;
}

// A program that drops its old objects and promotes no more would otherwise keep them for ever.
static bool old_space_is_stale(const Policy *policy) {
  return policy->old_bytes > SMALLEST_STALE_SPACE &&
         policy->bytes_since_major / STALE_OLD_SPACE_FACTOR > policy->old_bytes;
}

wgc_collection gc_policy_choose(Policy *policy) {
  if (minors_are_futile(policy)) return WGC_MAJOR;
  // Looking ahead saves tracing the survivors twice, in this collection and in a major one next.
  size_t expected_growth = 2 * expected_survivors(policy) + policy->old_bytes / 8;
  if (expected_growth >= room_under_threshold(policy)) return WGC_MAJOR;
  if (old_space_is_stale(policy)) return WGC_MAJOR;
  bool is_varied = policy->config->stress_bytes || policy->config->seed;
  return is_varied && stress_wants_major(policy) ? WGC_MAJOR : WGC_MINOR;
}

// The verifier needs the barriers, to find the stores that miss them.
wgc_collection gc_policy_begin(Policy *policy, wgc_collection wanted, size_t remembered) {
  if (!policy->skips_barriers) policy->remembered = remembered;
  if (policy->skips_barriers && wanted == WGC_MINOR) wanted = WGC_MAJOR;
  bool is_futile = wanted != WGC_MINOR && minors_are_futile(policy);
  policy->futile_streak = is_futile ? gc_min(policy->futile_streak + 1, SETTLED_STREAK) : 0;
  policy->skips_barriers = policy->futile_streak == SETTLED_STREAK && !policy->config->verify;
  return wanted;
}

// A block's density is known only after it has been marked. So while survivors are being copied, a
// few blocks are left in place to tell when they no longer need to be.
bool gc_policy_evacuates_young(const Policy *policy, size_t ordinal, bool has_old_objects) {
  if (policy->config->stress_bytes) return true;
  if (policy->promote_in_place) return false;
  // The copies would take a block and free none, which in a tiny heap is much.
  if (has_old_objects && policy->young_bytes <= TINY_NURSERY) return false;
  return !policy->sample_density || ordinal % SAMPLE_ONE_BLOCK_IN != SAMPLE_ONE_BLOCK_IN - 1;
}

bool gc_policy_postpone(Policy *policy) {
  if (policy->postponements == MAX_POSTPONEMENTS) return false;
  policy->postponements++;
  policy->young_allowance += gc_max(policy->nursery_bytes / 8, SMALLEST_POSTPONEMENT);
  return true;
}

size_t gc_policy_stress_interval(Policy *policy) {
  size_t bytes = policy->config->stress_bytes;
  return policy->config->seed ? bytes - bytes / 2 + random_below(policy, bytes) : bytes;
}
