// Patterns that bind names and take values apart.
#include "base/suggest.h"
#include "check/body/forms.h"
#include "check/body/meaning.h"
#include "check/inquiry/notes.h"

typedef struct {
  Body *body;
  BindingMode mode;
  Table locals;   // name -> Local, which the alternatives of `|` share
  Table is_bound; // the set of those in `bound`
  Local *newest;  // the last that was added to `locals`
  LocalVec bound; // by the parts that have been read, with one alternative of each `|`
} Binding;

static Pattern *check(Binding *binding, const AstPattern *written, Type *type);

static Pattern *wildcard(Body *body, Span span, Type *type) {
  return nodes_pattern(body, PATTERN_WILDCARD, span, type);
}

// Its names are still bound, so that their uses are not reported.
static Pattern *abandon(Binding *binding, const AstPattern *written) {
  Type *error = binding->body->checker->error;
  if (written->kind == AST_PATTERN_PATH) {
    VEC_EACH (i, written->path.fields) check(binding, written->path.fields.items[i].pattern, error);
  } else {
    VEC_EACH (i, written->items) check(binding, written->items.items[i], error);
  }
  binding->body->inference.has_errors = true;
  return wildcard(binding->body, written->span, error);
}

// Makes the value's type one with the pattern's.
static bool fits(Body *body, Span span, Type *type, Type *shape, const char *what) {
  type = body_current(body, type);
  if (infer_unify(&body->inference, type, shape)) return type->kind != TYPE_ERROR;
  if (body->inference.is_exhausted) {
    infer_report_huge_type(&body->inference, span);
    return false;
  }
  Diag *diag = diag_error(body->diags, DIAG_TYPE_MISMATCH, span,
                          "this pattern is for %s, but the value is %s", what,
                          types_describe(body->arena, type));
  if (types_is(type, body->known->option) && shape->decl != body->known->result) {
    diag_hint(diag, "look inside it with `Some(...)`");
  }
  return false;
}

// Names

static void set_bound(Binding *binding, Local *local, bool is_bound) {
  table_put_pointer(binding->body->arena, &binding->is_bound, local, is_bound ? local : NULL);
}

static void add_bound(Binding *binding, Local *local) {
  if (table_get_pointer(&binding->is_bound, local)) return;
  set_bound(binding, local, true);
  VEC_PUSH(binding->body->arena, &binding->bound, local);
}

static Pattern *bind(Binding *binding, AstName name, bool is_var, Type *type) {
  Body *body = binding->body;
  Local *local = table_get_pointer(&binding->locals, name.text);
  if (!local) {
    local = nodes_local(body, name.text, name.span, type);
    table_put_pointer(body->arena, &binding->locals, name.text, local);
    binding->newest = local;
  } else if (table_get_pointer(&binding->is_bound, local)) {
    Diag *diag = diag_error(body->diags, DIAG_DEFINED_TWICE, name.span,
                            "`%s` is bound twice in one pattern", name.text);
    diag_label(diag, local->span, "first bound here");
    diag_hint(diag, "use two names, and compare them in a guard");
  } else if (!infer_unify(&body->inference, local->type, type)) {
    Diag *diag =
        diag_error(body->diags, DIAG_TYPE_MISMATCH, name.span,
                   "`%s` is %s here, but %s in another alternative", name.text,
                   types_describe(body->arena, type), types_describe(body->arena, local->type));
    diag_label(diag, local->span, "first bound here");
  }
  notes_use_local(body->checker, name, local);
  local->is_mutable |= is_var || binding->mode == BINDS_MUTABLY;
  add_bound(binding, local);
  Pattern *pattern = nodes_pattern(body, PATTERN_BIND, name.span, type);
  pattern->local = local;
  return pattern;
}

static Pattern *check_name(Binding *binding, const AstPattern *written, Type *type) {
  Pattern *pattern = bind(binding, written->bind.name, written->bind.is_var, type);
  pattern->span = written->span;
  if (!written->bind.inner) return pattern;
  VEC_PUSH(binding->body->arena, &pattern->children, check(binding, written->bind.inner, type));
  return pattern;
}

// Alternatives

// Unbinds the locals from `mark` on, and gives them.
static LocalVec take_back(Binding *binding, uint32_t mark) {
  LocalVec taken = {0};
  for (uint32_t i = mark; i < binding->bound.count; i++) {
    set_bound(binding, binding->bound.items[i], false);
    VEC_PUSH(binding->body->arena, &taken, binding->bound.items[i]);
  }
  binding->bound.count = mark;
  return taken;
}

