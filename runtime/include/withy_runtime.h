// withy_runtime.h: the layout of Withy's objects, and every call that emitted code may make.
//
// The compiler splits each value into machine words and smaller scalars, and stores the references
// first. So a layout is only a size and a count of leading references. A reference is null, an
// immediate, the address of a static constant, or a heap object.
#ifndef WITHY_RUNTIME_H
#define WITHY_RUNTIME_H
#include "wgc.h"
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>

typedef char *wy_ref;

enum {
  WY_HEADER_SIZE = 8,
  WY_MIN_OBJECT_SIZE = 16,
  WY_BUFFER_DATA = 16,       // where a buffer's elements start
  WY_IMMEDIATE_LIMIT = 4096, // a variant with no payload is its index
  WY_PACKED_BYTES = 6,       // scalars up to this size lie above the index, under WY_PACKED_MARK
  WY_PACKED_SHIFT = 12,
  WY_COUNT_SATURATED = 255, // a buffer's count of other owners sticks here
  WY_MAX_ACTOR_SIZE = WGC_BLOCK_SIZE - 120,
  WY_SHALLOW_BYTES = 64 << 10, // of a stack, which any recursion may use
  WY_BYTES_KIND = 0,           // every program's first kind: a buffer of single bytes
};

#define WY_PACKED_MARK ((uint64_t)1 << 63)

// What a header's kind means. Kinds are numbered by their place in the program's table.
typedef struct {
  const char *name;
  uint32_t size;    // of the whole object, a multiple of 8; for a buffer, of one element
  uint32_t cells;   // references come in this order, after the header or in each element:
  uint32_t buffers; // cells, then buffers, then class objects
  uint32_t objects;
  bool is_buffer, is_class;
  const char *fields; // null, or the name of each reference's field, or nothing, before a comma
} wy_kind;

// A place in the source. Site 0 is nowhere.
typedef struct {
  const char *file, *function;
  uint32_t line, column;
  uint32_t inlined_at; // the site of the call that this code was inlined into
  bool is_std;
} wy_site;

// Says which site a frame stands at, given the C function and `#line` that its debug data names.
typedef struct {
  const char *c_function;
  uint32_t site;
} wy_call;

// How a reference in a message crosses to another heap.
enum {
  WY_TRACE_MUTABLE = 1,   // copied, for the receiver to own
  WY_TRACE_IMMUTABLE = 2, // copied if it is small, and else shared
  WY_TRACE_OPAQUE = 4,    // an actor or a promise, which is counted
};

// What an actor does with one message number.
typedef struct {
  void (*run)(wy_ref actor, wy_ref payload);
  uint32_t traces; // the union of the kinds that the sender packs by
} wy_entry;

// `size` and `references` are as for a class object.
typedef struct {
  uint32_t size, references;
  const wy_entry *entries;
  uint32_t kind;    // which names it and its fields
  bool reads_input; // a turn may wait for standard input
} wy_actor_type;

typedef struct {
  const wy_kind *kinds;
  uint32_t kind_count;
  const wy_site *sites;
  const wy_call *calls;
  uint32_t call_count;
  wy_ref *roots; // the references inside constants
  uint32_t root_count;
  void (*entry)(void);
  const wy_actor_type *actor_types;
  void (*run_action)(void); // the prelude's `run_due_action`
} wy_program;

// Runs the program and returns its exit status.
int wy_main(const wy_program *program, int argc, char **argv);

// The contents of the file that `withy test` gives a test's process as its standard input.
typedef struct {
  uint32_t number;
  int32_t runner;    // the process that waits for this one
  bool has_finished; // so that an `exit(0)` is no pass
} wy_test_record;

// Stands in for wy_main in a build for tests, whose entry asks wy_test_begin which one to run.
int wy_test_main(const wy_program *program, int argc, char **argv);
uint32_t wy_test_begin(void);

// An array is a buffer, the byte offset of its first element from the buffer's start, and a length.
typedef struct {
  wy_ref buffer;
  int64_t offset;
} wy_view;

// ---- Memory ----

#ifndef WY_INLINE
#define WY_INLINE static inline __attribute__((always_inline, unused))
#endif
#define WY_NOINLINE __attribute__((noinline))
#define WY_COLD __attribute__((cold))
#define WY_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WY_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define WY_RARELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.02)
#define WY_SURELY(condition) __builtin_expect_with_probability(!!(condition), 1, 0.999)

