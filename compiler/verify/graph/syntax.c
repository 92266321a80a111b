// syntax.c: what the text of some code shows, with no need of its type arguments.
#include "check/walk.h"
#include "verify/graph/graph.h"
#include <string.h>

bool graph_is_ghost_statement(const Expr *expr) {
  if (expr->kind == EXPR_LET) return expr->let.is_ghost;
  if (expr->kind == EXPR_CALL) return expr->call.callee.function->kind == FUNCTION_LEMMA;
  const Local *root = expr->kind == EXPR_ASSIGN ? walk_place_root(expr->assign.place) : NULL;
  return root && root->is_ghost;
}

bool graph_is_promise_method(const Function *function) {
  return function->has_self && target_is(function, "Promise", function->name);
}

static bool replaces_derived(const Function *function) {
  if (!function->owner) return false;
  VEC_EACH (i, function->owner->impls) {
    const Impl *impl = function->owner->impls.items[i];
    if (impl->methods.count > 0 && impl->methods.items[0] == function &&
        target_is_derivable(impl->trait->methods.items[0])) {
      return true;
    }
  }
  return false;
}

bool graph_is_total(const Function *function) {
  return function->is_total || function->requires.count > 0 || replaces_derived(function) ||
         target_is(function, "Integer", "render") || function->kind == FUNCTION_CONSTANT;
}

static void find_loop(void *context, Expr *expr) {
  bool *has_loop = context;
  *has_loop |=
      expr->kind == EXPR_WHILE || expr->kind == EXPR_FOR_RANGE || expr->kind == EXPR_FOR_INOUT;
  if (!*has_loop && expr->kind != EXPR_CLOSURE) walk_children(expr, find_loop, context);
}

bool graph_has_loop(const Expr *expr) {
  bool has_loop = false;
  find_loop(&has_loop, (Expr *)expr);
  return has_loop;
}

typedef struct {
  Arena *arena;
  Table seen; // the set of parameters
  const Local *parameter;
  bool may_resize;
} Resizing;

static void follow_parameter(Resizing *resizing, const Function *function, uint32_t position);

static bool names(const Expr *place, const Local *local) {
  return place->kind == EXPR_LOCAL && place->local == local;
}

static void find_resize(void *context, Expr *expr) {
  Resizing *resizing = context;
  const Local *parameter = resizing->parameter;
  if (expr->kind == EXPR_ASSIGN) resizing->may_resize |= names(expr->assign.place, parameter);
  if (expr->kind == EXPR_CALL || expr->kind == EXPR_CALL_VALUE) {
    VEC_EACH (i, expr->call.arguments) {
      const Argument *argument = &expr->call.arguments.items[i];
      if (!argument->is_inout || !names(argument->value, parameter)) continue;
      resizing->may_resize |= expr->kind == EXPR_CALL_VALUE;
      if (!resizing->may_resize)
        follow_parameter(resizing, expr->call.callee.function, argument->position);
    }
  }
  walk_children(expr, find_resize, context);
}

static bool is_resizing_primitive(const Function *function) {
  static const char *const KEEPERS[] = {"array_swap", "array_rotate", "array_take", "array_put",
                                        "array_reserve"};
  for (size_t i = 0; i < sizeof KEEPERS / sizeof *KEEPERS; i++) {
    if (strcmp(function->name, KEEPERS[i]) == 0) return false;
  }
  return function->kind != FUNCTION_NATIVE && function->kind != FUNCTION_EXTERN;
}

static void follow_parameter(Resizing *resizing, const Function *function, uint32_t position) {
  const Local *outer = resizing->parameter;
  Local *parameter = function->parameters.items[position].local;
  if (table_get_pointer(&resizing->seen, parameter)) return;
  table_put_pointer(resizing->arena, &resizing->seen, parameter, parameter);
  if (function->owner && function->owner->kind == DECL_TRAIT) {
    resizing->may_resize = true;
  } else if (!function->body) {
    resizing->may_resize |= is_resizing_primitive(function);
  } else {
    resizing->parameter = parameter;
    find_resize(resizing, function->body);
    resizing->parameter = outer;
  }
}

bool graph_may_resize(Arena *arena, const Function *function, uint32_t position) {
  Resizing resizing = {.arena = arena};
  follow_parameter(&resizing, function, position);
  return resizing.may_resize;
}

typedef struct {
  Graph *graph;
  const Expr *parent;
  bool is_in_plain_closure;
} Scan;

static void scan_for_actors(void *context, Expr *expr) {
  Scan scan = *(const Scan *)context;
  Graph *graph = scan.graph;
  if (expr->kind == EXPR_CLOSURE) {
    scan.is_in_plain_closure = !scan.parent || scan.parent->kind != EXPR_CALL ||
                               !graph_is_promise_method(scan.parent->call.callee.function);
  }
  bool is_in_send = scan.parent && scan.parent->kind == EXPR_SEND;
  if (scan.is_in_plain_closure && walk_is_actor_self(expr) && !is_in_send)
    graph->closures_use_actor = true;
  for (uint32_t i = 0; expr->kind == EXPR_SPAWN && i < expr->construct.arguments.count; i++) {
    uint32_t position = expr->construct.arguments.items[i].position;
    Field *field = &expr->type->decl->variants.items[0].fields.items[position];
    table_put_pointer(graph->logic->arena, &graph->overridden_fields, field, field);
  }
  scan.parent = expr;
  walk_children(expr, scan_for_actors, &scan);
}

static void scan_optional(Graph *graph, Expr *expr) {
  if (expr) scan_for_actors(&(Scan){.graph = graph}, expr);
}

void graph_scan_actors(Graph *graph) {
  const Program *program = graph->logic->program;
  VEC_EACH (i, program->functions) {
    const Function *function = program->functions.items[i];
    if (target_is_library(function)) continue;
    scan_optional(graph, function->body);
    VEC_EACH (k, function->parameters)
      scan_optional(graph, function->parameters.items[k].default_value);
  }
  VEC_EACH (i, program->decls) {
    VEC_EACH (v, program->decls.items[i]->variants) {
      const Variant *variant = &program->decls.items[i]->variants.items[v];
      VEC_EACH (k, variant->fields) scan_optional(graph, variant->fields.items[k].default_value);
    }
  }
}

bool graph_lets_c_call_back(const Program *program) {
  VEC_EACH (i, program->functions) {
    const Function *function = program->functions.items[i];
    if (function->is_export) return true;
    for (uint32_t k = 0; function->kind == FUNCTION_EXTERN && k < function->parameters.count; k++) {
      if (function->parameters.items[k].local->type->kind == TYPE_FUNCTION) return true;
    }
  }
  return false;
}
