#include "check/modules.h"
#include "base/suggest.h"
#include "check/habits.h"
#include "check/inquiry/notes.h"
#include "syntax/parse.h"
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char EXTENSION[] = ".wy";

// A program's file is one module however its path is spelled. The library's have one spelling.
static const char *identity_of(Checker *checker, const char *path) {
  const char *folder = checker->input->std_folder;
  char whole[PATH_MAX];
  if (strncmp(path, folder, strlen(folder)) == 0 || !realpath(path, whole)) return path;
  return arena_format(checker->arena, "%s", whole);
}

static Module *find_module(Checker *checker, const char *path) {
  const char *identity = identity_of(checker, path);
  return table_get(&checker->modules_by_path, identity, strlen(identity));
}

static Module *new_module(Checker *checker, const char *name, const char *path, bool is_std) {
  Module *module = ARENA_NEW(checker->arena, Module);
  *module = (Module){.name = name, .is_std = is_std, .loading = PROGRESS_STARTED};
  const char *identity = identity_of(checker, path);
  table_put(checker->arena, &checker->modules_by_path, identity, strlen(identity), module);
  return module;
}

// An editor wants what can be made of a broken file, as long as the library is whole.
static void note_syntax_errors(Checker *checker, const Module *module) {
  checker->has_syntax_errors = true;
  checker->has_given_up |= !checker->inquiry || module->is_std;
}

// Null if the file is not text.
static const AstModule *parse_file(Checker *checker, const Module *module, const char *path,
                                   Span asked_at) {
  const ParsedLibrary *parsed = checker->input->parsed;
  const AstModule *tree = parsed && module->is_std ? parsed_library_find(parsed, path) : NULL;
  if (tree) return tree;
  Source *source = notes_load_file(checker, module, path, asked_at);
  if (!source) return NULL;
  source->is_std = module->is_std;
  return parse_module(checker->arena, checker->diags, &checker->names, source);
}

static void read_file(Checker *checker, Module *module, const char *path, Span asked_at) {
  const AstModule *tree = parse_file(checker, module, path, asked_at);
  if (!tree || tree->has_errors) note_syntax_errors(checker, module);
  if (!tree) return;
  VEC_PUSH(checker->arena, &checker->program->sources, tree->source);
  if (module == checker->main) checker->program->main_source = tree->source;
  notes_add_tree(checker, module, tree);
  VEC_EACH (i, tree->items) VEC_PUSH(checker->arena, &module->items, tree->items.items[i]);
  if (checker->input->reads_examples && !module->is_std && !tree->has_errors)
    module->examples = examples_parse(checker->arena, checker->diags, &checker->names, tree);
}

static size_t stem_length(const char *file_name) {
  size_t length = strlen(file_name);
  size_t extension_length = strlen(EXTENSION);
  bool has_extension =
      length > extension_length && strcmp(file_name + length - extension_length, EXTENSION) == 0;
  return has_extension ? length - extension_length : length;
}

static int is_source_file(const struct dirent *entry) {
  return entry->d_name[0] != '.' && stem_length(entry->d_name) < strlen(entry->d_name);
}

// Makes one module of the files in `folder`. False if it cannot be listed.
static bool read_folder(Checker *checker, Module *module, const char *folder, Span asked_at) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, is_source_file, alphasort);
  if (count < 0) return false;
  for (int i = 0; i < count; i++) {
    read_file(checker, module, arena_format(checker->arena, "%s/%s", folder, entries[i]->d_name),
              asked_at);
    free(entries[i]);
  }
  free((void *)entries);
  return true;
}

static bool names_std(const AstPath *path) {
  return path->count > 1 && strcmp(path->items[0].text, "std") == 0;
}

static const char *join_names(Checker *checker, const AstPath *path, uint32_t from, uint32_t to,
                              const char *separator) {
  Text text = {.arena = checker->arena};
  for (uint32_t i = from; i < to; i++) {
    text_format(&text, "%s%s", i > from ? separator : "", path->items[i].text);
  }
  return text_string(&text);
}

