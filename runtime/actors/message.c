#include "actors/message.h"
#include "actors/actor.h"
#include "actors/promise.h"
#include "process.h"
#include <string.h>

static _Thread_local wy_slots chosen_slots;
static _Thread_local wy_message *last_copy;

void wy_message_leave_thread(void) {
  free((void *)chosen_slots.items);
  chosen_slots = (wy_slots){0};
}

static size_t whole_size(const wy_message *message) {
  return offsetof(wy_message, size) + message->size;
}

wy_ref wy_message_new(uint32_t size, uint32_t reference_count) {
  wy_message *message = wy_slab_take(offsetof(wy_message, size) + size);
  *message = (wy_message){.size = size, .reference_count = reference_count};
  return wy_message_payload(message);
}

void wy_message_free(wy_message *message) {
  if (message->reply) wy_node_release(&message->reply->node, 1);
  wy_slab_give(message, whole_size(message));
}

// Null for a slot that points into the message's own cargo.
static wy_node *node_in_slot(const wy_message *message, uint32_t slot) {
  wy_node *node = wy_node_at(message->slots[slot]);
  for (const wy_parcel *parcel = message->parcels; node && parcel; parcel = parcel->next) {
    if (parcel->cargo && node == &parcel->cargo->node) return NULL;
  }
  return node;
}

static size_t pack_kind(wy_message *message, const uint8_t *traces, uint32_t trace) {
  chosen_slots.count = 0;
  for (uint32_t i = 0; i < message->reference_count; i++) {
    bool is_of_kind = (traces ? traces[i] : WY_TRACE_IMMUTABLE) == trace;
    if (is_of_kind && wgc_owner_of(&wy_process.map, message->slots[i]))
      WY_PUSH(&chosen_slots, &message->slots[i]);
  }
  if (chosen_slots.count == 0) return 0;
  wy_packing packing =
      wy_parcel_pack(chosen_slots.items, chosen_slots.count, trace, message->is_kept);
  if (packing.parcel) {
    packing.parcel->next = message->parcels;
    message->parcels = packing.parcel;
  }
  return packing.bytes;
}

size_t wy_message_pack(wy_message *message, const uint8_t *traces) {
  size_t bytes = whole_size(message);
  if (message->reference_count == 0) return bytes;
  bytes += pack_kind(message, traces, WY_TRACE_MUTABLE);
  bytes += pack_kind(message, traces, WY_TRACE_IMMUTABLE);
  for (uint32_t i = 0; i < message->reference_count; i++) {
    wy_node *node = node_in_slot(message, i);
    if (!node) continue;
    wy_promise_note_sent(node, message->slots[i]);
    wy_actor_lend(node);
  }
  return bytes;
}

static void open_slots(wy_message *message, uint32_t traces, bool keeps) {
  if (message->reference_count == 0) return;
  wy_actor_collect_if_due();
  if (message->parcels) {
    chosen_slots.count = 0;
    for (uint32_t i = 0; i < message->reference_count; i++)
      WY_PUSH(&chosen_slots, &message->slots[i]);
    wy_parcel_unpack(&message->parcels, traces, keeps, chosen_slots.items, chosen_slots.count);
  }
  for (uint32_t i = 0; i < message->reference_count; i++) {
    wy_node *node = node_in_slot(message, i);
    if (node && keeps) wy_node_retain(node);
    if (node) wy_actor_hold(node, false);
  }
}

void wy_message_open(wy_message *message, uint32_t traces) { open_slots(message, traces, false); }

wy_message *wy_message_open_copy(const wy_message *message, uint32_t traces) {
  wy_message *copy = memcpy(wy_slab_take(whole_size(message)), message, whole_size(message));
  open_slots(copy, traces, true);
  if (last_copy) wy_message_free(last_copy);
  return last_copy = copy;
}

bool wy_message_can_be_copied(const wy_message *message) {
  for (const wy_parcel *parcel = message->parcels; parcel; parcel = parcel->next) {
    if (parcel->cargo) return false;
  }
  return true;
}

void wy_message_visit(const wy_message *message, wy_edge_visitor *visit, void *context) {
  for (uint32_t i = 0; i < message->reference_count; i++) {
    wy_node *node = node_in_slot(message, i);
    if (node) visit(node, 1, context);
  }
  wy_parcel_visit(message->parcels, visit, context);
}

void wy_message_discard(wy_message *message) {
  for (uint32_t i = 0; i < message->reference_count; i++) {
    wy_node *node = node_in_slot(message, i);
    if (node) wy_node_release(node, 1);
  }
  wy_parcel_discard(message->parcels);
  wy_message_free(message);
}
