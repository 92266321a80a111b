// lower_loan.c: moves a value out of a place and back, unsharing the buffers on the way to it.
#include "ir/lower_place.h"

void lower_check_resize(Lowerer *lowerer, IrValue *is_window, IrValue *length_is_kept) {
  IrValue *is_whole = ir_build_not(&lowerer->builder, is_window);
  lower_check(lowerer, ir_build_binary(&lowerer->builder, IR_OR, is_whole, length_is_kept),
              "the length of an `inout` slice cannot change");
}

// Unshares the array at `location`, and gives the address, offset and length of its elements.
static IrValues open_array(Lowerer *lowerer, Location location, IrLayout *elements) {
  IrBuilder *builder = &lowerer->builder;
  if (!location.layout) {
    IrValue **array = &lowerer->slots.items[location.first];
    IrValue *address = lower_unshare(lowerer, elements, array);
    return ir_values_copy(lowerer->arena,
                          IR_VALUES(address, array[ARRAY_OFFSET], array[ARRAY_LENGTH]));
  }
  IrInstruction *unique =
      ir_build_on(builder, IR_UNIQUE_SLOT, location.layout, location.first, location.slot);
  unique->elements = elements;
  ir_add_result(lowerer->ir, unique, IR_ADDRESS);
  ir_add_result(lowerer->ir, unique, IR_I64);
  IrValues opened = ir_values_copy(lowerer->arena, unique->results);
  ir_values_append(lowerer->arena, &opened,
                   ir_build_reads(builder, IR_TAKE, location.layout, location.slot,
                                  location.first + ARRAY_LENGTH, 1));
  unique->is_checked = VEC_LAST(opened)->definer->is_checked = location.is_checked;
  return opened;
}

static void enter_field(Lowerer *lowerer, Loan *loan, const Step *step) {
  const Payload *payload = mono_payload(lowerer->mono, step->from, 0);
  if (mono_is(step->from, DECL_CLASS)) {
    lower_check_unlent(lowerer, step->from, loan->path.object, step->field);
    loan->location = (Location){payload->layout, lower_one(lowerer, loan->path.object), 0, false};
  }
  loan->location.first += payload->field_starts[step->field];
  VEC_PUSH(lowerer->arena, &loan->extents, (Extent){.field = step->field});
}

// A step into a slice narrows the extent that the slice began.
static void narrow_extent(Lowerer *lowerer, Loan *loan, IrValue *low, IrValue *high) {
  Extent *extent = &VEC_LAST(loan->extents);
  IrValue *start = extent->low;
  extent->low = ir_build_binary(&lowerer->builder, IR_ADD, start, low);
  extent->high = ir_build_binary(&lowerer->builder, IR_ADD, start, high);
}

static void enter_array(Lowerer *lowerer, Loan *loan, const Step *step) {
  IrBuilder *builder = &lowerer->builder;
  IrLayout *elements = mono_elements(lowerer->mono, step->from->arguments.items[0]);
  if (!loan->window.count) {
    loan->window = open_array(lowerer, loan->location, elements);
    if (!loan->location.layout)
      lower_show_slots(lowerer, loan->path.root, loan->location.first, ARRAY_LENGTH);
    VEC_PUSH(lowerer->arena, &loan->extents, (Extent){.low = lower_int(lowerer, 0)});
  }
  IrValue **window = loan->window.items;
  IrValue *low = step->low ? step->low : lower_int(lowerer, 0);
  if (step->kind == STEP_ELEMENT) {
    bool is_checked = lower_check_index(lowerer, low, window[ARRAY_LENGTH]);
    narrow_extent(lowerer, loan, low, ir_build_binary(builder, IR_ADD, low, lower_int(lowerer, 1)));
    IrValues slot = IR_VALUES(window[ARRAY_BUFFER], window[ARRAY_OFFSET], low);
    loan->location = (Location){elements, ir_values_copy(lowerer->arena, slot), 0, is_checked};
    loan->window = IR_NO_VALUES;
    return;
  }
  IrValue *high = step->high ? step->high : window[ARRAY_LENGTH];
  lower_check_slice(lowerer, low, high, window[ARRAY_LENGTH]);
  narrow_extent(lowerer, loan, low, high);
  window[ARRAY_OFFSET] = lower_element_offset(lowerer, elements, window[ARRAY_OFFSET], low);
  window[ARRAY_LENGTH] = ir_build_binary(builder, IR_SUBTRACT, high, low);
}

