#include "trace.h"
#include <string.h>

enum {
  PREFETCH_DEPTH = 32, // slots that wait in line while their objects are fetched
  PREFETCH_BYTES = 32, // of each object, which may straddle two cache lines
  SLICE_BYTES = 16384, // of a large buffer, scanned before the stack is drained again
  CARD_SIZE = 1 << WGC_CARD_SHIFT,
};

// A bump allocator for copies.
typedef struct {
  uint32_t block;
  Span hole;
} Destination;

typedef struct {
  wgc_heap *heap;
  Space *space;
  const wgc_kind *kinds;
  Vector slots;         // to visit; each lies in a root, or in an object that will not move again
  Vector large_buffers; // marked, and not yet scanned
  Vector moved_owners;  // old addresses that records are still filed under
  Vector owners;        // marked, and the values of their records not yet listed
  Destination holes;    // fills the holes of old blocks first
  Destination overflow; // free blocks, for objects of over a line that miss the current hole
  bool is_out_of_room;
  size_t small_bytes, large_bytes, large_traced_bytes;
  uint64_t relocations;
} Tracer;

// ---- Moving
// --------------------------------------------------------------------------------------

static size_t room_in(const Destination *destination) {
  return (uintptr_t)destination->hole.end - (uintptr_t)destination->hole.cursor;
}

static bool open_next_hole(Tracer *tracer, Destination *destination) {
  Space *space = tracer->space;
  while (destination->block == NO_BLOCK ||
         !gc_space_next_hole(space, destination->block, &destination->hole)) {
    uint32_t index = NO_BLOCK;
    if (destination == &tracer->holes) {
      index = gc_space_take_recycled(space, &space->cramped);
      if (index == NO_BLOCK) index = gc_space_take_recycled(space, &space->roomy);
    }
    if (index == NO_BLOCK) index = gc_space_take_free(space, gc_evacuation_limit(tracer->heap));
    if (index == NO_BLOCK) return false;
    destination->block = index;
    destination->hole.cursor = destination->hole.end = gc_block_start(space, index);
  }
  return true;
}

WGC_INLINE char *bump(Destination *destination, size_t size) {
  char *copy = destination->hole.cursor;
  destination->hole.cursor += size;
  return copy;
}

GC_NOINLINE static char *find_room_elsewhere(Tracer *tracer, size_t size) {
  Destination *destination = size > LINE_SIZE ? &tracer->overflow : &tracer->holes;
  if (room_in(destination) < size) {
    tracer->is_out_of_room = tracer->is_out_of_room || !open_next_hole(tracer, destination);
    if (tracer->is_out_of_room) return NULL;
  }
  return bump(destination, size);
}

// Returns null when the heap is too full. The object is then marked where it is.
WGC_INLINE char *find_room(Tracer *tracer, size_t size) {
  if (WGC_UNLIKELY(room_in(&tracer->holes) < size)) return find_room_elsewhere(tracer, size);
  return bump(&tracer->holes, size);
}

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

WGC_COLD static void relocate_owner(Tracer *tracer, char *from) {
  tracer->heap->stats.relocations_slow++;
  gc_vector_push(&tracer->moved_owners, from);
}

// The relocation funnel: every move ends here, once the object has been copied.
WGC_INLINE void relocate(Tracer *tracer, char *from, char *to) {
  uint64_t header = *(wgc_word *)from;
  GC_ASSERT(*(wgc_word *)to == header, "a move copies the header");
  if (WGC_UNLIKELY(header & HEADER_HAS_RECORD)) relocate_owner(tracer, from);
  *(wgc_word *)from = (uintptr_t)to | HEADER_FORWARDED;
  tracer->relocations++;
}

WGC_INLINE char *forwarded_address(const char *object) {
  return (char *)(uintptr_t)(*(const wgc_word *)object - HEADER_FORWARDED);
}

// ---- Scanning
// ------------------------------------------------------------------------------------

WGC_INLINE bool needs_visit(const Space *space, const char *reference) {
  size_t offset = gc_offset_of(space, reference);
  return offset < space->size && !gc_is_marked(space, offset);
}

WGC_INLINE void scan_slots(Tracer *tracer, Slot *slots, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (needs_visit(tracer->space, slots[i])) gc_vector_push(&tracer->slots, &slots[i]);
  }
}

