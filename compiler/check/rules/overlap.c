// While a place is lent, nothing else may reach it: not another `inout` argument, not the body of
// the loop that walks it, and not another branch of a fork. Two lent places whose overlap depends
// on their indexes are left to a check at run time. Every other doubt is an error.
#include "check/foreign.h"
#include "check/rules/context.h"
#include "check/rules/places.h"
#include <string.h>

static bool has_errors(const Expr *place) { return place->type->kind == TYPE_ERROR; }

static const char *describe_overlap(Rules *rules, const Place *first, const Place *second) {
  const char *one = rules_quote(rules, first->span);
  const char *other = rules_quote(rules, second->span);
  if (strcmp(one, other) == 0) return arena_format(rules->arena, "`%s` is lent twice", one);
  return arena_format(rules->arena, "`%s` overlaps `%s`", other, one);
}

static void check_call(Rules *rules, const Expr *call) {
  PlaceVec lent = {0};
  VEC_EACH (position, call->call.arguments) {
    Argument argument = call->call.arguments.items[position];
    LentArgument to_c = foreign_lent_argument(rules->arena, argument.value);
    if (to_c.lending == LENDING_PLACE) argument = to_c.call->call.arguments.items[0];
    if (!argument.is_inout || has_errors(argument.value)) continue;
    Place place = places_split(rules->arena, argument.value, true);
    VEC_EACH (index, lent) {
      if (places_compare(&lent.items[index], &place) != PLACES_OVERLAP) continue;
      Diag *diag = diag_error(rules->diags, DIAG_OVERLAPPING_ACCESS, place.span, "%s in one call",
                              describe_overlap(rules, &lent.items[index], &place));
      diag_label(diag, lent.items[index].span, "lent `inout` here");
      diag_label(diag, place.span, "and here");
      diag_hint(diag, "copy one of them into a variable, pass that, and store it back afterwards");
      return;
    }
    VEC_PUSH(rules->arena, &lent, place);
  }
}

static void check_walked_place(Rules *rules, const Expr *loop) {
  Place walked = places_split(rules->arena, loop->loop.subject, true);
  if (!walked.root || has_errors(loop->loop.subject)) return;
  // Every access to an object's field is checked at run time.
  PlaceRelation refused = places_is_in_object(&walked) ? PLACES_OVERLAP : PLACES_MAY_OVERLAP;
  Arena *scratch = arena_new();
  PlaceVec mentions = {0};
  places_gather(scratch, loop->loop.body, &mentions);
  VEC_EACH (index, mentions) {
    const Place *mention = &mentions.items[index];
    if (places_compare(&walked, mention) < refused) continue;
    const char *text = rules_quote(rules, walked.span);
    Diag *diag = diag_error(rules->diags, DIAG_OVERLAPPING_ACCESS, mention->span,
                            "cannot use `%s` while the loop changes `%s`",
                            rules_quote(rules, mention->span), text);
    diag_label(diag, walked.span, "lent to the loop here");
    diag_hint(diag, "read it before the loop, or loop over the indexes `0..%s.len()`", text);
  }
  arena_free(scratch);
}

// Forks

typedef struct {
  PlaceVec lent;    // opened by the forker
  PlaceVec changed; // whole variables, each with the span of a change to it
  PlaceVec used;    // all that the branch itself names
} Branch;

typedef struct {
  Rules *rules;
  Branch *branch;
  Table is_pending; // the changed variables that have no entry yet
} ChangeSearch;

static void note_change(void *context, Expr *place) {
  ChangeSearch *search = context;
  Local *root = walk_place_root(place);
  if (!table_get_pointer(&search->is_pending, root)) return;
  table_put_pointer(search->rules->arena, &search->is_pending, root, NULL);
  VEC_PUSH(search->rules->arena, &search->branch->changed,
           (Place){.span = place->span, .root = root});
}

static void find_changes(void *context, Expr *expr) {
  walk_changed_places(expr, note_change, context);
  walk_children(expr, find_changes, context);
}

typedef struct {
  Arena *arena;
  ExprVec lent_places;
  PlaceVec *used;
} UseSearch;

static void gather_unless_lent(void *context, Expr *child) {
  const UseSearch *search = context;
  VEC_EACH (index, search->lent_places) {
    if (search->lent_places.items[index] == child) return;
  }
  places_gather(search->arena, child, search->used);
}

