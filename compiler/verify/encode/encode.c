// encode.c: a whole function: what it may assume on entry, and what it owes when it returns.
#include "verify/encode/encoder.h"

Encoding *encode_start(Graph *graph, uint32_t stale_places) {
  Encoding *encoding = ARENA_NEW(graph->logic->arena, Encoding);
  *encoding = (Encoding){.graph = graph, .stale_places = stale_places};
  return encoding;
}

static bool implements_method(const Function *function) {
  for (uint32_t i = 0; function->owner && i < function->owner->impls.count; i++) {
    const Impl *impl = function->owner->impls.items[i];
    VEC_EACH (m, impl->methods) {
      if (impl->methods.items[m] == function) return true;
    }
  }
  return false;
}

// Its position among its type's invariants, or their number if it is none of them.
static uint32_t invariant_position(const Function *function) {
  uint32_t position = 0;
  while (position < function->owner->invariants.count &&
         function->owner->invariants.items[position] != function) {
    position++;
  }
  return position;
}

static void bind_parameters(Encoder *encoder) {
  Task *task = encoder->task;
  const Function *function = task->function;
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    LogicType *type = encode_type(encoder, local->type);
    LogicSymbol shape = {
        .name = local->name, .result = type, .may_pass_limits = task->is_unlimited};
    Term *value = encode_unknown_shaped(encoder, shape);
    Term *is_valid = encode_well_formed_argument(encoder, function, type, value);
    encode_assume(encoder, is_valid);
    if (!task->is_unlimited) encode_assume(encoder, encode_within_limits(encoder, type, value));
    if (is_valid == encode_well_formed(encoder, type, value))
      table_put_pointer(encoder->arena, &encoder->whole_values, value, value);
    VEC_PUSH(encoder->arena, &task->inputs, value);
    encode_bind(encoder, local, value);
    if (local->is_inout) table_put_pointer(encoder->arena, &encoder->frame->olds, local, value);
    if (!encode_class_keeps_invariants(encoder, type) ||
        graph_serves_invariant(encoder->graph, function, type->decl)) {
      continue;
    }
    encode_assume_invariants(encoder, type, value);
    if (i == 0 && function->has_self) encoder->open_object = value;
  }
}

// Each clause must be well defined, given those before it.
static void check_invariant(Encoder *encoder, uint32_t position) {
  const Task *task = encoder->task;
  Term *self = task->inputs.items[0];
  LogicType *type = encode_type(encoder, task->function->parameters.items[0].local->type);
  for (uint32_t i = 0; i < position; i++)
    encode_assume(encoder, encode_invariant(encoder, type, i, self));
  encode_assume_claim(encoder, task->function->body);
}

// The last of `contracts` is the function's own, and those before it are its traits'.
static void enter(Encoder *encoder, Targets contracts) {
  const Task *task = encoder->task;
  const Function *function = task->function;
  for (uint32_t i = 0; i + 1 < contracts.count; i++)
    encode_assume(encoder, encode_requires_term(encoder, contracts.items[i], task->inputs));
  VEC_EACH (i, function->requires) {
    const Expr *clause = function->requires.items[i];
    Demand demand = {CHECK_REQUIRES, clause->span,
                     .claim = "the trait's `requires` implies this one"};
    if (implements_method(function)) {
      encode_claim(encoder, clause, demand, CHECKS_PROVE);
    } else {
      encode_assume_claim(encoder, clause);
    }
  }
  encode_measures(encoder, function->decreases, CHECKS_PROVE);
}

