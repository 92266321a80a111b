#include "verify.h"
#include "pins.h"
#include "suspects.h"
#include "unmoving.h"

typedef struct {
  wgc_visitor visitor;
  wgc_heap *heap;
  const Space *space;
  const char *moment;
  char *object;    // whose slots are being visited
  Vector *objects; // when set, the objects are only listed here
} Verifier;

typedef struct {
  char text[160];
} Description;

typedef struct {
  char text[400];
} Explanation;

static Description describe(const Verifier *verifier, const char *object) {
  Description description;
  snprintf(description.text, sizeof description.text, "`%.80s` (kind %u) at %p",
           gc_kind_name(gc_kind_of(verifier->heap, object)), wgc_kind_of(object),
           (const void *)object);
  return description;
}

static bool is_object(const Space *space, const char *address) {
  size_t offset = gc_offset_of(space, address);
  if (offset >= space->size || offset % WGC_ALIGNMENT != 0) return false;
  if (!gc_space_owns(space, offset)) return false;
  uint8_t state = space->blocks[offset / BLOCK_SIZE].state;
  if (state == BLOCK_SMALL) return gc_is_marked(space, offset);
  if (state == BLOCK_CELLS) return gc_unmoving_at(space, offset) == address;
  return gc_large_object_at(space, offset) == address;
}

// Small young objects have been lent mark bits, so for them it is the line that tells.
static bool is_young(const Space *space, const char *object) {
  size_t offset = gc_offset_of(space, object);
  if (space->blocks[offset / BLOCK_SIZE].state != BLOCK_SMALL) return !gc_is_marked(space, offset);
  return !space->lines[offset / LINE_SIZE];
}

// Returns what is wrong with the value of a traced slot, or null.
static const char *value_fault(const Space *space, const char *value) {
  if ((uintptr_t)value == POISON_WORD) return "poison: never set, or read from a dead object";
  if (!gc_space_contains(space, value) || gc_is_in_bale(space, value)) return NULL;
  if (is_object(space, value)) return NULL;
  return "a stale address: no object starts there";
}

static void verify_objects(Verifier *verifier);

// Says where a stale address, or the one that poison was read through, may have come from.
static Explanation explain(const Verifier *verifier, const char *value) {
  Vector objects = {0};
  Verifier lister = *verifier;
  lister.objects = &objects;
  verify_objects(&lister);
  Suspect suspect = gc_find_suspect(verifier->heap, &objects, value);
  gc_vector_free(&objects);

  Explanation explanation = {""};
  if (!suspect.object) return explanation;
  FieldName field = gc_field_name(gc_kind_of(verifier->heap, suspect.object), suspect.offset);
  Description object = describe(verifier, suspect.object);
  if (suspect.place) {
    snprintf(explanation.text, sizeof explanation.text,
             "\nwgc: the likely cause is an undeclared pinning parent: %s of %s leads to native "
             "memory that holds the stale address, at %p",
             field.text, object.text, (const void *)suspect.place);
  } else {
    snprintf(explanation.text, sizeof explanation.text,
             "\nwgc: the likely cause is an untraced reference: %s of %s holds the stale address",
             field.text, object.text);
  }
  return explanation;
}

// Whether the next minor collection will scan the slot at `offset` in an old object.
static bool is_remembered(const wgc_kind *kind, char *object, size_t offset) {
  uint8_t barrier = gc_header(object)->barrier;
  if (barrier != WGC_BARRIER_CARDS) return barrier == WGC_BARRIER_NONE;
  size_t element = offset - (offset - WGC_BUFFER_DATA) % kind->size;
  size_t last = (element + kind->size - 1) >> WGC_CARD_SHIFT;
  for (size_t card = element >> WGC_CARD_SHIFT; card <= last; card++) {
    if (gc_cards(object)[card]) return true;
  }
  return false;
}

static _Noreturn void report_slot(const Verifier *verifier, const Slot *slot, const char *fault,
                                  const char *detail) {
  const char *object = verifier->object;
  size_t offset = (uintptr_t)slot - (uintptr_t)object;
  FieldName field = gc_field_name(gc_kind_of(verifier->heap, object), offset);
  if (offset >= gc_size_of(verifier->heap, object)) {
    snprintf(field.text, sizeof field.text, "the native slot %p", (const void *)slot);
  }
  gc_fatal("heap fault %s: %s of %s holds %p, %s%s", verifier->moment, field.text,
           describe(verifier, object).text, (void *)*slot, fault, detail);
}

// Out of line, since the messages take much stack.
GC_NOINLINE static _Noreturn void report_value(const Verifier *verifier, const Slot *slot,
                                               const char *fault) {
  report_slot(verifier, slot, fault, explain(verifier, *slot).text);
}

static void verify_slot(wgc_visitor *visitor, Slot *slot) {
  const Verifier *verifier = (const Verifier *)visitor;
  const Space *space = verifier->space;
  const char *value = *slot;
  const char *fault = value_fault(space, value);
  if (fault) report_value(verifier, slot, fault);
  if (!gc_heap_holds(verifier->heap, value) || !is_young(space, value)) return;
  char *object = verifier->object;
  if (is_young(space, object) || space->pool->has_conservative_kind) return;
  size_t offset = (uintptr_t)slot - (uintptr_t)object;
  if (is_remembered(gc_kind_of(verifier->heap, object), object, offset)) return;
  report_slot(verifier, slot, "a missed barrier: it is old, and refers to the young ",
              describe(verifier, value).text);
}

