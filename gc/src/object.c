#include "object.h"

void gc_check_kind(const wgc_kind *kind) {
  size_t traced_bytes = kind->references * sizeof(Slot);
  GC_ASSERT(!kind->trace || traced_bytes == 0, "a kind has references or a trace function");
  if (kind->placement != WGC_MOVABLE) {
    bool has_layout = kind->size > 0 || traced_bytes > 0 || kind->is_buffer || kind->trace;
    GC_ASSERT(!has_layout, "an unmoving kind has no layout");
  } else if (kind->is_buffer) {
    GC_ASSERT(traced_bytes <= kind->size, "an element has room for its references");
    GC_ASSERT(traced_bytes == 0 || kind->size % WGC_ALIGNMENT == 0, "references are aligned");
  } else {
    GC_ASSERT(kind->size >= WGC_MIN_OBJECT_SIZE, "an object has at least two words");
    GC_ASSERT(kind->size % WGC_ALIGNMENT == 0, "an object's size is a whole number of words");
    GC_ASSERT(WGC_HEADER_SIZE + traced_bytes <= kind->size,
              "an object has room for its references");
  }
}

void wgc_visit(wgc_visitor *visitor, void *slot) {
  GC_ASSERT(visitor->visit_slot, "only a trace function visits slots");
  visitor->visit_slot(visitor, slot);
}

void wgc_visit_words(wgc_visitor *visitor, const void *memory, size_t bytes) {
  GC_ASSERT(visitor->visit_words,
            "only `find_roots` visits words; declare an object's native memory");
  visitor->visit_words(visitor, memory, bytes);
}

static void visit_references(const wgc_kind *kind, char *first, wgc_visitor *visitor) {
  for (size_t i = 0; i < kind->references; i++) visitor->visit_slot(visitor, (Slot *)first + i);
}

void gc_visit_slots(const wgc_kind *kind, char *object, wgc_visitor *visitor) {
  if (kind->trace) {
    kind->trace(object, visitor);
  } else if (!kind->is_buffer) {
    visit_references(kind, object + WGC_HEADER_SIZE, visitor);
  } else if (kind->references > 0) {
    size_t size = wgc_buffer_size(object);
    for (size_t start = WGC_BUFFER_DATA; start + kind->size <= size; start += kind->size) {
      visit_references(kind, object + start, visitor);
    }
  }
}

FieldName gc_field_name(const wgc_kind *kind, size_t offset) {
  FieldName name;
  if (kind->is_buffer && kind->size >= sizeof(Slot)) {
    size_t position = offset - WGC_BUFFER_DATA;
    snprintf(name.text, sizeof name.text, "field %zu of element %zu",
             position % kind->size / sizeof(Slot), position / kind->size);
  } else {
    snprintf(name.text, sizeof name.text, "field %zu", (offset - WGC_HEADER_SIZE) / sizeof(Slot));
  }
  return name;
}
