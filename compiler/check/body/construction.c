// A variant or a type that is called: it builds a value, or converts a number.
#include "check/body/arguments.h"
#include "check/body/forms.h"
#include "check/body/meaning.h"
#include "check/inquiry/notes.h"
#include "check/members.h"

// Conversions

static bool is_number(const Body *body, const Type *type) {
  return infer_is_integer(&body->inference, type) || infer_is_float(&body->inference, type);
}

static bool is_conversion_target(const Body *body, const Type *type) {
  return is_number(body, type) || types_is_scalar(type, SCALAR_CHAR);
}

static bool can_convert(const Body *body, const Type *from, const Type *to) {
  const Inference *inference = &body->inference;
  if (infer_is_integer(inference, from)) return true;
  if (types_is_scalar(from, SCALAR_CHAR)) return !infer_is_float(inference, to);
  if (types_is_scalar(from, SCALAR_BOOL)) return infer_is_integer(inference, to);
  return (infer_is_float(inference, from) || types_is(from, body->known->big_int)) &&
         is_number(body, to);
}

static void complete_conversion(Body *body, void *node) {
  Expr *expr = node;
  Expr *operand = expr->operand;
  Type *from = infer_resolve(&body->inference, operand->type);
  if (from->has_error || from->kind == TYPE_NEVER) return;
  if (!can_convert(body, from, expr->type)) {
    const char *target = types_show(body->arena, expr->type);
    Diag *diag = diag_error(body->diags, DIAG_BAD_CONVERSION, expr->span,
                            "cannot convert %s to `%s`", types_describe(body->arena, from), target);
    if (types_is(from, body->known->string) && is_number(body, expr->type)) {
      diag_hint(diag, "read a number from text with `%s.parse(text)`", target);
    } else if (types_is_a(from, DECL_ENUM)) {
      diag_hint(diag, "give each variant its number with `match`");
    }
  } else if (types_is(from, body->known->big_int)) {
    *expr = *nodes_call(body, expr->span, nodes_prelude_function(body, "big_to_scalar"),
                        TYPES_LIST(body->arena, expr->type), NODES_LIST(body, operand));
  }
}

static Expr *convert(Body *body, Span span, Type *type, Expr *operand) {
  Expr *expr = nodes_around(body, EXPR_CONVERT, span, type, operand);
  body_complete_later(body, complete_conversion, expr);
  return expr;
}

static bool is_one_value(const AstArgumentVec *arguments) {
  return arguments->count == 1 && !arguments->items[0].name.text;
}

// In `U64(0xffff_ffff_ffff_ffff)` the literal is no `Int`, so it takes the new type at once.
static bool is_wide_literal(const AstArgumentVec *arguments) {
  __int128 value = 0;
  return is_one_value(arguments) && literals_read_integer(arguments->items[0].value, &value) &&
         (value < INT64_MIN || value > INT64_MAX);
}

static Expr *check_conversion(Body *body, Type *type, const AstArgumentVec *arguments, Span span) {
  if (!is_one_value(arguments)) {
    diag_error(body->diags, DIAG_BAD_CONVERSION, span, "`%s(...)` converts exactly one value",
               types_show(body->arena, type));
    return arguments_abandon(body, arguments, span);
  }
  const AstExpr *operand = arguments->items[0].value;
  if (is_wide_literal(arguments)) return expression_check(body, operand, type);
  return convert(body, span, type, expression_check(body, operand, NULL));
}

// The library's own code builds such a type by naming its fields.
static Function *find_converter(Body *body, const Type *type, const AstArgumentVec *arguments) {
  if (type->kind != TYPE_NAMED || (body->scope.module->is_std && !is_one_value(arguments))) {
    return NULL;
  }
  Checker *checker = body->checker;
  return members_find_declared(type->decl, checker_name(checker, "convert"), checker->prelude);
}

// Fields

static bool has_default(const TypeDecl *decl, const Variant *variant, uint32_t field) {
  return table_get_pointer(&decl->info->defaulted, &variant->fields.items[field]);
}

static bool is_hidden(const Body *body, const Field *field) {
  return field->is_private && !body->scope.module->is_std;
}

static bool is_constructible(const Body *body, const Type *type) {
  if (!types_is_a(type, DECL_STRUCT) && !types_is_object(type)) return false;
  const Variant *variant = &type->decl->variants.items[0];
  VEC_EACH (i, variant->fields) {
    if (is_hidden(body, &variant->fields.items[i]) && !has_default(type->decl, variant, i)) {
      return false;
    }
  }
  return true;
}

static ArgumentShape shape_of_fields(Body *body, const Type *type, uint32_t index) {
  const Variant *variant = &type->decl->variants.items[index];
  ArgumentShape shape = {arena_format(body->arena, "`%s`", variant->name), "field",
                         .declared_at = variant->span};
  VEC_EACH (i, variant->fields) {
    const Field *field = &variant->fields.items[i];
    ArgumentSlot slot = {field->name, types_substitute(body->arena, field->type, type->arguments),
                         .has_default = has_default(type->decl, variant, i),
                         .is_closed = is_hidden(body, field)};
    VEC_PUSH(body->arena, &shape.slots, slot);
  }
  return shape;
}

static Expr *start_value(Body *body, const Meaning *meaning, Type *type, Span span) {
  body_require_all(body, type->decl->bounds, type->arguments, meaning->name.span, type->decl->name);
  return nodes_construct(body, span, type, meaning->variant, (ExprVec){0});
}

