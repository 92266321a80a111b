// build.c: `withy build`.
#include "command.h"
#include "executable.h"
#include "files.h"
#include "library.h"
#include "project.h"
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

static const char *build_default_output(Arena *arena, const Options *options) {
  if (options->project) {
    return arena_format(arena, options->is_library ? "%s%slib%s.a" : "%s%s%s", options->project,
                        PROJECT_BUILD_FOLDER, project_name(arena, options->project));
  }
  const char *name = basename(options->file);
  return arena_format(arena, options->is_library ? "lib%.*s.a" : "%.*s",
                      (int)build_stem_length(name), name);
}

// Imported modules are known by their suffix. The main file may have any name.
static bool build_would_replace_source(const char *output, const char *file) {
  if (build_stem_length(output) != strlen(output)) return true;
  struct stat target;
  struct stat source;
  return stat(output, &target) == 0 && stat(file, &source) == 0 && S_ISREG(source.st_mode) &&
         target.st_dev == source.st_dev && target.st_ino == source.st_ino;
}

static bool build_write(const char *path, int flags, mode_t mode, const Text *image) {
  int file = open(path, O_WRONLY | O_CLOEXEC | flags, mode);
  return file >= 0 && files_write_and_close(file, image->bytes, image->length);
}

// A rename never leaves half a file, and can replace a program that is running.
static bool build_replace(Arena *arena, const char *output, mode_t mode, const Text *image) {
  struct stat existing;
  bool is_special = stat(output, &existing) == 0 && !S_ISREG(existing.st_mode);
  if (is_special) return build_write(output, 0, mode, image);

  const char *draft = arena_format(arena, "%s.%d.part", output, (int)getpid());
  if (build_write(draft, O_CREAT | O_EXCL, mode, image) && rename(draft, output) == 0) return true;
  int cause = errno;
  unlink(draft);
  errno = cause;
  return false;
}

// Takes over `file`, which is negative after an error.
static bool build_install(Arena *arena, int file, const char *output, mode_t mode) {
  if (file < 0) return false;
  Text image = {.arena = arena};
  if (files_read_and_close(file, &image) && build_replace(arena, output, mode, &image)) return true;
  report_system_error("cannot write `%s`", output);
  return false;
}

// Where `.a`, `.so` or a versioned `.so.1.2` starts. Null if the name ends in none of them.
static const char *build_library_suffix(const char *name) {
  const char *last = strrchr(name, '.');
  if (last && (strcmp(last, ".a") == 0 || strcmp(last, ".so") == 0)) return last;
  const char *shared = strstr(name, ".so.");
  const char *version = shared ? shared + strlen(".so") : NULL;
  return version && !version[strspn(version, ".0123456789")] ? shared : NULL;
}

static Status build_library(Arena *arena, const Options *options, const char *output) {
  const char *suffix = build_library_suffix(basename(output));
  if (!suffix) {
    report_usage("a library's name ends in `.a` or `.so`, and `%s` does not", output);
    return STATUS_USAGE;
  }
  const char *header_path = arena_format(arena, "%.*s.h", (int)(suffix - output), output);
  if (build_would_replace_source(header_path, options->file)) {
    report_error("the header `%s` would take the place of a source file", header_path);
    return STATUS_USAGE;
  }
  bool is_static = strcmp(suffix, ".a") == 0;
  Text header = {.arena = arena};
  int library = library_open(arena, options, is_static ? NULL : basename(output), &header);
  if (!build_install(arena, library, output, is_static ? 0666 : 0777)) return STATUS_FAILURE;
  if (build_replace(arena, header_path, 0666, &header)) return STATUS_SUCCESS;
  report_system_error("cannot write `%s`", header_path);
  return STATUS_FAILURE;
}

Status command_build(Arena *arena, const Options *options) {
  const char *output = options->output ?: build_default_output(arena, options);
  if (build_would_replace_source(output, options->file)) {
    report_error("the %s `%s` would take the place of a source file",
                 options->is_library ? "library" : "executable", output);
    report_hint("choose another name with `-o`");
    return STATUS_USAGE;
  }
  // If this fails, so does the writing, which is reported.
  if (options->project && !options->output)
    mkdir(arena_format(arena, "%s" PROJECT_BUILD_FOLDER, options->project), 0777);
  if (options->is_library) return build_library(arena, options, output);
  bool is_built = build_install(arena, executable_open(arena, options), output, 0777);
  return is_built ? STATUS_SUCCESS : STATUS_FAILURE;
}
