#include "native.h"
#include <stdlib.h>

enum { ARENA_ALIGNMENT = 16, FIRST_CHUNK = 256, LARGEST_CHUNK = 64 * 1024 };

// ---- Declaring ----

static Parent *find_parent(const Records *records, const char *owner) {
  const Record *record = gc_records_find(records, owner, ROLE_PARENT);
  return record ? (Parent *)record->value : NULL;
}

static Parent *add_parent(Records *records, char *owner) {
  Parent *parent = gc_malloc(sizeof *parent);
  *parent = (Parent){.next = records->parents, .link = &records->parents};
  if (parent->next) parent->next->link = &parent->next;
  records->parents = parent;
  records->parent_count++;
  parent->record = gc_records_add(records, owner, ROLE_PARENT);
  parent->record->value = (char *)parent;
  return parent;
}

// Takes a description with no links.
static wgc_native *declare(Records *records, char *owner, wgc_native description) {
  wgc_native *native = gc_malloc(sizeof *native);
  *native = description;
  native->link = &records->native_roots;
  if (owner) {
    GC_ASSERT(gc_heap_holds(native->heap, owner), "a pinning parent is in the heap");
    native->parent = find_parent(records, owner);
    if (!native->parent) native->parent = add_parent(records, owner);
    native->link = &native->parent->memory;
    records->native_bytes += native->bytes;
  }
  native->next = *native->link;
  if (native->next) native->next->link = &native->next;
  *native->link = native;
  return native;
}

// Only a collection frees the memory of a dead parent, so that memory brings the next one nearer.
static void count_towards_collection(wgc_heap *heap, size_t bytes) {
  pthread_mutex_lock(&heap->lock);
  heap->policy.young_bytes += bytes;
  pthread_mutex_unlock(&heap->lock);
}

wgc_native *wgc_declare_native(wgc_heap *heap, void *owner, void *memory, size_t bytes,
                               void (*release)(void *memory)) {
  GC_ASSERT(!gc_space_contains(&heap->space, memory), "native memory is outside the heap");
  if (owner) count_towards_collection(heap, bytes);
  wgc_native description = {.heap = heap, .memory = memory, .bytes = bytes, .release = release};
  description.words = gc_words_of(memory, bytes);
  wgc_native *native = declare(gc_lock_records(heap), owner, description);
  gc_unlock_records(heap);
  return native;
}

size_t gc_native_bytes_in_use(const Records *records) {
  size_t bytes = 0;
  for (const Parent *parent = records->parents; parent; parent = parent->next) {
    for (const wgc_native *native = parent->memory; native; native = native->next) {
      bytes += native->words.top - native->words.pointer;
    }
  }
  return bytes;
}

// ---- Withdrawing ----

static void free_native(Records *records, wgc_native *native) {
  GC_ASSERT(!native->is_running, "a stack is not withdrawn while a thread runs on it");
  *native->link = native->next;
  if (native->next) native->next->link = native->link;
  if (native->parent) records->native_bytes -= native->bytes;
  if (native->release) native->release(native->memory);
  free(native);
}

static void free_natives(Records *records, wgc_native *first, bool only_chunks) {
  for (wgc_native *native = first, *next; native; native = next) {
    next = native->next;
    if (native->is_chunk || !only_chunks) free_native(records, native);
  }
}

void gc_parent_free(Records *records, Parent *parent) {
  free_natives(records, parent->memory, false);
  *parent->link = parent->next;
  if (parent->next) parent->next->link = parent->link;
  records->parent_count--;
  free(parent);
}

void wgc_withdraw_native(wgc_native *native) {
  wgc_heap *heap = native->heap;
  Records *records = gc_lock_records(heap);
  Parent *parent = native->parent;
  free_native(records, native);
  if (parent && !parent->memory) gc_records_drop(records, parent->record);
  gc_unlock_records(heap);
}

void gc_native_withdraw_all(Records *records) {
  while (records->parents) gc_records_drop(records, records->parents->record);
  free_natives(records, records->native_roots, false);
}

// ---- Arenas ----

static size_t room_in(const wgc_native *chunk) {
  return chunk ? (size_t)(chunk->memory + chunk->bytes - chunk->words.top) : 0;
}

