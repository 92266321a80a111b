// What a branch or a `pure fn` closure takes from outside may reach another thread, so it must
// hold nothing that two threads could both change: no class object, and nothing that hides one.
#include "check/foreign.h"
#include "check/rules/instances.h"

static InstanceKey contents_key(Instances *instances, Type *type) {
  return (InstanceKey){.kind = INSTANCE_CONTENTS,
                       .type_arguments = TYPES_LIST(instances->arena, type)};
}

Instance *sendable_contents(Instances *instances, Instance *from, Type *type, Span span) {
  return instances_need(instances, from, contents_key(instances, type), span);
}

static void link_fields(Instances *instances, Instance *contents, const Type *type) {
  VEC_EACH (variant, type->decl->variants) {
    VEC_EACH (index, type->decl->variants.items[variant].fields) {
      const Field *field = &type->decl->variants.items[variant].fields.items[index];
      Type *part = concrete_type(&instances->concretes, field->type, type->arguments);
      instances_link(instances, contents, contents_key(instances, part), field->span);
    }
  }
}

void sendable_survey(Instances *instances, Instance *contents) {
  Type *type = contents->type_arguments.items[0];
  if (type->kind == TYPE_FUNCTION) {
    if (!type->is_pure) effects_add(contents, EFFECT_UNSENDABLE);
  } else if (type->kind == TYPE_TUPLE || types_is_a(type, DECL_ARRAY)) {
    VEC_EACH (index, type->arguments) {
      InstanceKey key = contents_key(instances, type->arguments.items[index]);
      instances_link(instances, contents, key, contents->origin->span);
    }
  } else if (type->kind == TYPE_NAMED && !type->decl->is_actor) {
    bool extends_send = dispatch_trait_list(instances, type, instances->send).count > 0;
    if (extends_send || table_get_pointer(&instances->rules->endless_decls, type->decl)) return;
    if (type->decl->kind == DECL_CLASS || type->decl->kind == DECL_TRAIT ||
        foreign_is_pointer(type->decl)) {
      effects_add(contents, EFFECT_UNSENDABLE);
    } else {
      link_fields(instances, contents, type);
    }
  }
}

// Reports

static Type *find_culprit(const Instance *contents) {
  while (contents->causes[EFFECT_UNSENDABLE].link) {
    contents = contents->causes[EFFECT_UNSENDABLE].link->to;
  }
  return contents->type_arguments.items[0];
}

const char *sendable_describe(Arena *arena, Type *type, Type *culprit) {
  const char *nature = "a function that may have captured anything";
  if (types_is_a(culprit, DECL_CLASS)) nature = "a class";
  if (types_is_a(culprit, DECL_TRAIT)) nature = "a trait that does not extend `Send`";
  if (foreign_is_pointer(culprit->decl)) nature = "a pointer into C's memory";
  if (culprit->kind == TYPE_PARAMETER) nature = "a type that may be a class";
  if (culprit == type) return arena_format(arena, "`%s` is %s", types_show(arena, type), nature);
  return arena_format(arena, "`%s` holds `%s`, %s", types_show(arena, type),
                      types_show(arena, culprit), nature);
}

const char *sendable_explain(const Instances *instances, const Instance *contents) {
  return sendable_describe(instances->arena, contents->type_arguments.items[0],
                           find_culprit(contents));
}

static void add_hint(const Instances *instances, Diag *diag, const Instance *contents) {
  Type *culprit = find_culprit(contents);
  if (culprit->kind == TYPE_FUNCTION) {
    diag_hint(diag, "give the function the type `pure %s`", types_show(instances->arena, culprit));
  } else if (culprit->decl->kind == DECL_TRAIT && rules_is_in_program(culprit->decl->span)) {
    diag_hint(diag, "declare `trait %s: Send`", culprit->decl->name);
  } else {
    diag_hint(diag, "copy the values that are needed into variables first, and use those");
  }
}

static void report_capture(Instances *instances, const Instance *instance, Capture capture) {
  bool is_branch = instance->kind == INSTANCE_BRANCH;
  Expr *code = is_branch ? instance->expr : survey_definition(instances, instance->expr);
  Span use = capture.place ? capture.place->span : survey_find_use(code, capture.local)->span;
  const char *name = capture.place ? rules_quote(instances->rules, use) : capture.local->name;
  const char *message = NULL;
  if (code == instance->expr) {
    message =
        arena_format(instances->arena, "%s `%s`, which is not sendable",
                     is_branch ? "a `fork` branch cannot use" : "a `pure fn` cannot capture", name);
  } else {
    message = arena_format(instances->arena, "`%s` captures `%s`, so it is not sendable",
                           instance->expr->local->name, name);
  }
  Span span = code == instance->expr ? use : instance->expr->span;
  Diag *diag = instances_error(instances, DIAG_NOT_SENDABLE, instance, span, message);
  if (!diag) return;
  if (rules_is_in_program(use)) {
    diag_label(diag, use, "%s", sendable_explain(instances, capture.contents));
  }
  add_hint(instances, diag, capture.contents);
}

// `self` is sendable, but only as a reference.
static void check_actor_state(Instances *instances, const Instance *pure_value) {
  Expr *code = survey_definition(instances, pure_value->expr);
  ExprVec uses = actor_state_find_uses(instances->arena, code);
  if (uses.count == 0) return;
  Span use = uses.items[0]->span;
  const char *message =
      arena_format(instances->arena, "a function that must be `pure` cannot use `%s`",
                   rules_quote(instances->rules, use));
  Span span = code == pure_value->expr ? use : pure_value->expr->span;
  Diag *diag = instances_error(instances, DIAG_NOT_SENDABLE, pure_value, span, message);
  if (!diag) return;
  diag_label(diag, use, "it may run on another thread while the actor changes its fields");
  diag_hint(diag, "copy the values that are needed into variables first, and use those");
}

void sendable_check(Instances *instances) {
  VEC_EACH (position, instances->all) {
    const Instance *instance = instances->all.items[position];
    if (instance->kind != INSTANCE_BRANCH && instance->kind != INSTANCE_PURE_VALUE) continue;
    if (instance->kind == INSTANCE_PURE_VALUE) check_actor_state(instances, instance);
    VEC_EACH (index, instance->captures) {
      Capture capture = instance->captures.items[index];
      if (!effects_has(capture.contents, EFFECT_UNSENDABLE)) continue;
      report_capture(instances, instance, capture);
    }
  }
}
