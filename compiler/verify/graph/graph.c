#include "verify/graph/graph.h"
#include "base/text.h"

// Library code that is given ever larger types would have no end of vertices.
enum { LARGEST_TYPE = 200 };

static bool has_huge_type(Target target) {
  VEC_EACH (i, target.types) {
    if (target.types.items[i]->size > LARGEST_TYPE) return true;
  }
  return false;
}

Vertex *graph_need(Graph *graph, Target target) {
  Logic *logic = graph->logic;
  if (target.kind == TARGET_BUILT_IN && has_huge_type(target)) target.kind = TARGET_ABSTRACT;
  if (target.kind == TARGET_ABSTRACT || !target_is_library(target.function) ||
      has_huge_type(target)) {
    target.types = logic_type_parameters(logic, target.function);
  }
  Text key = {.arena = logic->arena};
  text_append(&key, (const char *)&target.kind, sizeof target.kind);
  text_append(&key, (const char *)&target.function, sizeof(void *));
  VEC_EACH (i, target.types)
    text_append(&key, (const char *)&target.types.items[i]->unmarked, sizeof(void *));
  Vertex *vertex = table_get(&graph->by_key, key.bytes, key.length);
  if (vertex) return vertex;
  vertex = ARENA_NEW(logic->arena, Vertex);
  vertex->target = (Target){target.kind, target.function, {0}};
  VEC_EACH (i, target.types)
    VEC_PUSH(logic->arena, &vertex->target.types, target.types.items[i]->unmarked);
  table_put(logic->arena, &graph->by_key, key.bytes, key.length, vertex);
  VEC_PUSH(logic->arena, &graph->unsurveyed, vertex);
  return vertex;
}

static void survey_all(Graph *graph) {
  while (graph->unsurveyed.count > 0)
    graph_survey(graph, graph->unsurveyed.items[--graph->unsurveyed.count]);
}

Deeds graph_deeds_of_unknown_code(const Graph *graph) {
  Deeds deeds = DOES_RUN_UNKNOWN | DOES_READ_OBJECTS | DOES_WRITE_OBJECTS | DOES_WRITE_ANYWHERE;
  return graph->closures_use_actor ? deeds | DOES_TOUCH_HEAP : deeds;
}

// A generic body is proved for implementations that are yet to be written, too. The checker keeps
// them pure only where a contract uses them, or where they replace a derived method.
static Deeds deeds_of_other_implementations(const Graph *graph, const Vertex *vertex) {
  const Function *method = vertex->target.function;
  if (vertex->target.kind != TARGET_ABSTRACT || method->kind != FUNCTION_PLAIN) return 0;
  if (vertex->is_in_logic || target_is_derivable(method)) return DOES_READ_OBJECTS;
  return graph_deeds_of_unknown_code(graph);
}

static Deeds deeds_through(const Vertex *from, Edge edge) {
  const Deeds panics = DOES_PANIC | DOES_PANIC_BY_TRAIT;
  Deeds deeds = edge.to->deeds & ~(DOES_GROW | DOES_GROW_IN_LOGIC);
  const Function *function = from->target.function;
  if (function && from->target.kind == TARGET_FUNCTION && !target_is_library(function))
    return deeds & ~panics;
  if (edge.is_in_logic) return deeds & ~(panics | DOES_QUANTIFY_TYPE);
  if (edge.is_supplied && (deeds & DOES_PANIC)) return deeds | panics;
  bool answers_for_callees =
      function && from->target.kind == TARGET_FUNCTION && !graph_is_total(function);
  return answers_for_callees || (deeds & DOES_PANIC_BY_TRAIT) ? deeds : deeds & ~DOES_PANIC;
}

// The scratch arrays of library code count for nothing if no proof sees them.
static bool hides_growth(Logic *logic, const Vertex *vertex) {
  const Function *function = vertex->target.function;
  if (!target_is_library(function)) return false;
  if (function->result->kind == TYPE_NEVER || target_is(function, "BigInt", function->name))
    return true;
  return graph_is_total(function) && !function->is_inline &&
         !graph_gives_array(logic, vertex->target);
}

