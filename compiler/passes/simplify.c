#include "passes/simplify.h"
#include "ir/build.h"
#include "ir/graph.h"
#include "passes/dead_code.h"
#include "passes/fold.h"

enum { MAX_ROUNDS = 32 };

typedef struct Read {
  IrInstruction *instruction;
  struct Read *earlier;
} Read;

// One walk over a function in reverse postorder.
typedef struct {
  Arena *arena;
  IrProgram *program;
  bool *is_reached; // by block
  bool *escapes;    // by value: something does more than look inside it
  Table reads;
  bool changed;
} Sweep;

static bool only_looks(const IrInstruction *instruction) {
  return instruction->op == IR_LOAD || instruction->op == IR_TAG || instruction->op == IR_MATCHED;
}

static bool *find_escapes(Arena *arena, const IrFunction *function) {
  bool *escapes = ARENA_ARRAY(arena, bool, function->value_count);
  IR_EACH_INSTRUCTION (instruction, function) {
    if (only_looks(instruction)) continue;
    VEC_EACH (i, instruction->operands) {
      const IrValue *operand = instruction->operands.items[i];
      if (ir_is_variable(operand)) escapes[operand->id] = true;
    }
  }
  return escapes;
}

static void replace(Sweep *sweep, IrValue *value, IrValue *replacement) {
  replacement = ir_resolve(replacement);
  if (ir_is_variable(replacement)) {
    sweep->escapes[replacement->id] |= sweep->escapes[value->id];
    if (!replacement->name) replacement->name = value->name;
  }
  value->replacement = replacement;
  sweep->changed = true;
}

// The one value other than itself that a parameter can receive, or null.
static IrValue *only_argument(const Sweep *sweep, const IrBlock *block, uint32_t position) {
  IrValue *only = NULL;
  VEC_EACH (i, block->predecessors) {
    const IrBlock *from = block->predecessors.items[i];
    const IrInstruction *jump = ir_terminator(from);
    if (jump->op != IR_JUMP || (from->id < block->id && !sweep->is_reached[from->id])) continue;
    IrValue *argument = ir_resolve(jump->operands.items[position]);
    if (argument == block->parameters.items[position]) continue;
    if (only && only != argument) return NULL;
    only = argument;
  }
  return only;
}

// Reading a reference from beside a cell that lives on would make the two share it.
static IrValue *stored_field(const Sweep *sweep, const IrInstruction *load) {
  const IrValue *cell = load->operands.items[0];
  const IrInstruction *made = ir_defined_by(cell, IR_NEW);
  if (!made || made->layout != load->layout || made->layout->form != LAYOUT_CELL) return NULL;
  IrValue *field = made->operands.items[load->leaf];
  bool would_share = ir_has_owner(field->type) && sweep->escapes[cell->id];
  return would_share && !made->layout->is_callable ? NULL : field;
}

// An equal instruction that dominates this one. If there is none, this one is recorded.
static IrInstruction *earlier_read(Sweep *sweep, IrInstruction *read) {
  if (!only_looks(read) || read->operands.items[0]->type != IR_CELL) return NULL;
  uintptr_t key[] = {read->op, (uintptr_t)read->operands.items[0], (uintptr_t)read->layout,
                     read->leaf};
  Read *latest = table_get(&sweep->reads, key, sizeof key);
  for (const Read *other = latest; other; other = other->earlier) {
    if (ir_dominates(other->instruction->block, read->block)) return other->instruction;
  }
  Read added = {read, latest};
  table_put(sweep->arena, &sweep->reads, key, sizeof key,
            arena_copy(sweep->arena, &added, sizeof added));
  return NULL;
}

static bool is_whole_view(const IrInstruction *instruction) {
  return instruction->op == IR_VIEW && !instruction->is_slice &&
         ir_is_integer_constant(VEC_LAST(instruction->operands), false);
}

