// A turn runs to its end, so no code that an actor can reach may `await`. And code that makes a
// graph for another actor may not leave a closure for a later turn, which could still reach it,
// or make a weak reference, which only the collector of one heap knows of.
#include "check/rules/instances.h"

typedef struct {
  Instances *instances;
  DiagCode code;
  Effect effect;
  const char *ban, *reason, *hint;
} Ban;

// The last place in the program on the way to the effect.
static Span find_source(const Link *link, Effect effect) {
  Span source = link->span;
  if (!effects_has(link->to, effect)) effect = effects_latent(effect);
  for (Cause cause = link->to->causes[effect]; cause.link;
       cause = cause.link->to->causes[cause.effect]) {
    if (rules_is_in_program(cause.link->span)) source = cause.link->span;
  }
  return source;
}

static void report(const Ban *ban, const Instance *culprit, const Link *link) {
  Arena *arena = ban->instances->arena;
  const Function *callee = link->to->function;
  Span source = find_source(link, ban->effect);
  bool is_direct = source.source == link->span.source && source.start == link->span.start;
  const char *message = ban->ban;
  if (callee) {
    message = arena_format(arena, "%s, but `%s` %s", message,
                           instances_written_name(ban->instances, callee),
                           is_direct ? "does" : "leads to that");
  }
  Diag *diag = instances_error(ban->instances, ban->code, culprit, link->span, message);
  if (!diag) return;
  diag_label(diag, source, "%s", ban->reason);
  diag_hint(diag, "%s", ban->hint);
}

// Unless `runs_here`, it is only the closures that the code makes that are held to the ban.
static void enforce(const Ban *ban, const Instance *instance, bool runs_here) {
  VEC_EACH (index, instance->links) {
    const Link *link = instance->links.items[index];
    bool is_latent = effects_passes_on(ban->instances, link->to, effects_latent(ban->effect));
    bool is_direct = effects_passes_on(ban->instances, link->to, ban->effect);
    if (link->to->kind == INSTANCE_CALLABLE || link->to->kind == INSTANCE_RECOVER) {
      if (is_latent || is_direct) {
        enforce(ban, link->to, runs_here || link->to->kind == INSTANCE_CALLABLE);
      }
    } else if (is_latent || (is_direct && runs_here)) {
      report(ban, instance, link);
    }
  }
}

static bool makes_graph(const Instance *instance) {
  return instance->kind == INSTANCE_RECOVER || effects_has(instance->given_up, EFFECT_UNSENDABLE);
}

void turns_check(Instances *instances) {
  const Ban waiting = {instances,
                       DIAG_MISPLACED_AWAIT,
                       EFFECT_AWAITS,
                       "an actor cannot `await`",
                       "a turn runs to its end, so nothing in it may wait",
                       "write `promise.then(|value| ...)`, which goes on as a later turn"};
  const Ban travelling = {instances,
                          DIAG_MISPLACED_AWAIT,
                          EFFECT_AWAITS,
                          "a closure that is made for another actor cannot `await`",
                          "this could run in the actor that gets the graph",
                          "await the value first, and let the closure capture it"};
  const Ban deferring = {instances,
                         DIAG_ESCAPES_RECOVER,
                         EFFECT_KEEPS_CLOSURE,
                         "code that makes an `iso` graph cannot leave an action for later",
                         "the action could still reach the graph after it has been sent",
                         "do this outside the `recover`, or in the new actor's `init`"};
  const Ban tying = {
      instances,
      DIAG_ESCAPES_RECOVER,
      EFFECT_TIES_TO_HEAP,
      "code that makes an `iso` graph cannot refer to an object weakly or by a handle",
      "such a reference cannot follow its object to another actor",
      "do this outside the `recover`, or in the new actor's `init`"};
  VEC_EACH (index, instances->all) {
    const Instance *instance = instances->all.items[index];
    if (instances_is_turn(instance)) enforce(&waiting, instance, true);
  }
  VEC_EACH (index, instances->all) {
    const Instance *instance = instances->all.items[index];
    if (!makes_graph(instance)) continue;
    enforce(&deferring, instance, true);
    enforce(&tying, instance, true);
    enforce(&travelling, instance, false);
  }
}

void turns_find_action_points(const Instances *instances) {
  Rules *rules = instances->rules;
  VEC_EACH (index, instances->all) {
    Instance *instance = instances->all.items[index];
    if (!effects_passes_on(instances, instance, EFFECT_RUNS_ACTIONS) &&
        !effects_passes_on(instances, instance, EFFECT_LATENT_RUNS_ACTIONS)) {
      continue;
    }
    VEC_EACH (i, instance->backlinks) {
      const Span *span = &instance->backlinks.items[i]->span;
      table_put(rules->checker->arena, &rules->program->action_points, span, sizeof *span,
                rules->program);
    }
  }
}
