// check.h: from a main file to a checked program.
#ifndef WITHY_CHECK_CHECK_H
#define WITHY_CHECK_CHECK_H
#include "base/diag.h"
#include "check/checked.h"
#include "check/parsed_library.h"

typedef struct {
  const char *std_folder;
  const char *import_folder;   // where the program's own imports start; empty, or ends in `/`
  const char *main_path;       // may be null
  Paths other_paths;           // modules to check even if nothing imports them
  bool reads_examples;         // those in the doc comments of the program's files become tests
  const ParsedLibrary *parsed; // of `std_folder`, or null. It must outlive the program.
} CheckInput;

// Loads the prelude (every file in `std_folder`/prelude), the files and all that they import, and
// checks them. The result is fit for later stages only if `diags` has no error.
Program *check_program(Arena *arena, Diags *diags, const CheckInput *input);

#endif
