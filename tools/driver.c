#include "driver.h"
#include "files.h"
#include "home.h"
#include "programs.h"
#include "report.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

static const char *const code_flags[] = {
    "-std=gnu11",
    "-O2",
    "-pipe",
    "-pthread",
    "-g1", // line tables, for stack traces
    "-gdwarf-4",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-strict-aliasing",
    "-fstack-clash-protection", // no frame steps over the stack's guard
    "-fno-stack-protector",
    NULL,
};

static const char *const debug_flags[] = {
    "-O0", "-g2", "-gz=none", "-gno-column-info", "-fno-sanitize-address-use-after-scope", NULL};

static const char *const library_flags[] = {"-fPIC", "-fvisibility=hidden", NULL};

static const char *const link_flags[] = {
    "-static-libgcc",
    "-Wl,--gc-sections",
    "-Wl,--as-needed",
    NULL,
};

static const char *const default_compilers[] = {"cc", "gcc", "clang", NULL};

static void driver_add_all(Arena *arena, Words *words, const char *const *more) {
  for (; *more; more++) VEC_PUSH(arena, words, *more);
}

Words driver_words(Arena *arena, const char *const *list) {
  Words words = {0};
  driver_add_all(arena, &words, list);
  return words;
}

void driver_append(Arena *arena, Words *words, Words more) {
  VEC_EACH (i, more) VEC_PUSH(arena, words, more.items[i]);
}

// Takes one word off `*rest`. Quotes hold a word together; nothing else is special.
static const char *driver_take_word(Arena *arena, const char **rest) {
  char *word = arena_alloc(arena, strlen(*rest) + 1);
  char *end = word;
  char quote = '\0';
  for (; **rest && (quote || !isspace((unsigned char)**rest)); ++*rest) {
    if (**rest == quote) {
      quote = '\0';
    } else if (!quote && (**rest == '"' || **rest == '\'')) {
      quote = **rest;
    } else {
      *end++ = **rest;
    }
  }
  return word;
}

static Words driver_split(Arena *arena, const char *command) {
  Words words = {0};
  if (programs_find(arena, command)) {
    VEC_PUSH(arena, &words, command);
    return words;
  }
  while (*command) {
    if (isspace((unsigned char)*command)) {
      command++;
    } else {
      VEC_PUSH(arena, &words, driver_take_word(arena, &command));
    }
  }
  return words;
}

static bool driver_find_compiler(Arena *arena, Words *compiler) {
  const char *chosen = getenv("CC");
  if (chosen) *compiler = driver_split(arena, chosen);
  if (compiler->count > 0) {
    const char *name = compiler->items[0];
    compiler->items[0] = programs_find(arena, name);
    if (compiler->items[0]) return true;
    report_error("cannot find the C compiler `%s`, which CC names", name);
    report_hint("set CC to gcc or clang, or unset it");
    return false;
  }
  for (const char *const *name = default_compilers; *name; name++) {
    const char *path = programs_find(arena, *name);
    if (!path) continue;
    VEC_PUSH(arena, compiler, path);
    return true;
  }
  report_error("cannot find a C compiler: none of `cc`, `gcc` and `clang` is on the PATH");
  report_hint("install gcc or clang, or set CC to its path");
  return false;
}

static bool driver_add_archive(Arena *arena, Driver *driver, const char *path) {
  if (access(path, R_OK) != 0) {
    report_system_error("cannot read the runtime `%s`", path);
    return false;
  }
  VEC_PUSH(arena, &driver->archives, path);
  return true;
}

// Goes by names and links, which costs no process. A wrapper may be neither gcc nor clang.
static bool driver_is_called(Arena *arena, const Words *compiler, const char *family) {
  VEC_EACH (i, *compiler) {
    char target[PATH_MAX];
    const char *path = programs_find(arena, compiler->items[i]);
    if (!path || !realpath(path, target)) continue;
    if (strstr(basename(path), family) || strstr(basename(target), family)) return true;
  }
  return false;
}

// ThreadSanitizer's record of open calls has no room for the recursion that Withy promises. And
// when gcc merges two functions, a stack trace names the wrong one. Under AddressSanitizer, its
// points-to analysis takes most of a minute over one long function.
static void driver_add_family_flags(Arena *arena, Sanitizer sanitizer, Driver *driver) {
  Words *flags = &driver->flags;
  if (driver_is_called(arena, &driver->compiler, "clang")) {
    if (sanitizer != SANITIZE_THREAD) return;
    VEC_PUSH(arena, flags, "-mllvm");
    VEC_PUSH(arena, flags, "-tsan-instrument-func-entry-exit=0");
  } else if (driver_is_called(arena, &driver->compiler, "gcc")) {
    VEC_PUSH(arena, flags, "-fno-ipa-icf");
    VEC_PUSH(arena, flags, "-ffixed-r11");               // see wy_guess_cursor
    VEC_PUSH(arena, flags, "-fvect-cost-model=dynamic"); // as clang does at -O2
    if (sanitizer == SANITIZE_ADDRESS) VEC_PUSH(arena, flags, "-fno-tree-pta");
    if (sanitizer != SANITIZE_THREAD) return;
    VEC_PUSH(arena, flags, "--param=tsan-instrument-func-entry-exit=0");
  }
}

