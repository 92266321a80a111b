#include "passes/sole_owners.h"
#include "ir/graph.h"

// A buffer in one value, or in one result of a function.
typedef struct Node Node;
struct Node {
  bool may_be_shared, is_counted;
  VEC(Node *) heirs; // where its owner moves it
};

typedef struct {
  Arena *arena;
  IrFault fault;
  Node **values, **results; // by function
  VEC(Node *) pending;
} Graph;

static Node *node_of(const Graph *graph, const IrValue *value) {
  return &graph->values[value->block->function->id][value->id];
}

static void spoil(Graph *graph, Node *node) {
  if (!node->may_be_shared) VEC_PUSH(graph->arena, &graph->pending, node);
  node->may_be_shared = true;
}

// A borrow is the very buffer that it was borrowed from. A borrowed argument is never counted.
static void count(Graph *graph, const IrValue *buffer) {
  if (!ir_is_variable(buffer) || node_of(graph, buffer)->is_counted) return;
  node_of(graph, buffer)->is_counted = true;
  spoil(graph, node_of(graph, buffer));
  if (ir_defined_by(buffer, IR_VIEW)) count(graph, buffer->definer->operands.items[0]);
  if (buffer->definer || buffer->is_owned) return;
  VEC_EACH (i, buffer->block->predecessors) count(graph, ir_argument(buffer, i));
}

// The empty literal is shared, but has no room for a write.
static void move(Graph *graph, const IrValue *buffer, Node *heir) {
  if (ir_is_variable(buffer)) {
    VEC_PUSH(graph->arena, &node_of(graph, buffer)->heirs, heir);
  } else if (buffer->kind != VALUE_BYTES || buffer->length > 0) {
    spoil(graph, heir);
  }
}

static void follow_operand(Graph *graph, const IrInstruction *instruction, uint32_t position) {
  const IrValue *buffer = instruction->operands.items[position];
  const IrValue *receiver = ir_receiver(instruction, position);
  if (receiver) move(graph, buffer, node_of(graph, receiver));
  if (instruction->op == IR_DUP || instruction->op == IR_KEEP) count(graph, buffer);
  if (instruction->op == IR_TRIM)
    move(graph, buffer, node_of(graph, instruction->results.items[0]));
  if (instruction->op == IR_RETURN) {
    move(graph, buffer, &graph->results[instruction->block->function->id][position]);
  }
}

static void follow_results(Graph *graph, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  IrValue **result = instruction->results.items;
  if (op == IR_CALL && graph->fault == FAULT_FRESH_RESULTS) return;
  if (op == IR_CALL || op == IR_FORK) {
    VEC_EACH (c, instruction->callees) {
      const IrFunction *callee = instruction->callees.items[c];
      VEC_EACH (i, callee->results) {
        VEC_PUSH(graph->arena, &graph->results[callee->id][i].heirs, node_of(graph, *result++));
      }
    }
    return;
  }
  bool is_fresh = op == IR_UNIQUE || op == IR_RESERVE || op == IR_WINDOW || op == IR_BUFFER_NEW;
  if (is_fresh || op == IR_TRIM) return;
  VEC_EACH (i, instruction->results) {
    if (result[i]->type == IR_BUFFER) spoil(graph, node_of(graph, result[i]));
  }
}

static void connect(Graph *graph, const IrFunction *function) {
  IR_EACH_INSTRUCTION (instruction, function) {
    VEC_EACH (i, instruction->operands) {
      if (instruction->operands.items[i]->type == IR_BUFFER) follow_operand(graph, instruction, i);
    }
    follow_results(graph, instruction);
  }
}

static void mark_proved(const Graph *graph, const IrFunction *function) {
  IR_EACH_INSTRUCTION (write, function) {
    if (write->op != IR_UNIQUE && write->op != IR_RESERVE) continue;
    const IrValue *buffer = write->operands.items[0];
    write->is_proved = ir_is_variable(buffer) && !node_of(graph, buffer)->may_be_shared;
  }
}

void sole_owners_prove(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  Graph graph = {.arena = scratch, .fault = program->fault};
  graph.values = ARENA_ARRAY(scratch, Node *, program->functions.count);
  graph.results = ARENA_ARRAY(scratch, Node *, program->functions.count);
  VEC_EACH (f, functions) {
    const IrFunction *function = functions.items[f];
    graph.values[function->id] = ARENA_ARRAY(scratch, Node, function->value_count);
    graph.results[function->id] = ARENA_ARRAY(scratch, Node, function->results.count);
  }
  VEC_EACH (f, functions) connect(&graph, functions.items[f]);
  while (graph.pending.count) {
    const Node *node = graph.pending.items[--graph.pending.count];
    VEC_EACH (i, node->heirs) spoil(&graph, node->heirs.items[i]);
  }
  VEC_EACH (f, functions) mark_proved(&graph, functions.items[f]);
  arena_free(scratch);
}
