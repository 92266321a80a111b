// body.h: the state of checking one function's body, one constant or one field's default.
//
// A single walk over the syntax builds the typed tree. The type that the context wants flows down,
// and what it does not settle is left to variables. A node whose form depends on a type that may
// still be open, such as `a + b`, is completed once inference has finished.
#ifndef WITHY_CHECK_BODY_BODY_H
#define WITHY_CHECK_BODY_BODY_H
#include "check/infer.h"
#include "check/types.h"

// What a name means in a block: a local, or else a nested function or constant.
typedef struct NameBinding {
  const char *name;
  Local *local;
  Function *item;
  struct NameBinding *hidden; // the earlier meaning, or null
} NameBinding;

// Where `return` and `break` lead from here.
typedef struct {
  Type *result;       // null where there is no function to leave
  bool *loop_has_end; // set by a `break`; null outside a loop
  bool is_closure;
} Targets;

typedef void Completer(Body *body, void *node);
typedef struct {
  Completer *complete;
  void *node;
} Completion;

struct Body {
  Checker *checker;
  Arena *arena;
  Diags *diags;
  const KnownDecls *known;
  Inference inference;
  TypeScope scope;
  Function *function;          // null in a field's default
  Table bindings;              // name -> NameBinding
  VEC(NameBinding *) in_scope; // oldest first
  Table plain_functions;       // the set of `let`s that are bound to a closure or a named function
  Targets targets;
  bool is_in_contract; // so `old` has a meaning, and `==` needs no bound
  ExprVec exprs;       // every node that was made
  TypeVec others;      // the types of locals, patterns and type arguments
  VEC(Completion) completions;
  uint32_t earlier_errors;
};

Body *body_start(Checker *checker, TypeScope scope, BoundVec assumptions, Function *function);
// Decides every type, and completes the nodes that waited for that. False if there were errors.
bool body_finish(Body *body, Span span);
void body_complete_later(Body *body, Completer *complete, void *node);

// Scopes. A mark is the number of bindings before the scope was opened.
static inline uint32_t body_open_scope(const Body *body) { return body->in_scope.count; }
void body_close_scope(Body *body, uint32_t mark);
void body_bind_local(Body *body, Local *local);
void body_bind_item(Body *body, Function *item);

// Types
Type *body_fresh(Body *body);
Type *body_scalar(const Body *body, ScalarKind scalar);
Type *body_string(const Body *body);
// What is known of `type` so far. Null gives null.
Type *body_current(Body *body, Type *type);
// The type of `expr`, which is needed now. If nothing has decided it, that is an error.
Type *body_known_type(Body *body, Expr *expr);
// The arguments of `wanted` if it is an instance of `decl`, and otherwise new variables.
Type *body_instance_like(Body *body, TypeDecl *decl, Type *wanted);
// Also demands what the declarations within it ask of their arguments.
Type *body_read_type(Body *body, const AstType *written);
void body_require_needs(Body *body, Type *type, Span span);
void body_require(Body *body, Type *subject, Type *trait, Span span, const char *needed_by);
// The same, with the trait's arguments inferred. It gives the trait with those.
Type *body_require_trait(Body *body, Type *subject, TypeDecl *trait, Span span,
                         const char *needed_by);
void body_require_all(Body *body, BoundVec bounds, TypeVec arguments, Span span,
                      const char *needed_by);

#endif
