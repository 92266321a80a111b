// encode_valid.c: what is true of every value that exists: ranges, invariants and lengths.
//
// The limit on lengths holds only of what a running program makes. Ghost code may build any array,
// and its length need not fit in an `Int`. So those two limits are a fact apart from the rest.
#include "verify/encode/encoder.h"

typedef enum { ASPECT_FORM, ASPECT_LIMITS } Aspect;

typedef struct {
  Aspect aspect;
  LogicType *type;
} Predicate;

static Term *holds(Encoder *encoder, Aspect aspect, LogicType *type, Term *value);

static bool has_own_form(Logic *logic, const LogicType *type) {
  if (type->sort_kind == SORT_INTEGER)
    return logic_type_is_scalar(type) && type->erased != logic->index;
  if (type->sort_kind == SORT_DATA) return type->decl && type->decl->invariants.count > 0;
  return type->sort_kind == SORT_REFERENCE || type->sort_kind == SORT_OPAQUE;
}

// A function value has none, since it gives only valid results whatever it has captured.
static bool has_own_limits(Logic *logic, const LogicType *type) {
  if (type->sort_kind == SORT_OPAQUE) return type->kind != TYPE_FUNCTION;
  return type->erased == logic->index || type->sort_kind == SORT_ARRAY ||
         type->sort_kind == SORT_REFERENCE;
}

static bool says_something(Logic *logic, Aspect aspect, LogicType *type) {
  return logic_type_holds(logic, type, aspect == ASPECT_FORM ? has_own_form : has_own_limits);
}

static Term *holds_of_fields(Encoder *encoder, Predicate predicate, uint32_t variant, Term *value) {
  Logic *logic = encoder->logic;
  LogicTypes fields = logic_type_fields(logic, predicate.type, variant);
  Term *all = term_bool(logic, true);
  VEC_EACH (i, fields) {
    Term *field = term_select(logic, value, variant, i);
    all = term_and(logic, all, holds(encoder, predicate.aspect, fields.items[i], field));
  }
  return all;
}

static Term *holds_of_elements(Encoder *encoder, Predicate predicate, Term *array) {
  Logic *logic = encoder->logic;
  Term *index = encode_bound_variable(encoder, logic->index);
  Term *element = theory_get(logic, array, index);
  Term *each = holds(encoder, predicate.aspect, predicate.type->arguments.items[0], element);
  encoder->bound.count--;
  return term_forall(logic, TERMS(index),
                     term_implies(logic, theory_has_index(logic, array, index), each),
                     TERMS(element));
}

static void state_meaning(Encoder *encoder, LogicSymbol *symbol, Term *value, Term *meaning) {
  Logic *logic = encoder->logic;
  Term *applied = term_apply(logic, symbol, TERMS(value));
  Term *fact =
      term_forall(logic, encoder->bound, term_equal(logic, applied, meaning), TERMS(applied));
  logic_add_axiom(logic, symbol, fact, (Trust){0});
  encoder->bound.count = 0;
}

// An enum is unfolded only where its variant is known, so a recursive one has an end.
static void define_predicate(Encoder *encoder, LogicSymbol *symbol, const void *subject) {
  Logic *logic = encoder->logic;
  Predicate predicate = *(const Predicate *)subject;
  LogicType *type = predicate.type;
  if (type->sort_kind == SORT_ARRAY) {
    Term *array = encode_bound_variable(encoder, type);
    state_meaning(encoder, symbol, array, holds_of_elements(encoder, predicate, array));
  }
  uint32_t clause_count = predicate.aspect == ASPECT_FORM ? type->decl->invariants.count : 0;
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    Term *value = logic_type_is_a(type, DECL_ENUM) ? encode_any_of_variant(encoder, type, variant)
                                                   : encode_bound_variable(encoder, type);
    Term *meaning = holds_of_fields(encoder, predicate, variant, value);
    for (uint32_t i = 0; i < clause_count; i++)
      meaning = term_and(logic, meaning, encode_known_invariant(encoder, type, i, value));
    state_meaning(encoder, symbol, value, meaning);
  }
}

static Term *holds_by_symbol(Encoder *encoder, Aspect aspect, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  Predicate predicate = {aspect, type->erased};
  LogicSymbol shape = {.name = aspect == ASPECT_FORM ? "valid" : "fits",
                       .parameters = LOGIC_TYPES(predicate.type),
                       .result = logic->boolean,
                       .is_last_resort = true};
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, shape.name, shape.parameters, shape, &is_new);
  if (is_new && (type->sort_kind == SORT_ARRAY || type->sort_kind == SORT_DATA)) {
    encode_define_later(encoder,
                        (Undefined){symbol, define_predicate,
                                    arena_copy(encoder->arena, &predicate, sizeof predicate)});
  }
  return term_apply(logic, symbol, TERMS(value));
}

