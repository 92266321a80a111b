// encoder.h: what the parts of the encoder share.
//
// The encoder runs code on terms. Each variable holds a term, and where paths meet it holds a
// choice between theirs. One walk serves for code and for contracts, and a Mode says what becomes
// of the checks on the way. Whatever is not modelled is a fresh value, which can only make a proof
// fail. Under a quantifier that is a fresh function of its variables, and no facts are recorded.
#ifndef WITHY_VERIFY_ENCODE_ENCODER_H
#define WITHY_VERIFY_ENCODE_ENCODER_H
#include "base/invariant.h"
#include "check/walk.h"
#include "verify/encode/encode.h"
#include "verify/logic/theory.h"

typedef struct Encoder Encoder;

// The conditions under which a point is reached, from the latest back.
typedef struct Route Route;
struct Route {
  const Route *before;
  Term *condition, *whole;
  uint32_t length;
};

// The first slots are the heaps, and the rest the mutable variables.
typedef struct {
  const Route *route; // null where nothing is reached
  Terms slots;
} State;

typedef struct {
  State state;
  Term *value;
} Arrival;

typedef struct {
  uint32_t slot_count;
  VEC(Arrival) arrivals;
} Meeting;

typedef enum { PLACE_FIELD, PLACE_ELEMENT, PLACE_SLICE, PLACE_KEY } PlaceStepKind;

typedef struct {
  PlaceStepKind kind;
  const Expr *expr;
  LogicType *from;
  uint32_t field;
  Term *low, *high; // an element and a key have only `low`, and a slice's may be null
} PlaceStep;

typedef struct {
  const Local *local; // null for a temporary or a field of an object
  uint32_t slot;
  Term *object; // if it is not null, the first step is a field of it
  const Expr *object_expr;
  VEC(PlaceStep) steps;
  Terms opened; // once it is open: what each step starts from, and last the place's own value
  Span span;
} Place;
typedef VEC(Place) Places;

typedef struct Duty Duty;
struct Duty {
  const Duty *outer;
  const Expr *deferred; // or else a place whose parts are lent to a pattern
  const Place *element;
  const Pattern *pattern;
};

// Where a `return`, `break` or `continue` goes, and the duties that stay pending there.
typedef struct {
  Meeting meeting;
  const Duty *duties;
} Way;

typedef struct {
  Term *value; // null for a mutable variable
  uint32_t slot;
} Variable;

// One call of one function, or one reading of its contract.
typedef struct {
  const Function *function;
  LogicTypes types, binder_types;
  Table variables; // by Local
  Table olds;      // by Local, the value of an `inout` parameter on entry
  Term *old_heaps[HEAP_COUNT];
  bool is_in_old;
  const Duty *duties;
  Way *on_return, *on_break, *on_continue;
  LogicType *result_type;
} Frame;

typedef enum {
  CHECKS_PROVE,
  CHECKS_ASSUME, // the code runs, and its checks are obligations somewhere else
  CHECKS_IGNORE,
} Checks;

typedef struct {
  Checks checks;
  bool is_in_contract;
  bool is_ghost; // a verified build does not run this
  bool is_in_closure;
  bool keeps_requires; // a verified build checks this call's `requires`
  Span blame;          // inside the library, the program's call
  const char *library_name;
  CheckKind raises; // what a panic there counts as
  Trust trust;
  uint32_t depth; // of inlined calls
} Mode;

// A claim of the program that is being proved, conjunct by conjunct.
typedef struct {
  CheckKind kind;
  Span span;
  const char *claim;
  Span due_at;
  const char *situation;
  bool is_in_library;
  bool stays_at_run_time; // of a contract: a verified build still checks it
} Demand;

typedef struct {
  LogicSymbol *symbol;
  void (*define)(Encoder *encoder, LogicSymbol *symbol, const void *subject);
  const void *subject;
} Undefined;

struct Encoding {
  Graph *graph;
  uint32_t stale_places;
  VEC(Undefined) undefined; // symbols that wait for their axioms
  Table closures;           // by Term
  Table evaluated;          // by the Term of a call on literals, its value
};

