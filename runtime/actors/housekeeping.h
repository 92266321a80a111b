// housekeeping.h: frees what no single actor would.
//
// An actor that is idle never collects, and one that is busy cannot tell how large the actors that
// it has dropped are. So each time that the program's memory doubles, a round begins, in which
// every heap that was used gets a major collection. Cycles are sought then, again soon after, and
// whenever the number of actors doubles.
#ifndef WITHY_RUNTIME_HOUSEKEEPING_H
#define WITHY_RUNTIME_HOUSEKEEPING_H
#include <stdint.h>

// Does what is due. The running actor, if there is one, is not collected.
void wy_housekeeping_check(void);
void wy_housekeeping_start_round(void);
uint32_t wy_housekeeping_round(void);

#endif
