// A receipt is a list of strings, each ended by a NUL: the executable's name, and then a path and
// its fingerprint for each file and folder.
#include "receipt.h"
#include "files.h"
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static const char *receipt_hash(Arena *arena, const char *bytes, size_t length) {
  XXH128_hash_t hash = XXH3_128bits(bytes, length);
  return arena_format(arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

static const char *receipt_describe(Arena *arena, const char *path) {
  Text description = {.arena = arena};
  files_describe(path, &description);
  return text_string(&description);
}

// The hash is of the text as the compiler saw it, which most files hold byte for byte. A pipe is
// never read, since that would empty it.
static bool receipt_still_holds(Arena *arena, Text *scratch, const char *path,
                                const char *fingerprint) {
  struct stat status;
  if (stat(path, &status) != 0) return false;
  if (S_ISDIR(status.st_mode)) return strcmp(receipt_describe(arena, path), fingerprint) == 0;
  if (!S_ISREG(status.st_mode) || status.st_size > SOURCE_MAX_BYTES) return false;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  scratch->length = 0;
  if (file < 0 || !files_read_and_close(file, scratch)) return false;
  const char *bytes = text_string(scratch);
  if (strcmp(receipt_hash(arena, bytes, scratch->length), fingerprint) == 0) return true;
  const Source *source =
      source_from_bytes(arena, diag_list_new(arena), path, bytes, scratch->length);
  return source && strcmp(receipt_hash(arena, source->text, source->length), fingerprint) == 0;
}

// Null if no whole string is left.
static const char *receipt_take(const Text *receipt, size_t *position) {
  const char *start = receipt->bytes + *position;
  const char *end = memchr(start, '\0', receipt->length - *position);
  if (!end) return NULL;
  *position += (size_t)(end - start) + 1;
  return start;
}

// An empty path ends the list, so a receipt that was cut short is never taken for a whole one.
static const char *receipt_check(Arena *arena, const Text *receipt) {
  Text scratch = {.arena = arena};
  size_t position = 0;
  const char *name = receipt_take(receipt, &position);
  for (const char *path; (path = receipt_take(receipt, &position));) {
    if (!*path) return name;
    const char *fingerprint = receipt_take(receipt, &position);
    if (!fingerprint || !receipt_still_holds(arena, &scratch, path, fingerprint)) break;
  }
  return NULL;
}

int receipt_redeem(Arena *arena, const Text *circumstances, const Cache *builds) {
  Cache cache;
  if (!cache_open(arena, CACHE_RECEIPTS, &cache)) return -1;
  int file = cache_find(cache_entry_path(arena, &cache, circumstances));
  cache_close(arena, &cache);
  Text receipt = {.arena = arena};
  if (file < 0 || !files_read_and_close(file, &receipt) || receipt.length == 0) return -1;
  const char *name = receipt_check(arena, &receipt);
  return name ? cache_find(arena_format(arena, "%s/%s", builds->folder, name)) : -1;
}

static void receipt_add(Text *receipt, const char *string) {
  text_append(receipt, string, strlen(string) + 1);
}

// A module of the library is all the files in a folder, so a new file there changes it.
static void receipt_add_folder(Arena *arena, Text *receipt, Table *seen, const char *file) {
  const char *folder = arena_format(arena, "%.*s", (int)(basename(file) - file), file);
  if (table_get(seen, folder, strlen(folder))) return;
  table_put(arena, seen, folder, strlen(folder), receipt);
  receipt_add(receipt, folder);
  receipt_add(receipt, receipt_describe(arena, folder));
}

void receipt_write(Arena *arena, const Text *circumstances, const Program *program,
                   const char *entry) {
  Text receipt = {.arena = arena};
  Table folders = {0};
  receipt_add(&receipt, basename(entry));
  // The program's own files come last, and are the likeliest to have changed.
  for (uint32_t i = program->sources.count; i-- > 0;) {
    const Source *source = program->sources.items[i];
    receipt_add(&receipt, source->path);
    receipt_add(&receipt, receipt_hash(arena, source->text, source->length));
    if (source->is_std) receipt_add_folder(arena, &receipt, &folders, source->path);
  }
  receipt_add(&receipt, "");
  Cache cache;
  if (!cache_open(arena, CACHE_RECEIPTS, &cache)) return;
  cache_store(arena, &cache, cache_entry_path(arena, &cache, circumstances), &receipt);
  cache_close(arena, &cache);
}
