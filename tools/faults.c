#include "faults.h"
#include <stdlib.h>
#include <string.h>

#ifdef WITHY_WITNESS
static const bool is_witness = true;
#else
static const bool is_witness = false;
#endif

bool faults_has(const char *name) {
  const char *planted = is_witness ? getenv("WITHY_FAULT") : NULL;
  return planted && strcmp(planted, name) == 0;
}
