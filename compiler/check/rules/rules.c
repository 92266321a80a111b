#include "check/rules/rules.h"
#include "check/rules/instances.h"
#include "check/traits.h"

static void add_unit(Rules *rules, Unit unit) {
  if (unit.function) unit.bounds = unit.function->bounds;
  if (unit.expr) VEC_PUSH(rules->arena, &rules->units, unit);
}

static void add_clauses(Rules *rules, Function *function, ExprVec clauses) {
  VEC_EACH (index, clauses) {
    Expr *clause = clauses.items[index];
    add_unit(rules, (Unit){clause, function, clause->type, .is_contract = true});
  }
}

static void add_function(Rules *rules, Function *function, bool is_invariant) {
  VEC_EACH (index, function->parameters) {
    const Parameter *parameter = &function->parameters.items[index];
    add_unit(rules, (Unit){parameter->default_value, function, parameter->local->type,
                           .parameter = parameter});
  }
  add_clauses(rules, function, function->requires);
  add_clauses(rules, function, function->ensures);
  add_clauses(rules, function, function->decreases);
  add_unit(rules, (Unit){function->body, function, function->result, .is_contract = is_invariant});
}

static void add_decl(Rules *rules, const TypeDecl *decl) {
  VEC_EACH (variant, decl->variants) {
    VEC_EACH (index, decl->variants.items[variant].fields) {
      const Field *field = &decl->variants.items[variant].fields.items[index];
      if (!field->default_value) continue;
      BoundVec bounds = traits_assumed_in(rules->checker, decl->info->block);
      add_unit(rules, (Unit){field->default_value, .type = field->type, .bounds = bounds});
    }
  }
  VEC_EACH (index, decl->invariants) {
    Function *invariant = decl->invariants.items[index];
    table_put_pointer(rules->arena, &rules->invariants, invariant, invariant);
    add_function(rules, invariant, true);
  }
}

static void gather_units(Rules *rules) {
  const Program *program = rules->program;
  VEC_EACH (index, program->decls) add_decl(rules, program->decls.items[index]);
  VEC_EACH (index, program->functions) {
    Function *function = program->functions.items[index];
    if (!table_get_pointer(&rules->invariants, function)) add_function(rules, function, false);
  }
}

void rules_check_program(Checker *checker) {
  Diags *diags = checker->diags;
  Program *program = checker->program;
  Rules rules = {.arena = arena_new(),
                 .diags = diags,
                 .program = program,
                 .checker = checker,
                 .had_errors = diag_error_count(diags) > 0};
  gather_units(&rules);
  recursive_types_check(&rules);
  VEC_EACH (index, rules.units) {
    const Unit *unit = &rules.units.items[index];
    exhaustive_check(&rules, unit);
    mutability_check(&rules, unit);
    ghost_check(&rules, unit);
    exits_check(&rules, unit);
    overlap_check(&rules, unit);
    lent_match_check(&rules, unit);
    actor_state_check(&rules, unit);
    messages_check(&rules, unit);
    foreign_calls_check(&rules, unit);
  }
  VEC_EACH (index, program->functions)
    messages_check_signature(&rules, program->functions.items[index]);
  foreign_signatures_check(&rules);
  Instances *instances = instances_find(&rules);
  constants_check(instances);
  sendable_check(instances);
  purity_check(instances);
  turns_check(instances);
  foreign_calls_check_layouts(instances);
  turns_find_action_points(instances);
  if (diag_error_count(diags) == 0) unused_check(&rules);
  arena_free(rules.arena);
}
