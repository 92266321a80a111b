#include "analysis.h"
#include "../project.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include <string.h>

const Source *analysis_read(Arena *arena, const Workspace *workspace, const char *path) {
  const Document *document = workspace_find(workspace, path);
  Diags *unread = diag_list_new(arena);
  if (!document) return source_load(arena, unread, path, (Span){0});
  return source_from_bytes(arena, unread, path, text_string(&document->text),
                           document->text.length);
}

const AstModule *analysis_parse(Arena *arena, const Workspace *workspace, const char *path) {
  const Source *source = analysis_read(arena, workspace, path);
  if (!source) return NULL;
  return parse_module(arena, diag_list_new(arena), &(Names){.arena = arena}, source);
}

TokenVec analysis_lex(Arena *arena, const Source *source) {
  return lexer_run(arena, &(Names){.arena = arena}, source).tokens;
}

static void add_unsaved(Analysis *analysis, const char *path, const Text *text) {
  table_put(analysis->arena, &analysis->inquiry.unsaved, path, strlen(path), (void *)text);
}

// A file of the library means something only as a part of its module. This gives the path of a
// program that does no more than import that.
static const char *add_importer(Analysis *analysis, const Workspace *workspace) {
  const char *name = analysis->path + strlen(workspace->std_folder) + 1;
  int length = (int)strcspn(name, "/.");
  Text *text = ARENA_NEW(analysis->arena, Text);
  text->arena = analysis->arena;
  if (strncmp(name, "prelude/", strlen("prelude/")) != 0) {
    text_format(text, "import std.%.*s\n", length, name);
  }
  const char *path = "/withy:importer";
  add_unsaved(analysis, path, text);
  return path;
}

// The library is read from disk, so its places are of no use in a document that differs.
static bool is_as_shown(const Analysis *analysis, const Workspace *workspace) {
  const Source *shown = analysis_read(analysis->arena, workspace, analysis->path);
  return shown && strcmp(shown->text, analysis->tree->source->text) == 0;
}

Analysis *analysis_run(const Workspace *workspace, AnalysisPlan plan) {
  Arena *arena = arena_new();
  Analysis *analysis = ARENA_NEW(arena, Analysis);
  bool is_library = workspace_is_library(workspace, plan.path);
  *analysis = (Analysis){arena, arena_format(arena, "%s", plan.path), diag_list_new(arena),
                         .inquiry = {.records_library = is_library,
                                     .resolves_only = plan.resolves_only,
                                     .has_cursor = plan.has_cursor && !is_library,
                                     .cursor = plan.cursor}};
  for (const Document *document = workspace->documents; document; document = document->next) {
    add_unsaved(analysis, document->path, &document->text);
  }
  VEC_EACH (i, plan.drafts) {
    add_unsaved(analysis, plan.drafts.items[i].path, &plan.drafts.items[i].text);
  }
  const char *main_path = is_library ? add_importer(analysis, workspace) : analysis->path;
  CheckInput input = {workspace->std_folder, project_import_folder(arena, plan.path),
                      .main_path = main_path};
  analysis->program = check_for_inquiry(arena, analysis->diags, &input, &analysis->inquiry);
  analysis->inquiry.unsaved = (Table){0};
  analysis->tree = analysis_find_tree(analysis, analysis->path);
  if (is_library && analysis->tree && !is_as_shown(analysis, workspace)) analysis->tree = NULL;
  return analysis;
}

void analysis_free(Analysis *analysis) {
  if (analysis) arena_free(analysis->arena);
}

const Use *analysis_use_at(const Analysis *analysis, uint32_t offset) {
  if (!analysis->tree) return NULL;
  VEC_EACH (i, analysis->inquiry.uses) {
    const Use *use = &analysis->inquiry.uses.items[i];
    Span span = use->span;
    if (span.source == analysis->tree->source && span.start <= offset && offset <= span.end) {
      return use;
    }
  }
  return NULL;
}

const AstModule *analysis_find_tree(const Analysis *analysis, const char *path) {
  VEC_EACH (i, analysis->inquiry.trees) {
    const AstModule *tree = analysis->inquiry.trees.items[i];
    if (strcmp(tree->source->path, path) == 0) return tree;
  }
  return NULL;
}
