// Completion. A letter is put at the cursor, so that half-written code such as `point.` has a name
// there, and the checker says what it would have taken in that name's place.
#include "../project.h"
#include "base/invariant.h"
#include "calls.h"
#include "describe.h"
#include "requests.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

// A capital, since in a pattern any other name would be a new variable.
static const char PLACEHOLDER[] = "X";

typedef enum {
  ITEM_METHOD = 2,
  ITEM_FUNCTION = 3,
  ITEM_FIELD = 5,
  ITEM_VARIABLE = 6,
  ITEM_CLASS = 7,
  ITEM_INTERFACE = 8,
  ITEM_MODULE = 9,
  ITEM_ENUM = 13,
  ITEM_KEYWORD = 14,
  ITEM_ENUM_MEMBER = 20,
  ITEM_CONSTANT = 21,
  ITEM_STRUCT = 22,
  ITEM_TYPE_PARAMETER = 25,
} ItemKind;

static ItemKind kind_of_type(DeclKind kind) {
  switch (kind) {
  case DECL_SCALAR:
  case DECL_ARRAY:
  case DECL_STRUCT: return ITEM_STRUCT;
  case DECL_ENUM: return ITEM_ENUM;
  case DECL_CLASS: return ITEM_CLASS;
  case DECL_TRAIT: return ITEM_INTERFACE;
  }
  UNREACHABLE("corrupt declaration kind");
}

static ItemKind kind_of(const Referent *referent) {
  switch (referent->kind) {
  case REFERENT_LOCAL: return ITEM_VARIABLE;
  case REFERENT_FUNCTION:
    if (referent->function->kind == FUNCTION_CONSTANT) return ITEM_CONSTANT;
    return referent->decl ? ITEM_METHOD : ITEM_FUNCTION;
  case REFERENT_TYPE: return kind_of_type(referent->decl->kind);
  case REFERENT_ALIAS: return ITEM_STRUCT;
  case REFERENT_TYPE_PARAMETER: return ITEM_TYPE_PARAMETER;
  case REFERENT_VARIANT: return ITEM_ENUM_MEMBER;
  case REFERENT_FIELD: return ITEM_FIELD;
  case REFERENT_MODULE: return ITEM_MODULE;
  }
  UNREACHABLE("corrupt referent kind");
}

// Items keep the order in which they are added. `detail` and `doc` may be null.
static void add_item(json_t *items, const char *label, ItemKind kind, const char *detail,
                     const char *doc) {
  json_t *item = json_pack("{so si so so* so*}", "label", protocol_text(label), "kind", kind,
                           "sortText", json_sprintf("%06zu", json_array_size(items)), "detail",
                           detail ? protocol_text(detail) : NULL, "documentation",
                           doc ? protocol_markdown(doc) : NULL);
  json_array_append_new(items, item);
}

static void add_keywords(json_t *items) {
  static const char *const IN_THEIR_PLACE[] = {
      "actor",  "assume", "be",      "decreases", "ensures",   "exists", "export", "extend",
      "forall", "fork",   "ghost",   "init",      "invariant", "iso",    "lemma",  "loop",
      "old",    "pure",   "recover", "requires",  "tag",       "test",   "type",   "val"};
  for (TokenKind kind = TOKEN_ASSERT; token_is_keyword(kind); kind++) {
    if (kind != TOKEN_SELF) add_item(items, token_spelling(kind), ITEM_KEYWORD, NULL, NULL);
  }
  for (size_t i = 0; i < sizeof IN_THEIR_PLACE / sizeof *IN_THEIR_PLACE; i++) {
    add_item(items, IN_THEIR_PLACE[i], ITEM_KEYWORD, NULL, NULL);
  }
}

// Imports

// A folder counts too: it is a module in the library, and leads to some elsewhere.
static void add_modules_in(Arena *arena, json_t *items, const char *folder, const char *own_path) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    int stem = (int)strcspn(name, ".");
    bool is_module = entries[i]->d_type == DT_DIR ? !name[stem] : strcmp(name + stem, ".wy") == 0;
    bool is_own = strcmp(arena_format(arena, "%s%s", folder, name), own_path) == 0;
    if (is_module && stem > 0 && !is_own) {
      add_item(items, arena_format(arena, "%.*s", stem, name), ITEM_MODULE, NULL, NULL);
    }
    free(entries[i]);
  }
  free((void *)entries);
}

