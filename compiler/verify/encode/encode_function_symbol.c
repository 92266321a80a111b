// encode_function_symbol.c: a pure function as a symbol of the logic, and its axioms.
//
// A recursive function is three symbols that agree, with fuel 2, 1 and 0. Each unfolds into the
// next, so the solver looks two calls deep and no further.
#include "verify/encode/encoder.h"

enum { FULL_FUEL = 2, EVALUATED_CALLS = 2000 };

typedef struct {
  Target target;
  uint32_t fuel;
} Definition;

void encode_define_later(Encoder *encoder, Undefined undefined) {
  VEC_PUSH(encoder->arena, &encoder->encoding->undefined, undefined);
}

// An axiom that could not be translated says nothing.
void encode_define_all(Encoding *encoding) {
  while (encoding->undefined.count > 0) {
    Undefined next = encoding->undefined.items[--encoding->undefined.count];
    Task scratch = {0};
    Encoder encoder = encode_begin(encoding, &scratch);
    encoder.frame = encode_frame(&encoder, NULL, NO_LOGIC_TYPES);
    encoder.mode = (Mode){.checks = CHECKS_IGNORE, .is_in_contract = true, .is_ghost = true};
    next.define(&encoder, next.symbol, next.subject);
    if (scratch.untranslated) next.symbol->axioms.count = 0;
  }
}

bool encode_is_logical(Encoder *encoder, Target target) {
  const Function *function = target.function;
  if (function->kind == FUNCTION_LEMMA || function->result->kind == TYPE_NEVER) return false;
  VEC_EACH (i, function->parameters) {
    if (function->parameters.items[i].local->is_inout) return false;
  }
  if (function->kind == FUNCTION_CONSTANT) return true;
  return !(encode_deeds(encoder, target) & (DOES_VARY | DOES_WRITE));
}

const char *encode_note_on(Encoder *encoder, Target target) {
  const char *name = target.function->name;
  const char *format = "`%s` has no `ensures`, so nothing is known of what it gives";
  if (target.kind == TARGET_ABSTRACT) {
    format = "`%s` is known only by its trait's contract";
  } else if (target.function->ensures.count > 0) {
    format = "`%s` is known only by its `ensures`";
  } else if (!target_is_library(target.function) && encode_is_known_by_body(encoder, target)) {
    if (!graph_vertex(encoder->graph, target)->is_recursive) return NULL;
    format = "`%s` is recursive, so what holds of it at every depth needs an `ensures` or a lemma";
  }
  return arena_format(encoder->arena, format, name);
}

static Terms with_heaps(Encoder *encoder, Target target, Terms arguments) {
  Deeds deeds = encode_deeds(encoder, target);
  Terms all = term_copy_list(encoder->logic, arguments);
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) {
    if (deeds & graph_reads(heap)) VEC_PUSH(encoder->arena, &all, encoder->state.slots.items[heap]);
  }
  return all;
}

static Term *may_be_called(Encoder *encoder, Target target, Terms arguments) {
  return term_and(encoder->logic, encode_arguments_well_formed(encoder, target, arguments),
                  encode_requires_term(encoder, target, arguments));
}

static void state(Encoder *encoder, Term *applied, Term *fact, Trust trust) {
  Terms trigger = applied->operands.count > 0 ? TERMS(applied) : NO_TERMS;
  logic_add_axiom(encoder->logic, applied->symbol,
                  term_forall(encoder->logic, encoder->bound, fact, trigger), trust);
}

static void state_all(Encoder *encoder, Term *applied, Term *condition, Axioms facts) {
  VEC_EACH (i, facts) {
    state(encoder, applied, term_implies(encoder->logic, condition, facts.items[i].fact),
          facts.items[i].trust);
  }
}

// A quantifier over a map ranges over all keys, and learns from this that the map's own are
// limited.
static void state_entries(Encoder *encoder, Target get, Terms arguments, Term *applied) {
  enum { OPTION_SOME = 1 };
  Logic *logic = encoder->logic;
  ASSERT(arguments.count == 2, "`get` takes a map and a key");
  LogicType *key = get.types.items[0];
  if (!logic_type_is_lawful(logic, key)) return;
  Term *has_entry = term_and(logic, term_test(logic, applied, OPTION_SOME),
                             encode_given_items(encoder, get, TERMS(arguments.items[0])));
  Term *is_limited = encode_within_limits(encoder, key, arguments.items[1]);
  state(encoder, applied, term_implies(logic, has_entry, is_limited), (Trust){0});
}

static void state_contract(Encoder *encoder, Target target, Terms arguments, Term *applied) {
  const Vertex *vertex = graph_vertex(encoder->graph, target);
  bool is_library = target_is_library(target.function);
  Deeds panics = graph_is_total(target.function) ? DOES_PANIC_BY_TRAIT : DOES_PANIC;
  if (is_library ? vertex->deeds & panics : !vertex->is_in_logic) return;
  Term *ensured = encode_ensures_term(encoder, target, arguments, applied);
  Outcome outcome = {target, arguments, arguments, applied};
  state_all(encoder, applied, may_be_called(encoder, target, arguments),
            encode_outcome_facts(encoder, outcome, ensured));
  if (target_is(target.function, "Map", "get")) state_entries(encoder, target, arguments, applied);
}