Expr *construction_check_fields(Body *body, const Meaning *callee, Type *type,
                                const AstArgumentVec *arguments, Span span) {
  Expr *expr = start_value(body, callee, type, span);
  if (type->decl->is_actor) actors_make_spawn(body, expr);
  notes_name_fields(body->checker, arguments, type->decl,
                    &type->decl->variants.items[callee->variant]);
  ArgumentShape shape = shape_of_fields(body, type, callee->variant);
  bool fits = arguments_check(body, &shape, arguments, span, &expr->construct.arguments);
  return fits ? expr : nodes_error(body, span);
}

static void report_no_constructor(Body *body, const Meaning *meaning, Type *type) {
  const char *name = meaning->name.text;
  Diag *diag =
      diag_error(body->diags, DIAG_NOT_CALLABLE, meaning->span, "`%s` has no constructor", name);
  if (types_is_a(type, DECL_ENUM) && type->decl->variants.count > 0) {
    diag_hint(diag, "name a variant, as in `%s.%s`", name, type->decl->variants.items[0].name);
  } else if (types_is_a(type, DECL_TRAIT)) {
    diag_hint(diag, "it is a trait; make a value of a type that implements it");
  } else if (types_is_actor(type)) {
    diag_hint(diag, "it is an actor; start one with `spawn %s(...)`", name);
  } else if (types_is(type, body->known->array)) {
    diag_hint(diag, "write `[a, b]`, `Array.filled(length, value)` or `items.collect()`");
  } else if (types_is(type, body->known->string)) {
    diag_hint(diag, "write `value.to_string()`");
  }
}

Expr *construction_check(Body *body, const Meaning *callee, const AstArgumentVec *arguments,
                         Span span, Type *wanted) {
  Type *type = body_current(body, callee->type);
  coerce_anticipate(body, type, wanted);
  if (callee->kind == MEANING_VARIANT) {
    return construction_check_fields(body, callee, type, arguments, span);
  }
  if (is_conversion_target(body, type)) return check_conversion(body, type, arguments, span);
  if (types_is(type, body->known->big_int) && is_wide_literal(arguments)) {
    return expression_check(body, arguments->items[0].value, type);
  }
  Function *converter = find_converter(body, type, arguments);
  if (converter) {
    Meaning function = meaning_of_function(body, converter, type->arguments, callee->name);
    return calls_apply(body, &function, arguments, span, wanted);
  }
  if (arguments->count == 0 && types_is(type, body->known->array)) {
    return nodes_new(body, EXPR_ARRAY, span, type);
  }
  if (arguments->count == 0 && types_is(type, body->known->string)) {
    return nodes_string(body, span, (AstString){"", 0});
  }
  if (is_constructible(body, type)) {
    return construction_check_fields(body, callee, type, arguments, span);
  }
  report_no_constructor(body, callee, type);
  return arguments_abandon(body, arguments, span);
}

// As values

static Expr *add_parameter(Body *body, Expr *closure, Type *type) {
  Local *local = nodes_local(body, "_value", closure->span, type);
  VEC_PUSH(body->arena, &closure->closure.parameters, local);
  return nodes_use(body, closure->span, local);
}

static Expr *close_over(Body *body, Expr *closure, Expr *value) {
  Type shape = {TYPE_FUNCTION, .result = value->type};
  VEC_EACH (i, closure->closure.parameters) {
    VEC_PUSH(body->arena, &shape.arguments, closure->closure.parameters.items[i]->type);
  }
  closure->closure.body = value;
  closure->type = types_new(body->arena, shape);
  return closure;
}

static Expr *as_function(Body *body, const Meaning *meaning, Type *type) {
  Span span = meaning->span;
  Expr *closure = nodes_new(body, EXPR_CLOSURE, span, body->checker->unit);
  if (is_conversion_target(body, type)) {
    Expr *operand = add_parameter(body, closure, body_fresh(body));
    return close_over(body, closure, convert(body, span, type, operand));
  }
  Expr *value = start_value(body, meaning, type, span);
  ArgumentShape shape = shape_of_fields(body, type, meaning->variant);
  VEC_EACH (i, shape.slots) {
    if (shape.slots.items[i].is_closed) continue;
    Argument field = {add_parameter(body, closure, shape.slots.items[i].type), .position = i};
    VEC_PUSH(body->arena, &value->construct.arguments, field);
  }
  return close_over(body, closure, value);
}

Expr *construction_as_value(Body *body, const Meaning *meaning, Type *wanted) {
  Type *type = body_current(body, meaning->type);
  wanted = body_current(body, wanted);
  bool is_variant = meaning->kind == MEANING_VARIANT;
  bool has_fields = is_variant || is_constructible(body, type);
  if (has_fields && type->decl->variants.items[meaning->variant].fields.count == 0) {
    return start_value(body, meaning, type, meaning->span);
  }
  bool wants_function = wanted && wanted->kind == TYPE_FUNCTION;
  bool may_be_function = wants_function || !wanted || wanted->kind == TYPE_VARIABLE;
  if (is_variant ? may_be_function
                 : wants_function && (has_fields || is_conversion_target(body, type))) {
    return as_function(body, meaning, type);
  }
  if (wanted && wanted->kind == TYPE_ERROR) return nodes_error(body, meaning->span);
  const char *name = meaning->name.text;
  Diag *diag =
      diag_error(body->diags, DIAG_WRONG_KIND_OF_NAME, meaning->span,
                 is_variant ? "`%s` needs its fields" : "`%s` is a type, not a value", name);
  if (has_fields) diag_hint(diag, "make a value with `%s(...)`", name);
  return nodes_error(body, meaning->span);
}
