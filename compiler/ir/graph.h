// graph.h: the order of a function's blocks, dominance, and which functions can be reached.
#ifndef WITHY_IR_GRAPH_H
#define WITHY_IR_GRAPH_H
#include "ir/ir.h"

// Drops unreachable blocks, puts the rest in reverse postorder, applies replacements, numbers the
// values, and finds predecessors and dominators. Every pass starts and ends in this state.
void ir_refresh(IrProgram *program, IrFunction *function);
bool ir_dominates(const IrBlock *above, const IrBlock *below);
// Every value of the function, by id.
IrValue **ir_values_by_id(Arena *arena, const IrFunction *function);
uint32_t ir_instruction_count(const IrFunction *function);
bool ir_calls_itself(const IrFunction *function);

// What can be reached from `roots`, with callees before their callers where there is no cycle.
IrFunctions ir_reachable_from(Arena *arena, const IrProgram *program, IrFunctions roots);
// The entry, the `@inplace` functions and the handlers.
IrFunctions ir_roots(Arena *arena, const IrProgram *program);
// What can be reached from those.
IrFunctions ir_reachable(Arena *arena, const IrProgram *program);

// The calls, forks and reads of constants that name each function, by its id.
IrInstructions *ir_find_callers(Arena *arena, const IrProgram *program, IrFunctions functions);

// Runs `update` on each function, and again on the callers of each for which it returns true,
// until nothing changes.
void ir_solve_upwards(const IrProgram *program, IrFunctions functions,
                      bool update(void *context, IrFunction *function), void *context);

// For a graph given as successor lists, a number for each node that exactly the nodes on a common
// cycle share.
typedef VEC(uint32_t) IrEdges;
uint32_t *ir_cycles(Arena *arena, const IrEdges *edges, uint32_t node_count);
// For each block, whether it lies on a cycle.
bool *ir_blocks_in_loops(Arena *arena, const IrFunction *function);

#endif