// True if the instruction may go, since its results have been replaced.
static bool fold_away(Sweep *sweep, IrInstruction *instruction) {
  IrValues results = instruction->results;
  if (is_whole_view(instruction)) {
    VEC_EACH (i, results) replace(sweep, results.items[i], instruction->operands.items[i]);
    return true;
  }
  if (results.count == 0) return fold_is_idle(instruction) || earlier_read(sweep, instruction);
  IrValue *same = instruction->op == IR_LOAD ? stored_field(sweep, instruction)
                                             : fold_result(sweep->program, instruction);
  const IrInstruction *earlier = same ? NULL : earlier_read(sweep, instruction);
  if (earlier) same = earlier->results.items[0];
  if (same) replace(sweep, results.items[0], same);
  return same;
}

static bool jump_alike(const IrBlock *a, const IrBlock *b) {
  const IrInstruction *first = a->instructions.items[0];
  const IrInstruction *second = b->instructions.items[0];
  if (first->op != IR_JUMP || second->op != IR_JUMP) return false;
  if (first->targets.items[0] != second->targets.items[0]) return false;
  VEC_EACH (i, first->operands) {
    if (ir_resolve(first->operands.items[i]) != ir_resolve(second->operands.items[i])) return false;
  }
  return true;
}

// The target of a branch or a switch, if it is known or makes no difference.
static IrBlock *certain_target(const IrInstruction *choice) {
  IrBlocks targets = choice->targets;
  const IrValue *subject = choice->operands.items[0];
  if (subject->kind == VALUE_BITS) return targets.items[ir_way_taken(choice, subject)];
  for (uint32_t i = 1; i < targets.count; i++) {
    if (!jump_alike(targets.items[0], targets.items[i])) return NULL;
  }
  return targets.items[0];
}

static void swap_targets(IrInstruction *branch) {
  IrBlock *first = branch->targets.items[0];
  branch->targets.items[0] = branch->targets.items[1];
  branch->targets.items[1] = first;
}

// The comparison, of the kind `op`, that `value` is the number of; else null.
static const IrInstruction *counted_comparison(const IrValue *value, IrOp op) {
  const IrInstruction *conversion = ir_defined_by(value, IR_CONVERT);
  return conversion ? ir_defined_by(conversion->operands.items[0], op) : NULL;
}

// An `Ordering` is the sum of `a < b` and `a <= b`. One of them tells whether it is the least or
// the greatest.
static void test_one_comparison(IrProgram *program, IrInstruction *choice) {
  const IrInstruction *sum = ir_defined_by(choice->operands.items[0], IR_ADD);
  if (!sum || choice->targets.count != 2 || (choice->cases[0] != 0 && choice->cases[0] != 2))
    return;
  const IrInstruction *below = counted_comparison(sum->operands.items[0], IR_LESS);
  const IrInstruction *within = counted_comparison(sum->operands.items[1], IR_LESS_EQUAL);
  if (!below || !within || below->operands.items[0] != within->operands.items[0] ||
      below->operands.items[1] != within->operands.items[1])
    return;
  __int128 wanted = choice->cases[0] == 2;
  choice->operands.items[0] = (wanted ? below : within)->results.items[0];
  choice->cases = arena_copy(program->arena, &wanted, sizeof wanted);
}

static void fold_choice(Sweep *sweep, IrInstruction *choice) {
  IrBlock *certain = certain_target(choice);
  if (certain) {
    choice->op = IR_JUMP;
    choice->operands.count = 0;
    choice->targets.items[0] = certain;
    choice->targets.count = 1;
    sweep->changed = true;
    return;
  }
  if (choice->op == IR_SWITCH) test_one_comparison(sweep->program, choice);
  IrValue **subject = &choice->operands.items[0];
  if (choice->op == IR_SWITCH && (*subject)->type == IR_BOOL) {
    if (!choice->cases[0]) swap_targets(choice);
    choice->op = IR_BRANCH;
    choice->targets.count = 2;
    sweep->changed = true;
  }
  const IrInstruction *negation = ir_defined_by(*subject, IR_NOT);
  if (choice->op == IR_BRANCH && negation) {
    *subject = negation->operands.items[0];
    swap_targets(choice);
    sweep->changed = true;
  }
}

