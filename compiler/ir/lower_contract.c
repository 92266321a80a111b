// lower_contract.c: checks contracts at run time, as far as they can be evaluated.
#include "check/walk.h"
#include "ir/lowerer.h"
#include <string.h>

static IrValue *evaluate(Lowerer *lowerer, const Expr *expr) {
  bool was_in_contract = lowerer->in_contract;
  lowerer->in_contract = true;
  IrValue *value = lower_scalar(lowerer, expr);
  lowerer->in_contract = was_in_contract;
  return value;
}

// The conjunction of those conjuncts that can be evaluated.
static IrValue *evaluate_claim(Lowerer *lowerer, const Expr *claim) {
  if (lower_can_evaluate(lowerer, claim)) return evaluate(lowerer, claim);
  if (claim->kind != EXPR_BINARY || claim->operation.op != OPERATOR_AND)
    return lower_bool(lowerer, true);
  Join done = lower_join(lowerer);
  Join failed = lower_join(lowerer);
  lower_require(lowerer, evaluate_claim(lowerer, claim->operation.left), &failed);
  lower_arrive(lowerer, &done, IR_VALUES(evaluate_claim(lowerer, claim->operation.right)));
  lower_finish_join(lowerer, &failed);
  lower_arrive(lowerer, &done, IR_VALUES(lower_bool(lowerer, false)));
  IrValues holds = lower_finish_join(lowerer, &done);
  return holds.count ? holds.items[0] : lower_bool(lowerer, true);
}

// The claim as it was written, up to the end of its first line.
static const char *describe_failure(Lowerer *lowerer, const char *keyword, Span span) {
  enum { LONGEST = 120 };
  const char *text = span.source->text + span.start;
  uint32_t length = 0;
  while (span.start + length < span.end && text[length] != '\n' && text[length] != '\r' &&
         (length < LONGEST || (text[length] & 0xC0) == 0x80)) {
    length++;
  }
  const char *rest = span.start + length < span.end ? " ..." : "";
  return arena_format(lowerer->arena, "`%s %.*s%s` failed", keyword, (int)length, text, rest);
}

static void check_claim(Lowerer *lowerer, IrValue *holds, const char *keyword, Span span,
                        IrValue *blame) {
  IrSite *outer = lowerer->builder.site;
  lower_move_to(lowerer, span);
  IrInstruction *check =
      ir_build(&lowerer->builder, IR_CHECK, IR_VALUES(holds, blame ? blame : lower_blame(lowerer)));
  check->text = describe_failure(lowerer, keyword, span);
  lowerer->builder.site = outer;
}

static void check_clause(Lowerer *lowerer, const Expr *clause, const char *keyword,
                         IrValue *blame) {
  check_claim(lowerer, evaluate_claim(lowerer, clause), keyword, clause->span, blame);
}

void lower_clauses(Lowerer *lowerer, ExprVec clauses, const char *keyword, IrValue *blame) {
  VEC_EACH (i, clauses) {
    if (lower_checks_contract(lowerer, clauses.items[i]->span))
      check_clause(lowerer, clauses.items[i], keyword, blame);
  }
}

static IrValues explain_failure(Lowerer *lowerer, const Expr *claim, const Expr *message) {
  if (!message) {
    const char *text = describe_failure(lowerer, "assert", claim->span);
    return lower_string(lowerer, text, strlen(text));
  }
  static const char PREFIX[] = "`assert` failed: ";
  IrValues reason = lower_as(lowerer, message, mono_prelude_type(lowerer->mono, "String"));
  return lower_invoke_prelude(lowerer, "string_append", MONO_NO_TYPES,
                              lower_string(lowerer, PREFIX, sizeof PREFIX - 1), reason);
}

// `message` and `sides` may be null.
static void panic_unless(Lowerer *lowerer, IrValue *holds, const Expr *claim, const Expr *message,
                         const Sides *sides) {
  if (!message && !sides) {
    check_claim(lowerer, holds, "assert", claim->span, lower_blame(lowerer));
    return;
  }
  Join passed = lower_join(lowerer);
  lower_require(lowerer, ir_build_not(&lowerer->builder, holds), &passed);
  IrValues text = explain_failure(lowerer, claim, message);
  if (sides && lower_is_live(lowerer)) text = lower_append_sides(lowerer, text, *sides);
  VEC_PUSH(lowerer->arena, &text, lower_blame(lowerer));
  ir_build(&lowerer->builder, IR_PANIC, text);
  lower_finish_join(lowerer, &passed);
}

