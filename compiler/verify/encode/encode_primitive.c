// encode_primitive.c: the library functions that the verifier knows by name.
#include "verify/encode/encoder.h"
#include <string.h>

// The span of a check inside the library, which stands for the program's call.
#define INSIDE ((Span){0})

typedef struct {
  Encoder *encoder;
  Logic *logic;
  const char *name;
  LogicTypes types;
  Term **arguments;
  uint32_t argument_count;
} Use;

static bool is_named(const Use *use, const char *name) { return strcmp(use->name, name) == 0; }

// No array can be longer, so a program that would make one has already run out of memory.
static Term *grown(const Use *use, Term *array) {
  Term *longest = term_integer(use->logic, THEORY_MAX_LENGTH);
  if (encode_is_limited(use->encoder))
    encode_assume(use->encoder,
                  term_at_most(use->logic, theory_length(use->logic, array), longest));
  return array;
}

static Term *swapped(const Use *use) {
  Logic *logic = use->logic;
  Term **given = use->arguments;
  Term *both = term_and(logic, theory_has_index(logic, given[0], given[1]),
                        theory_has_index(logic, given[0], given[2]));
  encode_check(use->encoder, CHECK_INDEX, INSIDE, both, "both indexes are in range");
  Term *half =
      theory_array(logic, "set", TERMS(given[0], given[1], theory_get(logic, given[0], given[2])));
  return theory_array(logic, "set", TERMS(half, given[2], theory_get(logic, given[0], given[1])));
}

static Term *array_intrinsic(const Use *use) {
  Logic *logic = use->logic;
  Term **given = use->arguments;
  Term *zero = term_integer(logic, 0);
  Term *result = term_unit(logic);
  if (is_named(use, "array_len")) return theory_length(logic, given[0]);
  if (is_named(use, "array_get")) return theory_get(logic, given[0], given[1]);
  if (is_named(use, "array_push")) {
    given[0] = grown(use, theory_array(logic, "push", TERMS(given[0], given[1])));
  } else if (is_named(use, "array_append")) {
    given[0] = grown(use, theory_array(logic, "concat", TERMS(given[0], given[1])));
  } else if (is_named(use, "array_truncate")) {
    given[0] = theory_array(logic, "slice", TERMS(given[0], zero, given[1]));
  } else if (is_named(use, "array_pop")) {
    Term *last = term_offset(logic, theory_length(logic, given[0]), -1);
    result = theory_get(logic, given[0], last);
    given[0] = theory_array(logic, "slice", TERMS(given[0], zero, last));
  } else if (is_named(use, "array_swap")) {
    given[0] = swapped(use);
  } else if (!is_named(use, "array_reserve")) {
    return NULL;
  }
  return result;
}

static Term *wrapped(const Use *use) {
  Logic *logic = use->logic;
  LogicType *to = use->types.items[0];
  LogicType *from = use->types.items[1];
  Term *value = use->arguments[0];
  if (to->sort_kind != SORT_INTEGER) return NULL;
  if (from->sort_kind == SORT_BOOL)
    return encode_convert(use->encoder, value, logic->integer, INSIDE);
  if (from->sort_kind != SORT_INTEGER) return NULL;
  if (logic_type_has_limits(to) && logic_type_has_limits(from)) {
    ScalarLimits room = types_limits(to->decl->scalar);
    ScalarLimits held = types_limits(from->decl->scalar);
    if (room.low <= held.low && held.high <= room.high) return value;
  }
  return encode_wrap(use->encoder, to, value);
}

static Term *overflows(const Use *use, TermKind kind) {
  Term *exact = term_arithmetic(use->logic, kind, use->arguments[0], use->arguments[1]);
  return term_not(use->logic, encode_in_range(use->encoder, use->types.items[0], exact));
}

static bool is_opaque(const LogicType *type) {
  VEC_EACH (i, type->arguments) {
    if (is_opaque(type->arguments.items[i])) return true;
  }
  return type->opaque || (type->result && is_opaque(type->result));
}

static Term *type_intrinsic(const Use *use) {
  Logic *logic = use->logic;
  LogicType *type = use->types.items[0];
  if (is_named(use, "is_lawful")) return term_bool(logic, logic_type_is_lawful(logic, type));
  if (is_named(use, "opaque")) return use->arguments[0];
  if (is_named(use, "is_same_type") || is_named(use, "transmute")) {
    LogicType *other = use->types.items[1];
    bool is_same = type->erased == other->erased;
    if (is_named(use, "transmute")) return is_same ? use->arguments[0] : NULL;
    return is_same || !(is_opaque(type) || is_opaque(other)) ? term_bool(logic, is_same) : NULL;
  }
  if (is_named(use, "is_signed") && type->sort_kind == SORT_INTEGER)
    return term_less(logic, encode_limit(use->encoder, type, false), term_integer(logic, 0));
  if (is_named(use, "bit_width") && logic_type_has_limits(type))
    return term_integer(logic, logic_type_width(type));
  return NULL;
}

