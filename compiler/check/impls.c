#include "check/impls.h"
#include "check/actors.h"
#include "check/members.h"
#include "check/signature.h"
#include "check/traits.h"
#include "check/types.h"

// A trait that a block names, itself or through a subtrait.
typedef struct {
  const MemberBlock *block;
  Bound bound;
  Impl *impl;   // null if the type has the trait by other means
  Impl *needer; // of the subtrait that was named; null if this one was
} Claim;
typedef VEC(Claim) ClaimVec;

static Impl *add_impl(Checker *checker, TypeDecl *decl, Type *trait, BoundVec conditions,
                      Span span) {
  uint32_t count = trait->decl->methods.count;
  Impl *impl = ARENA_NEW(checker->arena, Impl);
  *impl = (Impl){trait->decl,
                 trait->arguments,
                 {ARENA_ARRAY(checker->arena, Function *, count), count, count},
                 .span = span};
  VEC_EACH (i, conditions) VEC_PUSH(checker->arena, &impl->bounds, conditions.items[i]);
  VEC_PUSH(checker->arena, &decl->impls, impl);
  table_put_pointer(checker->arena, &decl->info->impls, trait->decl, impl);
  return impl;
}

// Finding methods

// The default that another trait of the type offers for a method of `trait`.
static Function *find_borrowed(const TypeDecl *decl, const TypeDecl *trait,
                               const Function *wanted) {
  VEC_EACH (i, decl->impls) {
    const TypeDecl *other = decl->impls.items[i]->trait;
    Function *method = table_get_pointer(&other->info->methods, wanted->name);
    if (other == trait || !method || !signature_has_body(method)) continue;
    if (traits_find_ancestor(other, trait)) return method;
  }
  return NULL;
}

static Function *find_provider(const MemberBlock *block, const TypeDecl *trait,
                               const Function *wanted) {
  Function *member = table_get_pointer(&block->decl->info->methods, wanted->name);
  for (Function *namesake = member; namesake; namesake = namesake->info->namesake) {
    if (namesake->info->block == block) return namesake;
  }
  member = members_find_declared(block->decl, wanted->name, block->scope.module);
  return member ?: find_borrowed(block->decl, trait, wanted);
}

// Claims

static bool may_claim(Checker *checker, const MemberBlock *block, Bound bound) {
  const KnownDecls *known = &checker->known;
  const TypeDecl *trait = bound.trait->decl;
  const Impl *first = traits_find_impl(block->decl, trait);
  bool is_std = block->scope.module->is_std;
  if (first || (!is_std && traits_is_built_in(checker, bound.subject, trait))) {
    Diag *diag = diag_error(checker->diags, DIAG_DEFINED_TWICE, bound.span,
                            "`%s` already implements `%s`", block->decl->name, trait->name);
    if (first && first->span.source == bound.span.source)
      diag_label(diag, first->span, "first here");
    if (trait->parameter_count > 0)
      diag_hint(diag, "a type implements a generic trait at most once");
    return false;
  }
  if (is_std || (trait != known->integer && trait != known->floating)) return true;
  diag_error(checker->diags, DIAG_BAD_EXTENSION, bound.span,
             "only the built-in numbers implement `%s`", trait->name);
  block->decl->info->has_unknown_trait = true;
  return false;
}

// A program cannot declare a type sendable. It can only ask for that to be checked.
static bool is_only_checked(const Checker *checker, const MemberBlock *block, const Type *trait) {
  return trait->decl == checker->known.send && !block->scope.module->is_std;
}

static void claim_named(Checker *checker, const MemberBlock *block, ClaimVec *claims) {
  if (block->decl->kind == DECL_TRAIT) return;
  VEC_EACH (i, block->traits) {
    Claim claim = {block, block->traits.items[i], NULL, NULL};
    block->decl->info->has_unknown_trait |= claim.bound.trait->decl->info->has_unknown_trait;
    if (!is_only_checked(checker, block, claim.bound.trait)) {
      if (!may_claim(checker, block, claim.bound)) continue;
      claim.impl =
          add_impl(checker, block->decl, claim.bound.trait, block->conditions, claim.bound.span);
    }
    VEC_PUSH(checker->arena, claims, claim);
  }
}

