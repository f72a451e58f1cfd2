/* estimate.c: applies a power model to the recorded sleep states and frequencies.
 *
 * It sweeps over the starts and ends of spans; between two of them the power is constant. A traced
 * span holds its CPU wholly, and a polled one for a share of the time, so both are "shares". */
#include "analysis/energy/estimate.h"

#include <math.h>

#define TINY 1e-6 /* what adding and removing shares can leave behind */

enum {
    LEAST_SLICE_NS = 100 * 1000 * 1000,
    MOST_SLICES = 2000,
};

typedef enum {
    BUSY,
    IDLE,
    UNKNOWN_IDLE,
    BUSY_FREQUENCY, /* the frequency while busy */
    ANY_FREQUENCY,  /* or, if that is all there is, while busy or idle */
    MEASURE_COUNT,
} measure;

typedef struct {
    double share, watts; /* the watts are weighted by share */
    double off_table;
} level;

typedef struct {
    uint64_t time_ns;
    uint32_t cpu; /* its number in `cpus` */
    measure what;
    float share; /* negative at the end of a span */
    float watts;
    bool is_off_table;
} edge;

typedef struct {
    double seconds, joules;
} busy_sum;

typedef struct {
    int group; /* or -1 */
    bool has_state;
    level levels[MEASURE_COUNT];
    uint64_t settled_ns; /* its own draw is charged up to here */
} cpu_state;

/* The chance that none of some CPUs is busy, kept up as they change. It is exact for traced spans.
 */
typedef struct {
    int wholly_busy;
    double log_of_rest;
} any_busy;

typedef struct {
    const wl_profile *profile;
    const wl_power_model *model;
    wl_estimate *result;
    GArray *states; /* cpu_state */
    any_busy *groups, machine;
    double known;        /* the sum of the shares with a known state */
    uint64_t settled_ns; /* what CPUs draw together is charged up to here */
    uint64_t slice_ns;
    bool is_in_slice;
} sweep;

static cpu_state *state_at(const sweep *self, guint cpu)
{
    return &g_array_index(self->states, cpu_state, cpu);
}

static const wl_cpu_group *group_at(const sweep *self, int group)
{
    return self->model->groups->pdata[group];
}

static const wl_power_point *end_point(const wl_cpu_group *group, bool is_top)
{
    return &g_array_index(group->points, wl_power_point, is_top ? group->points->len - 1 : 0);
}

/* Fails for a span that tells nothing about power. */
static bool describe(const sweep *self, const wl_event *span, const wl_cpu_group *group,
                     edge *start)
{
    const char *state = wl_profile_text(self->profile, span->label);
    bool is_busy = g_strcmp0(state, WL_STATE_ACTIVE) == 0;
    if (wl_track_at(self->profile, span->track)->kind == WL_TRACK_CPU_FREQUENCY) {
        start->what = is_busy ? BUSY_FREQUENCY : ANY_FREQUENCY;
        start->watts = (float)wl_busy_watts(group, span->detail);
        start->is_off_table =
            group->points->len > 1 && (span->detail < end_point(group, false)->khz ||
                                       span->detail > end_point(group, true)->khz);
        return span->detail != WL_NO_VALUE && (is_busy || !state);
    }
    double idle_w = wl_idle_watts(group, state);
    /* A model that names no idle state has their power in its base. */
    start->what = isnan(idle_w) && group->states->len ? UNKNOWN_IDLE : IDLE;
    start->watts = isnan(idle_w) ? 0 : (float)idle_w;
    if (is_busy)
        start->what = BUSY;
    return state != NULL;
}

static void add_edges(sweep *self, GArray *edges, const wl_event *span)
{
    edge start = {.time_ns = span->start_ns,
                  .cpu = wl_index_add(self->result->cpus, span->cpu, 0),
                  .share = (float)MIN((double)span->weight / (double)span->duration_ns, 1)};
    if (start.cpu == self->states->len)
        g_array_append_vals(self->states,
                            &(cpu_state){.group = wl_power_model_group_of(self->model, span->cpu)},
                            1);
    cpu_state *cpu = state_at(self, start.cpu);
    cpu->has_state |= wl_track_at(self->profile, span->track)->kind == WL_TRACK_CPU_IDLE;
    if (cpu->group < 0 || !describe(self, span, group_at(self, cpu->group), &start))
        return;
    edge end = start;
    end.time_ns += span->duration_ns;
    end.share = -start.share;
    g_array_append_vals(edges, (edge[]){start, end}, 2);
}

