// platform.h: everything that is particular to Linux, the processor or a sanitizer.
#ifndef WGC_PLATFORM_H
#define WGC_PLATFORM_H
#include "support.h"
#include <pthread.h>

#define GC_CACHE_LINE 64
#define GC_PAGE_SIZE (4 * GC_KILOBYTE)
#define GC_HUGE_PAGE_SIZE (2 * GC_MEGABYTE)

// Reserves zeroed memory, aligned to a huge page, that costs nothing until it is touched. Its first
// huge page is left in small pages, so that a small program stays small. Returns null on failure.
void *gc_memory_reserve(size_t bytes);
void gc_memory_unreserve(void *start, size_t bytes);

// Gives the whole pages inside the range back to the system. They read as zero afterwards.
void gc_memory_discard(void *start, size_t bytes);
// Fetches the page now, and leaves its contents as they are.
void gc_memory_touch(void *address);

// The least of physical memory and the limits of this process's cgroups.
size_t gc_memory_available(void);

// The tightest limit on the cgroups that the file `membership` names and on their ancestors, for
// version 1 or 2 mounted at `mount`. SIZE_MAX if there is none.
size_t gc_cgroup_limit(const char *membership, const char *mount);

uint64_t gc_clock_nanoseconds(void);

// One turn of a spin loop.
void gc_processor_relax(void);

// Waking a sleeper takes longer than most minor collections, so a waiter spins this long first.
#define GC_SPIN_NANOSECONDS 50000

// For a lock that is mostly held for under a microsecond, where it pays to spin before sleeping.
void gc_spinning_mutex_create(pthread_mutex_t *mutex);

// Copies what it can of `bytes` at any address, mapped or not, and returns how many.
size_t gc_memory_peek(const void *address, void *copy, size_t bytes);

// Starts a thread that takes no signals. Says whether it could.
bool gc_start_quiet_thread(pthread_t *thread, void *(*function)(void *), void *argument);

// Where a thread that is stopped keeps its references, or any other words that may be references.
typedef struct {
  const char *pointer, *top;
  void *fake_stack; // AddressSanitizer's, if it has moved locals off the real stack
} Stack;

// The aligned words of any memory.
static inline Stack gc_words_of(const void *memory, size_t bytes) {
  uintptr_t first = gc_round_up((uintptr_t)memory, sizeof(wgc_word));
  uintptr_t end = ((uintptr_t)memory + bytes) / sizeof(wgc_word) * sizeof(wgc_word);
  return (Stack){.pointer = (const char *)first, .top = (const char *)gc_max(first, end)};
}

// Spills the callee-saved registers, notes in `stack` where its live part ends, and calls
// `function`. `stack` may be scanned until that returns. A stack that is nearly full overflows
// before the call, so that the client's handler does not find the heap locked and half collected.
void gc_stack_freeze(Stack *stack, void (*function)(void *), void *argument);

// Appends the stack's words that point into the `bytes` at `start`.
void gc_stack_find_words(const Stack *stack, const char *start, size_t bytes, Vector *found);

#endif
