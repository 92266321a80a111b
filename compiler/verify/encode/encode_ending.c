// encode_ending.c: measures, which show that recursion and loops end.
//
// Every measure is an integer. That of a tuple, a struct or an enum is its rank, which is more than
// the rank of anything in it.
#include "verify/encode/encoder.h"

bool encode_must_end(const Encoder *encoder) {
  if (!encode_proves(encoder) || encoder->mode.blame.source) return false;
  return encoder->task->vertex->is_in_logic || encoder->mode.is_ghost;
}

static bool has_rank(const LogicType *type) {
  if (type->sort_kind == SORT_ARRAY) return has_rank(type->arguments.items[0]);
  return type->sort_kind == SORT_DATA;
}

static Term *rank_of(Encoder *encoder, Term *value);

static void state_rank(Encoder *encoder, LogicSymbol *symbol, Term *fact, Terms trigger) {
  logic_add_axiom(encoder->logic, symbol,
                  term_forall(encoder->logic, encoder->bound, fact, trigger), (Trust){0});
}

static void define_array_rank(Encoder *encoder, LogicSymbol *symbol, Term *array) {
  Logic *logic = encoder->logic;
  Term *rank = rank_of(encoder, array);
  Term *low = encode_bound_variable(encoder, logic->index);
  Term *element = theory_get(logic, array, low);
  state_rank(encoder, symbol,
             term_implies(logic, theory_has_index(logic, array, low),
                          term_less(logic, rank_of(encoder, element), rank)),
             TERMS(rank, element));
  Term *high = encode_bound_variable(encoder, logic->index);
  Term *length = theory_length(logic, array);
  Term *slice = rank_of(encoder, theory_array(logic, "slice", TERMS(array, low, high)));
  Term *is_proper =
      term_and(logic, term_within(logic, term_integer(logic, 0), low, term_offset(logic, high, 1)),
               term_and(logic, term_at_most(logic, high, length),
                        term_less(logic, term_subtract(logic, high, low), length)));
  state_rank(encoder, symbol, term_implies(logic, is_proper, term_less(logic, slice, rank)),
             TERMS(slice));
}

static void define_rank(Encoder *encoder, LogicSymbol *symbol, const void *subject) {
  Logic *logic = encoder->logic;
  LogicType *type = (LogicType *)subject;
  Term *any = encode_bound_variable(encoder, type);
  state_rank(encoder, symbol, term_at_most(logic, term_integer(logic, 0), rank_of(encoder, any)),
             TERMS(rank_of(encoder, any)));
  if (type->sort_kind == SORT_ARRAY) define_array_rank(encoder, symbol, any);
  for (uint32_t variant = 0; variant < logic_type_variant_count(type); variant++) {
    LogicTypes fields = logic_type_fields(logic, type, variant);
    VEC_EACH (i, fields) {
      if (!has_rank(fields.items[i])) continue;
      Term *field = term_select(logic, any, variant, i);
      Term *is_smaller = term_less(logic, rank_of(encoder, field), rank_of(encoder, any));
      // Only where the part's own rank is asked for, or else this would never stop unfolding.
      state_rank(encoder, symbol, term_implies(logic, term_test(logic, any, variant), is_smaller),
                 TERMS(logic_type_is_a(type, DECL_ENUM) ? field : rank_of(encoder, any)));
    }
  }
}

static Term *rank_of(Encoder *encoder, Term *value) {
  Logic *logic = encoder->logic;
  LogicSymbol shape = {
      .name = "rank", .parameters = LOGIC_TYPES(value->type), .result = logic->integer};
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, shape.name, LOGIC_TYPES(value->type), shape, &is_new);
  if (is_new) encode_define_later(encoder, (Undefined){symbol, define_rank, value->type});
  return term_apply(logic, symbol, TERMS(value));
}

// Null unless it is an array or a string.
static Term *length_of(Logic *logic, const LogicType *type, Term *value) {
  if (logic_type_is_prelude(logic, type, "String"))
    return theory_length(logic, term_select(logic, value, 0, 0));
  return type->sort_kind == SORT_ARRAY ? theory_length(logic, value) : NULL;
}

