#include "check/rules/isolation.h"
#include "check/capabilities.h"
#include "check/traits.h"

// Of fields within fields. A type or a default that goes deeper may be recursive.
enum { DEEPEST_NESTING = 16 };

bool isolation_is_sendable(const Isolation *isolation, Type *type) {
  return !traits_find_unsendable(isolation->rules->checker, isolation->bounds, type);
}

bool isolation_is_first_report(Isolation *isolation, const Local *local) {
  if (table_get_pointer(&isolation->reported, local)) return false;
  table_put_pointer(isolation->arena, &isolation->reported, local, isolation);
  return true;
}

// Comparing

static bool has_one_position(const Isolation *isolation, Type *type, Capabilities *marks,
                             uint32_t depth);

static bool variant_has_one_position(const Isolation *isolation, const Type *type,
                                     const Variant *variant, Capabilities *marks, uint32_t depth) {
  uint32_t count = 0;
  VEC_EACH (index, variant->fields) {
    Type *declared = variant->fields.items[index].type;
    Type *field = types_substitute(isolation->arena, declared, type->arguments);
    if (isolation_is_sendable(isolation, field)) continue;
    Capabilities *part = capabilities_substitute(isolation->arena, declared, marks);
    if (++count > 1 || !has_one_position(isolation, field, part, depth + 1)) return false;
  }
  return true;
}

// Whether no value of the type has objects at two of the `iso` positions.
static bool has_one_position(const Isolation *isolation, Type *type, Capabilities *marks,
                             uint32_t depth) {
  if (!marks || marks->is_iso) return true;
  if (depth > DEEPEST_NESTING || types_is_a(type, DECL_ARRAY)) return false;
  if (type->kind == TYPE_NAMED) {
    VEC_EACH (index, type->decl->variants) {
      const Variant *variant = &type->decl->variants.items[index];
      if (!variant_has_one_position(isolation, type, variant, marks, depth)) return false;
    }
    return true;
  }
  uint32_t count = 0;
  VEC_EACH (index, type->arguments) {
    Type *item = type->arguments.items[index];
    if (isolation_is_sendable(isolation, item)) continue;
    Capabilities *part = capabilities_of_part(marks, index);
    if (++count > 1 || !has_one_position(isolation, item, part, depth + 1)) return false;
  }
  return true;
}

bool isolation_suffices(const Isolation *isolation, Type *type, Capabilities *found,
                        Capabilities *wanted) {
  if (!wanted || isolation_is_sendable(isolation, type)) return true;
  if (!found) return false;
  // The objects of one graph may refer to each other, so it cannot be split.
  if (found->is_iso) return has_one_position(isolation, type, wanted, 0);
  VEC_EACH (index, type->arguments) {
    if (!isolation_suffices(isolation, type->arguments.items[index],
                            capabilities_of_part(found, index),
                            capabilities_of_part(wanted, index))) {
      return false;
    }
  }
  return true;
}

// Searching a value for what its giver keeps

typedef struct {
  const Isolation *isolation;
  Expr *whole;
  bool admits_objects; // that are constructed in sight, outside any `recover`
  uint32_t depth;      // of defaults
} Search;

static Expr *find_kept(const Search *search, Expr *value, Capabilities *wanted);

static bool is_outer_place(const Search *search, const Expr *value) {
  while (walk_place_base(value)) value = walk_place_base(value);
  if (value->kind != EXPR_LOCAL) return false;
  LocalVec outer = walk_free_locals(search->isolation->arena, search->whole);
  VEC_EACH (index, outer) {
    if (outer.items[index] == value->local) return true;
  }
  return false;
}

// A new value that is given up whole may be made of sendable parts from anywhere.
static Expr *find_in_part(const Search *search, Expr *part, Capabilities *marks,
                          const Capabilities *around) {
  if (around->is_iso && isolation_is_sendable(search->isolation, part->type)) return NULL;
  return find_kept(search, part, marks);
}

static Expr *find_in_items(const Search *search, const Expr *value, Capabilities *wanted) {
  VEC_EACH (index, value->items) {
    Capabilities *marks = capabilities_of_part(wanted, value->kind == EXPR_TUPLE ? index : 0);
    Expr *kept = find_in_part(search, value->items.items[index], marks, wanted);
    if (kept) return kept;
  }
  return NULL;
}

static bool is_given(const Expr *construction, uint32_t position) {
  VEC_EACH (index, construction->construct.arguments) {
    if (construction->construct.arguments.items[index].position == position) return true;
  }
  return false;
}

