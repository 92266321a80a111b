#include "actors/copier.h"
#include "actors/promise.h"
#include "actors/region.h"
#include "heap.h"
#include "process.h"
#include <string.h>

enum { SMALLEST_MAP = 64, KEPT_MAP = 1024 };

typedef struct {
  const void *key;
  wy_ref copy;
} map_entry;

// A reference that is still to be followed.
typedef struct {
  wy_ref object;
  wy_ref *to;       // null if the slot lies in a buffer that is sealed in place
  wy_ref *original; // null unless the slot is to be patched
  bool is_unique;   // the message is the only way to that slot
  bool is_root;
} task;

// Only an object that may have several owners goes in the map, so a tree costs no hashing.
typedef struct {
  wy_copy copy;
  wy_copy_plan plan;
  WY_LIST(task) tasks;
  map_entry *map;
  size_t map_count, map_capacity;
  bool is_over_budget;
} copier;

static _Thread_local copier own;

void wy_copier_leave_thread(void) {
  void *lists[] = {own.copy.roots.items,   own.copy.held.items,  own.copy.flat.items,
                   own.copy.patches.items, own.copy.named.items, own.copy.sealed_in_place.items,
                   own.copy.bytes,         own.tasks.items,      own.map};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) free(lists[i]);
  own = (copier){0};
}

static map_entry *place_in_map(const copier *state, const void *key) {
  size_t place = (uintptr_t)key * 0x9e3779b97f4a7c15 >> 32;
  for (;; place++) {
    map_entry *entry = &state->map[place & (state->map_capacity - 1)];
    if (!entry->key || entry->key == key) return entry;
  }
}

static void grow_map(copier *state) {
  map_entry *old = state->map;
  size_t old_capacity = state->map_capacity;
  state->map_capacity = old_capacity ? 4 * old_capacity : SMALLEST_MAP;
  size_t bytes = state->map_capacity * sizeof *old;
  state->map = memset(wy_reallocate(NULL, bytes), 0, bytes);
  for (size_t i = 0; i < old_capacity; i++) {
    if (old[i].key) *place_in_map(state, old[i].key) = old[i];
  }
  free(old);
}

// Its `copy` is null the first time, and the caller then sets it.
static map_entry *look_up(copier *state, const void *key) {
  if (2 * state->map_count >= state->map_capacity) grow_map(state);
  map_entry *entry = place_in_map(state, key);
  state->map_count += !entry->key;
  entry->key = key;
  return entry;
}

static bool is_new(copier *state, const void *key) {
  map_entry *entry = look_up(state, key);
  bool is_first = !entry->copy;
  entry->copy = (wy_ref)key;
  return is_first;
}

static void begin(copier *state, wy_copy_plan plan) {
  if (state->map_capacity > KEPT_MAP) {
    free(state->map);
    state->map = NULL;
    state->map_capacity = 0;
  } else if (state->map && state->map_count) {
    memset(state->map, 0, state->map_capacity * sizeof *state->map);
  }
  state->map_count = 0;
  state->plan = plan;
  state->is_over_budget = false;
  wy_copy *copy = &state->copy;
  if (!copy->bytes) copy->bytes = wy_reallocate(NULL, WGC_MAX_SMALL_SIZE);
  copy->size = 0;
  WY_CLEAR(&state->tasks);
  WY_CLEAR(&copy->roots);
  WY_CLEAR(&copy->held);
  WY_CLEAR(&copy->flat);
  WY_CLEAR(&copy->sealed_in_place);
  WY_CLEAR(&copy->patches);
  WY_CLEAR(&copy->named);
}

static const wy_kind *kind_of(wy_ref object) {
  return &wy_process.program->kinds[wy_kind_of(object)];
}

static bool may_have_other_owners(const wy_kind *kind, wy_ref object) {
  return kind->is_class || wy_is_shared(object) || !wy_is_unique(object);
}

static bool is_in_pool(wy_ref reference) {
  return (uintptr_t)reference - (uintptr_t)wy_process.map.base < wy_process.map.size;
}

static wy_ref allocate(copier *state, const wy_kind *kind, uint32_t number, size_t size) {
  uint64_t header = WGC_HEADER(number);
  if (state->plan.purpose == WY_COPY_SEALED)
    header = WGC_HEADER_WITH(number, !kind->is_buffer, WY_COUNT_SATURATED);
  if (state->plan.bale) {
    wy_ref copy = wgc_bale_alloc(wy_process.heap, state->plan.bale, header, size);
    if (!copy) wy_heap_report_full(size);
    return copy;
  }
  state->is_over_budget |= size > state->plan.budget - state->copy.size;
  if (state->is_over_budget) return NULL;
  wy_ref copy = state->copy.bytes + state->copy.size;
  state->copy.size += size;
  *(wgc_word *)copy = header;
  return copy;
}

static void note_flat(copier *state, const task *next) {
  bool stays_mutable = state->plan.is_mutable && next->is_unique && wy_is_unique(next->object);
  WY_PUSH(&state->copy.flat, (wy_large_buffer){next->object, next->is_root, stays_mutable});
}

