// Blocks, the statements in them, and the expressions that own blocks.
#include "syntax/parser.h"

// Statements

static AstExpr *parse_let(Parser *parser) {
  AstExpr *let = parse_new_expr(parser, AST_EXPR_LET, parser_span(parser));
  let->let.is_ghost = parser_accept_word(parser, "ghost");
  let->let.is_var = parser_at(parser, TOKEN_VAR);
  parser_advance(parser);
  let->let.pattern = parse_pattern(parser);
  if (parser_accept(parser, TOKEN_COLON)) let->let.type = parse_type(parser);
  if (!parser_accept(parser, TOKEN_EQUAL)) {
    diag_hint(parser_fail_expected(parser, "`=` and a value"),
              "a variable gets its first value where it is declared");
  }
  let->let.value = parse_expr(parser);
  if (parser_accept(parser, TOKEN_ELSE)) let->let.otherwise = parse_block(parser);
  return parse_finish_expr(parser, let);
}

static AstExpr *parse_assert(Parser *parser, bool takes_message) {
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_ASSERT, parser_advance(parser));
  expr->assertion.condition = parse_expr(parser);
  if (takes_message && parser_accept(parser, TOKEN_COMMA)) {
    expr->assertion.message = parse_expr(parser);
  }
  return parse_finish_expr(parser, expr);
}

// A keyword and what it applies to.
static AstExpr *parse_wrapper(Parser *parser, AstExprKind kind, AstExpr *(*rule)(Parser *)) {
  AstExpr *expr = parse_new_expr(parser, kind, parser_advance(parser));
  expr->operand = rule(parser);
  return parse_finish_expr(parser, expr);
}

static bool at_assume(const Parser *parser) {
  TokenKind next = parser_peek(parser, 1)->kind;
  return parser_at_word(parser, "assume") && parse_starts_expr(next) &&
         next != TOKEN_OPEN_BRACKET && !parser_breaks_before(parser, 1);
}

AstExpr *parse_simple(Parser *parser) {
  if (parser_at(parser, TOKEN_ASSERT)) return parse_assert(parser, false);
  if (at_assume(parser)) return parse_wrapper(parser, AST_EXPR_ASSUME, parse_expr);
  return parse_assignment(parser);
}

static AstExpr *parse_item_statement(Parser *parser) {
  parser_descend(parser);
  AstExpr *expr = parse_new_expr(parser, AST_EXPR_ITEM, parser_span(parser));
  expr->item = parse_nested_item(parser);
  if (expr->item->kind == AST_ITEM_ERROR) expr->kind = AST_EXPR_ERROR;
  parser_ascend(parser);
  return parse_finish_expr(parser, expr);
}

static bool at_let(const Parser *parser) {
  bool is_ghost = parser_at_word(parser, "ghost") && !parser_breaks_before(parser, 1);
  TokenKind kind = parser_peek(parser, is_ghost ? 1 : 0)->kind;
  return kind == TOKEN_LET || kind == TOKEN_VAR;
}

AstExpr *parse_statement(Parser *parser) {
  if (at_let(parser)) return parse_let(parser);
  if (parser_at(parser, TOKEN_DEFER)) return parse_wrapper(parser, AST_EXPR_DEFER, parse_simple);
  if (parser_at(parser, TOKEN_ASSERT)) return parse_assert(parser, true);
  if (parse_starts_item(parser)) return parse_item_statement(parser);
  return parse_simple(parser);
}

AstExpr *parse_block(Parser *parser) {
  AstExpr *block = parse_new_expr(parser, AST_EXPR_BLOCK, parser_span(parser));
  LineList list = parser_open_lines(parser, "statement", false);
  while (parser_next_line(parser, &list)) {
    VEC_PUSH(parser->arena, &block->block.statements, parse_statement(parser));
  }
  return parse_finish_expr(parser, block);
}

// Branches

static AstCondition parse_condition(Parser *parser) {
  AstCondition condition = {0};
  if (parser_accept(parser, TOKEN_LET)) {
    condition.pattern = parse_pattern(parser);
    parser_expect(parser, TOKEN_EQUAL, "after the pattern");
  }
  condition.value = parse_head(parser);
  return condition;
}

static AstExpr *parse_if_link(Parser *parser) {
  AstExpr *link = parse_new_expr(parser, AST_EXPR_IF, parser_advance(parser));
  link->branch.condition = parse_condition(parser);
  link->branch.then = parse_block(parser);
  return link;
}

