/* test_timeline.c: the timeline against a model that adds every event to every column. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "analysis/timeline/timeline.h"
#include "profile/selection.h"
#include "random_profile.h"

enum {
    PIXELS = 7
};

typedef struct {
    double amounts[PIXELS], bases[PIXELS];
} sums;

static void spread(sums *into, const wl_chart *chart, double start_ns, double duration_ns,
                   double amount, double base)
{
    double width_ns = (double)(chart->to_ns - chart->from_ns) / PIXELS;
    start_ns -= (double)chart->from_ns;
    duration_ns = MAX(duration_ns, 1);
    for (int i = 0; i < PIXELS; i++) {
        double part_ns =
            MIN(start_ns + duration_ns, width_ns * (i + 1)) - MAX(start_ns, width_ns * i);
        into->amounts[i] += part_ns > 1e-6 ? amount * part_ns / duration_ns : 0;
        into->bases[i] += part_ns > 1e-6 ? base * part_ns / duration_ns : 0;
    }
}

static bool has_row(const wl_chart *chart, const char *prefix, uint32_t number)
{
    g_autofree char *id = g_strdup_printf("%s:%u", prefix, number);
    for (guint i = 0; i < chart->rows->len; i++)
        if (g_str_equal(g_array_index(chart->rows, wl_chart_row, i).id, id))
            return true;
    return false;
}

static void add_span(sums *into, const wl_chart *chart, const wl_chart_row *row,
                     const wl_event *span)
{
    double start_ns = (double)span->start_ns;
    double duration_ns = (double)span->duration_ns;
    double amount = (double)span->weight;
    double least_ns = MAX(duration_ns, 1);
    bool has_amount = span->weight != WL_UNKNOWN, has_number = span->detail != WL_NO_VALUE;
    const char *unit = row->unit ? row->unit : "";
    if (!*unit && has_amount)
        spread(into, chart, start_ns, duration_ns, amount, 0);
    else if (g_str_equal(unit, "W") && has_amount && span->duration_ns)
        spread(into, chart, start_ns, duration_ns, amount * 1000, duration_ns);
    else if (g_str_equal(unit, "MHz") && has_amount && has_number)
        spread(into, chart, start_ns, duration_ns, amount * span->detail / 1000, amount);
    else if (g_str_equal(unit, "°C") && has_number)
        spread(into, chart, start_ns, duration_ns, least_ns * (span->detail / 1000.0 - 273.15),
               least_ns);
    else if (g_str_equal(unit, "%") && has_number)
        spread(into, chart, start_ns, duration_ns, least_ns * span->detail / 10, least_ns);
}

static wl_event_kind kind_of(const wl_chart_row *row)
{
    if (row->kind == WL_ROW_RATE)
        return WL_EVENTS_WAKEUP;
    return strstr(row->id, "thread")  ? WL_EVENTS_CPU
           : strstr(row->id, "other") ? WL_EVENTS_OTHER_CPU
                                      : WL_EVENTS_SPAN;
}

/* A level stands for all the threads that have no row of their own. */
static bool shows_thread(const wl_chart *chart, const wl_chart_row *row, uint32_t owner,
                         uint32_t thread)
{
    return row->kind == WL_ROW_LEVEL
               ? !has_row(chart, kind_of(row) == WL_EVENTS_CPU ? "thread" : "other", thread)
               : thread == owner;
}

static sums model(const wl_profile *profile, const wl_query *query, const wl_chart *chart,
                  const wl_chart_row *row, const char *series)
{
    wl_event_kind kind = kind_of(row);
    uint32_t owner = (uint32_t)strtoul(strchr(row->id, ':') + 1, NULL, 10);
    g_autoptr(GArray) no_filters = g_array_new(FALSE, FALSE, sizeof(wl_filter));
    const wl_query whole = {.filters = kind == WL_EVENTS_SPAN ? no_filters : query->filters,
                            .to_ns = UINT64_MAX,
                            .hides_inlined = query->hides_inlined};
    g_autoptr(wl_selection) selection = wl_selection_new(profile, &whole);
    sums result = {0};
    wl_event event;
    for (guint position = 0; wl_selection_next(selection, kind, &position, &event);) {
        const char *label = wl_profile_text(profile, event.label);
        bool is_in_series = g_str_equal(series, label ? label : "unknown");
        double start_ns = (double)event.start_ns;
        double duration_ns = (double)event.duration_ns;
        double weight = (double)event.weight;
        if (kind == WL_EVENTS_SPAN) {
            if (event.track == owner && (is_in_series || row->kind != WL_ROW_STATES))
                add_span(&result, chart, row, &event);
        } else if (kind == WL_EVENTS_WAKEUP) {
            uint32_t process = wl_thread_at(profile, event.thread)->process;
            if (is_in_series && !(owner && wl_process_at(profile, process)->is_bystander))
                spread(&result, chart, start_ns, duration_ns,
                       1e9 * (row->id[0] == 'w' ? event.wakeups : event.count), 0);
        } else if (shows_thread(chart, row, owner, event.thread)) {
            spread(&result, chart, event.duration_ns ? start_ns : start_ns - weight,
                   event.duration_ns ? duration_ns : weight, weight, 0);
        }
    }
    return result;
}

static void check_series(const wl_chart *chart, const wl_chart_row *row, const wl_series *series,
                         sums expected)
{
    double width_ns = (double)(chart->to_ns - chart->from_ns) / PIXELS;
    for (int i = 0; i < PIXELS; i++) {
        double value = expected.amounts[i] / width_ns;
        double actual = series->values[i];
        if (row->kind == WL_ROW_LEVEL && kind_of(row) == WL_EVENTS_SPAN)
            value = expected.bases[i] > 0 ? expected.amounts[i] / expected.bases[i] : NAN;
        else if (row->kind == WL_ROW_ACTIVITY || row->kind == WL_ROW_STATES)
            value = MIN(value, 1);
        if (isnan(value) ? !isnan(actual) : !(fabs(actual - value) <= 1e-4 * fabs(value) + 1e-9))
            fail_msg("%s %s column %d: %g, not %g", row->id, series->name, i, actual, value);
    }
}

