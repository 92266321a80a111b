// lower_extern.c: calls to C.
//
// An extern is compiled like any function, around one IR_EXTERN. What its arguments lend is the
// caller's business: that uses each lender again after the call, so a word of the stack holds it
// throughout, and it neither dies nor moves.
#include "check/foreign.h"
#include "ir/lower_foreign.h"
#include "ir/lower_message.h"
#include "ir/lower_place.h"
#include <string.h>

static void add_results(Lowerer *lowerer, IrInstruction *call, IrCLayout layout) {
  VEC_EACH (i, layout.leaves) ir_add_result(lowerer->ir, call, layout.leaves.items[i]);
}

static IrCFunction *describe(Lowerer *lowerer, Signature signature) {
  IrCFunction *described = ARENA_NEW(lowerer->arena, IrCFunction);
  described->symbol = lowerer->function->symbol;
  described->result = lower_c_layout(lowerer->lowering, signature.result);
  VEC_EACH (i, signature.parameters) {
    SignatureParameter parameter = signature.parameters.items[i];
    VEC_PUSH(lowerer->arena, &described->parameters,
             (IrCParameter){lower_c_layout(lowerer->lowering, parameter.type), parameter.is_inout});
  }
  return described;
}

IrValues lower_extern_body(Lowerer *lowerer) {
  const Function *function = lowerer->function;
  lower_leave_process(lowerer);
  IrValues operands = *ir_parameters(lowerer->builder.function);
  IrInstruction *call =
      ir_build(&lowerer->builder, IR_EXTERN, ir_values_slice(operands, 0, operands.count - 1));
  call->c_function =
      describe(lowerer, lower_signature(lowerer->lowering, function, lowerer->type_arguments));
  add_results(lowerer, call, call->c_function->result);
  IrValues result = ir_values_copy(lowerer->arena, call->results);
  VEC_EACH (i, function->parameters) {
    IrCParameter parameter = call->c_function->parameters.items[i];
    if (!parameter.is_inout) continue;
    uint32_t first_slot = lower_binding(lowerer, function->parameters.items[i].local)->first_slot;
    VEC_EACH (leaf, parameter.layout.leaves) {
      lowerer->slots.items[first_slot + leaf] =
          ir_add_result(lowerer->ir, call, parameter.layout.leaves.items[leaf]);
    }
  }
  return result;
}

typedef struct {
  Lending lending;
  IrValues value;   // the argument, or the array that it points into
  IrValue *offset;  // from the start of what is lent, in bytes
  IrValue *held;    // what must stay where it is
  IrLayout *layout; // of a lent array's buffer
  Loan *loan;
} Operand;

typedef struct {
  Lowerer *lowerer;
  Operand *operands; // by position
  VEC(Path) paths;
  VEC(Operand *) places; // one for each path
} Call;

static void add_place(Call *call, Operand *operand, const Expr *place) {
  lower_replay_use(call->lowerer, place);
  VEC_PUSH(call->lowerer->arena, &call->paths, lower_path(call->lowerer, place));
  VEC_PUSH(call->lowerer->arena, &call->places, operand);
}

// A literal needs no copy: its bytes are followed by a NUL already.
static IrValues terminated_text(Lowerer *lowerer, const LentArgument *lent) {
  const Expr *text = lent->lender;
  if (text->kind == EXPR_STRING && strlen(text->string.bytes) == text->string.length)
    return lower_string(lowerer, text->string.bytes, text->string.length + 1);
  IrValues value = lower_expr(lowerer, text);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  IrSite *outer = lowerer->builder.site;
  lower_move_to(lowerer, lent->call->span);
  value = lower_invoke_prelude(lowerer, "c_terminated", MONO_NO_TYPES, value, IR_NO_VALUES);
  lowerer->builder.site = outer;
  return value;
}

static void evaluate_owner(Lowerer *lowerer, Operand *operand, const LentArgument *lent) {
  IrValues owner = lower_expr(lowerer, lent->lender);
  if (!lower_is_live(lowerer)) return;
  const Callee *method = &lent->call->call.callee;
  IrSite *outer = lowerer->builder.site;
  lower_move_to(lowerer, lent->call->span);
  operand->held = owner.items[0];
  operand->value = lower_invoke(
      lowerer, method->function,
      mono_types(lowerer->mono, method->type_arguments, lowerer->type_arguments), owner);
  lowerer->builder.site = outer;
}

static MonoType *target_of(Lowerer *lowerer, const Expr *pointer) {
  return lower_type(lowerer, pointer->type)->arguments.items[0];
}

static IrValue *evaluate_offset(Lowerer *lowerer, ExprVec additions) {
  IrBuilder *builder = &lowerer->builder;
  IrValue *offset = lower_int(lowerer, 0);
  for (uint32_t i = 0; i < additions.count && lower_is_live(lowerer); i++) {
    const Expr *addition = additions.items[i];
    IrValue *count = lower_scalar(lowerer, VEC_LAST(addition->call.arguments).value);
    IrValue *size =
        lower_int(lowerer, lower_c_size(lowerer->lowering, target_of(lowerer, addition)));
    offset = ir_build_binary(builder, IR_ADD, offset,
                             ir_build_binary(builder, IR_MULTIPLY, count, size));
  }
  return offset;
}

