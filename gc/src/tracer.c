#include "tracer.h"
#include <string.h>

enum {
  PREFETCH_DEPTH = 32, // slots that wait in line while their objects are fetched
  PREFETCH_BYTES = 32, // of each object, which may straddle two cache lines
  NEAR_BYTES = 1024,   // an object this close to the last one is probably in the cache
  AHEAD_BYTES = 2048,  // how far ahead of a run of such neighbours memory is fetched
  BREAK_EVEN_CLUSTER_BYTES = 192,
  LONG_CLUSTER_BYTES = 256, // whose misses cost about as much as fetching the whole block
  HIGH_LOCALITY = BLOCK_SIZE / 4,
  LONE_VISITS_PER_TRIAL = 16,
  VISITS_PER_EXCHANGE = 1024,
  STRESSED_VISITS_PER_EXCHANGE = 8,
  OFFER_WINDOW = 256, // the newest slots, from which an offer is chosen
};

// A slot may be listed twice, and so be in two tracers' hands. A copy is marked before its address
// is stored, so whoever reads the new address leaves the copy alone.
WGC_INLINE char *load_slot(const Slot *slot) { return __atomic_load_n(slot, __ATOMIC_ACQUIRE); }
WGC_INLINE void store_slot(Slot *slot, char *to) { __atomic_store_n(slot, to, __ATOMIC_RELEASE); }

// ---- Moving ----

// Most objects are a few words, which two overlapping moves copy with no call and no loop.
WGC_INLINE void copy_object(char *to, const char *from, size_t size) {
  if (size <= 32) {
    memcpy(to, from, 16);
    memcpy(to + size - 16, from + size - 16, 16);
  } else if (size <= 64) {
    memcpy(to, from, 32);
    memcpy(to + size - 32, from + size - 32, 32);
  } else {
    memcpy(to, from, size);
  }
}

WGC_COLD GC_NOINLINE static void relocate_owner(Tracer *tracer, char *from, const char *to) {
  GC_ASSERT(*(const wgc_word *)to == *(wgc_word *)from, "a move copies the header");
  tracer->relocations_slow++;
  gc_vector_push(&tracer->moved_owners, from);
}

// The relocation funnel: every move ends here, once the object has been copied. One comparison
// fails both for the owner of a record and for a header that was not copied.
WGC_INLINE void relocate(Tracer *tracer, char *from, char *to) {
  bool is_plain = (*(wgc_word *)to & ~(uint64_t)HEADER_HAS_RECORD) == *(wgc_word *)from;
  if (WGC_UNLIKELY(!is_plain) && GC_ENABLED(MECHANISM_FUNNEL)) relocate_owner(tracer, from, to);
  *(wgc_word *)from = (uintptr_t)to | HEADER_FORWARDED;
  tracer->relocations++;
}

// ---- Scanning ----

WGC_INLINE void scan_slots(Tracer *tracer, const Space *space, Slot *slots, size_t count) {
  for (Slot *slot = slots; slot < slots + count; slot++) {
    if (gc_is_unmarked_object(space, load_slot(slot))) gc_vector_push(&tracer->shift.slots, slot);
  }
}

void gc_tracer_scan_slots(Tracer *tracer, Slot *slots, size_t count) {
  scan_slots(tracer, &tracer->heap->space, slots, count);
}

void gc_tracer_scan_elements(Tracer *tracer, char *buffer, size_t start, size_t end) {
  const Space *space = &tracer->heap->space;
  const wgc_kind *kind = gc_kind_of(tracer->heap, buffer);
  size_t size = wgc_buffer_size(buffer);
  size_t stride = kind->size;
  size_t offset = WGC_BUFFER_DATA;
  if (start > offset) offset += (start - offset) / stride * stride;
  for (; offset < end && offset + stride <= size; offset += stride) {
    scan_slots(tracer, space, (Slot *)(buffer + offset), kind->references);
  }
}

typedef struct {
  wgc_visitor visitor;
  Tracer *tracer;
} SlotScanner;

static void scan_visited_slot(wgc_visitor *visitor, Slot *slot) {
  gc_tracer_scan_slots(((SlotScanner *)visitor)->tracer, slot, 1);
}

GC_NOINLINE static void scan_by_function(Tracer *tracer, char *object, const wgc_kind *kind) {
  SlotScanner scanner = {.visitor.visit_slot = scan_visited_slot, .tracer = tracer};
  kind->trace(object, &scanner.visitor);
}

