#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "platform.h"
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

// ---- Memory ----

void *gc_memory_reserve(size_t bytes) {
  bytes = gc_round_up(bytes, GC_PAGE_SIZE);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  char *mapping = mmap(NULL, bytes + GC_HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (mapping == MAP_FAILED) return NULL;
  size_t lead = gc_round_up((uintptr_t)mapping, GC_HUGE_PAGE_SIZE) - (uintptr_t)mapping;
  char *start = mapping + lead;
  if (lead > 0) munmap(mapping, lead);
  munmap(start + bytes, GC_HUGE_PAGE_SIZE - lead);
  if (bytes > GC_HUGE_PAGE_SIZE) {
    madvise(start + GC_HUGE_PAGE_SIZE, bytes - GC_HUGE_PAGE_SIZE, MADV_HUGEPAGE);
  }
  return start;
}

void gc_memory_unreserve(void *start, size_t bytes) {
  if (start) munmap(start, bytes);
}

// Another thread may be using the byte. Populating the page with madvise would hold up mmap.
__attribute__((no_sanitize("thread"))) void gc_memory_touch(void *address) {
  __atomic_fetch_add((volatile char *)address, 0, __ATOMIC_RELAXED);
}

void gc_memory_discard(void *start, size_t bytes) {
  uintptr_t first = gc_round_up((uintptr_t)start, GC_PAGE_SIZE);
  uintptr_t end = ((uintptr_t)start + bytes) & ~(GC_PAGE_SIZE - 1);
  if (first < end) madvise((void *)first, end - first, MADV_DONTNEED);
}

size_t gc_memory_peek(const void *address, void *copy, size_t bytes) {
  int file = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  ssize_t count = pread(file, copy, bytes, (off_t)(uintptr_t)address);
  close(file);
  return count > 0 ? (size_t)count : 0;
}

// A missing file and the word "max" both mean no limit.
static size_t read_limit(const char *path) {
  FILE *file = fopen(path, "re");
  if (!file) return SIZE_MAX;
  char text[32];
  size_t limit = fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
  fclose(file);
  return limit > 0 ? limit : SIZE_MAX;
}

// Cuts `group` short on the way up.
static size_t limit_with_ancestors(const char *mount, const char *controller, char *group,
                                   const char *file) {
  size_t limit = SIZE_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s%s%s/%s", mount, controller, group, file);
    if (length < (int)sizeof path) limit = gc_min(limit, read_limit(path));
  }
  return limit;
}

// A line is "NUMBER:CONTROLLERS:GROUP". Version 2 names no controllers.
static size_t limit_of_membership(char *line, const char *mount) {
  line[strcspn(line, "\n")] = '\0';
  char *controllers = strchr(line, ':');
  char *group = controllers ? strchr(++controllers, ':') : NULL;
  if (!group) return SIZE_MAX;
  *group++ = '\0';
  if (*controllers == '\0') return limit_with_ancestors(mount, "", group, "memory.max");
  if (!strstr(controllers, "memory")) return SIZE_MAX;
  return limit_with_ancestors(mount, "/memory", group, "memory.limit_in_bytes");
}

size_t gc_cgroup_limit(const char *membership, const char *mount) {
  FILE *file = fopen(membership, "re");
  if (!file) return SIZE_MAX;
  size_t limit = SIZE_MAX;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) limit = gc_min(limit, limit_of_membership(line, mount));
  fclose(file);
  return limit;
}

size_t gc_memory_available(void) {
  size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  return gc_min(physical, gc_cgroup_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

// ---- Time and threads ----

uint64_t gc_clock_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void gc_processor_relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

void gc_spinning_mutex_create(pthread_mutex_t *mutex) {
  pthread_mutexattr_t spinning;
  pthread_mutexattr_init(&spinning);
  pthread_mutexattr_settype(&spinning, PTHREAD_MUTEX_ADAPTIVE_NP);
  pthread_mutex_init(mutex, &spinning);
  pthread_mutexattr_destroy(&spinning);
}

bool gc_start_quiet_thread(pthread_t *thread, void *(*function)(void *), void *argument) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool has_started = pthread_create(thread, NULL, function, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return has_started;
}

// ---- Stacks ----

// Weak, so that a plain build of this library serves a client that is built with the sanitizer.
__attribute__((weak)) void *__asan_get_current_fake_stack(void);
__attribute__((weak)) void *__asan_addr_is_in_fake_stack(void *fake_stack, void *address,
                                                         void **start, void **end);

// A scan reads red zones, and words that a parked thread is writing.
#define UNSANITIZED __attribute__((no_sanitize("address", "thread")))

// More than a collection uses, calls to the C library included.
enum { PROBED_PAGES = 4 };

__attribute__((section("wgc_probe"))) GC_NOINLINE UNSANITIZED static void probe_stack(void) {
  volatile char pages[PROBED_PAGES * GC_PAGE_SIZE];
  for (size_t page = PROBED_PAGES; page-- > 0;) pages[page * GC_PAGE_SIZE] = 0;
  __asm__ volatile("" : : "r"(pages)); // or clang keeps only the bytes that are written
}

// The linker defines these.
extern const char __start_wgc_probe[], __stop_wgc_probe[];

bool wgc_is_probing_stack(uintptr_t instruction) {
  return instruction >= (uintptr_t)__start_wgc_probe && instruction < (uintptr_t)__stop_wgc_probe;
}

GC_NOINLINE static void call_below_spills(Stack *stack, void (*function)(void *), void *argument) {
  if (GC_ENABLED(MECHANISM_STACK_PROBE)) probe_stack();
  stack->pointer = __builtin_frame_address(0);
  stack->fake_stack = __asan_get_current_fake_stack ? __asan_get_current_fake_stack() : NULL;
  function(argument);
}

// `setjmp` would not do: it mangles the frame pointer, which may hold a reference.
GC_NOINLINE void gc_stack_freeze(Stack *stack, void (*function)(void *), void *argument) {
  __builtin_unwind_init();
  call_below_spills(stack, function, argument);
  __asm__ volatile("" ::: "memory"); // a tail call would pop the spills first
}

UNSANITIZED static void find_words(const void *from, const void *to, const char *start,
                                   size_t bytes, Vector *found) {
  for (const volatile wgc_word *word = from; word < (const wgc_word *)to; word++) {
    uintptr_t value = *word;
    if (value - (uintptr_t)start < bytes) gc_vector_push(found, (void *)value);
  }
}

// A function whose locals were moved keeps the address of their fake frame on the real stack.
UNSANITIZED static void find_words_in_fake_frames(const Stack *stack, const char *start,
                                                  size_t bytes, Vector *found) {
  const wgc_word *top = (const wgc_word *)stack->top;
  for (const volatile wgc_word *word = (const wgc_word *)stack->pointer; word < top; word++) {
    void *from, *to;
    if (__asan_addr_is_in_fake_stack(stack->fake_stack, (void *)*word, &from, &to)) {
      find_words(from, to, start, bytes, found);
    }
  }
}

void gc_stack_find_words(const Stack *stack, const char *start, size_t bytes, Vector *found) {
  GC_ASSERT(stack->pointer <= stack->top, "a thread stays below the top that it attached with");
  find_words(stack->pointer, stack->top, start, bytes, found);
  if (stack->fake_stack && GC_ENABLED(MECHANISM_FAKE_STACK)) {
    find_words_in_fake_frames(stack, start, bytes, found);
  }
}
