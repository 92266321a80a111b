#include "syntax/examples.h"
#include <string.h>

enum { SHORTEST_FENCE = 3 };

typedef struct {
  char mark;
  size_t length; // 0 if the line is no fence
  const char *label;
  size_t label_length;
} Fence;

static Fence read_fence(AstComment line) {
  const char *text = line.span.source->text + line.span.start + strlen("///");
  text += strspn(text, " \t");
  size_t length = strspn(text, *text == '~' ? "~" : "`");
  const char *label = text + length + strspn(text + length, " \t");
  size_t label_length = strcspn(label, "\n");
  while (label_length > 0 && strchr(" \t", label[label_length - 1])) label_length--;
  bool is_inline_code = memchr(label, '`', label_length);
  if (length < SHORTEST_FENCE || is_inline_code) return (Fence){0};
  return (Fence){*text, length, label, label_length};
}

static bool has_label(Fence fence, const char *label) {
  return fence.label_length == strlen(label) && memcmp(fence.label, label, strlen(label)) == 0;
}

static bool closes(Fence fence, Fence opener) {
  return fence.mark == opener.mark && fence.length >= opener.length && fence.label_length == 0;
}

static bool is_next_doc_line(AstComment above, AstComment line) {
  uint32_t start = above.span.end + 1;
  return line.is_doc && start + strspn(line.span.source->text + start, " \t\f") == line.span.start;
}

// The first that ends after `offset`, or null.
static const AstItem *find_item(const AstItemVec *items, uint32_t offset) {
  uint32_t low = 0;
  uint32_t high = items->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (items->items[middle]->span.end > offset) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low < items->count ? items->items[low] : NULL;
}

static const char *title_at(Arena *arena, const AstModule *module, uint32_t offset) {
  const AstItem *item = find_item(&module->items, offset);
  if (!item || item->kind == AST_ITEM_IMPORT) return "example";
  bool is_inside = item->kind == AST_ITEM_DECL && item->span.start < offset;
  const AstItem *member = is_inside ? find_item(&item->decl.members, offset) : NULL;
  if (!member) return arena_format(arena, "example of %s", item->name.text);
  return arena_format(arena, "example of %s.%s", item->name.text, member->name.text);
}

// Takes the lines up to the closing fence, or to the end of the comment. `*at` is at the opening
// one. The span runs from the end of that line to the end of the last line of code.
static Span take_code(const AstCommentVec *lines, uint32_t *at, Fence opener) {
  Span code = lines->items[*at].span;
  code.start = code.end;
  while (*at + 1 < lines->count && is_next_doc_line(lines->items[*at], lines->items[*at + 1])) {
    AstComment line = lines->items[++*at];
    if (closes(read_fence(line), opener)) break;
    code.end = line.span.end;
  }
  return code;
}

AstModuleVec examples_parse(Arena *arena, Diags *diags, Names *names, const AstModule *module) {
  AstModuleVec examples = {0};
  for (uint32_t at = 0; at < module->comments.count; at++) {
    AstComment line = module->comments.items[at];
    Fence opener = line.is_doc ? read_fence(line) : (Fence){0};
    if (opener.length == 0) continue;
    Span code = take_code(&module->comments, &at, opener);
    if (!has_label(opener, "") && !has_label(opener, "withy") && !has_label(opener, "wy")) continue;
    AstName title = {names_intern_string(names, title_at(arena, module, code.start)), line.span};
    VEC_PUSH(arena, &examples, parse_example(arena, diags, names, title, code));
  }
  return examples;
}
