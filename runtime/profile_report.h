// profile_report.h: prints the lines that cost the most.
#ifndef WITHY_RUNTIME_PROFILE_REPORT_H
#define WITHY_RUNTIME_PROFILE_REPORT_H
#include "withy_profile.h"
#include <stdio.h>

// `seconds` is the CPU time that all the samples stand for.
void wy_profile_print(const wy_line *lines, const wy_line_costs *costs, uint32_t count,
                      double seconds, FILE *out);

#endif
