// finalizers.h: gives the actions of `on_collect` their turns.
//
// A collection that finds a dead object puts a notice in its own actor's mailbox. An actor that
// nothing can reach gets one last turn, in which all its objects count as dead. A second such turn
// only drops them, or an action that registers another would keep the program going for ever.
#ifndef WITHY_RUNTIME_FINALIZERS_H
#define WITHY_RUNTIME_FINALIZERS_H
#include "actors/actor.h"

// The collector's hook.
void wy_finalizers_announce(void *context);

// For the running actor, and a WY_MESSAGE_FINALIZE or WY_MESSAGE_FINALIZE_ALL. Gives the closure
// that runs what is due, or null if nothing can be.
wy_ref wy_finalizers_receive(const wy_message *message);

// For a claimed actor.
bool wy_finalizers_need_last_turn(const wy_actor *actor);
void wy_finalizers_post_last_turn(wy_actor *actor);

// The program has ended, so the actors that go from here on get no last turn.
void wy_finalizers_stop(void);

void wy_finalizers_free(wy_finalizers *finalizers);

#endif
