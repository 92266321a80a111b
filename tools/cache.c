#include "cache.h"
#include "base/vec.h"
#include "files.h"
#include "report.h"
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum {
  CACHE_SMALLEST_FILE = 4096, // what the file system gives it
  CACHE_GRACE_SECONDS = 600,  // a draft younger than this may belong to a build in progress
};

static const struct {
  const char *subfolder;
  off_t room;
} cache_kinds[] = {
    [CACHE_BUILDS] = {"", 256 << 20},
    [CACHE_RECEIPTS] = {"/receipts", 4 << 20},
    [CACHE_PROOFS] = {"/proofs", 64 << 20},
};

typedef struct {
  const char *name;
  off_t size;
  time_t used_at;
  bool is_draft;
} CacheFile;

typedef VEC(CacheFile) CacheFiles;

static const char *cache_absolute_variable(const char *name) {
  const char *value = getenv(name);
  return value && value[0] == '/' ? value : NULL;
}

static const char *cache_user_folder(Arena *arena) {
  const char *caches = cache_absolute_variable("XDG_CACHE_HOME");
  if (caches) return arena_format(arena, "%s/withy", caches);
  const char *home = cache_absolute_variable("HOME");
  return home ? arena_format(arena, "%s/.cache/withy", home) : NULL;
}

bool cache_open(Arena *arena, CacheKind kind, Cache *cache) {
  const char *folder = cache_user_folder(arena);
  if (folder) folder = arena_format(arena, "%s%s", folder, cache_kinds[kind].subfolder);
  if (folder && files_make_folders(arena, folder, 0700) && access(folder, W_OK | X_OK) == 0) {
    *cache = (Cache){.kind = kind, .folder = folder};
    return true;
  }
  const char *temporaries = cache_absolute_variable("TMPDIR");
  if (!temporaries) temporaries = "/tmp";
  folder = mkdtemp(arena_format(arena, "%s/withy-XXXXXX", temporaries));
  if (!folder) {
    report_system_error("cannot make a folder to build in, under `%s`", temporaries);
    return false;
  }
  *cache = (Cache){.kind = kind, .folder = folder, .is_temporary = true};
  return true;
}

const char *cache_entry_path(Arena *arena, const Cache *cache, const Text *inputs) {
  XXH128_hash_t hash = XXH3_128bits(inputs->bytes, inputs->length);
  return arena_format(arena, "%s/%016" PRIx64 "%016" PRIx64, cache->folder, hash.high64,
                      hash.low64);
}

int cache_find(const char *entry) {
  int file = open(entry, O_RDONLY | O_CLOEXEC);
  if (file < 0) return file;
  // A crash of the machine can leave a renamed file empty.
  if (lseek(file, 0, SEEK_END) <= 0 || lseek(file, 0, SEEK_SET) != 0) {
    close(file);
    return -1;
  }
  futimens(file, NULL);
  return file;
}

static CacheFiles cache_list(Arena *arena, DIR *folder) {
  CacheFiles files = {0};
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
    struct stat status;
    if (fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
    if (!S_ISREG(status.st_mode)) continue;
    VEC_PUSH(arena, &files,
             (CacheFile){.name = arena_format(arena, "%s", entry->d_name),
                         .size = status.st_size,
                         .used_at = status.st_mtim.tv_sec,
                         .is_draft = strchr(entry->d_name, '.') != NULL});
  }
  return files;
}

static int cache_compare_newest_first(const void *left, const void *right) {
  const CacheFile *a = left;
  const CacheFile *b = right;
  return (a->used_at < b->used_at) - (a->used_at > b->used_at);
}

static void cache_evict(DIR *folder, CacheFiles files, off_t room) {
  qsort(files.items, files.count, sizeof *files.items, cache_compare_newest_first);
  time_t settled = time(NULL) - CACHE_GRACE_SECONDS;
  off_t total = 0;
  VEC_EACH (i, files) {
    const CacheFile *file = &files.items[i];
    total += file->size > CACHE_SMALLEST_FILE ? file->size : CACHE_SMALLEST_FILE;
    bool may_be_in_use = file->is_draft && file->used_at > settled;
    if (total > room && !may_be_in_use) unlinkat(dirfd(folder), file->name, 0);
  }
}

static void cache_trim(Arena *arena, const Cache *cache) {
  DIR *folder = opendir(cache->folder);
  if (!folder) return;
  CacheFiles files = cache_list(arena, folder);
  if (files.items) cache_evict(folder, files, cache_kinds[cache->kind].room);
  closedir(folder);
}

int cache_add(Cache *cache, const char *entry, const char *draft) {
  int file = open(draft, O_RDONLY | O_CLOEXEC);
  if (file < 0) return file;
  if (cache->is_temporary || rename(draft, entry) != 0) {
    unlink(draft);
  } else {
    cache->has_grown = true;
  }
  return file;
}

void cache_store(Arena *arena, Cache *cache, const char *entry, const Text *contents) {
  char *draft = arena_format(arena, "%s.XXXXXX", entry);
  int file = mkostemp(draft, O_CLOEXEC);
  if (file < 0) return;
  file = files_write_and_close(file, contents->bytes, contents->length)
             ? cache_add(cache, entry, draft)
             : -1;
  if (file >= 0) {
    close(file);
  } else {
    unlink(draft);
  }
}

// A temporary folder that holds the log of a failed build is not empty, and so it stays.
void cache_close(Arena *arena, const Cache *cache) {
  if (cache->has_grown) cache_trim(arena, cache);
  if (cache->is_temporary) rmdir(cache->folder);
}
