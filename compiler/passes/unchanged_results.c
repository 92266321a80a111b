// unchanged_results.c: finds the results that are always one of the function's parameters.
#include "ir/graph.h"
#include "passes/signatures.h"

// Where a value comes from: nowhere yet, various places, or else the parameter of that number.
typedef int32_t Origin;
enum { ORIGIN_NONE = -1, ORIGIN_VARIOUS = -2 };

typedef struct {
  Origin **results; // by function
  Origin *values;   // of the function at hand
} Origins;

static Origin origin_of(const Origins *origins, const IrValue *value) {
  return ir_is_variable(value) ? origins->values[value->id] : ORIGIN_VARIOUS;
}

static bool join(Origin *known, Origin other) {
  if (other == ORIGIN_NONE || *known == other || *known == ORIGIN_VARIOUS) return false;
  *known = *known == ORIGIN_NONE ? other : ORIGIN_VARIOUS;
  return true;
}

static bool follow_call(Origins *origins, const IrInstruction *call) {
  bool changed = false;
  IrValue **arguments = call->operands.items;
  IrValue **result = call->results.items;
  VEC_EACH (c, call->callees) {
    const IrFunction *callee = call->callees.items[c];
    VEC_EACH (i, callee->results) {
      Origin origin = origins->results[callee->id][i];
      if (origin >= 0) origin = origin_of(origins, arguments[origin]);
      changed |= join(&origins->values[(*result++)->id], origin);
    }
    arguments += ir_parameters(callee)->count;
  }
  return changed;
}

static bool follow(Origins *origins, const IrInstruction *instruction) {
  if (instruction->callees.count) return follow_call(origins, instruction);
  bool changed = false;
  IrValues results = instruction->results;
  VEC_EACH (i, results) changed |= join(&origins->values[results.items[i]->id], ORIGIN_VARIOUS);
  for (uint32_t i = 0; instruction->op == IR_JUMP && i < instruction->operands.count; i++) {
    Origin origin = origin_of(origins, instruction->operands.items[i]);
    changed |= join(&origins->values[ir_receiver(instruction, i)->id], origin);
  }
  return changed;
}

// A window that is viewed must be owned and returned, or its caller would count it.
static void exclude_window(Origins *origins, const IrInstruction *instruction) {
  if (instruction->op != IR_VIEW || ir_is_integer_constant(VEC_LAST(instruction->operands), 0)) {
    return;
  }
  const IrValue *buffer = instruction->operands.items[0];
  if (ir_is_variable(buffer)) origins->values[buffer->id] = ORIGIN_VARIOUS;
}

static bool update_results(void *context, IrFunction *function) {
  Origins *origins = context;
  Arena *scratch = arena_new();
  origins->values = ARENA_ARRAY(scratch, Origin, function->value_count);
  for (uint32_t id = 0; id < function->value_count; id++) {
    origins->values[id] = id < ir_parameters(function)->count ? (Origin)id : ORIGIN_NONE;
  }
  IR_EACH_INSTRUCTION (instruction, function) exclude_window(origins, instruction);
  for (bool changed = true; changed;) {
    changed = false;
    IR_EACH_INSTRUCTION (instruction, function) changed |= follow(origins, instruction);
  }
  bool changed = false;
  VEC_EACH (b, function->blocks) {
    const IrInstruction *last = ir_terminator(function->blocks.items[b]);
    for (uint32_t i = 0; last->op == IR_RETURN && i < last->operands.count; i++) {
      Origin origin = origin_of(origins, last->operands.items[i]);
      changed |= join(&origins->results[function->id][i], origin);
    }
  }
  arena_free(scratch);
  return changed;
}

static void bypass(const Origins *origins, const IrInstruction *call) {
  uint32_t first_argument = 0;
  uint32_t first_result = 0;
  VEC_EACH (c, call->callees) {
    const IrFunction *callee = call->callees.items[c];
    VEC_EACH (i, callee->results) {
      Origin origin = origins->results[callee->id][i];
      if (origin < 0) continue;
      IrValue *argument = call->operands.items[first_argument + origin];
      call->results.items[first_result + i]->replacement = argument;
    }
    first_argument += ir_parameters(callee)->count;
    first_result += callee->results.count;
  }
}

void signatures_bypass_results(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  Origins origins = {ARENA_ARRAY(scratch, Origin *, program->functions.count), NULL};
  VEC_EACH (f, functions) {
    const IrFunction *function = functions.items[f];
    Origin *results = ARENA_ARRAY(scratch, Origin, function->results.count);
    VEC_EACH (i, function->results) {
      results[i] = function->keeps_signature ? ORIGIN_VARIOUS : ORIGIN_NONE;
    }
    origins.results[function->id] = results;
  }
  ir_solve_upwards(program, functions, update_results, &origins);
  VEC_EACH (f, functions) {
    IR_EACH_INSTRUCTION (call, functions.items[f]) bypass(&origins, call);
    ir_refresh(program, functions.items[f]);
  }
  arena_free(scratch);
}
