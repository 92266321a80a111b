// lower_fork.c: each branch of a fork becomes a function of what it uses.
// The scheduler is asked first whether it wants work. If not, as is usual, the branches are plain
// calls, which later passes inline and turn into jumps like any others.
#include "check/walk.h"
#include "ir/lower_place.h"

typedef struct {
  const Expr *expr;
  MonoType *type;
  BranchUses uses;
  IrValues arguments; // the leaves that it reads, then its loans, then the site of the fork
  uint32_t read_count;
  Loan **loans; // of its places, then of its locals
  uint32_t loan_count;
  IrFunction *function;
} Branch;

static const void *lent_key(const Branch *branch, uint32_t loan) {
  ExprVec places = branch->uses.lent_places;
  if (loan < places.count) return places.items[loan];
  return branch->uses.lent_locals.items[loan - places.count];
}

static IrFunction *outline(Lowerer *lowerer, const Branch *branch) {
  const char *name = arena_format(lowerer->arena, "branch of %s", lowerer->builder.function->name);
  IrFunction *function =
      ir_function_new(lowerer->ir, name, ir_site(lowerer->ir, branch->expr->span, name, NULL));
  for (uint32_t i = 0; i < branch->read_count; i++) {
    ir_add_parameter(lowerer->ir, function->blocks.items[0], branch->arguments.items[i]->type,
                     NULL);
  }
  Signature signature = {.result = branch->type};
  for (uint32_t i = 0; i < branch->loan_count; i++) {
    VEC_PUSH(lowerer->arena, &signature.parameters,
             (SignatureParameter){branch->loans[i]->path.type, true});
  }
  lower_declare(lowerer->lowering, function, signature);

  Lowerer inner = lower_begin_inside(lowerer, function);
  IrValues incoming = *ir_parameters(function);
  lower_bind_captures(&inner, lowerer, branch->uses.read_locals, &incoming);
  uint32_t first_lent = inner.slots.count;
  for (uint32_t i = 0; i < branch->loan_count; i++) {
    const Loan *loan = branch->loans[i];
    Binding *lent =
        lower_bind_slots(&inner, lent_key(branch, i), lower_shift(&incoming, loan->value.count));
    if (i >= branch->uses.lent_places.count)
      lent->variable =
          lower_show_local(&inner, lent_key(branch, i), lower_binding_leaves(&inner, lent));
    lower_bind_window(&inner, lent, loan->path.type, &incoming);
  }
  IrValues results = ir_values_copy(inner.arena, lower_body(&inner, branch->expr, branch->type));
  ir_values_append(inner.arena, &results,
                   ir_values_slice(inner.slots, first_lent, inner.slots.count - first_lent));
  ir_build(&inner.builder, IR_RETURN, results);
  return function;
}

// The forker opens every branch's places at once, so that it can check that none overlap.
static void open_places(Lowerer *lowerer, Branch *branches, uint32_t count) {
  VEC(Path) paths = {0};
  for (uint32_t b = 0; b < count; b++) {
    BranchUses uses = branches[b].uses;
    VEC_EACH (i, uses.lent_places)
      VEC_PUSH(lowerer->arena, &paths, lower_path(lowerer, uses.lent_places.items[i]));
    VEC_EACH (i, uses.lent_locals)
      VEC_PUSH(lowerer->arena, &paths, lower_local_path(lowerer, uses.lent_locals.items[i]));
    branches[b].loan_count = uses.lent_places.count + uses.lent_locals.count;
    branches[b].arguments = lower_read_captures(lowerer, uses.read_locals);
    branches[b].read_count = branches[b].arguments.count;
  }
  Loan **loans = lower_open_loans(lowerer, paths.items, paths.count);
  for (uint32_t b = 0; b < count; b++) {
    Branch *branch = &branches[b];
    branch->loans = loans;
    loans += branch->loan_count;
    for (uint32_t i = 0; i < branch->loan_count; i++) {
      ir_values_append(lowerer->arena, &branch->arguments,
                       lower_loan_argument(lowerer, branch->loans[i]));
    }
    VEC_PUSH(lowerer->arena, &branch->arguments, lower_blame(lowerer));
  }
}

static IrValues run_branches(Lowerer *lowerer, const Branch *branches, uint32_t count) {
  IrBuilder *builder = &lowerer->builder;
  Join done = lower_join(lowerer);
  Join alone = lower_join(lowerer);
  lower_require(lowerer, ir_build_value(builder, IR_FORK_WANTED, IR_BOOL, IR_NO_VALUES), &alone);
  IrInstruction *fork = ir_build(builder, IR_FORK, IR_NO_VALUES);
  for (uint32_t b = 0; b < count; b++) {
    ir_values_append(lowerer->arena, &fork->operands, branches[b].arguments);
    ir_add_callee(lowerer->ir, fork, branches[b].function);
  }
  lower_arrive(lowerer, &done, fork->results);
  lower_finish_join(lowerer, &alone);
  IrValues results = {0};
  for (uint32_t b = 0; b < count; b++) {
    ir_values_append(lowerer->arena, &results,
                     ir_build_call(builder, branches[b].function, branches[b].arguments));
  }
  lower_arrive(lowerer, &done, results);
  return lower_finish_join(lowerer, &done);
}

IrValues lower_fork(Lowerer *lowerer, const Expr *expr) {
  uint32_t outer_slots = lowerer->slots.count;
  uint32_t count = expr->items.count;
  MonoType *type = lower_type(lowerer, expr->type);
  Branch *branches = ARENA_ARRAY(lowerer->arena, Branch, count);
  for (uint32_t b = 0; b < count; b++) {
    branches[b].expr = expr->items.items[b];
    branches[b].type = type->kind == TYPE_TUPLE ? type->arguments.items[b] : type;
    branches[b].uses = walk_branch_uses(lowerer->arena, branches[b].expr);
  }
  open_places(lowerer, branches, count);
  for (uint32_t b = 0; b < count; b++) branches[b].function = outline(lowerer, &branches[b]);
  IrValues results = run_branches(lowerer, branches, count);
  IrValues values = {0};
  for (uint32_t b = 0; b < count && lower_is_live(lowerer); b++) {
    ir_values_append(lowerer->arena, &values,
                     lower_shift(&results, lower_leaf_count(lowerer, branches[b].type)));
    for (uint32_t i = 0; i < branches[b].loan_count; i++) {
      const Loan *loan = branches[b].loans[i];
      lower_close_loan(lowerer, loan, lower_shift(&results, loan->value.count));
    }
  }
  lowerer->slots.count = outer_slots;
  return values;
}
