#include "passes/counted_loop.h"
#include "ir/graph.h"

enum { MAX_BLOCKS = 32, MAX_INSTRUCTIONS = 160, MAX_STEP = 1 << 16, BLOCKS_AFTER_RESERVE = 4 };

typedef struct {
  Arena *arena;
  CountedLoop *loop;
  bool has_proofs;
  IrInstructions stores;
  bool has_open_check; // of a fixed index, which a fixed load after it may depend on
} Survey;

// ---- The blocks ----

// The only block that jumps back to `header`; else null.
static IrBlock *find_latch(const IrBlock *header) {
  IrBlocks from = header->predecessors;
  if (from.count < 2 || from.items[from.count - 2]->id >= header->id) return NULL;
  return ir_dominates(header, VEC_LAST(from)) ? VEC_LAST(from) : NULL;
}

// Walks back from the latch. False if there is another loop inside, or too much.
static bool gather_blocks(Survey *survey, IrBlock *header, IrBlock *block) {
  CountedLoop *loop = survey->loop;
  if (loop_holds(loop, block)) return true;
  if (loop->block_facts[block->id].loop || block->id - header->id > 4 * MAX_BLOCKS) return false;
  loop->block_facts[block->id].loop = loop;
  for (uint32_t i = 0; block != header && i < block->predecessors.count; i++) {
    IrBlock *from = block->predecessors.items[i];
    if (from->id >= block->id || !gather_blocks(survey, header, from)) return false;
  }
  VEC_PUSH(survey->arena, &loop->blocks, block);
  return loop->blocks.count <= MAX_BLOCKS;
}

static bool is_arithmetic_native(const IrInstruction *native) {
  VEC_EACH (i, native->operands) {
    if (native->operands.items[i]->type >= IR_CELL) return false;
  }
  return !ir_is_runtime_native(native);
}

// Without room made just before the loop, the room that there is would seldom last.
static bool has_room_made(const CountedLoop *loop, const IrInstruction *push) {
  const IrBlock *header = loop->blocks.items[0];
  for (uint32_t back = 1; back <= BLOCKS_AFTER_RESERVE && back <= header->id; back++) {
    IrInstructions before = header->function->blocks.items[header->id - back]->instructions;
    VEC_EACH (i, before) {
      const IrInstruction *other = before.items[i];
      if (other->op == IR_RESERVE && other->layout == push->layout &&
          !ir_is_integer_constant(other->operands.items[3], 1))
        return true;
    }
  }
  return false;
}

static bool is_allowed(const CountedLoop *loop, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_RESERVE)
    return ir_is_integer_constant(instruction->operands.items[3], 1) &&
           has_room_made(loop, instruction);
  if (op == IR_NATIVE) return is_arithmetic_native(instruction);
  if (op == IR_CONSTANT) return !ir_is_safepoint(instruction);
  return op < IR_OPAQUE || (op >= IR_TAG && op <= IR_CHECK_UNLENT) || op == IR_UNIQUE ||
         op == IR_WRITABLE || (op >= IR_JUMP && op <= IR_SWITCH);
}

static bool writes_memory(const IrInstruction *instruction) {
  if (instruction->op == IR_STORE) return VEC_LAST(instruction->operands) != instruction->taken;
  return instruction->op == IR_LEND || instruction->op == IR_UNLEND;
}

static void find_origin(const CountedLoop *loop, const IrValue *parameter) {
  IrValue *origin = loop_origin(loop, ir_argument(parameter, 0));
  VEC_EACH (i, parameter->block->predecessors) {
    if (loop_origin(loop, ir_argument(parameter, i)) != origin) return;
  }
  loop->values[parameter->id].origin = origin;
}

// Finds the origins and the stores. False if the loop does something else than arithmetic on
// memory.
static bool read_body(Survey *survey) {
  const CountedLoop *loop = survey->loop;
  uint32_t size = 0;
  VEC_EACH (b, loop->blocks) {
    const IrBlock *block = loop->blocks.items[b];
    size += block->instructions.count;
    for (uint32_t i = 0; b > 0 && i < block->parameters.count; i++)
      find_origin(loop, block->parameters.items[i]);
    VEC_EACH (i, block->instructions) {
      IrInstruction *instruction = block->instructions.items[i];
      if (!is_allowed(loop, instruction)) return false;
      if (instruction->op == IR_STORE && writes_memory(instruction))
        VEC_PUSH(survey->arena, &survey->stores, instruction);
      for (uint32_t r = 0; loop_may_move_buffer(instruction) && r < instruction->results.count;
           r++) {
        loop->values[instruction->results.items[r]->id].origin =
            loop_origin(loop, instruction->operands.items[r]);
      }
    }
  }
  return size <= MAX_INSTRUCTIONS;
}

