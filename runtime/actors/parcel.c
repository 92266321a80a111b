#include "actors/parcel.h"
#include "actors/actor.h"
#include "process.h"
#include "stats.h"
#include <string.h>

enum {
  SMALL_GRAPH = WGC_MAX_SMALL_SIZE / 2, // a message's two parcels fit in one allocation
  MOST_PLAIN_SLOTS = 4,
  CHAIN_SLACK = 1 << 20,
};

static wy_node **held_by(const wy_parcel *parcel) { return (wy_node **)(parcel + 1); }

static wy_named_object *named_in(const wy_parcel *parcel) {
  return (wy_named_object *)(held_by(parcel) + parcel->held_count);
}

static char *bytes_of(const wy_parcel *parcel) {
  return (char *)(named_in(parcel) + parcel->named_count);
}

static size_t whole_size(const wy_parcel *parcel) {
  return sizeof *parcel + parcel->held_count * sizeof(wy_node *) +
         parcel->named_count * sizeof(wy_named_object) + parcel->size;
}

static wy_parcel *new_parcel(wy_parcel header) {
  wy_parcel *parcel = wy_slab_take(whole_size(&header));
  *parcel = header;
  wy_stats_count_parcels(1);
  return parcel;
}

static void free_parcel(wy_parcel *parcel) {
  if (parcel->cargo) wy_region_destroy(parcel->cargo);
  wy_stats_count_parcels(-1);
  wy_slab_give(parcel, whole_size(parcel));
}

// ---- Moving a run of objects ----

typedef struct {
  const char *from;
  char *to;
  size_t size;
} move;

static wy_ref moved(const move *run, wy_ref reference) {
  size_t offset = (uintptr_t)reference - (uintptr_t)run->from;
  return offset < run->size ? run->to + offset : reference;
}

static void move_objects(const move *run) {
  memcpy(run->to, run->from, run->size);
  for (wy_ref object = run->to; object < run->to + run->size;) {
    wy_shape shape = wy_shape_of(&wy_process.program->kinds[wy_kind_of(object)], object);
    WY_EACH_SLOT (offset, shape)
      WY_AT(wy_ref, object, offset) = moved(run, WY_AT(wy_ref, object, offset));
    object += shape.size;
  }
}

// ---- Packing ----

static void seal_buffer(wy_ref buffer) {
  if (wy_header(buffer)->client_count != WY_COUNT_SATURATED)
    wy_header(buffer)->client_count = WY_COUNT_SATURATED;
}

// The sender holds each new region, since stale references to its buffer may remain.
static size_t detach_flat_buffers(const wy_copy *copy) {
  size_t bytes = 0;
  WY_EACH (i, copy->flat) {
    wy_ref buffer = copy->flat.items[i].buffer;
    if (!copy->flat.items[i].stays_mutable) seal_buffer(buffer);
    if (wy_node_at(buffer)) continue;
    wy_region *region = wy_region_new(WY_REGION_FLAT);
    wgc_bale_take(&wy_self.mutator, &region->area.bale, buffer);
    bytes += region->fresh_bytes = region->area.bale.bytes;
    wy_node_start(&region->node, WY_SORT_REGION);
    wy_actor_hold(&region->node, true);
  }
  return bytes;
}

static uint32_t count_held(const wy_copy *copy) {
  size_t count = copy->held.count;
  WY_EACH (i, copy->flat) count += !copy->flat.items[i].is_root;
  return (uint32_t)count;
}

static void take_counts(const wy_copy *copy, wy_node **held) {
  WY_EACH (i, copy->held) wy_actor_lend(*held++ = copy->held.items[i]);
  WY_EACH (i, copy->flat) {
    if (!copy->flat.items[i].is_root)
      wy_actor_lend(*held++ = wy_node_at(copy->flat.items[i].buffer));
  }
}

// A buffer that the sender keeps was given a second owner for the send, whose work is now done.
static void replace_root(wy_ref *slot, wy_ref copy) {
  if (copy != *slot) wy_release(*slot);
  *slot = copy;
}

static wy_packing wrap(const wy_copy *copy, wy_region *cargo, uint32_t trace,
                       wy_ref *const *slots) {
  size_t bytes = detach_flat_buffers(copy) + copy->size + (cargo ? cargo->area.bale.bytes : 0);
  if (!cargo && copy->size == 0) return (wy_packing){NULL, bytes};
  wy_parcel *parcel = new_parcel((wy_parcel){.cargo = cargo,
                                             .size = (uint32_t)copy->size,
                                             .held_count = count_held(copy),
                                             .named_count = (uint32_t)copy->named.count,
                                             .trace = trace});
  take_counts(copy, held_by(parcel));
  move run = {copy->bytes, bytes_of(parcel), copy->size};
  move_objects(&run);
  WY_EACH (i, copy->named) {
    named_in(parcel)[i] =
        (wy_named_object){moved(&run, copy->named.items[i].object), copy->named.items[i].identity};
  }
  WY_EACH (i, copy->roots) replace_root(slots[i], moved(&run, copy->roots.items[i]));
  return (wy_packing){parcel, bytes};
}

