// Every function of the program is a root, with its type parameters unknown, so code that nothing
// calls is judged too. The search goes depth first, and so meets an endless chain of instances
// before the chain's branches multiply.
#include "check/rules/instances.h"
#include <string.h>

enum { MOST_GROWTHS = 100, MOST_INSTANCES = 400000, KEY_HEAD = 3, SHORT_KEY = 16 };

// Adds the span to a set, and tells whether it was missing.
static bool add_span(Instances *instances, Table *set, Span span) {
  uint64_t key[] = {(uintptr_t)span.source, span.start, span.end};
  if (table_get(set, key, sizeof key)) return false;
  table_put(instances->arena, set, key, sizeof key, set);
  return true;
}

// The program's call that chose the type arguments of `instance`. Null if there is none.
static const Link *find_program_call(const Instance *instance) {
  for (const Link *link = instance->origin; link; link = link->from->origin) {
    if (!link->to->expr && rules_is_in_program(link->span)) return link;
  }
  return NULL;
}

static bool has_chosen_types(const Instance *instance) {
  VEC_EACH (index, instance->type_arguments) {
    if (instance->type_arguments.items[index]->kind != TYPE_PARAMETER) return true;
  }
  return false;
}

Diag *instances_error(Instances *instances, DiagCode code, const Instance *instance, Span span,
                      const char *message) {
  const Link *call = has_chosen_types(instance) ? find_program_call(instance) : NULL;
  bool is_moved = call && !rules_is_in_program(span);
  if (is_moved) span = call->span;
  if (!add_span(instances, &instances->reported, span)) return NULL;
  Diag *diag = diag_error(instances->rules->diags, code, span, "%s", message);
  if (call && !is_moved) diag_label(diag, call->span, "with the types of this use");
  return diag;
}

// Limits

static bool is_same_span(Span first, Span second) {
  return first.source == second.source && first.start == second.start && first.end == second.end;
}

static bool deepens(const Link *link) {
  return concrete_depth(link->to->type_arguments) > concrete_depth(link->from->type_arguments);
}

// The link that deepens the types most often on the way here is the one that recurs.
static const Link *find_recurring_link(Instances *instances, const Link *last) {
  VEC(const Link *) suspects = {0};
  for (const Link *link = last; link && suspects.count < MOST_GROWTHS; link = link->from->origin) {
    if (deepens(link) && rules_is_in_program(link->span)) {
      VEC_PUSH(instances->arena, &suspects, link);
    }
  }
  const Link *worst = last;
  uint32_t worst_count = 0;
  VEC_EACH (one, suspects) {
    uint32_t count = 0;
    VEC_EACH (other, suspects) {
      count += is_same_span(suspects.items[one]->span, suspects.items[other]->span);
    }
    if (count <= worst_count) continue;
    worst = suspects.items[one];
    worst_count = count;
  }
  return worst;
}

static void report_endless(Instances *instances, const Link *last) {
  const Link *link = find_recurring_link(instances, last);
  if (!add_span(instances, &instances->cut_sites, link->span)) return;
  const Function *function = link->to->function;
  const char *name = function ? function->name : rules_quote(instances->rules, link->span);
  Diag *diag =
      diag_error(instances->rules->diags, DIAG_GROWING_TYPE, link->span,
                 "`%s` is needed at ever larger types, so it cannot be compiled per type", name);
  diag_label(diag, link->span, "the types have grown %d times on the way here", MOST_GROWTHS);
  diag_hint(diag,
            "pass the type parameters on unchanged, or hide the growing type in a trait type");
}

static void report_overfull(Instances *instances, const Link *last) {
  instances->is_overfull = true;
  // Code around a cut site is multiplied by the growth that has been reported.
  if (instances->cut_sites.count > 0) return;
  Diag *diag =
      diag_error(instances->rules->diags, DIAG_LIMIT, find_recurring_link(instances, last)->span,
                 "the program needs more than %d instances of generic code", MOST_INSTANCES);
  diag_hint(diag, "use fewer combinations of type arguments, or trait types in their place");
}

static bool is_cut(const Instances *instances, Span span) {
  uint64_t key[] = {(uintptr_t)span.source, span.start, span.end};
  return table_get(&instances->cut_sites, key, sizeof key);
}