// A loop, so that a long `else if` chain does not count as nesting.
AstExpr *parse_if(Parser *parser) {
  uint32_t outer_height = parser_begin_chain(parser);
  AstExpr *first = parse_if_link(parser);
  uint32_t links = 1;
  for (AstExpr *last = first; last->kind == AST_EXPR_IF && parser_accept(parser, TOKEN_ELSE);) {
    bool is_link = parser_at(parser, TOKEN_IF);
    last->branch.otherwise = is_link ? parse_if_link(parser) : parse_block(parser);
    last = last->branch.otherwise;
    links += is_link;
  }
  parser_add_links(parser, links);
  parser_end_chain(parser, outer_height);
  for (AstExpr *link = first; link && link->kind == AST_EXPR_IF; link = link->branch.otherwise) {
    parse_finish_expr(parser, link);
  }
  return first;
}

static AstArm parse_arm(Parser *parser) {
  AstArm arm = {.pattern = parse_pattern(parser)};
  if (parser_accept(parser, TOKEN_IF)) arm.guard = parse_expr(parser);
  parser_expect(parser, TOKEN_FAT_ARROW, "after the pattern");
  arm.body = parse_simple(parser);
  return arm;
}

AstExpr *parse_match(Parser *parser) {
  AstExpr *match = parse_new_expr(parser, AST_EXPR_MATCH, parser_advance(parser));
  match->match.subject = parse_head(parser);
  LineList list = parser_open_lines(parser, "arm", true);
  while (parser_next_line(parser, &list)) {
    VEC_PUSH(parser->arena, &match->match.arms, parse_arm(parser));
  }
  return parse_finish_expr(parser, match);
}

// Clauses and loops

static bool at_clause(const Parser *parser, AstClauseKind *kind) {
  static const char *const words[] = {[AST_CLAUSE_REQUIRES] = "requires",
                                      [AST_CLAUSE_ENSURES] = "ensures",
                                      [AST_CLAUSE_INVARIANT] = "invariant",
                                      [AST_CLAUSE_DECREASES] = "decreases"};
  if (parser_peek(parser, 1)->kind == TOKEN_COLON) return false; // a field of that name
  for (*kind = AST_CLAUSE_REQUIRES; *kind <= AST_CLAUSE_DECREASES; ++*kind) {
    if (parser_at_word(parser, words[*kind])) return true;
  }
  return false;
}

static void check_clause_place(Parser *parser, AstClauseKind kind, AstName word, bool is_loop) {
  if (kind == AST_CLAUSE_DECREASES || is_loop == (kind == AST_CLAUSE_INVARIANT)) return;
  Diag *diag = diag_error(parser->diags, DIAG_SYNTAX, word.span, "a %s has no `%s` clause",
                          is_loop ? "loop" : "function", word.text);
  diag_hint(diag, "use %s", is_loop ? "`invariant`" : "`requires` and `ensures`");
}

AstClauseVec parse_clauses(Parser *parser, bool is_loop) {
  AstClauseVec clauses = {0};
  AstClauseKind kind;
  while (at_clause(parser, &kind)) {
    AstName word = parser_take_name(parser);
    check_clause_place(parser, kind, word, is_loop);
    do {
      VEC_PUSH(parser->arena, &clauses, (AstClause){kind, word.span, parse_head(parser)});
    } while (kind == AST_CLAUSE_DECREASES && parser_accept(parser, TOKEN_COMMA));
  }
  return clauses;
}

static AstExpr *parse_loop_body(Parser *parser, AstExpr *loop) {
  loop->loop.clauses = parse_clauses(parser, true);
  loop->loop.body = parse_block(parser);
  return parse_finish_expr(parser, loop);
}

AstExpr *parse_while(Parser *parser) {
  AstExpr *loop = parse_new_expr(parser, AST_EXPR_WHILE, parser_advance(parser));
  AstCondition condition = parse_condition(parser);
  loop->loop.pattern = condition.pattern;
  loop->loop.subject = condition.value;
  return parse_loop_body(parser, loop);
}

AstExpr *parse_for(Parser *parser) {
  AstExpr *loop = parse_new_expr(parser, AST_EXPR_FOR, parser_advance(parser));
  loop->loop.pattern = parse_pattern(parser);
  parser_expect(parser, TOKEN_IN, "after the loop's variable");
  loop->loop.subject = parse_head(parser);
  return parse_loop_body(parser, loop);
}
