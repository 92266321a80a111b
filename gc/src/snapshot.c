// snapshot.c: a breadth-first walk of the reachable objects, which notes how it came to each.
#include "allocate.h"
#include "bitmap.h"
#include "native.h"
#include "pins.h"
#include "threads.h"
#include "unmoving.h"
#include <inttypes.h>
#include <stdlib.h>

#define NO_NODE SIZE_MAX

enum { FIRST_NODES = 256, KINDS_WITH_PATHS = 5, PRINTED_LINES = 24 };

typedef struct {
  wgc_step step;
  size_t previous; // on its path, or NO_NODE
} Node;

typedef struct {
  wgc_visitor visitor;
  wgc_heap *heap;
  const char *target; // or null
  size_t target_node;
  uint64_t *seen; // a bit for each WGC_MIN_OBJECT_SIZE bytes of the space
  Node *nodes;    // in the order that they were met
  size_t count, capacity;
  size_t current; // the node that is being scanned, or NO_NODE
  wgc_usage *by_kind;
} Walk;

// ---- Walking ----

static size_t bit_of(const Walk *walk, const char *object) {
  return gc_offset_of(&walk->heap->space, object) / WGC_MIN_OBJECT_SIZE;
}

static bool was_seen(const Walk *walk, const char *object) {
  return bit_is_set(walk->seen, bit_of(walk, object));
}

static void meet(Walk *walk, char *object, wgc_hold hold, size_t offset) {
  if (!object || !gc_heap_holds(walk->heap, object) || was_seen(walk, object)) return;
  set_bit(walk->seen, bit_of(walk, object));
  if (walk->count == walk->capacity) {
    walk->capacity = gc_max(FIRST_NODES, 2 * walk->capacity);
    walk->nodes = gc_realloc(walk->nodes, walk->capacity * sizeof(Node));
  }
  if (object == walk->target) walk->target_node = walk->count;
  wgc_step step = {.object = object, .kind = wgc_kind_of(object), .hold = hold, .offset = offset};
  walk->nodes[walk->count++] = (Node){step, walk->current};
  walk->by_kind[step.kind].objects++;
  walk->by_kind[step.kind].bytes += gc_size_of(walk->heap, object);
}

static void meet_all(Walk *walk, char *const *objects, size_t first, size_t end, wgc_hold hold) {
  for (size_t i = first; i < end; i++) meet(walk, objects[i], hold, 0);
}

static void meet_slot(wgc_visitor *visitor, Slot *slot) {
  Walk *walk = (Walk *)visitor;
  const char *object = walk->nodes[walk->current].step.object;
  size_t offset = (uintptr_t)slot - (uintptr_t)object;
  bool is_inside = offset < gc_size_of(walk->heap, object);
  meet(walk, *slot, is_inside ? WGC_HELD_BY_FIELD : WGC_HELD_BY_NATIVE, is_inside ? offset : 0);
}

static void meet_words(Walk *walk, const char *object) {
  for (size_t offset = WGC_HEADER_SIZE; offset < gc_unmoving_size(object); offset += sizeof(Slot)) {
    const char *word = *(const Slot *)(object + offset);
    char *found = wgc_unmoving_at(walk->heap, word);
    meet(walk, found ? found : gc_pins_guess_at(walk->heap, word), WGC_HELD_BY_FIELD, offset);
  }
}

static void meet_entry(Walk *walk, const Record *entry) {
  const Record *holder = ((const wgc_table *)entry->tag)->holder;
  if (!was_seen(walk, entry->owner) || (holder && !was_seen(walk, holder->owner))) return;
  meet(walk, entry->value, WGC_HELD_BY_ENTRY, 0);
}

static void meet_entries(Walk *walk, const wgc_table *table) {
  for (const Record *entry = table->oldest; entry; entry = entry->newer) meet_entry(walk, entry);
}

static void meet_children(Walk *walk, const Parent *parent) {
  char *const *children = walk->heap->children.items;
  meet_all(walk, children, parent->first_child, parent->end_of_children, WGC_HELD_BY_NATIVE);
}

static void meet_records(Walk *walk, const Record *record) {
  for (; record; record = record->next) {
    switch (gc_role_of(record)) {
    case ROLE_ENTRY: meet_entry(walk, record); break;
    case ROLE_TABLE: meet_entries(walk, (const wgc_table *)record->value); break;
    case ROLE_PARENT: meet_children(walk, (const Parent *)record->value); break;
    case ROLE_FINALIZER: meet(walk, record->value, WGC_HELD_BY_FINALIZER, 0); break;
    case ROLE_IDENTITY:
    case ROLE_WEAK: break;
    }
  }
}

