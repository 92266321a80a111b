// files.h: whole files and folders. On failure each call returns false and leaves `errno` set.
#ifndef WITHY_TOOLS_FILES_H
#define WITHY_TOOLS_FILES_H
#include "base/text.h"
#include <stdbool.h>
#include <sys/types.h>

bool files_write(int file, const char *bytes, size_t length);
bool files_write_and_close(int file, const char *bytes, size_t length);
// Appends the rest of the file to `out`.
bool files_read_and_close(int file, Text *out);
// Appends something that changes when the file or folder does. It adds nothing for a missing one.
void files_describe(const char *path, Text *out);
// Makes a folder, and any that are missing above it.
bool files_make_folders(Arena *arena, const char *path, mode_t mode);

#endif
