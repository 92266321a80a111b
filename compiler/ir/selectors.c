#include "ir/selectors.h"
#include <stdlib.h>

typedef VEC(const IrActor *) Receivers;

static bool is_taken(const Receivers *receivers, const Table *painted, __int128 number) {
  VEC_EACH (a, *receivers) {
    uint64_t key[] = {receivers->items[a]->index, (uint64_t)number};
    if (table_get(painted, key, sizeof key)) return true;
  }
  return false;
}

static void paint(Arena *arena, Table *painted, IrSelector *selector, const Receivers *receivers) {
  while (is_taken(receivers, painted, selector->number.integer)) selector->number.integer++;
  VEC_EACH (a, *receivers) {
    uint64_t key[] = {receivers->items[a]->index, (uint64_t)selector->number.integer};
    table_put(arena, painted, key, sizeof key, selector);
  }
}

static int compare_entries(const void *left, const void *right) {
  __int128 a = ((const IrEntry *)left)->selector->number.integer;
  __int128 b = ((const IrEntry *)right)->selector->number.integer;
  return (a > b) - (a < b);
}

// Those that several actors share are the hardest to fit, and go first.
void selectors_paint(IrProgram *program) {
  Arena *scratch = arena_new();
  Table receivers_of = {0};
  VEC(IrSelector *) selectors = {0};
  VEC_EACH (a, program->actors) {
    const IrActor *actor = program->actors.items[a];
    VEC_EACH (i, actor->entries) {
      IrSelector *selector = actor->entries.items[i].selector;
      if (!table_get_pointer(&receivers_of, selector)) {
        table_put_pointer(scratch, &receivers_of, selector, ARENA_NEW(scratch, Receivers));
        VEC_PUSH(scratch, &selectors, selector);
      }
      VEC_PUSH(scratch, (Receivers *)table_get_pointer(&receivers_of, selector), actor);
    }
  }
  Table painted = {0};
  for (int shared = 1; shared >= 0; shared--) {
    VEC_EACH (i, selectors) {
      const Receivers *receivers = table_get_pointer(&receivers_of, selectors.items[i]);
      if ((receivers->count > 1) == shared) paint(scratch, &painted, selectors.items[i], receivers);
    }
  }
  VEC_EACH (a, program->actors) {
    IrActor *actor = program->actors.items[a];
    if (actor->entries.count)
      qsort(actor->entries.items, actor->entries.count, sizeof(IrEntry), compare_entries);
  }
  arena_free(scratch);
}

void selectors_print(Text *out, const IrProgram *program) {
  VEC_EACH (a, program->actors) {
    const IrActor *actor = program->actors.items[a];
    text_format(out, "actor %s\n", actor->name);
    VEC_EACH (i, actor->entries) {
      const IrEntry *entry = &actor->entries.items[i];
      text_format(out, "  %u %s", (uint32_t)entry->selector->number.integer, entry->selector->text);
      if (entry->forwards_to) text_format(out, " forwards to %s", entry->forwards_to->text);
      text_add(out, "\n");
    }
  }
}
