// explain.c: `withy explain`. Prints the page of a diagnostic's code, or lists the codes.
#include "base/suggest.h"
#include "command.h"
#include "files.h"
#include "home.h"
#include "report.h"
#include <fcntl.h>
#include <string.h>
#include <strings.h>

// Null, after a report, if it cannot be read.
static const char *explain_read_page(Arena *arena, DiagCode code) {
  const char *home = home_find(arena);
  if (!home) return NULL;
  const char *path = arena_format(arena, "%s/errors/%s.md", home, diag_code_name(code));
  Text page = {.arena = arena};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0 && files_read_and_close(file, &page)) return text_string(&page);
  report_system_error("cannot read `%s`", path);
  return NULL;
}

// A page starts with `# CODE: SUMMARY`.
static Status explain_list(Arena *arena) {
  const Palette *palette = report_palette(stdout);
  int width = 0;
  for (DiagCode code = 0; code < DIAG_CODE_COUNT; code++) {
    int length = (int)strlen(diag_code_name(code));
    if (length > width) width = length;
  }
  for (DiagCode code = 0; code < DIAG_CODE_COUNT; code++) {
    const char *page = explain_read_page(arena, code);
    if (!page) return STATUS_FAILURE;
    const char *summary = page + strcspn(page, ":");
    summary += strspn(summary, ": ");
    printf("%s%-*s%s  %.*s\n", palette->bold, width, diag_code_name(code), palette->plain,
           (int)strcspn(summary, "\n"), summary);
  }
  return STATUS_SUCCESS;
}

// Markdown reads well as it is, but for its headings and fences.
static void explain_print_page(const char *page) {
  const Palette *palette = report_palette(stdout);
  const char *margin = NULL; // before each line of an example; null outside one
  for (const char *line = page; *line;) {
    int length = (int)strcspn(line, "\n");
    if (strncmp(line, "```", strlen("```")) == 0) {
      bool has_commands = strncmp(line, "```sh", strlen("```sh")) == 0;
      margin = margin ? NULL : has_commands ? "    $ " : "    ";
    } else if (!margin && line[0] == '#') {
      int marker = (int)strspn(line, "# ");
      printf("%s%.*s%s\n", palette->bold, length - marker, line + marker, palette->plain);
    } else {
      printf("%s%.*s\n", margin && length > 0 ? margin : "", length, line);
    }
    line += length + (line[length] == '\n');
  }
}

// A misspelling of a code, or else a word from the names of some.
static void explain_report_unknown(Arena *arena, const char *written) {
  Suggestion suggestion = suggest_start(written);
  Text related = {.arena = arena};
  for (DiagCode code = 0; code < DIAG_CODE_COUNT; code++) {
    const char *name = diag_code_name(code);
    suggest_consider(&suggestion, name);
    if (strlen(written) > 2 && strcasestr(name, written))
      text_format(&related, "%s`%s`", related.length > 0 ? " or " : "", name);
  }
  report_error("there is no code `%s`", written);
  if (related.length > 0) {
    report_hint("did you mean %s?", text_string(&related));
  } else if (suggestion.best) {
    report_hint("did you mean `%s`?", suggestion.best);
  }
  report_hint("a code is in brackets at the end of an error's line; `withy explain` lists them");
}

static Status explain_one(Arena *arena, const char *written) {
  for (DiagCode code = 0; code < DIAG_CODE_COUNT; code++) {
    if (strcasecmp(diag_code_name(code), written) != 0) continue;
    const char *page = explain_read_page(arena, code);
    if (!page) return STATUS_FAILURE;
    explain_print_page(page);
    return STATUS_SUCCESS;
  }
  explain_report_unknown(arena, written);
  return STATUS_USAGE;
}

Status command_explain(Arena *arena, const Options *options) {
  const Paths *codes = &options->operands;
  if (codes->count > 1) {
    report_usage("`withy explain` takes one code");
    return STATUS_USAGE;
  }
  Status status = codes->count == 0 ? explain_list(arena) : explain_one(arena, codes->items[0]);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  report_system_error("cannot write to standard output");
  return STATUS_FAILURE;
}
