// The items of one document, and a search through those of all the workspace's files.
#include "../project.h"
#include "base/invariant.h"
#include "requests.h"
#include "uri.h"
#include <ctype.h>
#include <string.h>

enum { MOST_FOUND = 1000 };

typedef enum {
  OUTLINE_NONE = 0,
  OUTLINE_NAMESPACE = 3,
  OUTLINE_CLASS = 5,
  OUTLINE_METHOD = 6,
  OUTLINE_FIELD = 8,
  OUTLINE_CONSTRUCTOR = 9,
  OUTLINE_ENUM = 10,
  OUTLINE_INTERFACE = 11,
  OUTLINE_FUNCTION = 12,
  OUTLINE_CONSTANT = 14,
  OUTLINE_ENUM_MEMBER = 22,
  OUTLINE_STRUCT = 23,
  OUTLINE_TYPE_PARAMETER = 26,
} OutlineKind;

static OutlineKind kind_of_decl(AstDeclKind kind) {
  switch (kind) {
  case AST_DECL_STRUCT: return OUTLINE_STRUCT;
  case AST_DECL_CLASS:
  case AST_DECL_ACTOR: return OUTLINE_CLASS;
  case AST_DECL_ENUM: return OUTLINE_ENUM;
  case AST_DECL_TRAIT:
  case AST_DECL_ACTOR_TRAIT: return OUTLINE_INTERFACE;
  case AST_DECL_EXTEND: return OUTLINE_NAMESPACE;
  }
  UNREACHABLE("corrupt declaration kind");
}

static OutlineKind kind_of(const AstItem *item, const AstItem *owner) {
  switch (item->kind) {
  case AST_ITEM_ERROR:
  case AST_ITEM_IMPORT:
  case AST_ITEM_INVARIANT: return OUTLINE_NONE;
  case AST_ITEM_ALIAS: return OUTLINE_TYPE_PARAMETER;
  case AST_ITEM_DECL: return kind_of_decl(item->decl.kind);
  case AST_ITEM_TEST: return OUTLINE_FUNCTION;
  case AST_ITEM_CONST: return OUTLINE_CONSTANT;
  case AST_ITEM_FUNCTION: return owner ? OUTLINE_METHOD : OUTLINE_FUNCTION;
  case AST_ITEM_FIELD: return OUTLINE_FIELD;
  case AST_ITEM_VARIANT: return OUTLINE_ENUM_MEMBER;
  case AST_ITEM_INIT: return OUTLINE_CONSTRUCTOR;
  }
  UNREACHABLE("corrupt item kind");
}

static json_t *title_of(Arena *arena, const AstItem *item) {
  const char *name = item->name.text;
  if (item->kind == AST_ITEM_TEST) name = arena_format(arena, "test \"%s\"", name);
  if (item->kind == AST_ITEM_DECL && item->decl.kind == AST_DECL_EXTEND) {
    name = arena_format(arena, "extend %s", name);
  }
  return protocol_text(name);
}

static json_t *list_items(const Request *request, const AstItemVec *items, const AstItem *owner) {
  json_t *symbols = json_array();
  VEC_EACH (i, *items) {
    const AstItem *item = items->items[i];
    OutlineKind kind = kind_of(item, owner);
    if (kind == OUTLINE_NONE) continue;
    json_t *members =
        item->kind == AST_ITEM_DECL ? list_items(request, &item->decl.members, item) : NULL;
    json_array_append_new(
        symbols,
        json_pack("{so si so so so*}", "name", title_of(request->arena, item), "kind", kind,
                  "range", protocol_range(request->workspace, item->span), "selectionRange",
                  protocol_range(request->workspace, item->name.span), "children", members));
  }
  return symbols;
}

json_t *outline_document(Request *request) {
  const AstModule *tree = analysis_parse(request->arena, request->workspace, request->path);
  return tree ? list_items(request, &tree->items, NULL) : NULL;
}

// The workspace

// The query's letters come in the name in order, in either case.
static bool matches(const char *name, const char *query) {
  for (; *name && *query; name++) {
    if (tolower((unsigned char)*name) == tolower((unsigned char)*query)) query++;
  }
  return !*query;
}

static void add_matches(const Request *request, json_t *found, const AstItemVec *items,
                        const AstItem *owner) {
  const char *query = protocol_string(request->params, "query") ?: "";
  for (uint32_t i = 0; i < items->count && json_array_size(found) < MOST_FOUND; i++) {
    const AstItem *item = items->items[i];
    OutlineKind kind = kind_of(item, owner);
    if (kind != OUTLINE_NONE && matches(item->name.text, query)) {
      json_array_append_new(
          found, json_pack("{so si so ss*}", "name", title_of(request->arena, item), "kind", kind,
                           "location", protocol_location(request->workspace, item->name.span),
                           "containerName", owner ? owner->name.text : NULL));
    }
    if (item->kind == AST_ITEM_DECL) add_matches(request, found, &item->decl.members, item);
  }
}

static bool is_new(Arena *arena, Table *seen, const char *path) {
  if (table_get(seen, path, strlen(path))) return false;
  table_put(arena, seen, path, strlen(path), seen);
  return true;
}

// The open documents, their projects, and the editor's folders. A file may come twice.
static Paths list_files(const Request *request) {
  Arena *arena = request->arena;
  Paths files = {0};
  Paths folders = {0};
  for (const Document *open = request->workspace->documents; open; open = open->next) {
    VEC_PUSH(arena, &files, open->path);
    const char *project = project_find(arena, open->path);
    if (project) VEC_PUSH(arena, &folders, project);
  }
  const char *uri;
  const json_t *unused;
  json_object_foreach(request->workspace->folders, uri, unused) {
    VEC_PUSH(arena, &folders, arena_format(arena, "%s/", uri_to_path(arena, uri)));
  }
  Table seen = {0};
  VEC_EACH (i, folders) {
    if (is_new(arena, &seen, folders.items[i])) project_list_files(arena, folders.items[i], &files);
  }
  return files;
}

json_t *outline_workspace(Request *request) {
  json_t *found = json_array();
  Paths files = list_files(request);
  Table seen = {0};
  for (uint32_t i = 0; i < files.count && json_array_size(found) < MOST_FOUND; i++) {
    const char *path = inquiry_real_path(request->arena, files.items[i]);
    if (!is_new(request->arena, &seen, path)) continue;
    Arena *scratch = arena_new();
    const AstModule *tree = analysis_parse(scratch, request->workspace, path);
    if (tree) add_matches(request, found, &tree->items, NULL);
    arena_free(scratch);
  }
  return found;
}
