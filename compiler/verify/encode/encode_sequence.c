// encode_sequence.c: iterators whose length and items are known without running them.
#include "verify/encode/encoder.h"

enum { OPTION_SOME = 1 };

typedef enum {
  SEQUENCE_ARRAY,
  SEQUENCE_RANGE,
  SEQUENCE_ENTRIES,
  SEQUENCE_KEYS,
  SEQUENCE_VALUES,
  SEQUENCE_REVERSED,
  SEQUENCE_NUMBERED,
  SEQUENCE_PAIRED,
  SEQUENCE_TAKEN,
  SEQUENCE_SKIPPED,
  SEQUENCE_STEPPED,
  SEQUENCE_WINDOWS,
} SequenceKind;

struct Sequence {
  SequenceKind kind;
  Term *length;
  Term *source;    // the array, the map, or the start of the range
  LogicType *type; // of the map
  bool is_lawful;  // its keys are found again by `==`
  Term *count;     // the argument of `take`, `skip`, `step_by` or `windows`
  const Sequence *first, *second;
};

static bool is_range(const Encoder *encoder, const LogicType *type) {
  bool is_either = logic_type_is_prelude(encoder->logic, type, "Range") ||
                   logic_type_is_prelude(encoder->logic, type, "RangeInclusive");
  if (!is_either) return false;
  const LogicType *bound = type->arguments.items[0];
  return logic_type_has_limits(bound) && bound->decl->scalar != SCALAR_CHAR;
}

static bool is_collection(const Encoder *encoder, const LogicType *type) {
  return type->sort_kind == SORT_ARRAY || is_range(encoder, type) ||
         logic_type_is_prelude(encoder->logic, type, "Map") ||
         logic_type_is_prelude(encoder->logic, type, "Set");
}

static bool calls(const Expr *expr, const char *owner, const char *name) {
  return expr->kind == EXPR_CALL && target_is(expr->call.callee.function, owner, name);
}

static bool calls_iter(const Expr *expr) {
  return calls(expr, "Array", "iter") || calls(expr, "Map", "iter") || calls(expr, "Set", "iter") ||
         calls(expr, "Iterator", "iter");
}

static bool selects(const Expr *expr) {
  return calls(expr, "Iterator", "take") || calls(expr, "Iterator", "skip") ||
         calls(expr, "Iterator", "step_by");
}

static const Expr *operand(const Expr *call, uint32_t position) {
  return call->call.arguments.items[position].value;
}

bool encode_is_sequence(const Encoder *encoder, const Expr *source) {
  if (is_collection(encoder, encode_type(encoder, source->type))) return true;
  if (calls(source, "Map", "keys") || calls(source, "Map", "values") ||
      calls(source, "String", "bytes") || calls(source, "Array", "windows")) {
    return true;
  }
  if (calls(source, "Iterator", "zip") && !encode_is_sequence(encoder, operand(source, 1)))
    return false;
  bool adapts = calls_iter(source) || selects(source) || calls(source, "Iterator", "zip") ||
                calls(source, "Iterator", "enumerate") ||
                calls(source, "DoubleEndedIterator", "rev");
  return adapts && encode_is_sequence(encoder, operand(source, 0));
}

static Sequence of_map(Encoder *encoder, SequenceKind kind, LogicType *type, Term *map, Span span) {
  Logic *logic = encoder->logic;
  Term *length = encode_invoke_on(encoder, target_method(logic, type, "len"), TERMS(map), span);
  return (Sequence){kind, length, map, type,
                    .is_lawful = logic_type_is_lawful(logic, type->arguments.items[0])};
}

static Term *lesser(Logic *logic, Term *left, Term *right) {
  return term_if(logic, term_less(logic, right, left), right, left);
}

static Term *not_negative(Logic *logic, Term *value) {
  Term *zero = term_integer(logic, 0);
  return term_if(logic, term_less(logic, value, zero), zero, value);
}

static Sequence of_range(Logic *logic, const LogicType *type, Term *range) {
  Term *zero = term_integer(logic, 0);
  Term *start = term_select(logic, range, 0, 0);
  Term *length = term_subtract(logic, term_select(logic, range, 0, 1), start);
  if (logic_type_is_prelude(logic, type, "RangeInclusive"))
    length = term_if(logic, term_select(logic, range, 0, 2), zero, term_offset(logic, length, 1));
  return (Sequence){.kind = SEQUENCE_RANGE, .length = not_negative(logic, length), .source = start};
}

