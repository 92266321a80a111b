// encode_place.c: fields, elements, slices and keys, as they are read, assigned and lent.
//
// As in the compiled program, a place's indexes are evaluated at its turn among the operands, and
// checked only when it is opened.
#include "verify/encode/encoder.h"

enum { OPTION_SOME = 1 };

Term *encode_read_field(Encoder *encoder, LogicType *owner, uint32_t field, Term *object) {
  Logic *logic = encoder->logic;
  Term *heap = encoder->state.slots.items[graph_heap_of(owner->decl)];
  Term *value = theory_read(logic, heap, (HeapField){owner, field}, object);
  encode_assume_like(encoder, logic_type_fields(logic, owner, 0).items[field], value, owner,
                     object);
  return value;
}

void encode_write_field(Encoder *encoder, LogicType *owner, uint32_t field, Term *object,
                        Term *value) {
  Logic *logic = encoder->logic;
  // That an object is valid is a fact for all time, which such a store might break.
  if (!encode_is_limited(encoder) && encoder->task->vertex && encode_ghosts_may_grow(encoder))
    encode_give_up(encoder, "its ghost code both builds arrays and changes an object");
  Term *version = encode_unknown(encoder, logic->integer, "store", NULL);
  Term **heap = &encoder->state.slots.items[graph_heap_of(owner->decl)];
  *heap = theory_touch(logic, *heap, (HeapField){owner, field}, object, version);
  Term *stored = theory_read(logic, *heap, (HeapField){owner, field}, object);
  encode_assume(encoder, term_equal(logic, stored, value));
}

static Term *optional_bound(Encoder *encoder, const Expr *bound, bool is_inclusive) {
  if (!bound) return NULL;
  Term *value = encode_exact(encoder, bound);
  if (!encode_is_live(encoder)) return term_integer(encoder->logic, 0);
  return term_offset(encoder->logic, value, is_inclusive);
}

// Evaluates the operands of the last step of `expr`.
static PlaceStep step_of(Encoder *encoder, const Expr *expr) {
  PlaceStep step = {.expr = expr, .from = encode_type(encoder, walk_place_base(expr)->type)};
  if (expr->kind == EXPR_FIELD) {
    step.field = expr->field.index;
  } else if (expr->kind == EXPR_SLICE) {
    step.kind = PLACE_SLICE;
    step.low = optional_bound(encoder, expr->slice.low, false);
    step.high = optional_bound(encoder, expr->slice.high, expr->slice.is_inclusive);
  } else if (step.from->sort_kind == SORT_ARRAY) {
    step.kind = PLACE_ELEMENT;
    step.low = optional_bound(encoder, expr->index.key, false);
  } else {
    step.kind = PLACE_KEY;
    step.low = encode_expr(encoder, expr->index.key);
  }
  return step;
}

static Terms slice_bounds(Encoder *encoder, const PlaceStep *step, Term *array) {
  Logic *logic = encoder->logic;
  return term_copy_list(logic, TERMS(step->low ? step->low : term_integer(logic, 0),
                                     step->high ? step->high : theory_length(logic, array)));
}

static Term *read_slice(Encoder *encoder, const PlaceStep *step, Term *array) {
  Logic *logic = encoder->logic;
  Term **bounds = slice_bounds(encoder, step, array).items;
  Term *fits = term_and(logic, term_at_most(logic, term_integer(logic, 0), bounds[0]),
                        term_and(logic, term_at_most(logic, bounds[0], bounds[1]),
                                 term_at_most(logic, bounds[1], theory_length(logic, array))));
  encode_check_part(encoder, step->expr, fits, "the slice is in range");
  return theory_array(logic, "slice", TERMS(array, bounds[0], bounds[1]));
}

static Term *read_map(Encoder *encoder, const PlaceStep *step, Term *map) {
  Logic *logic = encoder->logic;
  const Expr *expr = step->expr;
  Term *found = encode_invoke_on(encoder, target_method(logic, step->from, "get"),
                                 TERMS(map, step->low), expr->span);
  Term *is_found = term_test(logic, found, OPTION_SOME);
  Term *value = term_select(logic, found, OPTION_SOME, 0);
  if (!expr->index.default_value) {
    encode_check_part(encoder, expr, is_found, "the map has the key");
    return value;
  }
  LogicType *type = step->from->arguments.items[1];
  Meeting done = encode_meeting(encoder);
  State missing = encode_split(encoder, is_found);
  encode_arrive(encoder, &done, value);
  encoder->state = missing;
  encode_arrive(encoder, &done, encode_as(encoder, expr->index.default_value, type));
  return encode_meet(encoder, &done, type);
}

