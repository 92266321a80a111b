#include "verify/graph/target.h"
#include "base/invariant.h"
#include <string.h>

bool target_is_library(const Function *function) { return function->span.source->is_std; }

bool target_is(const Function *function, const char *owner, const char *name) {
  if (strcmp(function->name, name) != 0 || !target_is_library(function)) return false;
  if (!owner || !function->owner) return !owner && !function->owner;
  return strcmp(function->owner->name, owner) == 0;
}

bool target_is_derivable(const Function *function) {
  return target_is(function, "Eq", "eq") || target_is(function, "Ord", "cmp") ||
         target_is(function, "Hash", "hash") || target_is(function, "Show", "to_string") ||
         target_is(function, "Render", "render");
}

bool target_operator(const Function *function, Operator *op) {
  if (!function->owner || !target_is_library(function)) return false;
  for (*op = 0; *op <= OPERATOR_NOT; ++*op) {
    const char *trait = types_operator_trait(*op);
    if (trait && strcmp(function->owner->name, trait) == 0) return true;
  }
  return false;
}

static void append_types(Logic *logic, LogicTypes *types, LogicTypes more, uint32_t from) {
  for (uint32_t i = from; i < more.count; i++) VEC_PUSH(logic->arena, types, more.items[i]);
}

// `Self`, then the arguments with which it implements the trait.
static LogicTypes trait_list(Logic *logic, LogicType *self, const Impl *impl) {
  LogicTypes types = logic_type_copy_list(logic, LOGIC_TYPES(self));
  append_types(logic, &types, logic_type_list(logic, impl->trait_arguments, self->arguments), 0);
  return types;
}

static Target target_of(Logic *logic, TargetKind kind, const Function *function, LogicTypes types) {
  if (kind == TARGET_BUILT_IN) return (Target){kind, function, logic_type_copy_list(logic, types)};
  return (Target){kind, function, logic_type_arguments_for(logic, function, types)};
}

// No program implements a trait of the library for a scalar, and those of numbers are closed.
static TargetKind kind_on_unknown_type(const Function *method, const LogicType *self) {
  if (!logic_type_is_scalar(self) || !target_is_library(method)) return TARGET_ABSTRACT;
  if (!method->body) return TARGET_BUILT_IN;
  return self->opaque->is_integer ? TARGET_FUNCTION : TARGET_ABSTRACT;
}

Target target_resolve(Logic *logic, const Function *function, LogicTypes types) {
  const TypeDecl *trait = function->owner;
  if (!trait || trait->kind != DECL_TRAIT)
    return target_of(logic, TARGET_FUNCTION, function, types);
  LogicType *self = types.items[0];
  if (self->compares_by_identity && target_is(function, "Eq", "eq"))
    return target_of(logic, TARGET_BUILT_IN, function, types);
  const Impl *impl = logic_type_impl(self, trait);
  bool is_listed = impl && function->method_index < impl->methods.count;
  const Function *own = is_listed ? impl->methods.items[function->method_index] : NULL;
  if (own && own != function) {
    const Impl *other = logic_type_impl(self, own->owner);
    LogicTypes own_types =
        other ? trait_list(logic, self, other) : logic_type_copy_list(logic, self->arguments);
    append_types(logic, &own_types, types, 1 + trait->parameter_count);
    return target_resolve(logic, own, own_types);
  }
  if (self->opaque) return target_of(logic, kind_on_unknown_type(function, self), function, types);
  if (logic_type_is_a(self, DECL_TRAIT)) return target_of(logic, TARGET_ABSTRACT, function, types);
  return target_of(logic, function->body ? TARGET_FUNCTION : TARGET_BUILT_IN, function, types);
}

Target target_trait(Logic *logic, const char *trait, LogicTypes types) {
  return target_resolve(logic, logic_type_prelude_decl(logic, trait)->methods.items[0], types);
}

Target target_method(Logic *logic, LogicType *type, const char *name) {
  VEC_EACH (i, type->decl->methods) {
    const Function *method = type->decl->methods.items[i];
    if (target_is(method, type->decl->name, name))
      return target_resolve(logic, method, type->arguments);
  }
  UNREACHABLE("the prelude has the methods that the verifier knows");
}

static void add_inherited(Logic *logic, Target target, Targets *contracts) {
  const TypeDecl *owner = target.function->owner;
  LogicTypes owners = {target.types.items, owner->parameter_count, 0};
  VEC_EACH (i, owner->impls) {
    const Impl *impl = owner->impls.items[i];
    VEC_EACH (m, impl->methods) {
      const Function *declared = impl->trait->methods.items[m];
      bool has_contract = declared->requires.count || declared->ensures.count;
      if (impl->methods.items[m] != target.function || !has_contract) continue;
      LogicTypes types = trait_list(logic, logic_type_named(logic, owner, owners), impl);
      append_types(logic, &types, target.types, owner->parameter_count);
      VEC_PUSH(logic->arena, contracts, target_of(logic, TARGET_ABSTRACT, declared, types));
    }
  }
}

Targets target_contracts(Logic *logic, Target target) {
  Targets contracts = {0};
  const TypeDecl *owner = target.function->owner;
  if (owner && owner->kind != DECL_TRAIT) add_inherited(logic, target, &contracts);
  VEC_PUSH(logic->arena, &contracts, target);
  return contracts;
}
