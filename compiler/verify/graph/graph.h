// graph.h: who calls whom, and what a call may do.
//
// The program's functions are proved once for all types, so each has one vertex. The library's have
// one for each list of type arguments, since what they call back depends on those. A trait's method
// on an unknown type leads to every implementation.
#ifndef WITHY_VERIFY_GRAPH_GRAPH_H
#define WITHY_VERIFY_GRAPH_GRAPH_H
#include "verify/graph/target.h"

// Class objects, and the fields of the running actor.
typedef enum { HEAP_OBJECTS, HEAP_ACTOR, HEAP_COUNT } HeapKind;

enum {
  DOES_READ_OBJECTS = 1 << 0,
  DOES_READ_ACTOR = 1 << 1,
  DOES_WRITE_OBJECTS = 1 << 2,
  DOES_WRITE_ACTOR = 1 << 3,
  DOES_VARY = 1 << 4, // the same arguments and heap may give another result
  DOES_QUANTIFY_TYPE = 1 << 5,
  DOES_RUN_UNKNOWN = 1 << 6, // a function value, or an implementation that is yet to be written
  // These two are of the library alone. The program's own panics are obligations where they stand.
  DOES_PANIC = 1 << 7,
  DOES_PANIC_BY_TRAIT = 1 << 8, // in a method that a type argument supplies
  DOES_AWAIT = 1 << 9,          // so actions may run, and change objects that it was not given

  DOES_WRITE_ANYWHERE = 1 << 10, // and not only to the fields that some code names
  DOES_CALL_C = 1 << 11,
  DOES_GROW = 1 << 12,          // it may make an array that is longer than any it was given
  DOES_GROW_IN_LOGIC = 1 << 13, // its contracts or its ghost code may, where no memory runs out
  DOES_WRITE = DOES_WRITE_OBJECTS | DOES_WRITE_ACTOR,
  DOES_TOUCH_HEAP = DOES_READ_OBJECTS | DOES_READ_ACTOR | DOES_WRITE,
};
typedef uint32_t Deeds;

static inline Deeds graph_reads(HeapKind heap) { return DOES_READ_OBJECTS << heap; }
static inline Deeds graph_writes(HeapKind heap) { return DOES_WRITE_OBJECTS << heap; }
static inline HeapKind graph_heap_of(const TypeDecl *decl) {
  return decl->is_actor ? HEAP_ACTOR : HEAP_OBJECTS;
}

typedef struct {
  Vertex *to;
  bool is_supplied;   // a trait's method that a type argument supplies
  bool is_in_logic;   // the call stands in a contract or in ghost code
  bool is_in_witness; // it stands in a function value whose result type may be empty
} Edge;

// A field of a class or an actor that some code assigns or lends.
typedef struct {
  const TypeDecl *owner;
  uint32_t index;
  const Local *object; // the variable that holds the object throughout, or null
} FieldWrite;
typedef VEC(FieldWrite) FieldWrites;

struct Vertex {
  Target target;
  VEC(Edge) edges;
  Deeds deeds;
  FieldWrites writes; // its own
  bool has_loop;
  bool calls_witness; // it calls a function value whose result type may be empty
  bool is_recursive;
  bool is_in_logic;    // a contract or ghost code can reach it, so it must end
  const Vertex *cycle; // the same for all that can reach each other
  // What the proofs so far leave open, of it or of anything that it calls.
  bool may_not_end, may_fail;
  bool needs_limits;            // it is not proved for values that no run could hold
  bool may_make_up_items;       // the items of what it gives are not proved to be within the limits
  uint32_t order, lowest_order; // while cycles are being found
};
typedef VEC(Vertex *) Vertices;

typedef struct {
  Logic *logic;
  Table by_key;
  Vertices unsurveyed;
  Vertices settled; // callees before their callers, and each cycle together
  uint32_t visit_count;
  bool logic_calls_witness; // some vertex in the logic does
  bool logic_grows;         // a contract, an invariant or ghost code may make a longer array
  bool closures_use_actor;  // some closure that is no promise's action uses an actor's fields
  bool c_may_call_back;     // the program has an export, or an extern that takes a callback
  Table reached_from;       // Vertex -> the set that it reaches
  Table field_writes;       // by Vertex
  Table invariant_helpers;  // the set that some invariant reaches
  Table overridden_fields;  // the set of actors' fields that some `spawn` gives
} Graph;

Graph *graph_build(Logic *logic);
Vertex *graph_vertex(Graph *graph, Target target);
Vertex *graph_function(Graph *graph, const Function *function);
// What evaluating `expr` may do.
Deeds graph_expr_deeds(Graph *graph, const Expr *expr, LogicTypes types);
// The same, without the fields that it reads and writes itself.
Deeds graph_call_deeds(Graph *graph, const Expr *expr, LogicTypes types);
Deeds graph_deeds_of_unknown_code(const Graph *graph);
// Whether an invariant of the type calls the function, which therefore cannot assume it.
bool graph_serves_invariant(Graph *graph, const Function *function, const TypeDecl *decl);
// Whether the proof of `user` may use what is proved of `used`, with no circle in the argument.
bool graph_may_rely_on(Graph *graph, const Vertex *user, const Vertex *used);
// Whether the program's function values of this type must return. A proof that calls one learns
// that its result type has a value, and a call in a contract does not run.
bool graph_needs_result_of(const Graph *graph, const LogicType *function);
// Passes `may_not_end`, `may_fail` and `needs_limits` on to callers.
void graph_spread_doubt(Graph *graph);

// writes.c
// All that a call may assign, or null if that is unknown or too much.
const FieldWrites *graph_field_writes(Graph *graph, const Vertex *vertex);

// survey.c
// Adds the edges and the own deeds of a vertex.
void graph_survey(Graph *graph, Vertex *vertex);
void graph_survey_expr(Graph *graph, Vertex *vertex, const Expr *expr, bool counts_fields);
// Whether its result or an `inout` parameter holds an array.
bool graph_gives_array(Logic *logic, Target target);
// For survey.c: the vertex, which may not have been surveyed yet.
Vertex *graph_need(Graph *graph, Target target);

// syntax.c: what the text of the code shows.
bool graph_is_ghost_statement(const Expr *expr);
bool graph_is_promise_method(const Function *function);
// Whether the library function never panics itself where its `requires` holds.
bool graph_is_total(const Function *function);
bool graph_has_loop(const Expr *expr);
// Whether the function may change the length of this `inout` parameter, or assign it whole.
bool graph_may_resize(Arena *arena, const Function *function, uint32_t position);
// Fills `closures_use_actor` and `overridden_fields`.
void graph_scan_actors(Graph *graph);
bool graph_lets_c_call_back(const Program *program);

#endif
