#include "passes/inline.h"
#include "ir/clone.h"
#include "ir/graph.h"
#include "passes/dispatch.h"
#include "passes/simplify.h"
#include "passes/specialise.h"

// Sizes count the instructions that cost machine code.
enum {
  SMALL_SIZE = 24,
  LOOP_SIZE = 60,         // for a call that is repeated
  REUSE_SIZE = 300,       // for a callee that can build in a cell of the caller's
  CLOSURE_SIZE = 200,     // for a callee that is given a known closure
  ONLY_CALL_SIZE = 400,   // for the only call of a function, if it is repeated
  STRAIGHT_SIZE = 300,    // past this, a function takes in little outside its loops
  CALLER_SIZE = 2500,     // past this, a function takes in only what is smaller than a call
  REQUESTED_SIZE = 20000, // and past this, not even `@inline` functions
  CALL_SIZE = 4,
  MAX_ROUNDS = 24,
  MAX_DEPTH = 2000, // of callees improved for their callers
};

typedef enum { WAITING, STARTED, FINISHED } Progress;

typedef struct {
  Progress progress;
  uint32_t size;
  uint32_t call_count; // before inlining
  bool calls_itself, appends;
  uint64_t new_sizes; // of the cells that it makes
} Summary;

typedef struct {
  Arena *arena;
  IrProgram *program;
  Table summaries;
  Specialiser specialiser;
  uint32_t depth;
  bool takes_only_loops;
} Inliner;

// What is known of the function that is being improved.
typedef struct {
  IrFunction *function;
  uint32_t size;
  bool calls_itself;
  uint64_t matched_sizes;
  const bool *in_loop;
} Caller;

static void improve(Inliner *inliner, IrFunction *function);

static Summary *summary_of(Inliner *inliner, const IrFunction *function) {
  Summary *summary = table_get_pointer(&inliner->summaries, function);
  if (summary) return summary;
  summary = ARENA_NEW(inliner->arena, Summary);
  table_put_pointer(inliner->arena, &inliner->summaries, function, summary);
  return summary;
}

static uint32_t cost(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_CALL || op == IR_FORK) return 2 + instruction->operands.count / 2;
  if (op == IR_NEW) return 2 + instruction->operands.count / 2;
  if (op == IR_UNIQUE || op == IR_RESERVE || op == IR_UNIQUE_SLOT) return 3;
  bool is_free = op == IR_JUMP || op == IR_RETURN || op == IR_MATCHED || op == IR_WRITABLE ||
                 op == IR_VIEW || op == IR_NOT || op == IR_CONVERT || op == IR_UNREACHABLE;
  return is_free ? 0 : 1;
}

static uint32_t size_of(const IrFunction *function) {
  uint32_t size = 0;
  IR_EACH_INSTRUCTION (instruction, function) size += cost(instruction);
  // What is free to run is not free to copy.
  return size + ir_instruction_count(function) / 16;
}

// As a set of 64 bits, which sizes may share.
static uint64_t cell_sizes(const IrFunction *function, IrOp op) {
  uint64_t sizes = 0;
  IR_EACH_INSTRUCTION (instruction, function) {
    if (instruction->op != op || instruction->layout->form != LAYOUT_CELL) continue;
    sizes |= (uint64_t)1 << (ir_layout_size(instruction->layout) / 8 % 64);
  }
  return sizes;
}

static bool passes_known_callable(const IrInstruction *call) {
  VEC_EACH (i, call->operands) {
    if (ir_known_callable(call->operands.items[i])) return true;
  }
  return false;
}

static bool is_repeated(const Caller *caller, const IrInstruction *call) {
  return caller->calls_itself || caller->in_loop[call->block->id];
}

// Long straight code gains little, and the C compiler's time grows faster than its length.
static bool is_cold(const Caller *caller, const IrInstruction *call) {
  if (ir_ends_in_panic(call->block)) return true;
  return caller->size > STRAIGHT_SIZE && !is_repeated(caller, call) && !passes_known_callable(call);
}

static uint32_t size_allowed(const Caller *caller, const IrInstruction *call,
                             const Summary *callee) {
  if (caller->size > CALLER_SIZE || is_cold(caller, call)) return CALL_SIZE;
  if (is_repeated(caller, call) && callee->call_count == 1) return ONLY_CALL_SIZE;
  if (passes_known_callable(call)) return CLOSURE_SIZE;
  if (caller->matched_sizes & callee->new_sizes) return REUSE_SIZE;
  return is_repeated(caller, call) ? LOOP_SIZE : SMALL_SIZE;
}

static bool should_inline(Inliner *inliner, const Caller *caller, const IrInstruction *call) {
  const IrFunction *callee = call->callees.items[0];
  const Summary *summary = summary_of(inliner, callee);
  if (call->op != IR_CALL || summary->progress != FINISHED) return false;
  if (summary->calls_itself || callee->is_noinline) return false;
  if (inliner->takes_only_loops && !callee->was_tail_recursive) return false;
  // `@inline` lets a result borrow from an argument. What appends has no need of that.
  bool is_requested = callee->is_inline && !(summary->appends && is_cold(caller, call));
  if (is_requested && caller->size + summary->size <= REQUESTED_SIZE) return true;
  return summary->size <= size_allowed(caller, call, summary);
}

