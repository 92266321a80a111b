// A bound holds if none of the goals that it leads to fails. There is never a choice between two
// ways to meet a goal, so a worklist does, and a goal that is met twice (a recursive type) is done.
#include "check/traits.h"
#include "check/foreign.h"
#include "check/signature.h"
#include "check/types.h"
#include <string.h>

enum { MOST_GOALS = 1 << 20 };

// Assumptions

static void assume_one(Checker *checker, BoundVec *assumptions, Bound bound) {
  if (bound.subject->kind != TYPE_PARAMETER) return;
  Inference view = infer_start(checker, *assumptions);
  if (infer_find_assumption(&view, bound.subject, bound.trait->decl)) return;
  VEC_PUSH(checker->arena, assumptions, bound);
}

static void assume_with_ancestors(Checker *checker, BoundVec *assumptions, Bound bound) {
  assume_one(checker, assumptions, bound);
  const TypeVec *ancestors = &bound.trait->decl->info->ancestors;
  TypeVec list = types_trait_list(checker->arena, bound.subject, bound.trait);
  VEC_EACH (i, *ancestors) {
    Type *ancestor = types_substitute(checker->arena, ancestors->items[i], list);
    assume_one(checker, assumptions, (Bound){bound.subject, ancestor, bound.span});
  }
}

void traits_assume(Checker *checker, BoundVec *assumptions, Bound bound) {
  assume_with_ancestors(checker, assumptions, bound);
  const TypeDecl *trait = bound.trait->decl;
  if (trait->info->has_unknown_trait) bound.subject->has_error = true;
  VEC_EACH (i, trait->bounds) {
    TypeVec list = types_trait_list(checker->arena, bound.subject, bound.trait);
    assume_with_ancestors(checker, assumptions,
                          types_substitute_bound(checker->arena, trait->bounds.items[i], list));
  }
}

void traits_add_implied(Checker *checker, BoundVec *assumptions, BoundVec needs) {
  VEC_EACH (i, needs) assume_one(checker, assumptions, needs.items[i]);
}

Type *traits_own_form(Checker *checker, TypeDecl *trait) {
  TypeVec arguments =
      types_list(checker->arena, trait->info->parameters.items + 1, trait->parameter_count);
  return types_named(checker->arena, trait, arguments);
}

BoundVec traits_assumed_in(Checker *checker, const MemberBlock *block) {
  BoundVec assumptions = {0};
  TypeDecl *decl = block->decl;
  if (decl->kind == DECL_TRAIT) {
    Bound own = {block->scope.self, traits_own_form(checker, decl), decl->span};
    traits_assume(checker, &assumptions, own);
  }
  VEC_EACH (i, decl->bounds) traits_assume(checker, &assumptions, decl->bounds.items[i]);
  VEC_EACH (i, block->conditions) traits_assume(checker, &assumptions, block->conditions.items[i]);
  return assumptions;
}

// Questions about declarations

Type *traits_find_ancestor(const TypeDecl *trait, const TypeDecl *ancestor) {
  VEC_EACH (i, trait->info->ancestors) {
    if (trait->info->ancestors.items[i]->decl == ancestor) return trait->info->ancestors.items[i];
  }
  return NULL;
}

Type *traits_of_object(Checker *checker, Type *object, const TypeDecl *trait) {
  if (object->decl == trait) return object;
  Type *ancestor = traits_find_ancestor(object->decl, trait);
  if (!ancestor) return NULL;
  return types_substitute(checker->arena, ancestor,
                          types_trait_list(checker->arena, object, object));
}

Impl *traits_find_impl(const TypeDecl *decl, const TypeDecl *trait) {
  return table_get_pointer(&decl->info->impls, trait);
}

bool traits_is_derived(const Checker *checker, const TypeDecl *trait) {
  const KnownDecls *known = &checker->known;
  return trait == known->eq || trait == known->ord || trait == known->hash ||
         trait == known->show || trait == known->send;
}

bool traits_comes_with_actors(const Checker *checker, const TypeDecl *trait) {
  const KnownDecls *known = &checker->known;
  return trait == known->actor || (traits_is_derived(checker, trait) && trait != known->ord);
}

static bool is_product(const KnownDecls *known, const TypeDecl *trait) {
  return trait == known->mul || trait == known->div;
}

