// own_process.c: the running process and its environment.
#include "output.h"
#include "process.h"
#include "system/answer.h"
#include "system/system.h"
#include "trace.h"
#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

void wy_exit(int64_t status) {
  wy_process_claim_exit();
  wy_output_flush();
  wy_process_exit((int)status);
}

int64_t wy_process_id(void) { return getpid(); }

int64_t wy_environment_get(WY_PATH(name)) {
  const char *value = getenv(name);
  return value ? wy_answer_with(value) : -ENOENT;
}

int64_t wy_environment_list(void) {
  FILE *answer = wy_answer_begin();
  for (char **entry = environ; entry && *entry; entry++) fprintf(answer, "%s%c", *entry, '\0');
  return wy_answer_end(answer);
}

int64_t wy_current_folder(void) {
  char *folder = getcwd(NULL, 0);
  int64_t length = folder ? wy_answer_with(folder) : -errno;
  free(folder);
  return length;
}

int64_t wy_home_of_user(void) {
  char strings[1 << 14];
  struct passwd record;
  struct passwd *found = NULL;
  getpwuid_r(getuid(), &record, strings, sizeof strings, &found);
  return found ? wy_answer_with(found->pw_dir) : -ENOENT;
}

int64_t wy_backtrace(void) {
  wy_trace trace;
  wy_trace_capture(&trace, 0);
  FILE *answer = wy_answer_begin();
  wy_trace_print(&trace, answer);
  return wy_answer_end(answer);
}
