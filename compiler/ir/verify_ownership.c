// verify_ownership.c: runs a function on counts of owners, along every path until nothing changes.
// It trusts only the instructions and which parameters are owned, and none of the inference.
#include "ir/graph.h"
#include "ir/liveness.h"
#include "ir/verify.h"
#include <string.h>

typedef struct {
  uint32_t holds;
  bool is_borrowed; // what it came from is intact
  bool is_frozen;
  bool is_spare; // of an address: it is an opened cell that nothing has taken over
} Standing;

typedef struct {
  Arena *arena;
  uint32_t *places; // by value: where its standing is
  uint32_t count;
  IrValues *borrowers; // by value
  IrValues class_loads;
  Standing *now, **at_start;
  bool *is_pending; // by block
  ValueSet visited;
  const char *fault;
} Auditor;

static Standing *standing(const Auditor *auditor, const IrValue *value) {
  return &auditor->now[auditor->places[value->id]];
}

static void require(Auditor *auditor, bool holds, const char *fault) {
  if (!holds && !auditor->fault) auditor->fault = fault;
}

static void read_value(Auditor *auditor, const IrValue *value) {
  if (!ir_is_tracked(value)) return;
  const Standing *state = standing(auditor, value);
  require(auditor, state->holds || state->is_borrowed || state->is_frozen,
          "a value is used after its owner has let go of it");
}

static void end_borrow(Auditor *auditor, IrValue *value) {
  if (value_set_has(&auditor->visited, value)) return;
  value_set_add(&auditor->visited, value);
  Standing *state = standing(auditor, value);
  state->is_borrowed = false;
  if (state->holds || state->is_frozen) return;
  VEC_EACH (i, auditor->borrowers[value->id])
    end_borrow(auditor, auditor->borrowers[value->id].items[i]);
}

static void consume(Auditor *auditor, IrValue *value) {
  if (!ir_is_tracked(value)) return;
  Standing *state = standing(auditor, value);
  require(auditor, state->holds, "a value is consumed without being owned");
  if (state->holds) state->holds--;
  value_set_assign(&auditor->visited, IR_NO_VALUES);
  if (!state->is_borrowed) end_borrow(auditor, value);
}

static void write_fields(Auditor *auditor, uint64_t writes) {
  value_set_assign(&auditor->visited, IR_NO_VALUES);
  for (uint32_t i = 0; writes && i < auditor->class_loads.count; i++) {
    IrValue *load = auditor->class_loads.items[i];
    if (ir_class_field(load->definer)->bit & writes) end_borrow(auditor, load);
  }
}

static void define(Auditor *auditor, const IrValue *value, bool is_owned) {
  if (!ir_is_tracked(value)) return;
  require(auditor, !standing(auditor, value)->holds, "an owned value is never consumed");
  *standing(auditor, value) = (Standing){.holds = is_owned, .is_borrowed = !is_owned};
}

static void take_fields(Auditor *auditor, const IrInstruction *open) {
  for (uint32_t i = 1; i < open->operands.count; i++) {
    const IrInstruction *load = ir_defined_by(open->operands.items[i], IR_LOAD);
    require(auditor, load && load->operands.items[0] == open->operands.items[0],
            "a cell hands over what is not its field");
    standing(auditor, open->operands.items[i])->holds++;
  }
  if (ir_is_reused(open)) standing(auditor, open->results.items[0])->is_spare = true;
}

// Whether it was still spare. Null always is.
static bool take_spare(Auditor *auditor, const IrValue *address) {
  if (!ir_is_variable(address)) return true;
  bool was_spare = standing(auditor, address)->is_spare;
  standing(auditor, address)->is_spare = false;
  return was_spare;
}

static void pass_spares(Auditor *auditor, const IrInstruction *jump) {
  VEC_EACH (i, jump->operands) {
    if (jump->operands.items[i]->type != IR_ADDRESS) continue;
    bool is_spare = take_spare(auditor, jump->operands.items[i]);
    standing(auditor, ir_receiver(jump, i))->is_spare = is_spare;
  }
}

static void apply_bookkeeping(Auditor *auditor, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_DUP) standing(auditor, instruction->operands.items[0])->holds++;
  if (op == IR_FREEZE) standing(auditor, instruction->operands.items[0])->is_frozen = true;
  if (op == IR_OPEN) take_fields(auditor, instruction);
  if (op == IR_JUMP) pass_spares(auditor, instruction);
  if (instruction->spare) {
    require(auditor, take_spare(auditor, instruction->spare),
            "a constructor takes over a cell that is not spare");
  }
}

