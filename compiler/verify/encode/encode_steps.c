// encode_steps.c: adds fresh values, facts and goals to the task.
#include "verify/encode/encoder.h"

enum { MOST_WATCHES = 8 };

static ProofStep *add_step(Encoder *encoder, ProofStepKind kind, Term *term) {
  ProofStep *step = ARENA_NEW(encoder->arena, ProofStep);
  *step = (ProofStep){.kind = kind, .term = term};
  VEC_PUSH(encoder->arena, &encoder->task->steps, step);
  return step;
}

void encode_give_up(Encoder *encoder, const char *reason) {
  if (!encoder->task->untranslated) encoder->task->untranslated = reason;
}

Term *encode_expect(Encoder *encoder, LogicType *type, Term *value) {
  if (value->type->sort == type->sort) return value;
  encode_give_up(encoder, "the verifier found a value of an unexpected type");
  return encode_unknown(encoder, type, "misfit", NULL);
}

Term *encode_unknown_shaped(Encoder *encoder, LogicSymbol shape) {
  Logic *logic = encoder->logic;
  if (shape.result->sort == logic->unit) return term_unit(logic);
  VEC_EACH (i, encoder->bound)
    VEC_PUSH(encoder->arena, &shape.parameters, encoder->bound.items[i]->type);
  Term *value = term_apply(logic, logic_fresh_symbol(logic, shape), encoder->bound);
  if (encoder->bound.count == 0) add_step(encoder, STEP_HAVOC, value);
  return value;
}

Term *encode_unknown(Encoder *encoder, LogicType *type, const char *name, const char *note) {
  LogicSymbol shape = {
      .name = name, .result = type, .may_pass_limits = !encode_is_limited(encoder), .note = note};
  return encode_unknown_shaped(encoder, shape);
}

Term *encode_havoc(Encoder *encoder, LogicType *type, const char *name, const char *note) {
  Term *value = encode_unknown(encoder, type, name, note);
  encode_assume_made(encoder, type, value);
  table_put_pointer(encoder->arena, &encoder->whole_values, value, value);
  return value;
}

void encode_forget_heaps(Encoder *encoder, Deeds deeds, const char *note) {
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) {
    if (deeds & graph_writes(heap))
      encoder->state.slots.items[heap] =
          encode_unknown(encoder, encoder->logic->heap, "heap", note);
  }
}

static Term *when_here(const Encoder *encoder, Term *term) {
  return term_implies(encoder->logic, encoder->state.route->whole, term);
}

void encode_assume(Encoder *encoder, Term *fact) {
  if (!encode_is_live(encoder) || encoder->bound.count > 0 || term_is_true(fact)) return;
  add_step(encoder, STEP_ASSUME, when_here(encoder, fact))->trust = encoder->mode.trust;
}

static Obligation *obligation_for(Encoder *encoder, const Demand *demand) {
  const Mode *mode = &encoder->mode;
  bool is_blamed = mode->blame.source && (!demand->span.source || demand->span.source->is_std);
  Span span = is_blamed ? mode->blame : demand->span;
  CheckKey key = proofs_key(demand->kind, span);
  Obligation *obligation = table_get(&encoder->obligations, &key, sizeof key);
  if (!obligation) {
    obligation = ARENA_NEW(encoder->arena, Obligation);
    *obligation = (Obligation){
        .kind = demand->kind, .span = span, .claim = demand->claim, .stays_at_run_time = true};
    table_put(encoder->arena, &encoder->obligations, &key, sizeof key, obligation);
    VEC_PUSH(encoder->arena, &encoder->task->obligations, obligation);
  }
  obligation->is_in_library |= is_blamed || demand->is_in_library;
  // A contract takes for granted that what it calls gives a value, so that must be proved too.
  const Vertex *vertex = encoder->task->vertex;
  bool is_kept = demand->kind >= CHECK_OVERFLOW ? !mode->is_ghost : demand->stays_at_run_time;
  obligation->stays_at_run_time &= is_kept && vertex && !vertex->is_in_logic;
  return obligation;
}

