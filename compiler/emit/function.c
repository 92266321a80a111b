// function.c: a function's locals and its control flow.
// A block with one way in is written where that way leads. The others have labels.
#include "emit/emitter.h"
#include "ir/graph.h"

enum {
  LINE_WIDTH = 80,
  // The C compiler inlines whatever is called once, which swells the frames of its callers.
  MAX_INLINED_INSTRUCTIONS = 300,
  MAX_UNROLLED_INSTRUCTIONS = 60, // gcc inlines a function into itself only if it is asked to
};

static void emit_block(Emitter *emitter, const IrBlock *block);

static void emit_instruction(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  emitter->site = instruction->site;
  if (emitter->debug) emit_debug_changes(emitter, instruction);
  if (ir_is_for_debugger(instruction)) {
    emit_debug(emitter, instruction);
  } else if (op <= IR_OPAQUE) {
    emit_scalar(emitter, instruction);
  } else if (op >= IR_BUFFER_NEW && op <= IR_ROTATE) {
    emit_buffer(emitter, instruction);
  } else if (op == IR_CONSTANT || (op >= IR_CALL && op <= IR_RUNTIME)) {
    emit_call(emitter, instruction);
  } else {
    emit_object(emitter, instruction);
  }
}

// An argument that is an earlier parameter would be overwritten before it is read.
static bool is_clobbered(const IrInstruction *jump, uint32_t position) {
  const IrValue *argument = jump->operands.items[position];
  const IrBlock *target = jump->targets.items[0];
  return ir_is_variable(argument) && !argument->definer && argument->block == target &&
         argument->id < target->parameters.items[position]->id;
}

static const char *saved_argument(Emitter *emitter, uint32_t position) {
  return emit_temporary(emitter, arena_format(emitter->arena, "before%u", position));
}

static void emit_jump(Emitter *emitter, const IrInstruction *jump) {
  IrValues parameters = jump->targets.items[0]->parameters;
  bool needs_copies = false;
  VEC_EACH (i, parameters) needs_copies |= is_clobbered(jump, i);
  if (needs_copies) {
    emit_line(emitter, "{");
    emitter->indent++;
  }
  VEC_EACH (i, parameters) {
    if (!is_clobbered(jump, i)) continue;
    emit_line(emitter, "%s %s = %s;", emit_type(parameters.items[i]->type),
              saved_argument(emitter, i), emit_operand(emitter, jump, i));
  }
  VEC_EACH (i, parameters) {
    if (parameters.items[i] == jump->operands.items[i]) continue;
    const char *argument =
        is_clobbered(jump, i) ? saved_argument(emitter, i) : emit_operand(emitter, jump, i);
    emit_line(emitter, "%s = %s;", emit_value(emitter, parameters.items[i]), argument);
  }
  if (needs_copies) emit_close(emitter);
  emit_line(emitter, "goto block%u;", jump->targets.items[0]->id);
}

// The one with the most code under it is not nested, so the depth stays logarithmic.
static uint32_t largest_target(const IrInstruction *choice) {
  uint32_t largest = 0;
  uint32_t most = 0;
  VEC_EACH (i, choice->targets) {
    uint32_t size = choice->targets.items[i]->tree_exit - choice->targets.items[i]->tree_enter;
    if (size < most) continue;
    most = size;
    largest = i;
  }
  return largest;
}

static void emit_switch(Emitter *emitter, const IrInstruction *choice, uint32_t last) {
  emit_line(emitter, "switch (%s) {", emit_operand(emitter, choice, 0));
  VEC_EACH (i, choice->targets) {
    if (i + 1 < choice->targets.count) {
      IrValue label = {
          .kind = VALUE_BITS, .type = choice->operands.items[0]->type, .integer = choice->cases[i]};
      emit_line(emitter, "case %s:", emit_value(emitter, &label));
    } else {
      emit_line(emitter, "default:");
    }
    emitter->indent++;
    if (i == last) {
      emit_line(emitter, "break;");
    } else {
      emit_block(emitter, choice->targets.items[i]);
    }
    emitter->indent--;
  }
  emit_line(emitter, "}");
}

// Returns the target that is still to be written, if any.
static const IrBlock *emit_choice(Emitter *emitter, const IrInstruction *choice) {
  if (emit_as_selection(emitter, choice)) return NULL;
  uint32_t last = largest_target(choice);
  if (choice->op == IR_SWITCH) {
    emit_switch(emitter, choice, last);
  } else {
    const char *condition = emit_operand(emitter, choice, 0);
    if (choice->is_expected) condition = arena_format(emitter->arena, "WY_SURELY(%s)", condition);
    emit_open(emitter, "if (%s%s)", last == 0 ? "!" : "", condition);
    emit_block(emitter, choice->targets.items[1 - last]);
    emit_close(emitter);
  }
  return choice->targets.items[last];
}

static void emit_exit(Emitter *emitter, const IrInstruction *exit) {
  const char *values = emit_values(emitter, exit->operands);
  if (exit->op == IR_UNREACHABLE) {
    emit_line(emitter, "__builtin_unreachable();");
  } else if (exit->op == IR_PANIC) {
    emit_stop(emitter, exit, "wy_panic_text(%s, %s + %s, %s);", emit_operand(emitter, exit, 3),
              emit_operand(emitter, exit, 0), emit_operand(emitter, exit, 1),
              emit_operand(emitter, exit, 2));
  } else if (exit->operands.count > 1) {
    emit_line(emitter, "return (%s){%s};",
              emit_results_type(emitter, exit->block->function->results), values);
  } else {
    emit_line(emitter, "return%s%s;", exit->operands.count ? " " : "", values);
  }
}

