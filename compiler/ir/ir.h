// ir.h: the typed IR, in SSA form with block parameters.
//
// There are no aggregates. A tuple, struct or unboxed enum is a list of leaves, each a scalar or
// one reference, and an array is three: a buffer, the byte offset of its first element, and a
// length. An `inout` argument is passed in and returned again, so no local has an address.
// Ownership is therefore a fact about single values, and moving one field out of a struct needs no
// special case.
//
// Only a jump carries arguments, and each target of a branch or a switch has one predecessor, so
// there is always a block in which to put code for an edge.
#ifndef WITHY_IR_IR_H
#define WITHY_IR_IR_H
#include "base/source.h"
#include "base/table.h"
#include "base/vec.h"

typedef struct IrValue IrValue;
typedef struct IrInstruction IrInstruction;
typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrSite IrSite;
typedef VEC(IrValue *) IrValues;
typedef VEC(IrInstruction *) IrInstructions;
typedef VEC(IrBlock *) IrBlocks;
typedef VEC(IrFunction *) IrFunctions;

// A list that lives until the end of the enclosing block.
#define IR_VALUES(...)                                                                             \
  ((IrValues){(IrValue *[]){__VA_ARGS__}, sizeof((IrValue *[]){__VA_ARGS__}) / sizeof(void *), 0})
#define IR_NO_VALUES ((IrValues){0})

typedef enum {
  IR_BOOL,
  IR_I8,
  IR_I16,
  IR_I32,
  IR_I64,
  IR_I128,
  IR_U8,
  IR_U16,
  IR_U32,
  IR_U64,
  IR_F32,
  IR_F64,
  IR_CELL,    // a recursive enum, a closure or a trait object; a second owner sets SHARED
  IR_BUFFER,  // an array's storage; other owners are counted
  IR_OBJECT,  // a class object, which has no owner
  IR_ADDRESS, // a hole, a spare cell, or a buffer that its owner has unshared for writing
} IrType;
enum { IR_TYPE_COUNT = IR_ADDRESS + 1 };
typedef VEC(IrType) IrTypes;

typedef enum { LAYOUT_CELL, LAYOUT_OBJECT, LAYOUT_BUFFER } IrLayoutForm;

// One field of a class. Effects are tracked as a 64-bit set of `bit`s, which fields may share.
typedef struct {
  uint64_t bit;
  uint32_t lock_offset; // of the byte that is set while the field is lent; 0 if none is needed
} IrClassField;

// What C may touch, through a callback that it was given at any time.
#define IR_ANY_FIELD UINT64_MAX

// Where C keeps the leaves of a value. With one leaf it is a scalar, and with none `void`.
typedef struct {
  IrTypes leaves;
  uint32_t *offsets;
  uint32_t size, alignment;
} IrCLayout;

typedef struct {
  IrCLayout layout;
  bool is_inout; // C is given its address
} IrCParameter;

typedef struct {
  const char *symbol;
  VEC(IrCParameter) parameters;
  IrCLayout result;
} IrCFunction;

// Where the leaves of a heap object, or of one element of a buffer, are stored.
typedef struct {
  IrLayoutForm form;
  uint32_t kind;    // its number in object headers
  const char *name; // the program's own, for a snapshot of the heap
  IrTypes leaves;
  const char **leaf_names; // of the field that each belongs to, where that has one; may be null
  uint32_t *offsets;
  uint32_t end;               // of the bytes in use
  bool is_callable;           // a closure or a trait object
  IrClassField **leaf_fields; // in a class, the field that each leaf belongs to
  VEC(IrClassField *) locked; // in a class, the fields that have a lock
} IrLayout;

// The variants of a recursive enum have consecutive kinds; the smallest are immediates instead.
typedef struct {
  uint32_t first_kind, immediate_count, cell_count;
  uint32_t some_immediate, some_cell; // a variant of each sort, if there is one
} IrVariants;

struct IrSite {
  Span span;
  const char *function;
  IrSite *inlined_at;
};

