/* events.h: opens the perf events that sources ask for, and hands each its records in time order.
 */
#pragma once

#include "collect/sample.h"
#include "collect/target.h"
#include "collect/tasks.h"
#include "platform/machine.h"

typedef struct {
    /* The clock, inheritance and the fields of WL_COMMON_SAMPLE_TYPE are filled in later. */
    struct perf_event_attr attr;
    const char *name;
    const char *filter;     /* for a tracepoint, borrowed; may be NULL */
    bool is_system_wide;    /* else it follows the target */
    uint64_t samples_per_s; /* a guess for one busy CPU, to size the rings */
    void *context;
    /* NULL for an event that takes no samples. */
    void (*on_sample)(void *context, wl_sample *sample);
    /* May be NULL. Gets context switches, execs, exits and losses, after wl_tasks has. */
    void (*on_other)(void *context, guint cpu_index, const wl_perf_record *record);
} wl_event_request;

typedef struct wl_events wl_events;

/* Borrows all of these. Notes go to the sink. */
wl_events *wl_events_new(const wl_machine *machine, const wl_target *target, wl_tasks *tasks,
                         wl_sink sink);
void wl_events_free(wl_events *events);

void wl_events_request(wl_events *events, const wl_event_request *request);

/* Opens all that was requested. A command's events start when it does, and the others at once. */
bool wl_events_open(wl_events *events, GError **error);

/* A CPU's system-wide events end for good when it goes offline, as it does in a deep suspend. This
 * starts them again, and fails while it is still offline. */
bool wl_events_reopen(wl_events *events, guint cpu_index);

/* Adds to `descriptors` (struct pollfd) those that wake the caller when a ring fills. */
void wl_events_add_descriptors(const wl_events *events, GArray *descriptors);

/* Delivers the records up to a time that has already come. */
void wl_events_drain(wl_events *events, uint64_t until_ns);

/* Turns all events off. Closing them can wait, since it takes a while for each tracepoint. */
void wl_events_stop(wl_events *events);

/* How many records the kernel has dropped, because a ring was full. */
uint64_t wl_events_lost(const wl_events *events);
