/* tally.h: sums spans, wake-ups and CPU time, for a recording that keeps no timeline. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef struct wl_tally wl_tally;

wl_tally *wl_tally_new(wl_sink out);
void wl_tally_free(wl_tally *tally);

/* Takes only those three types of record. */
wl_sink wl_tally_sink(wl_tally *tally);

/* Writes the sums as records that cover this span, and starts afresh. */
void wl_tally_flush(wl_tally *tally, uint64_t start_ns, uint64_t end_ns);
