#include "passes/variants.h"
#include "ir/clone.h"
#include "ir/graph.h"

// Past these, a caller becomes a second owner instead.
enum { MAX_VARIANTS = 4, MAX_INSTRUCTIONS = 4000 };

Variants variants_new(Arena *arena, IrProgram *program) {
  return (Variants){.arena = arena,
                    .program = program,
                    .wants = wants_find(arena, program),
                    .counts = ARENA_ARRAY(arena, uint32_t, program->functions.count)};
}

static IrFunction *add_variant(Variants *variants, const IrFunction *source, const bool *is_owned) {
  IrFunction *function = ir_clone_header(variants->program, source);
  VEC_EACH (i, *ir_parameters(source)) {
    const IrValue *original = ir_parameters(source)->items[i];
    ir_add_parameter(variants->program, function->blocks.items[0], original->type, original->name)
        ->is_owned = is_owned[i];
  }
  variants->counts[source->id]++;
  VEC_PUSH(variants->arena, &variants->all, (Variant){source, function});
  return function;
}

IrFunction *variants_choose(Variants *variants, const IrFunction *source, const bool *is_lent) {
  IrValues parameters = *ir_parameters(source);
  size_t key_size = sizeof source->id + parameters.count;
  uint32_t *key = arena_alloc(variants->arena, key_size);
  key[0] = source->id;
  bool *is_owned = (bool *)&key[1];
  VEC_EACH (i, parameters) {
    bool borrows = is_lent && is_lent[i] && parameters.items[i]->type == IR_CELL;
    is_owned[i] = variants->wants[source->id][i] != WANT_NONE && !borrows;
  }
  IrFunction *function = table_get(&variants->by_key, key, key_size);
  if (function) return function;
  uint32_t limit = ir_instruction_count(source) > MAX_INSTRUCTIONS ? 1 : MAX_VARIANTS;
  if (is_lent && variants->counts[source->id] >= limit)
    return variants_choose(variants, source, NULL);
  function = add_variant(variants, source, is_owned);
  table_put(variants->arena, &variants->by_key, key, key_size, function);
  return function;
}
