// Code as HTML: any text, by its tokens, and the signature of a declaration.
#include "html.h"
#include "syntax/lexer.h"
#include <string.h>

// A signature that is longer has a line for each parameter, and a longer value is left out.
enum { LONGEST_SIGNATURE = 88, LONGEST_CONSTANT = 48 };

// Tokens

static void write_styled(Text *out, const char *style, const char *bytes, size_t length) {
  if (style) text_format(out, "<span class=\"%s\">", style);
  html_bytes(out, bytes, length);
  if (style) text_add(out, "</span>");
}

// Such a word is special only where another operand follows it.
static bool is_soft_keyword(const Token *token) {
  static const char words[] =
      " actor assume be decreases ensures exists export extend forall ghost "
      "invariant iso lemma loop pure recover requires tag test type val ";
  const Token *next = token + 1;
  bool precedes_operand = (next->kind >= TOKEN_NAME && next->kind <= TOKEN_OPEN_STRING) ||
                          token_is_opener(next->kind) || next->kind == TOKEN_FN ||
                          next->kind == TOKEN_SELF || next->kind == TOKEN_TRAIT;
  const char *found = strstr(words, token->name);
  return precedes_operand && next->start > token->end && !next->starts_line && found &&
         found[-1] == ' ' && found[strlen(token->name)] == ' ';
}

static const char *style_of(const Token *token) {
  TokenKind kind = token->kind;
  if (token_is_keyword(kind) || (kind == TOKEN_NAME && is_soft_keyword(token))) return "keyword";
  return kind >= TOKEN_NUMBER && kind <= TOKEN_CLOSE_STRING ? "literal" : NULL;
}

// A lower-case name may be a variable, so only types and constants are linked.
static const DocEntry *entry_at(DocSite *site, DocScope scope, TokenVec tokens, uint32_t index) {
  const Token *token = &tokens.items[index];
  if (token->kind != TOKEN_NAME) return NULL;
  const DocEntry *entry = NULL;
  if (index == 0 || token[-1].kind != TOKEN_DOT) {
    entry = site_find(site, scope, token->name);
  } else if (index > 1 && token[-2].kind == TOKEN_NAME) {
    entry = site_find_in(site, scope, token[-2].name, token->name);
  }
  if (!entry || !entry->is_shown) return NULL;
  AstItemKind kind = entry->scope.item ? entry->scope.item->kind : AST_ITEM_DECL;
  return kind == AST_ITEM_FUNCTION || kind == AST_ITEM_FIELD ? NULL : entry;
}

void html_code(Text *out, DocSite *site, DocScope scope, const char *code) {
  Arena *arena = out->arena;
  const Source *source = source_from_bytes(arena, diag_list_new(arena), "", code, strlen(code));
  if (!source) {
    html_text(out, code);
    return;
  }
  TokenVec tokens = lexer_run(arena, &site->names, source).tokens;
  uint32_t at = 0;
  VEC_EACH (index, tokens) {
    const Token *token = &tokens.items[index];
    bool has_comment = token->comments_before > (index > 0 ? token[-1].comments_before : 0);
    write_styled(out, has_comment ? "comment" : NULL, source->text + at, token->start - at);
    const DocEntry *entry = entry_at(site, scope, tokens, index);
    if (entry) {
      html_link(out, entry->page, entry->anchor, token->name);
    } else {
      write_styled(out, style_of(token), source->text + token->start, token->end - token->start);
    }
    at = token->end;
  }
}

// Signatures

typedef struct {
  Text *out;
  DocSite *site;
  DocScope scope;
} Signature;

static void write_keyword(const Signature *signature, const char *word) {
  write_styled(signature->out, "keyword", word, strlen(word));
  text_add(signature->out, " ");
}

// Its later lines keep their indentation from its first, which is now indented by `indent`.
static void write_span(const Signature *signature, const char *prefix, Span span, int indent) {
  const char *text = span.source->text;
  const char *line =
      text + span.source->line_starts[source_position(span.source, span.start).line - 1];
  size_t old_indent = strspn(line, " \t");
  Text code = {.arena = signature->out->arena};
  for (uint32_t at = span.start; at < span.end; at++) {
    text_append(&code, text + at, 1);
    if (text[at] != '\n') continue;
    size_t blanks = strspn(text + at + 1, " \t");
    at += (uint32_t)(blanks < old_indent ? blanks : old_indent);
    text_format(&code, "%*s", indent, "");
  }
  html_text(signature->out, prefix);
  html_code(signature->out, signature->site, signature->scope, text_string(&code));
}

// Which of its private traits a type implements is the library's own affair.
static void write_bounds(const Signature *signature, AstTypeVec bounds, bool are_implemented) {
  const char *prefix = ": ";
  VEC_EACH (i, bounds) {
    const DocEntry *trait = site_find_type(signature->site, signature->scope, bounds.items[i]);
    if (are_implemented && trait && !trait->is_shown && trait->scope.module->is_std) continue;
    write_span(signature, prefix, bounds.items[i]->span, 0);
    prefix = are_implemented ? ", " : " + ";
  }
}

static void write_generics(const Signature *signature, AstGenericVec generics) {
  VEC_EACH (i, generics) {
    text_add(signature->out, i == 0 ? "[" : ", ");
    html_text(signature->out, generics.items[i].name.text);
    write_bounds(signature, generics.items[i].bounds, false);
  }
  if (generics.count > 0) text_add(signature->out, "]");
}

