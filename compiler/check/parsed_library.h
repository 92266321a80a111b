// parsed_library.h: the standard library's trees, for a process that checks many programs.
// Parsing the prelude is half the cost of checking a small one. A check only reads the trees.
#ifndef WITHY_CHECK_PARSED_LIBRARY_H
#define WITHY_CHECK_PARSED_LIBRARY_H
#include "base/names.h"
#include "syntax/ast.h"

typedef struct {
  Names names; // all that are in the trees
  Table trees; // path -> AstModule
} ParsedLibrary;

// A file that cannot be read or parsed is left out, so a check that needs it reports the cause.
const ParsedLibrary *parsed_library_read(Arena *arena, const char *std_folder);
// Null if the file was left out.
const AstModule *parsed_library_find(const ParsedLibrary *library, const char *path);

#endif
