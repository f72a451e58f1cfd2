/* trace_tasks.h: the threads and processes of an imported trace, as far as it names them. */
#pragma once

#include "trace/tracker.h"

typedef struct wl_trace_tasks wl_trace_tasks;

wl_trace_tasks *wl_trace_tasks_new(wl_sink sink);
void wl_trace_tasks_free(wl_trace_tasks *tasks);

/* What the trace says of the task behind an event. `tgid` may be 0 and `name` NULL. That name is
 * from when the trace was saved, so one that an event itself carries takes precedence. */
void wl_trace_tasks_describe(wl_trace_tasks *tasks, uint32_t tid, uint32_t tgid, const char *name);

/* The tracker's find_task. */
wl_traced_task wl_trace_tasks_find(void *tasks, uint32_t tid, const char *name);
