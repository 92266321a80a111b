// encode_loop.c: loop elimination. One turn from any state that meets the invariants stands for
// all.
#include "verify/encode/encoder.h"

// Every `for` counts from `low` up to `end`. A `while` has neither.
typedef struct {
  const Expr *expr;
  Term *low, *end; // `end` is null in a range that has none
  LogicType *index_type;
  const Sequence *sequence;
  const Pattern *item; // of the sequence
  const Place *array;  // of `for x in &xs`
  Way done;
} Loop;

// A `for` loop's invariant sees the next index.
static void bind_index(Encoder *encoder, const Loop *loop, Term *index) {
  if (loop->expr->kind == EXPR_FOR_RANGE && encode_is_live(encoder))
    encode_pattern(encoder, loop->expr->loop.pattern, index);
}

static void claim_invariants(Encoder *encoder, const Loop *loop, Term *index,
                             const char *situation) {
  bind_index(encoder, loop, index);
  ExprVec invariants = loop->expr->loop.clauses.invariants;
  VEC_EACH (i, invariants) {
    Demand demand = {.kind = CHECK_INVARIANT,
                     .span = invariants.items[i]->span,
                     .claim = "this invariant holds",
                     .situation = situation};
    encode_claim(encoder, invariants.items[i], demand, CHECKS_PROVE);
  }
}

static void lend_element(Encoder *encoder, const Loop *loop, Term *index) {
  const Expr *expr = loop->expr;
  Expr *part = ARENA_NEW(encoder->arena, Expr);
  *part = (Expr){.kind = EXPR_INDEX, .span = expr->span, .type = expr->loop.pattern->type};
  part->index.base = expr->loop.subject;
  Place *element = arena_copy(encoder->arena, loop->array, sizeof *element);
  element->steps.capacity = 0;
  VEC_PUSH(encoder->arena, &element->steps,
           (PlaceStep){PLACE_ELEMENT, part, encode_type(encoder, expr->loop.subject->type),
                       .low = index});
  encode_open(encoder, element);
  encode_pattern(encoder, expr->loop.pattern, VEC_LAST(element->opened));
  Duty duty = {encoder->frame->duties, .element = element, .pattern = expr->loop.pattern};
  encoder->frame->duties = arena_copy(encoder->arena, &duty, sizeof duty);
}

// Goes on where there is another turn, and leaves the loop where there is none.
static void start_turn(Encoder *encoder, Loop *loop, Term *index) {
  Logic *logic = encoder->logic;
  const Expr *expr = loop->expr;
  Term *goes_on = term_bool(logic, true);
  if (loop->end) {
    goes_on = term_less(logic, index, loop->end);
  } else if (!index && expr->loop.subject) {
    goes_on = encode_expr(encoder, expr->loop.subject);
    if (!encode_is_live(encoder)) return;
    if (expr->loop.pattern) goes_on = encode_pattern(encoder, expr->loop.pattern, goes_on);
  }
  State turning = encode_split(encoder, term_not(logic, goes_on));
  encode_arrive(encoder, &loop->done.meeting, term_unit(logic));
  encoder->state = turning;
}

static void run_turn(Encoder *encoder, Loop *loop, Term *index) {
  if (!encode_is_live(encoder)) return;
  Frame *frame = encoder->frame;
  Way next = {encode_meeting(encoder), frame->duties};
  if (loop->array) lend_element(encoder, loop, index);
  if (loop->sequence) {
    LogicType *type = encode_type(encoder, loop->item->type);
    encode_pattern(encoder, loop->item, encode_sequence_item(encoder, loop->sequence, index, type));
  }
  Way *outer_break = frame->on_break;
  Way *outer_continue = frame->on_continue;
  frame->on_break = &loop->done;
  frame->on_continue = &next;
  encode_expr(encoder, loop->expr->loop.body);
  encode_leave(encoder, &next, term_unit(encoder->logic));
  frame->on_break = outer_break;
  frame->on_continue = outer_continue;
  frame->duties = next.duties;
  encode_meet(encoder, &next.meeting, encoder->logic->unit);
}

static Term *advance(Encoder *encoder, const Loop *loop, Term *index) {
  if (!index) return NULL;
  if (loop->end) return term_offset(encoder->logic, index, 1);
  return encode_arithmetic(encoder, OPERATOR_ADD, loop->index_type,
                           TERMS(index, term_integer(encoder->logic, 1)), loop->expr->span);
}

