#include "fixture.h"
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static void trace_triples(void *object, wgc_visitor *visitor) {
  Array *array = object;
  for (size_t i = 0; i < (array->size - WGC_BUFFER_DATA) / sizeof(void *); i++) {
    if (i % 3 != 2) wgc_visit(visitor, &array->items[i]);
  }
}

const wgc_kind kinds[KIND_COUNT + 1] = {
    [KIND_NODE] = {.name = "Node", .size = sizeof(Node), .references = 2},
    [KIND_NUMBERS] = {.name = "Numbers", .size = sizeof(Node)},
    [KIND_SMALLEST] = {.name = "Smallest", .size = WGC_MIN_OBJECT_SIZE, .references = 1},
    [KIND_WIDE] = {.name = "Wide", .size = 600, .references = 5},
    [KIND_HUGE] = {.name = "Huge", .size = 20000, .references = 3},
    [KIND_BYTES] = {.name = "Bytes", .size = 1, .is_buffer = true},
    [KIND_REFERENCES] = {.name = "Array", .size = 8, .references = 1, .is_buffer = true},
    [KIND_TRIPLES] = {.name = "Triples", .size = 24, .references = 2, .is_buffer = true},
    [KIND_TRACED] = {.name = "Traced", .size = 24, .is_buffer = true, .trace = trace_triples},
    [KIND_UNMOVING] = {.name = "Unmoving", .placement = WGC_UNMOVING},
    [KIND_CONSERVATIVE] = {.name = "Conservative", .placement = WGC_CONSERVATIVE},
};

static uint32_t kind_count;
wgc_heap *heap;
void *roots[ROOT_COUNT];
_Thread_local wgc_mutator mutator;

// Under AddressSanitizer, every test runs with its locals on the fake stack.
const char *__asan_default_options(void) { return "detect_stack_use_after_return=1"; }

NOINLINE void run_in_heap(wgc_config config, void (*body)(void)) {
  config.kinds = kinds;
  if (!config.kind_count) config.kind_count = KIND_COUNT;
  kind_count = config.kind_count;
  heap = wgc_heap_create(&config);
  require(heap != NULL);
  memset(roots, 0, sizeof roots);
  wgc_add_roots(heap, roots, ROOT_COUNT);
  wgc_attach(heap, &mutator, __builtin_frame_address(0));
  scrub_stack();
  void (*volatile not_inlined)(void) = body;
  not_inlined();
  wgc_detach(&mutator);
  wgc_heap_destroy(heap);
}

Node *new_node(void *left, void *right, uint64_t value) {
  Node *node = wgc_alloc(&mutator, WGC_HEADER(KIND_NODE), sizeof *node);
  if (!node) return NULL;
  node->left = left;
  node->right = right;
  node->value = value;
  return node;
}

void *new_object(uint32_t kind, size_t elements) {
  size_t size = kinds[kind].size;
  size_t start = WGC_HEADER_SIZE;
  char *object;
  if (kinds[kind].placement != WGC_MOVABLE) {
    object = wgc_alloc_unmoving(&mutator, kind, elements * sizeof(void *));
    size = object ? size_of(object) : 0;
  } else if (kinds[kind].is_buffer) {
    start = WGC_BUFFER_DATA;
    size = (start + elements * size + WGC_ALIGNMENT - 1) / WGC_ALIGNMENT * WGC_ALIGNMENT;
    object = wgc_alloc_buffer(&mutator, WGC_HEADER(kind), size);
  } else {
    object = wgc_alloc(&mutator, WGC_HEADER(kind), size);
  }
  if (object) memset(object + start, 0, size - start);
  return object;
}

size_t size_of(const void *object) {
  const wgc_kind *kind = &kinds[wgc_kind_of(object)];
  if (kind->placement != WGC_MOVABLE) return WGC_HEADER_SIZE + wgc_unmoving_size(object);
  return kind->is_buffer ? wgc_buffer_size(object) : kind->size;
}

Array *new_array(size_t length) { return new_object(KIND_REFERENCES, length); }

void store_item(Array *array, size_t index, void *item) {
  array->items[index] = item;
  wgc_element_barrier(&mutator, array, WGC_BUFFER_DATA + index * sizeof item);
}

NOINLINE void fill_roots(void) {
  for (size_t i = 0; i < ROOT_COUNT; i++) roots[i] = new_node(NULL, NULL, i);
}

NOINLINE void fill_roots_with_every_kind(void) {
  for (size_t i = 0; i < ROOT_COUNT; i++) {
    roots[i] = new_object(i % kind_count, i / kind_count % 16 == 0 ? 10000 : i % 7);
  }
}

void drop_roots(size_t first, size_t count) { memset(&roots[first], 0, count * sizeof *roots); }

