// stand_ins.h: further workers, which keep actors running while threads wait for other processes.
//
// There is one for each thread that waits. It is a worker like any other until it finds, with its
// queue empty, that it is no longer needed. Then it rests until the next wait.
#ifndef WITHY_RUNTIME_STAND_INS_H
#define WITHY_RUNTIME_STAND_INS_H
#include <stdbool.h>

enum { WY_MOST_STAND_INS = 256 };

// False in a run that has to be replayed exactly.
bool wy_stand_ins_are_allowed(void);

// Around a call that may block for as long as another process likes.
void wy_blocking_begin(void);
void wy_blocking_end(void);
bool wy_blocking_is_under_way(void);

// For a pool whose only thread is `main`'s: has one more for good.
void wy_stand_ins_keep_one(void);

// For a stand-in. After true it must call wy_stand_in_rest, which returns when it is needed again.
bool wy_stand_in_resign(void);
void wy_stand_in_rest(void);

#endif