struct Encoder {
  Arena *arena;
  Logic *logic;
  Graph *graph;
  Encoding *encoding;
  Task *task;
  Frame *frame;
  Mode mode;
  State state;
  Terms bound; // the variables of the quantifiers around us
  const Demand *demand;
  Table obligations;  // by CheckKey
  Table whole_values; // the set of terms that are known to meet their invariants
  Table first_types;  // by Function, the type arguments of its first call
  Places *lent_in_fork;
  Term *closure_range[2]; // what the library gives to the closure that comes next
  Term *result;           // while the function's own `ensures` is read
  Terms measures;         // on entry; the first that changes must fall
  Terms other_measures;   // on entry; any one of them may serve instead, for all the calls
  VEC(Guess *) measure_guesses;
  const Vertex *unfolding;   // the cycle whose definition this is
  uint32_t fuel;             // what its calls get
  Term *open_object;         // `self`, in a method of a class with an invariant
  uint32_t turns;            // to unroll, in a bounded search; else 0
  uint32_t inlined;          // calls so far
  uint32_t new_objects;      // made so far
  uint32_t float_operations; // so far; they add no steps, and cost the solver much
  uint32_t evaluation_fuel;  // calls left to one evaluation on literals
  bool is_evaluating;
  bool retries_alternatives; // the pattern at hand has a guard, and may match in two ways
};

typedef struct {
  Target target;
  Terms arguments; // a call leaves the new values of `inout` ones here
  Span span;
} Call;

// How the value of a branch or a block is taken: as a value, or as a claim to prove.
typedef Term *Tail(Encoder *encoder, const Expr *expr, LogicType *type);

static inline bool encode_is_live(const Encoder *encoder) { return encoder->state.route; }
static inline bool encode_proves(const Encoder *encoder) {
  return encoder->mode.checks == CHECKS_PROVE && encoder->bound.count == 0;
}

// Whether the running program gets past this point only if the checks here pass.
static inline bool encode_runs(const Encoder *encoder) {
  return encoder->mode.checks != CHECKS_IGNORE && !encoder->mode.is_ghost;
}

// Whether ghost code in this task may build a value that no run could hold.
static inline bool encode_ghosts_may_grow(const Encoder *encoder) {
  const Task *task = encoder->task;
  return task->is_unlimited || (!task->is_search && (task->vertex->deeds & DOES_GROW_IN_LOGIC));
}

// Whether every value that is made here is sure to be valid.
static inline bool encode_is_limited(const Encoder *encoder) {
  if (encode_runs(encoder)) return !encoder->task->is_unlimited;
  return encoder->mode.checks != CHECKS_IGNORE && !encode_ghosts_may_grow(encoder);
}

// Whether a bounded search still has room to follow the code itself, and not its contracts.
static inline bool encode_follows_code(const Encoder *encoder) {
  enum { MOST_BOUNDED_STEPS = 300, MOST_BOUNDED_FLOAT_OPERATIONS = 40 };
  return encoder->turns > 0 && encoder->task->steps.count < MOST_BOUNDED_STEPS &&
         encoder->float_operations < MOST_BOUNDED_FLOAT_OPERATIONS;
}

// encode_flow.c: routes, meetings and variables.
Encoder encode_begin(Encoding *encoding, Task *task);
Frame *encode_frame(Encoder *encoder, const Function *function, LogicTypes types);
LogicType *encode_type(const Encoder *encoder, const Type *type);
State encode_save(const Encoder *encoder);
void encode_narrow(Encoder *encoder, Term *condition);
// The conditions that have been added since `base`.
Term *encode_since(const Encoder *encoder, const Route *base);
Meeting encode_meeting(const Encoder *encoder);
void encode_arrive(Encoder *encoder, Meeting *meeting, Term *value);
Term *encode_meet(Encoder *encoder, Meeting *meeting, LogicType *type);
// Goes on where `condition` holds, and gives the state in which it does not.
State encode_split(Encoder *encoder, Term *condition);
// Starts a path whose facts say nothing about any other. Assigning the result to `state` ends it.
State encode_detour(Encoder *encoder);
void encode_run_duties(Encoder *encoder, const Duty *until);
void encode_leave(Encoder *encoder, Way *way, Term *value);
void encode_bind_value(Encoder *encoder, const Local *local, Term *value);
void encode_bind(Encoder *encoder, const Local *local, Term *value);
uint32_t encode_new_slot(Encoder *encoder, Term *value);
const Variable *encode_variable(const Encoder *encoder, const Local *local);
// As it is, with no check of an invariant.
Term *encode_peek(Encoder *encoder, const Local *local);

