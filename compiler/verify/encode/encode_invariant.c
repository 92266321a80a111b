// encode_invariant.c: where a type's invariant is due, and where it may be assumed.
//
// A struct's own methods may break it in a variable, and it is due before that value is used whole.
// A class's methods may break it in `self`, and it is due before any other code can look.
#include "verify/encode/encoder.h"

bool encode_has_invariants(const LogicType *type) {
  return type->decl && type->decl->invariants.count > 0 && !type->decl->span.source->is_std;
}

static Frame *invariant_frame(Encoder *encoder, LogicType *type, uint32_t clause, Term *value) {
  const Function *invariant = type->decl->invariants.items[clause];
  Target target = target_resolve(encoder->logic, invariant, type->arguments);
  return encode_contract_frame(encoder, target, TERMS(value));
}

Term *encode_invariant(Encoder *encoder, LogicType *type, uint32_t clause, Term *value) {
  Frame *outer = encoder->frame;
  encoder->frame = invariant_frame(encoder, type, clause, value);
  Term *holds = encode_term(encoder, encoder->frame->function->body);
  encoder->frame = outer;
  return holds;
}

void encode_claim_invariant(Encoder *encoder, LogicType *type, uint32_t clause, Term *value,
                            Demand when) {
  Frame *outer = encoder->frame;
  encoder->frame = invariant_frame(encoder, type, clause, value);
  const Expr *claim = encoder->frame->function->body;
  when.kind = CHECK_INVARIANT;
  when.span = claim->span;
  when.claim = arena_format(encoder->arena, "the invariant of `%s` holds", type->decl->name);
  encode_claim(encoder, claim, when, CHECKS_IGNORE);
  encoder->frame = outer;
}

void encode_claim_invariants(Encoder *encoder, LogicType *type, Term *value, Span due_at,
                             const char *situation) {
  if (!encode_has_invariants(type) || encoder->mode.checks == CHECKS_IGNORE) return;
  VEC_EACH (i, type->decl->invariants)
    encode_claim_invariant(encoder, type, i, value,
                           (Demand){.due_at = due_at, .situation = situation});
}

static bool fields_reach_heap(Logic *logic, const LogicType *type) {
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    LogicTypes fields = logic_type_fields(logic, type, variant);
    VEC_EACH (i, fields) {
      if (logic_type_reaches_heap(logic, fields.items[i])) return true;
    }
  }
  return false;
}

// Another object may change with nobody to check the clause, as in a helper's promise action.
Term *encode_known_invariant(Encoder *encoder, LogicType *type, uint32_t clause, Term *value) {
  const Expr *claim = type->decl->invariants.items[clause]->body;
  Deeds deeds = graph_expr_deeds(encoder->graph, claim, type->arguments);
  Deeds own = type->sort_kind == SORT_REFERENCE ? graph_reads(graph_heap_of(type->decl)) : 0;
  if (!fields_reach_heap(encoder->logic, type)) deeds &= ~DOES_TOUCH_HEAP;
  if (deeds & (DOES_TOUCH_HEAP | DOES_VARY) & ~own) return term_bool(encoder->logic, true);
  return encode_invariant(encoder, type, clause, value);
}

void encode_assume_invariants(Encoder *encoder, LogicType *type, Term *value) {
  VEC_EACH (i, type->decl->invariants)
    encode_assume(encoder, encode_known_invariant(encoder, type, i, value));
}

bool encode_is_open(Encoder *encoder, const Local *local) {
  const Function *function = encoder->frame->function;
  LogicType *type = encode_type(encoder, local->type);
  if (!function || type->sort_kind != SORT_DATA || !encode_has_invariants(type)) return false;
  if (local->is_mutable && function->owner == type->decl) return true;
  return graph_serves_invariant(encoder->graph, function, type->decl);
}

Term *encode_read_local(Encoder *encoder, const Expr *use) {
  Term *value = encode_peek(encoder, use->local);
  if (encode_proves(encoder) && encode_is_open(encoder, use->local) &&
      !table_get_pointer(&encoder->whole_values, value)) {
    encode_claim_invariants(encoder, encode_type(encoder, use->local->type), value, use->span,
                            "when the value is used as a whole");
  }
  return value;
}

void encode_close_parameter(Encoder *encoder, const Local *parameter, Span end) {
  if (!parameter->is_inout || !encode_is_live(encoder) || !encode_is_open(encoder, parameter))
    return;
  Term *value = encode_peek(encoder, parameter);
  if (table_get_pointer(&encoder->whole_values, value)) return;
  encode_claim_invariants(encoder, encode_type(encoder, parameter->type), value, end,
                          "when this returns");
}

typedef struct {
  const Local *self;
  bool looks_elsewhere;
} Reach;

static void find_other_reads(void *context, Expr *expr) {
  Reach *reach = context;
  if (walk_is_class_field(expr)) {
    const Expr *base = expr->field.base;
    reach->looks_elsewhere |= base->kind != EXPR_LOCAL || base->local != reach->self;
  }
  walk_children(expr, find_other_reads, context);
}

// It does if they depend on the object's own fields alone.
bool encode_class_keeps_invariants(Encoder *encoder, const LogicType *type) {
  if (!logic_type_is_a(type, DECL_CLASS) || type->decl->is_actor || !encode_has_invariants(type))
    return false;
  VEC_EACH (i, type->decl->invariants) {
    const Function *invariant = type->decl->invariants.items[i];
    Reach reach = {.self = invariant->parameters.items[0].local};
    find_other_reads(&reach, invariant->body);
    Deeds deeds = graph_call_deeds(encoder->graph, invariant->body, type->arguments);
    if (reach.looks_elsewhere || (deeds & (DOES_TOUCH_HEAP | DOES_VARY))) return false;
  }
  return true;
}

void encode_close_object(Encoder *encoder, Span call) {
  Term *self = encoder->open_object;
  if (!self || !encode_proves(encoder) || encoder->mode.is_in_closure) return;
  if (encoder->state.slots.items[HEAP_OBJECTS] == encoder->task->heaps[HEAP_OBJECTS]) return;
  encode_claim_invariants(encoder, self->type, self, call, "when other code can see the object");
}

void encode_reopen_object(Encoder *encoder) {
  Term *self = encoder->open_object;
  if (self && encode_proves(encoder) && !encoder->mode.is_in_closure)
    encode_assume_invariants(encoder, self->type, self);
}
