#include "ir/graph.h"

enum { UNVISITED = UINT32_MAX };

// Later targets are visited first, so that the reversed order follows the source.
static void visit_block(Arena *arena, IrBlock *block, IrBlocks *postorder) {
  block->id = 0;
  IrBlocks targets = ir_terminator(block)->targets;
  for (uint32_t i = targets.count; i-- > 0;) {
    if (targets.items[i]->id == UNVISITED) visit_block(arena, targets.items[i], postorder);
  }
  VEC_PUSH(arena, postorder, block);
}

static void order_blocks(IrProgram *program, IrFunction *function) {
  IrBlocks *blocks = &function->blocks;
  IrBlock *entry = blocks->items[0];
  VEC_EACH (i, *blocks) {
    blocks->items[i]->id = UNVISITED;
    blocks->items[i]->predecessors.count = 0;
  }
  blocks->count = 0;
  visit_block(program->arena, entry, blocks);
  for (uint32_t low = 0, high = blocks->count - 1; low < high; low++, high--) {
    IrBlock *swapped = blocks->items[low];
    blocks->items[low] = blocks->items[high];
    blocks->items[high] = swapped;
  }
  VEC_EACH (i, *blocks) {
    IrBlock *block = blocks->items[i];
    block->function = function;
    block->id = i;
    IrBlocks targets = ir_terminator(block)->targets;
    VEC_EACH (t, targets) VEC_PUSH(program->arena, &targets.items[t]->predecessors, block);
  }
}

static void number_values(IrFunction *function, IrBlock *block, IrValues values) {
  VEC_EACH (i, values) {
    values.items[i]->id = function->value_count++;
    values.items[i]->block = block;
  }
}

static void refresh_values(IrFunction *function) {
  function->value_count = 0;
  VEC_EACH (b, function->blocks) {
    IrBlock *block = function->blocks.items[b];
    number_values(function, block, block->parameters);
    VEC_EACH (i, block->instructions) {
      IrInstruction *instruction = block->instructions.items[i];
      IrValues operands = instruction->operands;
      instruction->block = block;
      number_values(function, block, instruction->results);
      VEC_EACH (o, operands) operands.items[o] = ir_resolve(operands.items[o]);
    }
  }
}

static IrBlock *common_dominator(IrBlock *a, IrBlock *b) {
  while (a != b) {
    if (a->id > b->id) {
      a = a->dominator;
    } else {
      b = b->dominator;
    }
  }
  return a;
}

// The iteration of Cooper, Harvey and Kennedy.
static void find_dominators(IrBlocks blocks) {
  VEC_EACH (i, blocks) blocks.items[i]->dominator = i == 0 ? blocks.items[0] : NULL;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 1; i < blocks.count; i++) {
      IrBlock *block = blocks.items[i];
      IrBlock *dominator = NULL;
      for (uint32_t p = block->predecessors.count; p-- > 0;) {
        IrBlock *predecessor = block->predecessors.items[p];
        if (!predecessor->dominator) continue;
        dominator = dominator ? common_dominator(dominator, predecessor) : predecessor;
      }
      changed |= dominator != block->dominator;
      block->dominator = dominator;
    }
  }
}

// Gives each block the interval that its subtree of the dominator tree occupies. `tree_exit` first
// holds the subtree's size, and then the next free number inside it.
static void number_dominator_tree(IrBlocks blocks) {
  VEC_EACH (i, blocks) blocks.items[i]->tree_exit = 1;
  for (uint32_t i = blocks.count; i-- > 1;) {
    blocks.items[i]->dominator->tree_exit += blocks.items[i]->tree_exit;
  }
  blocks.items[0]->tree_enter = 0;
  blocks.items[0]->tree_exit = 1;
  for (uint32_t i = 1; i < blocks.count; i++) {
    IrBlock *block = blocks.items[i];
    block->tree_enter = block->dominator->tree_exit;
    block->dominator->tree_exit += block->tree_exit;
    block->tree_exit = block->tree_enter + 1;
  }
}

void ir_refresh(IrProgram *program, IrFunction *function) {
  order_blocks(program, function);
  refresh_values(function);
  find_dominators(function->blocks);
  number_dominator_tree(function->blocks);
}

bool ir_dominates(const IrBlock *above, const IrBlock *below) {
  return above->tree_enter <= below->tree_enter && below->tree_enter < above->tree_exit;
}

IrValue **ir_values_by_id(Arena *arena, const IrFunction *function) {
  IrValue **values = ARENA_ARRAY(arena, IrValue *, function->value_count);
  VEC_EACH (b, function->blocks) {
    IrValues parameters = function->blocks.items[b]->parameters;
    VEC_EACH (i, parameters) values[parameters.items[i]->id] = parameters.items[i];
  }
  IR_EACH_INSTRUCTION (instruction, function) {
    IrValues results = instruction->results;
    VEC_EACH (i, results) values[results.items[i]->id] = results.items[i];
  }
  return values;
}

uint32_t ir_instruction_count(const IrFunction *function) {
  uint32_t count = 0;
  VEC_EACH (b, function->blocks) count += function->blocks.items[b]->instructions.count;
  return count;
}

