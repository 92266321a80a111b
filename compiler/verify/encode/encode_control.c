// encode_control.c: blocks, branches and forks.
#include "verify/encode/encoder.h"

Term *encode_logic(Encoder *encoder, const Expr *expr, Tail *tail) {
  Logic *logic = encoder->logic;
  Operator op = expr->operation.op;
  Term *left = encode_as(encoder, expr->operation.left, logic->boolean);
  Meeting done = encode_meeting(encoder);
  State decided = encode_split(encoder, op == OPERATOR_OR ? term_not(logic, left) : left);
  encode_arrive(encoder, &done, tail(encoder, expr->operation.right, logic->boolean));
  encoder->state = decided;
  encode_arrive(encoder, &done, term_bool(logic, op != OPERATOR_AND));
  return encode_meet(encoder, &done, logic->boolean);
}

static void encode_let(Encoder *encoder, const Expr *let) {
  bool was_ghost = encoder->mode.is_ghost;
  encoder->mode.is_ghost |= let->let.is_ghost;
  Term *value = encode_expr(encoder, let->let.value);
  encoder->mode.is_ghost = was_ghost;
  if (!encode_is_live(encoder)) return;
  Term *matches = encode_pattern(encoder, let->let.pattern, value);
  if (!let->let.otherwise) return;
  State matched = encode_split(encoder, term_not(encoder->logic, matches));
  encode_expr(encoder, let->let.otherwise);
  encoder->state = matched;
}

Term *encode_block(Encoder *encoder, const Expr *expr, Tail *tail) {
  if (encode_for_sequence(encoder, expr)) return NULL;
  Frame *frame = encoder->frame;
  const Duty *outer = frame->duties;
  uint32_t slot_count = encoder->state.slots.count;
  for (uint32_t i = 0; i < expr->block.statements.count && encode_is_live(encoder); i++) {
    const Expr *statement = expr->block.statements.items[i];
    if (statement->kind == EXPR_LET) {
      encode_let(encoder, statement);
    } else if (statement->kind == EXPR_DEFER) {
      Duty duty = {.outer = frame->duties, .deferred = statement->operand};
      frame->duties = arena_copy(encoder->arena, &duty, sizeof duty);
    } else {
      encode_expr(encoder, statement);
    }
  }
  Term *value = NULL;
  if (expr->block.value) value = tail(encoder, expr->block.value, encode_type(encoder, expr->type));
  encode_run_duties(encoder, outer);
  frame->duties = outer;
  if (encoder->state.slots.count > slot_count) encoder->state.slots.count = slot_count;
  return value;
}

Term *encode_if(Encoder *encoder, const Expr *expr, Tail *tail) {
  Logic *logic = encoder->logic;
  LogicType *type = encode_type(encoder, expr->type);
  Term *condition = encode_as(encoder, expr->branch.condition, logic->boolean);
  Meeting done = encode_meeting(encoder);
  State otherwise = encode_split(encoder, condition);
  encode_arrive(encoder, &done, tail(encoder, expr->branch.then, type));
  encoder->state = otherwise;
  encode_arrive(encoder, &done,
                expr->branch.otherwise ? tail(encoder, expr->branch.otherwise, type)
                                       : term_arbitrary(logic, type));
  return encode_meet(encoder, &done, type);
}

static bool reads_object(const Pattern *pattern) {
  VEC_EACH (i, pattern->children) {
    if (reads_object(pattern->children.items[i])) return true;
  }
  return pattern->kind == PATTERN_VARIANT && types_is_a(pattern->type, DECL_CLASS);
}

// Compiled code may read an object once for several arms, and try a guard once for each
// alternative.
static void check_guards(Encoder *encoder, const Expr *match) {
  bool may_have_written = false;
  VEC_EACH (i, match->match.arms) {
    const Arm *arm = &match->match.arms.items[i];
    if (may_have_written && reads_object(arm->pattern))
      encode_give_up(encoder, "a guard may change an object that a later pattern reads");
    if (!arm->guard) continue;
    Deeds deeds = graph_expr_deeds(encoder->graph, arm->guard, encoder->frame->types);
    may_have_written |= deeds & DOES_WRITE;
    if (encode_may_match_twice(arm->pattern) && encode_may_change(encoder, arm->guard))
      encode_give_up(encoder, "a guard that changes something may run once for each alternative");
  }
}

static Term *arm_applies(Encoder *encoder, const Arm *arm, Term *subject) {
  Logic *logic = encoder->logic;
  bool retried = encoder->retries_alternatives;
  encoder->retries_alternatives = arm->guard && encode_may_match_twice(arm->pattern);
  Term *matches = encode_pattern(encoder, arm->pattern, subject);
  encoder->retries_alternatives = retried;
  if (!arm->guard) return matches;
  Meeting done = encode_meeting(encoder);
  State unmatched = encode_split(encoder, matches);
  encode_arrive(encoder, &done, encode_as(encoder, arm->guard, logic->boolean));
  encoder->state = unmatched;
  encode_arrive(encoder, &done, term_bool(logic, false));
  return encode_meet(encoder, &done, logic->boolean);
}