static int earliest_first(const void *left, const void *right)
{
    const edge *a = left;
    const edge *b = right;
    return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static GArray *find_edges(sweep *self, const wl_query *query)
{
    const wl_profile *profile = self->profile;
    const GArray *spans = profile->events[WL_EVENTS_SPAN];
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(edge));
    for (guint i = 0; i < spans->len; i++) {
        wl_event span = g_array_index(spans, wl_event, i);
        wl_track_kind kind = wl_track_at(profile, span.track)->kind;
        if (profile->is_digest) { /* its spans are sums over the run */
            span.start_ns = 0;
            span.duration_ns = profile->elapsed_ns - wl_query_suspended_ns(query, profile);
        }
        if ((kind == WL_TRACK_CPU_IDLE || kind == WL_TRACK_CPU_FREQUENCY) &&
            span.cpu != WL_NO_VALUE && span.weight != WL_UNKNOWN &&
            span.start_ns <= profile->elapsed_ns) {
            span.duration_ns = MIN(span.duration_ns, UINT64_MAX - span.start_ns);
            if (span.duration_ns && wl_query_clip(query, &span))
                add_edges(self, edges, &span);
        }
    }
    g_array_sort(edges, earliest_first);
    return edges;
}

static wl_slice *last_slice(const sweep *self)
{
    return wl_slice_at(self->result->slices, self->result->slices->len - 1);
}

/* A slice has a sum for each CPU, and then one for them all. */
static busy_sum *busy_at(const wl_estimate *estimate, guint slice, guint cpu)
{
    return &g_array_index(estimate->busy, busy_sum,
                          (size_t)slice * (wl_index_count(estimate->cpus) + 1) + cpu);
}

static double busy_watts(const sweep *self, const cpu_state *cpu, double busy_s)
{
    const level *frequency = &cpu->levels[BUSY_FREQUENCY];
    if (frequency->share < TINY)
        frequency = &cpu->levels[ANY_FREQUENCY];
    if (frequency->share >= TINY) {
        self->result->off_table_s += busy_s * frequency->off_table / frequency->share;
        return frequency->watts / frequency->share;
    }
    const wl_cpu_group *group = group_at(self, cpu->group);
    double least_w = end_point(group, false)->watts;
    double most_w = end_point(group, true)->watts;
    if (group->points->len > 1)
        self->result->unknown_frequency_s += busy_s;
    self->result->doubt_j += busy_s * fabs(most_w - least_w) / 2;
    return (least_w + most_w) / 2;
}

static void settle_cpu(sweep *self, guint index, uint64_t now_ns)
{
    cpu_state *cpu = state_at(self, index);
    double seconds = (double)(now_ns - cpu->settled_ns) / 1e9;
    cpu->settled_ns = now_ns;
    if (!self->is_in_slice || cpu->group < 0)
        return;
    wl_estimate *result = self->result;
    const level *levels = cpu->levels;
    double known = levels[BUSY].share + levels[IDLE].share + levels[UNKNOWN_IDLE].share;
    result->unknown_state_s += cpu->has_state ? seconds * (1 - known) : 0;
    result->unknown_idle_s += seconds * levels[UNKNOWN_IDLE].share;
    double busy_s = seconds * MAX(levels[BUSY].share, 0);
    double busy_j = busy_s * busy_watts(self, cpu, busy_s);
    double idle_j = seconds * MAX(levels[IDLE].watts, 0);
    last_slice(self)->energy_uj += (busy_j + idle_j) * 1e6;
    last_slice(self)->idle_uj += idle_j * 1e6;
    const guint sums[] = {index, self->states->len};
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) {
        busy_sum *sum = busy_at(result, result->slices->len - 1, sums[i]);
        *sum = (busy_sum){sum->seconds + busy_s, sum->joules + busy_j};
    }
}

static double chance(const any_busy *any)
{
    return any->wholly_busy ? 1 : MAX(1 - exp(any->log_of_rest), 0);
}

static void count_busy(any_busy *any, double share, int sign)
{
    if (share > 1 - TINY)
        any->wholly_busy += sign;
    else if (share > TINY)
        any->log_of_rest += sign * log1p(-share);
}

static void settle_machine(sweep *self, uint64_t now_ns)
{
    double watts = self->model->base_w + self->model->awake_w * chance(&self->machine);
    for (guint i = 0; i < self->model->groups->len; i++)
        watts += group_at(self, (int)i)->cluster_w * chance(&self->groups[i]);
    double time_us = (double)(now_ns - self->settled_ns) / 1000;
    wl_slice *slice = last_slice(self);
    slice->energy_uj += watts * time_us;
    slice->idle_uj += self->model->base_w * time_us;
    slice->end_ns = self->settled_ns = now_ns;
}

