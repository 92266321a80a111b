// wgc.h: a moving, generational collector with a precise heap and conservative stacks.
//
// The client describes its objects in a table of kinds, attaches each thread that touches the
// heap, allocates, and calls a barrier when it stores a reference into an object.
//
// Safepoints. Objects move or die only while every attached thread is inside a call that is marked
// "Safepoint" below. At a safepoint every traced slot of every object that the thread has allocated
// must hold a valid value: null, the start of an object of this heap, or any address outside the
// heap (a small integer, a static object). The collector never follows or writes to the last sort.
//
// Pinning. An object that a word of an attached thread's stack or registers points into, at its
// start or inside it, stays alive and does not move. It is also remembered after each collection.
// So once it has been allocated or has passed wgc_write_barrier, it needs no further barrier for as
// long as such a word exists. Large buffers are the exception: see wgc_element_barrier.
#ifndef WGC_H
#define WGC_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WGC_COLD __attribute__((cold))
#define WGC_INLINE static inline __attribute__((always_inline, unused))
#define WGC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// ---- Objects ----

enum {
  WGC_ALIGNMENT = 8, // of every object's address and size
  WGC_HEADER_SIZE = 8,
  WGC_MIN_OBJECT_SIZE = 16,
  WGC_BUFFER_DATA = 16,      // the offset of a buffer's first element
  WGC_MAX_SMALL_SIZE = 8192, // a bigger object is "large", and never moves
  WGC_BLOCK_SIZE = 16384,    // memory changes owners in aligned blocks of this size
  WGC_CARD_SHIFT = 9,        // a card covers 512 bytes of a large buffer
};

// The first word of every object. The two client bytes ride along when the object moves, and the
// collector writes them at no other time, so threads may update them with relaxed atomics.
typedef struct __attribute__((may_alias, aligned(8))) {
  uint8_t collector;    // private
  uint8_t client_count; // the client's
  uint8_t client_flag;  // the client's; wgc_flag_or_barrier tests it
  uint8_t barrier;      // a WGC_BARRIER_ value; only the collector writes it
  uint32_t kind;        // an index into the heap's table of kinds
} wgc_header;

enum {
  WGC_BARRIER_NONE = 0,     // young, already remembered, or static
  WGC_BARRIER_REMEMBER = 1, // old and not yet remembered
  WGC_BARRIER_CARDS = 2,    // an old, large buffer with references
};

typedef uint64_t __attribute__((may_alias)) wgc_word;

// The header of a new or static object, as a constant expression.
#define WGC_HEADER_WITH(kind, client_flag, client_count)                                           \
  ((uint64_t)(kind) << 32 | (uint64_t)(client_flag) << 16 | (uint64_t)(client_count) << 8)
#define WGC_HEADER(kind) WGC_HEADER_WITH(kind, 0, 0)

typedef struct wgc_visitor wgc_visitor;

// For a trace function: `slot` is the address of a traced slot.
void wgc_visit(wgc_visitor *visitor, void *slot);

// For the hook `find_roots`.
void wgc_visit_words(wgc_visitor *visitor, const void *memory, size_t bytes);

typedef enum {
  WGC_MOVABLE,      // made by wgc_alloc or wgc_alloc_buffer
  WGC_UNMOVING,     // made by wgc_alloc_unmoving; holds no references
  WGC_CONSERVATIVE, // the same, but any aligned word of it may point at or into an object
} wgc_placement;

// A fixed object is a header, `references` traced words, and then untraced bytes.
// A buffer is a header, a word with the whole buffer's size in bytes, and as many elements as fit.
// Each element starts with `references` traced words, and all of them are traced, used or not.
typedef struct {
  const char *name;    // for the verifier's messages; may be null
  uint32_t size;       // of a fixed object with its header, or of one element of a buffer
  uint32_t references; // if a buffer has any, its element size is a multiple of WGC_ALIGNMENT
  bool is_buffer;
  wgc_placement placement; // a kind that is not movable sets only this and its name

  // For a layout that `references`, then zero, cannot describe: a tagged union, a stack with a top.
  // Calls wgc_visit for each slot that holds a reference now. A slot may also lie in native memory
  // that only this object uses; a store to it takes the object's barrier all the same. The function
  // runs inside a collection, on any thread: it writes nothing, follows no reference, and makes no
  // other call to wgc_.
  void (*trace)(void *object, wgc_visitor *visitor);
} wgc_kind;

