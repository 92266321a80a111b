// An example in a doc comment, where declarations and statements mix.
#include "syntax/parser.h"
#include <string.h>

// An example that is a whole program is tested by running it.
static void call_main(Parser *parser, const AstItem *item, AstExpr *block) {
  if (item->kind != AST_ITEM_FUNCTION || strcmp(item->name.text, "main") != 0) return;
  Span span = item->name.span;
  AstExpr *call = parse_new_expr(parser, AST_EXPR_CALL, span);
  call->call.callee = parse_new_expr(parser, AST_EXPR_NAME, span);
  call->call.callee->name = item->name;
  AstExpr *statement = call;
  if (item->function.result) {
    statement = parse_new_expr(parser, AST_EXPR_TRY, span);
    statement->operand = call;
  }
  VEC_PUSH(parser->arena, &block->block.statements, statement);
}

AstModule *parse_example(Arena *arena, Diags *diags, Names *names, AstName title, Span code) {
  uint32_t errors_before = diag_error_count(diags);
  Arena *scratch = arena_new();
  Parser parser = {.arena = arena,
                   .diags = diags,
                   .muted = diag_list_new(scratch),
                   .names = names,
                   .source = code.source,
                   .lexed = lexer_run_on_example(scratch, names, code)};
  AstModule *module = ARENA_NEW(arena, AstModule);
  module->source = code.source;
  AstExpr *block = parse_new_expr(&parser, AST_EXPR_BLOCK, span_join(title.span, code));
  for (bool is_first = true; parser_next_item(&parser, is_first); is_first = false) {
    if (parse_starts_item(&parser)) {
      VEC_PUSH(arena, &module->items, parse_item(&parser));
    } else {
      VEC_PUSH(arena, &block->block.statements, parse_statement(&parser));
    }
  }
  VEC_EACH (i, module->items) call_main(&parser, module->items.items[i], block);
  // An example may well end in a value that it only shows.
  VEC_PUSH(arena, &block->block.statements, parse_new_expr(&parser, AST_EXPR_TUPLE, title.span));

  AstItem *test = ARENA_NEW(arena, AstItem);
  *test = (AstItem){AST_ITEM_TEST, block->span, title, .body = block};
  VEC_PUSH(arena, &module->items, test);
  module->has_errors = diag_error_count(diags) > errors_before;
  arena_free(scratch);
  return module;
}