WGC_INLINE void scan_object(Tracer *tracer, const Space *space, char *object,
                            const wgc_kind *kind) {
  if (kind->references == 0) {
    if (WGC_UNLIKELY(kind->trace)) scan_by_function(tracer, object, kind);
  } else if (!kind->is_buffer) {
    scan_slots(tracer, space, (Slot *)(object + WGC_HEADER_SIZE), kind->references);
  } else {
    gc_tracer_scan_elements(tracer, object, 0, SIZE_MAX);
  }
}

// A scattered object's children have scattered marks, which are best read after the queue's wait.
WGC_INLINE void scan_scattered(Tracer *tracer, const Space *space, char *object,
                               const wgc_kind *kind) {
  if (kind->is_buffer || kind->references == 0) {
    scan_object(tracer, space, object, kind);
    return;
  }
  Slot *slots = (Slot *)(object + WGC_HEADER_SIZE);
  for (Slot *slot = slots, *end = slots + kind->references; slot < end; slot++) {
    if (gc_space_contains(space, load_slot(slot))) gc_vector_push(&tracer->shift.slots, slot);
  }
}

// Tests first, so that a major collection does not dirty every old object's cache line.
WGC_INLINE void arm_barrier(char *object) {
  if (wgc_barrier_of(object) == WGC_BARRIER_REMEMBER) return;
  __atomic_store_n(&gc_header(object)->barrier, WGC_BARRIER_REMEMBER, __ATOMIC_RELAXED);
}

void gc_tracer_scan_remembered(Tracer *tracer, char *object) {
  arm_barrier(object);
  scan_object(tracer, &tracer->heap->space, object, gc_kind_of(tracer->heap, object));
}

// ---- Marking ----

GC_NOINLINE static void keep_large(Tracer *tracer, char *object, const wgc_kind *kind) {
  size_t size = gc_movable_size(kind, object);
  tracer->large_bytes += size;
  if (gc_kind_has_cards(kind)) {
    gc_header(object)->barrier = WGC_BARRIER_CARDS;
    memset(gc_cards(object), 0, gc_card_count(size));
    gc_vector_push(&tracer->large_buffers, object);
    tracer->large_traced_bytes += size;
  } else {
    gc_tracer_scan_remembered(tracer, object);
  }
}

WGC_INLINE void note_records(Tracer *tracer, char *object) {
  if (WGC_UNLIKELY(gc_header(object)->collector & HEADER_HAS_RECORD)) {
    gc_vector_push(&tracer->owners, object);
  }
}

// Makes an object old at its final address, and lists its slots.
WGC_INLINE void keep(Tracer *tracer, Space *space, char *object, const wgc_kind *kind,
                     size_t size) {
  gc_set_mark(space, gc_offset_of(space, object));
  note_records(tracer, object);
  if (WGC_UNLIKELY(size > WGC_MAX_SMALL_SIZE)) {
    keep_large(tracer, object, kind);
    return;
  }
  tracer->small_bytes += size;
  if (!tracer->skips_barriers) arm_barrier(object);
  scan_scattered(tracer, space, object, kind);
}

WGC_INLINE void keep_in_place(Tracer *tracer, Space *space, char *object, const wgc_kind *kind,
                              size_t size) {
  if (size <= WGC_MAX_SMALL_SIZE) gc_mark_lines(space, gc_offset_of(space, object), size);
  keep(tracer, space, object, kind, size);
}

GC_NOINLINE static void keep_pinned(Tracer *tracer, char *object) {
  const wgc_kind *kind = gc_kind_of(tracer->heap, object);
  if (kind->placement == WGC_MOVABLE) {
    keep_in_place(tracer, &tracer->heap->space, object, kind, gc_movable_size(kind, object));
  } else if (gc_tracer_keep_unmoving(tracer, object, gc_unmoving_size(object))) {
    gc_vector_push(&tracer->conservative, object);
  }
}

void gc_tracer_pin(Tracer *tracer, char *object) {
  if (gc_is_unmarked_object(&tracer->heap->space, object)) keep_pinned(tracer, object);
}

// ---- Marking neighbours ----

WGC_INLINE bool is_within(const char *object, const char *other, size_t distance) {
  return (uintptr_t)object - (uintptr_t)other + distance < 2 * distance;
}

