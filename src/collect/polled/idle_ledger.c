/* idle_ledger.c: turns readings of one CPU's idle totals into spans. */
#include "collect/polled/idle_ledger.h"

enum {
    /* /proc/stat rounds idle and iowait down to 10 ms each. */
    ROUNDING_NS = 20 * 1000 * 1000,
    /* Totals are read a little after their time, and much later on a machine under load. */
    LATENESS_NS = 500 * 1000 * 1000,
};

/* What happened between two readings. */
typedef struct {
    uint64_t span_ns, idle_ns, sleeps;
    size_t count, longest;
    uint64_t time_ns[WL_MOST_IDLE_STATES], usage[WL_MOST_IDLE_STATES];
} interval;

static bool measure(const wl_idle_ledger *ledger, const wl_idle_totals *now, interval *gain)
{
    const wl_idle_totals *last = &ledger->last;
    if (now->has_idle != last->has_idle || now->state_count != last->state_count)
        return false;
    for (size_t i = 0; i < gain->count; i++) {
        if (now->time_ns[i] < last->time_ns[i] || now->usage[i] - last->usage[i] > INT32_MAX)
            return false;
        gain->time_ns[i] = now->time_ns[i] - last->time_ns[i];
        gain->usage[i] = now->usage[i] - last->usage[i];
        gain->sleeps += gain->usage[i];
        if (gain->time_ns[i] >= gain->time_ns[gain->longest])
            gain->longest = i;
    }
    gain->idle_ns = gain->span_ns;
    if (!now->has_idle)
        return true;
    uint64_t idle_ns = now->idle_ns - MIN(last->idle_ns, now->idle_ns);
    if (now->idle_ns + LATENESS_NS < last->idle_ns || idle_ns > 2 * gain->span_ns + LATENESS_NS)
        return false;
    /* A CPU that was idle but for rounding, and ended no sleep, slept throughout. */
    bool slept_throughout = gain->count && !gain->sleeps && idle_ns > gain->span_ns / 2 &&
                            idle_ns + ROUNDING_NS >= gain->span_ns;
    if (!slept_throughout)
        gain->idle_ns = MIN(idle_ns, gain->span_ns);
    return true;
}

/* Names the time held back after `state`, as far as `funds_ns` go. Returns what is left of them. */
static uint64_t pay_debts(wl_idle_ledger *ledger, int state, uint64_t funds_ns)
{
    for (size_t i = ledger->debt_count; i-- > 0;) {
        wl_idle_part paid = ledger->debts[i];
        wl_idle_part rest = paid;
        paid.state = state;
        paid.entries = 0;
        paid.amount_ns = MIN(paid.amount_ns, funds_ns);
        funds_ns -= paid.amount_ns;
        rest.amount_ns -= paid.amount_ns;
        if (paid.amount_ns)
            ledger->put(ledger->context, &paid);
        /* Without /proc/stat, the CPU may as well have been busy. */
        if (rest.amount_ns && ledger->last.has_idle)
            ledger->put(ledger->context, &rest);
    }
    ledger->debt_count = 0;
    return funds_ns;
}

/* Drops what cannot have been in this interval: the start of a sleep that began before the
 * recording. Returns the time that is left. */
static uint64_t trim(interval *gain)
{
    uint64_t room_ns = MIN(gain->idle_ns + ROUNDING_NS, gain->span_ns);
    uint64_t sum_ns = 0;
    for (size_t i = 0; i < gain->count; i++)
        sum_ns += MIN(gain->time_ns[i], gain->span_ns + ROUNDING_NS);
    if (sum_ns > gain->idle_ns + ROUNDING_NS)
        room_ns = gain->idle_ns;
    sum_ns = 0;
    for (size_t turn = 1; turn <= gain->count; turn++) {
        uint64_t *time_ns = &gain->time_ns[(gain->longest + turn) % gain->count];
        *time_ns = MIN(*time_ns, room_ns - sum_ns);
        sum_ns += *time_ns;
    }
    return sum_ns;
}

static void put_interval(wl_idle_ledger *ledger, interval *gain)
{
    /* The sleep that was in progress has ended, most likely in the state that gained the most. */
    if (gain->sleeps)
        gain->time_ns[gain->longest] =
            pay_debts(ledger, (int)gain->longest, gain->time_ns[gain->longest]);
    uint64_t named_ns = trim(gain);
    uint64_t asleep_ns = MAX(named_ns, gain->idle_ns);
    wl_idle_part part = {.time_ns = ledger->read_ns, .duration_ns = gain->span_ns};
    for (size_t i = 0; i < gain->count; i++) {
        part.state = (int)i;
        part.amount_ns = gain->time_ns[i];
        part.entries = gain->usage[i];
        if (part.amount_ns || part.entries)
            ledger->put(ledger->context, &part);
    }
    part.state = WL_LEDGER_ACTIVE;
    part.amount_ns = gain->span_ns - asleep_ns;
    part.entries = gain->count ? gain->sleeps : WL_UNKNOWN;
    if (ledger->last.has_idle)
        ledger->put(ledger->context, &part);

    part.state = WL_LEDGER_IDLE;
    part.amount_ns = asleep_ns - named_ns;
    part.entries = WL_UNKNOWN;
    if (part.amount_ns)
        ledger->debts[ledger->debt_count++] = part;
    if (!gain->count || ledger->debt_count == WL_LEDGER_MOST_DEBTS)
        pay_debts(ledger, WL_LEDGER_IDLE, 0);
    gain->idle_ns = asleep_ns;
}

bool wl_idle_ledger_advance(wl_idle_ledger *ledger, uint64_t now_ns, const wl_idle_totals *totals)
{
    if (ledger->has_reading && now_ns <= ledger->read_ns)
        return true;
    interval gain = {.span_ns = now_ns - ledger->read_ns, .count = totals->state_count};
    bool is_sound = !ledger->has_reading || measure(ledger, totals, &gain);
    uint64_t idle_ns = totals->idle_ns;
    if (!is_sound) {
        wl_idle_ledger_close(ledger);
    } else if (ledger->has_reading) {
        put_interval(ledger, &gain);
        /* Carries rounding over, in either direction, so that it does not add up. */
        idle_ns = CLAMP(ledger->last.idle_ns + gain.idle_ns, idle_ns - MIN(idle_ns, ROUNDING_NS),
                        idle_ns + ROUNDING_NS);
    }
    ledger->has_reading = true;
    ledger->read_ns = now_ns;
    ledger->last = *totals;
    ledger->last.idle_ns = idle_ns;
    return is_sound;
}

void wl_idle_ledger_close(wl_idle_ledger *ledger)
{
    pay_debts(ledger, WL_LEDGER_IDLE, 0);
    ledger->has_reading = false;
}
