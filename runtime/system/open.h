// open.h: getting a descriptor, even when forgotten files have used them all up.
#ifndef WITHY_RUNTIME_OPEN_H
#define WITHY_RUNTIME_OPEN_H
#include <sys/types.h>

// A safepoint. As `openat`, but a failure is a negated errno, and no child inherits the result.
int wy_open_at(int folder, const char *path, int flags, mode_t permissions);

#endif