// A default is written in its declaration's type parameters, of which nothing is assumed here.
static bool is_fresh_default(const Search *search, Expr *value, Capabilities *marks) {
  Isolation plain = {.rules = search->isolation->rules, .arena = search->isolation->arena};
  Search inner = {&plain, value, true, search->depth + 1};
  return inner.depth <= DEEPEST_NESTING && !find_kept(&inner, value, marks);
}

static Expr *find_in_fields(const Search *search, Expr *value, Capabilities *wanted) {
  const Isolation *isolation = search->isolation;
  const Type *type = value->type;
  if (types_is_object(type) && !search->admits_objects) return value;
  const Variant *variant = &type->decl->variants.items[value->construct.variant];
  VEC_EACH (index, value->construct.arguments) {
    Argument argument = value->construct.arguments.items[index];
    Type *declared = variant->fields.items[argument.position].type;
    Capabilities *marks = capabilities_substitute(isolation->arena, declared, wanted);
    Expr *kept = find_in_part(search, argument.value, marks, wanted);
    if (kept) return kept;
  }
  VEC_EACH (index, variant->fields) {
    const Field *field = &variant->fields.items[index];
    if (!field->default_value || is_given(value, index)) continue;
    Type *field_type = types_substitute(isolation->arena, field->type, type->arguments);
    if (isolation_is_sendable(isolation, field_type)) continue;
    Capabilities *marks = capabilities_substitute(isolation->arena, field->type, wanted);
    if (!is_fresh_default(search, field->default_value, marks)) return value;
  }
  return NULL;
}

static Expr *find_in_arms(const Search *search, const Expr *match, Capabilities *wanted) {
  VEC_EACH (index, match->match.arms) {
    Expr *kept = find_kept(search, match->match.arms.items[index].body, wanted);
    if (kept) return kept;
  }
  return NULL;
}

static Capabilities *handed_over(const Isolation *isolation, const Expr *value) {
  if (value->kind == EXPR_RECOVER) return capabilities_iso(isolation->arena);
  const Holding *holding = table_get_pointer(&isolation->handovers, value);
  return holding ? holding->isolated : NULL;
}

static Expr *find_kept(const Search *search, Expr *value, Capabilities *wanted) {
  if (!value || !wanted || value->type->has_error || value->type->kind == TYPE_NEVER) return NULL;
  const Isolation *isolation = search->isolation;
  ExprKind kind = value->kind;
  if (kind == EXPR_BLOCK) return find_kept(search, value->block.value, wanted);
  if (kind == EXPR_MATCH) return find_in_arms(search, value, wanted);
  if (kind == EXPR_IF) {
    return find_kept(search, value->branch.then, wanted)
               ?: find_kept(search, value->branch.otherwise, wanted);
  }
  if (kind == EXPR_TUPLE || kind == EXPR_ARRAY) return find_in_items(search, value, wanted);
  if (kind == EXPR_CONSTRUCT) return find_in_fields(search, value, wanted);
  if (isolation_is_sendable(isolation, value->type)) {
    bool has_storage = !types_is_a(value->type, DECL_SCALAR) && !types_is_actor(value->type);
    return has_storage && is_outer_place(search, value) ? value : NULL;
  }
  if (kind == EXPR_TO_OBJECT) return find_in_part(search, value->operand, wanted, wanted);
  return isolation_suffices(isolation, value->type, handed_over(isolation, value), wanted) ? NULL
                                                                                           : value;
}

Expr *isolation_find_kept(const Isolation *isolation, Expr *value, Capabilities *wanted) {
  return find_kept(&(Search){isolation, value, .admits_objects = true}, value, wanted);
}

static Capabilities *isolation_of_tuple(const Isolation *isolation, const Expr *tuple) {
  Capabilities **parts = ARENA_ARRAY(isolation->arena, Capabilities *, tuple->items.count);
  VEC_EACH (index, tuple->items) {
    Expr *item = tuple->items.items[index];
    parts[index] = isolation_of(isolation, item);
    if (!parts[index] && !isolation_is_sendable(isolation, item->type)) return NULL;
  }
  return capabilities_from_parts(isolation->arena, parts, tuple->items.count);
}

Capabilities *isolation_of(const Isolation *isolation, Expr *value) {
  if (isolation_is_sendable(isolation, value->type)) return NULL;
  if (value->kind == EXPR_CONSUME) return handed_over(isolation, value);
  if (value->kind == EXPR_TUPLE) return isolation_of_tuple(isolation, value);
  Capabilities *whole = capabilities_iso(isolation->arena);
  return find_kept(&(Search){isolation, .whole = value}, value, whole) ? NULL : whole;
}
