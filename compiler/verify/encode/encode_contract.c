// encode_contract.c: call elimination. A call becomes: assert `requires`, keep the old values,
// forget the result and the `inout` arguments, assume `ensures`.
//
// Each call reads the contract in a frame of its own. The frame first gives the callee's type
// parameters this call's types, and only then binds all of the parameters to terms that are already
// built. So nothing of the caller's is ever renamed, and no two calls share a type.
#include "verify/encode/encoder.h"

// A contract that mentions itself would be read for ever. Reading one counts as this many calls.
enum { CONTRACT_DEPTH = 2, DEEPEST_CONTRACT = 12 };

// Switched off, a place shares its type variables with the first call of the same function.
static LogicTypes types_for(Encoder *encoder, Target target, FreshPlace place) {
  if (!(encoder->encoding->stale_places >> place & 1) || target_is_library(target.function))
    return target.types;
  LogicTypes *first = table_get_pointer(&encoder->first_types, target.function);
  if (first) return *first;
  table_put_pointer(encoder->arena, &encoder->first_types, target.function,
                    arena_copy(encoder->arena, &target.types, sizeof target.types));
  return target.types;
}

static LogicType *type_for(Encoder *encoder, Target target, FreshPlace place, const Type *type) {
  return logic_type_of(encoder->logic, type, types_for(encoder, target, place));
}

Frame *encode_contract_frame(Encoder *encoder, Target contract, Terms arguments) {
  Frame *outer = encoder->frame;
  Frame *frame = encode_frame(encoder, contract.function, contract.types);
  frame->binder_types = types_for(encoder, contract, FRESH_BINDERS);
  encoder->frame = frame;
  VEC_EACH (i, contract.function->parameters)
    encode_bind_value(encoder, contract.function->parameters.items[i].local, arguments.items[i]);
  encoder->frame = outer;
  return frame;
}

static Frame *requires_frame(Encoder *encoder, Target contract, Terms arguments) {
  Frame *frame = encode_contract_frame(encoder, contract, arguments);
  frame->types = types_for(encoder, contract, FRESH_REQUIRES);
  return frame;
}

// Made before the call, since it keeps the old values.
static Frame *ensures_frame(Encoder *encoder, Target contract, Terms arguments) {
  Frame *frame = encode_contract_frame(encoder, contract, arguments);
  frame->types = types_for(encoder, contract, FRESH_ENSURES);
  VEC_EACH (i, contract.function->parameters) {
    const Local *local = contract.function->parameters.items[i].local;
    if (!local->is_inout) continue;
    LogicType *type = type_for(encoder, contract, FRESH_OLD_VALUES, local->type);
    table_put_pointer(encoder->arena, &frame->olds, local,
                      encode_expect(encoder, type, arguments.items[i]));
  }
  return frame;
}

static Term *all_of(Encoder *encoder, Frame *frame, ExprVec clauses) {
  Frame *outer = encoder->frame;
  Term *all = term_bool(encoder->logic, true);
  encoder->frame = frame;
  encoder->mode.depth += CONTRACT_DEPTH;
  VEC_EACH (i, clauses) all = term_and(encoder->logic, all, encode_term(encoder, clauses.items[i]));
  encoder->mode.depth -= CONTRACT_DEPTH;
  encoder->frame = outer;
  return all;
}

static Term *promised(Encoder *encoder, Frame *frame, Terms arguments, Term *result) {
  const Function *function = frame->function;
  Frame *outer = encoder->frame;
  encoder->frame = frame;
  VEC_EACH (i, function->parameters)
    encode_bind_value(encoder, function->parameters.items[i].local, arguments.items[i]);
  if (function->result_local) encode_bind_value(encoder, function->result_local, result);
  encoder->frame = outer;
  return all_of(encoder, frame, function->ensures);
}

void encode_claim_requires(Encoder *encoder, const Call *call) {
  if (encoder->mode.checks == CHECKS_IGNORE) return;
  const Function *callee = call->target.function;
  bool is_in_library = target_is_library(callee);
  Demand demand = {
      .kind = CHECK_REQUIRES,
      .span = call->span,
      .claim = arena_format(encoder->arena, "this call meets the `requires` of `%s`", callee->name),
      .is_in_library = is_in_library,
      .stays_at_run_time =
          (is_in_library || encoder->mode.keeps_requires) && !encoder->mode.is_ghost};
  Frame *outer = encoder->frame;
  Targets contracts = target_contracts(encoder->logic, call->target);
  VEC_EACH (i, contracts) {
    ExprVec clauses = contracts.items[i].function->requires;
    if (clauses.count > 0)
      encoder->frame = requires_frame(encoder, contracts.items[i], call->arguments);
    VEC_EACH (k, clauses) encode_claim(encoder, clauses.items[k], demand, CHECKS_IGNORE);
  }
  encoder->frame = outer;
}

