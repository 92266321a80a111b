#include "passes/threading.h"
#include "ir/build.h"
#include "ir/graph.h"
#include "passes/simplify.h"

enum { MAX_WAYS = 8, MAX_PARAMETERS = 32, MAX_ROUNDS = 3 };

// A block that only chooses a way by one of its parameters. Each way gets a landing: a block with
// the same parameters, which takes over the way's code.
typedef struct {
  IrBlock *block;
  IrInstruction *choice;
  IrInstructions jumps; // those that settle the choice
  IrBlock *landings[MAX_WAYS];
} Junction;

static uint32_t position_of(const IrValue *parameter) {
  return parameter->id - parameter->block->parameters.items[0]->id;
}

// A loop's header is left alone, or the loop would have two ways in.
static Junction *find_junction(Arena *arena, IrBlock *block) {
  IrInstruction *choice = block->instructions.items[0];
  if (choice->op != IR_BRANCH && choice->op != IR_SWITCH) return NULL;
  if (choice->targets.count > MAX_WAYS || block->parameters.count > MAX_PARAMETERS) return NULL;
  const IrValue *subject = choice->operands.items[0];
  if (!ir_values_contain(block->parameters, subject)) return NULL;
  Junction junction = {.block = block, .choice = choice};
  VEC_EACH (i, block->predecessors) {
    const IrBlock *from = block->predecessors.items[i];
    if (from->id >= block->id) return NULL;
    if (ir_argument(subject, i)->kind == VALUE_BITS)
      VEC_PUSH(arena, &junction.jumps, ir_terminator(from));
  }
  return junction.jumps.count ? arena_copy(arena, &junction, sizeof junction) : NULL;
}

// The junction whose parameter `value` is, unless `user` is its own choice.
static Junction *junction_of(Junction **junctions, const IrValue *value,
                             const IrInstruction *user) {
  if (!ir_is_variable(value) || value->definer) return NULL;
  Junction *junction = junctions[value->block->id];
  return junction && junction->choice != user ? junction : NULL;
}

// The one way that leads to `block`, or -1.
static int32_t way_to(const Junction *junction, const IrBlock *block) {
  VEC_EACH (way, junction->choice->targets) {
    if (ir_dominates(junction->choice->targets.items[way], block)) return (int32_t)way;
  }
  return -1;
}

// A use after the ways have met again would need further parameters.
static void drop_entangled(const IrFunction *function, Junction **junctions) {
  IR_EACH_INSTRUCTION (user, function) {
    VEC_EACH (i, user->operands) {
      const Junction *junction = junction_of(junctions, user->operands.items[i], user);
      if (junction && way_to(junction, user->block) < 0) junctions[junction->block->id] = NULL;
    }
  }
}

static void make_landings(IrProgram *program, IrFunction *function, Junction *junction) {
  IrValues parameters = junction->block->parameters;
  VEC_EACH (way, junction->choice->targets) {
    IrBlock *landing = junction->landings[way] = ir_block_new(program, function);
    VEC_EACH (i, parameters)
      ir_add_parameter(program, landing, parameters.items[i]->type, parameters.items[i]->name);
  }
}

static void use_landings(const IrFunction *function, Junction **junctions) {
  IR_EACH_INSTRUCTION (user, function) {
    VEC_EACH (i, user->operands) {
      IrValue **operand = &user->operands.items[i];
      const Junction *junction = junction_of(junctions, *operand, user);
      if (!junction) continue;
      const IrBlock *landing = junction->landings[way_to(junction, user->block)];
      *operand = landing->parameters.items[position_of(*operand)];
    }
  }
}

static void reroute(IrBuilder *builder, const Junction *junction) {
  const IrInstruction *choice = junction->choice;
  builder->site = choice->site;
  VEC_EACH (way, choice->targets) {
    junction->landings[way]->instructions = ir_rebuild(builder, choice->targets.items[way]);
    ir_build_jump(builder, junction->landings[way], junction->block->parameters);
  }
  VEC_EACH (i, junction->jumps) {
    IrInstruction *jump = junction->jumps.items[i];
    const IrValue *subject = jump->operands.items[position_of(choice->operands.items[0])];
    jump->targets.items[0] = junction->landings[ir_way_taken(choice, subject)];
  }
}

static bool shorten_once(Arena *arena, IrProgram *program, IrFunction *function) {
  uint32_t count = function->blocks.count;
  Junction **junctions = ARENA_ARRAY(arena, Junction *, count);
  for (uint32_t b = 1; b < count; b++)
    junctions[b] = find_junction(arena, function->blocks.items[b]);
  drop_entangled(function, junctions);
  for (uint32_t b = 1; b < count; b++) {
    if (junctions[b]) make_landings(program, function, junctions[b]);
  }
  if (function->blocks.count == count) return false;
  use_landings(function, junctions);
  IrBuilder builder = ir_builder(program, function);
  for (uint32_t b = 1; b < count; b++) {
    if (junctions[b]) reroute(&builder, junctions[b]);
  }
  simplify_function(program, function);
  return true;
}

void threading_shorten_jumps(IrProgram *program, IrFunction *function) {
  if (program->is_debug) return;
  Arena *scratch = arena_new();
  uint32_t round = 0;
  while (round < MAX_ROUNDS && shorten_once(scratch, program, function)) round++;
  arena_free(scratch);
}
