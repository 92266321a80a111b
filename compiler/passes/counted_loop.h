// counted_loop.h: finds the innermost loops that count, and how each value changes as they do.
#ifndef WITHY_PASSES_COUNTED_LOOP_H
#define WITHY_PASSES_COUNTED_LOOP_H
#include "ir/ir.h"

// A condition that is not TREND_VARYING holds in every round if it does in the first and the last.
typedef enum {
  TREND_VARYING,
  TREND_FIXED,    // the same in every round, once the buffers are unshared
  TREND_LINEAR,   // an `Int` that grows by the same amount in each, unless it overflows
  TREND_ONE_FLIP, // a Bool that changes at most once
  TREND_ONE_RUN,  // a Bool that is true in one run of rounds
} Trend;

typedef struct {
  Trend trend;
  bool has_step; // of a linear value: it is a constant, `step`
  int64_t step;
  IrValue *origin; // what the value is while no buffer has to be copied, if not itself
} LoopValue;

typedef struct CountedLoop CountedLoop;

typedef struct {
  const CountedLoop *loop;
  bool is_certain;  // every whole round runs it
  bool is_possible; // it is, or only comparisons of data decide whether a round does
  bool has_written; // the round may have changed memory by its end
} LoopBlock;

// It makes no call and no object, and counts no owner. A round can leave it only by a test that is
// settled, or before it has written anything.
struct CountedLoop {
  IrBlocks blocks; // in order, from the header to the one that jumps back
  LoopValue *values;
  LoopBlock *block_facts;
  // The instructions that can be worked out ahead, for the first round and for the last, once one
  // whole round has run. A check or an exit among them is settled by those two.
  Table foreseen;
  uint32_t savings; // of those that the C compiler would leave in the loop
  // At this exit the loop goes on while `low` is below `high`, or not above it. They come nearer by
  // `pace`.
  const IrInstruction *bound;
  IrValue *low, *high;
  bool is_inclusive;
  int64_t pace;
};

typedef VEC(CountedLoop *) CountedLoops;

// Runs after ownership.
CountedLoops counted_loops_find(Arena *arena, const IrProgram *program, const IrFunction *function);

static inline bool loop_holds(const CountedLoop *loop, const IrBlock *block) {
  return loop->block_facts[block->id].loop == loop;
}

static inline bool loop_defines(const CountedLoop *loop, const IrValue *value) {
  return ir_is_variable(value) && loop_holds(loop, value->block);
}

static inline IrValue *loop_origin(const CountedLoop *loop, IrValue *value) {
  IrValue *origin = loop_defines(loop, value) ? loop->values[value->id].origin : NULL;
  return origin ? origin : value;
}

static inline LoopValue loop_value(const CountedLoop *loop, IrValue *value) {
  value = loop_origin(loop, value);
  return loop_defines(loop, value) ? loop->values[value->id]
                                   : (LoopValue){.trend = TREND_FIXED, .has_step = true};
}

// If it need not, its results are its first operands.
static inline bool loop_may_move_buffer(const IrInstruction *instruction) {
  return instruction->op == IR_UNIQUE || instruction->op == IR_RESERVE;
}

static inline bool loop_foresees(const CountedLoop *loop, const IrInstruction *instruction) {
  return table_get_pointer(&loop->foreseen, instruction);
}

#endif
