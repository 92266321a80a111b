#include "passes/inplace.h"
#include "ir/graph.h"

typedef struct {
  const IrInstruction *instruction;
  const char *reason;
} Allocation;

typedef struct {
  Allocation *found; // by function
  bool **is_changed; // by function and value: it, or something in it, is written or reused
} Finder;

static bool change(bool *is_changed, const IrValue *value) {
  if (!ir_is_tracked(value) || is_changed[value->id]) return false;
  is_changed[value->id] = true;
  if (ir_defined_by(value, IR_LOAD)) change(is_changed, value->definer->operands.items[0]);
  if (value->definer) return true;
  VEC_EACH (i, value->block->predecessors) change(is_changed, ir_argument(value, i));
  return true;
}

static bool changes_operand(const Finder *finder, const IrInstruction *instruction,
                            uint32_t operand) {
  if (instruction->op == IR_UNIQUE || ir_is_reused(instruction)) return operand == 0;
  const IrValue *receiver = instruction->callees.count ? ir_receiver(instruction, operand) : NULL;
  return receiver && finder->is_changed[receiver->block->function->id][receiver->id];
}

static bool update_changes(void *context, IrFunction *function) {
  const Finder *finder = context;
  bool has_grown = false;
  IR_EACH_INSTRUCTION (instruction, function) {
    VEC_EACH (i, instruction->operands) {
      if (!changes_operand(finder, instruction, i)) continue;
      has_grown |= change(finder->is_changed[function->id], instruction->operands.items[i]);
    }
  }
  return has_grown;
}

static bool shares_what_changes(const Finder *finder, const IrInstruction *instruction) {
  if (instruction->op != IR_DUP && instruction->op != IR_KEEP) return false;
  const bool *is_changed = finder->is_changed[instruction->block->function->id];
  const IrValue *shared = instruction->operands.items[0];
  if (instruction->op == IR_KEEP && is_changed[instruction->results.items[0]->id]) return true;
  return ir_is_variable(shared) && is_changed[shared->id];
}

static const char *why_it_allocates(const Finder *finder, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  IrValue **operands = instruction->operands.items;
  if (op == IR_NEW && !instruction->is_proved) {
    return "no value of this size was taken apart on the way here";
  }
  if (op == IR_BUFFER_NEW) return "this makes an array or a string";
  if (op == IR_RESERVE) return "this may grow an array or a string";
  if (op == IR_KEEP && instruction->is_slice) return "keeping a slice may copy it";
  if (op == IR_UNIQUE && !ir_is_variable(operands[0])) return "changing a literal copies it";
  if (shares_what_changes(finder, instruction)) {
    return "a value gets a second owner here, so changing it makes a copy";
  }
  for (uint32_t i = 0; op != IR_CONSTANT && i < instruction->callees.count; i++) {
    if (finder->found[instruction->callees.items[i]->id].instruction) return "this call allocates";
  }
  return NULL;
}

// By block: whether a return can be reached from it.
static bool *find_ways_out(Arena *arena, const IrFunction *function) {
  bool *may_return = ARENA_ARRAY(arena, bool, function->blocks.count);
  for (uint32_t b = function->blocks.count; b-- > 0;) {
    const IrInstruction *last = ir_terminator(function->blocks.items[b]);
    may_return[b] = last->op == IR_RETURN;
    VEC_EACH (t, last->targets) {
      uint32_t next = last->targets.items[t]->id;
      may_return[b] |= next <= b || may_return[next];
    }
  }
  return may_return;
}

static bool update_allocation(void *context, IrFunction *function) {
  const Finder *finder = context;
  Allocation *found = &finder->found[function->id];
  if (found->instruction) return false;
  Arena *scratch = arena_new();
  const bool *may_return = find_ways_out(scratch, function);
  IR_EACH_INSTRUCTION (instruction, function) {
    if (found->instruction || !may_return[instruction->block->id]) continue;
    const char *reason = why_it_allocates(finder, instruction);
    if (reason) *found = (Allocation){instruction, reason};
  }
  arena_free(scratch);
  return found->instruction;
}

static void report(const Finder *finder, Diags *diags, const IrFunction *function) {
  Allocation found = finder->found[function->id];
  // Functions that tail-call one another live on in one that they call from nowhere.
  while (!found.instruction->site && found.instruction->callees.count) {
    found = finder->found[found.instruction->callees.items[0]->id];
  }
  const IrSite *site = found.instruction->site ? found.instruction->site : function->site;
  const char *reason = site->inlined_at ? "this call allocates" : found.reason;
  while (site->inlined_at) site = site->inlined_at;
  Diag *diag = diag_error(diags, DIAG_ALLOCATES, site->span,
                          "`%s` is `@inplace`, but it may allocate", function->name);
  diag_label(diag, site->span, "%s", reason);
  diag_hint(diag, "build only as many values as `%s` takes apart, or remove `@inplace`",
            function->name);
}

void inplace_check(const IrProgram *program, Diags *diags) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable_from(scratch, program, program->checked);
  Finder finder = {ARENA_ARRAY(scratch, Allocation, program->functions.count),
                   ARENA_ARRAY(scratch, bool *, program->functions.count)};
  VEC_EACH (f, functions) {
    const IrFunction *function = functions.items[f];
    finder.is_changed[function->id] = ARENA_ARRAY(scratch, bool, function->value_count);
  }
  ir_solve_upwards(program, functions, update_changes, &finder);
  ir_solve_upwards(program, functions, update_allocation, &finder);
  Table reported = {0};
  VEC_EACH (i, program->checked) {
    const IrFunction *function = program->checked.items[i];
    if (!finder.found[function->id].instruction) continue;
    if (table_get_pointer(&reported, function->site)) continue;
    table_put_pointer(scratch, &reported, function->site, function->site);
    report(&finder, diags, function);
  }
  arena_free(scratch);
}