static bool needs_implied_impl(const Checker *checker, const MemberBlock *block, Bound bound) {
  const KnownDecls *known = &checker->known;
  const TypeDecl *trait = bound.trait->decl;
  if (traits_find_impl(block->decl, trait) || trait == known->send || trait == known->iterable ||
      trait == known->integer || trait == known->floating) {
    return false;
  }
  if (traits_is_built_in(checker, bound.subject, trait)) {
    return block->scope.module->is_std && find_provider(block, trait, trait->methods.items[0]);
  }
  return !traits_is_derived(checker, trait) || find_provider(block, trait, trait->methods.items[0]);
}

static void claim_supertraits(Checker *checker, Claim named, ClaimVec *claims) {
  const MemberBlock *block = named.block;
  const TypeVec *ancestors = &named.bound.trait->decl->info->ancestors;
  TypeVec list = types_trait_list(checker->arena, named.bound.subject, named.bound.trait);
  VEC_EACH (i, *ancestors) {
    Claim claim = {block, named.bound, NULL, named.impl};
    claim.bound.trait = types_substitute(checker->arena, ancestors->items[i], list);
    if (needs_implied_impl(checker, block, claim.bound)) {
      claim.impl =
          add_impl(checker, block->decl, claim.bound.trait, block->conditions, claim.bound.span);
    }
    VEC_PUSH(checker->arena, claims, claim);
  }
}

// Comparing signatures

// The flat list of a method of the trait or of the type, in terms of the type's own parameters,
// followed by the own parameters of `wanted`.
static TypeVec list_for(Checker *checker, const Claim *claim, const Function *method,
                        const Function *wanted) {
  Arena *arena = checker->arena;
  TypeVec parameters = claim->block->scope.parameters;
  TypeVec list = types_list(arena, parameters.items, parameters.count);
  if (method->owner->kind == DECL_TRAIT) {
    const Impl *impl = traits_find_impl(claim->block->decl, method->owner);
    list =
        types_trait_list(arena, claim->bound.subject, &(Type){.arguments = impl->trait_arguments});
  }
  const FunctionInfo *info = wanted->info;
  for (uint32_t i = info->owner_parameter_count; i < wanted->type_parameter_count; i++) {
    Type shape = *info->scope.parameters.items[i];
    shape.index = parameters.count + i - info->owner_parameter_count;
    VEC_PUSH(arena, &list, types_new(arena, shape));
  }
  return list;
}

static uint32_t own_parameter_count(const Function *function) {
  return function->type_parameter_count - function->info->owner_parameter_count;
}

static bool have_same_shape(const Function *a, const Function *b) {
  bool is_same_kind = (a->kind == FUNCTION_CONSTANT) == (b->kind == FUNCTION_CONSTANT) &&
                      (a->kind == FUNCTION_LEMMA) == (b->kind == FUNCTION_LEMMA) &&
                      a->is_behaviour == b->is_behaviour;
  return is_same_kind && a->has_self == b->has_self && a->parameters.count == b->parameters.count &&
         own_parameter_count(a) == own_parameter_count(b);
}

