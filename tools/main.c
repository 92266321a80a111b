// main.c: the `withy` command. Picks a subcommand and checks that the options suit it.
#include "command.h"
#include "report.h"
#include <stdio.h>
#include <string.h>

typedef struct {
  const char *name;
  Status (*perform)(Arena *arena, const Options *options);
  bool takes_output, takes_arguments, takes_own_operands;
} Command;

static const Command commands[] = {
    {"run", command_run, .takes_arguments = true},
    {"build", command_build, .takes_output = true},
    {"check", command_check, .takes_output = false},
    {"verify", command_verify, .takes_output = false},
    {"fmt", command_fmt, .takes_own_operands = true},
    {"doc", command_doc, .takes_output = true, .takes_own_operands = true},
};

static const char help[] =
    "Withy compiles programs that update values in place and use every core.\n"
    "\n"
    "Usage:\n"
    "  withy run FILE [-- ARGS]   compile a program and run it\n"
    "  withy build FILE [-o OUT]  compile a program to an executable\n"
    "  withy build FILE --lib     compile its exports to a library and a header for C\n"
    "  withy check FILE           report errors and warnings, and build nothing\n"
    "  withy verify FILE [--json] prove the contracts, and that nothing can panic\n"
    "  withy fmt [--check] PATHS  format files and folders, or `-`; --check only lists them\n"
    "  withy doc [FILE] [-o OUT]  write documentation as web pages; --std for the library alone\n"
    "\n"
    "Options:\n"
    "  -o, --output OUT           the executable; by default FILE's name without .wy\n"
    "  --lib                      OUT ends in .a or .so, and is by default libFILE.a\n"
    "  --release                  leave out the checks of contracts, except `assert`\n"
    "  --verified                 fail unless the contracts are proved, and drop proved checks\n"
    "  --timeout=SECONDS          how long the solver may stay silent; by default 30\n"
    "  --sanitize=address|thread  build with AddressSanitizer or ThreadSanitizer\n"
    "  --emit=c|ir|selectors      print that stage, and build nothing\n"
    "  --emit=steps|smt           print what the verifier sets out to prove\n"
    "  -h, --help                 print this help\n"
    "  -V, --version              print the version\n"
    "\n"
    "Environment:\n"
    "  CC                         the C compiler; by default cc\n"
    "  XDG_CACHE_HOME             holds builds and proofs; by default ~/.cache\n"
    "  WITHY_THREADS=N            threads that run a program; by default one for each core\n"
    "  WITHY_HEAP_MAX=512M        a limit on a program's heap\n"
    "\n"
    "Status: 0 success, 1 a compile error or a failed proof, 2 wrong usage, 101 a panic.\n";

static const Command *main_find_command(const char *name) {
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    if (strcmp(commands[i].name, name) == 0) return &commands[i];
  }
  return NULL;
}

static bool main_options_suit(const Command *command, const Options *options) {
  if (!options->file && !command->takes_own_operands) {
    report_usage("`withy %s` needs a file", command->name);
  } else if (options->operands.count > 1 && !command->takes_own_operands) {
    report_usage("unexpected `%s` after the file; a program's arguments go after `--`",
                 options->operands.items[1]);
  } else if (options->emit != STAGE_NONE && command->takes_own_operands) {
    report_usage("`withy %s` does not take `--emit`", command->name);
  } else if (options->only_checks && command->perform != command_fmt) {
    report_usage("only `withy fmt` takes `--check`");
  } else if (options->wants_std && command->perform != command_doc) {
    report_usage("only `withy doc` takes `--std`");
  } else if (options->output && !command->takes_output) {
    report_usage("`withy %s` does not take `-o`", command->name);
  } else if (options->output && options->emit != STAGE_NONE) {
    report_usage("`--emit` prints to standard output, and does not take `-o`");
  } else if (options->wants_json &&
             (command->perform != command_verify || options->emit != STAGE_NONE)) {
    report_usage("only `withy verify` takes `--json`, and not with `--emit`");
  } else if (options->is_library && command->perform != command_build) {
    report_usage("only `withy build` takes `--lib`");
  } else if (options->arguments && !command->takes_arguments) {
    report_usage("`withy %s` does not take arguments after `--`", command->name);
  } else {
    return true;
  }
  return false;
}

static Status main_dispatch(const Options *options) {
  const Command *command = main_find_command(options->command);
  if (!command) {
    report_usage("unknown command `%s`", options->command);
    return STATUS_USAGE;
  }
  if (!main_options_suit(command, options)) return STATUS_USAGE;
  Arena *arena = arena_new();
  Status status =
      options->emit == STAGE_NONE ? command->perform(arena, options) : command_emit(arena, options);
  arena_free(arena);
  return status;
}

int main(int argc, char **argv) {
  Options options;
  if (!options_parse(argc, argv, &options)) return STATUS_USAGE;
  if (options.wants_help || (options.command && strcmp(options.command, "help") == 0)) {
    fputs(help, stdout);
    return STATUS_SUCCESS;
  }
  if (options.wants_version) {
    puts("withy " WITHY_VERSION);
    return STATUS_SUCCESS;
  }
  if (!options.command) {
    fputs(help, stderr);
    return STATUS_USAGE;
  }
  return main_dispatch(&options);
}