static void claim_ensures(Encoder *encoder, Target contract, Term *result) {
  const Function *function = encoder->task->function;
  const Function *declared = contract.function;
  Frame *own = encoder->frame;
  Terms arguments = {0};
  VEC_EACH (i, function->parameters)
    VEC_PUSH(encoder->arena, &arguments, encode_peek(encoder, function->parameters.items[i].local));
  if (declared != function) {
    encoder->frame = encode_contract_frame(encoder, contract, arguments);
    for (HeapKind heap = 0; heap < HEAP_COUNT; heap++)
      encoder->frame->old_heaps[heap] = own->old_heaps[heap];
    VEC_EACH (i, declared->parameters) {
      table_put_pointer(encoder->arena, &encoder->frame->olds, declared->parameters.items[i].local,
                        encoder->task->inputs.items[i]);
    }
  }
  if (declared->result_local) encode_bind_value(encoder, declared->result_local, result);
  VEC_EACH (i, declared->ensures) {
    Demand demand = {CHECK_ENSURES, declared->ensures.items[i]->span,
                     .claim = "this `ensures` holds"};
    if (target_is_library(declared)) demand.span = function->span;
    if (declared != function) {
      demand.due_at = function->span;
      demand.situation = "when this implementation returns";
    }
    encode_claim(encoder, declared->ensures.items[i], demand,
                 declared == function ? CHECKS_PROVE : CHECKS_IGNORE);
  }
  encoder->frame = own;
}

static void close_object(Encoder *encoder) {
  const Task *task = encoder->task;
  const Function *function = task->function;
  if (!function->has_self || function->owner->kind != DECL_CLASS) return;
  bool has_changed = encoder->state.slots.items[HEAP_OBJECTS] != task->heaps[HEAP_OBJECTS];
  if (function->owner->is_actor ? !function->is_behaviour : !has_changed) return;
  encode_claim_invariants(encoder, encode_type(encoder, function->parameters.items[0].local->type),
                          task->inputs.items[0], function->span,
                          function->is_behaviour ? "when this turn ends" : "when this returns");
}

static void ask_for_kept_items(Encoder *encoder, Term *result) {
  Task *task = encoder->task;
  const Function *function = task->function;
  Outcome outcome = {{TARGET_FUNCTION, function, task->types}, task->inputs, .result = result};
  VEC_EACH (i, function->parameters)
    VEC_PUSH(encoder->arena, &outcome.after,
             encode_peek(encoder, function->parameters.items[i].local));
  Term *keeps = encode_keeps_items(encoder, outcome);
  if (term_is_true(keeps) || !encode_is_live(encoder)) return;
  encode_ask(encoder, &(Demand){CHECK_ASSERT, function->span, .claim = "it keeps its items"},
             keeps);
  task->keeps_items = VEC_LAST(task->steps)->obligation;
}

static void leave(Encoder *encoder, Targets contracts, Term *result) {
  const Function *function = encoder->task->function;
  if (!encode_is_live(encoder)) return;
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    encode_close_parameter(encoder, local, function->span);
    Term *value = encode_peek(encoder, local);
    if (local->is_inout) table_put_pointer(encoder->arena, &encoder->whole_values, value, value);
  }
  close_object(encoder);
  encoder->open_object = NULL;
  encoder->result = result;
  VEC_EACH (i, contracts) claim_ensures(encoder, contracts.items[i], result);
  if (encoder->task->is_unlimited) ask_for_kept_items(encoder, result);
}

// A trait's or an extern's `ensures` must be well defined whatever an implementation does.
static void check_open_ensures(Encoder *encoder) {
  const Function *function = encoder->task->function;
  State before = encode_detour(encoder);
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    if (!local->is_inout) continue;
    encoder->state.slots.items[encode_variable(encoder, local)->slot] =
        encode_havoc(encoder, encode_type(encoder, local->type), local->name, NULL);
  }
  encode_forget_heaps(encoder, DOES_WRITE, NULL);
  encoder->result = encode_havoc(encoder, encode_type(encoder, function->result), "result", NULL);
  if (function->result_local) encode_bind_value(encoder, function->result_local, encoder->result);
  VEC_EACH (i, function->ensures) encode_assume_claim(encoder, function->ensures.items[i]);
  encoder->result = NULL;
  encoder->state = before;
}

static void encode_whole(Encoder *encoder) {
  const Task *task = encoder->task;
  const Function *function = task->function;
  bind_parameters(encoder);
  encode_start_measures(encoder);
  if (function->owner && invariant_position(function) < function->owner->invariants.count) {
    check_invariant(encoder, invariant_position(function));
    return;
  }
  if (function->is_behaviour && function->body) {
    encode_start_turn(encoder, function,
                      encode_type(encoder, function->parameters.items[0].local->type),
                      task->inputs.items[0]);
  }
  Targets contracts =
      target_contracts(encoder->logic, (Target){TARGET_FUNCTION, function, task->types});
  enter(encoder, contracts);
  bool is_of_trait = function->owner && function->owner->kind == DECL_TRAIT;
  if ((is_of_trait || function->kind == FUNCTION_EXTERN) && function->ensures.count > 0)
    check_open_ensures(encoder);
  if (!function->body) return;
  leave(encoder, contracts,
        encode_body(encoder, function->body, encode_type(encoder, function->result)));
}

