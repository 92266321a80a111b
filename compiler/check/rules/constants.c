// A constant is worked out once and shared by every thread, so it cannot need itself, and cannot
// hold a class object. A default value is written out at each use, so it cannot need itself either.
#include "check/rules/cycles.h"
#include "check/rules/instances.h"

typedef bool LinkTest(const Link *link);

static bool is_any(const Link *link) { return link->to->kind != INSTANCE_CONTENTS; }

static bool runs_at_once(const Link *link) {
  return link->to->kind != INSTANCE_CALLABLE && link->to->kind != INSTANCE_PURE_VALUE;
}

static bool is_written_out(const Link *link) { return link->from->expr && link->to->expr; }

typedef struct {
  LinkTest *counts;
  const uint32_t *components;
} Cycles;

static Cycles find_cycles(const Instances *instances, LinkTest *counts) {
  Successors *graph = ARENA_ARRAY(instances->arena, Successors, instances->all.count);
  VEC_EACH (id, instances->all) {
    const Instance *instance = instances->all.items[id];
    VEC_EACH (index, instance->links) {
      const Link *link = instance->links.items[index];
      if (counts(link)) VEC_PUSH(instances->arena, &graph[id], link->to->id);
    }
  }
  return (Cycles){counts, cycles_find_components(instances->arena, graph, instances->all.count)};
}

// The first step of a way from the instance back to itself. Null if there is none.
static const Link *find_way_back(Cycles cycles, const Instance *instance) {
  VEC_EACH (index, instance->links) {
    const Link *link = instance->links.items[index];
    bool returns = cycles.components[link->to->id] == cycles.components[instance->id];
    if (returns && cycles.counts(link)) return link;
  }
  return NULL;
}

// One error serves a whole cycle.
static bool is_first_of_cycle(Instances *instances, Table *seen, Cycles cycles, const Link *link) {
  const uint32_t *component = &cycles.components[link->from->id];
  if (table_get(seen, component, sizeof *component)) return false;
  table_put(instances->arena, seen, component, sizeof *component, seen);
  return true;
}

static void report_cycle(Instances *instances, const Link *link) {
  const Function *constant = link->from->function;
  const char *message =
      arena_format(instances->arena, "the constant `%s` depends on itself", constant->name);
  Diag *diag =
      instances_error(instances, DIAG_CIRCULAR_DEFINITION, link->from, constant->span, message);
  if (!diag) return;
  diag_label(diag, link->span, "this needs `%s`", constant->name);
  diag_hint(diag, "work it out from values that do not need `%s`", constant->name);
}

static void check_objects(Instances *instances, const Instance *constant) {
  const Instance *contents = constant->signature.items[0];
  if (!effects_has(contents, EFFECT_UNSENDABLE)) return;
  if (!effects_may_have(constant, EFFECT_MAKES_OBJECT)) return;
  const Link *link = constant->causes[EFFECT_MAKES_OBJECT].link;
  const Function *source = link ? link->to->function : NULL;
  bool is_repeat = source && source->kind == FUNCTION_CONSTANT &&
                   effects_has(link->to->signature.items[0], EFFECT_UNSENDABLE);
  if (is_repeat) return;
  const Function *function = constant->function;
  const char *message = arena_format(
      instances->arena, "the constant `%s` may hold a class object, which any code could change",
      function->name);
  Diag *diag =
      instances_error(instances, DIAG_OBJECT_IN_CONSTANT, constant, function->span, message);
  if (!diag) return;
  diag_label(diag, function->span, "%s", sendable_explain(instances, contents));
  diag_hint(diag, "make the object in `main`, and pass it to what needs it");
}

static void check_defaults(Instances *instances) {
  Cycles cycles = find_cycles(instances, is_written_out);
  Table seen = {0};
  VEC_EACH (index, instances->all) {
    const Instance *instance = instances->all.items[index];
    const Link *link = instance->kind == INSTANCE_DEFAULT ? find_way_back(cycles, instance) : NULL;
    if (!link || !is_first_of_cycle(instances, &seen, cycles, link)) continue;
    Diag *diag = instances_error(instances, DIAG_CIRCULAR_DEFINITION, instance, link->span,
                                 "this default value needs itself");
    if (diag) diag_hint(diag, "give the argument that is left out here");
  }
}

void constants_check(Instances *instances) {
  Cycles certain = find_cycles(instances, runs_at_once);
  Cycles through_values = find_cycles(instances, is_any);
  Table seen = {0};
  VEC_EACH (index, instances->all) {
    const Instance *instance = instances->all.items[index];
    if (instance->kind != INSTANCE_FUNCTION || instance->signature.count == 0) continue;
    const Link *link = find_way_back(certain, instance);
    if (!link && effects_has(instance, EFFECT_CALLS_VALUE)) {
      link = find_way_back(through_values, instance);
    }
    if (link && is_first_of_cycle(instances, &seen, through_values, link)) {
      report_cycle(instances, link);
    }
    check_objects(instances, instance);
  }
  check_defaults(instances);
}
