/* codec.h: records to bytes and back. A codec's state starts afresh in each zstd frame. */
#pragma once

#include <glib.h>

#include "capture/record.h"

/* Zero it to start. */
typedef struct {
    /* One for each type, so that a reader can skip a type and still follow the others. */
    uint64_t last_time_ns[WL_RECORD_TYPE_END];
} wl_encoder;

void wl_encode(wl_encoder *encoder, const wl_record *record, GString *bytes);

/* Passes each known record to the sink. Fails at one that is malformed or that the sink refuses. */
bool wl_decode_all(wl_bytes bytes, wl_sink sink);