// ---- Trends ----

static Trend trend_of(const CountedLoop *loop, const IrInstruction *user, uint32_t operand) {
  return loop_value(loop, user->operands.items[operand]).trend;
}

static bool is_small_constant(const IrValue *value) {
  return value->kind == VALUE_BITS && value->type == IR_I64 && value->integer >= -MAX_STEP &&
         value->integer <= MAX_STEP;
}

// Other wrapping arithmetic may be meant to wrap. Gives 1, -1, or 0 for neither sum nor difference.
static int64_t sign_of_sum(const IrInstruction *sum) {
  IrOp op = sum->op;
  if ((op == IR_ADD || op == IR_SUBTRACT) && !is_small_constant(sum->operands.items[1])) return 0;
  if (op == IR_ADD || op == IR_CHECKED_ADD) return 1;
  return op == IR_SUBTRACT || op == IR_CHECKED_SUBTRACT ? -1 : 0;
}

static void follow_parameter(const CountedLoop *loop, const IrValue *parameter) {
  LoopValue *facts = &loop->values[parameter->id];
  uint32_t from_latch = parameter->block->predecessors.count - 1;
  const IrValue *next = loop_origin(loop, ir_argument(parameter, from_latch));
  if (next == parameter) *facts = (LoopValue){.trend = TREND_FIXED, .has_step = true};
  const IrInstruction *sum = loop_defines(loop, next) ? next->definer : NULL;
  if (!sum || !sign_of_sum(sum) || !is_small_constant(sum->operands.items[1])) return;
  if (loop_origin(loop, sum->operands.items[0]) != parameter) return;
  int64_t step = sign_of_sum(sum) * (int64_t)sum->operands.items[1]->integer;
  *facts = (LoopValue){.trend = TREND_LINEAR, .has_step = true, .step = step};
}

static LoopValue follow_binary(const CountedLoop *loop, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  LoopValue left = loop_value(loop, instruction->operands.items[0]);
  LoopValue right = loop_value(loop, instruction->operands.items[1]);
  IrType type = instruction->operands.items[0]->type;
  if (left.trend == TREND_VARYING || right.trend == TREND_VARYING) return (LoopValue){0};
  if (type == IR_BOOL && op == IR_AND) return (LoopValue){.trend = TREND_ONE_RUN};
  if (type != IR_I64) return (LoopValue){0};
  if (op == IR_LESS || op == IR_LESS_EQUAL) return (LoopValue){.trend = TREND_ONE_FLIP};
  if (op == IR_CHECKED_MULTIPLY && (left.trend == TREND_FIXED || right.trend == TREND_FIXED))
    return (LoopValue){.trend = TREND_LINEAR};
  if (!sign_of_sum(instruction)) return (LoopValue){0};
  int64_t step = left.step + sign_of_sum(instruction) * right.step;
  bool has_step = left.has_step && right.has_step && step >= -MAX_STEP && step <= MAX_STEP;
  return (LoopValue){.trend = TREND_LINEAR, .has_step = has_step, .step = has_step ? step : 0};
}

// Layouts that store a leaf alike may be views of the same memory.
static bool may_be_stored_to(const Survey *survey, const IrLayout *layout, uint32_t leaf) {
  VEC_EACH (i, survey->stores) {
    const IrInstruction *store = survey->stores.items[i];
    const IrLayout *other = store->layout;
    if (other->form != layout->form || other->offsets[store->leaf] != layout->offsets[leaf])
      continue;
    if (layout->form != LAYOUT_BUFFER || ir_layout_size(other) == ir_layout_size(layout))
      return true;
  }
  return false;
}

// Outside the certain blocks, a read is safe ahead of its time only along with its own check.
static bool is_fixed_read(const Survey *survey, const IrInstruction *read, bool is_certain) {
  if (may_be_stored_to(survey, read->layout, read->leaf)) return false;
  if (read->op == IR_UNIQUE_SLOT && may_be_stored_to(survey, read->layout, read->leaf + 1))
    return false;
  return is_certain || read->layout->form == LAYOUT_OBJECT ||
         (read->is_checked && !survey->has_open_check);
}

