// Hints for a place where the parser has stopped: syntax that is right in another language, and
// misspelt keywords.
#include "base/suggest.h"
#include "syntax/parser.h"
#include <string.h>

// Each part is tokens with spaces between them, and fits anything if it is left out. NAME stands
// for any name, TEXT for the start of a string, and NEWLINE for the gap between two lines.
typedef struct {
  const char *hint;
  const char *opening; // of the statement, arm, member or item
  const char *behind;  // up to the place, within that entry
  const char *ahead;   // from the place on
} Habit;

static const char BRACES[] = "a body goes in braces, with no colon: `{ ... }`";
static const char CLOSURE[] = "a closure is written `|x| x + 1`";
static const char CONDITIONAL[] = "write `if condition { a } else { b }`";
static const char CONSTRUCTOR[] = "a type's name is its constructor, which takes the fields; for "
                                  "another, write a `fn` with no `self`";
static const char CONTAINS[] = "write `items.contains(item)`, or `map.contains_key(key)`";
static const char COUNTING[] = "count with `for i in 0..n`, or use `while`";
static const char EXTEND[] = "put methods inside the type, or in `extend Type: Trait { ... }`";
static const char FUNCTION[] = "a function starts with `fn`";
static const char HOLES[] = "any string may have holes: `\"${value}\"`";
static const char IMPORT[] = "write `import module` or `import module.{name}`";
static const char LET[] = "declare with `let name = value`, or with `var` if it will change";
static const char LOOP[] = "write `loop { ... }`, and leave it with `if done { break }`";
static const char PRINT[] = "there are no macros: write `print(\"${value}\")`";
static const char RESULT[] = "there are no exceptions: what can fail gives a `Result`, which `?` "
                             "passes on and `match` handles";
static const char STRUCT[] = "write `struct Name { field: Type }`";
static const char THROW[] = "there are no exceptions: write `return Err(error)`, or `panic(text)`";
static const char TUPLE[] = "several values are a tuple, in parentheses: `(a, b)`";
static const char VISIBILITY[] = "an item is private to its module unless it is a plain `pub`";

