// survey.c: finds the calls that one piece of code makes, written or implied, and what it does
// itself.
#include "check/walk.h"
#include "verify/graph/graph.h"
#include <string.h>

typedef struct {
  Graph *graph;
  Logic *logic;
  Vertex *vertex;
  LogicTypes types;
  bool counts_fields;
  bool is_in_logic, is_in_witness;
  bool counts_checks; // a failed check here is a panic of the library
  uint32_t default_depth;
} Survey;

static void visit(void *context, Expr *expr);

static LogicType *type_of(const Survey *survey, const Type *type) {
  return logic_type_of(survey->logic, type, survey->types);
}

static void link_to(Survey *survey, Target target, bool is_supplied) {
  Edge edge = {graph_need(survey->graph, target), is_supplied, survey->is_in_logic,
               survey->is_in_witness};
  VEC_PUSH(survey->logic->arena, &survey->vertex->edges, edge);
}

// The library's own `==`, order, hash and printing never panic, whatever their text suggests.
static void link_trait(Survey *survey, const char *trait, LogicType *self) {
  link_to(survey, target_trait(survey->logic, trait, LOGIC_TYPES(self)), false);
}

static void link_callee(Survey *survey, const Callee *callee) {
  const Function *function = callee->function;
  LogicTypes types = logic_type_list(survey->logic, callee->type_arguments, survey->types);
  bool is_required = function->owner && function->owner->kind == DECL_TRAIT && !function->body;
  bool is_supplied = is_required && !target_is_derivable(function) &&
                     callee->type_arguments.items[0]->has_parameters;
  link_to(survey, target_resolve(survey->logic, function, types), is_supplied);
}

static void note_check(const Survey *survey) {
  if (survey->counts_checks && !survey->is_in_logic) survey->vertex->deeds |= DOES_PANIC;
}

static void visit_in_logic(const Survey *survey, ExprVec clauses) {
  Survey inner = *survey;
  inner.is_in_logic = true;
  VEC_EACH (i, clauses) visit(&inner, clauses.items[i]);
}

static bool is_given(ArgumentVec arguments, uint32_t position) {
  VEC_EACH (i, arguments) {
    if (arguments.items[i].position == position) return true;
  }
  return false;
}

// A default that leads back to itself has shown all that it can after one round.
static void visit_default(const Survey *survey, Expr *value, LogicTypes types) {
  enum { DEEPEST_DEFAULT = 16 };
  Survey inner = *survey;
  inner.types = types;
  if (++inner.default_depth <= DEEPEST_DEFAULT) visit(&inner, value);
}

static void survey_call(Survey *survey, const Expr *call) {
  const Callee *callee = &call->call.callee;
  LogicTypes types = logic_type_list(survey->logic, callee->type_arguments, survey->types);
  VEC_EACH (i, callee->function->parameters) {
    if (!is_given(call->call.arguments, i))
      visit_default(survey, callee->function->parameters.items[i].default_value, types);
  }
  if (call->kind == EXPR_CALL) {
    link_callee(survey, callee);
    return;
  }
  survey->vertex->deeds |= DOES_VARY;
}

static void survey_construction(Survey *survey, const Expr *expr) {
  LogicType *type = type_of(survey, expr->type);
  if (!type->decl) return;
  const Variant *variant = &type->decl->variants.items[expr->construct.variant];
  VEC_EACH (i, variant->fields) {
    if (!is_given(expr->construct.arguments, i))
      visit_default(survey, variant->fields.items[i].default_value, type->arguments);
  }
  if (type->sort_kind == SORT_REFERENCE) survey->vertex->deeds |= DOES_VARY;
}

static void survey_call_of_value(const Survey *survey, const Expr *call) {
  LogicType *type = type_of(survey, call->call.value->type);
  survey->vertex->calls_witness |= logic_type_may_be_empty(survey->logic, type->result);
  bool is_plain = type->is_pure && !logic_type_reaches_heap(survey->logic, type->result);
  VEC_EACH (i, type->arguments)
    is_plain &= !logic_type_reaches_heap(survey->logic, type->arguments.items[i]);
  if (!is_plain) survey->vertex->deeds |= graph_deeds_of_unknown_code(survey->graph);
}

static void survey_index(Survey *survey, const Expr *expr, const char *trait) {
  LogicType *base = type_of(survey, expr->index.base->type);
  if (logic_type_is_keyed(survey->logic, base)) {
    link_to(survey, target_method(survey->logic, base, "get"), false);
  } else if (base->sort_kind != SORT_ARRAY) {
    LogicTypes types =
        LOGIC_TYPES(base, type_of(survey, expr->index.key->type), type_of(survey, expr->type));
    link_to(survey, target_trait(survey->logic, trait, types), false);
  }
  note_check(survey);
}

