// debug.c: the C of a debug build, laid out so that its debug data describes the Withy source.
//
// Each variable has a C twin that only a debugger reads, in a C block of its own. The code of a
// function is cut into pieces, which `goto` joins, and each piece lies in the block of the
// innermost variable that it can see. Steps and calls set the line. Where that is in doubt, after
// paths meet or a scope opens, code is at `#line 0`. That adds nothing to the line table, so a
// debugger never stops there.
#include "emit/emitter.h"
#include "ir/mono.h"

typedef struct Scope Scope;

struct Scope {
  const IrVariable *variable; // null at the top of the function
  const char *name;
  bool is_parameter;
  uint32_t owned_end; // how many owned leaves it and the variables around it have
  Scope *home;        // whose C block holds its code: itself, unless it is a parameter
  Text code;
  VEC(Scope *) inner;
};

typedef struct {
  Scope *scope;
  const IrSite *last_marked;
} BlockEnd;

struct DebugFunction {
  Table scopes; // by variable
  Scope *top, *present;
  BlockEnd *at_end; // by block
  VEC(Scope *) parameters;
  uint32_t piece_count, most_owned;
};

static IrTypes leaves_of(Emitter *emitter, const IrVariable *variable) {
  return mono_shape(emitter->program->mono, variable->type)->leaves;
}

static Scope *scope_of(Emitter *emitter, DebugFunction *debug, const IrVariable *variable) {
  if (!variable) return debug->top;
  Scope *scope = table_get_pointer(&debug->scopes, variable);
  if (scope) return scope;
  Scope *outer = scope_of(emitter, debug, variable->outer);
  scope = ARENA_NEW(emitter->arena, Scope);
  *scope = (Scope){.variable = variable,
                   .name = emit_shown_name(emitter, variable->name),
                   .owned_end = outer->owned_end,
                   .home = scope,
                   .code.arena = emitter->arena};
  IrTypes leaves = leaves_of(emitter, variable);
  VEC_EACH (i, leaves) scope->owned_end += ir_has_owner(leaves.items[i]);
  if (scope->owned_end > debug->most_owned) debug->most_owned = scope->owned_end;
  table_put_pointer(emitter->arena, &debug->scopes, variable, scope);
  VEC_PUSH(emitter->arena, &outer->inner, scope);
  return scope;
}

static Scope *outer_scope(Emitter *emitter, DebugFunction *debug, const Scope *scope) {
  return scope_of(emitter, debug, scope->variable->outer);
}

// Where functions were merged for their tail calls, the parameters of each are plain variables.
static DebugFunction *survey(Emitter *emitter, const IrFunction *function) {
  DebugFunction *debug = table_get_pointer(&emitter->debug_functions, function);
  if (debug) return debug;
  debug = ARENA_NEW(emitter->arena, DebugFunction);
  table_put_pointer(emitter->arena, &emitter->debug_functions, function, debug);
  debug->top = ARENA_NEW(emitter->arena, Scope);
  *debug->top = (Scope){.home = debug->top, .code.arena = emitter->arena};
  debug->at_end = ARENA_ARRAY(emitter->arena, BlockEnd, function->blocks.count);
  IR_EACH_INSTRUCTION (instruction, function) {
    if (!ir_is_for_debugger(instruction)) continue;
    Scope *scope = scope_of(emitter, debug, instruction->variable);
    if (instruction->op != IR_DECLARE || !scope->variable->is_parameter) continue;
    if (scope->is_parameter || function->is_merged) continue;
    scope->is_parameter = true;
    scope->home = outer_scope(emitter, debug, scope)->home;
    VEC_PUSH(emitter->arena, &debug->parameters, scope);
  }
  return debug;
}

// ---- Parameters ----
// The twins of parameters are C parameters, so that a frame shows them. The callee fills them in.

void emit_debug_parameters(Emitter *emitter, const IrFunction *function, Text *list) {
  const DebugFunction *debug = survey(emitter, function);
  VEC_EACH (i, debug->parameters) {
    const Scope *scope = debug->parameters.items[i];
    emit_list_item(list, "%s %s", emit_debug_type(emitter, scope->variable->type), scope->name);
  }
}

void emit_debug_arguments(Emitter *emitter, const IrFunction *callee, Text *list) {
  const DebugFunction *debug = survey(emitter, callee);
  VEC_EACH (i, debug->parameters) {
    MonoType *type = debug->parameters.items[i]->variable->type;
    bool is_union = !mono_is(type, DECL_SCALAR) && !mono_is(type, DECL_CLASS);
    emit_list_item(list, "(%s){%s}", emit_debug_type(emitter, type), is_union ? "" : "0");
  }
}

// ---- Scopes ----

static void switch_to(Emitter *emitter, Scope *scope) {
  emitter->debug->present = scope;
  emitter->out = &scope->home->code;
}

