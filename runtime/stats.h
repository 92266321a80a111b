// stats.h: the report that WITHY_STATS asks for.
#ifndef WITHY_RUNTIME_STATS_H
#define WITHY_RUNTIME_STATS_H
#include <stdbool.h>

// Creates the file, so that a bad path shows before the work is done. False after a report.
bool wy_stats_open(void);
void wy_stats_write(void);

void wy_stats_count_copy_on_write(void);
void wy_stats_count_steal(void);

#endif
