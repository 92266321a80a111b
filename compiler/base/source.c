#include "base/source.h"
#include "base/diag.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { BLOCK_BYTES = 256, READ_BYTES = 16 << 10 };

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static bool starts_character(char byte) { return ((uint8_t)byte & 0xC0) != 0x80; }

static uint32_t count_characters(const char *text, uint32_t start, uint32_t end) {
  uint32_t count = 0;
  for (uint32_t offset = start; offset < end; offset++) count += starts_character(text[offset]);
  return count;
}

static uint32_t characters_before(const Source *source, uint32_t offset) {
  uint32_t block = offset / BLOCK_BYTES;
  return source->block_characters[block] +
         count_characters(source->text, block * BLOCK_BYTES, offset);
}

Position source_position(const Source *source, uint32_t offset) {
  if (offset > source->length) offset = source->length;
  uint32_t low = 0;
  uint32_t high = source->line_count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    if (source->line_starts[middle] <= offset) {
      low = middle;
    } else {
      high = middle;
    }
  }
  uint32_t line_start = characters_before(source, source->line_starts[low]);
  return (Position){low + 1, characters_before(source, offset) - line_start + 1};
}

// Null after the last.
static const char *next_line(const char *line, const char *end) {
  const char *newline = memchr(line, '\n', (size_t)(end - line));
  return newline ? newline + 1 : NULL;
}

static void index_lines(Arena *arena, Source *source) {
  const char *end = source->text + source->length;
  uint32_t count = 1;
  for (const char *line = source->text; (line = next_line(line, end));) count++;
  uint32_t *starts = ARENA_ARRAY(arena, uint32_t, count);
  source->line_starts = starts;
  source->line_count = 1;
  for (const char *line = source->text; (line = next_line(line, end));)
    starts[source->line_count++] = (uint32_t)(line - source->text);
}

static void index_characters(Arena *arena, Source *source) {
  uint32_t whole_blocks = source->length / BLOCK_BYTES;
  uint32_t *counts = ARENA_ARRAY(arena, uint32_t, whole_blocks + 1);
  for (uint32_t block = 0; block < whole_blocks; block++) {
    uint32_t start = block * BLOCK_BYTES;
    counts[block + 1] = counts[block] + count_characters(source->text, start, start + BLOCK_BYTES);
  }
  source->block_characters = counts;
}

// An editor shows a lone CR as the end of a line, so it must also end a comment.
static uint32_t copy_with_newlines(char *text, const char *bytes, const char *end) {
  char *out = text;
  for (const char *cr; (cr = memchr(bytes, '\r', (size_t)(end - bytes))); bytes = cr + 1) {
    out = mempcpy(out, bytes, (size_t)(cr - bytes));
    if (cr + 1 == end || cr[1] != '\n') *out++ = '\n';
  }
  out = mempcpy(out, bytes, (size_t)(end - bytes));
  return (uint32_t)(out - text);
}

static Source *make_source(Arena *arena, const char *path, const char *bytes, size_t length) {
  size_t mark_length = strlen(byte_order_mark);
  bool has_mark = length >= mark_length && memcmp(bytes, byte_order_mark, mark_length) == 0;
  char *text = arena_alloc(arena, length + 1);
  Source *source = ARENA_NEW(arena, Source);
  source->length = copy_with_newlines(text, bytes + (has_mark ? mark_length : 0), bytes + length);
  source->path = arena_format(arena, "%s", path);
  source->text = text;
  index_lines(arena, source);
  index_characters(arena, source);
  return source;
}

// It has a byte-order mark, or starts with two ASCII characters that each come with a zero byte.
static bool looks_like_utf16(const char *bytes, size_t length) {
  if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
    return true;
  }
  if (length < 4) return false;
  bool is_little_endian = bytes[0] && !bytes[1] && bytes[2] && !bytes[3];
  bool is_big_endian = !bytes[0] && bytes[1] && !bytes[2] && bytes[3];
  return is_little_endian || is_big_endian;
}

