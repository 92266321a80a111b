// Effects spread breadth first, so the chain of causes that explains one is as short as can be.
#include "check/rules/instances.h"

typedef struct {
  Instance *instance;
  Effect effect;
} Finding;
typedef VEC(Finding) FindingVec;

// Such code gets an error of its own for input or output, so its users need none.
static bool must_be_pure(const Instances *instances, const Instance *instance) {
  InstanceKind kind = instance->kind;
  if (kind == INSTANCE_FUNCTION) {
    return instance->function->kind == FUNCTION_CONSTANT ||
           instances_replaces_derived(instances, instance->function);
  }
  return kind == INSTANCE_BRANCH || kind == INSTANCE_CONTRACT || kind == INSTANCE_PURE_VALUE;
}

static bool is_either_form(Effect effect, Effect plain) {
  return effect == plain || effect == effects_latent(plain);
}

// The effect that code gets from a link to the instance, or EFFECT_COUNT for none.
static Effect passed_on(const Instances *instances, Finding finding) {
  InstanceKind kind = finding.instance->kind;
  Effect effect = finding.effect;
  bool is_impure = effect == EFFECT_INPUT_OUTPUT || effect == EFFECT_AWAITS ||
                   effect == EFFECT_KEEPS_CLOSURE || effect == EFFECT_TIES_TO_HEAP;
  if (is_impure && must_be_pure(instances, finding.instance)) return EFFECT_COUNT;
  // A behaviour runs apart from its sender, and an actor's method gets its own error for `await`.
  if (instances_is_turn(finding.instance) &&
      (finding.instance->function->is_behaviour || is_either_form(effect, EFFECT_AWAITS))) {
    return EFFECT_COUNT;
  }
  if (kind != INSTANCE_CALLABLE && kind != INSTANCE_PURE_VALUE) return effect;
  if (effect == EFFECT_CALLS_VALUE) return EFFECT_COUNT;
  // No impure closure gets out of a pure one.
  if (effect == EFFECT_LATENT_INPUT_OUTPUT && kind == INSTANCE_PURE_VALUE) return EFFECT_COUNT;
  return effect < EFFECT_LATENT_INPUT_OUTPUT ? effects_latent(effect) : effect;
}

bool effects_passes_on(const Instances *instances, Instance *instance, Effect effect) {
  return effects_has(instance, effect) &&
         passed_on(instances, (Finding){instance, effect}) != EFFECT_COUNT;
}

void effects_spread(Instances *instances) {
  FindingVec queue = {0};
  VEC_EACH (index, instances->all) {
    Instance *instance = instances->all.items[index];
    for (Effect effect = 0; effect < EFFECT_COUNT; effect++) {
      if (!effects_has(instance, effect)) continue;
      VEC_PUSH(instances->arena, &queue, (Finding){instance, effect});
    }
  }
  VEC_EACH (position, queue) {
    Finding finding = queue.items[position];
    Effect effect = passed_on(instances, finding);
    if (effect == EFFECT_COUNT) continue;
    VEC_EACH (index, finding.instance->backlinks) {
      const Link *link = finding.instance->backlinks.items[index];
      if (effects_has(link->from, effect)) continue;
      effects_add(link->from, effect);
      link->from->causes[effect] = (Cause){link, finding.effect};
      VEC_PUSH(instances->arena, &queue, (Finding){link->from, effect});
    }
  }
}

bool effects_may_have(const Instance *instance, Effect effect) {
  bool is_latent = effects_has(instance, effects_latent(effect));
  return effects_has(instance, effect) || (is_latent && effects_has(instance, EFFECT_CALLS_VALUE));
}
