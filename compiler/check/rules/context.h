// context.h: what the rules share, and the entry point of each.
#ifndef WITHY_CHECK_RULES_CONTEXT_H
#define WITHY_CHECK_RULES_CONTEXT_H
#include "check/checker.h"
#include "check/types.h"
#include "check/walk.h"

// An expression with none around it: a body, a clause or a default value.
typedef struct {
  Expr *expr;
  Function *function; // null for a field's default
  Type *type;         // what its value is used as
  bool is_contract;
  BoundVec bounds;            // all that it may assume
  const Parameter *parameter; // whose default it is, or null
} Unit;

typedef struct {
  Arena *arena; // scratch: it ends with the rules
  Diags *diags;
  Program *program;
  Checker *checker;
  bool had_errors; // before the rules started
  VEC(Unit) units;
  Table invariants;    // the set of functions that are a type's `invariant`
  Table endless_decls; // the set of types whose fields must not be followed
} Rules;

// Null if the prelude lacks it.
TypeDecl *rules_prelude_type(const Rules *rules, const char *name);
bool rules_is_in_program(Span span);
// The text of a span, cut short if it is long.
const char *rules_quote(const Rules *rules, Span span);
// Whether `child` is an `invariant` or a `decreases` of `parent`.
bool rules_is_loop_clause(const Expr *parent, const Expr *child);
// A statement that only proofs and contracts see.
bool rules_is_ghost_code(const Expr *expr);
// Whether `child` is a closure that `parent` gives to a promise, to run once as a later turn.
bool rules_is_promise_action(const Rules *rules, const Expr *parent, const Expr *child);

// Each use of a field or a `fn` method of the actor `self`.
ExprVec actor_state_find_uses(Arena *arena, Expr *expr);
// A sentence that says how `culprit`, a part of `type`, keeps it from being sendable.
const char *sendable_describe(Arena *arena, Type *type, Type *culprit);

// What to write in place of a type that C does not have.
const char *foreign_signatures_hint(const Type *culprit);

// On one function
void messages_check_signature(Rules *rules, const Function *function);

// On one unit
void exhaustive_check(Rules *rules, const Unit *unit);
void mutability_check(Rules *rules, const Unit *unit);
void lent_match_check(Rules *rules, const Unit *unit);
void ghost_check(Rules *rules, const Unit *unit);
void exits_check(Rules *rules, const Unit *unit);
void overlap_check(Rules *rules, const Unit *unit);
void actor_state_check(Rules *rules, const Unit *unit);
void messages_check(Rules *rules, const Unit *unit);
void foreign_calls_check(Rules *rules, const Unit *unit);

// On the whole program
void recursive_types_check(Rules *rules); // fills `endless_decls`
void foreign_signatures_check(Rules *rules);
void unused_check(Rules *rules);

#endif