WGC_INLINE bool is_near(const char *object, const char *other) {
  return is_within(object, other, NEAR_BYTES);
}

// A run of neighbours heads up or down through memory, but in zigzags that the processor's own
// prefetcher does not follow.
WGC_INLINE void prefetch_around(const char *object, size_t distance) {
  __builtin_prefetch((const char *)((uintptr_t)object + distance));
  __builtin_prefetch((const char *)((uintptr_t)object - distance));
}

// Objects of one block that reach one another, and stay where they are. The block is this tracer's,
// so they need none of a visit's tests.
typedef struct {
  char *start;           // of the block
  Space tables;          // only the marks and the lines, which are moved to start at the block
  size_t next;           // the offset of an object that is marked and not yet scanned, or NO_OFFSET
  uint16_t *pending_end; // of the stack of the other such offsets
} Cluster;

WGC_INLINE void add_to_cluster(Cluster *cluster, size_t offset) {
  gc_set_mark(&cluster->tables, offset);
  if (cluster->next != NO_OFFSET) *cluster->pending_end++ = cluster->next;
  cluster->next = offset;
}

WGC_INLINE void scan_slot_in_cluster(Tracer *tracer, const Space *space, Cluster *cluster,
                                     Slot *slot) {
  size_t offset = (uintptr_t)load_slot(slot) - (uintptr_t)cluster->start;
  if (offset >= BLOCK_SIZE) {
    scan_slots(tracer, space, slot, 1);
  } else if (!gc_is_marked(&cluster->tables, offset)) {
    add_to_cluster(cluster, offset);
  }
}

// The first two slots have branches of their own, which are far easier to predict than a loop's.
WGC_INLINE void scan_in_cluster(Tracer *tracer, const Space *space, Cluster *cluster, char *object,
                                const wgc_kind *kind) {
  size_t count = kind->references;
  if (WGC_UNLIKELY(kind->is_buffer) || count == 0) {
    scan_object(tracer, space, object, kind);
    return;
  }
  Slot *slots = (Slot *)(object + WGC_HEADER_SIZE);
  scan_slot_in_cluster(tracer, space, cluster, slots);
  if (count == 1) return;
  scan_slot_in_cluster(tracer, space, cluster, slots + 1);
  for (size_t i = 2; i < count; i++) scan_slot_in_cluster(tracer, space, cluster, slots + i);
}

GC_NOINLINE static void prefetch_block(Tracer *tracer, const char *start) {
  if (tracer->fetched_block == start) return;
  tracer->fetched_block = start;
  for (size_t offset = 0; offset < BLOCK_SIZE; offset += GC_CACHE_LINE)
    __builtin_prefetch(start + offset);
}

// Marks a small object in place, and all that it reaches without leaving its block.
GC_NOINLINE static void keep_cluster(Tracer *tracer, const wgc_kind *kinds, char *first) {
  Space *space = &tracer->heap->space;
  uint16_t pending[BLOCK_SIZE / WGC_MIN_OBJECT_SIZE];
  size_t index = gc_offset_of(space, first) / BLOCK_SIZE;
  Cluster cluster = {.start = gc_block_start(space, index),
                     .tables.marks = &space->marks[index * MARK_WORDS_PER_BLOCK],
                     .tables.lines = &space->lines[index * LINES_PER_BLOCK],
                     .next = NO_OFFSET,
                     .pending_end = pending};
  size_t bytes = 0;
  size_t fetch_at = LONG_CLUSTER_BYTES;
  add_to_cluster(&cluster, first - cluster.start);
  while (cluster.next != NO_OFFSET || cluster.pending_end > pending) {
    size_t offset = cluster.next != NO_OFFSET ? cluster.next : *--cluster.pending_end;
    cluster.next = NO_OFFSET;
    char *object = cluster.start + offset;
    prefetch_around(object, BLOCK_SIZE);
    const wgc_kind *kind = &kinds[wgc_kind_of(object)];
    size_t size = gc_movable_size(kind, object);
    bytes += size;
    if (WGC_UNLIKELY(bytes >= fetch_at)) {
      prefetch_block(tracer, cluster.start);
      fetch_at = SIZE_MAX;
    }
    gc_set_lines(&cluster.tables, offset, size);
    note_records(tracer, object);
    if (!tracer->skips_barriers) arm_barrier(object);
    scan_in_cluster(tracer, space, &cluster, object, kind);
  }
  space->blocks[index].live_bytes += bytes;
  tracer->small_bytes += bytes;
  size_t gained = gc_min(tracer->locality + bytes, BLOCK_SIZE);
  tracer->locality = gained - gc_min(gained, BREAK_EVEN_CLUSTER_BYTES);
}

