#include "base/suggest.h"
#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 48, MOST_ERRORS_WITH_SUGGESTIONS = 100 };

Suggestion suggest_start(const char *written) {
  return (Suggestion){.written = written, .distance = (uint32_t)(strlen(written) / 3) + 1};
}

bool suggest_is_worthwhile(const Diags *diags) {
  return diag_error_count(diags) <= MOST_ERRORS_WITH_SUGGESTIONS;
}

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

static bool is_same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// The fewest insertions, deletions, replacements and swaps of neighbours. Case is free.
static uint32_t edit_distance(const char *a, uint32_t a_length, const char *b, uint32_t b_length) {
  uint32_t costs[LONGEST_NAME + 1][LONGEST_NAME + 1] = {0};
  for (uint32_t i = 0; i <= a_length; i++) costs[i][0] = i;
  for (uint32_t j = 0; j <= b_length; j++) costs[0][j] = j;
  for (uint32_t i = 1; i <= a_length; i++) {
    for (uint32_t j = 1; j <= b_length; j++) {
      uint32_t replaced = costs[i - 1][j - 1] + !is_same_letter(a[i - 1], b[j - 1]);
      uint32_t cost = smaller(replaced, smaller(costs[i - 1][j], costs[i][j - 1]) + 1);
      bool is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      costs[i][j] = is_swap ? smaller(cost, costs[i - 2][j - 2] + 1) : cost;
    }
  }
  return costs[a_length][b_length];
}

void suggest_consider(Suggestion *suggestion, const char *candidate) {
  if (!candidate || strcmp(candidate, suggestion->written) == 0) return;
  uint32_t written_length = (uint32_t)strlen(suggestion->written);
  uint32_t length = (uint32_t)strlen(candidate);
  if (written_length > LONGEST_NAME || length > LONGEST_NAME) return;
  uint32_t distance = edit_distance(suggestion->written, written_length, candidate, length);
  // The case of the first letter tells types from values, so only a name that has nothing else
  // wrong with it is offered across that line.
  bool is_other_kind =
      !isupper((unsigned char)*candidate) != !isupper((unsigned char)*suggestion->written);
  if (distance >= suggestion->distance || (is_other_kind && distance > 0)) return;
  suggestion->distance = distance;
  suggestion->best = candidate;
}

bool suggest_hint(const Suggestion *suggestion, Diag *diag) {
  if (suggestion->best) diag_hint(diag, "did you mean `%s`?", suggestion->best);
  return suggestion->best != NULL;
}
