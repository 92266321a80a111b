// fixture.h: a small client of the collector, shared by the tests.
//
// A stale stack word may pin any object. So a test that needs an object to move or die makes it in
// a function of its own, keeps its address only in a root or in disguise, and calls `collect`.
#ifndef WGC_FIXTURE_H
#define WGC_FIXTURE_H
#include "wgc.h"
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define NOINLINE __attribute__((noinline))
#define KEEP_ALIVE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MEGABYTE ((size_t)1 << 20)
#define POISON_WORD (0x0101010101010101ULL * WGC_POISON_BYTE)

enum {
  KIND_NODE,       // a Node
  KIND_NUMBERS,    // the size of a Node, with no references
  KIND_SMALLEST,   // one reference
  KIND_WIDE,       // several lines long
  KIND_HUGE,       // fixed, and large
  KIND_BYTES,      // a buffer with no references
  KIND_REFERENCES, // an Array
  KIND_TRIPLES,    // a buffer of two references and a number, so elements straddle cards
  KIND_TRACED,     // the same, described by a function
  KIND_UNMOVING,
  KIND_COUNT,
  KIND_CONSERVATIVE = KIND_COUNT, // only WITH_CONSERVATIVE, since it rules out minor collections
};

#define WITH_CONSERVATIVE .kind_count = KIND_COUNT + 1

// Moves all that may move in each collection, and checks the heap.
#define STRICT .stress_bytes = 64 * MEGABYTE, .verify = true, .poison = true

// How many objects stale stack words may keep alive or in place.
enum { STRAYS = 16 };

extern const wgc_kind kinds[KIND_COUNT + 1];

typedef struct {
  wgc_header header;
  void *left, *right;
  uint64_t value;
} Node;

typedef struct {
  wgc_header header;
  uint64_t size;
  void *items[];
} Array;

enum { ROOT_COUNT = 1024 };

extern wgc_heap *heap;
extern void *roots[ROOT_COUNT];
extern _Thread_local wgc_mutator mutator;

// Runs `body` on this thread in a new `heap` that has `kinds` and the zeroed `roots`.
void run_in_heap(wgc_config config, void (*body)(void));

// Defines a cmocka test whose body runs in a heap. The other arguments initialise the wgc_config.
#define HEAP_TEST(name, ...)                                                                       \
  static void name##_body(void);                                                                   \
  static void name(void **state) {                                                                 \
    (void)state;                                                                                   \
    run_in_heap((wgc_config){__VA_ARGS__}, name##_body);                                           \
  }                                                                                                \
  static void name##_body(void)

Node *new_node(void *left, void *right, uint64_t value);
Array *new_array(size_t length);

// Zeroed past its header and size. `elements` is ignored for a fixed kind. Null if out of memory.
void *new_object(uint32_t kind, size_t elements);

size_t size_of(const void *object);
void store_item(Array *array, size_t index, void *item);

// Gives each root a new Node whose value is the root's index.
void fill_roots(void);
// Every kind, and for those of any size both small and large ones.
void fill_roots_with_every_kind(void);
void make_garbage(size_t bytes);

void drop_roots(size_t first, size_t count);

// Overwrites the dead part of the stack.
void scrub_stack(void);
void collect(wgc_collection collection);
wgc_stats stats(void);

// An address in a form that the collector does not recognise.
uintptr_t disguise(const void *address);
void *reveal(uintptr_t disguised);

uint64_t random_below(uint64_t *state, uint64_t bound);

// For threads and child processes, where cmocka's assertions cannot be used. Aborts if false.
#define require(condition) require_at(condition, #condition, __FILE__, __LINE__)
void require_at(bool holds, const char *condition, const char *file, int line);

typedef struct Helper Helper;

// Runs `body` on a new thread that is attached to `heap`. The caller is parked while it joins.
Helper *start_helper(void (*body)(size_t), size_t argument);
void join_helper(Helper *helper);

// These do not poll or park. Each pair orders what came before it, like a lock.
void raise_flag(bool *flag);
void await_flag(void *flag);

typedef struct Coroutine Coroutine;

// Its stack belongs to `owner`, or is a root if that is null. It starts when it is first resumed,
// and is freed when its stack is withdrawn.
Coroutine *new_coroutine(void *owner, void (*body)(Coroutine *));
void resume(Coroutine *coroutine);
void yield(Coroutine *coroutine);

typedef struct {
  bool succeeded;
  char output[4096]; // the start of its standard error
} ChildResult;

ChildResult run_in_child(wgc_config config, void (*body)(void));
void assert_output_has(const ChildResult *result, const char *text);

#endif