// Text in a legacy encoding has few control characters, and random bytes have about one in ten.
static bool looks_binary(const char *bytes, size_t length) {
  size_t controls = 0;
  for (size_t offset = 0; offset < length; offset++) {
    uint8_t byte = (uint8_t)bytes[offset];
    if (byte == 0) return true;
    controls += byte < ' ' && !strchr("\t\n\r\f\x1B", byte);
  }
  return controls > 2 && controls > length / 32;
}

// The offset of the first byte that is not UTF-8, or the length if there is none.
static uint32_t valid_prefix(const Source *source) {
  const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)source->text;
  uint32_t offset = 0;
  while (offset < source->length) {
    utf8proc_int32_t character;
    bool is_ascii = bytes[offset] < 0x80;
    utf8proc_ssize_t size =
        is_ascii ? 1 : utf8proc_iterate(bytes + offset, source->length - offset, &character);
    if (size < 0) break;
    offset += (uint32_t)size;
  }
  return offset;
}

// For a file whose contents are not fit to show.
static Diag *refuse(Arena *arena, Diags *diags, DiagCode code, const char *path,
                    const char *reason) {
  Span start = {make_source(arena, path, "", 0), 0, 0};
  return diag_error(diags, code, start, "%s", reason);
}

Source *source_from_bytes(Arena *arena, Diags *diags, const char *path, const char *bytes,
                          size_t length) {
  if (length > SOURCE_MAX_BYTES) {
    const char *reason = arena_format(arena, "this file is over %d MiB", SOURCE_MAX_BYTES >> 20);
    diag_hint(refuse(arena, diags, DIAG_LIMIT, path, reason), "split it into modules");
    return NULL;
  }
  Source *source = make_source(arena, path, bytes, length);
  uint32_t valid = valid_prefix(source);
  if (valid == source->length && !memchr(bytes, 0, length)) return source;
  if (looks_like_utf16(bytes, length)) {
    diag_hint(refuse(arena, diags, DIAG_NOT_UTF8, path, "this file is in UTF-16"),
              "save it as UTF-8");
    return NULL;
  }
  if (looks_binary(bytes, length)) {
    diag_hint(
        refuse(arena, diags, DIAG_NOT_UTF8, path, "this file holds binary data, not Withy source"),
        "a source file is UTF-8 text, and its name ends in `.wy`");
    return NULL;
  }
  Span span = {source, valid, valid + 1};
  Diag *diag = diag_error(diags, DIAG_NOT_UTF8, span, "this file is not valid UTF-8");
  diag_label(diag, span, "the byte 0x%02X cannot stand here", (uint8_t)source->text[valid]);
  diag_hint(diag, "save the file as UTF-8");
  return NULL;
}

// Gives an `errno` value, or 0. Stops soon after the limit, since the file may be an endless pipe.
static int read_file(const char *path, Text *contents) {
  FILE *file = fopen(path, "rbe");
  if (!file) return errno;
  char buffer[READ_BYTES];
  size_t count;
  do {
    count = fread(buffer, 1, sizeof buffer, file);
    text_append(contents, buffer, count);
  } while (count == sizeof buffer && contents->length <= SOURCE_MAX_BYTES);
  int error = ferror(file) ? errno : 0;
  fclose(file);
  return error;
}

static void report_unreadable(Diags *diags, const char *path, Span asked_at, int error) {
  if (error == EISDIR) {
    Diag *diag =
        diag_error(diags, DIAG_UNREADABLE_FILE, asked_at, "cannot read `%s`: it is a folder", path);
    diag_hint(diag, "name a `.wy` file inside it");
  } else if (error == ENOENT) {
    diag_error(diags, DIAG_UNREADABLE_FILE, asked_at, "cannot read `%s`: there is no such file",
               path);
  } else {
    diag_error(diags, DIAG_UNREADABLE_FILE, asked_at, "cannot read `%s`: %s", path,
               strerror(error));
  }
}

Source *source_load(Arena *arena, Diags *diags, const char *path, Span asked_at) {
  Text contents = {.arena = arena_new()};
  Source *source = NULL;
  int error = read_file(path, &contents);
  if (error) {
    report_unreadable(diags, path, asked_at, error);
  } else {
    source = source_from_bytes(arena, diags, path, text_string(&contents), contents.length);
  }
  arena_free(contents.arena);
  return source;
}