Term *encode_requires_term(Encoder *encoder, Target target, Terms arguments) {
  Term *all = term_bool(encoder->logic, true);
  Targets contracts = target_contracts(encoder->logic, target);
  VEC_EACH (i, contracts) {
    Frame *frame = requires_frame(encoder, contracts.items[i], arguments);
    all = term_and(encoder->logic, all, all_of(encoder, frame, frame->function->requires));
  }
  return all;
}

Term *encode_ensures_term(Encoder *encoder, Target target, Terms arguments, Term *result) {
  Term *all = term_bool(encoder->logic, true);
  Targets contracts = target_contracts(encoder->logic, target);
  VEC_EACH (i, contracts) {
    Frame *frame = ensures_frame(encoder, contracts.items[i], arguments);
    all = term_and(encoder->logic, all, promised(encoder, frame, arguments, result));
  }
  return all;
}

static bool is_opaque(Logic *logic, const LogicType *type) {
  (void)logic;
  return type->opaque && !logic_type_is_scalar(type);
}

// There are no globals, so code comes to an object or a closure only by way of its arguments.
Deeds encode_deeds(Encoder *encoder, Target target) {
  Logic *logic = encoder->logic;
  const Function *function = target.function;
  Deeds deeds = graph_vertex(encoder->graph, target)->deeds;
  if (!(deeds & (DOES_TOUCH_HEAP | DOES_RUN_UNKNOWN)) || (deeds & DOES_AWAIT)) return deeds;
  bool reaches_heap = false;
  VEC_EACH (i, function->parameters) {
    const Type *type = function->parameters.items[i].local->type;
    reaches_heap |= logic_type_reaches_heap(logic, logic_type_of(logic, type, target.types));
  }
  bool may_vary = reaches_heap || logic_type_reaches_heap(
                                      logic, logic_type_of(logic, function->result, target.types));
  VEC_EACH (i, target.types) may_vary |= logic_type_holds(logic, target.types.items[i], is_opaque);
  if ((deeds & DOES_RUN_UNKNOWN) && may_vary) deeds |= DOES_VARY;
  return reaches_heap ? deeds : deeds & ~DOES_TOUCH_HEAP;
}

Term *encode_stated_result(Encoder *encoder, const Call *call) {
  const Function *function = call->target.function;
  if (!target_is_library(function) || function->ensures.count != 1) return NULL;
  const Expr *clause = function->ensures.items[0];
  if (clause->kind != EXPR_BINARY || clause->operation.op != OPERATOR_EQUAL) return NULL;
  const Expr *left = clause->operation.left;
  if (left->kind != EXPR_LOCAL || left->local != function->result_local) return NULL;
  LogicType *type = logic_type_of(encoder->logic, function->result, call->target.types);
  if (logic_type_equality(encoder->logic, type) == EQUALITY_OTHER ||
      !encode_is_logical(encoder, call->target)) {
    return NULL;
  }
  Frame *outer = encoder->frame;
  encoder->frame = encode_contract_frame(encoder, call->target, call->arguments);
  Term *result = encode_term(encoder, clause->operation.right);
  encoder->frame = outer;
  return result;
}

// Gives what the callee's text shows of their lengths.
static Term *forget_arguments(Encoder *encoder, Call *call, const char *note) {
  Logic *logic = encoder->logic;
  Term *kept = term_bool(logic, true);
  const Function *function = call->target.function;
  bool is_known_by_contract = function->ensures.count > 0 && !target_is_library(function);
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    if (!local->is_inout) continue;
    LogicType *type = type_for(encoder, call->target, FRESH_TEMPORARIES, local->type);
    Term *before = encode_expect(encoder, type, call->arguments.items[i]);
    Term *after = encode_unknown(encoder, type, local->name, note);
    table_put_pointer(encoder->arena, &encoder->whole_values, after, after);
    call->arguments.items[i] = encode_expect(encoder, call->arguments.items[i]->type, after);
    if (type->sort_kind == SORT_ARRAY && !is_known_by_contract &&
        !graph_may_resize(encoder->arena, function, i)) {
      kept = term_and(logic, kept,
                      term_equal(logic, theory_length(logic, after), theory_length(logic, before)));
    }
  }
  return kept;
}

