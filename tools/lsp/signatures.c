// The parameters of the call that is being written.
#include "calls.h"
#include "describe.h"
#include "requests.h"
#include <string.h>

json_t *signatures_help(Request *request) {
  const Analysis *analysis = request->analysis;
  if (!analysis->tree) return NULL;
  Call call;
  uint32_t offset = request_offset(request, analysis->tree->source);
  if (!calls_find_open(request->arena, analysis, offset, &call)) return NULL;
  Text label = {.arena = request->arena};
  text_format(&label, "%s(", call.callee->name);
  size_t start = protocol_count_units(text_string(&label), label.length);
  json_t *parameters = json_array();
  VEC_EACH (i, call.parameters) {
    const char *part = call.parameters.items[i].label;
    size_t end = start + protocol_count_units(part, strlen(part));
    json_array_append_new(parameters, json_pack("{s[ii]}", "label", (int)start, (int)end));
    text_format(&label, "%s%s", i > 0 ? ", " : "", part);
    start = end + strlen(", ");
  }
  text_format(&label, ")%s%s", call.result ? " -> " : "", call.result ?: "");
  const char *doc = describe_doc(call.callee);
  return json_pack("{s[{so so so*}] si si}", "signatures", "label",
                   protocol_text(text_string(&label)), "parameters", parameters, "documentation",
                   doc ? protocol_markdown(doc) : NULL, "activeSignature", 0, "activeParameter",
                   (int)call.active);
}
