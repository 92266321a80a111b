// Chooses the code behind a trait's method in the same way as lowering does.
#include "check/rules/instances.h"
#include <string.h>

// A conversion to a trait type.
typedef struct {
  Type *held;
  Instance *converter;
  Span span;
} Conversion;

typedef struct {
  VEC(Conversion) conversions;
  Table is_held;
  InstanceVec dispatchers;
} Object;

static const Impl *find_impl(const Type *type, const TypeDecl *trait) {
  if (type->kind != TYPE_NAMED) return NULL;
  VEC_EACH (index, type->decl->impls) {
    if (type->decl->impls.items[index]->trait == trait) return type->decl->impls.items[index];
  }
  return NULL;
}

static const Function *find_own_method(const Type *type, const TypeDecl *trait, uint32_t index) {
  const Impl *impl = find_impl(type, trait);
  return impl && index < impl->methods.count ? impl->methods.items[index] : NULL;
}

static TypeVec find_supertrait(Instances *instances, Type *self, const Type *trait,
                               const TypeDecl *sought, Table *seen) {
  if (trait->kind != TYPE_NAMED || table_get_pointer(seen, trait->decl)) return (TypeVec){0};
  table_put_pointer(instances->arena, seen, trait->decl, seen);
  TypeVec list = types_trait_list(instances->arena, self, trait);
  if (trait->decl == sought) return list;
  TypeVec supertraits = concrete_types(&instances->concretes, trait->decl->supertraits, list);
  VEC_EACH (index, supertraits) {
    TypeVec found = find_supertrait(instances, self, supertraits.items[index], sought, seen);
    if (found.count > 0) return found;
  }
  return (TypeVec){0};
}

static TypeVec joined(Arena *arena, TypeVec first, TypeVec second, uint32_t skipped) {
  TypeVec list = types_list(arena, first.items, first.count);
  for (uint32_t index = skipped; index < second.count; index++) {
    VEC_PUSH(arena, &list, second.items[index]);
  }
  return list;
}

TypeVec dispatch_trait_list(Instances *instances, Type *self, const TypeDecl *trait) {
  if (types_is_a(self, DECL_TRAIT)) {
    TypeVec list = find_supertrait(instances, self, self, trait, &(Table){0});
    if (list.count > 0) return list;
  }
  const Impl *impl = find_impl(self, trait);
  if (!impl) return (TypeVec){0};
  TypeVec arguments = concrete_types(&instances->concretes, impl->trait_arguments, self->arguments);
  return joined(instances->arena, TYPES_LIST(instances->arena, self), arguments, 0);
}

// Calls

static bool is_dispatched(const Function *method) {
  if (!method->has_self || types_mentions_parameter(method->result, 0)) return false;
  for (uint32_t index = 1; index < method->parameters.count; index++) {
    if (types_mentions_parameter(method->parameters.items[index].local->type, 0)) return false;
  }
  return method->type_parameter_count == 1 + method->owner->parameter_count;
}

static InstanceKey resolve(Instances *instances, const Function *function, TypeVec arguments);

static InstanceKey resolve_method(Instances *instances, const Function *method, TypeVec arguments) {
  Type *self = arguments.items[0];
  if (self->kind != TYPE_NAMED && self->kind != TYPE_TUPLE) return (InstanceKey){0};
  const Function *own = find_own_method(self, method->owner, method->method_index);
  if (own && own != method) {
    bool is_default = own->owner->kind == DECL_TRAIT;
    TypeVec owners =
        is_default ? dispatch_trait_list(instances, self, own->owner) : self->arguments;
    uint32_t skipped = 1 + method->owner->parameter_count;
    return resolve(instances, own, joined(instances->arena, owners, arguments, skipped));
  }
  if (types_is_a(self, DECL_TRAIT) && is_dispatched(method)) {
    return (InstanceKey){INSTANCE_DISPATCHER, method, NULL, arguments};
  }
  if (method->body) return (InstanceKey){INSTANCE_FUNCTION, method, NULL, arguments};
  if (types_is_a(self, DECL_SCALAR)) return (InstanceKey){0};
  return (InstanceKey){INSTANCE_DERIVED, method, NULL, arguments};
}

static InstanceKey resolve_trait(Instances *instances, const TypeDecl *trait, Type *self) {
  if (!trait || trait->methods.count == 0) return (InstanceKey){0};
  TypeVec list = trait->parameter_count == 0 ? TYPES_LIST(instances->arena, self)
                                             : dispatch_trait_list(instances, self, trait);
  return resolve(instances, trait->methods.items[0], list);
}

static InstanceKey resolve_intrinsic(Instances *instances, const char *name, TypeVec arguments) {
  bool shows = strcmp(name, "append_shown") == 0;
  if (!shows && strcmp(name, "append_rendered") != 0) return (InstanceKey){0};
  ASSERT(arguments.count == 1 && arguments.items, "these intrinsics have one type parameter");
  Type *type = arguments.items[0];
  bool shows_object = shows && types_is_a(type, DECL_TRAIT);
  return resolve_trait(instances, shows_object ? instances->show : instances->render, type);
}