static void survey_changed_place(void *context, Expr *place) {
  Survey *survey = context;
  for (; place; place = walk_place_base(place)) {
    if (place->kind == EXPR_INDEX) survey_index(survey, place, "IndexMut");
    if (!walk_is_class_field(place)) continue;
    const Expr *base = place->field.base;
    bool is_fixed = base->kind == EXPR_LOCAL && !base->local->is_mutable;
    FieldWrite write = {base->type->decl, place->field.index, is_fixed ? base->local : NULL};
    if (survey->counts_fields) VEC_PUSH(survey->logic->arena, &survey->vertex->writes, write);
    return;
  }
}

static bool is_checked_operator(Operator op) {
  return op <= OPERATOR_REMAINDER || op == OPERATOR_NEGATE || op == OPERATOR_SHIFT_LEFT ||
         op == OPERATOR_SHIFT_RIGHT;
}

static void survey_operation(Survey *survey, Operator op, const Type *operand) {
  LogicType *type = type_of(survey, operand);
  if (is_checked_operator(op) && type->sort_kind == SORT_INTEGER) note_check(survey);
  if (op < OPERATOR_EQUAL || op > OPERATOR_GREATER_EQUAL || logic_type_is_scalar(type)) return;
  link_trait(survey, op <= OPERATOR_NOT_EQUAL ? "Eq" : "Ord", type);
}

static void survey_pattern(Survey *survey, const Pattern *pattern) {
  if (!pattern) return;
  if (pattern->kind == PATTERN_EQUAL) survey_operation(survey, OPERATOR_EQUAL, pattern->type);
  if (pattern->kind == PATTERN_BETWEEN) survey_operation(survey, OPERATOR_LESS, pattern->type);
  if (pattern->kind == PATTERN_VARIANT && types_is_a(pattern->type, DECL_CLASS))
    survey->vertex->deeds |= graph_reads(graph_heap_of(pattern->type->decl));
  VEC_EACH (i, pattern->children) survey_pattern(survey, pattern->children.items[i]);
}

static void survey_quantifier(Survey *survey, const Expr *expr) {
  VEC_EACH (i, expr->quantifier.binders) {
    const Binder *binder = &expr->quantifier.binders.items[i];
    if (!binder->iterator && !binder->high) survey->vertex->deeds |= DOES_QUANTIFY_TYPE;
    survey_pattern(survey, binder->pattern);
  }
}

static void survey_loop(Survey *survey, const Expr *loop) {
  survey_pattern(survey, loop->loop.pattern);
  visit_in_logic(survey, loop->loop.clauses.invariants);
  visit_in_logic(survey, loop->loop.clauses.decreases);
  if (loop->kind == EXPR_FOR_RANGE && !loop->loop.high) note_check(survey);
}

static void survey_assignment(Survey *survey, const Expr *expr) {
  if (expr->assign.method.function) {
    link_callee(survey, &expr->assign.method);
  } else if (expr->assign.is_compound) {
    survey_operation(survey, expr->assign.op, expr->assign.place->type);
  }
}

