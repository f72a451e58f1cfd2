/* budget.c: sums each meter, and chooses those that make up the machine's total. */
#include "analysis/energy/budget.h"

/* Meters that do not overlap. */
typedef struct {
    const char *role, *added_role;
    bool takes_largest; /* nothing tells how they overlap, so only one is safe */
    const char *scope;
} choice;

/* Best first. Counters that follow the load closely come before a battery's slow gauge. */
static const choice choices[] = {
    {"platform", NULL, false,
     "the processor, the memory and what else the board's maker wired to it"},
    {"package", "dram", false,
     "the processor and any memory that has a meter, but no other device"},
    {"rail", NULL, false, "the parts of the device that those rails feed"},
    {"battery", NULL, false, "the whole machine"},
    {"sensor", NULL, true, "whatever that sensor is wired to"},
};

static void clear_meter(void *meter)
{
    g_array_unref(((wl_budget_meter *)meter)->slices);
}

static void add_span(GArray *slices, const wl_event *span)
{
    wl_slice slice = {span->start_ns, span->start_ns + span->duration_ns, (double)span->weight, 0};
    /* Suspends are placed only roughly, so a span can run into the next. */
    if (slices->len)
        slice.start_ns = MAX(slice.start_ns, wl_slice_at(slices, slices->len - 1)->end_ns);
    if (slice.start_ns < slice.end_ns)
        g_array_append_val(slices, slice);
}

static void add_meters(wl_budget *budget, const wl_profile *profile, const wl_query *query)
{
    const GArray *spans = profile->events[WL_EVENTS_SPAN];
    g_autofree GArray **of_track = g_new0(GArray *, profile->tracks->len);
    for (guint i = 0; i < spans->len; i++) {
        wl_event span = g_array_index(spans, wl_event, i);
        if (wl_track_at(profile, span.track)->kind != WL_TRACK_METER || span.weight == WL_UNKNOWN ||
            !span.duration_ns || !wl_query_clip(query, &span))
            continue;
        if (!of_track[span.track])
            of_track[span.track] = wl_slices_new();
        add_span(of_track[span.track], &span);
    }
    for (guint i = 0; i < profile->tracks->len; i++) {
        if (!of_track[i])
            continue;
        const wl_track *track = wl_track_at(profile, i);
        wl_budget_meter meter = {wl_profile_text(profile, track->name),
                                 wl_profile_text(profile, track->role),
                                 "measured",
                                 of_track[i],
                                 wl_sum_slices(of_track[i]),
                                 false};
        g_array_append_val(budget->meters, meter);
    }
}

/* Marks the meters of a choice, and gives their sum over the time that they all cover. */
static GArray *take(wl_budget *budget, const choice *option)
{
    const wl_budget_meter *largest = NULL;
    for (guint i = 0; i < budget->meters->len; i++) {
        const wl_budget_meter *meter = wl_budget_meter_at(budget, i);
        if (g_str_equal(meter->role, option->role) &&
            (!largest || meter->sum.energy_uj > largest->sum.energy_uj))
            largest = meter;
    }
    GArray *sum = largest ? g_array_ref(largest->slices) : wl_slices_new();
    for (guint i = 0; i < budget->meters->len; i++) {
        wl_budget_meter *meter = wl_budget_meter_at(budget, i);
        bool has_role = g_str_equal(meter->role, option->role) ||
                        g_strcmp0(meter->role, option->added_role) == 0;
        meter->is_in_total = meter == largest || (largest && has_role && !option->takes_largest);
        if (meter->is_in_total && meter != largest) {
            g_autoptr(GArray) before = sum;
            sum = wl_add_slices(before, meter->slices);
        }
    }
    return sum;
}

static wl_slices_sum sum_of(wl_budget *budget, const choice *option)
{
    g_autoptr(GArray) slices = take(budget, option);
    return wl_sum_slices(slices);
}

static double mean_power(wl_slices_sum sum)
{
    return sum.covered_ns ? (double)sum.energy_uj / (double)sum.covered_ns : 0;
}

/* The best that covers at least half as much time as any other. */
static const choice *choose(wl_budget *budget)
{
    wl_slices_sum sums[G_N_ELEMENTS(choices)];
    uint64_t most_ns = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        sums[i] = sum_of(budget, &choices[i]);
    /* On some boards psys is miswired, and shows less than the package that it should include. */
    if (mean_power(sums[0]) < mean_power(sum_of(budget, &(choice){.role = "package"})))
        sums[0].covered_ns = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        most_ns = MAX(most_ns, sums[i].energy_uj ? sums[i].covered_ns : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (sums[i].energy_uj && sums[i].covered_ns && sums[i].covered_ns >= most_ns / 2)
            return &choices[i];
    return NULL;
}

static void add_estimate(wl_budget *budget, const wl_profile *profile, const wl_query *query)
{
    const char *text = wl_profile_property(profile, "energy_model");
    if (!query->power_model && !budget->slices->len && text)
        budget->kernel_model = wl_parse_key_model("kernel energy model", text, NULL);
    if (budget->kernel_model)
        budget->kernel_model->caveat = g_strdup("It knows only what a busy CPU draws.");
    budget->model = query->power_model ? query->power_model : budget->kernel_model;
    if (!budget->model)
        return;
    budget->estimate = wl_estimate_new(profile, query, budget->model);
    GArray *slices = budget->estimate->slices;
    if (!slices->len)
        return;
    budget->is_estimated = !budget->slices->len;
    wl_budget_meter meter = {budget->model->name,   "model",
                             "estimated",           g_array_ref(slices),
                             wl_sum_slices(slices), budget->is_estimated};
    g_array_append_val(budget->meters, meter);
    if (budget->is_estimated) {
        g_array_unref(budget->slices);
        budget->slices = g_array_ref(slices);
    }
}

static void name_total(wl_budget *budget)
{
    for (guint i = 0; i < budget->meters->len; i++) {
        const wl_budget_meter *meter = wl_budget_meter_at(budget, i);
        if (!meter->is_in_total)
            continue;
        g_autofree char *before = budget->name;
        budget->name =
            before ? g_strconcat(before, " + ", meter->name, NULL) : g_strdup(meter->name);
        budget->basis = meter->basis;
    }
}

wl_budget *wl_budget_new(const wl_profile *profile, const wl_query *query)
{
    static const choice nothing = {.role = "nothing"};
    wl_budget *budget = g_new0(wl_budget, 1);
    budget->meters = g_array_new(FALSE, FALSE, sizeof(wl_budget_meter));
    g_array_set_clear_func(budget->meters, clear_meter);
    add_meters(budget, profile, query);
    const choice *chosen = choose(budget);
    budget->slices = take(budget, chosen ? chosen : &nothing);
    budget->scope = chosen ? chosen->scope : NULL;
    add_estimate(budget, profile, query);
    budget->sum = wl_sum_slices(budget->slices);
    name_total(budget);
    return budget;
}

void wl_budget_free(wl_budget *budget)
{
    g_clear_pointer(&budget->estimate, wl_estimate_free);
    g_clear_pointer(&budget->kernel_model, wl_power_model_free);
    g_array_unref(budget->slices);
    g_array_unref(budget->meters);
    g_free(budget->name);
    g_free(budget);
}
