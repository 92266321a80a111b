// check.h: from a main file to a checked program.
#ifndef WITHY_CHECK_CHECK_H
#define WITHY_CHECK_CHECK_H
#include "base/diag.h"
#include "check/checked.h"

// Loads the prelude (every file in `std_folder`/prelude), the main file and all that it imports,
// and checks them. The result is fit for later stages only if `diags` has no error.
Program *check_program(Arena *arena, Diags *diags, const char *main_path, const char *std_folder);

#endif
