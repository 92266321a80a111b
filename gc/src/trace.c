#include "trace.h"
#include "conservative.h"
#include "owners.h"
#include "workers.h"

enum {
  PREFETCH_DISTANCE = 16,          // in remembered objects
  REMEMBERED_BATCH = 512,          // objects that a tracer takes at a time
  CARD_BATCH = 32,                 // and cards
  SLICE_BYTES = 16384,             // of a large buffer, scanned before the slots are visited
  WORTH_WAKING_BYTES = 512 * 1024, // to trace; less takes about as long as a worker does to wake
  CARD_SIZE = 1 << WGC_CARD_SHIFT,
};

typedef struct {
  Tracer tracers[CREW_SEATS];
  size_t tracer_count;
  size_t objects_taken, cards_taken; // atomic; of the remembered set
} Trace;

// ---- What any tracer may do ----

typedef struct {
  size_t start, end;
} Batch;

static bool take_batch(size_t *taken, size_t count, size_t batch_size, Batch *batch) {
  batch->start = __atomic_fetch_add(taken, batch_size, __ATOMIC_RELAXED);
  batch->end = gc_min(count, batch->start + batch_size);
  return batch->start < count;
}

static void scan_remembered_objects(Trace *trace, Tracer *tracer) {
  const Vector *objects = &tracer->heap->remembered.objects;
  Batch batch;
  while (take_batch(&trace->objects_taken, objects->count, REMEMBERED_BATCH, &batch)) {
    for (size_t i = batch.start; i < batch.end; i++) {
      __builtin_prefetch(objects->items[gc_min(i + PREFETCH_DISTANCE, batch.end - 1)]);
      gc_tracer_scan_remembered(tracer, objects->items[i]);
    }
    gc_tracer_drain(tracer);
  }
}

static void scan_card(Tracer *tracer, const char *card) {
  const Space *space = &tracer->heap->space;
  char *buffer = gc_large_object_at(space, gc_offset_of(space, card));
  size_t start = card - buffer;
  __atomic_store_n(&gc_cards(buffer)[start / CARD_SIZE], 0, __ATOMIC_RELAXED);
  gc_tracer_scan_elements(tracer, buffer, start, start + CARD_SIZE);
}

static void scan_dirty_cards(Trace *trace, Tracer *tracer) {
  const Vector *cards = &tracer->heap->remembered.cards;
  Batch batch;
  while (take_batch(&trace->cards_taken, cards->count, CARD_BATCH, &batch)) {
    for (size_t i = batch.start; i < batch.end; i++) scan_card(tracer, cards->items[i]);
    gc_tracer_drain(tracer);
  }
}

static void scan_large_buffer(Tracer *tracer, char *buffer) {
  for (size_t start = 0; start < wgc_buffer_size(buffer); start += SLICE_BYTES) {
    gc_tracer_scan_slice(tracer, buffer, start, start + SLICE_BYTES);
    gc_tracer_drain(tracer);
  }
}

static void work(void *context, unsigned seat) {
  Trace *trace = context;
  Tracer *tracer = &trace->tracers[seat];
  do {
    gc_tracer_drain(tracer);
    scan_remembered_objects(trace, tracer);
    scan_dirty_cards(trace, tracer);
    while (tracer->large_buffers.count > 0) {
      scan_large_buffer(tracer, gc_vector_pop(&tracer->large_buffers));
    }
  } while (tracer->has_company && !gc_crew_end_shift(&tracer->heap->crew, &tracer->shift));
}

// ---- What the leader does alone ----

// All pins are marked before any slot is visited, and what is marked never moves.
static void list_roots(Tracer *leader, bool is_major) {
  wgc_heap *heap = leader->heap;
  gc_owners_begin(heap, is_major, &leader->owners, &leader->shift.slots);
  for (size_t i = 0; i < heap->pins.count; i++) gc_tracer_pin(leader, heap->pins.items[i]);
  for (const RootRange *range = heap->roots; range; range = range->next) {
    gc_tracer_scan_slots(leader, range->slots, range->count);
  }
}

static void visit_all_slots(Trace *trace) {
  if (trace->tracer_count == 1) {
    work(trace, LEADER_SEAT);
    return;
  }
  Shift *shifts[CREW_SEATS];
  for (size_t seat = 0; seat < CREW_SEATS; seat++) shifts[seat] = &trace->tracers[seat].shift;
  gc_crew_lead(&trace->tracers[LEADER_SEAT].heap->crew, shifts, work, trace);
}

