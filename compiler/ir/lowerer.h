// lowerer.h: what the parts of lowering share.
//
// SSA form is built on the way. A mutable variable is a run of slots, each holding the value that
// one of its leaves has now, and a join gives a block parameter to each slot on which paths differ.
// After an expression that does not finish the builder has no block; every value is then zero.
//
// A function takes the leaves of its parameters and then the site of its call, which is whom a
// broken `requires` or a panic in the library blames. It returns its result and then its `inout`
// parameters. An `inout` array comes with one more leaf, which says whether it is a window.
#ifndef WITHY_IR_LOWERER_H
#define WITHY_IR_LOWERER_H
#include "base/diag.h"
#include "base/invariant.h"
#include "check/types.h"
#include "ir/build.h"
#include "ir/lower.h"
#include "ir/mono.h"

typedef struct Dispatcher Dispatcher;
typedef struct ObjectType ObjectType;
typedef struct Cleanup Cleanup;
typedef struct Loan Loan;
typedef struct Remains Remains;
typedef struct Send Send;
typedef struct SpawnedActor SpawnedActor;

typedef struct {
  const Function *function; // with no body, a trait's method that is to be derived
  MonoTypes type_arguments;
  IrFunction *target;
  bool is_for_proved_calls;
} Instance;

typedef struct {
  Arena *arena;
  Diags *diags;
  IrProgram *ir;
  Mono mono;
  LowerOptions options;
  Table instances;
  VEC(Instance) pending;
  Table dispatchers, function_values, box_layouts, object_types;
  VEC(Dispatcher *) method_dispatchers;
  Table selectors, known_sends, known_actors, tag_converters;
  Table callbacks;
  VEC(Send *) sends;
  VEC(SpawnedActor *) actors;
  bool leaves_actions; // the runtime may be handed a closure, to run as a later turn
} Lowering;

typedef struct {
  IrValues leaves; // of an immutable local
  bool is_mutable;
  uint32_t first_slot, slot_count;
  IrValue *is_window;   // of an `inout` array parameter, else null
  IrLayout *elements;   // of the same
  bool is_unavailable;  // a ghost, or the operand of an `old`, that cannot be evaluated
  IrVariable *variable; // null unless a debugger is to show it
} Binding;

typedef struct {
  IrBlock *from;
  IrValues values; // the slots, then the result
} Arrival;

typedef struct {
  uint32_t slot_count;
  VEC(Arrival) arrivals;
} Join;

// Where a `return`, `break` or `continue` goes, and the cleanups that stay pending there.
typedef struct {
  Join join;
  const Cleanup *cleanups;
} Exit;

struct Cleanup {
  const Cleanup *outer;
  const Expr *deferred; // or else a place whose parts are lent to a pattern
  Loan *loan;
  const Remains *remains;
};

typedef struct {
  Lowering *lowering;
  Arena *arena;
  IrProgram *ir;
  Mono *mono;
  IrBuilder builder;
  const Function *function; // as written; null in derived code
  const Function *contract; // the trait's method, while its contract is lowered
  MonoTypes type_arguments;
  bool is_std;
  IrValue *caller_blame;
  IrValues slots;
  Table bindings; // by Local, and in a fork's branch also by the Expr of a lent place
  const Cleanup *cleanups;
  Exit *on_return, *on_break, *on_continue;
  MonoType *result_type;
  bool keeps_requires; // in a verified build
  bool in_contract;
  bool in_old;
  Table olds; // by Local its value on entry, and by Expr a part of an `old` that was evaluated then
  const Expr *moving_read;   // in `place = f(place)`, the second `place`
  Loan *moved;               // what that read has opened
  const IrVariable *visible; // in a debug build, the innermost variable in sight
} Lowerer;

typedef struct {
  MonoType *type;
  bool is_inout;
} SignatureParameter;

typedef struct {
  VEC(SignatureParameter) parameters;
  MonoType *result;
} Signature;

// What a table knows an instantiation by.
typedef struct {
  const void *bytes;
  size_t size;
} Key;

// The tags of the prelude's enums.
enum { OPTION_NONE, OPTION_SOME };
enum { RESULT_OK, RESULT_ERR };
enum { ORDER_LESS, ORDER_EQUAL, ORDER_GREATER };

