#include "passes/tail_calls.h"
#include "ir/clone.h"
#include "ir/graph.h"
#include "passes/continuation.h"
#include "passes/simplify.h"

typedef struct {
  IrFunction *function;
  VEC(Continuation *) tails; // those that stay in its group
  IrBlocks blocks;
  IrValues destinations; // by result; null for a direct one
} Member;

typedef struct {
  Arena *arena;
  IrProgram *program;
  Member **member_of; // by function
  VEC(Member *) members;
  VEC(bool) is_direct; // by position: every member has such a result, and every jump passes it on
  IrFunction *host;
  IrValue *nowhere[IR_TYPE_COUNT]; // destinations for results that are not used
} Group;

static bool is_direct(const Group *group, uint32_t position) {
  return position < group->is_direct.count && group->is_direct.items[position];
}

static bool passes_on(const Member *member, uint32_t position, IrType type) {
  IrTypes results = member->function->results;
  if (position >= results.count || results.items[position] != type) return false;
  VEC_EACH (i, member->tails) {
    const Continuation *tail = member->tails.items[i];
    if (continuation_position(tail, tail->returned.items[position]) != (int32_t)position)
      return false;
  }
  return true;
}

static void choose_direct_results(Group *group) {
  IrTypes results = group->members.items[0]->function->results;
  VEC_EACH (position, results) {
    bool is_passed = true;
    VEC_EACH (m, group->members) {
      is_passed &= passes_on(group->members.items[m], position, results.items[position]);
    }
    VEC_PUSH(group->arena, &group->is_direct, is_passed);
  }
}

static IrValue *local_hole(IrBuilder *builder, IrType type) {
  IrValue *address = ir_build_value(builder, IR_LOCAL_HOLE, IR_ADDRESS, IR_NO_VALUES);
  address->definer->leaf = type;
  return address;
}

// Takes the body out of a member, and leaves it an entry block with new parameters.
static void detach_body(const Group *group, Member *member) {
  IrProgram *program = group->program;
  IrFunction *function = member->function;
  member->blocks = function->blocks;
  function->blocks = (IrBlocks){0};
  IrBlock *entry = ir_block_new(program, function);
  IrBlock *head = member->blocks.items[0];
  VEC_EACH (i, head->parameters) {
    const IrValue *parameter = head->parameters.items[i];
    ir_add_parameter(program, entry, parameter->type, parameter->name);
  }
  VEC_EACH (i, function->results) {
    IrValue *destination =
        is_direct(group, i) ? NULL : ir_add_parameter(program, head, IR_ADDRESS, "hole");
    VEC_PUSH(group->arena, &member->destinations, destination);
  }
}

static void replace_with_jump(Group *group, const Member *member, const Continuation *tail) {
  IrInstruction *call = tail->call;
  IrBuilder builder = {group->program, group->host, call->block, call->site};
  IrInstructions *instructions = &call->block->instructions;
  while (instructions->items[--instructions->count] != call) continue;
  IrValue **holes = ARENA_ARRAY(group->arena, IrValue *, call->results.count);
  IrValues returned = continuation_build(group->arena, tail, &builder, holes);
  builder.site = call->site;
  VEC_EACH (i, returned) {
    int32_t position = continuation_position(tail, returned.items[i]);
    IrValue *destination = member->destinations.items[i];
    if (position >= 0) {
      holes[position] = destination;
    } else {
      ir_build(&builder, IR_FILL, IR_VALUES(destination, returned.items[i]));
    }
  }
  IrValues arguments = ir_values_copy(group->arena, call->operands);
  VEC_EACH (i, call->results) {
    if (is_direct(group, i)) continue;
    IrValue *hole = holes[i] ? holes[i] : group->nowhere[call->results.items[i]->type];
    VEC_PUSH(group->arena, &arguments, hole);
  }
  ir_build_jump(&builder, group->member_of[call->callees.items[0]->id]->blocks.items[0], arguments);
}

