// foreign.c: calls to C, and the functions through which C calls in.
//
// A C function is declared under a name of ours, with its symbol as an `asm` label, so that neither
// a header nor the C compiler's own idea of it need agree. Types are spelled by their layouts, and
// so are passed as C's own would be.
#include "emit/emitter.h"
#include <string.h>

static bool is_struct(const IrCLayout *layout) { return layout->leaves.count > 1; }

// Nested structs are flattened, and an alignment that fits the offset stands for their padding.
static const char *type_of(Emitter *emitter, const IrCLayout *layout) {
  if (!is_struct(layout)) return emit_results_type(emitter, layout->leaves);
  Text members = {.arena = emitter->arena};
  VEC_EACH (i, layout->leaves) {
    uint32_t bits = layout->offsets[i] | layout->alignment;
    text_format(&members, " _Alignas(%u) %s m%u;", bits & -bits, emit_type(layout->leaves.items[i]),
                i);
  }
  char *name = table_get(&emitter->declared, members.bytes, members.length);
  if (name) return name;
  name = arena_format(emitter->arena, "record_t%u", emitter->declared.count);
  table_put(emitter->arena, &emitter->declared, members.bytes, members.length, name);
  text_format(&emitter->declarations, "typedef struct {%s } %s;\n", text_string(&members), name);
  return name;
}

static const char *leaf_of(Emitter *emitter, const IrCLayout *layout, const char *variable,
                           uint32_t leaf) {
  return is_struct(layout) ? arena_format(emitter->arena, "%s.m%u", variable, leaf) : variable;
}

static const char *argument_name(Emitter *emitter, uint32_t position) {
  return arena_format(emitter->arena, "argument%u", position);
}

// The same for all the instances of an extern, and different for each entrance.
static const char *name_of(Emitter *emitter, const void *key, size_t size, bool *is_new) {
  char *name = table_get(&emitter->declared, key, size);
  *is_new = !name;
  if (name) return name;
  name = arena_format(emitter->arena, "wy_c%u", emitter->declared.count);
  table_put(emitter->arena, &emitter->declared, key, size, name);
  return name;
}

// On x86-64 a `...` changes only what a variadic function needs to hear: that there may be floats.
static const char *declare_extern(Emitter *emitter, const IrCFunction *function) {
  Text types = {.arena = emitter->arena};
  VEC_EACH (i, function->parameters) {
    const IrCParameter *parameter = &function->parameters.items[i];
    emit_list_item(&types, "%s%s", type_of(emitter, &parameter->layout),
                   parameter->is_inout ? " *" : "");
  }
  emit_list_item(&types, "%s", types.length ? "..." : "void");
  const char *result = type_of(emitter, &function->result);
  const char *rest =
      arena_format(emitter->arena, "(%s) __asm__(\"%s\")", text_string(&types), function->symbol);
  const char *key = arena_format(emitter->arena, "%s%s", result, rest);
  bool is_new = false;
  const char *name = name_of(emitter, key, strlen(key), &is_new);
  if (is_new) text_format(&emitter->declarations, "extern %s %s%s;\n", result, name, rest);
  return name;
}

// Gives the list of arguments.
static const char *gather_arguments(Emitter *emitter, const IrInstruction *call) {
  Text arguments = {.arena = emitter->arena};
  IrValue **next = call->operands.items;
  VEC_EACH (i, call->c_function->parameters) {
    const IrCParameter *parameter = &call->c_function->parameters.items[i];
    IrValues leaves = {next, parameter->layout.leaves.count, 0};
    next += leaves.count;
    emit_line(emitter, is_struct(&parameter->layout) ? "%s %s = {%s};" : "%s %s = %s;",
              type_of(emitter, &parameter->layout), argument_name(emitter, i),
              emit_values(emitter, leaves));
    emit_list_item(&arguments, "%s%s", parameter->is_inout ? "&" : "", argument_name(emitter, i));
  }
  return text_string(&arguments);
}

static void scatter(Emitter *emitter, const IrCLayout *layout, const char *variable,
                    IrValue ***results) {
  VEC_EACH (i, layout->leaves) {
    emit_line(emitter, "%s = %s;", emit_value(emitter, *(*results)++),
              leaf_of(emitter, layout, variable, i));
  }
}

