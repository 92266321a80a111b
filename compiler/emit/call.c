// call.c: calls of Withy functions and of C, and reads of constants.
#include "base/invariant.h"
#include "emit/emitter.h"
#include <string.h>

static const char *results_type(Emitter *emitter, const IrInstruction *instruction) {
  IrTypes types = {0};
  VEC_EACH (i, instruction->results)
    VEC_PUSH(emitter->arena, &types, instruction->results.items[i]->type);
  return emit_results_type(emitter, types);
}

const char *emit_call_of(Emitter *emitter, const IrFunction *callee, const char *arguments) {
  Text list = {.arena = emitter->arena};
  text_add(&list, arguments);
  if (emitter->program->is_debug) emit_debug_arguments(emitter, callee, &list);
  return arena_format(emitter->arena, "%s(%s)", emit_function_name(emitter, callee, 'f'),
                      text_string(&list));
}

void emit_receive(Emitter *emitter, const IrInstruction *instruction, const char *call) {
  IrValues results = instruction->results;
  if (results.count == 0) {
    emit_line_at(emitter, instruction->site, "%s;", call);
  } else if (results.count == 1) {
    emit_line_at(emitter, instruction->site, "%s = %s;", emit_result(emitter, instruction, 0),
                 call);
  } else {
    emit_line(emitter, "{");
    emitter->indent++;
    const char *all = emit_temporary(emitter, "all");
    emit_line_at(emitter, instruction->site, "%s %s = %s;", results_type(emitter, instruction), all,
                 call);
    VEC_EACH (i, results)
      emit_line(emitter, "%s = %s.r%u;", emit_result(emitter, instruction, i), all, i);
    emit_close(emitter);
  }
}

// The runtime's natives are declared under names of our own, so no header need agree with them.
static const char *declare_native(Emitter *emitter, const IrInstruction *native,
                                  const Text *types) {
  const char *symbol = native->text;
  if (!ir_is_runtime_native(native)) {
    bool is_builtin = strncmp(symbol, "__builtin_", strlen("__builtin_")) == 0;
    return is_builtin ? symbol : arena_format(emitter->arena, "__builtin_%s", symbol);
  }
  const char *name = arena_format(emitter->arena, "%s_native", symbol);
  if (emit_is_undeclared(emitter, name)) {
    text_format(&emitter->declarations, "extern %s %s(%s) __asm__(\"%s\");\n",
                results_type(emitter, native), name, types->length ? text_string(types) : "void",
                symbol);
  }
  return name;
}

static const char *native_call(Emitter *emitter, const IrInstruction *native) {
  Text types = {.arena = emitter->arena};
  Text arguments = {.arena = emitter->arena};
  VEC_EACH (i, native->operands) {
    IrType type = native->operands.items[i]->type;
    emit_list_item(&types, "%s", emit_type(type));
    emit_list_item(&arguments, "%s", emit_operand(emitter, native, i));
    bool is_array = type == IR_BUFFER || type == IR_ADDRESS;
    if (is_array) text_format(&arguments, " + %s", emit_operand(emitter, native, ++i));
  }
  return arena_format(emitter->arena, "%s(%s)", declare_native(emitter, native, &types),
                      text_string(&arguments));
}

static void emit_constant(Emitter *emitter, const IrInstruction *read) {
  const IrFunction *constant = read->callees.items[0];
  if (constant->is_lazy)
    emit_line_at(emitter, read->site, "%s();", emit_function_name(emitter, constant, 'i'));
  VEC_EACH (i, read->results) {
    emit_line(emitter, "%s = %s;", emit_result(emitter, read, i),
              emitter->constants[constant->id][i]);
  }
}

void emit_call(Emitter *emitter, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  if (op == IR_CONSTANT) {
    emit_constant(emitter, instruction);
  } else if (op == IR_FORK) {
    emit_fork(emitter, instruction);
  } else if (op == IR_FORK_WANTED) {
    emit_line(emitter, "%s = wy_fork_wanted();", emit_result(emitter, instruction, 0));
  } else if (op == IR_EXTERN) {
    emit_extern(emitter, instruction);
  } else if (op == IR_CALLBACK) {
    emit_line(emitter, "%s = (uint64_t)%s;", emit_result(emitter, instruction, 0),
              emit_entrance_name(emitter, instruction->c_function));
  } else if (op == IR_NATIVE) {
    emit_receive(emitter, instruction, native_call(emitter, instruction));
  } else if (op == IR_CALL) {
    const char *arguments = emit_values(emitter, instruction->operands);
    emit_receive(emitter, instruction,
                 emit_call_of(emitter, instruction->callees.items[0], arguments));
  } else {
    ASSERT(op == IR_RUNTIME, "every kind of call is emitted");
    const char *name = instruction->text;
    emit_receive(
        emitter, instruction,
        arena_format(emitter->arena, "%s(%s)", name, emit_values(emitter, instruction->operands)));
  }
}