static void emit_block(Emitter *emitter, const IrBlock *block) {
  while (block) {
    for (uint32_t i = 0; i + 1 < block->instructions.count; i++)
      emit_instruction(emitter, block->instructions.items[i]);
    const IrInstruction *last = ir_terminator(block);
    emitter->site = last->site;
    bool is_choice = last->op == IR_BRANCH || last->op == IR_SWITCH;
    if (!is_choice) (last->op == IR_JUMP ? emit_jump : emit_exit)(emitter, last);
    block = is_choice ? emit_choice(emitter, last) : NULL;
  }
}

static void emit_gotos(Emitter *emitter, const IrInstruction *choice) {
  const char *subject = emit_operand(emitter, choice, 0);
  for (uint32_t i = 0; i + 1 < choice->targets.count; i++) {
    IrValue label = {.kind = VALUE_BITS,
                     .type = choice->operands.items[0]->type,
                     .integer = choice->op == IR_BRANCH ? true : choice->cases[i]};
    emit_line(emitter, "if (%s == %s) goto block%u;", subject, emit_value(emitter, &label),
              choice->targets.items[i]->id);
  }
  emit_line(emitter, "goto block%u;", VEC_LAST(choice->targets)->id);
}

// In a debug build every block has a label, since C's nesting is needed for the scopes.
static void emit_flat_blocks(Emitter *emitter, const IrFunction *function) {
  emit_debug_begin(emitter, function);
  VEC_EACH (b, function->blocks) {
    const IrBlock *block = function->blocks.items[b];
    emit_debug_enter_block(emitter, block);
    for (uint32_t i = 0; i + 1 < block->instructions.count; i++)
      emit_instruction(emitter, block->instructions.items[i]);
    const IrInstruction *last = ir_terminator(block);
    if (last->op == IR_BRANCH || last->op == IR_SWITCH) {
      emit_gotos(emitter, last);
    } else {
      (last->op == IR_JUMP ? emit_jump : emit_exit)(emitter, last);
    }
    emit_debug_leave_block(emitter, block);
  }
  emit_debug_end(emitter);
}

static void emit_nested_blocks(Emitter *emitter, const IrFunction *function) {
  VEC_EACH (b, function->blocks) {
    const IrBlock *block = function->blocks.items[b];
    if (b > 0 && ir_terminator(block->predecessors.items[0])->op != IR_JUMP) continue;
    if (b > 0) text_format(emitter->out, "block%u:\n", b);
    emit_block(emitter, block);
  }
}

static void flush_declaration(Emitter *emitter, IrType type, Text *names) {
  if (names->length) emit_line(emitter, "%s %s;", emit_type(type), text_string(names));
  *names = (Text){.arena = emitter->arena};
}

static void declare_locals(Emitter *emitter, const IrFunction *function) {
  IrValue **values = ir_values_by_id(emitter->arena, function);
  Text names = {.arena = emitter->arena};
  for (IrType type = 0; type <= IR_ADDRESS; type++) {
    for (uint32_t id = ir_parameters(function)->count; id < function->value_count; id++) {
      if (values[id]->type != type) continue;
      emit_list_item(&names, "%s", emit_value(emitter, values[id]));
      if (names.length > LINE_WIDTH) flush_declaration(emitter, type, &names);
    }
    flush_declaration(emitter, type, &names);
  }
  IR_EACH_INSTRUCTION (instruction, function) {
    if (instruction->op == IR_LOCAL_HOLE) {
      emit_line(emitter, "%s %s = 0;", emit_type((IrType)instruction->leaf),
                emit_local_hole(emitter, instruction));
    }
  }
}

static const char *inlining_advice(const IrFunction *function) {
  uint32_t size = ir_instruction_count(function);
  if (function->is_noinline || size > MAX_INLINED_INSTRUCTIONS) return "WY_NOINLINE ";
  return size <= MAX_UNROLLED_INSTRUCTIONS && ir_calls_itself(function) ? "inline " : "";
}

static const char *signature(Emitter *emitter, const IrFunction *function) {
  Text parameters = {.arena = emitter->arena};
  VEC_EACH (i, *ir_parameters(function)) {
    const IrValue *parameter = ir_parameters(function)->items[i];
    emit_list_item(&parameters, "%s %s", emit_type(parameter->type),
                   emit_value(emitter, parameter));
  }
  if (emitter->program->is_debug) emit_debug_parameters(emitter, function, &parameters);
  return arena_format(emitter->arena, "static %s%s %s(%s)", inlining_advice(function),
                      emit_results_type(emitter, function->results),
                      emit_function_name(emitter, function, 'f'),
                      parameters.length ? text_string(&parameters) : "void");
}

// A function that the compiler made stands for the first source code that it holds.
static const IrSite *first_site(const IrFunction *function) {
  if (function->site) return function->site;
  IR_EACH_INSTRUCTION (instruction, function) {
    if (instruction->site) return instruction->site;
  }
  return NULL;
}

void emit_function(Emitter *emitter, const IrFunction *function) {
  emitter->function = emit_traced_name(emitter, function);
  const char *head = signature(emitter, function);
  text_format(&emitter->declarations, "%s;\n", head);
  emitter->source_function = function;
  emitter->site = first_site(function);
  emit_head(emitter, emitter->site, head);
  declare_locals(emitter, function);
  emit_profile_begin(emitter);
  (emitter->program->is_debug ? emit_flat_blocks : emit_nested_blocks)(emitter, function);
  emit_close(emitter);
  emitter->source_function = NULL;
  text_add(emitter->out, "\n");
}