static void report_unbound(Body *body, const Local *local, Span alternative) {
  Diag *diag = diag_error(body->diags, DIAG_UNEVEN_ALTERNATIVES, alternative,
                          "this alternative does not bind `%s`", local->name);
  diag_label(diag, local->span, "another one does");
  diag_hint(diag, "every side of `|` must bind the same names");
}

static Pattern *check_alternatives(Binding *binding, const AstPattern *written, Type *type) {
  Body *body = binding->body;
  Pattern *pattern = nodes_pattern(body, PATTERN_OR, written->span, type);
  uint32_t mark = binding->bound.count;
  LocalVec all = {0};
  VEC_EACH (i, written->items) {
    Pattern *alternative = check(binding, written->items.items[i], type);
    VEC_PUSH(body->arena, &pattern->children, alternative);
    uint32_t own_end = binding->bound.count;
    VEC_EACH (j, all) add_bound(binding, all.items[j]);
    if (binding->bound.count > own_end) {
      report_unbound(body, binding->bound.items[own_end], alternative->span);
    } else if (i > 0 && own_end - mark > all.count) {
      report_unbound(body, binding->newest, pattern->children.items[0]->span);
    }
    all = take_back(binding, mark);
  }
  VEC_EACH (i, all) add_bound(binding, all.items[i]);
  return pattern;
}

// Tuples and arrays

static Pattern *check_tuple(Binding *binding, const AstPattern *written, Type *type) {
  Body *body = binding->body;
  uint32_t count = written->items.count;
  Type *tuple = types_tuple(body->arena, collections_item_types(body, count, type));
  if (!fits(body, written->span, type, tuple, arena_format(body->arena, "a tuple of %u", count))) {
    return abandon(binding, written);
  }
  Pattern *pattern = nodes_pattern(body, PATTERN_TUPLE, written->span, tuple);
  VEC_EACH (i, written->items) {
    VEC_PUSH(body->arena, &pattern->children,
             check(binding, written->items.items[i], tuple->arguments.items[i]));
  }
  return pattern;
}

static Pattern *check_array(Binding *binding, const AstPattern *written, Type *type) {
  Body *body = binding->body;
  Type *array = body_instance_like(body, body->known->array, type);
  if (!fits(body, written->span, type, array, "an array")) return abandon(binding, written);
  Pattern *pattern = nodes_pattern(body, PATTERN_ARRAY, written->span, array);
  VEC_EACH (i, written->items) {
    const AstPattern *item = written->items.items[i];
    bool is_rest = item->kind == AST_PATTERN_REST;
    if (is_rest) {
      pattern->has_rest = true;
      pattern->rest_index = i;
    }
    VEC_PUSH(body->arena, &pattern->children,
             check(binding, item, is_rest ? array : array->arguments.items[0]));
  }
  return pattern;
}

// Variants and structs

static bool find_named_field(Body *body, const Variant *variant, AstName name, uint32_t *position) {
  uint32_t count = variant->fields.count;
  for (uint32_t step = 0; step < count; step++) {
    uint32_t candidate = (*position + step) % count;
    if (variant->fields.items[candidate].name != name.text) continue;
    *position = candidate;
    return true;
  }
  Diag *diag = diag_error(body->diags, DIAG_UNKNOWN_MEMBER, name.span, "`%s` has no field `%s`",
                          variant->name, name.text);
  Suggestion suggestion = suggest_start(name.text);
  VEC_EACH (i, variant->fields) suggest_consider(&suggestion, variant->fields.items[i].name);
  suggest_hint(&suggestion, diag);
  return false;
}

static bool check_field_count(Body *body, const AstPattern *written, const Variant *variant) {
  uint32_t count = variant->fields.count;
  uint32_t given = written->path.fields.count;
  if (given == count || (given < count && written->path.has_rest)) return true;
  Diag *diag = diag_error(body->diags, DIAG_PATTERN_FIELDS, written->span,
                          "`%s` has %u field%s, but this pattern has %u", variant->name, count,
                          checker_plural(count), given);
  if (given < count) diag_hint(diag, "`..` stands for the rest, as in `%s(..)`", variant->name);
  return false;
}

// The written pattern of each field, or null where `..` stands for it. Null after a mistake.
static const AstPattern **pair_fields(Body *body, const AstPattern *written, const TypeDecl *decl,
                                      const Variant *variant) {
  uint32_t count = variant->fields.count;
  if (!check_field_count(body, written, variant)) return NULL;
  const AstPattern **parts = ARENA_ARRAY(body->arena, const AstPattern *, count);
  uint32_t next = 0;
  VEC_EACH (i, written->path.fields) {
    const AstFieldPattern *field = &written->path.fields.items[i];
    while (next < count && parts[next]) next++;
    bool is_after_rest = written->path.has_rest && i >= written->path.rest_position;
    uint32_t position = is_after_rest ? count - (written->path.fields.count - i) : next;
    if (field->name.text && !find_named_field(body, variant, field->name, &position)) return NULL;
    const Field *declared = &variant->fields.items[position];
    notes_use_field(body->checker, field->name, decl, variant, declared, NULL);
    if (parts[position] || (declared->is_private && !body->scope.module->is_std)) {
      diag_error(body->diags, parts[position] ? DIAG_PATTERN_FIELDS : DIAG_PRIVATE,
                 field->pattern->span, "this field of `%s` is %s", variant->name,
                 parts[position] ? "matched twice" : "private");
      return NULL;
    }
    parts[position] = field->pattern;
  }
  return parts;
}

