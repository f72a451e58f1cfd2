/* tracepoints.h: the kernel tracepoints that tell of sleep and wake-ups, and one firing of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Each comment gives the meaning of an event's numbers, then of its texts. */
typedef enum {
    WL_TRACE_IDLE,      /* state, CPU */
    WL_TRACE_FREQUENCY, /* kHz, CPU */
    WL_TRACE_SWITCH,    /* previous tid, next tid; their names */
    WL_TRACE_WAKING,    /* tid; its name. In the waker's context. */
    WL_TRACE_WOKEN,     /* the same, but maybe on the woken task's CPU; for traces without WAKING */
    WL_TRACE_FLAGGED,   /* the CPU that is woken with no interrupt */
    WL_TRACE_TIMER_START, /* timer; callback */
    WL_TRACE_TIMER,       /* timer; callback */
    WL_TRACE_WHEEL_TIMER, /* timer; callback */
    WL_TRACE_WORK,        /* none; the function that is queued */
    WL_TRACE_IRQ,         /* number; name */
    WL_TRACE_TIMER_IRQ,
    WL_TRACE_IPI,     /* none; the reason, if it is known */
    WL_TRACE_SOFTIRQ, /* vector */
    WL_TRACE_HOTPLUG, /* CPU, the state that it is headed for: 0 is offline */
} wl_trace_type;

enum {
    WL_TRACE_FIELDS = 2
};

#define WL_IDLE_EXIT UINT32_MAX /* the state with which cpu_idle ends a sleep */

typedef struct {
    const char *group, *name;
    wl_trace_type type;
    /* Fields by their names in the format file, or NULL. A text may be an address there: of a
     * function if the field is called "function", else of a string. */
    const char *numbers[WL_TRACE_FIELDS], *texts[WL_TRACE_FIELDS];
} wl_tracepoint;

extern const wl_tracepoint wl_tracepoints[];
extern const size_t wl_tracepoint_count;

/* By its name without the group; NULL for one that is not used. */
const wl_tracepoint *wl_find_tracepoint(const char *name);

typedef struct {
    const wl_tracepoint *point;
    uint64_t time_ns;
    uint32_t cpu;
    uint32_t tid;         /* of the task that was running; 0 for the idle task */
    bool is_in_interrupt; /* hard or soft, so that the running task is not behind it */
    uint64_t numbers[WL_TRACE_FIELDS];
    const char *texts[WL_TRACE_FIELDS]; /* borrowed; NULL if unknown */
    /* Only a live recording knows these. */
    uint32_t stack;
    bool is_rearming; /* the kernel restarts a periodic timer that the task set earlier */
} wl_trace_event;
