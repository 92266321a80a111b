// protocol.h: the protocol's small values. It counts lines from 0, and columns in UTF-16 units.
#ifndef WITHY_TOOLS_LSP_PROTOCOL_H
#define WITHY_TOOLS_LSP_PROTOCOL_H
#include "base/source.h"
#include "workspace.h"

// A member that is missing, or of another type, gives null or 0.
const char *protocol_string(const json_t *object, const char *key);
size_t protocol_count(const json_t *object, const char *key);

// A JSON string. What is not UTF-8, as a path may not be, becomes U+FFFD.
json_t *protocol_text(const char *text);
json_t *protocol_markdown(const char *text);

size_t protocol_count_units(const char *text, size_t length);
// The bytes that so many units take, within the first line.
size_t protocol_skip_units(const char *text, size_t length, size_t units);

uint32_t protocol_offset(const Workspace *workspace, const Source *source, const json_t *position);
json_t *protocol_range(const Workspace *workspace, Span span);
// An open document keeps the editor's own spelling.
json_t *protocol_uri(const Workspace *workspace, const char *path);
json_t *protocol_location(const Workspace *workspace, Span span);
json_t *protocol_edit(const Workspace *workspace, Span span, const char *text);

#endif
