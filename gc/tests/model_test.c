// Seeded random programs change the heap and a plain model of it in step. From time to time the
// two graphs are walked together, and must have the same shape, bytes, entries, identities,
// arenas and weak references.
#include "fixture.h"
#include <stdlib.h>
#include <string.h>

enum { MODEL_ROOTS = 48, PINS = 6, HANDLES = 4, ARENA_SLOTS = 3, MAX_THREADS = 3 };

typedef struct Twin {
  uint32_t kind;
  wgc_kind layout;
  size_t size, slot_count;
  struct Twin **children;
  struct Twin *entry; // in the side table
  struct Twin *weak;
  char **arena; // or null
  struct Twin *arena_children[ARENA_SLOTS];
  uint64_t identity; // or zero, if nobody has asked
  uint64_t stamp;    // fills the untraced words
  size_t walk;       // the last walk that met it, and
  char *address;     // where that found it
  struct Twin *next_to_check;
} Twin;

// An object and its twin. It lives on the stack, so the object is pinned meanwhile.
typedef struct {
  char *object;
  Twin *twin;
} Pair;

typedef struct {
  uint64_t random;
  void **roots;
  Twin *root_twins[MODEL_ROOTS];
  wgc_handle *handles[HANDLES];
  Twin *handle_twins[HANDLES];
  Pair *fixed; // pinned by wgc_pin, and out of the collector's sight
  wgc_table *table;
  Twin *twins;
  size_t twin_count, walk;
  Twin *to_check;
} Model;

static size_t steps;
static uint64_t seed;
static uint32_t kind_count;

static size_t pick(Model *model, size_t bound) { return random_below(&model->random, bound); }

// Describes an object of any kind by the position of its references.
static wgc_kind layout_of(uint32_t kind, uint32_t size) {
  if (kind == KIND_TRACED) return kinds[KIND_TRIPLES];
  if (kind == KIND_UNMOVING) return (wgc_kind){.size = size};
  if (kind != KIND_CONSERVATIVE) return kinds[kind];
  return (wgc_kind){.size = size, .references = size / sizeof(void *) - 1};
}

static size_t slot_offset(const Twin *twin, size_t slot) {
  const wgc_kind *kind = &twin->layout;
  if (!kind->is_buffer) return WGC_HEADER_SIZE + slot * sizeof(void *);
  size_t element = WGC_BUFFER_DATA + slot / kind->references * kind->size;
  return element + slot % kind->references * sizeof(void *);
}

static bool is_untraced(const Twin *twin, size_t offset) {
  const wgc_kind *kind = &twin->layout;
  size_t traced_bytes = kind->references * sizeof(void *);
  if (!kind->is_buffer) return offset >= WGC_HEADER_SIZE + traced_bytes;
  return offset >= WGC_BUFFER_DATA && (offset - WGC_BUFFER_DATA) % kind->size >= traced_bytes;
}

static char **slot_of(Pair pair, size_t slot) {
  return (char **)(pair.object + slot_offset(pair.twin, slot));
}

// ---- Changing both ----

static Pair create(Model *model) {
  uint32_t kind = pick(model, 2) ? KIND_NODE : pick(model, kind_count);
  if (kind == KIND_HUGE && pick(model, 8)) kind = KIND_SMALLEST;
  size_t elements = pick(model, pick(model, 12) ? 12 : 1500);
  char *object = new_object(kind, elements);
  Twin *twin = &model->twins[model->twin_count++];
  twin->kind = kind;
  twin->size = size_of(object);
  twin->layout = layout_of(kind, twin->size);
  twin->slot_count = twin->layout.references * (twin->layout.is_buffer ? elements : 1);
  twin->children = calloc(twin->slot_count + 1, sizeof(Twin *));
  // Some stamps are addresses, which the collector must not take for references.
  twin->stamp = pick(model, 2) ? (uintptr_t)object : model->twin_count;
  for (size_t offset = 0; offset < twin->size; offset += sizeof(wgc_word)) {
    if (is_untraced(twin, offset)) *(wgc_word *)(object + offset) = twin->stamp;
  }
  return (Pair){object, twin};
}

