/* namer.c: names a recording's frames on a thread of its own. */
#include "collect/namer.h"

#include <fcntl.h>

#include "base/fd.h"
#include "capture/codec.h"

enum {
    CODE_BUDGET_BYTES = 256 << 10
};

typedef struct {
    wl_encoder encoder;
    GString *records;
    GArray *fds; /* wl_fd, one for each module among the records */
    bool is_last;
} parcel;

struct wl_namer {
    GThread *thread;
    GAsyncQueue *queue;
    parcel *open;
    GArray *hits; /* uint64_t by frame number; the thread's from the last parcel on */
    /* The thread's own. */
    wl_batch *batch;
    wl_resolver *resolver;
    uint32_t modules;
};

static parcel *new_parcel(void)
{
    parcel *fresh = g_new0(parcel, 1);
    fresh->records = g_string_new(NULL);
    fresh->fds = g_array_new(FALSE, FALSE, sizeof(wl_fd));
    g_array_set_clear_func(fresh->fds, (GDestroyNotify)wl_fd_clear);
    return fresh;
}

static void free_parcel(parcel *done)
{
    g_string_free(done->records, TRUE);
    g_array_unref(done->fds);
    g_free(done);
}

static void *work(void *context)
{
    wl_namer *namer = context;
    for (bool is_last = false; !is_last;) {
        parcel *next = g_async_queue_pop(namer->queue);
        is_last = next->is_last;
        wl_decode_all((wl_bytes){(const uint8_t *)next->records->str, next->records->len},
                      wl_resolver_sink(namer->resolver));
        for (guint i = 0; i < next->fds->len; i++)
            wl_resolver_offer_file(namer->resolver, ++namer->modules,
                                   g_array_index(next->fds, wl_fd, i));
        free_parcel(next);
        wl_resolver_add_names(namer->resolver);
        wl_resolver_add_source(namer->resolver);
        if (is_last)
            wl_resolver_add_code(namer->resolver, namer->hits, CODE_BUDGET_BYTES);
        wl_batch_flush(namer->batch);
    }
    return NULL;
}

wl_namer *wl_namer_new(wl_writer *writer, const wl_resolve_options *options)
{
    wl_namer *namer = g_new0(wl_namer, 1);
    namer->queue = g_async_queue_new();
    namer->open = new_parcel();
    namer->hits = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint64_t)), 1);
    namer->batch = wl_batch_new(writer);
    namer->resolver = wl_resolver_new(options, wl_batch_sink(namer->batch));
    namer->thread = g_thread_new("wattline-names", work, namer);
    return namer;
}

void wl_namer_free(wl_namer *namer)
{
    if (namer->thread)
        wl_namer_finish(namer);
    wl_resolver_free(namer->resolver);
    wl_batch_free(namer->batch);
    g_array_unref(namer->hits);
    free_parcel(namer->open);
    g_async_queue_unref(namer->queue);
    g_free(namer);
}

void wl_namer_add_module(wl_namer *namer, const wl_record *module, int fd)
{
    wl_fd copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    g_array_append_val(namer->open->fds, copy);
    wl_encode(&namer->open->encoder, module, namer->open->records);
}

void wl_namer_add(wl_namer *namer, const wl_record *record)
{
    if (record->type == WL_RECORD_FRAME)
        g_array_set_size(namer->hits, namer->hits->len + 1);
    wl_encode(&namer->open->encoder, record, namer->open->records);
}

void wl_namer_count_hit(wl_namer *namer, uint32_t frame)
{
    g_array_index(namer->hits, uint64_t, frame)++;
}

void wl_namer_submit(wl_namer *namer)
{
    if (namer->open->records->len == 0 && !namer->open->is_last)
        return;
    g_async_queue_push(namer->queue, namer->open);
    namer->open = new_parcel();
}

void wl_namer_finish(wl_namer *namer)
{
    namer->open->is_last = true;
    wl_namer_submit(namer);
    g_thread_join(g_steal_pointer(&namer->thread));
}
