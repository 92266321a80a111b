// proofs.h: which of a program's checks are proved. The verifier writes this, and lowering reads
// it.
#ifndef WITHY_CHECK_PROOFS_H
#define WITHY_CHECK_PROOFS_H
#include "base/source.h"
#include "base/table.h"

typedef enum {
  CHECK_REQUIRES,
  CHECK_ENSURES,
  CHECK_INVARIANT,
  CHECK_DECREASES,
  CHECK_ASSERT,
  // From here on, every build checks what is not proved.
  CHECK_OVERFLOW,
  CHECK_DIVISION,
  CHECK_INDEX,
  CHECK_CONVERSION,
  CHECK_UNWRAP,
  CHECK_PANIC,
} CheckKind;

// What a table knows a check by.
typedef struct {
  const Source *source;
  uint32_t start, end;
  uint64_t kind;
} CheckKey;

static inline CheckKey proofs_key(CheckKind kind, Span span) {
  return (CheckKey){span.source, span.start, span.end, kind};
}

typedef struct {
  Table is_proved;
} Proofs;

// A check counts as proved only if every note on it says so.
void proofs_note(Arena *arena, Proofs *proofs, CheckKind kind, Span span, bool is_proved);
bool proofs_cover(const Proofs *proofs, CheckKind kind, Span span);

#endif
