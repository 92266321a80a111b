// main_actor.h: `main` as an actor, whose turns run while it awaits and after it has returned.
// In a library, each guest is such an actor.
#ifndef WITHY_RUNTIME_MAIN_ACTOR_H
#define WITHY_RUNTIME_MAIN_ACTOR_H

// After `main` has returned: runs actors and actions until nothing is pending.
void wy_main_actor_finish(void);
// Has `hook` called then, to drop what might wake an actor and yet is not pending.
void wy_main_actor_when_quiet(void (*hook)(void));
// For a guest at the end of a call: runs the actions that are due by now.
void wy_main_actor_run_due(void);
// Then lets go of everything, to see that every count comes back. Returns how many do not.
unsigned long wy_main_actor_tear_down(void);

#endif
