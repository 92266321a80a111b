// Expressions, and the choice among them.
#include "print.h"

// How far a line that goes on is indented. In a head it must differ from the block that follows.
enum { CONTINUATION_DEPTH = 1, HEAD_DEPTH = 2 };

static bool is_atom(const AstExpr *expr) {
  while (expr->kind == AST_EXPR_UNARY) expr = expr->unary.operand;
  return expr->kind >= AST_EXPR_INTEGER && expr->kind <= AST_EXPR_NAME;
}

HugRule print_hug_rule(const AstExpr *expr) {
  AstExprKind kind = expr->kind;
  if (kind == AST_EXPR_CLOSURE) {
    return print_hug_rule(expr->closure.body) == HUG_GLADLY ? HUG_GLADLY : HUG_NEVER;
  }
  if (kind == AST_EXPR_BINARY || kind == AST_EXPR_QUANTIFIER) return HUG_NEVER;
  bool is_container = kind == AST_EXPR_BLOCK || kind == AST_EXPR_MATCH ||
                      kind == AST_EXPR_RECOVER || (kind == AST_EXPR_ARRAY && expr->items.count > 1);
  return is_container ? HUG_GLADLY : HUG_IF_NEEDED;
}

// Lists

static HugRule hug_rule_of_list(const AstExpr *last, uint32_t count) {
  HugRule rule = print_hug_rule(last);
  if (count == 1) return rule;
  return rule == HUG_GLADLY && last->kind != AST_EXPR_ARRAY ? HUG_GLADLY : HUG_NEVER;
}

void print_arguments(Writer *writer, AstArgumentVec arguments) {
  List list = {0};
  if (arguments.count > 0) list.hug = hug_rule_of_list(VEC_LAST(arguments).value, arguments.count);
  writer_open_list(writer, &list);
  VEC_EACH (index, arguments) {
    writer_item(writer, &list);
    if (arguments.items[index].name.text) {
      writer_word(writer);
      writer_word_and_space(writer);
    }
    print_expr(writer, arguments.items[index].value);
  }
  writer_close_list(writer, &list);
}

static void print_items(Writer *writer, const AstExpr *expr) {
  List list = {.is_tuple = expr->kind == AST_EXPR_TUPLE, .is_packed = expr->kind == AST_EXPR_ARRAY};
  VEC_EACH (index, expr->items) list.is_packed &= is_atom(expr->items.items[index]);
  writer_open_list(writer, &list);
  VEC_EACH (index, expr->items) {
    writer_item(writer, &list);
    print_expr(writer, expr->items.items[index]);
  }
  writer_close_list(writer, &list);
}

// What ends in an expression

void print_hanging(Writer *writer, const AstExpr *value) {
  writer_open_hanging(writer);
  print_expr(writer, value);
  writer_close_hanging(writer, print_hug_rule(value));
}

void print_assigned(Writer *writer, const AstExpr *value) {
  writer_space(writer);
  writer_word(writer);
  print_hanging(writer, value);
}

static void print_closure(Writer *writer, const AstExpr *expr) {
  bool has_two_bars = writer_at(writer, TOKEN_BAR);
  writer_word(writer);
  VEC_EACH (index, expr->closure.parameters) {
    if (index > 0) writer_comma(writer);
    print_pattern(writer, expr->closure.parameters.items[index].pattern);
    print_annotation(writer, expr->closure.parameters.items[index].type);
  }
  if (has_two_bars) writer_word(writer);
  print_result(writer, expr->closure.result);
  if (writer_next(writer)->starts_line) {
    print_hanging(writer, expr->closure.body);
  } else {
    writer_space(writer);
    print_expr(writer, expr->closure.body);
  }
}

static void print_quantifier(Writer *writer, const AstExpr *expr) {
  writer_word_and_space(writer);
  VEC_EACH (index, expr->quantifier.binders) {
    AstBinder binder = expr->quantifier.binders.items[index];
    if (index > 0) writer_comma(writer);
    print_pattern(writer, binder.pattern);
    print_annotation(writer, binder.type);
    if (!binder.collection) continue;
    writer_spaced_word(writer);
    print_expr(writer, binder.collection);
  }
  writer_word(writer);
  print_hanging(writer, expr->quantifier.body);
}

static void print_unary(Writer *writer, const AstExpr *expr) {
  bool is_word = token_is_keyword(writer_next(writer)->kind);
  writer_word(writer);
  if (is_word) writer_space(writer);
  print_expr(writer, expr->unary.operand);
}

static void print_range(Writer *writer, const AstExpr *expr) {
  if (expr->range.low) print_expr(writer, expr->range.low);
  writer_word(writer);
  if (expr->range.high) print_expr(writer, expr->range.high);
}

static void print_keyword_and(Writer *writer, const AstExpr *operand) {
  writer_word(writer);
  if (!operand) return;
  writer_space(writer);
  print_expr(writer, operand);
}