static void survey_node(Survey *survey, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_CONSTANT:
  case EXPR_FUNCTION: link_callee(survey, &expr->callee); break;
  case EXPR_CALL:
  case EXPR_SEND: survey_call(survey, expr); break;
  case EXPR_CALL_VALUE: survey_call_of_value(survey, expr); break;
  case EXPR_CONSTRUCT:
  case EXPR_SPAWN: survey_construction(survey, expr); break;
  case EXPR_FIELD:
    if (walk_is_class_field(expr) && survey->counts_fields)
      survey->vertex->deeds |= graph_reads(graph_heap_of(expr->field.base->type->decl));
    break;
  case EXPR_INDEX: survey_index(survey, expr, "Index"); break;
  case EXPR_CONVERT:
    if (type_of(survey, expr->type)->sort_kind == SORT_INTEGER) note_check(survey);
    break;
  case EXPR_SLICE:
  case EXPR_ASSERT: note_check(survey); break;
  case EXPR_UNARY:
  case EXPR_BINARY: survey_operation(survey, expr->operation.op, expr->operation.left->type); break;
  case EXPR_ASSIGN: survey_assignment(survey, expr); break;
  case EXPR_LET: survey_pattern(survey, expr->let.pattern); break;
  case EXPR_MATCH:
    VEC_EACH (i, expr->match.arms) survey_pattern(survey, expr->match.arms.items[i].pattern);
    break;
  case EXPR_WHILE:
  case EXPR_FOR_RANGE:
  case EXPR_FOR_INOUT: survey_loop(survey, expr); break;
  case EXPR_QUANTIFIER: survey_quantifier(survey, expr); break;
  case EXPR_AWAIT: survey->vertex->deeds |= DOES_VARY | DOES_TOUCH_HEAP | DOES_AWAIT; break;
  case EXPR_ERROR:
  case EXPR_INTEGER:
  case EXPR_FLOAT:
  case EXPR_STRING:
  case EXPR_LOCAL:
  case EXPR_TUPLE:
  case EXPR_ARRAY:
  case EXPR_TO_OBJECT:
  case EXPR_CLOSURE:
  case EXPR_FORK:
  case EXPR_BLOCK:
  case EXPR_DEFER:
  case EXPR_IF:
  case EXPR_RETURN:
  case EXPR_BREAK:
  case EXPR_CONTINUE:
  case EXPR_ASSUME:
  case EXPR_OLD:
  case EXPR_CONSUME:
  case EXPR_RECOVER: break;
  }
}

static void visit(void *context, Expr *expr) {
  Survey survey = *(const Survey *)context;
  survey.is_in_logic |= graph_is_ghost_statement(expr) || expr->kind == EXPR_ASSUME;
  if (expr->kind == EXPR_CLOSURE || expr->kind == EXPR_FUNCTION)
    survey.is_in_witness |=
        logic_type_may_be_empty(survey.logic, type_of(&survey, expr->type)->result);
  survey_node(&survey, expr);
  walk_changed_places(expr, survey_changed_place, &survey);
  survey.is_in_logic |= expr->kind == EXPR_ASSERT;
  walk_children(expr, visit, &survey);
}

static Survey start_survey(Graph *graph, Vertex *vertex) {
  return (Survey){graph, graph->logic, vertex, vertex->target.types, .counts_fields = true};
}

// Until now, a write among its deeds is one that names no field.
static void finish_survey(Vertex *vertex) {
  if (vertex->deeds & DOES_WRITE) vertex->deeds |= DOES_WRITE_ANYWHERE;
  VEC_EACH (i, vertex->writes)
    vertex->deeds |= graph_writes(graph_heap_of(vertex->writes.items[i].owner));
}

void graph_survey_expr(Graph *graph, Vertex *vertex, const Expr *expr, bool counts_fields) {
  Survey survey = start_survey(graph, vertex);
  survey.counts_fields = counts_fields;
  visit(&survey, (Expr *)expr);
  finish_survey(vertex);
}

bool graph_gives_array(Logic *logic, Target target) {
  const Function *function = target.function;
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    if (local->is_inout &&
        logic_type_holds_array(logic, logic_type_of(logic, local->type, target.types)))
      return true;
  }
  return logic_type_holds_array(logic, logic_type_of(logic, function->result, target.types));
}

// For a function whose code is not in sight. A value of a type parameter is one that it was given.
static void note_growth(const Survey *survey, const Function *function) {
  static const char *const NEVER_GROW[] = {"array_pop",     "array_put",  "array_reserve",
                                           "array_rotate",  "array_swap", "array_take",
                                           "array_truncate"};
  for (size_t i = 0; i < sizeof NEVER_GROW / sizeof *NEVER_GROW; i++) {
    if (target_is(function, NULL, NEVER_GROW[i])) return;
  }
  Target declared = {TARGET_FUNCTION, function, logic_type_parameters(survey->logic, function)};
  if (graph_gives_array(survey->logic, declared)) survey->vertex->deeds |= DOES_GROW;
}

// The sign and the payload of a NaN are not in the solver's floats, so what reads them may vary.
static void survey_primitive(Survey *survey, const Function *function) {
  const char *name = function->name;
  note_growth(survey, function);
  if (function->is_impure || strcmp(name, "reinterpret") == 0 ||
      strcmp(name, "native_copysign") == 0) {
    survey->vertex->deeds |= DOES_VARY;
  }
  bool is_extern = function->kind == FUNCTION_EXTERN;
  if (is_extern) survey->vertex->deeds |= DOES_CALL_C;
  // A callback, an action or a handle may lead to any object.
  if (is_extern ? survey->graph->c_may_call_back : function->runs_actions)
    survey->vertex->deeds |= graph_deeds_of_unknown_code(survey->graph) | DOES_AWAIT;
  if (strcmp(name, "raise") == 0 || strcmp(name, "array_swap") == 0 ||
      target_is(function, "String", "as_c_str"))
    survey->vertex->deeds |= DOES_PANIC;
  if (strcmp(name, "append_shown") == 0 || strcmp(name, "append_rendered") == 0)
    link_trait(survey, "Render", survey->types.items[0]);
}

