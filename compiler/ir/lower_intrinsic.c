// lower_intrinsic.c: the functions of the prelude that the compiler supplies, and calls to C.
#include "check/foreign.h"
#include "ir/lower_foreign.h"
#include "ir/lower_message.h"
#include "ir/lower_place.h"
#include "withy_runtime.h"
#include <string.h>

typedef struct {
  Lowerer *lowerer;
  IrBuilder *builder;
  MonoType **types;
  IrValues arguments; // after an `inout` array has been taken off the front
  IrOp op;
  // Of an intrinsic whose first parameter is an `inout` array.
  IrValue *array[ARRAY_LEAVES];
  IrValue *is_window;
  IrLayout *elements;
} Call;

static IrValues raise_panic(Call *call) {
  VEC_PUSH(call->lowerer->arena, &call->arguments, lower_blame(call->lowerer));
  ir_build(call->builder, IR_PANIC, call->arguments);
  return IR_NO_VALUES;
}

static IrValues append_shown(Call *call) {
  IrValues out = lower_shift(&call->arguments, ARRAY_LEAVES);
  return lower_append_shown(call->lowerer, call->types[0], out, call->arguments);
}

static IrValues append_rendered(Call *call) {
  IrValues out = lower_shift(&call->arguments, ARRAY_LEAVES);
  return lower_invoke_trait(call->lowerer, "Render", MONO_TYPES(call->types[0]), call->arguments,
                            out);
}

static IrValues array_len(Call *call) { return ir_values_slice(call->arguments, ARRAY_LENGTH, 1); }

static IrValues array_get(Call *call) {
  return lower_element(call->lowerer, call->types[0], call->arguments, VEC_LAST(call->arguments));
}

static IrValues array_blank(Call *call) {
  Lowerer *lowerer = call->lowerer;
  IrValue *length = call->arguments.items[0];
  IrInstruction *made =
      ir_build_on(call->builder, IR_BUFFER_NEW, mono_elements(lowerer->mono, call->types[0]), 0,
                  IR_VALUES(length, lower_bool(lowerer, true), lower_blame(lowerer)));
  IrValue *buffer = ir_add_result(lowerer->ir, made, IR_BUFFER);
  return ir_values_copy(lowerer->arena,
                        IR_VALUES(buffer, lower_int(lowerer, WY_BUFFER_DATA), length));
}

static IrValue *reserve(Call *call, IrValue *extra) {
  Lowerer *lowerer = call->lowerer;
  IrInstruction *reserved = ir_build_on(call->builder, IR_RESERVE, call->elements, 0,
                                        (IrValues){call->array, ARRAY_LEAVES, 0});
  ir_values_append(lowerer->arena, &reserved->operands, IR_VALUES(extra, lower_blame(lowerer)));
  call->array[ARRAY_BUFFER] = ir_add_result(lowerer->ir, reserved, IR_BUFFER);
  call->array[ARRAY_OFFSET] = ir_add_result(lowerer->ir, reserved, IR_I64);
  return ir_build_value(call->builder, IR_WRITABLE, IR_ADDRESS,
                        IR_VALUES(call->array[ARRAY_BUFFER]));
}

static IrValue *unshare(Call *call) {
  return lower_unshare(call->lowerer, call->elements, call->array);
}

static void put(Call *call, IrValue *address, IrValue *index, IrValues item) {
  IrValues slot = IR_VALUES(address, call->array[ARRAY_OFFSET], index);
  VEC_EACH (i, item) ir_build_store(call->builder, call->elements, slot, i, item.items[i]);
}

static IrValues take(Call *call, IrValue *address, IrValue *index) {
  IrValues slot = IR_VALUES(address, call->array[ARRAY_OFFSET], index);
  return ir_build_reads(call->builder, IR_TAKE, call->elements, slot, 0,
                        call->elements->leaves.count);
}

static void add_to_length(Call *call, IrValue *change) {
  call->array[ARRAY_LENGTH] =
      ir_build_binary(call->builder, IR_ADD, call->array[ARRAY_LENGTH], change);
}

static IrValue *is_zero(Call *call, IrValue *value) {
  return ir_build_binary(call->builder, IR_EQUAL, value, lower_int(call->lowerer, 0));
}

// A window must stay where it is, so it is given no more room.
static IrValues array_reserve(Call *call) {
  IrValue *is_whole =
      ir_build_convert(call->builder, IR_I64, ir_build_not(call->builder, call->is_window));
  reserve(call, ir_build_binary(call->builder, IR_MULTIPLY, call->arguments.items[0], is_whole));
  return IR_NO_VALUES;
}