static bool is_arithmetic(const KnownDecls *known, const TypeDecl *trait) {
  return trait == known->add || trait == known->sub || trait == known->rem ||
         is_product(known, trait);
}

static bool is_logic(const KnownDecls *known, const TypeDecl *trait) {
  return trait == known->bit_and || trait == known->bit_or || trait == known->bit_xor ||
         trait == known->invert;
}

static bool is_integer_operator(const KnownDecls *known, const TypeDecl *trait) {
  return is_arithmetic(known, trait) || is_logic(known, trait) || trait == known->shl ||
         trait == known->shr;
}

bool traits_is_built_in(const Checker *checker, const Type *scalar, const TypeDecl *trait) {
  const KnownDecls *known = &checker->known;
  if (!types_is_a(scalar, DECL_SCALAR)) return false;
  if (traits_is_derived(checker, trait)) return true;
  if (trait == known->neg) return types_is_signed(scalar) || types_is_float(scalar);
  if (types_is_integer(scalar)) return is_integer_operator(known, trait);
  if (types_is_float(scalar)) return is_arithmetic(known, trait);
  return types_is_scalar(scalar, SCALAR_BOOL) && is_logic(known, trait);
}

bool traits_is_dispatched(const Function *method) {
  if (!method->has_self || method->type_parameter_count > method->info->owner_parameter_count) {
    return false;
  }
  for (uint32_t i = 1; i < method->parameters.count; i++) {
    if (types_mentions_parameter(method->parameters.items[i].local->type, 0)) return false;
  }
  return !types_mentions_parameter(method->result, 0);
}

static const Function *find_own_obstacle(const TypeDecl *trait) {
  VEC_EACH (i, trait->methods) {
    const Function *method = trait->methods.items[i];
    // A replacement for one of the library's defaults means the same, so the default will do.
    bool is_same_for_all =
        signature_has_body(method) && (!method->info->is_replaced || method->module->is_std);
    if (!is_same_for_all && !traits_is_dispatched(method)) return method;
  }
  return NULL;
}

const Function *traits_find_obstacle(const TypeDecl *trait) {
  const Function *obstacle = find_own_obstacle(trait);
  VEC_EACH (i, trait->info->ancestors) {
    if (!obstacle) obstacle = find_own_obstacle(trait->info->ancestors.items[i]->decl);
  }
  return obstacle;
}

// Goals

typedef struct {
  Type *subject, *trait;
  const Field *field; // the nearest one on the way here; may be null
} Goal;

typedef struct {
  Inference *inference;
  Checker *checker;
  const Obligation *obligation;
  VEC(Goal) goals;
  Table seen;
  VEC(Text) closed; // the keys of goals that mean the same in every function
  uint32_t steps;
  bool is_endless;
  Type *implemented; // the trait as the type has it, where its arguments are not the wanted ones
} Search;

static void push(Search *search, Goal goal, Type *subject) {
  goal.subject = subject;
  VEC_PUSH(search->checker->arena, &search->goals, goal);
}

static void push_conditions(Search *search, Goal goal, const Impl *impl) {
  VEC_EACH (i, impl->bounds) {
    Bound bound = types_substitute_bound(search->checker->arena, impl->bounds.items[i],
                                         goal.subject->arguments);
    push(search, (Goal){.trait = bound.trait, .field = goal.field}, bound.subject);
  }
}

static bool agree(Search *search, Goal goal, Type *implemented) {
  if (infer_unify(search->inference, goal.trait, implemented)) return true;
  search->implemented = implemented;
  return false;
}

typedef struct {
  Text bytes;
  uint32_t parts;
  bool is_open;
} Key;

static void write_key(Search *search, Key *key, Type *type) {
  if (++key->parts > CHECKER_MAX_TYPE_SIZE) return;
  type = infer_resolve(search->inference, type);
  key->is_open |= type->kind == TYPE_VARIABLE || type->kind == TYPE_PARAMETER;
  // What a function takes and gives makes no difference to the traits that it has.
  uint32_t count = type->kind == TYPE_FUNCTION ? 0 : type->arguments.count;
  uintptr_t head[] = {type->kind, (uintptr_t)type->decl | type->is_pure, type->index + count};
  text_append(&key->bytes, (const char *)head, sizeof head);
  for (uint32_t i = 0; i < count; i++) write_key(search, key, type->arguments.items[i]);
}

