#include "format.h"
#include "print.h"
#include "syntax/parse.h"
#include <string.h>

// Line breaks in the input guide the layout, so the result is laid out again until it holds still.
// The second pass nearly always finds that it does, and is needed anyway to check the first.
enum { MOST_PASSES = 6 };

typedef struct {
  Text text, outline;
} Pass;

static bool equal(const Text *text, const char *bytes, size_t length) {
  return text->length == length && memcmp(text_string(text), bytes, length) == 0;
}

static FormatStatus run_pass(Arena *arena, Diags *diags, const Source *source, Pass *pass) {
  Arena *scratch = arena_new();
  Names names = {.arena = scratch};
  const AstModule *module = parse_module(scratch, diags, &names, source);
  FormatStatus status = FORMAT_SYNTAX_ERROR;
  if (!module->has_errors) {
    Layout *root = layout_open(scratch, NULL);
    Writer writer = {scratch, source, words_read(scratch, &names, source), .group = root,
                     .outline = {.arena = arena}};
    print_module(&writer, module);
    writer_close(&writer);
    *pass = (Pass){.text = {.arena = arena}, .outline = writer.outline};
    layout_render(root, &pass->text);
    status = writer.is_lost ? FORMAT_FAULT : FORMAT_DONE;
  }
  arena_free(scratch);
  return status;
}

// Invariant: `pass->text` is returned only once it has been parsed, and found to mean the same.
static FormatStatus settle(Arena *arena, const Source *source, Pass *pass) {
  Diags *muted = diag_list_new(arena);
  for (int count = 1; !equal(&pass->text, source->text, source->length); count++) {
    Pass next;
    source = source_from_bytes(arena, muted, "", text_string(&pass->text), pass->text.length);
    if (!source || run_pass(arena, muted, source, &next) != FORMAT_DONE) return FORMAT_FAULT;
    if (!equal(&next.outline, pass->outline.bytes, pass->outline.length)) return FORMAT_FAULT;
    if (count == MOST_PASSES) break;
    *pass = next;
  }
  return FORMAT_DONE;
}

Formatted format_source(Arena *arena, Diags *diags, const Source *source) {
  Arena *scratch = arena_new();
  Pass pass;
  Formatted formatted = {.status = run_pass(scratch, diags, source, &pass)};
  if (formatted.status == FORMAT_DONE && pass.text.length > SOURCE_MAX_BYTES) {
    Diag *diag =
        diag_error(diags, DIAG_LIMIT, (Span){.source = source},
                   "once formatted, this file would be over %d MiB", SOURCE_MAX_BYTES >> 20);
    diag_hint(diag, "split it into modules");
    formatted.status = FORMAT_SYNTAX_ERROR;
  }
  if (formatted.status == FORMAT_DONE) formatted.status = settle(scratch, source, &pass);
  if (formatted.status == FORMAT_DONE) {
    formatted.text = arena_copy(arena, text_string(&pass.text), pass.text.length + 1);
    formatted.length = pass.text.length;
  }
  arena_free(scratch);
  return formatted;
}