// One of the program's variables, as a debugger shows it. It also stands for the scope that it
// opens.
typedef struct IrVariable {
  const char *name;
  struct MonoType *type;
  const struct IrVariable *outer; // the one bound before it that is still in sight, or null
  bool is_parameter;
} IrVariable;

typedef enum {
  VALUE_VARIABLE,
  VALUE_BITS, // a number, null, or an immediate
  VALUE_HOLE, // a field that a later `fill` writes
  VALUE_BYTES,
  VALUE_STATIC_CELL,
  VALUE_SITE,
} IrValueKind;

// Constants are interned, so two values are the same exactly if their addresses are.
struct IrValue {
  IrValueKind kind;
  IrType type;
  union {
    struct {
      uint32_t id; // dense within the function after ir_refresh
      const char *name;
      IrInstruction *definer; // null for a block's parameter
      IrBlock *block;
      IrValue *replacement; // what stands for it from the next ir_refresh on
      bool is_owned;        // of a parameter: the jump or call gives up its argument
      bool is_wrapper;      // of a cell: it may be a closure or a trait object that holds buffers
      IrValues lenders;     // of a borrowed parameter: the values that keep it intact
    };
    __int128 integer;
    double real;
    struct {
      const char *bytes;
      size_t length;
    };
    IrLayout *layout;
    IrSite *site;
  };
};

// `blame` is the site that a panic names. A `slot` is a leaf of `layout`, found from one operand
// (a cell or an object) or three (a buffer, an offset and an index).
typedef enum {
  IR_ADD, // integers wrap
  IR_SUBTRACT,
  IR_MULTIPLY,
  IR_DIVIDE, // the operands were checked
  IR_REMAINDER,
  IR_AND,
  IR_OR,
  IR_XOR,
  IR_SHIFT_LEFT,
  IR_SHIFT_RIGHT,
  IR_NEGATE,
  IR_NOT,
  IR_EQUAL,
  IR_LESS,
  IR_LESS_EQUAL,
  IR_CONVERT,
  IR_REINTERPRET,
  IR_ADD_OVERFLOWS,
  IR_SUBTRACT_OVERFLOWS,
  IR_MULTIPLY_OVERFLOWS,
  IR_CHECKED_ADD, // a, b, blame
  IR_CHECKED_SUBTRACT,
  IR_CHECKED_MULTIPLY,
  IR_CHECK,       // condition, blame; `text` is the message
  IR_CHECK_INDEX, // index, length, blame
  IR_CHECK_SLICE, // low, high, length, blame
  IR_OPAQUE,

  IR_NEW,          // leaves; takes over the cell `spare`, unless that is null
  IR_TAG,          // a cell's variant, or with no `variants` its kind
  IR_MATCHED,      // from here on the cell is known to have `layout`
  IR_PREFETCH,     // the memory some way past a cell, or with no operand the callers' frames
  IR_LOAD,         // slot: a borrow
  IR_TAKE,         // slot: moves the leaf out, until a store fills the slot again
  IR_STORE,        // slot, value
  IR_UNIQUE_SLOT,  // slot of an array -> address, offset; unshares it in place
  IR_LEND,         // object -> a token for the matching `unlend`; locks the field of `leaf`
  IR_UNLEND,       // object, token
  IR_CHECK_UNLENT, // object, blame
  IR_CONSTANT,     // the leaves of the constant `callees[0]`, borrowed

  IR_BUFFER_NEW, // capacity, is zeroed, blame
  IR_UNIQUE,     // buffer, offset, length -> buffer, offset
  IR_RESERVE,    // buffer, offset, length, extra, blame -> buffer, offset
  IR_TRIM,       // buffer, offset, count -> buffer; forgets those elements if it is unshared
  IR_WRITABLE,   // the address of an unshared buffer
  IR_WINDOW,     // address -> a buffer that passes for owned, and is never counted
  IR_VIEW,       // buffer, offset, length, is window -> buffer, offset; borrows or keeps
  IR_KEEP,       // a view that needs an owner of its own
  IR_DISCARD,    // buffer, is window: ends it here, so that no view outlives it as a borrow
  IR_COPY,       // address, offset, buffer, offset, count
  IR_CLEAR,      // address, offset, count
  IR_ROTATE,     // address, offset, from, to

  IR_CALL,
  IR_FORK, // the arguments of all `callees` -> all their results
  IR_FORK_WANTED,
  IR_NATIVE,   // the C function `text`; an array is three operands
  IR_EXTERN,   // the leaves of `c_function`'s parameters -> of its result, then of the `inout` ones
  IR_CALLBACK, // the address of the entrance whose signature is `c_function`
  IR_RUNTIME,  // the runtime's function `text`
  IR_LOCAL_HOLE, // the address of a zeroed local of type `leaf`
  IR_FIELD_HOLE, // slot -> its address
  IR_FILL,       // address, value
  IR_READ_HOLE,  // address -> the value, owned

  IR_STEP,    // a debugger stops here; `variable` is the innermost in sight, or null
  IR_DECLARE, // `variable` comes into sight
  IR_SHOW,    // value: what that `leaf` of `variable` now holds

  IR_DUP,
  IR_DROP,
  IR_FREEZE, // gives up a cell that nobody will change; borrows of it stay intact
  IR_OPEN,   // cell, fields: ends the cell, owns those loads, and lets go of its other buffers
  IR_KEEP_ALIVE,

  IR_JUMP,
  IR_BRANCH, // to targets[0] if true
  IR_SWITCH, // the last target is the default
  IR_RETURN,
  IR_PANIC, // buffer, offset, length, blame
  IR_UNREACHABLE,
} IrOp;