// A flat region weighs on only the first sealed region that refers to it, unless `counts_all`.
static size_t weigh_flat_buffers(const wy_copy *copy, bool counts_all) {
  size_t bytes = 0;
  WY_EACH (i, copy->flat) {
    wy_region *flat = (wy_region *)wy_node_at(copy->flat.items[i].buffer);
    bool was_weighed = atomic_exchange_explicit(&flat->is_weighed, true, memory_order_relaxed);
    if (counts_all || !was_weighed) bytes += flat->area.bale.bytes;
  }
  return bytes;
}

// True if what the new region adds to its chain has come to outweigh what the chain started with.
static bool weigh_chain(wy_region *region, const wy_copy *copy) {
  size_t own = region->area.bale.bytes;
  WY_EACH (i, copy->sealed_in_place) own += wgc_buffer_size(copy->sealed_in_place.items[i]);
  size_t behind = 0;
  region->base_bytes = 0;
  WY_EACH (i, copy->held) {
    const wy_region *earlier = (const wy_region *)copy->held.items[i];
    if (earlier->node.sort != WY_SORT_REGION || earlier->use != WY_REGION_SEALED) continue;
    if (earlier->chain_bytes > behind) behind = earlier->chain_bytes;
    if (earlier->base_bytes > region->base_bytes) region->base_bytes = earlier->base_bytes;
  }
  region->fresh_bytes = own + detach_flat_buffers(copy);
  region->chain_bytes = behind + own + weigh_flat_buffers(copy, behind == 0);
  if (!behind) region->base_bytes = region->chain_bytes;
  return behind > 2 * region->base_bytes + CHAIN_SLACK;
}

static void finish_sealing(wy_region *region, const wy_copy *copy, wy_ref *const *slots) {
  region->held_count = count_held(copy);
  if (region->held_count)
    region->held = wy_reallocate(NULL, region->held_count * sizeof(wy_node *));
  take_counts(copy, region->held);
  WY_EACH (i, copy->patches) *copy->patches.items[i].slot = copy->patches.items[i].value;
  WY_EACH (i, copy->sealed_in_place) {
    seal_buffer(copy->sealed_in_place.items[i]);
    wgc_bale_take(&wy_self.mutator, &region->area.bale, copy->sealed_in_place.items[i]);
  }
  WY_EACH (i, copy->roots) replace_root(slots[i], copy->roots.items[i]);
  atomic_store_explicit(&region->node.has_edges, region->held_count > 0, memory_order_relaxed);
  wy_node_start(&region->node, WY_SORT_REGION);
}

static const wy_copy *copy_to_seal(wy_region *region, bool flattens, wy_ref *const *slots,
                                   size_t count) {
  wy_copy_plan plan = {.purpose = WY_COPY_SEALED, .flattens = flattens, .bale = &region->area.bale};
  return wy_copier_copy(plan, slots, count);
}

wy_region *wy_parcel_seal_apart(wy_ref *const *slots, size_t count, wy_region_use use) {
  wy_region *region = wy_region_new(use);
  const wy_copy *copy = copy_to_seal(region, true, slots, count);
  weigh_chain(region, copy);
  finish_sealing(region, copy, slots);
  if (use == WY_REGION_CONSTANTS) region->fresh_bytes = 0;
  return region;
}

// The patches pass no barrier, so the sender's holding is old.
static wy_packing seal(wy_ref *const *slots, size_t count) {
  wy_region *region = wy_region_new(WY_REGION_SEALED);
  const wy_copy *copy = copy_to_seal(region, false, slots, count);
  if (weigh_chain(region, copy)) {
    wy_region_destroy(region);
    region = wy_parcel_seal_apart(slots, count, WY_REGION_SEALED);
  } else {
    finish_sealing(region, copy, slots);
  }
  wy_actor_hold(&region->node, true);
  return (wy_packing){NULL, region->fresh_bytes};
}

// Zero unless the slots hold different small buffers of the caller's heap, with no references in
// them. Strings and bytes are most of what is sent, and need no walk.
static size_t size_if_plain(wy_ref *const *slots, size_t count) {
  size_t size = 0;
  for (size_t i = 0; i < count; i++) {
    wy_ref object = *slots[i];
    if (i == MOST_PLAIN_SLOTS || wgc_owner_of(&wy_process.map, object) & WGC_BALE_BIT) return 0;
    const wy_kind *kind = &wy_process.program->kinds[wy_kind_of(object)];
    if (!kind->is_buffer || wy_reference_count(kind) > 0) return 0;
    for (size_t earlier = 0; earlier < i; earlier++) {
      if (*slots[earlier] == object) return 0;
    }
    size += wy_shape_of(kind, object).size;
  }
  return size <= SMALL_GRAPH ? size : 0;
}

static wy_packing pack_plain(wy_ref *const *slots, size_t count, uint32_t trace, size_t size) {
  wy_parcel *parcel = new_parcel((wy_parcel){.size = (uint32_t)size, .trace = trace});
  char *copy = bytes_of(parcel);
  for (size_t i = 0; i < count; i++) {
    uint32_t kind = wy_kind_of(*slots[i]);
    size_t bytes = wy_shape_of(&wy_process.program->kinds[kind], *slots[i]).size;
    memcpy(copy, *slots[i], bytes);
    *(wgc_word *)copy = WGC_HEADER(kind);
    replace_root(slots[i], copy);
    copy += bytes;
  }
  return (wy_packing){parcel, size};
}

