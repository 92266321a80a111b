// analysis.h: what the compiler makes of one file, with the editor's unsaved text.
#ifndef WITHY_TOOLS_LSP_ANALYSIS_H
#define WITHY_TOOLS_LSP_ANALYSIS_H
#include "check/inquiry/inquiry.h"
#include "syntax/token.h"
#include "workspace.h"

// Text that stands in for a file's, even for an open one's.
typedef struct {
  const char *path;
  Text text;
} Draft;
typedef VEC(Draft) Drafts;

typedef struct {
  const char *path;
  Drafts drafts;
  bool resolves_only, has_cursor; // as in an inquiry
  uint32_t cursor;
} AnalysisPlan;

typedef struct {
  Arena *arena; // holds all of this
  const char *path;
  Diags *diags;
  const Program *program;
  Inquiry inquiry;
  const AstModule *tree; // the file's own; null if it cannot be read
} Analysis;

// Checks the file as the main one of a program.
Analysis *analysis_run(const Workspace *workspace, AnalysisPlan plan);
void analysis_free(Analysis *analysis);
// The name that touches the offset in the file, or null.
const Use *analysis_use_at(const Analysis *analysis, uint32_t offset);
// Any of the program's files, or null.
const AstModule *analysis_find_tree(const Analysis *analysis, const char *path);

// The steps before checking. These two give null if the file cannot be read.
const Source *analysis_read(Arena *arena, const Workspace *workspace, const char *path);
const AstModule *analysis_parse(Arena *arena, const Workspace *workspace, const char *path);
TokenVec analysis_lex(Arena *arena, const Source *source);

#endif