static void note_node(copier *state, const task *next, wy_node *node) {
  bool is_sent = state->plan.purpose != WY_COPY_OWN;
  if (is_sent) wy_promise_note_sent(node, next->object);
  bool is_flat = node->sort == WY_SORT_REGION && ((wy_region *)node)->use == WY_REGION_FLAT;
  if (is_sent && is_flat) {
    note_flat(state, next);
  } else if (!next->is_root && is_new(state, node)) {
    WY_PUSH(&state->copy.held, node);
  }
}

static bool is_sealed(const wy_node *node) {
  return node->sort == WY_SORT_REGION && ((const wy_region *)node)->use == WY_REGION_SEALED;
}

static void add_second_owner(const wy_kind *kind, wy_ref copy) {
  wgc_header *header = wy_header(copy);
  if (kind->is_buffer) {
    header->client_count += header->client_count != WY_COUNT_SATURATED;
  } else if (!kind->is_class) {
    header->client_flag = 1;
  }
}

static void list_slots(copier *state, wy_ref object, wy_ref copy, wy_shape shape, bool is_unique,
                       bool patches) {
  WY_EACH_SLOT (offset, shape) {
    wy_ref *slot = (wy_ref *)(object + offset);
    if (!is_in_pool(*slot)) continue;
    wy_ref *to = copy == object ? NULL : (wy_ref *)(copy + offset);
    WY_PUSH(&state->tasks, (task){*slot, to, patches ? slot : NULL, is_unique, false});
  }
}

static wy_ref duplicate(copier *state, wy_ref object, const wy_kind *kind, size_t size) {
  wy_ref copy = allocate(state, kind, wy_kind_of(object), size);
  if (!copy) return NULL;
  if (size <= 8 * sizeof(wgc_word)) {
    for (size_t i = 1; i < size / sizeof(wgc_word); i++)
      ((volatile wgc_word *)copy)[i] = ((wgc_word *)object)[i];
  } else {
    memcpy(copy + WY_HEADER_SIZE, object + WY_HEADER_SIZE, size - WY_HEADER_SIZE);
  }
  uint64_t identity =
      kind->is_class ? wgc_known_identity(wgc_heap_of(&wy_self.mutator), object) : 0;
  if (identity) WY_PUSH(&state->copy.named, (wy_named_object){copy, identity});
  return copy;
}

// What lies behind a class object counts as shared, since a read of its field takes no count.
static wy_ref copy_object(copier *state, const task *next, bool is_in_heap) {
  wy_ref object = next->object;
  const wy_kind *kind = kind_of(object);
  wy_shape shape = wy_shape_of(kind, object);
  bool may_stay = is_in_heap && kind->is_buffer && shape.size > WGC_MAX_SMALL_SIZE &&
                  state->plan.purpose != WY_COPY_OWN;
  if (may_stay && shape.count == 0) {
    note_flat(state, next);
    return object;
  }
  map_entry *seen = may_have_other_owners(kind, object) ? look_up(state, object) : NULL;
  bool seals = state->plan.purpose == WY_COPY_SEALED;
  if (seen && seen->copy) {
    if (!seals) add_second_owner(kind, seen->copy);
    return seen->copy;
  }
  bool stays = may_stay && seals;
  if (stays) WY_PUSH(&state->copy.sealed_in_place, object);
  wy_ref copy = stays ? object : duplicate(state, object, kind, shape.size);
  if (seen) seen->copy = copy;
  bool is_unique = next->is_unique && !seen;
  if (copy)
    list_slots(state, object, copy, shape, is_unique, stays || (seals && is_in_heap && !is_unique));
  return copy;
}

static void follow(copier *state, const task *next) {
  wy_node *node =
      wgc_owner_of(&wy_process.map, next->object) & WGC_BALE_BIT ? wy_node_at(next->object) : NULL;
  if (node && !(state->plan.flattens && is_sealed(node))) {
    note_node(state, next, node);
    return;
  }
  wy_ref copy = copy_object(state, next, !node);
  if (next->to) *next->to = copy;
  if (next->original && copy != next->object)
    WY_PUSH(&state->copy.patches, (wy_patch){next->original, copy});
}

const wy_copy *wy_copier_copy(wy_copy_plan plan, wy_ref *const *slots, size_t count) {
  copier *state = &own;
  begin(state, plan);
  for (size_t i = 0; i < count; i++) WY_PUSH(&state->copy.roots, *slots[i]);
  for (size_t i = 0; i < count; i++) {
    wy_ref *root = &state->copy.roots.items[i];
    if (is_in_pool(*root)) WY_PUSH(&state->tasks, (task){*root, root, NULL, true, true});
  }
  while (state->tasks.count && !state->is_over_budget) {
    task next = state->tasks.items[--state->tasks.count];
    follow(state, &next);
  }
  return state->is_over_budget ? NULL : &state->copy;
}

bool wy_copier_fits(wy_ref *const *slots, size_t count, size_t budget) {
  copier *state = &own;
  begin(state, (wy_copy_plan){0});
  for (size_t i = 0; i < count; i++) WY_PUSH(&state->tasks, (task){.object = *slots[i]});
  while (state->tasks.count) {
    wy_ref object = state->tasks.items[--state->tasks.count].object;
    if (!is_sealed(wy_node_at(object)) || !is_new(state, object)) continue;
    wy_shape shape = wy_shape_of(kind_of(object), object);
    if (shape.size > budget) return false;
    budget -= shape.size;
    list_slots(state, object, object, shape, false, false);
  }
  return true;
}