// Mostly near an end, so that walks find what stores have put there.
static size_t pick_slot(Model *model, const Twin *twin) {
  size_t slot = pick(model, pick(model, 4) ? 3 : twin->slot_count) % twin->slot_count;
  return pick(model, 2) ? slot : twin->slot_count - 1 - slot;
}

static Pair pick_reachable(Model *model) {
  size_t root = pick(model, MODEL_ROOTS);
  Pair pair = {model->roots[root], model->root_twins[root]};
  for (size_t depth = pick(model, 12); depth > 0 && pair.twin->slot_count > 0; depth--) {
    size_t slot = pick_slot(model, pair.twin);
    if (!pair.twin->children[slot]) break;
    pair = (Pair){*slot_of(pair, slot), pair.twin->children[slot]};
  }
  return pair;
}

static Pair pick_value(Model *model) {
  size_t choice = pick(model, 16);
  if (choice == 0) return (Pair){(char *)pick(model, 4096), NULL};
  return choice < 4 ? pick_reachable(model) : create(model);
}

static void store(Model *model, Pair target, Pair value, bool needs_barrier) {
  if (target.twin->slot_count == 0) return;
  size_t slot = pick_slot(model, target.twin);
  *slot_of(target, slot) = value.object;
  target.twin->children[slot] = value.twin;
  if (!needs_barrier || target.twin->kind == KIND_CONSERVATIVE) return;
  if (kinds[target.twin->kind].is_buffer) {
    wgc_element_barrier(&mutator, target.object, slot_offset(target.twin, slot));
  } else {
    wgc_write_barrier(&mutator, target.object);
  }
}

static void set_root(Model *model, size_t root) {
  Pair pair = create(model);
  if (model->root_twins[root] && pick(model, 4)) {
    store(model, pair, (Pair){model->roots[root], model->root_twins[root]}, false);
  }
  model->roots[root] = pair.object;
  model->root_twins[root] = pair.twin;
}

static void set_entry(Model *model) {
  Pair value = pick_value(model);
  Pair owner = pick_reachable(model);
  owner.twin->entry = value.twin;
  if (value.twin) {
    wgc_table_put(model->table, owner.object, value.object);
  } else {
    wgc_table_remove(model->table, owner.object);
  }
}

static void note_identity(Model *model) {
  Pair pair = pick_reachable(model);
  if (!pair.twin->identity) pair.twin->identity = wgc_identity(heap, pair.object);
}

static void store_in_arena(Model *model) {
  Pair owner = pick_reachable(model);
  Twin *twin = owner.twin;
  if (twin->arena && pick(model, 4) == 0) {
    wgc_arena_free(heap, owner.object);
    twin->arena = NULL;
    return;
  }
  if (!twin->arena) {
    twin->arena = wgc_arena_alloc(&mutator, owner.object, ARENA_SLOTS * sizeof(char *));
    memset(twin->arena_children, 0, sizeof twin->arena_children);
  }
  Pair value = pick_value(model);
  size_t slot = pick(model, ARENA_SLOTS);
  twin->arena[slot] = value.object;
  twin->arena_children[slot] = value.twin;
  KEEP_ALIVE(owner.object);
}

static void set_weak(Model *model) {
  Pair target = pick_value(model);
  Pair holder = pick_reachable(model);
  holder.twin->weak = target.twin;
  wgc_weak_set(heap, holder.object, target.object);
}

static void replace_handle_and_pin(Model *model, size_t index) {
  Pair pair = pick_reachable(model);
  if (model->handles[index]) wgc_handle_destroy(heap, model->handles[index]);
  model->handles[index] = wgc_handle_create(heap, pair.object);
  model->handle_twins[index] = pair.twin;

  pair = pick_reachable(model);
  wgc_pin(heap, pair.object);
  wgc_unpin(heap, model->fixed[index].object);
  model->fixed[index] = pair;
}

