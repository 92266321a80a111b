// new.c: `withy new`.
#include "command.h"
#include "files.h"
#include "project.h"
#include "report.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const struct {
  const char *name, *text;
} new_files[] = {
    {PROJECT_MARKER,
     "This folder is a Withy project. Its program starts in " PROJECT_MAIN_FILE ".\n"},
    {".gitignore", "/" PROJECT_BUILD_FOLDER "\n"},
    {PROJECT_MAIN_FILE, "fn main() {\n"
                        "  print(greeting(args().first().unwrap_or(\"world\")))\n"
                        "}\n"
                        "\n"
                        "/// Greets someone by name.\n"
                        "///\n"
                        "/// ```\n"
                        "/// assert greeting(\"world\") == \"Hello, world!\"\n"
                        "/// ```\n"
                        "fn greeting(name: String) -> String {\n"
                        "  \"Hello, ${name}!\"\n"
                        "}\n"
                        "\n"
                        "test \"a greeting has the name in it\" {\n"
                        "  assert greeting(\"Withy\").contains(\"Withy\")\n"
                        "}\n"},
};

// A fresh repository counts as empty.
static bool new_is_empty_folder(const char *path) {
  DIR *folder = opendir(path);
  if (!folder) return false;
  bool is_empty = true;
  for (const struct dirent *entry; is_empty && (entry = readdir(folder));) {
    const char *name = entry->d_name;
    is_empty = strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, ".git") == 0;
  }
  closedir(folder);
  return is_empty;
}

static bool new_make_folder(const char *path) {
  if (mkdir(path, 0777) == 0) return true;
  if (errno != EEXIST) {
    report_system_error("cannot make the folder `%s`", path);
    return false;
  }
  if (new_is_empty_folder(path)) return true;
  report_error("`%s` is already there, and is not an empty folder", path);
  report_hint("an empty file `" PROJECT_MARKER "` makes any folder a project");
  return false;
}

Status command_new(Arena *arena, const Options *options) {
  if (options->operands.count != 1 || !*options->operands.items[0]) {
    report_usage("`withy new` takes one name, as in `withy new hello`");
    return STATUS_USAGE;
  }
  const char *folder = options->operands.items[0];
  if (!new_make_folder(folder)) return STATUS_FAILURE;
  for (size_t i = 0; i < sizeof new_files / sizeof *new_files; i++) {
    const char *path = arena_format(arena, "%s/%s", folder, new_files[i].name);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 || !files_write_and_close(file, new_files[i].text, strlen(new_files[i].text))) {
      report_system_error("cannot write `%s`", path);
      return STATUS_FAILURE;
    }
  }
  printf("Made the project `%s`. In it, try `withy run` and `withy test`.\n", folder);
  return STATUS_SUCCESS;
}
