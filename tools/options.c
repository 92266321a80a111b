#include "options.h"
#include "report.h"
#include <getopt.h>
#include <string.h>

enum { OPTION_OPERAND = 1, OPTION_RELEASE = 256, OPTION_SANITIZE, OPTION_EMIT };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"release", no_argument, NULL, OPTION_RELEASE},
    {"sanitize", required_argument, NULL, OPTION_SANITIZE},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool options_set_sanitizer(Options *options, const char *name) {
  if (strcmp(name, "address") == 0) {
    options->sanitizer = SANITIZE_ADDRESS;
  } else if (strcmp(name, "thread") == 0) {
    options->sanitizer = SANITIZE_THREAD;
  } else {
    report_usage("`--sanitize` takes `address` or `thread`, not `%s`", name);
    return false;
  }
  return true;
}

static bool options_set_emit(Options *options, const char *name) {
  if (strcmp(name, "c") == 0) {
    options->emit = COMPILE_C;
  } else if (strcmp(name, "ir") == 0) {
    options->emit = COMPILE_IR;
  } else if (strcmp(name, "selectors") == 0) {
    options->emit = COMPILE_SELECTORS;
  } else {
    report_usage("`--emit` takes `c`, `ir` or `selectors`, not `%s`", name);
    return false;
  }
  return true;
}

static bool options_add_operand(Options *options, const char *word) {
  if (!options->command) {
    options->command = word;
  } else if (!options->file) {
    options->file = word;
  } else {
    report_usage("unexpected `%s` after the file; a program's arguments go after `--`", word);
    return false;
  }
  return true;
}

// `word` is the argument in which getopt found `option`.
static bool options_apply(Options *options, int option, const char *word) {
  switch (option) {
  case OPTION_OPERAND: return options_add_operand(options, optarg);
  case OPTION_SANITIZE: return options_set_sanitizer(options, optarg);
  case OPTION_EMIT: return options_set_emit(options, optarg);
  case OPTION_RELEASE: options->is_release = true; return true;
  case 'o': options->output = optarg; return true;
  case 'h': options->wants_help = true; return true;
  case 'V': options->wants_version = true; return true;
  case ':': report_usage("`%s` needs a value", word); return false;
  default: report_usage("unknown option `%s`", word); return false;
  }
}

bool options_parse(int argc, char **argv, Options *options) {
  *options = (Options){.emit = COMPILE_CHECK};
  int own_count = 1;
  while (own_count < argc && strcmp(argv[own_count], "--") != 0) own_count++;
  if (own_count < argc) options->arguments = argv + own_count + 1;

  // The leading `-` yields operands in place, and the `:` leaves the messages to us.
  while (optind < own_count) {
    const char *word = argv[optind];
    int option = getopt_long(own_count, argv, "-:o:hV", long_options, NULL);
    if (!options_apply(options, option, word)) return false;
  }
  return true;
}
