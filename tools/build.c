// build.c: `withy build`.
#include "command.h"
#include "executable.h"
#include "files.h"
#include "report.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char source_suffix[] = ".wy";

static size_t build_stem_length(const char *path) {
  size_t length = strlen(path);
  size_t suffix = strlen(source_suffix);
  bool is_source = length >= suffix && strcmp(path + length - suffix, source_suffix) == 0;
  return is_source ? length - suffix : length;
}

static const char *build_default_output(Arena *arena, const char *file) {
  const char *name = basename(file);
  return arena_format(arena, "%.*s", (int)build_stem_length(name), name);
}

// Imported modules are known by their suffix. The main file may have any name.
static bool build_would_replace_source(const char *output, const char *file) {
  if (build_stem_length(output) != strlen(output)) return true;
  struct stat target;
  struct stat source;
  return stat(output, &target) == 0 && stat(file, &source) == 0 && S_ISREG(source.st_mode) &&
         target.st_dev == source.st_dev && target.st_ino == source.st_ino;
}

static bool build_write(const char *path, int flags, const Text *image) {
  int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0777);
  return file >= 0 && files_write_and_close(file, image->bytes, image->length);
}

// A rename never leaves half a file, and can replace a program that is running.
static bool build_install(Arena *arena, const char *output, const Text *image) {
  struct stat existing;
  bool is_special = stat(output, &existing) == 0 && !S_ISREG(existing.st_mode);
  if (is_special) return build_write(output, 0, image);

  const char *draft = arena_format(arena, "%s.%d.part", output, (int)getpid());
  if (build_write(draft, O_CREAT | O_EXCL, image) && rename(draft, output) == 0) return true;
  int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}

Status command_build(Arena *arena, const Options *options) {
  const char *output = options->output;
  if (!output) output = build_default_output(arena, options->file);
  if (build_would_replace_source(output, options->file)) {
    report_error("the executable `%s` would take the place of a source file", output);
    report_hint("choose another name with `-o`");
    return STATUS_USAGE;
  }

  int executable = executable_open(arena, options);
  if (executable < 0) return STATUS_FAILURE;
  Text image = {.arena = arena};
  if (!files_read_and_close(executable, &image) || !build_install(arena, output, &image)) {
    report_system_error("cannot write `%s`", output);
    return STATUS_FAILURE;
  }
  return STATUS_SUCCESS;
}