WGC_INLINE uint32_t wgc_kind_of(const void *object) { return ((const wgc_header *)object)->kind; }

// Turns a fixed object, young or old, into another fixed kind of the same size.
WGC_INLINE void wgc_set_kind(void *object, uint32_t kind) { ((wgc_header *)object)->kind = kind; }

// The size of the whole buffer, its first two words included.
WGC_INLINE size_t wgc_buffer_size(const void *buffer) { return ((const wgc_word *)buffer)[1]; }

// ---- Heaps ----

typedef struct wgc_heap wgc_heap;

// One thread's handle on one heap. The client owns the storage, which may be `_Thread_local` or
// part of a bigger struct, and must not move it between wgc_attach and wgc_detach. It starts
// zeroed.
typedef struct wgc_mutator {
  uintptr_t cursor, limit; // the free bytes that wgc_alloc may hand out with no call
  bool poll_requested;     // atomic; a collection is waiting for this thread
  struct wgc_thread *thread;
  // Null, or called when the mutator allocates with no heap. It must attach it to one.
  void (*attach)(struct wgc_mutator *);
} wgc_mutator;

// The references into bales that a collection came across. Some may be listed twice. A minor
// collection lists at least all that were stored, with a barrier, since the collection before.
typedef struct {
  char ***slots; // these may be pointed at other bales
  size_t slot_count;
  char **words; // these cannot be changed, and a word of a stack may point anywhere
  size_t word_count;
  bool is_major;
} wgc_foreign;

// Zero is the default for every field but the kinds.
typedef struct {
  const wgc_kind *kinds; // copied; the names are not
  uint32_t kind_count;

  // The most memory that objects may occupy. A collection may borrow an eighth more while it moves
  // them. The default is three quarters of the cgroup's limit or of physical memory.
  size_t max_bytes;

  // How many threads trace at once, up to WGC_MAX_COLLECTOR_THREADS. The library starts its own
  // when a collection is first worth sharing, and again after fork(). By default it starts none,
  // and only the client's threads that have stopped at a poll help.
  unsigned collector_threads;

  size_t stress_bytes; // collect whenever a thread has allocated this much, and move all that can
  uint64_t seed;       // if not zero, varies when and how to collect, repeatably on one thread
  bool verify;         // check the heap around each collection; on a fault, describe it and abort
  bool poison;         // fill what was freed or moved with WGC_POISON_BYTE

  void *context; // passed to the hooks

  // Called on the allocating thread, with no lock held, when `bytes` do not fit even after a full
  // compacting collection. It may exit or longjmp. If it returns, the allocation returns null.
  // The default prints a message and aborts.
  void (*out_of_memory)(void *context, size_t bytes);

  // Called, on another thread, just after `mutator->poll_requested` was set, so that the client can
  // raise a flag that it tests anyway. The owner lowers that flag first (with a sequentially
  // consistent operation) and then calls wgc_poll. Runs under the heap's lock: no calls to wgc_.
  void (*request_poll)(void *context, wgc_mutator *mutator);

  // Called in each collection, after tracing, while the heap's threads are still stopped. It may
  // use bales and other heaps, but not this heap.
  void (*report_foreign)(void *context, const wgc_foreign *found);

  // Called at the start of each collection and snapshot, with the threads stopped. Names memory
  // that is a conservative root for this once, with wgc_visit_words, and makes no other call to
  // wgc_.
  void (*find_roots)(void *context, wgc_visitor *visitor);

  // Called in each collection that leaves something for wgc_take_finalizer, so that the client can
  // raise a flag. Runs under the heap's lock: no calls to wgc_.
  void (*finalizers_due)(void *context);
} wgc_config;

enum { WGC_POISON_BYTE = 0xdb, WGC_MAX_COLLECTOR_THREADS = 8 };

// Returns null if the system gives no address space.
wgc_heap *wgc_heap_create(const wgc_config *config);