// The key has no function if the call is known to have no effects.
static InstanceKey resolve(Instances *instances, const Function *function, TypeVec arguments) {
  bool follows_error = arguments.count != function->type_parameter_count;
  if (follows_error) return (InstanceKey){0};
  if (function->owner && function->owner->kind == DECL_TRAIT) {
    return resolve_method(instances, function, arguments);
  }
  if (function->body || function->is_impure) {
    return (InstanceKey){INSTANCE_FUNCTION, function, NULL, arguments};
  }
  if (function->kind != FUNCTION_INTRINSIC) return (InstanceKey){0};
  return resolve_intrinsic(instances, function->name, arguments);
}

void dispatch_call(Instances *instances, Instance *from, const Function *function,
                   TypeVec type_arguments, Span span) {
  InstanceKey key = resolve(instances, function, type_arguments);
  if (key.function) instances_link(instances, from, key, span);
}

void dispatch_trait(Instances *instances, Instance *from, const TypeDecl *trait, Type *self,
                    Span span) {
  InstanceKey key = resolve_trait(instances, trait, self);
  if (key.function) instances_link(instances, from, key, span);
}

// Derived methods

static void derive_from_parts(Instances *instances, Instance *derived, const TypeDecl *trait) {
  const Type *self = derived->type_arguments.items[0];
  Span span = derived->origin->span;
  if (self->kind == TYPE_TUPLE || self->decl->kind == DECL_ARRAY) {
    VEC_EACH (index, self->arguments) {
      dispatch_trait(instances, derived, trait, self->arguments.items[index], span);
    }
    return;
  }
  if (table_get_pointer(&instances->rules->endless_decls, self->decl)) return;
  VEC_EACH (variant, self->decl->variants) {
    VEC_EACH (index, self->decl->variants.items[variant].fields) {
      const Field *field = &self->decl->variants.items[variant].fields.items[index];
      Type *part = concrete_type(&instances->concretes, field->type, self->arguments);
      dispatch_trait(instances, derived, trait, part, field->span);
    }
  }
}

// The trait whose method does the work of `trait` for this type. Null if its fields do.
static const TypeDecl *find_stand_in(const Instances *instances, const TypeDecl *trait,
                                     const Type *self) {
  if (trait == instances->show) return instances->render;
  if (trait == instances->eq && find_own_method(self, instances->ord, 0)) return instances->ord;
  if (trait == instances->render && find_own_method(self, instances->show, 0)) {
    return instances->show;
  }
  return NULL;
}

void dispatch_survey_derived(Instances *instances, Instance *derived) {
  const TypeDecl *trait = derived->function->owner;
  Type *self = derived->type_arguments.items[0];
  if (types_is_actor(self)) return;
  const TypeDecl *stand_in = find_stand_in(instances, trait, self);
  bool is_comparison =
      trait == instances->eq || trait == instances->ord || trait == instances->hash;
  if (stand_in) {
    dispatch_trait(instances, derived, stand_in, self, derived->origin->span);
  } else if (trait == instances->render || (is_comparison && !types_is_a(self, DECL_CLASS))) {
    derive_from_parts(instances, derived, trait);
  }
}

// Trait types

static Object *find_object(Instances *instances, const Type *type) {
  Object *object = table_get_pointer(&instances->objects, type);
  if (object) return object;
  object = ARENA_NEW(instances->arena, Object);
  table_put_pointer(instances->arena, &instances->objects, type, object);
  return object;
}

// A method that is new here owes its types to the conversion, so that becomes its origin: a chain
// of growing types is then seen even if it passes through a trait type.
static void add_case(Instances *instances, Instance *dispatcher, Conversion conversion) {
  TypeVec own = dispatcher->type_arguments;
  TypeVec arguments = types_list(instances->arena, own.items, own.count);
  arguments.items[0] = conversion.held;
  InstanceKey key = resolve(instances, dispatcher->function, arguments);
  if (!key.function || !instances_need(instances, conversion.converter, key, conversion.span))
    return;
  instances_link(instances, dispatcher, key, conversion.span);
}

// A trait type that is converted to its supertrait is held like any other type.
void dispatch_convert(Instances *instances, Instance *from, Type *held, Type *object_type,
                      Span span) {
  Object *object = find_object(instances, object_type);
  if (table_get_pointer(&object->is_held, held)) return;
  table_put_pointer(instances->arena, &object->is_held, held, held);
  Conversion conversion = {held, from, span};
  VEC_PUSH(instances->arena, &object->conversions, conversion);
  VEC_EACH (index, object->dispatchers) {
    add_case(instances, object->dispatchers.items[index], conversion);
  }
}

void dispatch_survey_dispatcher(Instances *instances, Instance *dispatcher) {
  Object *object = find_object(instances, dispatcher->type_arguments.items[0]);
  VEC_PUSH(instances->arena, &object->dispatchers, dispatcher);
  VEC_EACH (index, object->conversions) {
    add_case(instances, dispatcher, object->conversions.items[index]);
  }
}