// Scans the whole elements that overlap the bytes from `start` up to `end`.
static void scan_elements(Tracer *tracer, char *buffer, size_t start, size_t end) {
  const wgc_kind *kind = &tracer->kinds[wgc_kind_of(buffer)];
  size_t size = wgc_buffer_size(buffer);
  size_t stride = kind->size;
  size_t offset = WGC_BUFFER_DATA;
  if (start > offset) offset += (start - offset) / stride * stride;
  for (; offset < end && offset + stride <= size; offset += stride) {
    scan_slots(tracer, (Slot *)(buffer + offset), kind->references);
  }
}

WGC_INLINE void scan_object(Tracer *tracer, char *object, const wgc_kind *kind) {
  if (!kind->is_buffer) {
    scan_slots(tracer, (Slot *)(object + WGC_HEADER_SIZE), kind->references);
  } else if (kind->references > 0) {
    scan_elements(tracer, object, 0, SIZE_MAX);
  }
}

// Tests first, so that a major collection does not dirty every old object's cache line.
WGC_INLINE void arm_barrier(char *object) {
  wgc_header *header = gc_header(object);
  if (header->barrier != WGC_BARRIER_REMEMBER) header->barrier = WGC_BARRIER_REMEMBER;
}

// ---- Marking
// -------------------------------------------------------------------------------------

WGC_INLINE void mark_lines(Space *space, size_t offset, size_t size) {
  size_t first = offset / LINE_SIZE;
  size_t last = (offset + size - 1) / LINE_SIZE;
  uint8_t *lines = space->lines;
  space->blocks[offset / BLOCK_SIZE].live_bytes += size;
  lines[first] = 1;
  lines[last] = 1;
  if (WGC_UNLIKELY(size > LINE_SIZE)) memset(lines + first, 1, last - first);
}

GC_NOINLINE static void keep_large(Tracer *tracer, char *object, const wgc_kind *kind) {
  size_t size = gc_object_size(kind, object);
  tracer->large_bytes += size;
  if (gc_kind_has_cards(kind)) {
    gc_header(object)->barrier = WGC_BARRIER_CARDS;
    memset(gc_cards(object), 0, gc_card_count(size));
    gc_vector_push(&tracer->large_buffers, object);
    tracer->large_traced_bytes += size;
  } else {
    arm_barrier(object);
    scan_object(tracer, object, kind);
  }
}

// Makes an object old at its final address, and lists its slots.
WGC_INLINE void keep(Tracer *tracer, char *object, const wgc_kind *kind, size_t size) {
  size_t offset = gc_offset_of(tracer->space, object);
  gc_set_mark(tracer->space, offset);
  if (WGC_UNLIKELY(gc_header(object)->collector & HEADER_HAS_RECORD)) {
    gc_vector_push(&tracer->owners, object);
  }
  if (WGC_UNLIKELY(size > WGC_MAX_SMALL_SIZE)) {
    keep_large(tracer, object, kind);
    return;
  }
  tracer->small_bytes += size;
  mark_lines(tracer->space, offset, size);
  arm_barrier(object);
  scan_object(tracer, object, kind);
}

WGC_INLINE void visit(Tracer *tracer, Slot *slot) {
  char *object = *slot;
  size_t offset = gc_offset_of(tracer->space, object);
  if (gc_is_marked(tracer->space, offset)) return;
  if (gc_header(object)->collector & HEADER_FORWARDED) {
    *slot = forwarded_address(object);
    return;
  }
  const wgc_kind *kind = &tracer->kinds[wgc_kind_of(object)];
  size_t size = gc_object_size(kind, object);
  char *copy = tracer->space->blocks[offset / BLOCK_SIZE].evacuate ? find_room(tracer, size) : NULL;
  if (copy) {
    copy_object(copy, object, size);
    relocate(tracer, object, copy);
    *slot = object = copy;
  }
  keep(tracer, object, kind, size);
}

// Slots pass from the stack through a short queue, so that each object is in the cache when its
// turn comes.
static void drain_slots(Tracer *tracer) {
  Slot *queue[PREFETCH_DEPTH];
  size_t head = 0, tail = 0;
  for (;;) {
    while (tail - head < PREFETCH_DEPTH && tracer->slots.count > 0) {
      Slot *slot = (Slot *)gc_vector_pop(&tracer->slots);
      __builtin_prefetch(*slot);
      __builtin_prefetch(*slot + PREFETCH_BYTES - 1);
      queue[tail++ % PREFETCH_DEPTH] = slot;
    }
    if (head == tail) return;
    visit(tracer, queue[head++ % PREFETCH_DEPTH]);
  }
}

