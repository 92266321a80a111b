#include "operands.h"
#include "project.h"
#include "report.h"
#include <string.h>
#include <unistd.h>

// Null unless the word is the folder of a project.
static const char *operands_as_project(Arena *arena, const char *word) {
  if (!*word) return NULL;
  const char *folder = arena_format(arena, "%s%s", word, word[strlen(word) - 1] == '/' ? "" : "/");
  const char *root = project_find(arena, folder);
  return root && strcmp(root, folder) == 0 ? root : NULL;
}

static bool operands_is_filter(Arena *arena, const char *word) {
  const char *suffix = strrchr(word, '.');
  return !(suffix && strcmp(suffix, ".wy") == 0) && !operands_as_project(arena, word);
}

static Status operands_open_project(Arena *arena, Operands takes, Options *options) {
  const char *main_file = arena_format(arena, "%s" PROJECT_MAIN_FILE, options->project);
  if (access(main_file, F_OK) == 0) options->file = main_file;
  if (takes != TAKES_PROGRAM) {
    bool is_listed = project_list_files(arena, options->project, &options->other_files);
    return is_listed ? STATUS_SUCCESS : STATUS_FAILURE;
  }
  if (options->file) return STATUS_SUCCESS;
  report_error("this project has no `%s`", main_file);
  report_hint("write one, or name a file: `withy %s FILE`", options->command);
  return STATUS_FAILURE;
}

Status operands_resolve(Arena *arena, Operands takes, Options *options) {
  Paths words = options->operands;
  if (takes == TAKES_OWN_OPERANDS) {
    options->file = words.count ? words.items[0] : NULL;
    return STATUS_SUCCESS;
  }
  bool has_filter = takes == TAKES_TESTS && words.count > 0 &&
                    (words.count > 1 || operands_is_filter(arena, words.items[0]));
  if (has_filter) options->filter = words.items[--words.count];
  if (has_filter && words.count > 0 &&
      (words.count > 1 || operands_is_filter(arena, words.items[0]))) {
    report_usage("`withy test` takes at most a `.wy` file and one filter; quote one with spaces");
    return STATUS_USAGE;
  }
  if (words.count > 1) {
    report_usage("unexpected `%s` after the file; a program's arguments go after `--`",
                 words.items[1]);
    return STATUS_USAGE;
  }
  options->project =
      words.count ? operands_as_project(arena, words.items[0]) : project_find(arena, "");
  if (options->project) return operands_open_project(arena, takes, options);
  if (words.count == 0) {
    report_error("`withy %s` needs a file, since this folder is in no project", options->command);
    report_hint("`withy new NAME` makes a project");
    return STATUS_USAGE;
  }
  options->file = words.items[0];
  return STATUS_SUCCESS;
}
