// boehm.h: the calls of Boehm's collector that libgc.so.1 exports. Clients use Boehm's own headers.
#ifndef WGC_COMPAT_BOEHM_H
#define WGC_COMPAT_BOEHM_H
#include <stddef.h>

typedef void *(*GC_oom_func)(size_t bytes);
typedef void (*GC_warn_proc)(char *format, unsigned long argument);
typedef void (*GC_finalization_proc)(void *object, void *client_data);

#pragma GCC visibility push(default)

void GC_init(void);
void GC_gcollect(void);
void GC_set_max_heap_size(unsigned long bytes);
size_t GC_get_heap_size(void);
unsigned long GC_get_gc_no(void);

void GC_set_oom_fn(GC_oom_func function);
GC_oom_func GC_get_oom_fn(void);
void GC_set_warn_proc(GC_warn_proc function);
GC_warn_proc GC_get_warn_proc(void);
void GC_ignore_warn_proc(char *format, unsigned long argument);

void *GC_malloc(size_t bytes);
void *GC_malloc_atomic(size_t bytes);
void *GC_malloc_uncollectable(size_t bytes);
void *GC_malloc_ignore_off_page(size_t bytes);
void *GC_malloc_atomic_ignore_off_page(size_t bytes);
char *GC_strdup(const char *text);
char *GC_strndup(const char *text, size_t most);
void *GC_realloc(void *data, size_t bytes);
void GC_free(void *data);
void *GC_base(void *address);
size_t GC_size(const void *data);

void GC_add_roots(void *start, void *end);
void GC_remove_roots(void *start, void *end);

void GC_register_finalizer_no_order(void *data, GC_finalization_proc function, void *client_data,
                                    GC_finalization_proc *old_function, void **old_client_data);
int GC_invoke_finalizers(void);

#pragma GCC visibility pop

#endif