#define WY_DECLARE_ALIAS(type) typedef type __attribute__((may_alias)) wy_alias_##type
WY_DECLARE_ALIAS(int8_t);
WY_DECLARE_ALIAS(int16_t);
WY_DECLARE_ALIAS(int32_t);
WY_DECLARE_ALIAS(int64_t);
WY_DECLARE_ALIAS(uint8_t);
WY_DECLARE_ALIAS(uint16_t);
WY_DECLARE_ALIAS(uint32_t);
WY_DECLARE_ALIAS(uint64_t);
WY_DECLARE_ALIAS(float);
WY_DECLARE_ALIAS(double);
WY_DECLARE_ALIAS(bool);
WY_DECLARE_ALIAS(wy_ref);

// The slot of one of the types above, at an offset in bytes from `ref`.
#define WY_AT(type, ref, byte_offset) (*(wy_alias_##type *)((char *)(ref) + (byte_offset)))

// By way of an integer, or gcc would add the offset to each index and not once to the buffer.
#define WY_ELEMENTS(buffer, offset) ((char *)((uintptr_t)(buffer) + (offset)))

// Keeps `ref` itself, and not just something computed from it, in a register or on the stack up to
// this point. Given the choice, clang would always spill it.
#ifdef __clang__
#define WY_KEEP_ALIVE(ref) __asm__ volatile("" : : "r"(ref))
#else
#define WY_KEEP_ALIVE(ref) __asm__ volatile("" : : "g"(ref))
#endif

// Leaves no stale reference behind. The C compiler would drop a plain store to a dead local.
WY_INLINE wy_ref wy_empty_hole(wy_ref hole) {
  wy_ref value = WY_AT(wy_ref, hole, 0);
  *(volatile wy_alias_wy_ref *)hole = 0;
  return value;
}

// The C compiler must then compute `variable`, and assume nothing of it.
#define WY_HIDE(variable) __asm__ volatile("" : "+m"(variable) : : "memory")

typedef struct {
  uint64_t first, second;
} wy_pair;

// Chooses with no branch. gcc does that for one value, but not for several under one condition.
WY_INLINE wy_pair wy_select(bool condition, wy_pair if_true, wy_pair otherwise) {
#if defined(__x86_64__) && !defined(__clang__)
  if (!__builtin_constant_p(condition)) {
    __asm__("test %2, %2; cmovne %3, %0; cmovne %4, %1"
            : "+&r"(otherwise.first), "+r"(otherwise.second)
            : "q"(condition), "r"(if_true.first), "r"(if_true.second)
            : "cc");
    return otherwise;
  }
#endif
  return (wy_pair){condition ? if_true.first : otherwise.first,
                   condition ? if_true.second : otherwise.second};
}

// The same by `left < right`, which saves making a Bool of it.
WY_INLINE wy_pair wy_select_less(int64_t left, int64_t right, wy_pair if_less, wy_pair otherwise) {
#if defined(__x86_64__) && !defined(__clang__)
  if (!__builtin_constant_p(left < right)) {
    __asm__("cmp %3, %2; cmovl %4, %0; cmovl %5, %1"
            : "+&r"(otherwise.first), "+r"(otherwise.second)
            : "r"(left), "re"(right), "r"(if_less.first), "r"(if_less.second)
            : "cc");
    return otherwise;
  }
#endif
  return wy_select(left < right, if_less, otherwise);
}

#if defined(__SANITIZE_THREAD__)
#define WY_HAS_THREAD_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WY_HAS_THREAD_SANITIZER 1
#endif
#endif

// Reads what another thread may be writing. On x86-64 a plain load already acquires, and unlike an
// atomic one it lets the C compiler keep other values in registers. Each use allows a stale value.
#if defined(__x86_64__) && !defined(WY_HAS_THREAD_SANITIZER)
#define WY_PEEK(slot) (slot)
#else
#define WY_PEEK(slot) __atomic_load_n(&(slot), __ATOMIC_ACQUIRE)
#endif

// In a header, `client_flag` is SHARED and `client_count` is a buffer's count of other owners.
WY_INLINE wgc_header *wy_header(wy_ref object) { return (wgc_header *)object; }

