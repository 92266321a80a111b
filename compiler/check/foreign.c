#include "check/foreign.h"
#include "check/checker.h"
#include <string.h>

Libraries foreign_libraries(Arena *arena, const Function *function) {
  Libraries libraries = {0};
  const AstModifiers *modifiers = &function->info->item->modifiers;
  VEC_EACH (i, modifiers->attributes) {
    const AstAttribute *attribute = &modifiers->attributes.items[i];
    if (strcmp(attribute->name.text, "link") != 0) continue;
    VEC_EACH (j, attribute->arguments) {
      const AstExpr *name = attribute->arguments.items[j].value;
      VEC_PUSH(arena, &libraries, (Library){name->string.bytes, name->span});
    }
  }
  return libraries;
}