// A further heap, which costs no block until it allocates. It has the configuration of `other` but
// for the context, and shares its address space and its limit. Each is collected alone, and none
// may refer into another.
wgc_heap *wgc_heap_create_beside(const wgc_heap *other, void *context);

// The memory in use by this heap, those beside it and their bales. Any thread may ask.
size_t wgc_shared_bytes(const wgc_heap *heap);

// Frees every object, side table and handle, and releases all native memory that is declared. All
// threads must have detached.
void wgc_heap_destroy(wgc_heap *heap);

// The limit in force: `max_bytes`, or its default.
size_t wgc_heap_limit(const wgc_heap *heap);

// Changes it, though never past the address space that was reserved for the first limit. For a heap
// that is alone, and whose other threads are not using it.
void wgc_set_limit(wgc_heap *heap, size_t max_bytes);

// ---- Roots, handles and pins ----
// Apart from the first two, these calls are for attached threads. None is a safepoint.

// Makes `count` slots outside the heap into roots. They are read and rewritten by every collection,
// and hold the same values as traced slots. Stores to them need no barrier.
void wgc_add_roots(wgc_heap *heap, void *slots, size_t count);
void wgc_remove_roots(wgc_heap *heap, void *slots);

// One root with an address of its own. Read and write `object` freely.
typedef struct {
  void *object;
} wgc_handle;

wgc_handle *wgc_handle_create(wgc_heap *heap, void *object);
void wgc_handle_destroy(wgc_heap *heap, wgc_handle *handle);

// Keeps `object` alive and in place until it has been unpinned as often as it was pinned. Stores
// into it still need the barrier. Both ignore an address outside the heap.
void wgc_pin(wgc_heap *heap, void *object);
void wgc_unpin(wgc_heap *heap, void *object);

// ---- Native memory and pinning parents ----
// Memory outside the heap may hold references that the collector cannot update, if it is declared.
// Every collection reads it, before anything moves. An aligned word of it that points at or into an
// object keeps that in place, and stores to it need no barrier. Only attached threads write to it.

typedef struct wgc_native wgc_native;

// With a null `owner`, the memory is a conservative root. Otherwise the object `owner` becomes a
// pinning parent: the memory keeps objects alive while the owner lives, and is withdrawn when the
// owner dies, so a longjmp leaks nothing. The result is invalid from then on. The owner itself may
// move. `release`, if not null, is called whenever the memory is withdrawn, perhaps inside a
// collection: it may be `free`, and makes no calls to wgc_. Neither call is a safepoint.
wgc_native *wgc_declare_native(wgc_heap *heap, void *owner, void *memory, size_t bytes,
                               void (*release)(void *memory));
void wgc_withdraw_native(wgc_native *native);

// ---- Threads ----

// Joins the calling thread to the heap. Its stack is scanned from the stack pointer up to
// `stack_top`: pass `__builtin_frame_address(0)` of a function that outlives the attachment, and
// keep references only in the functions that it calls (and does not inline).
void wgc_attach(wgc_heap *heap, wgc_mutator *mutator, void *stack_top);
void wgc_detach(wgc_mutator *mutator);

// Null if the mutator is not attached.
wgc_heap *wgc_heap_of(const wgc_mutator *mutator);

// A cheap way to leave a heap, for its only thread, and to come back on any thread. The seat keeps
// the free bytes and what the barrier noted. Suspending a mutator with no heap gives null.
typedef struct wgc_thread wgc_seat;
wgc_seat *wgc_suspend(wgc_mutator *mutator);
void wgc_resume(wgc_seat *seat, wgc_mutator *mutator, void *stack_top);

// Safepoint. Calls `function` while the thread counts as stopped, so that others can collect with
// no help from it. Wrap in this whatever may block or spin: sleeping, joining, reading. `function`
// must not use `mutator` or touch traced slots, but may use the untraced bytes of pinned objects.
void wgc_call_parked(wgc_mutator *mutator, void (*function)(void *), void *argument);

// Coroutines. Declare a coroutine's stack, less its guard page, with wgc_declare_native; with an
// owner, a coroutine that nobody can resume is collected. Make every switch through this call, the
// last one out of a coroutine too. It saves the registers on the present stack and calls `swap`,
// which goes to the stack `to` (null for the thread's own) with swapcontext or the like, and
// returns when some thread comes back. From then on only the used part of the stack is read. Like
// any stack, it must have 20 KB to spare at a safepoint.
void wgc_switch_stack(wgc_mutator *mutator, wgc_native *to, void (*swap)(void *), void *argument);

