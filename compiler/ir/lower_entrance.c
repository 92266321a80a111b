// lower_entrance.c: calls from C, to a callback or an export.
//
// A handler takes and gives only what C has, and converts the rest with the prelude's help. Its
// parameters are those that emit/header.c declares, in the same order.
#include "check/foreign.h"
#include "ir/lower_foreign.h"
#include "ir/lower_message.h"

// One parameter of the Withy function.
typedef struct {
  Crossing crossing;
  MonoType *type;
  bool is_inout;
  IrValues given; // by C
} Inlet;

typedef struct {
  Lowerer lowerer;
  IrCFunction *signature;
  MonoType *word;
} Entrance;

static Entrance begin(Lowering *lowering, const char *name, Span span, bool is_export) {
  IrEntrance *listed = ARENA_NEW(lowering->arena, IrEntrance);
  *listed = (IrEntrance){
      .signature.symbol = name, .handler = lowering->ir->handlers.count, .is_export = is_export};
  VEC_PUSH(lowering->arena, &lowering->ir->entrances, listed);
  return (Entrance){lower_begin_handler(lowering, name, span), &listed->signature,
                    mono_scalar(&lowering->mono, SCALAR_U64)};
}

static IrValues take(Entrance *entrance, MonoType *type) {
  Lowerer *lowerer = &entrance->lowerer;
  IrCLayout layout = lower_c_layout(lowerer->lowering, type);
  VEC_PUSH(lowerer->arena, &entrance->signature->parameters, (IrCParameter){.layout = layout});
  IrValues leaves = {0};
  VEC_EACH (i, layout.leaves) {
    IrBlock *entry = lowerer->builder.function->blocks.items[0];
    VEC_PUSH(lowerer->arena, &leaves,
             ir_add_parameter(lowerer->ir, entry, layout.leaves.items[i], NULL));
  }
  return leaves;
}

static IrValues take_word(Entrance *entrance) { return take(entrance, entrance->word); }

static void set_result(Entrance *entrance, MonoType *type) {
  Lowerer *lowerer = &entrance->lowerer;
  entrance->signature->result = lower_c_layout(lowerer->lowering, type);
  IrTypes leaves = entrance->signature->result.leaves;
  VEC_EACH (i, leaves)
    VEC_PUSH(lowerer->arena, &lowerer->builder.function->results, leaves.items[i]);
}

static IrValues call_prelude(Entrance *entrance, const char *name, MonoTypes types, IrValues first,
                             IrValues second) {
  return lower_invoke_prelude(&entrance->lowerer, name, types, first, second);
}

static IrValues receive(Entrance *entrance, Inlet *inlet) {
  Lowerer *lowerer = &entrance->lowerer;
  if (inlet->crossing == CROSSING_PLAIN && !inlet->is_inout) return take(entrance, inlet->type);
  inlet->given = take_word(entrance);
  switch (inlet->crossing) {
  case CROSSING_PLAIN:
    return call_prelude(entrance, "c_read", MONO_TYPES(inlet->type), inlet->given, IR_NO_VALUES);
  case CROSSING_STRING:
    return call_prelude(entrance, "import_text", MONO_NO_TYPES, inlet->given, IR_NO_VALUES);
  case CROSSING_ACTOR:
    return lower_one(lowerer,
                     lower_runtime_value(lowerer, "wy_import_actor", IR_OBJECT, inlet->given));
  case CROSSING_ARRAY: {
    ir_values_append(lowerer->arena, &inlet->given, take_word(entrance));
    IrValues array = ir_values_copy(
        lowerer->arena,
        call_prelude(entrance, "import_array", inlet->type->arguments, inlet->given, IR_NO_VALUES));
    if (inlet->is_inout) VEC_PUSH(lowerer->arena, &array, lower_bool(lowerer, false));
    return array;
  }
  case CROSSING_NOTHING: break;
  }
  UNREACHABLE("the checker allows no `()` from C");
}

// Calls the function, writes its `inout` arguments back, and gives its result.
static IrValues perform(Entrance *entrance, const Function *function, MonoTypes type_arguments) {
  Lowerer *lowerer = &entrance->lowerer;
  Inlet *inlets = ARENA_ARRAY(lowerer->arena, Inlet, function->parameters.count);
  IrValues arguments = {0};
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    MonoType *type = mono_type(lowerer->mono, local->type, type_arguments);
    inlets[i] = (Inlet){foreign_crossing(local->type), type, .is_inout = local->is_inout};
    ir_values_append(lowerer->arena, &arguments, receive(entrance, &inlets[i]));
  }
  IrValues results = lower_invoke(lowerer, function, type_arguments, arguments);
  MonoType *result_type = mono_type(lowerer->mono, function->result, type_arguments);
  IrValues result = lower_shift(&results, lower_leaf_count(lowerer, result_type));
  VEC_EACH (i, function->parameters) {
    const Inlet *inlet = &inlets[i];
    if (!inlet->is_inout) continue;
    IrValues value = lower_shift(&results, lower_leaf_count(lowerer, inlet->type));
    if (inlet->crossing == CROSSING_ARRAY) {
      call_prelude(entrance, "export_elements", inlet->type->arguments, inlet->given, value);
    } else {
      call_prelude(entrance, "c_write", MONO_TYPES(inlet->type), inlet->given, value);
    }
  }
  return result;
}

