// project.h: finds a project and its source files.
//
// A project is a folder that holds the file `withy.project`. Every `.wy` file below it is one of
// its modules, imports start from it, and its program starts in `main.wy`.
//
// Here a folder's path is empty or ends in `/`, so a name can be added to it. A path that is found
// is absolute only if the one that the search began from is.
#ifndef WITHY_TOOLS_PROJECT_H
#define WITHY_TOOLS_PROJECT_H
#include "base/source.h"

#define PROJECT_MARKER "withy.project"
#define PROJECT_MAIN_FILE "main.wy"
#define PROJECT_BUILD_FOLDER "build/"

// The nearest project around a file, or around a folder. Null if there is none.
const char *project_find(Arena *arena, const char *path);
// Where the imports of a file start: its project, or else its own folder.
const char *project_import_folder(Arena *arena, const char *file);
// The name of its folder.
const char *project_name(Arena *arena, const char *root);
// Adds the `.wy` files below any folder, in the order of their names. It passes over hidden names,
// links to folders and other projects. False, after a report, if a folder cannot be read.
bool project_list_files(Arena *arena, const char *folder, Paths *files);

#endif