// What the inline paths know of the running thread.
typedef struct {
  wgc_mutator mutator;
  volatile bool fork_wanted; // atomic: thieves and the collector raise it
  bool has_company;          // another thread may be running a branch in this heap
  bool is_in_c;              // in an extern call, and not in a callback from it
  int c_errno;               // as the running actor's last extern call left it
  uintptr_t shallow_end;     // WY_SHALLOW_BYTES below the top of its stack
} wy_thread;

// A library may be loaded at any time, so only a program knows where this lies.
#if defined(__PIC__) && !defined(__PIE__)
extern _Thread_local wy_thread wy_self __attribute__((visibility("hidden")));
#else
extern _Thread_local wy_thread wy_self __attribute__((tls_model("local-exec")));
#endif

// ---- Static objects ----
// They are born shared, with a saturated count, so nothing ever writes to them. Among buffers,
// only these have SHARED set.

#define WY_STATIC_HEADER(kind) WGC_HEADER_WITH(kind, 1, WY_COUNT_SATURATED)

typedef struct {
  uint64_t header, size;
} wy_static_object;

// Defines an object with no fields.
#define WY_STATIC_CELL(name, kind)                                                                 \
  static const wy_static_object __attribute__((unused)) name = {WY_STATIC_HEADER(kind), 0}

// Defines a buffer of WY_BYTES_KIND that holds the `length` bytes of a string literal.
#define WY_STATIC_BYTES(name, length, literal)                                                     \
  static const struct {                                                                            \
    wy_static_object start;                                                                        \
    char bytes[(length) + 1];                                                                      \
  } __attribute__((unused))                                                                        \
  name = {{WY_STATIC_HEADER(WY_BYTES_KIND), WY_BUFFER_DATA + (length)}, literal}

#define WY_STATIC(name) ((wy_ref)(&(name)))

// A buffer with no room, for any element type.
static const wy_static_object wy_empty_buffer
    __attribute__((unused)) = {WY_STATIC_HEADER(WY_BYTES_KIND), WY_BUFFER_DATA};
#define WY_EMPTY_BUFFER WY_STATIC(wy_empty_buffer)

// ---- Cells and class objects ----

// True for null too.
WY_INLINE bool wy_is_immediate(wy_ref ref) { return (intptr_t)ref < WY_IMMEDIATE_LIMIT; }

WY_INLINE uint32_t wy_immediate_variant(wy_ref ref) { return (uintptr_t)ref % WY_IMMEDIATE_LIMIT; }

// An allocation that read the cursor from memory would wait for the store of the one before. So
// r11, which the driver keeps gcc from using, holds a guess at the cursor. Any call may spoil it,
// but the test for that is a predicted branch, which nothing waits for.
#if defined(__x86_64__) && !defined(__clang__) && (defined(__PIE__) || !defined(__PIC__))
WY_INLINE void wy_guess_cursor(uintptr_t cursor) {
  __asm__ volatile("mov %0, %%r11" : : "r"(cursor) : "r11");
}

// The comparison is hidden, or gcc would use the equal value from memory.
WY_INLINE bool wy_recall_cursor(uintptr_t *cursor) {
  bool is_right;
  __asm__ volatile("mov %%r11, %0; cmp %0, %2"
                   : "=&r"(*cursor), "=@cce"(is_right)
                   : "m"(wy_self.mutator.cursor));
  return is_right;
}
#else
WY_INLINE void wy_guess_cursor(uintptr_t cursor) { (void)cursor; }

WY_INLINE bool wy_recall_cursor(uintptr_t *cursor) {
  *cursor = wy_self.mutator.cursor;
  return true;
}
#endif

WY_COLD wy_ref wy_new_slow(uint64_t header, size_t size);

// A safepoint. Sets only the header: the caller fills the fields before the next safepoint.
WY_INLINE wy_ref wy_new(uint32_t kind, uint32_t size) {
  uintptr_t start;
  wy_ref object;
  if (WY_LIKELY(size <= WGC_MAX_SMALL_SIZE && wy_recall_cursor(&start)) &&
      WY_LIKELY(start + size <= wy_self.mutator.limit)) {
    wy_self.mutator.cursor = start + size;
    wy_guess_cursor(start + size);
    object = (wy_ref)start;
    *(wgc_word *)object = WGC_HEADER(kind);
  } else {
    object = wy_new_slow(WGC_HEADER(kind), size);
    wy_guess_cursor(wy_self.mutator.cursor);
  }
  if (wy_is_immediate(object)) __builtin_unreachable(); // running out of memory panics
  return object;
}

