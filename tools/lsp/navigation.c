// What a name is, where it is declared, and where else it is used.
#include "describe.h"
#include "occurrences.h"
#include "requests.h"

json_t *navigation_hover(Request *request) {
  const Use *use = request->use;
  if (!use) return NULL;
  return json_pack("{so so}", "contents",
                   protocol_markdown(describe_fully(request->arena, use->referent, use->type)),
                   "range", protocol_range(request->workspace, use->span));
}

static bool is_declaration(const Use *use) {
  return occurrences_is_same_place(use->span, use->referent->declared);
}

// From a method's own declaration, the way leads on to the trait's.
json_t *navigation_definition(Request *request) {
  const Use *use = request->use;
  if (!use) return NULL;
  Span declared = (is_declaration(use) ? use->referent->family : use->referent)->declared;
  return declared.source ? protocol_location(request->workspace, declared) : NULL;
}

json_t *navigation_highlights(Request *request) {
  if (!request->use) return NULL;
  json_t *highlights = json_array();
  VEC_EACH (i, request->analysis->inquiry.uses) {
    const Use *use = &request->analysis->inquiry.uses.items[i];
    if (use->span.source != request->use->span.source) continue;
    if (use->referent->family != request->use->referent->family) continue;
    json_array_append_new(
        highlights, json_pack("{so}", "range", protocol_range(request->workspace, use->span)));
  }
  return highlights;
}

json_t *navigation_references(Request *request) {
  if (!request->use) return NULL;
  const json_t *context = json_object_get(request->params, "context");
  bool wants_declarations = json_is_true(json_object_get(context, "includeDeclaration"));
  json_t *locations = json_array();
  Table seen = {0};
  Paths programs = occurrences_programs(request->arena, request->workspace, request->use);
  VEC_EACH (i, programs) {
    Analysis *analysis =
        analysis_run(request->workspace, (AnalysisPlan){programs.items[i], .resolves_only = true});
    VEC_EACH (j, analysis->inquiry.uses) {
      const Use *use = &analysis->inquiry.uses.items[j];
      if (!occurrences_is_same_referent(use->referent, request->use->referent)) continue;
      if (!wants_declarations && is_declaration(use)) continue;
      if (!occurrences_add(request->arena, &seen, use->span)) continue;
      json_array_append_new(locations, protocol_location(request->workspace, use->span));
    }
    analysis_free(analysis);
  }
  return locations;
}