// Null if the type has none. A generic function is measured by the types that it declares, so that
// its callers and its own proof agree, whatever the type arguments are.
static Term *measure_of(Encoder *encoder, const LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (type->sort_kind == SORT_INTEGER) return value;
  if (type->sort_kind == SORT_BOOL)
    return term_if(logic, value, term_integer(logic, 1), term_integer(logic, 0));
  if (has_rank(type) && !logic_type_is_prelude(logic, type, "String"))
    return rank_of(encoder, value);
  return length_of(logic, type, value);
}

static void add_measure(Encoder *encoder, Terms *measures, const LogicType *type, Term *value) {
  Term *measure = measure_of(encoder, type, value);
  VEC_PUSH(encoder->arena, measures, measure ? measure : term_integer(encoder->logic, 0));
}

static Terms written_measures(Encoder *encoder, ExprVec clauses, LogicTypes types, Checks checks) {
  Mode mode = encoder->mode;
  State before = encode_save(encoder);
  encoder->mode.checks = checks;
  encoder->mode.is_in_contract = encoder->mode.is_ghost = true;
  Terms measures = {0};
  VEC_EACH (i, clauses) {
    add_measure(encoder, &measures, logic_type_of(encoder->logic, clauses.items[i]->type, types),
                encode_exact(encoder, clauses.items[i]));
  }
  encoder->mode = mode;
  encoder->state = before;
  return measures;
}

Terms encode_measures(Encoder *encoder, ExprVec clauses, Checks checks) {
  return written_measures(encoder, clauses, encoder->frame->types, checks);
}

static Term *distance_to_end(Encoder *encoder, const Expr *condition) {
  Logic *logic = encoder->logic;
  if (condition->kind != EXPR_BINARY) return NULL;
  Operator op = condition->operation.op;
  if (op == OPERATOR_AND) return distance_to_end(encoder, condition->operation.left);
  if (op < OPERATOR_NOT_EQUAL || op > OPERATOR_GREATER_EQUAL) return NULL;
  if (encode_type(encoder, condition->operation.left->type)->sort_kind != SORT_INTEGER) return NULL;
  Term *left = encode_term(encoder, condition->operation.left);
  Term *right = encode_term(encoder, condition->operation.right);
  Term *is_rising = op == OPERATOR_NOT_EQUAL ? term_less(logic, left, right)
                                             : term_bool(logic, op <= OPERATOR_LESS_EQUAL);
  return term_if(logic, is_rising, term_subtract(logic, right, left),
                 term_subtract(logic, left, right));
}

Terms encode_implied_measures(Encoder *encoder, const Expr *loop) {
  const Expr *subject = loop->loop.subject;
  Terms measures = {0};
  if (!subject || walk_branch_uses(encoder->arena, subject).lent_locals.count > 0) return measures;
  Term *measure = NULL;
  if (!loop->loop.pattern) {
    measure = distance_to_end(encoder, subject);
  } else if (subject->kind == EXPR_LOCAL) {
    measure = encode_peek(encoder, subject->local);
  }
  if (measure) add_measure(encoder, &measures, measure->type, measure);
  return measures;
}

// The first measure that changes must fall, from a value that is not negative.
Term *encode_falls(Encoder *encoder, Terms before, Terms after) {
  Logic *logic = encoder->logic;
  Term *falls = term_bool(logic, false);
  for (uint32_t i = before.count < after.count ? before.count : after.count; i-- > 0;) {
    Term *had_room = term_at_most(logic, term_integer(logic, 0), before.items[i]);
    Term *here = term_and(logic, term_less(logic, after.items[i], before.items[i]), had_room);
    Term *later = term_and(logic, term_equal(logic, after.items[i], before.items[i]), falls);
    falls = term_or(logic, here, later);
  }
  return falls;
}

static LogicType *declared_type(Logic *logic, const Function *function, uint32_t position) {
  return logic_type_of(logic, function->parameters.items[position].local->type,
                       logic_type_parameters(logic, function));
}

