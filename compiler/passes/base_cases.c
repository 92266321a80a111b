#include "passes/base_cases.h"
#include "ir/clone.h"
#include "ir/graph.h"
#include "passes/continuation.h"
#include "passes/inline.h"
#include "passes/simplify.h"

enum { MAX_INSTRUCTIONS = 48, MAX_CALLS = 8 };

// Whether it may be done again, once the call turns out to be needed after all.
static bool only_looks(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  return op < IR_OPAQUE || op == IR_TAG || op == IR_MATCHED || op == IR_LOAD || op >= IR_JUMP;
}

static bool is_straight(const IrInstruction *instruction) {
  return instruction->op != IR_CALL && instruction->op != IR_FORK_WANTED &&
         instruction->op != IR_FORK;
}

static bool holds_for_all(const IrBlock *block, bool holds(const IrInstruction *)) {
  VEC_EACH (i, block->instructions) {
    if (!holds(block->instructions.items[i])) return false;
  }
  return true;
}

// By block: whether it may return with no call and no loop, and has had no effect if it does not.
static bool *find_quick_blocks(Arena *arena, const IrFunction *function) {
  bool *is_quick = ARENA_ARRAY(arena, bool, function->blocks.count);
  bool *may_give_up = ARENA_ARRAY(arena, bool, function->blocks.count);
  const bool *in_loop = ir_blocks_in_loops(arena, function);
  for (uint32_t b = function->blocks.count; b-- > 0;) {
    const IrBlock *block = function->blocks.items[b];
    const IrInstruction *last = ir_terminator(block);
    bool may_return = last->op == IR_RETURN;
    VEC_EACH (t, last->targets) {
      uint32_t next = last->targets.items[t]->id;
      may_return |= is_quick[next];
      may_give_up[b] |= !is_quick[next] || may_give_up[next];
    }
    is_quick[b] = may_return && !in_loop[b] &&
                  holds_for_all(block, may_give_up[b] ? only_looks : is_straight);
  }
  return is_quick;
}

// A copy of `function` that calls it wherever there is no quick way out; or null.
static IrFunction *make_shortcut(Arena *arena, IrProgram *program, IrFunction *function) {
  const bool *is_quick = find_quick_blocks(arena, function);
  if (!is_quick[0]) return NULL;
  IrFunction *shortcut = ir_clone_function(program, function);
  IrBuilder builder = ir_builder(program, shortcut);
  IrBlock *give_up = ir_block_new(program, shortcut);
  builder.site = NULL;
  VEC_EACH (b, function->blocks) {
    if (is_quick[b]) continue;
    ir_rebuild(&builder, shortcut->blocks.items[b]);
    ir_build_jump(&builder, give_up, IR_NO_VALUES);
  }
  builder.block = give_up;
  ir_build(&builder, IR_RETURN, ir_build_call(&builder, function, *ir_parameters(shortcut)));
  simplify_function(program, shortcut);
  return ir_instruction_count(shortcut) <= MAX_INSTRUCTIONS ? shortcut : NULL;
}

void base_cases_inline(IrProgram *program, IrFunction *function) {
  if (program->is_debug) return;
  Arena *scratch = arena_new();
  IrInstructions calls = {0};
  IR_EACH_INSTRUCTION (call, function) {
    if (call->op != IR_CALL || call->callees.items[0] != function) continue;
    if (!continuation_find(scratch, call)) VEC_PUSH(scratch, &calls, call);
  }
  bool is_worth_it = calls.count > 0 && calls.count <= MAX_CALLS;
  IrFunction *shortcut = is_worth_it ? make_shortcut(scratch, program, function) : NULL;
  if (shortcut) {
    Table chosen = {0};
    VEC_EACH (i, calls) {
      calls.items[i]->callees.items[0] = shortcut;
      table_put_pointer(scratch, &chosen, calls.items[i], calls.items[i]);
    }
    inline_chosen(program, function, &chosen);
    simplify_function(program, function);
  }
  arena_free(scratch);
}
