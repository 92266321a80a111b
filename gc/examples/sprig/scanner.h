// scanner.h: cuts text into names, numbers, strings and signs.
#ifndef SPRIG_SCANNER_H
#define SPRIG_SCANNER_H
#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *token; // the next one, which is empty at the end
  size_t length;
  int line;
} Scanner;

void scanner_advance(Scanner *scanner);
bool scanner_sees(const Scanner *scanner, const char *word);
bool scanner_sees_name(const Scanner *scanner);
bool scanner_accept(Scanner *scanner, const char *word);
void scanner_expect(Scanner *scanner, const char *word);
_Noreturn void scanner_fail(const Scanner *scanner, const char *expected);

#endif
