// lower_scope.c: variables, joins and cleanups.
#include "ir/lowerer.h"

Lowerer lower_begin(Lowering *lowering, IrFunction *target, MonoTypes type_arguments) {
  IrValues parameters = *ir_parameters(target);
  IrValue *own_site = target->site ? ir_site_value(lowering->ir, target->site) : NULL;
  bool is_std = !target->site || target->site->span.source->is_std;
  if (lowering->options.is_debug && !is_std) target->is_noinline = true;
  return (Lowerer){
      .lowering = lowering,
      .arena = lowering->arena,
      .ir = lowering->ir,
      .mono = &lowering->mono,
      .builder = ir_builder(lowering->ir, target),
      .type_arguments = type_arguments,
      .is_std = is_std,
      .caller_blame = parameters.count ? VEC_LAST(parameters) : own_site,
  };
}

Lowerer lower_begin_inside(const Lowerer *outer, IrFunction *target) {
  Lowerer inner = lower_begin(outer->lowering, target, outer->type_arguments);
  inner.function = outer->function;
  inner.contract = outer->contract;
  inner.in_contract = outer->in_contract;
  return inner;
}

MonoType *lower_type(Lowerer *lowerer, const Type *type) {
  return mono_type(lowerer->mono, type, lowerer->type_arguments);
}

uint32_t lower_leaf_count(Lowerer *lowerer, MonoType *type) {
  return mono_shape(lowerer->mono, type)->leaves.count;
}

IrValues lower_zeros(Lowerer *lowerer, MonoType *type) {
  IrTypes leaves = mono_shape(lowerer->mono, type)->leaves;
  IrValues zeros = {0};
  VEC_EACH (i, leaves) VEC_PUSH(lowerer->arena, &zeros, ir_zero(lowerer->ir, leaves.items[i]));
  return zeros;
}

IrValues lower_one(Lowerer *lowerer, IrValue *value) {
  return ir_values_copy(lowerer->arena, IR_VALUES(value));
}

IrValue *lower_int(Lowerer *lowerer, int64_t integer) {
  return ir_integer(lowerer->ir, IR_I64, integer);
}

IrValue *lower_bool(Lowerer *lowerer, bool truth) {
  return ir_integer(lowerer->ir, IR_BOOL, truth);
}

IrValues lower_shift(IrValues *values, uint32_t count) {
  IrValues front = ir_values_slice(*values, 0, count);
  *values = ir_values_slice(*values, count, values->count - count);
  return front;
}

void lower_move_to(Lowerer *lowerer, Span span) {
  // Library code that lands in a program's function, such as a default, stays at the program's
  // site.
  if (!span.source || span.source->is_std != lowerer->is_std) return;
  lowerer->builder.site = ir_site(lowerer->ir, span, lowerer->builder.function->name, NULL);
}

IrValue *lower_blame(Lowerer *lowerer) {
  return lowerer->is_std ? lowerer->caller_blame
                         : ir_site_value(lowerer->ir, lowerer->builder.site);
}

void lower_check(Lowerer *lowerer, IrValue *holds, const char *message) {
  ir_build(&lowerer->builder, IR_CHECK, IR_VALUES(holds, lower_blame(lowerer)))->text = message;
}

bool lower_is_proved(const Lowerer *lowerer, CheckKind kind) {
  const Proofs *proofs = lowerer->lowering->options.proofs;
  return proofs && !lowerer->is_std && proofs_cover(proofs, kind, lowerer->builder.site->span);
}

static Binding *add_binding(Lowerer *lowerer, const void *key) {
  Binding *binding = ARENA_NEW(lowerer->arena, Binding);
  if (key) table_put_pointer(lowerer->arena, &lowerer->bindings, key, binding);
  return binding;
}

Binding *lower_bind_slots(Lowerer *lowerer, const void *key, IrValues leaves) {
  Binding *binding = add_binding(lowerer, key);
  binding->is_mutable = true;
  binding->first_slot = lowerer->slots.count;
  binding->slot_count = leaves.count;
  ir_values_append(lowerer->arena, &lowerer->slots, leaves);
  return binding;
}

Binding *lower_bind(Lowerer *lowerer, const Local *local, IrValues leaves) {
  VEC_EACH (i, leaves) {
    IrValue *leaf = leaves.items[i];
    if (ir_is_variable(leaf) && !leaf->name) leaf->name = local->name;
  }
  Binding *binding =
      local->is_mutable ? lower_bind_slots(lowerer, local, leaves) : add_binding(lowerer, local);
  if (!local->is_mutable) binding->leaves = ir_values_copy(lowerer->arena, leaves);
  binding->variable = lower_show_local(lowerer, local, leaves);
  return binding;
}

void lower_bind_unavailable(Lowerer *lowerer, const void *key) {
  add_binding(lowerer, key)->is_unavailable = true;
}

Binding *lower_binding(const Lowerer *lowerer, const void *key) {
  return table_get_pointer(&lowerer->bindings, key);
}

IrValues lower_binding_leaves(Lowerer *lowerer, const Binding *binding) {
  ASSERT(binding && !binding->is_unavailable, "a local is bound before it is read");
  if (!binding->is_mutable) return ir_values_copy(lowerer->arena, binding->leaves);
  IrValues current = ir_values_slice(lowerer->slots, binding->first_slot, binding->slot_count);
  return ir_values_copy(lowerer->arena, current);
}