static bool have_same_types(Inference *inference, const Function *wanted, TypeVec wanted_list,
                            Function *given, TypeVec given_list) {
  Arena *arena = inference->arena;
  VEC_EACH (i, wanted->parameters) {
    const Local *a = wanted->parameters.items[i].local;
    const Local *b = given->parameters.items[i].local;
    if (a->is_inout != b->is_inout) return false;
    Type *offered = types_substitute(arena, a->type, wanted_list);
    Type *asked = types_substitute(arena, b->type, given_list);
    if (wanted->is_behaviour) {
      offered = actors_weaken_to_tags(inference->checker, offered,
                                      wanted->parameters.items[i].capabilities, asked);
    }
    if (!infer_unify(inference, offered, asked)) return false;
  }
  Type *result = types_substitute(arena, wanted->result, wanted_list);
  if (!given->result) given->result = result; // a constant with no written type
  Type *given_result = types_substitute(arena, given->result, given_list);
  if (actors_replies_later(inference->checker, wanted, result, given))
    given_result = given_result->arguments.items[0];
  return infer_unify(inference, result, given_result);
}

static Inference assume_method(Checker *checker, const Claim *claim, const Function *wanted,
                               TypeVec list) {
  BoundVec assumptions = traits_assumed_in(checker, claim->block);
  VEC_EACH (i, wanted->bounds) {
    traits_assume(checker, &assumptions,
                  types_substitute_bound(checker->arena, wanted->bounds.items[i], list));
  }
  return infer_start(checker, assumptions);
}

static bool is_assumed(Checker *checker, const Function *wanted, TypeVec list, Bound demand) {
  VEC_EACH (i, wanted->bounds) {
    Bound bound = types_substitute_bound(checker->arena, wanted->bounds.items[i], list);
    Inference plain = infer_start(checker, (BoundVec){0});
    if (infer_unify(&plain, bound.subject, demand.subject) &&
        infer_unify(&plain, bound.trait, demand.trait)) {
      return true;
    }
  }
  return false;
}

// A caller meets only the bounds of the trait's method, so the type's may ask for no more.
static void check_demands(Checker *checker, const Claim *claim, const Function *wanted,
                          const Function *given) {
  TypeVec wanted_list = list_for(checker, claim, wanted, wanted);
  TypeVec given_list = list_for(checker, claim, given, wanted);
  Inference inference = assume_method(checker, claim, wanted, wanted_list);
  Span span = given->info->block == claim->block ? given->span : claim->bound.span;
  VEC_EACH (i, given->info->demands) {
    Bound demand =
        types_substitute_bound(checker->arena, given->info->demands.items[i], given_list);
    demand.span = span;
    if (is_assumed(checker, wanted, wanted_list, demand)) continue;
    traits_require(&inference, demand, given->name, false);
  }
  infer_finish(&inference, span);
}

static bool fits(Checker *checker, const Claim *claim, const Function *wanted, Function *given) {
  if (!have_same_shape(wanted, given)) return false;
  TypeVec wanted_list = list_for(checker, claim, wanted, wanted);
  Inference inference = assume_method(checker, claim, wanted, wanted_list);
  return have_same_types(&inference, wanted, wanted_list, given,
                         list_for(checker, claim, given, wanted));
}

// Filling in methods

static const char *show_wanted(Checker *checker, const Claim *claim, const Function *wanted) {
  return signature_show(checker, wanted, list_for(checker, claim, wanted, wanted));
}

static void report_mismatch(Checker *checker, const Claim *claim, const Function *wanted,
                            Function *given) {
  if (wanted->has_errors || given->has_errors || claim->bound.trait->has_error) return;
  Span span = given->info->block == claim->block ? given->span : claim->bound.span;
  Diag *diag = diag_error(checker->diags, DIAG_SIGNATURE_MISMATCH, span,
                          "`%s` of `%s` does not match its signature in `%s`", wanted->name,
                          claim->block->decl->name, wanted->owner->name);
  if (wanted->span.source == span.source)
    diag_label(diag, wanted->span, "the trait declares it here");
  diag_label(diag, span, "this is `%s`",
             signature_show(checker, given, given->info->scope.parameters));
  diag_hint(diag, "write `%s`", show_wanted(checker, claim, wanted));
}

