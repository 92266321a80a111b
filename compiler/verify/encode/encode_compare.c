// encode_compare.c: `==` and order, which are the solver's own only for some types.
#include "verify/encode/encoder.h"

enum { ORDER_LESS, ORDER_EQUAL, ORDER_GREATER };

static Term *equal(Encoder *encoder, LogicType *type, Terms operands, Span span) {
  Logic *logic = encoder->logic;
  if (logic_type_equality(logic, type) != EQUALITY_OTHER || type->sort_kind == SORT_ARRAY)
    return encode_derived_equal(encoder, type, operands, span);
  return encode_invoke_on(encoder, target_trait(logic, "Eq", LOGIC_TYPES(type)), operands, span);
}

static Term *equal_fields(Encoder *encoder, LogicType *type, uint32_t variant, Terms operands,
                          Span span) {
  Logic *logic = encoder->logic;
  LogicTypes fields = logic_type_fields(logic, type, variant);
  Term *all = term_bool(logic, true);
  VEC_EACH (i, fields) {
    Terms pair = TERMS(term_select(logic, operands.items[0], variant, i),
                       term_select(logic, operands.items[1], variant, i));
    all = term_and(logic, all, equal(encoder, fields.items[i], pair, span));
  }
  return all;
}

static Term *equal_elements(Encoder *encoder, LogicType *type, Term *left, Term *right) {
  Logic *logic = encoder->logic;
  Term *index = encode_bound_variable(encoder, logic->index);
  Terms pair = TERMS(theory_get(logic, left, index), theory_get(logic, right, index));
  Term *each = term_implies(logic, theory_has_index(logic, left, index),
                            equal(encoder, type->arguments.items[0], pair, (Span){0}));
  encoder->bound.count--;
  return term_and(logic, term_equal(logic, theory_length(logic, left), theory_length(logic, right)),
                  term_forall(logic, TERMS(index), each, NO_TERMS));
}

static Term *apply_equality(Encoder *encoder, LogicSymbol *symbol, Term *left, Term *right) {
  if (symbol->parameters.count == 2) return term_apply(encoder->logic, symbol, TERMS(left, right));
  return term_apply(encoder->logic, symbol,
                    TERMS(left, right, encoder->state.slots.items[HEAP_OBJECTS]));
}

static void state_equality(Encoder *encoder, LogicSymbol *symbol, Term *applied, Term *fact) {
  logic_add_axiom(encoder->logic, symbol,
                  term_forall(encoder->logic, encoder->bound, fact, TERMS(applied)), (Trust){0});
}

// An enum is unfolded only where its variant is known, so a recursive one has an end.
static void define_equality(Encoder *encoder, LogicSymbol *symbol, const void *subject) {
  Logic *logic = encoder->logic;
  LogicType *type = (LogicType *)subject;
  encoder->state.slots.items[HEAP_OBJECTS] = encode_bound_variable(encoder, logic->heap);
  Term *left = encode_bound_variable(encoder, type);
  Term *right = encode_bound_variable(encoder, type);
  Term *applied = apply_equality(encoder, symbol, left, right);
  if (logic_type_equality(logic, type) != EQUALITY_OTHER)
    state_equality(encoder, symbol, applied,
                   term_equal(logic, applied, term_equal(logic, left, right)));
  if (type->sort_kind == SORT_ARRAY) {
    state_equality(encoder, symbol, applied,
                   term_equal(logic, applied, equal_elements(encoder, type, left, right)));
    return;
  }
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    Term *agree =
        term_equal(logic, term_test(logic, left, variant), term_test(logic, right, variant));
    state_equality(encoder, symbol, applied, term_implies(logic, applied, agree));
    uint32_t outer = encoder->bound.count;
    Term *first = encode_any_of_variant(encoder, type, variant);
    Term *second = encode_any_of_variant(encoder, type, variant);
    Term *known = apply_equality(encoder, symbol, first, second);
    Term *fields = equal_fields(encoder, type, variant, TERMS(first, second), (Span){0});
    state_equality(encoder, symbol, known, term_equal(logic, known, fields));
    encoder->bound.count = outer;
  }
}

