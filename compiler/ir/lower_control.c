// lower_control.c: blocks, conditions, loops and quantifiers.
#include "check/walk.h"
#include "ir/lower_place.h"

static bool is_operation(const Expr *expr, Operator op) {
  return (expr->kind == EXPR_BINARY || expr->kind == EXPR_UNARY) && expr->operation.op == op;
}

// Arrives at `if_true`, and goes on where the condition is false.
static void lower_negated(Lowerer *lowerer, const Expr *condition, Join *if_true) {
  Join if_false = lower_join(lowerer);
  lower_condition(lowerer, condition, &if_false);
  lower_arrive(lowerer, if_true, IR_NO_VALUES);
  lower_finish_join(lowerer, &if_false);
}

void lower_condition(Lowerer *lowerer, const Expr *condition, Join *otherwise) {
  if (is_operation(condition, OPERATOR_AND)) {
    lower_condition(lowerer, condition->operation.left, otherwise);
    lower_condition(lowerer, condition->operation.right, otherwise);
  } else if (is_operation(condition, OPERATOR_OR)) {
    Join holds = lower_join(lowerer);
    lower_negated(lowerer, condition->operation.left, &holds);
    lower_condition(lowerer, condition->operation.right, otherwise);
    lower_arrive(lowerer, &holds, IR_NO_VALUES);
    lower_finish_join(lowerer, &holds);
  } else {
    lower_require(lowerer, lower_scalar(lowerer, condition), otherwise);
  }
}

// The right side's value is the result, so that a call there is in tail position.
IrValues lower_logic(Lowerer *lowerer, const Expr *expr) {
  Operator op = expr->operation.op;
  Join done = lower_join(lowerer);
  Join decided = lower_join(lowerer);
  if (op == OPERATOR_OR) {
    lower_negated(lowerer, expr->operation.left, &decided);
  } else {
    lower_condition(lowerer, expr->operation.left, &decided);
  }
  lower_arrive(lowerer, &done, lower_expr(lowerer, expr->operation.right));
  lower_finish_join(lowerer, &decided);
  lower_arrive(lowerer, &done, IR_VALUES(lower_bool(lowerer, op != OPERATOR_AND)));
  return lower_finish_join(lowerer, &done);
}

static void push_cleanup(Lowerer *lowerer, Cleanup cleanup) {
  cleanup.outer = lowerer->cleanups;
  lowerer->cleanups = arena_copy(lowerer->arena, &cleanup, sizeof cleanup);
}

static bool is_skipped_ghost(Lowerer *lowerer, const Expr *value) {
  return !lower_checks_contract(lowerer, value->span) || !lower_can_evaluate(lowerer, value);
}

static void lower_let(Lowerer *lowerer, const Expr *let) {
  if (let->let.is_ghost && is_skipped_ghost(lowerer, let->let.value)) {
    LocalVec locals = lower_pattern_locals(lowerer, let->let.pattern);
    VEC_EACH (i, locals) lower_bind_unavailable(lowerer, locals.items[i]);
    return;
  }
  IrValues value = lower_expr(lowerer, let->let.value);
  if (!lower_is_live(lowerer)) return;
  MonoType *type = lower_type(lowerer, let->let.value->type);
  if (!let->let.otherwise) {
    lower_pattern(lowerer, let->let.pattern, type, value, NULL);
    return;
  }
  const IrVariable *before = lowerer->visible;
  Join failed = lower_join(lowerer);
  lower_pattern(lowerer, let->let.pattern, type, value, &failed);
  const IrVariable *after = lowerer->visible;
  Join matched = lower_join(lowerer);
  lower_arrive(lowerer, &matched, IR_NO_VALUES);
  lower_finish_join(lowerer, &failed);
  lowerer->visible = before;
  lower_expr(lowerer, let->let.otherwise);
  lowerer->visible = after;
  ir_build(&lowerer->builder, IR_UNREACHABLE, IR_NO_VALUES);
  lower_finish_join(lowerer, &matched);
}

static bool skips_ghost_assignment(Lowerer *lowerer, const Expr *statement) {
  const Local *root =
      statement->kind == EXPR_ASSIGN ? walk_place_root(statement->assign.place) : NULL;
  if (!root || !root->is_ghost || !is_skipped_ghost(lowerer, statement)) return false;
  lower_bind_unavailable(lowerer, root);
  return true;
}

IrValues lower_block(Lowerer *lowerer, const Expr *expr) {
  uint32_t outer_slots = lowerer->slots.count;
  const Cleanup *outer_cleanups = lowerer->cleanups;
  VEC_EACH (i, expr->block.statements) {
    const Expr *statement = expr->block.statements.items[i];
    lower_step(lowerer, statement);
    if (statement->kind == EXPR_LET) {
      lower_let(lowerer, statement);
    } else if (statement->kind == EXPR_DEFER) {
      push_cleanup(lowerer, (Cleanup){.deferred = statement->operand});
    } else if (!skips_ghost_assignment(lowerer, statement)) {
      lower_dropped(lowerer, statement);
    }
  }
  IrValues value = {0};
  if (expr->block.value && !skips_ghost_assignment(lowerer, expr->block.value)) {
    lower_step(lowerer, expr->block.value);
    value = lower_as(lowerer, expr->block.value, lower_type(lowerer, expr->type));
  }
  lower_run_cleanups(lowerer, outer_cleanups);
  if (lowerer->function && expr == lowerer->function->body)
    lower_step_at(lowerer, (Span){expr->span.source, expr->span.end - 1, expr->span.end});
  lowerer->cleanups = outer_cleanups;
  lowerer->slots.count = outer_slots;
  return value;
}

