// Reads one piece of code for all that it can run, including what the text does not show: default
// values, invariants, inherited contracts, and the methods behind operators and indexes.
#include "check/rules/instances.h"
#include <string.h>

typedef struct {
  Instances *instances;
  Instance *instance;
  const Expr *parent;
} Survey;

static Type *concrete(const Survey *survey, const Type *type) {
  return concrete_type(&survey->instances->concretes, type, survey->instance->type_arguments);
}

static TypeVec concrete_list(const Survey *survey, TypeVec types) {
  return concrete_types(&survey->instances->concretes, types, survey->instance->type_arguments);
}

static Instance *contents_of(const Survey *survey, const Type *type, Span span) {
  return sendable_contents(survey->instances, survey->instance, concrete(survey, type), span);
}

static Instance *link_code(const Survey *survey, InstanceKind kind, Expr *expr,
                           TypeVec type_arguments, Span span) {
  InstanceKey key = {.kind = kind, .expr = expr, .type_arguments = type_arguments};
  return instances_link(survey->instances, survey->instance, key, span);
}

static void link_part(const Survey *survey, InstanceKind kind, Expr *expr) {
  link_code(survey, kind, expr, survey->instance->type_arguments, expr->span);
}

// Calls

static void call(const Survey *survey, Callee callee, Span span) {
  TypeVec type_arguments = concrete_list(survey, callee.type_arguments);
  dispatch_call(survey->instances, survey->instance, callee.function, type_arguments, span);
}

static void call_trait(const Survey *survey, const TypeDecl *trait, const Type *self, Span span) {
  if (types_is_a(self, DECL_SCALAR)) return;
  dispatch_trait(survey->instances, survey->instance, trait, concrete(survey, self), span);
}

static void call_prelude(const Survey *survey, const char *name, TypeVec type_arguments,
                         Span span) {
  const Table *functions = &survey->instances->rules->program->prelude_functions;
  Function *function = table_get(functions, name, strlen(name));
  if (function) call(survey, (Callee){function, type_arguments}, span);
}

static void call_invariants(const Survey *survey, const Type *type, Span span) {
  if (type->kind != TYPE_NAMED) return;
  VEC_EACH (index, type->decl->invariants) {
    call(survey, (Callee){type->decl->invariants.items[index], type->arguments}, span);
  }
}

// For each of `count` positions, whether an argument fills it.
static const bool *find_given(const Survey *survey, ArgumentVec arguments, uint32_t count) {
  bool *is_given = ARENA_ARRAY(survey->instances->arena, bool, count);
  VEC_EACH (index, arguments) {
    if (arguments.items[index].position < count) is_given[arguments.items[index].position] = true;
  }
  return is_given;
}

static void survey_call(const Survey *survey, const Expr *expr) {
  const Function *function = expr->call.callee.function;
  call(survey, expr->call.callee, expr->span);
  if (expr->call.arguments.count == function->parameters.count) return;
  const bool *is_given = find_given(survey, expr->call.arguments, function->parameters.count);
  TypeVec type_arguments = concrete_list(survey, expr->call.callee.type_arguments);
  VEC_EACH (index, function->parameters) {
    Expr *value = function->parameters.items[index].default_value;
    if (!value || is_given[index]) continue;
    link_code(survey, INSTANCE_DEFAULT, value, type_arguments, expr->span);
  }
}

static void survey_construct(const Survey *survey, const Expr *expr) {
  const Type *type = expr->type;
  if (type->kind != TYPE_NAMED) return;
  if (types_is_object(type)) effects_add(survey->instance, EFFECT_MAKES_OBJECT);
  if (type->decl->init) call(survey, (Callee){type->decl->init, type->arguments}, expr->span);
  call_invariants(survey, type, expr->span);
  const Variant *variant = &type->decl->variants.items[expr->construct.variant];
  if (expr->construct.arguments.count == variant->fields.count) return;
  const bool *is_given = find_given(survey, expr->construct.arguments, variant->fields.count);
  TypeVec type_arguments = concrete_list(survey, type->arguments);
  VEC_EACH (index, variant->fields) {
    Expr *value = variant->fields.items[index].default_value;
    if (!value || is_given[index]) continue;
    Instance *made = link_code(survey, INSTANCE_DEFAULT, value, type_arguments, expr->span);
    if (!made || !type->decl->is_actor) continue;
    made->given_up = contents_of(&(Survey){survey->instances, made, NULL}, value->type, expr->span);
  }
}

