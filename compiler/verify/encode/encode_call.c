// encode_call.c: arguments, and the choice between a callee's body and its contract.
#include "verify/encode/encoder.h"
#include <string.h>

enum { MOST_INLINED_CALLS = 4000, DEEPEST_OWN_CALL = 6, DEEPEST_LIBRARY_CALL = 24 };

static const Parameter *parameter_at(const Expr *call, uint32_t position) {
  return &call->call.callee.function->parameters.items[position];
}

// A function that an invariant calls does not assume the invariant.
static bool takes_open_value(Encoder *encoder, const Expr *call, const Argument *argument) {
  if (call->kind != EXPR_CALL || argument->value->kind != EXPR_LOCAL) return false;
  LogicType *type = encode_type(encoder, argument->value->type);
  return encode_has_invariants(type) &&
         types_is(parameter_at(call, argument->position)->local->type, type->decl) &&
         graph_serves_invariant(encoder->graph, call->call.callee.function, type->decl);
}

// The library calls a closure that it gets with a range, or from `from_fn`, with indexes alone.
static void note_closure_range(Encoder *encoder, const Function *callee, Term *first) {
  Logic *logic = encoder->logic;
  if (!first || !target_is_library(callee)) return;
  if (target_is(callee, "Array", "from_fn")) {
    encoder->closure_range[0] = term_integer(logic, 0);
    encoder->closure_range[1] = first;
  } else if (callee->has_self && callee->parameters.count == 2 &&
             logic_type_is_prelude(logic, first->type, "Range") &&
             first->type->arguments.items[0]->sort_kind == SORT_INTEGER) {
    encoder->closure_range[0] = term_select(logic, first, 0, 0);
    encoder->closure_range[1] = term_select(logic, first, 0, 1);
  }
}

static Term *argument_value(Encoder *encoder, const Expr *call, const Argument *given,
                            Term *first) {
  const Expr *argument = given->value;
  if (takes_open_value(encoder, call, given)) return encode_peek(encoder, argument->local);
  if (argument->kind != EXPR_CLOSURE || call->kind != EXPR_CALL || !encode_is_live(encoder))
    return encode_expr(encoder, argument);
  note_closure_range(encoder, call->call.callee.function, first);
  return encode_closure(encoder, argument, graph_is_promise_method(call->call.callee.function));
}

void encode_open_places(Encoder *encoder, ArgumentVec arguments, Place *places, Terms values,
                        Places *lent) {
  for (uint32_t i = 0; i < arguments.count && encode_is_live(encoder); i++) {
    if (!arguments.items[i].is_inout) continue;
    Place *place = &places[arguments.items[i].position];
    encode_open(encoder, place);
    values.items[arguments.items[i].position] = VEC_LAST(place->opened);
    VEC_EACH (k, *lent) encode_check_disjoint(encoder, &lent->items[k], place);
    VEC_PUSH(encoder->arena, lent, *place);
  }
}

Terms encode_arguments(Encoder *encoder, const Expr *expr, LogicTypes types, Place **places) {
  Places own = {0};
  Places *lent = encoder->lent_in_fork ? encoder->lent_in_fork : &own;
  encoder->lent_in_fork = NULL;
  ArgumentVec arguments = expr->call.arguments;
  bool is_named = expr->kind != EXPR_CALL_VALUE;
  uint32_t count = is_named ? expr->call.callee.function->parameters.count : arguments.count;
  Terms values = {ARENA_ARRAY(encoder->arena, Term *, count), count, 0};
  *places = ARENA_ARRAY(encoder->arena, Place, count);
  for (uint32_t i = 0; i < arguments.count && encode_is_live(encoder); i++) {
    const Argument *argument = &arguments.items[i];
    if (argument->is_inout) {
      (*places)[argument->position] = encode_place(encoder, argument->value);
    } else {
      values.items[argument->position] = argument_value(encoder, expr, argument, values.items[0]);
    }
  }
  for (uint32_t i = 0; i < count && is_named && encode_is_live(encoder); i++) {
    if (values.items[i] || (*places)[i].span.source) continue;
    values.items[i] =
        encode_default(encoder, parameter_at(expr, i)->default_value, types, expr->span);
  }
  encode_open_places(encoder, arguments, *places, values, lent);
  return values;
}

static bool is_window(const Place *place) {
  return place->steps.count > 0 && VEC_LAST(place->steps).kind == PLACE_SLICE;
}

void encode_check_loan(Encoder *encoder, const Place *place, Deeds deeds) {
  if (!place->object) return;
  HeapKind heap = graph_heap_of(place->steps.items[0].from->decl);
  if (!(deeds & (graph_reads(heap) | graph_writes(heap)))) return;
  encode_doubt(encoder, CHECK_PANIC, place->span, "nothing else uses this field while it is lent",
               "move the value into a variable, and lend that");
}

