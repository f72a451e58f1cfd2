/* reorder.c: an insertion sort over a ring, which costs nothing while events come in order. */
#include "import/reorder.h"

enum {
    CAPACITY = 4096
};

struct wl_reorder {
    uint64_t first, end;
    struct {
        uint64_t time_ns;
        wl_held_event *held;
    } ring[CAPACITY];
    wl_held_event storage[CAPACITY];
};

wl_reorder *wl_reorder_new(void)
{
    wl_reorder *queue = g_new0(wl_reorder, 1);
    for (size_t i = 0; i < CAPACITY; i++)
        queue->ring[i].held = &queue->storage[i];
    return queue;
}

void wl_reorder_free(wl_reorder *queue)
{
    g_free(queue);
}

bool wl_reorder_is_full(const wl_reorder *queue)
{
    return queue->end - queue->first == CAPACITY;
}

wl_held_event *wl_reorder_insert(wl_reorder *queue, uint64_t time_ns)
{
    g_assert(!wl_reorder_is_full(queue));
    uint64_t at = queue->end++;
    wl_held_event *vacant = queue->ring[at % CAPACITY].held;
    for (; at > queue->first && queue->ring[(at - 1) % CAPACITY].time_ns > time_ns; at--)
        queue->ring[at % CAPACITY] = queue->ring[(at - 1) % CAPACITY];
    queue->ring[at % CAPACITY].time_ns = time_ns;
    queue->ring[at % CAPACITY].held = vacant;
    return vacant;
}

const wl_held_event *wl_reorder_pop(wl_reorder *queue)
{
    return queue->first == queue->end ? NULL : queue->ring[queue->first++ % CAPACITY].held;
}
