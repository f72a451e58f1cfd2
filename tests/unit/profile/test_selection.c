/* test_selection.c: the time axis, time ranges and filters. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "profile/selection.h"

#define SECOND UINT64_C(1000000000)
#define START_NS (100 * SECOND)

/* Stacks: 1 is main, 2 is main > parse. Threads: 1 is app, 2 is worker-1, 3 is worker-2. */
static wl_profile *start_profile(void)
{
    wl_profile *profile = wl_profile_new(WL_PROFILE_WHOLE);
    wl_sink sink = wl_profile_sink(profile);
    WL_PUT(sink, CLOCK, .clock = {START_NS, START_NS, 0});
    WL_PUT(sink, START, .instant = {START_NS});
    WL_PUT(sink, PROCESS, .process = {1, 40, "app", false});
    WL_PUT(sink, THREAD, .thread = {1, 1, 40, "app"});
    WL_PUT(sink, THREAD, .thread = {2, 1, 41, "worker-1"});
    WL_PUT(sink, THREAD, .thread = {3, 1, 42, "worker-2"});
    WL_PUT(sink, MODULE, .module = {WL_MODULE_FILE, "/bin/app", "", 0, 0});
    WL_PUT(sink, FILE, .text = {"/src/lib/parse.c"});
    for (uint32_t number = 1; number <= 2; number++) {
        const uint32_t level[] = {number, number - 1, 10 * number};
        WL_PUT(sink, FRAME, .frame = {1, number});
        WL_PUT(sink, STACK, .stack = {number - 1, {&number, 1}});
        WL_PUT(sink, FUNCTION, .function = {number == 1 ? "main" : "parse", false, 0, 0});
        WL_PUT(sink, NAMES, .names = {number, {level, G_N_ELEMENTS(level)}});
    }
    return profile;
}

static void add_sample(wl_profile *profile, uint64_t at_s, uint64_t thread, uint64_t stack,
                       uint64_t weight)
{
    assert_true(WL_PUT(wl_profile_sink(profile), SAMPLE,
                       .sample = {START_NS + at_s * SECOND, thread, 0, stack, weight, 0, 0}));
}

static void finish_at(wl_profile *profile, uint64_t at_s)
{
    WL_PUT(wl_profile_sink(profile), END, .instant = {START_NS + at_s * SECOND});
    wl_profile_finish(profile);
}

/* `filters` are separated by spaces. */
static uint64_t weight_of(const wl_profile *profile, const char *range, const char *filters)
{
    g_autoptr(wl_query) query = wl_query_new();
    assert_true(wl_query_set_time(query, range, NULL));
    g_auto(GStrv) words = g_strsplit(filters, " ", -1);
    for (char **word = words; *word; word++)
        assert_true(wl_query_add_filter(query, *word, NULL));
    g_autoptr(wl_selection) selection = wl_selection_new(profile, query);
    uint64_t weight = 0;
    wl_event event;
    for (guint position = 0; wl_selection_next(selection, WL_EVENTS_CPU, &position, &event);)
        weight += event.weight;
    return weight;
}

static void a_sample_on_a_boundary_counts_once(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = start_profile();
    add_sample(profile, 2, 1, 1, 1);
    finish_at(profile, 4);
    assert_int_equal(weight_of(profile, ":2", ""), 0);
    assert_int_equal(weight_of(profile, "2:", ""), 1);
}

static void a_span_is_cut_in_proportion(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = start_profile();
    WL_PUT(wl_profile_sink(profile), CPU_TIME,
           .cpu_time = {START_NS + 10 * SECOND, 40 * SECOND, 1, WL_UNKNOWN, 1, 20 * SECOND});
    finish_at(profile, 60);
    assert_int_equal(weight_of(profile, "0:10", ""), 0);
    assert_int_equal(weight_of(profile, "0:20", ""), 5 * SECOND);
    assert_int_equal(weight_of(profile, "20:22", ""), SECOND);
    assert_int_equal(weight_of(profile, "20:", ""), 15 * SECOND);
    assert_int_equal(weight_of(profile, "50:", ""), 0);
}

static void the_axis_runs_on_through_suspend(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = start_profile();
    add_sample(profile, 1, 1, 1, 1);
    WL_PUT(wl_profile_sink(profile), CLOCK,
           .clock = {START_NS + 2 * SECOND, START_NS + 62 * SECOND, 0});
    add_sample(profile, 3, 1, 1, 2);
    finish_at(profile, 4);
    assert_int_equal(profile->elapsed_ns, 64 * SECOND);
    assert_int_equal(weight_of(profile, "1:2", ""), 1);
    assert_int_equal(weight_of(profile, "2:63", ""), 0);
    assert_int_equal(weight_of(profile, "63:64", ""), 2);
}

static void a_cut_off_run_lasts_until_its_last_event(G_GNUC_UNUSED void **state)
{
    g_autoptr(wl_profile) profile = start_profile();
    add_sample(profile, 3, 1, 1, 1);
    wl_profile_finish(profile);
    assert_true(profile->is_truncated);
    assert_int_equal(profile->elapsed_ns, 3 * SECOND);
}

static void filters_combine(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *filters;
        uint64_t weight;
    } cases[] = {
        {"thread=worker*", 2 + 4},
        {"thread=worker", 0},
        {"thread=app thread=worker-2", 1 + 4},
        {"thread!=app thread!=worker-2", 2},
        {"thread=worker* function=main", 4},
        {"tid=41", 2},
        {"function=main", 4},
        {"stack=main", 1 + 2 + 4},
        {"stack!=parse", 4},
        {"file=lib/parse.c line=20", 1 + 2},
        {"file=arse.c", 0},
        {"file!=parse.c", 4},
    };
    g_autoptr(wl_profile) profile = start_profile();
    add_sample(profile, 1, 1, 2, 1);
    add_sample(profile, 1, 2, 2, 2);
    add_sample(profile, 1, 3, 1, 4);
    finish_at(profile, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (weight_of(profile, "0:", cases[i].filters) != cases[i].weight)
            fail_msg("wrong events for %s", cases[i].filters);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_on_a_boundary_counts_once),
        cmocka_unit_test(a_span_is_cut_in_proportion),
        cmocka_unit_test(the_axis_runs_on_through_suspend),
        cmocka_unit_test(a_cut_off_run_lasts_until_its_last_event),
        cmocka_unit_test(filters_combine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
