// lower_actor.c: sends and spawns, and the entries that receive them.
//
// Both ends of a message must use the same trace kinds, so those are part of its selector. An actor
// gets an entry for each selector that can reach it. Where a trait gives more than the actor asks
// for, that entry unpacks as the trait says and forwards to the one body.
#include "ir/lower_message.h"
#include "withy_runtime.h"
#include <string.h>

// A behaviour, or the start of an actor, as some sender names it.
struct Send {
  const Function *behaviour; // null for a spawn
  MonoType *receiver;
  MonoTypes type_arguments;
  MessageShape shape;
  IrSelector *selector;
  uint32_t actors_seen;
};

struct SpawnedActor {
  MonoType *type;
  IrActor *actor;
};

static IrSelector *selector_for(Lowering *lowering, const MessageShape *shape) {
  IrSelector *selector = table_get(&lowering->selectors, shape->key, strlen(shape->key));
  if (selector) return selector;
  selector = ARENA_NEW(lowering->arena, IrSelector);
  *selector = (IrSelector){.text = shape->text, .number = {.kind = VALUE_BITS, .type = IR_U32}};
  table_put(lowering->arena, &lowering->selectors, shape->key, strlen(shape->key), selector);
  return selector;
}

typedef enum { REPLY_NONE, REPLY_NOW, REPLY_LATER } Reply;

// It goes by what is written, so `-> T` gives a promise of a `T`, whatever that is.
static Reply reply_of(const Lowering *lowering, const Function *behaviour) {
  const Type *result = behaviour->result;
  if (result->kind == TYPE_TUPLE && result->arguments.count == 0) return REPLY_NONE;
  bool is_promise =
      result->kind == TYPE_NAMED && result->decl == mono_prelude_decl(&lowering->mono, "Promise");
  return is_promise ? REPLY_LATER : REPLY_NOW;
}

static MessageShape behaviour_shape(Lowering *lowering, const Function *behaviour,
                                    MonoTypes type_arguments) {
  MonoTypes types = {0};
  Capabilities **capabilities =
      ARENA_ARRAY(lowering->arena, Capabilities *, behaviour->parameters.count);
  for (uint32_t i = 1; i < behaviour->parameters.count; i++) {
    const Parameter *parameter = &behaviour->parameters.items[i];
    capabilities[types.count] = parameter->capabilities;
    VEC_PUSH(lowering->arena, &types,
             mono_type(&lowering->mono, parameter->local->type, type_arguments));
  }
  MessageShape shape = lower_message_shape(lowering, behaviour->name, types, capabilities);
  const MonoType *result = mono_type(&lowering->mono, behaviour->result, type_arguments);
  shape.key = arena_format(lowering->arena, "%s -> %d %u", shape.key, reply_of(lowering, behaviour),
                           result->id);
  return shape;
}

static bool is_restartable(const Lowering *lowering, const MonoType *actor) {
  return lower_find_impl(actor, mono_prelude_decl(&lowering->mono, "Restartable"));
}

static IrValue *post(Lowerer *lowerer, Send send, IrValue *actor, IrValues leaves, bool has_reply) {
  Lowering *lowering = lowerer->lowering;
  send.selector = selector_for(lowering, &send.shape);
  Key key = lower_key(lowering, send.selector,
                      send.behaviour ? send.type_arguments : MONO_TYPES(send.receiver));
  const Send *known = table_get(&lowering->known_sends, key.bytes, key.size);
  if (!known || known->behaviour != send.behaviour || known->receiver != send.receiver) {
    VEC_PUSH(lowering->arena, &lowering->sends, arena_copy(lowering->arena, &send, sizeof send));
    table_put(lowering->arena, &lowering->known_sends, key.bytes, key.size,
              VEC_LAST(lowering->sends));
  }
  IrValue *payload = lower_write_message(lowerer, &send.shape, leaves);
  IrValue *traces =
      ir_bytes(lowerer->ir, (const char *)send.shape.traces, send.shape.reference_count);
  const char *name = has_reply ? "wy_request" : "wy_send";
  if (!send.behaviour && is_restartable(lowering, send.receiver)) name = "wy_send_to_keep";
  IrInstruction *call =
      lower_runtime_call(lowerer, name, IR_VALUES(actor, &send.selector->number, payload, traces));
  return has_reply ? ir_add_result(lowerer->ir, call, IR_OBJECT) : NULL;
}