static void survey_function(Survey *survey, Target target) {
  const Function *function = target.function;
  if (target_is_library(function)) {
    survey->counts_checks = !graph_is_total(function);
    if (function->requires.count > 0) survey->vertex->deeds |= DOES_PANIC;
  } else {
    Targets contracts = target_contracts(survey->logic, target);
    VEC_EACH (i, contracts) {
      Survey inner = *survey;
      inner.types = contracts.items[i].types;
      visit_in_logic(&inner, contracts.items[i].function->requires);
      visit_in_logic(&inner, contracts.items[i].function->ensures);
    }
    visit_in_logic(survey, function->decreases);
  }
  if (function->body) {
    survey->vertex->has_loop = graph_has_loop(function->body);
    visit(survey, function->body);
  } else {
    survey_primitive(survey, function);
  }
}

// Where a type writes only `cmp` or `to_string`, that serves for `==` or for printing too.
static void link_stand_in(Survey *survey, const Function *method, LogicType *self) {
  const char *trait = NULL;
  if (target_is(method, "Eq", "eq")) trait = "Ord";
  if (target_is(method, "Render", "render")) trait = "Show";
  bool is_unknown = self->opaque || logic_type_is_a(self, DECL_TRAIT);
  if (trait && (is_unknown || logic_type_own_method(survey->logic, self, trait)))
    link_trait(survey, trait, self);
  if (target_is(method, "Show", "to_string")) link_trait(survey, "Render", self);
}

static void survey_built_in(Survey *survey, const Function *method, LogicType *self) {
  if (!target_is_derivable(method)) {
    if (self->sort_kind == SORT_INTEGER) survey->vertex->deeds |= DOES_PANIC;
    return;
  }
  note_growth(survey, method);
  bool is_printing = target_is(method, "Render", "render");
  if (!logic_type_is_scalar(self)) link_stand_in(survey, method, self);
  if (self->sort_kind == SORT_FLOAT && !target_is(method, "Eq", "eq"))
    survey->vertex->deeds |= DOES_VARY;
  if (logic_type_is_a(self, DECL_CLASS)) {
    if (!is_printing || self->decl->is_actor) return;
    survey->vertex->deeds |= DOES_READ_OBJECTS;
  }
  for (uint32_t variant = 0; variant < logic_type_variant_count(self); variant++) {
    LogicTypes fields = logic_type_fields(survey->logic, self, variant);
    VEC_EACH (i, fields) link_trait(survey, method->owner->name, fields.items[i]);
  }
}

static void link_implementation(Survey *survey, const Function *method, const Function *own) {
  Target target = {TARGET_FUNCTION, own, logic_type_parameters(survey->logic, own)};
  link_to(survey, target, !target_is_derivable(method));
}

static void survey_abstract(Survey *survey, Target target) {
  const Function *method = target.function;
  visit_in_logic(survey, method->requires);
  visit_in_logic(survey, method->ensures);
  if (target_operator(method, &(Operator){0}))
    survey->vertex->deeds |= DOES_PANIC | DOES_PANIC_BY_TRAIT;
  if (method->body) link_implementation(survey, method, method);
  const Program *program = survey->logic->program;
  VEC_EACH (i, program->decls) {
    const Impl *impl =
        logic_type_impl(&(LogicType){.decl = program->decls.items[i]}, method->owner);
    if (impl && method->method_index < impl->methods.count &&
        impl->methods.items[method->method_index])
      link_implementation(survey, method, impl->methods.items[method->method_index]);
  }
  if (target_is_derivable(method)) link_stand_in(survey, method, target.types.items[0]);
}

void graph_survey(Graph *graph, Vertex *vertex) {
  Survey survey = start_survey(graph, vertex);
  Target target = vertex->target;
  switch (target.kind) {
  case TARGET_FUNCTION: survey_function(&survey, target); break;
  case TARGET_BUILT_IN: survey_built_in(&survey, target.function, target.types.items[0]); break;
  case TARGET_ABSTRACT: survey_abstract(&survey, target); break;
  }
  finish_survey(vertex);
}