static void check_row(wl_timeline *timeline, const wl_query *query, const wl_chart *chart,
                      const wl_chart_row *row)
{
    bool has_anything = false;
    for (guint i = 0; i < row->series->len; i++) {
        const wl_series *series = &g_array_index(row->series, wl_series, i);
        sums expected = model(wl_timeline_profile(timeline), query, chart, row, series->name);
        check_series(chart, row, series, expected);
        for (int column = 0; column < PIXELS; column++)
            has_anything |= expected.amounts[column] > 0 || expected.bases[column] > 0;
    }
    g_autoptr(wl_moment) moment = NULL;
    assert_true(wl_timeline_moment(timeline, query, row->id, &moment, NULL));
    assert_true(moment || !has_anything);
    assert_true(!moment || (moment->start_ns < query->to_ns &&
                            moment->start_ns + moment->duration_ns >= query->from_ns));
}

static void check_no_thread_is_missing(const wl_profile *profile, const wl_query *query,
                                       const wl_chart *chart)
{
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    wl_event event;
    for (guint position = 0; wl_selection_next(selection, WL_EVENTS_CPU, &position, &event);)
        assert_true(!event.weight || has_row(chart, "thread", event.thread) ||
                    has_row(chart, "more-threads", 0));
}

static void test_it_equals_the_model(G_GNUC_UNUSED void **state)
{
    static const int sizes[][2] = {{1, 0}, {1, 1}, {3, 50}, {3, 3000}, {9, 6000}, {400, 1200}};
    for (guint32 seed = 0; seed < G_N_ELEMENTS(sizes); seed++) {
        g_autoptr(GRand) dice = g_rand_new_with_seed(seed);
        g_autoptr(wl_profile) profile = random_profile(dice, sizes[seed][0], sizes[seed][1]);
        g_autoptr(wl_timeline) timeline = wl_timeline_new(profile);
        for (int turn = 0; turn < 40; turn++) {
            g_autoptr(wl_query) query = random_query(dice, profile);
            g_autoptr(wl_chart) chart = wl_timeline_chart(timeline, query, PIXELS, 0, G_MAXUINT);
            assert_in_range(chart->rows->len, 0, 150);
            check_no_thread_is_missing(profile, query, chart);
            for (guint i = 0; i < chart->rows->len; i++)
                check_row(timeline, query, chart, &g_array_index(chart->rows, wl_chart_row, i));
        }
    }
}

static void test_a_brief_event_a_day_in_is_exact(G_GNUC_UNUSED void **state)
{
    const uint64_t day_ns = 86400ULL * 1000 * 1000 * 1000;
    g_autoptr(wl_profile) profile = wl_profile_new(WL_PROFILE_WHOLE);
    wl_sink sink = wl_profile_sink(profile);
    WL_PUT(sink, START, .instant = {0});
    WL_PUT(sink, LABEL, .text = {"C6"});
    WL_PUT(sink, TRACK, .track = {WL_TRACK_CPU_IDLE, "cpu", 0, "", ""});
    WL_PUT(sink, SPAN, .span = {day_ns + 250, 100, 1, 1, 2, 100, 1});
    WL_PUT(sink, SPAN, .span = {0, day_ns, 1, 1, 2, day_ns, 1});
    WL_PUT(sink, END, .instant = {2 * day_ns});
    wl_profile_finish(profile);
    g_autoptr(wl_timeline) timeline = wl_timeline_new(profile);
    g_autoptr(wl_query) query = wl_query_new();
    wl_query_set_time(query, "86400:86400.0000005", NULL);

    g_autoptr(wl_chart) chart = wl_timeline_chart(timeline, query, 5, 0, 1);
    const wl_chart_row *row = &g_array_index(chart->rows, wl_chart_row, 0);
    const double expected[] = {0, 0, 0.5, 0.5, 0};
    assert_memory_equal(g_array_index(row->series, wl_series, 0).values, expected, sizeof expected);
    g_autoptr(wl_moment) moment = NULL;
    assert_true(wl_timeline_moment(timeline, query, row->id, &moment, NULL));
    assert_int_equal(moment->start_ns, day_ns + 250);
    assert_int_equal(moment->duration_ns, 100);
    assert_false(wl_timeline_moment(timeline, query, "idle:9", &moment, NULL));
}

static void test_a_thread_that_mostly_slept_is_not_called_running(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = wl_profile_new(WL_PROFILE_WHOLE);
    const wl_event events[] = {{.start_ns = 0, .duration_ns = 1000, .weight = 1000},
                               {.start_ns = 1000, .duration_ns = 1000, .weight = 2}};
    const char *const titles[] = {"Running", "Ran for part of this time"};
    g_array_append_vals(profile->events[WL_EVENTS_CPU], events, G_N_ELEMENTS(events));
    g_autoptr(wl_timeline) timeline = wl_timeline_new(profile);
    g_autoptr(wl_query) query = wl_query_new();
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        query->from_ns = events[i].start_ns;
        query->to_ns = query->from_ns + 1;
        g_autoptr(wl_moment) moment = NULL;
        assert_true(wl_timeline_moment(timeline, query, "thread:0", &moment, NULL));
        assert_string_equal(moment->title, titles[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_it_equals_the_model),
        cmocka_unit_test(test_a_brief_event_a_day_in_is_exact),
        cmocka_unit_test(test_a_thread_that_mostly_slept_is_not_called_running)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