static IrValues array_push(Call *call) {
  IrValue *one = lower_int(call->lowerer, 1);
  lower_check_resize(call->lowerer, call->is_window, is_zero(call, one));
  put(call, reserve(call, one), call->array[ARRAY_LENGTH], call->arguments);
  add_to_length(call, one);
  return IR_NO_VALUES;
}

static IrValues array_append(Call *call) {
  IrValue **more = call->arguments.items;
  lower_check_resize(call->lowerer, call->is_window, is_zero(call, more[ARRAY_LENGTH]));
  IrValue *address = reserve(call, more[ARRAY_LENGTH]);
  IrValue *end = lower_element_offset(call->lowerer, call->elements, call->array[ARRAY_OFFSET],
                                      call->array[ARRAY_LENGTH]);
  ir_build_on(call->builder, IR_COPY, call->elements, 0,
              IR_VALUES(address, end, more[ARRAY_BUFFER], more[ARRAY_OFFSET], more[ARRAY_LENGTH]));
  add_to_length(call, more[ARRAY_LENGTH]);
  return IR_NO_VALUES;
}

static IrValues array_take(Call *call) {
  IrValue *index = call->arguments.items[0];
  if (!ir_layout_has_references(call->elements)) {
    return lower_element(call->lowerer, call->types[0], (IrValues){call->array, ARRAY_LEAVES, 0},
                         index);
  }
  IrValue *address = unshare(call);
  IrValues item = take(call, address, index);
  put(call, address, index, lower_zeros(call->lowerer, call->types[0]));
  return item;
}

static IrValues array_put(Call *call) {
  IrValue *index = lower_shift(&call->arguments, 1).items[0];
  put(call, unshare(call), index, call->arguments);
  return IR_NO_VALUES;
}

static IrValues array_pop(Call *call) {
  IrValue *change = lower_int(call->lowerer, -1);
  lower_check_resize(call->lowerer, call->is_window, is_zero(call, change));
  IrValue *last = ir_build_binary(call->builder, IR_ADD, call->array[ARRAY_LENGTH], change);
  call->arguments = lower_one(call->lowerer, last);
  IrValues item = array_take(call);
  call->array[ARRAY_LENGTH] = last;
  return item;
}

static IrValues array_truncate(Call *call) {
  IrValue *length = call->arguments.items[0];
  IrValue *removed = ir_build_binary(call->builder, IR_SUBTRACT, call->array[ARRAY_LENGTH], length);
  lower_check_resize(call->lowerer, call->is_window, is_zero(call, removed));
  if (ir_layout_has_references(call->elements)) {
    IrValue *end =
        lower_element_offset(call->lowerer, call->elements, call->array[ARRAY_OFFSET], length);
    IrInstruction *trim = ir_build_on(call->builder, IR_TRIM, call->elements, 0,
                                      IR_VALUES(call->array[ARRAY_BUFFER], end, removed));
    call->array[ARRAY_BUFFER] = ir_add_result(call->lowerer->ir, trim, IR_BUFFER);
  }
  call->array[ARRAY_LENGTH] = length;
  return IR_NO_VALUES;
}

static IrValues array_swap(Call *call) {
  IrValue **indexes = call->arguments.items;
  lower_check_index(call->lowerer, indexes[0], call->array[ARRAY_LENGTH]);
  lower_check_index(call->lowerer, indexes[1], call->array[ARRAY_LENGTH]);
  IrValue *address = unshare(call);
  IrValues first = take(call, address, indexes[0]);
  IrValues second = take(call, address, indexes[1]);
  put(call, address, indexes[0], second);
  put(call, address, indexes[1], first);
  return IR_NO_VALUES;
}

static IrValues array_rotate(Call *call) {
  IrValue *address = unshare(call);
  ir_build_on(call->builder, IR_ROTATE, call->elements, 0,
              IR_VALUES(address, call->array[ARRAY_OFFSET], call->arguments.items[0],
                        call->arguments.items[1]));
  return IR_NO_VALUES;
}

static IrType first_leaf(Call *call) {
  return mono_shape(call->lowerer->mono, call->types[0])->leaves.items[0];
}

static IrValues cast(Call *call) {
  return lower_one(call->lowerer,
                   ir_build_value(call->builder, call->op, first_leaf(call), call->arguments));
}

static IrValues overflows(Call *call) {
  IrValue **operands = call->arguments.items;
  return lower_one(call->lowerer,
                   ir_build_binary(call->builder, call->op, operands[0], operands[1]));
}

static IrValues bit_width(Call *call) {
  return lower_one(call->lowerer,
                   lower_int(call->lowerer, (int64_t)8 * ir_type_size(first_leaf(call))));
}

static IrValues is_signed(Call *call) {
  IrType leaf = first_leaf(call);
  return lower_one(call->lowerer,
                   lower_bool(call->lowerer, ir_is_signed(leaf) || ir_is_float(leaf)));
}