static void *bump(wgc_native *chunk, size_t size) {
  const char *start = chunk->words.top;
  chunk->words.top += size;
  return (void *)start;
}

static void *allocate_in_new_chunk(wgc_mutator *mutator, char *owner, size_t size, size_t bytes) {
  wgc_heap *heap = mutator->thread->heap;
  if (bytes > heap->config.max_bytes) return NULL;
  wgc_collect_if_due(mutator);
  char *memory = calloc(1, bytes);
  if (!memory) {
    wgc_collect(mutator, WGC_MAJOR);
    memory = calloc(1, bytes);
  }
  if (!memory) return NULL;
  count_towards_collection(heap, bytes);
  wgc_native description = {.heap = heap, .memory = memory, .bytes = bytes, .release = free};
  description.words = gc_words_of(memory, size);
  description.is_chunk = true;
  wgc_native *chunk = declare(gc_lock_records(heap), owner, description);
  if (room_in(chunk) >= room_in(chunk->parent->chunk)) chunk->parent->chunk = chunk;
  gc_unlock_records(heap);
  return memory;
}

void *wgc_arena_alloc(wgc_mutator *mutator, void *owner, size_t bytes) {
  GC_ASSERT(owner, "an arena has an owner");
  wgc_heap *heap = mutator->thread->heap;
  size_t size = gc_round_up(gc_min(gc_max(bytes, 1), SIZE_MAX / 4), ARENA_ALIGNMENT);
  const Parent *parent = find_parent(gc_lock_records(heap), owner);
  wgc_native *chunk = parent ? parent->chunk : NULL;
  void *memory = chunk && room_in(chunk) >= size ? bump(chunk, size) : NULL;
  size_t next_chunk = chunk ? gc_min(2 * chunk->bytes, LARGEST_CHUNK) : FIRST_CHUNK;
  gc_unlock_records(heap);

  if (!memory) memory = allocate_in_new_chunk(mutator, owner, size, gc_max(size, next_chunk));
  if (!memory) heap->config.out_of_memory(heap->config.context, bytes);
  return memory;
}

void wgc_arena_free(wgc_heap *heap, void *owner) {
  Records *records = gc_lock_records(heap);
  Parent *parent = find_parent(records, owner);
  if (parent) {
    free_natives(records, parent->memory, true);
    parent->chunk = NULL;
    if (!parent->memory) gc_records_drop(records, parent->record);
  }
  gc_unlock_records(heap);
}

// ---- Coroutines ----

static bool contains(const wgc_native *native, const char *address) {
  return (uintptr_t)address - (uintptr_t)native->memory < native->bytes;
}

static bool any_contains(const wgc_native *native, const char *address) {
  while (native && !contains(native, address)) native = native->next;
  return native != NULL;
}

static void check_coroutine(const Thread *thread, const char *pointer) {
  GC_ASSERT(!thread->coroutine || contains(thread->coroutine, pointer),
            "a thread leaves a coroutine only through wgc_switch_stack");
}

void gc_native_check_stack(const Thread *thread, const char *pointer) {
  check_coroutine(thread, pointer);
  if (thread->coroutine) return;
  const Records *records = &thread->heap->records;
  bool has_strayed = any_contains(records->native_roots, pointer);
  for (const Parent *parent = records->parents; parent && !has_strayed; parent = parent->next) {
    has_strayed = any_contains(parent->memory, pointer);
  }
  GC_ASSERT(!has_strayed, "a thread enters a coroutine only through wgc_switch_stack");
}

void wgc_switch_stack(wgc_mutator *mutator, wgc_native *to, void (*swap)(void *), void *argument) {
  Thread *thread = mutator->thread;
  wgc_native *from = thread->coroutine;
  check_coroutine(thread, __builtin_frame_address(0));
  GC_ASSERT(to != from && !(to && to->is_running), "nobody runs on the stack that is switched to");
  if (from) {
    from->is_running = false;
  } else {
    thread->home.top = thread->stack.top;
  }
  if (to) to->is_stack = to->is_running = true;
  thread->coroutine = to;
  thread->stack.top = to ? to->words.top : thread->home.top;
  gc_stack_freeze(from ? &from->words : &thread->home, swap, argument);
}
