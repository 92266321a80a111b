#include "describe.h"
#include "base/invariant.h"
#include "check/types.h"
#include <string.h>

enum { MOST_MEMBERS = 20, LONGEST_VALUE = 80 };

const char *describe_span(Arena *arena, Span span) {
  Text out = {.arena = arena};
  const char *text = span.source->text;
  bool is_in_string = false;
  for (uint32_t at = span.start; at < span.end; at++) {
    if (!is_in_string && text[at] == '/' && text[at + 1] == '/') at += strcspn(text + at, "\n");
    if (at >= span.end) break;
    bool is_blank = !is_in_string && strchr(" \t\n", text[at]);
    if (is_blank && (out.length == 0 || out.bytes[out.length - 1] == ' ')) continue;
    text_append(&out, is_blank ? " " : text + at, 1);
    if (is_in_string && text[at] == '\\' && at + 1 < span.end) {
      text_append(&out, text + ++at, 1);
    } else if (text[at] == '"') {
      is_in_string = !is_in_string;
    }
  }
  while (out.length > 0 && out.bytes[out.length - 1] == ' ') out.length--;
  return arena_format(arena, "%.*s", (int)out.length, text_string(&out));
}

// From an item's keyword to `end`.
static const char *head_of(Arena *arena, const AstItem *item, uint32_t end) {
  return describe_span(arena, (Span){item->span.source, item->modifiers.span.end, end});
}

static const char *function_head(Arena *arena, const AstItem *item) {
  const AstFunction *function = &item->function;
  uint32_t end = function->body ? function->body->span.start : item->span.end;
  if (function->clauses.count > 0) end = function->clauses.items[0].keyword.start;
  return head_of(arena, item, end);
}

static const char *constant_head(Arena *arena, const Function *constant, const AstItem *item) {
  const char *type = constant->result ? types_show(arena, constant->result) : "_";
  Span value = item->constant.value->span;
  if (value.end - value.start > LONGEST_VALUE) {
    return arena_format(arena, "const %s: %s", constant->name, type);
  }
  return arena_format(arena, "const %s: %s = %s", constant->name, type,
                      describe_span(arena, value));
}

static const char *type_head(Arena *arena, const Referent *referent) {
  const AstItem *item = referent->item;
  if (!item) {
    const char *parameters = referent->decl->parameter_count > 0 ? "[T]" : "";
    return arena_format(arena, "type %s%s", referent->name, parameters);
  }
  const char *text = item->span.source->text;
  uint32_t name_end = item->name.span.end;
  return head_of(arena, item, name_end + (uint32_t)strcspn(text + name_end, "{"));
}

static const char *local_head(Arena *arena, const Local *local) {
  const char *type = types_show(arena, local->type);
  if (local->is_inout) return arena_format(arena, "%s: inout %s", local->name, type);
  return arena_format(arena, "%s%s%s: %s", local->is_ghost ? "ghost " : "",
                      local->is_mutable ? "var " : "", local->name, type);
}

const char *describe_briefly(Arena *arena, const Referent *referent, Type *type) {
  const AstItem *item = referent->item;
  switch (referent->kind) {
  case REFERENT_LOCAL: return local_head(arena, referent->local);
  case REFERENT_FUNCTION:
    if (item->kind == AST_ITEM_CONST) return constant_head(arena, referent->function, item);
    return function_head(arena, item);
  case REFERENT_TYPE: return type_head(arena, referent);
  case REFERENT_ALIAS: return head_of(arena, item, item->span.end);
  case REFERENT_TYPE_PARAMETER: return arena_format(arena, "type %s", referent->name);
  case REFERENT_VARIANT:
    return arena_format(arena, "%s.%s", referent->decl->name, head_of(arena, item, item->span.end));
  case REFERENT_FIELD:
    return arena_format(arena, "%s: %s", referent->name,
                        types_show(arena, type ?: referent->field->type));
  case REFERENT_MODULE: return arena_format(arena, "import %s", referent->name);
  }
  UNREACHABLE("corrupt referent kind");
}

static void add_clauses(Text *code, const Referent *referent) {
  if (referent->item->kind != AST_ITEM_FUNCTION) return;
  const AstClauseVec *clauses = &referent->item->function.clauses;
  VEC_EACH (i, *clauses) {
    text_format(code, "\n  %s %s", describe_span(code->arena, clauses->items[i].keyword),
                describe_span(code->arena, clauses->items[i].value->span));
  }
}

static bool is_private(const AstItem *member) {
  VEC_EACH (i, member->modifiers.attributes) {
    if (strcmp(member->modifiers.attributes.items[i].name.text, "private") == 0) return true;
  }
  return false;
}

// Null for a member that is not a part of what the type is.
static const char *member_line(Arena *arena, const TypeDecl *decl, const AstItem *member) {
  AstItemKind kind = member->kind;
  if (is_private(member)) return NULL;
  if (kind == AST_ITEM_FIELD || kind == AST_ITEM_VARIANT || kind == AST_ITEM_INVARIANT) {
    return head_of(arena, member, member->span.end);
  }
  bool is_shown = kind == AST_ITEM_FUNCTION &&
                  (decl->kind == DECL_TRAIT || member->function.kind == AST_FUNCTION_BEHAVIOUR);
  return is_shown ? function_head(arena, member) : NULL;
}

static void add_members(Text *code, const Referent *referent) {
  const AstItemVec *members = &referent->item->decl.members;
  uint32_t count = 0;
  for (uint32_t i = 0; i < members->count && count <= MOST_MEMBERS; i++) {
    const char *line = member_line(code->arena, referent->decl, members->items[i]);
    if (!line) continue;
    text_format(code, "%s\n  %s", count == 0 ? " {" : "", count == MOST_MEMBERS ? "..." : line);
    count++;
  }
  if (count > 0) text_add(code, "\n}");
}

const char *describe_doc(const Referent *referent) {
  if (!referent->item) return NULL;
  return referent->item->doc ?: referent->family->item->doc;
}

const char *describe_fully(Arena *arena, const Referent *referent, Type *type) {
  Text code = {.arena = arena};
  if ((referent->kind == REFERENT_FUNCTION && referent->decl) || referent->kind == REFERENT_FIELD) {
    text_format(&code, "// in %s\n", referent->decl->name);
  }
  text_add(&code, describe_briefly(arena, referent, type));
  if (referent->kind == REFERENT_FUNCTION) add_clauses(&code, referent);
  if (referent->family != referent) {
    text_format(&code, "\n  // for %s", referent->family->decl->name);
    add_clauses(&code, referent->family);
  }
  if (referent->kind == REFERENT_TYPE && referent->item) add_members(&code, referent);
  // A raw string in the code may hold a fence of its own.
  Text fence = {.arena = arena};
  text_add(&fence, "```");
  while (strstr(text_string(&code), text_string(&fence))) text_add(&fence, "`");
  const char *doc = describe_doc(referent);
  return arena_format(arena, "%swithy\n%s\n%s%s%s", text_string(&fence), text_string(&code),
                      text_string(&fence), doc ? "\n\n" : "", doc ?: "");
}