// Null unless the local is one of the callee's parameters.
static Term *argument_for(const Call *call, const Local *local) {
  VEC_EACH (i, call->target.function->parameters) {
    if (call->target.function->parameters.items[i].local == local) return call->arguments.items[i];
  }
  return NULL;
}

static void forget_fields(Encoder *encoder, const Call *call, const char *note) {
  Logic *logic = encoder->logic;
  Deeds deeds = encode_deeds(encoder, call->target);
  if (!(deeds & DOES_WRITE)) return;
  const FieldWrites *writes =
      graph_field_writes(encoder->graph, graph_vertex(encoder->graph, call->target));
  if (!writes) {
    encode_forget_heaps(encoder, deeds, note);
    return;
  }
  VEC_EACH (i, *writes) {
    FieldWrite write = writes->items[i];
    HeapField field = {&(LogicType){.decl = write.owner}, write.index};
    Term *version = encode_unknown(encoder, logic->integer, "store", note);
    Term *object = argument_for(call, write.object);
    Term **heap = &encoder->state.slots.items[graph_heap_of(write.owner)];
    *heap = object ? theory_touch(logic, *heap, field, object, version)
                   : theory_sweep(logic, *heap, field, version);
  }
}

static bool may_be_assumed(Encoder *encoder, Target target) {
  if (encoder->bound.count > 0 || encoder->mode.depth >= DEEPEST_CONTRACT) return false;
  if (encode_runs(encoder) || !target_is_library(target.function)) return true;
  Deeds panics = graph_is_total(target.function) ? DOES_PANIC_BY_TRAIT : DOES_PANIC;
  return !(graph_vertex(encoder->graph, target)->deeds & panics);
}

// What no check has shown of the call so far.
static Term *may_call(Encoder *encoder, const Call *call) {
  if (encode_runs(encoder) || encode_is_limited(encoder)) return term_bool(encoder->logic, true);
  Term *are_formed = encode_arguments_well_formed(encoder, call->target, call->arguments);
  if (encoder->mode.checks != CHECKS_IGNORE) return are_formed;
  return term_and(encoder->logic, are_formed,
                  encode_requires_term(encoder, call->target, call->arguments));
}

static void assume_outcome(Encoder *encoder, Outcome outcome, Term *ensured) {
  Trust trust = encoder->mode.trust;
  Axioms facts = encode_outcome_facts(encoder, outcome, ensured);
  VEC_EACH (i, facts) {
    encoder->mode.trust = facts.items[i].trust;
    encode_assume(encoder, facts.items[i].fact);
  }
  encoder->mode.trust = trust;
}

static Term *eliminate(Encoder *encoder, Call *call, bool is_logical) {
  Logic *logic = encoder->logic;
  Target target = call->target;
  const char *note = encode_note_on(encoder, target);
  bool is_assumed = may_be_assumed(encoder, target);
  Term *is_allowed = is_assumed ? may_call(encoder, call) : term_bool(logic, false);
  Targets contracts = target_contracts(logic, target);
  VEC(Frame *) frames = {0};
  VEC_EACH (i, contracts)
    VEC_PUSH(encoder->arena, &frames, ensures_frame(encoder, contracts.items[i], call->arguments));

  const Route *route = encoder->state.route;
  encode_narrow(encoder, is_allowed);
  LogicType *type = type_for(encoder, target, FRESH_TEMPORARIES, target.function->result);
  Term *result = is_logical ? encode_expect(encoder, type,
                                            encode_application(encoder, target, call->arguments))
                            : encode_unknown(encoder, type, target.function->name, note);
  Terms before = term_copy_list(logic, call->arguments);
  Term *ensured = forget_arguments(encoder, call, note);
  forget_fields(encoder, call, note);
  for (uint32_t i = 0; i < frames.count && encode_is_live(encoder); i++)
    ensured = term_and(logic, ensured, promised(encoder, frames.items[i], call->arguments, result));
  if (!encoder->task->untranslated)
    assume_outcome(encoder, (Outcome){target, before, call->arguments, result}, ensured);
  encoder->state.route = route;
  return result;
}

// In a contract, what is known of a function in the logic comes from its axioms.
Term *encode_summary(Encoder *encoder, Call *call) {
  bool is_logical = encode_is_logical(encoder, call->target);
  if (is_logical && (encoder->mode.is_in_contract || encoder->mode.checks == CHECKS_IGNORE))
    return encode_application(encoder, call->target, call->arguments);
  return eliminate(encoder, call, is_logical);
}