// A short cluster in a cold block would wait for each object, where the queue overlaps them. Only
// trying one now and then shows when they have become long again.
WGC_INLINE bool cluster_may_pay(Tracer *tracer, const char *object, const char *last) {
  return tracer->locality > 0 || is_near(object, last) ||
         ++tracer->lone_visits % LONE_VISITS_PER_TRIAL == 0;
}

// ---- Visiting ----

WGC_INLINE bool holds_claim(const Tracer *tracer, const Space *space, size_t offset) {
  const Ticket *claim = &space->claims[offset / BLOCK_SIZE];
  return __atomic_load_n(claim, __ATOMIC_RELAXED) == tracer->shift.ticket;
}

// If another shift holds the block, the slot is mailed to it.
GC_NOINLINE static bool claim_or_mail(Tracer *tracer, Slot *slot, size_t offset) {
  wgc_heap *heap = tracer->heap;
  Shift *shift = &tracer->shift;
  unsigned holder = gc_crew_claim(&heap->crew, shift, &heap->space.claims[offset / BLOCK_SIZE]);
  if (holder != shift->seat) gc_vector_push(&shift->outgoing[holder], slot);
  return holder == shift->seat;
}

WGC_INLINE bool should_move(const Space *space, const char *object) {
  return space->blocks[gc_offset_of(space, object) / BLOCK_SIZE].evacuate;
}

WGC_INLINE void visit(Tracer *tracer, Space *space, const wgc_kind *kinds, Slot *slot, char *object,
                      const char *last, bool has_company) {
  size_t offset = gc_offset_of(space, object);
  if (WGC_UNLIKELY(!gc_space_owns(space, offset))) {
    gc_vector_push(&tracer->foreign_slots, slot);
    return;
  }
  if (has_company && !holds_claim(tracer, space, offset)) {
    if (gc_is_marked(space, offset) || !claim_or_mail(tracer, slot, offset)) return;
  }
  if (gc_is_marked(space, offset)) return;
  uint8_t bits = gc_header(object)->collector;
  if (bits & (HEADER_FORWARDED | HEADER_HELD | HEADER_UNMOVING)) {
    if (bits & HEADER_FORWARDED) {
      store_slot(slot, gc_forwarded_address(object));
    } else {
      keep_pinned(tracer, object);
    }
    return;
  }
  const wgc_kind *kind = &kinds[wgc_kind_of(object)];
  size_t size = gc_movable_size(kind, object);
  char *copy = NULL;
  if (should_move(space, object)) {
    copy = gc_copies_allocate(&tracer->copies, tracer->heap, size);
  } else if (size <= WGC_MAX_SMALL_SIZE && cluster_may_pay(tracer, object, last)) {
    keep_cluster(tracer, kinds, object);
    return;
  }
  if (!copy) {
    keep_in_place(tracer, space, object, kind, size);
    return;
  }
  copy_object(copy, object, size);
  relocate(tracer, object, copy);
  keep(tracer, space, copy, kind, size);
  store_slot(slot, copy);
}

// Also starts to fetch what the visit will need.
WGC_INLINE bool must_wait(const Tracer *tracer, const Space *space, const char *object,
                          const char *last) {
  // Long clusters are best taken in order, since each fetches the blocks beside its own.
  if (tracer->locality >= HIGH_LOCALITY && !should_move(space, object)) return false;
  if (is_near(object, last)) {
    prefetch_around(object, AHEAD_BYTES);
    if (is_within(object, last, GC_CACHE_LINE) && should_move(space, object)) return false;
  }
  __builtin_prefetch((const char *)((uintptr_t)object - GC_CACHE_LINE)); // children are made first
  __builtin_prefetch(&space->marks[gc_offset_of(space, object) / BYTES_PER_MARK_WORD]);
  __builtin_prefetch(object);
  __builtin_prefetch(object + PREFETCH_BYTES - 1);
  return true;
}

