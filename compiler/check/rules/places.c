#include "check/rules/places.h"
#include "check/walk.h"
#include <string.h>

enum { LONGEST_CONSTANT_CHAIN = 16 };

Place places_split(Arena *arena, Expr *expr, bool is_lent) {
  Place place = {.span = expr->span, .is_lent = is_lent};
  Expr *root = expr;
  for (; walk_place_base(root); root = walk_place_base(root)) place.steps.count++;
  if (root->kind == EXPR_LOCAL) place.root = root->local;
  place.steps.items = ARENA_ARRAY(arena, Expr *, place.steps.count);
  for (uint32_t index = place.steps.count; index-- > 0; expr = walk_place_base(expr)) {
    place.steps.items[index] = expr;
  }
  return place;
}

typedef struct {
  Arena *arena;
  PlaceVec *places;
  const Expr *counted_base; // part of a longer place that has been added
} Gathering;

static void gather(void *context, Expr *expr) {
  Gathering gathering = *(const Gathering *)context;
  bool is_place = expr->kind == EXPR_LOCAL || walk_place_base(expr);
  if (is_place && expr != gathering.counted_base) {
    Place place = places_split(gathering.arena, expr, false);
    if (place.root) VEC_PUSH(gathering.arena, gathering.places, place);
  }
  gathering.counted_base = walk_place_base(expr);
  walk_children(expr, gather, &gathering);
}

void places_gather(Arena *arena, Expr *expr, PlaceVec *places) {
  gather(&(Gathering){.arena = arena, .places = places}, expr);
}

// Indexes

static const Expr *through_constants(const Expr *expr) {
  for (int links = 0; links < LONGEST_CONSTANT_CHAIN && expr->kind == EXPR_CONSTANT; links++) {
    const Function *constant = expr->callee.function;
    if (!constant->body || expr->callee.type_arguments.count > 0) break;
    expr = constant->body;
  }
  return expr;
}

// Written alike, from parts whose value cannot change in between. Two absent bounds are alike.
static bool is_same_value(const Expr *first, const Expr *second) {
  if (!first || !second) return first == second;
  first = through_constants(first);
  second = through_constants(second);
  if (first->kind != second->kind) return false;
  if (first->kind == EXPR_INTEGER) return first->integer == second->integer;
  if (first->kind == EXPR_LOCAL) return first->local == second->local;
  if (first->kind == EXPR_STRING) {
    return first->string.length == second->string.length &&
           memcmp(first->string.bytes, second->string.bytes, first->string.length) == 0;
  }
  if (first->kind == EXPR_FIELD) {
    return first->field.index == second->field.index &&
           is_same_value(first->field.base, second->field.base);
  }
  return first->kind == EXPR_BINARY && first->operation.op == second->operation.op &&
         is_same_value(first->operation.left, second->operation.left) &&
         is_same_value(first->operation.right, second->operation.right);
}

static bool is_same_step(const Expr *first, const Expr *second) {
  if (first->kind != second->kind) return false;
  if (first->kind == EXPR_INDEX) return is_same_value(first->index.key, second->index.key);
  return first->slice.is_inclusive == second->slice.is_inclusive &&
         is_same_value(first->slice.low, second->slice.low) &&
         is_same_value(first->slice.high, second->slice.high);
}

// The elements start..end that an index or a slice takes.
typedef struct {
  bool is_known;
  __int128 start, end;
} Extent;

static bool read_bound(const Expr *bound, __int128 *value) {
  if (!bound) return true;
  bound = through_constants(bound);
  if (bound->kind == EXPR_INTEGER) *value = bound->integer;
  return bound->kind == EXPR_INTEGER;
}

static Extent extent_of(const Expr *step) {
  Extent extent = {.end = INT64_MAX};
  if (step->kind == EXPR_INDEX) {
    extent.is_known = read_bound(step->index.key, &extent.start);
    extent.end = extent.start + 1;
  } else {
    extent.is_known =
        read_bound(step->slice.low, &extent.start) && read_bound(step->slice.high, &extent.end);
    extent.end += step->slice.is_inclusive;
  }
  return extent;
}

static bool contains(Extent outer, Extent inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

// For steps at `depth` that are not alike. Below a slice positions count from its start, so
// the steps further down cannot be compared.
static PlaceRelation compare_extents(const Place *first, const Place *second, uint32_t depth) {
  Extent one = extent_of(first->steps.items[depth]);
  Extent other = extent_of(second->steps.items[depth]);
  if (!one.is_known || !other.is_known) return PLACES_MAY_OVERLAP;
  __int128 start = one.start > other.start ? one.start : other.start;
  if (start >= one.end || start >= other.end) return PLACES_OTHER_ELEMENTS;
  bool first_ends = depth + 1 == first->steps.count;
  bool second_ends = depth + 1 == second->steps.count;
  bool is_certain = (first_ends && second_ends) || (first_ends && contains(one, other)) ||
                    (second_ends && contains(other, one));
  return is_certain ? PLACES_OVERLAP : PLACES_MAY_OVERLAP;
}

// Places

static bool enters_object(const Place *place, uint32_t depth) {
  for (; depth < place->steps.count; depth++) {
    if (walk_is_class_field(place->steps.items[depth])) return true;
  }
  return false;
}

bool places_is_in_object(const Place *place) { return enters_object(place, 0); }

// An object's field does not lie inside the variable that refers to the object.
static bool leads_away(const Place *place, uint32_t depth) {
  return place->is_lent && enters_object(place, depth);
}

PlaceRelation places_compare(const Place *first, const Place *second) {
  if (!first->root || first->root != second->root) return PLACES_OTHER_FIELDS;
  PlaceRelation apart = PLACES_OTHER_FIELDS;
  PlaceRelation together = PLACES_OVERLAP;
  uint32_t depth = 0;
  for (; depth < first->steps.count && depth < second->steps.count; depth++) {
    const Expr *one = first->steps.items[depth];
    const Expr *other = second->steps.items[depth];
    if (one->kind == EXPR_FIELD || other->kind == EXPR_FIELD) {
      if (one->kind != other->kind) return PLACES_MAY_OVERLAP;
      if (one->field.index != other->field.index) return apart;
      continue;
    }
    apart = PLACES_OTHER_ELEMENTS;
    if (is_same_step(one, other)) continue;
    PlaceRelation relation = compare_extents(first, second, depth);
    if (relation == PLACES_OTHER_ELEMENTS) return relation;
    if (relation == PLACES_MAY_OVERLAP) together = relation;
    if (one->kind == EXPR_SLICE || other->kind == EXPR_SLICE) break;
  }
  return leads_away(first, depth) || leads_away(second, depth) ? apart : together;
}