static Span keyword_of(const Expr *loop) {
  Span span = loop->span;
  uint32_t length = 0;
  for (const char *text = span.source->text + span.start;
       text[length] >= 'a' && text[length] <= 'z';)
    length++;
  return (Span){span.source, span.start, span.start + length};
}

static Terms measures_of(Encoder *encoder, const Loop *loop, Checks checks) {
  if (!encode_proves(encoder) || !encode_is_live(encoder)) return NO_TERMS;
  ExprVec written = loop->expr->loop.clauses.decreases;
  if (written.count > 0) return encode_measures(encoder, written, checks);
  return !loop->low && encode_must_end(encoder) ? encode_implied_measures(encoder, loop->expr)
                                                : NO_TERMS;
}

// The condition may itself change the measure, so it must have fallen from before and after that.
static void check_progress(Encoder *encoder, const Loop *loop, Terms at_head, Terms at_turn) {
  ExprVec written = loop->expr->loop.clauses.decreases;
  bool is_owed = written.count > 0 || (!loop->end && encode_must_end(encoder));
  if (!is_owed || !encode_proves(encoder) || !encode_is_live(encoder)) return;
  Terms after = measures_of(encoder, loop, CHECKS_PROVE);
  Term *falls = term_and(encoder->logic, encode_falls(encoder, at_head, after),
                         encode_falls(encoder, at_turn, after));
  Demand demand = {.kind = CHECK_DECREASES,
                   .span = keyword_of(loop->expr),
                   .claim = "this loop ends",
                   .situation = "without a `decreases`"};
  if (written.count > 0) {
    demand = (Demand){.kind = CHECK_DECREASES,
                      .span = written.items[0]->span,
                      .claim = "this measure falls toward zero",
                      .situation = "in each turn of the loop"};
  }
  encode_goal(encoder, &demand, falls, written.count > 0 ? written.items[0] : NULL);
}

static Term *finish_turn(Encoder *encoder, Loop *loop, Term *index) {
  Terms at_head = measures_of(encoder, loop, CHECKS_IGNORE);
  start_turn(encoder, loop, index);
  Terms at_turn = measures_of(encoder, loop, CHECKS_PROVE);
  run_turn(encoder, loop, index);
  index = advance(encoder, loop, index);
  bind_index(encoder, loop, index);
  check_progress(encoder, loop, at_head, at_turn);
  return index;
}

static void unroll(Encoder *encoder, Loop *loop) {
  Term *index = loop->low;
  for (uint32_t turn = 0; turn <= encoder->turns && encode_is_live(encoder); turn++) {
    index = finish_turn(encoder, loop, index);
    claim_invariants(encoder, loop, index, NULL);
  }
}

// An empty range leaves the index at its start, which may be past its end.
static Term *any_index(Encoder *encoder, const Loop *loop) {
  if (!loop->low) return NULL;
  Logic *logic = encoder->logic;
  const Pattern *pattern = loop->expr->loop.pattern;
  bool is_named = loop->expr->kind == EXPR_FOR_RANGE && pattern->kind == PATTERN_BIND;
  Term *index =
      encode_unknown(encoder, loop->index_type, is_named ? pattern->local->name : "turn", NULL);
  Term *is_reached = encode_fits(encoder, loop->index_type, index);
  if (loop->end) {
    is_reached =
        term_or(logic, term_at_most(logic, index, loop->end), term_equal(logic, index, loop->low));
  }
  encode_assume(encoder, term_and(logic, term_at_most(logic, loop->low, index), is_reached));
  return index;
}

static void eliminate(Encoder *encoder, Loop *loop) {
  const Expr *expr = loop->expr;
  bool infers = encode_proves(encoder) && !encoder->task->is_search;
  LoopGuesses *guesses = infers ? encode_watch_loop(encoder, expr, loop->low) : NULL;
  ValidityGuesses validity = encode_forget_changes(encoder, expr);
  Term *index = any_index(encoder, loop);
  bind_index(encoder, loop, index);
  if (guesses) encode_assume_guesses(encoder, guesses, index);
  for (uint32_t i = 0; i < expr->loop.clauses.invariants.count; i++) {
    if (encoder->mode.checks != CHECKS_IGNORE)
      encode_assume(encoder, encode_term(encoder, expr->loop.clauses.invariants.items[i]));
  }
  index = finish_turn(encoder, loop, index);
  if (guesses && encode_is_live(encoder)) encode_check_guesses(encoder, guesses, index);
  if (encode_is_live(encoder)) encode_check_validity(encoder, validity);
  claim_invariants(encoder, loop, index, "after a turn of the loop");
}

