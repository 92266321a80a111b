// lower.c: lowers function bodies, starting from `main`, until nothing that they call is missing.
#include "ir/lower.h"
#include "ir/graph.h"
#include "ir/lower_foreign.h"
#include "ir/lower_message.h"
#include "ir/selectors.h"

Binding *lower_bind_parameter(Lowerer *lowerer, const Local *local, IrValues *incoming) {
  MonoType *type = lower_type(lowerer, local->type);
  Binding *binding =
      lower_bind(lowerer, local, lower_shift(incoming, lower_leaf_count(lowerer, type)));
  if (binding->variable) binding->variable->is_parameter = true;
  if (local->is_inout) lower_bind_window(lowerer, binding, type, incoming);
  return binding;
}

void lower_bind_window(Lowerer *lowerer, Binding *binding, MonoType *type, IrValues *incoming) {
  if (!mono_is(type, DECL_ARRAY)) return;
  binding->is_window = lower_shift(incoming, 1).items[0];
  binding->elements = mono_elements(lowerer->mono, type->arguments.items[0]);
}

IrValues lower_body(Lowerer *lowerer, const Expr *body, MonoType *result_type) {
  Exit exit = {lower_join(lowerer), NULL};
  lowerer->on_return = &exit;
  lowerer->result_type = result_type;
  lower_step(lowerer, body);
  lower_leave(lowerer, &exit, lower_as(lowerer, body, result_type));
  lowerer->on_return = NULL;
  return lower_finish_join(lowerer, &exit.join);
}

void lower_return(Lowerer *lowerer, IrValues result, LocalVec parameters) {
  if (!lower_is_live(lowerer)) return;
  result = ir_values_copy(lowerer->arena, result);
  VEC_EACH (i, parameters) {
    if (!parameters.items[i]->is_inout) continue;
    const Binding *binding = lower_binding(lowerer, parameters.items[i]);
    ir_values_append(lowerer->arena, &result, lower_binding_leaves(lowerer, binding));
  }
  ir_build(&lowerer->builder, IR_RETURN, result);
}

static void lower_written_body(Lowering *lowering, Instance instance) {
  const Function *function = instance.function;
  Lowerer lowerer = lower_begin(lowering, instance.target, instance.type_arguments);
  lowerer.function = function;
  lowerer.keeps_requires = lowering->options.proofs && !instance.is_for_proved_calls;
  bool is_extern = function->kind == FUNCTION_EXTERN;
  IrValues incoming = *ir_parameters(instance.target);
  LocalVec parameters = {0};
  VEC_EACH (i, function->parameters) {
    VEC_PUSH(lowering->arena, &parameters, function->parameters.items[i].local);
    if (is_extern && VEC_LAST(parameters)->type->kind == TYPE_FUNCTION) {
      lower_shift(&incoming, 1);
      lower_bind_unavailable(&lowerer, VEC_LAST(parameters));
    } else {
      lower_bind_parameter(&lowerer, VEC_LAST(parameters), &incoming);
    }
  }
  lower_function_entry(&lowerer);
  IrValues result =
      is_extern ? lower_extern_body(&lowerer)
                : lower_body(&lowerer, function->body, lower_type(&lowerer, function->result));
  lower_function_exit(&lowerer, result);
  lower_return(&lowerer, result, parameters);
}

static IrFunction *lower_entry(Lowering *lowering, const Function *main) {
  IrFunction *entry = ir_function_new(lowering->ir, "start", NULL);
  entry->keeps_signature = true;
  Lowerer lowerer = lower_begin(lowering, entry, MONO_NO_TYPES);
  lowerer.caller_blame =
      ir_site_value(lowering->ir, ir_site(lowering->ir, main->span, main->name, NULL));
  // With no site of its own, the entry would give `main` no frame to be inlined into.
  lower_instance(lowering, main, MONO_NO_TYPES)->is_noinline = true;
  IrValues result = lower_invoke(&lowerer, main, MONO_NO_TYPES, IR_NO_VALUES);
  MonoType *type = lower_type(&lowerer, main->result);
  if (mono_is_prelude(lowerer.mono, type, "Result")) {
    Join done = lower_join(&lowerer);
    IrValue *tag = lower_tag(&lowerer, type, result);
    lower_require(&lowerer, ir_build_convert(&lowerer.builder, IR_BOOL, tag), &done);
    lower_invoke_prelude(&lowerer, "report_failure", MONO_TYPES(type->arguments.items[1]),
                         lower_unpack(&lowerer, type, RESULT_ERR, result), IR_NO_VALUES);
    lower_arrive(&lowerer, &done, IR_NO_VALUES);
    lower_finish_join(&lowerer, &done);
  }
  ir_build(&lowerer.builder, IR_RETURN, IR_NO_VALUES);
  return entry;
}

