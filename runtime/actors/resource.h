// resource.h: something of the system's, such as an open file, that a Withy value refers to.
//
// It is counted as actors and promises are. So it may travel in a message, and is given up as soon
// as its last holder has collected, failed or died, with no turn of anyone's.
#ifndef WITHY_RUNTIME_RESOURCE_H
#define WITHY_RUNTIME_RESOURCE_H
#include "actors/node.h"

typedef struct {
  wy_node node;
  void *payload;
  // Runs on any thread, perhaps during a collection, so it must not touch a heap.
  void (*dispose)(void *payload);
} wy_resource;

// Its reference is its address, and the running actor holds it.
wy_ref wy_resource_new(void *payload, void (*dispose)(void *payload));
void wy_resource_destroy(wy_resource *resource);

static inline void *wy_resource_payload(wy_ref reference) {
  return ((wy_resource *)reference)->payload;
}

#endif