// Any endless chain of instances has types that get deeper without end.
static bool is_within_limits(Instances *instances, Instance *instance) {
  const Link *origin = instance->origin;
  instance->deepest = concrete_depth(instance->type_arguments);
  if (!origin) return true;
  if (instances->is_overfull || is_cut(instances, origin->span)) return false;
  bool grows = instance->deepest > origin->from->deepest;
  instance->growths = origin->from->growths + grows;
  if (!grows) instance->deepest = origin->from->deepest;
  if (instance->growths > MOST_GROWTHS) {
    report_endless(instances, origin);
    return false;
  }
  bool is_overfull = instance->type_arguments.count > 0 && instances->all.count >= MOST_INSTANCES;
  if (is_overfull) report_overfull(instances, origin);
  return !is_overfull;
}

// The graph

// `origin` is null for a root.
static Instance *find_or_make(Instances *instances, InstanceKey key, Link *origin) {
  size_t count = KEY_HEAD + (size_t)key.type_arguments.count;
  uintptr_t short_words[SHORT_KEY];
  uintptr_t *words =
      count <= SHORT_KEY ? short_words : ARENA_ARRAY(instances->arena, uintptr_t, count);
  words[0] = key.kind;
  words[1] = (uintptr_t)key.function;
  words[2] = (uintptr_t)key.expr;
  VEC_EACH (index, key.type_arguments) {
    words[KEY_HEAD + index] = (uintptr_t)key.type_arguments.items[index];
  }
  Instance *instance = table_get(&instances->by_key, words, count * sizeof *words);
  if (instance) return instance;

  instance = ARENA_NEW(instances->arena, Instance);
  *instance = (Instance){.kind = key.kind,
                         .id = instances->all.count,
                         .function = key.function,
                         .expr = key.expr,
                         .type_arguments = key.type_arguments,
                         .origin = origin};
  if (origin) origin->to = instance;
  if (!is_within_limits(instances, instance)) return NULL;
  table_put(instances->arena, &instances->by_key, words, count * sizeof *words, instance);
  VEC_PUSH(instances->arena, &instances->all, instance);
  VEC_PUSH(instances->arena, &instances->unsurveyed, instance);
  return instance;
}

static Link *make_link(Instances *instances, Instance *from, InstanceKey key, Span span) {
  Link *link = ARENA_NEW(instances->arena, Link);
  *link = (Link){.from = from, .span = span};
  link->to = find_or_make(instances, key, link);
  return link;
}

Instance *instances_need(Instances *instances, Instance *from, InstanceKey key, Span span) {
  return make_link(instances, from, key, span)->to;
}

Instance *instances_link(Instances *instances, Instance *from, InstanceKey key, Span span) {
  const Link *link = make_link(instances, from, key, span);
  if (!link->to) return NULL;
  VEC_PUSH(instances->arena, &from->links, link);
  VEC_PUSH(instances->arena, &link->to->backlinks, link);
  return link->to;
}

static void survey(Instances *instances, Instance *instance) {
  switch (instance->kind) {
  case INSTANCE_DERIVED: dispatch_survey_derived(instances, instance); break;
  case INSTANCE_DISPATCHER: dispatch_survey_dispatcher(instances, instance); break;
  case INSTANCE_CONTENTS: sendable_survey(instances, instance); break;
  case INSTANCE_MESSAGE:
    effects_add(instance, EFFECT_INPUT_OUTPUT);
    if (instance->expr->kind != EXPR_AWAIT) break;
    effects_add(instance, EFFECT_AWAITS);
    effects_add(instance, EFFECT_RUNS_ACTIONS);
    break;
  case INSTANCE_FUNCTION:
  case INSTANCE_DEFAULT:
  case INSTANCE_CALLABLE:
  case INSTANCE_PURE_VALUE:
  case INSTANCE_BRANCH:
  case INSTANCE_RECOVER:
  case INSTANCE_CONTRACT: survey_code(instances, instance); break;
  }
}

// Roots

static void add_root(Instances *instances, InstanceKey key, uint32_t type_parameter_count) {
  key.type_arguments = concrete_unknowns(&instances->concretes, type_parameter_count);
  find_or_make(instances, key, NULL);
}

