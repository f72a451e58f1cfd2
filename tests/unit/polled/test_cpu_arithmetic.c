/* test_cpu_arithmetic.c: sleeps that are counted late, and counters that no test machine has. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "collect/polled/cycle_ratios.h"
#include "collect/polled/idle_ledger.h"
#include "platform/clock.h"

enum {
    SECONDS = 200,
    C1 = 0,
    C6 = 1,
};

/* One reading a second. Times are in ms. */
typedef struct {
    wl_idle_ledger ledger;
    wl_idle_totals totals;
    uint64_t now_s;
    uint64_t by_state[4], by_second[SECONDS + 1];
} bench;

static void take(void *context, const wl_idle_part *part)
{
    bench *self = context;
    self->by_state[part->state - WL_LEDGER_IDLE] += part->amount_ns / WL_NS_PER_MS;
    self->by_second[part->time_ns / WL_NS_PER_S] += part->amount_ns / WL_NS_PER_MS;
}

static void start(bench *self, bool has_stat)
{
    *self = (bench){.ledger = {.put = take, .context = self},
                    .totals = {.has_idle = has_stat, .state_count = 2}};
    assert_true(wl_idle_ledger_advance(&self->ledger, 0, &self->totals));
}

static bool second(bench *self, uint64_t idle, uint64_t c1, uint64_t c6)
{
    self->totals.idle_ns += idle * WL_NS_PER_MS;
    self->totals.time_ns[C1] += c1 * WL_NS_PER_MS;
    self->totals.time_ns[C6] += c6 * WL_NS_PER_MS;
    self->totals.usage[C1] += c1 != 0;
    self->totals.usage[C6] += c6 != 0;
    return wl_idle_ledger_advance(&self->ledger, ++self->now_s * WL_NS_PER_S, &self->totals);
}

static uint64_t total(const bench *self, int state)
{
    return self->by_state[state - WL_LEDGER_IDLE];
}

static void finish_with_full_seconds(bench *self)
{
    wl_idle_ledger_close(&self->ledger);
    for (uint64_t i = 0; i < self->now_s; i++)
        assert_int_equal(self->by_second[i], 1000);
}

static void a_long_sleep_is_spread_back(G_GNUC_UNUSED void **state)
{
    bench b;
    start(&b, true);
    second(&b, 500, 100, 0);
    second(&b, 1000, 0, 0);
    second(&b, 1000, 0, 0);
    second(&b, 450, 50, 2800);
    finish_with_full_seconds(&b);
    assert_int_equal(total(&b, C1), 150);
    assert_int_equal(total(&b, C6), 2800);
    assert_int_equal(total(&b, WL_LEDGER_ACTIVE), 1050);
}

static void sleep_from_before_the_start_is_dropped(G_GNUC_UNUSED void **state)
{
    bench b;
    start(&b, true);
    second(&b, 1000, 0, 0);
    second(&b, 600, 100, 90000);
    finish_with_full_seconds(&b);
    assert_int_equal(total(&b, C1), 100);
    assert_int_equal(total(&b, C6), 1500);
}

static void a_sleep_that_never_ends_is_idle(G_GNUC_UNUSED void **state)
{
    bench b;
    start(&b, true);
    for (int i = 0; i < SECONDS; i++)
        second(&b, i % 2 ? 1010 : 990, 0, 0);
    finish_with_full_seconds(&b);
    assert_int_equal(total(&b, WL_LEDGER_IDLE), SECONDS * 1000);
}

static void rounding_does_not_add_up(G_GNUC_UNUSED void **state)
{
    bench b;
    start(&b, true);
    for (int i = 0; i < SECONDS; i++)
        second(&b, i % 2 ? 510 : 500, 100, 405);
    finish_with_full_seconds(&b);
    assert_int_equal(total(&b, C6), SECONDS * 405);
    assert_in_range(total(&b, WL_LEDGER_IDLE), 0, 20);
}

static void without_proc_stat_the_rest_is_unknown(G_GNUC_UNUSED void **state)
{
    bench b;
    start(&b, false);
    second(&b, 0, 0, 0);
    second(&b, 0, 100, 1300);
    wl_idle_ledger_close(&b.ledger);
    assert_int_equal(total(&b, C6), 1300);
    assert_int_equal(total(&b, WL_LEDGER_ACTIVE) + total(&b, WL_LEDGER_IDLE), 0);
}

static void a_reset_leaves_a_gap(G_GNUC_UNUSED void **state)
{
    bench b;
    start(&b, true);
    second(&b, 500, 0, 500);
    b.totals.time_ns[C6] = 0;
    assert_false(second(&b, 500, 0, 100));
    assert_true(second(&b, 500, 0, 500));
    assert_int_equal(b.by_second[1], 0);
    assert_int_equal(total(&b, C6), 1000);
}

static void ratios_to_the_tsc(G_GNUC_UNUSED void **state)
{
    const uint64_t tsc = 2400000000 * 30;
    const uint64_t time_ns = 30 * WL_NS_PER_S;
    assert_int_equal(wl_residency_ns(tsc / 4, tsc, time_ns), time_ns / 4);
    assert_int_equal(wl_residency_ns(tsc + 900, tsc, time_ns), time_ns);
    assert_int_equal(wl_residency_ns(-tsc, tsc, time_ns), WL_UNKNOWN);
    assert_int_equal(wl_residency_ns(0, 0, time_ns), WL_UNKNOWN);
    assert_int_equal(wl_busy_khz(1520000, 1000000, tsc, time_ns), 3600000);
    assert_int_equal(wl_busy_khz(1530000, 1000000, tsc, time_ns), 3700000);
    assert_int_equal(wl_busy_khz(5, 0, tsc, time_ns), WL_UNKNOWN);
    assert_int_equal(wl_busy_khz(-tsc, 1000000, tsc, time_ns), WL_UNKNOWN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_sleep_is_spread_back),
        cmocka_unit_test(sleep_from_before_the_start_is_dropped),
        cmocka_unit_test(a_sleep_that_never_ends_is_idle),
        cmocka_unit_test(rounding_does_not_add_up),
        cmocka_unit_test(without_proc_stat_the_rest_is_unknown),
        cmocka_unit_test(a_reset_leaves_a_gap),
        cmocka_unit_test(ratios_to_the_tsc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
