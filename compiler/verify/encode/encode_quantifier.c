// encode_quantifier.c: `forall` and `exists`, over ranges, collections and types.
#include "verify/encode/encoder.h"

// A quantifier is read either as a term, or for one choice of fresh values.
typedef struct {
  Encoder *encoder;
  bool is_term;
  Term *within; // that the variables so far are in their ranges
  bool is_inexact;
} Binding;

Term *encode_bound_variable(Encoder *encoder, LogicType *type) {
  uint32_t index = encoder->bound.count;
  if (index >= TERM_MAX_VARIABLES) {
    encode_give_up(encoder, "it needs too many bound variables at once");
    index = TERM_MAX_VARIABLES - 1;
  }
  Term *variable = term_variable(encoder->logic, type, index);
  VEC_PUSH(encoder->arena, &encoder->bound, variable);
  return variable;
}

Term *encode_any_of_variant(Encoder *encoder, LogicType *type, uint32_t variant) {
  LogicTypes types = logic_type_fields(encoder->logic, type, variant);
  Terms fields = {0};
  VEC_EACH (i, types)
    VEC_PUSH(encoder->arena, &fields, encode_bound_variable(encoder, types.items[i]));
  return term_construct(encoder->logic, type, variant, fields);
}

// `traits` are those of its bounds.
static Term *new_variable(const Binding *binding, const Binder *binder, LogicType *type,
                          uint32_t traits) {
  if (binding->is_term) return encode_bound_variable(binding->encoder, type);
  const char *name = binder->pattern->kind == PATTERN_BIND ? binder->pattern->local->name : "item";
  LogicSymbol shape = {
      .name = name, .result = type, .may_pass_limits = traits & TERM_MAY_PASS_LIMITS};
  return encode_unknown_shaped(binding->encoder, shape);
}

static void restrict_to(Binding *binding, Term *condition) {
  binding->within = term_and(binding->encoder->logic, binding->within, condition);
  if (!binding->is_term) encode_narrow(binding->encoder, condition);
}

static Term *bind_in_range(Binding *binding, const Binder *binder, LogicType *type) {
  Encoder *encoder = binding->encoder;
  Logic *logic = encoder->logic;
  Term *low = encode_as(encoder, binder->low, type);
  Term *end =
      binder->high ? encode_as(encoder, binder->high, type) : encode_limit(encoder, type, true);
  Term *variable = new_variable(binding, binder, type, low->traits | end->traits);
  bool has_end = binder->is_inclusive || !binder->high;
  restrict_to(binding, term_and(logic, term_at_most(logic, low, variable),
                                has_end ? term_at_most(logic, variable, end)
                                        : term_less(logic, variable, end)));
  return variable;
}

static Term *any_item(Encoder *encoder, const Binder *binder, LogicType *type, Term *source) {
  Term *item = encode_havoc(encoder, type, "item", NULL);
  if (graph_expr_deeds(encoder->graph, binder->next, encoder->frame->types) & DOES_GROW)
    return item;
  Term *is_valid = encode_valid(encoder, encode_type(encoder, binder->start->type), source);
  encode_assume(encoder, term_implies(encoder->logic, is_valid, encode_valid(encoder, type, item)));
  return item;
}

static Term *bind_in_collection(Binding *binding, const Binder *binder, LogicType *type) {
  Encoder *encoder = binding->encoder;
  Logic *logic = encoder->logic;
  if (!encode_is_sequence(encoder, binder->start)) {
    binding->is_inexact = true;
    Term *source = encode_expr(encoder, binder->start);
    encode_bind(encoder, binder->iterator, source);
    // There may be no item, so only a detour can take one to exist.
    if (binding->is_term) return encode_bound_variable(encoder, type);
    encode_expr(encoder, binder->next);
    return any_item(encoder, binder, type, source);
  }
  const Sequence *sequence = encode_sequence(encoder, binder->start);
  Term *length = encode_sequence_length(sequence);
  LogicType *key_type = encode_sequence_key_type(sequence);
  if (key_type) {
    Term *key = new_variable(binding, binder, key_type, length->traits);
    Term *is_present = NULL;
    Term *item = encode_sequence_item_at_key(encoder, sequence, key, &is_present);
    restrict_to(binding, term_and(logic, encode_well_formed(encoder, key_type, key), is_present));
    return item;
  }
  Term *position = new_variable(binding, binder, logic->integer, length->traits);
  restrict_to(binding, term_within(logic, term_integer(logic, 0), position, length));
  return encode_sequence_item(encoder, sequence, position, type);
}