// Each return fills its destinations, and takes its direct results to `exit`.
static void redirect_returns(const Group *group, const Member *member, IrBlock *exit) {
  VEC_EACH (b, member->blocks) {
    IrBlock *block = member->blocks.items[b];
    const IrInstruction *last = ir_terminator(block);
    if (last->op != IR_RETURN) continue;
    block->instructions.count--;
    IrBuilder builder = {group->program, group->host, block, last->site};
    IrValues direct = {0};
    VEC_EACH (i, last->operands) {
      IrValue *destination = member->destinations.items[i];
      if (destination) {
        ir_build(&builder, IR_FILL, IR_VALUES(destination, last->operands.items[i]));
      } else {
        VEC_PUSH(group->arena, &direct, last->operands.items[i]);
      }
    }
    ir_build_jump(&builder, exit, direct);
  }
}

// Moves all the bodies into the host, whose entry the builder is in. Returns the block they end at.
static IrBlock *gather_bodies(Group *group, IrBuilder *builder) {
  for (IrType type = 0; type < IR_ADDRESS; type++) group->nowhere[type] = local_hole(builder, type);
  IrBlock *exit = ir_block_new(group->program, group->host);
  IrTypes results = group->members.items[0]->function->results;
  VEC_EACH (i, results) {
    if (is_direct(group, i)) ir_add_parameter(group->program, exit, results.items[i], NULL);
  }
  VEC_EACH (m, group->members) {
    const Member *member = group->members.items[m];
    VEC_EACH (i, member->tails) replace_with_jump(group, member, member->tails.items[i]);
    redirect_returns(group, member, exit);
    VEC_EACH (b, member->blocks) {
      VEC_PUSH(group->program->arena, &group->host->blocks, member->blocks.items[b]);
    }
  }
  return exit;
}

// The member's parameters, then a local for each of its destinations.
static IrValues outermost_arguments(const Group *group, const Member *member, IrBuilder *builder) {
  IrValues arguments = ir_values_copy(group->arena, *ir_parameters(member->function));
  VEC_EACH (i, member->function->results) {
    if (is_direct(group, i)) continue;
    VEC_PUSH(group->arena, &arguments, local_hole(builder, member->function->results.items[i]));
  }
  return arguments;
}

static void return_results(const Group *group, IrBuilder *builder, IrValues arguments,
                           IrValues direct) {
  IrValue **next_direct = direct.items;
  uint32_t next_local = ir_parameters(builder->function)->count;
  IrValues results = {0};
  VEC_EACH (i, builder->function->results) {
    IrType type = builder->function->results.items[i];
    IrValue *result = is_direct(group, i)
                          ? *next_direct++
                          : ir_build_value(builder, IR_READ_HOLE, type,
                                           ir_values_slice(arguments, next_local++, 1));
    VEC_PUSH(group->arena, &results, result);
  }
  ir_build(builder, IR_RETURN, results);
}

static void make_loop(Group *group) {
  const Member *member = group->members.items[0];
  group->host = member->function;
  group->host->was_tail_recursive = true;
  IrBuilder builder = ir_builder(group->program, group->host);
  IrValues arguments = outermost_arguments(group, member, &builder);
  IrBlock *exit = gather_bodies(group, &builder);
  ir_build_jump(&builder, member->blocks.items[0], arguments);
  builder.block = exit;
  return_results(group, &builder, arguments, exit->parameters);
}

// The host's parameters, after its selector, that carry those of `member`. Members share them.
static IrValues assign_slots(const Group *group, const Member *member) {
  IrBlock *entry = group->host->blocks.items[0];
  IrValues wanted = member->blocks.items[0]->parameters;
  uint32_t last_used[IR_TYPE_COUNT] = {0};
  IrValues slots = {0};
  VEC_EACH (i, wanted) {
    IrType type = wanted.items[i]->type;
    uint32_t slot = last_used[type] + 1;
    while (slot < entry->parameters.count && entry->parameters.items[slot]->type != type) slot++;
    if (slot == entry->parameters.count) ir_add_parameter(group->program, entry, type, NULL);
    last_used[type] = slot;
    VEC_PUSH(group->arena, &slots, entry->parameters.items[slot]);
  }
  return slots;
}

static void call_host(const Group *group, uint32_t selector, IrValues slots) {
  const Member *member = group->members.items[selector];
  IrBuilder builder = ir_builder(group->program, member->function);
  builder.site = NULL;
  IrValues arguments = outermost_arguments(group, member, &builder);
  IrValues operands = ir_values_copy(group->arena, *ir_parameters(group->host));
  VEC_EACH (i, operands) operands.items[i] = ir_zero(group->program, operands.items[i]->type);
  operands.items[0] = ir_integer(group->program, IR_U32, selector);
  VEC_EACH (i, slots) operands.items[slots.items[i]->id] = arguments.items[i];
  return_results(group, &builder, arguments, ir_build_call(&builder, group->host, operands));
  ir_refresh(group->program, member->function);
}