NOINLINE void make_garbage(size_t bytes) {
  for (size_t made = 0; made < bytes; made += sizeof(Node)) new_node(NULL, NULL, 0);
}

NOINLINE __attribute__((no_sanitize("address", "thread"))) void scrub_stack(void) {
  volatile uint64_t words[2048];
  for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = 0;
}

NOINLINE void collect(wgc_collection collection) {
  scrub_stack();
  wgc_collect(&mutator, collection);
}

wgc_stats stats(void) {
  wgc_publish_allocation(&mutator);
  return wgc_heap_stats(heap);
}

NOINLINE uintptr_t disguise(const void *address) { return ~(uintptr_t)address; }
NOINLINE void *reveal(uintptr_t disguised) { return (void *)~disguised; }

uint64_t random_below(uint64_t *state, uint64_t bound) {
  *state = *state * 6364136223846793005 + 1442695040888963407;
  return (*state >> 32) % bound;
}

void require_at(bool holds, const char *condition, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
  abort();
}

// ---- Threads ----

struct Helper {
  pthread_t thread;
  void (*body)(size_t);
  size_t argument;
};

static void *run_helper(void *argument) {
  Helper *helper = argument;
  wgc_attach(heap, &mutator, __builtin_frame_address(0));
  scrub_stack();
  helper->body(helper->argument);
  wgc_detach(&mutator);
  return NULL;
}

Helper *start_helper(void (*body)(size_t), size_t argument) {
  Helper *helper = malloc(sizeof *helper);
  *helper = (Helper){.body = body, .argument = argument};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 * MEGABYTE);
  require(pthread_create(&helper->thread, &attributes, run_helper, helper) == 0);
  pthread_attr_destroy(&attributes);
  return helper;
}

static void join_thread(void *helper) { pthread_join(((Helper *)helper)->thread, NULL); }

void join_helper(Helper *helper) {
  wgc_call_parked(&mutator, join_thread, helper);
  free(helper);
}

void raise_flag(bool *flag) { __atomic_store_n(flag, true, __ATOMIC_RELEASE); }

void await_flag(void *flag) {
  while (!__atomic_load_n((bool *)flag, __ATOMIC_ACQUIRE)) sched_yield();
}

// ---- Coroutines ----

struct Coroutine {
  char stack[128 * 1024]; // first, so that freeing the stack frees it all
  ucontext_t own, caller;
  wgc_native *native;
  void (*body)(Coroutine *);
};

static _Thread_local Coroutine *entered;

static void swap_in(void *argument) {
  entered = argument;
  swapcontext(&entered->caller, &entered->own);
}

static void swap_out(void *argument) {
  Coroutine *coroutine = argument;
  swapcontext(&coroutine->own, &coroutine->caller);
}

void resume(Coroutine *coroutine) {
  wgc_switch_stack(&mutator, coroutine->native, swap_in, coroutine);
}

void yield(Coroutine *coroutine) { wgc_switch_stack(&mutator, NULL, swap_out, coroutine); }

static void run_coroutine(void) {
  Coroutine *coroutine = entered;
  coroutine->body(coroutine);
  yield(coroutine);
}

static void make_context(ucontext_t *context, stack_t stack) {
  getcontext(context);
  context->uc_stack = stack;
  makecontext(context, run_coroutine, 0);
}

Coroutine *new_coroutine(void *owner, void (*body)(Coroutine *)) {
  Coroutine *coroutine = calloc(1, sizeof *coroutine);
  size_t size = sizeof coroutine->stack;
  coroutine->body = body;
  coroutine->native = wgc_declare_native(heap, owner, coroutine->stack, size, free);
  make_context(&coroutine->own, (stack_t){.ss_sp = coroutine->stack, .ss_size = size});
  return coroutine;
}

// ---- Child processes ----

static _Noreturn void be_child(wgc_config config, void (*body)(void), FILE *output) {
  dup2(fileno(output), STDERR_FILENO);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  // cmocka catches these, and would go on to run the other tests in the child.
  signal(SIGSEGV, SIG_DFL);
  signal(SIGBUS, SIG_DFL);
  run_in_heap(config, body);
  _exit(EXIT_SUCCESS);
}

ChildResult run_in_child(wgc_config config, void (*body)(void)) {
  FILE *output = tmpfile();
  require(output != NULL);
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) be_child(config, body, output);
  int status = -1;
  require(child > 0 && waitpid(child, &status, 0) == child);
  ChildResult result = {.succeeded = status == 0};
  rewind(output);
  result.output[fread(result.output, 1, sizeof result.output - 1, output)] = '\0';
  fclose(output);
  return result;
}

void assert_output_has(const ChildResult *result, const char *text) {
  if (!strstr(result->output, text)) fail_msg("expected \"%s\" in: %s", text, result->output);
}