IrValues lower_if(Lowerer *lowerer, const Expr *expr) {
  MonoType *type = lower_type(lowerer, expr->type);
  Join done = lower_join(lowerer);
  Join otherwise = lower_join(lowerer);
  lower_condition(lowerer, expr->branch.condition, &otherwise);
  lower_arrive(lowerer, &done, lower_as(lowerer, expr->branch.then, type));
  lower_finish_join(lowerer, &otherwise);
  IrValues value = {0};
  if (expr->branch.otherwise) {
    lower_step(lowerer, expr->branch.otherwise);
    value = lower_as(lowerer, expr->branch.otherwise, type);
  }
  lower_arrive(lowerer, &done, value);
  return lower_finish_join(lowerer, &done);
}

// Goes on where the turn has ended, by its last statement or by `continue`.
static void lower_turn(Lowerer *lowerer, const Expr *loop, Exit *on_break, Exit *on_continue) {
  Exit *outer_break = lowerer->on_break;
  Exit *outer_continue = lowerer->on_continue;
  lowerer->on_break = on_break;
  lowerer->on_continue = on_continue;
  lower_expr(lowerer, loop->loop.body);
  lower_leave(lowerer, on_continue, IR_NO_VALUES);
  lowerer->on_break = outer_break;
  lowerer->on_continue = outer_continue;
  lowerer->cleanups = on_continue->cleanups;
  lower_finish_join(lowerer, &on_continue->join);
  lower_step(lowerer, loop);
}

static Exit exit_here(const Lowerer *lowerer) {
  return (Exit){lower_join(lowerer), lowerer->cleanups};
}

static void lower_loop_invariants(Lowerer *lowerer, const Expr *loop) {
  lower_clauses(lowerer, loop->loop.clauses.invariants, "invariant", NULL);
}

void lower_while(Lowerer *lowerer, const Expr *expr) {
  Exit done = exit_here(lowerer);
  Exit next = exit_here(lowerer);
  IrBlock *head = lower_loop_head(lowerer);
  lower_loop_invariants(lowerer, expr);
  const Expr *subject = expr->loop.subject;
  if (expr->loop.pattern) {
    IrValues value = lower_expr(lowerer, subject);
    lower_pattern(lowerer, expr->loop.pattern, lower_type(lowerer, subject->type), value,
                  &done.join);
  } else if (subject) {
    lower_condition(lowerer, subject, &done.join);
  }
  IrValues measures = lower_measures(lowerer, expr->loop.clauses.decreases);
  lower_turn(lowerer, expr, &done, &next);
  lower_check_decrease(lowerer, expr->loop.clauses.decreases, measures);
  lower_loop_back(lowerer, head);
  lower_finish_join(lowerer, &done.join);
}

// A loop over low..high. `high` is null if the range has no end.
typedef struct {
  IrValue *high;
  bool is_inclusive;
  Join *done;
  IrBlock *head;
  uint32_t slot;
  IrValue *index;
} Counter;

static Counter start_counting(Lowerer *lowerer, IrValue *low, IrValue *high, bool is_inclusive,
                              Join *done) {
  Counter counter = {.high = high, .is_inclusive = high && is_inclusive, .done = done};
  counter.slot = lower_bind_slots(lowerer, NULL, IR_VALUES(low))->first_slot;
  counter.head = lower_loop_head(lowerer);
  counter.index = lowerer->slots.items[counter.slot];
  return counter;
}

static void test_counter(Lowerer *lowerer, const Counter *counter) {
  if (!counter->high) return;
  IrOp op = counter->is_inclusive ? IR_LESS_EQUAL : IR_LESS;
  lower_require(lowerer, ir_build_binary(&lowerer->builder, op, counter->index, counter->high),
                counter->done);
}

static void advance_counter(Lowerer *lowerer, const Counter *counter) {
  IrValue *index = counter->index;
  if (counter->is_inclusive) {
    // The range may end at the type's limit, where there is no next index.
    IrValue *limit = ir_integer(lowerer->ir, index->type, ir_type_max(index->type));
    lower_require(lowerer, ir_build_binary(&lowerer->builder, IR_LESS, index, limit),
                  counter->done);
  }
  Operator add = counter->high ? OPERATOR_WRAPPING_ADD : OPERATOR_ADD;
  IrValue *one = ir_integer(lowerer->ir, index->type, 1);
  lowerer->slots.items[counter->slot] = lower_arithmetic(lowerer, add, index, one);
  lower_loop_back(lowerer, counter->head);
}