// ---- Roots
// ---------------------------------------------------------------------------------------

// All pins are marked before any slot is visited, and what is marked never moves.
static void keep_pins(Tracer *tracer) {
  const Vector *pins = &tracer->heap->pins;
  for (size_t i = 0; i < pins->count; i++) {
    char *object = pins->items[i];
    if (!needs_visit(tracer->space, object)) continue;
    const wgc_kind *kind = &tracer->kinds[wgc_kind_of(object)];
    keep(tracer, object, kind, gc_object_size(kind, object));
  }
}

static void drain_if_deep(Tracer *tracer) {
  if (tracer->slots.count >= SLICE_BYTES / sizeof(Slot)) drain_slots(tracer);
}

static void scan_remembered_objects(Tracer *tracer, Vector *objects) {
  for (size_t i = 0; i < objects->count; i++) {
    if (i + PREFETCH_DEPTH < objects->count) __builtin_prefetch(objects->items[i + PREFETCH_DEPTH]);
    char *object = objects->items[i];
    arm_barrier(object);
    scan_object(tracer, object, &tracer->kinds[wgc_kind_of(object)]);
    drain_if_deep(tracer);
  }
  gc_vector_clear(objects);
}

static void scan_dirty_cards(Tracer *tracer, Vector *cards) {
  for (size_t i = 0; i < cards->count; i++) {
    char *buffer = gc_large_object_at(tracer->space, gc_offset_of(tracer->space, cards->items[i]));
    size_t start = cards->items[i] - buffer;
    gc_cards(buffer)[start / CARD_SIZE] = 0;
    scan_elements(tracer, buffer, start, start + CARD_SIZE);
    drain_if_deep(tracer);
  }
  gc_vector_clear(cards);
}

static void scan_large_buffer(Tracer *tracer, char *buffer) {
  for (size_t start = 0; start < wgc_buffer_size(buffer); start += SLICE_BYTES) {
    scan_elements(tracer, buffer, start, start + SLICE_BYTES);
    drain_slots(tracer);
  }
}

// Rekeying shuffles the records, so it happens only while no slot inside one waits for a visit.
static void scan_records(Tracer *tracer) {
  Records *records = &tracer->heap->records;
  while (tracer->moved_owners.count > 0) {
    char *from = gc_vector_pop(&tracer->moved_owners);
    gc_records_rekey(records, from, forwarded_address(from));
  }
  Vector *slots = &tracer->slots;
  while (tracer->owners.count > 0) {
    gc_records_list_slots(records, gc_vector_pop(&tracer->owners), slots);
  }
  size_t kept = 0;
  for (size_t i = 0; i < slots->count; i++) {
    if (needs_visit(tracer->space, *(Slot *)slots->items[i]))
      slots->items[kept++] = slots->items[i];
  }
  slots->count = kept;
}

static void trace_to_the_end(Tracer *tracer) {
  for (;;) {
    drain_slots(tracer);
    if (tracer->large_buffers.count > 0) {
      scan_large_buffer(tracer, gc_vector_pop(&tracer->large_buffers));
    } else if (tracer->owners.count > 0) {
      scan_records(tracer);
    } else {
      return;
    }
  }
}

void gc_trace(wgc_heap *heap, Outcome *outcome) {
  Tracer tracer = {.heap = heap, .space = &heap->space, .kinds = heap->config.kinds};
  tracer.slots = heap->mark_stack;
  tracer.holes.block = tracer.overflow.block = NO_BLOCK;

  gc_records_begin_collection(&heap->records, &heap->space, &tracer.owners);
  keep_pins(&tracer);
  for (const RootRange *range = heap->roots; range; range = range->next) {
    scan_slots(&tracer, range->slots, range->count);
  }
  scan_remembered_objects(&tracer, &heap->remembered.objects);
  scan_dirty_cards(&tracer, &heap->remembered.cards);
  trace_to_the_end(&tracer);
  gc_records_end_collection(&heap->records, &heap->space, outcome->is_major);

  outcome->marked_bytes = tracer.small_bytes + tracer.large_bytes;
  outcome->traced_bytes = tracer.small_bytes + tracer.large_traced_bytes;
  heap->stats.relocations += tracer.relocations;
  heap->mark_stack = tracer.slots;
  gc_vector_clear(&heap->mark_stack);
  gc_vector_free(&tracer.large_buffers);
  gc_vector_free(&tracer.moved_owners);
  gc_vector_free(&tracer.owners);
}