static inline bool lower_is_live(const Lowerer *lowerer) { return lowerer->builder.block; }

// Whether the program has the function's own text, and the compiler does not derive it.
static inline bool lower_is_written(const Function *function) {
  return function->body || function->kind == FUNCTION_EXTERN;
}

// lower_scope.c: variables, joins and cleanups.
Lowerer lower_begin(Lowering *lowering, IrFunction *target, MonoTypes type_arguments);
// For a closure or a fork's branch inside `outer`.
Lowerer lower_begin_inside(const Lowerer *outer, IrFunction *target);
MonoType *lower_type(Lowerer *lowerer, const Type *type);
uint32_t lower_leaf_count(Lowerer *lowerer, MonoType *type);
IrValues lower_zeros(Lowerer *lowerer, MonoType *type);
IrValues lower_one(Lowerer *lowerer, IrValue *value);
IrValue *lower_int(Lowerer *lowerer, int64_t integer);
IrValue *lower_bool(Lowerer *lowerer, bool truth);
// Takes the next `count` values off the front of `values`.
IrValues lower_shift(IrValues *values, uint32_t count);
void lower_move_to(Lowerer *lowerer, Span span);
IrValue *lower_blame(Lowerer *lowerer);
void lower_check(Lowerer *lowerer, IrValue *holds, const char *message);
// Whether a verified build may leave out this kind of check at the present site.
bool lower_is_proved(const Lowerer *lowerer, CheckKind kind);
Binding *lower_bind_slots(Lowerer *lowerer, const void *key, IrValues leaves);
Binding *lower_bind(Lowerer *lowerer, const Local *local, IrValues leaves);
void lower_bind_unavailable(Lowerer *lowerer, const void *key);
Binding *lower_binding(const Lowerer *lowerer, const void *key);
// The leaves as they are. Only lower_read_binding gives a value that may be kept.
IrValues lower_binding_leaves(Lowerer *lowerer, const Binding *binding);
IrValues lower_read_binding(Lowerer *lowerer, const Binding *binding);
Join lower_join(const Lowerer *lowerer);
void lower_arrive(Lowerer *lowerer, Join *join, IrValues result);
// Goes on where `holds` is true, and arrives at `otherwise` where it is not.
void lower_require(Lowerer *lowerer, IrValue *holds, Join *otherwise);
IrValues lower_finish_join(Lowerer *lowerer, Join *join);
// Starts a block that later jumps may come back to, with parameters for all the slots.
IrBlock *lower_loop_head(Lowerer *lowerer);
void lower_loop_back(Lowerer *lowerer, IrBlock *head);
void lower_run_cleanups(Lowerer *lowerer, const Cleanup *until);
void lower_leave(Lowerer *lowerer, Exit *exit, IrValues result);

// lower_debug.c: all of these do nothing outside the program's own code in a debug build.
void lower_step(Lowerer *lowerer, const Expr *expr);
void lower_step_at(Lowerer *lowerer, Span span);
// Brings a local into sight. Null if it is not shown.
IrVariable *lower_show_local(Lowerer *lowerer, const Local *local, IrValues leaves);
// For slots of `binding` that have just changed.
void lower_show_slots(Lowerer *lowerer, const Binding *binding, uint32_t first, uint32_t count);

// lower_value.c: builds values and takes them apart.
IrValues lower_string(Lowerer *lowerer, const char *bytes, size_t length);
IrValue *lower_tag(Lowerer *lowerer, MonoType *type, IrValues value);
// A block for each variant, of which there is at least one.
IrBlock **lower_switch_on_variant(Lowerer *lowerer, MonoType *type, IrValues value);
IrValues lower_pack(Lowerer *lowerer, MonoType *type, uint32_t variant, IrValues payload);
IrValues lower_unpack(Lowerer *lowerer, MonoType *type, uint32_t variant, IrValues value);
IrValues lower_payload_field(const Payload *payload, IrValues leaves, uint32_t field);
IrValues lower_field(Lowerer *lowerer, MonoType *type, IrValues value, uint32_t field);
void lower_check_unlent(Lowerer *lowerer, MonoType *type, IrValue *object, uint32_t field);
IrValues lower_array(Lowerer *lowerer, MonoType *element, IrValues leaves, uint32_t length);
// With no bounds check.
IrValues lower_element(Lowerer *lowerer, MonoType *element, IrValues array, IrValue *index);
// False if a proof has made the check needless.
bool lower_check_index(Lowerer *lowerer, IrValue *index, IrValue *length);
IrValues lower_checked_element(Lowerer *lowerer, MonoType *element, IrValues array, IrValue *index);
void lower_check_slice(Lowerer *lowerer, IrValue *low, IrValue *high, IrValue *length);
IrValue *lower_element_offset(Lowerer *lowerer, const IrLayout *elements, IrValue *offset,
                              IrValue *index);