static Deeds growth_through(const Graph *graph, const Vertex *from, Edge edge) {
  Deeds deeds = edge.to->deeds & (DOES_GROW | DOES_GROW_IN_LOGIC);
  if (!(deeds & DOES_GROW)) return deeds;
  const Function *function = from->target.function;
  if (edge.is_in_logic || function->kind == FUNCTION_LEMMA)
    return target_is_library(function) ? 0 : DOES_GROW_IN_LOGIC;
  if (edge.is_in_witness && graph->logic_calls_witness) deeds |= DOES_GROW_IN_LOGIC;
  return hides_growth(graph->logic, from) ? deeds & ~DOES_GROW : deeds;
}

static void gather_deeds(Graph *graph, Vertices cycle) {
  VEC_EACH (i, cycle)
    cycle.items[i]->deeds |= deeds_of_other_implementations(graph, cycle.items[i]);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    VEC_EACH (i, cycle) {
      Vertex *vertex = cycle.items[i];
      Deeds before = vertex->deeds;
      VEC_EACH (e, vertex->edges) {
        Edge edge = vertex->edges.items[e];
        vertex->deeds |= deeds_through(vertex, edge) | growth_through(graph, vertex, edge);
      }
      has_grown |= vertex->deeds != before;
    }
  }
}

// Tarjan's algorithm. `open` holds the vertices whose cycle is not yet known.
static void settle(Graph *graph, Vertex *vertex, Vertices *open) {
  if (vertex->order) return;
  vertex->order = vertex->lowest_order = ++graph->visit_count;
  uint32_t first = open->count;
  VEC_PUSH(graph->logic->arena, open, vertex);
  VEC_EACH (i, vertex->edges) {
    Vertex *callee = vertex->edges.items[i].to;
    settle(graph, callee, open);
    if (callee->cycle) continue;
    vertex->is_recursive = true;
    if (callee->lowest_order < vertex->lowest_order) vertex->lowest_order = callee->lowest_order;
  }
  if (vertex->lowest_order != vertex->order) return;
  Vertices cycle = {open->items + first, open->count - first, 0};
  VEC_EACH (i, cycle) {
    cycle.items[i]->cycle = vertex;
    VEC_PUSH(graph->logic->arena, &graph->settled, cycle.items[i]);
  }
  gather_deeds(graph, cycle);
  open->count = first;
}

Vertex *graph_vertex(Graph *graph, Target target) {
  Vertex *vertex = graph_need(graph, target);
  survey_all(graph);
  settle(graph, vertex, &(Vertices){0});
  return vertex;
}

static Target own_target(Graph *graph, const Function *function) {
  return (Target){function->body || function->kind == FUNCTION_EXTERN ? TARGET_FUNCTION
                                                                      : TARGET_ABSTRACT,
                  function, logic_type_parameters(graph->logic, function)};
}

Vertex *graph_function(Graph *graph, const Function *function) {
  return graph_vertex(graph, own_target(graph, function));
}

static Deeds deeds_of(Graph *graph, const Expr *expr, LogicTypes types, bool counts_fields) {
  Vertex scratch = {.target.types = types};
  graph_survey_expr(graph, &scratch, expr, counts_fields);
  VEC_EACH (i, scratch.edges)
    scratch.deeds |= graph_vertex(graph, scratch.edges.items[i].to->target)->deeds;
  return scratch.deeds;
}

Deeds graph_expr_deeds(Graph *graph, const Expr *expr, LogicTypes types) {
  return deeds_of(graph, expr, types, true);
}

Deeds graph_call_deeds(Graph *graph, const Expr *expr, LogicTypes types) {
  return deeds_of(graph, expr, types, false);
}

static void reach(Arena *arena, Table *reached, const Vertex *vertex) {
  if (table_get_pointer(reached, vertex)) return;
  table_put_pointer(arena, reached, vertex, (void *)vertex);
  VEC_EACH (i, vertex->edges) reach(arena, reached, vertex->edges.items[i].to);
}

static bool reaches(Graph *graph, const Vertex *from, const Vertex *to) {
  Arena *arena = graph->logic->arena;
  Table *reached = table_get_pointer(&graph->reached_from, from);
  if (!reached) {
    reached = ARENA_NEW(arena, Table);
    reach(arena, reached, from);
    table_put_pointer(arena, &graph->reached_from, from, reached);
  }
  return table_get_pointer(reached, to);
}

bool graph_serves_invariant(Graph *graph, const Function *function, const TypeDecl *decl) {
  if (target_is_library(function)) return false;
  VEC_EACH (i, decl->invariants) {
    const Vertex *invariant = graph_function(graph, decl->invariants.items[i]);
    if (reaches(graph, invariant, graph_function(graph, function))) return true;
  }
  return false;
}

