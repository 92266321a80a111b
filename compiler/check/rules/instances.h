// instances.h: the graph of all the code that a program can run, with one vertex for each piece of
// code at each list of type arguments. Purity, sendability and constants are judged on it, so a
// generic function is as pure as what it is used with.
//
// A call through a function value has no edge. A branch takes only sendable values from outside, so
// every impure closure that it can call is one that it made itself, and it is enough to know
// whether it makes one and whether it calls any. A call through a trait type has an edge to the
// method of every type that is converted to that trait type anywhere.
#ifndef WITHY_CHECK_RULES_INSTANCES_H
#define WITHY_CHECK_RULES_INSTANCES_H
#include "check/rules/concrete.h"
#include "check/rules/context.h"

typedef enum {
  INSTANCE_FUNCTION,   // a function or a constant
  INSTANCE_DERIVED,    // a trait's method that the compiler writes from a type's fields
  INSTANCE_DISPATCHER, // a trait's method, called on a trait type
  INSTANCE_DEFAULT,    // the default value of a parameter or a field
  INSTANCE_CALLABLE,   // a closure, or a function used as a value; a link to it only makes it
  INSTANCE_PURE_VALUE, // the same, where it is used as a `pure fn`
  INSTANCE_BRANCH,     // of a fork
  INSTANCE_CONTRACT,   // a clause, an invariant or ghost code
  INSTANCE_RECOVER,    // the block of a `recover`
  INSTANCE_MESSAGE,    // no code: one send, `spawn` or `await`
  INSTANCE_CONTENTS,   // no code: all that a value of its one type argument holds
} InstanceKind;

typedef enum {
  EFFECT_INPUT_OUTPUT,
  EFFECT_MAKES_OBJECT,
  EFFECT_CHANGES_OBJECT,
  EFFECT_AWAITS,
  EFFECT_KEEPS_CLOSURE, // hands one to the runtime, to be run later
  EFFECT_TIES_TO_HEAP,  // makes a weak reference, or an entry of a weak map
  EFFECT_RUNS_ACTIONS,  // those that were left for later, which may reach any object
  // It makes a function value that has the effect above, in the same order.
  EFFECT_LATENT_INPUT_OUTPUT,
  EFFECT_LATENT_MAKES_OBJECT,
  EFFECT_LATENT_CHANGES_OBJECT,
  EFFECT_LATENT_AWAITS,
  EFFECT_LATENT_KEEPS_CLOSURE,
  EFFECT_LATENT_TIES_TO_HEAP,
  EFFECT_LATENT_RUNS_ACTIONS,
  EFFECT_CALLS_VALUE,
  EFFECT_UNSENDABLE, // of contents
  EFFECT_COUNT,
} Effect;

typedef struct Instance Instance;
typedef VEC(Instance *) InstanceVec;

typedef struct {
  Instance *from, *to;
  Span span;
} Link;

// Where an effect comes from: a link and the effect at its far end, or else the instance itself.
typedef struct {
  const Link *link;
  Effect effect;
} Cause;

// Something that an instance takes from the function around it.
typedef struct {
  const Local *local;
  const Expr *place; // if only this part of the local is taken; else null
  Instance *contents;
} Capture;

struct Instance {
  InstanceKind kind;
  uint32_t id;              // its position in `Instances.all`
  const Function *function; // function, derived, dispatcher
  Expr *expr;               // the other kinds of code
  TypeVec type_arguments;
  const Link *origin; // what first needed it; null for a root
  VEC(const Link *) links, backlinks;
  VEC(Capture) captures; // pure value, branch, contract
  InstanceVec signature; // the contents of a constant, or of a pure value's result and parameters
  Instance *given_up;    // the contents of the default of an actor's field; else null
  uint32_t effects;      // a bit for each
  Cause causes[EFFECT_COUNT];
  uint32_t deepest, growths; // of the type arguments along the origins, and how often that rose
};

// A method of a trait that a function stands in for.
typedef struct Duty {
  const Impl *impl;
  const Function *method;
  const struct Duty *next;
} Duty;

