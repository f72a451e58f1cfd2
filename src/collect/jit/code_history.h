/* code_history.h: which code was at an address at a time. Ranges may overlap in any way. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct wl_code_history wl_code_history;

typedef struct {
    uint64_t start;
    uint64_t size;    /* start + size must not wrap */
    uint64_t time_ns; /* from when it holds; 0 if that is not known */
    void *code;       /* the caller's own */
} wl_code_tenure;

wl_code_history *wl_code_history_new(void);
void wl_code_history_free(wl_code_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_code_history, wl_code_history_free)

void wl_code_history_add(wl_code_history *history, wl_code_tenure range);
uint32_t wl_code_history_count(const wl_code_history *history);

/* Among the first `count` ranges, the last that holds the address and has begun by then; or NULL.
 * It lasts until the next range is added. */
const wl_code_tenure *wl_code_history_find(const wl_code_history *history, uint64_t address,
                                           uint64_t time_ns, uint32_t count);