// Some arithmetic is undefined in C unless a test before it has passed.
static bool is_total(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_CONVERT) return !ir_is_float(instruction->operands.items[0]->type);
  return op != IR_DIVIDE && op != IR_REMAINDER && op != IR_SHIFT_LEFT && op != IR_SHIFT_RIGHT;
}

static bool is_fixed(const Survey *survey, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  bool is_certain = survey->loop->block_facts[instruction->block->id].is_certain;
  VEC_EACH (i, instruction->operands) {
    if (trend_of(survey->loop, instruction, i) != TREND_FIXED) return false;
  }
  if (op == IR_LOAD || op == IR_TAKE || op == IR_UNIQUE_SLOT)
    return is_fixed_read(survey, instruction, is_certain);
  if (op <= IR_CHECKED_MULTIPLY) return is_certain || is_total(instruction);
  return op == IR_UNIQUE || op == IR_WRITABLE || op == IR_CONSTANT;
}

static bool is_settled_check(const CountedLoop *loop, const IrInstruction *check) {
  if (check->op == IR_CHECK) return trend_of(loop, check, 0) != TREND_VARYING;
  return trend_of(loop, check, 0) != TREND_VARYING && trend_of(loop, check, 1) == TREND_FIXED;
}

// Says whether the instruction is foreseen, and notes the trend of its results.
static bool follow(Survey *survey, const IrInstruction *instruction) {
  const CountedLoop *loop = survey->loop;
  IrOp op = instruction->op;
  if (op == IR_CHECK || op == IR_CHECK_INDEX) return is_settled_check(loop, instruction);
  if (op == IR_RESERVE) {
    return trend_of(loop, instruction, 0) == TREND_FIXED &&
           trend_of(loop, instruction, 1) == TREND_FIXED &&
           trend_of(loop, instruction, 2) != TREND_VARYING;
  }
  LoopValue facts = {0};
  if (is_fixed(survey, instruction)) {
    facts = (LoopValue){.trend = TREND_FIXED, .has_step = true};
  } else if (op <= IR_CHECKED_MULTIPLY && op != IR_NEGATE && instruction->operands.count > 1) {
    facts = follow_binary(loop, instruction);
  }
  for (uint32_t r = 0; op != IR_UNIQUE && r < instruction->results.count; r++)
    loop->values[instruction->results.items[r]->id] = facts;
  return facts.trend != TREND_VARYING;
}

// ---- Control ----

// A test of a tag, an index or a fixed value may be what makes the code under it valid.
static bool compares_data(const CountedLoop *loop, const IrInstruction *choice) {
  IrValue *condition = choice->operands.items[0];
  if (choice->op != IR_BRANCH || !loop_defines(loop, condition) || !condition->definer)
    return false;
  const IrInstruction *test = condition->definer;
  if (test->op < IR_EQUAL || test->op > IR_LESS_EQUAL) return false;
  if (test->operands.items[0]->type >= IR_CELL) return false;
  bool has_constant =
      !ir_is_variable(test->operands.items[0]) || !ir_is_variable(test->operands.items[1]);
  if (test->op == IR_EQUAL && has_constant) return false;
  return trend_of(loop, test, 0) == TREND_VARYING || trend_of(loop, test, 1) == TREND_VARYING;
}

static void enter_block(const Survey *survey, const IrBlock *block) {
  const CountedLoop *loop = survey->loop;
  LoopBlock *facts = &loop->block_facts[block->id];
  facts->is_possible = facts->is_certain = ir_dominates(block, VEC_LAST(loop->blocks));
  for (uint32_t i = 0; block != loop->blocks.items[0] && i < block->predecessors.count; i++) {
    const IrBlock *from = block->predecessors.items[i];
    const IrInstruction *way = ir_terminator(from);
    facts->has_written |= loop->block_facts[from->id].has_written;
    facts->is_possible |= !survey->has_proofs && loop->block_facts[from->id].is_possible &&
                          (way->op == IR_JUMP || compares_data(loop, way));
  }
}