// A method of the block that is not the trait's, and has nearly the wanted name. Else null.
static const char *find_misspelling(Checker *checker, const Claim *claim, const Function *wanted) {
  if (!suggest_is_worthwhile(checker->diags)) return NULL;
  Suggestion suggestion = suggest_start(wanted->name);
  VEC_EACH (i, claim->block->item->decl.members) {
    const AstItem *member = claim->block->item->decl.members.items[i];
    if (member->kind == AST_ITEM_FUNCTION &&
        !members_find_declared(claim->impl->trait, member->name.text, claim->block->scope.module))
      suggest_consider(&suggestion, member->name.text);
  }
  return suggestion.best;
}

static void report_missing(Checker *checker, const Claim *claim, FunctionVec missing) {
  Text names = {.arena = checker->arena};
  VEC_EACH (i, missing) text_format(&names, "%s`%s`", i > 0 ? ", " : "", missing.items[i]->name);
  Diag *diag =
      diag_error(checker->diags, DIAG_MISSING_METHOD, claim->bound.span,
                 "`%s` lacks the method%s %s of `%s`", claim->block->decl->name,
                 checker_plural(missing.count), text_string(&names), claim->impl->trait->name);
  if (claim->needer) {
    diag_label(diag, claim->bound.span, "`%s` is a supertrait of `%s`", claim->impl->trait->name,
               claim->needer->trait->name);
  }
  const char *stray = find_misspelling(checker, claim, missing.items[0]);
  if (stray) {
    diag_hint(diag, "if it is misspelt, rename `%s` to `%s`", stray, missing.items[0]->name);
  }
  diag_hint(diag, "add `%s { ... }`", show_wanted(checker, claim, missing.items[0]));
}

// Says whether the trait's method now has a body to run.
static bool fill_method(Checker *checker, const Claim *claim, Function *wanted) {
  const TypeDecl *trait = claim->impl->trait;
  bool has_default = signature_has_body(wanted);
  Function *given = find_provider(claim->block, trait, wanted);
  if (!given) {
    return has_default || wanted->has_errors || traits_is_derived(checker, trait) ||
           traits_is_built_in(checker, claim->bound.subject, trait);
  }
  if (fits(checker, claim, wanted, given)) {
    claim->impl->methods.items[wanted->method_index] = given;
    if (given->owner->kind != DECL_TRAIT) given->info->implements = wanted;
    wanted->info->is_replaced = true;
    actors_check_capabilities(checker, wanted, given);
    return true;
  }
  // The library's traits bring many names, such as `take` and `max`, that a type may use otherwise.
  bool is_coincidence =
      has_default && (trait->module->is_std || given->info->block != claim->block);
  if (is_coincidence) return true;
  report_mismatch(checker, claim, wanted, given);
  claim->block->decl->info->has_unknown_trait |= traits_is_derived(checker, trait);
  return true;
}

static void fill_methods(Checker *checker, const Claim *claim) {
  const FunctionVec *methods = &claim->impl->trait->methods;
  FunctionVec missing = {0};
  VEC_EACH (i, *methods) {
    if (!fill_method(checker, claim, methods->items[i])) {
      VEC_PUSH(checker->arena, &missing, methods->items[i]);
    }
  }
  if (missing.count > 0) report_missing(checker, claim, missing);
}

// Iterable

static Type *find_iterator(Checker *checker, BoundVec assumptions, Type *type) {
  TypeDecl *iterator = checker->known.iterator;
  if (types_is_a(type, DECL_TRAIT)) return traits_of_object(checker, type, iterator);
  Inference view = infer_start(checker, assumptions);
  if (type->kind != TYPE_NAMED) return infer_find_assumption(&view, type, iterator);
  const Impl *impl = traits_find_impl(type->decl, iterator);
  if (!impl) return NULL;
  return types_named(checker->arena, iterator,
                     types_substitute_all(checker->arena, impl->trait_arguments, type->arguments));
}

