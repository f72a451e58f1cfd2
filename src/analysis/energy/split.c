/* split.c: shares each slice's energy out over the CPU time in it. */
#include "analysis/energy/split.h"

#include <math.h>

/* What it takes to trust a fit of power = idle + k * busy cores. */
#define LEAST_SPREAD_CORES 0.15
#define LEAST_EXPLAINED 0.8 /* r squared */
#define LEAST_KNOWN 0.9     /* of the core time */
/* A core can draw more than k, as in turbo, but a slice's noise is not its tiny work's doing. */
#define MOST_TIMES_K 2.0

enum {
    LEAST_FITTED_SLICES = 4,
    LEAST_FITTED_NS = 10 * 1000 * 1000, /* shorter readings are mostly noise */
    ROUNDING_NJ = 2000,
};

/* A slice's load. Effort is CPU time, weighted by the CPU's power if a model gives that. */
typedef struct {
    double task_ns, active_ns, idle_ns;
    double task_effort, active_effort;
    double nj_per_effort;
} slice_load;

typedef struct {
    const wl_profile *profile;
    const wl_query *query;
    const wl_budget *budget;
    wl_split *result;
    slice_load *loads;
    double cpus;
} splitter;

static double effort(const splitter *self, const wl_event *event, const wl_overlap *at)
{
    double time_ns = (double)event->weight * at->share;
    return self->budget->is_estimated
               ? time_ns * wl_estimate_busy_watts(self->budget->estimate, at->index, event->cpu)
               : time_ns;
}

static void add_tasks(splitter *self, wl_event_kind kind)
{
    const GArray *events = self->profile->events[kind];
    GArray *chosen = g_array_sized_new(FALSE, FALSE, sizeof(wl_event), events->len);
    self->result->events[kind] = chosen;
    for (guint i = 0; i < events->len; i++) {
        wl_event event = g_array_index(events, wl_event, i);
        if (!wl_query_clip(self->query, &event))
            continue;
        g_array_append_val(chosen, event);
        for (wl_overlap at = wl_overlaps(self->budget->slices, &event); wl_next_overlap(&at);) {
            self->loads[at.index].task_ns += (double)event.weight * at.share;
            self->loads[at.index].task_effort += effort(self, &event, &at);
        }
    }
}

static void add_states(splitter *self)
{
    const wl_profile *profile = self->profile;
    const GArray *spans = profile->events[WL_EVENTS_SPAN];
    for (guint i = 0; i < spans->len; i++) {
        const wl_event *span = &g_array_index(spans, wl_event, i);
        if (wl_track_at(profile, span->track)->kind != WL_TRACK_CPU_IDLE ||
            span->weight == WL_UNKNOWN || span->label == WL_NO_VALUE)
            continue;
        bool is_active = g_str_equal(wl_profile_text(profile, span->label), WL_STATE_ACTIVE);
        for (wl_overlap at = wl_overlaps(self->budget->slices, span); wl_next_overlap(&at);) {
            slice_load *load = &self->loads[at.index];
            *(is_active ? &load->active_ns : &load->idle_ns) += (double)span->weight * at.share;
            load->active_effort += is_active ? effort(self, span, &at) : 0;
            self->result->knows_idle = true;
        }
    }
}

static double count_cpus(const wl_profile *profile)
{
    uint64_t cpus = wl_profile_stat(profile, WL_STAT_CPUS);
    uint64_t tracks = 0;
    for (guint i = 1; i < profile->tracks->len; i++)
        tracks += wl_track_at(profile, i)->kind == WL_TRACK_CPU_IDLE;
    return (double)MAX(cpus == WL_UNKNOWN ? tracks : cpus, 1);
}

static double busy_ns(const slice_load *load)
{
    return MAX(load->task_ns, load->active_ns);
}

/* Least squares, with each slice weighted by its length. */
static bool fit(const splitter *self)
{
    double all = 0;
    double known = 0;
    double x = 0;
    double y = 0;
    double xx = 0;
    double xy = 0;
    double yy = 0;
    guint count = 0;
    for (guint i = 0; i < self->budget->slices->len; i++) {
        const wl_slice *slice = wl_slice_at(self->budget->slices, i);
        double time_ns = (double)wl_slice_ns(slice);
        if (time_ns < LEAST_FITTED_NS)
            continue;
        double cores = busy_ns(&self->loads[i]) / time_ns;
        double watts = slice->energy_uj * 1000 / time_ns;
        count++;
        all += time_ns;
        known += (self->loads[i].active_ns + self->loads[i].idle_ns) / self->cpus;
        x += time_ns * cores;
        y += time_ns * watts;
        xx += time_ns * cores * cores;
        xy += time_ns * cores * watts;
        yy += time_ns * watts * watts;
    }
    if (count < LEAST_FITTED_SLICES || known < LEAST_KNOWN * all)
        return false;
    x /= all;
    y /= all;
    double of_cores = xx / all - x * x;
    double of_watts = yy / all - y * y;
    double of_both = xy / all - x * y;
    if (of_cores < LEAST_SPREAD_CORES * LEAST_SPREAD_CORES || of_both <= 0 || of_watts <= 0 ||
        of_both * of_both < LEAST_EXPLAINED * of_cores * of_watts)
        return false;
    self->result->core_w = of_both / of_cores;
    double idle_w = y - self->result->core_w * x;
    self->result->idle_w = MAX(idle_w, 0);
    return idle_w > -0.05 * y; /* further below 0 than noise explains, the line is wrong */
}

