// command.h: the subcommands. Each has had its operands resolved, and reports its own failures.
#ifndef WITHY_TOOLS_COMMAND_H
#define WITHY_TOOLS_COMMAND_H
#include "options.h"

// Becomes the program, and so returns only on failure.
Status command_run(Arena *arena, const Options *options);
Status command_build(Arena *arena, const Options *options);
Status command_debug(Arena *arena, const Options *options);
Status command_check(Arena *arena, const Options *options);
Status command_new(Arena *arena, const Options *options);
Status command_test(Arena *arena, const Options *options);
Status command_verify(Arena *arena, const Options *options);
Status command_fmt(Arena *arena, const Options *options);
Status command_doc(Arena *arena, const Options *options);
Status command_lsp(Arena *arena, const Options *options);
Status command_explain(Arena *arena, const Options *options);
// Stands in for any of them under --emit.
Status command_emit(Arena *arena, const Options *options);

#endif
