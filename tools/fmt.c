// fmt.c: `withy fmt`.
#include "command.h"
#include "files.h"
#include "fmt/format.h"
#include "project.h"
#include "report.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char stdin_name[] = "<stdin>";

// Stops soon after the limit on a source, since the file may be an endless pipe.
static bool fmt_read(FILE *file, Text *bytes) {
  char chunk[1 << 16];
  while (!feof(file) && !ferror(file) && bytes->length <= SOURCE_MAX_BYTES) {
    text_append(bytes, chunk, fread(chunk, 1, sizeof chunk, file));
  }
  return !ferror(file);
}

// False after a report.
static bool fmt_format(const char *name, const Text *bytes, Formatted *out) {
  Arena *arena = bytes->arena;
  Diags *diags = diag_list_new(arena);
  const Source *source = source_from_bytes(arena, diags, name, text_string(bytes), bytes->length);
  *out = source ? format_source(arena, diags, source) : (Formatted){.status = FORMAT_SYNTAX_ERROR};
  if (out->status == FORMAT_FAULT) {
    report_error("cannot format `%s` without changing its meaning, so it is left alone", name);
    report_hint("this is a fault in `withy fmt`: please report it");
  } else if (out->status == FORMAT_SYNTAX_ERROR) {
    report_diags(diags);
  }
  return out->status == FORMAT_DONE;
}

static bool fmt_is_same(const Text *bytes, Formatted formatted) {
  return bytes->length == formatted.length &&
         memcmp(text_string(bytes), formatted.text, formatted.length) == 0;
}

// Only root can give a file away, so for anyone else it may keep no more than its group.
static bool fmt_fill_draft(int draft, const struct stat *old, Formatted formatted) {
  bool is_owned = fchown(draft, old->st_uid, old->st_gid) == 0 ||
                  fchown(draft, (uid_t)-1, old->st_gid) == 0 || errno == EPERM;
  return is_owned && files_write(draft, formatted.text, formatted.length) &&
         fchmod(draft, old->st_mode & ALLPERMS) == 0 && fsync(draft) == 0;
}

// A rename never leaves half a file. It replaces what a link leads to, and not the link.
static bool fmt_replace(Arena *arena, const char *path, const struct stat *old,
                        Formatted formatted) {
  char target[PATH_MAX];
  if (!realpath(path, target) || access(target, W_OK) != 0) return false;
  char *draft_path =
      arena_format(arena, "%.*s.withy-fmt-XXXXXX", (int)(basename(target) - target), target);
  int draft = mkostemp(draft_path, O_CLOEXEC);
  if (draft < 0) return false;
  bool is_replaced = fmt_fill_draft(draft, old, formatted) && rename(draft_path, target) == 0;
  int cause = errno;
  close(draft);
  if (!is_replaced) unlink(draft_path);
  errno = cause;
  return is_replaced;
}

static bool fmt_read_file(const char *path, struct stat *status, Text *bytes) {
  if (stat(path, status) == 0 && !S_ISREG(status->st_mode)) {
    report_error("cannot format `%s`: it is not a plain file", path);
    report_hint("`withy fmt -` reads standard input");
    return false;
  }
  FILE *file = fopen(path, "rbe");
  bool is_read = file && fmt_read(file, bytes);
  if (!is_read) report_system_error("cannot read `%s`", path);
  if (file) fclose(file);
  return is_read;
}

static bool fmt_file(Arena *arena, const char *path, bool only_checks) {
  struct stat status;
  Text bytes = {.arena = arena};
  Formatted formatted;
  if (!fmt_read_file(path, &status, &bytes) || !fmt_format(path, &bytes, &formatted)) return false;
  if (fmt_is_same(&bytes, formatted)) return true;
  if (only_checks) {
    puts(path);
    return false;
  }
  if (fmt_replace(arena, path, &status, formatted)) return true;
  report_system_error("cannot write `%s`", path);
  return false;
}

static bool fmt_stdin(Arena *arena, bool only_checks) {
  Text bytes = {.arena = arena};
  Formatted formatted;
  if (!fmt_read(stdin, &bytes)) {
    report_system_error("cannot read standard input");
    return false;
  }
  if (!fmt_format(stdin_name, &bytes, &formatted)) return false;
  if (!only_checks) {
    fwrite(formatted.text, 1, formatted.length, stdout);
    return true;
  }
  if (!fmt_is_same(&bytes, formatted)) puts(stdin_name);
  return fmt_is_same(&bytes, formatted);
}

static bool fmt_folder(Arena *arena, const char *folder, bool only_checks) {
  Paths files = {0};
  bool has_succeeded = project_list_files(arena, folder, &files);
  VEC_EACH (i, files) {
    Arena *scratch = arena_new();
    has_succeeded &= fmt_file(scratch, files.items[i], only_checks);
    arena_free(scratch);
  }
  return has_succeeded;
}

static bool fmt_operand(Arena *arena, const char *path, bool only_checks) {
  if (strcmp(path, "-") == 0) return fmt_stdin(arena, only_checks);
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
    return fmt_file(arena, path, only_checks);
  const char *slash = path[strlen(path) - 1] == '/' ? "" : "/";
  return fmt_folder(arena, arena_format(arena, "%s%s", path, slash), only_checks);
}

Status command_fmt(Arena *arena, const Options *options) {
  bool has_succeeded = true;
  if (options->operands.count == 0) {
    const char *project = project_find(arena, "");
    if (!project) {
      report_usage("outside a project, `withy fmt` needs a file, a folder or `-`");
      return STATUS_USAGE;
    }
    has_succeeded = fmt_folder(arena, project, options->only_checks);
  }
  VEC_EACH (i, options->operands) {
    Arena *scratch = arena_new();
    has_succeeded &= fmt_operand(scratch, options->operands.items[i], options->only_checks);
    arena_free(scratch);
  }
  if (fflush(stdout) != 0 || ferror(stdout)) {
    report_system_error("cannot write to standard output");
    return STATUS_FAILURE;
  }
  return has_succeeded ? STATUS_SUCCESS : STATUS_FAILURE;
}