// Holds the object by a pointer to its last byte only.
static Pair pin(Model *model) {
  Pair pair = pick_reachable(model);
  wgc_write_barrier(&mutator, pair.object);
  return (Pair){pair.object + pair.twin->size - 1, pair.twin};
}

static Pair pinned_pair(const volatile Pair *pin) {
  return (Pair){pin->object - (pin->twin->size - 1), pin->twin};
}

static void take_step(Model *model, volatile Pair *pins) {
  size_t choice = pick(model, 1000);
  if (choice < 50) {
    store_in_arena(model);
  } else if (choice < 80) {
    set_weak(model);
  } else if (choice < 90) {
    replace_handle_and_pin(model, pick(model, HANDLES));
  } else if (choice < 700) {
    Pair value = pick_value(model);
    store(model, pick_reachable(model), value, true);
  } else if (choice < 800) {
    Pair value = pick_value(model);
    Pair target = pinned_pair(&pins[pick(model, PINS)]);
    store(model, target, value, target.twin->size > WGC_MAX_SMALL_SIZE);
  } else if (choice < 880) {
    set_root(model, pick(model, MODEL_ROOTS));
  } else if (choice < 950) {
    set_entry(model);
  } else if (choice < 980) {
    note_identity(model);
  } else if (choice < 997) {
    pins[pick(model, PINS)] = pin(model);
  } else {
    collect(pick(model, 2) ? WGC_MINOR : WGC_MAJOR + pick(model, 2));
  }
}

// ---- Comparing them ----

static void meet(Model *model, char *object, Twin *twin) {
  if (!twin) {
    require((uintptr_t)object < 4096);
  } else if (twin->walk == model->walk) {
    require(twin->address == object);
  } else {
    twin->walk = model->walk;
    twin->address = object;
    twin->next_to_check = model->to_check;
    model->to_check = twin;
  }
}

static void check_object(Model *model, Twin *twin) {
  char *object = twin->address;
  require(wgc_kind_of(object) == twin->kind);
  require(size_of(object) == twin->size);
  require(!twin->identity || wgc_identity(heap, object) == twin->identity);
  for (size_t offset = 0; offset < twin->size; offset += sizeof(wgc_word)) {
    require(!is_untraced(twin, offset) || *(wgc_word *)(object + offset) == twin->stamp);
  }
  for (size_t slot = 0; slot < twin->slot_count; slot++) {
    meet(model, *slot_of((Pair){object, twin}, slot), twin->children[slot]);
  }
  meet(model, wgc_table_get(model->table, object), twin->entry);
  for (size_t slot = 0; twin->arena && slot < ARENA_SLOTS; slot++) {
    meet(model, twin->arena[slot], twin->arena_children[slot]);
  }
}

// A target that the walk did not meet may or may not have been found dead yet.
static void check_weak_references(const Model *model) {
  for (const Twin *twin = model->twins; twin < model->twins + model->twin_count; twin++) {
    if (twin->walk != model->walk || !twin->weak || twin->weak->walk != model->walk) continue;
    require(wgc_weak_get(heap, twin->address) == twin->weak->address);
  }
}

// There is no safepoint in here, so the addresses noted in the twins stay good.
static void compare(Model *model, const volatile Pair *pins) {
  model->walk++;
  for (size_t i = 0; i < MODEL_ROOTS; i++) meet(model, model->roots[i], model->root_twins[i]);
  for (size_t i = 0; i < PINS; i++) meet(model, pinned_pair(&pins[i]).object, pins[i].twin);
  for (size_t i = 0; i < HANDLES; i++) {
    meet(model, model->handles[i]->object, model->handle_twins[i]);
    meet(model, model->fixed[i].object, model->fixed[i].twin);
  }
  while (model->to_check) {
    Twin *twin = model->to_check;
    model->to_check = twin->next_to_check;
    check_object(model, twin);
  }
  check_weak_references(model);
}

