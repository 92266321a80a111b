#include "check/members.h"
#include "check/traits.h"
#include "check/types.h"

typedef VEC(const TypeDecl *) TraitVec;

// The library never sees what a program adds to its types, so a program cannot change its meaning.
static bool is_visible(const Function *member, const Module *viewer) {
  return viewer->is_std ? member->module->is_std : !member->info->is_private;
}

Function *members_find_declared(const TypeDecl *decl, const char *name, const Module *viewer) {
  Function *member = table_get_pointer(&decl->info->methods, name);
  while (member && !is_visible(member, viewer)) member = member->info->namesake;
  return member;
}

static TraitVec named_traits(const Inference *inference, const Type *type) {
  Arena *arena = inference->arena;
  TraitVec traits = {0};
  if (types_is_a(type, DECL_TRAIT)) {
    const TypeVec *ancestors = &type->decl->info->ancestors;
    VEC_PUSH(arena, &traits, type->decl);
    VEC_EACH (i, *ancestors) VEC_PUSH(arena, &traits, ancestors->items[i]->decl);
  } else if (type->kind == TYPE_NAMED) {
    VEC_EACH (i, type->decl->impls) VEC_PUSH(arena, &traits, type->decl->impls.items[i]->trait);
  } else if (type->kind == TYPE_PARAMETER) {
    VEC_EACH (i, inference->assumptions) {
      const Bound *bound = &inference->assumptions.items[i];
      if (bound->subject->index == type->index) VEC_PUSH(arena, &traits, bound->trait->decl);
    }
  }
  return traits;
}

static TraitVec unnamed_traits(const Inference *inference, const Type *type) {
  const KnownDecls *known = &inference->checker->known;
  const TypeDecl *candidates[] = {
      known->eq,      known->ord, known->hash, known->show,   known->add,     known->sub,
      known->mul,     known->div, known->rem,  known->neg,    known->bit_and, known->bit_or,
      known->bit_xor, known->shl, known->shr,  known->invert,
  };
  TraitVec traits = {0};
  for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
    if (traits_is_derived(inference->checker, candidates[i]) ||
        traits_is_built_in(inference->checker, type, candidates[i])) {
      VEC_PUSH(inference->arena, &traits, candidates[i]);
    }
  }
  return traits;
}

static bool outranks(const Checker *checker, const Function *a, const Function *b) {
  if (a->module->is_std != b->module->is_std) return b->module->is_std;
  if (traits_find_ancestor(a->owner, b->owner)) return true;
  if (traits_find_ancestor(b->owner, a->owner)) return false;
  // An iterator's `iter`, `min` and `max` are those of `Iterator`.
  return b->owner == checker->known.iterable || b->owner == checker->known.ord;
}

static Member find_among(const Checker *checker, TraitVec traits, const char *name,
                         const Module *viewer) {
  Member best = {0};
  VEC_EACH (i, traits) {
    Function *found = members_find_declared(traits.items[i], name, viewer);
    if (!found) continue;
    if (!best.function || outranks(checker, found, best.function)) {
      best = (Member){found, NULL};
    } else if (!outranks(checker, best.function, found)) {
      best.rival = found;
    }
  }
  return best;
}

static Member find_own(const Type *type, const char *name, const Module *viewer) {
  if (type->kind != TYPE_NAMED || type->decl->kind == DECL_TRAIT) return (Member){0};
  Function *own = members_find_declared(type->decl, name, viewer);
  const Function *namesake = own ? own->info->namesake : NULL;
  bool is_rival = namesake && !namesake->module->is_std;
  return (Member){own, is_rival ? namesake : NULL};
}

Member members_find(const Inference *inference, const Type *type, const char *name,
                    const Module *viewer) {
  const Checker *checker = inference->checker;
  Member member = find_own(type, name, viewer);
  if (!member.function) member = find_among(checker, named_traits(inference, type), name, viewer);
  if (!member.function) member = find_among(checker, unnamed_traits(inference, type), name, viewer);
  return member;
}

static void list_declared(Arena *arena, const TypeDecl *decl, const Module *viewer,
                          FunctionVec *list) {
  VEC_EACH (i, decl->methods) {
    if (is_visible(decl->methods.items[i], viewer)) VEC_PUSH(arena, list, decl->methods.items[i]);
  }
}

FunctionVec members_list(const Inference *inference, const Type *type, const Module *viewer) {
  Arena *arena = inference->arena;
  FunctionVec list = {0};
  if (type->kind == TYPE_NAMED) list_declared(arena, type->decl, viewer, &list);
  TraitVec named = named_traits(inference, type);
  VEC_EACH (i, named) list_declared(arena, named.items[i], viewer, &list);
  TraitVec unnamed = unnamed_traits(inference, type);
  VEC_EACH (i, unnamed) list_declared(arena, unnamed.items[i], viewer, &list);
  return list;
}

void members_suggest(const Inference *inference, const Type *type, const Module *viewer,
                     Suggestion *suggestion) {
  if (!suggest_is_worthwhile(inference->checker->diags)) return;
  FunctionVec members = members_list(inference, type, viewer);
  VEC_EACH (i, members) suggest_consider(suggestion, members.items[i]->name);
}