void emit_extern(Emitter *emitter, const IrInstruction *call) {
  const IrCFunction *function = call->c_function;
  const IrCLayout *result = &function->result;
  emit_line(emitter, "{");
  emitter->indent++;
  const char *arguments = gather_arguments(emitter, call);
  const char *receiver = result->leaves.count
                             ? arena_format(emitter->arena, "%s given = ", type_of(emitter, result))
                             : "";
  emit_line(emitter, "wy_enter_c();");
  emit_line_at(emitter, call->site, "%s%s(%s);", receiver, declare_extern(emitter, function),
               arguments);
  emit_line(emitter, "wy_leave_c();");
  IrValue **results = call->results.items;
  scatter(emitter, result, "given", &results);
  VEC_EACH (i, function->parameters) {
    const IrCParameter *parameter = &function->parameters.items[i];
    if (parameter->is_inout)
      scatter(emitter, &parameter->layout, argument_name(emitter, i), &results);
  }
  emit_close(emitter);
}

const char *emit_entrance_name(Emitter *emitter, const IrCFunction *signature) {
  return name_of(emitter, (const void *)&signature, sizeof(void *), &(bool){false});
}

// The runtime is given a frame with the arguments and room for the result, and this to run on it.
static void emit_runner(Emitter *emitter, const IrCFunction *signature, const IrFunction *handler) {
  const char *name = emit_entrance_name(emitter, signature);
  const IrCLayout *result = &signature->result;
  Text leaves = {.arena = emitter->arena};
  emit_open(emitter, "struct %s_frame", name);
  VEC_EACH (i, signature->parameters) {
    const IrCLayout *layout = &signature->parameters.items[i].layout;
    emit_line(emitter, "%s %s;", type_of(emitter, layout), argument_name(emitter, i));
    VEC_EACH (leaf, layout->leaves)
      emit_list_item(&leaves, "frame->%s",
                     leaf_of(emitter, layout, argument_name(emitter, i), leaf));
  }
  emit_line(emitter, "%s result;", result->leaves.count ? type_of(emitter, result) : "char");
  emitter->indent--;
  emit_line(emitter, "};\n");

  emit_open(emitter, "static void %s_run(void *data)", name);
  emit_line(emitter, "struct %s_frame *frame = data;", name);
  emit_line(emitter, "(void)frame;");
  const char *call = arena_format(emitter->arena, "%s(%s)",
                                  emit_function_name(emitter, handler, 'f'), text_string(&leaves));
  if (is_struct(result)) {
    emit_line(emitter, "%s all = %s;", emit_results_type(emitter, result->leaves), call);
    VEC_EACH (i, result->leaves) emit_line(emitter, "frame->result.m%u = all.r%u;", i, i);
  } else {
    emit_line(emitter, "%s%s;", result->leaves.count ? "frame->result = " : "", call);
  }
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

void emit_entrance(Emitter *emitter, const IrProgram *program, const IrEntrance *entrance) {
  const IrCFunction *signature = &entrance->signature;
  const char *name = emit_entrance_name(emitter, signature);
  emit_runner(emitter, signature, program->handlers.items[entrance->handler]);
  Text parameters = {.arena = emitter->arena};
  Text arguments = {.arena = emitter->arena};
  VEC_EACH (i, signature->parameters) {
    const char *argument = argument_name(emitter, i);
    emit_list_item(&parameters, "%s %s", type_of(emitter, &signature->parameters.items[i].layout),
                   argument);
    emit_list_item(&arguments, ".%s = %s", argument, argument);
  }
  const char *head = arena_format(emitter->arena, "%s %s(%s)", type_of(emitter, &signature->result),
                                  name, parameters.length ? text_string(&parameters) : "void");
  const char *symbol = emit_string(emitter, signature->symbol);
  if (entrance->is_export) {
    text_format(&emitter->declarations, "WY_EXPORT %s __asm__(%s);\n", head, symbol);
  } else {
    text_format(&emitter->declarations, "static __attribute__((unused)) %s;\n", head);
  }
  emit_open(emitter, "%s", head);
  emit_line(emitter, "struct %s_frame frame = {%s};", name,
            arguments.length ? text_string(&arguments) : "0");
  emit_line(emitter, "%s%s, %s_run, &frame);",
            entrance->is_export ? "wy_call_in(&wy_the_program, " : "wy_call_back(", symbol, name);
  if (signature->result.leaves.count) emit_line(emitter, "return frame.result;");
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

static void note_symbol(Emitter *emitter, const char *symbol) {
  table_put(emitter->arena, &emitter->symbols, symbol, strlen(symbol), emitter);
}

void emit_note_symbols(Emitter *emitter, const IrProgram *program, IrFunctions functions) {
  VEC_EACH (i, program->entrances) {
    const IrEntrance *entrance = program->entrances.items[i];
    if (entrance->is_export) note_symbol(emitter, entrance->signature.symbol);
  }
  VEC_EACH (i, functions) {
    IR_EACH_INSTRUCTION (call, functions.items[i]) {
      if (call->op == IR_EXTERN) note_symbol(emitter, call->c_function->symbol);
    }
  }
}
