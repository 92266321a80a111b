// sample.c: chooses what to ask the solver, so that its model tells a whole value.
#include "verify/sample.h"
#include "base/invariant.h"
#include "verify/logic/theory.h"

enum {
  DEEPEST = 6,
  WANTED_PROBES = 60,
  MOST_PROBES = 600,
  LONGEST_INNER = 3,
  MOST_ENTRIES = 2,
  SMALL = 9,
  OPTION_SOME = 1
};

static Sample *plan(Sampler *sampler, LogicType *type, Term *value, uint32_t depth);

static Sample *new_sample(Sampler *sampler, SampleKind kind, LogicType *type, Term *probe) {
  Sample *sample = ARENA_NEW(sampler->logic->arena, Sample);
  *sample = (Sample){kind, type, .probe = sampler->probes.count};
  VEC_PUSH(sampler->logic->arena, &sampler->probes, probe);
  return sample;
}

static void limit(Sampler *sampler, Term *fact) {
  sampler->limits = term_and(sampler->logic, sampler->limits, fact);
}

static void limit_between(Sampler *sampler, Term *value, __int128 low, __int128 high) {
  Logic *logic = sampler->logic;
  limit(sampler,
        term_within(logic, term_integer(logic, low), value, term_integer(logic, high + 1)));
}

static Sample *plan_scalar(Sampler *sampler, LogicType *type, Term *value) {
  bool is_char = logic_type_has_limits(type) && type->decl->scalar == SCALAR_CHAR;
  if (type->sort_kind == SORT_INTEGER && sampler->wants_small_numbers) {
    limit_between(sampler, value, is_char ? 'a' : -SMALL, is_char ? 'z' : SMALL);
  }
  return new_sample(sampler, SAMPLE_SCALAR, type, value);
}

static Sample *plan_array(Sampler *sampler, LogicType *type, Term *array, uint32_t depth) {
  Logic *logic = sampler->logic;
  Sample *sample = new_sample(sampler, SAMPLE_ARRAY, type, theory_length(logic, array));
  LogicType *element = type->arguments.items[0];
  uint32_t longest = depth <= 1 && logic_type_is_scalar(element) ? sampler->longest : LONGEST_INNER;
  for (uint32_t i = 0; i < longest; i++) {
    Sample *item =
        plan(sampler, element, theory_get(logic, array, term_integer(logic, i)), depth + 1);
    if (!item) break;
    VEC_PUSH(logic->arena, &sample->items, item);
  }
  limit_between(sampler, theory_length(logic, array), 0, sample->items.count);
  return sample;
}

static Sample *plan_string(Sampler *sampler, LogicType *type, Term *string) {
  Logic *logic = sampler->logic;
  Term *bytes = term_select(logic, string, 0, 0);
  Sample *sample = new_sample(sampler, SAMPLE_STRING, type, theory_length(logic, bytes));
  for (uint32_t i = 0; i < sampler->longest; i++) {
    Term *byte = theory_get(logic, bytes, term_integer(logic, i));
    limit_between(sampler, byte, sampler->wants_small_numbers ? 'a' : ' ',
                  sampler->wants_small_numbers ? 'z' : '~');
    VEC_PUSH(logic->arena, &sample->items, new_sample(sampler, SAMPLE_SCALAR, byte->type, byte));
  }
  limit_between(sampler, theory_length(logic, bytes), 0, sampler->longest);
  return sample;
}

// The map has the first few of some fresh keys, and no other.
static Sample *plan_map(Sampler *sampler, LogicType *type, Term *map, uint32_t depth) {
  Logic *logic = sampler->logic;
  LogicType **types = type->arguments.items;
  Term *size = encode_method_term(sampler->encoding, type, "len", TERMS(map));
  Sample *sample = new_sample(sampler, SAMPLE_MAP, type, size);
  Term *any = term_variable(logic, types[0], 0);
  Term *is_listed = term_bool(logic, false);
  for (uint32_t i = 0; i < MOST_ENTRIES && logic_type_is_lawful(logic, types[0]); i++) {
    Term *key =
        theory_uninterpreted(logic, "sample_key", types[0], TERMS(map, term_integer(logic, i)));
    Term *found = encode_method_term(sampler->encoding, type, "get", TERMS(map, key));
    Sample *key_sample = plan(sampler, types[0], key, depth + 1);
    Sample *value = plan(sampler, types[1], term_select(logic, found, OPTION_SOME, 0), depth + 1);
    if (!key_sample || !value) break;
    VEC_PUSH(logic->arena, &sample->items, key_sample);
    VEC_PUSH(logic->arena, &sample->items, value);
    Term *is_used = term_less(logic, term_integer(logic, i), size);
    limit(sampler, term_implies(logic, is_used, term_test(logic, found, OPTION_SOME)));
    is_listed = term_or(logic, is_listed, term_and(logic, is_used, term_equal(logic, any, key)));
  }
  Term *found = encode_method_term(sampler->encoding, type, "get", TERMS(map, any));
  limit(sampler, term_forall(logic, TERMS(any),
                             term_implies(logic, term_test(logic, found, OPTION_SOME), is_listed),
                             NO_TERMS));
  limit_between(sampler, size, 0, sample->items.count / 2);
  return sample;
}

