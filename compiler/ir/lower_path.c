// lower_path.c: evaluates a place to a path, and reads through one.
#include "ir/lower_place.h"

// Paths are copied freely, so a step is added to a list of the path's own.
static void add_step(Lowerer *lowerer, Path *path, Step step, MonoType *type) {
  step.from = path->type;
  if (!step.site) step.site = lowerer->builder.site;
  path->steps.capacity = 0;
  VEC_PUSH(lowerer->arena, &path->steps, step);
  path->type = type;
}

Path lower_local_path(Lowerer *lowerer, const Local *local) {
  return (Path){.root = lower_binding(lowerer, local),
                .local = local,
                .type = lower_type(lowerer, local->type)};
}

Path lower_element_path(Lowerer *lowerer, const Path *array, IrValue *index) {
  Path element = *array;
  add_step(lowerer, &element, (Step){.kind = STEP_ELEMENT, .low = index},
           array->type->arguments.items[0]);
  return element;
}

static Path field_base(Lowerer *lowerer, const Expr *base) {
  MonoType *type = lower_type(lowerer, base->type);
  if (!mono_is(type, DECL_CLASS)) return lower_path(lowerer, base);
  return (Path){.object = lower_scalar(lowerer, base), .type = type};
}

static Step index_step(Lowerer *lowerer, const Expr *place, const MonoType *base) {
  if (mono_is(base, DECL_ARRAY)) {
    return (Step){.kind = STEP_ELEMENT, .low = lower_bound(lowerer, place->index.key, false)};
  }
  return (Step){.kind = STEP_KEY,
                .key = lower_expr(lowerer, place->index.key),
                .key_type = lower_type(lowerer, place->index.key->type),
                .value_type = lower_type(lowerer, place->type),
                .default_value = place->index.default_value};
}

// A class object that is indexed is changed through its reference, wherever that came from.
static Path index_base(Lowerer *lowerer, const Expr *base) {
  MonoType *type = lower_type(lowerer, base->type);
  if (!mono_is(type, DECL_CLASS)) return lower_path(lowerer, base);
  return (Path){.root = lower_bind_slots(lowerer, NULL, lower_expr(lowerer, base)), .type = type};
}

Path lower_path(Lowerer *lowerer, const Expr *place) {
  MonoType *type = lower_type(lowerer, place->type);
  const Binding *lent_by_forker = lower_binding(lowerer, place);
  if (lent_by_forker) return (Path){.root = lent_by_forker, .type = type};
  if (place->kind == EXPR_LOCAL) return lower_local_path(lowerer, place->local);
  Path path;
  Step step;
  if (place->kind == EXPR_FIELD) {
    path = field_base(lowerer, place->field.base);
    step = (Step){.kind = STEP_FIELD, .field = place->field.index};
  } else if (place->kind == EXPR_INDEX) {
    path = index_base(lowerer, place->index.base);
    step = index_step(lowerer, place, path.type);
  } else if (place->kind == EXPR_SLICE) {
    path = lower_path(lowerer, place->slice.base);
    step = (Step){.kind = STEP_SLICE, .low = lower_bound(lowerer, place->slice.low, false)};
    step.high = lower_bound(lowerer, place->slice.high, place->slice.is_inclusive);
  } else {
    // A temporary, such as the iterator in `xs.iter().next()`.
    return (Path){.root = lower_bind_slots(lowerer, NULL, lower_expr(lowerer, place)),
                  .type = type};
  }
  IrSite *outer = lowerer->builder.site;
  lower_move_to(lowerer, place->span);
  add_step(lowerer, &path, step, type);
  lowerer->builder.site = outer;
  return path;
}

static IrValues read_step(Lowerer *lowerer, const Step *step, IrValues value) {
  if (step->kind == STEP_FIELD) return lower_field(lowerer, step->from, value, step->field);
  MonoType *element = step->from->arguments.items[0];
  IrValue *length = value.items[ARRAY_LENGTH];
  if (step->kind == STEP_ELEMENT) return lower_checked_element(lowerer, element, value, step->low);
  IrValue *low = step->low ? step->low : lower_int(lowerer, 0);
  IrValue *high = step->high ? step->high : length;
  lower_check_slice(lowerer, low, high, length);
  return lower_slice(lowerer, element, value, low, high);
}

