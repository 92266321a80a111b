// html.h: pieces of a page. All text that is passed in is escaped.
#ifndef WITHY_TOOLS_DOC_HTML_H
#define WITHY_TOOLS_DOC_HTML_H
#include "site.h"

// Fit for an element's contents, and for an attribute in double quotes.
void html_bytes(Text *out, const char *bytes, size_t length);
void html_text(Text *out, const char *text);
// `anchor` is optional. The result needs no escaping.
const char *html_address(Arena *arena, const char *page, const char *anchor);
void html_link(Text *out, const char *page, const char *anchor, const char *text);

// Code (code.c), coloured, with links to the types in it.
void html_code(Text *out, DocSite *site, DocScope scope, const char *code);
// All of a declaration but its body. It is that of `scope.item`, or else of `scope.block`.
void html_signature(Text *out, DocSite *site, DocScope scope);

// Doc comments (markdown.c). A null comment gives nothing.
void html_comment(Text *out, DocSite *site, DocScope scope, const char *comment);
// Only the first paragraph.
void html_summary(Text *out, DocSite *site, DocScope scope, const char *comment);
// The same as plain text, which is not escaped.
const char *html_plain_summary(Arena *arena, const char *comment);

#endif