static bool is_first_visit(Search *search, Goal goal) {
  Arena *arena = search->checker->arena;
  Key key = {.bytes = {.arena = arena}};
  write_key(search, &key, goal.trait);
  write_key(search, &key, goal.subject);
  search->steps += key.parts;
  search->is_endless |= key.parts > CHECKER_MAX_TYPE_SIZE || search->steps > MOST_GOALS;
  if (table_get(&search->checker->proved, key.bytes.bytes, key.bytes.length)) return false;
  if (table_get(&search->seen, key.bytes.bytes, key.bytes.length)) return false;
  table_put(arena, &search->seen, key.bytes.bytes, key.bytes.length, goal.subject);
  if (!key.is_open) VEC_PUSH(arena, &search->closed, key.bytes);
  return true;
}

static void push_parts(Search *search, Goal goal) {
  const Type *type = goal.subject;
  if (type->kind == TYPE_TUPLE || type->decl->kind == DECL_ARRAY) {
    VEC_EACH (i, type->arguments) push(search, goal, type->arguments.items[i]);
    return;
  }
  VEC_EACH (i, type->decl->variants) {
    const Variant *variant = &type->decl->variants.items[i];
    VEC_EACH (j, variant->fields) {
      const Field *field = &variant->fields.items[j];
      Goal part = goal;
      if (field->name && !type->decl->module->is_std) part.field = field;
      push(search, part, types_substitute(search->checker->arena, field->type, type->arguments));
    }
  }
}

// The implementation of a derived trait, if it comes with a method of its own.
static const Impl *find_written(const TypeDecl *decl, const TypeDecl *trait) {
  const Impl *impl = traits_find_impl(decl, trait);
  return impl && (impl->methods.count == 0 || impl->methods.items[0]) ? impl : NULL;
}

static bool has_own_equality(const KnownDecls *known, const TypeDecl *decl) {
  return find_written(decl, known->eq) || find_written(decl, known->ord);
}

static bool derive(Search *search, Goal goal) {
  const KnownDecls *known = &search->checker->known;
  const TypeDecl *decl = goal.subject->decl;
  const TypeDecl *trait = goal.trait->decl;
  if (trait == known->send && foreign_is_pointer(decl)) return false;
  if (!is_first_visit(search, goal)) return true;
  const Impl *named = traits_find_impl(decl, trait);
  if (named) push_conditions(search, goal, named);
  if (find_written(decl, trait)) return true;
  const Impl *substitute = NULL;
  if (trait == known->eq) substitute = find_written(decl, known->ord);
  if (trait == known->show) substitute = find_written(decl, known->render);
  if (substitute) {
    push_conditions(search, goal, substitute);
    return true;
  }
  if (trait == known->hash && has_own_equality(known, decl)) return false;
  if (decl->kind == DECL_CLASS && trait != known->show)
    return trait == known->eq || trait == known->hash;
  push_parts(search, goal);
  return true;
}

static bool meet_built_in(Search *search, Goal goal) {
  if (!is_product(&search->checker->known, goal.trait->decl)) return true;
  Arena *arena = search->checker->arena;
  return agree(search, goal, types_named(arena, goal.trait->decl, TYPES_LIST(arena, goal.subject)));
}

static bool meet_named(Search *search, Goal goal) {
  Checker *checker = search->checker;
  const TypeDecl *decl = goal.subject->decl;
  TypeDecl *trait = goal.trait->decl;
  if (traits_is_built_in(checker, goal.subject, trait)) return meet_built_in(search, goal);
  if (trait == checker->known.class_bound) return decl->kind == DECL_CLASS && !decl->is_actor;
  if (decl->is_actor && traits_comes_with_actors(checker, trait)) return true;
  if (decl->kind == DECL_TRAIT) {
    Type *inherited = traits_of_object(checker, goal.subject, trait);
    if (inherited) return !traits_find_obstacle(trait) && agree(search, goal, inherited);
  } else if (traits_is_derived(checker, trait)) {
    return derive(search, goal);
  }
  const Impl *impl = traits_find_impl(decl, trait);
  if (!impl) return false;
  push_conditions(search, goal, impl);
  TypeVec arguments =
      types_substitute_all(checker->arena, impl->trait_arguments, goal.subject->arguments);
  return agree(search, goal, types_named(checker->arena, trait, arguments));
}