// Each conjunct fails by itself, and a comparison shows what it compared.
static void assert_in_detail(Lowerer *lowerer, const Expr *claim, const Expr *message) {
  if (claim->kind == EXPR_BINARY && claim->operation.op == OPERATOR_AND) {
    assert_in_detail(lowerer, claim->operation.left, message);
    assert_in_detail(lowerer, claim->operation.right, message);
    return;
  }
  if (!lower_is_comparison(claim) || !lower_can_evaluate(lowerer, claim)) {
    panic_unless(lowerer, evaluate_claim(lowerer, claim), claim, message, NULL);
    return;
  }
  bool was_in_contract = lowerer->in_contract;
  lowerer->in_contract = true;
  Sides sides = lower_sides(lowerer, claim);
  IrValue *holds = lower_compare_sides(lowerer, claim->operation.op, sides);
  lowerer->in_contract = was_in_contract;
  if (lower_is_live(lowerer)) panic_unless(lowerer, holds, claim, message, &sides);
}

// Proofs rest on an `assume`, so a verified build checks as much of it as can be evaluated.
void lower_assertion(Lowerer *lowerer, const Expr *expr) {
  if (expr->kind == EXPR_ASSUME) {
    if (lowerer->lowering->options.proofs || lower_checks_contract(lowerer, expr->span))
      check_clause(lowerer, expr->operand, "assume", lower_blame(lowerer));
    return;
  }
  if (lower_is_proved(lowerer, CHECK_ASSERT)) return;
  const Expr *claim = expr->assertion.condition;
  if (lowerer->lowering->options.is_for_tests && !lowerer->is_std) {
    assert_in_detail(lowerer, claim, expr->assertion.message);
  } else {
    panic_unless(lowerer, evaluate_claim(lowerer, claim), claim, expr->assertion.message, NULL);
  }
}

// The body's checks are gone on the strength of this clause, and no proof stands behind the call.
static void keep_requires(Lowerer *lowerer, const Expr *clause) {
  if (!lower_can_evaluate(lowerer, clause)) {
    Diag *diag = diag_error(lowerer->lowering->diags, DIAG_CANNOT_EVALUATE, clause->span,
                            "a verified build must check this `requires`, and cannot evaluate it");
    diag_label(diag, lowerer->function->span,
               "this is called through a function value, a trait, a message or C");
    diag_hint(diag, "call the function directly, or give each quantified variable a range");
  }
  check_clause(lowerer, clause, "requires", lowerer->caller_blame);
}

static void enter_contract(Lowerer *lowerer, const Function *contract, IrValues result) {
  (void)result;
  if (lowerer->keeps_requires && !contract->span.source->is_std) {
    VEC_EACH (i, contract->requires) keep_requires(lowerer, contract->requires.items[i]);
  }
  lower_clauses(lowerer, contract->requires, "requires", lowerer->caller_blame);
  lower_prepare_olds(lowerer, contract);
}

static void leave_contract(Lowerer *lowerer, const Function *contract, IrValues result) {
  if (contract->result_local) lower_bind(lowerer, contract->result_local, result);
  lower_clauses(lowerer, contract->ensures, "ensures", NULL);
}

typedef void ContractVisitor(Lowerer *lowerer, const Function *contract, IrValues result);

// Visits a trait's method with its parameters standing for those of the function that implements
// it.
static void visit_inherited(Lowerer *lowerer, const Function *declared, IrValues result,
                            ContractVisitor *visit) {
  const Function *function = lowerer->function;
  MonoTypes own = lowerer->type_arguments;
  uint32_t owner_count = function->owner->parameter_count;
  MonoType *self =
      mono_named(lowerer->mono, function->owner, (MonoTypes){own.items, owner_count, 0});
  MonoTypes inherited = lower_trait_arguments(lowerer, self, declared->owner);
  for (uint32_t i = owner_count; i < own.count; i++)
    VEC_PUSH(lowerer->arena, &inherited, own.items[i]);
  VEC_EACH (i, declared->parameters) {
    table_put_pointer(lowerer->arena, &lowerer->bindings, declared->parameters.items[i].local,
                      lower_binding(lowerer, function->parameters.items[i].local));
  }
  lowerer->type_arguments = inherited;
  lowerer->contract = declared;
  visit(lowerer, declared, result);
  lowerer->contract = NULL;
  lowerer->type_arguments = own;
}

static void visit_contracts(Lowerer *lowerer, IrValues result, ContractVisitor *visit) {
  const Function *function = lowerer->function;
  if (function->owner && function->owner->kind != DECL_TRAIT) {
    VEC_EACH (i, function->owner->impls) {
      const Impl *impl = function->owner->impls.items[i];
      VEC_EACH (m, impl->methods) {
        const Function *declared = impl->trait->methods.items[m];
        bool has_contract = declared->requires.count || declared->ensures.count;
        if (impl->methods.items[m] == function && has_contract)
          visit_inherited(lowerer, declared, result, visit);
      }
    }
  }
  visit(lowerer, function, result);
}

