// Calls of functions, methods and values, and `fork`, which is written like one.
#include "check/body/arguments.h"
#include "check/body/forms.h"
#include "check/body/meaning.h"
#include "check/inquiry/notes.h"
#include <string.h>

static ArgumentShape shape_of_function(Body *body, const Meaning *callee) {
  const Function *function = callee->function;
  const AstFieldVec *written = &function->info->item->function.parameters;
  uint32_t first_written = function->parameters.count - written->count;
  ArgumentShape shape = {arena_format(body->arena, "`%s`", function->name), "parameter",
                         .declared_at = function->span};
  VEC_EACH (i, function->parameters) {
    const Local *local = function->parameters.items[i].local;
    ArgumentSlot slot = {
        .name = local->name,
        .type = types_substitute(body->arena, local->type, callee->type_arguments),
        .is_inout = local->is_inout,
        .has_default = i >= first_written && written->items[i - first_written].default_value,
        .is_closed = i == 0 && callee->value,
    };
    VEC_PUSH(body->arena, &shape.slots, slot);
  }
  return shape;
}

// An `inout self` may be any reference to a class object. It may also be a temporary, as in
// `xs.iter().next()`, unless the lost change would be all that the call does.
static bool needs_holding(Body *body, const Expr *receiver, const Function *method) {
  ExprKind kind = receiver->kind;
  if (types_is_a(body_current(body, receiver->type), DECL_CLASS)) {
    return kind != EXPR_LOCAL || !receiver->local->is_inout;
  }
  if (types_is_unit(method->result)) return false;
  return kind != EXPR_LOCAL && kind != EXPR_CONSTANT && kind != EXPR_FIELD && kind != EXPR_INDEX &&
         kind != EXPR_SLICE;
}

static Expr *call_function(Body *body, const Meaning *callee, const AstArgumentVec *arguments,
                           Span span, Type *wanted) {
  Function *function = callee->function;
  TypeVec list = callee->type_arguments;
  Expr *call = nodes_call(body, span, function, list, (ExprVec){0});
  if (function->is_behaviour) actors_make_send(body, call);
  ExprVec held = {0};
  Expr *receiver = callee->value;
  if (receiver) {
    bool is_inout = function->parameters.items[0].local->is_inout;
    if (is_inout && needs_holding(body, receiver, function)) {
      receiver = nodes_use(body, receiver->span, nodes_hold(body, &held, "receiver", receiver));
    }
    VEC_PUSH(body->arena, &call->call.arguments, (Argument){receiver, 0, .is_inout = is_inout});
  }
  body_require_all(body, function->info->demands, list, callee->name.span, function->name);
  coerce_anticipate(body, call->type, wanted);
  notes_name_parameters(body->checker, arguments, function);
  ArgumentShape shape = shape_of_function(body, callee);
  Span head = {span.source, callee->name.span.start, span.end};
  if (!arguments_check(body, &shape, arguments, head, &call->call.arguments)) {
    return nodes_error(body, span);
  }
  return held.count > 0 ? nodes_block(body, span, held, call) : call;
}

// Values

// A value of no known type that is called must be a function of these arguments.
static Type *guess_function(Body *body, const AstArgumentVec *arguments) {
  Type shape = {TYPE_FUNCTION, .arguments = infer_fresh_list(&body->inference, arguments->count),
                .result = body_fresh(body)};
  return types_new(body->arena, shape);
}

static void report_not_callable(Body *body, const Expr *value, Type *type) {
  Diag *diag = diag_error(body->diags, DIAG_NOT_CALLABLE, value->span,
                          "this is %s, which cannot be called", types_describe(body->arena, type));
  if (value->kind == EXPR_LOCAL) {
    diag_label(diag, value->local->span, "`%s` is this variable", value->local->name);
  } else if (value->kind == EXPR_FIELD || value->kind == EXPR_CONSTANT) {
    diag_hint(diag, "remove the parentheses");
  }
}

