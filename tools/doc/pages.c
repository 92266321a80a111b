#include "pages.h"
#include "html.h"
#include <string.h>

typedef struct {
  DocSite *site;
  Text body, contents;
  const char *waiting_section; // its heading is written with its first entry
  uint32_t section_count;
} Page;

// The frame

static Page open_page(Arena *arena, DocSite *site, const char *keyword, const char *name) {
  Page page = {site, .body = {.arena = arena}, .contents = {.arena = arena}};
  text_add(&page.body, "<h1>");
  if (keyword) text_format(&page.body, "<span class=\"kind\">%s</span> ", keyword);
  html_text(&page.body, name);
  text_add(&page.body, "</h1>\n");
  return page;
}

static void write_head(Text *out, const DocSite *site, const char *title) {
  text_add(out,
           "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
  if (title) {
    html_text(out, title);
    text_add(out, " · ");
  }
  html_text(out, site->title);
  text_add(out, "</title>\n<link rel=\"stylesheet\" href=\"withy.css\">\n"
                "<script defer src=\"" PAGES_SEARCH_INDEX "\"></script>\n"
                "<script defer src=\"withy.js\"></script>\n</head>\n");
}

// `title` and `module` are optional.
static void close_page(Text *out, const Page *page, const char *title, const DocModule *module) {
  write_head(out, page->site, title);
  text_add(out, "<body>\n<header>\n<nav aria-label=\"Path\">");
  html_link(out, PAGES_HOME, NULL, page->site->title);
  if (module) html_link(out, module->page, NULL, module->name);
  text_add(out, "</nav>\n<input id=\"withy-search\" type=\"search\" placeholder=\"Search\" "
                "aria-label=\"Search\" autocomplete=\"off\" autocapitalize=\"off\" "
                "spellcheck=\"false\">\n</header>\n<div class=\"columns\">\n<aside>");
  if (page->contents.length > 0) {
    text_format(out, "<details open><summary>Contents</summary>\n%s</details>",
                text_string(&page->contents));
  }
  text_format(out,
              "</aside>\n<main>\n%s</main>\n"
              "<section id=\"withy-results\" aria-live=\"polite\" hidden></section>\n"
              "</div>\n</body>\n</html>\n",
              text_string(&page->body));
}

// A name has no `-`, so these anchors are no entry's.
static void start_section(Page *page) {
  if (!page->waiting_section) return;
  uint32_t number = ++page->section_count;
  text_format(&page->body, "<h2 id=\"section-%u\">%s</h2>\n", number, page->waiting_section);
  text_format(&page->contents, "<a class=\"section\" href=\"#section-%u\">%s</a>\n", number,
              page->waiting_section);
  page->waiting_section = NULL;
}

// Entries

static void write_signature(Page *page, DocScope scope) {
  text_add(&page->body, "<pre class=\"signature\"><code>");
  html_signature(&page->body, page->site, scope);
  text_add(&page->body, "</code></pre>\n");
}

static void write_entry(Page *page, const DocEntry *entry) {
  start_section(page);
  html_link(&page->contents, "", entry->anchor, entry->name);
  text_add(&page->body, "<article id=\"");
  html_text(&page->body, entry->anchor);
  text_add(&page->body, "\">\n");
  write_signature(page, entry->scope);
  html_comment(&page->body, page->site, entry->scope, entry->doc);
  text_add(&page->body, "</article>\n");
}

static void write_row(Page *page, const char *target, const char *name, DocScope scope,
                      const char *doc) {
  start_section(page);
  html_link(&page->contents, target, NULL, name);
  text_add(&page->body, "<div class=\"row\">");
  html_link(&page->body, target, NULL, name);
  html_summary(&page->body, page->site, scope, doc);
  text_add(&page->body, "</div>\n");
}

// The home page

static void list_modules(Page *page, bool is_std) {
  VEC_EACH (i, page->site->modules) {
    const DocModule *module = page->site->modules.items[i];
    if (module->is_std != is_std || !pages_shows_module(module)) continue;
    write_row(page, module->page, module->name, (DocScope){.module = module}, module->doc);
  }
}

void pages_home(Text *out, DocSite *site) {
  Page page = open_page(out->arena, site, NULL, site->title);
  page.waiting_section = "Modules";
  list_modules(&page, false);
  if (page.section_count > 0) page.waiting_section = "Standard library";
  list_modules(&page, true);
  close_page(out, &page, NULL, NULL);
}

// A module

typedef struct {
  const char *title;
  const char *keywords[2];
} Section;

static bool belongs_in(const Section *section, const DocEntry *entry) {
  const char *keyword = site_keyword(entry->scope.item);
  bool has_page = !entry->anchor;
  // A built-in type has no declaration, and is listed with the structs.
  if (has_page && !entry->scope.item) keyword = "struct";
  return entry->is_shown && (strcmp(keyword, section->keywords[0]) == 0 ||
                             (section->keywords[1] && strcmp(keyword, section->keywords[1]) == 0));
}

void pages_module(Text *out, DocSite *site, const DocModule *module) {
  static const Section sections[] = {
      {"Types", {"struct", "enum"}}, {"Classes", {"class"}},
      {"Actors", {"actor"}},         {"Traits", {"trait", "actor trait"}},
      {"Aliases", {"type"}},         {"Constants", {"const"}},
      {"Functions", {"fn"}},         {"Lemmas", {"lemma"}},
  };
  Page page = open_page(out->arena, site, "module", module->name);
  html_comment(&page.body, site, (DocScope){.module = module}, module->doc);
  for (size_t index = 0; index < sizeof sections / sizeof *sections; index++) {
    page.waiting_section = sections[index].title;
    VEC_EACH (i, module->entries) {
      const DocEntry *entry = module->entries.items[i];
      if (!belongs_in(&sections[index], entry)) continue;
      if (entry->anchor) {
        write_entry(&page, entry);
      } else {
        write_row(&page, entry->page, entry->name, entry->scope, entry->doc);
      }
    }
  }
  if (module->entries.count == 0)
    text_add(&page.body, "<p>Nothing here is <code>pub</code>.</p>\n");
  close_page(out, &page, module->name, module);
}

// A type

static void write_own_members(Page *page, const DocBlock *block) {
  static const Section sections[] = {
      {"Variants", {"variant"}}, {"Fields", {"field"}}, {"Constants", {"const"}},
      {"Behaviours", {"be"}},    {"Methods", {"fn"}},   {"Lemmas", {"lemma"}},
  };
  for (size_t index = 0; index < sizeof sections / sizeof *sections; index++) {
    page->waiting_section = sections[index].title;
    VEC_EACH (i, block->members) {
      const DocEntry *member = block->members.items[i];
      if (belongs_in(&sections[index], member)) write_entry(page, member);
    }
  }
}

static bool adds_something(const DocSite *site, const DocBlock *block) {
  VEC_EACH (i, block->members) {
    if (block->members.items[i]->is_shown) return true;
  }
  VEC_EACH (i, block->scope.block->decl.traits) {
    const AstType *named = block->scope.block->decl.traits.items[i];
    const DocEntry *trait = site_find_type(site, block->scope, named);
    if (trait && trait->is_shown) return true;
  }
  return false;
}

static void write_extension(Page *page, const DocEntry *type, const DocBlock *block) {
  const DocModule *module = block->scope.module;
  start_section(page);
  text_add(&page->body, "<section class=\"extension\">\n");
  if (module != type->scope.module && pages_shows_module(module)) {
    text_add(&page->body, "<p class=\"origin\">from ");
    html_link(&page->body, module->page, NULL, module->name);
    text_add(&page->body, "</p>\n");
  }
  write_signature(page, block->scope);
  html_comment(&page->body, page->site, block->scope, block->scope.block->doc);
  VEC_EACH (i, block->members) {
    if (block->members.items[i]->is_shown) write_entry(page, block->members.items[i]);
  }
  text_add(&page->body, "</section>\n");
}

// The members that the type gets from a trait, and does not write itself.
static void write_inherited(Page *page, const DocEntry *type, const DocEntry *trait) {
  start_section(page);
  text_add(&page->body, "<div class=\"row\">");
  html_link(&page->body, trait->page, NULL, trait->name);
  text_add(&page->body, "<p class=\"names\">");
  VEC_EACH (index, trait->blocks) {
    DocEntries members = trait->blocks.items[index].members;
    VEC_EACH (i, members) {
      const DocEntry *member = members.items[i];
      if (!member->is_shown || site_find_member(type, member->name) != member) continue;
      html_link(&page->body, member->page, member->anchor, member->name);
      text_add(&page->body, " ");
    }
  }
  text_add(&page->body, "</p></div>\n");
}

static void write_implementors(Page *page, const DocEntry *trait) {
  if (trait->implementors.count == 0) return;
  page->waiting_section = "Implemented by";
  start_section(page);
  text_add(&page->body, "<p class=\"names\">");
  VEC_EACH (i, trait->implementors) {
    const DocEntry *type = trait->implementors.items[i];
    html_link(&page->body, type->page, NULL, type->name);
    text_add(&page->body, " ");
  }
  text_add(&page->body, "</p>\n");
}

void pages_type(Text *out, DocSite *site, const DocEntry *type) {
  bool is_declared = type->scope.item;
  Page page = open_page(out->arena, site, site_keyword(type->scope.item), type->name);
  if (is_declared) write_signature(&page, type->scope);
  html_comment(&page.body, site, type->scope, type->doc);
  if (is_declared) write_own_members(&page, &type->blocks.items[0]);
  page.waiting_section = is_declared ? "Extensions" : "Methods";
  for (uint32_t i = is_declared; i < type->blocks.count; i++) {
    const DocBlock *block = &type->blocks.items[i];
    if (adds_something(site, block)) write_extension(&page, type, block);
  }
  page.waiting_section = "From traits";
  VEC_EACH (i, type->traits) {
    if (type->traits.items[i]->is_shown) write_inherited(&page, type, type->traits.items[i]);
  }
  write_implementors(&page, type);
  close_page(out, &page, type->name, type->scope.module);
}
