/* index.h: numbers pairs of integers 0, 1, 2, ... in order of first sight.
 *
 * GHashTable would need an allocation for each such key; this allocates only when it doubles, so
 * it can sit on the per-sample path. One thread at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WL_INDEX_NONE UINT32_MAX

typedef struct wl_index wl_index;

wl_index *wl_index_new(void);
void wl_index_free(wl_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_index, wl_index_free)

/* Forgets every pair. */
void wl_index_clear(wl_index *index);

/* The pair's number. A new pair gets the count of pairs before it. */
uint32_t wl_index_add(wl_index *index, uint64_t first, uint32_t second);

/* The pair's number, or WL_INDEX_NONE. */
uint32_t wl_index_find(const wl_index *index, uint64_t first, uint32_t second);

uint32_t wl_index_count(const wl_index *index);

/* Adds the pair, and tells whether this is its first sight. */
static inline bool wl_index_is_new(wl_index *index, uint64_t first, uint32_t second)
{
    uint32_t count = wl_index_count(index);
    return wl_index_add(index, first, second) == count;
}

static inline uint64_t wl_hash_pair(uint64_t first, uint32_t second)
{
    uint64_t hash = (first ^ (second * 0xd6e8feb86659fd93ULL)) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 32);
}
