// pages.h: the files of a site. They all lie in one folder, and need no server.
#ifndef WITHY_TOOLS_DOC_PAGES_H
#define WITHY_TOOLS_DOC_PAGES_H
#include "site.h"

#define PAGES_HOME "index.html"
// A script, since a page that is opened from a file may not fetch data.
#define PAGES_SEARCH_INDEX "withy-index.js"

void pages_home(Text *out, DocSite *site);
void pages_module(Text *out, DocSite *site, const DocModule *module);
void pages_type(Text *out, DocSite *site, const DocEntry *type);
void pages_search_index(Text *out, const DocSite *site);

// The modules of the library that have nothing public are its own.
static inline bool pages_shows_module(const DocModule *module) {
  return !module->is_std || module->entries.count > 0;
}

#endif
