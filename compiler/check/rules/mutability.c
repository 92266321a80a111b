// What is assigned or lent `inout` must be a place that may be changed from here.
#include "check/rules/context.h"

typedef struct {
  Rules *rules;
  const Unit *unit;
  const Expr *closure; // the innermost, or null
  Table homes;         // Local -> the closure that declares it
} Visit;

static bool is_parameter(const Function *function, const Local *local) {
  if (!function) return false;
  VEC_EACH (index, function->parameters) {
    if (function->parameters.items[index].local == local) return true;
  }
  return false;
}

static void report_read_only(const Visit *visit, const Expr *place, const Local *local) {
  Rules *rules = visit->rules;
  const Function *function = visit->unit->function;
  const char *name = local->name;
  Diag *diag = place->kind == EXPR_LOCAL ? diag_error(rules->diags, DIAG_READ_ONLY, place->span,
                                                      "cannot change `%s`: it is read-only", name)
                                         : diag_error(rules->diags, DIAG_READ_ONLY, place->span,
                                                      "cannot change `%s`: `%s` is read-only",
                                                      rules_quote(rules, place->span), name);
  diag_label(diag, local->span, "declared here");
  if (!is_parameter(function, local)) {
    diag_hint(diag, "declare it as `var %s`", name);
  } else if (function->has_self && function->parameters.items[0].local == local) {
    diag_hint(diag, "take `inout self`");
  } else {
    diag_hint(diag,
              "take `%s: inout %s` to change the caller's value, or copy it with `var %s = %s`",
              name, types_show(rules->arena, local->type), name, name);
  }
}

static void check_local(const Visit *visit, const Expr *place, const Local *local) {
  if (local->type->kind == TYPE_ERROR) return;
  if (table_get_pointer(&visit->homes, local) != visit->closure) {
    Diag *diag =
        diag_error(visit->rules->diags, DIAG_CAPTURED_COPY, place->span,
                   "a closure cannot change `%s`, because it captures a copy", local->name);
    diag_label(diag, local->span, "declared outside the closure");
    diag_hint(diag, "return the new value, use a `for` loop, or keep the value in a class object");
  } else if (!local->is_mutable) {
    report_read_only(visit, place, local);
  }
}

static void check_root(const Visit *visit, const Expr *place, const Expr *root) {
  Rules *rules = visit->rules;
  if (root->kind == EXPR_LOCAL) {
    check_local(visit, place, root->local);
    return;
  }
  const char *text = rules_quote(rules, root->span);
  Diag *diag = diag_error(rules->diags, DIAG_READ_ONLY, place->span, "cannot change `%s`: it is %s",
                          text, root->kind == EXPR_CONSTANT ? "a constant" : "a temporary value");
  diag_hint(diag, "put it in a variable first: `var value = %s`", text);
}

// Indexes

static bool extends(const TypeDecl *trait, const TypeDecl *ancestor, Table *seen, Arena *arena) {
  if (trait == ancestor) return true;
  if (!trait || table_get_pointer(seen, trait)) return false;
  table_put_pointer(arena, seen, trait, seen);
  VEC_EACH (index, trait->supertraits) {
    if (extends(trait->supertraits.items[index]->decl, ancestor, seen, arena)) return true;
  }
  return false;
}

static bool is_bounded_by(const Function *function, const Type *parameter, const TypeDecl *trait) {
  if (!function) return false;
  VEC_EACH (index, function->bounds) {
    Bound bound = function->bounds.items[index];
    bool is_about_it =
        bound.subject->kind == TYPE_PARAMETER && bound.subject->index == parameter->index;
    if (is_about_it && bound.trait->decl == trait) return true;
  }
  return false;
}

static bool can_store_by_index(const Visit *visit, const Type *type) {
  const TypeDecl *index_mut = rules_prelude_type(visit->rules, "IndexMut");
  if (type->kind == TYPE_PARAMETER) return is_bounded_by(visit->unit->function, type, index_mut);
  if (type->kind != TYPE_NAMED) return true;
  const TypeDecl *decl = type->decl;
  if (decl->kind == DECL_ARRAY || decl == rules_prelude_type(visit->rules, "Map")) return true;
  if (types_names_trait(decl, index_mut)) return true;
  return extends(decl, index_mut, &(Table){0}, visit->rules->arena);
}