// encode_steps.c: facts, goals and fresh values.
void encode_give_up(Encoder *encoder, const char *reason);
// `value`, if it has the type's sort. If not, the function is given up.
Term *encode_expect(Encoder *encoder, LogicType *type, Term *value);
Term *encode_unknown(Encoder *encoder, LogicType *type, const char *name, const char *note);
// The same, where the caller knows better than the mode whether a run could hold the value.
Term *encode_unknown_shaped(Encoder *encoder, LogicSymbol shape);
// An unknown value that the code at hand has made.
Term *encode_havoc(Encoder *encoder, LogicType *type, const char *name, const char *note);
void encode_forget_heaps(Encoder *encoder, Deeds deeds, const char *note);
void encode_assume(Encoder *encoder, Term *fact);
// `part` is the conjunct, or null.
void encode_goal(Encoder *encoder, const Demand *demand, Term *holds, const Expr *part);
// A check that the running program makes at `span`.
void encode_check(Encoder *encoder, CheckKind kind, Span span, Term *holds, const char *claim);
// The same, for the index or the slice `part`, whose variables a hint may show.
void encode_check_part(Encoder *encoder, const Expr *part, Term *holds, const char *claim);
// An obligation that may ask more than the program checks, so it is not assumed afterwards.
void encode_ask(Encoder *encoder, const Demand *demand, Term *holds);
// The same, for one that holds only if it is never reached.
void encode_doubt(Encoder *encoder, CheckKind kind, Span span, const char *claim, const char *hint);
Guess *encode_guess(Encoder *encoder);
void encode_guess_fact(Encoder *encoder, Guess *guess, Term *fact);
void encode_guess_goal(Encoder *encoder, Guess *guess, Term *holds);

// encode_expr.c
Term *encode_expr(Encoder *encoder, const Expr *expr);
// An expression may also stand where `()` is wanted.
Term *encode_as(Encoder *encoder, const Expr *expr, LogicType *type);
// Its value as a contract sees it, with no check, no fact about checks, and no effect.
Term *encode_term(Encoder *encoder, const Expr *expr);
// The values that a construction, a spawn or a call takes by default.
Term *encode_default(Encoder *encoder, const Expr *value, LogicTypes types, Span span);
Terms encode_fields(Encoder *encoder, const Expr *expr, LogicType *type);

// encode_control.c
Term *encode_logic(Encoder *encoder, const Expr *expr, Tail *tail);
Term *encode_block(Encoder *encoder, const Expr *expr, Tail *tail);
Term *encode_if(Encoder *encoder, const Expr *expr, Tail *tail);
Term *encode_match(Encoder *encoder, const Expr *expr, Tail *tail);
Term *encode_fork(Encoder *encoder, const Expr *expr);
// Runs a body in the current frame, and gives the result of all its exits.
Term *encode_body(Encoder *encoder, const Expr *body, LogicType *result_type);

// encode_pattern.c
// Binds the pattern's variables, and gives the condition under which it matches.
Term *encode_pattern(Encoder *encoder, const Pattern *pattern, Term *value);
// Whether one value may fit two alternatives of some `|` in it.
bool encode_may_match_twice(const Pattern *pattern);
// `value`, with what the pattern's variables now hold in place of the parts that they named.
Term *encode_gather(Encoder *encoder, const Pattern *pattern, Term *value);

// encode_arithmetic.c
// A contract's sum or product may pass its type's limits, until it is used as a value of that type.
Term *encode_exact(Encoder *encoder, const Expr *expr);
Term *encode_operation(Encoder *encoder, const Expr *expr);
Term *encode_arithmetic(Encoder *encoder, Operator op, LogicType *type, Terms operands, Span span);
Term *encode_convert(Encoder *encoder, Term *value, LogicType *to, Span span);
Term *encode_limit(Encoder *encoder, LogicType *type, bool is_highest);
Term *encode_in_range(Encoder *encoder, LogicType *type, Term *value);
// The same as a check or as its outcome. An unlimited proof has no range for `Int`.
Term *encode_fits(Encoder *encoder, LogicType *type, Term *value);
Term *encode_wrap(Encoder *encoder, LogicType *type, Term *value);

