// The list of names that assets/withy.js searches.
#include "html.h"
#include "pages.h"
#include <jansson.h>
#include <stdlib.h>

// A file's name need not be UTF-8, and JSON must. Such a row is left out.
static void add_row(Text *out, const char *name, const char *keyword, const DocModule *module,
                    const char *address, const char *doc) {
  json_t *row = json_pack("[ssssbs]", name, keyword, module->name, address, module->is_std,
                          html_plain_summary(out->arena, doc));
  char *text = json_dumps(row, JSON_COMPACT | JSON_ENSURE_ASCII);
  if (text) text_format(out, "%s,\n", text);
  free(text);
  json_decref(row);
}

static void add_entry(Text *out, const char *name, const DocEntry *entry) {
  add_row(out, name, site_keyword(entry->scope.item), entry->scope.module,
          html_address(out->arena, entry->page, entry->anchor), entry->doc);
}

static void add_members(Text *out, const DocEntry *type) {
  VEC_EACH (index, type->blocks) {
    DocEntries members = type->blocks.items[index].members;
    VEC_EACH (i, members) {
      const DocEntry *member = members.items[i];
      // What only repeats a trait's method is found under the trait.
      if (!member->is_shown || member->doc != member->scope.item->doc) continue;
      add_entry(out, arena_format(out->arena, "%s.%s", type->name, member->name), member);
    }
  }
}

void pages_search_index(Text *out, const DocSite *site) {
  text_add(out, "const WITHY_INDEX = [\n");
  VEC_EACH (index, site->modules) {
    const DocModule *module = site->modules.items[index];
    if (!pages_shows_module(module)) continue;
    add_row(out, module->name, "module", module, html_address(out->arena, module->page, NULL),
            module->doc);
    VEC_EACH (i, module->entries) {
      add_entry(out, module->entries.items[i]->name, module->entries.items[i]);
      add_members(out, module->entries.items[i]);
    }
  }
  text_add(out, "];\n");
}