// What every integer type, or every float type, has.
static bool is_shared_by_family(const Search *search, Goal goal) {
  const KnownDecls *known = &search->checker->known;
  const TypeDecl *trait = goal.trait->decl;
  bool is_integer = infer_is_integer(search->inference, goal.subject);
  if (!is_integer && !infer_is_float(search->inference, goal.subject)) return false;
  if (traits_is_derived(search->checker, trait)) return true;
  return is_integer ? is_integer_operator(known, trait) : is_arithmetic(known, trait);
}

static bool has_actor_bound(const Inference *inference, const Type *parameter) {
  VEC_EACH (i, inference->assumptions) {
    const Bound *bound = &inference->assumptions.items[i];
    if (bound->subject->index == parameter->index && bound->trait->decl->is_actor) return true;
  }
  return false;
}

static bool meet_parameter(Search *search, Goal goal) {
  const Inference *inference = search->inference;
  const KnownDecls *known = &search->checker->known;
  TypeDecl *trait = goal.trait->decl;
  Type *assumed = infer_find_assumption(inference, goal.subject, trait);
  if (assumed) return agree(search, goal, assumed);
  if (traits_comes_with_actors(search->checker, trait) &&
      has_actor_bound(inference, goal.subject)) {
    return true;
  }
  if (is_shared_by_family(search, goal)) return meet_built_in(search, goal);
  if (trait == known->neg) {
    return infer_is_integer(inference, goal.subject) || infer_is_float(inference, goal.subject);
  }
  const Type *iterator = infer_find_assumption(inference, goal.subject, known->iterator);
  if (trait == known->iterable && iterator) {
    TypeVec arguments = TYPES_LIST(inference->arena, iterator->arguments.items[0], goal.subject);
    return agree(search, goal, types_named(inference->arena, trait, arguments));
  }
  return trait == known->eq && search->obligation->is_in_contract;
}

static bool meet_variable(Search *search, Goal goal) {
  if (is_shared_by_family(search, goal)) return meet_built_in(search, goal);
  Obligation rest = *search->obligation;
  rest.subject = goal.subject;
  rest.target = goal.trait;
  if (!rest.origin) rest.origin = search->obligation;
  infer_postpone(search->inference, goal.subject, rest);
  return true;
}

static bool meet(Search *search, Goal goal) {
  const KnownDecls *known = &search->checker->known;
  if (goal.trait->decl == known->is) {
    return infer_unify(search->inference, goal.subject, goal.trait->arguments.items[0]);
  }
  switch (goal.subject->kind) {
  case TYPE_NAMED: return meet_named(search, goal);
  case TYPE_TUPLE:
    if (!traits_is_derived(search->checker, goal.trait->decl)) return false;
    if (is_first_visit(search, goal)) push_parts(search, goal);
    return true;
  case TYPE_FUNCTION: return goal.trait->decl == known->send && goal.subject->is_pure;
  case TYPE_PARAMETER: return meet_parameter(search, goal);
  case TYPE_VARIABLE: return meet_variable(search, goal);
  case TYPE_NEVER: return true;
  case TYPE_ERROR: infer_poison(search->inference, goal.trait); return true;
  }
  UNREACHABLE("corrupt type kind");
}

// Explaining

static const char *describe_lack(Checker *checker, Type *subject, Type *trait) {
  Arena *arena = checker->arena;
  const KnownDecls *known = &checker->known;
  const TypeDecl *decl = trait->decl;
  const char *shown = types_describe(arena, subject);
  if (decl == known->is) {
    return arena_format(arena, "%s is not `%s`", shown,
                        types_show(arena, trait->arguments.items[0]));
  }
  if (decl == known->send) return arena_format(arena, "%s is not sendable (`Send`)", shown);
  if (decl == known->actor) return arena_format(arena, "%s is not an actor", shown);
  if (decl == known->class_bound) return arena_format(arena, "%s is not a class", shown);
  if (decl == known->integer) return arena_format(arena, "%s is not an integer type", shown);
  if (decl == known->floating) return arena_format(arena, "%s is not a float type", shown);
  if (decl == known->iterable) {
    return arena_format(arena, "%s has no `iter()` that gives an `Iterator`", shown);
  }
  if (types_is_a(subject, DECL_TRAIT) && traits_of_object(checker, subject, decl)) {
    return arena_format(arena, "the trait type %s cannot offer every method of `%s`", shown,
                        decl->name);
  }
  return arena_format(arena, "%s does not implement `%s`", shown, decl->name);
}

