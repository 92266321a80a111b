#include "passes/fast_loops.h"
#include "ir/clone.h"
#include "ir/graph.h"
#include "passes/counted_loop.h"

enum { FEWEST_ROUNDS = 15 }; // after the first; fewer would not repay the guard

// The rounds for which a value of the loop has a stand-in.
typedef enum { FIRST, LAST, EACH, ROUND_COUNT } Round;

typedef struct {
  Arena *arena;
  IrProgram *program;
  IrBuilder builder;
  const CountedLoop *loop;
  IrValue **stand_ins[ROUND_COUNT]; // by value
  IrBlock **copies;                 // by block
  IrBlock *give_up;
} Copier;

static IrValue *number(const Copier *copier, int64_t integer) {
  return ir_integer(copier->program, IR_I64, integer);
}

static IrValue *stand_in(const Copier *copier, Round round, IrValue *value) {
  value = loop_origin(copier->loop, value);
  if (!loop_defines(copier->loop, value)) return value;
  bool is_fixed = loop_value(copier->loop, value).trend == TREND_FIXED;
  return copier->stand_ins[is_fixed ? FIRST : round][value->id];
}

static IrValues stand_ins(const Copier *copier, Round round, IrValues values) {
  IrValues result = ir_values_copy(copier->arena, values);
  VEC_EACH (i, result) result.items[i] = stand_in(copier, round, result.items[i]);
  return result;
}

static bool is_checked_arithmetic(IrOp op) {
  return op >= IR_CHECKED_ADD && op <= IR_CHECKED_MULTIPLY;
}

// Addition, subtraction and multiplication come in this order in each of their forms.
static IrOp wrapping_form(IrOp op) {
  return is_checked_arithmetic(op) ? IR_ADD + (op - IR_CHECKED_ADD) : op;
}

static IrInstruction *copy_for(Copier *copier, Round round, const IrInstruction *original) {
  IrValues operands = stand_ins(copier, round, original->operands);
  IrInstruction *copy = ir_clone_instruction(&copier->builder, original, operands);
  VEC_EACH (r, original->results)
    copier->stand_ins[round][original->results.items[r]->id] = copy->results.items[r];
  return copy;
}

// The original's last parameter says whether the round is its first.
static void resume_original(Copier *copier, IrValues arguments) {
  arguments = ir_values_copy(copier->arena, arguments);
  VEC_PUSH(copier->arena, &arguments, ir_zero(copier->program, IR_BOOL));
  ir_build_jump(&copier->builder, copier->loop->blocks.items[0], arguments);
}

// ---- The guard ----

static void give_up_unless(Copier *copier, IrValue *condition) {
  IrBuilder *builder = &copier->builder;
  IrBlock *otherwise = ir_build_if(builder, condition);
  IrBlock *onward = builder->block;
  builder->block = otherwise;
  ir_build_jump(builder, copier->give_up, IR_NO_VALUES);
  builder->block = onward;
}

// After so many even chances, the C compiler would take the copy for cold code.
static void require(Copier *copier, IrValue *condition, bool wanted) {
  const IrBlock *block = copier->builder.block;
  give_up_unless(copier, wanted ? condition : ir_build_not(&copier->builder, condition));
  ir_terminator(block)->is_expected = true;
}

// `op` is one that wraps.
static IrValue *exactly(Copier *copier, IrOp op, IrValue *left, IrValue *right) {
  IrOp overflows = IR_ADD_OVERFLOWS + (op - IR_ADD);
  require(copier, ir_build_binary(&copier->builder, overflows, left, right), false);
  return ir_build_binary(&copier->builder, op, left, right);
}

static void require_of_runtime(Copier *copier, const char *function, IrValues arguments) {
  IrValue *test = ir_build_value(&copier->builder, IR_RUNTIME, IR_BOOL, arguments);
  test->definer->text = function;
  require(copier, test, true);
}

static void require_unshared(Copier *copier, IrValue *buffer) {
  require_of_runtime(copier, "wy_is_unique", IR_VALUES(buffer));
}

static void require_room(Copier *copier, const IrLayout *elements, IrValue **operands) {
  IrValue *length = exactly(copier, IR_ADD, operands[2], operands[3]);
  IrValue *bytes = exactly(copier, IR_MULTIPLY, length, number(copier, ir_layout_size(elements)));
  IrValue *end = exactly(copier, IR_ADD, operands[1], bytes);
  require_of_runtime(copier, "wy_reaches", IR_VALUES(operands[0], end));
}

static void foresee_unique_slot(Copier *copier, const IrInstruction *unique) {
  IrValues slot = stand_ins(copier, FIRST, unique->operands);
  IrValues array = ir_build_reads(&copier->builder, IR_LOAD, unique->layout, slot, unique->leaf, 2);
  require_unshared(copier, array.items[0]);
  copier->stand_ins[FIRST][unique->results.items[0]->id] =
      ir_build_value(&copier->builder, IR_WRITABLE, IR_ADDRESS, ir_values_slice(array, 0, 1));
  copier->stand_ins[FIRST][unique->results.items[1]->id] = array.items[1];
}

