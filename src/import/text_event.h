/* text_event.h: one event as the kernel or `trace-cmd report` prints it. */
#pragma once

#include "trace/tracepoints.h"

typedef struct {
    wl_trace_event event;
    const char *task;
    uint32_t tgid; /* 0 if unknown */
    const char *name;
    char *fields;
    bool counts_ticks; /* its time has no fraction, so its clock does not count seconds */
} wl_text_event;

/* Reads the columns up to the event's name. On success it cuts `line` into the strings of `parsed`.
 */
bool wl_parse_event_line(char *line, wl_text_event *parsed);

/* Fills the numbers and texts that the event's point asks for, cutting up `fields`. */
bool wl_parse_event_fields(char *fields, wl_trace_event *event);
