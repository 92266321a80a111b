// Renaming. The language has many ways for two names to meet, and none is listed here: each
// program is checked again as it would be, and every name must still refer to what it did.
#include "occurrences.h"
#include "requests.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
  Request *request;
  const char *old_name, *new_name;
  Table edited;    // the set of places
  json_t *changes; // URI -> edits
} Renaming;

static const char *text_of(Arena *arena, Span span) {
  return arena_format(arena, "%.*s", (int)(span.end - span.start), span.source->text + span.start);
}

static const char *place_of(Arena *arena, Span span) {
  if (!span.source) return "the program";
  return arena_format(arena, "%s:%u", basename(span.source->path),
                      source_position(span.source, span.start).line);
}

// What can be renamed

// Why the name cannot change, in words that follow it. Null if it can.
static const char *find_obstacle(const Use *use, const char *name) {
  if (use->alias.source)
    return use->alias.source->is_std ? "belongs to the standard library" : NULL;
  const Referent *referent = use->referent->family;
  Span declared = referent->declared;
  bool is_word = strcmp(name, "self") == 0 || strcmp(name, "Self") == 0;
  if (is_word || (referent->local && declared.end - declared.start != strlen(name))) {
    return "is a word of the language";
  }
  if (!declared.source || declared.source->is_std) {
    return referent == use->referent ? "belongs to the standard library"
                                     : "is asked for by a trait of the standard library";
  }
  if (referent->kind == REFERENT_MODULE) return "is the name of a file";
  const Function *function = referent->function;
  if (!function) return NULL;
  if (function->kind == FUNCTION_EXTERN || function->is_export) return "is also a name in C";
  bool is_main = !function->owner && !function->parent && strcmp(name, "main") == 0;
  return is_main ? "is where the program starts" : NULL;
}

// Null after a refusal.
static const char *find_old_name(Request *request) {
  if (!request->use) {
    request->refusal = "there is no name here that can be renamed";
    return NULL;
  }
  const char *name = text_of(request->arena, request->use->span);
  const char *obstacle = find_obstacle(request->use, name);
  if (obstacle) request->refusal = arena_format(request->arena, "`%s` %s", name, obstacle);
  return obstacle ? NULL : name;
}

json_t *rename_prepare(Request *request) {
  return find_old_name(request) ? protocol_range(request->workspace, request->use->span) : NULL;
}

static bool is_name(Arena *arena, const json_t *string) {
  const char *text = json_string_value(string);
  size_t length = json_string_length(string);
  const Source *source = source_from_bytes(arena, diag_list_new(arena), "", text ?: "", length);
  if (!source) return false;
  Token first = analysis_lex(arena, source).items[0];
  return first.kind == TOKEN_NAME && first.end - first.start == length;
}

// The places in one program

typedef VEC(Span) Spans;

static bool is_spelt(Span span, const char *name) {
  size_t length = span.end - span.start;
  return length == strlen(name) && memcmp(span.source->text + span.start, name, length) == 0;
}

// An alias is renamed apart from what it stands for.
static bool is_renamed(const Renaming *renaming, const Use *use) {
  const Use *chosen = renaming->request->use;
  if (chosen->alias.source) return occurrences_is_same_place(use->alias, chosen->alias);
  return !use->alias.source && is_spelt(use->span, renaming->old_name) &&
         occurrences_is_same_referent(use->referent, chosen->referent);
}

static int compare_spans(const void *left, const void *right) {
  const Span *first = left;
  const Span *second = right;
  if (first->source != second->source) return strcmp(first->source->path, second->source->path);
  return (first->start > second->start) - (first->start < second->start);
}

// By file, and in order.
static Spans find_spans(const Renaming *renaming, const Analysis *analysis) {
  Spans spans = {0};
  VEC_EACH (i, analysis->inquiry.uses) {
    const Use *use = &analysis->inquiry.uses.items[i];
    if (is_renamed(renaming, use)) VEC_PUSH(analysis->arena, &spans, use->span);
  }
  if (spans.items) qsort(spans.items, spans.count, sizeof *spans.items, compare_spans);
  return spans;
}

static Drafts make_drafts(Arena *arena, Spans spans, const char *new_name) {
  Drafts drafts = {0};
  VEC_EACH (i, spans) {
    Span span = spans.items[i];
    const Source *source = span.source;
    if (i == 0 || spans.items[i - 1].source != source) {
      VEC_PUSH(arena, &drafts, (Draft){source->path, .text.arena = arena});
      text_append(&VEC_LAST(drafts).text, source->text, span.start);
    }
    bool is_last = i + 1 == spans.count || spans.items[i + 1].source != source;
    uint32_t next = is_last ? source->length : spans.items[i + 1].start;
    text_add(&VEC_LAST(drafts).text, new_name);
    text_append(&VEC_LAST(drafts).text, source->text + span.end, next - span.end);
  }
  return drafts;
}

// Safety. Each of these gives a refusal, or null.

