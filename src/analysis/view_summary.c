/* view_summary.c: the run at a glance. */
#include <math.h>

#include "analysis/energy/total.h"
#include "analysis/key_columns.h"
#include "analysis/machine_residency.h"
#include "analysis/platform/track_sums.h"
#include "analysis/residency.h"
#include "analysis/trust.h"
#include "analysis/views.h"
#include "analysis/wakeups.h"

enum {
    TOP_FUNCTIONS = 10,
    TOP_PROCESSES = 5,
    TOP_CAUSES = 5,
};

static const wl_column run_columns[] = {
    {"target", WL_TYPE_TEXT, WL_SHOW_IF_KNOWN, "target"},
    {"exit_status", WL_TYPE_INTEGER, WL_SHOW_IF_KNOWN, "exit status"},
    {"elapsed_s", WL_TYPE_NUMBER, WL_SHOW_PLAIN, "elapsed"},
    {"suspended_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  suspended"},
    {"cpus", WL_TYPE_INTEGER, WL_SHOW_NEVER, NULL},
    {"core_s", WL_TYPE_NUMBER, WL_SHOW_PLAIN, "core time"},
    {"cpu_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "CPU time"},
    {"hidden_kernel_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  hidden in the kernel"},
    {"unsampled_s", WL_TYPE_NUMBER, WL_SHOW_NEVER, NULL},
    {"accounted_cpu_s", WL_TYPE_NUMBER, WL_SHOW_NEVER, NULL},
    {"gc_pause_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "paused for garbage collection"},
    {"gc_pauses", WL_TYPE_INTEGER, WL_SHOW_IF_KNOWN, "  pauses"},
    {"wakeups_per_s_per_core", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "wake-ups a second per core"},
    {"target_wakeups_per_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "wake-ups by the target"},
    {"energy_j", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "energy"},
    {"avg_w", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  mean power"},
    {"energy_covered_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "  over"},
    {"energy_basis", WL_TYPE_TEXT, WL_SHOW_IF_KNOWN, "  basis"},
    {"energy_meter", WL_TYPE_TEXT, WL_SHOW_IF_KNOWN, "  from"},
    {"sampler", WL_TYPE_TEXT, WL_SHOW_IF_KNOWN, "sampler"},
    {"sampling_interval_ms", WL_TYPE_NUMBER, WL_SHOW_NEVER, NULL},
    {"samples", WL_TYPE_INTEGER, WL_SHOW_PLAIN, "samples"},
    {"lost_samples", WL_TYPE_INTEGER, WL_SHOW_NEVER, NULL},
    {"complete_stacks_pct", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "complete stacks"},
    {"named_pct", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "time with a name"},
    {"collector_cpu_s", WL_TYPE_NUMBER, WL_SHOW_IF_KNOWN, "collector's CPU time"},
    {"truncated", WL_TYPE_FLAG, WL_SHOW_IF_KNOWN, "cut off"},
    {"started", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
    {"analysis", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
    {"arch", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
    {"kernel", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
    {"cpu_model", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
    {"version", WL_TYPE_TEXT, WL_SHOW_NEVER, NULL},
};

static void put_gc_pauses(wl_table *table, const wl_profile *profile, const wl_query *query)
{
    g_autoptr(GArray) sums = wl_sum_tracks(profile, query, WL_TRACK_GC_PAUSES, WL_SUM_BY_TRACK);
    uint64_t paused_ns = 0;
    uint64_t pauses = 0;
    for (guint i = 0; i < sums->len; i++) {
        paused_ns += g_array_index(sums, wl_track_sum, i).amount;
        pauses += g_array_index(sums, wl_track_sum, i).entries;
    }
    bool is_known = sums->len && !query->filters->len; /* a pause has no thread or stack */
    wl_put_seconds(table, is_known ? paused_ns : WL_UNKNOWN);
    wl_put_count(table, is_known ? pauses : WL_UNKNOWN);
}

static void put_power(wl_report *report, wl_table *table, const wl_profile *profile,
                      const wl_query *query)
{
    wl_wakeup_totals wakeups = wl_total_wakeups(profile, query);
    wl_note_unknown_causes(report, wakeups);
    wl_put_rate(table, wakeups.all, profile, query, wl_chosen_cpus(profile, query));
    wl_put_rate(table, wakeups.of_target, profile, query, 1);
    wl_energy_total energy = wl_total_energy(profile, query, report);
    double energy_j = energy.energy_uj == WL_UNKNOWN ? NAN : (double)energy.energy_uj / 1e6;
    wl_put_number(table, energy_j);
    wl_put_number(table, energy_j / ((double)energy.covered_ns / 1e9));
    wl_put_seconds(table, energy.basis ? energy.covered_ns : WL_UNKNOWN);
    wl_put_text(table, energy.basis);
    wl_put_text(table, energy.meter);
    g_free(energy.meter);
}

static void add_run(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    wl_coverage coverage = wl_measure_coverage(profile, query);
    const char *sampler = wl_profile_property(profile, WL_PROPERTY_SAMPLER);
    uint64_t elapsed_ns = wl_query_elapsed_ns(query, profile);
    uint64_t cpus = wl_chosen_cpus(profile, query);
    uint64_t period_ns = wl_profile_stat(profile, WL_STAT_SAMPLE_PERIOD_NS);
    g_autofree char *started = wl_profile_started(profile);

    wl_table *table = wl_report_add_table(report, "run", WL_LAYOUT_FACTS);
    WL_ADD_COLUMNS(table, run_columns);
    wl_put_text(table, wl_profile_property(profile, WL_PROPERTY_TARGET));
    wl_put_count(table, wl_profile_stat(profile, WL_STAT_EXIT_STATUS));
    wl_put_seconds(table, elapsed_ns);
    uint64_t suspended_ns = wl_query_suspended_ns(query, profile);
    wl_put_seconds(table, suspended_ns ? suspended_ns : WL_UNKNOWN);
    wl_put_count(table, cpus);
    wl_put_seconds(table, cpus == WL_UNKNOWN ? WL_UNKNOWN : cpus * elapsed_ns);
    wl_put_seconds(table,
                   sampler || profile->events[WL_EVENTS_CPU]->len ? coverage.cpu_ns : WL_UNKNOWN);
    wl_put_seconds(table, coverage.hidden_kernel_ns ? coverage.hidden_kernel_ns : WL_UNKNOWN);
    wl_put_seconds(table, sampler ? coverage.unsampled_ns : WL_UNKNOWN);
    wl_put_seconds(table, wl_profile_stat(profile, WL_STAT_ACCOUNTED_CPU_NS));
    put_gc_pauses(table, profile, query);
    put_power(report, table, profile, query);
    wl_put_text(table, sampler);
    wl_put_seconds(table, period_ns == WL_UNKNOWN ? WL_UNKNOWN : period_ns * 1000);
    wl_put_count(table, coverage.samples);
    wl_put_count(table, wl_profile_stat(profile, WL_STAT_LOST));
    wl_put_percent(table, coverage.complete_samples, coverage.samples);
    wl_put_percent(table, coverage.named_ns, coverage.sampled_ns);
    wl_put_seconds(table, wl_profile_stat(profile, WL_STAT_COLLECTOR_CPU_NS));
    wl_put_flag(table, profile->is_truncated);
    wl_put_text(table, started);
    static const char *const properties[] = {WL_PROPERTY_ANALYSIS, WL_PROPERTY_ARCH,
                                             WL_PROPERTY_KERNEL, WL_PROPERTY_CPU_MODEL,
                                             WL_PROPERTY_VERSION};
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        wl_put_text(table, wl_profile_property(profile, properties[i]));
    if (!wl_profile_is_about_power(profile))
        wl_table_hide_column(table, "core_s");
    if (!sampler)
        wl_table_hide_column(table, "samples");
}

static int commonest_first(const void *left, const void *right, void *profile)
{
    uint64_t a = wl_profile_stat(profile, left);
    uint64_t b = wl_profile_stat(profile, right);
    return a != b ? (a < b) - (a > b) : strcmp(left, right);
}

static void add_events(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    static const wl_column columns[] = {{.name = "event", .type = WL_TYPE_TEXT},
                                        {.name = "count", .type = WL_TYPE_INTEGER}};
    wl_table *table = wl_report_add_table(report, "events", WL_LAYOUT_RANKED);
    table->is_detail = true;
    WL_ADD_COLUMNS(table, columns);
    const char *sampler = wl_profile_property(profile, WL_PROPERTY_SAMPLER);
    if (sampler) {
        wl_put_text(table, sampler);
        wl_put_count(table, wl_measure_coverage(profile, query).samples);
    }
    g_autoptr(GList) keys =
        g_list_sort_with_data(wl_profile_stat_keys(profile), commonest_first, (void *)profile);
    for (const GList *key = keys; key; key = key->next) {
        if (!g_str_has_prefix(key->data, WL_STAT_COUNT_PREFIX))
            continue;
        wl_put_text(table, (const char *)key->data + strlen(WL_STAT_COUNT_PREFIX));
        /* These are counted for the run as a whole. */
        bool is_whole =
            wl_query_elapsed_ns(query, profile) == profile->elapsed_ns && !query->filters->len;
        wl_put_count(table, is_whole ? wl_profile_stat(profile, key->data) : WL_UNKNOWN);
    }
}

static wl_table *add_top(wl_report *report, const wl_profile *profile, const wl_query *query,
                         const char *name, const char *keys, guint most_rows)
{
    static const wl_column columns[] = {
        {.name = "self_s", .type = WL_TYPE_NUMBER},
        {.name = "self_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    };
    g_autoptr(wl_grouping) grouping = wl_grouping_new(profile, query, WL_EVENTS_CPU, NULL, keys);
    g_autoptr(GArray) sums = wl_grouping_sums(grouping, false);
    wl_table *table = wl_report_add_table(report, name, WL_LAYOUT_RANKED);
    wl_add_key_columns(table, &grouping->keys);
    WL_ADD_COLUMNS(table, columns);
    for (guint i = 0; i < MIN(sums->len, most_rows); i++) {
        const wl_group_sum *sum = &g_array_index(sums, wl_group_sum, i);
        wl_put_keys(table, grouping, sum->group);
        wl_put_seconds(table, sum->self);
        wl_put_percent(table, sum->self, grouping->weight);
    }
    return table;
}

bool wl_view_summary(const wl_profile *profile, const wl_query *query, wl_report *report,
                     G_GNUC_UNUSED GError **error)
{
    add_run(report, profile, query);
    add_events(report, profile, query);
    if (wl_profile_is_about_power(profile)) {
        wl_table *causes = wl_add_wakeup_table(report, "top_wakeups", profile, query, TOP_CAUSES);
        wl_table_set_title(causes, "Top causes of wake-ups");
        causes->is_detail = wl_table_rows(causes) == 0;
        wl_add_machine_residency(report, profile, query);
    }
    wl_table *processes =
        add_top(report, profile, query, "top_processes", "process", TOP_PROCESSES);
    wl_table_set_title(processes, "Top processes");
    processes->is_detail = wl_table_rows(processes) < 2;
    wl_table *functions =
        add_top(report, profile, query, "top_functions", "function,module", TOP_FUNCTIONS);
    wl_table_set_title(functions, "Top functions");
    functions->is_detail =
        !wl_profile_property(profile, WL_PROPERTY_SAMPLER) || wl_table_rows(functions) == 0;
    return true;
}
