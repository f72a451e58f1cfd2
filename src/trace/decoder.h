/* decoder.h: reads a tracepoint's binary record, by the layout that its kernel gave. */
#pragma once

#include <traceevent/event-parse.h>

#include "base/cursor.h"
#include "trace/tracepoints.h"

enum {
    WL_TRACE_TEXT_BYTES = 128
};

typedef struct {
    const wl_tracepoint *point;
    struct tep_format_field *tid, *flags, *numbers[WL_TRACE_FIELDS], *texts[WL_TRACE_FIELDS];
    char storage[WL_TRACE_FIELDS][WL_TRACE_TEXT_BYTES];
} wl_trace_decoder;

/* Names the kernel function, or else gives the string, at an address. NULL if it cannot. */
typedef const char *(*wl_address_namer)(void *context, uint64_t address, bool is_function);

/* Borrows `format`. Fails if it lacks one of the point's numbers. */
bool wl_trace_decoder_init(wl_trace_decoder *decoder, const wl_tracepoint *point,
                           struct tep_event *format);

/* Fills all of `event` but the time and the CPU. Its texts last until the next call. Fails if the
 * record is too short. */
bool wl_trace_decode(wl_trace_decoder *decoder, wl_bytes record, wl_address_namer name_address,
                     void *context, wl_trace_event *event);