struct IrInstruction {
  IrOp op;
  IrValues operands, results;
  IrSite *site;
  IrBlock *block;
  IrLayout *layout;
  uint32_t leaf;
  bool is_slice; // view, keep: a small part of a buffer is copied when it is kept
  // unique, reserve: the buffer has no other owner; new: each path has a spare; arithmetic on an
  // `Int`: it does not wrap
  bool is_proved;
  bool is_checked;  // a read of an element: a `check_index` before it is what makes it safe
  bool is_expected; // branch: the condition nearly always holds
  IrValue *spare;   // new: the result of an `open`, or a parameter that merges several
  union {
    const char *text;
    const IrVariants *variants;
    IrLayout *elements;    // unique slot: the layout of the array's buffer
    IrValue *taken;        // store: what the same loan took from this slot
    IrInstruction *reused; // new: an `open` behind its spare, if all are of one cell and variant
    __int128 *cases;
    const IrCFunction *c_function;
    const IrVariable *variable;
  };
  IrFunctions callees;
  IrBlocks targets;
};

struct IrBlock {
  IrValues parameters;
  IrInstructions instructions; // the last is the terminator
  // Set by ir_refresh.
  IrFunction *function;
  uint32_t id; // in reverse postorder
  IrBlocks predecessors;
  IrBlock *dominator;
  uint32_t tree_enter, tree_exit;
};

// What a dispatcher calls for one kind of closure or trait object.
typedef struct {
  IrLayout *layout;
  IrFunction *entry;
} IrDispatchCase;

typedef enum { DISPATCH_NONE, DISPATCH_CLOSURE, DISPATCH_METHOD } IrDispatch;

struct IrFunction {
  uint32_t id;
  const char *name;
  IrSite *site;
  IrBlocks blocks; // the first is the entry, and its parameters are the function's
  IrTypes results;
  uint32_t value_count;
  bool is_inline, is_noinline, is_inplace;
  bool keeps_signature; // callers that we cannot see, or not yet, rely on it
  IrDispatch dispatch;  // a dispatcher has only parameters until the inliner has finished
  bool has_body;
  bool was_tail_recursive;
  bool is_merged; // it holds the bodies of several that tail-call each other
  bool is_lazy;   // of a constant: it may be read before the start of the program has come to it
  IrFunction *deep_copy; // see passes/shallow.h
  VEC(IrDispatchCase) cases;
  uint64_t writes; // the class fields that it may write
};