static void note_bound(CountedLoop *loop, const IrInstruction *exit, bool stays_if_true) {
  const IrInstruction *test = loop_origin(loop, exit->operands.items[0])->definer;
  IrValue *low = test->operands.items[!stays_if_true];
  IrValue *high = test->operands.items[stays_if_true];
  LoopValue lower = loop_value(loop, low);
  LoopValue upper = loop_value(loop, high);
  if (loop->bound || !lower.has_step || !upper.has_step || lower.step <= upper.step) return;
  loop->bound = exit;
  loop->low = low;
  loop->high = high;
  loop->is_inclusive = (test->op == IR_LESS_EQUAL) == stays_if_true;
  loop->pace = lower.step - upper.step;
}

static bool leaves_loop(const CountedLoop *loop, const IrInstruction *last) {
  VEC_EACH (t, last->targets) {
    if (!loop_holds(loop, last->targets.items[t])) return true;
  }
  return false;
}

static bool is_settled_exit(CountedLoop *loop, const IrInstruction *exit) {
  if (exit->op != IR_BRANCH || !loop->block_facts[exit->block->id].is_certain) return false;
  Trend trend = trend_of(loop, exit, 0);
  bool stays_if_true = loop_holds(loop, exit->targets.items[0]);
  if (trend == TREND_ONE_FLIP) note_bound(loop, exit, stays_if_true);
  return trend == TREND_ONE_RUN ? stays_if_true : trend != TREND_VARYING;
}

// The C compiler vectorises a loop with one exit, and sees that an index is below its bound.
static bool is_saving(const CountedLoop *loop, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_UNIQUE) return !instruction->is_proved;
  if (op == IR_BRANCH) return instruction != loop->bound;
  if (op != IR_CHECK_INDEX) return op == IR_UNIQUE_SLOT || op == IR_RESERVE;
  IrValue *index = instruction->operands.items[0];
  if (!ir_is_variable(index) && !ir_is_variable(instruction->operands.items[1])) return false;
  return loop->is_inclusive || index != loop->low || instruction->operands.items[1] != loop->high;
}

// False if the loop will not do.
static bool follow_block(Survey *survey, const IrBlock *block) {
  CountedLoop *loop = survey->loop;
  LoopBlock *facts = &loop->block_facts[block->id];
  enter_block(survey, block);
  VEC_EACH (i, block->instructions) {
    IrInstruction *instruction = block->instructions.items[i];
    IrOp op = instruction->op;
    bool is_exit = leaves_loop(loop, instruction);
    bool is_foreseen = is_exit ? is_settled_exit(loop, instruction)
                               : facts->is_possible && follow(survey, instruction);
    facts->has_written |= writes_memory(instruction);
    if (is_foreseen) {
      table_put_pointer(survey->arena, &loop->foreseen, instruction, instruction);
      loop->savings += is_saving(loop, instruction);
    } else if (ir_is_safepoint(instruction) || (is_exit && facts->has_written)) {
      return false;
    } else if (op == IR_CHECK_INDEX) {
      survey->has_open_check |= trend_of(loop, instruction, 0) == TREND_FIXED;
    }
  }
  return true;
}

static bool survey_loop(Survey *survey, IrBlock *header, IrBlock *latch) {
  const CountedLoop *loop = survey->loop;
  if (!gather_blocks(survey, header, latch) || !read_body(survey)) return false;
  VEC_EACH (i, header->parameters) follow_parameter(loop, header->parameters.items[i]);
  VEC_EACH (b, loop->blocks) {
    if (!follow_block(survey, loop->blocks.items[b])) return false;
  }
  return loop->bound;
}

// An inner loop's header comes after the outer one's, so it takes its blocks first.
CountedLoops counted_loops_find(Arena *arena, const IrProgram *program,
                                const IrFunction *function) {
  CountedLoops loops = {0};
  CountedLoop blank = {.values = ARENA_ARRAY(arena, LoopValue, function->value_count),
                       .block_facts = ARENA_ARRAY(arena, LoopBlock, function->blocks.count)};
  for (uint32_t b = function->blocks.count; b-- > 0;) {
    IrBlock *latch = find_latch(function->blocks.items[b]);
    if (!latch) continue;
    Survey survey = {.arena = arena,
                     .loop = arena_copy(arena, &blank, sizeof blank),
                     .has_proofs = program->has_proofs};
    if (survey_loop(&survey, function->blocks.items[b], latch))
      VEC_PUSH(arena, &loops, survey.loop);
  }
  return loops;
}
