// Blocks, and the statements and expressions that own them.
#include "print.h"

void print_block(Writer *writer, const AstExpr *block) {
  writer_enter(writer, 'b', 0);
  VEC_EACH (index, block->block.statements) {
    writer_entry(writer, index, "; ");
    print_expr(writer, block->block.statements.items[index]);
  }
  writer_end_entries(writer, block->block.statements.count);
  writer_leave(writer);
}

void print_let(Writer *writer, const AstExpr *expr) {
  if (expr->let.is_ghost) writer_word_and_space(writer);
  writer_word_and_space(writer);
  print_pattern(writer, expr->let.pattern);
  print_annotation(writer, expr->let.type);
  print_assigned(writer, expr->let.value);
  if (!expr->let.otherwise) return;
  writer_spaced_word(writer);
  print_block(writer, expr->let.otherwise);
}

// `value`, `let pattern = value` or `pattern in value`.
static void print_condition(Writer *writer, const AstPattern *pattern, const AstExpr *value) {
  if (pattern) {
    if (writer_at(writer, TOKEN_LET)) writer_word_and_space(writer);
    print_pattern(writer, pattern);
    writer_spaced_word(writer);
  }
  print_head(writer, value);
}

// The blocks of all its branches break together.
void print_if(Writer *writer, const AstExpr *expr) {
  for (; expr->kind == AST_EXPR_IF; expr = expr->branch.otherwise) {
    writer_word_and_space(writer);
    print_condition(writer, expr->branch.condition.pattern, expr->branch.condition.value);
    writer_space(writer);
    print_block(writer, expr->branch.then);
    if (!expr->branch.otherwise) return;
    writer_spaced_word(writer);
  }
  print_block(writer, expr);
}

static void print_arm(Writer *writer, AstArm arm) {
  writer_open(writer);
  print_pattern(writer, arm.pattern);
  if (arm.guard) {
    writer_spaced_word(writer);
    print_head(writer, arm.guard);
  }
  print_assigned(writer, arm.body);
  writer_close(writer);
}

void print_match(Writer *writer, const AstExpr *expr) {
  writer_word_and_space(writer);
  print_head(writer, expr->match.subject);
  writer_space(writer);
  VEC_EACH (index, expr->match.arms) {
    writer_entry(writer, index, ", ");
    print_arm(writer, expr->match.arms.items[index]);
  }
  writer_end_entries(writer, expr->match.arms.count);
}

// Gives whether the author put any of them on a line of its own.
static bool print_clauses(Writer *writer, AstClauseVec clauses) {
  bool were_broken = false;
  VEC_EACH (index, clauses) {
    AstClause clause = clauses.items[index];
    if (writer_next(writer)->start == clause.keyword.start) {
      were_broken |= writer_next(writer)->starts_line;
      writer_gap(writer, (Gap){writer_kept_break(writer, BREAK_WITH_GROUP), " ", .depth = 1,
                               .keeps_blank_line = index > 0});
      writer_word_and_space(writer);
    } else {
      writer_comma(writer);
    }
    print_expr(writer, clause.value);
  }
  return were_broken;
}

void print_clauses_and_body(Writer *writer, AstClauseVec clauses, const AstExpr *body) {
  bool were_broken = print_clauses(writer, clauses);
  // Below its clauses, a body starts a line, and so may fit on it.
  const Word *brace = writer_next(writer);
  bool starts_line = were_broken && (brace->starts_line || !brace->is_on_commented_line);
  if (body) {
    writer_gap(writer,
               (Gap){.rule = clauses.count > 0 ? BREAK_WITH_GROUP : BREAK_NEVER, .unbroken = " "});
  }
  writer_close(writer);
  if (!body) return;
  if (starts_line) writer_open(writer);
  print_block(writer, body);
  if (starts_line) writer_close(writer);
}

void print_loop(Writer *writer, const AstExpr *expr) {
  writer_open(writer);
  writer_word(writer);
  if (expr->loop.subject) {
    writer_space(writer);
    print_condition(writer, expr->loop.pattern, expr->loop.subject);
  }
  print_clauses_and_body(writer, expr->loop.clauses, expr->loop.body);
}