static void survey_branch(Rules *rules, Expr *expr, Branch *branch) {
  Arena *arena = rules->arena;
  BranchUses uses = walk_branch_uses(arena, expr);
  VEC_EACH (index, uses.lent_places) {
    VEC_PUSH(arena, &branch->lent, places_split(arena, uses.lent_places.items[index], true));
  }
  ChangeSearch changes = {.rules = rules, .branch = branch};
  VEC_EACH (index, uses.lent_locals) {
    table_put_pointer(arena, &changes.is_pending, uses.lent_locals.items[index], branch);
  }
  find_changes(&changes, expr);
  if (uses.lent_places.count == 0) {
    places_gather(arena, expr, &branch->used);
  } else {
    walk_children(expr, gather_unless_lent, &(UseSearch){arena, uses.lent_places, &branch->used});
  }
}

// The rule on an actor's state is stricter about these, and reports them itself.
static bool reads_actor_field(const Place *place) {
  return !place->is_lent && place->steps.count > 0 && walk_actor_field(place->steps.items[0]);
}

typedef struct {
  const Place *changed, *other;
} Conflict;

static Conflict find_pair(PlaceVec changed, PlaceVec others, PlaceRelation refused) {
  VEC_EACH (one, changed) {
    VEC_EACH (other, others) {
      Conflict pair = {&changed.items[one], &others.items[other]};
      if (reads_actor_field(pair.other)) continue;
      if (places_compare(pair.changed, pair.other) >= refused) return pair;
    }
  }
  return (Conflict){0};
}

// To read an element a branch takes the whole collection, so that must not be changing.
static Conflict find_conflict(const Branch *changer, const Branch *other) {
  Conflict conflict = find_pair(changer->lent, other->lent, PLACES_OVERLAP);
  if (!conflict.changed) conflict = find_pair(changer->lent, other->used, PLACES_OTHER_ELEMENTS);
  if (!conflict.changed) conflict = find_pair(changer->changed, other->used, PLACES_OVERLAP);
  if (!conflict.changed) conflict = find_pair(changer->changed, other->lent, PLACES_OVERLAP);
  return conflict;
}

static void report_conflict(Rules *rules, Conflict conflict) {
  const Place *changed = conflict.changed;
  const Place *other = conflict.other;
  const char *text = changed->is_lent ? rules_quote(rules, changed->span) : changed->root->name;
  Diag *diag = diag_error(rules->diags, DIAG_OVERLAPPING_ACCESS, other->span,
                          "a `fork` branch cannot %s `%s` while another changes `%s`",
                          other->is_lent ? "change" : "use", rules_quote(rules, other->span), text);
  diag_label(diag, changed->span, "one branch changes it here");
  diag_label(diag, other->span, "another may get here at the same time");
  if (changed->is_lent && !other->is_lent) {
    diag_hint(diag, "read it into a variable before the fork");
  } else {
    diag_hint(diag, "make each branch a call that is lent its own part, as in "
                    "`fork(work(&xs[..mid]), work(&xs[mid..]))`");
  }
}

static void check_fork(Rules *rules, const Expr *fork) {
  Branch *branches = ARENA_ARRAY(rules->arena, Branch, fork->items.count);
  VEC_EACH (index, fork->items) survey_branch(rules, fork->items.items[index], &branches[index]);
  VEC_EACH (changer, fork->items) {
    if (branches[changer].lent.count + branches[changer].changed.count == 0) continue;
    VEC_EACH (other, fork->items) {
      if (other == changer) continue;
      Conflict conflict = find_conflict(&branches[changer], &branches[other]);
      if (!conflict.changed) continue;
      report_conflict(rules, conflict);
      return;
    }
  }
}

static void visit_expr(void *context, Expr *expr) {
  if (expr->kind == EXPR_CALL || expr->kind == EXPR_CALL_VALUE) check_call(context, expr);
  if (expr->kind == EXPR_FOR_INOUT) check_walked_place(context, expr);
  if (expr->kind == EXPR_FORK) check_fork(context, expr);
  walk_children(expr, visit_expr, context);
}

void overlap_check(Rules *rules, const Unit *unit) { visit_expr(rules, unit->expr); }
