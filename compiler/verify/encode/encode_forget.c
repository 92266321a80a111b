// encode_forget.c: at the head of a loop, leaves unknown the parts that a turn may change.
// A field that no turn assigns keeps its value, and an array its length if only elements change.
#include "verify/encode/encoder.h"

typedef struct {
  Encoder *encoder;
  const Expr *parent; // what changes the place at hand
  Table is_outer;     // the set of locals that the loop does not declare
  LocalVec changed;
  Table is_changed;
  Deeds deeds;
  const char *note;
  bool may_pass_limits; // of the variable at hand
} Forgetting;

// From the root outwards.
typedef VEC(const Expr *) Chain;

static Chain chain_of(Arena *arena, const Expr *place) {
  const Expr *base = walk_place_base(place);
  if (!base) return (Chain){0};
  Chain chain = walk_is_class_field(place) ? (Chain){0} : chain_of(arena, base);
  VEC_PUSH(arena, &chain, place);
  return chain;
}

static Term *forget_along(const Forgetting *forgetting, Term *value, LogicType *type, Chain chain,
                          bool keeps_length, const char *name) {
  Encoder *encoder = forgetting->encoder;
  Logic *logic = encoder->logic;
  if (chain.count > 0 && chain.items[0]->kind == EXPR_FIELD && type->sort_kind == SORT_DATA) {
    uint32_t index = chain.items[0]->field.index;
    Term *field = forget_along(forgetting, term_select(logic, value, 0, index),
                               logic_type_fields(logic, type, 0).items[index],
                               (Chain){chain.items + 1, chain.count - 1, 0}, keeps_length, name);
    return term_with_field(logic, value, index, field);
  }
  LogicSymbol shape = {.name = name, .result = type, .note = forgetting->note};
  shape.may_pass_limits = forgetting->may_pass_limits;
  Term *unknown = encode_unknown_shaped(encoder, shape);
  if (type->sort_kind == SORT_ARRAY && (chain.count > 0 || keeps_length))
    encode_assume(encoder,
                  term_equal(logic, theory_length(logic, unknown), theory_length(logic, value)));
  return unknown;
}

static bool stays_limited(const Encoder *encoder, const Local *local) {
  return encode_is_limited(encoder) && !(local->is_ghost && encode_ghosts_may_grow(encoder));
}

static void forget_in_variable(Forgetting *forgetting, Local *root, const Expr *place,
                               bool keeps_length) {
  Encoder *encoder = forgetting->encoder;
  if (!table_get_pointer(&forgetting->is_outer, root)) return;
  const Variable *variable = encode_variable(encoder, root);
  if (variable->value) return;
  forgetting->may_pass_limits = !stays_limited(encoder, root);
  Term *value = forget_along(forgetting, encoder->state.slots.items[variable->slot],
                             encode_type(encoder, root->type), chain_of(encoder->arena, place),
                             keeps_length, root->name);
  encoder->state.slots.items[variable->slot] = value;
  if (table_get_pointer(&forgetting->is_changed, root)) return;
  table_put_pointer(encoder->arena, &forgetting->is_changed, root, root);
  VEC_PUSH(encoder->arena, &forgetting->changed, root);
}

static void forget_in_object(Forgetting *forgetting, const Expr *place, bool keeps_length) {
  Encoder *encoder = forgetting->encoder;
  Chain chain = chain_of(encoder->arena, place);
  if (chain.count == 0 || !walk_is_class_field(chain.items[0])) return;
  const Expr *field = chain.items[0];
  const Expr *base = field->field.base;
  LogicType *owner = encode_type(encoder, base->type);
  if (base->kind != EXPR_LOCAL || base->local->is_mutable ||
      !table_get_pointer(&forgetting->is_outer, base->local)) {
    forgetting->deeds |= graph_writes(graph_heap_of(owner->decl));
    return;
  }
  forgetting->may_pass_limits = !encode_is_limited(encoder);
  Term *object = encode_peek(encoder, base->local);
  uint32_t index = field->field.index;
  LogicType *type = encode_type(encoder, field->type);
  Term *value = forget_along(forgetting, encode_read_field(encoder, owner, index, object), type,
                             (Chain){chain.items + 1, chain.count - 1, 0}, keeps_length,
                             owner->decl->variants.items[0].fields.items[index].name);
  encode_assume_made(encoder, type, value);
  encode_write_field(encoder, owner, index, object, value);
}