static void enter(Emitter *emitter, Scope *scope) {
  DebugFunction *debug = emitter->debug;
  bool stays = scope->home == debug->present->home;
  if (!stays) emit_line(emitter, "goto piece%u;", ++debug->piece_count);
  switch_to(emitter, scope);
  if (!stays) emit_line(emitter, "piece%u:;", debug->piece_count);
}

static const char *owned_list(Emitter *emitter) { return emit_temporary(emitter, "owned"); }

void emit_debug_begin(Emitter *emitter, const IrFunction *function) {
  emitter->debug = survey(emitter, function);
  emit_line(emitter, "WY_PROBE_STACK();");
  if (emitter->debug->most_owned)
    emit_line(emitter, "wy_ref *%s[%u] = {0};", owned_list(emitter), emitter->debug->most_owned);
}

static uint32_t line_of(const IrSite *site) {
  return site ? source_position(site->span.source, site->span.start).line : 0;
}

// Null unless all the ways into the block, other than from the end of a loop, are on one line.
static const IrSite *common_line(const DebugFunction *debug, const IrBlock *block) {
  const IrSite *common =
      block->id ? debug->at_end[block->predecessors.items[0]->id].last_marked : NULL;
  VEC_EACH (i, block->predecessors) {
    uint32_t from = block->predecessors.items[i]->id;
    if (from < block->id && line_of(debug->at_end[from].last_marked) != line_of(common))
      return NULL;
  }
  return common;
}

void emit_debug_enter_block(Emitter *emitter, const IrBlock *block) {
  DebugFunction *debug = emitter->debug;
  switch_to(emitter, block->id ? debug->at_end[block->dominator->id].scope : debug->top);
  emitter->last_marked = common_line(debug, block);
  emit_line(emitter, "block%u:;", block->id);
}

void emit_debug_leave_block(Emitter *emitter, const IrBlock *block) {
  emitter->debug->at_end[block->id] = (BlockEnd){emitter->debug->present, emitter->last_marked};
}

static void write_scope(Emitter *emitter, const Scope *scope) {
  bool has_block = scope->variable && !scope->is_parameter;
  if (has_block)
    emit_line(emitter, "{ %s %s;", emit_debug_type(emitter, scope->variable->type), scope->name);
  text_add(emitter->out, text_string(&scope->code));
  VEC_EACH (i, scope->inner) write_scope(emitter, scope->inner.items[i]);
  if (has_block) emit_line(emitter, "}");
}

void emit_debug_end(Emitter *emitter) {
  emitter->out = &emitter->bodies;
  emitter->last_marked = NULL;
  write_scope(emitter, emitter->debug->top);
}

// ---- Variables ----

static const char *twin_leaf(Emitter *emitter, const Scope *scope, uint32_t leaf) {
  return arena_format(emitter->arena, "WY_AT(%s, &%s, %u)",
                      emit_type(leaves_of(emitter, scope->variable).items[leaf]), scope->name,
                      leaf * EMIT_TWIN_STRIDE);
}

// Scopes nest, so the owned leaves that are in sight are always the start of one list.
static void list_owned_leaves(Emitter *emitter, const Scope *scope) {
  uint32_t next = outer_scope(emitter, emitter->debug, scope)->owned_end;
  IrTypes leaves = leaves_of(emitter, scope->variable);
  VEC_EACH (i, leaves) {
    if (!ir_has_owner(leaves.items[i])) continue;
    emit_line(emitter, "%s[%u] = &%s;", owned_list(emitter), next++, twin_leaf(emitter, scope, i));
  }
}

void emit_debug(Emitter *emitter, const IrInstruction *instruction) {
  Scope *scope = scope_of(emitter, emitter->debug, instruction->variable);
  if (instruction->op == IR_SHOW) {
    emit_line(emitter, "%s = %s;", twin_leaf(emitter, scope, instruction->leaf),
              emit_operand(emitter, instruction, 0));
    return;
  }
  emitter->last_marked = NULL;
  enter(emitter, scope);
  if (instruction->op == IR_STEP) {
    emit_stop(emitter, instruction, "WY_STEP();");
  } else {
    list_owned_leaves(emitter, scope);
  }
}

static void give_away(Emitter *emitter, const IrValue *value) {
  uint32_t count = emitter->debug->present->owned_end;
  if (count == 0 || !ir_is_variable(value)) return;
  emit_line(emitter, "wy_give_away(%s, %u, %s);", owned_list(emitter), count,
            emit_value(emitter, value));
}

void emit_debug_changes(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (instruction->spare) give_away(emitter, instruction->spare);
  if (op != IR_CALL && op != IR_FORK && op != IR_UNIQUE && op != IR_RESERVE && op != IR_TRIM)
    return;
  VEC_EACH (i, instruction->operands) {
    if (ir_consumes(instruction, i)) give_away(emitter, instruction->operands.items[i]);
  }
}