// The first that fits is taken, so the particular come before the general.
static const Habit habits[] = {
    // Items
    {IMPORT, .opening = "use NAME"},
    {IMPORT, .opening = "mod NAME"},
    {IMPORT, .opening = "from NAME"},
    {IMPORT, .opening = "import {"},
    {"a module's name has no quotes, as in `import std.fs`", .opening = "import TEXT"},
    {"remove this line: each file is a module, with the file's name", .opening = "package NAME"},
    {EXTEND, .ahead = "impl"},
    {EXTEND, .ahead = "extension NAME"},
    {"write `trait`", .ahead = "interface"},
    {"write `trait`", .ahead = "protocol NAME"},
    {"write `type Name = Type`", .ahead = "typealias NAME"},
    {STRUCT, .opening = "type NAME struct"},
    {STRUCT, .opening = "struct NAME ("},
    {BRACES, .opening = "class NAME : NEWLINE"},
    {"there is no inheritance: hold the other type in a field, or share a `trait`",
     .ahead = "extends NAME"},
    {"name traits after a colon: `struct Square: Shape`", .ahead = "implements NAME"},
    {VISIBILITY, .behind = "pub", .ahead = "("},
    {VISIBILITY, .opening = "public"},
    {VISIBILITY, .opening = "private"},
    {"there are no global variables: use `const`", .opening = "static NAME :"},
    {"a function with no `self` belongs to the type itself", .opening = "static"},
    {"there is no `async`: an `actor` works while its caller goes on", .opening = "async"},

    // Functions
    {"a method that changes its value is `fn name(inout self)`", .opening = "mutating"},
    {CONSTRUCTOR, .opening = "constructor ("},
    {CONSTRUCTOR, .opening = "init ("},
    {FUNCTION, .opening = "def NAME"},
    {FUNCTION, .opening = "fun NAME"},
    {FUNCTION, .opening = "func NAME"},
    {FUNCTION, .opening = "function NAME"},
    {FUNCTION, .opening = "export function"},
    {RESULT, .ahead = "throws"},
    {"the result follows an arrow: `-> Type`", .opening = "fn", .behind = ")", .ahead = "NAME {"},
    {"a parameter has one name, which a call may use or not", .opening = "fn", .behind = "_",
     .ahead = "NAME :"},
    {"put the bound with the parameter, as in `fn largest[T: Ord](...)`", .ahead = "where"},

    // Types
    {"take a type parameter, `[T: Trait]`, or use the trait's name as the type", .behind = "impl"},
    {"a trait's name is a type by itself", .behind = "dyn"},
    {"an array's type is written `Array[Int]`", .behind = "NAME [", .ahead = "]"},
    {"a value that may be absent is an `Option[Type]`", .behind = "NAME", .ahead = "?"},
    {"there are no pointer types: write `T` to read a value, `inout T` to change it", .behind = ":",
     .ahead = "* NAME"},

    // Loops and branches
    {COUNTING, .opening = "for ( let NAME ="},
    {COUNTING, .opening = "for ( var NAME ="},
    {"write `for item in items`", .opening = "for ( const"},
    {"write `for item in items`", .opening = "for ( let"},
    {COUNTING, .opening = "for NAME : ="},
    {"write `for (a, b) in pairs`; `items.iter().enumerate()` gives indexes",
     .opening = "for NAME ,"},
    {"a loop with no condition is a `loop`", .opening = "for {"},
    {"write `while condition`", .opening = "for NAME <"},
    {"write `while condition`", .opening = "for NAME >"},
    {LOOP, .opening = "do {"},
    {LOOP, .opening = "repeat {"},
    {BRACES, .ahead = ": NEWLINE"},
    {"write `else if`", .ahead = "elif"},
    {"write `else if`", .opening = "elif"},
    {"write `match value { pattern => result }`", .behind = "switch"},
    {"write `match value { pattern => result }`", .opening = "switch ("},
    {"an arm or a variant has no keyword: write `pattern => value`, or `Name`", .behind = "case"},
    {"write `let Some(x) = option else { return }`, or `if !condition { return }`",
     .behind = "guard"},
    {"fields in a pattern go in parentheses, as in `Point(x, y)`", .opening = "NAME {",
     .behind = "NAME", .ahead = "{ NAME ,"},

    // Statements
    {"lend with `&place`: the parameter says `inout`", .behind = "& mut"},
    {"there is no `mut`: declare a variable with `var`, and a parameter with `inout`",
     .behind = "mut"},
    {LET, .opening = "NAME : ="},
    {LET, .opening = "NAME , NAME : ="},
    {"write `name: Type`", .opening = "var NAME NAME"},
    {TUPLE, .opening = "let NAME ,"},
    {TUPLE, .opening = "var NAME ,"},
    {TUPLE, .opening = "NAME , NAME ="},
    {TUPLE, .opening = "return", .ahead = ","},
    {"there is no `go`: use `fork` for parallel work, and an `actor` for the background",
     .opening = "go NAME"},
    {THROW, .behind = "raise"},
    {THROW, .behind = "throw"},
    {RESULT, .behind = "try"},
    {"there is no `++`: write `+= 1`", .behind = "+", .ahead = "+"},
    {"there is no `--`: write `-= 1`", .behind = "- -"},

    // Macros
    {PRINT, .behind = "print", .ahead = "!"},
    {PRINT, .behind = "println", .ahead = "!"},
    {"there are no macros: write `eprint(\"${value}\")`", .behind = "eprintln", .ahead = "!"},
    {HOLES, .behind = "format", .ahead = "!"},
    {"there are no macros: write `assert a == b`", .behind = "assert_eq", .ahead = "!"},
    {"an array is written `[1, 2]`", .behind = "vec", .ahead = "!"},
    {"there are no macros: leave out the `!`", .behind = "NAME", .ahead = "! ("},

    // Operators
    {"write `!`", .behind = "not"},
    {"write `&&`", .ahead = "and"},
    {"write `||`", .ahead = "or"},
    {"compare with `==`, or test a variant with `if let`", .ahead = "is"},
    {CONTAINS, .ahead = "not in"},
    {CONTAINS, .opening = "if", .ahead = "in"},
    {"write `==`", .behind = "==", .ahead = "="},
    {"write `!=`", .behind = "!=", .ahead = "="},
    {"write `x.pow(n)`, or `x.powf(y)` for floats", .behind = "*", .ahead = "*"},
    {"convert with the type's name, as in `F64(count)`", .ahead = "as"},
    {"write `option.unwrap_or(fallback)`", .behind = "? ?"},
    {CONDITIONAL, .behind = "?"},
    {"write `.unwrap()`, or take the value out with `if let Some(x)`", .behind = "NAME",
     .ahead = "!"},
    {"there are no references: leave out the `*`", .ahead = "* NAME"},
    {"`a..b` leaves out its end", .behind = "..", .ahead = "<"},
    {"join arrays with `+`", .behind = "[ ..", .ahead = "."},
    {"`a..=b` includes its end", .behind = "..", .ahead = "."},

    // Values
    {"there is no `new`: call the type, as in `Point(1, 2)`", .behind = "new"},
    {HOLES, .behind = "f", .ahead = "TEXT"},
    {"an array is written `[1, 2]`", .behind = "[ ]", .ahead = "NAME"},
    {"a map is made by `Map.from([(key, value)])`", .opening = "TEXT", .ahead = ":"},
    {"leave out the `.`: a bare variant is enough", .ahead = ". NAME"},
    {CLOSURE, .behind = "lambda"},
    {CLOSURE, .behind = "func ( NAME"},
    {CLOSURE, .behind = "function ( )"},
    {CLOSURE, .behind = "function ( NAME )"},
    {CLOSURE, .behind = "function ( NAME , NAME )"},
    {CLOSURE, .behind = "NAME", .ahead = "{ $"},
    {CLOSURE, .behind = "NAME", .ahead = "{ NAME in"},
    {CLOSURE, .behind = "= NAME", .ahead = "=>"},
    {CLOSURE, .behind = "( NAME", .ahead = "=>"},
    {CLOSURE, .behind = "( )", .ahead = "=>"},
    {CLOSURE, .behind = "( NAME )", .ahead = "=>"},
    {CLOSURE, .behind = "( NAME , NAME )", .ahead = "=>"},
};