static Term *equal_by_symbol(Encoder *encoder, LogicType *type, Terms operands) {
  Logic *logic = encoder->logic;
  LogicSymbol shape = {.name = "equal",
                       .parameters = LOGIC_TYPES(type, type, logic->heap),
                       .result = logic->boolean};
  Deeds deeds = encode_deeds(encoder, target_trait(logic, "Eq", LOGIC_TYPES(type)));
  bool is_identity = logic_type_equality(logic, type) != EQUALITY_OTHER;
  if (!is_identity && (deeds & (DOES_VARY | DOES_WRITE))) {
    encode_forget_heaps(encoder, deeds, NULL);
    return encode_unknown(encoder, logic->boolean, "equal", NULL);
  }
  if (is_identity || !(deeds & DOES_READ_OBJECTS)) shape.parameters.count--;
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, shape.name, LOGIC_TYPES(type), shape, &is_new);
  if (is_new) encode_define_later(encoder, (Undefined){symbol, define_equality, type});
  return apply_equality(encoder, symbol, operands.items[0], operands.items[1]);
}

Term *encode_derived_equal(Encoder *encoder, LogicType *type, Terms operands, Span span) {
  Logic *logic = encoder->logic;
  Equality equality = logic_type_equality(logic, type);
  if (equality == EQUALITY_IDENTITY) return term_equal(logic, operands.items[0], operands.items[1]);
  if (type->sort_kind == SORT_FLOAT) return theory_float(logic, "fp.eq", logic->boolean, operands);
  if (type->opaque) return theory_uninterpreted(logic, "equal", logic->boolean, operands);
  if (equality == EQUALITY_OTHER && type->sort_kind != SORT_ARRAY &&
      logic_type_own_method(logic, type, "Ord")) {
    Target cmp = target_trait(logic, "Ord", LOGIC_TYPES(type));
    return term_test(logic, encode_invoke_on(encoder, cmp, operands, span), ORDER_EQUAL);
  }
  if (type->sort_kind == SORT_ARRAY || logic_type_is_a(type, DECL_ENUM))
    return equal_by_symbol(encoder, type, operands);
  // A field is compared only if those before it are equal, so its comparison is not known to run.
  Checks checks = encoder->mode.checks;
  bool was_ghost = encoder->mode.is_ghost;
  encoder->mode.checks = CHECKS_IGNORE;
  encoder->mode.is_ghost = true;
  Term *all = equal_fields(encoder, type, 0, operands, span);
  encoder->mode.checks = checks;
  encoder->mode.is_ghost = was_ghost;
  return all;
}

static Term *ordering(Logic *logic, uint32_t variant) {
  return term_construct(logic, logic_type_prelude(logic, "Ordering", NO_LOGIC_TYPES), variant,
                        NO_TERMS);
}

static Term *order_numbers(Logic *logic, Term *left, Term *right) {
  return term_if(logic, term_less(logic, left, right), ordering(logic, ORDER_LESS),
                 term_if(logic, term_less(logic, right, left), ordering(logic, ORDER_GREATER),
                         ordering(logic, ORDER_EQUAL)));
}

// Null unless it is an integer, a Bool or an enum with no fields.
static Term *as_number(Logic *logic, const LogicType *type, Term *value) {
  if (type->sort_kind == SORT_INTEGER) return value;
  Term *number = term_integer(logic, 0);
  if (type->sort_kind == SORT_BOOL) return term_if(logic, value, term_integer(logic, 1), number);
  if (!logic_type_is_a(type, DECL_ENUM)) return NULL;
  VEC_EACH (i, type->decl->variants) {
    if (type->decl->variants.items[i].fields.count > 0) return NULL;
    if (i > 0) number = term_if(logic, term_test(logic, value, i), term_integer(logic, i), number);
  }
  return number;
}

