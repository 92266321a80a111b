#include "options.h"
#include "report.h"
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
  OPTION_OPERAND = 1,
  OPTION_RELEASE = 256,
  OPTION_DEBUG,
  OPTION_PROFILE,
  OPTION_SANITIZE,
  OPTION_EMIT,
  OPTION_VERIFIED,
  OPTION_LIBRARY,
  OPTION_CHECK,
  OPTION_STD,
  OPTION_JSON,
  OPTION_SEED,
  OPTION_SEEDS,
  OPTION_SHOW_OUTPUT,
  OPTION_TIMEOUT
};

enum { MOST_SECONDS = 86400, MOST_JOBS = 256, MOST_SEEDS = 1000000000 };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"release", no_argument, NULL, OPTION_RELEASE},
    {"debug", no_argument, NULL, OPTION_DEBUG},
    {"profile", no_argument, NULL, OPTION_PROFILE},
    {"sanitize", required_argument, NULL, OPTION_SANITIZE},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"verified", no_argument, NULL, OPTION_VERIFIED},
    {"lib", no_argument, NULL, OPTION_LIBRARY},
    {"check", no_argument, NULL, OPTION_CHECK},
    {"std", no_argument, NULL, OPTION_STD},
    {"json", no_argument, NULL, OPTION_JSON},
    {"timeout", required_argument, NULL, OPTION_TIMEOUT},
    {"jobs", required_argument, NULL, 'j'},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"seeds", required_argument, NULL, OPTION_SEEDS},
    {"show-output", no_argument, NULL, OPTION_SHOW_OUTPUT},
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
  static const char *const names[] = {[STAGE_C] = "c",
                                      [STAGE_IR] = "ir",
                                      [STAGE_SELECTORS] = "selectors",
                                      [STAGE_STEPS] = "steps",
                                      [STAGE_SMT] = "smt"};
  for (options->emit = STAGE_C; options->emit <= STAGE_SMT; options->emit++) {
    if (strcmp(name, names[options->emit]) == 0) return true;
  }
  report_usage("`--emit` takes `c`, `ir`, `selectors`, `steps` or `smt`, not `%s`", name);
  return false;
}

static bool options_set_number(uint32_t *setting, const char *name, const char *noun, long most) {
  char *end = NULL;
  long number = strtol(optarg, &end, 10);
  if (*end || number < 1 || number > most) {
    report_usage("`--%s` takes a %s from 1 to %ld, not `%s`", name, noun, most, optarg);
    return false;
  }
  *setting = (uint32_t)number;
  return true;
}

static bool options_add_operand(Options *options, const char *word) {
  if (options->command) {
    options->operands.items[options->operands.count++] = word;
  } else {
    options->command = word;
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
  case OPTION_DEBUG: options->is_debug = true; return true;
  case OPTION_PROFILE: options->is_profiled = true; return true;
  case OPTION_VERIFIED: options->is_verified = true; return true;
  case OPTION_LIBRARY: options->is_library = true; return true;
  case OPTION_CHECK: options->only_checks = true; return true;
  case OPTION_STD: options->wants_std = true; return true;
  case OPTION_JSON: options->wants_json = true; return true;
  case OPTION_SHOW_OUTPUT: options->shows_output = true; return true;
  case OPTION_TIMEOUT:
    return options_set_number(&options->timeout_seconds, "timeout", "number of seconds",
                              MOST_SECONDS);
  case OPTION_SEED: return options_set_number(&options->seed, "seed", "number", MOST_SEEDS);
  case OPTION_SEEDS: return options_set_number(&options->seed_count, "seeds", "count", MOST_SEEDS);
  case 'j': return options_set_number(&options->jobs, "jobs", "count", MOST_JOBS);
  case 'o': options->output = optarg; return true;
  case 'h': options->wants_help = true; return true;
  case 'V': options->wants_version = true; return true;
  case ':': report_usage("`%s` needs a value", word); return false;
  default: report_usage("unknown option `%s`", word); return false;
  }
}

bool options_parse(int argc, char **argv, Options *options) {
  // Operands are gathered in the part of `argv` that getopt has passed.
  *options = (Options){.operands.items = (const char **)argv + 1};
  int own_count = 1;
  while (own_count < argc && strcmp(argv[own_count], "--") != 0) own_count++;
  if (own_count < argc) options->arguments = argv + own_count + 1;

  // The leading `-` yields operands in place, and the `:` leaves the messages to us.
  while (optind < own_count) {
    const char *word = argv[optind];
    int option = getopt_long(own_count, argv, "-:o:j:hV", long_options, NULL);
    if (!options_apply(options, option, word)) return false;
  }
  return true;
}
