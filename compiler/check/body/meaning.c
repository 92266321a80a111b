#include "check/body/meaning.h"
#include "check/annotation.h"
#include "check/body/forms.h"
#include "check/body/functions.h"
#include "check/inquiry/notes.h"

Meaning meaning_of_value(Expr *value) {
  return (Meaning){.kind = MEANING_VALUE, .span = value->span, .value = value};
}

Meaning meaning_of_variant(Type *type, uint32_t variant, AstName name) {
  return (Meaning){MEANING_VARIANT, name.span, name, .type = type, .variant = variant};
}

static Expr *read_constant(Body *body, Function *constant, TypeVec type_arguments, Span span) {
  Type *declared = functions_constant_type(body->checker, constant, span);
  body_require_all(body, constant->info->demands, type_arguments, span, constant->name);
  Type *type = types_substitute(body->arena, declared, type_arguments);
  Expr *expr = nodes_new(body, EXPR_CONSTANT, span, type);
  expr->callee = nodes_callee(body, constant, type_arguments);
  return expr;
}

Meaning meaning_of_function(Body *body, Function *function, TypeVec owner_arguments, AstName name) {
  notes_use_function(body->checker, name, function);
  TypeVec list = types_list(body->arena, owner_arguments.items, owner_arguments.count);
  while (list.count < function->type_parameter_count) {
    VEC_PUSH(body->arena, &list, body_fresh(body));
  }
  if (function->kind == FUNCTION_CONSTANT) {
    return meaning_of_value(read_constant(body, function, list, name.span));
  }
  return (Meaning){MEANING_FUNCTION, name.span, name, .function = function, .type_arguments = list};
}

Meaning meaning_of_symbol(Body *body, const Symbol *symbol, AstName name) {
  Checker *checker = body->checker;
  notes_use_symbol(checker, name, symbol);
  switch (symbol->kind) {
  case SYMBOL_FUNCTION: return meaning_of_function(body, symbol->function, (TypeVec){0}, name);
  case SYMBOL_MODULE: return (Meaning){MEANING_MODULE, name.span, name, .symbol = symbol};
  case SYMBOL_ERROR: break;
  case SYMBOL_TYPE:
  case SYMBOL_ALIAS: {
    TypeVec arguments = infer_fresh_list(&body->inference, annotation_arity(checker, symbol));
    Type *type = annotation_apply(checker, symbol, arguments, name.span);
    if (type->kind == TYPE_ERROR) break;
    return (Meaning){MEANING_TYPE, name.span, name, .type = type, .symbol = symbol};
  }
  }
  return meaning_of_value(nodes_error(body, name.span));
}

// Type arguments

static void give_to_function(Body *body, const Meaning *meaning, TypeVec given, Span span) {
  const Function *function = meaning->function;
  uint32_t first = function->info->owner_parameter_count;
  uint32_t arity = function->type_parameter_count - first;
  if (given.count != arity) {
    diag_error(body->diags, DIAG_TYPE_ARGUMENTS, span, "`%s` takes %u type argument%s, not %u",
               function->name, arity, checker_plural(arity), given.count);
  }
  for (uint32_t i = 0; i < arity; i++) {
    Type *argument = given.count == arity ? given.items[i] : body->checker->error;
    coerce_exactly(body, span, argument, meaning->type_arguments.items[first + i]);
  }
}

static Meaning apply_types(Body *body, Meaning base, const AstExpr *written) {
  if (written->bracket.types.count == 0) {
    diag_error(body->diags, DIAG_WRONG_KIND_OF_NAME, written->span,
               "`%s` is a %s, so only types may follow it in brackets", base.name.text,
               base.kind == MEANING_FUNCTION ? "function" : "type");
    return meaning_of_value(nodes_error(body, written->span));
  }
  TypeVec given = {0};
  VEC_EACH (i, written->bracket.types) {
    VEC_PUSH(body->arena, &given, body_read_type(body, written->bracket.types.items[i]));
  }
  if (base.kind == MEANING_FUNCTION) {
    give_to_function(body, &base, given, written->span);
    return base;
  }
  if (base.kind == MEANING_TYPE && base.symbol) {
    Type *type = annotation_apply(body->checker, base.symbol, given, written->span);
    infer_unify(&body->inference, base.type, type);
    base.type = type;
    if (type->kind != TYPE_ERROR) return base;
  } else {
    Diag *diag = diag_error(body->diags, DIAG_TYPE_ARGUMENTS, written->span,
                            "`%s` takes no type arguments", base.name.text);
    if (base.kind == MEANING_VARIANT && base.type->arguments.count > 0) {
      diag_hint(diag, "give them to its enum: `%s[...].%s`", base.type->decl->name, base.name.text);
    }
  }
  return meaning_of_value(nodes_error(body, written->span));
}

