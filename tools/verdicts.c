#include "verdicts.h"
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char *verdicts_list(Arena *arena, NamedValues values) {
  Text text = {.arena = arena};
  VEC_EACH (i, values)
    text_format(&text, "%s%s = %s", i ? ", " : "", values.items[i].name, values.items[i].literal);
  return text_string(&text);
}

// The conjunct is worth pointing at only if there are others, or if it is somewhere else.
static bool verdicts_names_part(const Obligation *obligation) {
  Span part = obligation->missing;
  Span whole = obligation->span;
  if (!part.source) return false;
  if (part.source != whole.source || part.end != whole.end) return true;
  const char *start = whole.source->text + whole.start;
  size_t keyword = obligation->kind == CHECK_ASSERT ? strlen("assert") : 0;
  return part.start != whole.start + keyword + strspn(start + keyword, " \t");
}

static void verdicts_explain_refuted(Arena *arena, Diag *diag, const Obligation *obligation) {
  const char *inputs = verdicts_list(arena, obligation->counterexample);
  diag_hint(diag, "running `%s`%s%s panics: %s", obligation->function_name, *inputs ? " with " : "",
            inputs, obligation->failure);
}

static void verdicts_explain_unproved(Arena *arena, Diag *diag, const Obligation *obligation) {
  if (verdicts_names_part(obligation))
    diag_label(diag, obligation->missing, "this part is not proved");
  if (obligation->reason) diag_hint(diag, "%s", obligation->reason);
  if (obligation->model.count > 0)
    diag_hint(diag, "the solver could not rule out %s", verdicts_list(arena, obligation->model));
  VEC_EACH (i, obligation->hints) diag_hint(diag, "%s", obligation->hints.items[i]);
}

void verdicts_add_error(Arena *arena, Diags *diags, const Obligation *obligation) {
  bool is_refuted = obligation->verdict == VERDICT_REFUTED;
  const char *when = obligation->situation && !is_refuted ? obligation->situation : "";
  Diag *diag = diag_error(diags, is_refuted ? DIAG_REFUTED : DIAG_UNPROVED, obligation->span,
                          "%s that %s%s%s (%s)",
                          is_refuted ? "refuted: it is false" : "unproved: cannot show",
                          obligation->claim, *when ? " " : "", when, obligation->label);
  diag_label(diag, obligation->due_at, "it is due here");
  (is_refuted ? verdicts_explain_refuted : verdicts_explain_unproved)(arena, diag, obligation);
}

void verdicts_summarise(const VerifyReport *report, Text *out) {
  VEC_EACH (i, report->trusted) {
    const Trusted *trusted = &report->trusted.items[i];
    Position position = source_position(trusted->span.source, trusted->span.start);
    text_format(out, "%s:%u:%u: trusted: %s %.*s\n", trusted->span.source->path, position.line,
                position.column, trusted->kind, (int)strcspn(trusted->text, "\n"), trusted->text);
  }
  uint32_t counts[VERDICT_UNPROVED + 1] = {0};
  VEC_EACH (i, report->obligations) counts[report->obligations.items[i]->verdict]++;
  text_format(out, "%u proved, %u refuted, %u unproved, %u trusted\n", counts[VERDICT_PROVED],
              counts[VERDICT_REFUTED], counts[VERDICT_UNPROVED], report->trusted.count);
}

static json_t *verdicts_json_values(NamedValues values) {
  json_t *object = json_object();
  VEC_EACH (i, values)
    json_object_set_new(object, values.items[i].name, json_string(values.items[i].literal));
  return object;
}

// Takes `object` over, and gives it back with the place. Null if the path is not UTF-8.
static json_t *verdicts_json_at(json_t *object, Span span) {
  Position position = source_position(span.source, span.start);
  json_t *place = json_pack("{ss si si}", "file", span.source->path, "line", position.line,
                            "column", position.column);
  if (json_object_update_new(object, place) == 0) return object;
  json_decref(object);
  return NULL;
}

static void verdicts_add_details(json_t *object, const Obligation *obligation) {
  if (obligation->verdict == VERDICT_REFUTED) {
    json_object_set_new(object, "counterexample", verdicts_json_values(obligation->counterexample));
    json_object_set_new(object, "panic", json_string(obligation->failure));
  }
  if (obligation->verdict != VERDICT_UNPROVED) return;
  Span part = obligation->missing;
  if (part.source)
    json_object_set_new(object, "missing",
                        json_stringn(part.source->text + part.start, part.end - part.start));
  if (obligation->reason) json_object_set_new(object, "reason", json_string(obligation->reason));
  if (obligation->model.count > 0)
    json_object_set_new(object, "model", verdicts_json_values(obligation->model));
  json_t *hints = json_array();
  VEC_EACH (i, obligation->hints)
    json_array_append_new(hints, json_string(obligation->hints.items[i]));
  json_object_set_new(object, "hints", hints);
}

static json_t *verdicts_json_obligation(const Obligation *obligation) {
  json_t *object = verdicts_json_at(json_pack("{ss ss}", "label", obligation->label, "kind",
                                              obligation_kind_name(obligation->kind)),
                                    obligation->span);
  json_object_set_new(object, "verdict", json_string(obligation_verdict_name(obligation->verdict)));
  verdicts_add_details(object, obligation);
  return object;
}

bool verdicts_write_json(const VerifyReport *report, Text *out) {
  json_t *obligations = json_array();
  json_t *trusted = json_array();
  int failures = 0;
  VEC_EACH (i, report->obligations)
    failures |=
        json_array_append_new(obligations, verdicts_json_obligation(report->obligations.items[i]));
  VEC_EACH (i, report->trusted) {
    const Trusted *item = &report->trusted.items[i];
    failures |= json_array_append_new(
        trusted,
        verdicts_json_at(json_pack("{ss ss}", "kind", item->kind, "text", item->text), item->span));
  }
  json_t *whole = json_pack("{so so}", "obligations", obligations, "trusted", trusted);
  char *text = failures ? NULL : json_dumps(whole, JSON_INDENT(2));
  json_decref(whole);
  if (!text) return false;
  text_format(out, "%s\n", text);
  free(text);
  return true;
}
