// Hints for syntax that is right in another language.
#include "syntax/parser.h"
#include <string.h>

// The token at which the parser stopped, and the one before it. A null stands for any token.
typedef struct {
  const char *previous, *current, *hint;
} Habit;

static const Habit habits[] = {
    {"mut", NULL, "there is no `mut`: declare a variable with `var`, and a parameter with `inout`"},
    {"+", "+", "there is no `++`: write `+= 1`"},
    {"println", "!", "there are no macros: write `print(\"${value}\")`"},
    {"new", NULL, "there is no `new`: call the type, as in `Point(1, 2)`"},
    {"not", NULL, "write `!`"},
    {"case", NULL, "an arm has no keyword: write `pattern => value`"},
    {"switch", NULL, "write `match value { pattern => result }`"},
    {NULL, "elif", "write `else if`"},
    {NULL, "and", "write `&&`"},
    {NULL, "or", "write `||`"},
    {NULL, "as", "convert with the type's name, as in `F64(count)`"},
    {NULL, "impl", "put methods inside the type, or in `extend Type: Trait { ... }`"},
    {NULL, "interface", "write `trait`"},
    {NULL, "use", "write `import module` or `import module.{name}`"},
    {NULL, "def", "a function starts with `fn`"},
    {NULL, "func", "a function starts with `fn`"},
    {NULL, "function", "a function starts with `fn`"},
    {NULL, "where", "put the bound with the parameter, as in `fn largest[T: Ord](...)`"},
    {"==", "=", "write `==`"},
    {"!=", "=", "write `!=`"},
};

static bool is_spelt(const Parser *parser, const Token *token, const char *spelling) {
  if (!spelling) return true;
  size_t length = token->end - token->start;
  return strlen(spelling) == length &&
         memcmp(parser->source->text + token->start, spelling, length) == 0;
}

const char *parser_habit_hint(const Parser *parser) {
  const Token *current = parser_peek(parser, 0);
  for (size_t index = 0; index < sizeof habits / sizeof habits[0]; index++) {
    const Habit *habit = &habits[index];
    bool previous_fits = !habit->previous ||
                         (!current->starts_line && is_spelt(parser, current - 1, habit->previous));
    if (previous_fits && is_spelt(parser, current, habit->current)) return habit->hint;
  }
  return NULL;
}