static void scan_from(Walk *walk, size_t first) {
  for (walk->current = first; walk->current < walk->count; walk->current++) {
    char *object = walk->nodes[walk->current].step.object;
    const wgc_kind *kind = gc_kind_of(walk->heap, object);
    gc_visit_slots(kind, object, &walk->visitor);
    if (kind->placement == WGC_CONSERVATIVE) meet_words(walk, object);
    if (gc_header(object)->collector & HEADER_HAS_RECORD) {
      meet_records(walk, gc_records_first(&walk->heap->records, object));
    }
  }
  walk->current = NO_NODE;
}

static void walk_from_roots(Walk *walk, PinSurvey survey) {
  const wgc_heap *heap = walk->heap;
  const Vector *pins = &heap->pins, *due = &heap->records.due;
  for (const RootRange *range = heap->roots; range; range = range->next) {
    meet_all(walk, range->slots, 0, range->count, WGC_HELD_BY_ROOT);
  }
  meet_all(walk, pins->items, survey.end_of_stacks, survey.end_of_roots, WGC_HELD_BY_ROOT);
  meet_all(walk, pins->items, survey.end_of_roots, pins->count, WGC_HELD_BY_PIN);
  meet_all(walk, due->items, 0, due->count, WGC_HELD_BY_QUEUE);
  scan_from(walk, 0);
}

// Stacks come last, since their words may be stale, and last of all the word that names the target.
static void walk_from_stacks(Walk *walk, PinSurvey survey) {
  size_t first = walk->count;
  for (size_t i = 0; i < survey.end_of_stacks; i++) {
    char *object = walk->heap->pins.items[i];
    if (object != walk->target) meet(walk, object, WGC_HELD_BY_STACK, 0);
  }
  scan_from(walk, first);
  meet(walk, (char *)walk->target, WGC_HELD_BY_STACK, 0);
}

// A kind's example is the object that holds its middle byte, which is likely to be typical or big.
static void choose_examples(Walk *walk) {
  uint64_t *passed = gc_calloc(walk->heap->config.kind_count + 1, sizeof *passed);
  for (const Node *node = walk->nodes; node != walk->nodes + walk->count; node++) {
    wgc_usage *usage = &walk->by_kind[node->step.kind];
    if (passed[node->step.kind] > usage->bytes / 2) continue;
    passed[node->step.kind] += gc_size_of(walk->heap, node->step.object);
    usage->example = node->step.object;
  }
  free(passed);
}

static void walk_while_stopped(Thread *leader, void *argument) {
  Walk *walk = argument;
  wgc_heap *heap = leader->heap;
  for (Thread *thread = heap->threads; thread; thread = thread->next) gc_allocator_retire(thread);
  size_t extent = gc_block_offset(__atomic_load_n(&heap->space.pool->high_water, __ATOMIC_RELAXED));
  walk->seen = gc_calloc(extent / WGC_MIN_OBJECT_SIZE / 64 + 1, sizeof *walk->seen);
  PinSurvey survey = gc_pins_find(heap);
  walk_from_roots(walk, survey);
  walk_from_stacks(walk, survey);
  if (walk->count > 0) choose_examples(walk);
  gc_pins_forget(heap);
  gc_vector_clear(&heap->foreign_words);
  free(walk->seen);
}

static Walk take_walk(wgc_mutator *mutator, const void *target) {
  GC_ASSERT(mutator->thread, "a thread attaches before it takes a snapshot");
  wgc_heap *heap = mutator->thread->heap;
  Walk walk = {.visitor.visit_slot = meet_slot, .heap = heap, .target = target};
  walk.target_node = walk.current = NO_NODE;
  walk.by_kind = gc_calloc(heap->config.kind_count + 1, sizeof *walk.by_kind);
  gc_threads_call_stopped(mutator->thread, walk_while_stopped, &walk);
  return walk;
}

static void free_walk(Walk *walk) {
  free(walk->nodes);
  free(walk->by_kind);
}

// Stores the first `capacity` steps to a node, and returns how many there are.
static size_t copy_path(const Walk *walk, size_t last, wgc_step *steps, size_t capacity) {
  size_t length = 0;
  for (size_t node = last; node != NO_NODE; node = walk->nodes[node].previous) length++;
  size_t position = length;
  for (size_t node = last; node != NO_NODE; node = walk->nodes[node].previous) {
    if (--position < capacity) steps[position] = walk->nodes[node].step;
  }
  return length;
}

void wgc_census(wgc_mutator *mutator, wgc_usage *by_kind) {
  Walk walk = take_walk(mutator, NULL);
  memcpy(by_kind, walk.by_kind, walk.heap->config.kind_count * sizeof *by_kind);
  free_walk(&walk);
}

