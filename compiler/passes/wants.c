#include "passes/wants.h"
#include "ir/graph.h"

typedef struct {
  Arena *arena;
  Want **wants;
  IrInstructions *callers;
  IrValues pending;
  bool *is_stale; // by function: a want has risen since its phis were judged
} Solver;

static Want *want_of(const Solver *solver, const IrValue *value) {
  return &solver->wants[value->block->function->id][value->id];
}

static void raise_want(Solver *solver, IrValue *value, Want want) {
  if (!ir_is_tracked(value) || *want_of(solver, value) >= want) return;
  *want_of(solver, value) = want;
  solver->is_stale[value->block->function->id] = true;
  VEC_PUSH(solver->arena, &solver->pending, value);
}

static void raise_arguments(Solver *solver, const IrValue *parameter, Want want) {
  const IrFunction *function = parameter->block->function;
  VEC_EACH (i, solver->callers[function->id]) {
    const IrInstruction *call = solver->callers[function->id].items[i];
    IrValue **arguments = call->operands.items;
    VEC_EACH (c, call->callees) {
      if (call->callees.items[c] == function) raise_want(solver, arguments[parameter->id], want);
      arguments += ir_parameters(call->callees.items[c])->count;
    }
  }
}

static IrValue *viewed_buffer(IrValue *value) {
  while (ir_defined_by(value, IR_VIEW)) value = value->definer->operands.items[0];
  return value;
}

static void raise_sources(Solver *solver, IrValue *value) {
  Want want = *want_of(solver, value);
  const IrInstruction *load = ir_defined_by(value, IR_LOAD);
  if (load && load->layout->form == LAYOUT_CELL && want == WANT_OWNED) {
    raise_want(solver, load->operands.items[0], want);
  }
  if (ir_defined_by(value, IR_VIEW)) raise_want(solver, viewed_buffer(value), WANT_RETAINED);
  if (value->definer) return;
  if (value->block->id == 0) raise_arguments(solver, value, want);
  VEC_EACH (i, value->block->predecessors) raise_want(solver, ir_argument(value, i), want);
}

// Blocks are visited last to first, so `built` holds the sizes that may be built later on.
static void seed_reuse(Solver *solver, const IrFunction *function) {
  Table built = {0};
  for (uint32_t b = function->blocks.count; b-- > 0;) {
    IrInstructions instructions = function->blocks.items[b]->instructions;
    for (uint32_t i = instructions.count; i-- > 0;) {
      IrInstruction *instruction = instructions.items[i];
      if (instruction->op != IR_NEW && instruction->op != IR_MATCHED) continue;
      if (instruction->layout->form != LAYOUT_CELL) continue;
      uint32_t size = ir_layout_size(instruction->layout);
      if (instruction->op == IR_NEW) {
        table_put(solver->arena, &built, &size, sizeof size, instruction);
      } else if (table_get(&built, &size, sizeof size)) {
        raise_want(solver, instruction->operands.items[0], WANT_OWNED);
      }
    }
  }
}

static void seed(Solver *solver, const IrFunction *function) {
  IR_EACH_INSTRUCTION (instruction, function) {
    VEC_EACH (i, instruction->operands) {
      if (ir_consumes(instruction, i))
        raise_want(solver, instruction->operands.items[i], WANT_OWNED);
    }
  }
  seed_reuse(solver, function);
}

// Whether the buffer stays intact for the whole call with no owner here, given those known not to.
static bool lasts(const Solver *solver, const bool *may_end, const IrValue *buffer) {
  const IrInstruction *definer = buffer->definer;
  bool is_only_read = *want_of(solver, buffer) == WANT_NONE;
  if (!definer) {
    VEC_EACH (i, buffer->block->predecessors) {
      const IrValue *argument = ir_argument(buffer, i);
      if (ir_is_variable(argument) && may_end[argument->id]) return false;
    }
    return buffer->block->id > 0 || is_only_read;
  }
  bool is_element = definer->op == IR_LOAD && definer->layout->form == LAYOUT_BUFFER;
  if (!is_element && !(definer->op == IR_VIEW && is_only_read)) return definer->op == IR_CONSTANT;
  const IrValue *source = definer->operands.items[0];
  return !ir_is_variable(source) || !may_end[source->id];
}

// A block's parameter may outlive what it borrows from, and must then be counted.
static void retain_merged_buffers(Solver *solver, const IrFunction *function) {
  Arena *scratch = arena_new();
  IrValue **values = ir_values_by_id(scratch, function);
  bool *may_end = ARENA_ARRAY(scratch, bool, function->value_count);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t id = 0; id < function->value_count; id++) {
      IrValue *value = values[id];
      if (value->type != IR_BUFFER || may_end[id] || lasts(solver, may_end, value)) continue;
      may_end[id] = changed = true;
      if (!value->definer) raise_want(solver, value, WANT_RETAINED);
    }
  }
  arena_free(scratch);
}

static void settle(Solver *solver) {
  while (solver->pending.count)
    raise_sources(solver, solver->pending.items[--solver->pending.count]);
}

Want **wants_find(Arena *arena, const IrProgram *program) {
  IrFunctions functions = ir_reachable(arena, program);
  Solver solver = {.arena = arena, .callers = ir_find_callers(arena, program, functions)};
  solver.wants = ARENA_ARRAY(arena, Want *, program->functions.count);
  solver.is_stale = ARENA_ARRAY(arena, bool, program->functions.count);
  VEC_EACH (f, functions) {
    const IrFunction *function = functions.items[f];
    solver.wants[function->id] = ARENA_ARRAY(arena, Want, function->value_count);
    solver.is_stale[function->id] = true;
    seed(&solver, function);
  }
  settle(&solver);
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (f, functions) {
      if (!solver.is_stale[functions.items[f]->id]) continue;
      solver.is_stale[functions.items[f]->id] = false;
      retain_merged_buffers(&solver, functions.items[f]);
      settle(&solver);
      changed = true;
    }
  }
  return solver.wants;
}
