// doc.c: `withy doc`.
#include "command.h"
#include "doc/pages.h"
#include "files.h"
#include "home.h"
#include "project.h"
#include "report.h"
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The output folder

// Removes the pages of an earlier run, and refuses a folder that holds someone else's files.
static bool doc_clear_folder(DIR *listing, const char *folder) {
  bool is_ours = faccessat(dirfd(listing), PAGES_SEARCH_INDEX, F_OK, 0) == 0;
  for (const struct dirent *entry; (entry = readdir(listing));) {
    if (entry->d_name[0] == '.') continue;
    if (!is_ours) {
      report_error("`%s` holds files that `withy doc` did not write", folder);
      report_hint("name a new or an empty folder with `-o`");
      return false;
    }
    if (fnmatch("@(module|type).*.html", entry->d_name, FNM_EXTMATCH) == 0) {
      unlinkat(dirfd(listing), entry->d_name, 0);
    }
  }
  return true;
}

static bool doc_prepare_folder(Arena *arena, const char *folder) {
  DIR *listing = files_make_folders(arena, folder, 0777) ? opendir(folder) : NULL;
  if (!listing) {
    report_system_error("cannot make the folder `%s`", folder);
    return false;
  }
  bool is_ready = doc_clear_folder(listing, folder);
  closedir(listing);
  return is_ready;
}

// Frees the text's arena.
static bool doc_save(const char *folder, const char *name, Text *text) {
  const char *path = arena_format(text->arena, "%s/%s", folder, name);
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool is_saved = file >= 0 && files_write_and_close(file, text->bytes, text->length);
  if (!is_saved) report_system_error("cannot write `%s`", path);
  arena_free(text->arena);
  return is_saved;
}

static bool doc_copy_asset(const char *home, const char *folder, const char *name) {
  Text text = {.arena = arena_new()};
  const char *path = arena_format(text.arena, "%s/doc/%s", home, name);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0 && files_read_and_close(file, &text)) return doc_save(folder, name, &text);
  report_system_error("cannot read `%s`", path);
  arena_free(text.arena);
  return false;
}

static bool doc_save_module(DocSite *site, const DocModule *module, const char *folder) {
  VEC_EACH (i, module->entries) {
    const DocEntry *type = module->entries.items[i];
    if (type->anchor) continue;
    Text page = {.arena = arena_new()};
    pages_type(&page, site, type);
    if (!doc_save(folder, type->page, &page)) return false;
  }
  Text page = {.arena = arena_new()};
  pages_module(&page, site, module);
  return doc_save(folder, module->page, &page);
}

// The search index comes first, since it marks the folder as ours.
static bool doc_save_site(DocSite *site, const char *home, const char *folder) {
  Text index = {.arena = arena_new()};
  pages_search_index(&index, site);
  if (!doc_save(folder, PAGES_SEARCH_INDEX, &index)) return false;
  VEC_EACH (i, site->modules) {
    const DocModule *module = site->modules.items[i];
    if (pages_shows_module(module) && !doc_save_module(site, module, folder)) return false;
  }
  Text page = {.arena = arena_new()};
  pages_home(&page, site);
  return doc_save(folder, PAGES_HOME, &page) && doc_copy_asset(home, folder, "withy.css") &&
         doc_copy_asset(home, folder, "withy.js");
}

// What is documented

static bool doc_options_suit(const Options *options, const char *project) {
  if (options->operands.count > !options->wants_std) {
    report_usage("`withy doc` takes one file, or else `--std`");
  } else if (options->output && !*options->output) {
    report_usage("`-o` needs a folder's name");
  } else if (!options->wants_std && !options->file && !project) {
    report_usage("outside a project, `withy doc` needs a file or `--std`");
  } else {
    return true;
  }
  return false;
}

static bool doc_load(DocSite *site, const Options *options, const char *home, const char *project) {
  Arena *arena = site->arena;
  site_load_std(site, arena_format(arena, "%s/std", home));
  if (options->wants_std) {
    site->title = "Withy's standard library";
  } else if (options->file) {
    site->title = basename(options->file);
    site_load_files(site, project_import_folder(arena, options->file), options->operands);
  } else {
    Paths files = {0};
    if (!project_list_files(arena, project, &files)) return false;
    site->title = project_name(arena, project);
    site_load_files(site, project, files);
  }
  report_diags(site->diags);
  return diag_error_count(site->diags) == 0;
}

Status command_doc(Arena *arena, const Options *options) {
  const char *project = project_find(arena, options->file ?: "");
  if (!doc_options_suit(options, project)) return STATUS_USAGE;
  const char *home = home_find(arena);
  DocSite site = {arena, diag_list_new(arena), .names = {.arena = arena}};
  if (!home || !doc_load(&site, options, home, project)) return STATUS_FAILURE;
  site_index(&site);
  const char *folder = options->output ?: arena_format(arena, "%sbuild/doc", project ?: "");
  if (!doc_prepare_folder(arena, folder) || !doc_save_site(&site, home, folder)) {
    return STATUS_FAILURE;
  }
  printf("%s%s" PAGES_HOME "\n", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
  return STATUS_SUCCESS;
}