// encode_compare.c
Term *encode_compare(Encoder *encoder, Operator op, LogicType *type, Terms operands, Span span);
// The derived or built-in `eq` and `cmp`. Null if `cmp` is not modelled for the type.
Term *encode_derived_equal(Encoder *encoder, LogicType *type, Terms operands, Span span);
Term *encode_derived_order(Encoder *encoder, LogicType *type, Terms operands, Span span);

// encode_valid.c: what is true of every value of a type that exists.
// Its invariants, and the ranges of all but `Int`, all the way down.
Term *encode_well_formed(Encoder *encoder, LogicType *type, Term *value);
// All of that but the invariants of the struct or the enum itself.
Term *encode_well_formed_parts(Encoder *encoder, LogicType *type, Term *value);
// As much of it as `function` may assume of an argument.
Term *encode_well_formed_argument(Encoder *encoder, const Function *function, LogicType *type,
                                  Term *value);
// That a run could hold it: each `Int` in it is in range, and no array is too long.
Term *encode_within_limits(Encoder *encoder, LogicType *type, Term *value);
// The same but for the lengths of its outermost collections. A generic function and its callers
// must agree on which those are, so they go by the type as it is `declared`.
Term *encode_items_within_limits(Encoder *encoder, const Type *declared, LogicType *type,
                                 Term *value);
// It is well formed, and within the limits.
Term *encode_valid(Encoder *encoder, LogicType *type, Term *value);
// Assumes what holds of a value that the code at hand has made.
void encode_assume_made(Encoder *encoder, LogicType *type, Term *value);
// Assumes that `value` is well formed if `source` is, and likewise within the limits.
void encode_assume_like(Encoder *encoder, LogicType *type, Term *value, LogicType *source_type,
                        Term *source);

// encode_limits.c: what a function's proof says of a call, whose arguments may be any ghost values.
typedef struct {
  Target target;
  Terms before, after; // the arguments
  Term *result;
} Outcome;
typedef VEC(Axiom) Axioms;
// What must be proved of the callee, with the limits or without, for a fact about this call.
Trust encode_trust_in(Encoder *encoder, Target target, bool is_unlimited);
// What a call that does not run needs of its arguments, besides `requires`.
Term *encode_arguments_well_formed(Encoder *encoder, Target target, Terms arguments);
// The conditions under which `fact`, which follows from the callee's proof, holds of this call.
Axioms encode_where_proved(Encoder *encoder, Target target, Terms arguments, Term *fact);
// All that is known of an allowed call, of which `ensured` is the contract's part.
Axioms encode_outcome_facts(Encoder *encoder, Outcome outcome, Term *ensured);
// That the items of the arguments are within the limits.
Term *encode_given_items(Encoder *encoder, Target target, Terms arguments);
// That the items of the result and the `inout` arguments are, if those were.
Term *encode_keeps_items(Encoder *encoder, Outcome outcome);

// encode_invariant.c: the invariants of structs, enums, classes and actors.
bool encode_has_invariants(const LogicType *type);
Term *encode_invariant(Encoder *encoder, LogicType *type, uint32_t clause, Term *value);
void encode_claim_invariant(Encoder *encoder, LogicType *type, uint32_t clause, Term *value,
                            Demand when);
void encode_claim_invariants(Encoder *encoder, LogicType *type, Term *value, Span due_at,
                             const char *situation);
// The clause, or `true` if it reads other objects and so is never assumed.
Term *encode_known_invariant(Encoder *encoder, LogicType *type, uint32_t clause, Term *value);
void encode_assume_invariants(Encoder *encoder, LogicType *type, Term *value);
// Whether the variable may hold a value that breaks its type's invariant for now.
bool encode_is_open(Encoder *encoder, const Local *local);
Term *encode_read_local(Encoder *encoder, const Expr *use);
// Whether every object of the class meets its invariant whenever other code runs.
bool encode_class_keeps_invariants(Encoder *encoder, const LogicType *type);
// Before the function or the closure returns.
void encode_close_parameter(Encoder *encoder, const Local *parameter, Span end);
// Around a call that may see or change the object whose method this is.
void encode_close_object(Encoder *encoder, Span call);
void encode_reopen_object(Encoder *encoder);