// A proof comes to a function that it does not call only by way of some type's invariant.
bool graph_may_rely_on(Graph *graph, const Vertex *user, const Vertex *used) {
  if (user->cycle == used->cycle) return false;
  return !table_get_pointer(&graph->invariant_helpers, user) || reaches(graph, user, used);
}

bool graph_needs_result_of(const Graph *graph, const LogicType *function) {
  return graph->logic_calls_witness && logic_type_may_be_empty(graph->logic, function->result);
}

static void mark_in_logic(Graph *graph, Vertex *vertex) {
  if (vertex->is_in_logic) return;
  vertex->is_in_logic = true;
  graph->logic_calls_witness |= vertex->calls_witness;
  VEC_EACH (i, vertex->edges) mark_in_logic(graph, vertex->edges.items[i].to);
}

static void mark_what_witnesses_reach(Graph *graph, Vertices roots) {
  VEC_EACH (i, roots) {
    VEC_EACH (e, roots.items[i]->edges) {
      Edge edge = roots.items[i]->edges.items[e];
      if (edge.is_in_witness) mark_in_logic(graph, edge.to);
    }
  }
}

static void mark_what_logic_reaches(Graph *graph, Vertices roots) {
  VEC_EACH (i, roots) {
    Vertex *vertex = roots.items[i];
    if (vertex->target.function->kind == FUNCTION_LEMMA) mark_in_logic(graph, vertex);
    VEC_EACH (e, vertex->edges) {
      if (vertex->edges.items[e].is_in_logic) mark_in_logic(graph, vertex->edges.items[e].to);
    }
  }
  const Program *program = graph->logic->program;
  VEC_EACH (i, program->decls) {
    const TypeDecl *decl = program->decls.items[i];
    for (uint32_t k = 0; k < decl->invariants.count && !decl->span.source->is_std; k++) {
      Vertex *invariant = graph_need(graph, own_target(graph, decl->invariants.items[k]));
      mark_in_logic(graph, invariant);
      reach(graph->logic->arena, &graph->invariant_helpers, invariant);
    }
  }
}

Graph *graph_build(Logic *logic) {
  Graph *graph = ARENA_NEW(logic->arena, Graph);
  graph->logic = logic;
  graph_scan_actors(graph);
  graph->c_may_call_back = graph_lets_c_call_back(logic->program);
  Vertices roots = {0};
  VEC_EACH (i, logic->program->functions) {
    const Function *function = logic->program->functions.items[i];
    if (!target_is_library(function))
      VEC_PUSH(logic->arena, &roots, graph_need(graph, own_target(graph, function)));
  }
  survey_all(graph);
  mark_what_logic_reaches(graph, roots);
  if (graph->logic_calls_witness) mark_what_witnesses_reach(graph, roots);
  VEC_EACH (i, roots) settle(graph, roots.items[i], &(Vertices){0});
  VEC_EACH (i, roots) {
    const Vertex *root = roots.items[i];
    if (root->deeds & DOES_GROW_IN_LOGIC) graph->logic_grows = true;
    if (root->is_in_logic && (root->deeds & DOES_GROW)) graph->logic_grows = true;
  }
  return graph;
}

// A proof takes for granted that a call which runs is right, and so is an induction's.
static bool inherits_limits(const Vertex *caller, Edge edge) {
  bool runs = !edge.is_in_logic && caller->target.function->kind != FUNCTION_LEMMA;
  return edge.to->needs_limits && (runs || edge.to->cycle == caller->cycle);
}

void graph_spread_doubt(Graph *graph) {
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    VEC_EACH (i, graph->settled) {
      Vertex *vertex = graph->settled.items[i];
      VEC_EACH (e, vertex->edges) {
        const Vertex *callee = vertex->edges.items[e].to;
        has_spread |= callee->may_not_end > vertex->may_not_end;
        has_spread |= callee->may_fail > vertex->may_fail;
        bool needs_limits = inherits_limits(vertex, vertex->edges.items[e]);
        has_spread |= needs_limits > vertex->needs_limits;
        vertex->needs_limits |= needs_limits;
        vertex->may_not_end |= callee->may_not_end;
        vertex->may_fail |= callee->may_fail;
      }
    }
  }
}