// Rekeys the owners that moved, and lists the values of all that were reached.
static void scan_records(Trace *trace) {
  Tracer *leader = &trace->tracers[LEADER_SEAT];
  Records *records = &leader->heap->records;
  for (Tracer *tracer = trace->tracers; tracer < trace->tracers + trace->tracer_count; tracer++) {
    while (tracer->moved_owners.count > 0) {
      char *from = gc_vector_pop(&tracer->moved_owners);
      gc_records_rekey(records, from, gc_forwarded_address(from));
    }
  }
  Vector *slots = &leader->shift.slots;
  for (Tracer *tracer = trace->tracers; tracer < trace->tracers + trace->tracer_count; tracer++) {
    while (tracer->owners.count > 0) {
      gc_owners_list_slots(leader->heap, gc_vector_pop(&tracer->owners), slots);
    }
  }
}

static bool has_work(const Tracer *tracer) {
  return tracer->shift.slots.count > 0 || tracer->large_buffers.count > 0;
}

static void trace_to_the_end(Trace *trace) {
  Tracer *leader = &trace->tracers[LEADER_SEAT];
  do {
    visit_all_slots(trace);
    for (size_t seat = 0; seat < trace->tracer_count; seat++) {
      if (seat != LEADER_SEAT)
        gc_vector_take_all(&leader->conservative, &trace->tracers[seat].conservative);
    }
    if (leader->conservative.count > 0) gc_conservative_drain(leader);
    scan_records(trace);
  } while (has_work(leader));
}

static bool find_company(wgc_heap *heap, bool is_major) {
  if (heap->crew.seat_count == 1) return false;
  size_t expected = is_major ? gc_space_used_bytes(&heap->space) : heap->last_traced_bytes;
  if (heap->config.stress_bytes || expected >= WORTH_WAKING_BYTES) gc_workers_hire(heap);
  return heap->follower_count > 0 || heap->has_workers;
}

static void begin_tracers(Trace *trace, wgc_heap *heap, bool has_company) {
  trace->tracer_count = has_company ? CREW_SEATS : 1;
  trace->objects_taken = trace->cards_taken = 0;
  for (unsigned seat = 0; seat < trace->tracer_count; seat++) {
    Tracer *tracer = &trace->tracers[seat];
    *tracer = (Tracer){.shift.seat = seat, .heap = heap, .has_company = has_company};
    tracer->skips_barriers = heap->policy.skips_barriers;
    gc_copies_begin(&tracer->copies);
  }
}

static void end_tracer(Tracer *tracer, Outcome *outcome) {
  wgc_heap *heap = tracer->heap;
  size_t marked_bytes = tracer->small_bytes + tracer->large_bytes + tracer->unmoving_bytes;
  outcome->marked_bytes += marked_bytes;
  outcome->traced_bytes += tracer->small_bytes + tracer->large_traced_bytes;
  heap->stats.relocations += tracer->relocations;
  heap->stats.relocations_slow += tracer->relocations_slow;
  if (tracer->shift.seat != LEADER_SEAT) heap->stats.helped_bytes += marked_bytes;
  gc_copies_end(&tracer->copies, &heap->space);
  gc_vector_free(&tracer->shift.slots);
  for (size_t seat = 0; seat < CREW_SEATS; seat++) gc_vector_free(&tracer->shift.outgoing[seat]);
  gc_vector_free(&tracer->large_buffers);
  gc_vector_free(&tracer->conservative);
  gc_vector_free(&tracer->moved_owners);
  gc_vector_free(&tracer->owners);
  gc_vector_take_all(&heap->foreign_slots, &tracer->foreign_slots);
  gc_vector_free(&tracer->foreign_slots);
}

void gc_trace(wgc_heap *heap, bool may_share, Outcome *outcome) {
  Trace trace;
  begin_tracers(&trace, heap, may_share && find_company(heap, outcome->is_major));
  Tracer *leader = &trace.tracers[LEADER_SEAT];
  list_roots(leader, outcome->is_major);
  trace_to_the_end(&trace);
  gc_owners_notice_deaths(heap, &leader->shift.slots);
  if (leader->shift.slots.count > 0) trace_to_the_end(&trace);
  gc_owners_end(heap, outcome->is_major);
  gc_vector_clear(&heap->remembered.objects);
  gc_vector_clear(&heap->remembered.cards);
  for (size_t seat = 0; seat < trace.tracer_count; seat++)
    end_tracer(&trace.tracers[seat], outcome);
  if (!outcome->is_major) heap->last_traced_bytes = outcome->traced_bytes;
}
