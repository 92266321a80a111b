#include "check/habits.h"
#include <string.h>

typedef struct {
  const char *names; // with spaces between them
  const char *answer;
} Habit;

static const char *find(const Habit *habits, const char *name) {
  size_t wanted = strlen(name);
  for (const Habit *habit = habits; habit->names; habit++) {
    for (const char *word = habit->names; *word;) {
      size_t length = strcspn(word, " ");
      if (length == wanted && memcmp(word, name, length) == 0) return habit->answer;
      word += length + strspn(word + length, " ");
    }
  }
  return NULL;
}

const char *habits_advise_on_name(const char *name) {
  static const Habit habits[] = {
      {"this", "write `self`"},
      {"null nil undefined NULL nullptr", "there is no null; use an `Option`, and `None`"},
      {"True", "write `true`"},
      {"False", "write `false`"},
      {"pass", "an empty block is `{}`"},
      {"move", "leave it out: a closure always captures by value"},
      {"println printf puts fmt console System", "write `print(\"${value}\")`; it ends the line"},
      {"eprintln", "write `eprint(\"${value}\")`; it ends the line"},
      {"format sprintf", "any string may have holes: `\"${value}\"`"},
      {"input readLine", "read standard input with the module `std.io`"},
      {"open", "read and write files with the module `std.fs`"},
      {"range", "a range is written `0..n`"},
      {"append", "write `items.push(item)`"},
      {"make", "write `Array.filled(length, value)`, or `Map[Key, Value]()`"},
      {"str", "write `value.to_string()`, or `\"${value}\"`"},
      {"int parseInt Number strconv", "`Int(x)` converts a number, and `Int.parse(text)` text"},
      {"float parseFloat", "`F64(x)` converts a number, and `F64.parse(text)` text"},
      {"Math", "the functions are methods, as in `x.sqrt()`, and `std.math` has the constants"},
      {"Box Rc Arc RefCell",
       "a type needs no box to contain itself; to share something that changes, use a `class`"},
      {"Mutex RwLock chan", "state that threads share lives in an `actor`"},
      {0},
  };
  return find(habits, name);
}

const char *habits_advise_on_member(const char *name) {
  static const Habit habits[] = {
      {"clone cloned copy copied to_owned to_vec as_str as_ref as_slice borrow",
       "leave it out: there are no references, and every use behaves as a copy"},
      {"iter_mut", "change each item with `for item in &items`"},
      {"parse", "ask the type to read it, as in `Int.parse(text)`"},
      {"slice substring substr", "a slice is written `value[start..end]`"},
      {"entry setdefault", "write `map[key, default: value]`, which can be changed in place"},
      {0},
  };
  return find(habits, name);
}

const char *habits_advise_on_module(const char *name) {
  static const Habit habits[] = {
      {"os sys", "see `args()`, `std.env`, `std.fs` and `std.process`"},
      {"re", "write `import std.regex`"},
      {"datetime", "write `import std.time`"},
      {"Foundation fmt string strings typing itertools",
       "printing, text, collections and iterators are in the prelude, which needs no import"},
      {0},
  };
  return find(habits, name);
}

const char *habits_rename_type(const char *name) {
  static const Habit habits[] = {
      {"Vec List list vector ArrayList", "Array"},
      {"HashMap Dictionary Dict dict", "Map"},
      {"HashSet", "Set"},
      {"str Str", "String"},
      {"usize isize long int64 Int64", "Int"},
      {"int32 Int32", "I32"},
      {"byte uint8 UInt8", "U8"},
      {"uint32 UInt32", "U32"},
      {"uint uint64 UInt UInt64", "U64"},
      {"Double double float float64 Float64 number", "F64"},
      {"float32 Float32", "F32"},
      {"boolean Boolean", "Bool"},
      {"rune Character", "Char"},
      {"Optional Maybe", "Option"},
      {"Void void Unit", "()"},
      {"Exception", "Error"},
      {"Display Debug Stringer CustomStringConvertible", "Show"},
      {"PartialEq Equatable comparable", "Eq"},
      {"PartialOrd Comparable", "Ord"},
      {"Hashable", "Hash"},
      {"Sendable Sync", "Send"},
      {0},
  };
  return find(habits, name);
}

const char *habits_rename_method(const char *name) {
  static const Habit habits[] = {
      {"length size count", "len"},
      {"append push_back", "push"},
      {"add put set", "insert"},
      {"delete discard", "remove"},
      {"into_iter items entries", "iter"},
      {"includes", "contains"},
      {"has contains containsKey", "contains_key"},
      {"index indexOf firstIndex findIndex", "position"},
      {"forEach each", "for_each"},
      {"flatMap", "flat_map"},
      {"every allSatisfy", "all"},
      {"some", "any"},
      {"enumerated", "enumerate"},
      {"upper uppercased", "to_uppercase"},
      {"lower lowercased", "to_lowercase"},
      {"strip", "trim"},
      {"lstrip", "trim_start"},
      {"rstrip", "trim_end"},
      {"splitlines", "lines"},
      {"hasPrefix", "starts_with"},
      {"hasSuffix", "ends_with"},
      {0},
  };
  return find(habits, name);
}
