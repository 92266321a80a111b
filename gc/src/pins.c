#include "pins.h"
#include "native.h"
#include "unmoving.h"
#include <stdlib.h>
#include <string.h>

enum { MARK_BYTES_PER_LINE = LINE_SIZE / WGC_ALIGNMENT / 8 };

// ---- The map of object starts ----

static size_t end_of_hole(const uint8_t *lines, size_t position) {
  size_t line = position / LINE_SIZE;
  while (line < LINES_PER_BLOCK && !lines[line]) line++;
  return line * LINE_SIZE;
}

static size_t checked_size_of(const wgc_heap *heap, const char *object) {
  GC_ASSERT(wgc_kind_of(object) < heap->config.kind_count, "a young object's header is intact");
  size_t size = gc_size_of(heap, object);
  GC_ASSERT(size >= WGC_MIN_OBJECT_SIZE, "a young buffer's size is intact");
  return size;
}

void gc_index_young_objects(wgc_heap *heap, size_t offset) {
  Space *space = &heap->space;
  uint32_t index = offset / BLOCK_SIZE;
  Block *block = &space->blocks[index];
  const uint8_t *lines = &space->lines[(size_t)index * LINES_PER_BLOCK];
  const char *start = gc_block_start(space, index);
  size_t end = gc_min(block->young_end, offset % BLOCK_SIZE + 1);
  size_t position = block->indexed_end;
  while (position < end) {
    if (lines[position / LINE_SIZE]) {
      position += LINE_SIZE;
    } else if (gc_is_gap(start + position)) {
      size_t length = gc_gap_length(start + position);
      position = length > 0 ? position + length : end_of_hole(lines, position);
    } else {
      gc_set_mark(space, gc_block_offset(index) + position);
      position += checked_size_of(heap, start + position);
    }
  }
  block->indexed_end = position;
}

// Old objects start only in marked lines, and young ones only in the others.
void gc_unindex_young_objects(Space *space) {
  uint8_t *marks = (uint8_t *)space->marks;
  for (uint32_t index = space->taken; index != NO_BLOCK; index = space->blocks[index].next) {
    Block *block = &space->blocks[index];
    size_t first = (size_t)index * LINES_PER_BLOCK;
    size_t end = first + gc_round_up(block->indexed_end, LINE_SIZE) / LINE_SIZE;
    for (size_t line = first; line < end; line++) {
      if (!space->lines[line]) memset(marks + line * MARK_BYTES_PER_LINE, 0, MARK_BYTES_PER_LINE);
    }
    block->indexed_end = 0;
  }
}

// The nearest object that starts at or before `offset` in its block or run, or null.
static char *nearest_object(wgc_heap *heap, size_t offset) {
  Space *space = &heap->space;
  uint32_t index = offset / BLOCK_SIZE;
  const Block *block = &space->blocks[index];
  if (block->state == BLOCK_CELLS) return gc_unmoving_at(space, offset);
  if (block->state != BLOCK_SMALL) return gc_large_object_at(space, offset);
  if (!GC_ENABLED(MECHANISM_START_MAP)) return space->base + offset;
  if (block->indexed_end < block->young_end) gc_index_young_objects(heap, offset);
  size_t start = gc_space_previous_mark(space, offset, gc_block_offset(index));
  return start == NO_OFFSET ? NULL : space->base + start;
}

static char *object_holding(wgc_heap *heap, const char *address) {
  char *object = nearest_object(heap, gc_offset_of(&heap->space, address));
  if (!object || object == address) return object;
  if (!GC_ENABLED(MECHANISM_INTERIOR_POINTERS)) return NULL;
  return (size_t)(address - object) < gc_size_of(heap, object) ? object : NULL;
}

// ---- Finding ----

typedef struct {
  wgc_visitor visitor;
  wgc_heap *heap;
  size_t extent; // of the blocks that were ever used
  Vector *found;
  size_t bytes_read;
} Finder;

// Appends the objects that the words point into.
static void find_in(Finder *finder, const Stack *words) {
  wgc_heap *heap = finder->heap;
  const Space *space = &heap->space;
  Vector *found = finder->found;
  size_t confirmed = found->count;
  gc_stack_find_words(words, space->base, finder->extent, found);
  finder->bytes_read += words->top - words->pointer;
  for (size_t i = confirmed; i < found->count; i++) {
    if (!gc_space_owns(space, gc_offset_of(space, found->items[i]))) {
      gc_vector_push(&heap->foreign_words, found->items[i]);
      continue;
    }
    char *object = object_holding(heap, found->items[i]);
    if (object) found->items[confirmed++] = object;
  }
  found->count = confirmed;
}

static void find_in_visited_words(wgc_visitor *visitor, const void *memory, size_t bytes) {
  Stack words = gc_words_of(memory, bytes);
  find_in((Finder *)visitor, &words);
}

static void find_in_native(Finder *finder, const wgc_native *native) {
  for (; native; native = native->next) {
    if (native->is_stack && !GC_ENABLED(MECHANISM_COROUTINE_STACKS)) continue;
    if (!native->is_running) find_in(finder, &native->words);
  }
}