IrValues lower_send(Lowerer *lowerer, const Expr *expr) {
  const Function *behaviour = expr->call.callee.function;
  MonoTypes type_arguments =
      mono_types(lowerer->mono, expr->call.callee.type_arguments, lowerer->type_arguments);
  IrValues leaves = lower_arguments(lowerer, expr, type_arguments);
  if (!lower_is_live(lowerer) || lowerer->mono->too_large) return IR_NO_VALUES;
  Send send = {.behaviour = behaviour,
               .receiver = mono_type(lowerer->mono, behaviour->parameters.items[0].local->type,
                                     type_arguments),
               .type_arguments = type_arguments,
               .shape = behaviour_shape(lowerer->lowering, behaviour, type_arguments)};
  IrValue *actor = lower_shift(&leaves, 1).items[0];
  IrValue *promise =
      post(lowerer, send, actor, leaves, reply_of(lowerer->lowering, behaviour) != REPLY_NONE);
  return promise ? lower_one(lowerer, promise) : IR_NO_VALUES;
}

static const SpawnedActor *spawned_actor(Lowerer *lowerer, MonoType *type) {
  Lowering *lowering = lowerer->lowering;
  SpawnedActor *spawned = table_get_pointer(&lowering->known_actors, type);
  if (spawned) return spawned;
  IrActor *actor = ARENA_NEW(lowering->arena, IrActor);
  *actor = (IrActor){.index = lowerer->ir->actors.count,
                     .layout = mono_payload(lowerer->mono, type, 0)->layout};
  actor->name = actor->layout->name;
  VEC_PUSH(lowering->arena, &lowerer->ir->actors, actor);
  spawned = arena_copy(lowering->arena, &(SpawnedActor){type, actor}, sizeof *spawned);
  VEC_PUSH(lowering->arena, &lowering->actors, spawned);
  table_put_pointer(lowering->arena, &lowering->known_actors, type, spawned);
  // Each field may yet get a lock.
  if (ir_layout_size(actor->layout) + type->decl->variants.items[0].fields.count + WY_HEADER_SIZE >
      WY_MAX_ACTOR_SIZE) {
    Diag *diag = diag_error(lowering->diags, DIAG_LIMIT, type->decl->span,
                            "the fields of this actor take more than %d bytes",
                            WY_MAX_ACTOR_SIZE / 1000 * 1000);
    diag_hint(diag, "keep the larger ones in an `Array` or a class");
  }
  return spawned;
}

static MessageShape spawn_shape(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  Capabilities whole = {.is_iso = true};
  MonoTypes fields = mono_fields(lowerer->mono, type, 0);
  Capabilities **capabilities = ARENA_ARRAY(lowerer->arena, Capabilities *, fields.count);
  // A default is fresh, and so is given up.
  VEC_EACH (i, fields) capabilities[i] = &whole;
  VEC_EACH (i, expr->construct.arguments) {
    const Argument *argument = &expr->construct.arguments.items[i];
    if (!argument->is_iso) capabilities[argument->position] = NULL;
  }
  // What is shared can be opened twice, whatever its size.
  VEC_EACH (i, fields) {
    if (is_restartable(lowerer->lowering, type) && mono_is_sendable(lowerer->mono, fields.items[i]))
      capabilities[i] = NULL;
  }
  return lower_message_shape(lowerer->lowering, "spawn", fields, capabilities);
}

static void store_fields(Lowerer *lowerer, MonoType *type, IrValue *actor, IrValues leaves) {
  IrLayout *layout = mono_payload(lowerer->mono, type, 0)->layout;
  VEC_EACH (i, leaves)
    ir_build_store(&lowerer->builder, layout, IR_VALUES(actor), i, leaves.items[i]);
}

static bool are_plain(IrValues leaves) {
  VEC_EACH (i, leaves) {
    if (ir_is_reference(leaves.items[i]->type) && ir_is_variable(leaves.items[i])) return false;
  }
  return true;
}