void lower_for_range(Lowerer *lowerer, const Expr *expr) {
  IrValue *low = lower_scalar(lowerer, expr->loop.low);
  IrValue *high = expr->loop.high ? lower_scalar(lowerer, expr->loop.high) : NULL;
  if (!lower_is_live(lowerer)) return;
  Exit done = exit_here(lowerer);
  Counter counter = start_counting(lowerer, low, high, expr->loop.is_inclusive, &done.join);
  Exit next = exit_here(lowerer);
  MonoType *type = lower_type(lowerer, expr->loop.low->type);
  lower_pattern(lowerer, expr->loop.pattern, type, IR_VALUES(counter.index), NULL);
  lower_loop_invariants(lowerer, expr);
  test_counter(lowerer, &counter);
  lower_turn(lowerer, expr, &done, &next);
  advance_counter(lowerer, &counter);
  lower_finish_join(lowerer, &done.join);
}

void lower_for_inout(Lowerer *lowerer, const Expr *expr) {
  Exit done = exit_here(lowerer);
  Path array = lower_path(lowerer, expr->loop.subject);
  if (!lower_is_live(lowerer)) return;
  IrValue *length = lower_read_path(lowerer, &array).items[ARRAY_LENGTH];
  Counter counter = start_counting(lowerer, lower_int(lowerer, 0), length, false, &done.join);
  Exit next = exit_here(lowerer);
  lower_loop_invariants(lowerer, expr);
  test_counter(lowerer, &counter);
  Path element = lower_element_path(lowerer, &array, counter.index);
  lower_lend_parts(lowerer, &element, expr->loop.pattern, false);
  lower_turn(lowerer, expr, &done, &next);
  advance_counter(lowerer, &counter);
  lower_finish_join(lowerer, &done.join);
}

static void search(Lowerer *lowerer, const Expr *quantifier, uint32_t depth, Join *found);

static void search_range(Lowerer *lowerer, const Expr *quantifier, uint32_t depth, Join *found) {
  const Binder *binder = &quantifier->quantifier.binders.items[depth];
  IrValue *low = lower_scalar(lowerer, binder->low);
  IrValue *high = lower_scalar(lowerer, binder->high);
  Join done = lower_join(lowerer);
  Counter counter = start_counting(lowerer, low, high, binder->is_inclusive, &done);
  test_counter(lowerer, &counter);
  MonoType *type = lower_type(lowerer, binder->low->type);
  lower_pattern(lowerer, binder->pattern, type, IR_VALUES(counter.index), NULL);
  search(lowerer, quantifier, depth + 1, found);
  advance_counter(lowerer, &counter);
  lower_finish_join(lowerer, &done);
}

static void search_items(Lowerer *lowerer, const Expr *quantifier, uint32_t depth, Join *found) {
  const Binder *binder = &quantifier->quantifier.binders.items[depth];
  Join done = lower_join(lowerer);
  lower_bind(lowerer, binder->iterator, lower_expr(lowerer, binder->start));
  IrBlock *head = lower_loop_head(lowerer);
  IrValues next = lower_expr(lowerer, binder->next);
  MonoType *option = lower_type(lowerer, binder->next->type);
  IrValue *tag = ir_build_convert(&lowerer->builder, IR_BOOL, lower_tag(lowerer, option, next));
  lower_require(lowerer, tag, &done);
  lower_pattern(lowerer, binder->pattern, option->arguments.items[0],
                lower_unpack(lowerer, option, OPTION_SOME, next), NULL);
  search(lowerer, quantifier, depth + 1, found);
  lower_loop_back(lowerer, head);
  lower_finish_join(lowerer, &done);
}

// Arrives at `found` with a witness or a counterexample, and goes on if there is none.
static void search(Lowerer *lowerer, const Expr *quantifier, uint32_t depth, Join *found) {
  if (depth < quantifier->quantifier.binders.count) {
    const Binder *binder = &quantifier->quantifier.binders.items[depth];
    (binder->iterator ? search_items : search_range)(lowerer, quantifier, depth, found);
  } else if (quantifier->quantifier.is_forall) {
    lower_condition(lowerer, quantifier->quantifier.body, found);
  } else {
    lower_negated(lowerer, quantifier->quantifier.body, found);
  }
}

IrValues lower_quantifier(Lowerer *lowerer, const Expr *expr) {
  bool is_forall = expr->quantifier.is_forall;
  if (!lower_can_evaluate(lowerer, expr)) {
    Diag *diag = diag_error(lowerer->lowering->diags, DIAG_CANNOT_EVALUATE, expr->span,
                            "this quantifier has no end, so a running program cannot evaluate it");
    diag_hint(diag, "give each variable a range or a collection, or use it only in contracts");
    return lower_one(lowerer, lower_bool(lowerer, is_forall));
  }
  Join done = lower_join(lowerer);
  Join found = lower_join(lowerer);
  search(lowerer, expr, 0, &found);
  lower_arrive(lowerer, &done, IR_VALUES(lower_bool(lowerer, is_forall)));
  lower_finish_join(lowerer, &found);
  lower_arrive(lowerer, &done, IR_VALUES(lower_bool(lowerer, !is_forall)));
  return lower_finish_join(lowerer, &done);
}