static void require_in_bounds(Copier *copier, IrValue *index, IrValue *length) {
  IrBuilder *builder = &copier->builder;
  index = ir_build_convert(builder, IR_U64, index);
  length = ir_build_convert(builder, IR_U64, length);
  require(copier, ir_build_binary(builder, IR_LESS, index, length), true);
}

static void foresee(Copier *copier, Round round, const IrInstruction *original) {
  const CountedLoop *loop = copier->loop;
  IrOp op = original->op;
  IrValue **operands = stand_ins(copier, round, original->operands).items;
  IrValue *result = original->results.count ? original->results.items[0] : NULL;
  if (op == IR_CHECK || op == IR_BRANCH) {
    require(copier, operands[0], op == IR_CHECK || loop_holds(loop, original->targets.items[0]));
  } else if (op == IR_CHECK_INDEX) {
    require_in_bounds(copier, operands[0], operands[1]);
  } else if (loop_may_move_buffer(original)) {
    if (!original->is_proved) require_unshared(copier, operands[0]);
    if (op == IR_RESERVE) require_room(copier, original->layout, operands);
  } else if (op == IR_UNIQUE_SLOT) {
    foresee_unique_slot(copier, original);
  } else if (result &&
             (is_checked_arithmetic(op) || loop_value(loop, result).trend == TREND_LINEAR)) {
    copier->stand_ins[round][result->id] =
        exactly(copier, wrapping_form(op), operands[0], operands[1]);
  } else {
    copy_for(copier, round, original);
  }
}

static bool has_fixed_operands(const CountedLoop *loop, const IrInstruction *instruction) {
  VEC_EACH (i, instruction->operands) {
    if (loop_value(loop, instruction->operands.items[i]).trend != TREND_FIXED) return false;
  }
  return true;
}

// How many rounds are left. The guard tests the exits, so a wrong count would only fail it.
static IrValue *count_rounds(Copier *copier) {
  const CountedLoop *loop = copier->loop;
  IrBuilder *builder = &copier->builder;
  IrValue *gap = ir_build_binary(builder, IR_SUBTRACT, loop->high, loop->low);
  if (!loop->is_inclusive) gap = ir_build_binary(builder, IR_SUBTRACT, gap, number(copier, 1));
  IrValue *count = ir_build_binary(builder, IR_DIVIDE, gap, number(copier, loop->pace));
  give_up_unless(copier,
                 ir_build_binary(builder, IR_LESS_EQUAL, number(copier, FEWEST_ROUNDS), count));
  return count;
}

static void build_guard(Copier *copier, IrValues parameters, IrValues arguments, IrValue *count) {
  const CountedLoop *loop = copier->loop;
  IrValue *steps = ir_build_binary(&copier->builder, IR_SUBTRACT, count, number(copier, 1));
  VEC_EACH (i, parameters) {
    LoopValue facts = loop_value(loop, parameters.items[i]);
    copier->stand_ins[FIRST][parameters.items[i]->id] = arguments.items[i];
    if (facts.trend != TREND_LINEAR) continue;
    IrValue *growth = exactly(copier, IR_MULTIPLY, steps, number(copier, facts.step));
    copier->stand_ins[LAST][parameters.items[i]->id] =
        exactly(copier, IR_ADD, arguments.items[i], growth);
  }
  VEC_EACH (b, loop->blocks) {
    IrInstructions instructions = loop->blocks.items[b]->instructions;
    VEC_EACH (i, instructions) {
      if (!loop_foresees(loop, instructions.items[i])) continue;
      foresee(copier, FIRST, instructions.items[i]);
      bool is_left_out = copier->program->fault == FAULT_FIRST_INDEXES &&
                         instructions.items[i]->op == IR_CHECK_INDEX;
      if (!is_left_out && !has_fixed_operands(loop, instructions.items[i]))
        foresee(copier, LAST, instructions.items[i]);
    }
  }
}

// ---- The copy ----

static IrBlock *copy_parameters(Copier *copier, IrValues parameters) {
  IrBlock *block = ir_block_new(copier->program, copier->builder.function);
  VEC_EACH (i, parameters) {
    const IrValue *parameter = parameters.items[i];
    copier->stand_ins[EACH][parameter->id] =
        ir_add_parameter(copier->program, block, parameter->type, parameter->name);
  }
  return block;
}

// A round that leaves has written nothing, so the original can run it again.
static void copy_terminator(Copier *copier, const IrInstruction *original, IrValues round_start) {
  const CountedLoop *loop = copier->loop;
  IrBlocks targets = original->targets;
  if (loop_foresees(loop, original)) {
    const IrBlock *onward = targets.items[loop_holds(loop, targets.items[0]) ? 0 : 1];
    ir_build_jump(&copier->builder, copier->copies[onward->id], IR_NO_VALUES);
    return;
  }
  IrInstruction *copy = copy_for(copier, EACH, original);
  VEC_EACH (t, targets) {
    IrBlock *target = copier->copies[targets.items[t]->id];
    if (!loop_holds(loop, targets.items[t])) {
      target = copier->builder.block = ir_block_new(copier->program, copier->builder.function);
      resume_original(copier, round_start);
    }
    VEC_PUSH(copier->program->arena, &copy->targets, target);
  }
}

