/* pacer.h: the recorder's one place to sleep, and what wakes it. */
#pragma once

#include "collect/events.h"

typedef struct wl_pacer wl_pacer;

/* Borrows all of these. A quiet pacer wakes as seldom as it can, and lets the kernel put its timer
 * together with others. */
wl_pacer *wl_pacer_new(wl_target *target, const wl_events *events, int stop_fd, bool is_quiet);
void wl_pacer_free(wl_pacer *pacer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_pacer, wl_pacer_free)

/* Makes the next waits short, because new programs are starting. */
void wl_pacer_hurry(wl_pacer *pacer);

typedef enum {
    WL_PACER_WOKE,    /* the deadline has come, or a ring wants reading */
    WL_PACER_RESUMED, /* the machine is back from suspend, or its clock was set */
    WL_PACER_STOP,    /* the target has exited, or stop_fd is readable */
} wl_pacer_reason;

/* `slack_ns` is how late a quiet pacer may be. */
wl_pacer_reason wl_pacer_wait(wl_pacer *pacer, uint64_t deadline_ns, uint64_t slack_ns);
