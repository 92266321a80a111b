// encode_claim.c: proves and assumes what the program claims.
#include "verify/encode/encoder.h"

static Term *prove(Encoder *encoder, const Expr *claim, LogicType *type);

// It is proved of fresh values, and then known of all.
static void prove_for_all(Encoder *encoder, const Expr *claim) {
  State before = encode_detour(encoder);
  encode_enter_quantifier(encoder, claim);
  prove(encoder, claim->quantifier.body, encoder->logic->boolean);
  encoder->state = before;
  encode_assume(encoder, encode_term(encoder, claim));
}

static bool is_operation(const Expr *expr, Operator op) {
  return expr->kind == EXPR_BINARY && expr->operation.op == op;
}

// Each conjunct is a goal of its own, so that a failure can name it.
static Term *prove(Encoder *encoder, const Expr *claim, LogicType *type) {
  Term *truth = term_bool(encoder->logic, true);
  if (!encode_is_live(encoder)) return truth;
  if (claim->type->kind == TYPE_NEVER) {
    encode_goal(encoder, encoder->demand, term_bool(encoder->logic, false), claim);
  } else if (is_operation(claim, OPERATOR_AND)) {
    prove(encoder, claim->operation.left, type);
    prove(encoder, claim->operation.right, type);
  } else if (is_operation(claim, OPERATOR_IMPLIES)) {
    encode_logic(encoder, claim, prove);
  } else if (claim->kind == EXPR_IF) {
    encode_if(encoder, claim, prove);
  } else if (claim->kind == EXPR_MATCH) {
    encode_match(encoder, claim, prove);
  } else if (claim->kind == EXPR_BLOCK && claim->block.statements.count == 0) {
    prove(encoder, claim->block.value, type);
  } else if (claim->kind == EXPR_QUANTIFIER && claim->quantifier.is_forall) {
    prove_for_all(encoder, claim);
  } else {
    // The goal is the very term that others will assume, whatever route its own checks leave.
    const Demand *demand = encoder->demand;
    State before = encode_save(encoder);
    Term *holds = encode_as(encoder, claim, type);
    encoder->state = before;
    encode_goal(encoder, demand, holds, claim);
  }
  return truth;
}

static void enter_contract(Encoder *encoder, Checks checks) {
  encoder->mode.checks = checks;
  encoder->mode.is_in_contract = encoder->mode.is_ghost = true;
}

void encode_claim(Encoder *encoder, const Expr *claim, Demand demand, Checks checks) {
  if (!encode_is_live(encoder) || encoder->bound.count > 0) return;
  if (encoder->mode.checks == CHECKS_ASSUME) encode_assume(encoder, encode_term(encoder, claim));
  if (encoder->mode.checks != CHECKS_PROVE) return;
  Mode mode = encoder->mode;
  State before = encode_save(encoder);
  const Demand *outer = encoder->demand;
  enter_contract(encoder, checks);
  encoder->demand = &demand;
  prove(encoder, claim, encoder->logic->boolean);
  encoder->demand = outer;
  encoder->state = before;
  encoder->mode = mode;
}

void encode_assume_claim(Encoder *encoder, const Expr *claim) {
  if (encoder->mode.checks == CHECKS_IGNORE) return;
  Mode mode = encoder->mode;
  State before = encode_save(encoder);
  enter_contract(encoder, mode.checks == CHECKS_PROVE ? CHECKS_PROVE : CHECKS_IGNORE);
  Term *holds = encode_as(encoder, claim, encoder->logic->boolean);
  encoder->state = before;
  encoder->mode = mode;
  encode_assume(encoder, holds);
}

void encode_assertion(Encoder *encoder, const Expr *expr) {
  if (expr->kind == EXPR_ASSUME) {
    encode_assume_claim(encoder, expr->operand);
    return;
  }
  Demand demand = {.kind = CHECK_ASSERT, .span = expr->span, .claim = "this assertion holds"};
  encode_claim(encoder, expr->assertion.condition, demand, CHECKS_PROVE);
}

Term *encode_old(Encoder *encoder, const Expr *expr) {
  Frame *frame = encoder->frame;
  bool was_in_old = frame->is_in_old;
  Term *now[HEAP_COUNT];
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) {
    now[heap] = encoder->state.slots.items[heap];
    encoder->state.slots.items[heap] = frame->old_heaps[heap];
  }
  frame->is_in_old = true;
  Term *value = encode_expr(encoder, expr->operand);
  frame->is_in_old = was_in_old;
  for (HeapKind heap = 0; heap < HEAP_COUNT; heap++) encoder->state.slots.items[heap] = now[heap];
  return value;
}
