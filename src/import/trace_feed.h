/* trace_feed.h: makes a result of a kernel trace's events, whatever file they were read from. */
#pragma once

#include "import/importer.h"
#include "trace/tracker.h"

typedef struct wl_trace_feed wl_trace_feed;

/* Borrows the job. */
wl_trace_feed *wl_trace_feed_new(const wl_import_job *job);
void wl_trace_feed_free(wl_trace_feed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_trace_feed, wl_trace_feed_free)

/* The number of CPUs, if the file gives it. */
void wl_trace_feed_set_cpus(wl_trace_feed *feed, uint64_t count);

/* Counts an event under `name`, and tracks it unless its `point` is NULL. Events may be slightly
 * out of order. Its CPU is below WL_TRACKER_MAX_CPUS; `task` may be NULL and `tgid` 0. */
void wl_trace_feed_add(wl_trace_feed *feed, const char *name, const wl_trace_event *event,
                       const char *task, uint32_t tgid);

/* Events of a CPU are missing since the last that was added. `count` may be WL_UNKNOWN. */
void wl_trace_feed_lose(wl_trace_feed *feed, uint64_t cpu, uint64_t count);

/* The rings wrapped around, over this many of their oldest events. */
void wl_trace_feed_set_overwritten(wl_trace_feed *feed, uint64_t count);

/* Ends the result. Fails if there was no event. */
bool wl_trace_feed_finish(wl_trace_feed *feed, GError **error);
