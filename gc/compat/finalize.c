// finalize.c: finalizers with no order. They run in GC_gcollect, or as an allocation starts.
#include "client.h"

// The data of an object in the heap, so that it keeps the other two alive until it has run.
typedef struct {
  GC_finalization_proc function;
  void *data, *client_data;
} Finalizer;

static wgc_table *finalizers; // by the object that each is for

void GC_register_finalizer_no_order(void *data, GC_finalization_proc function, void *client_data,
                                    GC_finalization_proc *old_function, void **old_client_data) {
  void *object = client_object_of(data);
  if (!finalizers) finalizers = wgc_table_create(client_heap);
  void *holder = wgc_table_get(finalizers, object);
  Finalizer old = holder ? *(Finalizer *)wgc_unmoving_data(holder) : (Finalizer){0};
  if (old_function) *old_function = old.function;
  if (old_client_data) *old_client_data = old.client_data;
  wgc_cancel_finalizers(client_heap, object);
  wgc_table_remove(finalizers, object);
  if (!function) return;
  holder = wgc_alloc_unmoving(&client_mutator, KIND_NORMAL, sizeof(Finalizer));
  if (!holder) client_fail("the heap has no room for a finalizer");
  *(Finalizer *)wgc_unmoving_data(holder) = (Finalizer){function, data, client_data};
  wgc_table_put(finalizers, object, holder);
  wgc_add_finalizer(client_heap, object, holder);
}

// A finalizer may allocate, which must not start the next one.
int GC_invoke_finalizers(void) {
  static bool is_running;
  client_enter();
  if (is_running) return 0;
  is_running = true;
  int count = 0;
  for (void *holder; (holder = wgc_take_finalizer(client_heap)); count++) {
    Finalizer *finalizer = wgc_unmoving_data(holder);
    void *object = client_object_of(finalizer->data);
    if (wgc_table_get(finalizers, object) == holder) wgc_table_remove(finalizers, object);
    finalizer->function(finalizer->data, finalizer->client_data);
  }
  is_running = client_has_finalizers_due = false;
  return count;
}
