#include "settings.h"
#include "wgc.h"
#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 1024 };

// An empty variable counts as not set.
static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static bool reject(const char *name, const char *wanted) {
  fprintf(stderr, "error: %s must be %s, not `%s`\n", name, wanted, variable(name));
  return false;
}

// Returns what follows the digits, or null if there are none or too many.
static const char *parse_digits(const char *text, uint64_t *number) {
  if (!isdigit((unsigned char)*text)) return NULL;
  char *rest = NULL;
  errno = 0;
  *number = strtoull(text, &rest, 10);
  return errno ? NULL : rest;
}

static bool parse_number(const char *text, uint64_t *number) {
  const char *rest = parse_digits(text, number);
  return rest && !*rest;
}

static bool parse_size(const char *text, uint64_t *bytes) {
  static const char units[] = "KMGT";
  const char *rest = parse_digits(text, bytes);
  if (!rest || *bytes == 0) return false;
  if (!*rest) return true;
  const char *unit = strchr(units, toupper((unsigned char)*rest));
  if (!unit || rest[1]) return false;
  uint64_t scale = UINT64_C(1) << (10 * (unit - units + 1));
  return !__builtin_mul_overflow(*bytes, scale, bytes);
}

static bool read_size(const char *name, uint64_t *bytes) {
  const char *text = variable(name);
  if (!text || parse_size(text, bytes)) return true;
  return reject(name, "a positive number of bytes, such as 4096, 64K, 512M or 2G");
}

static bool read_switch(const char *name, bool *is_on) {
  const char *text = variable(name);
  if (!text) return true;
  *is_on = strcmp(text, "1") == 0;
  return *is_on || strcmp(text, "0") == 0 || reject(name, "0 or 1");
}

static bool read_seed(const char *name, uint64_t *seed) {
  const char *text = variable(name);
  if (!text) return true;
  if (!parse_number(text, seed)) return reject(name, "a whole number that fits in 64 bits");
  if (*seed != UINT64_MAX) ++*seed;
  return true;
}

// The cores' worth of time that a container's quota allows, rounded up.
static uint64_t cores_in_quota(void) {
  FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
  if (!file) return MAX_THREADS;
  char line[64];
  uint64_t quota = 0;
  uint64_t period = 0;
  const char *rest = fgets(line, sizeof line, file) ? parse_digits(line, &quota) : NULL;
  fclose(file);
  if (!rest || *rest != ' ' || !parse_digits(rest + 1, &period) || !period) return MAX_THREADS;
  return (quota + period - 1) / period;
}

static uint32_t usable_cores(void) {
  cpu_set_t allowed;
  long cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                   : sysconf(_SC_NPROCESSORS_ONLN);
  uint64_t quota = cores_in_quota();
  if (cores > MAX_THREADS) cores = MAX_THREADS;
  if (cores > 0 && (uint64_t)cores > quota) cores = (long)quota;
  return cores > 0 ? (uint32_t)cores : 1;
}

static bool read_thread_count(const char *name, uint32_t *count) {
  const char *text = variable(name);
  uint64_t number = 0;
  if (!text) {
    number = usable_cores();
  } else if (!parse_number(text, &number) || number < 1 || number > MAX_THREADS) {
    return reject(name, "a number from 1 to 1024");
  }
  *count = (uint32_t)number;
  return true;
}

static bool read_collector_threads(const char *name, uint32_t *count) {
  _Static_assert(WGC_MAX_COLLECTOR_THREADS == 8, "the message states the limit");
  const char *text = variable(name);
  uint64_t number = 0;
  if (text && (!parse_number(text, &number) || number < 1 || number > WGC_MAX_COLLECTOR_THREADS))
    return reject(name, "a number from 1 to 8");
  *count = (uint32_t)number;
  return true;
}

bool wy_settings_read(wy_settings *settings) {
  *settings = (wy_settings){.stats_path = variable("WITHY_STATS")};
  return read_thread_count("WITHY_THREADS", &settings->thread_count) &&
         read_collector_threads("WITHY_GC_THREADS", &settings->collector_threads) &&
         read_size("WITHY_HEAP_MAX", &settings->heap_max) &&
         read_size("WITHY_GC_STRESS", &settings->stress_bytes) &&
         read_seed("WITHY_SEED", &settings->seed) &&
         read_switch("WITHY_GC_VERIFY", &settings->verify) &&
         read_switch("WITHY_POISON", &settings->poison);
}
