// Branches, `pure fn` values, constants, contracts and the methods that replace derived ones do no
// input or output. That they touch no class object from outside is left to sendable.c, except for a
// contract, which may read one.
#include "check/rules/instances.h"

enum { MOST_NAMED_CALLS = 6 };

// The links from some code to the input or output that it does.
typedef struct {
  VEC(const Link *) links;
  const Link *first, *last; // of those that the program's text shows
  const Expr *message;      // the send, `spawn` or `await` that it ends in, if any
  const Link *made;         // the one that makes a function value, if any
  bool is_weak;             // it ends in a `Weak` or a `WeakMap`
} Trail;

static Trail follow_causes(const Instances *instances, const Instance *instance) {
  Trail trail = {0};
  bool is_direct = effects_has(instance, EFFECT_INPUT_OUTPUT);
  Cause cause = instance->causes[is_direct ? EFFECT_INPUT_OUTPUT : EFFECT_LATENT_INPUT_OUTPUT];
  trail.first = cause.link;
  for (; cause.link; cause = cause.link->to->causes[cause.effect]) {
    const Link *link = cause.link;
    if (link->to->kind == INSTANCE_CALLABLE && !trail.made) trail.made = link;
    if (link->to->kind == INSTANCE_MESSAGE && rules_is_in_program(link->span)) {
      trail.message = link->to->expr;
      trail.last = link;
    }
    if (link->to->kind != INSTANCE_FUNCTION) continue;
    trail.is_weak = instances_is_weak(instances, link->to->function);
    bool is_written = rules_is_in_program(link->span);
    // The library may also call back into the program, as `collect` does with `next`.
    if (is_written || rules_is_in_program(link->to->function->span)) {
      VEC_PUSH(instances->arena, &trail.links, link);
    }
    if (is_written) trail.last = link;
  }
  return trail;
}

static const char *name_of(const Instances *instances, const Link *link) {
  const Function *function = link->to->function;
  const char *name = instances_written_name(instances, function);
  if (!function->owner || name == function->owner->name) return name;
  return arena_format(instances->arena, "%s.%s", function->owner->name, function->name);
}

// As in "`ping` calls `pong`, which calls `print`".
static const char *describe_calls(const Instances *instances, Trail trail) {
  Text text = {.arena = instances->arena};
  VEC_EACH (index, trail.links) {
    bool is_last = index + 1 == trail.links.count;
    if (index >= MOST_NAMED_CALLS && !is_last) continue;
    if (index > 0) text_add(&text, index == 1 ? " " : ", which ");
    if (index > 0) text_add(&text, index > MOST_NAMED_CALLS ? "leads to " : "uses ");
    text_format(&text, "`%s`", name_of(instances, trail.links.items[index]));
  }
  return text_string(&text);
}

static const char *describe_deed(Trail trail) {
  if (trail.is_weak) return "depends on when the collector runs";
  if (!trail.message) return trail.made ? "may lead to input or output" : "does input or output";
  if (trail.message->kind == EXPR_AWAIT) return trail.made ? "may await" : "awaits";
  if (trail.message->kind == EXPR_SPAWN)
    return trail.made ? "may spawn an actor" : "spawns an actor";
  return trail.made ? "may send a message" : "sends a message";
}

static void report(Instances *instances, const Instance *instance, const char *subject,
                   const char *hint) {
  Arena *arena = instances->arena;
  Trail trail = follow_causes(instances, instance);
  if (!trail.first) return;
  const char *culprit = "it";
  if (trail.links.count > 0)
    culprit = arena_format(arena, "`%s`", name_of(instances, trail.links.items[0]));
  const char *message =
      arena_format(arena, "%s must be pure, but %s %s", subject, culprit, describe_deed(trail));
  bool is_named_value = instance->kind == INSTANCE_PURE_VALUE && instance->expr->kind == EXPR_LOCAL;
  Span span = is_named_value ? instance->expr->span : trail.first->span;
  Diag *diag = instances_error(instances, DIAG_IMPURE, instance, span, message);
  if (!diag) return;
  if (trail.links.count > 1 && rules_is_in_program(span)) {
    diag_label(diag, span, "%s", describe_calls(instances, trail));
  }
  if (trail.last && (trail.last != trail.first || is_named_value)) {
    diag_label(diag, trail.last->span,
               trail.message || trail.is_weak ? "that happens here"
                                              : "the input or output is here");
  }
  if (trail.message) hint = "work the value out purely, and deal with actors before or after that";
  if (trail.is_weak)
    hint = "use the weak reference or map beforehand, and keep its answer in a variable";
  diag_hint(diag, "%s", hint);
}

static bool any_is_unsendable(InstanceVec contents) {
  VEC_EACH (index, contents) {
    if (effects_has(contents.items[index], EFFECT_UNSENDABLE)) return true;
  }
  return false;
}

// Whoever calls a pure value cannot tell what it makes, so it must not hand an impure closure out.
static bool leaks_impure_value(const Instance *instance) {
  return instance->kind == INSTANCE_PURE_VALUE &&
         effects_has(instance, EFFECT_LATENT_INPUT_OUTPUT) &&
         any_is_unsendable(instance->signature);
}

static void check_input_output(Instances *instances, const Instance *instance) {
  if (!effects_may_have(instance, EFFECT_INPUT_OUTPUT) && !leaks_impure_value(instance)) return;
  const Function *function = instance->function;
  if (instance->kind == INSTANCE_BRANCH) {
    report(instances, instance, "a `fork` branch",
           "let the branch give a value, and do the input or output before or after the fork");
  } else if (instance->kind == INSTANCE_PURE_VALUE) {
    report(instances, instance, "this function value",
           "let it give a value, and do the input or output where that is used");
  } else if (instance->kind == INSTANCE_CONTRACT) {
    report(instances, instance, "a contract",
           "a release build leaves it out, so make the call in a statement of its own");
  } else if (instance->kind != INSTANCE_FUNCTION) {
    return;
  } else if (function->kind == FUNCTION_CONSTANT) {
    report(instances, instance, arena_format(instances->arena, "the constant `%s`", function->name),
           "work the value out in `main`, and pass it to what needs it");
  } else if (instances_replaces_derived(instances, function)) {
    report(instances, instance, arena_format(instances->arena, "`%s`", function->name),
           "the library calls it at any time and on any thread, so move this to another method");
  }
}

// With no object within its reach, a contract can change only those that it made.
static void check_contract_changes(Instances *instances, const Instance *contract) {
  if (!effects_may_have(contract, EFFECT_CHANGES_OBJECT)) return;
  bool has_actor_state = actor_state_find_uses(instances->arena, contract->expr).count > 0;
  VEC_EACH (index, contract->captures) {
    Capture capture = contract->captures.items[index];
    if (!has_actor_state && !effects_has(capture.contents, EFFECT_UNSENDABLE)) continue;
    const Link *link = contract->causes[EFFECT_CHANGES_OBJECT].link;
    Diag *diag = instances_error(
        instances, DIAG_IMPURE, contract, link ? link->span : contract->expr->span,
        has_actor_state ? "a contract must be pure, but this changes the actor or an object"
                        : "a contract must be pure, but this changes a class object");
    if (!diag) return;
    diag_hint(diag, "a release build leaves it out, so make the change in a statement of its own");
    return;
  }
}

void purity_check(Instances *instances) {
  VEC_EACH (index, instances->all) {
    const Instance *instance = instances->all.items[index];
    check_input_output(instances, instance);
    if (instance->kind == INSTANCE_CONTRACT) check_contract_changes(instances, instance);
  }
}