typedef struct {
  Rules *rules;
  Arena *arena;
  Concretes concretes;
  InstanceVec all, unsurveyed;
  Table by_key;
  Table objects;     // trait type -> what dispatch.c knows of it
  Table duties;      // Function -> Duty
  Table definitions; // Local -> the closure or function that a `let` binds it to
  Table cut_sites;   // the set of spans at which instances were found to grow without end
  Table reported;    // the set of spans that have an error
  bool is_overfull;
  const TypeDecl *eq, *ord, *hash, *show, *render, *send, *map, *index, *index_mut;
} Instances;

typedef struct {
  InstanceKind kind;
  const Function *function;
  Expr *expr;
  TypeVec type_arguments; // concrete
} InstanceKey;

// instances.c
Instances *instances_find(Rules *rules);
// Gives the instance at `key`, which is made if it is new. Null if a limit was passed.
Instance *instances_need(Instances *instances, Instance *from, InstanceKey key, Span span);
// The same, and `from` takes on its effects.
Instance *instances_link(Instances *instances, Instance *from, InstanceKey key, Span span);
// Starts an error at `span` of `instance`, or, if that is in the library, at the program's call.
// Null if there is one at that place already.
Diag *instances_error(Instances *instances, DiagCode code, const Instance *instance, Span span,
                      const char *message);
// Whether this is a type's own `eq`, `cmp`, `hash` or `to_string`.
bool instances_replaces_derived(const Instances *instances, const Function *function);
// Whether it belongs to the library's `Weak` or `WeakMap`.
bool instances_is_weak(const Instances *instances, const Function *function);
// The name that a call of it shows: the type's, where the program wrote `T(x)` or an index.
const char *instances_written_name(const Instances *instances, const Function *function);
// Whether it is a behaviour or a method of an actor, which runs only in that actor's turns.
bool instances_is_turn(const Instance *instance);

// survey.c: finds the links, the captures and the own effects of an instance that has a body.
void survey_code(Instances *instances, Instance *instance);
// The closure or function that a callable or a pure value stands for.
Expr *survey_definition(const Instances *instances, Expr *value);
// The first place in `expr` that names `local`.
Expr *survey_find_use(Expr *expr, const Local *local);

// dispatch.c: finds the code that a call runs. The type arguments are concrete.
void dispatch_call(Instances *instances, Instance *from, const Function *function,
                   TypeVec type_arguments, Span span);
// Calls the first method of a trait that the compiler knows.
void dispatch_trait(Instances *instances, Instance *from, const TypeDecl *trait, Type *self,
                    Span span);
void dispatch_convert(Instances *instances, Instance *from, Type *held, Type *object_type,
                      Span span);
void dispatch_survey_derived(Instances *instances, Instance *derived);
void dispatch_survey_dispatcher(Instances *instances, Instance *dispatcher);
// The flat list of `trait` for this `Self`. Empty if the two are unrelated.
TypeVec dispatch_trait_list(Instances *instances, Type *self, const TypeDecl *trait);

// sendable.c
Instance *sendable_contents(Instances *instances, Instance *from, Type *type, Span span);
void sendable_survey(Instances *instances, Instance *contents);
// A sentence that names the part of an unsendable type that makes it so.
const char *sendable_explain(const Instances *instances, const Instance *contents);

// effects.c
static inline void effects_add(Instance *instance, Effect effect) {
  instance->effects |= 1U << effect;
}
static inline bool effects_has(const Instance *instance, Effect effect) {
  return instance && (instance->effects >> effect & 1U);
}
static inline Effect effects_latent(Effect effect) {
  return (Effect)(effect + (EFFECT_LATENT_INPUT_OUTPUT - EFFECT_INPUT_OUTPUT));
}
// Whether the instance has the effect, and code that links to it gets it too, in some form.
bool effects_passes_on(const Instances *instances, Instance *instance, Effect effect);
// Passes every effect on to all that link to it.
void effects_spread(Instances *instances);
// Whether running the instance can have the effect, itself or through a value that it makes.
bool effects_may_have(const Instance *instance, Effect effect);

// The rules
void constants_check(Instances *instances);
void sendable_check(Instances *instances);
void purity_check(Instances *instances);
void turns_check(Instances *instances);
void foreign_calls_check_layouts(Instances *instances);
// Fills the program's `action_points`.
void turns_find_action_points(const Instances *instances);

#endif
