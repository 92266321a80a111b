#include "passes/dead_code.h"
#include "ir/graph.h"

typedef struct {
  Arena *arena;
  bool *is_needed; // by value
  IrValues pending;
} Marker;

static void need(Marker *marker, IrValue *value) {
  if (!ir_is_variable(value) || marker->is_needed[value->id]) return;
  marker->is_needed[value->id] = true;
  VEC_PUSH(marker->arena, &marker->pending, value);
}

static void need_operands(Marker *marker, const IrInstruction *instruction) {
  VEC_EACH (i, instruction->operands) need(marker, instruction->operands.items[i]);
}

static bool *find_needed(Arena *arena, const IrFunction *function) {
  Marker marker = {arena, ARENA_ARRAY(arena, bool, function->value_count), {0}};
  IR_EACH_INSTRUCTION (instruction, function) {
    if (instruction->op == IR_JUMP || ir_is_removable(instruction)) continue;
    need_operands(&marker, instruction);
  }
  while (marker.pending.count) {
    const IrValue *value = marker.pending.items[--marker.pending.count];
    if (!value->definer) {
      VEC_EACH (i, value->block->predecessors) need(&marker, ir_argument(value, i));
    } else if (ir_is_removable(value->definer)) {
      need_operands(&marker, value->definer);
    }
  }
  return marker.is_needed;
}

// Knowing a cell's layout is no reason to keep the cell.
static bool is_dead(const IrInstruction *instruction, const bool *is_needed) {
  if (!ir_is_removable(instruction)) return false;
  IrValues values = instruction->op == IR_MATCHED ? instruction->operands : instruction->results;
  VEC_EACH (i, values) {
    if (ir_is_variable(values.items[i]) && is_needed[values.items[i]->id]) return false;
  }
  return true;
}

void dead_code_filter(IrValues *values, const bool *is_kept) {
  uint32_t kept = 0;
  VEC_EACH (i, *values) {
    if (is_kept[i]) values->items[kept++] = values->items[i];
  }
  values->count = kept;
}

static bool remove_parameters(IrBlock *block, const bool *is_needed) {
  uint32_t before = block->parameters.count;
  if (block->id == 0 || before == 0) return false;
  const bool *is_kept = &is_needed[block->parameters.items[0]->id];
  VEC_EACH (i, block->predecessors) {
    dead_code_filter(&ir_terminator(block->predecessors.items[i])->operands, is_kept);
  }
  dead_code_filter(&block->parameters, is_kept);
  return block->parameters.count < before;
}

static bool remove_instructions(IrBlock *block, const bool *is_needed) {
  IrInstructions all = block->instructions;
  uint32_t kept = 0;
  VEC_EACH (i, all) {
    if (!is_dead(all.items[i], is_needed)) all.items[kept++] = all.items[i];
  }
  block->instructions.count = kept;
  return kept < all.count;
}

bool dead_code_remove(IrProgram *program, IrFunction *function) {
  Arena *scratch = arena_new();
  const bool *is_needed = find_needed(scratch, function);
  bool changed = false;
  VEC_EACH (b, function->blocks) {
    changed |= remove_parameters(function->blocks.items[b], is_needed);
    changed |= remove_instructions(function->blocks.items[b], is_needed);
  }
  arena_free(scratch);
  if (changed) ir_refresh(program, function);
  return changed;
}