static void print_assert(Writer *writer, const AstExpr *expr) {
  print_keyword_and(writer, expr->assertion.condition);
  if (!expr->assertion.message) return;
  writer_gap(writer, (Gap){BREAK_IF_NEEDED, ", ", .depth = 1, .ends_in_comma = true});
  print_expr(writer, expr->assertion.message);
}

static void print_spawn(Writer *writer, const AstExpr *expr) {
  writer_word_and_space(writer);
  print_type(writer, expr->spawn.actor);
  print_arguments(writer, expr->spawn.arguments);
}

static void print_assignment(Writer *writer, const AstExpr *expr) {
  print_expr(writer, expr->assign.place);
  print_assigned(writer, expr->assign.value);
}

// The choice among them

static void print_bare(Writer *writer, const AstExpr *expr, uint8_t depth) {
  switch (expr->kind) {
  case AST_EXPR_ERROR:
  case AST_EXPR_INTEGER:
  case AST_EXPR_FLOAT:
  case AST_EXPR_BOOL:
  case AST_EXPR_CHAR:
  case AST_EXPR_STRING:
  case AST_EXPR_INTERPOLATION:
  case AST_EXPR_NAME:
  case AST_EXPR_BREAK:
  case AST_EXPR_CONTINUE: writer_word(writer); break;
  case AST_EXPR_TUPLE:
  case AST_EXPR_ARRAY: print_items(writer, expr); break;
  case AST_EXPR_MEMBER:
  case AST_EXPR_TUPLE_FIELD:
  case AST_EXPR_BRACKET:
  case AST_EXPR_CALL:
  case AST_EXPR_TRY: print_postfixes(writer, expr); break;
  case AST_EXPR_UNARY: print_unary(writer, expr); break;
  case AST_EXPR_BINARY: print_operators(writer, expr, depth); break;
  case AST_EXPR_RANGE: print_range(writer, expr); break;
  case AST_EXPR_CLOSURE: print_closure(writer, expr); break;
  case AST_EXPR_BLOCK: print_block(writer, expr); break;
  case AST_EXPR_IF: print_if(writer, expr); break;
  case AST_EXPR_MATCH: print_match(writer, expr); break;
  case AST_EXPR_WHILE:
  case AST_EXPR_FOR:
  case AST_EXPR_LOOP: print_loop(writer, expr); break;
  case AST_EXPR_RETURN:
  case AST_EXPR_RECOVER:
  case AST_EXPR_ASSUME:
  case AST_EXPR_DEFER: print_keyword_and(writer, expr->operand); break;
  case AST_EXPR_SPAWN: print_spawn(writer, expr); break;
  case AST_EXPR_QUANTIFIER: print_quantifier(writer, expr); break;
  case AST_EXPR_ASSIGN: print_assignment(writer, expr); break;
  case AST_EXPR_ASSERT: print_assert(writer, expr); break;
  case AST_EXPR_LET: print_let(writer, expr); break;
  case AST_EXPR_ITEM: print_item(writer, expr->item); break;
  }
}

// The tree does not say how many pairs there are. Around a tuple, the innermost is its own.
static uint32_t count_parentheses(const Writer *writer, const AstExpr *expr) {
  if (!expr->is_parenthesised) return 0;
  const Word *first = writer_next(writer);
  uint32_t count = 0;
  while (first[count].kind == TOKEN_OPEN_PARENTHESIS &&
         first[count].closer == first->closer - count) {
    // The `(` of a tuple of one may be followed by another, which is its item's.
    if (expr->kind == AST_EXPR_TUPLE && expr->items.count == 1 &&
        first[count].start == expr->items.items[0]->span.start) {
      break;
    }
    count++;
  }
  return count - (count > 0 && expr->kind == AST_EXPR_TUPLE);
}

static void print_in_parentheses(Writer *writer, const AstExpr *expr, uint32_t count) {
  List list = {.is_rigid = true, .has_no_last_comma = true};
  writer_open_list(writer, &list);
  writer_item(writer, &list);
  writer_open(writer);
  if (count > 1) {
    print_in_parentheses(writer, expr, count - 1);
  } else {
    print_bare(writer, expr, CONTINUATION_DEPTH);
  }
  writer_close(writer);
  writer_close_list(writer, &list);
}

static void print_at_depth(Writer *writer, const AstExpr *expr, uint8_t depth) {
  writer_expect_start(writer, expr->span);
  writer_enter(writer, 'e', expr->kind);
  writer_open(writer);
  uint32_t parentheses = count_parentheses(writer, expr);
  if (parentheses > 0) {
    print_in_parentheses(writer, expr, parentheses);
  } else {
    print_bare(writer, expr, depth);
  }
  writer_close(writer);
  writer_leave(writer);
}

void print_expr(Writer *writer, const AstExpr *expr) {
  print_at_depth(writer, expr, CONTINUATION_DEPTH);
}

void print_head(Writer *writer, const AstExpr *expr) { print_at_depth(writer, expr, HEAD_DEPTH); }