static Sequence of_value(Encoder *encoder, const Expr *source, SequenceKind map_kind) {
  Logic *logic = encoder->logic;
  LogicType *type = encode_type(encoder, source->type);
  Term *value = encode_expr(encoder, source);
  if (is_range(encoder, type)) return of_range(logic, type, value);
  // A set and a string each wrap their one field.
  if (logic_type_is_prelude(logic, type, "Set") || logic_type_is_prelude(logic, type, "String")) {
    type = logic_type_fields(logic, type, 0).items[0];
    value = term_select(logic, value, 0, 0);
    map_kind = SEQUENCE_KEYS;
  }
  if (type->sort_kind != SORT_ARRAY) return of_map(encoder, map_kind, type, value, source->span);
  return (Sequence){.kind = SEQUENCE_ARRAY, .length = theory_length(logic, value), .source = value};
}

// That each range in it has a length that fits in an `Int`.
static Term *is_short(Logic *logic, const Sequence *sequence) {
  if (!sequence) return term_bool(logic, true);
  if (sequence->kind == SEQUENCE_RANGE)
    return term_at_most(logic, sequence->length, term_integer(logic, INT64_MAX));
  return term_and(logic, is_short(logic, sequence->first), is_short(logic, sequence->second));
}

// The check stands in the library, and is reported at the program's call.
static void check_call(Encoder *encoder, const Expr *call, Term *holds, bool fails_at_once) {
  Mode mode = encoder->mode;
  if (!mode.blame.source) encoder->mode.blame = call->span;
  const char *claim =
      arena_format(encoder->arena, "`%s` does not panic", call->call.callee.function->name);
  if (fails_at_once) {
    encode_check(encoder, CHECK_PANIC, (Span){0}, holds, claim);
  } else {
    encode_ask(encoder, &(Demand){.kind = CHECK_PANIC, .claim = claim}, holds);
  }
  encoder->mode = mode;
}

// To find its last item, an adapter asks for the length of what it adapts. It may never be
// asked for an item, so getting past it shows nothing.
static void check_reversal(Encoder *encoder, const Expr *call, const Sequence *sequence) {
  while (sequence->kind == SEQUENCE_REVERSED) sequence = sequence->first;
  Term *fits = is_short(encoder->logic, sequence);
  if (sequence->kind != SEQUENCE_RANGE && !term_is_true(fits))
    check_call(encoder, call, fits, false);
}

static Sequence of_selection(Encoder *encoder, const Expr *call, const Sequence *first) {
  Logic *logic = encoder->logic;
  bool steps = calls(call, "Iterator", "step_by");
  Term *least = term_integer(logic, steps || calls(call, "Array", "windows") ? 1 : 0);
  Term *count = encode_as(encoder, operand(call, 1), logic->index);
  check_call(encoder, call, term_at_most(logic, least, count), true);
  Sequence sequence = {.count = count, .first = first};
  Term *rest = term_subtract(logic, first->length, count);
  if (steps) {
    Term *padded = term_offset(logic, term_add(logic, first->length, count), -1);
    sequence.kind = SEQUENCE_STEPPED;
    sequence.length = term_arithmetic(logic, TERM_QUOTIENT, padded, count);
  } else if (calls(call, "Iterator", "take")) {
    sequence.kind = SEQUENCE_TAKEN;
    sequence.length = lesser(logic, first->length, count);
  } else if (calls(call, "Iterator", "skip")) {
    sequence.kind = SEQUENCE_SKIPPED;
    sequence.length = not_negative(logic, rest);
  } else {
    sequence.kind = SEQUENCE_WINDOWS;
    sequence.length = not_negative(logic, term_offset(logic, rest, 1));
  }
  return sequence;
}

static Sequence build(Encoder *encoder, const Expr *source) {
  Logic *logic = encoder->logic;
  if (is_collection(encoder, encode_type(encoder, source->type)))
    return of_value(encoder, source, SEQUENCE_ENTRIES);
  const Expr *receiver = operand(source, 0);
  if (calls(source, "Map", "values")) return of_value(encoder, receiver, SEQUENCE_VALUES);
  if (calls(source, "Map", "keys") || calls(source, "String", "bytes"))
    return of_value(encoder, receiver, SEQUENCE_KEYS);
  const Sequence *first = encode_sequence(encoder, receiver);
  if (calls_iter(source)) return *first;
  if (selects(source) || calls(source, "Array", "windows"))
    return of_selection(encoder, source, first);
  if (calls(source, "DoubleEndedIterator", "rev")) check_reversal(encoder, source, first);
  Sequence sequence = {.kind = SEQUENCE_REVERSED, .length = first->length, .first = first};
  if (calls(source, "Iterator", "enumerate")) sequence.kind = SEQUENCE_NUMBERED;
  if (calls(source, "Iterator", "zip")) {
    sequence.kind = SEQUENCE_PAIRED;
    sequence.second = encode_sequence(encoder, operand(source, 1));
    sequence.length = lesser(logic, first->length, sequence.second->length);
  }
  return sequence;
}