// A constant that works out to literals needs no storage.
static void forward_constant(IrInstruction *read) {
  const IrInstruction *last = ir_terminator(read->callees.items[0]->blocks.items[0]);
  if (last->op != IR_RETURN) return;
  VEC_EACH (i, read->results) {
    IrValue *leaf = last->operands.items[i];
    if (!ir_is_variable(leaf)) read->results.items[i]->replacement = leaf;
  }
}

// Improves the callees and may change them. True if the call is then worth a second look.
static bool prepare_call(Inliner *inliner, Caller *caller, IrInstruction *call, Table *chosen) {
  dispatch_resolve(call);
  VEC_EACH (i, call->callees) improve(inliner, call->callees.items[i]);
  if (call->op == IR_CONSTANT) {
    forward_constant(call);
    return false;
  }
  if (!should_inline(inliner, caller, call)) {
    return !inliner->takes_only_loops && specialise_call(&inliner->specialiser, call);
  }
  caller->size += summary_of(inliner, call->callees.items[0])->size;
  table_put_pointer(inliner->arena, chosen, call, call);
  return true;
}

static void inline_call(IrBuilder *builder, const IrInstruction *call) {
  IrBlock *exit = ir_block_new(builder->program, builder->function);
  VEC_EACH (i, call->results) {
    IrValue *result = call->results.items[i];
    result->replacement = ir_add_parameter(builder->program, exit, result->type, result->name);
  }
  builder->site = call->site;
  ir_clone_body(builder, call->callees.items[0], call->operands, exit);
  builder->block = exit;
}

void inline_chosen(IrProgram *program, IrFunction *function, const Table *chosen) {
  IrBuilder builder = ir_builder(program, function);
  for (uint32_t b = function->blocks.count; b-- > 0;) {
    IrInstructions instructions = ir_rebuild(&builder, function->blocks.items[b]);
    VEC_EACH (i, instructions) {
      IrInstruction *instruction = instructions.items[i];
      if (table_get_pointer(chosen, instruction)) {
        inline_call(&builder, instruction);
      } else {
        ir_append(&builder, instruction);
      }
    }
  }
}

// All choices are made before any code moves, since a callee may want a copy of this function.
static bool improve_once(Inliner *inliner, IrFunction *function) {
  Arena *scratch = arena_new();
  Caller caller = {function, size_of(function), ir_calls_itself(function),
                   cell_sizes(function, IR_MATCHED), ir_blocks_in_loops(scratch, function)};
  Table chosen = {0};
  bool changed = false;
  IR_EACH_INSTRUCTION (call, function) {
    if (call->callees.count) changed |= prepare_call(inliner, &caller, call, &chosen);
  }
  arena_free(scratch);
  if (chosen.count) inline_chosen(inliner->program, function, &chosen);
  simplify_function(inliner->program, function);
  return changed;
}

static void improve(Inliner *inliner, IrFunction *function) {
  Summary *summary = summary_of(inliner, function);
  if (summary->progress != WAITING || !function->has_body || inliner->depth == MAX_DEPTH) return;
  summary->progress = STARTED;
  inliner->depth++;
  simplify_function(inliner->program, function);
  uint32_t round = 0;
  while (round < MAX_ROUNDS && improve_once(inliner, function)) round++;
  inliner->depth--;
  summary->size = size_of(function);
  summary->calls_itself = ir_calls_itself(function);
  IR_EACH_INSTRUCTION (instruction, function) summary->appends |= instruction->op == IR_RESERVE;
  summary->new_sizes = cell_sizes(function, IR_NEW);
  summary->progress = FINISHED;
}

static void count_calls(Inliner *inliner) {
  IrFunctions functions = ir_reachable(inliner->arena, inliner->program);
  const IrInstructions *callers = ir_find_callers(inliner->arena, inliner->program, functions);
  VEC_EACH (i, functions) {
    summary_of(inliner, functions.items[i])->call_count = callers[functions.items[i]->id].count;
  }
}

// Improving a function may bring a closure into use, and with it an entry that must be improved.
static void improve_all(Inliner *inliner) {
  IrProgram *program = inliner->program;
  IrFunctions roots = ir_roots(inliner->arena, program);
  VEC_EACH (i, roots) improve(inliner, roots.items[i]);
  for (bool found = true; found;) {
    found = false;
    IrFunctions functions = dispatch_find_used(inliner->arena, program).functions;
    VEC_EACH (i, functions) {
      IrFunction *function = functions.items[i];
      if (!function->has_body || summary_of(inliner, function)->progress != WAITING) continue;
      improve(inliner, function);
      found = true;
    }
  }
}

void inline_loops(IrProgram *program) {
  Arena *scratch = arena_new();
  Inliner inliner = {.arena = scratch, .program = program, .takes_only_loops = true};
  count_calls(&inliner);
  improve_all(&inliner);
  arena_free(scratch);
}

void inline_program(IrProgram *program) {
  Arena *scratch = arena_new();
  Inliner inliner = {.arena = scratch, .program = program};
  inliner.specialiser = (Specialiser){.arena = scratch, .program = program};
  count_calls(&inliner);
  improve_all(&inliner);
  IrFunctions dispatchers = dispatch_expand(scratch, program);
  VEC_EACH (i, dispatchers) improve(&inliner, dispatchers.items[i]);
  arena_free(scratch);
}
