#include "check/actors.h"
#include "check/capabilities.h"
#include "check/signature.h"
#include "check/traits.h"
#include "check/types.h"

bool actors_admit_trait(Checker *checker, TypeDecl *decl, const TypeDecl *trait, Span span) {
  if (decl->is_actor == trait->is_actor) return true;
  if (decl->is_actor && traits_comes_with_actors(checker, trait)) return false;
  decl->info->has_unknown_trait = true;
  if (trait->is_actor) {
    Diag *diag =
        diag_error(checker->diags, DIAG_NOT_AN_ACTOR, span,
                   "`%s` is an actor trait, and `%s` is no actor", trait->name, decl->name);
    diag_hint(diag, "declare it as `actor %s%s`", decl->kind == DECL_TRAIT ? "trait " : "",
              decl->name);
    return false;
  }
  Diag *diag = diag_error(checker->diags, DIAG_BAD_ACTOR_TRAIT, span,
                          "`%s` cannot have the ordinary trait `%s`", decl->name, trait->name);
  diag_label(diag, span, "its methods would reach the actor's fields from the caller's thread");
  diag_hint(diag, "declare an `actor trait`, whose members are behaviours");
  return false;
}

// Members

static void check_behaviour(Checker *checker, const Function *behaviour) {
  if (!behaviour->owner || !behaviour->owner->is_actor) {
    Diag *diag = diag_error(checker->diags, DIAG_NOT_AN_ACTOR, behaviour->span,
                            "only an actor can have the behaviour `%s`", behaviour->name);
    diag_hint(diag, "write `fn %s(self, ...)`", behaviour->name);
    return;
  }
  if (behaviour->type_parameter_count > behaviour->info->owner_parameter_count) {
    Diag *diag = diag_error(checker->diags, DIAG_GENERIC_BEHAVIOUR, behaviour->span,
                            "the behaviour `%s` cannot have type parameters", behaviour->name);
    diag_hint(diag, "put them on `%s` itself", behaviour->owner->name);
  }
  VEC_EACH (i, behaviour->parameters) {
    const Local *parameter = behaviour->parameters.items[i].local;
    if (!parameter->is_inout) continue;
    Diag *diag = diag_error(checker->diags, DIAG_MISPLACED_INOUT, parameter->span,
                            "the parameter `%s` of a behaviour cannot be `inout`", parameter->name);
    diag_label(diag, parameter->span, "the sender runs on while the message waits");
    diag_hint(diag, "take the value as `iso`, and give the changed one back as the reply");
  }
}

static void check_trait_member(Checker *checker, const Function *member) {
  bool is_declared = member->info->block == member->owner->info->block;
  if (member->is_behaviour && is_declared && !signature_has_body(member)) return;
  Diag *diag = diag_error(checker->diags, DIAG_BAD_ACTOR_TRAIT, member->span,
                          "an actor trait holds only behaviours with no body, and `%s` is not one",
                          member->name);
  diag_hint(diag, "write it in each actor, or as a function that takes a `%s`",
            member->owner->name);
}

void actors_check_member(Checker *checker, Function *member) {
  uint32_t earlier_errors = diag_error_count(checker->diags);
  if (member->is_behaviour) check_behaviour(checker, member);
  if (member->owner->is_actor && member->owner->kind == DECL_TRAIT) {
    check_trait_member(checker, member);
  }
  member->has_errors |= diag_error_count(checker->diags) > earlier_errors;
}

// Asking for less

Type *actors_weaken_to_tags(Checker *checker, Type *offered, Capabilities *capabilities,
                            Type *asked) {
  Arena *arena = checker->arena;
  if (!capabilities) return offered;
  if (capabilities->is_iso && types_is_object(offered)) {
    bool is_weakened = types_is(asked, checker->known.tag);
    return is_weakened ? types_named(arena, asked->decl, TYPES_LIST(arena, offered)) : offered;
  }
  // Only data can be rebuilt with tags in it, and only if no object is left that might hold some.
  bool is_data = offered->kind != TYPE_FUNCTION && !types_is_actor(offered);
  if (!is_data || (capabilities->is_iso && traits_find_unsendable(checker, (BoundVec){0}, asked)))
    return offered;
  if (offered->arguments.count != asked->arguments.count) return offered;
  Type shape = *offered;
  shape.arguments = (TypeVec){0};
  VEC_EACH (i, offered->arguments) {
    VEC_PUSH(arena, &shape.arguments,
             actors_weaken_to_tags(checker, offered->arguments.items[i],
                                   capabilities_of_part(capabilities, i),
                                   asked->arguments.items[i]));
  }
  return types_new(arena, shape);
}

// A trait's `ensures` would have no value to look at.
static bool has_ensures(const Function *function) {
  AstClauseVec clauses = function->info->item->function.clauses;
  VEC_EACH (i, clauses) {
    if (clauses.items[i].kind == AST_CLAUSE_ENSURES) return true;
  }
  return false;
}

bool actors_replies_later(Checker *checker, const Function *wanted, const Type *wanted_result,
                          const Function *given) {
  return wanted->is_behaviour && signature_reply(checker, wanted) == REPLY_VALUE &&
         signature_reply(checker, given) == REPLY_PROMISE &&
         !types_is(wanted_result, checker->known.promise) && !has_ensures(wanted);
}

static bool covers(Checker *checker, const Function *given, Type *type, Capabilities *offered,
                   Capabilities *asked) {
  if (!asked) return true;
  if (!offered) return false;
  // The objects of one graph may refer to each other, so its parts are not `iso` one by one.
  if (offered->is_iso)
    return asked->is_iso || !traits_find_unsendable(checker, given->bounds, type);
  VEC_EACH (i, type->arguments) {
    if (!covers(checker, given, type->arguments.items[i], capabilities_of_part(offered, i),
                capabilities_of_part(asked, i))) {
      return false;
    }
  }
  return true;
}

void actors_check_capabilities(Checker *checker, const Function *wanted, const Function *given) {
  if (wanted->has_errors || given->has_errors) return;
  VEC_EACH (i, given->parameters) {
    Parameter offered = wanted->parameters.items[i];
    Parameter asked = given->parameters.items[i];
    if (covers(checker, given, asked.local->type, offered.capabilities, asked.capabilities)) {
      continue;
    }
    Diag *diag = diag_error(checker->diags, DIAG_ASKS_TOO_MUCH, given->span,
                            "`%s` asks for more of `%s` than `%s` gives", given->name,
                            asked.local->name, wanted->owner->name);
    if (offered.local->span.source == given->span.source) {
      diag_label(diag, offered.local->span, "a caller through the trait gives up only this much");
    }
    diag_label(diag, asked.local->span, "this is `%s`",
               capabilities_show(checker->arena, asked.local->type, asked.capabilities));
    diag_hint(diag, "write `%s%s`, or make the trait ask for as much",
              offered.capabilities ? "" : "val ",
              capabilities_show(checker->arena, asked.local->type, offered.capabilities));
  }
}