WY_INLINE uint32_t wy_kind_of(wy_ref object) { return wgc_kind_of(object); }

// gcc would load two children as one vector, and a walk would wait for each to be taken out of it.
WY_INLINE wy_ref wy_child(wy_ref child) {
#ifndef __clang__
  __asm__("" : "+r"(child));
#endif
  return child;
}

// Far enough to hide the memory's latency from a walk that spends a few nanoseconds on a cell.
WY_INLINE void wy_prefetch_past(wy_ref cell) {
  __builtin_prefetch((void *)((uintptr_t)cell + 1536));
}

WY_INLINE void wy_prefetch_callers(void) {
  __builtin_prefetch((void *)((uintptr_t)__builtin_dwarf_cfa() + 2048));
}

// False on a stack that is not the runtime's own.
WY_INLINE bool wy_stack_is_shallow(void) {
  return (uintptr_t)__builtin_dwarf_cfa() - wy_self.shallow_end < WY_SHALLOW_BYTES;
}

// For a claimed cell. The two kinds have the same size.
WY_INLINE void wy_set_kind(wy_ref cell, uint32_t kind) { wgc_set_kind(cell, kind); }

// `cell` is not an immediate.
WY_INLINE bool wy_is_shared(wy_ref cell) { return WY_PEEK(wy_header(cell)->client_flag); }

// Notes a second owner of any reference of a cell type. Threads that race here store the same byte.
WY_INLINE void wy_share(wy_ref cell) {
  if (wy_is_immediate(cell) || wy_is_shared(cell)) return;
#ifdef WY_HAS_THREAD_SANITIZER
  __atomic_store_n(&wy_header(cell)->client_flag, 1, __ATOMIC_RELAXED);
#else
  wy_header(cell)->client_flag = 1;
#endif
}

// SHARED and the barrier byte are neighbours, so one test says that a claim would have nothing to
// do and would succeed.
WY_INLINE bool wy_is_claimed(wy_ref cell) {
  return !WY_PEEK(WY_AT(uint16_t, cell, offsetof(wgc_header, client_flag)));
}

// Says whether the owner of `cell`, which is not an immediate, may overwrite it. If so, its stores
// need no barrier.
WY_INLINE bool wy_claim(wy_ref cell) {
  if (wy_is_shared(cell)) return false;
  wgc_remember(&wy_self.mutator, cell);
  return true;
}

// Goes before or after storing references in a class object, with no safepoint in between.
WY_INLINE void wy_write_barrier(wy_ref object) {
  if (WY_UNLIKELY(WY_PEEK(wy_header(object)->barrier))) wgc_remember(&wy_self.mutator, object);
}

// Printing's guard against cycles, kept in the SHARED byte, which a class object does not use.
// False if `object` is already being printed.
WY_INLINE bool wy_enter_object(wy_ref object) {
  if (wy_header(object)->client_flag) return false;
  wy_header(object)->client_flag = 1;
  return true;
}

WY_INLINE void wy_leave_object(wy_ref object) { wy_header(object)->client_flag = 0; }

// A number that no other object has, and that stays when `object` moves.
int64_t wy_identity(wy_ref object);

// ---- Buffers ----
// `kind` is the buffer kind of the element type, since a static buffer does not know it. Offsets
// are in bytes from the buffer's start, and lengths are in elements. A count may be too high, and
// never too low.

void wy_retain_atomic(wy_ref buffer);
void wy_release_atomic(wy_ref buffer);

// Notes one more owner. `buffer` may be null.
WY_INLINE void wy_retain(wy_ref buffer) {
  if (!buffer) return;
  uint8_t count = WY_PEEK(wy_header(buffer)->client_count);
  if (count == WY_COUNT_SATURATED) return;
  if (wy_self.has_company) {
    wy_retain_atomic(buffer);
  } else {
    wy_header(buffer)->client_count = (uint8_t)(count + 1);
  }
}