static void copy_instruction(Copier *copier, const IrInstruction *original) {
  const CountedLoop *loop = copier->loop;
  if (loop_may_move_buffer(original)) return;
  if (original->op == IR_STORE && VEC_LAST(original->operands) == original->taken) return;
  if (!loop_foresees(loop, original)) {
    copy_for(copier, EACH, original);
  } else if (original->results.count && !has_fixed_operands(loop, original)) {
    IrInstruction *copy = copy_for(copier, EACH, original);
    copy->op = wrapping_form(original->op);
    copy->operands.count = 2;
    copy->is_proved = loop_value(loop, original->results.items[0]).trend == TREND_LINEAR;
  }
}

// The copy counts its rounds in one more parameter.
static void build_copy(Copier *copier, IrValues parameters, const IrInstruction *back,
                       IrValue *count) {
  IrBuilder *builder = &copier->builder;
  IrBlocks blocks = copier->loop->blocks;
  IrBlock *header = copy_parameters(copier, parameters);
  IrValue *done = ir_add_parameter(copier->program, header, IR_I64, "rounds");
  IrValues arguments = ir_values_copy(copier->arena, back->operands);
  VEC_PUSH(copier->arena, &arguments, number(copier, 0));
  ir_build_jump(builder, header, arguments);

  IrValues round_start = stand_ins(copier, EACH, parameters);
  builder->block = header;
  IrBlock *finished = ir_build_if(builder, ir_build_binary(builder, IR_LESS, done, count));
  copier->copies[blocks.items[0]->id] = builder->block;
  builder->block = finished;
  resume_original(copier, round_start);
  for (uint32_t b = 1; b < blocks.count; b++)
    copier->copies[blocks.items[b]->id] = copy_parameters(copier, blocks.items[b]->parameters);

  VEC_EACH (b, blocks) {
    IrInstructions instructions = blocks.items[b]->instructions;
    builder->block = copier->copies[blocks.items[b]->id];
    for (uint32_t i = 0; i + 1 < instructions.count; i++)
      copy_instruction(copier, instructions.items[i]);
    if (b + 1 < blocks.count) copy_terminator(copier, VEC_LAST(instructions), round_start);
  }
  arguments = stand_ins(copier, EACH, back->operands);
  VEC_PUSH(copier->arena, &arguments, ir_build_binary(builder, IR_ADD, done, number(copier, 1)));
  VEC_LAST(arguments)->definer->is_proved = true;
  ir_build_jump(builder, header, arguments);
}

static IrValue *add_first_round_flag(IrProgram *program, IrBlock *header) {
  for (uint32_t i = 0; i + 1 < header->predecessors.count; i++) {
    IrValues *arguments = &ir_terminator(header->predecessors.items[i])->operands;
    VEC_PUSH(program->arena, arguments, ir_integer(program, IR_BOOL, true));
  }
  return ir_add_parameter(program, header, IR_BOOL, "is_first");
}

static void add_fast_copy(Copier *copier) {
  IrBuilder *builder = &copier->builder;
  IrBlock *header = copier->loop->blocks.items[0];
  IrBlock *latch = VEC_LAST(copier->loop->blocks);
  IrValues parameters = header->parameters;
  const IrInstruction *back = ir_terminator(latch);
  builder->site = back->site;
  builder->block = copier->give_up = ir_block_new(copier->program, builder->function);
  resume_original(copier, back->operands);

  IrBlock *guard = builder->block = ir_block_new(copier->program, builder->function);
  give_up_unless(copier, add_first_round_flag(copier->program, header));
  IrValue *count = count_rounds(copier);
  build_guard(copier, parameters, back->operands, count);
  build_copy(copier, parameters, back, count);

  latch->instructions.count--;
  builder->block = latch;
  ir_build_jump(builder, guard, IR_NO_VALUES);
}

void fast_loops_add(IrProgram *program, IrFunction *function) {
  if (program->is_debug) return;
  Arena *scratch = arena_new();
  CountedLoops loops = counted_loops_find(scratch, program, function);
  Copier copier = {.arena = scratch, .program = program, .builder = ir_builder(program, function)};
  copier.copies = ARENA_ARRAY(scratch, IrBlock *, function->blocks.count);
  for (Round round = FIRST; round < ROUND_COUNT; round++)
    copier.stand_ins[round] = ARENA_ARRAY(scratch, IrValue *, function->value_count);
  VEC_EACH (i, loops) {
    copier.loop = loops.items[i];
    if (copier.loop->savings > 0) add_fast_copy(&copier);
  }
  if (loops.count) ir_refresh(program, function);
  arena_free(scratch);
}