static Target index_method(Encoder *encoder, const PlaceStep *step, const char *trait) {
  return target_trait(encoder->logic, trait,
                      LOGIC_TYPES(step->from, encode_type(encoder, step->expr->index.key->type),
                                  encode_type(encoder, step->expr->type)));
}

static Term *read_step(Encoder *encoder, const PlaceStep *step, Term *value) {
  Logic *logic = encoder->logic;
  if (!encode_is_live(encoder))
    return term_arbitrary(logic, encode_type(encoder, step->expr->type));
  switch (step->kind) {
  case PLACE_FIELD:
    if (step->from->sort_kind == SORT_REFERENCE)
      return encode_read_field(encoder, step->from, step->field, value);
    if (step->from->sort_kind == SORT_DATA) return term_select(logic, value, 0, step->field);
    return encode_unknown(encoder, encode_type(encoder, step->expr->type), "field", NULL);
  case PLACE_ELEMENT:
    encode_check_part(encoder, step->expr, theory_has_index(logic, value, step->low),
                      "the index is in range");
    return theory_get(logic, value, step->low);
  case PLACE_SLICE: return read_slice(encoder, step, value);
  case PLACE_KEY:
    if (logic_type_is_keyed(logic, step->from)) return read_map(encoder, step, value);
    return encode_invoke_on(encoder, index_method(encoder, step, "Index"), TERMS(value, step->low),
                            step->expr->span);
  }
  UNREACHABLE("corrupt step kind");
}

Term *encode_part(Encoder *encoder, const Expr *expr) {
  const Expr *base = walk_place_base(expr);
  Term *whole = NULL;
  if (expr->kind == EXPR_FIELD && base->kind == EXPR_LOCAL) {
    whole =
        encode_expect(encoder, encode_type(encoder, base->type), encode_peek(encoder, base->local));
  } else {
    whole = encode_expr(encoder, base);
  }
  if (!encode_is_live(encoder)) return NULL;
  PlaceStep step = step_of(encoder, expr);
  return read_step(encoder, &step, whole);
}

Place encode_place(Encoder *encoder, const Expr *expr) {
  const Expr *base = walk_place_base(expr);
  Place place = {0};
  if (expr->kind == EXPR_LOCAL && !encode_variable(encoder, expr->local)->value) {
    place = (Place){.local = expr->local, .slot = encode_variable(encoder, expr->local)->slot};
  } else if (!base) {
    place.slot = encode_new_slot(encoder, encode_expr(encoder, expr));
  } else {
    if (walk_is_class_field(expr)) {
      place = (Place){.object = encode_expr(encoder, base), .object_expr = base};
    } else if (types_is_a(base->type, DECL_CLASS)) {
      place.slot = encode_new_slot(encoder, encode_expr(encoder, base));
    } else {
      place = encode_place(encoder, base);
    }
    if (encode_is_live(encoder)) VEC_PUSH(encoder->arena, &place.steps, step_of(encoder, expr));
  }
  place.span = expr->span;
  return place;
}

// The value that each step starts from, and after those the value that the last one gives.
static Terms read_along(Encoder *encoder, const Place *place, uint32_t step_count) {
  Terms values = {0};
  VEC_PUSH(encoder->arena, &values,
           place->object ? place->object : encoder->state.slots.items[place->slot]);
  for (uint32_t i = 0; i < step_count; i++)
    VEC_PUSH(encoder->arena, &values, read_step(encoder, &place->steps.items[i], VEC_LAST(values)));
  return values;
}

// A method such as `index` takes the variable whole.
static void use_whole_if_needed(Encoder *encoder, const Place *place) {
  if (!place->local || (place->steps.count > 0 && place->steps.items[0].kind != PLACE_KEY)) return;
  Expr use = {.kind = EXPR_LOCAL, .span = place->span, .local = (Local *)place->local};
  encode_read_local(encoder, &use);
}

void encode_open(Encoder *encoder, Place *place) {
  use_whole_if_needed(encoder, place);
  place->opened = read_along(encoder, place, place->steps.count);
}

