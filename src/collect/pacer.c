/* pacer.c: the recorder's one place to sleep, and what wakes it. */
#include "collect/pacer.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/timerfd.h>

#include "platform/clock.h"

/* Rings that fill slowly are still read this often, to open short-lived binaries before they go.
 * It starts short, because a program's first samples are the likeliest to need our help. */
#define FIRST_NAP_NS (2 * WL_NS_PER_MS)
#define LONGEST_NAP_NS (100 * WL_NS_PER_MS)

enum {
    STOP,
    EXIT,
    CLOCK_JUMP,
};

struct wl_pacer {
    wl_target *target;
    GArray *descriptors; /* struct pollfd: the three above, then the rings */
    wl_fd clock_jump;
    bool is_quiet;
    uint64_t nap_ns;
};

/* A timer that never expires, but is cancelled when the wall clock jumps, as it does on resume. */
static void watch_clock(int fd)
{
    const struct itimerspec never = {.it_value = {.tv_sec = INT64_MAX / WL_NS_PER_S}};
    timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL);
}

wl_pacer *wl_pacer_new(wl_target *target, const wl_events *events, int stop_fd, bool is_quiet)
{
    wl_pacer *pacer = g_new(wl_pacer, 1);
    *pacer = (wl_pacer){target, g_array_new(FALSE, FALSE, sizeof(struct pollfd)),
                        timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK), is_quiet,
                        is_quiet ? UINT64_MAX : FIRST_NAP_NS};
    watch_clock(pacer->clock_jump);
    const struct pollfd own[] = {
        [STOP] = {.fd = stop_fd, .events = POLLIN},
        [EXIT] = {.fd = target->exit_fd, .events = POLLIN},
        [CLOCK_JUMP] = {.fd = pacer->clock_jump, .events = POLLIN},
    };
    g_array_append_vals(pacer->descriptors, own, G_N_ELEMENTS(own));
    wl_events_add_descriptors(events, pacer->descriptors);
    return pacer;
}

void wl_pacer_free(wl_pacer *pacer)
{
    wl_fd_clear(&pacer->clock_jump);
    g_array_unref(pacer->descriptors);
    g_free(pacer);
}

void wl_pacer_hurry(wl_pacer *pacer)
{
    if (!pacer->is_quiet)
        pacer->nap_ns = FIRST_NAP_NS;
}

wl_pacer_reason wl_pacer_wait(wl_pacer *pacer, uint64_t deadline_ns, uint64_t slack_ns)
{
    struct pollfd *watched = (struct pollfd *)pacer->descriptors->data;
    uint64_t now_ns = wl_now_ns();
    uint64_t wait_ns = MAX(deadline_ns, now_ns) - now_ns;
    struct timespec timeout = wl_ns_timespec(MIN(wait_ns, pacer->nap_ns));
    if (pacer->is_quiet)
        prctl(PR_SET_TIMERSLACK, slack_ns);
    else
        pacer->nap_ns = MIN(pacer->nap_ns + pacer->nap_ns / 4, LONGEST_NAP_NS);
    ppoll(watched, pacer->descriptors->len, &timeout, NULL);

    bool may_have_exited = watched[EXIT].revents || pacer->target->exit_fd < 0;
    if ((may_have_exited && wl_target_poll(pacer->target)) || watched[STOP].revents)
        return WL_PACER_STOP;
    if (!watched[CLOCK_JUMP].revents)
        return WL_PACER_WOKE;
    watch_clock(pacer->clock_jump);
    return WL_PACER_RESUMED;
}