static IrValues opaque(Call *call) {
  IrValues hidden = {0};
  VEC_EACH (i, call->arguments) {
    IrValue *leaf = call->arguments.items[i];
    VEC_PUSH(call->lowerer->arena, &hidden,
             ir_build_value(call->builder, IR_OPAQUE, leaf->type, IR_VALUES(leaf)));
  }
  return hidden;
}

static IrValues type_id(Call *call) {
  return lower_one(call->lowerer, lower_int(call->lowerer, call->types[0]->id));
}

static IrValues is_sendable(Call *call) {
  bool answer = mono_is_sendable(call->lowerer->mono, call->types[0]);
  return lower_one(call->lowerer, lower_bool(call->lowerer, answer));
}

static IrValues transmute(Call *call) {
  if (call->types[0] == call->types[1]) return call->arguments;
  lower_check(call->lowerer, lower_bool(call->lowerer, false), "the types differ");
  return lower_zeros(call->lowerer, call->types[0]);
}

static IrValues downcast_object(Call *call) {
  Lowerer *lowerer = call->lowerer;
  MonoType *option = mono_named(lowerer->mono, mono_prelude_decl(lowerer->mono, "Option"),
                                MONO_TYPES(call->types[0]));
  IrLayout *layout = lower_box_layout(lowerer->lowering, call->types[0]);
  Join done = lower_join(lowerer);
  Join other = lower_join(lowerer);
  IrValue *kind = ir_build_value(call->builder, IR_TAG, IR_U32, call->arguments);
  IrValue *wanted = ir_integer(lowerer->ir, IR_U32, layout->kind);
  lower_require(lowerer, ir_build_binary(call->builder, IR_EQUAL, kind, wanted), &other);
  IrValues held =
      ir_build_reads(call->builder, IR_LOAD, layout, call->arguments, 0, layout->leaves.count);
  lower_arrive(lowerer, &done, lower_pack(lowerer, option, OPTION_SOME, held));
  lower_finish_join(lowerer, &other);
  lower_arrive(lowerer, &done, lower_pack(lowerer, option, OPTION_NONE, IR_NO_VALUES));
  return lower_finish_join(lowerer, &done);
}

static IrValues identity_of(Call *call) {
  return lower_one(call->lowerer,
                   lower_runtime_value(call->lowerer, "wy_identity", IR_I64, call->arguments));
}

static IrValues as_tags(Call *call) {
  return lower_as_tags(call->lowerer, call->types[1], call->types[0], call->arguments);
}

static IrValues promise_keep(Call *call) {
  IrValue *resolver = lower_shift(&call->arguments, 1).items[0];
  return lower_one(call->lowerer,
                   lower_keep_promise(call->lowerer, call->types[0], resolver, call->arguments));
}

static IrValues promise_read(Call *call) {
  return lower_read_promise(call->lowerer, call->types[0], call->arguments.items[0]);
}

static IrValues layout_size(Call *call) {
  uint32_t size = lower_c_size(call->lowerer->lowering, call->types[0]);
  return lower_one(call->lowerer, lower_int(call->lowerer, size));
}

static IrValues layout_is_scalar(Call *call) {
  bool answer = mono_is(call->types[0], DECL_SCALAR) || foreign_is_pointer(call->types[0]->decl);
  return lower_one(call->lowerer, lower_bool(call->lowerer, answer));
}

static IrValues memory_read(Call *call) {
  return lower_read_memory(call->lowerer, call->types[0], call->arguments.items[0]);
}

static IrValues memory_write(Call *call) {
  IrValue *address = lower_shift(&call->arguments, 1).items[0];
  lower_write_memory(call->lowerer, call->types[0], address, call->arguments);
  return IR_NO_VALUES;
}

typedef struct {
  const char *name;
  IrValues (*lower)(Call *call);
  bool changes_array;
  IrOp op;
} Intrinsic;

