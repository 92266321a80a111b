// receipt.h: lets an unchanged program start with no compiling at all.
//
// A receipt lists the files that a build read, each with a hash, and names the executable that came
// of them. It is filed under everything else that decides a build.
#ifndef WITHY_TOOLS_RECEIPT_H
#define WITHY_TOOLS_RECEIPT_H
#include "cache.h"
#include "compile.h"

// Opens the executable in `builds`, if there is a receipt and its files are as they were. Else it
// is negative.
int receipt_redeem(Arena *arena, const Text *circumstances, const Cache *builds);
// `entry` is the executable's path in the cache. Failure costs only time, and is not reported.
void receipt_write(Arena *arena, const Text *circumstances, const Program *program,
                   const char *entry);

#endif
