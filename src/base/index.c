/* index.c: an open-addressed table from integer pairs to their numbers. */
#include "base/index.h"

enum {
    FIRST_CAPACITY = 256
};

typedef struct {
    uint64_t first;
    uint32_t second;
    uint32_t number_plus_one; /* zero marks a free slot */
} slot;

struct wl_index {
    slot *slots;
    size_t capacity; /* a power of two */
    uint32_t count;
};

wl_index *wl_index_new(void)
{
    wl_index *index = g_new0(wl_index, 1);
    index->capacity = FIRST_CAPACITY;
    index->slots = g_new0(slot, index->capacity);
    return index;
}

void wl_index_free(wl_index *index)
{
    g_free(index->slots);
    g_free(index);
}

void wl_index_clear(wl_index *index)
{
    if (index->count)
        memset(index->slots, 0, index->capacity * sizeof *index->slots);
    index->count = 0;
}

static slot *slot_for(const wl_index *index, uint64_t first, uint32_t second)
{
    for (size_t at = wl_hash_pair(first, second);; at++) {
        slot *candidate = &index->slots[at & (index->capacity - 1)];
        if (!candidate->number_plus_one ||
            (candidate->first == first && candidate->second == second))
            return candidate;
    }
}

static void grow(wl_index *index)
{
    g_autofree slot *old = index->slots;
    size_t old_capacity = index->capacity;
    index->capacity *= 2;
    index->slots = g_new0(slot, index->capacity);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].number_plus_one)
            *slot_for(index, old[i].first, old[i].second) = old[i];
}

uint32_t wl_index_add(wl_index *index, uint64_t first, uint32_t second)
{
    slot *found = slot_for(index, first, second);
    if (found->number_plus_one)
        return found->number_plus_one - 1;
    *found = (slot){first, second, ++index->count};
    if (index->count > index->capacity / 4 * 3)
        grow(index);
    return index->count - 1;
}

uint32_t wl_index_find(const wl_index *index, uint64_t first, uint32_t second)
{
    return slot_for(index, first, second)->number_plus_one - 1;
}

uint32_t wl_index_count(const wl_index *index)
{
    return index->count;
}