static Type *as_type(Checker *checker, TypeDecl *decl) {
  if (decl->kind != DECL_TRAIT) return decl->info->self;
  TypeVec parameters = {0};
  for (uint32_t i = 0; i < decl->parameter_count; i++) {
    Type shape = {TYPE_PARAMETER, .index = i, .name = decl->info->parameters.items[i + 1]->name};
    VEC_PUSH(checker->arena, &parameters, types_new(checker->arena, shape));
  }
  return types_named(checker->arena, decl, parameters);
}

static bool is_plain_iter(const Function *iter) {
  return iter->has_self && iter->parameters.count == 1 && own_parameter_count(iter) == 0 &&
         !iter->parameters.items[0].local->is_inout && iter->kind == FUNCTION_PLAIN;
}

static void add_iterable(Checker *checker, TypeDecl *decl) {
  Arena *arena = checker->arena;
  const KnownDecls *known = &checker->known;
  if (decl->is_actor || traits_find_impl(decl, known->iterable)) return;
  const char *name = known->iterable->methods.items[0]->name;
  Function *iter = decl->kind == DECL_TRAIT ? NULL : table_get_pointer(&decl->info->methods, name);
  if (iter && !is_plain_iter(iter)) iter = NULL;
  Type *source = iter ? iter->result : as_type(checker, decl);
  Type *iterator = find_iterator(checker, iter ? iter->bounds : (BoundVec){0}, source);
  if (!iterator) return;
  TypeVec arguments = TYPES_LIST(arena, iterator->arguments.items[0], source);
  Impl *impl = add_impl(checker, decl, types_named(arena, known->iterable, arguments),
                        iter ? iter->info->demands : (BoundVec){0}, decl->span);
  VEC_PUSH(arena, &impl->bounds, (Bound){source, iterator, decl->span});
  impl->methods.items[0] = iter ?: members_find_declared(known->iterator, name, checker->prelude);
}

// Checking what a claim rests on

static void check_claim(Checker *checker, const Claim *claim) {
  const TypeDecl *trait = claim->bound.trait->decl;
  Inference inference = infer_start(checker, traits_assumed_in(checker, claim->block));
  bool is_derived = traits_is_derived(checker, trait);
  bool is_generic = claim->block->decl->parameter_count > 0;
  // Whether a generic type has a derived trait depends on its arguments, so each use checks that.
  if (is_derived ? !is_generic : !claim->impl) {
    traits_require(&inference, claim->bound, claim->needer ? claim->needer->trait->name : NULL,
                   false);
  }
  TypeVec list = types_trait_list(checker->arena, claim->bound.subject, claim->bound.trait);
  VEC_EACH (i, trait->bounds) {
    Bound bound = types_substitute_bound(checker->arena, trait->bounds.items[i], list);
    bound.span = claim->bound.span;
    traits_require(&inference, bound, trait->name, false);
  }
  infer_finish(&inference, claim->bound.span);
  if (!claim->impl) return;
  VEC_EACH (i, claim->impl->methods) {
    const Function *given = claim->impl->methods.items[i];
    if (given) check_demands(checker, claim, trait->methods.items[i], given);
  }
}

void impls_declare(Checker *checker) {
  ClaimVec claims = {0};
  VEC_EACH (i, checker->blocks) claim_named(checker, checker->blocks.items[i], &claims);
  uint32_t named_count = claims.count;
  for (uint32_t i = 0; i < named_count; i++) claim_supertraits(checker, claims.items[i], &claims);
  VEC_EACH (i, claims) {
    const Claim *claim = &claims.items[i];
    if (claim->impl) fill_methods(checker, claim);
    bool depends_on_arguments = claim->block->decl->parameter_count > 0 &&
                                traits_is_derived(checker, claim->bound.trait->decl);
    if (claim->needer && depends_on_arguments) {
      VEC_PUSH(checker->arena, &claim->needer->bounds, claim->bound);
    }
  }
  VEC_EACH (i, checker->program->decls) add_iterable(checker, checker->program->decls.items[i]);
  VEC_EACH (i, claims) check_claim(checker, &claims.items[i]);
}