// Safepoint. Calls fork() with the heap's other threads stopped, and returns its result. The child
// forgets those threads, and must leave alone the heaps beside this one that were in use. A heap's
// only thread may as well call fork() itself.
int wgc_fork(wgc_mutator *mutator);

// For a handler of stack overflows. Each safepoint first touches all the stack that it will need,
// and a fault at such an instruction finds the heap in order and unlocked.
bool wgc_is_probing_stack(uintptr_t instruction);

WGC_COLD void wgc_poll_slow(wgc_mutator *mutator);

// Safepoint. Stops for a collection if another thread wants one. Allocation polls too, whenever it
// leaves its fast path.
WGC_INLINE void wgc_poll(wgc_mutator *mutator) {
  if (WGC_UNLIKELY(__atomic_load_n(&mutator->poll_requested, __ATOMIC_SEQ_CST))) {
    wgc_poll_slow(mutator);
  }
}

// ---- Allocation ----

WGC_COLD void *wgc_alloc_slow(wgc_mutator *mutator, uint64_t header, size_t bytes);

// Safepoint. Returns a fixed object of which only the header is set. `header` is a WGC_HEADER, and
// `bytes` is the size of its kind: a multiple of WGC_ALIGNMENT, at least WGC_MIN_OBJECT_SIZE.
WGC_INLINE void *wgc_alloc(wgc_mutator *mutator, uint64_t header, size_t bytes) {
  uintptr_t start = mutator->cursor;
  uintptr_t end = start + bytes;
  if (WGC_UNLIKELY(bytes > WGC_MAX_SMALL_SIZE || end > mutator->limit)) {
    return wgc_alloc_slow(mutator, header, bytes);
  }
  mutator->cursor = end;
  wgc_word *object = (wgc_word *)start;
  object[0] = header;
  return object;
}

// Safepoint. Returns a buffer of which only the first two words are set. `bytes` counts those too,
// and is a multiple of WGC_ALIGNMENT. A size that can never fit is reported as out of memory.
WGC_INLINE void *wgc_alloc_buffer(wgc_mutator *mutator, uint64_t header, size_t bytes) {
  wgc_word *buffer = (wgc_word *)wgc_alloc(mutator, header, bytes);
  if (buffer) buffer[1] = bytes;
  return buffer;
}

// Enlarges a buffer to `bytes` where it is, if it is this thread's newest object and the room after
// it is free. The new bytes are not set. No other thread may be using the buffer. `bytes` is as for
// wgc_alloc_buffer, and no less than the present size.
WGC_INLINE bool wgc_try_extend_buffer(wgc_mutator *mutator, void *buffer, size_t bytes) {
  uintptr_t start = (uintptr_t)buffer;
  if (start + wgc_buffer_size(buffer) != mutator->cursor) return false;
  if (bytes > WGC_MAX_SMALL_SIZE || start + bytes > mutator->limit) return false;
  mutator->cursor = start + bytes;
  ((wgc_word *)buffer)[1] = bytes;
  return true;
}

// Safepoint. Returns zeroed native memory, aligned to 16, from an arena that belongs to the object
// `owner`. The arena makes its owner a pinning parent, and is freed when the owner dies. Its size
// counts towards the next collection, but not towards the limit, which bounds only each request.
// Fails as wgc_alloc does.
void *wgc_arena_alloc(wgc_mutator *mutator, void *owner, size_t bytes);

// Frees the owner's arena now, if it has one. No safepoint.
void wgc_arena_free(wgc_heap *heap, void *owner);

// ---- Unmoving objects ----
// For clients that cannot tell their references from other words. Such an object is a header and
// then data, which is aligned to 16. Stores into it need no barrier, so a heap that has a
// WGC_CONSERVATIVE kind makes only major collections. Only those reclaim unmoving objects.

// Safepoint. Returns an object with at least `bytes` of data, which is zeroed if the kind is
// WGC_CONSERVATIVE. Any size will do. An address just past the data does not count as inside it.
void *wgc_alloc_unmoving(wgc_mutator *mutator, uint32_t kind, size_t bytes);

