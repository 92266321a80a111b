// turn.h: delivers an actor's messages.
#ifndef WITHY_RUNTIME_TURN_H
#define WITHY_RUNTIME_TURN_H
#include "actors/actor.h"

enum { WY_MESSAGES_PER_TURN = 128 };

// Runs a claimed actor on a bounded number of messages, and parks it.
void wy_turn_run(wy_actor *actor);

// For the running actor and a message that is an action, which this frees. True if the prelude is
// to run the action now.
bool wy_turn_prepare_action(wy_message *message);

#endif
