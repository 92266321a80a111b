// encode_closure.c: function values. A closure's body is proved where it is written, for any
// arguments and at any later time. A call uses the body only if it knows which closure it has.
#include "verify/encode/encoder.h"

enum { DEEPEST_CLOSURE_CALL = 16 };

typedef struct {
  const Expr *expr; // a closure, or a named function
  Frame maker;      // its variables are what the closure captured
} Closure;

static Closure *capture(Encoder *encoder, const Expr *expr) {
  Closure *closure = ARENA_NEW(encoder->arena, Closure);
  const Frame *maker = encoder->frame;
  *closure =
      (Closure){expr, {.function = maker->function, .types = maker->types, .olds = maker->olds}};
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++)
    closure->maker.old_heaps[heap] = maker->old_heaps[heap];
  LocalVec captured = walk_free_locals(encoder->arena, expr);
  VEC_EACH (i, captured) {
    Expr use = {.kind = EXPR_LOCAL, .span = expr->span, .local = captured.items[i]};
    table_put_pointer(encoder->arena, &closure->maker.variables, use.local,
                      encode_read_local(encoder, &use));
  }
  return closure;
}

static void enter_frame(Encoder *encoder, const Closure *closure) {
  Frame *frame = arena_copy(encoder->arena, &closure->maker, sizeof *frame);
  frame->variables = (Table){0};
  frame->binder_types = frame->types;
  encoder->frame = frame;
  LocalVec captured = walk_free_locals(encoder->arena, closure->expr);
  VEC_EACH (i, captured) {
    encode_bind_value(encoder, captured.items[i],
                      table_get_pointer(&closure->maker.variables, captured.items[i]));
  }
}

static Term *call_named(Encoder *encoder, const Closure *closure, Terms arguments) {
  const Callee *callee = &closure->expr->callee;
  LogicTypes types = logic_type_list(encoder->logic, callee->type_arguments, closure->maker.types);
  encoder->mode.keeps_requires = true;
  return encode_invoke(encoder, &(Call){target_resolve(encoder->logic, callee->function, types),
                                        arguments, closure->expr->span});
}

// Leaves the new values of `inout` parameters in `arguments`.
static Term *run(Encoder *encoder, const Closure *closure, Terms arguments, Checks checks) {
  const Expr *expr = closure->expr;
  Frame *outer = encoder->frame;
  Mode mode = encoder->mode;
  encoder->mode.checks = checks;
  encoder->mode.is_in_contract = false;
  encoder->mode.is_in_closure = true;
  encoder->mode.depth++;
  enter_frame(encoder, closure);
  Term *result = NULL;
  if (expr->kind == EXPR_FUNCTION) {
    result = call_named(encoder, closure, arguments);
  } else {
    LocalVec parameters = expr->closure.parameters;
    VEC_EACH (i, parameters) encode_bind(encoder, parameters.items[i], arguments.items[i]);
    result = encode_body(encoder, expr->closure.body, encode_type(encoder, expr->type->result));
    for (uint32_t i = 0; i < parameters.count && encode_is_live(encoder); i++) {
      encode_close_parameter(encoder, parameters.items[i], expr->span);
      arguments.items[i] = encode_peek(encoder, parameters.items[i]);
    }
  }
  encoder->mode = mode;
  encoder->frame = outer;
  return result;
}

static bool may_grow(const Encoder *encoder, const Closure *closure) {
  return graph_expr_deeds(encoder->graph, closure->expr, closure->maker.types) & DOES_GROW;
}

// Ghost code may pass it any value, but then learns nothing of a result that is not valid.
static void assume_argument(Encoder *encoder, LogicType *type, Term *argument) {
  bool is_unlimited = encoder->task->is_unlimited;
  encode_assume(encoder,
                (is_unlimited ? encode_well_formed : encode_valid)(encoder, type, argument));
}

// Its result stands as proof that the type has a value which a run could hold.
static void prove_witness(Encoder *encoder, const Closure *closure, LogicType *type,
                          Terms arguments) {
  Mode mode = encoder->mode;
  encoder->mode.is_ghost = true;
  Term *result = run(encoder, closure, arguments, CHECKS_PROVE);
  if (may_grow(encoder, closure) && encode_is_live(encoder) && !encoder->task->is_unlimited) {
    Demand demand = {CHECK_PANIC, closure->expr->span, .claim = "a run could hold what this gives"};
    encode_ask(encoder, &demand, encode_valid(encoder, type->result, result));
  }
  encoder->mode = mode;
}

