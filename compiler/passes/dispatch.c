#include "passes/dispatch.h"
#include "ir/build.h"
#include "ir/graph.h"

void dispatch_resolve(IrInstruction *call) {
  if (call->op != IR_CALL || call->callees.items[0]->has_body) return;
  const IrFunction *dispatcher = call->callees.items[0];
  const IrLayout *layout = ir_known_callable(call->operands.items[0]);
  for (uint32_t i = 0; layout && i < dispatcher->cases.count; i++) {
    IrDispatchCase option = dispatcher->cases.items[i];
    if (option.layout == layout) call->callees.items[0] = option.entry;
  }
}

typedef struct {
  Arena *arena;
  DispatchUse use;
  bool *is_reached;      // by function
  IrFunctions *awaiting; // by kind: entries that are reached once it is made
} Search;

static void reach(Search *search, IrFunction *function) {
  if (search->is_reached[function->id]) return;
  search->is_reached[function->id] = true;
  VEC_PUSH(search->arena, &search->use.functions, function);
}

static void make(Search *search, const IrLayout *layout) {
  if (search->use.is_made[layout->kind]) return;
  search->use.is_made[layout->kind] = true;
  VEC_EACH (i, search->awaiting[layout->kind])
    reach(search, search->awaiting[layout->kind].items[i]);
}

static void visit(Search *search, const IrFunction *function) {
  VEC_EACH (i, function->cases) {
    IrDispatchCase option = function->cases.items[i];
    if (search->use.is_made[option.layout->kind]) {
      reach(search, option.entry);
    } else {
      VEC_PUSH(search->arena, &search->awaiting[option.layout->kind], option.entry);
    }
  }
  IR_EACH_INSTRUCTION (instruction, function) {
    if (instruction->op == IR_NEW) make(search, instruction->layout);
    VEC_EACH (i, instruction->callees) reach(search, instruction->callees.items[i]);
    VEC_EACH (i, instruction->operands) {
      const IrValue *operand = instruction->operands.items[i];
      if (operand->kind == VALUE_STATIC_CELL) make(search, operand->layout);
    }
  }
}

DispatchUse dispatch_find_used(Arena *arena, const IrProgram *program) {
  Search search = {arena,
                   {.is_made = ARENA_ARRAY(arena, bool, program->layouts.count)},
                   ARENA_ARRAY(arena, bool, program->functions.count),
                   ARENA_ARRAY(arena, IrFunctions, program->layouts.count)};
  IrFunctions roots = ir_roots(arena, program);
  VEC_EACH (i, roots) reach(&search, roots.items[i]);
  VEC_EACH (i, search.use.functions) visit(&search, search.use.functions.items[i]);
  return search.use;
}

static void expand(Arena *arena, IrProgram *program, IrFunction *dispatcher, const bool *is_made) {
  VEC(__int128) kinds = {0};
  IrFunctions entries = {0};
  VEC_EACH (i, dispatcher->cases) {
    IrDispatchCase option = dispatcher->cases.items[i];
    if (!is_made[option.layout->kind]) continue;
    VEC_PUSH(arena, &kinds, option.layout->kind);
    VEC_PUSH(arena, &entries, option.entry);
    option.entry->keeps_signature = false;
  }
  dispatcher->has_body = true;
  dispatcher->keeps_signature = false;
  dispatcher->cases.count = 0;
  if (entries.count == 0) return;
  IrBuilder builder = ir_builder(program, dispatcher);
  ir_rebuild(&builder, builder.block);
  IrValues arguments = *ir_parameters(dispatcher);
  IrValue *kind = ir_build_value(&builder, IR_TAG, IR_U32, ir_values_slice(arguments, 0, 1));
  IrBlock **blocks = ir_build_switch(&builder, kind, kinds.items, kinds.count - 1);
  VEC_EACH (i, entries) {
    builder.block = blocks[i];
    ir_build(&builder, IR_RETURN, ir_build_call(&builder, entries.items[i], arguments));
  }
  ir_refresh(program, dispatcher);
}

IrFunctions dispatch_expand(Arena *arena, IrProgram *program) {
  DispatchUse use = dispatch_find_used(arena, program);
  IrFunctions dispatchers = {0};
  VEC_EACH (i, use.functions) {
    IrFunction *function = use.functions.items[i];
    if (function->has_body) continue;
    expand(arena, program, function, use.is_made);
    VEC_PUSH(arena, &dispatchers, function);
  }
  return dispatchers;
}