static Expr *call_value(Body *body, Expr *value, const AstArgumentVec *arguments, Span span) {
  if (infer_is_open(body_current(body, value->type), VARIABLE_ANY)) {
    infer_unify(&body->inference, value->type, guess_function(body, arguments));
  }
  Type *type = body_known_type(body, value);
  if (type->kind != TYPE_FUNCTION) {
    if (type->kind != TYPE_ERROR) report_not_callable(body, value, type);
    return arguments_abandon(body, arguments, span);
  }
  ArgumentShape shape = {"this function", .noun = "parameter"};
  if (value->kind == EXPR_LOCAL)
    shape.title = arena_format(body->arena, "`%s`", value->local->name);
  VEC_EACH (i, type->arguments) {
    ArgumentSlot slot = {.type = type->arguments.items[i], .is_inout = types_is_inout_at(type, i)};
    VEC_PUSH(body->arena, &shape.slots, slot);
  }
  Expr *call = nodes_new(body, EXPR_CALL_VALUE, span, type->result);
  call->call.value = value;
  bool fits = arguments_check(body, &shape, arguments, span, &call->call.arguments);
  return fits ? call : nodes_error(body, span);
}

Expr *calls_apply(Body *body, const Meaning *callee, const AstArgumentVec *arguments, Span span,
                  Type *wanted) {
  if (callee->kind == MEANING_FUNCTION) return call_function(body, callee, arguments, span, wanted);
  if (callee->kind == MEANING_VARIANT || callee->kind == MEANING_TYPE) {
    return construction_check(body, callee, arguments, span, wanted);
  }
  return call_value(body, meaning_to_value(body, callee, NULL), arguments, span);
}

// Fork

static Expr *check_fork(Body *body, const AstExpr *written, Type *wanted) {
  const AstArgumentVec *branches = &written->call.arguments;
  if (branches->count < 2) {
    diag_error(body->diags, DIAG_BAD_FORK, written->span, "`fork` needs two or more branches");
    return arguments_abandon(body, branches, written->span);
  }
  TypeVec types = collections_item_types(body, branches->count, wanted);
  Expr *fork = nodes_new(body, EXPR_FORK, written->span, types_tuple(body->arena, types));
  VEC_EACH (i, *branches) {
    const AstArgument *branch = &branches->items[i];
    if (branch->name.text) {
      diag_error(body->diags, DIAG_BAD_FORK, branch->name.span, "a branch of `fork` has no name");
    }
    VEC_PUSH(body->arena, &fork->items, expression_check(body, branch->value, types.items[i]));
  }
  return fork;
}

static bool is_word(Body *body, const AstExpr *callee, const char *word) {
  return callee->kind == AST_EXPR_NAME && strcmp(callee->name.text, word) == 0 &&
         !lookup_is_defined(body, callee->name.text);
}

// A variable named `old` is common, and must not hide the word from a contract.
static bool is_old(Body *body, const AstExpr *callee) {
  if (callee->kind != AST_EXPR_NAME || strcmp(callee->name.text, "old") != 0) return false;
  const NameBinding *binding = table_get_pointer(&body->bindings, callee->name.text);
  if (!binding || !binding->local) return is_word(body, callee, "old");
  return body->is_in_contract && body_current(body, binding->local->type)->kind != TYPE_FUNCTION;
}

Expr *calls_check(Body *body, const AstExpr *written, Type *wanted) {
  const AstArgumentVec *arguments = &written->call.arguments;
  if (is_word(body, written->call.callee, "fork")) return check_fork(body, written, wanted);
  if (is_old(body, written->call.callee)) return contracts_check_old(body, written);
  Meaning callee =
      meaning_find(body, written->call.callee, (Usage){.wanted = wanted, .arguments = arguments});
  return calls_apply(body, &callee, arguments, written->span, wanted);
}
