#include "allocate.h"
#include "collect.h"
#include "threads.h"
#include "unmoving.h"

// A bigger object would pass over most holes, so its refill prefers free blocks.
enum { HOLE_FRIENDLY_SIZE = 4 * LINE_SIZE };

typedef struct {
  Thread *thread;
  uint64_t header;
  size_t bytes;
} Request;

// ---- The thread's own blocks, which need no lock ----

static void count_allocation(Thread *thread, size_t bytes) {
  __atomic_store_n(&thread->allocated_bytes, thread->allocated_bytes + bytes, __ATOMIC_RELAXED);
}

void wgc_publish_allocation(wgc_mutator *mutator) {
  Thread *thread = mutator->thread;
  count_allocation(thread, mutator->cursor - (uintptr_t)thread->hole.cursor);
  thread->hole.cursor = (char *)mutator->cursor;
}

// Under stress the fast path stops short, at the deadline.
void gc_allocator_expose_hole(Thread *thread) {
  size_t room = gc_span_bytes(&thread->hole);
  if (thread->heap->config.stress_bytes) {
    uint64_t deadline = gc_max(thread->stress_deadline, thread->allocated_bytes);
    room = gc_min(room, deadline - thread->allocated_bytes);
  }
  thread->mutator->cursor = (uintptr_t)thread->hole.cursor;
  thread->mutator->limit = thread->mutator->cursor + room;
}

static void close_hole(Thread *thread) {
  Space *space = &thread->heap->space;
  Span *hole = &thread->hole;
  if (hole->cursor < hole->end) *(wgc_word *)hole->cursor = HEADER_GAP;
  hole->cursor = hole->end;
  space->blocks[thread->block].young_end = hole->end - gc_block_start(space, thread->block);
}

// A new object at an address that was just vacated would make a stale reference to it look sound.
// So under the verifier a thread goes on at the offset where it left off, in whichever block.
static void skip_vacated_bytes(Thread *thread) {
  Span *hole = &thread->hole;
  size_t offset = (uintptr_t)hole->cursor % BLOCK_SIZE;
  size_t skipped =
      gc_min(gc_span_bytes(hole), thread->resume_offset - gc_min(thread->resume_offset, offset));
  if (skipped < gc_span_bytes(hole)) thread->resume_offset = 0;
  if (skipped > 0) *(wgc_word *)hole->cursor = HEADER_GAP | skipped;
  hole->cursor += skipped;
}

static bool open_next_hole(Thread *thread) {
  Space *space = &thread->heap->space;
  if (thread->block != NO_BLOCK) close_hole(thread);
  while (thread->block == NO_BLOCK || !gc_space_next_hole(space, thread->block, &thread->hole)) {
    if (thread->reserve_next == thread->reserve_count) return false;
    if (thread->block != NO_BLOCK) thread->resume_offset = 0;
    thread->block = thread->reserve[thread->reserve_next++];
    thread->hole.cursor = thread->hole.end = gc_block_start(space, thread->block);
  }
  if (thread->resume_offset > 0) skip_vacated_bytes(thread);
  return true;
}

static char *allocate_in_own_blocks(Thread *thread, size_t bytes) {
  Span *hole = &thread->hole;
  while (gc_span_bytes(hole) < bytes) {
    if (!open_next_hole(thread)) {
      gc_allocator_expose_hole(thread);
      return NULL;
    }
  }
  char *object = hole->cursor;
  hole->cursor += bytes;
  count_allocation(thread, bytes);
  gc_allocator_expose_hole(thread);
  return object;
}

void gc_allocator_retire(Thread *thread) {
  wgc_publish_allocation(thread->mutator);
  if (thread->block != NO_BLOCK && thread->heap->config.verify) {
    thread->resume_offset = (uintptr_t)thread->hole.cursor % BLOCK_SIZE;
  }
  if (thread->block != NO_BLOCK) close_hole(thread);
  thread->block = NO_BLOCK;
  thread->hole = (Span){0};
  thread->reserve_next = thread->reserve_count = 0;
  gc_allocator_expose_hole(thread);
}

// ---- The heap's blocks, under its lock ----

