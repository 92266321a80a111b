#include "passes/effects.h"
#include "ir/build.h"
#include "ir/graph.h"

static uint64_t touches_of(const uint64_t *touches, const IrInstruction *instruction) {
  if (instruction->op == IR_CHECK_UNLENT) return ir_class_field(instruction)->bit;
  if (instruction->op == IR_EXTERN) return IR_ANY_FIELD;
  uint64_t fields = 0;
  if (instruction->op == IR_CONSTANT) return fields;
  VEC_EACH (i, instruction->callees) fields |= touches[instruction->callees.items[i]->id];
  return fields;
}

static uint64_t *find_touches(Arena *arena, const IrProgram *program, IrFunctions functions) {
  uint64_t *touches = ARENA_ARRAY(arena, uint64_t, program->functions.count);
  for (bool changed = true; changed;) {
    changed = false;
    VEC_EACH (f, functions) {
      const IrFunction *function = functions.items[f];
      uint64_t fields = 0;
      VEC_EACH (i, function->cases) fields |= touches[function->cases.items[i].entry->id];
      IR_EACH_INSTRUCTION (instruction, function) fields |= touches_of(touches, instruction);
      changed |= fields != touches[function->id];
      touches[function->id] = fields;
    }
  }
  return touches;
}

typedef struct {
  const uint64_t *touches;
  const IrInstruction *lend;
  const IrInstruction **visited_for; // by block
} Search;

// Whether the field may be touched from this point on, before the loan ends.
static bool is_contested(const Search *search, const IrBlock *block, uint32_t from) {
  const IrValue *token = search->lend->results.items[0];
  uint64_t field = ir_class_field(search->lend)->bit;
  for (uint32_t i = from; i < block->instructions.count; i++) {
    const IrInstruction *instruction = block->instructions.items[i];
    if (instruction->op == IR_UNLEND && VEC_LAST(instruction->operands) == token) return false;
    if (touches_of(search->touches, instruction) & field) return true;
  }
  IrBlocks targets = ir_terminator(block)->targets;
  VEC_EACH (t, targets) {
    const IrInstruction **visitor = &search->visited_for[targets.items[t]->id];
    if (*visitor == search->lend) continue;
    *visitor = search->lend;
    if (is_contested(search, targets.items[t], 0)) return true;
  }
  return false;
}

static void add_lock(IrProgram *program, IrLayout *layout, IrClassField *field) {
  if (field->lock_offset) return;
  field->lock_offset = layout->end++;
  VEC_PUSH(program->arena, &layout->locked, field);
}

// A lend that needs no lock gives a constant token.
static void judge_lends(Arena *arena, IrProgram *program, IrFunction *function,
                        const uint64_t *touches) {
  Search search = {touches, NULL,
                   ARENA_ARRAY(arena, const IrInstruction *, function->blocks.count)};
  IR_EACH_INSTRUCTION (lend, function) {
    if (lend->op != IR_LEND) continue;
    search.lend = lend;
    if (is_contested(&search, lend->block, lend_index + 1)) {
      add_lock(program, lend->layout, ir_class_field(lend));
    } else {
      lend->results.items[0]->replacement = ir_zero(program, IR_BOOL);
    }
  }
}

static bool is_needless(const IrInstruction *instruction) {
  if (instruction->op == IR_LEND) return instruction->results.items[0]->replacement;
  if (instruction->op == IR_UNLEND) {
    return !ir_is_variable(ir_resolve(VEC_LAST(instruction->operands)));
  }
  return instruction->op == IR_CHECK_UNLENT && !ir_class_field(instruction)->lock_offset;
}

void effects_place_locks(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  const uint64_t *touches = find_touches(scratch, program, functions);
  VEC_EACH (f, functions) judge_lends(scratch, program, functions.items[f], touches);
  VEC_EACH (f, functions) {
    ir_remove_instructions(functions.items[f], is_needless);
    ir_refresh(program, functions.items[f]);
  }
  arena_free(scratch);
}

static bool update_writes(void *context, IrFunction *function) {
  (void)context;
  uint64_t before = function->writes;
  IR_EACH_INSTRUCTION (instruction, function) function->writes |= ir_writes(instruction);
  return function->writes != before;
}

void effects_find_writes(IrProgram *program) {
  Arena *scratch = arena_new();
  ir_solve_upwards(program, ir_reachable(scratch, program), update_writes, NULL);
  arena_free(scratch);
}