static void evaluate(Call *call, const Argument *argument, bool is_callback) {
  Lowerer *lowerer = call->lowerer;
  Operand *operand = &call->operands[argument->position];
  LentArgument lent = foreign_lent_argument(lowerer->arena, argument->value);
  operand->lending = lent.lending;
  switch (lent.lending) {
  case LENDING_ELEMENTS: operand->value = lower_expr(lowerer, lent.lender); break;
  case LENDING_TEXT: operand->value = terminated_text(lowerer, &lent); break;
  case LENDING_OWNER: evaluate_owner(lowerer, operand, &lent); break;
  case LENDING_PLACE:
    operand->layout = mono_elements(lowerer->mono, target_of(lowerer, lent.call));
    add_place(call, operand, lent.lender);
    break;
  case LENDING_NONE:
    if (argument->is_inout) {
      add_place(call, operand, argument->value);
    } else {
      operand->value = is_callback ? lower_one(lowerer, lower_callback(lowerer, argument->value))
                                   : lower_expr(lowerer, argument->value);
    }
    return;
  }
  operand->offset = evaluate_offset(lowerer, lent.offsets);
}

static void evaluate_all(Call *call, const Expr *expr, MonoTypes type_arguments) {
  Lowerer *lowerer = call->lowerer;
  const Function *function = expr->call.callee.function;
  bool *is_given = ARENA_ARRAY(lowerer->arena, bool, function->parameters.count);
  for (uint32_t i = 0; i < expr->call.arguments.count && lower_is_live(lowerer); i++) {
    const Argument *argument = &expr->call.arguments.items[i];
    is_given[argument->position] = true;
    evaluate(call, argument,
             function->parameters.items[argument->position].local->type->kind == TYPE_FUNCTION);
  }
  MonoTypes outer = lowerer->type_arguments;
  lowerer->type_arguments = type_arguments;
  for (uint32_t i = 0; i < function->parameters.count && lower_is_live(lowerer); i++) {
    if (!is_given[i])
      call->operands[i].value = lower_expr(lowerer, function->parameters.items[i].default_value);
  }
  lowerer->type_arguments = outer;
}

static void open_places(Call *call) {
  Lowerer *lowerer = call->lowerer;
  Loan **loans = lower_open_loans(lowerer, call->paths.items, call->paths.count);
  VEC_EACH (i, call->places) {
    Operand *operand = call->places.items[i];
    operand->loan = loans[i];
    operand->value = ir_values_copy(lowerer->arena, loans[i]->value);
    if (operand->lending == LENDING_PLACE)
      operand->held = lower_unshare(lowerer, operand->layout, operand->value.items);
  }
}

static IrValues pass(Lowerer *lowerer, Operand *operand) {
  if (operand->lending == LENDING_NONE) return operand->value;
  IrValue *start = operand->value.items[0];
  if (operand->lending != LENDING_OWNER) {
    if (!operand->held) operand->held = operand->value.items[ARRAY_BUFFER];
    start = lower_runtime_value(lowerer, "wy_address_in", IR_U64,
                                IR_VALUES(operand->held, operand->value.items[ARRAY_OFFSET]));
  }
  IrValue *offset = ir_build_convert(&lowerer->builder, IR_U64, operand->offset);
  return lower_one(lowerer, ir_build_binary(&lowerer->builder, IR_ADD, start, offset));
}

IrValues lower_extern_call(Lowerer *lowerer, const Expr *expr) {
  const Function *function = expr->call.callee.function;
  MonoTypes type_arguments =
      mono_types(lowerer->mono, expr->call.callee.type_arguments, lowerer->type_arguments);
  Call call = {lowerer,
               .operands = ARENA_ARRAY(lowerer->arena, Operand, function->parameters.count)};
  evaluate_all(&call, expr, type_arguments);
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  open_places(&call);
  IrValues arguments = {0};
  VEC_EACH (i, function->parameters)
    ir_values_append(lowerer->arena, &arguments, pass(lowerer, &call.operands[i]));

  IrValues results = lower_invoke_directly(lowerer, function, type_arguments, arguments);
  IrValues result =
      lower_shift(&results, lower_leaf_count(lowerer, lower_type(lowerer, expr->type)));
  VEC_EACH (i, function->parameters) {
    IrValue *held = call.operands[i].held;
    if (held) lower_runtime_call(lowerer, "WY_KEEP_ALIVE", IR_VALUES(held));
  }
  VEC_EACH (i, function->parameters) {
    const Operand *operand = &call.operands[i];
    if (!operand->loan) continue;
    bool is_returned = operand->lending == LENDING_NONE;
    lower_close_loan(lowerer, operand->loan,
                     is_returned ? lower_shift(&results, operand->value.count) : operand->value);
  }
  return result;
}