// encode_place.c
Term *encode_read_field(Encoder *encoder, LogicType *owner, uint32_t field, Term *object);
void encode_write_field(Encoder *encoder, LogicType *owner, uint32_t field, Term *object,
                        Term *value);
// Reads a field, an element or a slice that is not being changed.
Term *encode_part(Encoder *encoder, const Expr *expr);
Place encode_place(Encoder *encoder, const Expr *expr);
// Makes the place's checks, and reads it.
void encode_open(Encoder *encoder, Place *place);
void encode_store(Encoder *encoder, const Place *place, Term *value);
void encode_check_disjoint(Encoder *encoder, const Place *first, const Place *second);
void encode_assign(Encoder *encoder, const Expr *expr);

// encode_claim.c: contracts.
// Proves the claim conjunct by conjunct, and then assumes it. `checks` is for those inside it.
void encode_claim(Encoder *encoder, const Expr *claim, Demand demand, Checks checks);
// Assumes the claim, after proving that it is well defined if checks are being proved.
void encode_assume_claim(Encoder *encoder, const Expr *claim);
void encode_assertion(Encoder *encoder, const Expr *expr);
Term *encode_old(Encoder *encoder, const Expr *expr);

// encode_quantifier.c
Term *encode_quantifier(Encoder *encoder, const Expr *expr);
// Binds its variables to fresh values, and goes on where those are within its ranges.
void encode_enter_quantifier(Encoder *encoder, const Expr *expr);
Term *encode_bound_variable(Encoder *encoder, LogicType *type);
// The variant, with a new bound variable for each field.
Term *encode_any_of_variant(Encoder *encoder, LogicType *type, uint32_t variant);

// encode_sequence.c: iterators whose items are known by position.
typedef struct Sequence Sequence;
bool encode_is_sequence(const Encoder *encoder, const Expr *source);
Sequence *encode_sequence(Encoder *encoder, const Expr *source);
Term *encode_sequence_length(const Sequence *sequence);
Term *encode_sequence_item(Encoder *encoder, const Sequence *sequence, Term *position,
                           LogicType *type);
// For a map or a set, the type of its keys; else null.
LogicType *encode_sequence_key_type(const Sequence *sequence);
// The item that goes with a key, and whether there is one.
Term *encode_sequence_item_at_key(Encoder *encoder, const Sequence *sequence, Term *key,
                                  Term **is_present);

// encode_loop.c
void encode_loop(Encoder *encoder, const Expr *expr);
// Encodes the block that a `for` over a sequence has become. False if this block is not one.
bool encode_for_sequence(Encoder *encoder, const Expr *block);

// encode_forget.c
// Whether it may assign a variable or an object. A contract never does.
bool encode_may_change(Encoder *encoder, const Expr *expr);
typedef enum { VALIDITY_FORM, VALIDITY_LIMITS, VALIDITY_ITEMS, VALIDITY_COUNT } Validity;
typedef struct {
  const Local *local;
  Validity validity;
  Guess *guess;
} ValidityGuess;
typedef VEC(ValidityGuess) ValidityGuesses;
// Leaves unknown all that the loop may change. That a variable is valid may be only a guess.
ValidityGuesses encode_forget_changes(Encoder *encoder, const Expr *loop);
// After a turn.
void encode_check_validity(Encoder *encoder, ValidityGuesses guesses);

// encode_guess.c: the invariants that a plain loop is likely to have.
typedef struct LoopGuesses LoopGuesses;
// On entry. `index` is null in a `while`.
LoopGuesses *encode_watch_loop(Encoder *encoder, const Expr *loop, Term *index);
// At the head, and after a turn.
void encode_assume_guesses(Encoder *encoder, LoopGuesses *guesses, Term *index);
void encode_check_guesses(Encoder *encoder, LoopGuesses *guesses, Term *index);

