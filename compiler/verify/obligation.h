// obligation.h: one thing that must be proved, and what became of it.
#ifndef WITHY_VERIFY_OBLIGATION_H
#define WITHY_VERIFY_OBLIGATION_H
#include "check/checked.h"
#include "check/proofs.h"

typedef enum { VERDICT_PROVED, VERDICT_REFUTED, VERDICT_UNPROVED } Verdict;

typedef struct {
  const char *name, *literal;
} NamedValue;
typedef VEC(NamedValue) NamedValues;

typedef struct {
  const char *label; // the function, the kind and an ordinal: `find/index#2`
  const char *function_name;
  Span owner; // the name of that function, or of the type that borrows it from a trait
  CheckKind kind;
  Span span;
  const char *claim;      // in words, such as "the index is in range"
  bool is_in_library;     // the check is the library's, and `span` is the program's call
  bool stays_at_run_time; // a verified build still checks it, so it need not be proved
  Verdict verdict;

  // The rest is set only if it is not proved.
  Span missing;          // the conjunct that is not proved; it has no source if there is none
  Span due_at;           // where it is due, if that is not at `span`
  const char *situation; // when it is due, such as "after a turn of the loop"; or null
  const char *reason;    // the solver's or the verifier's own trouble, or null
  VEC(const char *) hints;
  NamedValues model;          // values that the solver could not rule out
  NamedValues counterexample; // refuted: arguments with which the real function fails this check
  const char *failure;        // refuted: the message of that panic
} Obligation;
typedef VEC(Obligation *) Obligations;

const char *obligation_kind_name(CheckKind kind);
const char *obligation_verdict_name(Verdict verdict);

#endif
