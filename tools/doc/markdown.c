// Doc comments, which are CommonMark. HTML in one is shown as the text that it is.
#include "html.h"
#include <cmark.h>
#include <stdlib.h>
#include <string.h>

// A comment's headings rank below the page's own.
enum { PAGE_HEADING_LEVELS = 2, DEEPEST_HEADING = 6 };

typedef VEC(cmark_node *) Nodes;

// Gathered first, since the tree may not change while it is walked.
static Nodes nodes_below(Arena *arena, cmark_node *root) {
  Nodes nodes = {0};
  cmark_iter *walk = cmark_iter_new(root);
  for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) VEC_PUSH(arena, &nodes, cmark_iter_get_node(walk));
  }
  cmark_iter_free(walk);
  return nodes;
}

static void replace_with_html(cmark_node *node, cmark_node_type type, const Text *html) {
  cmark_node *custom = cmark_node_new(type);
  cmark_node_set_on_enter(custom, text_string(html));
  cmark_node_replace(node, custom);
  cmark_node_free(node);
}

static bool is_parameter(const AstItem *item, const char *name) {
  if (!item || item->kind != AST_ITEM_FUNCTION) return false;
  VEC_EACH (i, item->function.parameters) {
    if (strcmp(item->function.parameters.items[i].name.text, name) == 0) return true;
  }
  return false;
}

// What `name`, `Type.member` or `module.name` in backquotes refers to.
static const DocEntry *find_mention(Arena *arena, DocSite *site, DocScope scope, const char *text) {
  const char *dot = strchr(text, '.');
  if (dot)
    return site_find_in(site, scope, arena_format(arena, "%.*s", (int)(dot - text), text), dot + 1);
  if (is_parameter(scope.item, text)) return NULL;
  const DocEntry *outer = site_find(site, scope, text);
  if (outer && !outer->anchor) return outer;
  return (scope.type ? site_find_member(scope.type, text) : NULL) ?: outer;
}

static void link_mention(Arena *arena, DocSite *site, DocScope scope, cmark_node *code) {
  const DocEntry *entry = find_mention(arena, site, scope, cmark_node_get_literal(code));
  if (!entry || !entry->is_shown || (scope.item && entry->scope.item == scope.item)) return;
  if (cmark_node_get_type(cmark_node_parent(code)) != CMARK_NODE_PARAGRAPH) return;
  cmark_node *link = cmark_node_new(CMARK_NODE_LINK);
  cmark_node_set_url(link, html_address(arena, entry->page, entry->anchor));
  cmark_node_replace(code, link);
  cmark_node_append_child(link, code);
}

static void colour_example(Arena *arena, DocSite *site, DocScope scope, cmark_node *block) {
  const char *language = cmark_node_get_fence_info(block);
  if (*language && strcmp(language, "withy") != 0) return;
  Text html = {.arena = arena};
  text_add(&html, "<pre><code>");
  html_code(&html, site, scope, cmark_node_get_literal(block));
  text_add(&html, "</code></pre>");
  replace_with_html(block, CMARK_NODE_CUSTOM_BLOCK, &html);
}

static void show_as_text(cmark_node *node, bool is_block) {
  cmark_node *text = cmark_node_new(CMARK_NODE_TEXT);
  cmark_node_set_literal(text, cmark_node_get_literal(node));
  cmark_node *replacement = is_block ? cmark_node_new(CMARK_NODE_PARAGRAPH) : text;
  if (is_block) cmark_node_append_child(replacement, text);
  cmark_node_replace(node, replacement);
  cmark_node_free(node);
}

static cmark_node *parse_comment(Arena *arena, const char *comment) {
  cmark_node *document = cmark_parse_document(comment, strlen(comment), CMARK_OPT_DEFAULT);
  Nodes nodes = nodes_below(arena, document);
  VEC_EACH (i, nodes) {
    cmark_node_type type = cmark_node_get_type(nodes.items[i]);
    if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE) {
      show_as_text(nodes.items[i], type == CMARK_NODE_HTML_BLOCK);
    }
  }
  return document;
}

// By default cmark empties the address of a link that could run a script.
static void render(Text *out, DocSite *site, DocScope scope, cmark_node *root) {
  Nodes nodes = nodes_below(out->arena, root);
  VEC_EACH (i, nodes) {
    cmark_node *node = nodes.items[i];
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_CODE) link_mention(out->arena, site, scope, node);
    if (type == CMARK_NODE_CODE_BLOCK) colour_example(out->arena, site, scope, node);
    if (type != CMARK_NODE_HEADING) continue;
    int level = cmark_node_get_heading_level(node) + PAGE_HEADING_LEVELS;
    cmark_node_set_heading_level(node, level < DEEPEST_HEADING ? level : DEEPEST_HEADING);
  }
  char *html = cmark_render_html(root, CMARK_OPT_DEFAULT);
  text_add(out, html);
  free(html);
}

static cmark_node *first_paragraph(cmark_node *document) {
  cmark_node *node = cmark_node_first_child(document);
  while (node && cmark_node_get_type(node) != CMARK_NODE_PARAGRAPH) node = cmark_node_next(node);
  return node;
}

void html_comment(Text *out, DocSite *site, DocScope scope, const char *comment) {
  if (!comment) return;
  cmark_node *document = parse_comment(out->arena, comment);
  text_add(out, "<div class=\"doc\">");
  render(out, site, scope, document);
  text_add(out, "</div>\n");
  cmark_node_free(document);
}

void html_summary(Text *out, DocSite *site, DocScope scope, const char *comment) {
  cmark_node *document = parse_comment(out->arena, comment ?: "");
  cmark_node *paragraph = first_paragraph(document);
  if (paragraph) render(out, site, scope, paragraph);
  cmark_node_free(document);
}

const char *html_plain_summary(Arena *arena, const char *comment) {
  cmark_node *document = parse_comment(arena, comment ?: "");
  cmark_node *paragraph = first_paragraph(document);
  Nodes nodes = paragraph ? nodes_below(arena, paragraph) : (Nodes){0};
  Text text = {.arena = arena};
  VEC_EACH (i, nodes) {
    cmark_node_type type = cmark_node_get_type(nodes.items[i]);
    bool is_break = type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK;
    text_add(&text, is_break ? " " : cmark_node_get_literal(nodes.items[i]) ?: "");
  }
  cmark_node_free(document);
  return text_string(&text);
}