bool ir_calls_itself(const IrFunction *function) {
  IR_EACH_INSTRUCTION (call, function) {
    VEC_EACH (i, call->callees) {
      if (call->callees.items[i] == function) return true;
    }
  }
  return false;
}

static void visit_function(Arena *arena, IrFunction *function, bool *seen, IrFunctions *order) {
  if (seen[function->id]) return;
  seen[function->id] = true;
  if (!function->has_body) {
    VEC_EACH (i, function->cases)
      visit_function(arena, function->cases.items[i].entry, seen, order);
  }
  IR_EACH_INSTRUCTION (instruction, function) {
    IrFunctions callees = instruction->callees;
    VEC_EACH (i, callees) visit_function(arena, callees.items[i], seen, order);
  }
  VEC_PUSH(arena, order, function);
}

IrFunctions ir_reachable_from(Arena *arena, const IrProgram *program, IrFunctions roots) {
  bool *seen = ARENA_ARRAY(arena, bool, program->functions.count);
  IrFunctions order = {0};
  VEC_EACH (i, roots) visit_function(arena, roots.items[i], seen, &order);
  return order;
}

IrFunctions ir_roots(Arena *arena, const IrProgram *program) {
  IrFunctions roots = {0};
  if (program->entry) VEC_PUSH(arena, &roots, program->entry);
  VEC_EACH (i, program->checked) VEC_PUSH(arena, &roots, program->checked.items[i]);
  VEC_EACH (i, program->handlers) VEC_PUSH(arena, &roots, program->handlers.items[i]);
  return roots;
}

IrFunctions ir_reachable(Arena *arena, const IrProgram *program) {
  return ir_reachable_from(arena, program, ir_roots(arena, program));
}

IrInstructions *ir_find_callers(Arena *arena, const IrProgram *program, IrFunctions functions) {
  IrInstructions *callers = ARENA_ARRAY(arena, IrInstructions, program->functions.count);
  VEC_EACH (f, functions) {
    IR_EACH_INSTRUCTION (call, functions.items[f]) {
      VEC_EACH (i, call->callees) VEC_PUSH(arena, &callers[call->callees.items[i]->id], call);
    }
  }
  return callers;
}

void ir_solve_upwards(const IrProgram *program, IrFunctions functions,
                      bool update(void *context, IrFunction *function), void *context) {
  Arena *scratch = arena_new();
  const IrInstructions *callers = ir_find_callers(scratch, program, functions);
  bool *is_queued = ARENA_ARRAY(scratch, bool, program->functions.count);
  IrFunctions queue = {0};
  VEC_EACH (i, functions) {
    VEC_PUSH(scratch, &queue, functions.items[i]);
    is_queued[functions.items[i]->id] = true;
  }
  VEC_EACH (next, queue) {
    IrFunction *function = queue.items[next];
    is_queued[function->id] = false;
    if (!update(context, function)) continue;
    VEC_EACH (i, callers[function->id]) {
      IrFunction *caller = callers[function->id].items[i]->block->function;
      if (!is_queued[caller->id]) VEC_PUSH(scratch, &queue, caller);
      is_queued[caller->id] = true;
    }
  }
  arena_free(scratch);
}

// Tarjan's search for strongly connected components.
typedef struct {
  Arena *arena;
  const IrEdges *edges;
  uint32_t *entered, *component; // both count from 1
  IrEdges open;
  uint32_t clock;
} CycleSearch;

static uint32_t search_cycles(CycleSearch *search, uint32_t node) {
  uint32_t earliest = search->entered[node] = ++search->clock;
  VEC_PUSH(search->arena, &search->open, node);
  VEC_EACH (i, search->edges[node]) {
    uint32_t next = search->edges[node].items[i];
    if (search->component[next]) continue;
    uint32_t reached = search->entered[next] ? search->entered[next] : search_cycles(search, next);
    if (reached < earliest) earliest = reached;
  }
  while (earliest == search->entered[node] && !search->component[node]) {
    search->component[search->open.items[--search->open.count]] = node + 1;
  }
  return earliest;
}

uint32_t *ir_cycles(Arena *arena, const IrEdges *edges, uint32_t node_count) {
  CycleSearch search = {.arena = arena, .edges = edges};
  search.entered = ARENA_ARRAY(arena, uint32_t, node_count);
  search.component = ARENA_ARRAY(arena, uint32_t, node_count);
  for (uint32_t node = 0; node < node_count; node++) {
    if (!search.entered[node]) search_cycles(&search, node);
  }
  return search.component;
}

bool *ir_blocks_in_loops(Arena *arena, const IrFunction *function) {
  IrBlocks blocks = function->blocks;
  IrEdges *edges = ARENA_ARRAY(arena, IrEdges, blocks.count);
  VEC_EACH (b, blocks) {
    IrBlocks targets = ir_terminator(blocks.items[b])->targets;
    VEC_EACH (t, targets) VEC_PUSH(arena, &edges[b], targets.items[t]->id);
  }
  const uint32_t *cycle = ir_cycles(arena, edges, blocks.count);
  bool *in_loop = ARENA_ARRAY(arena, bool, blocks.count);
  VEC_EACH (b, blocks) {
    VEC_EACH (t, edges[b]) in_loop[b] |= cycle[edges[b].items[t]] == cycle[b];
  }
  return in_loop;
}