typedef struct {
    double idle_nj, work_nj; /* what is left is unattributed */
} slice_parts;

static slice_parts divide(const splitter *self, const wl_slice *slice, const slice_load *load)
{
    const wl_split *result = self->result;
    double energy_nj = slice->energy_uj * 1000;
    double time_ns = (double)wl_slice_ns(slice);
    if (result->method == WL_SPLIT_BY_MODEL)
        return (slice_parts){slice->idle_uj * 1000, energy_nj - slice->idle_uj * 1000};
    if (result->method == WL_SPLIT_BY_FIT) {
        /* Work in a slice that reads low still costs something. */
        double typical_nj = result->core_w * busy_ns(load);
        double work_nj = CLAMP(energy_nj - result->idle_w * time_ns, typical_nj / MOST_TIMES_K,
                               typical_nj * MOST_TIMES_K);
        work_nj = MIN(work_nj, energy_nj);
        return (slice_parts){MIN(result->idle_w * time_ns, energy_nj - work_nj), work_nj};
    }
    double core_ns = MAX(self->cpus * time_ns, busy_ns(load));
    return (slice_parts){energy_nj * MIN(load->idle_ns, core_ns - busy_ns(load)) / core_ns,
                         energy_nj * busy_ns(load) / core_ns};
}

static void set_rates(splitter *self)
{
    double idle_nj = 0;
    double unexplained_ns = 0;
    for (guint i = 0; i < self->budget->slices->len; i++) {
        slice_load *load = &self->loads[i];
        slice_parts parts = divide(self, wl_slice_at(self->budget->slices, i), load);
        double all_effort = MAX(load->task_effort, load->active_effort);
        load->nj_per_effort = all_effort > 0 ? MAX(parts.work_nj, 0) / all_effort : 0;
        idle_nj += parts.idle_nj;
        unexplained_ns += busy_ns(load) - load->task_ns;
    }
    self->result->idle_nj = (uint64_t)idle_nj;
    self->result->unattributed_ns = (uint64_t)unexplained_ns;
}

/* Takes each event's energy out of `left_nj`. */
static void charge(const splitter *self, GArray *events, uint64_t *left_nj)
{
    double carry_nj = 0;
    for (guint i = 0; i < events->len; i++) {
        wl_event *event = &g_array_index(events, wl_event, i);
        event->count = 0;
        for (wl_overlap at = wl_overlaps(self->budget->slices, event); wl_next_overlap(&at);) {
            carry_nj += effort(self, event, &at) * self->loads[at.index].nj_per_effort;
            event->count = 1;
        }
        event->weight = (uint64_t)MIN(carry_nj, (double)*left_nj);
        event->weight = MIN(event->weight, *left_nj);
        carry_nj -= floor(carry_nj);
        *left_nj -= event->weight;
    }
}

wl_split *wl_split_new(const wl_profile *profile, const wl_query *query, const wl_budget *budget)
{
    wl_split *result = g_new0(wl_split, 1);
    g_autofree slice_load *loads = g_new0(slice_load, budget->slices->len);
    splitter self = {profile, query, budget, result, loads, count_cpus(profile)};
    for (int kind = 0; kind < WL_WORK_KINDS; kind++)
        add_tasks(&self, kind);
    add_states(&self);
    if (budget->is_estimated)
        result->method = WL_SPLIT_BY_MODEL;
    else if (fit(&self))
        result->method = WL_SPLIT_BY_FIT;
    set_rates(&self);

    uint64_t left_nj = budget->sum.energy_uj * 1000;
    for (int kind = 0; kind < WL_WORK_KINDS; kind++)
        charge(&self, result->events[kind], &left_nj);
    if (result->knows_idle && left_nj < result->idle_nj + ROUNDING_NJ)
        result->idle_nj = left_nj;
    result->idle_nj = MIN(result->idle_nj, left_nj);
    result->unattributed_nj = left_nj - result->idle_nj;
    return result;
}

void wl_split_free(wl_split *split)
{
    for (int kind = 0; kind < WL_WORK_KINDS; kind++)
        g_array_unref(split->events[kind]);
    g_free(split);
}
