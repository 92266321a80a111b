#include "verify/obligation.h"

const char *obligation_kind_name(CheckKind kind) {
  static const char *const NAMES[] = {
      [CHECK_REQUIRES] = "requires",     [CHECK_ENSURES] = "ensures",
      [CHECK_INVARIANT] = "invariant",   [CHECK_DECREASES] = "decreases",
      [CHECK_ASSERT] = "assert",         [CHECK_OVERFLOW] = "overflow",
      [CHECK_DIVISION] = "division",     [CHECK_INDEX] = "index",
      [CHECK_CONVERSION] = "conversion", [CHECK_UNWRAP] = "unwrap",
      [CHECK_PANIC] = "panic",
  };
  return NAMES[kind];
}

const char *obligation_verdict_name(Verdict verdict) {
  static const char *const NAMES[] = {
      [VERDICT_PROVED] = "proved", [VERDICT_REFUTED] = "refuted", [VERDICT_UNPROVED] = "unproved"};
  return NAMES[verdict];
}
