// own_process.c: the running process.
#include "output.h"
#include "process.h"
#include "system/system.h"
#include <unistd.h>

void wy_exit(int64_t status) {
  wy_process_claim_exit();
  wy_output_flush();
  wy_process_exit((int)status);
}

int64_t wy_process_id(void) { return getpid(); }