// Compiled code adds a missing key's default whichever arm runs, and binds an arm's names afresh
// after the guards.
static Place *open_subject(Encoder *encoder, const Expr *match) {
  VEC_EACH (i, match->match.arms) {
    const Expr *guard = match->match.arms.items[i].guard;
    if (guard && encode_may_change(encoder, guard))
      encode_give_up(encoder, "a guard of a `match &` may change something");
  }
  for (const Expr *part = match->match.subject; part; part = walk_place_base(part)) {
    if (part->kind == EXPR_INDEX && part->index.default_value)
      encode_give_up(encoder, "the place of a `match &` has a default");
  }
  Place *place = ARENA_NEW(encoder->arena, Place);
  *place = encode_place(encoder, match->match.subject);
  if (encode_is_live(encoder)) encode_open(encoder, place);
  return place;
}

static Term *lend_to_arm(Encoder *encoder, const Place *place, const Arm *arm, LogicType *type) {
  Frame *frame = encoder->frame;
  encode_check_lent_field(encoder, arm->body, place);
  Duty duty = {frame->duties, .element = place, .pattern = arm->pattern};
  frame->duties = arena_copy(encoder->arena, &duty, sizeof duty);
  Term *value = encode_as(encoder, arm->body, type);
  encode_run_duties(encoder, duty.outer);
  frame->duties = duty.outer;
  return value;
}

Term *encode_match(Encoder *encoder, const Expr *expr, Tail *tail) {
  LogicType *type = encode_type(encoder, expr->type);
  const Place *place = expr->match.is_inout ? open_subject(encoder, expr) : NULL;
  if (place && !encode_is_live(encoder)) return term_arbitrary(encoder->logic, type);
  Term *subject = place ? VEC_LAST(place->opened) : encode_expr(encoder, expr->match.subject);
  check_guards(encoder, expr);
  Meeting done = encode_meeting(encoder);
  for (uint32_t i = 0; i < expr->match.arms.count && encode_is_live(encoder); i++) {
    const Arm *arm = &expr->match.arms.items[i];
    Term *applies = arm_applies(encoder, arm, subject);
    // The arms cover every value, so the last takes what is left.
    bool is_last = i + 1 == expr->match.arms.count && !arm->guard;
    State rest = encode_split(encoder, is_last ? term_bool(encoder->logic, true) : applies);
    bool lends = place && walk_pattern_binds(arm->pattern);
    encode_arrive(encoder, &done,
                  lends ? lend_to_arm(encoder, place, arm, type) : tail(encoder, arm->body, type));
    encoder->state = rest;
  }
  return encode_meet(encoder, &done, type);
}

// A branch may run although the one before it has failed, so it gets none of that one's facts.
Term *encode_fork(Encoder *encoder, const Expr *expr) {
  Logic *logic = encoder->logic;
  const Route *start = encoder->state.route;
  Places *outer = encoder->lent_in_fork;
  Places lent = {0};
  Terms results = {0};
  Term *all_finish = term_bool(logic, true);
  VEC_EACH (i, expr->items) {
    const Expr *branch = expr->items.items[i];
    Term *runs = term_bool(logic, true);
    if (encode_proves(encoder)) runs = encode_unknown(encoder, logic->boolean, "branch", NULL);
    encode_narrow(encoder, runs);
    const Route *inside = encoder->state.route;
    State before = encode_save(encoder);
    encoder->lent_in_fork =
        branch->kind == EXPR_CALL || branch->kind == EXPR_CALL_VALUE ? &lent : NULL;
    VEC_PUSH(encoder->arena, &results, encode_expr(encoder, branch));
    all_finish = term_and(logic, all_finish, term_and(logic, runs, encode_since(encoder, inside)));
    if (!encode_is_live(encoder)) encoder->state = before;
    encoder->state.route = start;
  }
  encoder->lent_in_fork = outer;
  encode_narrow(encoder, all_finish);
  if (!encode_is_live(encoder) || expr->type->kind == TYPE_NEVER) return NULL;
  return term_construct(logic, encode_type(encoder, expr->type), 0, results);
}

Term *encode_body(Encoder *encoder, const Expr *body, LogicType *result_type) {
  Frame *frame = encoder->frame;
  Way way = {encode_meeting(encoder), frame->duties};
  Way *outer_way = frame->on_return;
  LogicType *outer_type = frame->result_type;
  frame->on_return = &way;
  frame->result_type = result_type;
  encode_leave(encoder, &way, encode_as(encoder, body, result_type));
  frame->on_return = outer_way;
  frame->result_type = outer_type;
  return encode_meet(encoder, &way.meeting, result_type);
}