// Frees one for reuse, and drops its side-table entries and finalizers. No traced slot, entry or
// weak reference may still refer to it. No safepoint.
void wgc_free_unmoving(wgc_mutator *mutator, void *object);

// The unmoving object that `address`, which may be any address, points at or into; or null.
void *wgc_unmoving_at(const wgc_heap *heap, const void *address);

// The bytes of data that it really has.
size_t wgc_unmoving_size(const void *object);

WGC_INLINE void *wgc_unmoving_data(void *object) { return (char *)object + WGC_HEADER_SIZE; }

// ---- Barriers ----
// Call one before or after storing a reference, with no safepoint in between. None is a safepoint,
// several threads may run them on one object at once, and static objects are only read.

WGC_COLD void wgc_remember(wgc_mutator *mutator, void *object);
WGC_COLD void wgc_remember_range(wgc_mutator *mutator, void *buffer, size_t offset, size_t bytes);

WGC_INLINE uint8_t wgc_barrier_of(const void *object) {
  return __atomic_load_n(&((const wgc_header *)object)->barrier, __ATOMIC_RELAXED);
}

// Covers every slot of `object`.
WGC_INLINE void wgc_write_barrier(wgc_mutator *mutator, void *object) {
  if (WGC_UNLIKELY(wgc_barrier_of(object) != WGC_BARRIER_NONE)) wgc_remember(mutator, object);
}

// One load that says whether `client_flag` is not zero or wgc_write_barrier has work to do.
WGC_INLINE bool wgc_flag_or_barrier(const void *object) {
  typedef uint16_t __attribute__((may_alias)) wgc_byte_pair;
  return __atomic_load_n((const wgc_byte_pair *)object + 1, __ATOMIC_RELAXED) != 0;
}

// Covers the one element that holds the byte at `offset` from the buffer's start. A large buffer
// needs this with every store, pinned or not. Its cards lie just past its end.
WGC_INLINE void wgc_element_barrier(wgc_mutator *mutator, void *buffer, size_t offset) {
  uint8_t barrier = wgc_barrier_of(buffer);
  if (barrier == WGC_BARRIER_NONE) return;
  if (barrier == WGC_BARRIER_CARDS) {
    const uint8_t *cards = (const uint8_t *)buffer + wgc_buffer_size(buffer);
    if (__atomic_load_n(&cards[offset >> WGC_CARD_SHIFT], __ATOMIC_RELAXED)) return;
  }
  wgc_remember_range(mutator, buffer, offset, 1);
}

// Covers the elements that overlap `bytes` bytes at `offset` from the buffer's start.
WGC_INLINE void wgc_range_barrier(wgc_mutator *mutator, void *buffer, size_t offset, size_t bytes) {
  if (wgc_barrier_of(buffer) != WGC_BARRIER_NONE) {
    wgc_remember_range(mutator, buffer, offset, bytes);
  }
}

// ---- Collection and statistics ----

typedef enum {
  WGC_MINOR,   // the young objects
  WGC_MAJOR,   // every object; empties blocks that were found fragmented
  WGC_COMPACT, // as WGC_MAJOR, and empties every block that has room to gain
} wgc_collection;

// Safepoint. Waits for the other threads, and returns after a collection at least this thorough.
void wgc_collect(wgc_mutator *mutator, wgc_collection collection);

typedef struct {
  uint64_t allocated_bytes; // the sum of the sizes asked for; see wgc_publish_allocation
  uint64_t live_bytes;      // exact after a major collection; each minor one adds its survivors
  uint64_t heap_bytes;      // memory in use for objects now, which is what the limit bounds
  uint64_t minor_collections, major_collections;
  uint64_t relocations;      // objects moved
  uint64_t relocations_slow; // those of them that had a side-table entry
  uint64_t max_pause_us, total_pause_us;
  uint64_t helped_bytes;    // traced by other threads than the one that led the collection
  uint64_t pinning_parents; // objects that own declared native memory now
  uint64_t native_bytes;    // in that memory
} wgc_stats;

// May be called from any thread, attached or not.
wgc_stats wgc_heap_stats(wgc_heap *heap);