// A message's name, the types of its parameters, and how each of those crosses to another heap.
typedef struct {
  const char *text;
  IrValue number; // the one constant that is not interned, since it is painted after its uses
} IrSelector;

typedef struct {
  IrSelector *selector;
  const IrSelector *forwards_to; // what the actor itself declares, if that differs
  uint32_t handler;
  uint32_t traces; // as in a wy_entry
} IrEntry;

typedef struct {
  uint32_t index;
  const char *name;
  IrLayout *layout;
  VEC(IrEntry) entries;
} IrActor;

// A C function through which C calls a handler: an export or a callback.
typedef struct {
  IrCFunction signature;
  uint32_t handler;
  bool is_export;
} IrEntrance;

// A mistake that a pass makes on purpose, to show that generated programs would find it.
typedef enum {
  FAULT_NONE,
  FAULT_FRESH_RESULTS,  // sole owners: a buffer that a call returns is never shared
  FAULT_HARMLESS_CALLS, // ownership: a call writes no class field
  FAULT_IDLE_OPENS,     // reuse: a shared cell that is not reused does not share its fields
  FAULT_FIRST_INDEXES,  // fast loops: an index in bounds in one round is so in the later ones
  FAULT_COUNT,
} IrFault;

typedef struct {
  Arena *arena;
  IrFunctions functions;    // by id
  VEC(IrLayout *) layouts;  // by kind
  IrFunction *entry;        // null if the program has no `main`
  IrFunctions checked;      // `@inplace` functions, which are compiled even if nothing calls them
  IrFunctions initialisers; // of the constants that are read, in the order in which they run
  IrFunctions handlers;     // which the runtime calls
  int32_t action_runner;    // the handler that runs what waited for a promise, or -1
  VEC(IrActor *) actors;
  VEC(IrEntrance *) entrances;
  bool is_library, is_for_tests, is_debug;
  bool has_proofs; // so any condition may be all that makes the code under it valid
  IrFault fault;
  struct Mono *mono; // in a debug build, for the types of variables
  uint32_t class_field_count;
  bool locates_by_offsets; // a panic gives its span's two ends, from 1, for a line and a column
  Table constants, sites;
} IrProgram;

IrProgram *ir_program_new(Arena *arena);
IrFunction *ir_function_new(IrProgram *program, const char *name, IrSite *site);
IrBlock *ir_block_new(IrProgram *program, IrFunction *function);
IrValue *ir_add_parameter(IrProgram *program, IrBlock *block, IrType type, const char *name);
IrValue *ir_add_result(IrProgram *program, IrInstruction *instruction, IrType type);
IrSite *ir_site(IrProgram *program, Span span, const char *function, IrSite *inlined_at);

IrValue *ir_integer(IrProgram *program, IrType type, __int128 integer); // wrapped to the type
IrValue *ir_real(IrProgram *program, IrType type, double real);
IrValue *ir_zero(IrProgram *program, IrType type);
IrValue *ir_hole(IrProgram *program, IrType type);
IrValue *ir_bytes(IrProgram *program, const char *bytes, size_t length);
IrValue *ir_static_cell(IrProgram *program, IrLayout *layout);
IrValue *ir_site_value(IrProgram *program, IrSite *site);

IrLayout *ir_layout_new(IrProgram *program, IrLayoutForm form, const char *name);
void ir_layout_place(IrProgram *program, IrLayout *layout, IrTypes leaves);
IrLayout *ir_buffer_layout(IrProgram *program, const char *name, IrTypes leaves);
// Of the whole object, or of one element.
uint32_t ir_layout_size(const IrLayout *layout);
uint32_t ir_layout_count(const IrLayout *layout, IrType type);
bool ir_layout_has_references(const IrLayout *layout);

uint32_t ir_type_size(IrType type);
const char *ir_type_name(IrType type);
__int128 ir_type_min(IrType type);
__int128 ir_type_max(IrType type);

