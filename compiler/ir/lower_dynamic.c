// lower_dynamic.c: closures and trait objects.
//
// Each is one cell, whose kind says what it holds. The whole program is in view, so a call through
// one goes to a dispatcher that switches on the kind, and the IR has no indirect calls. Effects and
// borrows are then inferred through them, and a conversion to a supertrait changes nothing.
#include "check/walk.h"
#include "ir/lowerer.h"

// What a value of one trait type may hold.
struct ObjectType {
  MonoTypes held;
  Table is_held;
  VEC(ObjectType *) converts_to;
};

struct Dispatcher {
  const Function *method;
  MonoTypes type_arguments;
  const ObjectType *receiver;
  IrFunction *function;
};

static IrFunction *declare_entry(Lowering *lowering, const char *name, IrSite *site,
                                 const MonoType *closure_type) {
  IrFunction *entry = ir_function_new(lowering->ir, name, site);
  entry->keeps_signature = true;
  ir_add_parameter(lowering->ir, entry->blocks.items[0], IR_CELL, "closure");
  lower_declare(lowering, entry, lower_function_type_signature(lowering, closure_type));
  return entry;
}

static void make_dispatcher(Lowering *lowering, IrFunction *function, IrDispatch dispatch) {
  function->dispatch = dispatch;
  function->has_body = false;
  function->keeps_signature = true;
  IrBuilder builder = ir_builder(lowering->ir, function);
  ir_build(&builder, IR_UNREACHABLE, IR_NO_VALUES);
}

IrFunction *lower_closure_dispatcher(Lowering *lowering, MonoType *type) {
  IrFunction *dispatcher = table_get_pointer(&lowering->dispatchers, type);
  if (dispatcher) return dispatcher;
  dispatcher = declare_entry(lowering, "call_closure", NULL, type);
  make_dispatcher(lowering, dispatcher, DISPATCH_CLOSURE);
  table_put_pointer(lowering->arena, &lowering->dispatchers, type, dispatcher);
  return dispatcher;
}

static IrLayout *callable_layout(Lowering *lowering, const char *name, IrTypes leaves) {
  IrLayout *layout = ir_layout_new(lowering->ir, LAYOUT_CELL, name);
  layout->is_callable = true;
  ir_layout_place(lowering->ir, layout, leaves);
  return layout;
}

static void add_case(Lowering *lowering, IrFunction *dispatcher, IrLayout *layout,
                     IrFunction *entry) {
  VEC_PUSH(lowering->arena, &dispatcher->cases, (IrDispatchCase){layout, entry});
}

static IrValues open_callable(Lowerer *lowerer, IrLayout *layout, IrValues *incoming) {
  IrValues cell = lower_shift(incoming, 1);
  return ir_build_reads(&lowerer->builder, IR_LOAD, layout, cell, 0, layout->leaves.count);
}

IrValues lower_read_captures(Lowerer *lowerer, LocalVec locals) {
  IrValues leaves = {0};
  VEC_EACH (i, locals) {
    if (lower_binding(lowerer, locals.items[i])->is_unavailable) continue;
    ir_values_append(lowerer->arena, &leaves, lower_read_local(lowerer, locals.items[i]));
  }
  return leaves;
}

void lower_bind_captures(Lowerer *inner, const Lowerer *outer, LocalVec locals,
                         IrValues *incoming) {
  VEC_EACH (i, locals) {
    const Local *local = locals.items[i];
    if (lower_binding(outer, local)->is_unavailable) {
      lower_bind_unavailable(inner, local);
    } else {
      lower_bind(inner, local,
                 lower_shift(incoming, lower_leaf_count(inner, lower_type(inner, local->type))));
    }
  }
}