static void add_watch(Encoder *encoder, ProofStep *goal, const char *name, Term *value) {
  if (goal->watches.count >= MOST_WATCHES) return;
  const LogicType *type = value->type;
  if (type->sort_kind == SORT_INTEGER || type->sort_kind == SORT_BOOL) {
    VEC_PUSH(encoder->arena, &goal->watches, value);
    VEC_PUSH(encoder->arena, &goal->watch_names, name);
  } else if (type->sort_kind == SORT_ARRAY) {
    add_watch(encoder, goal, arena_format(encoder->arena, "%s.len()", name),
              theory_length(encoder->logic, value));
  } else if (logic_type_is_a(type, DECL_STRUCT) && !type->decl->span.source->is_std) {
    const Variant *variant = &type->decl->variants.items[0];
    VEC_EACH (i, variant->fields) {
      add_watch(encoder, goal,
                arena_format(encoder->arena, "%s.%s", name, variant->fields.items[i].name),
                term_select(encoder->logic, value, 0, i));
    }
  }
}

static void watch_variables(Encoder *encoder, ProofStep *goal, const Expr *part) {
  LocalVec locals = walk_free_locals(encoder->arena, part);
  VEC_EACH (i, locals)
    add_watch(encoder, goal, locals.items[i]->name, encode_peek(encoder, locals.items[i]));
}

static ProofStep *add_goal(Encoder *encoder, Term *holds) {
  ProofStep *step = add_step(encoder, STEP_ASSERT, when_here(encoder, holds));
  step->claim = holds;
  return step;
}

static void state_goal(Encoder *encoder, const Demand *demand, Term *holds, const Expr *part) {
  ProofStep *step = add_goal(encoder, holds);
  step->obligation = obligation_for(encoder, demand);
  step->due_at = demand->due_at;
  step->situation = demand->situation;
  if (!part) return;
  step->part = part->span;
  watch_variables(encoder, step, part);
}

void encode_goal(Encoder *encoder, const Demand *demand, Term *holds, const Expr *part) {
  if (!encode_is_live(encoder) || encoder->bound.count > 0) return;
  state_goal(encoder, demand, holds, part);
  encode_assume(encoder, holds);
}

void encode_check(Encoder *encoder, CheckKind kind, Span span, Term *holds, const char *claim) {
  if (encoder->mode.checks == CHECKS_PROVE) {
    encode_goal(encoder, &(Demand){.kind = kind, .span = span, .claim = claim}, holds, NULL);
  } else if (encoder->mode.checks == CHECKS_ASSUME) {
    encode_assume(encoder, holds);
  }
}

void encode_check_part(Encoder *encoder, const Expr *part, Term *holds, const char *claim) {
  if (encoder->mode.checks == CHECKS_PROVE && !encoder->mode.blame.source) {
    encode_goal(encoder, &(Demand){.kind = CHECK_INDEX, .span = part->span, .claim = claim}, holds,
                part);
  } else {
    encode_check(encoder, CHECK_INDEX, part->span, holds, claim);
  }
}

void encode_ask(Encoder *encoder, const Demand *demand, Term *holds) {
  if (encode_is_live(encoder) && encode_proves(encoder)) state_goal(encoder, demand, holds, NULL);
}

void encode_doubt(Encoder *encoder, CheckKind kind, Span span, const char *claim,
                  const char *hint) {
  if (!encode_proves(encoder)) return;
  encode_ask(encoder, &(Demand){.kind = kind, .span = span, .claim = claim},
             encode_unknown(encoder, encoder->logic->boolean, "doubt", hint));
}

Guess *encode_guess(Encoder *encoder) {
  Guess *guess = ARENA_NEW(encoder->arena, Guess);
  VEC_PUSH(encoder->arena, &encoder->task->guesses, guess);
  return guess;
}

void encode_guess_fact(Encoder *encoder, Guess *guess, Term *fact) {
  if (encode_is_live(encoder))
    add_step(encoder, STEP_ASSUME, when_here(encoder, fact))->guess = guess;
}

void encode_guess_goal(Encoder *encoder, Guess *guess, Term *holds) {
  if (encode_is_live(encoder) && !term_is_true(holds)) add_goal(encoder, holds)->guess = guess;
}