// The colours are dealt out in the order in which the threads attached.
static Colours colours_of(const Thread *thread) {
  size_t hands = gc_min(thread->heap->thread_count, COLOUR_COUNT);
  size_t elders = 0;
  for (const Thread *other = thread->next; other; other = other->next) elders++;
  Colours colours = 0;
  for (size_t colour = elders % hands; colour < COLOUR_COUNT; colour += hands)
    colours |= 1U << colour;
  return colours;
}

static uint32_t take_coloured(wgc_heap *heap, size_t bytes, Colours colours) {
  Space *space = &heap->space;
  uint32_t index = bytes <= HOLE_FRIENDLY_SIZE ? gc_space_take_roomy(space, colours) : NO_BLOCK;
  return index != NO_BLOCK ? index : gc_space_take_free(space, heap->config.max_bytes, colours);
}

static uint32_t take_block(wgc_heap *heap, size_t bytes, Colours own) {
  Space *space = &heap->space;
  uint32_t index = own == ALL_COLOURS ? NO_BLOCK : take_coloured(heap, bytes, own);
  if (index == NO_BLOCK) index = take_coloured(heap, bytes, ALL_COLOURS);
  if (index == NO_BLOCK) index = gc_space_take_roomy(space, ALL_COLOURS);
  if (index == NO_BLOCK) index = gc_space_take_recycled(space, &space->cramped);
  return index;
}

static bool refill_reserve(Thread *thread, size_t bytes) {
  wgc_heap *heap = thread->heap;
  size_t share = heap->policy.nursery_bytes / BLOCK_SIZE / 4 / heap->thread_count;
  size_t wanted = heap->config.stress_bytes ? 1 : gc_min(gc_max(share, 1), RESERVE_CAPACITY);
  if (thread->refills < RESERVE_CAPACITY) wanted = gc_min(wanted, ++thread->refills);
  thread->reserve_next = thread->reserve_count = 0;
  Colours own = colours_of(thread);
  while (thread->reserve_count < wanted) {
    uint32_t index = take_block(heap, bytes, own);
    if (index == NO_BLOCK) break;
    thread->reserve[thread->reserve_count++] = index;
    heap->policy.young_bytes += heap->space.blocks[index].free_lines * LINE_SIZE;
    if (heap->policy.young_bytes >= heap->policy.young_ceiling) break;
  }
  return thread->reserve_count > 0;
}

static char *allocate_small(Thread *thread, size_t bytes) {
  char *object = allocate_in_own_blocks(thread, bytes);
  while (!object && refill_reserve(thread, bytes)) object = allocate_in_own_blocks(thread, bytes);
  return object;
}

static char *allocate_large(const Request *request) {
  Thread *thread = request->thread;
  wgc_heap *heap = thread->heap;
  size_t bytes = request->bytes;
  if (bytes > heap->config.max_bytes) return NULL;
  size_t footprint = gc_footprint(&heap->config.kinds[request->header >> 32], bytes);
  uint32_t index = gc_space_take_run(&heap->space, footprint, heap->config.max_bytes);
  if (index == NO_BLOCK) return NULL;
  heap->policy.young_bytes += gc_round_up(footprint, BLOCK_SIZE);
  count_allocation(thread, bytes);
  gc_allocator_expose_hole(thread);
  return gc_block_start(&heap->space, index);
}

static char *allocate_unmoving(const Request *request) {
  Thread *thread = request->thread;
  char *object = gc_unmoving_allocate(thread, request->bytes);
  if (!object) return NULL;
  count_allocation(thread, request->bytes);
  gc_allocator_expose_hole(thread);
  return object;
}

static char *allocate_within_limit(const Request *request) {
  if (request->header & HEADER_UNMOVING) return allocate_unmoving(request);
  if (request->bytes > WGC_MAX_SMALL_SIZE) return allocate_large(request);
  return allocate_small(request->thread, request->bytes);
}

static char *collect_and_retry(const Request *request, wgc_collection collection) {
  gc_collect(request->thread->heap, collection);
  request->thread->resume_offset = 0; // every byte counts now
  return allocate_within_limit(request);
}

// The others stay stopped throughout, or they could take what each collection frees. A compaction
// moves only as much as there is room for, which makes more room, so it is repeated while it gains.
static char *allocate_at_limit(const Request *request) {
  wgc_heap *heap = request->thread->heap;
  gc_threads_stop(request->thread);
  char *object = collect_and_retry(request, WGC_MAJOR);
  size_t used_before = SIZE_MAX;
  while (!object && heap->space.used_blocks < used_before) {
    if (!GC_ENABLED(MECHANISM_COMPACT_AT_LIMIT)) break;
    used_before = heap->space.used_blocks;
    object = collect_and_retry(request, WGC_COMPACT);
  }
  gc_threads_resume(heap);
  return object;
}

