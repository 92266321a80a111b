#include "check/proofs.h"

void proofs_note(Arena *arena, Proofs *proofs, CheckKind kind, Span span, bool is_proved) {
  CheckKey key = proofs_key(kind, span);
  bool *known = table_get(&proofs->is_proved, &key, sizeof key);
  if (known) {
    *known &= is_proved;
  } else {
    table_put(arena, &proofs->is_proved, &key, sizeof key,
              arena_copy(arena, &is_proved, sizeof is_proved));
  }
}

bool proofs_cover(const Proofs *proofs, CheckKind kind, Span span) {
  CheckKey key = proofs_key(kind, span);
  const bool *known = table_get(&proofs->is_proved, &key, sizeof key);
  return known && *known;
}