static Terms measures_of_call(Encoder *encoder, Target target, Terms arguments) {
  Terms measures = {0};
  if (target.function->decreases.count == 0) {
    VEC_EACH (i, arguments) {
      Term *measure = measure_of(encoder, declared_type(encoder->logic, target.function, i),
                                 arguments.items[i]);
      if (measure) VEC_PUSH(encoder->arena, &measures, measure);
    }
    return measures;
  }
  Frame *outer = encoder->frame;
  encoder->frame = encode_contract_frame(encoder, target, arguments);
  measures =
      written_measures(encoder, target.function->decreases,
                       logic_type_parameters(encoder->logic, target.function), CHECKS_IGNORE);
  encoder->frame = outer;
  return measures;
}

// Each parameter by itself, and the distance from each integer up to another or to a length.
static Terms other_measures(Encoder *encoder, Terms arguments) {
  Logic *logic = encoder->logic;
  const Function *function = encoder->task->function;
  Terms measures = {0};
  VEC_EACH (i, arguments) {
    Term *argument = arguments.items[i];
    LogicType *type = declared_type(logic, function, i);
    add_measure(encoder, &measures, type, argument);
    Term *bound = type->sort_kind == SORT_INTEGER ? argument : length_of(logic, type, argument);
    if (!bound) continue;
    VEC_PUSH(encoder->arena, &measures, bound);
    VEC_EACH (k, arguments) {
      if (k != i && declared_type(logic, function, k)->sort_kind == SORT_INTEGER)
        VEC_PUSH(encoder->arena, &measures, term_subtract(logic, bound, arguments.items[k]));
    }
  }
  return measures;
}

void encode_start_measures(Encoder *encoder) {
  const Task *task = encoder->task;
  if (!task->vertex->is_recursive) return;
  Target own = {TARGET_FUNCTION, task->function, task->types};
  encoder->measures = measures_of_call(encoder, own, task->inputs);
  if (task->function->decreases.count > 0 || !task->vertex->is_in_logic) return;
  encoder->other_measures = other_measures(encoder, task->inputs);
  VEC_EACH (i, encoder->other_measures)
    VEC_PUSH(encoder->arena, &encoder->measure_guesses, encode_guess(encoder));
}

// A guess holds only if it falls at every call in the cycle, and all of those are direct.
static Term *some_guess_falls(Encoder *encoder, const Call *call) {
  Logic *logic = encoder->logic;
  if (encoder->measure_guesses.count == 0) return term_bool(logic, false);
  Term *any = encode_unknown(encoder, logic->boolean, "guessed", NULL);
  bool is_direct = call && call->target.function == encoder->task->function;
  Terms after = is_direct ? other_measures(encoder, call->arguments) : NO_TERMS;
  VEC_EACH (i, encoder->measure_guesses) {
    Guess *guess = encoder->measure_guesses.items[i];
    Term *falls = term_bool(logic, false);
    if (i < after.count)
      falls = encode_falls(encoder, TERMS(encoder->other_measures.items[i]), TERMS(after.items[i]));
    encode_guess_goal(encoder, guess, falls);
    encode_guess_fact(encoder, guess, any);
  }
  return any;
}

void encode_check_recursion(Encoder *encoder, const Call *call) {
  const Task *task = encoder->task;
  if (!encode_proves(encoder) || encoder->mode.blame.source || task->is_search) return;
  ExprVec written = task->function->decreases;
  if (written.count == 0 && !task->vertex->is_in_logic) return;
  if (graph_vertex(encoder->graph, call->target)->cycle != task->vertex->cycle) return;
  Demand demand = {.kind = CHECK_DECREASES, .span = call->span, .claim = "this recursion ends"};
  if (call->target.kind != TARGET_FUNCTION || target_is_library(call->target.function)) {
    some_guess_falls(encoder, NULL);
    encode_doubt(
        encoder, demand.kind, demand.span, demand.claim,
        "it may come back here through a trait or the library, where no measure follows it");
    return;
  }
  Logic *logic = encoder->logic;
  Terms after = measures_of_call(encoder, call->target, call->arguments);
  Term *falls = term_or(logic, encode_falls(encoder, encoder->measures, after),
                        encode_names_own_result(encoder, call));
  falls = term_or(logic, falls, some_guess_falls(encoder, call));
  if (written.count > 0) {
    demand = (Demand){CHECK_DECREASES, written.items[0]->span, "this measure falls toward zero",
                      call->span, .situation = "at this call"};
  }
  encode_ask(encoder, &demand, falls);
}