static bool stress_is_due(const Thread *thread, size_t bytes) {
  return thread->heap->config.stress_bytes &&
         thread->allocated_bytes + bytes > thread->stress_deadline;
}

typedef struct {
  Request request;
  char *object;
} FrozenRequest;

static void allocate_while_frozen(void *argument) {
  FrozenRequest *frozen = argument;
  const Request *request = &frozen->request;
  Thread *thread = request->thread;
  wgc_heap *heap = thread->heap;
  pthread_mutex_lock(&heap->lock);
  gc_threads_follow(thread);
  if (stress_is_due(thread, request->bytes)) {
    thread->stress_deadline = thread->allocated_bytes + gc_policy_stress_interval(&heap->policy);
    gc_threads_collect_or_postpone(thread);
  } else if (gc_policy_nursery_is_full(&heap->policy)) {
    gc_threads_collect_or_postpone(thread);
  }
  frozen->object = allocate_within_limit(request);
  if (!frozen->object) frozen->object = allocate_at_limit(request);
  pthread_mutex_unlock(&heap->lock);
}

static char *allocate_from_heap(Request request) {
  FrozenRequest frozen = {.request = request};
  gc_stack_freeze(&request.thread->stack, allocate_while_frozen, &frozen);
  return frozen.object;
}

static Thread *thread_of(wgc_mutator *mutator) {
  if (WGC_UNLIKELY(!mutator->thread) && mutator->attach) mutator->attach(mutator);
  GC_ASSERT(mutator->thread, "a thread attaches before it allocates");
  return mutator->thread;
}

static const wgc_kind *checked_kind(const wgc_config *config, uint32_t kind) {
  GC_ASSERT(kind < config->kind_count, "an object's kind is in the table");
  return &config->kinds[kind];
}

void *wgc_alloc_slow(wgc_mutator *mutator, uint64_t header, size_t bytes) {
  Thread *thread = thread_of(mutator);
  const wgc_config *config = &thread->heap->config;
  const wgc_kind *kind = checked_kind(config, header >> 32);
  GC_ASSERT(kind->placement == WGC_MOVABLE, "wgc_alloc makes only movable kinds");
  GC_ASSERT(bytes >= WGC_MIN_OBJECT_SIZE && bytes % WGC_ALIGNMENT == 0, "sizes are rounded up");
  wgc_poll(mutator);
  wgc_publish_allocation(mutator);

  char *object = NULL;
  if (bytes <= WGC_MAX_SMALL_SIZE && !stress_is_due(thread, bytes)) {
    object = allocate_in_own_blocks(thread, bytes);
  }
  if (!object) object = allocate_from_heap((Request){thread, header, bytes});
  if (!object) {
    config->out_of_memory(config->context, bytes);
    return NULL;
  }
  *(wgc_word *)object = header;
  return object;
}

void *wgc_alloc_unmoving(wgc_mutator *mutator, uint32_t kind, size_t bytes) {
  Thread *thread = thread_of(mutator);
  const wgc_config *config = &thread->heap->config;
  wgc_placement placement = checked_kind(config, kind)->placement;
  GC_ASSERT(placement != WGC_MOVABLE, "wgc_alloc_unmoving makes only unmoving kinds");
  uint64_t header = WGC_HEADER(kind) | HEADER_UNMOVING;
  size_t size = gc_unmoving_size_for(gc_min(bytes, SIZE_MAX / 2));

  char *object = config->stress_bytes ? NULL : gc_unmoving_take_cell(thread, size);
  if (object) {
    count_allocation(thread, size);
  } else {
    wgc_publish_allocation(mutator);
    object = allocate_from_heap((Request){thread, header, size});
  }
  if (!object) {
    config->out_of_memory(config->context, bytes);
    return NULL;
  }
  *(wgc_word *)object = header;
  if (placement == WGC_CONSERVATIVE) memset(wgc_unmoving_data(object), 0, size - WGC_HEADER_SIZE);
  return object;
}
