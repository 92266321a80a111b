// importers.h: finds the programs that a file is a part of.
#ifndef WITHY_TOOLS_LSP_IMPORTERS_H
#define WITHY_TOOLS_LSP_IMPORTERS_H
#include "base/source.h"
#include "workspace.h"

// Files that, checked as main files, take in every module that can see `path`. If it is in a
// project they are sought there, and otherwise in its folder and the workspace's folders above.
Paths importers_find(Arena *arena, const Workspace *workspace, const char *path);

#endif