static void add_default_root(Instances *instances, Expr *value, uint32_t type_parameter_count) {
  if (!value) return;
  add_root(instances, (InstanceKey){.kind = INSTANCE_DEFAULT, .expr = value}, type_parameter_count);
}

static void add_function_roots(Instances *instances, const Function *function) {
  if (!rules_is_in_program(function->span)) return;
  uint32_t count = function->type_parameter_count;
  add_root(instances, (InstanceKey){.kind = INSTANCE_FUNCTION, .function = function}, count);
  VEC_EACH (index, function->parameters) {
    add_default_root(instances, function->parameters.items[index].default_value, count);
  }
}

static void add_decl_roots(Instances *instances, const TypeDecl *decl) {
  if (!rules_is_in_program(decl->span)) return;
  VEC_EACH (index, decl->invariants) add_function_roots(instances, decl->invariants.items[index]);
  VEC_EACH (variant, decl->variants) {
    VEC_EACH (index, decl->variants.items[variant].fields) {
      const Field *field = &decl->variants.items[variant].fields.items[index];
      add_default_root(instances, field->default_value, decl->parameter_count);
    }
  }
}

// Duties

static void note_duties(Instances *instances, const Impl *impl) {
  VEC_EACH (index, impl->methods) {
    const Function *function = impl->methods.items[index];
    if (!function || function->owner->kind == DECL_TRAIT) continue;
    Duty *duty = ARENA_NEW(instances->arena, Duty);
    *duty = (Duty){impl, impl->trait->methods.items[index],
                   table_get_pointer(&instances->duties, function)};
    table_put_pointer(instances->arena, &instances->duties, function, duty);
  }
}

bool instances_replaces_derived(const Instances *instances, const Function *function) {
  const Duty *duty = table_get_pointer(&instances->duties, function);
  for (; duty; duty = duty->next) {
    const TypeDecl *trait = duty->impl->trait;
    bool is_derived = trait == instances->eq || trait == instances->ord ||
                      trait == instances->hash || trait == instances->show;
    if (is_derived && duty->method->method_index == 0) return true;
  }
  return false;
}

bool instances_is_weak(const Instances *instances, const Function *function) {
  return function->span.source == instances->rules->checker->known.weak_map->span.source;
}

const char *instances_written_name(const Instances *instances, const Function *function) {
  if (instances_is_weak(instances, function) && !function->owner) return "WeakMap";
  bool converts =
      function->owner && function->module->is_std && strcmp(function->name, "convert") == 0;
  return converts ? function->owner->name : function->name;
}

bool instances_is_turn(const Instance *instance) {
  const Function *function = instance->function;
  return instance->kind == INSTANCE_FUNCTION && function->has_self && function->owner->is_actor;
}

Instances *instances_find(Rules *rules) {
  Instances *instances = ARENA_NEW(rules->arena, Instances);
  *instances = (Instances){.rules = rules,
                           .arena = rules->arena,
                           .concretes = {.arena = rules->arena},
                           .eq = rules_prelude_type(rules, "Eq"),
                           .ord = rules_prelude_type(rules, "Ord"),
                           .hash = rules_prelude_type(rules, "Hash"),
                           .show = rules_prelude_type(rules, "Show"),
                           .render = rules_prelude_type(rules, "Render"),
                           .send = rules_prelude_type(rules, "Send"),
                           .map = rules_prelude_type(rules, "Map"),
                           .index = rules_prelude_type(rules, "Index"),
                           .index_mut = rules_prelude_type(rules, "IndexMut")};
  const Program *program = rules->program;
  VEC_EACH (index, program->decls) {
    const TypeDecl *decl = program->decls.items[index];
    VEC_EACH (impl, decl->impls) note_duties(instances, decl->impls.items[impl]);
    add_decl_roots(instances, decl);
  }
  VEC_EACH (index, program->functions) {
    add_function_roots(instances, program->functions.items[index]);
  }
  while (instances->unsurveyed.count > 0) {
    survey(instances, instances->unsurveyed.items[--instances->unsurveyed.count]);
  }
  effects_spread(instances);
  return instances;
}