static void check_loans(Encoder *encoder, const Expr *expr, const Place *places, Deeds deeds) {
  for (uint32_t i = 0; i < expr->call.arguments.count && encode_proves(encoder); i++) {
    const Argument *argument = &expr->call.arguments.items[i];
    if (!argument->is_inout) continue;
    const Place *place = &places[argument->position];
    encode_check_loan(encoder, place, deeds);
    if (!is_window(place)) continue;
    if (expr->kind == EXPR_CALL &&
        !graph_may_resize(encoder->arena, expr->call.callee.function, argument->position)) {
      continue;
    }
    encode_doubt(encoder, CHECK_PANIC, place->span, "this slice keeps its length",
                 "the callee may change the length of the array, or assign it whole");
  }
}

void encode_return_arguments(Encoder *encoder, const Expr *expr, const Place *places, Terms values,
                             Deeds deeds) {
  Logic *logic = encoder->logic;
  check_loans(encoder, expr, places, deeds);
  for (uint32_t i = 0; i < values.count && encode_is_live(encoder); i++) {
    if (!places[i].span.source) continue;
    if (is_window(&places[i]) && encoder->mode.checks != CHECKS_IGNORE) {
      encode_assume(encoder, term_equal(logic, theory_length(logic, values.items[i]),
                                        theory_length(logic, VEC_LAST(places[i].opened))));
    }
    encode_store(encoder, &places[i], values.items[i]);
  }
}

Term *encode_call(Encoder *encoder, const Expr *expr) {
  const Callee *callee = &expr->call.callee;
  LogicTypes types = logic_type_list(encoder->logic, callee->type_arguments, encoder->frame->types);
  if (callee->function->kind == FUNCTION_EXTERN) return encode_extern_call(encoder, expr, types);
  Place *places = NULL;
  Terms arguments = encode_arguments(encoder, expr, types, &places);
  if (!encode_is_live(encoder)) return NULL;
  Call call = {target_resolve(encoder->logic, callee->function, types), arguments, expr->span};
  Term *result = encode_invoke(encoder, &call);
  encode_return_arguments(encoder, expr, places, call.arguments,
                          encode_deeds(encoder, call.target));
  return result;
}

static LogicType *result_type(const Encoder *encoder, Target target) {
  return logic_type_of(encoder->logic, target.function->result, target.types);
}

// The library's checks are the caller's to prove. The program's own are proved where they stand.
static Checks checks_inside(const Encoder *encoder, const Function *callee) {
  if (target_is_library(callee) && !graph_is_total(callee)) return encoder->mode.checks;
  // The library was never proved without limits.
  if (target_is_library(callee) && encoder->task->is_unlimited) return CHECKS_IGNORE;
  return encode_runs(encoder) ? CHECKS_ASSUME : CHECKS_IGNORE;
}

Term *encode_inline(Encoder *encoder, Call *call) {
  const Function *function = call->target.function;
  Frame *outer = encoder->frame;
  Mode mode = encoder->mode;
  State before = encode_save(encoder);
  encoder->frame = encode_frame(encoder, function, call->target.types);
  encoder->mode.checks = checks_inside(encoder, function);
  encoder->mode.is_in_contract = encoder->mode.is_in_closure = false;
  encoder->mode.depth++;
  encoder->inlined++;
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    Term *argument =
        encode_expect(encoder, encode_type(encoder, local->type), call->arguments.items[i]);
    encode_bind(encoder, local, argument);
    if (local->is_inout) table_put_pointer(encoder->arena, &encoder->frame->olds, local, argument);
  }
  Term *result = encode_body(encoder, function->body, result_type(encoder, call->target));
  for (uint32_t i = 0; i < function->parameters.count && encode_is_live(encoder); i++) {
    const Local *local = function->parameters.items[i].local;
    if (!local->is_inout) continue;
    call->arguments.items[i] = encode_peek(encoder, local);
    if (encoder->mode.checks == CHECKS_ASSUME && encode_is_open(encoder, local))
      encode_assume_invariants(encoder, encode_type(encoder, local->type),
                               call->arguments.items[i]);
  }
  // Code that is not known to run cannot rule out a route by failing.
  if (encoder->mode.checks == CHECKS_IGNORE) {
    if (!encode_is_live(encoder)) encoder->state = before;
    encoder->state.route = before.route;
  }
  encoder->state.slots.count = before.slots.count;
  encoder->mode = mode;
  encoder->frame = outer;
  return result;
}

bool encode_is_known_by_body(Encoder *encoder, Target target) {
  const Function *function = target.function;
  if (target.kind != TARGET_FUNCTION || !function->body || function->kind == FUNCTION_LEMMA)
    return false;
  Targets contracts = target_contracts(encoder->logic, target);
  VEC_EACH (i, contracts) {
    if (contracts.items[i].function->ensures.count > 0) return false;
  }
  return !graph_vertex(encoder->graph, target)->has_loop;
}

static bool inlines_library(const Encoder *encoder, const Function *function) {
  if (function->owner == logic_type_prelude_decl(encoder->logic, "BigInt")) return false;
  bool shows_its_body =
      !graph_is_total(function) || function->is_inline || function->kind == FUNCTION_CONSTANT;
  return shows_its_body && encoder->mode.depth < DEEPEST_LIBRARY_CALL;
}

