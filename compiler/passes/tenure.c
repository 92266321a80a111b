#include "passes/tenure.h"
#include "ir/build.h"
#include "ir/graph.h"

typedef struct {
  IrProgram *program;
  const IrFunction *function;
  const Liveness *liveness;
  Tenure *tenures;
  uint64_t *writes_seen; // by value: the class fields written while it or a borrow of it is in use
  ValueSet live, visited;
} Finder;

static void see_writes(Finder *finder, const IrValue *value, uint64_t writes) {
  if (!ir_is_tracked(value) || !(writes & ~finder->writes_seen[value->id])) return;
  finder->writes_seen[value->id] |= writes;
  if (ir_defined_by(value, IR_LOAD) || ir_defined_by(value, IR_VIEW)) {
    see_writes(finder, value->definer->operands.items[0], writes);
  } else if (!value->definer) {
    VEC_EACH (i, value->block->predecessors) see_writes(finder, ir_argument(value, i), writes);
  }
}

static void find_writes_seen(Finder *finder) {
  VEC_EACH (b, finder->function->blocks) {
    const IrBlock *block = finder->function->blocks.items[b];
    liveness_at_end(finder->liveness, block, &finder->live);
    for (uint32_t i = block->instructions.count; i-- > 0;) {
      const IrInstruction *instruction = block->instructions.items[i];
      liveness_step_back(finder->liveness, instruction, &finder->live);
      if (instruction->op == IR_CALL && finder->program->fault == FAULT_HARMLESS_CALLS) continue;
      uint64_t writes = ir_writes(instruction);
      IrValues live = finder->live.members;
      for (uint32_t v = 0; writes && v < live.count; v++) see_writes(finder, live.items[v], writes);
    }
  }
}

static Tenure result_tenure(const Finder *finder, const IrValue *value, Want want) {
  const IrInstruction *definer = value->definer;
  if (definer->op == IR_CONSTANT) return TENURE_FREE;
  if (definer->op == IR_LOAD || definer->op == IR_VIEW) {
    const IrClassField *field = ir_class_field(definer);
    if (!field) return TENURE_DERIVED;
    return finder->writes_seen[value->id] & field->bit ? TENURE_EXPOSED : TENURE_FREE;
  }
  // A wrapper, or a cell that is built here, gives the counts of its buffers back when it ends.
  bool holds_buffers =
      value->is_wrapper || (definer->op == IR_NEW && ir_layout_count(definer->layout, IR_BUFFER));
  return value->type == IR_CELL && want == WANT_NONE && !holds_buffers ? TENURE_FROZEN
                                                                       : TENURE_OWNED;
}

// Adds to the parameter's lenders the values, live into its block, that keep `value` intact.
// False if there are none.
static bool find_lenders(Finder *finder, IrValue *parameter, IrValue *value) {
  if (!ir_is_tracked(value) || value_set_has(&finder->visited, value)) return true;
  value_set_add(&finder->visited, value);
  Tenure tenure = finder->tenures[value->id];
  if (tenure == TENURE_FREE || tenure == TENURE_FROZEN) return true;
  if (value_set_has(&finder->live, value)) {
    VEC_PUSH(finder->program->arena, &parameter->lenders, value);
    return true;
  }
  if (tenure != TENURE_DERIVED) return false;
  if (value->definer) return find_lenders(finder, parameter, value->definer->operands.items[0]);
  VEC_EACH (i, value->lenders) {
    if (!find_lenders(finder, parameter, value->lenders.items[i])) return false;
  }
  return true;
}

// True if anything changed.
static bool judge_parameter(Finder *finder, IrValue *parameter) {
  uint32_t lender_count = parameter->lenders.count;
  value_set_assign(&finder->visited, parameter->lenders);
  VEC_EACH (i, parameter->block->predecessors) {
    if (find_lenders(finder, parameter, ir_argument(parameter, i))) continue;
    finder->tenures[parameter->id] = TENURE_OWNED;
    parameter->is_owned = true;
    parameter->lenders = IR_NO_VALUES;
    return true;
  }
  return parameter->lenders.count > lender_count;
}

// Each parameter is taken to be borrowed until one of its arguments shows that it cannot be.
static void judge_block_parameters(Finder *finder) {
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t b = 1; b < finder->function->blocks.count; b++) {
      IrValues parameters = finder->function->blocks.items[b]->parameters;
      if (parameters.count) value_set_assign(&finder->live, finder->liveness->live_in[b]);
      VEC_EACH (i, parameters) {
        IrValue *parameter = parameters.items[i];
        if (!ir_is_tracked(parameter) || parameter->is_owned) continue;
        changed |= judge_parameter(finder, parameter);
      }
    }
  }
}

Tenure *tenure_find(Arena *scratch, IrProgram *program, const IrFunction *function,
                    const Liveness *liveness, const Want *wants) {
  Finder finder = {.program = program, .function = function, .liveness = liveness};
  finder.tenures = ARENA_ARRAY(scratch, Tenure, function->value_count);
  finder.writes_seen = ARENA_ARRAY(scratch, uint64_t, function->value_count);
  finder.live = value_set_new(scratch, function);
  finder.visited = value_set_new(scratch, function);
  if (function->writes) find_writes_seen(&finder);
  VEC_EACH (i, *ir_parameters(function)) {
    finder.tenures[i] = ir_parameters(function)->items[i]->is_owned ? TENURE_OWNED : TENURE_FREE;
  }
  IR_EACH_INSTRUCTION (instruction, function) {
    VEC_EACH (i, instruction->results) {
      const IrValue *result = instruction->results.items[i];
      if (!ir_is_tracked(result)) continue;
      finder.tenures[result->id] = result_tenure(&finder, result, wants[result->id]);
    }
  }
  judge_block_parameters(&finder);
  return finder.tenures;
}