static void take_value(Lowerer *lowerer, Loan *loan) {
  Location location = loan->location;
  uint32_t count = lower_leaf_count(lowerer, loan->path.type);
  if (mono_is(loan->path.type, DECL_ARRAY)) {
    loan->is_window = lower_bool(lowerer, loan->window.count);
    const Binding *whole = loan->path.steps.count ? NULL : loan->path.root;
    if (whole && whole->is_window) loan->is_window = whole->is_window;
  }
  if (loan->window.count) {
    loan->value = ir_values_copy(lowerer->arena, loan->window);
    loan->value.items[ARRAY_BUFFER] = ir_build_value(&lowerer->builder, IR_WINDOW, IR_BUFFER,
                                                     ir_values_slice(loan->window, 0, 1));
  } else if (location.layout) {
    loan->value = ir_build_reads(&lowerer->builder, IR_TAKE, location.layout, location.slot,
                                 location.first, count);
  } else {
    loan->value =
        ir_values_copy(lowerer->arena, ir_values_slice(lowerer->slots, location.first, count));
  }
}

static Loan *open_loan(Lowerer *lowerer, const Path *path) {
  Loan *loan = ARENA_NEW(lowerer->arena, Loan);
  loan->path = *path;
  if (path->root) {
    ASSERT(path->root->is_mutable, "the checker allows only a writable place to be changed");
    loan->location.first = path->root->first_slot;
  }
  IrSite *outer = lowerer->builder.site;
  VEC_EACH (i, path->steps) {
    const Step *step = &path->steps.items[i];
    lowerer->builder.site = step->site;
    (step->kind == STEP_FIELD ? enter_field : enter_array)(lowerer, loan, step);
  }
  lowerer->builder.site = outer;
  take_value(lowerer, loan);
  return loan;
}

static IrValue *both(Lowerer *lowerer, IrValue *first, IrOp op, IrValue *left, IrValue *right) {
  IrValue *second = ir_build_binary(&lowerer->builder, op, left, right);
  return ir_build_binary(&lowerer->builder, IR_AND, first, second);
}

static void check_disjoint(Lowerer *lowerer, const Loan *a, const Loan *b) {
  if (a->path.root != b->path.root) return;
  IrValue *overlap = lower_bool(lowerer, true);
  if (!a->path.root) {
    if (a->path.steps.items[0].from != b->path.steps.items[0].from) return;
    overlap = both(lowerer, overlap, IR_EQUAL, a->path.object, b->path.object);
  }
  for (uint32_t i = 0; i < a->extents.count && i < b->extents.count; i++) {
    Extent first = a->extents.items[i];
    Extent second = b->extents.items[i];
    if (first.field != second.field) return;
    if (!first.low) continue;
    overlap = both(lowerer, overlap, IR_LESS, first.low, second.high);
    overlap = both(lowerer, overlap, IR_LESS, second.low, first.high);
    if (a->window.count) overlap = both(lowerer, overlap, IR_LESS, first.low, first.high);
    if (b->window.count) overlap = both(lowerer, overlap, IR_LESS, second.low, second.high);
  }
  lower_check(lowerer, ir_build_not(&lowerer->builder, overlap), "two `inout` arguments overlap");
}

// Emits a lend or an unlend of the class field that the loan lies in, if that has any leaves.
static IrInstruction *mark_class_field(Lowerer *lowerer, IrOp op, const Loan *loan) {
  if (loan->path.root) return NULL;
  const Step *step = &loan->path.steps.items[0];
  const Payload *payload = mono_payload(lowerer->mono, step->from, 0);
  uint32_t leaf = payload->field_starts[step->field];
  if (leaf == payload->field_starts[step->field + 1]) return NULL;
  return ir_build_on(&lowerer->builder, op, payload->layout, leaf, IR_VALUES(loan->path.object));
}