// A promise's action is a turn of its own. Any other closure may become one, so if it changes what
// the actor's invariant reads, that is due too.
static void prove_body(Encoder *encoder, const Closure *closure, LogicType *type, bool is_action,
                       Term *const *range) {
  State before = encode_detour(encoder);
  encode_forget_heaps(encoder, DOES_WRITE, "a closure may run at any later time");
  Terms heaps = term_copy_list(encoder->logic, (Terms){encoder->state.slots.items, HEAP_COUNT, 0});
  Terms arguments = {0};
  VEC_EACH (i, type->arguments) {
    const char *name = closure->expr->kind == EXPR_CLOSURE
                           ? closure->expr->closure.parameters.items[i]->name
                           : "argument";
    Term *argument = encode_havoc(encoder, type->arguments.items[i], name,
                                  "a function value may be called with any arguments");
    if (!encode_is_limited(encoder)) assume_argument(encoder, type->arguments.items[i], argument);
    VEC_PUSH(encoder->arena, &arguments, argument);
  }
  if (range[0] && arguments.count == 1)
    encode_assume(encoder, term_within(encoder->logic, range[0], arguments.items[0], range[1]));
  const Function *function = encoder->frame->function;
  bool is_in_actor = function && function->has_self && function->owner->is_actor &&
                     function->owner->invariants.count > 0;
  const Local *self = is_in_actor ? function->parameters.items[0].local : NULL;
  LogicType *actor = self ? encode_type(encoder, self->type) : NULL;
  if (self && is_action) encode_assume_invariants(encoder, actor, encoder->task->inputs.items[0]);
  if (graph_needs_result_of(encoder->graph, type)) {
    prove_witness(encoder, closure, type, arguments);
  } else {
    run(encoder, closure, arguments, CHECKS_PROVE);
  }
  if (self && encode_is_live(encoder) && encode_changes_invariants(encoder, actor, heaps)) {
    encode_claim_invariants(encoder, actor, encoder->task->inputs.items[0], closure->expr->span,
                            "when this closure ends");
  }
  encoder->state = before;
}

static bool is_plain(Logic *logic, const LogicType *type) {
  bool is_plain =
      type->is_pure && type->inouts == 0 && !logic_type_reaches_heap(logic, type->result);
  VEC_EACH (i, type->arguments)
    is_plain &= !logic_type_reaches_heap(logic, type->arguments.items[i]);
  return is_plain;
}

static bool takes_function(Logic *logic, const LogicType *type) {
  VEC_EACH (i, type->arguments) {
    if (logic_type_holds_function(logic, type->arguments.items[i])) return true;
  }
  return false;
}

static Term *applied(Encoder *encoder, const LogicType *type, Term *function, Terms arguments) {
  Terms all = term_copy_list(encoder->logic, TERMS(function));
  VEC_EACH (i, arguments) VEC_PUSH(encoder->arena, &all, arguments.items[i]);
  return theory_uninterpreted(encoder->logic, "call", type->result, all);
}

// A closure that could be given itself could be its own negation. Proofs about function values take
// each result to be of its type, which a body that overflows is not.
static void define(Encoder *encoder, const Closure *closure, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (encoder->bound.count > 0 || !is_plain(logic, type) || takes_function(logic, type)) return;
  State before = encode_save(encoder);
  Terms variables = {0};
  VEC_EACH (i, type->arguments)
    VEC_PUSH(encoder->arena, &variables, encode_bound_variable(encoder, type->arguments.items[i]));
  Term *call = applied(encoder, type, value, variables);
  Term *body = run(encoder, closure, term_copy_list(logic, variables), CHECKS_IGNORE);
  Term *fact =
      term_implies(logic, encode_valid(encoder, type->result, body), term_equal(logic, call, body));
  encoder->bound.count = 0;
  encoder->state = before;
  encode_assume(encoder, term_forall(logic, variables, fact, TERMS(call)));
}

