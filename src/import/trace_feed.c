/* trace_feed.c: makes a result of a kernel trace's events. */
#include "import/trace_feed.h"

#include <inttypes.h>

#include "base/error.h"
#include "capture/note.h"
#include "import/reorder.h"
#include "import/trace_tasks.h"

enum {
    /* Far more than a kernel has, so that only garbage reaches it. */
    MAX_EVENT_NAMES = 1 << 14
};

#define LARGER_BUFFER "Record with a larger buffer (-b for trace-cmd and atrace) or fewer events."

typedef struct {
    bool is_added;   /* to the tracker */
    bool has_events; /* that were added to the feed */
    bool has_begun;  /* and that were passed on */
    bool is_losing;  /* until its next event */
} cpu_state;

struct wl_trace_feed {
    const wl_import_job *job;
    wl_registry *names;
    wl_trace_tasks *tasks;
    wl_tracker *tracker;
    wl_reorder *queue;
    GHashTable *counts; /* uint64_t, by the event's name */
    uint64_t passed, first_ns, last_ns;
    uint64_t all_begun_ns; /* the latest of the CPUs' first events */
    uint64_t lost, gaps, too_late;
    bool has_uncounted_loss, is_overwritten;
    uint32_t stated_cpus, seen_cpus;
    cpu_state cpus[WL_TRACKER_MAX_CPUS];
};

wl_trace_feed *wl_trace_feed_new(const wl_import_job *job)
{
    wl_trace_feed *feed = g_new0(wl_trace_feed, 1);
    feed->job = job;
    feed->names = wl_registry_new(job->sink);
    feed->tasks = wl_trace_tasks_new(job->sink);
    feed->tracker = wl_tracker_new(&(wl_tracker_options){.sink = job->sink,
                                                         .names = feed->names,
                                                         .find_task = wl_trace_tasks_find,
                                                         .context = feed->tasks,
                                                         .writes_sleep = true,
                                                         .writes_frequency = true,
                                                         .keeps_timeline = true});
    feed->queue = wl_reorder_new();
    feed->counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return feed;
}

void wl_trace_feed_free(wl_trace_feed *feed)
{
    g_hash_table_unref(feed->counts);
    wl_reorder_free(feed->queue);
    wl_tracker_free(feed->tracker);
    wl_trace_tasks_free(feed->tasks);
    wl_registry_free(feed->names);
    g_free(feed);
}

static void add_cpu(wl_trace_feed *feed, uint64_t cpu)
{
    if (cpu >= WL_TRACKER_MAX_CPUS || feed->cpus[cpu].is_added)
        return;
    feed->cpus[cpu].is_added = true;
    feed->seen_cpus++;
    wl_tracker_add_cpu(feed->tracker, (uint32_t)cpu);
}

void wl_trace_feed_set_cpus(wl_trace_feed *feed, uint64_t count)
{
    if (count <= WL_TRACKER_MAX_CPUS)
        feed->stated_cpus = (uint32_t)count;
}

static void pass_on(wl_trace_feed *feed, const wl_held_event *held)
{
    const wl_trace_event *event = &held->event;
    if (feed->passed++ == 0) {
        feed->first_ns = event->time_ns;
        WL_PUT(feed->job->sink, START, .instant = {event->time_ns});
        wl_tracker_begin(feed->tracker, event->time_ns);
    }
    feed->last_ns = event->time_ns;
    add_cpu(feed, event->cpu);
    if (!feed->cpus[event->cpu].has_begun)
        feed->all_begun_ns = event->time_ns;
    feed->cpus[event->cpu].has_begun = true;
    if (held->follows_loss)
        wl_tracker_lose(feed->tracker, event->cpu);
    wl_trace_tasks_describe(feed->tasks, event->tid, held->tgid, held->task);
    if (!event->point)
        return;
    if (event->point->type == WL_TRACE_IDLE || event->point->type == WL_TRACE_FREQUENCY)
        add_cpu(feed, event->numbers[1]);
    wl_tracker_take(feed->tracker, event);
}

static void count_event(wl_trace_feed *feed, const char *name)
{
    uint64_t *count = g_hash_table_lookup(feed->counts, name);
    if (!count && g_hash_table_size(feed->counts) >= MAX_EVENT_NAMES) {
        name = "other";
        count = g_hash_table_lookup(feed->counts, name);
    }
    if (!count) {
        count = g_new0(uint64_t, 1);
        g_hash_table_insert(feed->counts, g_strdup(name), count);
    }
    ++*count;
    feed->job->totals->events++;
}

static const char *keep_text(char *storage, const char *text)
{
    storage[0] = '\0';
    if (!text)
        return NULL;
    g_strlcpy(storage, text, WL_TRACE_TEXT_BYTES);
    for (const char *bad; !g_utf8_validate(storage, -1, &bad);)
        storage[bad - storage] = '?';
    return storage;
}

void wl_trace_feed_add(wl_trace_feed *feed, const char *name, const wl_trace_event *event,
                       const char *task, uint32_t tgid)
{
    count_event(feed, name);
    cpu_state *cpu = &feed->cpus[event->cpu];
    cpu->has_events = true;
    if (wl_reorder_is_full(feed->queue))
        pass_on(feed, wl_reorder_pop(feed->queue));
    if (event->time_ns < feed->last_ns) {
        feed->too_late++;
        cpu->is_losing |= event->point != NULL;
        return;
    }
    wl_held_event *held = wl_reorder_insert(feed->queue, event->time_ns);
    held->event = *event;
    held->tgid = tgid;
    held->follows_loss = cpu->is_losing;
    cpu->is_losing = false;
    keep_text(held->task, task);
    for (size_t i = 0; i < WL_TRACE_FIELDS; i++)
        held->event.texts[i] = keep_text(held->texts[i], event->texts[i]);
}