static void verify_header(const Verifier *verifier, char *object, size_t room) {
  const wgc_header *header = gc_header(object);
  bool is_sound = header->kind < verifier->heap->config.kind_count &&
                  !(header->collector & HEADER_FORWARDED) && header->barrier <= WGC_BARRIER_CARDS;
  if (!is_sound) {
    gc_fatal("heap fault %s: the object at %p has the corrupt header %#llx", verifier->moment,
             (void *)object, (unsigned long long)*(wgc_word *)object);
  }
  bool is_movable = gc_kind_of(verifier->heap, object)->placement == WGC_MOVABLE;
  if (is_movable == ((header->collector & HEADER_UNMOVING) != 0)) {
    gc_fatal("heap fault %s: %s was not made by the call for its placement", verifier->moment,
             describe(verifier, object).text);
  }
  size_t size = gc_size_of(verifier->heap, object);
  if (size < WGC_MIN_OBJECT_SIZE || size > room) {
    gc_fatal("heap fault %s: %s claims %zu bytes, and has room for %zu", verifier->moment,
             describe(verifier, object).text, size, room);
  }
}

static void verify_object(Verifier *verifier, char *object, size_t room) {
  verify_header(verifier, object, room);
  if (verifier->objects) {
    gc_vector_push(verifier->objects, object);
    return;
  }
  verifier->object = object;
  gc_visit_slots(gc_kind_of(verifier->heap, object), object, &verifier->visitor);
}

static void verify_unmoving(void *verifier, char *object) {
  verify_object(verifier, object, gc_unmoving_size(object));
}

static void verify_block(Verifier *verifier, uint32_t index) {
  const Space *space = verifier->space;
  const Block *block = &space->blocks[index];
  if (block->state == BLOCK_LARGE && block->lead == 0) {
    verify_object(verifier, gc_block_start(space, index), gc_block_offset(block->run_length));
  }
  if (block->state != BLOCK_SMALL) return;
  size_t end = gc_block_offset(index + 1);
  size_t offset = gc_space_next_mark(space, gc_block_offset(index), end);
  while (offset != NO_OFFSET) {
    size_t next = gc_space_next_mark(space, offset + WGC_ALIGNMENT, end);
    verify_object(verifier, space->base + offset, gc_min(next, end) - offset);
    offset = next;
  }
}

static void verify_objects(Verifier *verifier) {
  const Space *space = verifier->space;
  for (size_t i = 0; i < space->owned.count; i++) verify_block(verifier, gc_owned_block(space, i));
  gc_unmoving_each(space, verify_unmoving, verifier);
}

static void verify_roots(const Verifier *verifier, const RootRange *range) {
  for (size_t i = 0; i < range->count; i++) {
    const char *fault = value_fault(verifier->space, range->slots[i]);
    if (!fault) continue;
    gc_fatal("heap fault %s: root %zu of the range at %p holds %p, %s%s", verifier->moment, i,
             (void *)range->slots, (void *)range->slots[i], fault,
             explain(verifier, range->slots[i]).text);
  }
}

static void verify_record(const Verifier *verifier, const Record *record) {
  if (!is_object(verifier->space, record->owner)) {
    gc_fatal("heap fault %s: a side-table entry has the stale key %p%s", verifier->moment,
             (void *)record->owner, explain(verifier, record->owner).text);
  }
  if (!(gc_header(record->owner)->collector & HEADER_HAS_RECORD)) {
    gc_fatal("heap fault %s: %s has a side-table entry, and its header does not say so",
             verifier->moment, describe(verifier, record->owner).text);
  }
  Role role = gc_role_of(record);
  bool is_reference = role == ROLE_ENTRY || role == ROLE_WEAK || role == ROLE_FINALIZER;
  const char *fault = is_reference ? value_fault(verifier->space, record->value) : NULL;
  if (fault) {
    gc_fatal("heap fault %s: the side-table entry of %s holds %p, %s%s", verifier->moment,
             describe(verifier, record->owner).text, (void *)record->value, fault,
             explain(verifier, record->value).text);
  }
}

void gc_verify(wgc_heap *heap, const char *moment) {
  Space *space = &heap->space;
  Verifier verifier = {
      .visitor.visit_slot = verify_slot, .heap = heap, .space = space, .moment = moment};
  for (uint32_t index = space->taken; index != NO_BLOCK; index = space->blocks[index].next) {
    gc_index_young_objects(heap, gc_block_offset(index + 1) - 1);
  }
  verify_objects(&verifier);
  for (const RootRange *range = heap->roots; range; range = range->next) {
    verify_roots(&verifier, range);
  }
  for (size_t i = 0; i < heap->records.capacity; i++) {
    for (const Record *record = heap->records.buckets[i]; record; record = record->chain) {
      verify_record(&verifier, record);
    }
  }
  gc_unindex_young_objects(space);
}