static bool always_fails(const IrInstruction *instruction) {
  return instruction->op == IR_CHECK && ir_is_integer_constant(instruction->operands.items[0], 0);
}

static void sweep_block(Sweep *sweep, IrBlock *block) {
  for (uint32_t i = 0; block->id > 0 && i < block->parameters.count; i++) {
    IrValue *only = only_argument(sweep, block, i);
    if (only) replace(sweep, block->parameters.items[i], only);
  }
  IrInstructions all = block->instructions;
  uint32_t kept = 0;
  VEC_EACH (i, all) {
    IrInstruction *instruction = all.items[i];
    IrValues operands = instruction->operands;
    VEC_EACH (o, operands) operands.items[o] = ir_resolve(operands.items[o]);
    if (fold_away(sweep, instruction)) continue;
    all.items[kept++] = instruction;
    if (always_fails(instruction) && all.items[i + 1]->op != IR_UNREACHABLE) {
      IrInstruction *last = VEC_LAST(all);
      *last = (IrInstruction){.op = IR_UNREACHABLE, .site = last->site, .block = block};
      all.items[kept++] = last;
      sweep->changed = true;
      break;
    }
  }
  block->instructions.count = kept;
  IrInstruction *last = ir_terminator(block);
  if (last->op == IR_BRANCH || last->op == IR_SWITCH) fold_choice(sweep, last);
  VEC_EACH (t, last->targets) sweep->is_reached[last->targets.items[t]->id] = true;
}

// An irreducible loop may be entered from a later block, and so is never taken for unreachable.
static bool may_be_reached(const Sweep *sweep, const IrBlock *block) {
  if (block->id == 0 || sweep->is_reached[block->id]) return true;
  VEC_EACH (i, block->predecessors) {
    const IrBlock *from = block->predecessors.items[i];
    if (from->id > block->id && !ir_dominates(block, from)) return true;
  }
  return false;
}

static bool fold_function(IrProgram *program, IrFunction *function) {
  Arena *scratch = arena_new();
  Sweep sweep = {.arena = scratch, .program = program};
  sweep.is_reached = ARENA_ARRAY(scratch, bool, function->blocks.count);
  sweep.escapes = find_escapes(scratch, function);
  VEC_EACH (b, function->blocks) {
    sweep.is_reached[b] = may_be_reached(&sweep, function->blocks.items[b]);
    if (sweep.is_reached[b]) sweep_block(&sweep, function->blocks.items[b]);
  }
  arena_free(scratch);
  ir_refresh(program, function);
  return sweep.changed;
}

static bool merge_blocks(IrProgram *program, IrFunction *function) {
  bool changed = false;
  IrBuilder builder = ir_builder(program, function);
  VEC_EACH (b, function->blocks) {
    IrBlock *block = function->blocks.items[b];
    while (block->instructions.count && ir_terminator(block)->op == IR_JUMP) {
      const IrInstruction *jump = ir_terminator(block);
      IrBlock *next = jump->targets.items[0];
      if (next->predecessors.count > 1) break;
      VEC_EACH (i, next->parameters)
        next->parameters.items[i]->replacement = jump->operands.items[i];
      block->instructions.count--;
      builder.block = block;
      VEC_EACH (i, next->instructions) ir_append(&builder, next->instructions.items[i]);
      next->instructions.count = 0;
      changed = true;
    }
  }
  if (changed) ir_refresh(program, function);
  return changed;
}

void simplify_function(IrProgram *program, IrFunction *function) {
  ir_refresh(program, function);
  bool changed = true;
  for (uint32_t round = 0; changed && round < MAX_ROUNDS; round++) {
    changed = fold_function(program, function);
    changed |= dead_code_remove(program, function);
    changed |= merge_blocks(program, function);
  }
}
