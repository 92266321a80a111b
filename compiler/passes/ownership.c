#include "passes/ownership.h"
#include "base/invariant.h"
#include "ir/clone.h"
#include "ir/graph.h"
#include "passes/holdings.h"
#include "passes/tenure.h"
#include "passes/variants.h"

typedef struct {
  Arena *arena;
  Variants *variants;
  Liveness liveness;
  const Tenure *tenures;
  Holdings holdings;
  IrValues *held_at_end; // by block
  uint32_t *uses;        // by value: how many operands of the instruction at hand still name it
} Placer;

static bool is_held(const Placer *placer, const IrValue *value) {
  return value_set_has(&placer->holdings.held, value);
}

static void define(Placer *placer, IrValue *value) {
  if (!ir_is_tracked(value)) return;
  Holdings *holdings = &placer->holdings;
  value_set_add(&holdings->live, value);
  VEC_EACH (i, value->lenders) holdings_add_borrower(holdings, value->lenders.items[i], value);
  Tenure tenure = placer->tenures[value->id];
  if (tenure == TENURE_FROZEN) ir_build(&holdings->builder, IR_FREEZE, IR_VALUES(value));
  if (tenure == TENURE_EXPOSED) holdings_dup(holdings, value);
  if (tenure == TENURE_OWNED || tenure == TENURE_EXPOSED) value_set_add(&holdings->held, value);
}

static void choose_callees(Placer *placer, IrInstruction *call, const ValueSet *dying) {
  IrValue **arguments = call->operands.items;
  VEC_EACH (c, call->callees) {
    uint32_t count = ir_parameters(call->callees.items[c])->count;
    bool *is_lent = ARENA_ARRAY(placer->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
      const IrValue *argument = *arguments++;
      if (!ir_is_tracked(argument)) continue;
      bool is_last_use = value_set_has(dying, argument) && placer->uses[argument->id] == 1;
      is_lent[i] = !is_last_use || !is_held(placer, argument);
    }
    call->callees.items[c] = variants_choose(placer->variants, call->callees.items[c], is_lent);
  }
}

// An operand moves if it is held and nothing needs it afterwards. What is only read is needed until
// the instruction has finished.
static void provide_operands(Placer *placer, IrInstruction *instruction, const ValueSet *dying) {
  Holdings *holdings = &placer->holdings;
  IrValues operands = instruction->operands;
  VEC_EACH (i, operands) {
    if (ir_is_tracked(operands.items[i])) placer->uses[operands.items[i]->id]++;
  }
  choose_callees(placer, instruction, dying);
  IrValues moved = {0};
  VEC_EACH (i, operands) {
    IrValue *operand = operands.items[i];
    if (!ir_is_tracked(operand) || !ir_consumes(instruction, i)) continue;
    bool ends = --placer->uses[operand->id] == 0 && value_set_has(dying, operand);
    if (ends) value_set_remove(&holdings->live, operand);
    if (ends && is_held(placer, operand)) {
      VEC_PUSH(placer->arena, &moved, operand);
    } else {
      holdings_dup(holdings, operand);
    }
  }
  VEC_EACH (i, moved) holdings_give_away(holdings, moved.items[i]);
  VEC_EACH (i, operands) {
    if (ir_is_tracked(operands.items[i])) placer->uses[operands.items[i]->id] = 0;
  }
}

static void add_dead(Arena *arena, IrValues *dead, IrValues values, const ValueSet *live) {
  VEC_EACH (i, values) {
    IrValue *value = values.items[i];
    if (ir_is_tracked(value) && !value_set_has(live, value)) VEC_PUSH(arena, dead, value);
  }
}

// For each instruction, its operands and results that nothing needs after it. Leaves in `live` what
// is needed before the first.
static IrValues *find_deaths(Placer *placer, const IrBlock *block, ValueSet *live) {
  IrValues *deaths = ARENA_ARRAY(placer->arena, IrValues, block->instructions.count);
  liveness_at_end(&placer->liveness, block, live);
  for (uint32_t i = block->instructions.count; i-- > 0;) {
    const IrInstruction *instruction = block->instructions.items[i];
    add_dead(placer->arena, &deaths[i], instruction->operands, live);
    add_dead(placer->arena, &deaths[i], instruction->results, live);
    liveness_step_back(&placer->liveness, instruction, live);
  }
  return deaths;
}

// What was held on the way here, and is not needed from here on, ends first.
static void enter_block(Placer *placer, const IrBlock *block, const ValueSet *needed) {
  Holdings *holdings = &placer->holdings;
  IrValues held = block->id ? placer->held_at_end[block->predecessors.items[0]->id] : IR_NO_VALUES;
  value_set_assign(&holdings->held, held);
  value_set_assign(&holdings->live, placer->liveness.live_in[block->id]);
  VEC_EACH (i, block->parameters) define(placer, block->parameters.items[i]);
  IrValues dying = {0};
  add_dead(placer->arena, &dying, held, needed);
  add_dead(placer->arena, &dying, block->parameters, needed);
  holdings_release(holdings, dying);
}

