#include "actors/slab.h"
#include "actors/list.h"
#include "actors/spin_lock.h"
#include "heap.h"
#include "process.h"

enum {
  PLAIN_CLASSES = 4,
  PROMISE_CLASS = PLAIN_CLASSES,
  REGION_CLASS,
  RESOURCE_CLASS,
  FIRST_ACTOR_CLASS,
  CLASS_COUNT = FIRST_ACTOR_CLASS + 10,
};

typedef struct piece {
  struct piece *next;
} piece;

// A batch has as many pieces as a block.
typedef struct {
  wy_area area;
  wy_spin_lock lock;
  WY_LIST(piece *) batches;
  WY_LIST(char *) blocks;
} depot;

typedef struct {
  piece *current, *spare; // the spare batch is full
  uint32_t count, batch_size;
} cache;

#define SIZED(bytes)                                                                               \
  { .area.slot_size = (bytes) }

static depot depots[CLASS_COUNT] = {
    SIZED(64),
    SIZED(128),
    SIZED(256),
    SIZED(512),
    SIZED(WY_PROMISE_SLOT),
    SIZED(WY_REGION_SLOT),
    SIZED(WY_RESOURCE_SLOT),
    SIZED(160),
    SIZED(192),
    SIZED(256),
    SIZED(384),
    SIZED(512),
    SIZED(1024),
    SIZED(2048),
    SIZED(4096),
    SIZED(8192),
    SIZED(WGC_BLOCK_SIZE),
};
static _Thread_local cache caches[CLASS_COUNT];
static _Atomic size_t actors_in_use, node_slots;

static uint32_t batch_size(uint32_t size_class) {
  return WGC_BLOCK_SIZE / depots[size_class].area.slot_size;
}

static piece *carve_block(uint32_t size_class) {
  depot *from = &depots[size_class];
  char *block = size_class < PLAIN_CLASSES ? wy_reallocate(NULL, WGC_BLOCK_SIZE)
                                           : wgc_bale_add_block(wy_process.heap, &from->area.bale);
  if (!block) wy_heap_report_full(WGC_BLOCK_SIZE);
  WY_PUSH(&from->blocks, block);
  if (size_class >= PLAIN_CLASSES)
    atomic_fetch_add_explicit(&node_slots, batch_size(size_class), memory_order_relaxed);
  piece *first = NULL;
  for (size_t i = batch_size(size_class); i-- > 0;) {
    piece *next = (piece *)(block + i * from->area.slot_size);
    next->next = first;
    first = next;
  }
  return first;
}

static WY_NOINLINE void refill(uint32_t size_class) {
  cache *own = &caches[size_class];
  depot *from = &depots[size_class];
  own->count = own->batch_size = batch_size(size_class);
  own->current = own->spare;
  own->spare = NULL;
  if (own->current) return;
  wy_lock(&from->lock);
  own->current =
      from->batches.count ? from->batches.items[--from->batches.count] : carve_block(size_class);
  wy_unlock(&from->lock);
  if (size_class >= FIRST_ACTOR_CLASS)
    atomic_fetch_add_explicit(&actors_in_use, own->count, memory_order_relaxed);
}

static WY_NOINLINE void make_room(cache *own, uint32_t size_class) {
  depot *to = &depots[size_class];
  if (own->spare) {
    wy_lock(&to->lock);
    WY_PUSH(&to->batches, own->spare);
    wy_unlock(&to->lock);
    if (size_class >= FIRST_ACTOR_CLASS)
      atomic_fetch_sub_explicit(&actors_in_use, own->count, memory_order_relaxed);
  }
  own->spare = own->current;
  own->current = NULL;
  own->count = 0;
  own->batch_size = batch_size(size_class);
}

static void *take(uint32_t size_class) {
  cache *own = &caches[size_class];
  if (!own->current) refill(size_class);
  piece *taken = own->current;
  own->current = taken->next;
  own->count--;
  return taken;
}

static void give_to(cache *own, piece *given, uint32_t size_class) {
  if (own->count == own->batch_size) make_room(own, size_class);
  given->next = own->current;
  own->current = given;
  own->count++;
}

static void give(piece *given, uint32_t size_class) {
  give_to(&caches[size_class], given, size_class);
}

// A depot takes only whole batches, so what threads leave is gathered in caches of no thread.
void wy_slab_leave_thread(void) {
  static wy_spin_lock lock;
  static cache left[CLASS_COUNT];
  wy_lock(&lock);
  for (uint32_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
    while (caches[size_class].current || caches[size_class].spare)
      give_to(&left[size_class], take(size_class), size_class);
  }
  wy_unlock(&lock);
}

static uint32_t first_to_fit(uint32_t size_class, size_t bytes) {
  while (depots[size_class].area.slot_size < bytes) size_class++;
  return size_class;
}

static bool is_small(size_t bytes) { return bytes <= depots[PLAIN_CLASSES - 1].area.slot_size; }

void *wy_slab_take(size_t bytes) {
  return is_small(bytes) ? take(first_to_fit(0, bytes)) : wy_reallocate(NULL, bytes);
}

void wy_slab_give(void *piece, size_t bytes) {
  if (is_small(bytes)) {
    give(piece, first_to_fit(0, bytes));
  } else {
    free(piece);
  }
}

static uint32_t node_class(wy_sort sort, size_t bytes) {
  if (sort == WY_SORT_ACTOR) return first_to_fit(FIRST_ACTOR_CLASS, bytes);
  if (sort == WY_SORT_RESOURCE) return RESOURCE_CLASS;
  return sort == WY_SORT_PROMISE ? PROMISE_CLASS : REGION_CLASS;
}

void *wy_slab_take_node(wy_sort sort, size_t bytes) { return take(node_class(sort, bytes)); }

void wy_slab_give_node(void *node, wy_sort sort, size_t bytes) {
  give(node, node_class(sort, bytes));
}

static char *block_at(depot *of, size_t index) {
  wy_lock(&of->lock);
  char *block = index < of->blocks.count ? of->blocks.items[index] : NULL;
  wy_unlock(&of->lock);
  return block;
}

void wy_slab_visit_nodes(void (*visit)(void *node, void *context), void *context) {
  for (uint32_t size_class = PLAIN_CLASSES; size_class < CLASS_COUNT; size_class++) {
    char *block = NULL;
    for (size_t index = 0; (block = block_at(&depots[size_class], index)); index++) {
      for (size_t i = 0; i < batch_size(size_class); i++)
        visit(block + i * depots[size_class].area.slot_size, context);
    }
  }
}

size_t wy_slab_actors_in_use(void) {
  return atomic_load_explicit(&actors_in_use, memory_order_relaxed);
}

size_t wy_slab_node_slots(void) { return atomic_load_explicit(&node_slots, memory_order_relaxed); }