wy_packing wy_parcel_pack(wy_ref *const *slots, size_t count, uint32_t trace, bool is_kept) {
  size_t plain_size = size_if_plain(slots, count);
  if (plain_size) return pack_plain(slots, count, trace, plain_size);
  wy_copy_plan plan = {.purpose = WY_COPY_GIVEN,
                       .is_mutable = trace == WY_TRACE_MUTABLE && !is_kept,
                       .budget = SMALL_GRAPH};
  const wy_copy *copy = wy_copier_copy(plan, slots, count);
  if (copy) return wrap(copy, NULL, trace, slots);
  if (trace != WY_TRACE_MUTABLE) return seal(slots, count);
  wy_region *cargo = wy_region_new(WY_REGION_CARGO);
  plan.bale = &cargo->area.bale;
  return wrap(wy_copier_copy(plan, slots, count), cargo, trace, slots);
}

bool wy_parcel_pack_own(wy_ref *const *slots, size_t count, wy_parcel **parcel) {
  const wy_copy *copy = wy_copier_copy(
      (wy_copy_plan){.purpose = WY_COPY_OWN, .budget = WGC_MAX_SMALL_SIZE}, slots, count);
  if (copy) *parcel = wrap(copy, NULL, WY_TRACE_MUTABLE, slots).parcel;
  return copy;
}

wy_parcel *wy_parcel_of_text(const char *bytes, size_t *length, wy_ref *slot) {
  if (*length > SMALL_GRAPH - WY_BUFFER_DATA) {
    *length = SMALL_GRAPH - WY_BUFFER_DATA;
    while ((bytes[*length] & 0xc0) == 0x80) --*length; // the middle of a character
  }
  uint32_t size = (WY_BUFFER_DATA + *length + WGC_ALIGNMENT - 1) / WGC_ALIGNMENT * WGC_ALIGNMENT;
  wy_parcel *parcel = new_parcel((wy_parcel){.size = size, .trace = WY_TRACE_IMMUTABLE});
  *slot = bytes_of(parcel);
  *(wy_static_object *)*slot = (wy_static_object){WGC_HEADER(WY_BYTES_KIND), size};
  memcpy(*slot + WY_BUFFER_DATA, bytes, *length);
  return parcel;
}

// ---- Unpacking ----

// All that may collect comes first, since nothing roots a parcel's objects once they are in the
// heap.
static char *make_room_for(const wy_parcel *list, uint32_t traces) {
  size_t size = 0;
  for (const wy_parcel *parcel = list; parcel; parcel = parcel->next) {
    if (!(parcel->trace & traces)) continue;
    size += parcel->size;
    if (!parcel->cargo) continue;
    wy_actor_heap();
    wgc_collect_if_due(&wy_self.mutator);
  }
  return size ? wgc_alloc(&wy_self.mutator, WGC_HEADER(WY_BYTES_KIND), size) : NULL;
}

static void bring_in(const wy_parcel *parcel, const move *run, bool keeps) {
  if (parcel->cargo) wgc_bale_adopt(&wy_self.mutator, &parcel->cargo->area.bale);
  if (run->size) move_objects(run);
  for (uint32_t i = 0; i < parcel->named_count; i++) {
    wy_named_object named = named_in(parcel)[i];
    wgc_set_identity(wy_actor_heap(), moved(run, named.object), named.identity);
  }
  for (uint32_t i = 0; i < parcel->held_count; i++) {
    if (keeps) wy_node_retain(held_by(parcel)[i]);
    wy_actor_hold(held_by(parcel)[i], false);
  }
}

void wy_parcel_unpack(wy_parcel **list, uint32_t traces, bool keeps, wy_ref *const *slots,
                      size_t count) {
  char *room = make_room_for(*list, traces);
  while (*list) {
    wy_parcel *parcel = *list;
    bool is_opened = parcel->trace & traces;
    if (is_opened) {
      move run = {bytes_of(parcel), room, parcel->size};
      bring_in(parcel, &run, keeps);
      for (size_t i = 0; i < count; i++) *slots[i] = moved(&run, *slots[i]);
      if (run.size) room += run.size;
    }
    if (is_opened && !keeps) {
      *list = parcel->next;
      free_parcel(parcel);
    } else {
      list = &parcel->next;
    }
  }
}

void wy_parcel_visit(const wy_parcel *list, wy_edge_visitor *visit, void *context) {
  for (; list; list = list->next) {
    for (uint32_t i = 0; i < list->held_count; i++) visit(held_by(list)[i], 1, context);
  }
}

void wy_parcel_discard(wy_parcel *list) {
  wy_parcel_visit(list, wy_node_release_edge, NULL);
  while (list) {
    wy_parcel *next = list->next;
    free_parcel(list);
    list = next;
  }
}
