#include "actors/resource.h"
#include "actors/actor.h"

_Static_assert(sizeof(wy_resource) <= WY_RESOURCE_SLOT, "a resource fits its slot");

wy_ref wy_resource_new(void *payload, void (*dispose)(void *payload)) {
  wy_resource *resource = wy_slab_take_node(WY_SORT_RESOURCE, sizeof *resource);
  resource->payload = payload;
  resource->dispose = dispose;
  wy_node_start(&resource->node, WY_SORT_RESOURCE);
  wy_actor_hold(&resource->node, false);
  return (wy_ref)resource;
}

void wy_resource_destroy(wy_resource *resource) {
  resource->dispose(resource->payload);
  wy_slab_give_node(resource, WY_SORT_RESOURCE, sizeof *resource);
}