static void run_model(size_t thread) {
  Model model = {.random = seed * MAX_THREADS + thread, .roots = &roots[thread * MODEL_ROOTS]};
  model.table = wgc_table_create(heap);
  model.twins = calloc(MODEL_ROOTS + steps, sizeof(Twin));
  for (size_t i = 0; i < MODEL_ROOTS; i++) set_root(&model, i);
  model.fixed = calloc(HANDLES, sizeof(Pair));
  for (size_t i = 0; i < HANDLES; i++) replace_handle_and_pin(&model, i);
  volatile Pair pins[PINS];
  for (size_t i = 0; i < PINS; i++) pins[i] = pin(&model);
  for (size_t step = 1; step <= steps; step++) {
    take_step(&model, pins);
    if (step % 500 == 0) compare(&model, pins);
  }
  for (size_t i = 0; i < model.twin_count; i++) free(model.twins[i].children);
  free(model.twins);
  free(model.fixed);
  wgc_table_destroy(model.table);
}

static void run_on_one_thread(void) { run_model(0); }

static void run_on_several_threads(void) {
  Helper *helpers[MAX_THREADS];
  for (size_t i = 0; i < MAX_THREADS; i++) helpers[i] = start_helper(run_model, i);
  for (size_t i = 0; i < MAX_THREADS; i++) join_helper(helpers[i]);
}

static void run_seeds(size_t count, size_t step_count, wgc_config config, void (*body)(void)) {
  steps = step_count;
  kind_count = config.kind_count ? config.kind_count : KIND_COUNT;
  for (seed = 1; seed <= count; seed++) {
    config.seed = seed - 1;
    config.verify = config.poison = seed % 4 != 0;
    run_in_heap(config, body);
  }
}

static void with_the_usual_policy(void **state) {
  (void)state;
  run_seeds(4, 20000, (wgc_config){0}, run_on_one_thread);
}

static void under_stress(void **state) {
  (void)state;
  run_seeds(4, 4000, (wgc_config){.stress_bytes = 6000}, run_on_one_thread);
}

static void with_a_collection_at_every_allocation(void **state) {
  (void)state;
  run_seeds(2, 500, (wgc_config){.stress_bytes = 1}, run_on_one_thread);
}

static void under_a_tight_limit(void **state) {
  (void)state;
  run_seeds(4, 10000, (wgc_config){.max_bytes = 2 * MEGABYTE}, run_on_one_thread);
}

static void on_several_threads(void **state) {
  (void)state;
  run_seeds(2, 5000, (wgc_config){0}, run_on_several_threads);
  run_seeds(2, 2000, (wgc_config){.stress_bytes = 20000}, run_on_several_threads);
}

static void with_collector_threads(void **state) {
  (void)state;
  run_seeds(4, 4000, (wgc_config){.stress_bytes = 6000, .collector_threads = 3}, run_on_one_thread);
  run_seeds(2, 2000, (wgc_config){.stress_bytes = 20000, .collector_threads = 4},
            run_on_several_threads);
}

static void with_conservative_objects(void **state) {
  (void)state;
  run_seeds(4, 10000, (wgc_config){WITH_CONSERVATIVE}, run_on_one_thread);
  run_seeds(2, 2000, (wgc_config){WITH_CONSERVATIVE, .stress_bytes = 6000, .collector_threads = 2},
            run_on_one_thread);
  run_seeds(2, 2000, (wgc_config){WITH_CONSERVATIVE, .stress_bytes = 20000},
            run_on_several_threads);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_the_usual_policy),
      cmocka_unit_test(under_stress),
      cmocka_unit_test(with_a_collection_at_every_allocation),
      cmocka_unit_test(under_a_tight_limit),
      cmocka_unit_test(on_several_threads),
      cmocka_unit_test(with_collector_threads),
      cmocka_unit_test(with_conservative_objects),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
