#include "passes/holdings.h"
#include "ir/graph.h"

Holdings holdings_new(Arena *arena, IrProgram *program, IrFunction *function, bool *must_keep) {
  return (Holdings){.arena = arena,
                    .builder = ir_builder(program, function),
                    .live = value_set_new(arena, function),
                    .held = value_set_new(arena, function),
                    .borrowers = ARENA_ARRAY(arena, IrValues, function->value_count),
                    .witnesses = ARENA_ARRAY(arena, IrInstructions, function->value_count),
                    .visited = value_set_new(arena, function),
                    .must_keep = must_keep};
}

void holdings_add_borrower(Holdings *holdings, const IrValue *lender, IrValue *borrower) {
  if (!ir_is_tracked(lender) || !ir_is_tracked(borrower)) return;
  VEC_PUSH(holdings->arena, &holdings->borrowers[lender->id], borrower);
}

void holdings_observe(Holdings *holdings, IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op != IR_LOAD && op != IR_VIEW && op != IR_MATCHED && op != IR_NEW) return;
  const IrValue *subject = (op == IR_NEW ? instruction->results : instruction->operands).items[0];
  if (!ir_is_tracked(subject)) return;
  if (subject->type == IR_CELL)
    VEC_PUSH(holdings->arena, &holdings->witnesses[subject->id], instruction);
  if (op == IR_LOAD || op == IR_VIEW)
    holdings_add_borrower(holdings, subject, instruction->results.items[0]);
}

IrValue *holdings_window_flag(IrProgram *program, const IrInstruction *view) {
  IrValue *own = VEC_LAST(view->operands);
  const IrInstruction *outer = ir_defined_by(view->operands.items[0], IR_VIEW);
  IrValue *inherited = outer ? holdings_window_flag(program, outer) : own;
  if (ir_is_integer_constant(own, false) || own == inherited) return inherited;
  return ir_is_integer_constant(inherited, false) ? own : ir_integer(program, IR_BOOL, true);
}

static void keep_view(Holdings *holdings, const IrValue *view) {
  holdings->must_keep[view->id] = true;
  holdings->found_view_to_keep = true;
}

void holdings_dup(Holdings *holdings, IrValue *value) {
  const IrInstruction *view = ir_defined_by(value, IR_VIEW);
  IrProgram *program = holdings->builder.program;
  if (view && !ir_is_integer_constant(holdings_window_flag(program, view), false)) {
    keep_view(holdings, value);
  }
  ir_build(&holdings->builder, IR_DUP, IR_VALUES(value));
}

static bool is_orphan(const Holdings *holdings, const IrValue *value) {
  return value_set_has(&holdings->live, value) && !value_set_has(&holdings->held, value);
}

// Makes a second owner of `borrower` if it is live, or else of the live values that came from it.
static void adopt(Holdings *holdings, IrValue *borrower, bool lender_may_change) {
  if (value_set_has(&holdings->visited, borrower)) return;
  value_set_add(&holdings->visited, borrower);
  if (is_orphan(holdings, borrower)) {
    // Copying a slice is cheaper than making its array copy itself.
    if (lender_may_change && ir_defined_by(borrower, IR_VIEW)) keep_view(holdings, borrower);
    holdings_dup(holdings, borrower);
    value_set_add(&holdings->held, borrower);
  }
  if (value_set_has(&holdings->live, borrower)) return;
  IrValues further = holdings->borrowers[borrower->id];
  VEC_EACH (i, further) adopt(holdings, further.items[i], lender_may_change);
}

void holdings_give_away(Holdings *holdings, IrValue *value) {
  value_set_assign(&holdings->visited, IR_NO_VALUES);
  adopt(holdings, value, true);
  value_set_remove(&holdings->held, value);
}

static bool is_in_reach(const Holdings *holdings, const IrInstruction *instruction) {
  return ir_dominates(instruction->block, holdings->builder.block);
}

static IrLayout *known_layout(const Holdings *holdings, const IrValue *cell) {
  IrInstructions witnesses = holdings->witnesses[cell->id];
  for (uint32_t i = witnesses.count; i-- > 0;) {
    if (is_in_reach(holdings, witnesses.items[i])) return witnesses.items[i]->layout;
  }
  return NULL;
}

// A field that is still needed moves out of the cell. So does a dead cell that was looked into,
// which is then opened in turn.
static bool can_take(const Holdings *holdings, const IrInstruction *open, const IrValue *field) {
  const IrInstruction *load = ir_defined_by(field, IR_LOAD);
  if (!load || load->layout != open->layout || !is_in_reach(holdings, load)) return false;
  for (uint32_t i = 1; i < open->operands.count; i++) {
    if (open->operands.items[i]->definer->leaf == load->leaf) return false;
  }
  if (value_set_has(&holdings->live, field)) return is_orphan(holdings, field);
  return known_layout(holdings, field);
}

// Second owners are built at once. What ends `value` is added to `endings`, to come after them.
static void end_value(Holdings *holdings, IrValue *value, IrInstructions *endings) {
  IrBuilder detached = holdings->builder;
  detached.block = NULL;
  IrLayout *layout = known_layout(holdings, value);
  IrInstruction *ending =
      ir_build_on(&detached, layout ? IR_OPEN : IR_DROP, layout, 0, IR_VALUES(value));
  VEC_PUSH(holdings->arena, endings, ending);
  value_set_remove(&holdings->held, value);
  IrValues borrowers = holdings->borrowers[value->id];
  VEC_EACH (i, borrowers) {
    IrValue *borrower = borrowers.items[i];
    if (!layout || !can_take(holdings, ending, borrower)) {
      adopt(holdings, borrower, false);
      continue;
    }
    VEC_PUSH(detached.program->arena, &ending->operands, borrower);
    value_set_add(&holdings->held, borrower);
    if (!value_set_has(&holdings->live, borrower)) end_value(holdings, borrower, endings);
  }
}

void holdings_release(Holdings *holdings, IrValues dying) {
  VEC_EACH (i, dying) value_set_remove(&holdings->live, dying.items[i]);
  value_set_assign(&holdings->visited, IR_NO_VALUES);
  IrInstructions endings = {0};
  VEC_EACH (i, dying) {
    if (value_set_has(&holdings->held, dying.items[i]))
      end_value(holdings, dying.items[i], &endings);
  }
  VEC_EACH (i, endings) {
    bool is_idle = holdings->is_about_to_panic && endings.items[i]->operands.count == 1;
    if (!is_idle) ir_append(&holdings->builder, endings.items[i]);
  }
}
