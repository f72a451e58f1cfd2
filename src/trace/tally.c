/* tally.c: sums spans, wake-ups and CPU time, for a recording that keeps no timeline. */
#include "trace/tally.h"

#include "base/index.h"

struct wl_tally {
    wl_sink out;
    wl_index *parts, *identities;
    GArray *sums; /* wl_record, in the order of `identities` */
};

wl_tally *wl_tally_new(wl_sink out)
{
    wl_tally *tally = g_new(wl_tally, 1);
    *tally = (wl_tally){out, wl_index_new(), wl_index_new(),
                        g_array_new(FALSE, FALSE, sizeof(wl_record))};
    return tally;
}

void wl_tally_free(wl_tally *tally)
{
    g_array_unref(tally->sums);
    wl_index_free(tally->identities);
    wl_index_free(tally->parts);
    g_free(tally);
}

/* NULL if the record is the first of its identity, and is now the sum. */
static wl_record *sum_for(wl_tally *tally, const wl_record *record, const uint64_t *identity,
                          size_t count)
{
    uint32_t part = 0;
    for (size_t i = 0; i < count; i++)
        part = wl_index_add(tally->parts, identity[i], part) + 1;
    uint32_t at = wl_index_add(tally->identities, record->type, part);
    if (at < tally->sums->len)
        return &g_array_index(tally->sums, wl_record, at);
    g_array_append_vals(tally->sums, record, 1);
    return NULL;
}

#define SUM_FOR(tally, record, ...)                                                                \
    sum_for(tally, record, (const uint64_t[]){__VA_ARGS__},                                        \
            G_N_ELEMENTS(((const uint64_t[]){__VA_ARGS__})))

static bool put(void *tally, const wl_record *record)
{
    const wl_span_record *span = &record->span;
    const wl_wakeup_record *wakeup = &record->wakeup;
    const wl_cpu_time_record *time = &record->cpu_time;
    wl_record *sum = NULL;
    if (record->type == WL_RECORD_SPAN)
        sum = SUM_FOR(tally, record, span->track, span->state, span->number);
    else if (record->type == WL_RECORD_WAKEUP)
        sum = SUM_FOR(tally, record, wakeup->cpu, wakeup->cause, wakeup->source, wakeup->thread,
                      wakeup->stack);
    else
        sum = SUM_FOR(tally, record, time->thread, time->cpu, time->stack);

    if (sum && record->type == WL_RECORD_SPAN) {
        sum->span.amount += span->amount;
        sum->span.entries += span->entries;
    } else if (sum && record->type == WL_RECORD_WAKEUP) {
        sum->wakeup.firings += wakeup->firings;
        sum->wakeup.wakeups += wakeup->wakeups;
        sum->wakeup.cost_ns += wakeup->cost_ns;
    } else if (sum) {
        sum->cpu_time.cpu_ns += time->cpu_ns;
    }
    return true;
}

wl_sink wl_tally_sink(wl_tally *tally)
{
    return (wl_sink){put, tally};
}

void wl_tally_flush(wl_tally *tally, uint64_t start_ns, uint64_t end_ns)
{
    for (guint i = 0; i < tally->sums->len; i++) {
        /* All three types start with these two fields. */
        wl_record *sum = &g_array_index(tally->sums, wl_record, i);
        sum->span.time_ns = start_ns;
        sum->span.duration_ns = end_ns - start_ns;
        tally->out.put(tally->out.context, sum);
    }
    g_array_set_size(tally->sums, 0);
    wl_index_clear(tally->identities);
    wl_index_clear(tally->parts);
}
