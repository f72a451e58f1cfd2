/* time_axis.c: moves events from the monotonic clock, which stops in suspend, to the profile's. */
#include "profile/loader.h"

enum {
    /* Two clocks are never read at quite the same moment; a suspend is longer than this. */
    LEAST_SUSPEND_NS = 50 * 1000 * 1000
};

typedef struct {
    uint64_t monotonic_ns; /* from this time on */
    uint64_t slept_ns;     /* the machine has slept this long since the start */
} suspend_step;

static GArray *find_suspends(const GArray *clocks)
{
    GArray *steps = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(suspend_step)), 1);
    suspend_step step = {0};
    for (guint i = 1; i < clocks->len; i++) {
        const wl_clock_record *now = &g_array_index(clocks, wl_clock_record, i);
        const wl_clock_record *before = now - 1;
        int64_t slept_ns = (int64_t)((now->boot_ns - before->boot_ns) -
                                     (now->monotonic_ns - before->monotonic_ns));
        if (slept_ns < LEAST_SUSPEND_NS || now->monotonic_ns < step.monotonic_ns)
            continue;
        step = (suspend_step){now->monotonic_ns, step.slept_ns + (uint64_t)slept_ns};
        g_array_append_val(steps, step);
    }
    return steps;
}

static uint64_t on_axis(const GArray *steps, uint64_t start_ns, uint64_t monotonic_ns)
{
    guint low = 0;
    guint high = steps->len;
    while (high - low > 1) {
        guint middle = (low + high) / 2;
        *(g_array_index(steps, suspend_step, middle).monotonic_ns <= monotonic_ns ? &low : &high) =
            middle;
    }
    return MAX(monotonic_ns, start_ns) - start_ns +
           g_array_index(steps, suspend_step, low).slept_ns;
}

void wl_set_time_axis(wl_profile *profile)
{
    const wl_profile_loader *loader = profile->loader;
    const GArray *clocks = loader->clocks;
    g_autoptr(GArray) steps = find_suspends(clocks);
    uint64_t start_ns = loader->start_ns;
    uint64_t end_ns = loader->end_ns;
    if (clocks->len && start_ns != WL_UNKNOWN) {
        const wl_clock_record *first = &g_array_index(clocks, wl_clock_record, 0);
        if (first->wall_ns)
            profile->started_wall_ns = first->wall_ns - (first->monotonic_ns - start_ns);
        if (profile->is_truncated)
            end_ns = first[clocks->len - 1].monotonic_ns;
    }
    profile->elapsed_ns = end_ns == WL_UNKNOWN ? 0 : on_axis(steps, start_ns, end_ns);
    for (guint i = 1; i < steps->len; i++) {
        const suspend_step *step = &g_array_index(steps, suspend_step, i);
        wl_suspension suspension = {.duration_ns = step->slept_ns - step[-1].slept_ns};
        suspension.start_ns = on_axis(steps, start_ns, step->monotonic_ns) - suspension.duration_ns;
        g_array_append_val(profile->suspensions, suspension);
    }
    for (int kind = 0; kind < WL_EVENT_KINDS; kind++) {
        for (guint i = 0; i < profile->events[kind]->len; i++) {
            wl_event *event = &g_array_index(profile->events[kind], wl_event, i);
            event->start_ns = on_axis(steps, start_ns, event->start_ns);
            if (profile->is_truncated)
                profile->elapsed_ns = MAX(profile->elapsed_ns, event->start_ns);
        }
    }
}