static void write_type_and_default(const Signature *signature, const AstField *field, int indent) {
  write_span(signature, field->name.text ? ": " : "", field->type->span, indent);
  if (field->default_value) write_span(signature, " = ", field->default_value->span, indent);
}

// Each is an element, so that a narrow screen wraps between them.
static void write_parameters(const Signature *signature, const AstFunction *function,
                             bool is_long) {
  Text *out = signature->out;
  uint32_t count = function->parameters.count + function->has_self;
  text_add(out, "(");
  for (uint32_t i = 0; i < count; i++) {
    text_add(out, is_long ? "\n  " : i > 0 ? " " : "");
    text_add(out, "<span class=\"part\">");
    if (function->has_self && i == 0) {
      write_span(signature, "", function->self_span, 2);
    } else {
      const AstField *field = &function->parameters.items[i - function->has_self];
      html_text(out, field->name.text ?: "");
      write_type_and_default(signature, field, 2);
    }
    text_add(out, is_long || i + 1 < count ? ",</span>" : "</span>");
  }
  text_add(out, is_long && count > 0 ? "\n)" : ")");
}

static void write_result(const Signature *signature, const AstType *type) {
  text_add(signature->out, " <span class=\"part\">");
  write_span(signature, "-> ", type->span, 0);
  text_add(signature->out, "</span>");
}

static void write_clause(const Signature *signature, const char *keyword, const AstExpr *value) {
  text_add(signature->out, "<span class=\"clause\">");
  write_keyword(signature, keyword);
  write_span(signature, "", value->span, 0);
  text_add(signature->out, "</span>");
}

static size_t visible_length(const char *html) {
  size_t length = 0;
  for (; *html; html++) {
    length += *html != '<';
    if (*html == '<' || *html == '&') html = strchr(html, *html == '<' ? '>' : ';');
  }
  return length;
}

static void write_function(const Signature *signature, const AstFunction *function, size_t start) {
  static const char *const keywords[] = {[AST_CLAUSE_REQUIRES] = "requires",
                                         [AST_CLAUSE_ENSURES] = "ensures",
                                         [AST_CLAUSE_INVARIANT] = "invariant",
                                         [AST_CLAUSE_DECREASES] = "decreases"};
  Text *out = signature->out;
  write_generics(signature, function->generics);
  size_t before_parameters = out->length;
  for (int is_long = 0; is_long <= 1; is_long++) {
    out->length = before_parameters;
    write_parameters(signature, function, is_long);
    if (function->result) write_result(signature, function->result);
    if (visible_length(text_string(out) + start) <= LONGEST_SIGNATURE) break;
  }
  VEC_EACH (i, function->clauses) {
    AstClause clause = function->clauses.items[i];
    write_clause(signature, keywords[clause.kind], clause.value);
  }
}

static void write_decl(const Signature *signature, const AstDecl *decl) {
  write_generics(signature, decl->generics);
  write_bounds(signature, decl->traits, true);
  VEC_EACH (i, decl->members) {
    const AstItem *member = decl->members.items[i];
    if (member->kind == AST_ITEM_INVARIANT) write_clause(signature, "invariant", member->body);
  }
}

static void write_constant(const Signature *signature, const AstItem *item) {
  Span value = item->constant.value->span;
  if (item->constant.type) write_span(signature, ": ", item->constant.type->span, 0);
  if (value.end - value.start <= LONGEST_CONSTANT) write_span(signature, " = ", value, 0);
}

// `@inplace` is a promise to the caller. The other attributes are about how the work is done.
static void write_modifiers(const Signature *signature, const AstModifiers *modifiers) {
  VEC_EACH (i, modifiers->attributes) {
    bool is_promise = strcmp(modifiers->attributes.items[i].name.text, "inplace") == 0;
    if (is_promise) write_keyword(signature, "@inplace");
  }
  if (modifiers->is_extern) write_keyword(signature, "extern");
  if (modifiers->is_export) write_keyword(signature, "export");
}

void html_signature(Text *out, DocSite *site, DocScope scope) {
  const Signature signature = {out, site, scope};
  const AstItem *item = scope.item ?: scope.block;
  size_t start = out->length;
  write_modifiers(&signature, &item->modifiers);
  if (item->kind != AST_ITEM_FIELD && item->kind != AST_ITEM_VARIANT) {
    write_keyword(&signature, site_keyword(item));
  }
  write_styled(out, "name", item->name.text, strlen(item->name.text));
  if (item->kind == AST_ITEM_FUNCTION) {
    write_function(&signature, &item->function, start);
  } else if (item->kind == AST_ITEM_DECL) {
    write_decl(&signature, &item->decl);
  } else if (item->kind == AST_ITEM_CONST) {
    write_constant(&signature, item);
  } else if (item->kind == AST_ITEM_FIELD) {
    write_type_and_default(&signature, &item->field, 0);
  } else if (item->kind == AST_ITEM_ALIAS) {
    write_generics(&signature, item->alias.generics);
    write_span(&signature, " = ", item->alias.type->span, 0);
  } else if (item->payload.count > 0) {
    write_parameters(&signature, &(AstFunction){.parameters = item->payload}, false);
  }
}