static bool inlines(Encoder *encoder, Target target) {
  const Function *function = target.function;
  if (encoder->inlined >= MOST_INLINED_CALLS) return false;
  bool is_own_body =
      target.kind == TARGET_FUNCTION && function->body && !target_is_library(function);
  if (encode_follows_code(encoder) && is_own_body && encode_runs(encoder) &&
      encoder->bound.count == 0)
    return encoder->mode.depth <= encoder->turns;
  if (!encode_is_known_by_body(encoder, target)) return false;
  if (!is_own_body) return inlines_library(encoder, function);
  if (graph_vertex(encoder->graph, target)->is_recursive) return false;
  // Under a quantifier, the call is a better trigger than whatever its body holds.
  bool is_named = encoder->bound.count > 0 && function->kind != FUNCTION_CONSTANT;
  return encoder->mode.depth < DEEPEST_OWN_CALL &&
         !(is_named && encode_is_logical(encoder, target));
}

// A quantifier may speak of this call, and then needs to find it.
static Term *link_to_symbol(Encoder *encoder, const Call *call, Term *value) {
  if (encoder->bound.count == 0 && !target_is_library(call->target.function) &&
      call->arguments.count > 0 && graph_vertex(encoder->graph, call->target)->is_in_logic &&
      encode_is_logical(encoder, call->target)) {
    Term *applied = encode_application(encoder, call->target, call->arguments);
    encode_assume(encoder, term_equal(encoder->logic, applied, value));
  }
  return value;
}

Term *encode_names_own_result(Encoder *encoder, const Call *call) {
  const Task *task = encoder->task;
  Logic *logic = encoder->logic;
  bool is_own = encoder->result && call->target.kind == TARGET_FUNCTION &&
                call->target.function == task->function && encode_is_logical(encoder, call->target);
  VEC_EACH (i, task->types)
    is_own = is_own && call->target.types.items[i]->unmarked == task->types.items[i];
  Term *same = term_bool(logic, is_own);
  for (uint32_t i = 0; is_own && i < task->inputs.count; i++)
    same =
        term_and(logic, same, term_equal(logic, call->arguments.items[i], task->inputs.items[i]));
  return same;
}

static void enter_library(Encoder *encoder, const Call *call) {
  const Function *function = call->target.function;
  if (!target_is_library(function) || encoder->mode.blame.source) return;
  bool unwraps = strncmp(function->name, "unwrap", strlen("unwrap")) == 0 ||
                 strcmp(function->name, "expect") == 0;
  encoder->mode.blame = call->span;
  encoder->mode.library_name = function->name;
  encoder->mode.raises = unwraps ? CHECK_UNWRAP : CHECK_PANIC;
}

static void doubt_library(Encoder *encoder, const Call *call, bool is_inlined) {
  Target target = call->target;
  const Function *function = target.function;
  if (!encode_proves(encoder)) return;
  bool is_total = target.kind == TARGET_FUNCTION && graph_is_total(function);
  if (is_inlined && !is_total) return;
  if (!(graph_vertex(encoder->graph, target)->deeds &
        (is_total ? DOES_PANIC_BY_TRAIT : DOES_PANIC)))
    return;
  const char *name = encoder->mode.library_name ? encoder->mode.library_name : function->name;
  encode_doubt(encoder, CHECK_PANIC, call->span,
               arena_format(encoder->arena, "`%s` does not panic", name),
               arena_format(encoder->arena, "`%s` can panic, and no contract says when", name));
}

static Term *perform(Encoder *encoder, Call *call) {
  Term *result = encode_primitive(encoder, call);
  if (result) return result;
  encode_claim_requires(encoder, call);
  bool is_inlined = inlines(encoder, call->target);
  doubt_library(encoder, call, is_inlined);
  result = is_inlined ? encode_inline(encoder, call) : encode_evaluate(encoder, call);
  if (result) return link_to_symbol(encoder, call, result);
  result = encode_stated_result(encoder, call);
  if (result) return result;
  Term *is_own = encode_names_own_result(encoder, call);
  result = encode_summary(encoder, call);
  return term_is_false(is_own) ? result : term_if(encoder->logic, is_own, encoder->result, result);
}

Term *encode_invoke(Encoder *encoder, Call *call) {
  LogicType *type = result_type(encoder, call->target);
  if (!encode_is_live(encoder)) return term_arbitrary(encoder->logic, type);
  encode_check_recursion(encoder, call);
  bool sees_objects = encoder->open_object && !encoder->mode.blame.source &&
                      (encode_deeds(encoder, call->target) & DOES_TOUCH_HEAP);
  if (sees_objects) encode_close_object(encoder, call->span);
  Mode mode = encoder->mode;
  enter_library(encoder, call);
  Term *result = perform(encoder, call);
  encoder->mode = mode;
  if (sees_objects) encode_reopen_object(encoder);
  return encode_is_live(encoder) ? result : term_arbitrary(encoder->logic, type);
}

Term *encode_invoke_on(Encoder *encoder, Target target, Terms arguments, Span span) {
  return encode_invoke(encoder, &(Call){target, term_copy_list(encoder->logic, arguments), span});
}
