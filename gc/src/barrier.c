// barrier.c: the slow paths of the write barrier.
//
// Two threads may both find an object or a card clean, and both list it. Scanning it twice does no
// harm, so relaxed stores are enough. Stopping for a collection publishes each thread's lists.
#include "heap.h"

static void remember_whole(Thread *thread, char *object) {
  __atomic_store_n(&gc_header(object)->barrier, WGC_BARRIER_NONE, __ATOMIC_RELAXED);
  if (GC_ENABLED(MECHANISM_BARRIER)) gc_vector_push(&thread->remembered.objects, object);
}

static void dirty_cards(Thread *thread, char *buffer, size_t offset, size_t bytes) {
  GC_ASSERT(offset + bytes <= wgc_buffer_size(buffer), "a barrier's range lies inside the buffer");
  if (bytes == 0 || !GC_ENABLED(MECHANISM_CARDS)) return;
  uint8_t *cards = gc_cards(buffer);
  size_t last = (offset + bytes - 1) >> WGC_CARD_SHIFT;
  for (size_t card = offset >> WGC_CARD_SHIFT; card <= last; card++) {
    if (__atomic_load_n(&cards[card], __ATOMIC_RELAXED)) continue;
    __atomic_store_n(&cards[card], 1, __ATOMIC_RELAXED);
    gc_vector_push(&thread->remembered.cards, buffer + (card << WGC_CARD_SHIFT));
  }
}

void wgc_remember(wgc_mutator *mutator, void *object) {
  uint8_t barrier = wgc_barrier_of(object);
  if (barrier == WGC_BARRIER_REMEMBER) {
    remember_whole(mutator->thread, object);
  } else if (barrier == WGC_BARRIER_CARDS) {
    dirty_cards(mutator->thread, object, 0, wgc_buffer_size(object));
  }
}

void wgc_remember_range(wgc_mutator *mutator, void *buffer, size_t offset, size_t bytes) {
  uint8_t barrier = wgc_barrier_of(buffer);
  if (barrier == WGC_BARRIER_REMEMBER) {
    remember_whole(mutator->thread, buffer);
  } else if (barrier == WGC_BARRIER_CARDS) {
    dirty_cards(mutator->thread, buffer, offset, bytes);
  }
}