static void hint_for_object(const Checker *checker, Diag *diag, TypeDecl *object, TypeDecl *trait) {
  const Function *obstacle = traits_find_obstacle(trait);
  if (obstacle) {
    diag_hint(diag, "`%s` is a trait type here, and `%s` needs to know the type behind it",
              object->name, obstacle->name);
  } else if (trait != checker->known.iterable && object->module && !object->module->is_std) {
    diag_hint(diag, "make it a supertrait: `trait %s: %s`", object->name, trait->name);
  }
}

static void hint_for_named(Checker *checker, Diag *diag, Type *subject, Type *wanted) {
  const KnownDecls *known = &checker->known;
  TypeDecl *decl = subject->decl;
  TypeDecl *trait = wanted->decl;
  if (decl->is_actor && trait == known->ord) {
    diag_hint(diag, "references to actors have no order; compare them with `==`");
  } else if (decl->is_actor != trait->is_actor) {
    diag_hint(diag, "an actor trait is for actors, and an ordinary trait for all other types");
  } else if (decl->kind == DECL_TRAIT) {
    hint_for_object(checker, diag, decl, trait);
  } else if (trait == known->send) {
    diag_hint(diag, "`%s` is a class, and a class object stays with its thread", decl->name);
  } else if (trait == known->hash) {
    diag_hint(diag, "`%s` has its own equality, so it must name `Hash` and write `hash` to match",
              decl->name);
  } else if (trait == known->ord) {
    diag_hint(diag, "a class has no order until it names `Ord` and writes `cmp`");
  } else if (trait == known->neg && types_is_integer(subject)) {
    diag_hint(diag, "an unsigned integer has no negative; convert it first, or use `0 -%% x`");
  } else if (trait == known->iterable && decl == known->string) {
    diag_hint(diag, "choose `.chars()`, `.bytes()` or `.lines()`");
  } else if (trait->module->is_std && (decl == known->option || decl == known->result)) {
    diag_hint(diag, "take the value out first, as in `if let %s(x) = value`",
              decl == known->option ? "Some" : "Ok");
  } else if (!trait->module->is_std || (decl->module && !decl->module->is_std)) {
    diag_hint(diag, "write `extend %s: %s { ... }`", decl->name,
              types_show(checker->arena, wanted));
  }
}

static bool is_open_to_bounds(const Type *type) {
  return type->kind == TYPE_PARAMETER && strcmp(type->name, "Self") != 0;
}

static void add_hint(const Search *search, Diag *diag, Goal goal) {
  Checker *checker = search->checker;
  const KnownDecls *known = &checker->known;
  const TypeDecl *trait = goal.trait->decl;
  if (search->implemented || trait == known->is) return;
  if (trait == known->actor) {
    diag_hint(diag, goal.subject->kind == TYPE_PARAMETER ? "give it an actor trait as a bound"
                                                         : "give the reference that `spawn` made");
  } else if (trait == known->class_bound && !is_open_to_bounds(goal.subject)) {
    diag_hint(diag, types_is_actor(goal.subject)
                        ? "an actor lies in no heap; `runtime.watch` tells when one fails"
                        : "only a class object has a life of its own, so keep the value in one");
  } else if (is_open_to_bounds(goal.subject)) {
    diag_hint(diag, "add the bound `%s: %s`", goal.subject->name,
              types_show(checker->arena, goal.trait));
  } else if (goal.subject->kind == TYPE_PARAMETER) {
    diag_hint(diag, "make `%s` a supertrait of this trait", trait->name);
  } else if (goal.subject->kind == TYPE_FUNCTION && traits_is_derived(checker, trait)) {
    diag_hint(diag, trait == known->send ? "only a `pure fn` is sendable"
                                         : "a function cannot be compared, hashed or printed");
  } else if (goal.subject->kind == TYPE_NAMED && trait != known->integer &&
             trait != known->floating) {
    hint_for_named(checker, diag, goal.subject, goal.trait);
  }
}

