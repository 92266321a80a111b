#include "actors/wakeup.h"
#include "actors/promise.h"

static wy_message *new_wakeup(void) { return wy_message_of(wy_message_new(WY_MIN_OBJECT_SIZE, 0)); }

// The closure is only lent, so it gains an owner.
wy_message *wy_wakeup_for_action(wy_ref closure) {
  wy_share(closure);
  wy_message *wakeup = new_wakeup();
  wakeup->number = WY_MESSAGE_EVENT;
  wakeup->action = wy_actor_add_action(closure);
  wakeup->slots[0] = wy_actor_reference(wy_now.actor);
  wy_node_retain(&wy_now.actor->node);
  return wakeup;
}

wy_message *wy_wakeup_for_promise(wy_ref promise) {
  wy_message *wakeup = new_wakeup();
  wakeup->reply = (wy_promise *)promise;
  wy_node_retain(&wakeup->reply->node);
  return wakeup;
}

void wy_wakeup_send(wy_message *wakeup) {
  if (wakeup->reply) {
    wy_promise_keep(&wakeup->reply->resolver, wy_message_new(WY_MIN_OBJECT_SIZE, 0));
    wy_message_free(wakeup);
    return;
  }
  wy_actor *actor = wy_actor_of(wakeup->slots[0]);
  wy_actor_post(actor, wakeup, 0);
  wy_node_release(&actor->node, 1);
}

void wy_wakeup_drop(wy_message *wakeup) {
  if (!wakeup->reply) {
    wy_actor *actor = wy_actor_of(wakeup->slots[0]);
    wy_actor_take_action(actor, wakeup->action);
    wy_node_release(&actor->node, 1);
  }
  wy_message_free(wakeup);
}

void wy_possession_adopt(wy_possession *possession, void (*release)(wy_possession *)) {
  wy_possession **first = &wy_actor_extras(wy_now.actor)->possessions;
  *possession = (wy_possession){.next = *first, .link = first, .release = release};
  if (*first) (*first)->link = &possession->next;
  *first = possession;
}

void wy_possession_release(wy_possession *possession) {
  *possession->link = possession->next;
  if (possession->next) possession->next->link = possession->link;
  possession->release(possession);
}
