#include "passes/specialise.h"
#include "ir/clone.h"
#include "ir/graph.h"

// A recursion that wraps its closure in a new one at each level would ask for copies without end.
enum { MAX_DEPTH = 5, MAX_INSTRUCTIONS = 4000, MAX_COPIES = 20000 };

static uintptr_t depth_of(const Specialiser *specialiser, const IrFunction *function) {
  return (uintptr_t)table_get_pointer(&specialiser->depths, function);
}

// Whether it does more with the parameter than store or return it.
static bool looks_into(const IrFunction *function, const IrValue *parameter) {
  IR_EACH_INSTRUCTION (instruction, function) {
    IrOp op = instruction->op;
    bool is_captured = op == IR_NEW && instruction->layout->is_callable;
    if (op != IR_CALL && op != IR_FORK && op != IR_LOAD && op != IR_TAG && !is_captured) continue;
    if (ir_values_contain(instruction->operands, parameter)) return true;
  }
  return false;
}

static IrFunction *make_copy(IrProgram *program, const IrFunction *source, uint32_t position,
                             IrLayout *layout) {
  IrFunction *copy = ir_clone_header(program, source);
  IrBuilder builder = ir_builder(program, copy);
  IrValues arguments = ir_values_copy(program->arena, *ir_parameters(source));
  VEC_EACH (i, arguments) {
    const IrValue *parameter = arguments.items[i];
    if (i != position) {
      arguments.items[i] =
          ir_add_parameter(program, builder.block, parameter->type, parameter->name);
      continue;
    }
    IrValues captures = {0};
    VEC_EACH (leaf, layout->leaves) {
      VEC_PUSH(program->arena, &captures,
               ir_add_parameter(program, builder.block, layout->leaves.items[leaf], NULL));
    }
    arguments.items[i] = ir_build_new(&builder, layout, captures);
  }
  ir_clone_body(&builder, source, arguments, NULL);
  ir_refresh(program, copy);
  return copy;
}

static IrFunction *find_copy(Specialiser *specialiser, IrFunction *source, uint32_t position,
                             IrLayout *layout) {
  uint32_t key[] = {source->id, position, layout->kind};
  IrFunction *copy = table_get(&specialiser->copies, key, sizeof key);
  if (copy) return copy;
  uintptr_t depth = depth_of(specialiser, source) + 1;
  if (!source->has_body || depth > MAX_DEPTH || specialiser->copies.count > MAX_COPIES) return NULL;
  if (ir_instruction_count(source) > MAX_INSTRUCTIONS) return NULL;
  if (!looks_into(source, ir_parameters(source)->items[position])) return NULL;
  copy = make_copy(specialiser->program, source, position, layout);
  table_put(specialiser->arena, &specialiser->copies, key, sizeof key, copy);
  table_put_pointer(specialiser->arena, &specialiser->depths, copy, (void *)depth);
  return copy;
}

static void pass_captures(Arena *arena, IrInstruction *call, uint32_t position) {
  IrValues before = call->operands;
  const IrInstruction *made = ir_defined_by(before.items[position], IR_NEW);
  call->operands = ir_values_copy(arena, ir_values_slice(before, 0, position));
  if (made) ir_values_append(arena, &call->operands, made->operands);
  ir_values_append(arena, &call->operands,
                   ir_values_slice(before, position + 1, before.count - position - 1));
}

bool specialise_call(Specialiser *specialiser, IrInstruction *call) {
  uint32_t first = 0;
  bool changed = false;
  VEC_EACH (c, call->callees) {
    IrFunction **callee = &call->callees.items[c];
    VEC_EACH (i, *ir_parameters(*callee)) {
      IrLayout *layout = ir_known_callable(call->operands.items[first + i]);
      IrFunction *copy = layout ? find_copy(specialiser, *callee, i, layout) : NULL;
      if (!copy) continue;
      pass_captures(specialiser->program->arena, call, first + i);
      *callee = copy;
      changed = true;
      break;
    }
    first += ir_parameters(*callee)->count;
  }
  return changed;
}