// Nobody else knows of the new actor yet, so plain fields need no message.
IrValues lower_spawn(Lowerer *lowerer, const Expr *expr) {
  MonoType *type = lower_type(lowerer, expr->type);
  IrValues leaves = lower_fields(lowerer, expr, type);
  if (!lower_is_live(lowerer) || lowerer->mono->too_large) return IR_NO_VALUES;
  IrValue *index = ir_integer(lowerer->ir, IR_U32, spawned_actor(lowerer, type)->actor->index);
  IrValue *actor = lower_runtime_value(lowerer, "wy_spawn", IR_OBJECT, IR_VALUES(index));
  if (!type->decl->init && !type->decl->invariants.count && are_plain(leaves) &&
      !is_restartable(lowerer->lowering, type)) {
    store_fields(lowerer, type, actor, leaves);
  } else {
    post(lowerer, (Send){.receiver = type, .shape = spawn_shape(lowerer, expr, type)}, actor,
         leaves, false);
  }
  return lower_one(lowerer, actor);
}

// ---- Entries ----

Lowerer lower_begin_handler(Lowering *lowering, const char *name, Span span) {
  IrFunction *function = ir_function_new(lowering->ir, name, NULL);
  function->keeps_signature = true;
  VEC_PUSH(lowering->arena, &lowering->ir->handlers, function);
  Lowerer lowerer = lower_begin(lowering, function, MONO_NO_TYPES);
  lowerer.caller_blame = ir_site_value(lowering->ir, ir_site(lowering->ir, span, name, NULL));
  return lowerer;
}

static bool has_entry(const IrActor *actor, const IrSelector *selector) {
  VEC_EACH (i, actor->entries) {
    if (actor->entries.items[i].selector == selector) return true;
  }
  return false;
}

// A behaviour checks the invariants itself. An action is library code, and needs this entry.
static IrSelector *invariants_entry(Lowering *lowering, const SpawnedActor *spawned) {
  IrSelector *selector =
      selector_for(lowering, &(MessageShape){.text = "invariant", .key = "invariant"});
  if (has_entry(spawned->actor, selector)) return selector;
  IrEntry entry = {.selector = selector, .handler = lowering->ir->handlers.count};
  VEC_PUSH(lowering->arena, &spawned->actor->entries, entry);
  const TypeDecl *decl = spawned->type->decl;
  const char *name = arena_format(lowering->arena, "%s.invariant", decl->name);
  Lowerer lowerer = lower_begin_handler(lowering, name, decl->span);
  IrValue *self = ir_add_parameter(lowering->ir, lowerer.builder.block, IR_OBJECT, "self");
  ir_add_parameter(lowering->ir, lowerer.builder.block, IR_ADDRESS, "payload");
  lowerer.builder.site = lowerer.caller_blame->site;
  lower_type_invariants(&lowerer, spawned->type, IR_VALUES(self));
  ir_build(&lowerer.builder, IR_RETURN, IR_NO_VALUES);
  return selector;
}

static void start_actor(Lowerer *lowerer, const SpawnedActor *spawned, IrValue *self,
                        IrValues fields) {
  MonoType *type = spawned->type;
  store_fields(lowerer, type, self, fields);
  if (type->decl->invariants.count && lower_checks_contract(lowerer, type->decl->span)) {
    IrSelector *selector = invariants_entry(lowerer->lowering, spawned);
    lower_runtime_call(lowerer, "wy_set_invariants", IR_VALUES(&selector->number));
  }
  if (type->decl->init) {
    lower_invoke(lowerer, type->decl->init, type->arguments, IR_VALUES(self));
  } else {
    lowerer->builder.site = lowerer->caller_blame->site;
    lower_type_invariants(lowerer, type, IR_VALUES(self));
  }
}

// Where a trait promises a value, the actor's `own` behaviour may give a promise of it.
static void reply(Lowerer *lowerer, const Send *send, const Send *own, IrValues result) {
  Reply kind = reply_of(lowerer->lowering, send->behaviour);
  if (kind == REPLY_NONE) return;
  MonoType *type = mono_type(lowerer->mono, send->behaviour->result, send->type_arguments);
  MonoType *given = mono_type(lowerer->mono, own->behaviour->result, own->type_arguments);
  if (kind == REPLY_LATER || given != type) {
    lower_runtime_call(lowerer, "wy_reply_later", result);
  } else {
    lower_keep_promise(lowerer, type,
                       lower_runtime_value(lowerer, "wy_reply", IR_OBJECT, IR_NO_VALUES), result);
  }
}