// Brings this thread's share of `allocated_bytes` up to date, in a few instructions. Parking,
// detaching and stopping for a collection do it too. Call it before handing finished work to a
// thread that may want an exact count.
void wgc_publish_allocation(wgc_mutator *mutator);

// Publishes this thread's allocation, and returns the heap's `allocated_bytes`.
uint64_t wgc_allocated_bytes(wgc_mutator *mutator);

// ---- Side tables ----
// A side table maps objects of any kind, the owners, to values that are like traced slots. An entry
// follows its owner when that moves, keeps its value alive while the owner lives, and goes when the
// owner dies. Any attached thread that is not parked may make these calls. None is a safepoint.

typedef struct wgc_table wgc_table;

// A table that lasts until it is destroyed, or its heap is.
wgc_table *wgc_table_create(wgc_heap *heap);
void wgc_table_destroy(wgc_table *table);

// The table that belongs to the object `holder`, made on first use. That makes the holder a weak
// map: a value lives while both its owner and the holder do, and the table goes when the holder
// dies. Its address never changes, so the holder may keep it in a field.
wgc_table *wgc_table_of(wgc_heap *heap, void *holder);

// `owner` is an object in the table's heap.
void wgc_table_put(wgc_table *table, void *owner, void *value);

// These return null, and false, if `owner` has no entry.
void *wgc_table_get(wgc_table *table, const void *owner);
bool wgc_table_remove(wgc_table *table, void *owner);

// Counts dead owners too, until a collection finds them.
size_t wgc_table_count(wgc_table *table);

// Stores up to `capacity` owners, oldest entry first, and returns how many.
size_t wgc_table_owners(wgc_table *table, void **owners, size_t capacity);

// A positive number below 2^63 that stays with `object` when it moves, and that no other object of
// the heap, or of those beside it, ever has. An object outside the heap has one by its address.
uint64_t wgc_identity(wgc_heap *heap, void *object);

// For handing an object's identity to its copy in another heap. Zero if none was asked for yet.
uint64_t wgc_known_identity(wgc_heap *heap, void *object);
void wgc_set_identity(wgc_heap *heap, void *object, uint64_t identity);

// ---- Weak references and finalizers ----
// These are side-table entries too, and the same threads may make the calls.

// Makes `holder`, an object of any kind, refer to `target` without keeping it alive. wgc_weak_get
// gives the target's present address, or null once a collection has found it unreachable. A target
// outside the heap is never cleared.
void wgc_weak_set(wgc_heap *heap, void *holder, void *target);
void *wgc_weak_get(wgc_heap *heap, const void *holder);

// Queues `value`, once, when a collection finds `object` unreachable. The value is like a traced
// slot but not null: a closure, say, or a native pointer. It stays intact until it has been taken.
// It may be or refer to the object, which is then found dead all the same and comes back with it,
// after the weak references to it were cleared. An object may have many finalizers. One outside the
// heap never dies, and destroying a heap queues nothing.
void wgc_add_finalizer(wgc_heap *heap, void *object, void *value);
void wgc_cancel_finalizers(wgc_heap *heap, void *object);

// Takes a value from that queue, in no set order, or returns null. The client acts on it when it
// likes: no finalizer runs inside a collection.
void *wgc_take_finalizer(wgc_heap *heap);

// For a client that is about to destroy the heap. Queues every finalizer as if its object had died,
// and clears the weak references to those objects. Does not call `finalizers_due`.
void wgc_finalize_all(wgc_heap *heap);

// Whether the heap has any weak reference, table or finalizer, due or not. Identities do not count.
bool wgc_has_weak_state(wgc_heap *heap);

// ---- Snapshots ----
// Each call is a safepoint. It stops the other threads and walks what is reachable, moves and frees
// nothing, and takes time and memory in proportion to the objects that it finds.

typedef struct {
  uint64_t objects, bytes;
  void *example; // null if there is none; good until the next collection
} wgc_usage;

// Fills in one wgc_usage for each kind.
void wgc_census(wgc_mutator *mutator, wgc_usage *by_kind);

