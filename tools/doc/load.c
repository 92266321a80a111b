// Finds and parses the modules.
#include "site.h"
#include "syntax/parse.h"
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static const char extension[] = ".wy";
// In a module that is a folder, the file whose opening comment describes it.
static const char about_file[] = "about.wy";

static size_t stem_length(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && strcmp(dot, extension) == 0 ? (size_t)(dot - path) : strlen(path);
}

static uint32_t line_of(Span span) { return source_position(span.source, span.start).line; }

// The comment that opens a file, unless it sits directly on a declaration.
static const char *opening_comment(Arena *arena, const AstModule *tree) {
  const AstItem *first = tree->items.count > 0 ? tree->items.items[0] : NULL;
  Text doc = {.arena = arena};
  uint32_t last_line = 0;
  VEC_EACH (i, tree->comments) {
    AstComment comment = tree->comments.items[i];
    const char *text = tree->source->text + comment.span.start;
    if (text[0] == '#') continue;
    if (comment.is_doc || (first && comment.span.start > first->span.start)) break;
    if (last_line > 0 && line_of(comment.span) > last_line + 1) break;
    last_line = line_of(comment.span);
    text += strlen("//") + (text[2] == ' ');
    text_append(&doc, text, (size_t)(tree->source->text + comment.span.end - text));
    text_add(&doc, "\n");
  }
  bool is_about_item =
      first && first->kind != AST_ITEM_IMPORT && line_of(first->span) == last_line + 1;
  return last_line == 0 || is_about_item ? NULL : text_string(&doc);
}

static DocModule *add_module(DocSite *site, const char *name, bool is_std) {
  DocModule *module = ARENA_NEW(site->arena, DocModule);
  *module = (DocModule){name, arena_format(site->arena, "module.%s.html", name), .is_std = is_std};
  VEC_PUSH(site->arena, &site->modules, module);
  table_put(site->arena, &site->modules_by_name, name, strlen(name), module);
  return module;
}

// Gives the file's opening comment.
static const char *read_file(DocSite *site, DocModule *module, const char *path, Span asked_at) {
  const Source *source = source_load(site->arena, site->diags, path, asked_at);
  if (!source) return NULL;
  const AstModule *tree = parse_module(site->arena, site->diags, &site->names, source);
  VEC_EACH (i, tree->items) VEC_PUSH(site->arena, &module->items, tree->items.items[i]);
  return opening_comment(site->arena, tree);
}

// False if it is no folder. The names are sorted, and none is hidden.
static bool list_folder(Arena *arena, const char *folder, Paths *names) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (name[0] != '.') VEC_PUSH(arena, names, arena_format(arena, "%s", name));
    free(entries[i]);
  }
  free((void *)entries);
  return count >= 0;
}

static void load_std_module(DocSite *site, const char *std_folder, const char *file) {
  Arena *arena = site->arena;
  const char *path = arena_format(arena, "%s/%s", std_folder, file);
  const char *name = arena_format(arena, "std.%.*s", (int)stem_length(file), file);
  Paths parts = {0};
  bool is_folder = list_folder(arena, path, &parts);
  if (!is_folder && !file[stem_length(file)]) return;
  bool is_prelude = strcmp(file, "prelude") == 0;
  DocModule *module = add_module(site, name, true);
  if (is_prelude) site->prelude = module;
  if (!is_folder) module->doc = read_file(site, module, path, (Span){0});
  VEC_EACH (i, parts) {
    const char *part = parts.items[i];
    if (!part[stem_length(part)]) continue;
    const char *doc = read_file(site, module, arena_format(arena, "%s/%s", path, part), (Span){0});
    if (strcmp(part, about_file) == 0) module->doc = doc;
  }
}

void site_load_std(DocSite *site, const char *std_folder) {
  Paths files = {0};
  list_folder(site->arena, std_folder, &files);
  VEC_EACH (i, files) load_std_module(site, std_folder, files.items[i]);
  if (site->prelude) return;
  diag_error(site->diags, DIAG_BROKEN_INSTALLATION, (Span){0},
             "cannot find the standard library in %s", std_folder);
}

static const char *join_path(Arena *arena, AstPath path, const char *separator) {
  Text text = {.arena = arena};
  VEC_EACH (i, path) text_format(&text, "%s%s", i > 0 ? separator : "", path.items[i].text);
  return text_string(&text);
}

DocModule *site_imported_module(DocSite *site, const AstImport *import) {
  const char *name = join_path(site->arena, import->path, ".");
  return table_get(&site->modules_by_name, name, strlen(name));
}

static const char *name_of_file(Arena *arena, const char *root, const char *path) {
  path = strncmp(path, root, strlen(root)) == 0 ? path + strlen(root) : basename(path);
  char *name = arena_format(arena, "%.*s", (int)stem_length(path), path);
  for (char *slash = strchr(name, '/'); slash; slash = strchr(slash, '/')) *slash = '.';
  return name;
}

static void load_file(DocSite *site, const char *root, const char *path, Span asked_at) {
  const char *name = name_of_file(site->arena, root, path);
  if (table_get(&site->modules_by_name, name, strlen(name))) {
    diag_error(site->diags, DIAG_DEFINED_TWICE, asked_at,
               "`%s` would be a second module called `%s`", path, name);
    return;
  }
  DocModule *module = add_module(site, name, false);
  module->doc = read_file(site, module, path, asked_at);
}

static void load_import(DocSite *site, const char *root, const AstItem *item) {
  AstPath path = item->import.path;
  if (path.count > 1 && strcmp(path.items[0].text, "std") == 0) {
    diag_error(site->diags, DIAG_UNKNOWN_MODULE, item->span,
               "there is no module `%s` in the standard library",
               join_path(site->arena, path, "."));
    return;
  }
  const char *stem = join_path(site->arena, path, "/");
  load_file(site, root, arena_format(site->arena, "%s%s%s", root, stem, extension), item->span);
}

void site_load_files(DocSite *site, const char *root, Paths files) {
  uint32_t first = site->modules.count;
  VEC_EACH (i, files) load_file(site, root, files.items[i], (Span){0});
  for (uint32_t index = first; index < site->modules.count; index++) {
    AstItemVec items = site->modules.items[index]->items;
    VEC_EACH (i, items) {
      const AstItem *item = items.items[i];
      if (item->kind == AST_ITEM_IMPORT && !site_imported_module(site, &item->import)) {
        load_import(site, root, item);
      }
    }
  }
}