static void make_host(Group *group) {
  const IrFunction *first = group->members.items[0]->function;
  group->host = ir_function_new(group->program, first->name, first->site);
  group->host->is_merged = true;
  group->host->is_noinline = group->program->is_debug;
  IrBuilder builder = ir_builder(group->program, group->host);
  IrValue *selector = ir_add_parameter(group->program, builder.block, IR_U32, "selector");
  uint32_t count = group->members.count;
  IrValues *slots = ARENA_ARRAY(group->arena, IrValues, count);
  __int128 *cases = ARENA_ARRAY(group->arena, __int128, count);
  VEC_EACH (m, group->members) {
    slots[m] = assign_slots(group, group->members.items[m]);
    cases[m] = m;
  }
  IrBlock *exit = gather_bodies(group, &builder);
  IrBlock **starts = ir_build_switch(&builder, selector, cases, count - 1);
  VEC_EACH (m, group->members) {
    builder.block = starts[m];
    ir_build_jump(&builder, group->members.items[m]->blocks.items[0], slots[m]);
  }
  builder.block = exit;
  ir_build(&builder, IR_RETURN, exit->parameters);
  VEC_EACH (i, exit->parameters) {
    VEC_PUSH(group->program->arena, &group->host->results, exit->parameters.items[i]->type);
  }
  ir_refresh(group->program, group->host);
  VEC_EACH (m, group->members) call_host(group, m, slots[m]);
}

static void eliminate(Group *group) {
  choose_direct_results(group);
  VEC_EACH (m, group->members) detach_body(group, group->members.items[m]);
  (group->members.count == 1 ? make_loop : make_host)(group);
  simplify_function(group->program, group->host);
}

// Only calls to named functions are promised to need no stack. Following closures too would put
// every closure of one type in one group.
static Member *find_tails(Arena *arena, IrFunction *function, IrEdges *edges) {
  Member *member = ARENA_NEW(arena, Member);
  member->function = function;
  IR_EACH_INSTRUCTION (call, function) {
    if (call->op != IR_CALL || call->callees.items[0]->dispatch == DISPATCH_CLOSURE) continue;
    Continuation *tail = continuation_find(arena, call);
    if (!tail) continue;
    VEC_PUSH(arena, &member->tails, tail);
    VEC_PUSH(arena, edges, call->callees.items[0]->id);
  }
  return member;
}

static void keep_tails_within(Member *member, const uint32_t *cycle) {
  uint32_t kept = 0;
  VEC_EACH (i, member->tails) {
    Continuation *tail = member->tails.items[i];
    bool stays = cycle[tail->call->callees.items[0]->id] == cycle[member->function->id];
    if (stays) member->tails.items[kept++] = tail;
  }
  member->tails.count = kept;
}

void tail_calls_eliminate(IrProgram *program) {
  Arena *scratch = arena_new();
  uint32_t count = program->functions.count;
  IrFunctions functions = ir_reachable(scratch, program);
  IrEdges *edges = ARENA_ARRAY(scratch, IrEdges, count);
  Member **member_of = ARENA_ARRAY(scratch, Member *, count);
  VEC_EACH (f, functions) {
    IrFunction *function = functions.items[f];
    member_of[function->id] = find_tails(scratch, function, &edges[function->id]);
  }
  const uint32_t *cycle = ir_cycles(scratch, edges, count);
  Group **groups = ARENA_ARRAY(scratch, Group *, count + 1);
  VEC_EACH (f, functions) {
    Member *member = member_of[functions.items[f]->id];
    keep_tails_within(member, cycle);
    if (member->tails.count == 0) continue;
    Group **group = &groups[cycle[member->function->id]];
    Group empty = {.arena = scratch, .program = program, .member_of = member_of};
    if (!*group) *group = arena_copy(scratch, &empty, sizeof empty);
    VEC_PUSH(scratch, &(*group)->members, member);
  }
  for (uint32_t i = 0; i <= count; i++) {
    if (groups[i]) eliminate(groups[i]);
  }
  arena_free(scratch);
}
