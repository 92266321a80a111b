// main.c: sets up the heap, and runs standard input one paragraph at a time.
#include "code.h"
#include "failure.h"
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: sprig [--heap MEGABYTES] [--threads N] [--stress] [--seed N] [--stats] < PROGRAM\n";

static Scope *globals;

static void report_out_of_memory(void *context, size_t bytes) {
  (void)context;
  fail("there is no memory for %zu more bytes", bytes);
}

static bool run_paragraph(const char *text, int line) {
  if (setjmp(on_failure)) return false;
  if (!globals) globals = new_global_scope();
  Closure *program = compile(text, line);
  run(program, globals);
  return true;
}

// Reads as far as a blank line, and counts the lines. The caller frees the text.
static char *read_paragraph(int *line_count) {
  char *text = NULL, *line = NULL;
  size_t size = 0, capacity = 0;
  FILE *paragraph = open_memstream(&text, &size);
  while (getline(&line, &capacity, stdin) > 0) {
    ++*line_count;
    if (line[strspn(line, " \t\r\n")] == '\0') break;
    fputs(line, paragraph);
  }
  free(line);
  fclose(paragraph);
  return text;
}

// Not inlined: references must lie below the frame that attached the thread.
__attribute__((noinline)) static bool run_input(void) {
  bool all_ran = true;
  int line_count = 0;
  while (!feof(stdin) && !ferror(stdin)) {
    int first_line = line_count + 1;
    char *text = read_paragraph(&line_count);
    all_ran &= run_paragraph(text, first_line);
    free(text);
  }
  return all_ran;
}

static void print_statistics(wgc_heap *heap) {
  wgc_stats stats = wgc_heap_stats(heap);
  printf("collections %" PRIu64 "\n", stats.minor_collections + stats.major_collections);
  printf("moves %" PRIu64 "\n", stats.relocations);
  printf("moves_with_entries %" PRIu64 "\n", stats.relocations_slow);
  printf("helped_bytes %" PRIu64 "\n", stats.helped_bytes);
  printf("live_bytes %" PRIu64 "\n", stats.live_bytes);
  printf("native_bytes %" PRIu64 "\n", stats.native_bytes);
  printf("pinning_parents %" PRIu64 "\n", stats.pinning_parents);
  printf("prototypes %zu\n", wgc_table_count(prototypes));
}

static bool read_options(int count, char **words, wgc_config *config, bool *wants_statistics) {
  static const struct option options[] = {
      {"heap", required_argument, NULL, 'h'}, {"threads", required_argument, NULL, 't'},
      {"stress", no_argument, NULL, 'x'},     {"seed", required_argument, NULL, 's'},
      {"stats", no_argument, NULL, 'p'},      {0},
  };
  for (;;) {
    switch (getopt_long(count, words, "", options, NULL)) {
    case 'h': config->max_bytes = strtoull(optarg, NULL, 10) << 20; break;
    case 't': config->collector_threads = strtoul(optarg, NULL, 10); break;
    case 's': config->seed = strtoull(optarg, NULL, 10); break;
    case 'p': *wants_statistics = true; break;
    case 'x':
      config->stress_bytes = 1;
      config->verify = config->poison = true;
      break;
    case -1: return optind == count;
    default: return false;
    }
  }
}

int main(int count, char **words) {
  wgc_config config = {
      .kinds = kinds, .kind_count = KIND_COUNT, .out_of_memory = report_out_of_memory};
  bool wants_statistics = false;
  if (!read_options(count, words, &config, &wants_statistics)) {
    fputs(usage, stderr);
    return 2;
  }
  wgc_heap *heap = wgc_heap_create(&config);
  if (!heap) {
    fputs("error: there is no address space for a heap\n", stderr);
    return 1;
  }
  wgc_add_roots(heap, &globals, 1);
  wgc_attach(heap, &mutator, __builtin_frame_address(0));
  prototypes = wgc_table_create(heap);
  bool all_ran = run_input();
  if (wants_statistics) {
    wgc_collect(&mutator, WGC_MAJOR);
    print_statistics(heap);
  }
  wgc_detach(&mutator);
  wgc_heap_destroy(heap);
  return all_ran ? 0 : 1;
}