size_t wgc_path_to(wgc_mutator *mutator, const void *object, wgc_step *steps, size_t capacity) {
  Walk walk = take_walk(mutator, object);
  size_t length = copy_path(&walk, walk.target_node, steps, capacity);
  free_walk(&walk);
  return length;
}

// ---- Printing ----

static const char *name_of(const Walk *walk, uint32_t kind) {
  return gc_kind_name(&walk->heap->config.kinds[kind]);
}

static void print_holder(const Walk *walk, const wgc_step *step, FILE *file) {
  switch (step->hold) {
  case WGC_HELD_BY_STACK: fputs("a stack", file); return;
  case WGC_HELD_BY_ROOT: fputs("a root", file); return;
  case WGC_HELD_BY_PIN: fputs("a pin", file); return;
  case WGC_HELD_BY_QUEUE: fputs("the queue of finalizers", file); return;
  case WGC_HELD_BY_NATIVE: fputs("whose native memory", file); return;
  case WGC_HELD_BY_ENTRY: fputs("whose side-table entry", file); return;
  case WGC_HELD_BY_FINALIZER: fputs("whose finalizer", file); return;
  case WGC_HELD_BY_FIELD:
    fprintf(file, "whose %s",
            gc_field_name(&walk->heap->config.kinds[step[-1].kind], step->offset).text);
    return;
  }
}

// A run of steps within one kind, as in a list, takes one line.
static size_t run_length(const wgc_step *steps, size_t first, size_t length) {
  size_t end = first + 1;
  if (first == 0 || steps[first - 1].kind != steps[first].kind) return 1;
  while (end < length && steps[end].kind == steps[first].kind) end++;
  return end - first;
}

static void print_path(const Walk *walk, size_t last, FILE *file) {
  size_t length = copy_path(walk, last, NULL, 0);
  wgc_step *steps = gc_calloc(length + 1, sizeof *steps);
  copy_path(walk, last, steps, length);
  for (size_t i = 0, line = 1; i < length; line++) {
    if (line == PRINTED_LINES && i + 1 < length) {
      fprintf(file, "  and after %zu more steps\n", length - 1 - i);
      i = length - 1;
    }
    size_t run = run_length(steps, i, length);
    fputs("  ", file);
    print_holder(walk, &steps[i], file);
    fprintf(file, " holds `%s`", name_of(walk, steps[i].kind));
    if (run > 1) fprintf(file, ", the first of %zu in a row", run);
    fputc('\n', file);
    i += run;
  }
  free(steps);
}

void wgc_print_path(wgc_mutator *mutator, const void *object, FILE *file) {
  Walk walk = take_walk(mutator, object);
  if (walk.target_node == NO_NODE) fputs("  it is not in the heap\n", file);
  print_path(&walk, walk.target_node, file);
  free_walk(&walk);
}

static size_t node_of(const Walk *walk, const void *object) {
  size_t node = 0;
  while (walk->nodes[node].step.object != object) node++;
  return node;
}

typedef struct {
  uint32_t kind;
  wgc_usage usage;
} Row;

static int compare_rows(const void *left, const void *right) {
  const Row *a = left, *b = right;
  if (a->usage.bytes != b->usage.bytes) return a->usage.bytes < b->usage.bytes ? 1 : -1;
  return (a->kind > b->kind) - (a->kind < b->kind);
}

static void print_row(wgc_usage usage, const char *name, FILE *file) {
  fprintf(file, "%12" PRIu64 " %10" PRIu64 "  %s\n", usage.bytes, usage.objects, name);
}

void wgc_print_snapshot(wgc_mutator *mutator, FILE *file) {
  Walk walk = take_walk(mutator, NULL);
  Row *rows = gc_calloc(walk.heap->config.kind_count + 1, sizeof *rows);
  size_t count = 0;
  wgc_usage total = {.objects = walk.count};
  for (uint32_t kind = 0; kind < walk.heap->config.kind_count; kind++) {
    if (walk.by_kind[kind].objects > 0) rows[count++] = (Row){kind, walk.by_kind[kind]};
    total.bytes += walk.by_kind[kind].bytes;
  }
  qsort(rows, count, sizeof *rows, compare_rows);
  fprintf(file, "%12s %10s  %s\n", "bytes", "objects", "kind");
  for (size_t i = 0; i < count; i++) print_row(rows[i].usage, name_of(&walk, rows[i].kind), file);
  print_row(total, "in all", file);
  for (size_t i = 0; i < gc_min(count, KINDS_WITH_PATHS); i++) {
    fprintf(file, "\nOne `%s` is alive because\n", name_of(&walk, rows[i].kind));
    print_path(&walk, node_of(&walk, rows[i].usage.example), file);
  }
  free(rows);
  free_walk(&walk);
}
