#include "verify.h"
#include "pins.h"
#include <stdio.h>

#define POISON_WORD (0x0101010101010101ULL * WGC_POISON_BYTE)

typedef struct {
  wgc_heap *heap;
  const Space *space;
  const char *moment;
} Verifier;

typedef struct {
  char text[160];
} Description;

static Description describe(const Verifier *verifier, const char *object) {
  Description description;
  const char *name = gc_kind_of(verifier->heap, object)->name;
  snprintf(description.text, sizeof description.text, "`%.80s` (kind %u) at %p",
           name ? name : "unnamed", wgc_kind_of(object), (const void *)object);
  return description;
}

static bool is_object(const Space *space, const char *address) {
  size_t offset = gc_offset_of(space, address);
  if (offset >= space->size || offset % WGC_ALIGNMENT != 0) return false;
  if (!gc_space_owns(space, offset)) return false;
  if (space->blocks[offset / BLOCK_SIZE].state == BLOCK_LARGE) return offset % BLOCK_SIZE == 0;
  return gc_is_marked(space, offset);
}

static bool is_in_bale(const Space *space, const char *address) {
  const uintptr_t *owner = &space->owners[gc_offset_of(space, address) / BLOCK_SIZE];
  return __atomic_load_n(owner, __ATOMIC_RELAXED) & WGC_BALE_BIT;
}

// Small young objects have been lent mark bits, so for them it is the line that tells.
static bool is_young(const Space *space, const char *object) {
  size_t offset = gc_offset_of(space, object);
  if (space->blocks[offset / BLOCK_SIZE].state == BLOCK_LARGE) return !gc_is_marked(space, offset);
  return !space->lines[offset / LINE_SIZE];
}

// Returns what is wrong with the value of a traced slot, or null.
static const char *value_fault(const Space *space, const char *value) {
  if ((uintptr_t)value == POISON_WORD) return "poison: never set, or read from a dead object";
  if (!gc_space_contains(space, value) || is_in_bale(space, value)) return NULL;
  if (is_object(space, value)) return NULL;
  return "a stale address: no object starts there";
}

// Whether the next minor collection will scan the `bytes` at `offset` in an old object.
static bool is_remembered(char *object, size_t offset, size_t bytes) {
  uint8_t barrier = gc_header(object)->barrier;
  if (barrier != WGC_BARRIER_CARDS) return barrier == WGC_BARRIER_NONE;
  size_t last = (offset + bytes - 1) >> WGC_CARD_SHIFT;
  for (size_t card = offset >> WGC_CARD_SHIFT; card <= last; card++) {
    if (gc_cards(object)[card]) return true;
  }
  return false;
}

static _Noreturn void report_field(const Verifier *verifier, const char *object, size_t offset,
                                   const char *fault, const char *detail) {
  const wgc_kind *kind = gc_kind_of(verifier->heap, object);
  char field[80];
  if (kind->is_buffer) {
    size_t position = offset - WGC_BUFFER_DATA;
    snprintf(field, sizeof field, "field %zu of element %zu", position % kind->size / sizeof(Slot),
             position / kind->size);
  } else {
    snprintf(field, sizeof field, "field %zu", (offset - WGC_HEADER_SIZE) / sizeof(Slot));
  }
  gc_fatal("heap fault %s: %s of %s holds %p, %s%s", verifier->moment, field,
           describe(verifier, object).text, (void *)*(const Slot *)(object + offset), fault,
           detail);
}

// Checks the references of a fixed object or of one element, which is `bytes` long.
static void verify_fields(const Verifier *verifier, char *object, size_t start, size_t bytes) {
  const Space *space = verifier->space;
  size_t end = start + gc_kind_of(verifier->heap, object)->references * sizeof(Slot);
  for (size_t offset = start; offset < end; offset += sizeof(Slot)) {
    const char *value = *(Slot *)(object + offset);
    const char *fault = value_fault(space, value);
    if (fault) report_field(verifier, object, offset, fault, "");
    if (!gc_space_contains(space, value) || is_in_bale(space, value) || !is_young(space, value))
      continue;
    if (is_young(space, object) || is_remembered(object, start, bytes)) continue;
    report_field(verifier, object, offset, "a missed barrier: it is old, and refers to the young ",
                 describe(verifier, value).text);
  }
}

static void verify_header(const Verifier *verifier, char *object, size_t room) {
  const wgc_header *header = gc_header(object);
  bool is_sound = header->kind < verifier->heap->config.kind_count &&
                  !(header->collector & HEADER_FORWARDED) && header->barrier <= WGC_BARRIER_CARDS;
  if (!is_sound) {
    gc_fatal("heap fault %s: the object at %p has the corrupt header %#llx", verifier->moment,
             (void *)object, (unsigned long long)*(wgc_word *)object);
  }
  size_t size = gc_size_of(verifier->heap, object);
  if (size < WGC_MIN_OBJECT_SIZE || size > room) {
    gc_fatal("heap fault %s: %s claims %zu bytes, and has room for %zu", verifier->moment,
             describe(verifier, object).text, size, room);
  }
}

static void verify_object(const Verifier *verifier, char *object, size_t room) {
  verify_header(verifier, object, room);
  const wgc_kind *kind = gc_kind_of(verifier->heap, object);
  if (!kind->is_buffer) {
    verify_fields(verifier, object, WGC_HEADER_SIZE, kind->size - WGC_HEADER_SIZE);
  } else if (kind->references > 0) {
    size_t size = wgc_buffer_size(object);
    for (size_t start = WGC_BUFFER_DATA; start + kind->size <= size; start += kind->size) {
      verify_fields(verifier, object, start, kind->size);
    }
  }
}

static void verify_block(const Verifier *verifier, uint32_t index) {
  const Space *space = verifier->space;
  const Block *block = &space->blocks[index];
  if (block->state == BLOCK_LARGE) {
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

static void verify_roots(const Verifier *verifier, const RootRange *range) {
  for (size_t i = 0; i < range->count; i++) {
    const char *fault = value_fault(verifier->space, range->slots[i]);
    if (!fault) continue;
    gc_fatal("heap fault %s: root %zu of the range at %p holds %p, %s", verifier->moment, i,
             (void *)range->slots, (void *)range->slots[i], fault);
  }
}

static void verify_record(const Verifier *verifier, const Record *record) {
  if (!is_object(verifier->space, record->owner)) {
    gc_fatal("heap fault %s: a side-table entry has the stale key %p", verifier->moment,
             (void *)record->owner);
  }
  if (!(gc_header(record->owner)->collector & HEADER_HAS_RECORD)) {
    gc_fatal("heap fault %s: %s has a side-table entry, and its header does not say so",
             verifier->moment, describe(verifier, record->owner).text);
  }
  Role role = gc_role_of(record);
  bool is_reference = role == ROLE_ENTRY || role == ROLE_WEAK || role == ROLE_FINALIZER;
  const char *fault = is_reference ? value_fault(verifier->space, record->value) : NULL;
  if (fault) {
    gc_fatal("heap fault %s: the side-table entry of %s holds %p, %s", verifier->moment,
             describe(verifier, record->owner).text, (void *)record->value, fault);
  }
}

void gc_verify(wgc_heap *heap, const char *moment) {
  Space *space = &heap->space;
  Verifier verifier = {.heap = heap, .space = space, .moment = moment};
  for (uint32_t index = space->taken; index != NO_BLOCK; index = space->blocks[index].next) {
    gc_index_young_objects(heap, gc_block_offset(index + 1) - 1);
  }
  for (size_t i = 0; i < space->owned.count; i++) verify_block(&verifier, gc_owned_block(space, i));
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
