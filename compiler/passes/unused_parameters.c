// unused_parameters.c: marks the values that the whole program needs, and trims calls to those.
#include "ir/graph.h"
#include "passes/dead_code.h"
#include "passes/signatures.h"

// A function's parameters have its first ids, so `values` also says which of them are needed.
typedef struct {
  bool *values, *results;
  IrInstructions returns;
} Needs;

typedef struct {
  Arena *arena;
  Needs *needs; // by function
  IrInstructions *callers;
  IrValues pending;
} Marker;

static void need(Marker *marker, IrValue *value) {
  if (!ir_is_variable(value)) return;
  bool *is_needed = &marker->needs[value->block->function->id].values[value->id];
  if (!*is_needed) VEC_PUSH(marker->arena, &marker->pending, value);
  *is_needed = true;
}

static void need_all(Marker *marker, IrValues values) {
  VEC_EACH (i, values) need(marker, values.items[i]);
}

static void need_result(Marker *marker, const IrFunction *function, uint32_t position) {
  Needs *needs = &marker->needs[function->id];
  if (needs->results[position]) return;
  needs->results[position] = true;
  VEC_EACH (i, needs->returns) need(marker, needs->returns.items[i]->operands.items[position]);
}

static void need_call_result(Marker *marker, const IrInstruction *call, uint32_t position) {
  IrFunction **callee = call->callees.items;
  while (position >= (*callee)->results.count) position -= (*callee++)->results.count;
  need_result(marker, *callee, position);
}

static void need_call_arguments(Marker *marker, const IrFunction *function, uint32_t position) {
  VEC_EACH (i, marker->callers[function->id]) {
    const IrInstruction *call = marker->callers[function->id].items[i];
    uint32_t first = 0;
    VEC_EACH (c, call->callees) {
      if (call->callees.items[c] == function) need(marker, call->operands.items[first + position]);
      first += ir_parameters(call->callees.items[c])->count;
    }
  }
}

static void need_sources(Marker *marker, const IrValue *value) {
  const IrInstruction *definer = value->definer;
  const IrBlock *block = value->block;
  if (definer && definer->callees.count) {
    need_call_result(marker, definer, value->id - definer->results.items[0]->id);
  } else if (definer) {
    need_all(marker, definer->operands);
  } else if (block->id == 0) {
    need_call_arguments(marker, block->function, value->id);
  } else {
    VEC_EACH (i, block->predecessors) need(marker, ir_argument(value, i));
  }
}

static void need_effects(Marker *marker, const IrFunction *function) {
  IR_EACH_INSTRUCTION (instruction, function) {
    IrOp op = instruction->op;
    bool only_passes = op == IR_JUMP || op == IR_RETURN || instruction->callees.count;
    if (!only_passes && !ir_is_removable(instruction)) need_all(marker, instruction->operands);
  }
  if (!function->keeps_signature) return;
  need_all(marker, *ir_parameters(function));
  VEC_EACH (i, function->results) need_result(marker, function, i);
}

static Needs no_needs(Arena *arena, const IrFunction *function) {
  Needs needs = {ARENA_ARRAY(arena, bool, function->value_count),
                 ARENA_ARRAY(arena, bool, function->results.count),
                 {0}};
  VEC_EACH (b, function->blocks) {
    IrInstruction *last = ir_terminator(function->blocks.items[b]);
    if (last->op == IR_RETURN) VEC_PUSH(arena, &needs.returns, last);
  }
  return needs;
}

// Dead code may still name what goes.
static void remove_definitions(IrProgram *program, IrValues *values, const bool *is_kept) {
  VEC_EACH (i, *values) {
    if (!is_kept[i]) values->items[i]->replacement = ir_zero(program, values->items[i]->type);
  }
  dead_code_filter(values, is_kept);
}

static void trim_call(IrProgram *program, const Marker *marker, IrInstruction *call) {
  VEC(bool) operands = {0}, results = {0};
  VEC_EACH (c, call->callees) {
    const IrFunction *callee = call->callees.items[c];
    const Needs *needs = &marker->needs[callee->id];
    VEC_EACH (i, *ir_parameters(callee)) VEC_PUSH(marker->arena, &operands, needs->values[i]);
    VEC_EACH (i, callee->results) VEC_PUSH(marker->arena, &results, needs->results[i]);
  }
  if (operands.items) dead_code_filter(&call->operands, operands.items);
  if (results.items) remove_definitions(program, &call->results, results.items);
}

static void trim_function(IrProgram *program, IrFunction *function, const Needs *needs) {
  remove_definitions(program, ir_parameters(function), needs->values);
  VEC_EACH (i, needs->returns) dead_code_filter(&needs->returns.items[i]->operands, needs->results);
  uint32_t kept = 0;
  VEC_EACH (i, function->results) {
    if (needs->results[i]) function->results.items[kept++] = function->results.items[i];
  }
  function->results.count = kept;
  ir_refresh(program, function);
  dead_code_remove(program, function);
}

void signatures_remove_unused(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  Marker marker = {.arena = scratch, .callers = ir_find_callers(scratch, program, functions)};
  marker.needs = ARENA_ARRAY(scratch, Needs, program->functions.count);
  VEC_EACH (f, functions)
    marker.needs[functions.items[f]->id] = no_needs(scratch, functions.items[f]);
  VEC_EACH (f, functions) need_effects(&marker, functions.items[f]);
  while (marker.pending.count) need_sources(&marker, marker.pending.items[--marker.pending.count]);
  VEC_EACH (f, functions) {
    IR_EACH_INSTRUCTION (call, functions.items[f]) trim_call(program, &marker, call);
  }
  VEC_EACH (f, functions) {
    trim_function(program, functions.items[f], &marker.needs[functions.items[f]->id]);
  }
  arena_free(scratch);
}