// What is only read must still be intact when the instruction has had its other effects.
static void step(Auditor *auditor, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_KEEP_ALIVE) return;
  IrValues operands = instruction->operands;
  VEC_EACH (i, operands) read_value(auditor, operands.items[i]);
  apply_bookkeeping(auditor, instruction);
  VEC_EACH (i, operands) {
    if (ir_consumes(instruction, i)) consume(auditor, operands.items[i]);
  }
  write_fields(auditor, ir_writes(instruction));
  VEC_EACH (i, operands) {
    if (!ir_consumes(instruction, i)) read_value(auditor, operands.items[i]);
  }
  bool borrows = op == IR_LOAD || op == IR_VIEW || op == IR_CONSTANT;
  VEC_EACH (i, instruction->results) define(auditor, instruction->results.items[i], !borrows);
  for (uint32_t i = 0; op == IR_RETURN && i < auditor->count; i++) {
    require(auditor, !auditor->now[i].holds, "an owned value is never consumed");
  }
}

static void arrive(Auditor *auditor, const IrBlock *block) {
  size_t size = auditor->count * sizeof(Standing);
  VEC_EACH (i, block->parameters)
    define(auditor, block->parameters.items[i], block->parameters.items[i]->is_owned);
  Standing *known = auditor->at_start[block->id];
  if (!known) {
    auditor->at_start[block->id] = arena_copy(auditor->arena, auditor->now, size);
    auditor->is_pending[block->id] = true;
  }
  for (uint32_t i = 0; known && i < auditor->count; i++) {
    Standing other = auditor->now[i];
    require(auditor, known[i].holds == other.holds, "paths that meet own different values");
    auditor->is_pending[block->id] |= known[i].is_borrowed > other.is_borrowed ||
                                      known[i].is_frozen > other.is_frozen ||
                                      known[i].is_spare > other.is_spare;
    known[i].is_borrowed &= other.is_borrowed;
    known[i].is_frozen &= other.is_frozen;
    known[i].is_spare &= other.is_spare;
  }
}

static const char *run_block(Auditor *auditor, const IrBlock *block) {
  memcpy(auditor->now, auditor->at_start[block->id], auditor->count * sizeof(Standing));
  VEC_EACH (i, block->instructions) {
    const IrInstruction *instruction = block->instructions.items[i];
    step(auditor, instruction);
    VEC_EACH (t, instruction->targets) arrive(auditor, instruction->targets.items[t]);
    if (auditor->fault) return verify_describe(auditor->arena, instruction, auditor->fault);
  }
  return NULL;
}

static void lend(Auditor *auditor, const IrValue *lender, IrValue *borrower) {
  if (ir_is_tracked(lender)) VEC_PUSH(auditor->arena, &auditor->borrowers[lender->id], borrower);
}

static void survey(Auditor *auditor, IrValue *value) {
  auditor->places[value->id] = auditor->count++;
  if (ir_defined_by(value, IR_LOAD) || ir_defined_by(value, IR_VIEW)) {
    lend(auditor, value->definer->operands.items[0], value);
    if (ir_class_field(value->definer)) VEC_PUSH(auditor->arena, &auditor->class_loads, value);
  }
  if (value->definer || value->is_owned) return;
  VEC_EACH (i, value->block->predecessors) lend(auditor, ir_argument(value, i), value);
}

const char *verify_ownership(Arena *arena, const IrFunction *function) {
  Auditor auditor = {.arena = arena, .visited = value_set_new(arena, function)};
  auditor.places = ARENA_ARRAY(arena, uint32_t, function->value_count);
  auditor.borrowers = ARENA_ARRAY(arena, IrValues, function->value_count);
  auditor.at_start = ARENA_ARRAY(arena, Standing *, function->blocks.count);
  auditor.is_pending = ARENA_ARRAY(arena, bool, function->blocks.count);
  IrValue **values = ir_values_by_id(arena, function);
  for (uint32_t id = 0; id < function->value_count; id++) {
    if (ir_is_tracked(values[id])) survey(&auditor, values[id]);
    if (values[id]->type == IR_ADDRESS) auditor.places[id] = auditor.count++;
  }
  auditor.now = ARENA_ARRAY(arena, Standing, auditor.count);
  arrive(&auditor, function->blocks.items[0]);
  for (bool has_run = true; has_run;) {
    has_run = false;
    VEC_EACH (b, function->blocks) {
      if (!auditor.is_pending[b]) continue;
      auditor.is_pending[b] = false;
      has_run = true;
      const char *fault = run_block(&auditor, function->blocks.items[b]);
      if (fault) return fault;
    }
  }
  return NULL;
}