Term *encode_closure(Encoder *encoder, const Expr *expr, bool is_promise_action) {
  LogicType *type = encode_type(encoder, expr->type);
  Term *range[] = {encoder->closure_range[0], encoder->closure_range[1]};
  encoder->closure_range[0] = NULL;
  Closure *closure = capture(encoder, expr);
  Term *value = encode_unknown(encoder, type, "closure", NULL);
  encode_assume(encoder, encode_valid(encoder, type, value));
  table_put_pointer(encoder->arena, &encoder->encoding->closures, value, closure);
  if (encode_proves(encoder)) prove_body(encoder, closure, type, is_promise_action, range);
  define(encoder, closure, type, value);
  return value;
}

static bool is_inout(const LogicType *function, uint32_t position) {
  return position < 64 && (function->inouts >> position & 1);
}

static Term *call_unknown(Encoder *encoder, LogicType *type, Term *function, Terms arguments) {
  static const char NOTE[] = "a function value has no contract but its type";
  const Route *route = encoder->state.route;
  encode_narrow(encoder, term_bool(encoder->logic, encode_runs(encoder)));
  Term *result = NULL;
  if (is_plain(encoder->logic, type)) {
    result = applied(encoder, type, function, arguments);
    result->symbol->note = NOTE;
    encode_assume(encoder, encode_valid(encoder, type->result, result));
  } else {
    result = encode_havoc(encoder, type->result, "result", NOTE);
    VEC_EACH (i, arguments) {
      if (is_inout(type, i))
        arguments.items[i] = encode_havoc(encoder, type->arguments.items[i], "argument", NOTE);
    }
    if (!encoder->mode.is_in_contract)
      encode_forget_heaps(encoder, graph_deeds_of_unknown_code(encoder->graph), NOTE);
  }
  encoder->state.route = route;
  return result;
}

// As in `define`: a body that does not run may give what no run could.
static Term *if_valid(Encoder *encoder, LogicType *type, Term *value) {
  return term_if(encoder->logic, encode_valid(encoder, type, value), value,
                 encode_unknown(encoder, type, "result", "the closure may fail a check"));
}

static Term *call_known(Encoder *encoder, const Closure *closure, LogicType *type,
                        Terms arguments) {
  State before = encode_save(encoder);
  bool runs = encode_runs(encoder);
  Term *result = run(encoder, closure, arguments, runs ? CHECKS_ASSUME : CHECKS_IGNORE);
  if (runs) return result;
  encoder->task->has_unlimited_terms |= may_grow(encoder, closure);
  if (!encode_is_live(encoder)) encoder->state = before;
  encoder->state.route = before.route;
  VEC_EACH (i, arguments) {
    if (is_inout(type, i))
      arguments.items[i] = if_valid(encoder, type->arguments.items[i], arguments.items[i]);
  }
  return if_valid(encoder, type->result, result);
}

Term *encode_call_value(Encoder *encoder, const Expr *expr) {
  Logic *logic = encoder->logic;
  LogicType *type = encode_type(encoder, expr->call.value->type);
  Places *lent_in_fork = encoder->lent_in_fork;
  encoder->lent_in_fork = NULL;
  Term *function = encode_expr(encoder, expr->call.value);
  encoder->lent_in_fork = lent_in_fork;
  Place *places = NULL;
  Terms arguments = encode_arguments(encoder, expr, NO_LOGIC_TYPES, &places);
  if (!encode_is_live(encoder)) return NULL;
  if (encode_must_end(encoder) && takes_function(logic, type)) {
    encode_doubt(encoder, CHECK_DECREASES, expr->span, "this call ends",
                 "the function value may be inside its own argument");
  }
  Deeds deeds = is_plain(logic, type) ? 0 : graph_deeds_of_unknown_code(encoder->graph);
  if (deeds) encode_close_object(encoder, expr->span);
  const Closure *closure = table_get_pointer(&encoder->encoding->closures, function);
  bool is_known = closure && encoder->mode.depth < DEEPEST_CLOSURE_CALL &&
                  !graph_has_loop(closure->expr->kind == EXPR_CLOSURE ? closure->expr->closure.body
                                                                      : closure->expr);
  Term *result = is_known ? call_known(encoder, closure, type, arguments)
                          : call_unknown(encoder, type, function, arguments);
  if (deeds) encode_reopen_object(encoder);
  encode_return_arguments(encoder, expr, places, arguments, deeds);
  return result;
}
