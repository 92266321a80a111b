// constant_parameters.c: finds the parameters that only ever receive one constant.
#include "ir/graph.h"
#include "passes/signatures.h"

// For each parameter of each function: null while nothing has been passed, then the constant, or
// the parameter itself once it varies.
typedef IrValue ***Received;

static IrValue *passed_value(Received received, const IrFunction *caller, IrValue *argument) {
  bool is_parameter = ir_is_variable(argument) && !argument->definer && argument->block->id == 0;
  return is_parameter ? received[caller->id][argument->id] : argument;
}

// A site is no constant, since inlining rewrites those that it finds in a body.
static bool receive(IrValue **known, IrValue *parameter, IrValue *passed) {
  if (!passed || *known == passed || *known == parameter) return false;
  bool varies = *known || ir_is_variable(passed) || passed->kind == VALUE_SITE;
  *known = varies ? parameter : passed;
  return true;
}

static bool pass_arguments(Received received, const IrFunction *caller, const IrInstruction *call) {
  bool changed = false;
  IrValue **argument = call->operands.items;
  VEC_EACH (c, call->callees) {
    const IrFunction *callee = call->callees.items[c];
    IrValues parameters = *ir_parameters(callee);
    VEC_EACH (i, parameters) {
      IrValue *passed = passed_value(received, caller, *argument++);
      changed |= receive(&received[callee->id][i], parameters.items[i], passed);
    }
  }
  return changed;
}

void signatures_spread_constants(IrProgram *program) {
  Arena *scratch = arena_new();
  IrFunctions functions = ir_reachable(scratch, program);
  Received received = ARENA_ARRAY(scratch, IrValue **, program->functions.count);
  VEC_EACH (f, functions) {
    const IrFunction *function = functions.items[f];
    IrValues parameters = *ir_parameters(function);
    received[function->id] = ARENA_ARRAY(scratch, IrValue *, parameters.count);
    for (uint32_t i = 0; function->keeps_signature && i < parameters.count; i++) {
      received[function->id][i] = parameters.items[i];
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t f = functions.count; f-- > 0;) {
      const IrFunction *caller = functions.items[f];
      IR_EACH_INSTRUCTION (call, caller) changed |= pass_arguments(received, caller, call);
    }
  }
  VEC_EACH (f, functions) {
    IrValues parameters = *ir_parameters(functions.items[f]);
    IrValue **known = received[functions.items[f]->id];
    VEC_EACH (i, parameters) {
      if (known[i] != parameters.items[i]) parameters.items[i]->replacement = known[i];
    }
    ir_refresh(program, functions.items[f]);
    VEC_EACH (i, parameters) parameters.items[i]->replacement = NULL;
  }
  arena_free(scratch);
}
