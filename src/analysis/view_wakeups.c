/* view_wakeups.c: what woke the CPUs, down to the line that set the timer. */
#include <math.h>

#include "analysis/key_columns.h"
#include "analysis/residency.h"
#include "analysis/views.h"
#include "analysis/wakeups.h"

enum {
    NOTABLE_SHARE = 10
};

static const wl_column columns[] = {
    {"sleep_lost_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "sleep lost"},
    {"sleep_lost_pct", WL_TYPE_NUMBER, WL_SHOW_NEVER, NULL},
    {"per_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "wake-ups/s"},
    {"per_s_per_core", WL_TYPE_NUMBER, WL_SHOW_NEVER, NULL},
    {"wakeups", WL_TYPE_INTEGER, WL_SHOW_NEVER, NULL},
    {"events", WL_TYPE_INTEGER, WL_SHOW_NEVER, NULL},
    {"events_per_s", WL_TYPE_NUMBER, WL_SHOW_PLAIN, "fired/s"},
    {"stack", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
};

typedef struct {
    uint32_t group;
    uint64_t cost_ns, firings, wakeups;
    const wl_bundle *commonest;
} cause_sum;

static bool are_wakeups_traced(const wl_profile *profile)
{
    return wl_profile_stat(profile, WL_STAT_SHALLOW_SLEEP_NS) != WL_UNKNOWN;
}

/* Every entry into a sleep state ends in a wake-up. */
static uint64_t count_sleeps(const wl_profile *profile, const wl_query *query)
{
    g_autoptr(GArray) sums = wl_sum_states(profile, query, WL_TRACK_CPU_IDLE);
    uint64_t sleeps = WL_UNKNOWN;
    for (guint i = 0; i < sums->len; i++) {
        const wl_state_time *sum = &g_array_index(sums, wl_state_time, i);
        /* A sleep that outlasts the recording has no count, and no wake-up either. */
        if (!wl_state_is(profile, sum, WL_STATE_ACTIVE) && sum->entries != WL_UNKNOWN)
            sleeps = (sleeps == WL_UNKNOWN ? 0 : sleeps) + sum->entries;
    }
    return sleeps;
}

wl_wakeup_totals wl_total_wakeups(const wl_profile *profile, const wl_query *query)
{
    if (!are_wakeups_traced(profile))
        return (wl_wakeup_totals){count_sleeps(profile, query), WL_UNKNOWN, WL_UNKNOWN, WL_UNKNOWN};
    wl_wakeup_totals totals = {0};
    bool has_bystanders = false;
    for (guint i = 1; i < profile->processes->len; i++)
        has_bystanders |= wl_process_at(profile, i)->is_bystander;
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    wl_event event;
    for (guint position = 0; wl_selection_next(selection, WL_EVENTS_WAKEUP, &position, &event);) {
        const char *cause = wl_profile_text(profile, event.label);
        bool is_target =
            !wl_process_at(profile, wl_thread_at(profile, event.thread)->process)->is_bystander;
        totals.all += event.wakeups;
        totals.of_target += is_target ? event.wakeups : 0;
        totals.of_collector += g_strcmp0(cause, WL_CAUSE_COLLECTOR) == 0 ? event.wakeups : 0;
        totals.unexplained += g_strcmp0(cause, WL_CAUSE_UNKNOWN) == 0 ? event.wakeups : 0;
    }
    if (wl_profile_stat(profile, WL_STAT_COLLECTOR_CPU_NS) == WL_UNKNOWN)
        totals.of_collector = WL_UNKNOWN;
    if (!has_bystanders)
        totals.of_target = WL_UNKNOWN;
    return totals;
}

void wl_put_rate(wl_table *table, uint64_t count, const wl_profile *profile, const wl_query *query,
                 uint64_t cores)
{
    double core_s = (double)wl_query_elapsed_ns(query, profile) / 1e9 * (double)cores;
    wl_put_number(table, count == WL_UNKNOWN || cores == WL_UNKNOWN || core_s <= 0
                             ? NAN
                             : (double)count / core_s);
}

static int costliest_first(const void *left, const void *right)
{
    const cause_sum *a = left;
    const cause_sum *b = right;
    if (a->cost_ns != b->cost_ns)
        return a->cost_ns < b->cost_ns ? 1 : -1;
    return (a->firings < b->firings) - (a->firings > b->firings);
}

static GArray *sum_causes(wl_grouping *grouping)
{
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(cause_sum));
    for (guint i = 0; i < grouping->bundles->len; i++) {
        const wl_bundle *bundle = wl_bundle_at(grouping, i);
        uint32_t group = wl_grouping_group(grouping, bundle,
                                           wl_selection_leaf(grouping->selection, bundle->stack));
        if (group == sums->len)
            g_array_append_vals(sums, &(cause_sum){.group = group, .commonest = bundle}, 1);
        cause_sum *sum = &g_array_index(sums, cause_sum, group);
        sum->cost_ns += bundle->weight;
        sum->firings += bundle->count;
        sum->wakeups += bundle->wakeups;
        if (bundle->count > sum->commonest->count)
            sum->commonest = bundle;
    }
    g_array_sort(sums, costliest_first);
    return sums;
}

/* "main;loop;poll", or NULL for no stack. */
static char *fold_stack(const wl_grouping *grouping, uint32_t stack)
{
    if (!stack)
        return NULL;
    const GArray *locations = wl_selection_stack(grouping->selection, stack);
    GString *text = g_string_new(NULL);
    for (guint level = locations->len; level-- > 0;) {
        const wl_location *location =
            wl_location_at(grouping->profile, g_array_index(locations, uint32_t, level));
        g_string_append_printf(text, "%s%s", wl_profile_text(grouping->profile, location->function),
                               level ? ";" : "");
    }
    return g_string_free(text, FALSE);
}

wl_table *wl_add_wakeup_table(wl_report *report, const char *name, const wl_profile *profile,
                              const wl_query *query, guint most_rows)
{
    g_autoptr(wl_grouping) grouping =
        wl_grouping_new(profile, query, WL_EVENTS_WAKEUP, &query->by,
                        query->by.count ? "" : "cause,source,process,function,file,line");
    wl_table *table = wl_report_add_table(report, name, WL_LAYOUT_RANKED);
    wl_add_key_columns(table, &grouping->keys);
    WL_ADD_COLUMNS(table, columns);
    g_autoptr(GArray) sums = sum_causes(grouping);
    bool is_traced = are_wakeups_traced(profile);
    for (guint i = 0; i < MIN(sums->len, most_rows); i++) {
        const cause_sum *sum = &g_array_index(sums, cause_sum, i);
        uint64_t wakeups = is_traced ? sum->wakeups : WL_UNKNOWN;
        uint64_t cost_ns = is_traced ? sum->cost_ns : WL_UNKNOWN;
        g_autofree char *stack = fold_stack(grouping, sum->commonest->stack);
        wl_put_keys(table, grouping, sum->group);
        wl_put_seconds(table, cost_ns);
        wl_put_percent(table, cost_ns, grouping->weight);
        wl_put_rate(table, wakeups, profile, query, 1);
        wl_put_rate(table, wakeups, profile, query, wl_chosen_cpus(profile, query));
        wl_put_count(table, wakeups);
        wl_put_count(table, sum->firings);
        wl_put_rate(table, sum->firings, profile, query, 1);
        wl_put_text(table, stack);
    }
    return table;
}

void wl_note_unknown_causes(wl_report *report, wl_wakeup_totals totals)
{
    if (totals.unexplained != WL_UNKNOWN && totals.unexplained > totals.all / NOTABLE_SHARE)
        wl_report_add_note(
            report, true, "unknown-causes",
            "Many wake-ups have no known cause; such a row's process is only what ran "
            "next. To find causes, a trace needs the timer, irq, ipi or irq_vectors, "
            "workqueue and sched events.");
}

static void add_totals(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    static const wl_column total_columns[] = {
        {"wakeups", WL_TYPE_INTEGER, WL_SHOW_PLAIN, "wake-ups"},
        {"per_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  in all"},
        {"per_s_per_core", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  for each core"},
        {"target_per_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  by the target"},
        {"collector_per_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  by the collector"},
        {"unknown_pct", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  with an unknown cause"},
    };
    wl_wakeup_totals totals = wl_total_wakeups(profile, query);
    wl_table *table = wl_report_add_table(report, "totals", WL_LAYOUT_FACTS);
    WL_ADD_COLUMNS(table, total_columns);
    wl_put_count(table, totals.all);
    wl_put_rate(table, totals.all, profile, query, 1);
    wl_put_rate(table, totals.all, profile, query, wl_chosen_cpus(profile, query));
    wl_put_rate(table, totals.of_target, profile, query, 1);
    wl_put_rate(table, totals.of_collector, profile, query, 1);
    wl_put_percent(table, totals.unexplained, totals.all);
    wl_note_unknown_causes(report, totals);
}

bool wl_view_wakeups(const wl_profile *profile, const wl_query *query, wl_report *report,
                     G_GNUC_UNUSED GError **error)
{
    wl_add_wakeup_table(report, "wakeups", profile, query, G_MAXUINT);
    add_totals(report, profile, query);
    if (are_wakeups_traced(profile))
        wl_report_add_note(report, false, "sleep-lost",
                           "Sleep lost is the time awake plus up to %g ms of the next sleep, which "
                           "is too short to save much. What fires on a busy CPU wakes nothing.",
                           (double)wl_profile_stat(profile, WL_STAT_SHALLOW_SLEEP_NS) / 1e6);
    else
        wl_report_add_note(report, true, "not-recorded",
                           "This result does not tell what ended each idle period. That needs the "
                           "kernel's cpu_idle events: record as root with -a energy or -a sleep.");
    return true;
}
