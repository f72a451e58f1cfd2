/* test_split.c: the sharing of energy, under loads that a live test cannot hold steady. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "analysis/energy/split.h"
#include "analysis/energy/total.h"

#define SECOND UINT64_C(1000000000)

enum {
    ACTIVE = 1, /* labels */
    ASLEEP,
};

enum {
    METER = 3 /* after the track of each CPU */
};

/* A second of a run. CPU 0 runs the target, and CPU 1 another process. */
typedef struct {
    double busy[2];
    double watts; /* 0 for no reading */
} second;

static void put_second(wl_sink sink, uint64_t start_ns, const second *load)
{
    for (uint64_t cpu = 0; cpu < 2; cpu++) {
        uint64_t busy_ns = (uint64_t)(load->busy[cpu] * SECOND);
        WL_PUT(sink, SPAN, .span = {start_ns, SECOND, cpu + 1, ACTIVE, WL_UNKNOWN, busy_ns, 1});
        WL_PUT(sink, SPAN, .span = {start_ns, SECOND, cpu + 1, ASLEEP, 0, SECOND - busy_ns, 1});
        WL_PUT(sink, CPU_TIME, .cpu_time = {start_ns, SECOND, cpu + 1, cpu, 0, busy_ns});
    }
    if (load->watts > 0)
        WL_PUT(sink, SPAN,
               .span = {start_ns, SECOND, METER, 0, WL_UNKNOWN, (uint64_t)(load->watts * 1e6),
                        WL_UNKNOWN});
}

static wl_profile *profile_of(const second *loads, size_t count, wl_profile_detail detail)
{
    wl_profile *profile = wl_profile_new(detail);
    wl_sink sink = wl_profile_sink(profile);
    WL_PUT(sink, START, .instant = {SECOND});
    WL_PUT(sink, LABEL, .text = {WL_STATE_ACTIVE});
    WL_PUT(sink, LABEL, .text = {"C1"});
    for (uint64_t cpu = 0; cpu < 2; cpu++) {
        WL_PUT(sink, TRACK, .track = {WL_TRACK_CPU_IDLE, "cpu", cpu, "", ""});
        WL_PUT(sink, PROCESS, .process = {cpu + 1, cpu + 1, "task", cpu});
        WL_PUT(sink, THREAD, .thread = {cpu + 1, cpu + 1, cpu + 1, "task"});
    }
    WL_PUT(sink, TRACK, .track = {WL_TRACK_METER, "package-0", WL_UNKNOWN, "", "package"});
    for (size_t i = 0; i < count; i++)
        put_second(sink, (i + 1) * SECOND, &loads[i]);
    WL_PUT(sink, END, .instant = {(count + 1) * SECOND});
    wl_profile_finish(profile);
    return profile;
}

typedef struct {
    wl_split_method method;
    double target_j, other_j, idle_j, unattributed_j;
} outcome;

static uint64_t sum_nj(const GArray *events)
{
    uint64_t sum = 0;
    for (guint i = 0; i < events->len; i++)
        sum += g_array_index(events, wl_event, i).weight;
    return sum;
}

/* Also checks that the parts add up, and that a digest has the same total. */
static outcome split_of(const second *loads, size_t count, const char *model_text)
{
    g_autoptr(wl_power_model) model = model_text ? wl_parse_key_model("m", model_text, NULL) : NULL;
    g_autoptr(wl_profile) profile = profile_of(loads, count, WL_PROFILE_WHOLE);
    g_autoptr(wl_profile) digest = profile_of(loads, count, WL_PROFILE_DIGEST);
    g_autoptr(wl_query) query = wl_query_new();
    query->power_model = model;
    g_autoptr(wl_budget) budget = wl_budget_new(profile, query);
    g_autoptr(wl_split) split = wl_split_new(profile, query, budget);
    uint64_t target_nj = sum_nj(split->events[WL_EVENTS_CPU]);
    uint64_t other_nj = sum_nj(split->events[WL_EVENTS_OTHER_CPU]);
    assert_int_equal(target_nj + other_nj + split->idle_nj + split->unattributed_nj,
                     budget->sum.energy_uj * 1000);
    g_autoptr(wl_report) notes = wl_report_new("summary");
    wl_energy_total total = wl_total_energy(digest, query, notes);
    assert_in_range(total.energy_uj, budget->sum.energy_uj - 10, budget->sum.energy_uj + 10);
    g_free(total.meter);
    return (outcome){split->method, (double)target_nj / 1e9, (double)other_nj / 1e9,
                     (double)split->idle_nj / 1e9, (double)split->unattributed_nj / 1e9};
}

static void assert_outcome(outcome found, outcome expected)
{
    assert_int_equal(found.method, expected.method);
    assert_float_equal(found.target_j, expected.target_j, 1e-3);
    assert_float_equal(found.other_j, expected.other_j, 1e-3);
    assert_float_equal(found.idle_j, expected.idle_j, 1e-3);
    assert_float_equal(found.unattributed_j, expected.unattributed_j, 1e-3);
}

static void a_varied_load_shows_the_idle_power(G_GNUC_UNUSED void **state)
{
    const second loads[] = {{{0, 0}, 2}, {{1, 0}, 12}, {{1, 1}, 22}, {{0.5, 0}, 7}, {{1, 1}, 0}};
    assert_outcome(split_of(loads, G_N_ELEMENTS(loads), NULL),
                   (outcome){WL_SPLIT_BY_FIT, 25, 10, 8, 0});
}

static void noise_is_not_charged_to_tiny_work(G_GNUC_UNUSED void **state)
{
    const second loads[] = {{{0, 1e-4}, 3}, {{0, 0}, 1}, {{1, 0}, 12}, {{1, 0}, 12}};
    outcome found = split_of(loads, G_N_ELEMENTS(loads), NULL);
    assert_int_equal(found.method, WL_SPLIT_BY_FIT);
    assert_true(found.other_j < 0.003);
    assert_float_equal(found.unattributed_j, 1, 0.01);
}

static void a_steady_load_is_shared_by_time(G_GNUC_UNUSED void **state)
{
    const second loads[] = {{{1, 0.5}, 8}, {{1, 0.5}, 8}, {{1, 0.5}, 8}, {{1, 0.5}, 8}};
    assert_outcome(split_of(loads, G_N_ELEMENTS(loads), NULL),
                   (outcome){WL_SPLIT_BY_TIME, 16, 8, 8, 0});
}

static void power_that_ignores_load_is_shared_by_time(G_GNUC_UNUSED void **state)
{
    const second loads[] = {{{0, 0}, 10}, {{0, 0}, 2}, {{1, 0}, 12}, {{1, 0}, 2}};
    assert_outcome(split_of(loads, G_N_ELEMENTS(loads), NULL),
                   (outcome){WL_SPLIT_BY_TIME, 7, 0, 19, 0});
}

static void a_big_core_costs_more(G_GNUC_UNUSED void **state)
{
    const second loads[] = {{{1, 1}, 0}, {{0.5, 0}, 0}};
    const char *model = "[machine]\nbase-w=0.25\n[cpus 0]\nbusy-w=4\n[cpus]\nbusy-w=1\nidle-w=0.1";
    assert_outcome(split_of(loads, G_N_ELEMENTS(loads), model),
                   (outcome){WL_SPLIT_BY_MODEL, 6, 1, 0.6, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_varied_load_shows_the_idle_power),
        cmocka_unit_test(noise_is_not_charged_to_tiny_work),
        cmocka_unit_test(a_steady_load_is_shared_by_time),
        cmocka_unit_test(power_that_ignores_load_is_shared_by_time),
        cmocka_unit_test(a_big_core_costs_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