static void report_read_only_index(Rules *rules, const Expr *step) {
  const char *type = types_show(rules->arena, step->index.base->type);
  Diag *diag = diag_error(rules->diags, DIAG_READ_ONLY, step->span,
                          "cannot change `%s`: `%s` does not implement `IndexMut`",
                          rules_quote(rules, step->span), type);
  diag_hint(diag, "give `%s` the trait `IndexMut`, with its method `set_index`", type);
}

// Invariants

typedef struct {
  const Local *self;
  uint32_t field;
  bool is_found;
} FieldSearch;

// A use of `self` as a whole may depend on any field.
static void find_field_use(void *context, Expr *expr) {
  FieldSearch *search = context;
  const Expr *base = expr->kind == EXPR_FIELD ? expr->field.base : expr;
  if (base->kind == EXPR_LOCAL && base->local == search->self) {
    search->is_found |= base == expr || expr->field.index == search->field;
  } else {
    walk_children(expr, find_field_use, search);
  }
}

// The type's own methods may change such a field. So may the rest of its module, where the
// invariant is due again after each store.
static const Function *find_guarding_invariant(const Visit *visit, const Expr *step) {
  const Type *type = step->field.base->type;
  const Function *function = visit->unit->function;
  if (type->kind != TYPE_NAMED || !function) return NULL;
  if (function->owner == type->decl || function->module == type->decl->module) return NULL;
  VEC_EACH (index, type->decl->invariants) {
    const Function *invariant = type->decl->invariants.items[index];
    FieldSearch search = {invariant->parameters.items[0].local, step->field.index, false};
    if (invariant->body) find_field_use(&search, invariant->body);
    if (search.is_found) return invariant;
  }
  return NULL;
}

static bool check_guarded_field(const Visit *visit, const Expr *step) {
  const Function *invariant = find_guarding_invariant(visit, step);
  if (!invariant) return true;
  const char *owner = step->field.base->type->decl->name;
  Diag *diag = diag_error(visit->rules->diags, DIAG_INVARIANT_FIELD, step->span,
                          "cannot change `%s` here: the invariant of `%s` depends on it",
                          rules_quote(visit->rules, step->span), owner);
  diag_label(diag, invariant->span, "the invariant");
  diag_hint(diag, "change it through a method of `%s`", owner);
  return false;
}

static void check_place(void *context, Expr *place) {
  const Visit *visit = context;
  const Expr *step = place;
  for (; step->kind != EXPR_ERROR && step->type->kind != TYPE_ERROR; step = walk_place_base(step)) {
    const Expr *base = walk_place_base(step);
    if (!base) {
      check_root(visit, place, step);
      return;
    }
    if (step->kind == EXPR_FIELD && !check_guarded_field(visit, step)) return;
    if (step->kind == EXPR_INDEX && !can_store_by_index(visit, base->type)) {
      report_read_only_index(visit->rules, step);
      return;
    }
    if (types_is_a(base->type, DECL_CLASS)) return; // changed through any reference to it
  }
}

static void note_home(void *context, Local *local) {
  Visit *visit = context;
  if (!visit->closure) return;
  table_put_pointer(visit->rules->arena, &visit->homes, local, (void *)visit->closure);
}

static void visit_expr(void *context, Expr *expr) {
  Visit *visit = context;
  const Expr *outer = visit->closure;
  if (expr->kind == EXPR_CLOSURE) visit->closure = expr;
  walk_declared_locals(expr, note_home, visit);
  walk_changed_places(expr, check_place, visit);
  walk_children(expr, visit_expr, visit);
  visit->closure = outer;
}

void mutability_check(Rules *rules, const Unit *unit) {
  Visit visit = {.rules = rules, .unit = unit};
  visit_expr(&visit, unit->expr);
}