static bool keeps_its_length(const Forgetting *forgetting, const Expr *place) {
  const Expr *changer = forgetting->parent;
  if (changer->kind != EXPR_CALL) return changer->kind == EXPR_FOR_INOUT;
  VEC_EACH (i, changer->call.arguments) {
    const Argument *argument = &changer->call.arguments.items[i];
    if (argument->value != place) continue;
    return !graph_may_resize(forgetting->encoder->arena, changer->call.callee.function,
                             argument->position);
  }
  return false;
}

static void forget_place(void *context, Expr *place) {
  Forgetting *forgetting = context;
  bool keeps_length = types_is_a(place->type, DECL_ARRAY) && keeps_its_length(forgetting, place);
  Local *root = walk_place_root(place);
  if (root) {
    forget_in_variable(forgetting, root, place, keeps_length);
  } else {
    forget_in_object(forgetting, place, keeps_length);
  }
}

static void visit(void *context, Expr *expr) {
  Forgetting *forgetting = context;
  forgetting->parent = expr;
  walk_changed_places(expr, forget_place, forgetting);
  walk_children(expr, visit, forgetting);
}

bool encode_may_change(Encoder *encoder, const Expr *expr) {
  if (encoder->mode.is_in_contract) return false;
  Deeds deeds = graph_expr_deeds(encoder->graph, expr, encoder->frame->types);
  BranchUses uses = walk_branch_uses(encoder->arena, expr);
  return (deeds & DOES_WRITE) || uses.lent_locals.count > 0 || uses.lent_places.count > 0;
}

static Term *is_valid(Encoder *encoder, const Local *local, Validity validity, Term *value) {
  const Task *task = encoder->task;
  LogicType *type = encode_type(encoder, local->type);
  if (validity == VALIDITY_LIMITS) return encode_within_limits(encoder, type, value);
  if (validity == VALIDITY_FORM) {
    bool is_open = encode_is_open(encoder, local);
    return (is_open ? encode_well_formed_parts : encode_well_formed)(encoder, type, value);
  }
  Target own = {TARGET_FUNCTION, task->function, task->types};
  return term_implies(encoder->logic, encode_given_items(encoder, own, task->inputs),
                      encode_items_within_limits(encoder, local->type, type, value));
}

// Checks keep a variable valid only if they are made on valid values. Else it takes an induction.
static void assume_valid(Encoder *encoder, const Local *local, Term *on_entry,
                         ValidityGuesses *guesses) {
  bool is_limited = stays_limited(encoder, local);
  bool is_formed = is_limited || (encode_runs(encoder) && !local->is_ghost);
  for (Validity validity = 0; validity < (is_limited ? VALIDITY_ITEMS : VALIDITY_COUNT);
       validity++) {
    bool is_sure = validity == VALIDITY_FORM ? is_formed : is_limited;
    if (!is_sure && !encode_proves(encoder)) continue;
    Term *fact = is_valid(encoder, local, validity, encode_peek(encoder, local));
    if (is_sure || term_is_true(fact)) {
      encode_assume(encoder, fact);
      continue;
    }
    Guess *guess = encode_guess(encoder);
    encode_guess_goal(encoder, guess, is_valid(encoder, local, validity, on_entry));
    encode_guess_fact(encoder, guess, fact);
    VEC_PUSH(encoder->arena, guesses, (ValidityGuess){local, validity, guess});
  }
}

void encode_check_validity(Encoder *encoder, ValidityGuesses guesses) {
  VEC_EACH (i, guesses) {
    ValidityGuess guessed = guesses.items[i];
    Term *value = encode_peek(encoder, guessed.local);
    encode_guess_goal(encoder, guessed.guess,
                      is_valid(encoder, guessed.local, guessed.validity, value));
  }
}

ValidityGuesses encode_forget_changes(Encoder *encoder, const Expr *loop) {
  State entry = encode_save(encoder);
  Position start = source_position(loop->span.source, loop->span.start);
  Forgetting forgetting = {
      .encoder = encoder,
      .deeds = graph_call_deeds(encoder->graph, loop, encoder->frame->types),
      .note = arena_format(encoder->arena,
                           "what the loop on line %u changes is known only by its invariants",
                           start.line)};
  LocalVec outer = walk_free_locals(encoder->arena, loop);
  VEC_EACH (i, outer)
    table_put_pointer(encoder->arena, &forgetting.is_outer, outer.items[i], outer.items[i]);
  visit(&forgetting, (Expr *)loop);
  encode_forget_heaps(encoder, forgetting.deeds, forgetting.note);
  ValidityGuesses guesses = {0};
  VEC_EACH (i, forgetting.changed) {
    const Local *local = forgetting.changed.items[i];
    assume_valid(encoder, local, entry.slots.items[encode_variable(encoder, local)->slot],
                 &guesses);
  }
  return guesses;
}
