// allocate.c: making, resizing and freeing objects. A client sees only an object's data.
#include "client.h"
#include <errno.h>
#include <string.h>

// Boehm's clients may keep an object by a pointer just past its end.
enum { PAST_THE_END = 1 };

static void *allocate(uint32_t kind, size_t bytes) {
  client_enter();
  if (WGC_UNLIKELY(client_has_finalizers_due)) GC_invoke_finalizers();
  void *object =
      bytes == SIZE_MAX ? NULL : wgc_alloc_unmoving(&client_mutator, kind, bytes + PAST_THE_END);
  if (!object) return client_report_full_heap(bytes);
  if (kind == KIND_UNCOLLECTABLE) wgc_pin(client_heap, object);
  return wgc_unmoving_data(object);
}

void *GC_malloc(size_t bytes) { return allocate(KIND_NORMAL, bytes); }
void *GC_malloc_atomic(size_t bytes) { return allocate(KIND_ATOMIC, bytes); }
void *GC_malloc_uncollectable(size_t bytes) { return allocate(KIND_UNCOLLECTABLE, bytes); }
void *GC_malloc_ignore_off_page(size_t bytes) { return allocate(KIND_NORMAL, bytes); }
void *GC_malloc_atomic_ignore_off_page(size_t bytes) { return allocate(KIND_ATOMIC, bytes); }

char *GC_strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = allocate(KIND_ATOMIC, length + 1);
  if (!copy) {
    errno = ENOMEM;
    return NULL;
  }
  memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

char *GC_strdup(const char *text) { return text ? GC_strndup(text, strlen(text)) : NULL; }

void *client_object_of(const void *data) {
  client_enter();
  void *object = wgc_unmoving_at(client_heap, data);
  if (!object || wgc_unmoving_data(object) != data) {
    client_fail("a pointer that was passed is not the start of a live object");
  }
  return object;
}

void GC_free(void *data) {
  if (!data) return;
  void *object = client_object_of(data);
  if (wgc_kind_of(object) == KIND_UNCOLLECTABLE) wgc_unpin(client_heap, object);
  wgc_free_unmoving(&client_mutator, object);
}

void *GC_realloc(void *data, size_t bytes) {
  if (!data) return allocate(KIND_NORMAL, bytes);
  if (bytes == 0) {
    GC_free(data);
    return NULL;
  }
  void *object = client_object_of(data);
  uint32_t kind = wgc_kind_of(object);
  size_t room = wgc_unmoving_size(object) - PAST_THE_END;
  if (bytes <= room && bytes >= room / 2) {
    // What is cut off must keep nothing alive, and be zero if the object grows again.
    if (kind != KIND_ATOMIC) memset((char *)data + bytes, 0, room - bytes);
    return data;
  }
  void *resized = allocate(kind, bytes);
  if (!resized) return NULL;
  memcpy(resized, data, bytes < room ? bytes : room);
  GC_free(data);
  return resized;
}

void *GC_base(void *address) {
  client_enter();
  void *object = wgc_unmoving_at(client_heap, address);
  return object && address >= wgc_unmoving_data(object) ? wgc_unmoving_data(object) : NULL;
}

size_t GC_size(const void *data) {
  return data ? wgc_unmoving_size(client_object_of(data)) - PAST_THE_END : 0;
}