static const Intrinsic INTRINSICS[] = {
    {.name = "raise", .lower = raise_panic},
    {.name = "append_shown", .lower = append_shown},
    {.name = "append_rendered", .lower = append_rendered},
    {.name = "array_len", .lower = array_len},
    {.name = "array_get", .lower = array_get},
    {.name = "array_blank", .lower = array_blank},
    {.name = "array_reserve", .lower = array_reserve, .changes_array = true},
    {.name = "array_push", .lower = array_push, .changes_array = true},
    {.name = "array_append", .lower = array_append, .changes_array = true},
    {.name = "array_pop", .lower = array_pop, .changes_array = true},
    {.name = "array_truncate", .lower = array_truncate, .changes_array = true},
    {.name = "array_swap", .lower = array_swap, .changes_array = true},
    {.name = "array_rotate", .lower = array_rotate, .changes_array = true},
    {.name = "array_take", .lower = array_take, .changes_array = true},
    {.name = "array_put", .lower = array_put, .changes_array = true},
    {.name = "wrap", .lower = cast, .op = IR_CONVERT},
    {.name = "reinterpret", .lower = cast, .op = IR_REINTERPRET},
    {.name = "add_overflows", .lower = overflows, .op = IR_ADD_OVERFLOWS},
    {.name = "sub_overflows", .lower = overflows, .op = IR_SUBTRACT_OVERFLOWS},
    {.name = "mul_overflows", .lower = overflows, .op = IR_MULTIPLY_OVERFLOWS},
    {.name = "bit_width", .lower = bit_width},
    {.name = "is_signed", .lower = is_signed},
    {.name = "opaque", .lower = opaque},
    {.name = "layout_size", .lower = layout_size},
    {.name = "layout_is_scalar", .lower = layout_is_scalar},
    {.name = "memory_read", .lower = memory_read},
    {.name = "memory_write", .lower = memory_write},
    {.name = "type_id", .lower = type_id},
    {.name = "is_sendable", .lower = is_sendable},
    {.name = "transmute", .lower = transmute},
    {.name = "downcast_object", .lower = downcast_object},
    {.name = "identity_of", .lower = identity_of},
    {.name = "as_tags", .lower = as_tags},
    {.name = "promise_keep", .lower = promise_keep},
    {.name = "promise_read", .lower = promise_read},
};

static const Intrinsic *find_intrinsic(const char *name) {
  for (size_t i = 0; i < sizeof INTRINSICS / sizeof *INTRINSICS; i++) {
    if (strcmp(INTRINSICS[i].name, name) == 0) return &INTRINSICS[i];
  }
  UNREACHABLE("the library declares only intrinsics that exist");
}

IrValues lower_intrinsic(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                         IrValues arguments) {
  const Intrinsic *intrinsic = find_intrinsic(function->name);
  Call call = {.lowerer = lowerer,
               .builder = &lowerer->builder,
               .types = type_arguments.items,
               .arguments = ir_values_slice(arguments, 0, arguments.count),
               .op = intrinsic->op};
  if (!intrinsic->changes_array) return intrinsic->lower(&call);
  IrValues array = lower_shift(&call.arguments, ARRAY_LEAVES + 1);
  for (uint32_t i = 0; i < ARRAY_LEAVES; i++) call.array[i] = array.items[i];
  call.is_window = array.items[ARRAY_IS_WINDOW];
  call.elements = mono_elements(lowerer->mono, call.types[0]);
  IrValues results = ir_values_copy(lowerer->arena, intrinsic->lower(&call));
  ir_values_append(lowerer->arena, &results, (IrValues){call.array, ARRAY_LEAVES, 0});
  return results;
}

void lower_leave_process(Lowerer *lowerer) {
  if (lowerer->lowering->options.replayed_uses)
    lower_runtime_call(lowerer, "wy_end_replay", IR_NO_VALUES);
}

IrValues lower_native(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                      IrValues arguments) {
  if (function->reaches_outside) lower_leave_process(lowerer);
  Signature signature = lower_signature(lowerer->lowering, function, type_arguments);
  IrValues operands = {0};
  IrValues written = {0};
  VEC_EACH (i, signature.parameters) {
    MonoType *type = signature.parameters.items[i].type;
    IrValues leaves =
        ir_values_copy(lowerer->arena, lower_shift(&arguments, lower_leaf_count(lowerer, type)));
    lowerer->lowering->leaves_actions |= type->kind == TYPE_FUNCTION;
    if (signature.parameters.items[i].is_inout) {
      ASSERT(mono_is(type, DECL_ARRAY), "only an array is passed `inout` to a native");
      lower_shift(&arguments, 1);
      IrValue *address = lower_unshare(
          lowerer, mono_elements(lowerer->mono, type->arguments.items[0]), leaves.items);
      ir_values_append(lowerer->arena, &written, leaves);
      leaves.items[ARRAY_BUFFER] = address;
    }
    ir_values_append(lowerer->arena, &operands, leaves);
  }
  IrInstruction *call = ir_build(&lowerer->builder, IR_NATIVE, operands);
  call->text = function->symbol;
  IrTypes result = mono_shape(lowerer->mono, signature.result)->leaves;
  VEC_EACH (i, result) ir_add_result(lowerer->ir, call, result.items[i]);
  IrValues results = ir_values_copy(lowerer->arena, call->results);
  ir_values_append(lowerer->arena, &results, written);
  return results;
}