Sequence *encode_sequence(Encoder *encoder, const Expr *source) {
  Sequence sequence = build(encoder, source);
  return arena_copy(encoder->arena, &sequence, sizeof sequence);
}

Term *encode_sequence_length(const Sequence *sequence) { return sequence->length; }

LogicType *encode_sequence_key_type(const Sequence *sequence) {
  return sequence->is_lawful ? sequence->type->arguments.items[0] : NULL;
}

static Term *map_item(Logic *logic, const Sequence *sequence, Term *key, Term *value) {
  if (sequence->kind != SEQUENCE_ENTRIES) return sequence->kind == SEQUENCE_KEYS ? key : value;
  return term_construct(logic, logic_type_tuple(logic, sequence->type->arguments), 0,
                        TERMS(key, value));
}

Term *encode_sequence_item_at_key(Encoder *encoder, const Sequence *sequence, Term *key,
                                  Term **is_present) {
  Logic *logic = encoder->logic;
  Term *found = encode_application(encoder, target_method(logic, sequence->type, "get"),
                                   TERMS(sequence->source, key));
  *is_present = term_test(logic, found, OPTION_SOME);
  return map_item(logic, sequence, key, term_select(logic, found, OPTION_SOME, 0));
}

static Term *entry_at(Encoder *encoder, const Sequence *sequence, Term *position) {
  Logic *logic = encoder->logic;
  LogicType **types = sequence->type->arguments.items;
  Terms where = TERMS(sequence->source, position);
  Term *key = theory_uninterpreted(logic, "key_at", types[0], where);
  encode_assume_like(encoder, types[0], key, sequence->type, sequence->source);
  if (!sequence->is_lawful) {
    Term *value = theory_uninterpreted(logic, "value_at", types[1], where);
    encode_assume_like(encoder, types[1], value, sequence->type, sequence->source);
    return map_item(logic, sequence, key, value);
  }
  Term *is_present = NULL;
  Term *item = encode_sequence_item_at_key(encoder, sequence, key, &is_present);
  encode_assume(encoder, is_present);
  return item;
}

// The solver would need products of unknowns to see that a step stays inside.
static Term *stepped_position(Encoder *encoder, const Sequence *sequence, Term *position) {
  Logic *logic = encoder->logic;
  Term *zero = term_integer(logic, 0);
  Term *stepped = term_arithmetic(logic, TERM_MULTIPLY, position, sequence->count);
  Term *is_item = term_and(logic, term_less(logic, zero, sequence->count),
                           term_within(logic, zero, position, sequence->length));
  Term *is_inside = term_within(logic, position, stepped, sequence->first->length);
  encode_assume(encoder, term_implies(logic, is_item, is_inside));
  return stepped;
}

// After a `skip`, a long range can carry the number past the limit, where it wraps.
static Term *number_at(Logic *logic, const Sequence *sequence, Term *position) {
  return term_if(logic, is_short(logic, sequence), position,
                 term_wrap(logic, logic->index, position));
}

Term *encode_sequence_item(Encoder *encoder, const Sequence *sequence, Term *position,
                           LogicType *type) {
  Logic *logic = encoder->logic;
  LogicType **parts = type->arguments.items;
  switch (sequence->kind) {
  case SEQUENCE_ARRAY: return theory_get(logic, sequence->source, position);
  case SEQUENCE_RANGE: return term_add(logic, sequence->source, position);
  case SEQUENCE_ENTRIES:
  case SEQUENCE_KEYS:
  case SEQUENCE_VALUES: return entry_at(encoder, sequence, position);
  case SEQUENCE_REVERSED:
    position = term_subtract(logic, term_offset(logic, sequence->length, -1), position);
    return encode_sequence_item(encoder, sequence->first, position, type);
  case SEQUENCE_NUMBERED:
    return term_construct(
        logic, type, 0,
        TERMS(number_at(logic, sequence, position),
              encode_sequence_item(encoder, sequence->first, position, parts[1])));
  case SEQUENCE_PAIRED:
    return term_construct(
        logic, type, 0,
        TERMS(encode_sequence_item(encoder, sequence->first, position, parts[0]),
              encode_sequence_item(encoder, sequence->second, position, parts[1])));
  case SEQUENCE_TAKEN: return encode_sequence_item(encoder, sequence->first, position, type);
  case SEQUENCE_SKIPPED:
    position = term_add(logic, position, sequence->count);
    return encode_sequence_item(encoder, sequence->first, position, type);
  case SEQUENCE_STEPPED:
    position = stepped_position(encoder, sequence, position);
    return encode_sequence_item(encoder, sequence->first, position, type);
  case SEQUENCE_WINDOWS:
    return theory_array(
        logic, "slice",
        TERMS(sequence->first->source, position, term_add(logic, position, sequence->count)));
  }
  UNREACHABLE("corrupt sequence kind");
}