// Notes that an owner is gone. `buffer` may be null.
WY_INLINE void wy_release(wy_ref buffer) {
  if (!buffer) return;
  uint8_t count = WY_PEEK(wy_header(buffer)->client_count);
  if (count == 0 || count == WY_COUNT_SATURATED) return;
  if (wy_self.has_company) {
    wy_release_atomic(buffer);
  } else {
    wy_header(buffer)->client_count = (uint8_t)(count - 1);
  }
}

WY_INLINE bool wy_is_unique(wy_ref buffer) { return WY_PEEK(wy_header(buffer)->client_count) == 0; }

// Says whether the bytes up to `end_offset` lie inside `buffer`.
WY_INLINE bool wy_reaches(wy_ref buffer, int64_t end_offset) {
  return (uint64_t)end_offset <= wgc_buffer_size(buffer);
}

WY_INLINE bool wy_has_room(wy_ref buffer, int64_t end_offset) {
  return wy_is_unique(buffer) && wy_reaches(buffer, end_offset);
}

// Goes with each store of references to one element, with no safepoint in between.
WY_INLINE void wy_element_barrier(wy_ref buffer, int64_t byte_offset) {
  if (WY_UNLIKELY(WY_PEEK(wy_header(buffer)->barrier))) {
    wgc_element_barrier(&wy_self.mutator, buffer, (size_t)byte_offset);
  }
}

// The four calls that give a buffer are safepoints.

// A buffer with references is always zeroed. Panics if `capacity` is negative or absurd.
wy_ref wy_buffer_new(uint32_t kind, int64_t capacity, bool zeroed, uint32_t site);

// Gives a unique copy that is a second owner of the elements, and releases `buffer`.
wy_view wy_buffer_unshare(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length);

// Takes over `buffer`, and gives a unique one with the same elements and room for `extra` more.
// It grows geometrically. Panics if `extra` is negative or absurd.
wy_view wy_buffer_grow(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length, int64_t extra,
                       uint32_t site);

// Owns a slice of a borrowed buffer. It copies if `must_copy`, or if the slice would keep alive a
// buffer of over twice its size.
wy_view wy_buffer_keep(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length,
                       bool must_copy);

// Makes `to`, which is unique and has room, a second owner of elements of `from`.
void wy_buffer_copy(uint32_t kind, wy_ref to, int64_t to_offset, wy_ref from, int64_t from_offset,
                    int64_t length);

// Drops elements of a unique buffer: releases their buffers, and zeroes their references.
void wy_buffer_clear(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length);

// Moves element `from` of a unique buffer to index `to`, and shifts those between. Both count from
// `offset`.
void wy_buffer_rotate(uint32_t kind, wy_ref buffer, int64_t offset, int64_t from, int64_t to);

// ---- Panics ----
// `site` indexes the program's sites. With site 0 the place comes from the stack.

WY_COLD _Noreturn void wy_panic(uint32_t site, const char *message);
WY_COLD _Noreturn void wy_panic_text(uint32_t site, const char *bytes, int64_t length);
WY_COLD _Noreturn void wy_panic_index(uint32_t site, int64_t index, int64_t length);
WY_COLD _Noreturn void wy_panic_slice(uint32_t site, int64_t low, int64_t high, int64_t length);

// Ends the verifier's run of a function, neither as a success nor as a panic.
WY_COLD _Noreturn void wy_end_replay(void);

WY_INLINE void wy_check_index(uint32_t site, int64_t index, int64_t length) {
  if ((uint64_t)index >= (uint64_t)length) wy_panic_index(site, index, length);
}

WY_INLINE void wy_check_slice(uint32_t site, int64_t low, int64_t high, int64_t length) {
  if (low < 0 || low > high || high > length) wy_panic_slice(site, low, high, length);
}

// ---- Fork ----
// Emitted code makes plain calls in order, unless wy_fork_wanted. Then it puts each branch's
// operands and results in a frame on its stack that starts with a task, and calls wy_fork.

typedef struct wy_task {
  void (*run)(struct wy_task *);
  // The scheduler's own.
  bool is_done;
  char *cause; // of its panic, in a watched actor
} wy_task;

