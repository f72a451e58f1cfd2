/* troubles.h: gathers what went wrong in polling, so that many sensors share one note. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef enum {
    WL_TROUBLE_APPEARED,
    WL_TROUBLE_GONE,
    WL_TROUBLE_GARBAGE,
    WL_TROUBLE_DENIED,
    WL_TROUBLE_ASLEEP,
    WL_TROUBLE_INTRUSIVE,
    WL_TROUBLE_CPU_GAP,
    WL_TROUBLE_SUSPEND,
    WL_TROUBLE_KINDS,
} wl_trouble;

typedef struct wl_troubles wl_troubles;

wl_troubles *wl_troubles_new(wl_sink sink);
void wl_troubles_free(wl_troubles *troubles);

/* A name counts once for each kind. It is copied. */
void wl_troubles_add(wl_troubles *troubles, wl_trouble kind, const char *name);
void wl_troubles_add_cpu(wl_troubles *troubles, wl_trouble kind, uint32_t cpu);

/* Notes each kind when it first occurs, so that a recording that is cut off has it too. Names that
 * come later wait for the last call. */
void wl_troubles_write(wl_troubles *troubles, bool is_last);
