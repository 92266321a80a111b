// endpoint.h: what to do when the process runs out of descriptors.
#ifndef WITHY_RUNTIME_EVENTS_ENDPOINT_H
#define WITHY_RUNTIME_EVENTS_ENDPOINT_H
#include <stdbool.h>

// A safepoint. If that is what the `errno` means, raises the limit, or else collects the sockets
// and pipes that nothing refers to. True if the call is worth another try.
bool wy_endpoint_make_room(int cause);

#endif
