// encode_pattern.c: the condition under which a pattern matches, and the values of its variables.
#include "verify/encode/encoder.h"

static Term *match(Encoder *encoder, const Pattern *pattern, Term *value);

static Term *match_fields(Encoder *encoder, const Pattern *pattern, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  bool is_object = type->sort_kind == SORT_REFERENCE;
  Term *matches = is_object ? term_bool(logic, true) : term_test(logic, value, pattern->variant);
  VEC_EACH (i, pattern->children) {
    Term *field = is_object
                      ? theory_read(logic, encoder->state.slots.items[graph_heap_of(type->decl)],
                                    (HeapField){type, i}, value)
                      : term_select(logic, value, pattern->variant, i);
    matches = term_and(logic, matches, match(encoder, pattern->children.items[i], field));
  }
  return matches;
}

static Term *match_array(Encoder *encoder, const Pattern *pattern, Term *array) {
  Logic *logic = encoder->logic;
  Term *length = theory_length(logic, array);
  uint32_t count = pattern->children.count;
  Term *matches = pattern->has_rest ? term_at_most(logic, term_integer(logic, count - 1), length)
                                    : term_equal(logic, length, term_integer(logic, count));
  VEC_EACH (i, pattern->children) {
    Term *from_start = term_integer(logic, i);
    Term *from_end = term_offset(logic, length, (__int128)i - count);
    Term *part = NULL;
    if (pattern->has_rest && i == pattern->rest_index) {
      part =
          theory_array(logic, "slice", TERMS(array, from_start, term_offset(logic, from_end, 1)));
    } else {
      bool is_after_rest = pattern->has_rest && i > pattern->rest_index;
      part = theory_get(logic, array, is_after_rest ? from_end : from_start);
    }
    matches = term_and(logic, matches, match(encoder, pattern->children.items[i], part));
  }
  return matches;
}

typedef struct {
  Arena *arena;
  LocalVec locals;
} Listing;

static void list_local(void *context, Local *local) {
  Listing *listing = context;
  VEC_PUSH(listing->arena, &listing->locals, local);
}

static LocalVec locals_of(const Encoder *encoder, const Pattern *pattern) {
  Listing listing = {.arena = encoder->arena};
  walk_pattern_locals(pattern, list_local, &listing);
  return listing.locals;
}

static bool exclude_each_other(const Pattern *first, const Pattern *second) {
  if (first->kind != second->kind) return false;
  if (first->kind == PATTERN_RANGE) return first->high < second->low || second->high < first->low;
  if (first->kind != PATTERN_VARIANT && first->kind != PATTERN_TUPLE) return false;
  if (first->variant != second->variant) return true;
  VEC_EACH (i, first->children) {
    if (exclude_each_other(first->children.items[i], second->children.items[i])) return true;
  }
  return false;
}

bool encode_may_match_twice(const Pattern *pattern) {
  VEC_EACH (i, pattern->children) {
    if (encode_may_match_twice(pattern->children.items[i])) return true;
    for (uint32_t k = 0; k < i && pattern->kind == PATTERN_OR; k++) {
      if (!exclude_each_other(pattern->children.items[k], pattern->children.items[i])) return true;
    }
  }
  return false;
}

// From the last alternative back, so that the first to match gives the variables their values. A
// guard that fails may be tried again, so under one they may come from any that matches.
static Term *match_alternatives(Encoder *encoder, const Pattern *pattern, Term *value) {
  Logic *logic = encoder->logic;
  LocalVec locals = locals_of(encoder, pattern);
  Term *matches = match(encoder, VEC_LAST(pattern->children), value);
  for (uint32_t i = pattern->children.count - 1; i-- > 0;) {
    Terms later = {0};
    VEC_EACH (k, locals) VEC_PUSH(encoder->arena, &later, encode_peek(encoder, locals.items[k]));
    Term *is_this = match(encoder, pattern->children.items[i], value);
    Term *is_taken = is_this;
    if (encoder->retries_alternatives && locals.count > 0) {
      Term *is_chosen = encode_unknown(encoder, logic->boolean, "alternative", NULL);
      is_taken = term_and(logic, is_this, term_or(logic, is_chosen, term_not(logic, matches)));
    }
    VEC_EACH (k, later) {
      Term *here = encode_peek(encoder, locals.items[k]);
      encode_bind_value(encoder, locals.items[k], term_if(logic, is_taken, here, later.items[k]));
    }
    matches = term_or(logic, is_this, matches);
  }
  return matches;
}