static const char *describe_failure(const Search *search, Goal goal) {
  Checker *checker = search->checker;
  Arena *arena = checker->arena;
  const Obligation *whole = search->obligation->origin ?: search->obligation;
  if (search->is_endless) {
    return arena_format(arena, "the parts of %s grow without end, so it cannot implement `%s`",
                        types_describe(arena, whole->subject), whole->target->decl->name);
  }
  const char *lack = describe_lack(checker, goal.subject, goal.trait);
  if (search->implemented) {
    lack = arena_format(arena, "%s implements `%s`, not `%s`", types_describe(arena, goal.subject),
                        types_show(arena, search->implemented), types_show(arena, goal.trait));
  }
  if (infer_resolve(search->inference, whole->subject) == goal.subject) return lack;
  return arena_format(arena, "%s, because %s",
                      describe_lack(checker, whole->subject, whole->target), lack);
}

static bool is_repeat(Inference *inference, Span span, Goal goal) {
  const char *key =
      arena_format(inference->arena, "%u %s: %s",
                   span.source ? source_position(span.source, span.start).line : 0,
                   types_show(inference->arena, goal.subject), goal.trait->decl->name);
  if (table_get(&inference->reported, key, strlen(key))) return true;
  table_put(inference->arena, &inference->reported, key, strlen(key), goal.subject);
  return false;
}

static void report(const Search *search, Goal goal) {
  Diags *diags = search->checker->diags;
  const Obligation *obligation = search->obligation;
  const Type *subject = goal.subject;
  bool is_uncertain =
      subject->kind == TYPE_NAMED ? subject->decl->info->has_unknown_trait : subject->has_error;
  if (is_uncertain || is_repeat(search->inference, obligation->span, goal)) return;
  if (search->inference->is_guessing && types_is_unit(subject)) {
    Diag *diag =
        diag_error(diags, DIAG_TYPE_UNKNOWN, obligation->span,
                   "cannot tell which type is to implement `%s` here", goal.trait->decl->name);
    diag_hint(diag,
              "write the type of a variable or parameter, or give type arguments in brackets");
    return;
  }
  Diag *diag =
      diag_error(diags, DIAG_MISSING_TRAIT, obligation->span, "%s", describe_failure(search, goal));
  if (search->is_endless) return;
  if (goal.field && goal.field->span.source == obligation->span.source) {
    diag_label(diag, goal.field->span, "because of this field");
  }
  diag_label(diag, obligation->span, "needed %s",
             obligation->name ? arena_format(search->checker->arena, "by `%s`", obligation->name)
                              : "here");
  add_hint(search, diag, goal);
}

// Gives the goal that failed, or one with no subject.
static Goal find_failure(Search *search) {
  Checker *checker = search->checker;
  Goal goal = {search->obligation->subject, search->obligation->target, NULL};
  for (;;) {
    goal.subject = infer_resolve(search->inference, goal.subject);
    search->is_endless |= ++search->steps > MOST_GOALS;
    if (!meet(search, goal) || search->is_endless) return goal;
    if (search->goals.count == 0) break;
    goal = search->goals.items[--search->goals.count];
  }
  VEC_EACH (i, search->closed) {
    const Text *key = &search->closed.items[i];
    table_put(checker->arena, &checker->proved, key->bytes, key->length, checker->unit);
  }
  return (Goal){0};
}

static void check_bound(Inference *inference, const Obligation *obligation) {
  Search search = {.inference = inference, .checker = inference->checker, .obligation = obligation};
  Goal failure = find_failure(&search);
  if (!failure.subject) return;
  report(&search, failure);
  infer_poison(inference, failure.trait);
  infer_poison(inference, obligation->target);
}

Type *traits_find_unsendable(Checker *checker, BoundVec assumptions, Type *type) {
  if (type->has_error || types_is_a(type, DECL_SCALAR)) return NULL;
  Inference inference = infer_start(checker, assumptions);
  Type *send = types_named(checker->arena, checker->known.send, (TypeVec){0});
  Obligation obligation = {.check = check_bound, .subject = type, .target = send};
  Search search = {.inference = &inference, .checker = checker, .obligation = &obligation};
  return find_failure(&search).subject;
}

void traits_require(Inference *inference, Bound bound, const char *needed_by, bool is_in_contract) {
  infer_require(inference, (Obligation){check_bound, bound.subject, bound.trait, bound.span,
                                        needed_by, .is_in_contract = is_in_contract});
}
