// encode_valid.c: what is true of every value that exists: ranges, lengths and invariants.
#include "verify/encode/encoder.h"

static bool is_constrained(Logic *logic, const LogicType *type) {
  (void)logic;
  if (type->sort_kind == SORT_INTEGER) return logic_type_is_scalar(type);
  if (type->sort_kind == SORT_DATA) return type->decl && type->decl->invariants.count > 0;
  return type->sort_kind != SORT_BOOL && type->sort_kind != SORT_FLOAT;
}

static Term *valid_fields(Encoder *encoder, LogicType *type, uint32_t variant, Term *value) {
  Logic *logic = encoder->logic;
  LogicTypes fields = logic_type_fields(logic, type, variant);
  Term *all = term_bool(logic, true);
  VEC_EACH (i, fields) {
    Term *field = term_select(logic, value, variant, i);
    all = term_and(logic, all, encode_valid(encoder, fields.items[i], field));
  }
  return all;
}

static Term *valid_elements(Encoder *encoder, LogicType *type, Term *array) {
  Logic *logic = encoder->logic;
  Term *index = encode_bound_variable(encoder, logic->index);
  Term *element = theory_get(logic, array, index);
  Term *each = term_implies(logic, theory_has_index(logic, array, index),
                            encode_valid(encoder, type->arguments.items[0], element));
  encoder->bound.count--;
  return term_forall(logic, TERMS(index), each, TERMS(element));
}

static void state_validity(Encoder *encoder, LogicSymbol *symbol, Term *value, Term *meaning) {
  Logic *logic = encoder->logic;
  Term *applied = term_apply(logic, symbol, TERMS(value));
  Term *fact =
      term_forall(logic, encoder->bound, term_equal(logic, applied, meaning), TERMS(applied));
  logic_add_axiom(logic, symbol, fact, (Trust){0});
  encoder->bound.count = 0;
}

static Term *invariants_of(Encoder *encoder, LogicType *type, Term *value) {
  Term *all = term_bool(encoder->logic, true);
  for (uint32_t i = 0; type->decl && i < type->decl->invariants.count; i++)
    all = term_and(encoder->logic, all, encode_known_invariant(encoder, type, i, value));
  return all;
}

// An enum is unfolded only where its variant is known, so a recursive one has an end.
static void define_validity(Encoder *encoder, LogicSymbol *symbol, const void *subject) {
  Logic *logic = encoder->logic;
  LogicType *type = (LogicType *)subject;
  if (type->sort_kind == SORT_ARRAY) {
    Term *array = encode_bound_variable(encoder, type);
    state_validity(encoder, symbol, array, valid_elements(encoder, type, array));
    return;
  }
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    LogicTypes types = logic_type_fields(logic, type, variant);
    Terms fields = {0};
    for (uint32_t i = 0; i < types.count && logic_type_is_a(type, DECL_ENUM); i++)
      VEC_PUSH(encoder->arena, &fields, encode_bound_variable(encoder, types.items[i]));
    Term *value = logic_type_is_a(type, DECL_ENUM) ? term_construct(logic, type, variant, fields)
                                                   : encode_bound_variable(encoder, type);
    Term *parts = valid_fields(encoder, type, variant, value);
    state_validity(encoder, symbol, value,
                   term_and(logic, parts, invariants_of(encoder, type, value)));
  }
}

static Term *valid_by_symbol(Encoder *encoder, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  // The program's invariants give `==` the meaning that their own type's bounds do.
  type = type->erased;
  LogicSymbol shape = {.name = "valid",
                       .parameters = LOGIC_TYPES(type),
                       .result = logic->boolean,
                       .is_last_resort = true};
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, shape.name, LOGIC_TYPES(type), shape, &is_new);
  if (is_new && (type->sort_kind == SORT_ARRAY || type->sort_kind == SORT_DATA))
    encode_define_later(encoder, (Undefined){symbol, define_validity, type});
  return term_apply(logic, symbol, TERMS(value));
}

Term *encode_valid_parts(Encoder *encoder, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (type->sort_kind != SORT_DATA) return encode_valid(encoder, type, value);
  Term *all = term_bool(logic, true);
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    Term *fields = valid_fields(encoder, type, variant, value);
    all = term_and(logic, all, term_implies(logic, term_test(logic, value, variant), fields));
  }
  return all;
}

static Term *valid_array(Encoder *encoder, LogicType *type, Term *array) {
  Logic *logic = encoder->logic;
  Term *fits = term_within(logic, term_integer(logic, 0), theory_length(logic, array),
                           term_integer(logic, THEORY_MAX_LENGTH + 1));
  if (!logic_type_holds(logic, type->arguments.items[0], is_constrained)) return fits;
  return term_and(logic, fits, valid_by_symbol(encoder, type, array));
}

Term *encode_valid(Encoder *encoder, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (!logic_type_holds(logic, type, is_constrained)) return term_bool(logic, true);
  if (type->sort_kind == SORT_INTEGER) return encode_in_range(encoder, type, value);
  if (type->sort_kind == SORT_ARRAY) return valid_array(encoder, type, value);
  bool is_enum = logic_type_is_a(type, DECL_ENUM);
  if (is_enum && type->sort_kind != SORT_DATA) return term_bool(logic, false);
  if (type->sort_kind == SORT_DATA && !is_enum && !is_constrained(logic, type))
    return valid_fields(encoder, type, 0, value);
  return valid_by_symbol(encoder, type, value);
}

Term *encode_valid_argument(Encoder *encoder, const Function *function, LogicType *type,
                            Term *value) {
  bool is_helper =
      encode_has_invariants(type) && graph_serves_invariant(encoder->graph, function, type->decl);
  return is_helper ? encode_valid_parts(encoder, type, value) : encode_valid(encoder, type, value);
}