static Task *encode_task(Encoding *encoding, Task shape, uint32_t turns) {
  Task *task = arena_copy(encoding->graph->logic->arena, &shape, sizeof shape);
  task->vertex = graph_function(encoding->graph, task->function);
  task->has_unlimited_terms = encoding->graph->logic_grows;
  Encoder encoder = encode_begin(encoding, task);
  encoder.turns = turns;
  encoder.frame = encode_frame(&encoder, task->function, task->types);
  encoder.mode.is_ghost = task->function->kind == FUNCTION_LEMMA;
  encode_whole(&encoder);
  encode_define_all(encoding);
  return task;
}

// A proof for any integer type knows that it has a range, so it says nothing of an unlimited `Int`.
static bool can_be_unlimited(const Task *task) {
  VEC_EACH (i, task->types) {
    const OpaqueType *opaque = task->types.items[i]->opaque;
    if (opaque && opaque->is_integer) return false;
  }
  return task->function->kind != FUNCTION_EXTERN;
}

Task *encode_function(Encoding *encoding, const Function *function) {
  LogicTypes types = logic_type_parameters(encoding->graph->logic, function);
  Task *task = encode_task(encoding, (Task){.function = function, .types = types}, 0);
  if (!encoding->graph->logic_grows || !task->vertex->is_in_logic) return task;
  if (can_be_unlimited(task)) {
    Task shape = {.function = function, .types = types, .is_unlimited = true};
    task->unlimited = encode_task(encoding, shape, 0);
  } else {
    task->vertex->needs_limits = true;
  }
  return task;
}

Task *encode_bounded(Encoding *encoding, const Function *function, LogicTypes types,
                     uint32_t turns) {
  return encode_task(encoding, (Task){.function = function, .types = types, .is_search = true},
                     turns);
}

static void doubt_clauses(Encoder *encoder, CheckKind kind, ExprVec clauses, const Function *method,
                          const TypeDecl *decl) {
  VEC_EACH (i, clauses) {
    encode_doubt(
        encoder, kind, clauses.items[i]->span,
        arena_format(encoder->arena, "this fits the `%s` that `%s` has", method->name, decl->name),
        "that method was written for something else; give the type one of its own");
  }
}

Task *encode_borrowed_methods(Encoding *encoding, const TypeDecl *decl) {
  Task *task = ARENA_NEW(encoding->graph->logic->arena, Task);
  Encoder encoder = encode_begin(encoding, task);
  VEC_EACH (i, decl->impls) {
    const Impl *impl = decl->impls.items[i];
    VEC_EACH (m, impl->methods) {
      const Function *declared = impl->trait->methods.items[m];
      const Function *own = impl->methods.items[m];
      if (!own || own == declared || (own->owner == decl && !target_is_library(own))) continue;
      if (target_is_library(declared) && target_is_library(own)) continue;
      if (!target_is_library(declared))
        doubt_clauses(&encoder, CHECK_ENSURES, declared->ensures, own, decl);
      if (!target_is_library(own))
        doubt_clauses(&encoder, CHECK_REQUIRES, own->requires, own, decl);
      if (task->obligations.count > 0 && !task->vertex)
        task->vertex = graph_function(encoding->graph, declared);
    }
  }
  return task->obligations.count > 0 ? task : NULL;
}

Term *encode_method_term(Encoding *encoding, LogicType *type, const char *name, Terms arguments) {
  Encoder encoder = encode_begin(encoding, &(Task){0});
  encoder.mode = (Mode){.checks = CHECKS_IGNORE, .is_in_contract = true, .is_ghost = true};
  Term *value =
      encode_invoke_on(&encoder, target_method(encoder.logic, type, name), arguments, (Span){0});
  encode_define_all(encoding);
  return value;
}