static bool is_word(const char *word, size_t length, const char *other, size_t other_length) {
  return length == other_length && memcmp(word, other, length) == 0;
}

// Steps `index` over the token, unless the word stands for none.
static bool word_fits(const Parser *parser, const char *word, size_t length, uint32_t *index) {
  if (*index >= parser->lexed.tokens.count) return false;
  const Token *token = &parser->lexed.tokens.items[*index];
  if (is_word(word, length, "NEWLINE", strlen("NEWLINE"))) return token->starts_line;
  ++*index;
  if (is_word(word, length, "NAME", strlen("NAME"))) return token->kind == TOKEN_NAME;
  if (is_word(word, length, "TEXT", strlen("TEXT"))) return token->kind == TOKEN_OPEN_STRING;
  return token->kind != TOKEN_TEXT &&
         is_word(word, length, parser->source->text + token->start, token->end - token->start);
}

static bool fits_from(const Parser *parser, const char *words, uint32_t index) {
  while (words && *words) {
    size_t length = strcspn(words, " ");
    if (!word_fits(parser, words, length, &index)) return false;
    words += length + strspn(words + length, " ");
  }
  return true;
}

static bool fits_behind(const Parser *parser, const char *words) {
  if (!words) return true;
  uint32_t count = 1;
  for (const char *rest = words; *rest; rest++) count += *rest == ' ';
  return parser->entry_start + count <= parser->at && fits_from(parser, words, parser->at - count);
}

const char *parser_habit_hint(const Parser *parser) {
  for (size_t index = 0; index < sizeof habits / sizeof habits[0]; index++) {
    const Habit *habit = &habits[index];
    if (fits_from(parser, habit->opening, parser->entry_start) &&
        fits_behind(parser, habit->behind) && fits_from(parser, habit->ahead, parser->at)) {
      return habit->hint;
    }
  }
  return NULL;
}

const char *parser_run_on_hint(const Parser *parser) {
  if (parser_at(parser, TOKEN_IF)) return CONDITIONAL;
  if (!parser_at(parser, TOKEN_COLON) || parser->at != parser->entry_start + 1) return NULL;
  return "a variable starts with `let` or `var`, and a record is a `struct`, made as `Point(x: 1)`";
}

// Keywords

// Short names are all near one another, so `foo` is not taken for `for`, though `fro` is.
static bool is_plausible(const char *written, const char *keyword) {
  enum { LONGEST_SHORT_WORD = 4 };
  size_t length = strlen(written);
  return length > LONGEST_SHORT_WORD ||
         (length >= strlen(keyword) && strspn(written, keyword) == length);
}

static bool hint_at_near_word(const Token *token, const char *const *words, Diag *diag) {
  if (token->kind != TOKEN_NAME) return false;
  Suggestion suggestion = suggest_start(token->name);
  for (; *words; words++) {
    if (is_plausible(token->name, *words)) suggest_consider(&suggestion, *words);
  }
  return suggest_hint(&suggestion, diag);
}

bool parser_hint_at_keyword(const Parser *parser, Diag *diag) {
  static const char *const leading[] = {
      "actor",  "assert",   "class",  "const",     "defer", "enum", "ensures", "extend",
      "extern", "fn",       "for",    "import",    "let",   "loop", "match",   "pub",
      "return", "requires", "struct", "invariant", "trait", "var",  "while",   NULL};
  static const char *const following[] = {"decreases", "else",     "ensures",
                                          "invariant", "requires", NULL};
  const Token *tokens = parser->lexed.tokens.items;
  bool is_at_start = parser->at <= parser->entry_start + 1;
  return (is_at_start && hint_at_near_word(&tokens[parser->entry_start], leading, diag)) ||
         hint_at_near_word(&tokens[parser->at], following, diag);
}
