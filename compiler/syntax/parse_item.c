// A module, its items, and the members of its types.
#include "syntax/parser.h"

// A word that is special only when a name follows it on its line.
static bool at_word_before_name(const Parser *parser, const char *word) {
  return parser_at_word(parser, word) && parser_peek(parser, 1)->kind == TOKEN_NAME &&
         !parser_breaks_before(parser, 1);
}

static bool at_test(const Parser *parser) {
  const Token *next = parser_peek(parser, 1);
  return parser_at_word(parser, "test") && !next->starts_line &&
         (next->kind == TOKEN_OPEN_STRING || next->kind == TOKEN_RAW_STRING);
}

static bool at_export(const Parser *parser) {
  const Token *next = parser_peek(parser, 1);
  bool precedes_word = next->kind == TOKEN_NAME || token_is_keyword(next->kind);
  return parser_at_word(parser, "export") && precedes_word && !next->starts_line;
}

static bool at_function(const Parser *parser) {
  return parser_at(parser, TOKEN_FN) || at_word_before_name(parser, "lemma");
}

static bool at_decl(const Parser *parser, AstDeclKind *kind) {
  if (parser_at(parser, TOKEN_STRUCT)) {
    *kind = AST_DECL_STRUCT;
  } else if (parser_at(parser, TOKEN_CLASS)) {
    *kind = AST_DECL_CLASS;
  } else if (parser_at(parser, TOKEN_ENUM)) {
    *kind = AST_DECL_ENUM;
  } else if (parser_at(parser, TOKEN_TRAIT)) {
    *kind = AST_DECL_TRAIT;
  } else if (at_word_before_name(parser, "actor")) {
    *kind = AST_DECL_ACTOR;
  } else if (at_word_before_name(parser, "extend")) {
    *kind = AST_DECL_EXTEND;
  } else {
    const Token *next = parser_peek(parser, 1);
    *kind = AST_DECL_ACTOR_TRAIT;
    return parser_at_word(parser, "actor") && next->kind == TOKEN_TRAIT && !next->starts_line;
  }
  return true;
}

bool parse_starts_item(const Parser *parser) {
  TokenKind kind = parser_kind(parser);
  AstDeclKind decl_kind;
  return kind == TOKEN_IMPORT || kind == TOKEN_CONST || kind == TOKEN_PUB || kind == TOKEN_EXTERN ||
         kind == TOKEN_AT || at_function(parser) || at_decl(parser, &decl_kind) ||
         at_word_before_name(parser, "type") || at_test(parser) || at_export(parser);
}

// What comes before an item

static const char *doc_before(Parser *parser) {
  const Token *token = parser_peek(parser, 0);
  Text doc = {.arena = parser->arena};
  bool has_doc = false;
  const Token *tokens = parser->lexed.tokens.items;
  uint32_t gap = parser->at;
  while (gap > 0 && token_is_separator(tokens[gap - 1].kind)) gap--;
  uint32_t first = gap > 0 ? tokens[gap - 1].comments_before : 0;
  for (uint32_t index = first; index < token->comments_before; index++) {
    AstComment comment = parser->lexed.comments.items[index];
    if (!comment.is_doc) continue;
    uint32_t start = comment.span.start + sizeof "///" - 1;
    if (parser->source->text[start] == ' ') start++;
    if (has_doc) text_add(&doc, "\n");
    text_append(&doc, parser->source->text + start, comment.span.end - start);
    has_doc = true;
  }
  return has_doc ? text_string(&doc) : NULL;
}

static AstAttribute parse_attribute(Parser *parser) {
  AstAttribute attribute = {.span = parser_advance(parser)};
  attribute.name = parser_expect_name(parser, "an attribute's name after `@`");
  if (parser_continues_with(parser, TOKEN_OPEN_PARENTHESIS)) {
    attribute.arguments = parse_arguments(parser);
  }
  attribute.span = parser_span_from(parser, attribute.span);
  return attribute;
}

static AstModifiers parse_modifiers(Parser *parser) {
  AstModifiers modifiers = {.span = parser_span(parser)};
  for (;;) {
    if (parser_at(parser, TOKEN_AT)) {
      VEC_PUSH(parser->arena, &modifiers.attributes, parse_attribute(parser));
    } else if (parser_accept(parser, TOKEN_PUB)) {
      modifiers.is_pub = true;
    } else if (parser_accept(parser, TOKEN_EXTERN)) {
      modifiers.is_extern = true;
    } else if (at_export(parser) && parser_accept(parser, TOKEN_NAME)) {
      modifiers.is_export = true;
    } else {
      modifiers.span = parser_span_from(parser, modifiers.span);
      return modifiers;
    }
  }
}

