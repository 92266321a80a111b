// withy_runtime.h: the layout of Withy's objects, and every call that emitted code may make.
//
// The compiler splits each value into machine words and smaller scalars, and stores the references
// first. So a layout is only a size and a count of leading references. A reference is null, an
// immediate (below WY_IMMEDIATE_LIMIT), the address of a static constant, or a heap object.
#ifndef WITHY_RUNTIME_H
#define WITHY_RUNTIME_H
#include <stdbool.h>
#include <stdint.h>

typedef char *wy_ref;

enum {
  WY_HEADER_SIZE = 8,
  WY_MIN_OBJECT_SIZE = 16,
  WY_BUFFER_DATA = 16,       // where a buffer's elements start
  WY_IMMEDIATE_LIMIT = 4096, // a variant with no payload is its index
  WY_BYTES_KIND = 0,         // every program's first kind: a buffer of single bytes
};

// What a header's kind means. Kinds are numbered by their place in the program's table.
typedef struct {
  const char *name;
  uint32_t size;    // of the whole object, a multiple of 8; for a buffer, of one element
  uint32_t cells;   // references come in this order, after the header or in each element:
  uint32_t buffers; // cells, then buffers, then class objects
  uint32_t objects;
  bool is_buffer;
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

typedef struct {
  const wy_kind *kinds;
  uint32_t kind_count;
  const wy_site *sites;
  const wy_call *calls;
  uint32_t call_count;
  wy_ref *roots; // the references inside constants
  uint32_t root_count;
  void (*entry)(void);
} wy_program;

// Runs the program and returns its exit status.
int wy_main(const wy_program *program, int argc, char **argv);

// An array is a buffer, the byte offset of its first element from the buffer's start, and a length.
typedef struct {
  wy_ref buffer;
  int64_t offset;
} wy_view;

// TO BE DEFINED BELOW THIS LINE BY THE RUNTIME (inline where marked), keeping these names:
//
// Static objects (const, born shared, count saturated; never written):
//   WY_STATIC_CELL(name, kind)                    defines an object with only a header
//   WY_STATIC_BYTES(name, length, "literal")      defines a buffer of WY_BYTES_KIND
//   WY_STATIC(name)                               its wy_ref
//   WY_EMPTY_BUFFER                               a wy_ref to a static buffer with no room, for any element type
// Memory:
//   WY_AT(type, ref, byte_offset)                 a may_alias lvalue; type is one of int8_t..uint64_t, float, double, bool, wy_ref
//   WY_KEEP_ALIVE(ref)                            empty asm
//   WY_LIKELY(x) WY_UNLIKELY(x)
// Cells and class objects (all inline):
//   wy_ref wy_new(uint32_t kind, uint32_t size)   header set, fields not; the caller fills them before the next safepoint
//   uint32_t wy_kind_of(wy_ref)   void wy_set_kind(wy_ref, uint32_t)
//   bool wy_is_immediate(wy_ref)
//   void wy_share(wy_ref cell)                    a second owner; any reference of a cell type, null and immediates too
//   bool wy_is_shared(wy_ref cell)                a real cell
//   bool wy_claim(wy_ref cell)                    a real cell: false if shared; else true, and remembered if old. One test when young and unshared.
//   void wy_write_barrier(wy_ref object)          before or after storing references in a class object
//   bool wy_enter_object(wy_ref) / void wy_leave_object(wy_ref)   printing's cycle guard, in the class object's unused SHARED byte; false if already entered
//   int64_t wy_identity(wy_ref object)            (not inline) stable, by a side table
// Buffers (`kind` is the buffer kind of the element type, since a static buffer does not know it):
//   void wy_retain(wy_ref) void wy_release(wy_ref)     inline; null is allowed; saturating; atomic while forks are published
//   bool wy_is_unique(wy_ref buffer)              inline
//   bool wy_has_room(wy_ref buffer, int64_t end_offset)  inline: unique, and bytes up to end_offset lie inside it
//   void wy_element_barrier(wy_ref buffer, int64_t byte_offset)   inline; with each store of references to one element
//   wy_ref wy_buffer_new(uint32_t kind, int64_t capacity, bool zeroed, uint32_t site)   buffers with references are always zeroed; panics on a negative or absurd capacity
//   wy_view wy_buffer_unshare(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length)   copies, becomes a second owner of the elements, releases `buffer`; counts copies_on_write unless static
//   wy_view wy_buffer_grow(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length, int64_t extra, uint32_t site)   takes over `buffer` (unique: moves the elements; shared: as unshare); geometric
//   wy_view wy_buffer_keep(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length, bool must_copy)   owns a slice of a borrowed buffer: copies if must_copy or if it covers under half of a non-static buffer, else retains
//   void wy_buffer_copy(uint32_t kind, wy_ref to, int64_t to_offset, wy_ref from, int64_t from_offset, int64_t length)   to is unique and has room; second owner of the elements; barriers
//   void wy_buffer_clear(uint32_t kind, wy_ref buffer, int64_t offset, int64_t length)   unique; releases the elements' buffers and zeroes their references
//   void wy_buffer_rotate(uint32_t kind, wy_ref buffer, int64_t offset, int64_t from, int64_t to)   unique; moves element `from` to index `to`, shifting those between; barriers
// Panics (cold, _Noreturn; `site` indexes the program's sites):
//   void wy_panic(uint32_t site, const char *message)
//   void wy_panic_text(uint32_t site, const char *bytes, int64_t length)
//   void wy_panic_index(uint32_t site, int64_t index, int64_t length)
//   void wy_panic_slice(uint32_t site, int64_t low, int64_t high, int64_t length)
// Fork:
//   typedef struct wy_task { void (*run)(struct wy_task *); ...the scheduler's own fields... } wy_task;
//   bool wy_fork_wanted(void)                     inline: one relaxed thread-local load
//   void wy_fork(wy_task *const *tasks, uint32_t count)   only `run` is set; returns when all have run

#endif
