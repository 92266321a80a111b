#include "passes/continuation.h"
#include "ir/clone.h"

enum { MAX_STEPS = 2000 };

int32_t continuation_position(const Continuation *continuation, const IrValue *value) {
  const IrInstruction *call = continuation->call;
  if (!ir_is_variable(value) || value->definer != call) return -1;
  return (int32_t)(value->id - call->results.items[0]->id);
}

static IrValue *look_up(const Table *table, IrValue *value) {
  IrValue *found = table_get_pointer(table, value);
  return found ? found : value;
}

typedef struct {
  Arena *arena;
  Continuation *continuation;
  bool *is_used;    // by result of the call
  Table unfinished; // what holds a hole, and so cannot be looked into
} Walk;

// A result has one destination.
static bool hand_on(Walk *walk, const IrValue *value) {
  int32_t position = continuation_position(walk->continuation, value);
  if (position < 0) return true;
  bool was_used = walk->is_used[position];
  walk->is_used[position] = true;
  return !was_used;
}

static bool awaits_call(const Walk *walk, const IrValue *value) {
  return continuation_position(walk->continuation, value) >= 0 ||
         table_get_pointer(&walk->unfinished, value);
}

static bool is_timeless(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_LOAD) return instruction->layout->form == LAYOUT_CELL;
  // A division relies on the checks before it, and those come before the call.
  return op <= IR_MULTIPLY_OVERFLOWS || op == IR_NEW || op == IR_TAG || op == IR_MATCHED ||
         op == IR_CONSTANT || op == IR_VIEW;
}

static bool add_step(Walk *walk, IrInstruction *step) {
  if (ir_is_for_debugger(step)) return true;
  if (!is_timeless(step)) return false;
  VEC_EACH (i, step->operands) {
    IrValue *operand = look_up(&walk->continuation->arguments, step->operands.items[i]);
    if (!awaits_call(walk, operand)) continue;
    if (step->op != IR_NEW || !hand_on(walk, operand)) return false;
    table_put_pointer(walk->arena, &walk->unfinished, step->results.items[0], step);
  }
  VEC_PUSH(walk->arena, &walk->continuation->steps, step);
  return true;
}

static IrValues actual_operands(const Walk *walk, const IrInstruction *instruction) {
  IrValues values = ir_values_copy(walk->arena, instruction->operands);
  VEC_EACH (i, values) values.items[i] = look_up(&walk->continuation->arguments, values.items[i]);
  return values;
}

static bool finish(Walk *walk, const IrInstruction *exit) {
  IrValues returned = actual_operands(walk, exit);
  VEC_EACH (i, returned) {
    if (!hand_on(walk, returned.items[i])) return false;
  }
  walk->continuation->returned = returned;
  return true;
}

bool continuation_builds(const Continuation *continuation) {
  VEC_EACH (i, continuation->steps) {
    if (continuation->steps.items[i]->op == IR_NEW) return true;
  }
  return false;
}

static Continuation *follow_to_return(Arena *arena, IrInstruction *call) {
  Continuation *found = ARENA_NEW(arena, Continuation);
  found->call = call;
  Walk walk = {arena, found, ARENA_ARRAY(arena, bool, call->results.count), {0}};
  const IrBlock *block = call->block;
  uint32_t next = block->instructions.count;
  while (block->instructions.items[next - 1] != call) next--;
  for (uint32_t count = 0; count < MAX_STEPS; count++) {
    IrInstruction *instruction = block->instructions.items[next++];
    if (instruction->op == IR_RETURN) return finish(&walk, instruction) ? found : NULL;
    if (instruction->op != IR_JUMP) {
      if (!add_step(&walk, instruction)) return NULL;
      continue;
    }
    if (instruction->targets.items[0]->id <= block->id) return NULL;
    block = instruction->targets.items[0];
    next = 0;
    IrValues arguments = actual_operands(&walk, instruction);
    VEC_EACH (i, arguments) {
      table_put_pointer(arena, &found->arguments, block->parameters.items[i], arguments.items[i]);
    }
  }
  return NULL;
}

Continuation *continuation_find(Arena *arena, IrInstruction *call) {
  Continuation *found = follow_to_return(arena, call);
  const IrFunction *function = call->block->function;
  bool keeps_frame = function->deep_copy && call->callees.items[0] == function;
  return found && keeps_frame && continuation_builds(found) ? NULL : found;
}

static void open_holes(const Continuation *continuation, IrBuilder *builder, IrInstruction *made,
                       IrValue **holes) {
  VEC_EACH (leaf, made->operands) {
    IrValue **field = &made->operands.items[leaf];
    int32_t position = continuation_position(continuation, *field);
    if (position < 0) continue;
    *field = ir_hole(builder->program, (*field)->type);
    IrInstruction *hole = ir_build_on(builder, IR_FIELD_HOLE, made->layout, leaf, made->results);
    holes[position] = ir_add_result(builder->program, hole, IR_ADDRESS);
  }
}

IrValues continuation_build(Arena *arena, const Continuation *continuation, IrBuilder *builder,
                            IrValue **holes) {
  Table copies = {0};
  VEC_EACH (s, continuation->steps) {
    const IrInstruction *step = continuation->steps.items[s];
    IrInstruction *copy = ir_clone_instruction(builder, step, step->operands);
    IrValues operands = copy->operands;
    VEC_EACH (i, operands) {
      operands.items[i] = look_up(&copies, look_up(&continuation->arguments, operands.items[i]));
    }
    VEC_EACH (i, step->results) {
      table_put_pointer(arena, &copies, step->results.items[i], copy->results.items[i]);
    }
    builder->site = step->site;
    if (copy->op == IR_NEW) open_holes(continuation, builder, copy, holes);
  }
  IrValues returned = ir_values_copy(arena, continuation->returned);
  VEC_EACH (i, returned) returned.items[i] = look_up(&copies, returned.items[i]);
  return returned;
}