static AstItem *begin_item(Parser *parser) {
  AstItem *item = ARENA_NEW(parser->arena, AstItem);
  item->span = parser_span(parser);
  item->doc = doc_before(parser);
  item->modifiers = parse_modifiers(parser);
  return item;
}

static AstItem *finish_item(const Parser *parser, AstItem *item) {
  item->span = parser_span_from(parser, item->span);
  if (parser->is_stuck) item->kind = AST_ITEM_ERROR;
  return item;
}

// Functions

static AstGenericVec parse_generics(Parser *parser) {
  AstGenericVec generics = {0};
  if (parser_at(parser, TOKEN_LESS)) {
    Diag *diag = parser_fail(parser, DIAG_OTHER_LANGUAGE, parser_span(parser),
                             "a name cannot be followed by `<` here");
    diag_hint(diag, "type parameters go in square brackets, as in `[T: Ord]`");
  }
  if (!parser_continues_with(parser, TOKEN_OPEN_BRACKET)) return generics;
  CommaList list = parser_open_list(parser, TOKEN_OPEN_BRACKET, "before the type parameters");
  while (parser_next(parser, &list)) {
    AstGeneric generic = {.name = parser_expect_name(parser, "a type parameter's name")};
    for (TokenKind lead = TOKEN_COLON; parser_accept(parser, lead); lead = TOKEN_PLUS) {
      VEC_PUSH(parser->arena, &generic.bounds, parse_type(parser));
    }
    VEC_PUSH(parser->arena, &generics, generic);
  }
  return generics;
}

static AstField parse_field(Parser *parser, const char *expected) {
  AstField field = {.name = parser_expect_name(parser, expected)};
  if (!parser_accept(parser, TOKEN_COLON)) {
    diag_hint(parser_fail_expected(parser, "`:` and a type"), "write `name: Type`");
  }
  field.type = parse_type(parser);
  if (parser_continues_with(parser, TOKEN_EQUAL) && parser_accept(parser, TOKEN_EQUAL)) {
    field.default_value = parse_expr(parser);
  }
  field.span = parser_span_from(parser, field.name.span);
  return field;
}

static void parse_parameter(Parser *parser, AstFunction *function, bool is_first) {
  Span start = parser_span(parser);
  if (parser_at(parser, TOKEN_AND)) {
    diag_hint(parser_fail_expected(parser, "a parameter"),
              "write `self` to read the receiver, and `inout self` to change it");
  }
  bool is_inout = parser_accept(parser, TOKEN_INOUT);
  if (parser_accept(parser, TOKEN_SELF)) {
    function->has_self = true;
    function->is_self_inout = is_inout;
    function->self_span = parser_span_from(parser, start);
    if (!is_first)
      parser_fail(parser, DIAG_SYNTAX, function->self_span, "`self` must be the first parameter");
    return;
  }
  if (is_inout) {
    diag_hint(parser_fail(parser, DIAG_SYNTAX, start, "`inout` goes before the type, not the name"),
              "write `name: inout Type`");
  }
  VEC_PUSH(parser->arena, &function->parameters, parse_field(parser, "a parameter"));
}

static bool has_body(const Parser *parser) {
  const Token *next = parser_peek(parser, 0);
  bool ends_here = next->starts_line || next->kind == TOKEN_SEMICOLON ||
                   next->kind == TOKEN_COMMA || next->kind == TOKEN_CLOSE_BRACE;
  // A `{` that was left out leaves the body indented, and one `}` too many.
  bool lacks_brace = parser->lexed.unclosed_braces < 0 &&
                     next->indent > parser->lexed.tokens.items[parser->entry_start].indent;
  return next->kind == TOKEN_OPEN_BRACE || !ends_here || lacks_brace;
}

static void parse_function(Parser *parser, AstItem *item) {
  AstFunction *function = &item->function;
  item->kind = AST_ITEM_FUNCTION;
  if (parser_at_word(parser, "lemma")) function->kind = AST_FUNCTION_LEMMA;
  if (parser_at_word(parser, "be")) function->kind = AST_FUNCTION_BEHAVIOUR;
  parser_advance(parser);
  item->name = parser_expect_name(parser, "the function's name");
  function->generics = parse_generics(parser);
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before the parameters");
  while (parser_next(parser, &list)) parse_parameter(parser, function, list.count == 1);
  if (parser_at(parser, TOKEN_COLON)) parser_fail_expected(parser, "`->` before the result's type");
  if (parser_accept(parser, TOKEN_ARROW)) function->result = parse_type(parser);
  function->clauses = parse_clauses(parser, false);
  if (has_body(parser)) function->body = parse_block(parser);
}