static bool is_reference(Logic *logic, const LogicType *type) {
  (void)logic;
  return type->sort_kind == SORT_REFERENCE;
}

static void bind_all(Binding *binding, const Expr *quantifier) {
  Encoder *encoder = binding->encoder;
  for (uint32_t i = 0; i < quantifier->quantifier.binders.count && encode_is_live(encoder); i++) {
    const Binder *binder = &quantifier->quantifier.binders.items[i];
    LogicType *type =
        logic_type_of(encoder->logic, binder->pattern->type, encoder->frame->binder_types);
    Term *item = NULL;
    if (binder->low) {
      item = bind_in_range(binding, binder, type);
    } else if (binder->iterator) {
      item = bind_in_collection(binding, binder, type);
    } else {
      // Which objects there are changes as the program runs.
      binding->is_inexact |= logic_type_holds(encoder->logic, type, is_reference);
      // A program speaks of the values that a run could hold, and the library of ghost ones too.
      bool is_unlimited = quantifier->span.source->is_std;
      item = new_variable(binding, binder, type, is_unlimited ? TERM_MAY_PASS_LIMITS : 0);
      restrict_to(binding, (is_unlimited ? encode_well_formed : encode_valid)(encoder, type, item));
    }
    if (encode_is_live(encoder))
      restrict_to(binding, encode_pattern(encoder, binder->pattern, item));
  }
}

void encode_enter_quantifier(Encoder *encoder, const Expr *expr) {
  bind_all(&(Binding){encoder, .within = term_bool(encoder->logic, true)}, expr);
}

static void check_inside(Encoder *encoder, const Expr *expr) {
  State before = encode_detour(encoder);
  encode_enter_quantifier(encoder, expr);
  encode_expr(encoder, expr->quantifier.body);
  encoder->state = before;
}

static Term *quantified_term(Encoder *encoder, const Expr *expr) {
  Logic *logic = encoder->logic;
  uint32_t outer = encoder->bound.count;
  Binding binding = {encoder, .is_term = true, .within = term_bool(logic, true)};
  bind_all(&binding, expr);
  Term *body = encode_as(encoder, expr->quantifier.body, logic->boolean);
  Terms variables = {encoder->bound.items + outer, encoder->bound.count - outer, 0};
  encoder->bound.count = outer;
  if (binding.is_inexact) {
    return encode_unknown(encoder, logic->boolean, "quantifier",
                          "a quantifier is understood only over ranges, arrays, maps, sets, and "
                          "types with no objects in them");
  }
  if (!expr->quantifier.is_forall)
    return term_exists(logic, variables, term_and(logic, binding.within, body));
  return term_forall(logic, variables, term_implies(logic, binding.within, body), NO_TERMS);
}

Term *encode_quantifier(Encoder *encoder, const Expr *expr) {
  // Outside a contract, the search is code like any other.
  if (encode_may_change(encoder, expr))
    encode_give_up(encoder, "a quantifier in it may change something");
  if (encode_proves(encoder)) check_inside(encoder, expr);
  Mode mode = encoder->mode;
  State before = encode_save(encoder);
  encoder->mode.checks = CHECKS_IGNORE;
  Term *term = quantified_term(encoder, expr);
  encoder->state = before;
  encoder->mode = mode;
  return term;
}