// encode_ending.c: termination.
// Whether a loop or a call here is the program's own, in a function that must end or in
// ghost code.
bool encode_must_end(const Encoder *encoder);
Terms encode_measures(Encoder *encoder, ExprVec clauses, Checks checks);
// The measure that a `while` loop's condition suggests. It may be empty.
Terms encode_implied_measures(Encoder *encoder, const Expr *loop);
Term *encode_falls(Encoder *encoder, Terms before, Terms after);
void encode_start_measures(Encoder *encoder);
void encode_check_recursion(Encoder *encoder, const Call *call);

// encode_call.c
// Opens the places of the `inout` arguments, and puts what they hold among `values`.
void encode_open_places(Encoder *encoder, ArgumentVec arguments, Place *places, Terms values,
                        Places *lent);
Term *encode_call(Encoder *encoder, const Expr *expr);
// Evaluates the arguments, and opens the `inout` ones. `places` gets an entry for each position.
Terms encode_arguments(Encoder *encoder, const Expr *expr, LogicTypes types, Place **places);
void encode_return_arguments(Encoder *encoder, const Expr *expr, const Place *places, Terms values,
                             Deeds deeds);
// The same for `body`, which runs while the place is lent to a pattern.
void encode_check_lent_field(Encoder *encoder, Expr *body, const Place *place);
// Asks that code with these deeds cannot see a field that is lent to it.
void encode_check_loan(Encoder *encoder, const Place *place, Deeds deeds);
Term *encode_invoke(Encoder *encoder, Call *call);
Term *encode_invoke_on(Encoder *encoder, Target target, Terms arguments, Span span);
// The callee's body, in place of the call.
Term *encode_inline(Encoder *encoder, Call *call);
// In its own `ensures`, the condition under which a call has the function's own arguments.
Term *encode_names_own_result(Encoder *encoder, const Call *call);
bool encode_is_known_by_body(Encoder *encoder, Target target);

// encode_contract.c: a call as its contract sees it.
// A frame in which to read a contract, with the callee's parameters bound to `arguments`.
Frame *encode_contract_frame(Encoder *encoder, Target contract, Terms arguments);
void encode_claim_requires(Encoder *encoder, const Call *call);
Term *encode_requires_term(Encoder *encoder, Target target, Terms arguments);
Term *encode_ensures_term(Encoder *encoder, Target target, Terms arguments, Term *result);
// What the call may do, given what its arguments can reach.
Deeds encode_deeds(Encoder *encoder, Target target);
// The `e` of a library function's one `ensures result == e`, or null.
Term *encode_stated_result(Encoder *encoder, const Call *call);
Term *encode_summary(Encoder *encoder, Call *call);

// encode_function_symbol.c: functions in the logic.
bool encode_is_logical(Encoder *encoder, Target target);
// For a hint: why a caller may know too little of the function.
const char *encode_note_on(Encoder *encoder, Target target);
Term *encode_application(Encoder *encoder, Target target, Terms arguments);
// The value of a call on literals, or null.
Term *encode_evaluate(Encoder *encoder, Call *call);
void encode_define_later(Encoder *encoder, Undefined undefined);
void encode_define_all(Encoding *encoding);

// encode_primitive.c: intrinsics, derived methods and `BigInt`. Null if the call is none of them.
Term *encode_primitive(Encoder *encoder, Call *call);

// encode_closure.c
// Also a named function as a value.
Term *encode_closure(Encoder *encoder, const Expr *expr, bool is_promise_action);
Term *encode_call_value(Encoder *encoder, const Expr *expr);

// encode_actor.c
Term *encode_spawn(Encoder *encoder, const Expr *expr);
Term *encode_send(Encoder *encoder, const Expr *expr);
// Whether a heap that the actor's invariants read differs from the one in `heaps`.
bool encode_changes_invariants(Encoder *encoder, const LogicType *actor, Terms heaps);
// Assumes what is known of the actor when a message arrives.
void encode_start_turn(Encoder *encoder, const Function *behaviour, LogicType *type, Term *self);

// encode_extern.c
Term *encode_extern_call(Encoder *encoder, const Expr *expr, LogicTypes types);

#endif