static inline bool ir_is_signed(IrType type) { return type >= IR_I8 && type <= IR_I128; }
static inline bool ir_is_integer(IrType type) { return type >= IR_I8 && type <= IR_U64; }
static inline bool ir_is_float(IrType type) { return type == IR_F32 || type == IR_F64; }
static inline bool ir_is_reference(IrType type) { return type >= IR_CELL && type <= IR_OBJECT; }
static inline bool ir_has_owner(IrType type) { return type == IR_CELL || type == IR_BUFFER; }
static inline bool ir_is_variable(const IrValue *value) { return value->kind == VALUE_VARIABLE; }
// Whether ownership is inferred and checked for this value.
static inline bool ir_is_tracked(const IrValue *value) {
  return ir_is_variable(value) && ir_has_owner(value->type);
}
static inline IrValues *ir_parameters(const IrFunction *function) {
  return &function->blocks.items[0]->parameters;
}
static inline IrInstruction *ir_terminator(const IrBlock *block) {
  return VEC_LAST(block->instructions);
}
// Which of its targets a branch or a switch goes to, given a constant.
uint32_t ir_way_taken(const IrInstruction *choice, const IrValue *subject);
static inline bool ir_ends_in_panic(const IrBlock *block) {
  return ir_terminator(block)->op == IR_PANIC || ir_terminator(block)->op == IR_UNREACHABLE;
}
// What one of its block's predecessors passes to a parameter. Parameters have consecutive ids.
static inline IrValue *ir_argument(const IrValue *parameter, uint32_t predecessor) {
  const IrBlock *block = parameter->block;
  const IrInstruction *jump = ir_terminator(block->predecessors.items[predecessor]);
  return jump->operands.items[parameter->id - block->parameters.items[0]->id];
}
// The instruction that defines `value`, if it has this operation.
static inline IrInstruction *ir_defined_by(const IrValue *value, IrOp op) {
  return ir_is_variable(value) && value->definer && value->definer->op == op ? value->definer
                                                                             : NULL;
}
// Whether it is an `open` whose cell some `new` takes over. Its result is then the cell if that was
// unshared, and otherwise null.
static inline bool ir_is_reused(const IrInstruction *instruction) {
  return instruction->op == IR_OPEN && instruction->results.count;
}
static inline bool ir_is_for_debugger(const IrInstruction *instruction) {
  return instruction->op >= IR_STEP && instruction->op <= IR_SHOW;
}
IrValue *ir_resolve(IrValue *value);
static inline bool ir_is_integer_constant(const IrValue *value, __int128 integer) {
  return value->kind == VALUE_BITS && !ir_is_float(value->type) && value->integer == integer;
}

const char *ir_op_name(IrOp op);
// Whether it may go when nothing uses its results.
bool ir_is_removable(const IrInstruction *instruction);
// Whether the collector may run during it.
bool ir_is_safepoint(const IrInstruction *instruction);
// Whether the instruction takes over this operand's ownership.
bool ir_consumes(const IrInstruction *instruction, uint32_t operand);
// The parameter that receives this operand of a call, a fork or a jump; else null.
IrValue *ir_receiver(const IrInstruction *instruction, uint32_t operand);
// The field of a class that a load, a store, a lend or the like names; else null.
IrClassField *ir_class_field(const IrInstruction *instruction);
// Whether a native is one of the runtime's, and not arithmetic that the C compiler knows.
bool ir_is_runtime_native(const IrInstruction *native);
// The class fields that it may write.
uint64_t ir_writes(const IrInstruction *instruction);
// The layout of a closure or trait object that is made in plain sight; else null.
IrLayout *ir_known_callable(const IrValue *value);

// Runs the body with `instruction` at each one in `function`. It may `continue`, but not `break`.
#define IR_EACH_INSTRUCTION(instruction, function)                                                 \
  VEC_EACH (instruction##_block, (function)->blocks)                                               \
    VEC_EACH (instruction##_index, (function)->blocks.items[instruction##_block]->instructions)    \
      for (IrInstruction * (instruction) = (function)                                              \
                                               ->blocks.items[instruction##_block]                 \
                                               ->instructions.items[instruction##_index];          \
           (instruction); (instruction) = NULL)

#endif