static void run_loop(Encoder *encoder, Loop loop) {
  if (!encode_is_live(encoder)) return;
  loop.done = (Way){encode_meeting(encoder), encoder->frame->duties};
  claim_invariants(encoder, &loop, loop.low, "when the loop starts");
  bool unrolls = encode_follows_code(encoder) && encoder->mode.checks != CHECKS_IGNORE;
  (unrolls ? unroll : eliminate)(encoder, &loop);
  encode_meet(encoder, &loop.done.meeting, encoder->logic->unit);
}

static Loop over_range(Encoder *encoder, const Expr *expr) {
  Logic *logic = encoder->logic;
  LogicType *type = encode_type(encoder, expr->loop.pattern->type);
  Loop loop = {.expr = expr, .low = encode_as(encoder, expr->loop.low, type), .index_type = type};
  if (!expr->loop.high) return loop;
  loop.end = term_offset(logic, encode_as(encoder, expr->loop.high, type), expr->loop.is_inclusive);
  // After the last turn of an inclusive range, the index may be past its type's limit.
  if (expr->loop.is_inclusive) {
    bool is_narrow = logic_type_has_limits(type) && logic_type_width(type) < 64;
    loop.index_type = is_narrow ? logic->index : logic->integer;
  }
  return loop;
}

typedef struct {
  const Expr *field;
  bool is_found;
} FieldSearch;

static void find_field(void *context, Expr *expr) {
  FieldSearch *search = context;
  search->is_found |= walk_is_class_field(expr) &&
                      expr->field.index == search->field->field.index &&
                      expr->field.base->type->decl == search->field->field.base->type->decl;
  walk_children(expr, find_field, context);
}

void encode_check_lent_field(Encoder *encoder, Expr *body, const Place *place) {
  if (!place->object || !encode_proves(encoder)) return;
  FieldSearch search = {.field = place->steps.items[0].expr};
  find_field(&search, body);
  Deeds deeds = graph_call_deeds(encoder->graph, body, encoder->frame->types);
  encode_check_loan(encoder, place, search.is_found ? DOES_TOUCH_HEAP : deeds);
}

static Loop over_elements(Encoder *encoder, const Expr *expr) {
  Logic *logic = encoder->logic;
  Place *array = ARENA_NEW(encoder->arena, Place);
  *array = encode_place(encoder, expr->loop.subject);
  if (!encode_is_live(encoder)) return (Loop){0};
  encode_open(encoder, array);
  encode_check_lent_field(encoder, expr->loop.body, array);
  return (Loop){expr, term_integer(logic, 0), theory_length(logic, VEC_LAST(array->opened)),
                logic->index, .array = array};
}

void encode_loop(Encoder *encoder, const Expr *expr) {
  Loop loop = {.expr = expr};
  if (expr->kind == EXPR_FOR_RANGE) loop = over_range(encoder, expr);
  if (expr->kind == EXPR_FOR_INOUT) loop = over_elements(encoder, expr);
  run_loop(encoder, loop);
}

// A block that the program wrote starts with a brace, and not where its loop does.
bool encode_for_sequence(Encoder *encoder, const Expr *block) {
  const Expr *expr = block->block.value;
  if (!expr || expr->kind != EXPR_WHILE || block->block.statements.count != 1 ||
      expr->span.start != block->span.start) {
    return false;
  }
  const Expr *start = block->block.statements.items[0];
  if (start->kind != EXPR_LET || !encode_is_sequence(encoder, start->let.value)) return false;
  Logic *logic = encoder->logic;
  const Sequence *sequence = encode_sequence(encoder, start->let.value);
  Expr *counted = arena_copy(encoder->arena, expr, sizeof *expr);
  counted->loop.subject = NULL;
  run_loop(encoder,
           (Loop){counted, term_integer(logic, 0), encode_sequence_length(sequence), logic->integer,
                  sequence, .item = expr->loop.pattern->children.items[0]});
  return true;
}
