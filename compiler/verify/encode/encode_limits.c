// encode_limits.c: what the proof of a function says of a call with ghost arguments.
//
// In the logic an array may have any length, so an `Int` may be any integer. A function's ordinary
// proof takes its arguments to be within the limits of a run, and each array that it builds to have
// found the memory. So it speaks of a call that does not run only if the arguments are shown to be
// within the limits, and the function builds no longer array.
//
// Where ghost code builds arrays, each function in the logic gets a second, unlimited proof. That
// knows neither limit, and `Int` does not overflow in it. If it succeeds, the contract and the
// definition hold for all well-formed arguments. It is never reported, and removes no check.
#include "verify/encode/encoder.h"

static const Local *parameter_of(Target target, uint32_t position) {
  return target.function->parameters.items[position].local;
}

static LogicType *type_in(const Encoder *encoder, Target target, const Type *type) {
  return logic_type_of(encoder->logic, type, target.types);
}

// That a call returns is a fact only where it runs. Elsewhere the callee must be known to return.
Trust encode_trust_in(Encoder *encoder, Target target, bool is_unlimited) {
  bool is_of_own_kind = is_unlimited == encoder->task->is_unlimited;
  if (target_is_library(target.function) || (encode_runs(encoder) && is_of_own_kind))
    return encoder->mode.trust;
  const Vertex *callee = graph_vertex(encoder->graph, target);
  bool is_lemma = target.function->kind == FUNCTION_LEMMA;
  bool is_induction =
      is_lemma && encode_proves(encoder) && callee->cycle == encoder->task->vertex->cycle;
  if (is_induction && is_of_own_kind) return encoder->mode.trust;
  // The ordinary proof of a lemma may rest on the unlimited one, which therefore stands alone.
  return (Trust){callee, is_lemma ? TRUST_IF_ENDS : TRUST_IF_SAFE, is_unlimited,
                 is_induction && is_unlimited};
}

Term *encode_arguments_well_formed(Encoder *encoder, Target target, Terms arguments) {
  Term *all = term_bool(encoder->logic, true);
  VEC_EACH (i, arguments) {
    LogicType *type = type_in(encoder, target, parameter_of(target, i)->type);
    all = term_and(encoder->logic, all,
                   encode_well_formed_argument(encoder, target.function, type, arguments.items[i]));
  }
  return all;
}

typedef Term *Property(Encoder *encoder, Target target, const Type *declared, Term *value);

static Term *is_well_formed(Encoder *encoder, Target target, const Type *declared, Term *value) {
  return encode_well_formed(encoder, type_in(encoder, target, declared), value);
}

static Term *is_within_limits(Encoder *encoder, Target target, const Type *declared, Term *value) {
  return encode_within_limits(encoder, type_in(encoder, target, declared), value);
}

static Term *has_limited_items(Encoder *encoder, Target target, const Type *declared, Term *value) {
  return encode_items_within_limits(encoder, declared, type_in(encoder, target, declared), value);
}

// The library only passes on the items that it is given, but a number that it gives may be a
// length.
static Term *has_kept_items(Encoder *encoder, Target target, const Type *declared, Term *value) {
  if (target_is_library(target.function) && !declared->has_parameters)
    return term_bool(encoder->logic, true);
  return has_limited_items(encoder, target, declared, value);
}

static Term *of_inputs(Encoder *encoder, Property *property, Target target, Terms arguments) {
  Term *all = term_bool(encoder->logic, true);
  VEC_EACH (i, arguments) {
    all = term_and(encoder->logic, all,
                   property(encoder, target, parameter_of(target, i)->type, arguments.items[i]));
  }
  return all;
}

static Term *of_outputs(Encoder *encoder, Property *property, Outcome outcome) {
  Target target = outcome.target;
  Term *all = property(encoder, target, target.function->result, outcome.result);
  VEC_EACH (i, outcome.after) {
    const Local *local = parameter_of(target, i);
    if (!local->is_inout) continue;
    all = term_and(encoder->logic, all,
                   property(encoder, target, local->type, outcome.after.items[i]));
  }
  return all;
}

Term *encode_given_items(Encoder *encoder, Target target, Terms arguments) {
  return of_inputs(encoder, has_limited_items, target, arguments);
}

Term *encode_keeps_items(Encoder *encoder, Outcome outcome) {
  return term_implies(encoder->logic, encode_given_items(encoder, outcome.target, outcome.before),
                      of_outputs(encoder, has_kept_items, outcome));
}

static void add_fact(Encoder *encoder, Axioms *facts, Term *fact, Trust trust) {
  if (!term_is_true(fact)) VEC_PUSH(encoder->arena, facts, (Axiom){.fact = fact, .trust = trust});
}

static void add_limited(Encoder *encoder, Axioms *facts, Target target, Terms arguments,
                        Term *fact) {
  if (graph_vertex(encoder->graph, target)->deeds & DOES_GROW) return;
  Term *is_covered = of_inputs(encoder, is_within_limits, target, arguments);
  add_fact(encoder, facts, term_implies(encoder->logic, is_covered, fact),
           encode_trust_in(encoder, target, false));
}

// The library's contracts are written to hold without limits.
static void add_unlimited(Encoder *encoder, Axioms *facts, Target target, Term *fact) {
  if (encoder->graph->logic_grows || target_is_library(target.function))
    add_fact(encoder, facts, fact, encode_trust_in(encoder, target, true));
}

static void add_kept_items(Encoder *encoder, Axioms *facts, Outcome outcome) {
  Target target = outcome.target;
  if (!encoder->graph->logic_grows || target.kind != TARGET_FUNCTION || !target.function->body)
    return;
  Trust trust = encoder->mode.trust;
  if (!target_is_library(target.function)) {
    trust = (Trust){graph_vertex(encoder->graph, target), TRUST_IF_KEEPS_ITEMS,
                    .is_unlimited = true, .is_induction = encode_runs(encoder)};
  }
  add_fact(encoder, facts, encode_keeps_items(encoder, outcome), trust);
}

Axioms encode_where_proved(Encoder *encoder, Target target, Terms arguments, Term *fact) {
  Axioms facts = {0};
  add_limited(encoder, &facts, target, arguments, fact);
  add_unlimited(encoder, &facts, target, fact);
  return facts;
}

Axioms encode_outcome_facts(Encoder *encoder, Outcome outcome, Term *ensured) {
  Logic *logic = encoder->logic;
  Target target = outcome.target;
  Term *promised = term_and(logic, of_outputs(encoder, is_well_formed, outcome), ensured);
  Term *limited = of_outputs(encoder, is_within_limits, outcome);
  Axioms facts = {0};
  if (encode_is_limited(encoder)) {
    add_fact(encoder, &facts, term_and(logic, limited, promised),
             encode_trust_in(encoder, target, false));
    return facts;
  }
  if (!target_is_library(target.function)) limited = term_and(logic, limited, promised);
  add_limited(encoder, &facts, target, outcome.before, limited);
  add_unlimited(encoder, &facts, target, promised);
  add_kept_items(encoder, &facts, outcome);
  return facts;
}
