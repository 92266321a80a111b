// diag_codes.h: the kinds of mistake. Each has a name that is printed with it, and never changes.
// Each name has a page, docs/errors/NAME.md, which `withy explain NAME` prints and the tests run.
#ifndef WITHY_BASE_DIAG_CODES_H
#define WITHY_BASE_DIAG_CODES_H

#define DIAG_CODES(CODE)                                                                           \
  /* Files and modules */                                                                          \
  CODE(DIAG_UNREADABLE_FILE, "unreadable-file")                                                    \
  CODE(DIAG_NOT_UTF8, "not-utf8")                                                                  \
  CODE(DIAG_UNKNOWN_MODULE, "unknown-module")                                                      \
  CODE(DIAG_IMPORT_CYCLE, "import-cycle")                                                          \
  CODE(DIAG_BROKEN_INSTALLATION, "broken-installation")                                            \
  CODE(DIAG_BAD_MAIN, "bad-main")                                                                  \
  CODE(DIAG_LIMIT, "limit")                                                                        \
  /* Syntax */                                                                                     \
  CODE(DIAG_SYNTAX, "syntax")                                                                      \
  CODE(DIAG_OTHER_LANGUAGE, "other-language")                                                      \
  CODE(DIAG_UNBALANCED_BRACKET, "unbalanced-bracket")                                              \
  CODE(DIAG_UNCLOSED_QUOTE, "unclosed-quote")                                                      \
  CODE(DIAG_STRAY_CHARACTER, "stray-character")                                                    \
  CODE(DIAG_BAD_LITERAL, "bad-literal")                                                            \
  CODE(DIAG_BAD_FORMAT, "bad-format")                                                              \
  CODE(DIAG_MISPLACED_HOLE, "misplaced-hole")                                                      \
  CODE(DIAG_LEADING_OPERATOR, "leading-operator")                                                  \
  CODE(DIAG_CHAINED_COMPARISON, "chained-comparison")                                              \
  /* Names */                                                                                      \
  CODE(DIAG_UNKNOWN_NAME, "unknown-name")                                                          \
  CODE(DIAG_UNKNOWN_TYPE, "unknown-type")                                                          \
  CODE(DIAG_UNKNOWN_MEMBER, "unknown-member")                                                      \
  CODE(DIAG_WRONG_KIND_OF_NAME, "wrong-kind-of-name")                                              \
  CODE(DIAG_PRIVATE, "private")                                                                    \
  CODE(DIAG_DEFINED_TWICE, "defined-twice")                                                        \
  CODE(DIAG_AMBIGUOUS_NAME, "ambiguous-name")                                                      \
  CODE(DIAG_LOWER_CASE_VARIANT, "lower-case-variant")                                              \
  CODE(DIAG_NESTED_CAPTURE, "nested-capture")                                                      \
  CODE(DIAG_CIRCULAR_DEFINITION, "circular-definition")                                            \
  /* Types */                                                                                      \
  CODE(DIAG_TYPE_MISMATCH, "type-mismatch")                                                        \
  CODE(DIAG_MISSING_VALUE, "missing-value")                                                        \
  CODE(DIAG_TYPE_UNKNOWN, "type-unknown")                                                          \
  CODE(DIAG_INFINITE_TYPE, "infinite-type")                                                        \
  CODE(DIAG_GROWING_TYPE, "growing-type")                                                          \
  CODE(DIAG_TYPE_ARGUMENTS, "type-arguments")                                                      \
  CODE(DIAG_NUMBER_TOO_LARGE, "number-too-large")                                                  \
  CODE(DIAG_BAD_CONVERSION, "bad-conversion")                                                      \
  CODE(DIAG_NOT_INDEXABLE, "not-indexable")                                                        \
  CODE(DIAG_NOT_ITERABLE, "not-iterable")                                                          \
  /* Functions */                                                                                  \
  CODE(DIAG_ARGUMENTS, "arguments")                                                                \
  CODE(DIAG_NOT_CALLABLE, "not-callable")                                                          \
  CODE(DIAG_CALL_ONLY, "call-only")                                                                \
  CODE(DIAG_MISPLACED_SELF, "misplaced-self")                                                      \
  CODE(DIAG_MISSING_BODY, "missing-body")                                                          \
  CODE(DIAG_MISPLACED_JUMP, "misplaced-jump")                                                      \
  CODE(DIAG_CANNOT_PROPAGATE, "cannot-propagate")                                                  \
  CODE(DIAG_LET_ELSE_FINISHES, "let-else-finishes")                                                \
  CODE(DIAG_BAD_ATTRIBUTE, "bad-attribute")                                                        \
  /* Patterns */                                                                                   \
  CODE(DIAG_INCOMPLETE_MATCH, "incomplete-match")                                                  \
  CODE(DIAG_PATTERN_FIELDS, "pattern-fields")                                                      \
  CODE(DIAG_UNEVEN_ALTERNATIVES, "uneven-alternatives")                                            \
  CODE(DIAG_BAD_PATTERN, "bad-pattern")                                                            \
  CODE(DIAG_BAD_LENT_PATTERN, "bad-lent-pattern")                                                  \
  /* Traits */                                                                                     \
  CODE(DIAG_MISSING_TRAIT, "missing-trait")                                                        \
  CODE(DIAG_MISSING_METHOD, "missing-method")                                                      \
  CODE(DIAG_SIGNATURE_MISMATCH, "signature-mismatch")                                              \
  CODE(DIAG_BAD_EXTENSION, "bad-extension")                                                        \
  /* Changing values */                                                                            \
  CODE(DIAG_READ_ONLY, "read-only")                                                                \
  CODE(DIAG_CAPTURED_COPY, "captured-copy")                                                        \
  CODE(DIAG_LENDING_MISMATCH, "lending-mismatch")                                                  \
  CODE(DIAG_MISPLACED_INOUT, "misplaced-inout")                                                    \
  CODE(DIAG_OVERLAPPING_ACCESS, "overlapping-access")                                              \
  CODE(DIAG_ALLOCATES, "allocates")                                                                \
  /* Purity and fork */                                                                            \
  CODE(DIAG_IMPURE, "impure")                                                                      \
  CODE(DIAG_BAD_FORK, "bad-fork")                                                                  \
  CODE(DIAG_NOT_SENDABLE, "not-sendable")                                                          \
  CODE(DIAG_OBJECT_IN_CONSTANT, "object-in-constant")                                              \
  /* Actors */                                                                                     \
  CODE(DIAG_NOT_AN_ACTOR, "not-an-actor")                                                          \
  CODE(DIAG_BAD_ACTOR_TRAIT, "bad-actor-trait")                                                    \
  CODE(DIAG_GENERIC_BEHAVIOUR, "generic-behaviour")                                                \
  CODE(DIAG_BAD_CAPABILITY, "bad-capability")                                                      \
  CODE(DIAG_ASKS_TOO_MUCH, "asks-too-much")                                                        \
  CODE(DIAG_ACTOR_STATE, "actor-state")                                                            \
  CODE(DIAG_NOT_ISOLATED, "not-isolated")                                                          \
  CODE(DIAG_CANNOT_CONSUME, "cannot-consume")                                                      \
  CODE(DIAG_USED_AFTER_CONSUME, "used-after-consume")                                              \
  CODE(DIAG_UNOPENED_ISO, "unopened-iso")                                                          \
  CODE(DIAG_ESCAPES_RECOVER, "escapes-recover")                                                    \
  CODE(DIAG_MISPLACED_AWAIT, "misplaced-await")                                                    \
  /* Contracts and proofs */                                                                       \
  CODE(DIAG_MISPLACED_CONTRACT, "misplaced-contract")                                              \
  CODE(DIAG_INVARIANT_FIELD, "invariant-field")                                                    \
  CODE(DIAG_GHOST_STATE, "ghost-state")                                                            \
  CODE(DIAG_CANNOT_EVALUATE, "cannot-evaluate")                                                    \
  CODE(DIAG_REFUTED, "refuted")                                                                    \
  CODE(DIAG_UNPROVED, "unproved")                                                                  \
  /* C */                                                                                          \
  CODE(DIAG_BAD_LINKAGE, "bad-linkage")                                                            \
  CODE(DIAG_NOT_A_C_TYPE, "not-a-c-type")                                                          \
  CODE(DIAG_BAD_C_NAME, "bad-c-name")                                                              \
  CODE(DIAG_BAD_CALLBACK, "bad-callback")                                                          \
  CODE(DIAG_ESCAPING_POINTER, "escaping-pointer")                                                  \
  CODE(DIAG_UNKNOWN_LIBRARY, "unknown-library")                                                    \
  CODE(DIAG_UNKNOWN_SYMBOL, "unknown-symbol")                                                      \
  CODE(DIAG_NO_EXPORTS, "no-exports")                                                              \
  /* Warnings */                                                                                   \
  CODE(DIAG_UNUSED, "unused")                                                                      \
  CODE(DIAG_DROPPED_RESULT, "dropped-result")                                                      \
  CODE(DIAG_UNREACHABLE_ARM, "unreachable-arm")

#define DIAG_CODE_ENUMERATOR(enumerator, name) enumerator,
typedef enum { DIAG_CODES(DIAG_CODE_ENUMERATOR) DIAG_CODE_COUNT } DiagCode;
#undef DIAG_CODE_ENUMERATOR

const char *diag_code_name(DiagCode code);

#endif
