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
  HEADER_HELD = 8,          // during a collection: it stays in place if it is reached
  HEADER_UNMOVING = 16,     // its kind is not WGC_MOVABLE
};

// Stands in for a header where the young objects of a hole end short of the hole's end, and
// in a free cell.
#define HEADER_GAP WGC_HEADER(UINT32_MAX)

#define POISON_WORD (0x0101010101010101ULL * WGC_POISON_BYTE)

// A gap that ends sooner than its hole has its length in the low half of the word.
static inline uint32_t gc_gap_length(const char *gap) { return (uint32_t) * (const wgc_word *)gap; }

// A traced word. The client may have stored it as any type of pointer.
typedef char *__attribute__((may_alias)) Slot;

static inline wgc_header *gc_header(char *object) { return (wgc_header *)object; }

static inline char *gc_forwarded_address(const char *object) {
  return (char *)(uintptr_t)(*(const wgc_word *)object - HEADER_FORWARDED);
}

static inline size_t gc_movable_size(const wgc_kind *kind, const char *object) {
  return kind->is_buffer ? wgc_buffer_size(object) : kind->size;
}

// Unmoving objects start one word into their block or run, which aligns their data. That word
// holds their size.
enum { UNMOVING_LEAD = 8 };

static inline size_t gc_unmoving_size(const char *object) {
  return *(const wgc_word *)((uintptr_t)object / WGC_BLOCK_SIZE * WGC_BLOCK_SIZE);
}

static inline size_t gc_object_size(const wgc_kind *kind, const char *object) {
  return kind->placement == WGC_MOVABLE ? gc_movable_size(kind, object) : gc_unmoving_size(object);
}

static inline bool gc_is_gap(const char *place) { return wgc_kind_of(place) == UINT32_MAX; }

// Its user embeds it as a first member, and sets the one function that the client may call.
struct wgc_visitor {
  void (*visit_slot)(wgc_visitor *visitor, Slot *slot);
  void (*visit_words)(wgc_visitor *visitor, const void *memory, size_t bytes);
};

// Visits the traced slots, whichever way the kind describes them.
void gc_visit_slots(const wgc_kind *kind, char *object, wgc_visitor *visitor);

// Ends the program if the client's description of a kind makes no sense.
void gc_check_kind(const wgc_kind *kind);

typedef struct {
  char text[64];
} FieldName;

// For messages: what the word at `offset` in an object is called.
FieldName gc_field_name(const wgc_kind *kind, size_t offset);

static inline const char *gc_kind_name(const wgc_kind *kind) {
  return kind->name ? kind->name : "unnamed";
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