static Samples *plan_fields(Sampler *sampler, LogicType *type, uint32_t variant, Term *value,
                            uint32_t depth) {
  Logic *logic = sampler->logic;
  LogicTypes types = logic_type_fields(logic, type, variant);
  ASSERT(type->decl || type->sort_kind == SORT_DATA, "an object's type is declared");
  Samples *fields = ARENA_NEW(logic->arena, Samples);
  VEC_EACH (i, types) {
    if (type->decl && type->decl->variants.items[variant].fields.items[i].is_private) return NULL;
    Term *field = type->sort_kind == SORT_DATA
                      ? term_select(logic, value, variant, i)
                      : theory_read(logic, sampler->task->heaps[graph_heap_of(type->decl)],
                                    (HeapField){type, i}, value);
    Sample *sample = plan(sampler, types.items[i], field, depth + 1);
    if (!sample) return NULL;
    VEC_PUSH(logic->arena, fields, sample);
  }
  return fields;
}

// An actor's `init` would change the fields that the model gives it.
static Sample *plan_data(Sampler *sampler, LogicType *type, Term *value, uint32_t depth) {
  Logic *logic = sampler->logic;
  uint32_t count = logic_type_variant_count(type);
  if (count == 0 || (type->decl && type->decl->init)) return NULL;
  Term *tag = term_integer(logic, 0);
  for (uint32_t variant = 1; variant < count; variant++)
    tag = term_if(logic, term_test(logic, value, variant), term_integer(logic, variant), tag);
  Sample *sample = new_sample(sampler, SAMPLE_DATA, type, tag);
  Term *is_buildable = term_bool(logic, false);
  for (uint32_t variant = 0; variant < count; variant++) {
    Samples *fields = plan_fields(sampler, type, variant, value, depth);
    VEC_PUSH(logic->arena, &sample->variants, fields);
    if (fields)
      is_buildable =
          term_or(logic, is_buildable, term_equal(logic, tag, term_integer(logic, variant)));
  }
  if (term_is_false(is_buildable)) return NULL;
  limit(sampler, is_buildable);
  return sample;
}

static Sample *plan(Sampler *sampler, LogicType *type, Term *value, uint32_t depth) {
  Logic *logic = sampler->logic;
  if (logic_type_is_scalar(type) || type->sort_kind == SORT_INTEGER)
    return plan_scalar(sampler, type, value);
  if (depth > sampler->deepest || sampler->probes.count > MOST_PROBES) return NULL;
  if (type->sort_kind == SORT_ARRAY) return plan_array(sampler, type, value, depth);
  if (logic_type_is_prelude(logic, type, "String")) return plan_string(sampler, type, value);
  if (logic_type_is_prelude(logic, type, "Map")) return plan_map(sampler, type, value, depth);
  if (!logic_type_is_prelude(logic, type, "Set")) return plan_data(sampler, type, value, depth);
  Sample *set = plan_map(sampler, logic_type_fields(logic, type, 0).items[0],
                         term_select(logic, value, 0, 0), depth);
  set->kind = SAMPLE_SET;
  set->type = type;
  return set;
}

// As deep as it can go with few probes, so that a tree is not all down one side.
Sample *sample_plan(Sampler *sampler, LogicType *type, Term *value) {
  Sampler start = *sampler;
  Sample *best = NULL;
  for (uint32_t deepest = 0; deepest <= DEEPEST; deepest++) {
    Sampler deeper = start;
    deeper.deepest = deepest;
    deeper.probes = term_copy_list(sampler->logic, start.probes);
    Sample *sample = plan(&deeper, type, value, 0);
    if (best && deeper.probes.count > start.probes.count + WANTED_PROBES) break;
    if (!sample) continue;
    best = sample;
    *sampler = deeper;
  }
  return best;
}
