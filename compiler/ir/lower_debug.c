// lower_debug.c: tells a debugger where statements start, and what each variable holds.
//
// A leaf is shown at the moment when it is bound or assigned, and never later. So no value lives
// longer for being shown, and a debug build reuses and copies where any other would.
#include "ir/lowerer.h"
#include <string.h>

static bool is_debugged(const Lowerer *lowerer, Span span) {
  return lowerer->lowering->options.is_debug && !lowerer->is_std && span.source &&
         !span.source->is_std;
}

void lower_step_at(Lowerer *lowerer, Span span) {
  if (!is_debugged(lowerer, span)) return;
  IrInstruction *step = ir_build(&lowerer->builder, IR_STEP, IR_NO_VALUES);
  step->site = ir_site(lowerer->ir, span, lowerer->builder.function->name, NULL);
  step->variable = lowerer->visible;
}

// A block has only the steps of its statements.
void lower_step(Lowerer *lowerer, const Expr *expr) {
  if (expr->kind != EXPR_BLOCK) lower_step_at(lowerer, expr->span);
}

// The checker makes locals of its own, at the span of some expression.
static bool is_written(const Local *local) {
  if (local->name && strcmp(local->name, "self") == 0) return true;
  Span span = local->span;
  size_t length = local->name ? strlen(local->name) : 0;
  return length > 0 && span.end - span.start == length &&
         memcmp(span.source->text + span.start, local->name, length) == 0;
}

static void show(Lowerer *lowerer, const IrVariable *variable, uint32_t leaf, IrValue *value) {
  ir_build_on(&lowerer->builder, IR_SHOW, NULL, leaf, IR_VALUES(value))->variable = variable;
}

IrVariable *lower_show_local(Lowerer *lowerer, const Local *local, IrValues leaves) {
  if (!is_debugged(lowerer, local->span) || !is_written(local)) return NULL;
  IrVariable *variable = ARENA_NEW(lowerer->arena, IrVariable);
  *variable = (IrVariable){
      .name = local->name, .type = lower_type(lowerer, local->type), .outer = lowerer->visible};
  lowerer->visible = variable;
  ir_build(&lowerer->builder, IR_DECLARE, IR_NO_VALUES)->variable = variable;
  VEC_EACH (i, leaves) show(lowerer, variable, i, leaves.items[i]);
  return variable;
}

void lower_show_slots(Lowerer *lowerer, const Binding *binding, uint32_t first, uint32_t count) {
  if (!binding->variable) return;
  for (uint32_t slot = first; slot < first + count; slot++)
    show(lowerer, binding->variable, slot - binding->first_slot, lowerer->slots.items[slot]);
}