static void parse_const(Parser *parser, AstItem *item) {
  item->kind = AST_ITEM_CONST;
  parser_advance(parser);
  item->name = parser_expect_name(parser, "the constant's name");
  if (parser_accept(parser, TOKEN_COLON)) item->constant.type = parse_type(parser);
  parser_expect(parser, TOKEN_EQUAL, "and the constant's value");
  item->constant.value = parse_expr(parser);
}

// Members

static AstField parse_payload_part(Parser *parser) {
  if (parser_peek(parser, 1)->kind == TOKEN_COLON) return parse_field(parser, "a field's name");
  AstType *type = parse_type(parser);
  return (AstField){.span = type->span, .type = type};
}

static void parse_variant(Parser *parser, AstItem *item) {
  item->kind = AST_ITEM_VARIANT;
  item->name = parser_expect_name(parser, "a variant or a method");
  if (parser_at(parser, TOKEN_COLON) || parser_at(parser, TOKEN_OPEN_BRACE)) {
    diag_hint(parser_fail_expected(parser, "the end of the variant"),
              "a payload goes in parentheses, as in `Circle(radius: F64)`");
  }
  if (!parser_continues_with(parser, TOKEN_OPEN_PARENTHESIS)) return;
  CommaList list = parser_open_list(parser, TOKEN_OPEN_PARENTHESIS, "before the payload");
  while (parser_next(parser, &list)) {
    VEC_PUSH(parser->arena, &item->payload, parse_payload_part(parser));
  }
}

static void parse_field_member(Parser *parser, AstItem *item, AstDeclKind owner) {
  if (owner != AST_DECL_STRUCT && owner != AST_DECL_CLASS && owner != AST_DECL_ACTOR) {
    diag_hint(parser_fail_expected(parser, "a method"),
              "only a struct, a class or an actor declares fields");
  } else if (parser_at(parser, TOKEN_LET) || parser_at(parser, TOKEN_VAR)) {
    diag_hint(parser_fail_expected(parser, "a field or a method"),
              "a field has no keyword: write `name: Type`");
  } else if (parser_peek(parser, 1)->kind == TOKEN_OPEN_PARENTHESIS) {
    diag_hint(parser_fail_expected(parser, "a field or a method"), "a method starts with `fn`");
  }
  item->kind = AST_ITEM_FIELD;
  item->field = parse_field(parser, "a field or a method");
  item->name = item->field.name;
}

static void require_actor(Parser *parser, bool is_in_actor) {
  if (is_in_actor) return;
  diag_error(parser->diags, DIAG_NOT_AN_ACTOR, parser_span(parser), "`%s` belongs in an actor",
             parser_peek(parser, 0)->name);
}

static AstItem *parse_member(Parser *parser, AstDeclKind owner) {
  AstItem *item = begin_item(parser);
  TokenKind next = parser_peek(parser, 1)->kind;
  if (at_function(parser)) {
    parse_function(parser, item);
  } else if (parser_at(parser, TOKEN_CONST)) {
    parse_const(parser, item);
  } else if (at_word_before_name(parser, "be")) {
    require_actor(parser, owner == AST_DECL_ACTOR || owner == AST_DECL_ACTOR_TRAIT ||
                              owner == AST_DECL_EXTEND);
    parse_function(parser, item);
  } else if (parser_at_word(parser, "init") && next == TOKEN_OPEN_BRACE) {
    require_actor(parser, owner == AST_DECL_ACTOR);
    item->kind = AST_ITEM_INIT;
    item->name = parser_take_name(parser);
    item->body = parse_block(parser);
  } else if (parser_at_word(parser, "invariant") && next != TOKEN_COLON) {
    item->kind = AST_ITEM_INVARIANT;
    item->name = parser_take_name(parser);
    item->body = parse_expr(parser);
  } else if (owner == AST_DECL_ENUM) {
    parse_variant(parser, item);
  } else {
    parse_field_member(parser, item, owner);
  }
  return finish_item(parser, item);
}

// Items

static void parse_decl(Parser *parser, AstItem *item, AstDeclKind kind) {
  AstDecl *decl = &item->decl;
  item->kind = AST_ITEM_DECL;
  decl->kind = kind;
  parser_advance(parser);
  if (kind == AST_DECL_ACTOR_TRAIT) parser_advance(parser);
  item->name = parser_expect_name(parser, "the type's name");
  decl->generics = parse_generics(parser);
  if (parser_accept(parser, TOKEN_COLON)) {
    do {
      VEC_PUSH(parser->arena, &decl->traits, parse_type(parser));
    } while (parser_accept(parser, TOKEN_COMMA) || parser_accept(parser, TOKEN_PLUS));
  }
  LineList list = parser_open_lines(parser, "member", true);
  while (parser_next_line(parser, &list)) {
    VEC_PUSH(parser->arena, &decl->members, parse_member(parser, kind));
  }
}