// Operators, indexes and patterns

static void survey_comparison(const Survey *survey, const Expr *expr) {
  Operator op = expr->operation.op;
  if (op < OPERATOR_EQUAL || op > OPERATOR_GREATER_EQUAL) return;
  const Instances *instances = survey->instances;
  const TypeDecl *trait = op <= OPERATOR_NOT_EQUAL ? instances->eq : instances->ord;
  call_trait(survey, trait, expr->operation.left->type, expr->span);
}

static void survey_index(const Survey *survey, const Expr *expr, bool stores) {
  const Instances *instances = survey->instances;
  const Type *type = expr->index.base->type;
  if (types_is(type, instances->map)) {
    const char *search = expr->index.default_value ? "map_find" : "map_slot";
    call_prelude(survey, stores ? "map_store" : search, type->arguments, expr->span);
  } else if (!types_is_a(type, DECL_ARRAY)) {
    call_trait(survey, stores ? instances->index_mut : instances->index, type, expr->span);
  }
}

static void survey_change(void *context, Expr *place) {
  const Survey *survey = context;
  for (const Expr *step = place; walk_place_base(step); step = walk_place_base(step)) {
    if (step->kind == EXPR_INDEX) survey_index(survey, step, true);
    if (step->kind == EXPR_FIELD) call_invariants(survey, step->field.base->type, step->span);
    if (walk_is_class_field(step)) effects_add(survey->instance, EFFECT_CHANGES_OBJECT);
  }
}

static void survey_pattern(const Survey *survey, const Pattern *pattern) {
  if (!pattern) return;
  const Instances *instances = survey->instances;
  if (pattern->kind == PATTERN_EQUAL || pattern->kind == PATTERN_BETWEEN) {
    const TypeDecl *trait = pattern->kind == PATTERN_EQUAL ? instances->eq : instances->ord;
    call_trait(survey, trait, pattern->type, pattern->span);
  }
  VEC_EACH (index, pattern->children) survey_pattern(survey, pattern->children.items[index]);
}

// Function values

static bool is_callable(const Expr *expr) {
  return expr->kind == EXPR_CLOSURE || expr->kind == EXPR_FUNCTION;
}

static bool is_pure_function(const Type *type) {
  return type->kind == TYPE_FUNCTION && type->is_pure;
}

Expr *survey_definition(const Instances *instances, Expr *value) {
  if (value->kind == EXPR_LOCAL) return table_get_pointer(&instances->definitions, value->local);
  return is_callable(value) ? value : NULL;
}

static void note_definition(const Survey *survey, const Expr *let) {
  const Pattern *pattern = let->let.pattern;
  if (pattern->kind != PATTERN_BIND || pattern->local->is_mutable) return;
  Instances *instances = survey->instances;
  Expr *definition = survey_definition(instances, let->let.value);
  if (!definition || is_pure_function(pattern->local->type)) return;
  table_put_pointer(instances->arena, &instances->definitions, pattern->local, definition);
}

// Expressions

static void survey_node(Survey *survey, Expr *expr) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_SEND || kind == EXPR_SPAWN || kind == EXPR_AWAIT) {
    link_code(survey, INSTANCE_MESSAGE, expr, (TypeVec){0}, expr->span);
  }
  if (kind == EXPR_CALL || kind == EXPR_SEND) {
    survey_call(survey, expr);
  } else if (kind == EXPR_CALL_VALUE) {
    effects_add(survey->instance, EFFECT_CALLS_VALUE);
  } else if (kind == EXPR_CONSTANT) {
    call(survey, expr->callee, expr->span);
  } else if (kind == EXPR_CONSTRUCT || kind == EXPR_SPAWN) {
    survey_construct(survey, expr);
  } else if (kind == EXPR_BINARY) {
    survey_comparison(survey, expr);
  } else if (kind == EXPR_INDEX) {
    survey_index(survey, expr, false);
  } else if (kind == EXPR_ASSIGN && expr->assign.method.function) {
    call(survey, expr->assign.method, expr->span);
  } else if (kind == EXPR_TO_OBJECT) {
    dispatch_convert(survey->instances, survey->instance, concrete(survey, expr->operand->type),
                     concrete(survey, expr->type), expr->span);
  } else if (kind == EXPR_LET) {
    note_definition(survey, expr);
    survey_pattern(survey, expr->let.pattern);
  } else if (kind == EXPR_WHILE) {
    survey_pattern(survey, expr->loop.pattern);
  } else if (kind == EXPR_MATCH) {
    VEC_EACH (arm, expr->match.arms) survey_pattern(survey, expr->match.arms.items[arm].pattern);
  }
  walk_changed_places(expr, survey_change, survey);
}