// A recursive definition has a solution only for the arguments on which it is proved to end, and
// that proof has assumed the function's other checks.
static void state_body(Encoder *encoder, Definition definition, Terms arguments, Term *applied) {
  Logic *logic = encoder->logic;
  const Vertex *vertex = graph_vertex(encoder->graph, definition.target);
  Term *is_defined = term_bool(logic, true);
  if (vertex->is_recursive) {
    encoder->unfolding = vertex->cycle;
    encoder->fuel = definition.fuel - 1;
    is_defined = may_be_called(encoder, definition.target, arguments);
  }
  Term *body = encode_inline(encoder, &(Call){.target = definition.target, .arguments = arguments});
  Term *unfolds = term_equal(logic, applied, body);
  if (vertex->is_recursive) {
    state_all(encoder, applied, is_defined,
              encode_where_proved(encoder, definition.target, arguments, unfolds));
  } else {
    state(encoder, applied, unfolds, (Trust){0});
  }
}

static bool has_definition(Encoder *encoder, Target target) {
  if (target_is_library(target.function) || !encode_is_known_by_body(encoder, target)) return false;
  const Vertex *vertex = graph_vertex(encoder->graph, target);
  return !vertex->is_recursive || vertex->is_in_logic;
}

static void define_function(Encoder *encoder, LogicSymbol *symbol, const void *subject) {
  Logic *logic = encoder->logic;
  const Definition *definition = subject;
  Target target = definition->target;
  Terms arguments = {0};
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) {
    if (encode_deeds(encoder, target) & graph_reads(heap))
      encoder->state.slots.items[heap] = encode_bound_variable(encoder, logic->heap);
  }
  VEC_EACH (i, target.function->parameters)
    VEC_PUSH(encoder->arena, &arguments,
             encode_bound_variable(encoder, symbol->parameters.items[i]));
  Terms all = with_heaps(encoder, target, arguments);
  Term *applied = term_apply(logic, symbol, all);
  if (symbol->unfolded) {
    state(encoder, applied, term_equal(logic, applied, term_apply(logic, symbol->unfolded, all)),
          (Trust){0});
  } else {
    state_contract(encoder, target, arguments, applied);
  }
  bool is_exhausted = definition->fuel == 0 && symbol->code->is_recursive;
  if (has_definition(encoder, target) && !is_exhausted)
    state_body(encoder, *definition, arguments, applied);
}

static LogicSymbol *function_symbol(Encoder *encoder, Target target, uint32_t fuel,
                                    Terms arguments) {
  Logic *logic = encoder->logic;
  const Function *function = target.function;
  const char *key =
      arena_format(encoder->arena, "call %p %d %u", (void *)function, target.kind, fuel);
  bool is_new = false;
  LogicSymbol *symbol =
      logic_symbol(logic, key, target.types, (LogicSymbol){.name = function->name}, &is_new);
  if (!is_new) return symbol;
  VEC_EACH (i, arguments) {
    LogicType *type =
        i < function->parameters.count
            ? logic_type_of(logic, function->parameters.items[i].local->type, target.types)
            : logic->heap;
    VEC_PUSH(encoder->arena, &symbol->parameters, type);
  }
  symbol->result = logic_type_of(logic, function->result, target.types);
  symbol->code = graph_vertex(encoder->graph, target);
  symbol->may_pass_limits = symbol->code->deeds & DOES_GROW;
  symbol->note = encode_note_on(encoder, target);
  if (fuel > 0) symbol->unfolded = function_symbol(encoder, target, fuel - 1, arguments);
  Definition definition = {target, fuel};
  encode_define_later(encoder,
                      (Undefined){symbol, define_function,
                                  arena_copy(encoder->arena, &definition, sizeof definition)});
  return symbol;
}

Term *encode_application(Encoder *encoder, Target target, Terms arguments) {
  const Vertex *vertex = graph_vertex(encoder->graph, target);
  uint32_t fuel = 0;
  if (vertex->is_recursive && has_definition(encoder, target))
    fuel = vertex->cycle == encoder->unfolding ? encoder->fuel : FULL_FUEL;
  Terms all = with_heaps(encoder, target, arguments);
  LogicSymbol *symbol = function_symbol(encoder, target, fuel, all);
  VEC_EACH (i, all)
    all.items[i] = encode_expect(encoder, symbol->parameters.items[i], all.items[i]);
  return term_apply(encoder->logic, symbol, all);
}

static bool can_evaluate(Encoder *encoder, const Call *call) {
  VEC_EACH (i, call->arguments) {
    if (!term_is_literal(call->arguments.items[i])) return false;
  }
  return !target_is_library(call->target.function) &&
         encode_is_known_by_body(encoder, call->target) && encode_is_logical(encoder, call->target);
}

// An evaluation that finishes needs no proof that it does.
Term *encode_evaluate(Encoder *encoder, Call *call) {
  if (!can_evaluate(encoder, call)) return NULL;
  Table *known = &encoder->encoding->evaluated;
  Term *applied = encode_application(encoder, call->target, call->arguments);
  Term *value = table_get_pointer(known, applied);
  if (value) return value == applied ? NULL : value;
  if (encoder->is_evaluating && encoder->evaluation_fuel == 0) return NULL;

  // Whatever an evaluation that fails has recorded is of no use to the task.
  Task scratch = {.function = encoder->task->function, .vertex = encoder->task->vertex};
  Encoder inner = encode_begin(encoder->encoding, &scratch);
  inner.mode = (Mode){.checks = CHECKS_IGNORE, .is_ghost = true};
  inner.is_evaluating = true;
  inner.evaluation_fuel = (encoder->is_evaluating ? encoder->evaluation_fuel : EVALUATED_CALLS) - 1;
  value = encode_inline(&inner, call);
  bool is_known = term_is_literal(value) && !scratch.untranslated;
  encoder->evaluation_fuel = is_known ? inner.evaluation_fuel : 0;
  if (is_known || !encoder->is_evaluating)
    table_put_pointer(encoder->arena, known, applied, is_known ? value : applied);
  return is_known ? value : NULL;
}
