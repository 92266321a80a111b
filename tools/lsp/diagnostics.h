// diagnostics.h: the compiler's errors and warnings, as an editor shows them.
#ifndef WITHY_TOOLS_LSP_DIAGNOSTICS_H
#define WITHY_TOOLS_LSP_DIAGNOSTICS_H
#include "analysis.h"

typedef enum { SEVERITY_ERROR = 1, SEVERITY_WARNING, SEVERITY_INFORMATION, SEVERITY_HINT } Severity;

json_t *diagnostics_new(const Workspace *workspace, Span span, Severity severity,
                        const char *message);
// Shown at `at`, which may differ from its own place if that is in another file.
json_t *diagnostics_from_view(Arena *arena, const Workspace *workspace, const DiagView *view,
                              Span at, Severity severity);
// Those of the analysed file, and one for each other file that has errors.
json_t *diagnostics_list(const Workspace *workspace, const Analysis *analysis);

#endif