static bool starts_contract(const Survey *survey, const Expr *expr) {
  if (survey->instance->kind == INSTANCE_CONTRACT) return false;
  return rules_is_loop_clause(survey->parent, expr) || rules_is_ghost_code(expr);
}

static void survey_expr(void *context, Expr *expr) {
  Survey survey = *(const Survey *)context;
  if (survey.parent && survey.parent->kind == EXPR_FORK) {
    link_part(&survey, INSTANCE_BRANCH, expr);
  } else if (survey.parent && survey.parent->kind == EXPR_RECOVER) {
    link_part(&survey, INSTANCE_RECOVER, expr);
  } else if (starts_contract(&survey, expr)) {
    link_part(&survey, INSTANCE_CONTRACT, expr);
  } else if (is_pure_function(expr->type) && survey_definition(survey.instances, expr)) {
    link_part(&survey, INSTANCE_PURE_VALUE, expr);
  } else if (is_callable(expr)) {
    link_part(&survey, INSTANCE_CALLABLE, expr);
  } else {
    survey_node(&survey, expr);
    survey.parent = expr;
    walk_children(expr, survey_expr, &survey);
  }
}

// Captures

typedef struct {
  const Local *local;
  Expr *found;
} UseSearch;

static void find_use(void *context, Expr *expr) {
  UseSearch *search = context;
  if (search->found) return;
  if (expr->kind == EXPR_LOCAL && expr->local == search->local) search->found = expr;
  walk_children(expr, find_use, search);
}

Expr *survey_find_use(Expr *expr, const Local *local) {
  UseSearch search = {local, NULL};
  find_use(&search, expr);
  ASSERT(search.found, "code names each local that it captures");
  return search.found;
}

// A closure that a `let` names is sendable if it would pass as a `pure fn`.
static void capture_locals(const Survey *survey, Expr *code, LocalVec locals) {
  Instances *instances = survey->instances;
  bool demands_purity = survey->instance->kind != INSTANCE_CONTRACT;
  VEC_EACH (index, locals) {
    const Local *local = locals.items[index];
    if (demands_purity && table_get_pointer(&instances->definitions, local)) {
      link_part(survey, INSTANCE_PURE_VALUE, survey_find_use(code, local));
      continue;
    }
    Capture capture = {local, NULL, contents_of(survey, local->type, code->span)};
    VEC_PUSH(instances->arena, &survey->instance->captures, capture);
  }
}

static void capture_for_branch(const Survey *survey, Expr *branch) {
  Arena *arena = survey->instances->arena;
  BranchUses uses = walk_branch_uses(arena, branch);
  VEC_EACH (index, uses.lent_places) {
    const Expr *place = uses.lent_places.items[index];
    Capture capture = {walk_place_root(place), place,
                       contents_of(survey, place->type, place->span)};
    VEC_PUSH(arena, &survey->instance->captures, capture);
  }
  capture_locals(survey, branch, uses.lent_locals);
  capture_locals(survey, branch, uses.read_locals);
}

// Instances

static void add_to_signature(const Survey *survey, const Type *type, Span span) {
  Instance *contents = contents_of(survey, type, span);
  VEC_PUSH(survey->instances->arena, &survey->instance->signature, contents);
}

static void link_clauses(const Survey *survey, ExprVec clauses, TypeVec type_arguments) {
  VEC_EACH (index, clauses) {
    Expr *clause = clauses.items[index];
    link_code(survey, INSTANCE_CONTRACT, clause, type_arguments, clause->span);
  }
}