Term *encode_derived_order(Encoder *encoder, LogicType *type, Terms operands, Span span) {
  Logic *logic = encoder->logic;
  Term *left = as_number(logic, type, operands.items[0]);
  if (left) return order_numbers(logic, left, as_number(logic, type, operands.items[1]));
  if (type->sort_kind != SORT_DATA || logic_type_is_a(type, DECL_ENUM)) return NULL;
  LogicTypes fields = logic_type_fields(logic, type, 0);
  Meeting done = encode_meeting(encoder);
  VEC_EACH (i, fields) {
    Terms pair = TERMS(term_select(logic, operands.items[0], 0, i),
                       term_select(logic, operands.items[1], 0, i));
    Target cmp = target_trait(logic, "Ord", LOGIC_TYPES(fields.items[i]));
    Term *order = encode_invoke_on(encoder, cmp, pair, span);
    State tied = encode_split(encoder, term_not(logic, term_test(logic, order, ORDER_EQUAL)));
    encode_arrive(encoder, &done, order);
    encoder->state = tied;
  }
  encode_arrive(encoder, &done, ordering(logic, ORDER_EQUAL));
  return encode_meet(encoder, &done, ordering(logic, ORDER_EQUAL)->type);
}

static Term *compare_numbers(Logic *logic, Operator op, Term *left, Term *right) {
  if (op == OPERATOR_LESS) return term_less(logic, left, right);
  if (op == OPERATOR_GREATER) return term_less(logic, right, left);
  return op == OPERATOR_LESS_EQUAL ? term_at_most(logic, left, right)
                                   : term_at_most(logic, right, left);
}

static Term *order_shows(Logic *logic, Operator op, Term *order) {
  bool is_about_less = op == OPERATOR_LESS || op == OPERATOR_GREATER_EQUAL;
  Term *is_that = term_test(logic, order, is_about_less ? ORDER_LESS : ORDER_GREATER);
  return op == OPERATOR_LESS || op == OPERATOR_GREATER ? is_that : term_not(logic, is_that);
}

// The type may turn out to be a float, whose operators do not follow `cmp`, and are all false of a
// NaN.
static Term *compare_unknown_type(Encoder *encoder, Operator op, LogicType *type, Terms operands) {
  Logic *logic = encoder->logic;
  Deeds deeds = encode_deeds(encoder, target_trait(logic, "Ord", LOGIC_TYPES(type)));
  if (deeds & (DOES_VARY | DOES_WRITE)) {
    encode_forget_heaps(encoder, deeds, NULL);
    return encode_unknown(encoder, logic->boolean, "order", NULL);
  }
  Terms inputs =
      TERMS(operands.items[0], operands.items[1], encoder->state.slots.items[HEAP_OBJECTS]);
  Term *order = theory_uninterpreted(logic, "order", ordering(logic, ORDER_EQUAL)->type, inputs);
  order->symbol->note = "the order of a type parameter may be any function, with no laws";
  return term_and(logic, theory_uninterpreted(logic, "ordered", logic->boolean, inputs),
                  order_shows(logic, op, order));
}

Term *encode_compare(Encoder *encoder, Operator op, LogicType *type, Terms operands, Span span) {
  static const char *const FLOAT_NAMES[] = {[OPERATOR_LESS] = "fp.lt",
                                            [OPERATOR_LESS_EQUAL] = "fp.leq",
                                            [OPERATOR_GREATER] = "fp.gt",
                                            [OPERATOR_GREATER_EQUAL] = "fp.geq"};
  Logic *logic = encoder->logic;
  bool is_equality = op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL;
  if (!logic_type_is_scalar(type) && type->sort_kind != SORT_INTEGER && encode_proves(encoder)) {
    Target method = target_trait(logic, is_equality ? "Eq" : "Ord", LOGIC_TYPES(type));
    if (!is_equality || logic_type_equality(logic, type) == EQUALITY_OTHER) {
      encode_check_recursion(encoder, &(Call){method, operands, span});
      if (encode_deeds(encoder, method) & DOES_TOUCH_HEAP) encode_close_object(encoder, span);
    }
  }
  if (is_equality) {
    Term *are_equal = equal(encoder, type, operands, span);
    return op == OPERATOR_EQUAL ? are_equal : term_not(logic, are_equal);
  }
  if (type->sort_kind == SORT_FLOAT)
    return theory_float(logic, FLOAT_NAMES[op], logic->boolean, operands);
  if (type->sort_kind == SORT_INTEGER)
    return compare_numbers(logic, op, operands.items[0], operands.items[1]);
  if (type->opaque) return compare_unknown_type(encoder, op, type, operands);
  Target cmp = target_trait(logic, "Ord", LOGIC_TYPES(type));
  return order_shows(logic, op, encode_invoke_on(encoder, cmp, operands, span));
}
