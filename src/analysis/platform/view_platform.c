/* view_platform.c: what the machine did beside its CPUs, with a table for each kind of part. */
#include "analysis/platform/track_sums.h"
#include "analysis/views.h"

enum {
    TEXT_ROWS = 10,
    ZERO_CELSIUS_MK = 273150,
};

static const wl_column device_columns[] = {
    {.name = "device", .type = WL_TYPE_TEXT},
    {.name = "description", .type = WL_TYPE_TEXT, .show = WL_SHOW_IF_KNOWN},
    {.name = "active_s", .type = WL_TYPE_NUMBER},
    {.name = "active_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    {.name = "suspended_s", .type = WL_TYPE_NUMBER},
    {.name = "kept_on", .type = WL_TYPE_FLAG, .show = WL_SHOW_IF_KNOWN},
};

static uint64_t active_ns(const wl_track_sum *sum)
{
    return sum->amount == WL_UNKNOWN ? WL_UNKNOWN : sum->amount - sum->suspended_ns;
}

static void put_device(wl_table *table, const wl_track_sum *sum)
{
    wl_put_text(table, sum->role);
    wl_put_seconds(table, active_ns(sum));
    wl_put_percent(table, active_ns(sum), sum->amount);
    wl_put_seconds(table, sum->suspended_ns);
    if (sum->numbered_ns)
        wl_put_flag(table, sum->most > 0);
    else
        wl_put_unknown(table);
}

static const wl_column frequency_columns[] = {
    {.name = "device", .type = WL_TYPE_TEXT},
    {.name = "mhz", .type = WL_TYPE_NUMBER, .title = "MHz"},
    {.name = "residency_s", .type = WL_TYPE_NUMBER},
    {.name = "residency_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
};

static void put_frequency(wl_table *table, const wl_track_sum *sum)
{
    wl_put_number(table, sum->first / 1000);
    wl_put_seconds(table, sum->amount);
    wl_put_percent(table, sum->amount, sum->track_amount);
}

static const wl_column temperature_columns[] = {
    {.name = "sensor", .type = WL_TYPE_TEXT},
    {.name = "device", .type = WL_TYPE_TEXT, .show = WL_SHOW_IF_KNOWN},
    {.name = "min_c", .type = WL_TYPE_NUMBER},
    {.name = "mean_c", .type = WL_TYPE_NUMBER},
    {.name = "max_c", .type = WL_TYPE_NUMBER},
};

static void put_temperature(wl_table *table, const wl_track_sum *sum)
{
    wl_put_text(table, sum->role);
    wl_put_number(table, (sum->least - ZERO_CELSIUS_MK) / 1000);
    wl_put_number(table, (sum->mean - ZERO_CELSIUS_MK) / 1000);
    wl_put_number(table, (sum->most - ZERO_CELSIUS_MK) / 1000);
}

static const wl_column throttling_columns[] = {
    {.name = "limiter", .type = WL_TYPE_TEXT},
    {.name = "device", .type = WL_TYPE_TEXT, .show = WL_SHOW_IF_KNOWN},
    {.name = "throttled_s", .type = WL_TYPE_NUMBER},
    {.name = "throttled_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    {.name = "count", .type = WL_TYPE_INTEGER},
};

static const wl_column wakeup_columns[] = {
    {.name = "source", .type = WL_TYPE_TEXT},
    {.name = "kind", .type = WL_TYPE_TEXT, .show = WL_SHOW_IF_KNOWN},
    {.name = "held_s", .type = WL_TYPE_NUMBER},
    {.name = "held_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    {.name = "count", .type = WL_TYPE_INTEGER},
};

static void put_time_and_count(wl_table *table, const wl_track_sum *sum)
{
    wl_put_text(table, sum->role);
    wl_put_seconds(table, sum->amount);
    wl_put_percent(table, sum->amount, sum->covered_ns);
    wl_put_count(table, sum->entries);
}

static const wl_column backlight_columns[] = {
    {.name = "backlight", .type = WL_TYPE_TEXT},
    {.name = "min_pct", .type = WL_TYPE_NUMBER},
    {.name = "mean_pct", .type = WL_TYPE_NUMBER},
    {.name = "max_pct", .type = WL_TYPE_NUMBER},
};

static void put_backlight(wl_table *table, const wl_track_sum *sum)
{
    wl_put_number(table, sum->least / 10);
    wl_put_number(table, sum->mean / 10);
    wl_put_number(table, sum->most / 10);
}

static const wl_column supply_columns[] = {
    {.name = "supply", .type = WL_TYPE_TEXT},
    {.name = "type", .type = WL_TYPE_TEXT, .show = WL_SHOW_IF_KNOWN},
    {.name = "state", .type = WL_TYPE_TEXT},
    {.name = "residency_s", .type = WL_TYPE_NUMBER},
    {.name = "residency_pct", .type = WL_TYPE_NUMBER},
    {.name = "first_level_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_IF_KNOWN},
    {.name = "last_level_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_IF_KNOWN},
};

static void put_supply(wl_table *table, const wl_track_sum *sum)
{
    wl_put_text(table, sum->role);
    wl_put_text(table, sum->state);
    wl_put_seconds(table, sum->amount);
    wl_put_percent(table, sum->amount, sum->track_amount);
    wl_put_number(table, sum->first);
    wl_put_number(table, sum->last);
}

static double known(uint64_t value)
{
    return value == WL_UNKNOWN ? 0 : (double)value;
}

/* Of those that never slept, the ones that the user can do something about come first. */
static double by_activity(const wl_track_sum *sum)
{
    return sum->amount ? known(active_ns(sum)) / (double)sum->amount + (sum->most > 0) * 1e-9 : 0;
}

static double by_amount(const wl_track_sum *sum)
{
    return known(sum->amount) + known(sum->entries);
}

static double by_peak(const wl_track_sum *sum)
{
    return sum->most;
}

typedef struct {
    const char *name, *title;
    const char *what; /* for the note on what is missing */
    wl_track_kind kind;
    wl_sum_by by;
    const wl_column *columns;
    size_t column_count;
    void (*put)(wl_table *table, const wl_track_sum *sum); /* all columns but the first */
    double (*rank)(const wl_track_sum *sum);
} section;

#define COLUMNS(columns) columns, G_N_ELEMENTS(columns)

static const section sections[] = {
    {"devices", "Devices", "device power states", WL_TRACK_DEVICE, WL_SUM_BY_TRACK,
     COLUMNS(device_columns), put_device, by_activity},
    {"device_frequencies", "Device frequencies", "device frequencies", WL_TRACK_DEVICE_FREQUENCY,
     WL_SUM_BY_NUMBER, COLUMNS(frequency_columns), put_frequency, by_amount},
    {"temperatures", "Temperatures", "temperatures", WL_TRACK_TEMPERATURE, WL_SUM_BY_TRACK,
     COLUMNS(temperature_columns), put_temperature, by_peak},
    {"throttling", "Throttling and cooling", "throttle counts", WL_TRACK_THROTTLING,
     WL_SUM_BY_TRACK, COLUMNS(throttling_columns), put_time_and_count, by_amount},
    {"wakeup_sources", "Wakeup sources", "wakeup sources", WL_TRACK_WAKEUP_SOURCE, WL_SUM_BY_TRACK,
     COLUMNS(wakeup_columns), put_time_and_count, by_amount},
    {"backlight", "Backlight", "backlight", WL_TRACK_BACKLIGHT, WL_SUM_BY_TRACK,
     COLUMNS(backlight_columns), put_backlight, by_peak},
    {"power_supplies", "Power supplies", "power supplies", WL_TRACK_POWER_SUPPLY, WL_SUM_BY_STATE,
     COLUMNS(supply_columns), put_supply, by_amount},
};

static const wl_column shared_columns[] = {
    {.name = "covered_s", .type = WL_TYPE_NUMBER, .show = WL_SHOW_NEVER},
    {.name = "origin", .type = WL_TYPE_TEXT, .show = WL_SHOW_NEVER},
};

static int compare_ranks(const void *a, const void *b, void *context)
{
    const section *part = context;
    double first = part->rank(a);
    double second = part->rank(b);
    return (first < second) - (first > second);
}

/* Returns whether it has any rows. */
static bool add_section(const wl_profile *profile, const wl_query *query, wl_report *report,
                        const section *part)
{
    g_autoptr(GArray) sums = wl_sum_tracks(profile, query, part->kind, part->by);
    g_array_sort_with_data(sums, compare_ranks, (void *)part);
    wl_table *table = wl_report_add_table(report, part->name, WL_LAYOUT_RANKED);
    wl_table_set_title(table, "%s", part->title);
    table->text_rows = TEXT_ROWS;
    table->is_detail = sums->len == 0;
    wl_table_add_columns(table, part->columns, part->column_count);
    WL_ADD_COLUMNS(table, shared_columns);
    for (guint i = 0; i < sums->len; i++) {
        const wl_track_sum *sum = &g_array_index(sums, wl_track_sum, i);
        wl_put_text(table, sum->name);
        part->put(table, sum);
        wl_put_seconds(table, sum->covered_ns);
        wl_put_text(table, sum->origin);
    }
    return sums->len > 0;
}

static void add_suspends(const wl_profile *profile, const wl_query *query, wl_report *report)
{
    static const wl_column columns[] = {
        {.name = "start_s", .type = WL_TYPE_NUMBER},
        {.name = "suspended_s", .type = WL_TYPE_NUMBER},
        {.name = "suspended_pct", .type = WL_TYPE_NUMBER, .show = WL_SHOW_BAR},
    };
    wl_table *table = wl_report_add_table(report, "suspends", WL_LAYOUT_WHOLE);
    wl_table_set_title(table, "Suspends");
    WL_ADD_COLUMNS(table, columns);
    for (guint i = 0; i < profile->suspensions->len; i++) {
        const wl_suspension *suspension = &g_array_index(profile->suspensions, wl_suspension, i);
        wl_event event = {.start_ns = suspension->start_ns, .duration_ns = suspension->duration_ns};
        if (!wl_query_clip(query, &event))
            continue;
        wl_put_seconds(table, event.start_ns);
        wl_put_seconds(table, event.duration_ns);
        wl_put_percent(table, event.duration_ns, wl_query_elapsed_ns(query, profile));
    }
    table->is_detail = wl_table_rows(table) == 0;
}

static void note_missing(wl_report *report, const wl_query *query, const GPtrArray *missing)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < missing->len; i++) {
        const char *separator = i + 1 == missing->len ? " or " : ", ";
        g_string_append_printf(list, "%s%s", i ? separator : "", (const char *)missing->pdata[i]);
    }
    bool is_whole = query->from_ns == 0 && query->to_ns == UINT64_MAX;
    wl_report_add_note(report, false, "platform-missing", "This %s has no %s%s",
                       is_whole ? "result" : "time range", list->str,
                       missing->len == G_N_ELEMENTS(sections)
                           ? ". They are recorded by -a energy or -k platform-data=on, where the "
                             "machine shows them; virtual machines seldom do."
                           : ": the machine showed none.");
}

bool wl_view_platform(const wl_profile *profile, const wl_query *query, wl_report *report,
                      G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
        if (!add_section(profile, query, report, &sections[i]))
            g_ptr_array_add(missing, (void *)sections[i].what);
    add_suspends(profile, query, report);
    if (missing->len)
        note_missing(report, query, missing);
    return true;
}
