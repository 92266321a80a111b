#include "passes/constants.h"
#include "ir/graph.h"

void constants_order(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  uint32_t count = program->functions.count;
  IrEdges *edges = ARENA_ARRAY(scratch, IrEdges, count);
  bool *is_read = ARENA_ARRAY(scratch, bool, count);
  VEC_EACH (f, functions) {
    IR_EACH_INSTRUCTION (call, functions.items[f]) {
      VEC_EACH (i, call->callees) {
        VEC_PUSH(scratch, &edges[functions.items[f]->id], call->callees.items[i]->id);
        is_read[call->callees.items[i]->id] |= call->op == IR_CONSTANT;
      }
    }
  }
  const uint32_t *cycle = ir_cycles(scratch, edges, count);
  bool has_cycle = false;
  VEC_EACH (f, functions) {
    IrFunction *function = functions.items[f];
    if (!is_read[function->id]) continue;
    VEC_PUSH(program->arena, &program->initialisers, function);
    IrEdges callees = edges[function->id];
    VEC_EACH (i, callees) has_cycle |= cycle[callees.items[i]] == cycle[function->id];
  }
  // One cycle puts the order of everything that it reaches in doubt.
  VEC_EACH (i, program->initialisers) program->initialisers.items[i]->is_lazy = has_cycle;
  arena_free(scratch);
}