static void place_in_block(Placer *placer, IrBlock *block, ValueSet *scratch) {
  Holdings *holdings = &placer->holdings;
  const IrValues *deaths = find_deaths(placer, block, scratch);
  holdings->is_about_to_panic = ir_ends_in_panic(block);
  IrInstructions instructions = ir_rebuild(&holdings->builder, block);
  holdings->builder.site = instructions.items[0]->site;
  enter_block(placer, block, scratch);
  VEC_EACH (i, instructions) {
    IrInstruction *instruction = instructions.items[i];
    holdings->builder.site = instruction->site;
    value_set_assign(scratch, deaths[i]);
    provide_operands(placer, instruction, scratch);
    ir_append(&holdings->builder, instruction);
    if (instruction->op >= IR_JUMP) break;
    holdings_observe(holdings, instruction);
    VEC_EACH (r, instruction->results) define(placer, instruction->results.items[r]);
    holdings_release(holdings, deaths[i]);
  }
  placer->held_at_end[block->id] = ir_values_copy(placer->arena, holdings->held.members);
}

static bool is_part_of_slice(const IrInstruction *view) {
  const IrInstruction *outer = ir_defined_by(view->operands.items[0], IR_VIEW);
  return view->is_slice || (outer && is_part_of_slice(outer));
}

// A window's count is its whole array's, so a view of one is copied wherever it would be counted.
static void keep_views(IrProgram *program, IrFunction *function, const Want *wants,
                       const bool *must_keep) {
  IR_EACH_INSTRUCTION (view, function) {
    if (view->op != IR_VIEW) continue;
    uint32_t id = view->results.items[0]->id;
    IrValue *is_window = holdings_window_flag(program, view);
    bool counts_window = wants[id] == WANT_RETAINED && !ir_is_integer_constant(is_window, false);
    if (!must_keep[id] && wants[id] != WANT_OWNED && !counts_window) continue;
    view->is_slice = is_part_of_slice(view);
    view->op = IR_KEEP;
    VEC_LAST(view->operands) = is_window;
  }
}

static void copy_body(Arena *arena, IrProgram *program, Variant variant) {
  IrBuilder builder = ir_builder(program, variant.function);
  variant.function->blocks.count = 1;
  ir_rebuild(&builder, builder.block);
  ir_clone_body(&builder, variant.source, *ir_parameters(variant.function), NULL);
  ir_refresh(program, variant.function);
  ASSERT(variant.function->value_count == variant.source->value_count, "a copy keeps its ids");
  IrValue **originals = ir_values_by_id(arena, variant.source);
  IrValue **copies = ir_values_by_id(arena, variant.function);
  for (uint32_t id = 0; id < variant.source->value_count; id++) {
    copies[id]->is_wrapper = originals[id]->is_wrapper;
  }
}

// False if it has to be done again, since `must_keep` has grown.
static bool try_variant(Arena *arena, Variants *variants, Variant variant, bool *must_keep) {
  IrProgram *program = variants->program;
  IrFunction *function = variant.function;
  const Want *wants = variants->wants[variant.source->id];
  copy_body(arena, program, variant);
  keep_views(program, function, wants, must_keep);
  Placer placer = {.arena = arena, .variants = variants};
  placer.liveness = liveness_find(arena, function, ir_is_tracked);
  placer.tenures = tenure_find(arena, program, function, &placer.liveness, wants);
  placer.holdings = holdings_new(arena, program, function, must_keep);
  placer.held_at_end = ARENA_ARRAY(arena, IrValues, function->blocks.count);
  placer.uses = ARENA_ARRAY(arena, uint32_t, function->value_count);
  ValueSet scratch = value_set_new(arena, function);
  VEC_EACH (b, function->blocks) place_in_block(&placer, function->blocks.items[b], &scratch);
  return !placer.holdings.found_view_to_keep;
}

static void build_variant(Variants *variants, Variant variant) {
  Arena *scratch = arena_new();
  bool *must_keep = ARENA_ARRAY(scratch, bool, variant.source->value_count);
  while (!try_variant(scratch, variants, variant, must_keep)) continue;
  arena_free(scratch);
}

void ownership_infer(IrProgram *program) {
  Arena *scratch = arena_new();
  Variants variants = variants_new(scratch, program);
  IrFunctions sources = ir_reachable(scratch, program);
  if (program->entry) program->entry = variants_choose(&variants, program->entry, NULL);
  VEC_EACH (i, program->handlers)
    program->handlers.items[i] = variants_choose(&variants, program->handlers.items[i], NULL);
  program->checked = (IrFunctions){0};
  VEC_EACH (i, sources) {
    if (!sources.items[i]->is_inplace) continue;
    VEC_PUSH(program->arena, &program->checked, variants_choose(&variants, sources.items[i], NULL));
  }
  VEC_EACH (i, variants.all) build_variant(&variants, variants.all.items[i]);
  arena_free(scratch);
}
