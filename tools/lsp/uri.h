// uri.h: between an editor's URIs and paths.
#ifndef WITHY_TOOLS_LSP_URI_H
#define WITHY_TOOLS_LSP_URI_H
#include "base/arena.h"

// The real path. A URI that names no local file gets a path of its own, at which there is none.
const char *uri_to_path(Arena *arena, const char *uri);
const char *uri_from_path(Arena *arena, const char *path);

#endif