static void find_in_thread(Finder *finder, const Thread *thread) {
  if (!GC_ENABLED(MECHANISM_PINNING)) return;
  if (!thread->is_running && !GC_ENABLED(MECHANISM_PARKED_STACKS)) return;
  gc_native_check_stack(thread, thread->stack.pointer);
  find_in(finder, &thread->stack);
  if (!thread->coroutine) return;
  find_in(finder, &thread->home);
  const Parent *parent = thread->coroutine->parent;
  if (parent) gc_vector_push(finder->found, parent->record->owner);
}

static void find_children(Finder *finder) {
  wgc_heap *heap = finder->heap;
  finder->found = &heap->children;
  for (Parent *parent = heap->records.parents; parent; parent = parent->next) {
    parent->first_child = heap->children.count;
    find_in_native(finder, parent->memory);
    parent->end_of_children = heap->children.count;
  }
}

static void find_guesses_of(void *context, char *object) {
  Finder *finder = context;
  if (gc_kind_of(finder->heap, object)->placement != WGC_CONSERVATIVE) return;
  Vector *guesses = finder->found;
  size_t kept = guesses->count;
  find_in_visited_words(&finder->visitor, wgc_unmoving_data(object), wgc_unmoving_size(object));
  for (size_t i = kept; i < guesses->count; i++) {
    char *guess = guesses->items[i];
    if (!(gc_header(guess)->collector & HEADER_UNMOVING)) guesses->items[kept++] = guess;
  }
  guesses->count = kept;
}

static int compare_addresses(const void *left, const void *right) {
  const char *a = *(char *const *)left, *b = *(char *const *)right;
  return (a > b) - (a < b);
}

// Nobody knows yet which conservative objects are alive, so all of them count.
static void find_guesses(Finder *finder) {
  Vector *guesses = finder->found = &finder->heap->guesses;
  gc_unmoving_each(&finder->heap->space, find_guesses_of, finder);
  if (guesses->count > 0) qsort(guesses->items, guesses->count, sizeof(char *), compare_addresses);
}

PinSurvey gc_pins_find(wgc_heap *heap) {
  const Pool *pool = heap->space.pool;
  Finder finder = {
      .visitor.visit_words = find_in_visited_words, .heap = heap, .found = &heap->pins};
  finder.extent = gc_block_offset(__atomic_load_n(&pool->high_water, __ATOMIC_RELAXED));
  for (Thread *thread = heap->threads; thread; thread = thread->next)
    find_in_thread(&finder, thread);
  PinSurvey survey = {.end_of_stacks = heap->pins.count};

  find_in_native(&finder, heap->records.native_roots);
  if (heap->config.find_roots) heap->config.find_roots(heap->config.context, &finder.visitor);
  survey.end_of_roots = heap->pins.count;

  const wgc_table *counts = heap->records.pin_counts;
  for (const Record *entry = counts ? counts->oldest : NULL; entry; entry = entry->newer) {
    gc_vector_push(&heap->pins, entry->owner);
    finder.bytes_read += sizeof *entry;
  }
  survey.bytes_read = finder.bytes_read;
  find_children(&finder);
  if (pool->has_conservative_kind && pool->has_movable_kind) find_guesses(&finder);
  gc_unindex_young_objects(&heap->space);
  return survey;
}

char *gc_pins_guess_at(const wgc_heap *heap, const char *address) {
  size_t low = 0, high = heap->guesses.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (heap->guesses.items[middle] <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  char *object = low > 0 ? heap->guesses.items[low - 1] : NULL;
  return object && address < object + gc_size_of(heap, object) ? object : NULL;
}

// ---- Holding and letting go ----

static void set_held(const Vector *objects, bool is_held) {
  for (size_t i = 0; i < objects->count; i++) {
    uint8_t *bits = &gc_header(objects->items[i])->collector;
    *bits = is_held ? *bits | HEADER_HELD : *bits & ~HEADER_HELD;
  }
}

void gc_pins_hold(wgc_heap *heap) {
  set_held(&heap->children, GC_ENABLED(MECHANISM_HOLD_BEFORE_MOVING));
  set_held(&heap->guesses, true);
}

static void remember_survivors(wgc_heap *heap, const Vector *objects) {
  for (size_t i = 0; i < objects->count && GC_ENABLED(MECHANISM_REMEMBER_PINNED); i++) {
    char *object = objects->items[i];
    if (gc_is_unmarked_object(&heap->space, object)) continue;
    if (gc_header(object)->barrier != WGC_BARRIER_REMEMBER) continue;
    gc_header(object)->barrier = WGC_BARRIER_NONE;
    gc_vector_push(&heap->remembered.objects, object);
  }
}

// Children count, since a parent's memory may be a coroutine's stack.
void gc_pins_remember(wgc_heap *heap) {
  remember_survivors(heap, &heap->pins);
  remember_survivors(heap, &heap->children);
  set_held(&heap->children, false);
  set_held(&heap->guesses, false);
  gc_pins_forget(heap);
}

void gc_pins_forget(wgc_heap *heap) {
  gc_vector_clear(&heap->pins);
  gc_vector_clear(&heap->children);
  gc_vector_clear(&heap->guesses);
}