// The file that the first `count` names of `path` stand for. In the library it may be a folder.
static const char *file_of(Checker *checker, const AstPath *path, uint32_t count) {
  if (names_std(path)) {
    const char *name = join_names(checker, path, 1, count, "/");
    const char *folder = arena_format(checker->arena, "%s/%s", checker->input->std_folder, name);
    if (count == 2 && strcmp(name, "prelude") != 0 && access(folder, F_OK) == 0) return folder;
    return arena_format(checker->arena, "%s%s", folder, EXTENSION);
  }
  return arena_format(checker->arena, "%s%s%s", checker->input->import_folder,
                      join_names(checker, path, 0, count, "/"), EXTENSION);
}

static Span span_of(const AstPath *path) {
  return span_join(path->items[0].span, VEC_LAST(*path).span);
}

static bool is_in_std(Checker *checker, const char *name) {
  AstName names[] = {{.text = "std"}, {.text = name}};
  return access(file_of(checker, &(AstPath){.items = names, .count = 2}, 2), F_OK) == 0;
}

bool modules_hint_import(Checker *checker, const char *name, Diag *diag) {
  if (!suggest_is_worthwhile(checker->diags) || !is_in_std(checker, name)) return false;
  diag_hint(diag, "add `import std.%s`", name);
  return true;
}

// Offers the nearest name in the folder where the module would be.
static void hint_at_neighbour(Checker *checker, const AstPath *path, Diag *diag) {
  if (!suggest_is_worthwhile(checker->diags)) return;
  const char *file = file_of(checker, path, path->count);
  const char *slash = strrchr(file, '/');
  DIR *folder =
      opendir(slash ? arena_format(checker->arena, "%.*s/", (int)(slash - file), file) : ".");
  if (!folder) return;
  Suggestion suggestion = suggest_start(VEC_LAST(*path).text);
  for (const struct dirent *entry; (entry = readdir(folder));) {
    const char *stem =
        arena_format(checker->arena, "%.*s", (int)stem_length(entry->d_name), entry->d_name);
    if (names_std(path) ? is_in_std(checker, stem) : is_source_file(entry))
      suggest_consider(&suggestion, stem);
  }
  closedir(folder);
  if (!suggestion.best) return;
  diag_hint(diag, "did you mean `%s%s%s`?", join_names(checker, path, 0, path->count - 1, "."),
            path->count > 1 ? "." : "", suggestion.best);
}

static void report_missing(Checker *checker, const AstPath *path) {
  const char *name = join_names(checker, path, 0, path->count, ".");
  Diag *diag =
      diag_error(checker->diags, DIAG_UNKNOWN_MODULE, span_of(path), "there is no module `%s`%s",
                 name, names_std(path) ? " in the standard library" : "");
  if (path->count > 1 && access(file_of(checker, path, path->count - 1), F_OK) == 0) {
    diag_hint(diag, "to import one name from a module, write `import %s.{%s}`",
              join_names(checker, path, 0, path->count - 1, "."), VEC_LAST(*path).text);
    return;
  }
  const char *advice = habits_advise_on_module(VEC_LAST(*path).text);
  if (path->count == 1 && is_in_std(checker, name)) {
    diag_hint(diag, "the standard library has one: `import std.%s`", name);
  } else if (advice) {
    diag_hint(diag, "%s", advice);
  } else {
    hint_at_neighbour(checker, path, diag);
  }
  if (!names_std(path))
    diag_hint(diag, "it would be the file %s", file_of(checker, path, path->count));
}

static void report_cycle(Checker *checker, const Module *importer, const Module *imported,
                         Span span) {
  const char *chain = arena_format(checker->arena, "`%s`", imported->name);
  for (const Module *link = importer; link && link != imported; link = link->importer) {
    chain = arena_format(checker->arena, "`%s`, which imports %s", link->name, chain);
  }
  Diag *diag = diag_error(checker->diags, DIAG_IMPORT_CYCLE, span, "import cycle: `%s` imports %s",
                          imported->name, chain);
  diag_hint(diag, "move what these modules share into one that imports none of them");
}