static Term *write_key(Encoder *encoder, const PlaceStep *step, Term *whole, Term *value) {
  Logic *logic = encoder->logic;
  Call call = {.target = logic_type_is_keyed(logic, step->from)
                             ? target_method(logic, step->from, "insert")
                             : index_method(encoder, step, "IndexMut"),
               .arguments = term_copy_list(logic, TERMS(whole, step->low, value)),
               .span = step->expr->span};
  encode_invoke(encoder, &call);
  return call.arguments.items[0];
}

static Term *write_step(Encoder *encoder, const PlaceStep *step, Term *whole, Term *value) {
  Logic *logic = encoder->logic;
  switch (step->kind) {
  case PLACE_FIELD:
    if (step->from->sort_kind == SORT_DATA)
      return term_with_field(logic, whole, step->field, value);
    if (step->from->sort_kind != SORT_REFERENCE)
      return encode_unknown(encoder, step->from, "changed", NULL);
    encode_write_field(encoder, step->from, step->field, whole, value);
    return whole;
  case PLACE_ELEMENT: return theory_array(logic, "set", TERMS(whole, step->low, value));
  case PLACE_SLICE: {
    Term **bounds = slice_bounds(encoder, step, whole).items;
    return theory_array(logic, "splice", TERMS(whole, bounds[0], bounds[1], value));
  }
  case PLACE_KEY: return write_key(encoder, step, whole, value);
  }
  UNREACHABLE("corrupt step kind");
}

// Whether the invariant of what the place starts from is due later, and not at once.
static bool may_stay_broken(Encoder *encoder, const Place *place) {
  if (!place->object) return place->local && encode_is_open(encoder, place->local);
  if (place->steps.items[0].from->decl->is_actor) return true;
  const Function *function = encoder->frame->function;
  return function && function->has_self && !encoder->mode.is_in_closure &&
         place->object_expr->kind == EXPR_LOCAL &&
         function->owner == place->steps.items[0].from->decl &&
         place->object_expr->local == function->parameters.items[0].local;
}

// Other parts may have changed since the place was opened, so the way to it is read again. What a
// key gave is kept, since reading that is a call.
static Terms reread(Encoder *encoder, const Place *place) {
  Checks checks = encoder->mode.checks;
  encoder->mode.checks = CHECKS_IGNORE;
  Terms values = read_along(encoder, place, 0);
  for (uint32_t i = 0; i + 1 < place->steps.count; i++) {
    const PlaceStep *step = &place->steps.items[i];
    bool is_kept = step->kind == PLACE_KEY && values.items[i] == place->opened.items[i];
    VEC_PUSH(encoder->arena, &values,
             is_kept ? place->opened.items[i + 1] : read_step(encoder, step, values.items[i]));
  }
  encoder->mode.checks = checks;
  return values;
}

void encode_store(Encoder *encoder, const Place *place, Term *value) {
  if (!encode_is_live(encoder)) return;
  ASSERT(place->steps.items || place->steps.count == 0, "a list has its items");
  Terms wholes = reread(encoder, place);
  for (uint32_t i = place->steps.count; i-- > 0 && encode_is_live(encoder);) {
    const PlaceStep *step = &place->steps.items[i];
    value = write_step(encoder, step, wholes.items[i], value);
    if (step->kind == PLACE_FIELD && (i > 0 || !may_stay_broken(encoder, place)))
      encode_claim_invariants(encoder, step->from, value, place->span, "after this change");
  }
  if (!place->object && encode_is_live(encoder)) encoder->state.slots.items[place->slot] = value;
}

typedef struct {
  Term *low, *end;
} Extent;

// The elements that a run of slices, and perhaps an index after them, covers.
static Extent extent_from(Encoder *encoder, const Place *place, uint32_t *position) {
  Logic *logic = encoder->logic;
  Extent extent = {term_integer(logic, 0), NULL};
  while (*position < place->steps.count) {
    const PlaceStep *step = &place->steps.items[*position];
    Term *start = extent.low;
    Term **bounds = slice_bounds(encoder, step, place->opened.items[(*position)++]).items;
    extent.low = term_add(logic, start, bounds[0]);
    if (step->kind == PLACE_ELEMENT) return (Extent){extent.low, term_offset(logic, extent.low, 1)};
    extent.end = term_add(logic, start, bounds[1]);
  }
  return extent;
}

