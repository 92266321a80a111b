// lower_place.h: assignment and `inout`.
//
// A place is first evaluated to a path, at its turn among the operands. When all the operands have
// been evaluated it is opened as a loan, which moves its value out. Closing the loan moves a value
// back in. Nothing else can see the place in between: the checker sees to that for locals, and a
// lock for the fields of classes.
#ifndef WITHY_IR_LOWER_PLACE_H
#define WITHY_IR_LOWER_PLACE_H
#include "ir/lowerer.h"

typedef enum { STEP_FIELD, STEP_ELEMENT, STEP_SLICE, STEP_KEY } StepKind;

typedef struct {
  StepKind kind;
  MonoType *from; // the type that it is a step into
  IrSite *site;
  uint32_t field;
  IrValue *low, *high; // an element has only `low`; a slice's may be null
  IrValues key;        // of a type that implements `Slotted` or `IndexMut`
  MonoType *key_type, *value_type;
  const Expr *default_value;
} Step;

typedef struct Path Path;
struct Path {
  const Binding *root; // or else `object`, and then the first step is its field
  const Local *local;
  IrValue *object;
  VEC(Step) steps;
  MonoType *type;
  // Where `root` is a temporary that stands for `indexed[key]`, and is written back by `set_index`.
  const Path *indexed;
  Step key;
};

// Where some leaves are: in the slots of locals if there is no layout, else in the heap.
typedef struct {
  IrLayout *layout;
  IrValues slot;
  uint32_t first;
  bool is_checked; // as in an IrInstruction
} Location;

// The part of one struct or array that a loan covers.
typedef struct {
  uint32_t field;
  IrValue *low, *high; // null in a struct
} Extent;

struct Loan {
  Path path;
  IrValues value;
  IrValue *is_window; // null unless the value is an array
  Location location;
  IrValues window; // of a slice: the address, offset and length of the elements
  VEC(Extent) extents;
  IrValue *lock;
};

Path lower_path(Lowerer *lowerer, const Expr *place);
Path lower_local_path(Lowerer *lowerer, const Local *local);
Path lower_element_path(Lowerer *lowerer, const Path *array, IrValue *index);
// Turns keys into slots, adding defaults. It may be done again, to no effect.
void lower_resolve_path(Lowerer *lowerer, Path *path);
// The value at the first `step_count` steps of a resolved path.
IrValues lower_read_prefix(Lowerer *lowerer, const Path *path, uint32_t step_count);
IrValues lower_read_path(Lowerer *lowerer, Path *path);
// Calls `function(&place, first, second)`, and returns its result.
IrValues lower_invoke_on(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                         Path place, IrValues first, IrValues second);
void lower_store_at_key(Lowerer *lowerer, Path indexed, const Step *key, IrValues value);

// Opens places that are lent together, and panics if two of them overlap.
Loan **lower_open_loans(Lowerer *lowerer, Path *paths, uint32_t count);
// Opens the place and binds the pattern's names, until the cleanup that this adds has run.
void lower_lend_parts(Lowerer *lowerer, Path *place, const Pattern *pattern, bool may_fail);
// The value, and for an array its flag.
IrValues lower_loan_argument(Lowerer *lowerer, const Loan *loan);
void lower_close_loan(Lowerer *lowerer, const Loan *loan, IrValues value);
// The read of the assigned place that may take its value away, or null.
const Expr *lower_movable_read(Lowerer *lowerer, const Expr *assignment);
IrValues lower_move_out(Lowerer *lowerer, const Expr *read);
void lower_assign(Lowerer *lowerer, const Expr *expr);
// Panics if the array is a window and its length is about to change.
void lower_check_resize(Lowerer *lowerer, IrValue *is_window, IrValue *length_is_kept);

#endif