static IrFunction *lower_test_entry(Lowering *lowering, FunctionVec tests) {
  IrFunction *entry = ir_function_new(lowering->ir, "start", NULL);
  entry->keeps_signature = true;
  Lowerer lowerer = lower_begin(lowering, entry, MONO_NO_TYPES);
  __int128 *numbers = ARENA_ARRAY(lowering->arena, __int128, tests.count);
  VEC_EACH (i, tests) numbers[i] = i;
  IrValue *chosen = lower_runtime_value(&lowerer, "wy_test_begin", IR_U32, IR_NO_VALUES);
  IrBlock **blocks = ir_build_switch(&lowerer.builder, chosen, numbers, tests.count);
  VEC_EACH (i, tests) {
    const Function *test = tests.items[i];
    lowerer.builder.block = blocks[i];
    lowerer.caller_blame =
        ir_site_value(lowering->ir, ir_site(lowering->ir, test->span, test->name, NULL));
    lower_instance(lowering, test, MONO_NO_TYPES)->is_noinline = true;
    lower_invoke(&lowerer, test, MONO_NO_TYPES, IR_NO_VALUES);
    ir_build(&lowerer.builder, IR_RETURN, IR_NO_VALUES);
  }
  lowerer.builder.block = blocks[tests.count];
  ir_build(&lowerer.builder, IR_UNREACHABLE, IR_NO_VALUES);
  return entry;
}

// What an `@inplace` function allocates may depend on its types and its closures, and such a one is
// checked where it is used.
static bool is_checked_alone(const Function *function) {
  VEC_EACH (i, function->parameters) {
    if (function->parameters.items[i].local->type->kind == TYPE_FUNCTION) return false;
  }
  return function->is_inplace && function->body && function->type_parameter_count == 0;
}

static void report_too_large(Lowering *lowering, const Function *function) {
  const TypeDecl *decl = lowering->mono.too_large->decl;
  Diag *diag = diag_error(lowering->diags, DIAG_LIMIT,
                          decl && !decl->span.source->is_std ? decl->span : function->span,
                          "a value of this type has more than %d parts", MONO_LEAF_LIMIT);
  diag_hint(diag, "keep its larger fields in an `Array` or a class");
}

static bool lower_pending(Lowering *lowering) {
  do {
    while (lowering->pending.count) {
      Instance instance = lowering->pending.items[--lowering->pending.count];
      (lower_is_written(instance.function) ? lower_written_body : lower_derived_body)(lowering,
                                                                                      instance);
      if (lowering->mono.too_large) {
        report_too_large(lowering, instance.function);
        return false;
      }
    }
  } while (lower_complete_dispatchers(lowering) || lower_complete_actors(lowering));
  return true;
}

IrProgram *lower_program(Arena *arena, Diags *diags, const Program *program, LowerOptions options) {
  IrProgram *ir = ir_program_new(arena);
  Lowering lowering = {
      .arena = arena,
      .diags = diags,
      .ir = ir,
      .mono = {.ir = ir, .program = program, .ignores_trace_kinds = options.ignores_trace_kinds},
      .options = options};
  ir->locates_by_offsets = options.replayed_uses;
  ir->is_library = options.is_library;
  ir->is_for_tests = options.is_for_tests;
  ir->is_debug = options.is_debug;
  ir->has_proofs = options.proofs;
  ir->fault = options.fault;
  if (options.is_library) {
    lower_exports(&lowering);
  } else if (options.is_for_tests) {
    if (program->tests.count) ir->entry = lower_test_entry(&lowering, program->tests);
  } else if (program->main) {
    ir->entry = lower_entry(&lowering, program->main);
  }
  VEC_EACH (i, program->functions) {
    const Function *function = program->functions.items[i];
    if (is_checked_alone(function)) {
      VEC_PUSH(arena, &ir->checked, lower_proved_instance(&lowering, function, MONO_NO_TYPES));
    }
  }
  if (!lower_pending(&lowering)) return ir;
  if (options.is_debug) ir->mono = arena_copy(arena, &lowering.mono, sizeof lowering.mono);
  selectors_paint(ir);
  VEC_EACH (i, ir->functions) ir_refresh(ir, ir->functions.items[i]);
  return ir;
}
