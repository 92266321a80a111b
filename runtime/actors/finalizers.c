#include "actors/finalizers.h"
#include "services.h"

struct wy_finalizers {
  size_t waiting; // registered, and not yet taken
  wy_message
      *notice;     // made ahead, since the hook may not allocate; null while it is in the mailbox
  uint32_t runner; // the place of that closure among the actor's actions
  bool had_last_turn;
};

static atomic_bool has_stopped;

static wy_finalizers *finalizers_of(const wy_actor *actor) {
  return actor->extras ? actor->extras->finalizers : NULL;
}

static wy_message *new_message(uint32_t number) {
  wy_message *message = wy_message_of(wy_message_new(WY_HEADER_SIZE, 0));
  message->number = number;
  return message;
}

// The closure is only lent, so it gains an owner.
void wy_on_collect(wy_ref object, wy_ref finalizer, wy_ref runner) {
  wy_extras *extras = wy_actor_extras(wy_now.actor);
  if (!extras->finalizers) {
    wy_share(runner);
    extras->finalizers = wy_slab_take(sizeof(wy_finalizers));
    *extras->finalizers = (wy_finalizers){.notice = new_message(WY_MESSAGE_FINALIZE),
                                          .runner = wy_actor_add_action(runner)};
  }
  extras->finalizers->waiting++;
  wgc_add_finalizer(wy_actor_heap(), object, finalizer);
}

wy_ref wy_due_finalizer(void) {
  wy_finalizers *own = finalizers_of(wy_now.actor);
  wy_ref finalizer = own && own->waiting ? wgc_take_finalizer(wy_actor_heap()) : NULL;
  if (finalizer) own->waiting--;
  return finalizer;
}

// Whoever collects a heap has claimed its actor, and finds the notice when parking it.
void wy_finalizers_announce(void *context) {
  (void)context;
  wy_finalizers *own = finalizers_of(wy_now.actor);
  if (!own->notice) return;
  wy_mailbox_push(&wy_now.actor->mailbox, own->notice, 0);
  own->notice = NULL;
}

static void begin_last_turn(wy_finalizers *own) {
  if (own->waiting) wgc_finalize_all(wy_actor_heap());
  while (own->had_last_turn && wy_due_finalizer()) continue;
  own->had_last_turn = true;
}

wy_ref wy_finalizers_receive(const wy_message *message) {
  wy_finalizers *own = finalizers_of(wy_now.actor);
  if (!own) return NULL; // the actor has started afresh since
  if (message->number == WY_MESSAGE_FINALIZE) {
    if (!own->notice) own->notice = new_message(WY_MESSAGE_FINALIZE);
  } else {
    begin_last_turn(own);
  }
  return own->waiting ? wy_now.actor->extras->actions.items[own->runner] : NULL;
}

bool wy_finalizers_need_last_turn(const wy_actor *actor) {
  const wy_finalizers *own = finalizers_of(actor);
  return own && own->waiting && !atomic_load(&has_stopped);
}

void wy_finalizers_post_last_turn(wy_actor *actor) {
  wy_actor_post(actor, new_message(WY_MESSAGE_FINALIZE_ALL), 0);
}

void wy_finalizers_stop(void) { atomic_store(&has_stopped, true); }

void wy_finalizers_free(wy_finalizers *finalizers) {
  if (finalizers->notice) wy_message_free(finalizers->notice);
  wy_slab_give(finalizers, sizeof *finalizers);
}
