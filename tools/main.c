// main.c: the `withy` command. Picks a subcommand and checks that the options suit it.
#include "command.h"
#include "operands.h"
#include "report.h"
#include <stdio.h>
#include <string.h>

typedef struct {
  const char *name;
  Status (*perform)(Arena *arena, const Options *options);
  Operands takes;
  bool takes_output, takes_arguments;
} Command;

static const Command commands[] = {
    {"new", command_new, .takes = TAKES_OWN_OPERANDS},
    {"run", command_run, TAKES_PROGRAM, .takes_arguments = true},
    {"build", command_build, TAKES_PROGRAM, .takes_output = true},
    {"debug", command_debug, TAKES_PROGRAM, .takes_arguments = true},
    {"check", command_check, .takes = TAKES_MODULES},
    {"test", command_test, .takes = TAKES_TESTS},
    {"verify", command_verify, .takes = TAKES_MODULES},
    {"fmt", command_fmt, .takes = TAKES_OWN_OPERANDS},
    {"doc", command_doc, TAKES_OWN_OPERANDS, .takes_output = true},
    {"lsp", command_lsp, .takes = TAKES_OWN_OPERANDS},
    {"explain", command_explain, .takes = TAKES_OWN_OPERANDS},
};

static const char help[] =
    "Withy compiles programs that update values in place and use every core.\n"
    "\n"
    "Usage:\n"
    "  withy new NAME             make a project, inside which FILE may be left out\n"
    "  withy run FILE [-- ARGS]   compile a program and run it\n"
    "  withy build FILE [-o OUT]  compile a program to an executable\n"
    "  withy build FILE --lib     compile its exports to a library and a header for C\n"
    "  withy debug FILE [-- ARGS] compile a program and start gdb on it\n"
    "  withy check FILE           report errors and warnings, and build nothing\n"
    "  withy test FILE [FILTER]   run the tests, and the examples in doc comments\n"
    "  withy verify FILE [--json] prove the contracts, and that nothing can panic\n"
    "  withy fmt [--check] PATHS  format files and folders, or `-`; --check only lists them\n"
    "  withy doc [FILE] [-o OUT]  write documentation as web pages; --std for the library alone\n"
    "  withy lsp                  serve an editor, on standard input and output\n"
    "  withy explain [CODE]       say what an error's code means, or list the codes\n"
    "\n"
    "Options:\n"
    "  -o, --output OUT           the executable; by default FILE without .wy, or build/PROJECT\n"
    "  --lib                      OUT ends in .a or .so, and is by default libFILE.a\n"
    "  --release                  leave out the checks of contracts, except `assert`\n"
    "  --verified                 fail unless the contracts are proved, and drop proved checks\n"
    "  --debug                    build for a debugger\n"
    "  --profile                  report the lines that take time, allocate and copy\n"
    "  --timeout=SECONDS          how long a test may run (60), or the solver stay silent (30)\n"
    "  -j, --jobs=N               how many tests run at once; by default one for each core\n"
    "  --seeds=N, --seed=S        rerun each test under N schedules, or run it under one\n"
    "  --show-output              show what passing tests print\n"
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
    "Status: 0 success, 1 a compile error or a failed proof or test, 2 wrong usage, 101 a panic.\n";

static const Command *main_find_command(const char *name) {
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    if (strcmp(commands[i].name, name) == 0) return &commands[i];
  }
  return NULL;
}

static const char *main_find_test_option(const Options *options) {
  if (options->jobs) return "--jobs";
  if (options->seed) return "--seed";
  if (options->seed_count) return "--seeds";
  return options->shows_output ? "--show-output" : NULL;
}

static const char *main_find_build_option(const Options *options) {
  if (options->emit != STAGE_NONE) return "--emit";
  if (options->sanitizer != SANITIZE_NONE) return "--sanitize";
  if (options->timeout_seconds) return "--timeout";
  if (options->is_verified) return "--verified";
  return options->is_release ? "--release" : NULL;
}

static bool main_options_suit(const Command *command, const Options *options) {
  bool is_test = command->perform == command_test;
  const char *test_option = main_find_test_option(options);
  const char *build_option = main_find_build_option(options);
  if (test_option && !is_test) {
    report_usage("only `withy test` takes `%s`", test_option);
  } else if (build_option && command->takes == TAKES_OWN_OPERANDS) {
    report_usage("`withy %s` does not take `%s`", command->name, build_option);
  } else if (is_test && options->is_verified) {
    report_usage("tests are not proved, so `withy test` does not take `--verified`");
  } else if (options->seed && options->seed_count) {
    report_usage("`--seed` runs one schedule and `--seeds` many; choose one of them");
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
  } else if (options->is_profiled &&
             (options->is_debug || options->is_library ||
              (command->perform != command_run && command->perform != command_build))) {
    report_usage(
        "only `withy run` and `withy build` take `--profile`, and not with `--debug` or `--lib`");
  } else if (options->arguments && !command->takes_arguments) {
    report_usage("`withy %s` does not take arguments after `--`", command->name);
  } else {
    return true;
  }
  return false;
}

static Status main_dispatch(Options *options) {
  const Command *command = main_find_command(options->command);
  if (!command) {
    report_usage("unknown command `%s`", options->command);
    return STATUS_USAGE;
  }
  if (!main_options_suit(command, options)) return STATUS_USAGE;
  Arena *arena = arena_new();
  options->is_for_tests = command->perform == command_test;
  Status status = operands_resolve(arena, command->takes, options);
  if (status == STATUS_SUCCESS)
    status = (options->emit == STAGE_NONE ? command->perform : command_emit)(arena, options);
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
