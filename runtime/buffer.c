// buffer.c: the slow paths of arrays and strings.
#include "process.h"
#include "stats.h"
#include <string.h>

// The language promises no length above this. It also keeps sums of sizes far from overflow.
#define MAX_LENGTH (INT64_C(1) << 48)

enum { SMALLEST_GROWN_LENGTH = 4, SMALLEST_GROWN_BYTES = 32 };

// Relaxed is enough: whoever takes a count can already reach the buffer.
void wy_retain_atomic(wy_ref buffer) {
  uint8_t *slot = &wy_header(buffer)->client_count;
  uint8_t count = __atomic_load_n(slot, __ATOMIC_RELAXED);
  while (count != WY_COUNT_SATURATED) {
    uint8_t more = (uint8_t)(count + 1);
    if (__atomic_compare_exchange_n(slot, &count, more, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      return;
    }
  }
}

// Release pairs with wy_is_unique: our reads come before the writes of the owner that is left.
void wy_release_atomic(wy_ref buffer) {
  uint8_t *slot = &wy_header(buffer)->client_count;
  uint8_t count = __atomic_load_n(slot, __ATOMIC_RELAXED);
  while (count != 0 && count != WY_COUNT_SATURATED) {
    uint8_t less = (uint8_t)(count - 1);
    if (__atomic_compare_exchange_n(slot, &count, less, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {
      return;
    }
  }
}

static const wy_kind *layout_of(uint32_t kind) { return &wy_process.program->kinds[kind]; }

static uint32_t reference_count(const wy_kind *layout) {
  return layout->cells + layout->buffers + layout->objects;
}

static size_t bytes_of(const wy_kind *layout, int64_t length) {
  return (size_t)length * layout->size;
}

static bool is_static(wy_ref buffer) { return wy_is_shared(buffer); }

static size_t size_for(const wy_kind *layout, int64_t capacity) {
  size_t end = WY_BUFFER_DATA + bytes_of(layout, capacity);
  return (end + WGC_ALIGNMENT - 1) / WGC_ALIGNMENT * WGC_ALIGNMENT;
}

// The caller fills the first `filled` elements before the next safepoint.
static wy_ref allocate(uint32_t kind, int64_t capacity, int64_t filled, bool zeroed) {
  const wy_kind *layout = layout_of(kind);
  size_t size = size_for(layout, capacity);
  wy_ref buffer = wgc_alloc_buffer(&wy_self.mutator, WGC_HEADER(kind), size);
  if (WY_UNLIKELY(wy_process.profiler)) wy_process.profiler->count_allocation(size, true);
  if (zeroed || reference_count(layout) > 0) {
    size_t start = WY_BUFFER_DATA + bytes_of(layout, filled);
    memset(buffer + start, 0, size - start);
  }
  wy_guess_cursor(wy_self.mutator.cursor);
  return buffer;
}

static void check_capacity(const wy_kind *layout, int64_t length, int64_t extra, uint32_t site) {
  if (extra < 0) wy_panic(site, "the size of an array cannot be negative");
  int64_t bytes = 0;
  if (extra > MAX_LENGTH - length || __builtin_mul_overflow(length + extra, layout->size, &bytes) ||
      bytes > MAX_LENGTH) {
    wy_panic(site, "the size of an array is too large for any memory");
  }
}

wy_ref wy_buffer_new(uint32_t kind, int64_t capacity, bool zeroed, uint32_t site) {
  check_capacity(layout_of(kind), 0, capacity, site);
  return allocate(kind, capacity, 0, zeroed);
}

static void note_stores(const wy_kind *layout, wy_ref buffer, int64_t offset, size_t bytes) {
  if (reference_count(layout) == 0 || bytes == 0) return;
  wgc_range_barrier(&wy_self.mutator, buffer, (size_t)offset, bytes);
}

static void move_elements(const wy_kind *layout, wy_ref to, int64_t to_offset, const char *from,
                          int64_t length) {
  memmove(to + to_offset, from, bytes_of(layout, length));
  note_stores(layout, to, to_offset, bytes_of(layout, length));
}

static void share_elements(const wy_kind *layout, char *element, int64_t length) {
  uint32_t cells = layout->cells;
  uint32_t owned = cells + layout->buffers;
  if (owned == 0) return;
  for (; length > 0; length--, element += layout->size) {
    for (uint32_t i = 0; i < cells; i++) wy_share(WY_AT(wy_ref, element, i * sizeof(wy_ref)));
    for (uint32_t i = cells; i < owned; i++) wy_retain(WY_AT(wy_ref, element, i * sizeof(wy_ref)));
  }
}

void wy_buffer_copy(uint32_t kind, wy_ref to, int64_t to_offset, wy_ref from, int64_t from_offset,
                    int64_t length) {
  if (length == 0) return;
  const wy_kind *layout = layout_of(kind);
  move_elements(layout, to, to_offset, from + from_offset, length);
  share_elements(layout, to + to_offset, length);
}

static wy_view duplicate(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length,
                         int64_t capacity) {
  wy_ref copy = allocate(kind, capacity, length, false);
  wy_buffer_copy(kind, copy, WY_BUFFER_DATA, buffer, offset, length);
  WY_KEEP_ALIVE(buffer);
  return (wy_view){copy, WY_BUFFER_DATA};
}

static void count_copy_on_write(size_t bytes) {
  wy_stats_count_copy_on_write();
  if (WY_UNLIKELY(wy_process.profiler)) wy_process.profiler->count_copy(bytes);
}

// The elements get their second owner before the release lets another thread write to them.
static wy_view copy_on_write(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length,
                             int64_t capacity) {
  wy_view copy = duplicate(kind, buffer, offset, length, capacity);
  if (!is_static(buffer)) count_copy_on_write(bytes_of(layout_of(kind), length));
  wy_release(buffer);
  return copy;
}

wy_view wy_buffer_unshare(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length) {
  return copy_on_write(kind, buffer, offset, length, length);
}

static int64_t grown_capacity(const wy_kind *layout, int64_t length, int64_t extra) {
  int64_t capacity = length + (extra > length || extra == 0 ? extra : length);
  if (capacity < SMALLEST_GROWN_LENGTH) capacity = SMALLEST_GROWN_LENGTH;
  if (layout->size > 0 && bytes_of(layout, capacity) < SMALLEST_GROWN_BYTES) {
    capacity = SMALLEST_GROWN_BYTES / layout->size;
  }
  return capacity;
}

// A loop that only appends to one string or array allocates nothing else, and so copies little.
static bool extend_in_place(const wy_kind *layout, wy_ref buffer, int64_t capacity) {
  size_t old_size = wgc_buffer_size(buffer);
  size_t size = size_for(layout, capacity);
  if (!wgc_try_extend_buffer(&wy_self.mutator, buffer, size)) return false;
  if (WY_UNLIKELY(wy_process.profiler))
    wy_process.profiler->count_allocation(size - old_size, false);
  if (reference_count(layout) > 0) memset(buffer + old_size, 0, size - old_size);
  return true;
}

wy_view wy_buffer_grow(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length, int64_t extra,
                       uint32_t site) {
  const wy_kind *layout = layout_of(kind);
  check_capacity(layout, length, extra, site);
  if (wy_has_room(buffer, offset + (int64_t)bytes_of(layout, length + extra))) {
    return (wy_view){buffer, offset};
  }
  int64_t capacity = grown_capacity(layout, length, extra);
  if (length == 0 && is_static(buffer))
    return (wy_view){allocate(kind, capacity, 0, false), WY_BUFFER_DATA};
  if (!wy_is_unique(buffer)) return copy_on_write(kind, buffer, offset, length, capacity);
  if (offset == WY_BUFFER_DATA && extend_in_place(layout, buffer, capacity)) {
    return (wy_view){buffer, offset};
  }
  wy_ref larger = allocate(kind, capacity, length, false);
  move_elements(layout, larger, WY_BUFFER_DATA, buffer + offset, length);
  WY_KEEP_ALIVE(buffer);
  return (wy_view){larger, WY_BUFFER_DATA};
}

wy_view wy_buffer_keep(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length,
                       bool must_copy) {
  if (length == 0) return (wy_view){WY_EMPTY_BUFFER, WY_BUFFER_DATA};
  // Counting the headers spares small buffers, where a copy would free next to nothing.
  size_t needed = WY_BUFFER_DATA + bytes_of(layout_of(kind), length);
  bool is_wasteful = !is_static(buffer) && 2 * needed < wgc_buffer_size(buffer);
  if (must_copy || is_wasteful) return duplicate(kind, buffer, offset, length, length);
  wy_retain(buffer);
  return (wy_view){buffer, offset};
}

void wy_buffer_clear(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length) {
  const wy_kind *layout = layout_of(kind);
  if (reference_count(layout) == 0 || length == 0) return;
  uint32_t owned = layout->cells + layout->buffers;
  char *element = buffer + offset;
  for (int64_t left = length; left > 0; left--, element += layout->size) {
    for (uint32_t i = layout->cells; i < owned; i++) {
      wy_release(WY_AT(wy_ref, element, i * sizeof(wy_ref)));
    }
  }
  memset(buffer + offset, 0, bytes_of(layout, length));
}

void wy_buffer_rotate(uint32_t kind, wy_ref buffer, int64_t offset, int64_t from, int64_t to) {
  const wy_kind *layout = layout_of(kind);
  size_t size = layout->size;
  if (from == to || size == 0) return;
  int64_t low = from < to ? from : to;
  size_t shifted = bytes_of(layout, from < to ? to - from : from - to);
  int64_t start = offset + (int64_t)bytes_of(layout, low);
  char *first = buffer + start;

  char moved[size];
  memcpy(moved, buffer + offset + bytes_of(layout, from), size);
  if (from < to) {
    memmove(first, first + size, shifted);
  } else {
    memmove(first + size, first, shifted);
  }
  memcpy(buffer + offset + bytes_of(layout, to), moved, size);
  note_stores(layout, buffer, start, shifted + size);
}