static void count_lost(wl_trace_feed *feed, uint64_t count)
{
    feed->has_uncounted_loss |=
        count == WL_UNKNOWN || !g_uint64_checked_add(&feed->lost, feed->lost, count);
}

void wl_trace_feed_lose(wl_trace_feed *feed, uint64_t cpu, uint64_t count)
{
    if (cpu >= WL_TRACKER_MAX_CPUS)
        return;
    feed->cpus[cpu].is_losing = true;
    count_lost(feed, count);
    if (count && feed->cpus[cpu].has_events)
        feed->gaps++;
    else if (count)
        feed->is_overwritten = true;
}

void wl_trace_feed_set_overwritten(wl_trace_feed *feed, uint64_t count)
{
    count_lost(feed, count);
    feed->is_overwritten = true;
}

static void write_counts(const wl_trace_feed *feed)
{
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(feed->counts), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *key = g_strconcat(WL_STAT_COUNT_PREFIX, name->data, NULL);
        const uint64_t *count = g_hash_table_lookup(feed->counts, name->data);
        WL_PUT(feed->job->sink, STAT, .stat = {key, *count});
    }
    WL_PUT(feed->job->sink, STAT, .stat = {WL_STAT_CPUS, feed->seen_cpus});
    WL_PUT(feed->job->sink, STAT,
           .stat = {WL_STAT_LOST, feed->has_uncounted_loss ? WL_UNKNOWN : feed->lost});
}

static bool has_events(const wl_trace_feed *feed, const char *name)
{
    return g_hash_table_contains(feed->counts, name);
}

static void write_notes(const wl_trace_feed *feed)
{
    wl_sink sink = feed->job->sink;
    if (!has_events(feed, "cpu_idle") && !has_events(feed, "cpu_frequency") &&
        !has_events(feed, "sched_switch"))
        wl_put_note(sink, WL_NOTE_WARNING, "events-unused",
                    "The trace has no cpu_idle, cpu_frequency or sched_switch events, so its "
                    "events are only counted. Record with 'trace-cmd record -e power -e sched'.");
    if (!feed->stated_cpus)
        wl_put_note(sink, WL_NOTE_INFO, "cpus-guessed",
                    "The trace does not say how many CPUs there were, so only the %u that it "
                    "mentions are counted. Keep its header lines to have them all.",
                    feed->seen_cpus);
    if (feed->is_overwritten)
        wl_put_note(sink, WL_NOTE_WARNING, "trace-overwritten",
                    "The trace's oldest events were overwritten, so its CPUs start at different "
                    "times and rates are too low; --time %.6f:%.6f covers them all. " LARGER_BUFFER,
                    (double)(feed->all_begun_ns - feed->first_ns) / 1e9,
                    (double)(feed->last_ns - feed->first_ns) / 1e9);
    if (feed->gaps)
        wl_put_note(sink, WL_NOTE_WARNING, "trace-gaps",
                    "The trace lacks events in %" PRIu64 " place%s. There the CPU's state is "
                    "unknown, and counts are too low. " LARGER_BUFFER,
                    feed->gaps, feed->gaps == 1 ? "" : "s");
    if (feed->too_late)
        wl_put_note(sink, WL_NOTE_WARNING, "out-of-order",
                    "Events too far out of time order were left out (%" PRIu64 " in all). If "
                    "traces were joined, import each alone; else record with the mono clock.",
                    feed->too_late);
}

static const char *best_view(const wl_trace_feed *feed)
{
    if (has_events(feed, "cpu_idle"))
        return "wakeups";
    return has_events(feed, "cpu_frequency") ? "frequency" : "summary";
}

bool wl_trace_feed_finish(wl_trace_feed *feed, GError **error)
{
    for (const wl_held_event *held; (held = wl_reorder_pop(feed->queue));)
        pass_on(feed, held);
    if (!feed->passed)
        return wl_fail(error, WL_ERROR_NO_DATA,
                       "%s holds no trace events; record with some, as in 'trace-cmd record -e "
                       "power -e sched -e irq -e timer'",
                       feed->job->path);
    /* The stated number is of online CPUs, whose own numbers may have holes. */
    for (uint32_t cpu = 0; feed->seen_cpus < feed->stated_cpus; cpu++)
        add_cpu(feed, cpu);
    for (uint32_t cpu = 0; cpu < WL_TRACKER_MAX_CPUS; cpu++)
        if (feed->cpus[cpu].is_losing && feed->cpus[cpu].is_added)
            wl_tracker_lose(feed->tracker, cpu);
    wl_tracker_flush(feed->tracker, feed->last_ns, true);
    write_counts(feed);
    write_notes(feed);
    WL_PUT(feed->job->sink, END, .instant = {feed->last_ns});
    feed->job->totals->elapsed_ns = feed->last_ns - feed->first_ns;
    feed->job->totals->view = best_view(feed);
    return true;
}