// False unless the name is in the path of an import.
static bool add_modules(const Request *request, json_t *items, const TokenVec *tokens,
                        uint32_t name) {
  uint32_t first = name;
  while (first >= 2 && tokens->items[first - 1].kind == TOKEN_DOT &&
         tokens->items[first - 2].kind == TOKEN_NAME) {
    first -= 2;
  }
  if (first == 0 || tokens->items[first - 1].kind != TOKEN_IMPORT) return false;
  Arena *arena = request->arena;
  if (first < name && strcmp(tokens->items[first].name, "std") == 0) {
    const char *library = arena_format(arena, "%s/", request->workspace->std_folder);
    const char *prelude = arena_format(arena, "%sprelude", library);
    if (first + 2 == name) add_modules_in(arena, items, library, prelude);
    return true;
  }
  if (first == name) add_item(items, "std", ITEM_MODULE, NULL, NULL);
  Text folder = {.arena = arena};
  text_add(&folder, project_import_folder(arena, request->path));
  for (uint32_t i = first; i < name; i += 2) text_format(&folder, "%s/", tokens->items[i].name);
  add_modules_in(arena, items, text_string(&folder), request->path);
  return true;
}

// Names

// Whether the programmer is choosing a new name, to which no old one is a help.
static bool is_being_declared(const Analysis *analysis, const TokenVec *tokens, uint32_t name) {
  const Use *use = analysis_use_at(analysis, tokens->items[name].start);
  if (use && use->referent->declared.source == use->span.source &&
      use->referent->declared.start == use->span.start) {
    return true;
  }
  TokenKind before = name > 0 ? tokens->items[name - 1].kind : TOKEN_END;
  TokenKind earlier = name > 1 ? tokens->items[name - 2].kind : TOKEN_END;
  if (before == TOKEN_LET) return earlier != TOKEN_IF && earlier != TOKEN_WHILE;
  return before == TOKEN_VAR || before == TOKEN_FOR || before == TOKEN_FN ||
         before == TOKEN_CONST || before == TOKEN_STRUCT || before == TOKEN_CLASS ||
         before == TOKEN_ENUM || before == TOKEN_TRAIT;
}

static void add_argument_names(Arena *arena, json_t *items, const Analysis *analysis) {
  Call call;
  if (!calls_find_open(arena, analysis, analysis->inquiry.cursor, &call)) return;
  VEC_EACH (i, call.parameters) {
    CallParameter parameter = call.parameters.items[i];
    if (!parameter.name) continue;
    add_item(items, arena_format(arena, "%s:", parameter.name), ITEM_FIELD, parameter.label, NULL);
  }
}

static void add_names(Arena *arena, json_t *items, const Analysis *analysis, TokenKind before) {
  const Inquiry *inquiry = &analysis->inquiry;
  bool is_member = inquiry->offers_origin == OFFERS_AFTER_DOT;
  if (before == TOKEN_DOT && !is_member) return;
  if (!is_member && (before == TOKEN_OPEN_PARENTHESIS || before == TOKEN_COMMA)) {
    add_argument_names(arena, items, analysis);
  }
  VEC_EACH (i, inquiry->offers) {
    const Referent *referent = inquiry->offers.items[i].referent;
    add_item(items, inquiry->offers.items[i].name, kind_of(referent),
             describe_briefly(arena, referent, NULL), describe_doc(referent));
  }
  if (!is_member) add_keywords(items);
}

static void add_items(const Request *request, json_t *items, const Analysis *analysis) {
  TokenVec tokens = analysis_lex(request->arena, analysis->tree->source);
  uint32_t cursor = analysis->inquiry.cursor;
  uint32_t name = 0;
  while (name + 1 < tokens.count && tokens.items[name].end <= cursor) name++;
  // In a comment, a string or a number there is nothing to complete.
  if (tokens.items[name].kind != TOKEN_NAME || tokens.items[name].start > cursor) return;
  if (add_modules(request, items, &tokens, name)) return;
  if (is_being_declared(analysis, &tokens, name)) return;
  add_names(request->arena, items, analysis, name > 0 ? tokens.items[name - 1].kind : TOKEN_END);
}

json_t *completion_list(Request *request) {
  Arena *arena = request->arena;
  const Source *source = analysis_read(arena, request->workspace, request->path);
  if (!source || workspace_is_library(request->workspace, request->path)) return NULL;
  uint32_t cursor = request_offset(request, source);
  Draft draft = {request->path, .text.arena = arena};
  text_append(&draft.text, source->text, cursor);
  text_add(&draft.text, PLACEHOLDER);
  text_add(&draft.text, source->text + cursor);
  AnalysisPlan plan = {request->path, .drafts = {&draft, 1, 1}, .resolves_only = true,
                       .has_cursor = true, .cursor = cursor};
  Analysis *analysis = analysis_run(request->workspace, plan);
  json_t *items = json_array();
  if (analysis->tree) add_items(request, items, analysis);
  analysis_free(analysis);
  return items;
}