static void link_contract(const Survey *survey, const Function *function, TypeVec type_arguments) {
  link_clauses(survey, function->requires, type_arguments);
  link_clauses(survey, function->ensures, type_arguments);
  link_clauses(survey, function->decreases, type_arguments);
}

static void link_inherited_contract(const Survey *survey, const Function *method) {
  if (method->requires.count + method->ensures.count == 0) return;
  Instances *instances = survey->instances;
  TypeDecl *owner = survey->instance->function->owner;
  TypeVec own = survey->instance->type_arguments;
  TypeVec owners = types_list(instances->arena, own.items, owner->parameter_count);
  Type *self = concrete_named(&instances->concretes, owner, owners);
  TypeVec inherited = dispatch_trait_list(instances, self, method->owner);
  for (uint32_t index = owners.count; index < own.count; index++) {
    VEC_PUSH(instances->arena, &inherited, own.items[index]);
  }
  link_contract(survey, method, inherited);
}

static bool keeps_closure(const Function *function) {
  VEC_EACH (index, function->parameters) {
    if (function->parameters.items[index].local->type->kind == TYPE_FUNCTION) {
      return function->is_impure && function->kind != FUNCTION_EXTERN;
    }
  }
  return false;
}

static void survey_function(Survey *survey, const Function *function) {
  const Rules *rules = survey->instances->rules;
  if (function->is_impure) effects_add(survey->instance, EFFECT_INPUT_OUTPUT);
  if (keeps_closure(function)) effects_add(survey->instance, EFFECT_KEEPS_CLOSURE);
  if (function->ties_to_heap) effects_add(survey->instance, EFFECT_TIES_TO_HEAP);
  if (function->runs_actions) effects_add(survey->instance, EFFECT_RUNS_ACTIONS);
  link_contract(survey, function, survey->instance->type_arguments);
  const Duty *duty = table_get_pointer(&survey->instances->duties, function);
  for (; duty; duty = duty->next) link_inherited_contract(survey, duty->method);
  if (!function->body) return;
  if (function->kind == FUNCTION_LEMMA || table_get_pointer(&rules->invariants, function)) {
    link_part(survey, INSTANCE_CONTRACT, function->body);
    return;
  }
  survey_expr(survey, function->body);
  if (function->kind == FUNCTION_CONSTANT)
    add_to_signature(survey, function->result, function->span);
  if (function->has_self && function->parameters.items[0].local->is_inout) {
    call_invariants(survey, function->parameters.items[0].local->type, function->span);
  }
  if (function == rules->program->main && function->result->arguments.count == 2) {
    TypeVec failure = TYPES_LIST(rules->arena, function->result->arguments.items[1]);
    call_prelude(survey, "report_failure", failure, function->span);
  }
}

static void survey_callable(Survey *survey, Expr *callable) {
  if (callable->kind == EXPR_CLOSURE) {
    survey_expr(survey, callable->closure.body);
  } else {
    call(survey, callable->callee, callable->span);
  }
}

static void survey_pure_value(Survey *survey, Expr *value) {
  Expr *definition = survey_definition(survey->instances, value);
  survey_callable(survey, definition);
  capture_locals(survey, definition, walk_free_locals(survey->instances->arena, definition));
  const Type *type = definition->type;
  if (type->kind != TYPE_FUNCTION) return;
  add_to_signature(survey, type->result, value->span);
  VEC_EACH (index, type->arguments) {
    add_to_signature(survey, type->arguments.items[index], value->span);
  }
}

void survey_code(Instances *instances, Instance *instance) {
  Survey survey = {instances, instance, NULL};
  Expr *expr = instance->expr;
  if (instance->kind == INSTANCE_FUNCTION) {
    survey_function(&survey, instance->function);
  } else if (instance->kind == INSTANCE_CALLABLE) {
    survey_callable(&survey, expr);
  } else if (instance->kind == INSTANCE_PURE_VALUE) {
    survey_pure_value(&survey, expr);
  } else {
    survey_expr(&survey, expr);
  }
  if (instance->kind == INSTANCE_BRANCH) capture_for_branch(&survey, expr);
  if (instance->kind == INSTANCE_CONTRACT) {
    capture_locals(&survey, expr, walk_free_locals(instances->arena, expr));
  }
}