static Pattern *check_fields(Binding *binding, const AstPattern *written, const Meaning *meaning,
                             Type *type) {
  Body *body = binding->body;
  Type *shape = meaning->type;
  const char *what = arena_format(body->arena, "`%s`", shape->decl->name);
  if (!fits(body, written->span, type, shape, what)) return abandon(binding, written);
  const Variant *variant = &shape->decl->variants.items[meaning->variant];
  const AstPattern **parts = pair_fields(body, written, shape->decl, variant);
  if (!parts) return abandon(binding, written);
  Pattern *pattern = nodes_variant_pattern(body, written->span, shape, meaning->variant, NULL);
  VEC_EACH (i, variant->fields) {
    Type *field = types_substitute(body->arena, variant->fields.items[i].type, shape->arguments);
    VEC_PUSH(body->arena, &pattern->children,
             parts[i] ? check(binding, parts[i], field) : wildcard(body, written->span, field));
  }
  return pattern;
}

static Meaning find_path(Body *body, const AstPattern *written, Type *type) {
  const AstPath *path = &written->path.path;
  AstArgumentVec fields = {.count = written->path.fields.count};
  Usage last = {.wanted = type, .arguments = written->path.has_parentheses ? &fields : NULL};
  Usage inner = {.is_base = true};
  Meaning meaning = lookup_name(body, path->items[0], path->count == 1 ? last : inner);
  for (uint32_t i = 1; i < path->count; i++) {
    meaning = selection_find(body, &meaning, path->items[i], i + 1 == path->count ? last : inner);
  }
  return meaning;
}

static Pattern *check_path(Binding *binding, const AstPattern *written, Type *type) {
  Body *body = binding->body;
  Meaning meaning = find_path(body, written, type);
  bool is_record = meaning.kind == MEANING_TYPE &&
                   (types_is_a(meaning.type, DECL_STRUCT) || types_is_a(meaning.type, DECL_CLASS));
  if (is_record || meaning.kind == MEANING_VARIANT) {
    return check_fields(binding, written, &meaning, type);
  }
  const Expr *value = meaning.kind == MEANING_VALUE ? meaning.value : NULL;
  if (value && value->kind == EXPR_CONSTANT && !written->path.has_parentheses) {
    meaning.value->span = written->span;
    return value_patterns_from_constant(body, meaning.value, type);
  }
  if (!value || value->kind != EXPR_ERROR) {
    diag_error(body->diags, DIAG_WRONG_KIND_OF_NAME, written->span,
               "`%s` is not a variant, a struct or a %s", VEC_LAST(written->path.path).text,
               written->path.has_parentheses ? "class" : "constant");
  }
  return abandon(binding, written);
}

static Pattern *check(Binding *binding, const AstPattern *written, Type *type) {
  Body *body = binding->body;
  switch (written->kind) {
  case AST_PATTERN_ERROR: return wildcard(body, written->span, body->checker->error);
  case AST_PATTERN_WILDCARD: return wildcard(body, written->span, type);
  case AST_PATTERN_BIND: return check_name(binding, written, type);
  case AST_PATTERN_LITERAL:
  case AST_PATTERN_RANGE: return value_patterns_check(body, written, type);
  case AST_PATTERN_TUPLE: return check_tuple(binding, written, type);
  case AST_PATTERN_ARRAY: return check_array(binding, written, type);
  case AST_PATTERN_REST:
    if (!written->rest_name.text) return wildcard(body, written->span, type);
    return bind(binding, written->rest_name, false, type);
  case AST_PATTERN_PATH: return check_path(binding, written, type);
  case AST_PATTERN_OR: return check_alternatives(binding, written, type);
  }
  UNREACHABLE("corrupt pattern kind");
}

Pattern *patterns_check(Body *body, const AstPattern *written, Type *type, BindingMode mode) {
  Binding binding = {.body = body, .mode = mode};
  Pattern *pattern = check(&binding, written, type);
  VEC_EACH (i, binding.bound) body_bind_local(body, binding.bound.items[i]);
  return pattern;
}