static IrValues run_behaviour(Lowerer *lowerer, const Send *own, IrValue *self,
                              const MessageShape *sent, IrValues leaves) {
  IrValues arguments = lower_one(lowerer, self);
  VEC_EACH (i, sent->types) {
    MonoType *from = sent->types.items[i];
    IrValues value = lower_shift(&leaves, lower_leaf_count(lowerer, from));
    ir_values_append(lowerer->arena, &arguments,
                     lower_as_tags(lowerer, from, own->shape.types.items[i], value));
  }
  return lower_invoke(lowerer, own->behaviour, own->type_arguments, arguments);
}

// The same message as the actor itself declares it.
static Send as_declared(Lowerer *lowerer, const Send *send, MonoType *actor) {
  Send own = *send;
  if (!send->behaviour || send->behaviour->owner->kind != DECL_TRAIT) return own;
  own.behaviour = lower_own_method(actor, send->behaviour->owner, send->behaviour->method_index);
  own.type_arguments = actor->arguments;
  own.shape = behaviour_shape(lowerer->lowering, own.behaviour, own.type_arguments);
  own.selector = selector_for(lowerer->lowering, &own.shape);
  return own;
}

static void add_entry(Lowering *lowering, const SpawnedActor *spawned, const Send *send) {
  const TypeDecl *decl = spawned->type->decl;
  const char *name = arena_format(lowering->arena, "%s.%s", decl->name,
                                  send->behaviour ? send->behaviour->name : "init");
  IrEntry entry = {.selector = send->selector, .handler = lowering->ir->handlers.count};
  Lowerer lowerer = lower_begin_handler(lowering, name, decl->span);
  Send own = as_declared(&lowerer, send, spawned->type);
  if (own.behaviour)
    lowerer.caller_blame =
        ir_site_value(lowering->ir, ir_site(lowering->ir, own.behaviour->span, name, NULL));
  if (own.selector != send->selector) entry.forwards_to = own.selector;
  const MessageShape *shape = entry.forwards_to ? &send->shape : &own.shape;
  for (uint32_t i = 0; i < shape->reference_count; i++) entry.traces |= shape->traces[i];
  VEC_PUSH(lowering->arena, &spawned->actor->entries, entry);

  IrValue *self = ir_add_parameter(lowering->ir, lowerer.builder.block, IR_OBJECT, "self");
  IrValue *payload = ir_add_parameter(lowering->ir, lowerer.builder.block, IR_ADDRESS, "payload");
  IrValues leaves = lower_read_message(&lowerer, shape, payload);
  if (send->behaviour && own.behaviour) {
    reply(&lowerer, send, &own, run_behaviour(&lowerer, &own, self, shape, leaves));
  } else {
    start_actor(&lowerer, spawned, self, leaves);
  }
  ir_build(&lowerer.builder, IR_RETURN, IR_NO_VALUES);
}

static bool may_receive(Lowering *lowering, MonoType *actor, const Send *send) {
  if (!mono_is(send->receiver, DECL_TRAIT)) return send->receiver == actor;
  const Impl *impl = lower_find_impl(actor, send->behaviour->owner);
  if (!impl) return false;
  MonoTypes arguments = mono_types(&lowering->mono, impl->trait_arguments, actor->arguments);
  VEC_EACH (i, arguments) {
    if (arguments.items[i] != send->type_arguments.items[i + 1]) return false;
  }
  return true;
}

static void add_action_runner(Lowering *lowering) {
  lowering->ir->action_runner = (int32_t)lowering->ir->handlers.count;
  const Function *runner = mono_prelude_function(&lowering->mono, "run_due_action");
  Lowerer lowerer = lower_begin_handler(lowering, runner->name, runner->span);
  lower_invoke(&lowerer, runner, MONO_NO_TYPES, IR_NO_VALUES);
  ir_build(&lowerer.builder, IR_RETURN, IR_NO_VALUES);
}

bool lower_complete_actors(Lowering *lowering) {
  uint32_t before = lowering->ir->handlers.count;
  VEC_EACH (i, lowering->sends) {
    Send *send = lowering->sends.items[i];
    while (send->actors_seen < lowering->actors.count && !lowering->mono.too_large) {
      const SpawnedActor *spawned = lowering->actors.items[send->actors_seen++];
      if (may_receive(lowering, spawned->type, send) && !has_entry(spawned->actor, send->selector))
        add_entry(lowering, spawned, send);
    }
  }
  if (lowering->leaves_actions && lowering->ir->action_runner < 0) add_action_runner(lowering);
  return lowering->ir->handlers.count > before;
}