IrValues lower_view(Lowerer *lowerer, IrLayout *elements, IrValues array, IrValue *is_window);
IrValues lower_slice(Lowerer *lowerer, MonoType *element, IrValues array, IrValue *low,
                     IrValue *high);
// Unshares `array`, whose leaves it updates, and returns the address to write to.
IrValue *lower_unshare(Lowerer *lowerer, IrLayout *elements, IrValue **array);
// The methods of the prelude's `Slotted`, which a collection has if it is indexed in place.
typedef enum { SLOT_OF, SLOT_FIND, SLOT_STORE } SlotMethod;
bool lower_is_slotted(Lowerer *lowerer, const MonoType *type);
const Function *lower_slot_method(Lowerer *lowerer, SlotMethod method);
uint32_t lower_stored_field(const MonoType *slotted);
// The slot of a key. A missing key gives -1 if it `may_be_missing`, and otherwise panics.
IrValue *lower_search_slot(Lowerer *lowerer, MonoTypes trait_arguments, IrValues slotted,
                           IrValues key, bool may_be_missing);

// lower_expr.c
IrValues lower_expr(Lowerer *lowerer, const Expr *expr);
// The value, if `type` has any leaves; an expression may also stand where `()` is wanted.
IrValues lower_as(Lowerer *lowerer, const Expr *expr, MonoType *type);
IrValues lower_read_local(Lowerer *lowerer, const Local *local);
IrValue *lower_scalar(Lowerer *lowerer, const Expr *expr);
// Null for an absent bound. An inclusive one becomes the index after it.
IrValue *lower_bound(Lowerer *lowerer, const Expr *bound, bool is_inclusive);

// lower_arithmetic.c
IrValue *lower_arithmetic(Lowerer *lowerer, Operator op, IrValue *left, IrValue *right);
IrValue *lower_compare_scalars(Lowerer *lowerer, Operator op, IrValue *left, IrValue *right);
IrValue *lower_compare(Lowerer *lowerer, Operator op, MonoType *type, IrValues left,
                       IrValues right);
IrValue *lower_convert(Lowerer *lowerer, IrValue *value, MonoType *to);
IrValues lower_operation(Lowerer *lowerer, const Expr *expr);

// lower_comparison.c
typedef struct {
  MonoType *type; // null for integers of 128 bits
  IrValues left, right;
} Sides;
bool lower_is_comparison(const Expr *expr);
Sides lower_sides(Lowerer *lowerer, const Expr *comparison);
IrValue *lower_compare_sides(Lowerer *lowerer, Operator op, Sides sides);
// Adds a line for each to a string.
IrValues lower_append_sides(Lowerer *lowerer, IrValues message, Sides sides);

// lower_control.c
// Goes on where `condition` is true, and arrives at `otherwise` where it is not.
void lower_condition(Lowerer *lowerer, const Expr *condition, Join *otherwise);
IrValues lower_logic(Lowerer *lowerer, const Expr *expr);
IrValues lower_block(Lowerer *lowerer, const Expr *expr);
IrValues lower_if(Lowerer *lowerer, const Expr *expr);
void lower_while(Lowerer *lowerer, const Expr *expr);
void lower_for_range(Lowerer *lowerer, const Expr *expr);
void lower_for_inout(Lowerer *lowerer, const Expr *expr);
IrValues lower_quantifier(Lowerer *lowerer, const Expr *expr);

// lower_lending.c
void lower_return_parts(Lowerer *lowerer, const Cleanup *cleanup);