// An error may keep the checker from a use, which would then be left behind.
static const char *find_unresolved(const Renaming *renaming, const Analysis *analysis) {
  if (diag_error_count(analysis->diags) == 0) return NULL;
  Arena *arena = analysis->arena;
  const char *name = renaming->old_name;
  Table resolved = {0};
  VEC_EACH (i, analysis->inquiry.uses) {
    Span span = analysis->inquiry.uses.items[i].span;
    if (is_spelt(span, name)) occurrences_add(arena, &resolved, span);
  }
  VEC_EACH (i, analysis->inquiry.trees) {
    const Source *source = analysis->inquiry.trees.items[i]->source;
    TokenVec tokens = source->is_std ? (TokenVec){0} : analysis_lex(arena, source);
    VEC_EACH (j, tokens) {
      Span span = {source, tokens.items[j].start, tokens.items[j].end};
      bool may_be_use = tokens.items[j].kind == TOKEN_ERROR
                            ? strstr(text_of(arena, span), name) != NULL
                            : tokens.items[j].kind == TOKEN_NAME && is_spelt(span, name);
      if (!may_be_use || !occurrences_add(arena, &resolved, span)) continue;
      return arena_format(renaming->request->arena,
                          "errors hide what `%s` means at %s; mend them first", name,
                          place_of(arena, span));
    }
  }
  return NULL;
}

static uint32_t line_of(Span span) {
  return span.source ? source_position(span.source, span.start).line : 0;
}

// A rename moves nothing to another line, so a line tells an old error from a new one.
static const char *find_new_error(Arena *arena, const Analysis *before, const Analysis *after) {
  if (diag_error_count(after->diags) <= diag_error_count(before->diags)) return NULL;
  DiagViews old = diag_views(after->arena, before->diags);
  DiagViews all = diag_views(after->arena, after->diags);
  uint32_t next_old = 0;
  VEC_EACH (i, all) {
    const DiagView *view = &all.items[i];
    if (!view->is_error) continue;
    while (next_old < old.count && !old.items[next_old].is_error) next_old++;
    if (next_old < old.count && line_of(old.items[next_old++].span) == line_of(view->span))
      continue;
    return arena_format(arena, "the new name would cause an error at %s: %s",
                        place_of(arena, view->span), view->message);
  }
  return NULL;
}

static bool means_the_same(const Use *first, const Use *second) {
  return first->referent->serial == second->referent->serial &&
         first->referent->family->serial == second->referent->family->serial;
}

static const char *find_new_meaning(Arena *arena, const Analysis *before, const Analysis *after) {
  uint32_t old_count = before->inquiry.uses.count;
  uint32_t new_count = after->inquiry.uses.count;
  uint32_t same = 0;
  while (same < old_count && same < new_count &&
         means_the_same(&before->inquiry.uses.items[same], &after->inquiry.uses.items[same])) {
    same++;
  }
  if (same == old_count && same == new_count) return NULL;
  Span span = (same < old_count ? before : after)->inquiry.uses.items[same].span;
  return arena_format(arena, "the new name would change what `%s` means at %s",
                      text_of(arena, span), place_of(arena, span));
}

static const char *find_clash(const Renaming *renaming, const Analysis *before, Spans spans) {
  Request *request = renaming->request;
  AnalysisPlan plan = {before->path, make_drafts(before->arena, spans, renaming->new_name),
                       .resolves_only = true};
  Analysis *after = analysis_run(request->workspace, plan);
  const char *clash = find_new_error(request->arena, before, after)
                          ?: find_new_meaning(request->arena, before, after);
  analysis_free(after);
  return clash;
}

// The edit

static void add_edit(Renaming *renaming, Span span) {
  const Workspace *workspace = renaming->request->workspace;
  if (!occurrences_add(renaming->request->arena, &renaming->edited, span)) return;
  json_t *uri = protocol_uri(workspace, span.source->path);
  const char *key = json_string_value(uri);
  if (!json_object_get(renaming->changes, key)) {
    json_object_set_new(renaming->changes, key, json_array());
  }
  json_array_append_new(json_object_get(renaming->changes, key),
                        protocol_edit(workspace, span, renaming->new_name));
  json_decref(uri);
}

static void rename_in_program(Renaming *renaming, const char *main_path) {
  Request *request = renaming->request;
  Analysis *analysis =
      analysis_run(request->workspace, (AnalysisPlan){main_path, .resolves_only = true});
  Spans spans = find_spans(renaming, analysis);
  request->refusal = find_unresolved(renaming, analysis) ?: find_clash(renaming, analysis, spans);
  VEC_EACH (i, spans) add_edit(renaming, spans.items[i]);
  analysis_free(analysis);
}

json_t *rename_perform(Request *request) {
  const char *old_name = find_old_name(request);
  if (!old_name) return NULL;
  const json_t *new_name = json_object_get(request->params, "newName");
  if (!is_name(request->arena, new_name)) {
    request->refusal = "a name is one word that is not reserved, and does not start with a digit";
    return NULL;
  }
  Renaming renaming = {request, old_name, json_string_value(new_name), .changes = json_object()};
  Paths programs = occurrences_programs(request->arena, request->workspace, request->use);
  for (uint32_t i = 0; i < programs.count && !request->refusal; i++) {
    rename_in_program(&renaming, programs.items[i]);
  }
  return json_pack("{so}", "changes", renaming.changes);
}
