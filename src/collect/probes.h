/* probes.h: opens the tracepoints that a recording needs, and turns their samples into trace
 * events. */
#pragma once

#include "collect/source.h"
#include "trace/tracepoints.h"

typedef struct wl_probes wl_probes;

typedef struct {
    /* Where `sample` wants a stack, it still has the registers for one. */
    void (*on_event)(void *context, wl_trace_event *event, wl_sample *sample);
    void (*on_other)(void *context, guint cpu_index, const wl_perf_record *record);
    void *context;
} wl_probe_listener;

/* Fails, with "cause; remedy", if this user cannot trace. */
bool wl_can_trace(const wl_machine *machine, GError **error);

/* Requests the events of those types (bits of wl_trace_type) that this kernel has. */
wl_probes *wl_probes_new(wl_recording *recording, unsigned types, wl_probe_listener listener);
void wl_probes_free(wl_probes *probes);

bool wl_probes_have(const wl_probes *probes, wl_trace_type type);

/* Writes how often each tracepoint has fired since the start. */
void wl_probes_write_counts(const wl_probes *probes);