// True while this thread has few branches on offer to thieves, or the collector waits for it.
WY_INLINE bool wy_fork_wanted(void) {
#ifdef WY_HAS_THREAD_SANITIZER
  return __atomic_load_n(&wy_self.fork_wanted, __ATOMIC_RELAXED);
#else
  return WY_UNLIKELY(wy_self.fork_wanted);
#endif
}

// A safepoint. Returns when all the tasks, of which only `run` need be set, have run.
void wy_fork(wy_task *const *tasks, uint32_t count);

// ---- Actors ----
// A reference to an actor is used like one to a class object. A message's payload is laid out like
// a cell. From wy_message_new to the call that takes it over there is no safepoint, and nor is
// there before a payload that has arrived is read. All the other calls are safepoints.

// Once the constants are ready, in a program that spawns.
void wy_share_constants(void);

// The new actor's fields are zero.
wy_ref wy_spawn(uint32_t type);
// Says which entry checks the running actor's invariants. It takes no payload.
void wy_set_invariants(uint32_t number);
wy_ref wy_message_new(uint32_t size, uint32_t reference_count);
// `traces` is a static buffer with a WY_TRACE_ byte for each reference.
void wy_send(wy_ref actor, uint32_t number, wy_ref payload, wy_ref traces);
// The same for the `spawn` of an actor that can be started again.
void wy_send_to_keep(wy_ref actor, uint32_t number, wy_ref payload, wy_ref traces);
// The same, and gives the promise of a reply.
wy_ref wy_request(wy_ref actor, uint32_t number, wy_ref payload, wy_ref traces);

// The resolver of the message at hand, which is good until the behaviour ends.
wy_ref wy_reply(void);
// Has the reply to the message at hand settle when `promise` does, and in the same way.
void wy_reply_later(wy_ref promise);

// The running actor will not use this reference again, and has stored it nowhere.
void wy_promise_let_go(wy_ref promise);
// False if the promise was settled already.
bool wy_promise_keep(wy_ref resolver, wy_ref payload);
// The payload of a promise that is settled.
wy_ref wy_promise_read(wy_ref promise);

// ---- C ----
// Emitted code knows a pointer by its address.

#define WY_EXPORT __attribute__((visibility("default")))

#define WY_DEFINE_ACCESS(name, type)                                                               \
  WY_INLINE type wy_read_##name(uint64_t address) {                                                \
    type value;                                                                                    \
    __builtin_memcpy(&value, (const void *)address, sizeof value);                                 \
    return value;                                                                                  \
  }                                                                                                \
  WY_INLINE void wy_write_##name(uint64_t address, type value) {                                   \
    __builtin_memcpy((void *)address, &value, sizeof value);                                       \
  }
WY_DEFINE_ACCESS(i8, int8_t)
WY_DEFINE_ACCESS(i16, int16_t)
WY_DEFINE_ACCESS(i32, int32_t)
WY_DEFINE_ACCESS(i64, int64_t)
WY_DEFINE_ACCESS(u8, uint8_t)
WY_DEFINE_ACCESS(u16, uint16_t)
WY_DEFINE_ACCESS(u32, uint32_t)
WY_DEFINE_ACCESS(u64, uint64_t)
WY_DEFINE_ACCESS(f32, float)
WY_DEFINE_ACCESS(f64, double)

WY_INLINE bool wy_read_bool(uint64_t address) { return wy_read_u8(address); }
WY_INLINE void wy_write_bool(uint64_t address, bool value) { wy_write_u8(address, value); }

WY_INLINE uint64_t wy_address_in(wy_ref buffer, int64_t offset) {
  return (uint64_t)(buffer + offset);
}

// These go around each extern call.
WY_INLINE void wy_enter_c(void) {
  wy_self.is_in_c = true;
  errno = 0;
}

WY_INLINE void wy_leave_c(void) {
  wy_self.c_errno = errno;
  wy_self.is_in_c = false;
}

// Each has `run` called with `frame`: for a callback, and for an export. `name` is for a report.
void wy_call_back(const char *name, void (*run)(void *), void *frame);
void wy_call_in(const wy_program *program, const char *name, void (*run)(void *), void *frame);

// C has one of an actor's count for each pointer that it is given. The first is a safepoint.
wy_ref wy_import_actor(uint64_t pointer);
uint64_t wy_export_actor(wy_ref actor);
void wy_release_actor(uint64_t pointer);

#endif
