#include "client.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

wgc_heap *client_heap;
wgc_mutator client_mutator;
bool client_has_finalizers_due;
_Thread_local bool client_owns_heap;

static const wgc_kind kinds[KIND_COUNT] = {
    [KIND_NORMAL] = {.name = "normal", .placement = WGC_CONSERVATIVE},
    [KIND_ATOMIC] = {.name = "atomic", .placement = WGC_UNMOVING},
    [KIND_UNCOLLECTABLE] = {.name = "uncollectable", .placement = WGC_CONSERVATIVE},
};

void client_fail(const char *reason) {
  fprintf(stderr, "libgc (on libwgc): %s\n", reason);
  abort();
}

// ---- Hooks ----

static void *return_null(size_t bytes) {
  (void)bytes;
  return NULL;
}

static void print_warning(char *format, unsigned long argument) {
  fprintf(stderr, format, argument);
}

static GC_oom_func out_of_memory_hook = return_null;
static GC_warn_proc warning_hook = print_warning;

void GC_set_oom_fn(GC_oom_func function) { out_of_memory_hook = function; }
GC_oom_func GC_get_oom_fn(void) { return out_of_memory_hook; }
void GC_set_warn_proc(GC_warn_proc function) { warning_hook = function; }
GC_warn_proc GC_get_warn_proc(void) { return warning_hook; }
void GC_ignore_warn_proc(char *format, unsigned long argument) { (void)format, (void)argument; }

void *client_report_full_heap(size_t bytes) {
  warning_hook("GC Warning: out of memory: no room for %lu more bytes\n", bytes);
  return out_of_memory_hook(bytes);
}

// ---- The heap ----

static void let_allocation_fail(void *context, size_t bytes) { (void)context, (void)bytes; }

static void note_finalizers_due(void *context) {
  (void)context;
  client_has_finalizers_due = true;
}

static void *stack_top(void) {
  pthread_attr_t attributes;
  void *bottom;
  size_t size;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) client_fail("cannot find the stack");
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return (char *)bottom + size;
}

void client_start(void) {
  static bool has_started;
  if (__atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED)) {
    client_fail("a second thread called the collector, and only one is supported");
  }
  client_heap = wgc_heap_create(&(wgc_config){.kinds = kinds,
                                              .kind_count = KIND_COUNT,
                                              .out_of_memory = let_allocation_fail,
                                              .find_roots = roots_visit,
                                              .finalizers_due = note_finalizers_due});
  if (!client_heap) client_fail("the system gives no address space for the heap");
  wgc_attach(client_heap, &client_mutator, stack_top());
  client_owns_heap = true;
}

void GC_init(void) { client_enter(); }

void GC_gcollect(void) {
  client_enter();
  wgc_collect(&client_mutator, WGC_MAJOR);
  GC_invoke_finalizers();
}

void GC_set_max_heap_size(unsigned long bytes) {
  static size_t default_limit;
  client_enter();
  if (!default_limit) default_limit = wgc_heap_limit(client_heap);
  wgc_set_limit(client_heap, bytes ? bytes : default_limit);
}

size_t GC_get_heap_size(void) {
  client_enter();
  return wgc_heap_stats(client_heap).heap_bytes;
}

unsigned long GC_get_gc_no(void) {
  client_enter();
  return wgc_heap_stats(client_heap).major_collections;
}
