// Mutations for Withy source. Nearly any change of bytes is a syntax error, and so tries the parser
// alone. Most of these move whole tokens and lines, and are drawn again until the result parses.
#include "fuzz.h"
#include "syntax/lexer.h"
#include "syntax/parse.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 12, RAW_ONE_IN = 8, LONGEST_RUN = 8 };

typedef struct {
  const Source *source;
  TokenVec tokens;
  unsigned seed;
} Mutator;

static uint32_t below(Mutator *mutator, uint32_t bound) {
  return (uint32_t)rand_r(&mutator->seed) % bound;
}

static uint32_t pick_token(Mutator *mutator) { return below(mutator, mutator->tokens.count); }

static Span span_of_tokens(const Mutator *mutator, uint32_t first, uint32_t last) {
  const Token *tokens = mutator->tokens.items;
  return (Span){mutator->source, tokens[first].start, tokens[last].end};
}

static Span pick_alike(Mutator *mutator, uint32_t model) {
  const Token *tokens = mutator->tokens.items;
  uint32_t index = pick_token(mutator);
  while (tokens[index].kind != tokens[model].kind) index = (index + 1) % mutator->tokens.count;
  return span_of_tokens(mutator, index, index);
}

static Span pick_run(Mutator *mutator) {
  uint32_t first = pick_token(mutator);
  uint32_t last = first + below(mutator, LONGEST_RUN);
  return span_of_tokens(mutator, first, last < mutator->tokens.count ? last : first);
}

static Span pick_line(Mutator *mutator) {
  const Source *source = mutator->source;
  uint32_t line = below(mutator, source->line_count);
  uint32_t end = line + 1 < source->line_count ? source->line_starts[line + 1] : source->length;
  return (Span){source, source->line_starts[line], end};
}

static Span start_of(Span span) { return (Span){span.source, span.start, span.start}; }

typedef struct {
  Span removed, inserted;
} Edit;

typedef enum { SWAP_TOKEN, SWAP_RUN, COPY_RUN, DROP_RUN, COPY_LINE, DROP_LINE } EditKind;

static Edit pick_edit(Mutator *mutator) {
  uint32_t token = pick_token(mutator);
  Span run = pick_run(mutator);
  Span line = pick_line(mutator);
  switch ((EditKind)below(mutator, DROP_LINE + 1)) {
  case SWAP_TOKEN: return (Edit){span_of_tokens(mutator, token, token), pick_alike(mutator, token)};
  case SWAP_RUN: return (Edit){run, pick_run(mutator)};
  case COPY_RUN: return (Edit){start_of(run), pick_run(mutator)};
  case DROP_RUN: return (Edit){run, start_of(run)};
  case COPY_LINE: return (Edit){start_of(line), pick_line(mutator)};
  case DROP_LINE: return (Edit){line, start_of(line)};
  }
  UNREACHABLE("corrupt edit kind");
}

static Text apply(Arena *arena, const Source *source, Edit edit) {
  Text text = {.arena = arena};
  text_append(&text, source->text, edit.removed.start);
  text_append(&text, source->text + edit.inserted.start, edit.inserted.end - edit.inserted.start);
  text_append(&text, source->text + edit.removed.end, source->length - edit.removed.end);
  return text;
}

static bool parses(Names *names, const Text *text) {
  Diags *diags = diag_list_new(names->arena);
  Source *source = source_from_bytes(names->arena, diags, "", text_string(text), text->length);
  return source && !parse_module(names->arena, diags, names, source)->has_errors;
}

// Empty if no draw gave something that parses and fits.
static Text draw(Arena *arena, const Source *source, size_t capacity, unsigned seed) {
  Names names = {.arena = arena};
  Mutator mutator = {source, lexer_run(arena, &names, source).tokens, seed};
  for (int count = 0; count < MOST_DRAWS; count++) {
    Text text = apply(arena, source, pick_edit(&mutator));
    bool is_new = strcmp(text_string(&text), source->text) != 0;
    if (is_new && text.length <= capacity && parses(&names, &text)) return text;
  }
  return (Text){0};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  if (seed % RAW_ONE_IN == 0) return LLVMFuzzerMutate(data, size, capacity);
  Arena *arena = arena_new();
  Source *source = source_from_bytes(arena, diag_list_new(arena), "", (const char *)data, size);
  Text text = source ? draw(arena, source, capacity, seed) : (Text){0};
  if (text.length > 0) memcpy(data, text.bytes, text.length);
  arena_free(arena);
  return text.length > 0 ? text.length : LLVMFuzzerMutate(data, size, capacity);
}
