#include "check/body/functions.h"
#include "check/body/forms.h"
#include "check/traits.h"

// Expressions that are being checked at once, through constants that wait for each other's types.
enum { DEEPEST_WAIT = 50000 };

// Whether the block ends in something that is there only for its value.
static bool ends_in_plain_value(const AstExpr *written) {
  AstExprKind kind = written->kind;
  if (kind == AST_EXPR_BLOCK) {
    const AstExprVec *statements = &written->block.statements;
    return statements->count > 0 && ends_in_plain_value(VEC_LAST(*statements));
  }
  if (kind == AST_EXPR_IF)
    return written->branch.otherwise && ends_in_plain_value(written->branch.then);
  if (kind == AST_EXPR_MATCH) {
    return written->match.arms.count > 0 && ends_in_plain_value(written->match.arms.items[0].body);
  }
  if (kind == AST_EXPR_TUPLE) return written->items.count > 0;
  return literals_is_number(written) || kind == AST_EXPR_BOOL || kind == AST_EXPR_CHAR ||
         kind == AST_EXPR_STRING || kind == AST_EXPR_INTERPOLATION || kind == AST_EXPR_NAME ||
         kind == AST_EXPR_MEMBER || kind == AST_EXPR_ARRAY || kind == AST_EXPR_CLOSURE ||
         (kind == AST_EXPR_BINARY && written->binary.op < AST_BINARY_AND);
}

// A function with no result drops the value of a last call, as it would of any other statement.
// Any other value there is a sign of a forgotten `->`.
static Expr *check_resultless(Body *body, const AstExpr *written) {
  if (!ends_in_plain_value(written)) return expression_check_statement(body, written);
  Expr *block = expression_check(body, written, NULL);
  if (nodes_diverges(block) || infer_unify(&body->inference, block->type, body->checker->unit)) {
    return block;
  }
  const Function *function = body->function;
  const Expr *value = block->block.value ? block->block.value : block;
  Diag *diag = diag_error(body->diags, DIAG_TYPE_MISMATCH, value->span,
                          "`%s` returns nothing, but ends with %s", function->name,
                          types_describe(body->arena, block->type));
  if (!function->is_test && function != body->checker->program->main) {
    diag_hint(diag, "add `-> %s` to its signature", types_show(body->arena, block->type));
  }
  return block;
}

static Expr *check_code(Body *body, const AstExpr *written) {
  Type *result = body->function->result;
  body->targets.result = result;
  if (types_is_unit(result)) return check_resultless(body, written);
  return expression_check(body, written, result);
}

static void bind_parameters(Body *body) {
  const Function *function = body->function;
  VEC_EACH (i, function->parameters) body_bind_local(body, function->parameters.items[i].local);
}

// A default is computed by the caller, so it sees none of the parameters.
static void check_defaults(Body *body, const AstFieldVec *written) {
  Function *function = body->function;
  uint32_t first = function->parameters.count - written->count;
  VEC_EACH (i, *written) {
    Parameter *parameter = &function->parameters.items[first + i];
    const AstExpr *value = written->items[i].default_value;
    if (value) parameter->default_value = expression_check(body, value, parameter->local->type);
  }
}

static void check_clause(Body *body, const AstClause *clause) {
  Function *function = body->function;
  uint32_t scope = body_open_scope(body);
  ExprVec *list = clause->kind == AST_CLAUSE_REQUIRES ? &function->requires : &function->decreases;
  if (clause->kind == AST_CLAUSE_ENSURES) {
    list = &function->ensures;
    if (!function->result_local) {
      const char *name = checker_name(body->checker, "result");
      function->result_local = nodes_local(body, name, clause->keyword, function->result);
    }
    body_bind_local(body, function->result_local);
  }
  VEC_PUSH(body->arena, list, contracts_check_clause(body, clause));
  body_close_scope(body, scope);
}

static void check_function(Body *body, const AstFunction *written) {
  Function *function = body->function;
  check_defaults(body, &written->parameters);
  bind_parameters(body);
  body->targets.result = function->result;
  VEC_EACH (i, written->clauses) check_clause(body, &written->clauses.items[i]);
  body->is_in_contract = function->kind == FUNCTION_LEMMA;
  if (written->body) function->body = check_code(body, written->body);
}

static void check_item(Body *body, const AstItem *item) {
  Function *function = body->function;
  if (item->kind == AST_ITEM_FUNCTION) {
    check_function(body, &item->function);
  } else if (item->kind == AST_ITEM_CONST) {
    const AstExpr *value = item->constant.value;
    function->body = function->result ? expression_check(body, value, function->result)
                                      : expression_infer(body, value);
  } else if (item->kind == AST_ITEM_INVARIANT) {
    bind_parameters(body);
    function->body = contracts_check(body, item->body, function->result);
  } else {
    bind_parameters(body);
    function->body = check_code(body, item->body);
  }
}

void functions_check(Checker *checker, Function *function) {
  FunctionInfo *info = function->info;
  if (info->progress != PROGRESS_WAITING) return;
  info->progress = PROGRESS_STARTED;
  Body *body = body_start(checker, info->scope, function->bounds, function);
  VEC_EACH (i, info->needs) traits_require(&body->inference, info->needs.items[i], NULL, false);
  check_item(body, info->item);
  function->has_errors |= !body_finish(body, function->span);
  if (!function->result) function->result = function->body->type;
  info->progress = PROGRESS_DONE;
}

Type *functions_constant_type(Checker *checker, Function *constant, Span use) {
  if (constant->result) return constant->result;
  bool is_circular = constant->info->progress == PROGRESS_STARTED;
  if (!is_circular && checker->depth < DEEPEST_WAIT) {
    functions_check(checker, constant);
    return constant->result;
  }
  Diag *diag = diag_error(checker->diags, is_circular ? DIAG_CIRCULAR_DEFINITION : DIAG_LIMIT, use,
                          is_circular ? "the constant `%s` is defined in terms of itself"
                                      : "the type of `%s` takes too many steps to work out",
                          constant->name);
  if (!is_circular) diag_hint(diag, "write its type: `const %s: Type = ...`", constant->name);
  return checker->error;
}

void functions_check_fields(Checker *checker, TypeDecl *decl) {
  const MemberBlock *block = decl->info->block;
  if (!block || decl->kind == DECL_TRAIT) return;
  Body *body = body_start(checker, block->scope, traits_assumed_in(checker, block), NULL);
  VEC_EACH (i, decl->variants) {
    const Variant *variant = &decl->variants.items[i];
    VEC_EACH (j, variant->fields) {
      body_require_needs(body, variant->fields.items[j].type, variant->fields.items[j].span);
    }
  }
  VEC_EACH (i, decl->info->defaults) {
    FieldDefault pending = decl->info->defaults.items[i];
    Field *field = &pending.variant->fields.items[pending.field];
    field->default_value = expression_check(body, pending.value, field->type);
  }
  body_finish(body, decl->span);
}