IrValues lower_closure(Lowerer *lowerer, const Expr *expr) {
  Lowering *lowering = lowerer->lowering;
  MonoType *type = lower_type(lowerer, expr->type);
  LocalVec captured = walk_free_locals(lowerer->arena, expr);
  IrValues captures = lower_read_captures(lowerer, captured);
  OldCaptures olds = lower_capture_olds(lowerer, expr);
  ir_values_append(lowerer->arena, &captures, olds.leaves);
  IrTypes leaves = {0};
  VEC_EACH (i, captures) VEC_PUSH(lowerer->arena, &leaves, captures.items[i]->type);
  const char *name = arena_format(lowerer->arena, "closure in %s", lowerer->builder.function->name);
  IrLayout *layout = callable_layout(lowering, name, leaves);

  IrFunction *entry =
      declare_entry(lowering, name, ir_site(lowerer->ir, expr->span, name, NULL), type);
  add_case(lowering, lower_closure_dispatcher(lowering, type), layout, entry);
  Lowerer inner = lower_begin_inside(lowerer, entry);
  IrValues incoming = *ir_parameters(entry);
  IrValues loaded = open_callable(&inner, layout, &incoming);
  lower_bind_captures(&inner, lowerer, captured, &loaded);
  lower_bind_olds(&inner, lowerer, olds, &loaded);
  LocalVec parameters = expr->closure.parameters;
  VEC_EACH (i, parameters) lower_bind_parameter(&inner, parameters.items[i], &incoming);
  lower_return(&inner, lower_body(&inner, expr->closure.body, type->result), parameters);
  return lower_one(lowerer, ir_build_new(&lowerer->builder, layout, captures));
}

// The arguments that an entry passes on: all but the site of its call.
static IrValues without_blame(IrValues incoming) {
  return ir_values_slice(incoming, 0, incoming.count - 1);
}

IrValues lower_function_value(Lowerer *lowerer, const Expr *expr) {
  Lowering *lowering = lowerer->lowering;
  const Function *function = expr->callee.function;
  MonoType *type = lower_type(lowerer, expr->type);
  MonoTypes type_arguments =
      mono_types(lowerer->mono, expr->callee.type_arguments, lowerer->type_arguments);
  MonoTypes identity = type_arguments;
  identity.capacity = 0;
  VEC_PUSH(lowerer->arena, &identity, type);
  Key key = lower_key(lowering, function, identity);
  IrLayout *layout = table_get(&lowering->function_values, key.bytes, key.size);
  if (!layout) {
    layout = callable_layout(lowering, function->name, (IrTypes){0});
    table_put(lowering->arena, &lowering->function_values, key.bytes, key.size, layout);
    IrFunction *entry = declare_entry(lowering, function->name, NULL, type);
    entry->is_inline = true;
    add_case(lowering, lower_closure_dispatcher(lowering, type), layout, entry);
    Lowerer inner = lower_begin(lowering, entry, MONO_NO_TYPES);
    IrValues incoming = *ir_parameters(entry);
    lower_shift(&incoming, 1);
    IrValues results = lower_invoke(&inner, function, type_arguments, without_blame(incoming));
    ir_build(&inner.builder, results.count == entry->results.count ? IR_RETURN : IR_UNREACHABLE,
             results);
  }
  return lower_one(lowerer, ir_static_cell(lowerer->ir, layout));
}

static ObjectType *object_type(Lowering *lowering, const MonoType *type) {
  ObjectType *object = table_get_pointer(&lowering->object_types, type);
  if (object) return object;
  object = ARENA_NEW(lowering->arena, ObjectType);
  table_put_pointer(lowering->arena, &lowering->object_types, type, object);
  return object;
}

static void hold(Lowering *lowering, ObjectType *object, MonoType *type) {
  if (table_get_pointer(&object->is_held, type)) return;
  table_put_pointer(lowering->arena, &object->is_held, type, type);
  VEC_PUSH(lowering->arena, &object->held, type);
  VEC_EACH (i, object->converts_to) hold(lowering, object->converts_to.items[i], type);
}

IrLayout *lower_box_layout(Lowering *lowering, MonoType *type) {
  IrLayout *layout = table_get_pointer(&lowering->box_layouts, type);
  if (layout) return layout;
  const char *name = arena_format(lowering->arena, "boxed %s", mono_name(&lowering->mono, type));
  layout = callable_layout(lowering, name, mono_shape(&lowering->mono, type)->leaves);
  table_put_pointer(lowering->arena, &lowering->box_layouts, type, layout);
  return layout;
}

IrValues lower_to_object(Lowerer *lowerer, MonoType *from, MonoType *to, IrValues value) {
  if (mono_is_actor(to)) return value;
  Lowering *lowering = lowerer->lowering;
  ObjectType *target = object_type(lowering, to);
  if (mono_is(from, DECL_TRAIT)) {
    ObjectType *source = object_type(lowering, from);
    VEC_PUSH(lowering->arena, &source->converts_to, target);
    VEC_EACH (i, source->held) hold(lowering, target, source->held.items[i]);
    return value;
  }
  hold(lowering, target, from);
  return lower_one(lowerer,
                   ir_build_new(&lowerer->builder, lower_box_layout(lowering, from), value));
}

