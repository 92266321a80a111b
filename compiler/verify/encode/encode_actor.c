// encode_actor.c: `spawn`, sends, and what one turn knows of the turns before it.
#include "verify/encode/encoder.h"

typedef struct {
  Arena *arena;
  Table assigned; // the set of the actor's fields that `init` changes
  bool is_found;
} InitSearch;

static const Field *field_of(const Expr *access) {
  return &access->field.base->type->decl->variants.items[0].fields.items[access->field.index];
}

static void note_assigned(void *context, Expr *place) {
  InitSearch *search = context;
  const Expr *access = walk_actor_field(place);
  if (access) table_put_pointer(search->arena, &search->assigned, field_of(access), search);
}

static void find_assigned(void *context, Expr *expr) {
  walk_changed_places(expr, note_assigned, context);
  walk_children(expr, find_assigned, context);
}

// A use of `self` as a whole may read any field.
static void find_read(void *context, Expr *expr) {
  InitSearch *search = context;
  if (expr->kind == EXPR_FIELD && walk_is_actor_self(expr->field.base)) {
    search->is_found |= table_get_pointer(&search->assigned, field_of(expr)) != NULL;
    return;
  }
  search->is_found |= walk_is_actor_self(expr) && search->assigned.count > 0;
  walk_children(expr, find_read, context);
}

// A clause that `init` may change is for `init` to establish, and any other for the `spawn`.
static bool is_left_to_init(Encoder *encoder, const LogicType *type, uint32_t clause) {
  const Function *init = type->decl->init;
  if (!init) return false;
  if (graph_call_deeds(encoder->graph, init->body, type->arguments) & DOES_WRITE_ACTOR) return true;
  InitSearch search = {.arena = encoder->arena};
  find_assigned(&search, init->body);
  find_read(&search, type->decl->invariants.items[clause]->body);
  return search.is_found;
}

// Another actor's fields are in a heap of their own.
static State visit_other_actor(Encoder *encoder) {
  State before = encode_save(encoder);
  encode_forget_heaps(encoder, DOES_WRITE_ACTOR, "a sender knows nothing of the receiver's fields");
  return before;
}

Term *encode_spawn(Encoder *encoder, const Expr *expr) {
  LogicType *type = encode_type(encoder, expr->type);
  Terms fields = encode_fields(encoder, expr, type);
  Term *actor = encode_havoc(encoder, type, type->decl->name, NULL);
  if (!encode_is_live(encoder) || !encode_proves(encoder)) return actor;
  State before = visit_other_actor(encoder);
  VEC_EACH (i, fields) encode_write_field(encoder, type, i, actor, fields.items[i]);
  VEC_EACH (i, type->decl->invariants) {
    Demand when = {.due_at = expr->span, .situation = "when the actor is spawned"};
    if (!is_left_to_init(encoder, type, i)) encode_claim_invariant(encoder, type, i, actor, when);
  }
  encoder->state = before;
  return actor;
}

Term *encode_send(Encoder *encoder, const Expr *expr) {
  const Callee *callee = &expr->call.callee;
  LogicTypes types = logic_type_list(encoder->logic, callee->type_arguments, encoder->frame->types);
  Place *places = NULL;
  Terms arguments = encode_arguments(encoder, expr, types, &places);
  if (encode_is_live(encoder) && encode_proves(encoder)) {
    State before = visit_other_actor(encoder);
    encode_claim_requires(encoder, &(Call){target_resolve(encoder->logic, callee->function, types),
                                           arguments, expr->span});
    encoder->state = before;
  }
  return encode_havoc(encoder, encode_type(encoder, expr->type), "promise", NULL);
}

bool encode_changes_invariants(Encoder *encoder, const LogicType *actor, Terms heaps) {
  VEC_EACH (i, actor->decl->invariants) {
    Deeds deeds =
        graph_expr_deeds(encoder->graph, actor->decl->invariants.items[i]->body, actor->arguments);
    for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) {
      if ((deeds & graph_reads(heap)) && heaps.items[heap] != encoder->state.slots.items[heap])
        return true;
    }
  }
  return false;
}

static void assume_defaults(Encoder *encoder, LogicType *type, Term *self) {
  const Variant *variant = &type->decl->variants.items[0];
  Mode mode = encoder->mode;
  encoder->mode.checks = CHECKS_ASSUME;
  VEC_EACH (i, variant->fields) {
    const Field *field = &variant->fields.items[i];
    if (!field->default_value || table_get_pointer(&encoder->graph->overridden_fields, field))
      continue;
    if (logic_type_reaches_heap(encoder->logic,
                                logic_type_fields(encoder->logic, type, 0).items[i]))
      continue;
    Term *value = encode_default(encoder, field->default_value, type->arguments, field->span);
    encode_assume(encoder,
                  term_equal(encoder->logic, encode_read_field(encoder, type, i, self), value));
  }
  encoder->mode = mode;
}

void encode_start_turn(Encoder *encoder, const Function *behaviour, LogicType *type, Term *self) {
  bool is_first = behaviour == type->decl->init;
  if (is_first) assume_defaults(encoder, type, self);
  VEC_EACH (i, type->decl->invariants) {
    if (!is_first || !is_left_to_init(encoder, type, i))
      encode_assume(encoder, encode_known_invariant(encoder, type, i, self));
  }
}