bool driver_prepare(Arena *arena, Sanitizer sanitizer, bool is_for_library, Driver *driver) {
  static const char *const variants[] = {
      [SANITIZE_NONE] = "plain", [SANITIZE_ADDRESS] = "address", [SANITIZE_THREAD] = "thread"};
  *driver = (Driver){.is_for_library = is_for_library};
  const char *home = home_find(arena);
  if (!home || !driver_find_compiler(arena, &driver->compiler)) return false;

  driver->include_folder = arena_format(arena, "%s/include", home);
  driver_add_all(arena, &driver->flags, code_flags);
  if (is_for_library) driver_add_all(arena, &driver->flags, library_flags);
  VEC_PUSH(arena, &driver->flags, arena_format(arena, "-I%s", driver->include_folder));
  if (sanitizer != SANITIZE_NONE) {
    VEC_PUSH(arena, &driver->flags, arena_format(arena, "-fsanitize=%s", variants[sanitizer]));
    VEC_PUSH(arena, &driver->flags, "-fno-omit-frame-pointer");
  }
  driver_add_family_flags(arena, sanitizer, driver);
  // Those with a sanitizer are position-independent too.
  const char *variant = is_for_library && !sanitizer ? "library" : variants[sanitizer];
  const char *runtime = arena_format(arena, "%s/libwithy_%s.a", home, variant);
  return driver_add_archive(arena, driver, runtime) &&
         driver_add_archive(arena, driver, arena_format(arena, "%s/libbacktrace.a", home));
}

// Each variable has a C block of its own, which jumps enter and leave.
void driver_choose_debug(Arena *arena, Driver *driver) {
  driver->is_debug = true;
  driver_add_all(arena, &driver->flags, debug_flags);
  if (driver_is_called(arena, &driver->compiler, "clang")) {
    VEC_PUSH(arena, &driver->flags, "-fbracket-depth=1000000");
  } else if (driver_is_called(arena, &driver->compiler, "gcc")) {
    VEC_PUSH(arena, &driver->flags, "-fstack-reuse=none");
  }
}

Words driver_runtime_options(Arena *arena, const Driver *driver) {
  Words options = {0};
  driver_append(arena, &options, driver->archives);
  driver_add_all(arena, &options, link_flags);
  if (driver->is_debug) VEC_PUSH(arena, &options, "-Wl,--wrap=main");
  return options;
}

static void driver_describe_file(Arena *arena, const char *path, DriverDetail detail, Text *out) {
  if (detail == DRIVER_BY_DATE) {
    files_describe(path, out);
    return;
  }
  Text contents = {.arena = arena};
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0 || !files_read_and_close(file, &contents)) return;
  text_format(out, "%s %jx\n", path, (uintmax_t)XXH3_64bits(contents.bytes, contents.length));
}

static void driver_describe_folder(Arena *arena, const char *folder, DriverDetail detail,
                                   Text *out) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    if (entries[i]->d_name[0] != '.')
      driver_describe_file(arena, arena_format(arena, "%s/%s", folder, entries[i]->d_name), detail,
                           out);
    free(entries[i]);
  }
  free(entries);
}

void driver_describe(Arena *arena, const Driver *driver, DriverDetail detail, Text *out) {
  VEC_EACH (i, driver->compiler) {
    text_format(out, "%s\n", driver->compiler.items[i]);
    programs_describe(arena, driver->compiler.items[i], out);
  }
  VEC_EACH (i, driver->flags) text_format(out, "%s\n", driver->flags.items[i]);
  VEC_EACH (i, driver->archives)
    driver_describe_file(arena, driver->archives.items[i], detail, out);
  driver_describe_folder(arena, driver->include_folder, detail, out);
}

// The C compiler gets no standard input: that belongs to the program.
static int driver_spawn(const Words *command, const char *log, pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  int failure =
      posix_spawn(child, command->items[0], &actions, NULL, (char *const *)command->items, environ);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

DriverResult driver_run(Arena *arena, Words command, const char *log) {
  VEC_PUSH(arena, &command, NULL);
  pid_t child = 0;
  errno = driver_spawn(&command, log, &child);
  if (errno) return DRIVER_NOT_STARTED;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return DRIVER_NOT_STARTED;
  }
  return status == 0 ? DRIVER_DONE : DRIVER_REJECTED;
}

DriverResult driver_compile(Arena *arena, const Driver *driver, Words words, const char *log) {
  Words command = {0};
  driver_append(arena, &command, driver->compiler);
  driver_append(arena, &command, driver->flags);
  driver_append(arena, &command, words);
  return driver_run(arena, command, log);
}