static Term *top_level(const Use *use) {
  Logic *logic = use->logic;
  Term **given = use->arguments;
  if (strncmp(use->name, "array_", strlen("array_")) == 0) return array_intrinsic(use);
  if (is_named(use, "wrap")) return wrapped(use);
  if (is_named(use, "add_overflows")) return overflows(use, TERM_ADD);
  if (is_named(use, "sub_overflows")) return overflows(use, TERM_SUBTRACT);
  if (is_named(use, "mul_overflows")) return overflows(use, TERM_MULTIPLY);
  if (is_named(use, "native_fabs"))
    return theory_float(logic, "fp.abs", given[0]->type, TERMS(given[0]));
  if (is_named(use, "native_sqrt"))
    return theory_float(logic, "fp.sqrt RNE", given[0]->type, TERMS(given[0]));
  if (is_named(use, "lowest") || is_named(use, "highest"))
    return encode_limit(use->encoder, use->types.items[0], is_named(use, "highest"));
  if (is_named(use, "big_from_halves")) {
    Term *unit = term_integer(logic, (__int128)1 << 64);
    return term_add(logic, term_arithmetic(logic, TERM_MULTIPLY, given[0], unit), given[1]);
  }
  if (is_named(use, "big_to_scalar"))
    return encode_convert(use->encoder, given[0], use->types.items[0], INSIDE);
  return use->types.count > 0 ? type_intrinsic(use) : NULL;
}

static Term *big_method(const Use *use) {
  static const char *const NAMES[OPERATOR_NOT + 1] = {
      [OPERATOR_ADD] = "add",    [OPERATOR_SUBTRACT] = "sub",  [OPERATOR_MULTIPLY] = "mul",
      [OPERATOR_DIVIDE] = "div", [OPERATOR_REMAINDER] = "rem", [OPERATOR_NEGATE] = "neg"};
  Logic *logic = use->logic;
  Terms operands = {use->arguments, use->argument_count, 0};
  for (Operator op = 0; op <= OPERATOR_NOT; op++) {
    if (NAMES[op] && is_named(use, NAMES[op]))
      return encode_arithmetic(use->encoder, op, logic->integer, operands, INSIDE);
  }
  if (is_named(use, "convert")) return operands.items[0];
  if (is_named(use, "eq")) return term_equal(logic, operands.items[0], operands.items[1]);
  if (is_named(use, "cmp"))
    return encode_derived_order(use->encoder, logic->integer, operands, INSIDE);
  if (!is_named(use, "abs")) return NULL;
  Term *zero = term_integer(logic, 0);
  return term_if(logic, term_less(logic, operands.items[0], zero),
                 term_subtract(logic, zero, operands.items[0]), operands.items[0]);
}

// It follows `<` where that decides. The sign of a NaN is not in the solver's floats.
static Term *float_order(Encoder *encoder, Term *left, Term *right) {
  enum { LESS, EQUAL, GREATER };
  Logic *logic = encoder->logic;
  LogicType *type = logic_type_prelude(logic, "Ordering", NO_LOGIC_TYPES);
  Term *is_same = term_and(logic, term_equal(logic, left, right),
                           theory_float(logic, "fp.eq", logic->boolean, TERMS(left, right)));
  Term *order = term_if(logic, is_same, term_construct(logic, type, EQUAL, NO_TERMS),
                        encode_unknown(encoder, type, "order", NULL));
  order = term_if(logic, theory_float(logic, "fp.gt", logic->boolean, TERMS(left, right)),
                  term_construct(logic, type, GREATER, NO_TERMS), order);
  return term_if(logic, theory_float(logic, "fp.lt", logic->boolean, TERMS(left, right)),
                 term_construct(logic, type, LESS, NO_TERMS), order);
}

static Term *built_in_method(Encoder *encoder, const Call *call) {
  const Function *method = call->target.function;
  LogicType *self = call->target.types.items[0];
  Operator op = OPERATOR_ADD;
  if (target_is(method, "Eq", "eq"))
    return encode_derived_equal(encoder, self, call->arguments, INSIDE);
  if (target_is(method, "Ord", "cmp") && self->sort_kind == SORT_FLOAT)
    return float_order(encoder, call->arguments.items[0], call->arguments.items[1]);
  if (target_is(method, "Ord", "cmp"))
    return encode_derived_order(encoder, self, call->arguments, INSIDE);
  if (target_operator(method, &op))
    return encode_arithmetic(encoder, op, self, call->arguments, INSIDE);
  return NULL;
}

static Term *panic(Encoder *encoder) {
  const Mode *mode = &encoder->mode;
  const char *name = mode->library_name ? mode->library_name : "this";
  const char *format = mode->raises == CHECK_UNWRAP ? "`%s` finds a value" : "`%s` does not panic";
  if (strcmp(name, "panic") == 0 || strcmp(name, "unreachable") == 0 || strcmp(name, "todo") == 0)
    format = "this `%s` is never reached";
  encode_check(encoder, mode->raises, INSIDE, term_bool(encoder->logic, false),
               arena_format(encoder->arena, format, name));
  encoder->state.route = NULL;
  return term_unit(encoder->logic);
}

Term *encode_primitive(Encoder *encoder, Call *call) {
  const Function *function = call->target.function;
  Logic *logic = encoder->logic;
  if (!target_is_library(function) || call->target.kind == TARGET_ABSTRACT) return NULL;
  if (call->target.kind == TARGET_BUILT_IN) return built_in_method(encoder, call);
  if (function->result->kind == TYPE_NEVER) return panic(encoder);
  Use use = {encoder,
             logic,
             function->name,
             call->target.types,
             call->arguments.items,
             call->arguments.count};
  if (!function->owner) return top_level(&use);
  if (target_is(function, "BigInt", function->name)) return big_method(&use);
  if (target_is(function, "Array", "eq")) {
    LogicType *array = logic_type_named(logic, function->owner, use.types);
    return encode_derived_equal(encoder, array, call->arguments, INSIDE);
  }
  bool counts = target_is(function, "Array", "count") &&
                logic_type_equality(logic, use.types.items[0]) != EQUALITY_OTHER;
  return counts ? theory_array(logic, "count", call->arguments) : NULL;
}