static Meaning find_bracket(Body *body, const AstExpr *written) {
  Meaning base = meaning_find(body, written->bracket.base, (Usage){.is_base = true});
  if (base.kind != MEANING_VALUE) return apply_types(body, base, written);
  // After a mistake, there is no telling whether the brackets hold types or an index.
  if (base.value->kind == EXPR_ERROR && written->bracket.types.count > 0) return base;
  return meaning_of_value(indexing_check(body, written, base.value));
}

static Meaning find_member(Body *body, const AstExpr *written, Usage usage) {
  Meaning base = meaning_find(body, written->member.base, (Usage){.is_base = true});
  return selection_find(body, &base, written->member.name, usage);
}

Meaning meaning_find(Body *body, const AstExpr *written, Usage usage) {
  Meaning meaning;
  body->checker->depth++;
  if (written->kind == AST_EXPR_NAME) {
    meaning = lookup_name(body, written->name, usage);
  } else if (written->kind == AST_EXPR_MEMBER) {
    meaning = find_member(body, written, usage);
  } else if (written->kind == AST_EXPR_BRACKET) {
    meaning = find_bracket(body, written);
  } else {
    meaning = meaning_of_value(expression_check(body, written, NULL));
  }
  body->checker->depth--;
  meaning.span = written->span;
  if (meaning.kind == MEANING_VALUE) meaning.value->span = written->span;
  return meaning;
}

// Values

static Expr *function_as_value(Body *body, const Meaning *meaning) {
  Function *function = meaning->function;
  Type shape = {TYPE_FUNCTION, .result = function->result};
  bool is_expressible = function->kind != FUNCTION_LEMMA;
  VEC_EACH (i, function->parameters) {
    const Local *parameter = function->parameters.items[i].local;
    VEC_PUSH(body->arena, &shape.arguments, parameter->type);
    if (!parameter->is_inout) continue;
    is_expressible &= i < CHECKER_MAX_INOUT_POSITION;
    if (is_expressible) shape.inouts |= UINT64_C(1) << i;
  }
  if (!is_expressible) {
    diag_error(body->diags, DIAG_CALL_ONLY, meaning->span, "`%s` can only be called",
               function->name);
    return nodes_error(body, meaning->span);
  }
  TypeVec list = meaning->type_arguments;
  body_require_all(body, function->info->demands, list, meaning->name.span, function->name);
  Type *type = types_substitute(body->arena, types_new(body->arena, shape), list);
  Expr *expr = nodes_new(body, EXPR_FUNCTION, meaning->span, type);
  expr->callee = nodes_callee(body, function, list);
  return expr;
}

Expr *meaning_to_value(Body *body, const Meaning *meaning, Type *wanted) {
  const char *name = meaning->name.text;
  switch (meaning->kind) {
  case MEANING_VALUE: return meaning->value;
  case MEANING_VARIANT:
  case MEANING_TYPE: return construction_as_value(body, meaning, wanted);
  case MEANING_MODULE:
    diag_error(body->diags, DIAG_WRONG_KIND_OF_NAME, meaning->span, "`%s` is a module, not a value",
               name);
    break;
  case MEANING_FUNCTION:
    if (!meaning->value) return function_as_value(body, meaning);
    diag_hint(diag_error(body->diags, DIAG_WRONG_KIND_OF_NAME, meaning->name.span,
                         "`%s` is a method, not a field", name),
              "call it: `%s(%s)`", name, meaning->function->parameters.count > 1 ? "..." : "");
    break;
  }
  return nodes_error(body, meaning->span);
}

Expr *meaning_check_value(Body *body, const AstExpr *written, Type *wanted) {
  Meaning meaning = meaning_find(body, written, (Usage){.wanted = wanted});
  return meaning_to_value(body, &meaning, wanted);
}