// What keeps an object alive. The first four start a path; in the rest it is the object before.
typedef enum {
  WGC_HELD_BY_STACK,     // a word of a thread's stack or registers
  WGC_HELD_BY_ROOT,      // a root, a handle, or native memory with no owner
  WGC_HELD_BY_PIN,       // wgc_pin
  WGC_HELD_BY_QUEUE,     // the queue of finalizers that are due
  WGC_HELD_BY_FIELD,     // its word at `offset`
  WGC_HELD_BY_NATIVE,    // its native memory
  WGC_HELD_BY_ENTRY,     // its entry in a side table
  WGC_HELD_BY_FINALIZER, // its finalizer
} wgc_hold;

typedef struct {
  void *object; // good until the next safepoint
  uint32_t kind;
  wgc_hold hold;
  size_t offset;
} wgc_step;

// Finds a short path from a root to `object`, stores its first `capacity` steps, and returns its
// whole length. The caller's own stack holds the object, so that is the answer, of one step, only
// if nothing else keeps it alive. Returns zero for an address outside the heap.
size_t wgc_path_to(wgc_mutator *mutator, const void *object, wgc_step *steps, size_t capacity);

// These write text: the path to one object; and the kinds by size, with a path to one object of
// each of the biggest.
void wgc_print_path(wgc_mutator *mutator, const void *object, FILE *file);
void wgc_print_snapshot(wgc_mutator *mutator, FILE *file);

// ---- Bales ----
// A bale is a set of blocks that belongs to no heap, for objects that travel between heaps or that
// several share. A traced slot may point anywhere into one. The collector neither follows nor moves
// what it finds there, and tells `report_foreign`; the client decides when the bale goes. Any of
// the heaps that lie beside one another serves as `heap` below.

// All zero is an empty bale. It must not move while it has blocks.
typedef struct {
  char *cursor, *limit;
  size_t bytes;   // in its blocks
  uint32_t first; // private
} wgc_bale;

WGC_COLD void *wgc_bale_alloc_slow(const wgc_heap *heap, wgc_bale *bale, uint64_t header,
                                   size_t bytes);

// As wgc_alloc, but no safepoint. Returns null at the limit.
WGC_INLINE void *wgc_bale_alloc(const wgc_heap *heap, wgc_bale *bale, uint64_t header,
                                size_t bytes) {
  char *object = bale->cursor;
  if (WGC_UNLIKELY(bytes > WGC_MAX_SMALL_SIZE ||
                   bytes > (uintptr_t)bale->limit - (uintptr_t)object)) {
    return wgc_bale_alloc_slow(heap, bale, header, bytes);
  }
  bale->cursor += bytes;
  *(wgc_word *)object = header;
  return object;
}

// A zeroed block for any use, in a bale that is never adopted. Returns null at the limit.
void *wgc_bale_add_block(const wgc_heap *heap, wgc_bale *bale);

// Moves a large object, which has no side-table entry, from the mutator's heap to the bale. Its
// address stays. The mutator is the heap's only thread, and the bale must outlast the heap's next
// major collection, since stale references to the object may remain.
void wgc_bale_take(wgc_mutator *mutator, wgc_bale *bale, void *object);

void wgc_bale_free(const wgc_heap *heap, wgc_bale *bale);

// Makes the bale's objects young objects of the mutator's heap, and leaves it empty. No safepoint,
// so call wgc_collect_if_due first.
void wgc_bale_adopt(wgc_mutator *mutator, wgc_bale *bale);

// Safepoint. Collects if the nursery is full, as allocation does.
void wgc_collect_if_due(wgc_mutator *mutator);

// Says who owns each block: zero, a heap's address, or a bale's with WGC_BALE_BIT set.
typedef struct {
  const char *base;
  size_t size;
  const uintptr_t *owners;
} wgc_map;

enum { WGC_BALE_BIT = 1 };

wgc_map wgc_map_of(const wgc_heap *heap);

WGC_INLINE uintptr_t wgc_owner_of(const wgc_map *map, const void *address) {
  size_t offset = (uintptr_t)address - (uintptr_t)map->base;
  return offset < map->size
             ? __atomic_load_n(&map->owners[offset / WGC_BLOCK_SIZE], __ATOMIC_ACQUIRE)
             : 0;
}

#ifdef __cplusplus
}
#endif
#endif