// Goes depth first among neighbours that move, so that their copies are neighbours too. Any other
// slot waits in a short queue while its object is fetched.
WGC_INLINE void visit_slots(Tracer *tracer, size_t budget, bool has_company) {
  Space space = gc_space_tables(&tracer->heap->space);
  const wgc_kind *kinds = tracer->heap->config.kinds;
  Vector *stack = &tracer->shift.slots;
  Slot *queue[PREFETCH_DEPTH];
  size_t head = 0, tail = 0;
  const char *last = NULL;
  while (!has_company || budget > 0) {
    Slot *slot;
    if (stack->count > 0) {
      slot = (Slot *)gc_vector_pop(stack);
      if (must_wait(tracer, &space, load_slot(slot), last)) {
        queue[tail++ % PREFETCH_DEPTH] = slot;
        if (tail - head < PREFETCH_DEPTH) continue;
        slot = queue[head++ % PREFETCH_DEPTH];
      }
    } else if (head < tail) {
      slot = queue[head++ % PREFETCH_DEPTH];
    } else {
      break;
    }
    char *object = load_slot(slot);
    visit(tracer, &space, kinds, slot, object, last, has_company);
    last = object;
    budget--;
  }
  while (tail > head) gc_vector_push(stack, queue[--tail % PREFETCH_DEPTH]);
}

// The elements of a large array were often allocated in order. Those that stay in place then need
// neither the stack nor the queue.
WGC_INLINE void visit_neighbours(Tracer *tracer, Slot *slots, size_t count) {
  Space space = gc_space_tables(&tracer->heap->space);
  const wgc_kind *kinds = tracer->heap->config.kinds;
  const char *previous = NULL;
  for (Slot *slot = slots; slot < slots + count; slot++) {
    char *object = load_slot(slot);
    if (!gc_is_unmarked_object(&space, object)) continue;
    if (is_near(object, previous) && !should_move(&space, object)) {
      prefetch_around(object, AHEAD_BYTES);
      visit(tracer, &space, kinds, slot, object, NULL, false);
    } else {
      gc_vector_push(&tracer->shift.slots, slot);
    }
    previous = object;
  }
}

void gc_tracer_scan_slice(Tracer *tracer, char *buffer, size_t start, size_t end) {
  const wgc_kind *kind = gc_kind_of(tracer->heap, buffer);
  if (tracer->has_company || kind->size != sizeof(Slot) || kind->references == 0) {
    gc_tracer_scan_elements(tracer, buffer, start, end);
    return;
  }
  start = gc_max(start, WGC_BUFFER_DATA);
  end = gc_min(end, wgc_buffer_size(buffer));
  visit_neighbours(tracer, (Slot *)(buffer + start), (end - start) / sizeof(Slot));
}

// Offers every other slot that points outside the shift's own blocks, which would only be mailed
// back. A shift that has much to do, and all of it in those blocks, lets go of them.
static void share_slots(Tracer *tracer) {
  const Space *space = &tracer->heap->space;
  Vector *stack = &tracer->shift.slots;
  Vector offer = {0};
  size_t kept = stack->count - gc_min(stack->count, OFFER_WINDOW);
  size_t foreign_count = 0;
  for (size_t i = kept; i < stack->count; i++) {
    size_t offset = gc_offset_of(space, load_slot((Slot *)stack->items[i]));
    bool is_last = i + 1 == stack->count;
    if (!is_last && !holds_claim(tracer, space, offset) && foreign_count++ % 2 == 0) {
      gc_vector_push(&offer, stack->items[i]);
    } else {
      stack->items[kept++] = stack->items[i];
    }
  }
  stack->count = kept;
  if (offer.count > 0) {
    gc_crew_offer(&tracer->heap->crew, &offer);
  } else if (stack->count >= OFFER_WINDOW) {
    gc_crew_drop_claims(&tracer->heap->crew, &tracer->shift);
  }
  gc_vector_free(&offer);
}

GC_NOINLINE static void drain_in_company(Tracer *tracer) {
  wgc_heap *heap = tracer->heap;
  size_t budget = heap->config.stress_bytes ? STRESSED_VISITS_PER_EXCHANGE : VISITS_PER_EXCHANGE;
  while (tracer->shift.slots.count > 0) {
    visit_slots(tracer, budget, true);
    if (gc_crew_exchange(&heap->crew, &tracer->shift)) share_slots(tracer);
  }
}

void gc_tracer_drain(Tracer *tracer) {
  if (tracer->has_company) {
    drain_in_company(tracer);
  } else {
    visit_slots(tracer, SIZE_MAX, false);
  }
}