// Gives the outermost buffers on the path an owner that never ends, so that a write must copy them
// whatever ownership infers. A copy in turn shares the buffers of its elements.
static void force_copy(Lowerer *lowerer, const Path *path) {
  uint32_t fields = 0;
  while (fields < path->steps.count && path->steps.items[fields].kind == STEP_FIELD) fields++;
  Join done = lower_join(lowerer);
  if (path->root && path->root->is_window)
    lower_require(lowerer, ir_build_not(&lowerer->builder, path->root->is_window), &done);
  IrValues leaves = lower_read_prefix(lowerer, path, fields);
  VEC_EACH (i, leaves) {
    if (leaves.items[i]->type != IR_BUFFER) continue;
    ir_build(&lowerer->builder, IR_RUNTIME, IR_VALUES(leaves.items[i]))->text = "wy_retain";
  }
  lower_arrive(lowerer, &done, IR_NO_VALUES);
  lower_finish_join(lowerer, &done);
}

Loan **lower_open_loans(Lowerer *lowerer, Path *paths, uint32_t count) {
  Loan **loans = ARENA_ARRAY(lowerer->arena, Loan *, count);
  for (uint32_t i = 0; i < count; i++) lower_resolve_path(lowerer, &paths[i]);
  bool must_copy = lowerer->lowering->options.is_plain && !lowerer->is_std;
  for (uint32_t i = 0; must_copy && i < count; i++) force_copy(lowerer, &paths[i]);
  for (uint32_t i = 0; i < count; i++) {
    loans[i] = open_loan(lowerer, &paths[i]);
    for (uint32_t earlier = 0; earlier < i; earlier++)
      check_disjoint(lowerer, loans[earlier], loans[i]);
  }
  for (uint32_t i = 0; i < count; i++) {
    IrInstruction *lend = mark_class_field(lowerer, IR_LEND, loans[i]);
    if (lend) loans[i]->lock = ir_add_result(lowerer->ir, lend, IR_BOOL);
  }
  return loans;
}

IrValues lower_loan_argument(Lowerer *lowerer, const Loan *loan) {
  IrValues argument = ir_values_copy(lowerer->arena, loan->value);
  if (loan->is_window) VEC_PUSH(lowerer->arena, &argument, loan->is_window);
  return argument;
}

// If the callee assigned another array to the window, its elements are copied in.
static void close_window(Lowerer *lowerer, const Loan *loan, IrValues array) {
  IrBuilder *builder = &lowerer->builder;
  IrLayout *elements = mono_elements(lowerer->mono, loan->path.type->arguments.items[0]);
  IrValue **window = loan->window.items;
  IrValue *buffer = array.items[ARRAY_BUFFER];
  Join done = lower_join(lowerer);
  IrValue *is_in_place = ir_build_binary(builder, IR_EQUAL, window[ARRAY_BUFFER], buffer);
  lower_require(lowerer, ir_build_not(builder, is_in_place), &done);
  ir_build_on(builder, IR_CLEAR, elements, 0, loan->window);
  ir_build_on(builder, IR_COPY, elements, 0,
              IR_VALUES(window[ARRAY_BUFFER], window[ARRAY_OFFSET], buffer,
                        array.items[ARRAY_OFFSET], window[ARRAY_LENGTH]));
  lower_arrive(lowerer, &done, IR_NO_VALUES);
  lower_finish_join(lowerer, &done);
  ir_build(builder, IR_DISCARD, IR_VALUES(buffer, lower_bool(lowerer, true)));
}

// A type's own methods may break its invariant for a while; anyone else's write is checked at once.
static void check_invariants_along(Lowerer *lowerer, const Path *path) {
  const Function *function = lowerer->function;
  for (uint32_t i = path->steps.count; i-- > 0;) {
    MonoType *type = path->steps.items[i].from;
    if (type->kind != TYPE_NAMED || !type->decl->invariants.count) continue;
    bool is_own = function && function->owner == type->decl;
    if (!is_own && lower_checks_contract(lowerer, type->decl->span))
      lower_type_invariants(lowerer, type, lower_read_prefix(lowerer, path, i));
  }
}