IrValues lower_read_binding(Lowerer *lowerer, const Binding *binding) {
  IrValues leaves = lower_binding_leaves(lowerer, binding);
  if (!binding->is_window) return leaves;
  return lower_view(lowerer, binding->elements, leaves, binding->is_window);
}

Join lower_join(const Lowerer *lowerer) { return (Join){.slot_count = lowerer->slots.count}; }

void lower_arrive(Lowerer *lowerer, Join *join, IrValues result) {
  if (!lower_is_live(lowerer)) return;
  IrValues values =
      ir_values_copy(lowerer->arena, ir_values_slice(lowerer->slots, 0, join->slot_count));
  ir_values_append(lowerer->arena, &values, result);
  VEC_PUSH(lowerer->arena, &join->arrivals, (Arrival){lowerer->builder.block, values});
  lowerer->builder.block = NULL;
}

void lower_require(Lowerer *lowerer, IrValue *holds, Join *otherwise) {
  IrBlock *if_false = ir_build_if(&lowerer->builder, holds);
  IrBlock *if_true = lowerer->builder.block;
  lowerer->builder.block = if_false;
  lower_arrive(lowerer, otherwise, IR_NO_VALUES);
  lowerer->builder.block = if_true;
}

static bool paths_differ(const Join *join, uint32_t index) {
  const IrValue *first = join->arrivals.items[0].values.items[index];
  VEC_EACH (i, join->arrivals) {
    if (join->arrivals.items[i].values.items[index] != first) return true;
  }
  return false;
}

static const char *name_of(const IrValue *value) {
  return ir_is_variable(value) ? value->name : NULL;
}

static IrValues merge_arrivals(Lowerer *lowerer, const Join *join) {
  IrBlock *block = ir_block_new(lowerer->ir, lowerer->builder.function);
  IrValues merged = ir_values_copy(lowerer->arena, join->arrivals.items[0].values);
  IrValues *arguments = ARENA_ARRAY(lowerer->arena, IrValues, join->arrivals.count);
  VEC_EACH (index, merged) {
    if (!paths_differ(join, index)) continue;
    const IrValue *first = merged.items[index];
    const char *name = index < join->slot_count ? name_of(first) : NULL;
    merged.items[index] = ir_add_parameter(lowerer->ir, block, first->type, name);
    VEC_EACH (i, join->arrivals) {
      VEC_PUSH(lowerer->arena, &arguments[i], join->arrivals.items[i].values.items[index]);
    }
  }
  VEC_EACH (i, join->arrivals) {
    lowerer->builder.block = join->arrivals.items[i].from;
    ir_build_jump(&lowerer->builder, block, arguments[i]);
  }
  lowerer->builder.block = block;
  return merged;
}

IrValues lower_finish_join(Lowerer *lowerer, Join *join) {
  ASSERT(!lower_is_live(lowerer), "every path has arrived or ended before a join is finished");
  if (join->arrivals.count == 0) {
    while (lowerer->slots.count < join->slot_count) {
      VEC_PUSH(lowerer->arena, &lowerer->slots, lower_int(lowerer, 0));
    }
    lowerer->slots.count = join->slot_count;
    return IR_NO_VALUES;
  }
  IrValues values = join->arrivals.items[0].values;
  if (join->arrivals.count == 1) {
    lowerer->builder.block = join->arrivals.items[0].from;
  } else {
    values = merge_arrivals(lowerer, join);
  }
  lowerer->slots = ir_values_copy(lowerer->arena, lower_shift(&values, join->slot_count));
  return values;
}

IrBlock *lower_loop_head(Lowerer *lowerer) {
  if (!lower_is_live(lowerer)) return NULL;
  IrBlock *head = ir_block_new(lowerer->ir, lowerer->builder.function);
  ir_build_jump(&lowerer->builder, head, lowerer->slots);
  VEC_EACH (i, lowerer->slots) {
    const IrValue *start = lowerer->slots.items[i];
    lowerer->slots.items[i] = ir_add_parameter(lowerer->ir, head, start->type, name_of(start));
  }
  lowerer->builder.block = head;
  return head;
}

void lower_loop_back(Lowerer *lowerer, IrBlock *head) {
  if (!lower_is_live(lowerer)) return;
  ir_build_jump(&lowerer->builder, head,
                ir_values_slice(lowerer->slots, 0, head->parameters.count));
}

void lower_run_cleanups(Lowerer *lowerer, const Cleanup *until) {
  const Cleanup *pending = lowerer->cleanups;
  for (const Cleanup *cleanup = pending; cleanup != until; cleanup = cleanup->outer) {
    lowerer->cleanups = cleanup->outer;
    if (cleanup->deferred) {
      lower_step(lowerer, cleanup->deferred);
      lower_expr(lowerer, cleanup->deferred);
    } else if (lower_is_live(lowerer)) {
      lower_return_parts(lowerer, cleanup);
    }
  }
  lowerer->cleanups = pending;
}

void lower_leave(Lowerer *lowerer, Exit *exit, IrValues result) {
  ASSERT(exit, "the checker allows an exit only where it has somewhere to go");
  lower_run_cleanups(lowerer, exit->cleanups);
  lower_arrive(lowerer, &exit->join, result);
}