static bool mentions_self(const Type *type) {
  if (type->kind == TYPE_PARAMETER) return type->index == 0;
  VEC_EACH (i, type->arguments) {
    if (mentions_self(type->arguments.items[i])) return true;
  }
  return type->kind == TYPE_FUNCTION && mentions_self(type->result);
}

bool lower_is_dispatched(const Function *method) {
  if (!method->has_self || mentions_self(method->result)) return false;
  for (uint32_t i = 1; i < method->parameters.count; i++) {
    if (mentions_self(method->parameters.items[i].local->type)) return false;
  }
  return method->type_parameter_count == 1 + method->owner->parameter_count;
}

IrFunction *lower_method_dispatcher(Lowering *lowering, const Function *method,
                                    MonoTypes type_arguments) {
  Key key = lower_key(lowering, method, type_arguments);
  IrFunction *function = table_get(&lowering->dispatchers, key.bytes, key.size);
  if (function) return function;
  function = ir_function_new(lowering->ir,
                             arena_format(lowering->arena, "dispatch_%s", method->name), NULL);
  lower_declare(lowering, function, lower_signature(lowering, method, type_arguments));
  make_dispatcher(lowering, function, DISPATCH_METHOD);
  table_put(lowering->arena, &lowering->dispatchers, key.bytes, key.size, function);
  Dispatcher dispatcher = {method, {0}, object_type(lowering, type_arguments.items[0]), function};
  VEC_EACH (i, type_arguments)
    VEC_PUSH(lowering->arena, &dispatcher.type_arguments, type_arguments.items[i]);
  VEC_PUSH(lowering->arena, &lowering->method_dispatchers,
           arena_copy(lowering->arena, &dispatcher, sizeof dispatcher));
  return function;
}

// An `inout self` comes back in a new cell, which reuse then puts where the old one was.
static void add_method_entry(Lowering *lowering, const Dispatcher *dispatcher, MonoType *held) {
  const Function *method = dispatcher->method;
  Signature signature = lower_signature(lowering, method, dispatcher->type_arguments);
  IrFunction *entry = ir_function_new(lowering->ir, method->name, NULL);
  entry->keeps_signature = entry->is_inline = true;
  lower_declare(lowering, entry, signature);
  IrLayout *layout = lower_box_layout(lowering, held);
  add_case(lowering, dispatcher->function, layout, entry);

  Lowerer lowerer = lower_begin(lowering, entry, MONO_NO_TYPES);
  bool changes_self = signature.parameters.items[0].is_inout;
  IrValues incoming = *ir_parameters(entry);
  if (changes_self && layout->leaves.count) {
    ir_build_on(&lowerer.builder, IR_MATCHED, layout, 0, ir_values_slice(incoming, 0, 1));
  }
  IrValues arguments = open_callable(&lowerer, layout, &incoming);
  if (changes_self && mono_is(held, DECL_ARRAY))
    VEC_PUSH(lowering->arena, &arguments, lower_bool(&lowerer, false));
  ir_values_append(lowering->arena, &arguments, without_blame(incoming));
  MonoTypes type_arguments = {0};
  VEC_EACH (i, dispatcher->type_arguments) {
    VEC_PUSH(lowering->arena, &type_arguments, i ? dispatcher->type_arguments.items[i] : held);
  }
  IrValues results = lower_invoke(&lowerer, method, type_arguments, arguments);
  if (changes_self) {
    IrValues boxed = lower_shift(&results, lower_leaf_count(&lowerer, signature.result));
    IrValues self = lower_shift(&results, layout->leaves.count);
    VEC_PUSH(lowering->arena, &boxed, ir_build_new(&lowerer.builder, layout, self));
    ir_values_append(lowering->arena, &boxed, results);
    results = boxed;
  }
  ir_build(&lowerer.builder, IR_RETURN, results);
}

bool lower_complete_dispatchers(Lowering *lowering) {
  bool added = false;
  VEC_EACH (i, lowering->method_dispatchers) {
    const Dispatcher *dispatcher = lowering->method_dispatchers.items[i];
    while (dispatcher->function->cases.count < dispatcher->receiver->held.count) {
      add_method_entry(lowering, dispatcher,
                       dispatcher->receiver->held.items[dispatcher->function->cases.count]);
      added = true;
    }
  }
  return added;
}