void lower_function_entry(Lowerer *lowerer) {
  visit_contracts(lowerer, IR_NO_VALUES, enter_contract);
}

void lower_type_invariants(Lowerer *lowerer, MonoType *type, IrValues value) {
  if (!type->decl->invariants.count || !lower_checks_contract(lowerer, type->decl->span)) return;
  MonoTypes outer = lowerer->type_arguments;
  const Function *outer_function = lowerer->function;
  const IrVariable *visible = lowerer->visible;
  lowerer->type_arguments = type->arguments;
  VEC_EACH (i, type->decl->invariants) {
    const Function *invariant = type->decl->invariants.items[i];
    // An invariant that builds a value of its own type would otherwise be expanded for ever.
    if (outer_function == invariant) break;
    lowerer->function = invariant;
    Expr *claim = invariant->body;
    lower_bind(lowerer, invariant->parameters.items[0].local, value);
    lower_clauses(lowerer, (ExprVec){&claim, 1, 0}, "invariant", NULL);
  }
  lowerer->visible = visible;
  lowerer->function = outer_function;
  lowerer->type_arguments = outer;
}

void lower_replay_use(Lowerer *lowerer, const Expr *use) {
  const Proofs *due = lowerer->lowering->options.replayed_uses;
  if (!due || use->kind != EXPR_LOCAL || !use->local->is_mutable ||
      !proofs_cover(due, CHECK_INVARIANT, use->span))
    return;
  lower_type_invariants(lowerer, lower_type(lowerer, use->type),
                        lower_read_local(lowerer, use->local));
}

static void find_class_write(void *context, Expr *expr) {
  bool *writes = context;
  if (expr->kind == EXPR_ASSIGN) *writes |= !walk_place_root(expr->assign.place);
  if (expr->kind == EXPR_CALL || expr->kind == EXPR_CALL_VALUE) {
    VEC_EACH (i, expr->call.arguments) {
      const Argument *argument = &expr->call.arguments.items[i];
      *writes |= argument->is_inout && !walk_place_root(argument->value);
    }
  }
  walk_children(expr, find_class_write, context);
}

// A class's methods take a plain `self`, so those that change it are told by what they write.
static bool may_change_self(const Function *method) {
  if (method->owner->is_actor) return method->is_behaviour;
  if (method->owner->kind != DECL_CLASS) return method->parameters.items[0].local->is_inout;
  bool writes = false;
  find_class_write(&writes, method->body);
  return writes;
}

void lower_function_exit(Lowerer *lowerer, IrValues result) {
  const Function *function = lowerer->function;
  if (!lower_is_live(lowerer)) return;
  visit_contracts(lowerer, result, leave_contract);
  if (function->has_self && function->owner->invariants.count && may_change_self(function)) {
    const Local *self = function->parameters.items[0].local;
    lower_type_invariants(lowerer, lower_type(lowerer, self->type),
                          lower_read_local(lowerer, self));
  }
}

IrValues lower_measures(Lowerer *lowerer, ExprVec measures) {
  IrValues values = {0};
  if (!lower_is_live(lowerer)) return values;
  VEC_EACH (i, measures) {
    if (!lower_checks_contract(lowerer, measures.items[i]->span)) return values;
    MonoType *type = lower_type(lowerer, measures.items[i]->type);
    if (!mono_is(type, DECL_SCALAR) || type->decl->scalar > SCALAR_U64) return values;
    if (!lower_can_evaluate(lowerer, measures.items[i])) return values;
  }
  VEC_EACH (i, measures)
    VEC_PUSH(lowerer->arena, &values, lower_exact_wide(lowerer, measures.items[i]));
  return values;
}

// The first measure that changes must fall, from a value that is not negative.
void lower_check_decrease(Lowerer *lowerer, ExprVec measures, IrValues before) {
  IrValues after = before.count ? lower_measures(lowerer, measures) : IR_NO_VALUES;
  if (!after.count) return;
  IrBuilder *builder = &lowerer->builder;
  IrValue *holds = lower_bool(lowerer, false);
  for (uint32_t i = after.count; i-- > 0;) {
    IrValue *falls = ir_build_binary(builder, IR_LESS, after.items[i], before.items[i]);
    IrValue *had_room =
        ir_build_binary(builder, IR_LESS_EQUAL, ir_zero(lowerer->ir, IR_I128), before.items[i]);
    IrValue *stays = ir_build_binary(builder, IR_EQUAL, after.items[i], before.items[i]);
    holds = ir_build_binary(builder, IR_OR, ir_build_binary(builder, IR_AND, falls, had_room),
                            ir_build_binary(builder, IR_AND, stays, holds));
  }
  check_claim(lowerer, holds, "decreases", measures.items[0]->span, NULL);
}