// lower_match.c
IrValues lower_match(Lowerer *lowerer, const Expr *expr);
// Binds the pattern's locals, or arrives at `otherwise`, which is null if it cannot fail.
void lower_pattern(Lowerer *lowerer, const Pattern *pattern, MonoType *type, IrValues value,
                   Join *otherwise);
LocalVec lower_pattern_locals(Lowerer *lowerer, const Pattern *pattern);

// lower_call.c
const Impl *lower_find_impl(const MonoType *type, const TypeDecl *trait);
Signature lower_signature(Lowering *lowering, const Function *function, MonoTypes type_arguments);
Signature lower_function_type_signature(Lowering *lowering, const MonoType *type);
void lower_declare(Lowering *lowering, IrFunction *target, Signature signature);
Key lower_key(Lowering *lowering, const void *subject, MonoTypes types);
// `Self`, then the arguments with which it implements `trait`.
MonoTypes lower_trait_arguments(Lowerer *lowerer, MonoType *self, const TypeDecl *trait);
IrFunction *lower_instance(Lowering *lowering, const Function *function, MonoTypes type_arguments);
// The same, but in a verified build it takes its `requires` for granted.
IrFunction *lower_proved_instance(Lowering *lowering, const Function *function,
                                  MonoTypes type_arguments);
// What `Self` has in place of a trait's method or constant, with its type arguments; else null.
const Function *lower_override(Lowerer *lowerer, const Function *member, MonoTypes *type_arguments);
// The method that a type itself has for one of a trait's, or null.
const Function *lower_own_method(const MonoType *type, const TypeDecl *trait, uint32_t index);
// Calls any function, intrinsic or trait method. Returns its result, then its `inout` arguments.
IrValues lower_invoke(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                      IrValues arguments);
// The same for a direct call at the present site, without the callee's checks that are proved of
// it.
IrValues lower_invoke_directly(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                               IrValues arguments);
IrValues lower_invoke_prelude(Lowerer *lowerer, const char *name, MonoTypes type_arguments,
                              IrValues first, IrValues second);
// The first method of a trait of the prelude.
IrValues lower_invoke_trait(Lowerer *lowerer, const char *trait, MonoTypes type_arguments,
                            IrValues first, IrValues second);
IrValues lower_call_with_blame(Lowerer *lowerer, IrFunction *callee, IrValues arguments);
IrValues lower_call(Lowerer *lowerer, const Expr *expr);
// A statement. A `then` whose result is dropped makes no promise.
void lower_dropped(Lowerer *lowerer, const Expr *expr);
// After the only use of a promise. One that came straight from a send need wait for no collection.
void lower_end_reply(Lowerer *lowerer, const Expr *source, IrValues promise);
IrValues lower_construct(Lowerer *lowerer, const Expr *expr);
// The leaves that a send, or a construction or a spawn, is given, with the defaults filled in.
IrValues lower_arguments(Lowerer *lowerer, const Expr *expr, MonoTypes type_arguments);
IrValues lower_fields(Lowerer *lowerer, const Expr *expr, MonoType *type);

// lower_actor.c
// A function that only the runtime or C calls. Its panics blame `span`.
Lowerer lower_begin_handler(Lowering *lowering, const char *name, Span span);
IrValues lower_send(Lowerer *lowerer, const Expr *expr);
IrValues lower_spawn(Lowerer *lowerer, const Expr *expr);
// Gives each actor that is spawned an entry for each message that can reach it. True if it added
// any.
bool lower_complete_actors(Lowering *lowering);

// lower.c
// Binds the next parameter, whose leaves it takes off the front of `incoming`.
Binding *lower_bind_parameter(Lowerer *lowerer, const Local *local, IrValues *incoming);
// If an `inout` parameter is an array, takes its flag off the front of `incoming`.
void lower_bind_window(Lowerer *lowerer, Binding *binding, MonoType *type, IrValues *incoming);
// Lowers `body` with somewhere for `return` to go, and gives the result of all its exits.
IrValues lower_body(Lowerer *lowerer, const Expr *body, MonoType *result_type);
void lower_return(Lowerer *lowerer, IrValues result, LocalVec parameters);