void lower_close_loan(Lowerer *lowerer, const Loan *loan, IrValues value) {
  if (!lower_is_live(lowerer)) return;
  Location location = loan->location;
  if (loan->window.count) close_window(lowerer, loan, value);
  for (uint32_t i = 0; i < value.count && !loan->window.count; i++) {
    if (location.layout) {
      ir_build_store(&lowerer->builder, location.layout, location.slot, location.first + i,
                     value.items[i])
          ->taken = loan->value.items[i];
    } else {
      lowerer->slots.items[location.first + i] = value.items[i];
    }
  }
  // A callee that was lent a slice was given the buffer, which is now the variable's again.
  if (!location.layout) lower_show_slots(lowerer, loan->path.root, location.first, value.count);
  IrInstruction *unlend = mark_class_field(lowerer, IR_UNLEND, loan);
  if (unlend) VEC_PUSH(lowerer->arena, &unlend->operands, loan->lock);
  check_invariants_along(lowerer, &loan->path);
  if (loan->path.indexed) {
    IrValues changed = lower_binding_leaves(lowerer, loan->path.root);
    lower_store_at_key(lowerer, *loan->path.indexed, &loan->path.key, changed);
  }
}

static bool may_be_window(Lowerer *lowerer, const Loan *loan) {
  return loan->is_window && loan->is_window != lower_bool(lowerer, false);
}

// The old value as one that may be kept: a window's elements stay with the array that it is part
// of.
static IrValues remove_value(Lowerer *lowerer, const Loan *loan) {
  if (!may_be_window(lowerer, loan)) return loan->value;
  IrLayout *elements = mono_elements(lowerer->mono, loan->path.type->arguments.items[0]);
  IrValues removed = lower_view(lowerer, elements, loan->value, loan->is_window);
  ir_build(&lowerer->builder, IR_DISCARD,
           IR_VALUES(loan->value.items[ARRAY_BUFFER], loan->is_window));
  return removed;
}

static IrValues combine(Lowerer *lowerer, const Expr *expr, IrValues old, IrValues operand) {
  const Callee *method = &expr->assign.method;
  if (!method->function) {
    return lower_one(lowerer,
                     lower_arithmetic(lowerer, expr->assign.op, old.items[0], operand.items[0]));
  }
  IrValues arguments = ir_values_copy(lowerer->arena, old);
  ir_values_append(lowerer->arena, &arguments, operand);
  MonoTypes type_arguments =
      mono_types(lowerer->mono, method->type_arguments, lowerer->type_arguments);
  return lower_invoke(lowerer, method->function, type_arguments, arguments);
}

IrValues lower_move_out(Lowerer *lowerer, const Expr *read) {
  Path path = lower_path(lowerer, read);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  lowerer->moved = lower_open_loans(lowerer, &path, 1)[0];
  return ir_values_copy(lowerer->arena, lowerer->moved->value);
}

// Such a right side assigns nothing, so these do not nest.
static void assign_by_moving(Lowerer *lowerer, const Expr *expr, const Expr *read) {
  lowerer->moving_read = read;
  IrValues value = lower_expr(lowerer, expr->assign.value);
  lowerer->moving_read = NULL;
  lower_close_loan(lowerer, lowerer->moved, value);
}

// The place's indexes are evaluated first, then the right side, and only then is the place touched.
void lower_assign(Lowerer *lowerer, const Expr *expr) {
  uint32_t outer_slots = lowerer->slots.count;
  Path path = lower_path(lowerer, expr->assign.place);
  const Expr *read = lower_movable_read(lowerer, expr);
  if (read) {
    assign_by_moving(lowerer, expr, read);
    return;
  }
  IrValues value = lower_expr(lowerer, expr->assign.value);
  if (!lower_is_live(lowerer)) return;
  if (!expr->assign.is_compound && path.steps.count && VEC_LAST(path.steps).kind == STEP_KEY) {
    const Step *key = &path.steps.items[--path.steps.count];
    path.type = key->from;
    lower_store_at_key(lowerer, path, key, value);
  } else {
    const Loan *loan = lower_open_loans(lowerer, &path, 1)[0];
    IrValues old = remove_value(lowerer, loan);
    if (expr->assign.is_compound) value = combine(lowerer, expr, old, value);
    if (may_be_window(lowerer, loan)) {
      IrValue *is_kept = ir_build_binary(&lowerer->builder, IR_EQUAL, old.items[ARRAY_LENGTH],
                                         value.items[ARRAY_LENGTH]);
      lower_check_resize(lowerer, loan->is_window, is_kept);
    }
    lower_close_loan(lowerer, loan, value);
  }
  lowerer->slots.count = outer_slots;
}