IrValues lower_read_prefix(Lowerer *lowerer, const Path *path, uint32_t step_count) {
  IrSite *outer = lowerer->builder.site;
  IrValues value =
      path->root ? lower_read_binding(lowerer, path->root) : lower_one(lowerer, path->object);
  for (uint32_t i = 0; i < step_count; i++) {
    lowerer->builder.site = path->steps.items[i].site;
    value = read_step(lowerer, &path->steps.items[i], value);
  }
  lowerer->builder.site = outer;
  return value;
}

IrValues lower_read_path(Lowerer *lowerer, Path *path) {
  lower_resolve_path(lowerer, path);
  return lower_read_prefix(lowerer, path, path->steps.count);
}

IrValues lower_invoke_on(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                         Path place, IrValues first, IrValues second) {
  const Loan *loan = lower_open_loans(lowerer, &place, 1)[0];
  IrValues arguments = lower_loan_argument(lowerer, loan);
  ir_values_append(lowerer->arena, &arguments, first);
  ir_values_append(lowerer->arena, &arguments, second);
  IrValues results = lower_invoke(lowerer, function, type_arguments, arguments);
  IrValues result = lower_shift(&results, results.count - loan->value.count);
  lower_close_loan(lowerer, loan, results);
  return result;
}

static IrValues store_in_slot(Lowerer *lowerer, Path slotted, const Step *key, IrValues value) {
  return lower_invoke_on(lowerer, lower_slot_method(lowerer, SLOT_STORE),
                         MONO_TYPES(slotted.type, key->key_type, key->value_type), slotted,
                         key->key, value);
}

void lower_store_at_key(Lowerer *lowerer, Path indexed, const Step *key, IrValues value) {
  if (lower_is_slotted(lowerer, indexed.type)) {
    store_in_slot(lowerer, indexed, key, value);
    return;
  }
  const Function *set_index = mono_prelude_decl(lowerer->mono, "IndexMut")->methods.items[0];
  lower_invoke_on(lowerer, set_index, MONO_TYPES(indexed.type, key->key_type, key->value_type),
                  indexed, key->key, value);
}

static IrValue *find_slot(Lowerer *lowerer, const Path *slotted, const Step *step) {
  IrValues table = lower_read_prefix(lowerer, slotted, slotted->steps.count);
  MonoTypes types = MONO_TYPES(slotted->type, step->key_type, step->value_type);
  IrValues slot =
      lower_one(lowerer, lower_search_slot(lowerer, types, table, step->key, step->default_value));
  if (!step->default_value) return slot.items[0];
  Join done = lower_join(lowerer);
  Join missing = lower_join(lowerer);
  IrValue *is_found =
      ir_build_binary(&lowerer->builder, IR_LESS_EQUAL, lower_int(lowerer, 0), slot.items[0]);
  lower_require(lowerer, is_found, &missing);
  lower_arrive(lowerer, &done, slot);
  lower_finish_join(lowerer, &missing);
  IrValues value = lower_as(lowerer, step->default_value, step->value_type);
  lower_arrive(lowerer, &done, store_in_slot(lowerer, *slotted, step, value));
  IrValues found = lower_finish_join(lowerer, &done);
  return (found.count ? found : slot).items[0];
}

static void resolve_key(Lowerer *lowerer, Path *path, const Step *step) {
  if (lower_is_slotted(lowerer, path->type)) {
    IrValue *slot = find_slot(lowerer, path, step);
    uint32_t field = lower_stored_field(path->type);
    add_step(lowerer, path, (Step){.kind = STEP_FIELD, .field = field},
             mono_fields(lowerer->mono, path->type, 0).items[field]);
    *path = lower_element_path(lowerer, path, slot);
    return;
  }
  IrValues indexed = lower_read_prefix(lowerer, path, path->steps.count);
  IrValues value =
      lower_invoke_trait(lowerer, "Index", MONO_TYPES(path->type, step->key_type, step->value_type),
                         indexed, step->key);
  *path = (Path){.root = lower_bind_slots(lowerer, NULL, value),
                 .type = step->value_type,
                 .indexed = arena_copy(lowerer->arena, path, sizeof *path),
                 .key = *step};
}

void lower_resolve_path(Lowerer *lowerer, Path *path) {
  const Path written = *path;
  IrSite *outer = lowerer->builder.site;
  path->steps.count = 0;
  VEC_EACH (i, written.steps) {
    const Step *step = &written.steps.items[i];
    lowerer->builder.site = step->site;
    path->type = step->from;
    if (step->kind == STEP_KEY) {
      resolve_key(lowerer, path, step);
    } else {
      add_step(lowerer, path, *step, written.type);
    }
  }
  lowerer->builder.site = outer;
}
