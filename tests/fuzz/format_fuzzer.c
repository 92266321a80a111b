// Whatever parses is formatted, keeps its tree, its words and its comments, and then holds still.
#include "fmt/format.h"
#include "fmt/words.h"
#include "fuzz.h"
#include <string.h>

static Text list_words(Arena *arena, const Source *source) {
  Names names = {.arena = arena};
  WordVec words = words_read(arena, &names, source);
  Text list = {.arena = arena};
  VEC_EACH (i, words) {
    const Word *word = &words.items[i];
    for (uint32_t index = 0; index < word->comment_count; index++) {
      text_append(&list, word->comments[index].text, word->comments[index].length);
      text_add(&list, "\n");
    }
    text_append(&list, source->text + word->start, word->end - word->start);
    text_add(&list, "\n");
  }
  return list;
}

static void format_twice(Arena *arena, Diags *diags, const Source *source) {
  Formatted once = format_source(arena, diags, source);
  ASSERT(once.status != FORMAT_FAULT, "formatting would change the tree");
  if (once.status == FORMAT_SYNTAX_ERROR) {
    ASSERT(diag_error_count(diags) > 0, "a file was refused with no error");
    return;
  }
  const Source *result = source_from_bytes(arena, diags, "result.wy", once.text, once.length);
  ASSERT(result, "the result is not text");
  Text before = list_words(arena, source);
  Text after = list_words(arena, result);
  ASSERT(strcmp(text_string(&before), text_string(&after)) == 0, "a word or a comment changed");
  Formatted twice = format_source(arena, diags, result);
  ASSERT(twice.status == FORMAT_DONE && strcmp(once.text, twice.text) == 0,
         "formatting again changed the result");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena *arena = arena_new();
  Diags *diags = diag_list_new(arena);
  const Source *source = source_from_bytes(arena, diags, "input.wy", (const char *)data, size);
  if (source) format_twice(arena, diags, source);
  diag_render(diags, &palette_none, &(Text){.arena = arena});
  arena_free(arena);
  return 0;
}
