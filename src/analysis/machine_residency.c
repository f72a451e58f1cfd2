/* machine_residency.c: sleep states and frequencies, summed over all CPUs. */
#include "analysis/machine_residency.h"

#include "analysis/residency.h"

enum {
    SHOWN_ROWS = 8
};

typedef struct {
    uint32_t key; /* a state's text, or kHz */
    uint64_t time_ns;
} share;

static void add_time(GArray *shares, uint32_t key, uint64_t time_ns)
{
    if (time_ns == 0)
        return;
    guint at = 0;
    while (at < shares->len && g_array_index(shares, share, at).key != key)
        at++;
    if (at == shares->len)
        g_array_append_vals(shares, &(share){key, 0}, 1);
    g_array_index(shares, share, at).time_ns += time_ns;
}

static int longest_first(const void *left, const void *right)
{
    const share *a = left;
    const share *b = right;
    return (a->time_ns < b->time_ns) - (a->time_ns > b->time_ns);
}

/* The key is a frequency unless there is a profile to look its text up in. */
static wl_table *add_table(wl_report *report, const char *name, GArray *shares, uint64_t whole_ns,
                           const wl_profile *texts)
{
    const wl_column columns[] = {
        {.name = texts ? "state" : "mhz",
         .type = texts ? WL_TYPE_TEXT : WL_TYPE_NUMBER,
         .title = texts ? NULL : "MHz"},
        {.name = "residency_s", .type = WL_TYPE_NUMBER},
        {.name = "residency_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    };
    wl_table *table = wl_report_add_table(report, name, WL_LAYOUT_RANKED);
    WL_ADD_COLUMNS(table, columns);
    table->is_detail = shares->len == 0;
    table->text_rows = SHOWN_ROWS;
    g_array_sort(shares, longest_first);
    for (guint i = 0; i < shares->len; i++) {
        const share *row = &g_array_index(shares, share, i);
        if (texts)
            wl_put_text(table,
                        row->key == WL_NO_VALUE ? "unknown" : wl_profile_text(texts, row->key));
        else if (row->key == WL_NO_VALUE)
            wl_put_unknown(table);
        else
            wl_put_number(table, row->key / 1000.0);
        wl_put_seconds(table, row->time_ns);
        wl_put_percent(table, row->time_ns, whole_ns);
    }
    return table;
}

static void add_sleep_states(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(share));
    g_autoptr(GArray) sums = wl_sum_states(profile, query, WL_TRACK_CPU_IDLE);
    uint64_t awake_ns = wl_query_elapsed_ns(query, profile) - wl_query_suspended_ns(query, profile);
    uint64_t whole_ns = 0;
    uint64_t known_ns = 0;
    for (guint i = 0; i < sums->len; i++) {
        const wl_state_time *sum = &g_array_index(sums, wl_state_time, i);
        add_time(shares, sum->state, sum->time_ns);
        known_ns += sum->time_ns;
        whole_ns += i == 0 || sum->track != sum[-1].track ? awake_ns : 0;
    }
    add_time(shares, WL_NO_VALUE, MAX(whole_ns, known_ns) - known_ns);
    wl_table_set_title(add_table(report, "sleep_states", shares, whole_ns, profile),
                       "Sleep states, all CPUs%s",
                       profile->suspensions->len ? ", outside suspend" : "");
}

static void add_frequencies(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(share));
    g_autoptr(GArray) rows = wl_sum_frequencies(profile, query);
    uint64_t whole_ns = 0;
    bool includes_idle = false;
    for (guint i = 0; i < rows->len; i++) {
        const wl_frequency_time *row = &g_array_index(rows, wl_frequency_time, i);
        add_time(shares, row->freq_khz, row->active_ns);
        whole_ns += row->active_ns;
        includes_idle |= row->includes_idle;
    }
    wl_table_set_title(add_table(report, "frequencies", shares, whole_ns, NULL),
                       "Frequencies %s, all CPUs",
                       includes_idle ? "with idle time" : "while active");
}

void wl_add_machine_residency(wl_report *report, const wl_profile *profile, const wl_query *query)
{
    add_sleep_states(report, profile, query);
    add_frequencies(report, profile, query);
}