static Term *match_range(Encoder *encoder, const Pattern *pattern, Term *value) {
  Logic *logic = encoder->logic;
  if (value->type->sort_kind == SORT_BOOL) {
    if (pattern->low != pattern->high) return term_bool(logic, true);
    return pattern->low ? value : term_not(logic, value);
  }
  Term *low = term_integer(logic, pattern->low);
  if (pattern->low == pattern->high) return term_equal(logic, value, low);
  return term_and(logic, term_at_most(logic, low, value),
                  term_at_most(logic, value, term_integer(logic, pattern->high)));
}

static Term *compare_with(Encoder *encoder, Operator op, const Pattern *pattern, Term *value,
                          const Expr *other) {
  if (!other) return term_bool(encoder->logic, true);
  return encode_compare(encoder, op, encode_type(encoder, pattern->type),
                        TERMS(value, encode_expr(encoder, other)), pattern->span);
}

static Term *match(Encoder *encoder, const Pattern *pattern, Term *value) {
  Logic *logic = encoder->logic;
  if (pattern->kind == PATTERN_WILDCARD) return term_bool(logic, true);
  LogicType *type = encode_type(encoder, pattern->type);
  value = encode_expect(encoder, type, value);
  switch (pattern->kind) {
  case PATTERN_WILDCARD:
  case PATTERN_BIND:
    encode_bind_value(encoder, pattern->local, value);
    return pattern->children.count ? match(encoder, pattern->children.items[0], value)
                                   : term_bool(logic, true);
  case PATTERN_RANGE: return match_range(encoder, pattern, value);
  case PATTERN_EQUAL: return compare_with(encoder, OPERATOR_EQUAL, pattern, value, pattern->value);
  case PATTERN_BETWEEN: {
    Operator below = pattern->is_inclusive ? OPERATOR_LESS_EQUAL : OPERATOR_LESS;
    Term *above = compare_with(encoder, OPERATOR_GREATER_EQUAL, pattern, value, pattern->value);
    return term_and(logic, above,
                    compare_with(encoder, below, pattern, value, pattern->high_value));
  }
  case PATTERN_TUPLE:
  case PATTERN_VARIANT: return match_fields(encoder, pattern, type, value);
  case PATTERN_ARRAY: return match_array(encoder, pattern, value);
  case PATTERN_OR: return match_alternatives(encoder, pattern, value);
  }
  UNREACHABLE("corrupt pattern kind");
}

// A comparison inside a pattern may see a part that the value lacks, so it must leave no facts.
static bool compares(const Pattern *pattern) {
  VEC_EACH (i, pattern->children) {
    if (compares(pattern->children.items[i])) return true;
  }
  return pattern->kind == PATTERN_EQUAL || pattern->kind == PATTERN_BETWEEN;
}

Term *encode_pattern(Encoder *encoder, const Pattern *pattern, Term *value) {
  Term *matches = NULL;
  if (compares(pattern)) {
    State before = encode_detour(encoder);
    matches = match(encoder, pattern, value);
    encoder->state = before;
  } else {
    matches = match(encoder, pattern, value);
  }
  LocalVec locals = locals_of(encoder, pattern);
  VEC_EACH (i, locals) {
    const Local *local = locals.items[i];
    if (local->is_mutable) encode_bind(encoder, local, encode_peek(encoder, local));
  }
  return matches;
}

Term *encode_gather(Encoder *encoder, const Pattern *pattern, Term *value) {
  if (pattern->kind == PATTERN_BIND) {
    Expr use = {.kind = EXPR_LOCAL, .span = pattern->span, .local = pattern->local};
    return encode_read_local(encoder, &use);
  }
  bool has_parts = pattern->kind == PATTERN_TUPLE || pattern->kind == PATTERN_VARIANT;
  if (!has_parts || value->type->sort_kind != SORT_DATA) return value;
  if (logic_type_variant_count(value->type) != 1 && !walk_pattern_binds(pattern)) return value;
  Terms fields = {0};
  VEC_EACH (i, pattern->children) {
    Term *field = term_select(encoder->logic, value, pattern->variant, i);
    VEC_PUSH(encoder->arena, &fields, encode_gather(encoder, pattern->children.items[i], field));
  }
  Term *gathered = term_construct(encoder->logic, value->type, pattern->variant, fields);
  encode_claim_invariants(encoder, encode_type(encoder, pattern->type), gathered, pattern->span,
                          "when the element is put back");
  return gathered;
}
