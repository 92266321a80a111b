#include "words.h"
#include <string.h>

static uint32_t count_newlines(const char *text, uint32_t start, uint32_t end) {
  uint32_t count = 0;
  for (uint32_t offset = start; offset < end; offset++) count += text[offset] == '\n';
  return count;
}

static Comment read_comment(AstComment comment, uint32_t previous_end) {
  const char *text = comment.span.source->text;
  uint32_t newlines = count_newlines(text, previous_end, comment.span.start);
  uint32_t end = comment.span.end;
  while (strchr(" \t\f", text[end - 1])) end--;
  return (Comment){.text = text + comment.span.start,
                   .length = end - comment.span.start,
                   .is_trailing = newlines == 0 && previous_end > 0,
                   .is_doc = comment.is_doc,
                   .follows_blank_line = newlines > 1};
}

// The index of the last token of the word that starts at `first`.
static uint32_t last_token_of_word(const TokenVec *tokens, uint32_t first) {
  uint32_t open_strings = 0;
  for (uint32_t index = first;; index++) {
    open_strings += tokens->items[index].kind == TOKEN_OPEN_STRING;
    open_strings -= tokens->items[index].kind == TOKEN_CLOSE_STRING;
    if (open_strings == 0) return index;
  }
}

static void pair_brackets(Arena *arena, WordVec *words) {
  VEC(Word *) open = {0};
  VEC_EACH (index, *words) {
    Word *word = &words->items[index];
    if (token_is_opener(word->kind)) VEC_PUSH(arena, &open, word);
    if (token_is_closer(word->kind) && open.count > 0) open.items[--open.count]->closer = index;
  }
}

static void mark_commented_lines(WordVec *words) {
  for (uint32_t index = words->count; index-- > 1;) {
    const Word *next = &words->items[index];
    words->items[index - 1].is_on_commented_line =
        next->starts_line ? next->comment_count > 0 && next->comments[0].is_trailing
                          : next->is_on_commented_line;
  }
}

WordVec words_read(Arena *arena, Names *names, const Source *source) {
  Lexed lexed = lexer_run(arena, names, source);
  Comment *comments = ARENA_ARRAY(arena, Comment, lexed.comments.count);
  WordVec words = {0};
  uint32_t comments_read = 0;
  uint32_t previous_end = 0;
  for (uint32_t index = 0; index < lexed.tokens.count; index++) {
    const Token *token = &lexed.tokens.items[index];
    if (token_is_separator(token->kind)) continue;
    index = last_token_of_word(&lexed.tokens, index);
    Word word = {.kind = token->kind,
                 .start = token->start,
                 .end = lexed.tokens.items[index].end,
                 .comments = comments + comments_read,
                 .comment_count = token->comments_before - comments_read};
    for (; comments_read < token->comments_before; comments_read++) {
      comments[comments_read] = read_comment(lexed.comments.items[comments_read], previous_end);
      previous_end = lexed.comments.items[comments_read].span.end;
    }
    uint32_t newlines = count_newlines(source->text, previous_end, word.start);
    word.starts_line = newlines > 0 || token->starts_line;
    word.follows_blank_line = newlines > 1;
    previous_end = word.end;
    VEC_PUSH(arena, &words, word);
  }
  pair_brackets(arena, &words);
  mark_commented_lines(&words);
  return words;
}