static Term *keys_may_meet(Encoder *encoder, const PlaceStep *first, const PlaceStep *second) {
  Logic *logic = encoder->logic;
  bool is_plain = logic_type_is_keyed(logic, first->from) &&
                  logic_type_is_lawful(logic, first->from->arguments.items[0]);
  return is_plain ? term_equal(logic, first->low, second->low) : term_bool(logic, true);
}

static Term *overlap(Encoder *encoder, const Place *first, const Place *second, Term *so_far) {
  Logic *logic = encoder->logic;
  for (uint32_t i = 0, k = 0; i < first->steps.count && k < second->steps.count;) {
    const PlaceStep *one = &first->steps.items[i];
    const PlaceStep *other = &second->steps.items[k];
    if (one->kind == PLACE_ELEMENT || one->kind == PLACE_SLICE) {
      Extent a = extent_from(encoder, first, &i);
      Extent b = extent_from(encoder, second, &k);
      Term *cross = term_and(logic, term_less(logic, a.low, b.end), term_less(logic, b.low, a.end));
      Term *are_filled =
          term_and(logic, term_less(logic, a.low, a.end), term_less(logic, b.low, b.end));
      so_far = term_and(logic, so_far, term_and(logic, cross, are_filled));
      continue;
    }
    if (one->kind != other->kind) break;
    if (one->kind == PLACE_FIELD && one->field != other->field) return term_bool(logic, false);
    if (one->kind == PLACE_KEY)
      so_far = term_and(logic, so_far, keys_may_meet(encoder, one, other));
    i++;
    k++;
  }
  return so_far;
}

void encode_check_disjoint(Encoder *encoder, const Place *first, const Place *second) {
  Logic *logic = encoder->logic;
  Term *same_root =
      term_bool(logic, !first->object && !second->object && first->slot == second->slot);
  if (first->object && second->object &&
      first->steps.items[0].from->decl == second->steps.items[0].from->decl) {
    same_root = term_equal(logic, first->object, second->object);
  }
  if (term_is_false(same_root) || !encode_is_live(encoder)) return;
  Term *meets = overlap(encoder, first, second, same_root);
  if (term_is_false(meets)) return;
  Demand demand = {CHECK_PANIC, second->span, .claim = "this `inout` argument overlaps no other"};
  encode_ask(encoder, &demand, term_not(logic, meets));
}

static Term *combine(Encoder *encoder, const Expr *expr, Term *old, Term *operand) {
  const Callee *method = &expr->assign.method;
  if (!method->function) {
    return encode_arithmetic(encoder, expr->assign.op,
                             encode_type(encoder, expr->assign.place->type), TERMS(old, operand),
                             expr->span);
  }
  LogicTypes types = logic_type_list(encoder->logic, method->type_arguments, encoder->frame->types);
  return encode_invoke_on(encoder, target_resolve(encoder->logic, method->function, types),
                          TERMS(old, operand), expr->span);
}

void encode_assign(Encoder *encoder, const Expr *expr) {
  Logic *logic = encoder->logic;
  Place place = encode_place(encoder, expr->assign.place);
  Term *value = encode_expr(encoder, expr->assign.value);
  if (!encode_is_live(encoder)) return;
  const PlaceStep *last = place.steps.count > 0 ? &VEC_LAST(place.steps) : NULL;
  if (expr->assign.is_compound || (last && last->kind != PLACE_KEY)) {
    encode_open(encoder, &place);
  } else if (last) {
    use_whole_if_needed(encoder, &place);
    place.opened = read_along(encoder, &place, place.steps.count - 1);
  }
  if (expr->assign.is_compound) {
    ASSERT(place.opened.items, "an open place has its value");
    value = combine(encoder, expr, VEC_LAST(place.opened), value);
  }
  if (!encode_is_live(encoder)) return;
  if (last && last->kind == PLACE_SLICE) {
    Term *is_kept = term_equal(logic, theory_length(logic, VEC_LAST(place.opened)),
                               theory_length(logic, value));
    encode_check(encoder, CHECK_PANIC, expr->span, is_kept, "the slice keeps its length");
  }
  encode_store(encoder, &place,
               encode_expect(encoder, encode_type(encoder, expr->assign.place->type), value));
}