static void load_imports(Checker *checker, Module *module, uint32_t depth);

static Module *load_import(Checker *checker, Module *importer, const AstPath *path,
                           uint32_t depth) {
  const char *file = file_of(checker, path, path->count);
  Module *module = find_module(checker, file);
  if (module) {
    if (module->loading == PROGRESS_STARTED) report_cycle(checker, importer, module, span_of(path));
    return module;
  }
  bool is_part_of_folder = names_std(path) && path->count > 2;
  if (is_part_of_folder || !notes_file_exists(checker, file)) {
    report_missing(checker, path);
    return NULL;
  }
  if (depth >= CHECKER_MAX_DEPENDENCIES) {
    diag_error(checker->diags, DIAG_LIMIT, span_of(path), "imports are nested more than %d deep",
               CHECKER_MAX_DEPENDENCIES);
    return NULL;
  }
  module =
      new_module(checker, join_names(checker, path, 0, path->count, "."), file, names_std(path));
  module->importer = importer;
  if (!module->is_std || !read_folder(checker, module, file, span_of(path)))
    read_file(checker, module, file, span_of(path));
  load_imports(checker, module, depth + 1);
  return module;
}

static void load_imports(Checker *checker, Module *module, uint32_t depth) {
  VEC_EACH (i, module->items) {
    const AstItem *item = module->items.items[i];
    if (item->kind != AST_ITEM_IMPORT || checker->has_given_up) continue;
    Module *imported = load_import(checker, module, &item->import.path, depth);
    VEC_PUSH(checker->arena, &module->imports, (Import){item, imported});
  }
  module->loading = PROGRESS_DONE;
  VEC_PUSH(checker->arena, &checker->modules, module);
}

static bool load_prelude(Checker *checker) {
  const char *folder = arena_format(checker->arena, "%s/prelude", checker->input->std_folder);
  checker->prelude = new_module(checker, "prelude", folder, true);
  if (!read_folder(checker, checker->prelude, folder, (Span){0})) {
    diag_error(checker->diags, DIAG_BROKEN_INSTALLATION, (Span){0},
               "cannot find the standard library in %s", checker->input->std_folder);
    return false;
  }
  load_imports(checker, checker->prelude, 0);
  return true;
}

// As an import would name it. Where the path does not show that, the file's own name serves.
static const char *name_of_file(Checker *checker, const char *path) {
  const char *folder = checker->input->import_folder;
  bool starts_there = strncmp(path, folder, strlen(folder)) == 0;
  const char *rest = starts_there ? path + strlen(folder) : basename(path);
  char *name = arena_format(checker->arena, "%.*s", (int)stem_length(rest), rest);
  for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/')) *slash = '.';
  return name;
}

static void load_input(Checker *checker, const char *path, bool is_main) {
  if (!is_main && find_module(checker, path)) return;
  Module *module = new_module(checker, name_of_file(checker, path), path, false);
  if (is_main) checker->main = module;
  read_file(checker, module, path, (Span){0});
  load_imports(checker, module, 0);
}

// They come after all else, so one may import its host, or a module that imports its host.
static void load_examples(Checker *checker, Module *host) {
  VEC_EACH (i, host->examples) {
    const AstModule *tree = host->examples.items[i];
    Module *example = ARENA_NEW(checker->arena, Module);
    *example = (Module){.name = host->name, .host = host, .items = tree->items};
    if (tree->has_errors) note_syntax_errors(checker, example);
    load_imports(checker, example, 0);
  }
}

bool modules_load(Checker *checker) {
  const CheckInput *input = checker->input;
  if (!load_prelude(checker)) return false;
  if (input->main_path) load_input(checker, input->main_path, true);
  VEC_EACH (i, input->other_paths) load_input(checker, input->other_paths.items[i], false);
  VEC_EACH (i, checker->modules) load_examples(checker, checker->modules.items[i]);
  return !checker->has_given_up;
}