/* Ends the current slice, if there is one, and may begin another. */
static void cut(sweep *self, uint64_t now_ns, bool begins_another)
{
    for (guint i = 0; i < self->states->len; i++)
        settle_cpu(self, i, now_ns);
    self->is_in_slice = begins_another;
    if (!begins_another)
        return;
    wl_estimate *result = self->result;
    g_array_append_vals(result->slices, &(wl_slice){.start_ns = now_ns, .end_ns = now_ns}, 1);
    g_array_set_size(result->busy, result->slices->len * (self->states->len + 1));
}

/* Time in which no CPU's state is known, such as a suspend, is in no slice. */
static void advance(sweep *self, uint64_t now_ns)
{
    bool is_known = self->known > TINY;
    if (self->is_in_slice != is_known)
        cut(self, self->settled_ns, is_known);
    while (is_known && now_ns - last_slice(self)->start_ns > self->slice_ns) {
        uint64_t end_ns = last_slice(self)->start_ns + self->slice_ns;
        settle_machine(self, end_ns);
        cut(self, end_ns, true);
    }
    if (is_known)
        settle_machine(self, now_ns);
    self->settled_ns = now_ns;
}

static void apply(sweep *self, const edge *change)
{
    cpu_state *cpu = state_at(self, change->cpu);
    level *changed = &cpu->levels[change->what];
    double before = changed->share;
    settle_cpu(self, change->cpu, change->time_ns);
    changed->share += change->share;
    changed->watts += (double)change->share * change->watts;
    changed->off_table += change->is_off_table ? change->share : 0;
    if (change->what < BUSY_FREQUENCY)
        self->known += change->share;
    any_busy *const anies[] = {&self->machine, &self->groups[cpu->group]};
    for (size_t i = 0; change->what == BUSY && i < G_N_ELEMENTS(anies); i++) {
        count_busy(anies[i], before, -1);
        count_busy(anies[i], changed->share, 1);
    }
}

static void count_cpus(const sweep *self)
{
    guint seen = 0;
    for (guint i = 0; i < self->states->len; i++) {
        seen += state_at(self, i)->has_state;
        self->result->cpus_left_out += state_at(self, i)->group < 0;
    }
    uint64_t cpus = wl_profile_stat(self->profile, WL_STAT_CPUS);
    self->result->cpus_unseen = cpus != WL_UNKNOWN && cpus > seen ? (guint)(cpus - seen) : 0;
}

wl_estimate *wl_estimate_new(const wl_profile *profile, const wl_query *query,
                             const wl_power_model *model)
{
    wl_estimate *result = g_new(wl_estimate, 1);
    *result = (wl_estimate){.slices = wl_slices_new(),
                            .cpus = wl_index_new(),
                            .busy = g_array_new(FALSE, TRUE, sizeof(busy_sum))};
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(cpu_state));
    g_autofree any_busy *groups = g_new0(any_busy, model->groups->len);
    sweep self = {profile, model, result, states, .groups = groups};
    g_autoptr(GArray) edges = find_edges(&self, query);
    uint64_t end_ns = edges->len ? g_array_index(edges, edge, edges->len - 1).time_ns : 0;
    self.slice_ns = MAX(LEAST_SLICE_NS, end_ns / MOST_SLICES);
    for (guint i = 0; i < edges->len; i++) {
        const edge *change = &g_array_index(edges, edge, i);
        if (change->time_ns > self.settled_ns)
            advance(&self, change->time_ns);
        apply(&self, change);
    }
    cut(&self, end_ns, false);
    count_cpus(&self);
    return result;
}

void wl_estimate_free(wl_estimate *estimate)
{
    g_array_unref(estimate->slices);
    g_array_unref(estimate->busy);
    wl_index_free(estimate->cpus);
    g_free(estimate);
}

double wl_estimate_busy_watts(const wl_estimate *estimate, guint slice, uint32_t cpu)
{
    const busy_sum *sum = busy_at(estimate, slice, wl_index_count(estimate->cpus));
    uint32_t index = wl_index_find(estimate->cpus, cpu, 0);
    if (index != WL_INDEX_NONE && busy_at(estimate, slice, index)->seconds > 0)
        sum = busy_at(estimate, slice, index);
    return sum->seconds > 0 ? sum->joules / sum->seconds : 0;
}