IrValue *lower_callback(Lowerer *lowerer, const Expr *function_value) {
  Lowering *lowering = lowerer->lowering;
  const Function *function = function_value->callee.function;
  MonoTypes type_arguments =
      mono_types(lowerer->mono, function_value->callee.type_arguments, lowerer->type_arguments);
  Key key = lower_key(lowering, function, type_arguments);
  const IrCFunction *signature = table_get(&lowering->callbacks, key.bytes, key.size);
  if (!signature) {
    Entrance entrance = begin(lowering, function->name, function_value->span, false);
    MonoType *result_type = lower_type(lowerer, function_value->type->result);
    set_result(&entrance, result_type);
    IrValues result = perform(&entrance, function, type_arguments);
    ir_build(&entrance.lowerer.builder, IR_RETURN, result);
    table_put(lowering->arena, &lowering->callbacks, key.bytes, key.size, entrance.signature);
    signature = entrance.signature;
  }
  IrInstruction *address = ir_build(&lowerer->builder, IR_CALLBACK, IR_NO_VALUES);
  address->c_function = signature;
  return ir_add_result(lowerer->ir, address, IR_U64);
}

// How an export's result goes to C.
typedef struct {
  Crossing crossing;
  MonoType *type, *c_type;
  IrValues length_place; // of an array
} Outlet;

static Outlet outlet_for(Entrance *entrance, const Type *type) {
  Outlet outlet = {foreign_crossing(type), .type = lower_type(&entrance->lowerer, type)};
  bool is_itself = outlet.crossing == CROSSING_PLAIN || outlet.crossing == CROSSING_NOTHING;
  outlet.c_type = is_itself ? outlet.type : entrance->word;
  return outlet;
}

static IrValues deliver(Entrance *entrance, const Outlet *outlet, IrValues value) {
  Lowerer *lowerer = &entrance->lowerer;
  switch (outlet->crossing) {
  case CROSSING_NOTHING:
  case CROSSING_PLAIN: return value;
  case CROSSING_STRING:
    return call_prelude(entrance, "c_duplicate", MONO_NO_TYPES, value, IR_NO_VALUES);
  case CROSSING_ARRAY:
    return call_prelude(entrance, "export_array", outlet->type->arguments, value,
                        outlet->length_place);
  case CROSSING_ACTOR:
    return lower_one(lowerer, lower_runtime_value(lowerer, "wy_export_actor", IR_U64, value));
  }
  UNREACHABLE("corrupt crossing");
}

// `bool name(..., T *result, char **error)`
static IrValues deliver_outcome(Entrance *entrance, const Type *written, IrValues outcome) {
  Lowerer *lowerer = &entrance->lowerer;
  MonoType *type = lower_type(lowerer, written);
  Outlet outlet = outlet_for(entrance, foreign_success_type(written));
  IrValues place = outlet.crossing == CROSSING_NOTHING ? IR_NO_VALUES : take_word(entrance);
  if (outlet.crossing == CROSSING_ARRAY) outlet.length_place = take_word(entrance);
  IrValues error_place = take_word(entrance);
  set_result(entrance, mono_scalar(lowerer->mono, SCALAR_BOOL));

  Join done = lower_join(lowerer);
  IrBlock **cases = lower_switch_on_variant(lowerer, type, outcome);
  lowerer->builder.block = cases[RESULT_OK];
  IrValues value = deliver(entrance, &outlet, lower_unpack(lowerer, type, RESULT_OK, outcome));
  if (place.count) call_prelude(entrance, "c_write", MONO_TYPES(outlet.c_type), place, value);
  lower_arrive(lowerer, &done, IR_VALUES(lower_bool(lowerer, true)));
  lowerer->builder.block = cases[RESULT_ERR];
  call_prelude(entrance, "export_error", MONO_TYPES(type->arguments.items[1]),
               lower_unpack(lowerer, type, RESULT_ERR, outcome), error_place);
  lower_arrive(lowerer, &done, IR_VALUES(lower_bool(lowerer, false)));
  return lower_finish_join(lowerer, &done);
}

static void lower_export(Lowering *lowering, const Function *function) {
  Entrance entrance = begin(lowering, function->name, function->span, true);
  entrance.signature->symbol = function->symbol;
  // With no site of its own, the handler would give the function no frame to be inlined into.
  lower_instance(lowering, function, MONO_NO_TYPES)->is_noinline = true;
  IrValues result = perform(&entrance, function, MONO_NO_TYPES);
  if (foreign_success_type(function->result)) {
    result = deliver_outcome(&entrance, function->result, result);
  } else {
    Outlet outlet = outlet_for(&entrance, function->result);
    if (outlet.crossing == CROSSING_ARRAY) outlet.length_place = take_word(&entrance);
    set_result(&entrance, outlet.c_type);
    result = deliver(&entrance, &outlet, result);
  }
  ir_build(&entrance.lowerer.builder, IR_RETURN, result);
}

static void lower_release(Lowering *lowering, const TypeDecl *actor) {
  Entrance entrance =
      begin(lowering, foreign_release_symbol(lowering->arena, actor), actor->span, true);
  lower_runtime_call(&entrance.lowerer, "wy_release_actor", take_word(&entrance));
  ir_build(&entrance.lowerer.builder, IR_RETURN, IR_NO_VALUES);
}

void lower_exports(Lowering *lowering) {
  const Program *program = lowering->mono.program;
  VEC_EACH (i, program->functions) {
    if (program->functions.items[i]->is_export) lower_export(lowering, program->functions.items[i]);
  }
  TypeVec actors = foreign_exported_actors(lowering->arena, program);
  VEC_EACH (i, actors) lower_release(lowering, actors.items[i]->decl);
}
