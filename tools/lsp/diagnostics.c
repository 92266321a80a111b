#include "diagnostics.h"
#include "protocol.h"
#include <string.h>

enum { MOST_SHOWN = 200 };

json_t *diagnostics_new(const Workspace *workspace, Span span, Severity severity,
                        const char *message) {
  return json_pack("{so si ss so}", "range", protocol_range(workspace, span), "severity", severity,
                   "source", "withy", "message", protocol_text(message));
}

static bool is_same_span(Span first, Span second) {
  return first.source == second.source && first.start == second.start && first.end == second.end;
}

json_t *diagnostics_from_view(Arena *arena, const Workspace *workspace, const DiagView *view,
                              Span at, Severity severity) {
  Text message = {.arena = arena};
  const Source *source = view->span.source;
  if (source && strcmp(source->path, at.source->path) != 0) {
    text_format(&message, "%s:%u: ", basename(source->path),
                source_position(source, view->span.start).line);
  }
  text_add(&message, view->message);
  json_t *related = json_array();
  for (uint32_t i = 0; i < view->mark_count; i++) {
    ExcerptMark mark = view->marks[i];
    if (!is_same_span(mark.span, at)) {
      json_array_append_new(related, json_pack("{so so}", "location",
                                               protocol_location(workspace, mark.span), "message",
                                               protocol_text(mark.label ?: view->message)));
    } else if (mark.label) {
      text_format(&message, "\n%s", mark.label);
    }
  }
  for (uint32_t i = 0; i < view->hint_count; i++)
    text_format(&message, "\nhint: %s", view->hints[i]);
  json_t *diagnostic = diagnostics_new(workspace, at, severity, text_string(&message));
  json_object_set_new(diagnostic, "code", json_string(diag_code_name(view->code)));
  json_object_set_new(diagnostic, "relatedInformation", related);
  return diagnostic;
}

// Echoes of syntax errors
//
// A syntax error in a body hides only the rest of that body's errors. Anywhere else it may have
// cost a declaration, and then any other error could be its echo.

static const AstExpr *body_of(const AstItem *item) {
  if (item->kind == AST_ITEM_FUNCTION) return item->function.body;
  return item->kind == AST_ITEM_TEST || item->kind == AST_ITEM_INIT ? item->body : NULL;
}

// The innermost item or member that has begun by `offset`, or null.
static const AstItem *item_at(const AstItemVec *items, uint32_t offset) {
  uint32_t low = 0;
  uint32_t high = items->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (items->items[middle]->span.start <= offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const AstItem *item = low > 0 ? items->items[low - 1] : NULL;
  if (!item || item->kind != AST_ITEM_DECL) return item;
  return item_at(&item->decl.members, offset) ?: item;
}

static const AstItem *item_around(const Analysis *analysis, Span span) {
  const AstModule *tree = span.source ? analysis_find_tree(analysis, span.source->path) : NULL;
  return tree ? item_at(&tree->items, span.start) : NULL;
}

static DiagViews without_echoes(Arena *arena, const Analysis *analysis, DiagViews views) {
  uint32_t loading_count = analysis->inquiry.loading_diag_count;
  Table broken = {0};
  bool lacks_declarations = false;
  VEC_EACH (i, views) {
    Span span = views.items[i].span;
    if (views.items[i].sequence >= loading_count) continue;
    const AstItem *item = item_around(analysis, span);
    const AstExpr *body = item ? body_of(item) : NULL;
    lacks_declarations |= !body || span.start < body->span.start || span.start > body->span.end;
    table_put_pointer(arena, &broken, item, &broken);
  }
  DiagViews kept = {0};
  VEC_EACH (i, views) {
    DiagView view = views.items[i];
    bool is_echo =
        view.sequence >= loading_count &&
        (lacks_declarations || table_get_pointer(&broken, item_around(analysis, view.span)));
    if (!is_echo) VEC_PUSH(arena, &kept, view);
  }
  return kept;
}

// The file's list

// Where an error of another file is shown: at its import, or else at the top.
static Span place_for(const Analysis *analysis, const Source *own, const Source *other) {
  VEC_EACH (i, analysis->inquiry.uses) {
    const Use *use = &analysis->inquiry.uses.items[i];
    const Referent *module = use->referent;
    if (use->span.source != own || module->kind != REFERENT_MODULE) continue;
    if (!other || module->declared.source != other) continue;
    const AstItem *item = item_around(analysis, use->span);
    if (item && item->kind == AST_ITEM_IMPORT) return use->span;
  }
  return (Span){.source = own};
}

json_t *diagnostics_list(const Workspace *workspace, const Analysis *analysis) {
  Arena *arena = arena_new();
  DiagViews views = diag_views(arena, analysis->diags);
  if (analysis->inquiry.has_syntax_errors) views = without_echoes(arena, analysis, views);
  bool is_library = workspace_is_library(workspace, analysis->path);
  const Source *own = analysis->tree
                          ? analysis->tree->source
                          : source_from_bytes(arena, diag_list_new(arena), analysis->path, "", 0);
  json_t *list = json_array();
  Table reported = {0}; // the set of other files
  for (uint32_t i = 0; i < views.count && json_array_size(list) < MOST_SHOWN; i++) {
    const DiagView *view = &views.items[i];
    Span at = view->span;
    if (is_library && at.source != own) continue;
    if (!at.source || strcmp(at.source->path, analysis->path) != 0) {
      if (!view->is_error || table_get_pointer(&reported, at.source)) continue;
      table_put_pointer(arena, &reported, at.source, &reported);
      at = place_for(analysis, own, at.source);
    }
    Severity severity = view->is_error ? SEVERITY_ERROR : SEVERITY_WARNING;
    json_array_append_new(list, diagnostics_from_view(arena, workspace, view, at, severity));
  }
  arena_free(arena);
  return list;
}
