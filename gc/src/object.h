// object.h: the collector's view of one object.
#ifndef WGC_OBJECT_H
#define WGC_OBJECT_H
#include "support.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "WGC_HEADER spells out the byte order");
_Static_assert(sizeof(wgc_header) == WGC_HEADER_SIZE, "the header is one word");

// The bits of the collector's byte, which is the lowest of the header word.
enum {
  HEADER_FORWARDED = 1,     // the rest of the word is the object's new address
  HEADER_HAS_RECORD = 2,    // a side table has an entry for the object
  HEADER_RECENT_RECORD = 4, // one was stored since the last collection
};

// Stands in for a header where the young objects of a hole end short of the hole's end.
#define HEADER_GAP WGC_HEADER(UINT32_MAX)

// A traced word. The client may have stored it as any type of pointer.
typedef char *__attribute__((may_alias)) Slot;

static inline wgc_header *gc_header(char *object) { return (wgc_header *)object; }

static inline char *gc_forwarded_address(const char *object) {
  return (char *)(uintptr_t)(*(const wgc_word *)object - HEADER_FORWARDED);
}

static inline size_t gc_object_size(const wgc_kind *kind, const char *object) {
  return kind->is_buffer ? wgc_buffer_size(object) : kind->size;
}

// Whether an object of this kind has cards when it is large.
static inline bool gc_kind_has_cards(const wgc_kind *kind) {
  return kind->is_buffer && kind->references > 0;
}

static inline size_t gc_card_count(size_t buffer_size) {
  return (buffer_size >> WGC_CARD_SHIFT) + 1;
}

// The bytes that a large object takes, with its cards.
static inline size_t gc_footprint(const wgc_kind *kind, size_t size) {
  return gc_kind_has_cards(kind) ? size + gc_card_count(size) : size;
}

static inline uint8_t *gc_cards(char *buffer) {
  return (uint8_t *)buffer + wgc_buffer_size(buffer);
}

#endif