static Term *holds_of_array(Encoder *encoder, Aspect aspect, LogicType *type, Term *array) {
  Logic *logic = encoder->logic;
  Term *own = term_bool(logic, true);
  if (aspect == ASPECT_LIMITS) {
    own = term_within(logic, term_integer(logic, 0), theory_length(logic, array),
                      term_integer(logic, THEORY_MAX_LENGTH + 1));
  }
  if (!says_something(logic, aspect, type->arguments.items[0])) return own;
  return term_and(logic, own, holds_by_symbol(encoder, aspect, type, array));
}

static Term *holds(Encoder *encoder, Aspect aspect, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (!says_something(logic, aspect, type)) return term_bool(logic, true);
  if (type->sort_kind == SORT_INTEGER) return encode_in_range(encoder, type, value);
  if (type->sort_kind == SORT_ARRAY) return holds_of_array(encoder, aspect, type, value);
  bool is_enum = logic_type_is_a(type, DECL_ENUM);
  if (is_enum && type->sort_kind != SORT_DATA) return term_bool(logic, false);
  bool is_plain_record = type->sort_kind == SORT_DATA && !is_enum &&
                         (aspect == ASPECT_LIMITS || !has_own_form(logic, type));
  if (is_plain_record) return holds_of_fields(encoder, (Predicate){aspect, type}, 0, value);
  return holds_by_symbol(encoder, aspect, type, value);
}

Term *encode_well_formed(Encoder *encoder, LogicType *type, Term *value) {
  return holds(encoder, ASPECT_FORM, type, value);
}

Term *encode_well_formed_parts(Encoder *encoder, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  Term *all = term_bool(logic, true);
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    Term *fields = holds_of_fields(encoder, (Predicate){ASPECT_FORM, type}, variant, value);
    all = term_and(logic, all, term_implies(logic, term_test(logic, value, variant), fields));
  }
  return all;
}

Term *encode_well_formed_argument(Encoder *encoder, const Function *function, LogicType *type,
                                  Term *value) {
  bool is_helper = type->sort_kind == SORT_DATA && encode_has_invariants(type) &&
                   graph_serves_invariant(encoder->graph, function, type->decl);
  return (is_helper ? encode_well_formed_parts : encode_well_formed)(encoder, type, value);
}

Term *encode_within_limits(Encoder *encoder, LogicType *type, Term *value) {
  return holds(encoder, ASPECT_LIMITS, type, value);
}

// The other fields of a collection of the library only count and find its items.
static Term *items_of_record(Encoder *encoder, const Type *declared, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  LogicTypes fields = logic_type_fields(logic, type, 0);
  Term *all = term_bool(logic, true);
  VEC_EACH (i, fields) {
    const Type *field = type->decl ? type->decl->variants.items[0].fields.items[i].type
                                   : declared->arguments.items[i];
    if (type->decl && type->decl->span.source->is_std && !field->has_parameters) continue;
    Term *part = term_select(logic, value, 0, i);
    all = term_and(logic, all, encode_items_within_limits(encoder, field, fields.items[i], part));
  }
  return all;
}

Term *encode_items_within_limits(Encoder *encoder, const Type *declared, LogicType *type,
                                 Term *value) {
  if (declared->kind == TYPE_PARAMETER) return encode_within_limits(encoder, type, value);
  if (type->sort_kind == SORT_ARRAY) {
    if (!says_something(encoder->logic, ASPECT_LIMITS, type->arguments.items[0]))
      return term_bool(encoder->logic, true);
    return holds_by_symbol(encoder, ASPECT_LIMITS, type, value);
  }
  bool is_record = type->sort_kind == SORT_DATA && !logic_type_is_a(type, DECL_ENUM);
  return is_record ? items_of_record(encoder, declared, type, value)
                   : encode_within_limits(encoder, type, value);
}

Term *encode_valid(Encoder *encoder, LogicType *type, Term *value) {
  return term_and(encoder->logic, encode_well_formed(encoder, type, value),
                  encode_within_limits(encoder, type, value));
}

void encode_assume_made(Encoder *encoder, LogicType *type, Term *value) {
  if (encode_is_limited(encoder)) {
    encode_assume(encoder, encode_valid(encoder, type, value));
  } else if (encode_runs(encoder)) {
    encode_assume(encoder, encode_well_formed(encoder, type, value));
  }
}

void encode_assume_like(Encoder *encoder, LogicType *type, Term *value, LogicType *source_type,
                        Term *source) {
  encode_assume_made(encoder, type, value);
  if (encode_is_limited(encoder)) return;
  for (Aspect aspect = ASPECT_FORM; aspect <= ASPECT_LIMITS; aspect++) {
    encode_assume(encoder, term_implies(encoder->logic, holds(encoder, aspect, source_type, source),
                                        holds(encoder, aspect, type, value)));
  }
}