// lower_dynamic.c: closures and trait objects.
IrValues lower_read_captures(Lowerer *lowerer, LocalVec locals);
void lower_bind_captures(Lowerer *inner, const Lowerer *outer, LocalVec locals, IrValues *incoming);
IrValues lower_closure(Lowerer *lowerer, const Expr *expr);
IrValues lower_function_value(Lowerer *lowerer, const Expr *expr);
IrFunction *lower_closure_dispatcher(Lowering *lowering, MonoType *type);
IrValues lower_to_object(Lowerer *lowerer, MonoType *from, MonoType *to, IrValues value);
IrLayout *lower_box_layout(Lowering *lowering, MonoType *type);
// Whether a call on a trait type reaches the held type's method, and not the trait's default.
bool lower_is_dispatched(const Function *method);
IrFunction *lower_method_dispatcher(Lowering *lowering, const Function *method,
                                    MonoTypes type_arguments);
// Gives each method's dispatcher a case for each type that it can meet. True if it added any.
bool lower_complete_dispatchers(Lowering *lowering);

// lower_fork.c
IrValues lower_fork(Lowerer *lowerer, const Expr *expr);

// lower_intrinsic.c
// Comes before a call that may act outside the process. A replay, whose inputs nobody chose, ends.
void lower_leave_process(Lowerer *lowerer);
IrValues lower_intrinsic(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                         IrValues arguments);
IrValues lower_native(Lowerer *lowerer, const Function *function, MonoTypes type_arguments,
                      IrValues arguments);

// lower_derive.c: the methods that a type has without writing them.
IrValues lower_built_in_method(Lowerer *lowerer, const Function *method, MonoTypes type_arguments,
                               IrValues arguments);
IrValues lower_append_shown(Lowerer *lowerer, MonoType *type, IrValues out, IrValues value);
void lower_derived_body(Lowering *lowering, Instance instance);

// lower_evaluable.c
// Whether this build checks a contract that is written here.
bool lower_checks_contract(const Lowerer *lowerer, Span span);
bool lower_can_evaluate(Lowerer *lowerer, const Expr *expr);

// lower_contract.c
// Panics unless each clause holds. The panic names the clause, or `blame` if that is not null.
void lower_clauses(Lowerer *lowerer, ExprVec clauses, const char *keyword, IrValue *blame);
void lower_assertion(Lowerer *lowerer, const Expr *expr);
void lower_function_entry(Lowerer *lowerer);
void lower_function_exit(Lowerer *lowerer, IrValues result);
void lower_type_invariants(Lowerer *lowerer, MonoType *type, IrValues value);
// In a replay, checks the invariant of the variable that `use` names, if it is due there.
void lower_replay_use(Lowerer *lowerer, const Expr *use);
// The integer measures of a loop's `decreases`, or none if they are not checked.
IrValues lower_measures(Lowerer *lowerer, ExprVec measures);
void lower_check_decrease(Lowerer *lowerer, ExprVec measures, IrValues before);

// lower_old.c
// The values from the function's entry that a closure needs.
typedef struct {
  VEC(const void *) keys;
  IrValues leaves;
} OldCaptures;
// On entry, records what each `old` in the function's contract and body will need.
void lower_prepare_olds(Lowerer *lowerer, const Function *contract);
IrValues lower_old(Lowerer *lowerer, const Expr *expr);
OldCaptures lower_capture_olds(const Lowerer *lowerer, const Expr *closure);
void lower_bind_olds(Lowerer *inner, const Lowerer *outer, OldCaptures olds, IrValues *incoming);

// lower_exact.c: a contract's integer arithmetic, which does not overflow.
bool lower_is_exact(Lowerer *lowerer, const Expr *expr);
Sides lower_exact_sides(Lowerer *lowerer, const Expr *comparison);
IrValue *lower_exact_as(Lowerer *lowerer, const Expr *expr, MonoType *type);
// In 128 bits, which is a panic if they do not suffice.
IrValue *lower_exact_wide(Lowerer *lowerer, const Expr *expr);
// The high half as an `Int`, and the low one as a `U64`.
IrValues lower_exact_halves(Lowerer *lowerer, IrValue *wide);

#endif