static void parse_alias(Parser *parser, AstItem *item) {
  item->kind = AST_ITEM_ALIAS;
  parser_advance(parser);
  item->name = parser_take_name(parser);
  item->alias.generics = parse_generics(parser);
  parser_expect(parser, TOKEN_EQUAL, "and the type that it stands for");
  item->alias.type = parse_type(parser);
}

static AstName parse_renaming(Parser *parser) {
  if (parser_breaks_before(parser, 0) || !parser_accept_word(parser, "as")) return (AstName){0};
  return parser_expect_name(parser, "a name after `as`");
}

static void parse_import(Parser *parser, AstItem *item) {
  AstImport *import = &item->import;
  item->kind = AST_ITEM_IMPORT;
  parser_advance(parser);
  import->path = parse_path(parser, "a module's name");
  item->name = VEC_LAST(import->path);
  import->has_names = parser_accept(parser, TOKEN_DOT);
  if (!import->has_names) {
    import->alias = parse_renaming(parser);
    return;
  }
  CommaList list = parser_open_list(parser, TOKEN_OPEN_BRACE, "before the imported names");
  while (parser_next(parser, &list)) {
    AstImportedName imported = {.name = parser_expect_name(parser, "a name to import")};
    imported.alias = parse_renaming(parser);
    VEC_PUSH(parser->arena, &import->names, imported);
  }
}

static void parse_test(Parser *parser, AstItem *item) {
  item->kind = AST_ITEM_TEST;
  parser_advance(parser);
  const AstExpr *title = parse_literal(parser);
  if (title->kind != AST_EXPR_STRING) {
    parser_fail(parser, DIAG_MISPLACED_HOLE, title->span, "a test's title cannot have holes");
    return;
  }
  item->name = (AstName){names_intern_string(parser->names, title->string.bytes), title->span};
  item->body = parse_block(parser);
}

static void fail_item(Parser *parser) {
  const Token *token = parser_peek(parser, 0);
  Diag *diag = parser_fail_expected(parser, "a declaration, such as `fn`, `struct` or `const`");
  if (token->indent > 0 && parser->lexed.unclosed_braces < 0) {
    diag_hint(diag, "a `}` above has ended the declaration early");
  } else if (token->kind == TOKEN_LET || token->kind == TOKEN_VAR) {
    diag_hint(diag, "there are no global variables: use `const`, or move this into a function");
  } else if (parse_starts_expr(token->kind)) {
    diag_hint(diag, "statements go inside a function, such as `fn main() { ... }`");
  }
}

AstItem *parse_item(Parser *parser) {
  AstItem *item = begin_item(parser);
  AstDeclKind kind;
  if (at_function(parser)) {
    parse_function(parser, item);
  } else if (parser_at(parser, TOKEN_CONST)) {
    parse_const(parser, item);
  } else if (at_decl(parser, &kind)) {
    parse_decl(parser, item, kind);
  } else if (parser_at(parser, TOKEN_IMPORT)) {
    parse_import(parser, item);
  } else if (at_word_before_name(parser, "type")) {
    parse_alias(parser, item);
  } else if (at_test(parser)) {
    parse_test(parser, item);
  } else {
    fail_item(parser);
  }
  return finish_item(parser, item);
}

AstItem *parse_nested_item(Parser *parser) {
  AstItem *item = parse_item(parser);
  AstItemKind kind = item->kind;
  if (kind != AST_ITEM_FUNCTION && kind != AST_ITEM_CONST && kind != AST_ITEM_ERROR) {
    Diag *diag = diag_error(parser->diags, DIAG_SYNTAX, item->span,
                            "this cannot be declared inside a block");
    diag_hint(diag, "move it to the top level of the file");
    item->kind = AST_ITEM_ERROR;
  }
  return item;
}

AstModule *parse_module(Arena *arena, Diags *diags, Names *names, const Source *source) {
  uint32_t errors_before = diag_error_count(diags);
  Arena *scratch = arena_new();
  Parser parser = {.arena = arena,
                   .diags = diags,
                   .muted = diag_list_new(scratch),
                   .names = names,
                   .source = source,
                   .lexed = lexer_run(scratch, names, source)};
  AstModule *module = ARENA_NEW(arena, AstModule);
  module->source = source;
  while (parser_next_item(&parser, module->items.count == 0)) {
    VEC_PUSH(arena, &module->items, parse_item(&parser));
  }
  VEC_EACH (index, parser.lexed.comments) {
    VEC_PUSH(arena, &module->comments, parser.lexed.comments.items[index]);
  }
  module->has_errors = diag_error_count(diags) > errors_before;
  arena_free(scratch);
  return module;
}
