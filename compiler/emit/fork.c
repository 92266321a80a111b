// fork.c: a fork that is offered to other threads.
// It is a C function of its own, so that its tasks do not enlarge the frames of plain recursion.
#include "emit/emitter.h"

// A frame type for one branch, and the function that runs it.
static void declare_task(Emitter *emitter, const IrFunction *branch) {
  const char *frame = emit_function_name(emitter, branch, 't');
  if (!emit_is_undeclared(emitter, frame)) return;
  Text arguments = {.arena = emitter->arena};
  emit_open(emitter, "typedef struct");
  emit_line(emitter, "wy_task task;");
  if (emitter->is_profiled) emit_line(emitter, "uint32_t line;");
  VEC_EACH (i, *ir_parameters(branch)) {
    emit_line(emitter, "%s a%u;", emit_type(ir_parameters(branch)->items[i]->type), i);
    emit_list_item(&arguments, "frame->a%u", i);
  }
  if (branch->results.count)
    emit_line(emitter, "%s result;", emit_results_type(emitter, branch->results));
  emitter->indent--;
  emit_line(emitter, "} %s;\n", frame);
  emit_open(emitter, "static void %s(wy_task *task)", emit_function_name(emitter, branch, 'r'));
  emit_line(emitter, "%s *frame = (%s *)task;", frame, frame);
  emit_profile_begin(emitter);
  if (emitter->is_profiled) emit_line(emitter, "wy_profile_line = frame->line;");
  emit_line(emitter, "%s%s;", branch->results.count ? "frame->result = " : "",
            emit_call_of(emitter, branch, text_string(&arguments)));
  emit_profile_after(emitter, NULL);
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

static void emit_tasks(Emitter *emitter, const IrInstruction *fork, const char *type) {
  Text tasks = {.arena = emitter->arena};
  Text results = {.arena = emitter->arena};
  uint32_t next = 0;
  VEC_EACH (b, fork->callees) {
    const IrFunction *branch = fork->callees.items[b];
    Text fields = {.arena = emitter->arena};
    emit_list_item(&fields, ".task.run = %s", emit_function_name(emitter, branch, 'r'));
    if (emitter->is_profiled) emit_list_item(&fields, ".line = wy_profile_line");
    VEC_EACH (i, *ir_parameters(branch)) emit_list_item(&fields, ".a%u = a%u", i, next++);
    emit_line(emitter, "%s branch%u = {%s};", emit_function_name(emitter, branch, 't'), b,
              text_string(&fields));
    emit_list_item(&tasks, "&branch%u.task", b);
    VEC_EACH (i, branch->results) {
      emit_list_item(&results, "branch%u.result", b);
      if (branch->results.count > 1) text_format(&results, ".r%u", i);
    }
  }
  emit_line(emitter, "wy_fork((wy_task *const[]){%s}, %u);", text_string(&tasks),
            fork->callees.count);
  if (results.length) emit_line(emitter, "return (%s){%s};", type, text_string(&results));
}

static void declare_fork(Emitter *emitter, const IrInstruction *fork, const char *name) {
  IrTypes results = {0};
  VEC_EACH (i, fork->results) VEC_PUSH(emitter->arena, &results, fork->results.items[i]->type);
  const char *type = emit_results_type(emitter, results);
  VEC_EACH (i, fork->callees) declare_task(emitter, fork->callees.items[i]);
  Text parameters = {.arena = emitter->arena};
  VEC_EACH (i, fork->operands)
    emit_list_item(&parameters, "%s a%u", emit_type(fork->operands.items[i]->type), i);
  emit_open(emitter, "static WY_NOINLINE %s %s(%s)", type, name,
            parameters.length ? text_string(&parameters) : "void");
  emit_tasks(emitter, fork, type);
  emit_close(emitter);
  text_add(emitter->out, "\n");
}

void emit_fork(Emitter *emitter, const IrInstruction *fork) {
  Text name = {.arena = emitter->arena};
  text_add(&name, "fork");
  VEC_EACH (i, fork->callees) text_format(&name, "_b%u", fork->callees.items[i]->id);
  if (emit_is_undeclared(emitter, text_string(&name))) {
    uint32_t indent = emitter->indent;
    Text *out = emitter->out;
    const IrFunction *function = emitter->source_function;
    emitter->source_function = NULL;
    emitter->out = &emitter->helpers;
    emitter->indent = 0;
    declare_fork(emitter, fork, text_string(&name));
    emitter->source_function = function;
    emitter->out = out;
    emitter->indent = indent;
  }
  emit_receive(emitter, fork,
               arena_format(emitter->arena, "%s(%s)", text_string(&name),
                            emit_values(emitter, fork->operands)));
}
