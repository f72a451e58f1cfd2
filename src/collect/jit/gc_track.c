/* gc_track.c: a JVM's pauses for garbage collection. */
#include "collect/jit/gc_track.h"

#include "capture/note.h"
#include "platform/clock.h"

enum {
    MOST_COLLECTORS = 4,
    MOST_CLOCK_LAG_NS = 200 * 1000 * 1000,
};

/* Counters of one collector. Times are nanoseconds since the JVM started. */
enum {
    COUNT,
    TOTAL,
    ENTERED,
    LEFT,
    COUNTERS,
};
static const char *const counter_names[COUNTERS] = {"invocations", "time", "lastEntryTime",
                                                    "lastExitTime"};

typedef struct {
    uint64_t addresses[COUNTERS];
    uint64_t written[COUNTERS]; /* the values up to which pauses are in the capture */
} collector;

struct wl_gc_track {
    wl_recording *recording;
    const wl_jvm *jvm;
    uint32_t number;
    collector collectors[MOST_COLLECTORS];
    size_t count;
    uint64_t origin_ns; /* the JVM's start on our clock */
    uint64_t polled_ns; /* the last poll */
    uint64_t last_end_ns, interval_ns;
    uint64_t covered_ns; /* up to when the capture says that we were watching */
};

static uint64_t value_of(const wl_jvm *jvm, const wl_jvm_counters *counters, const char *name)
{
    return wl_jvm_word(jvm, wl_jvm_counter(counters, name));
}

/* The JVM gives its start in wall-clock milliseconds, and that clock may since have been set or
 * have run through a suspend. Its uptime is safe from both, but is refreshed only every 50 ms. */
static uint64_t find_origin(const wl_jvm *jvm, const wl_jvm_counters *counters)
{
    uint64_t uptime_ns = value_of(jvm, counters, "sun.os.hrt.ticks");
    uint64_t now_ns = wl_now_ns();
    uint64_t age_ns = wl_clock_ns(CLOCK_REALTIME) -
                      value_of(jvm, counters, "sun.rt.createVmBeginTime") * WL_NS_PER_MS;
    bool is_wall_clock_sound = !uptime_ns || age_ns - uptime_ns < MOST_CLOCK_LAG_NS;
    return now_ns - MIN(is_wall_clock_sound ? age_ns : uptime_ns, now_ns);
}

/* Fails in the middle of a pause, and once the JVM is gone. */
static bool read_collector(const wl_jvm *jvm, const collector *from, uint64_t values[COUNTERS])
{
    for (int i = 0; i < COUNTERS; i++)
        values[i] = wl_jvm_word(jvm, from->addresses[i]);
    return values[LEFT] >= values[ENTERED] && values[TOTAL] >= values[LEFT] - values[ENTERED] &&
           values[COUNT] == wl_jvm_word(jvm, from->addresses[COUNT]) &&
           values[TOTAL] == wl_jvm_word(jvm, from->addresses[TOTAL]);
}

/* Shenandoah, and CMS in one of its counters, time whole cycles during which the program runs on.
 */
static void add_collector(wl_gc_track *track, const wl_jvm_counters *counters, int index,
                          bool is_new)
{
    g_autofree char *prefix = g_strdup_printf("sun.gc.collector.%d.", index);
    g_autofree char *key = g_strconcat(prefix, "name", NULL);
    g_autofree char *name = wl_jvm_counter_text(counters, key);
    if (!name || g_str_has_prefix(name, "Shenandoah") || g_str_has_prefix(name, "CMS stop"))
        return;
    collector *next = &track->collectors[track->count++];
    for (int i = 0; i < COUNTERS; i++) {
        g_autofree char *counter = g_strconcat(prefix, counter_names[i], NULL);
        next->addresses[i] = wl_jvm_counter(counters, counter);
    }
    if (!is_new && !read_collector(track->jvm, next, next->written))
        next->written[COUNT]--; /* the pause in progress is counted, but not yet timed */
}

wl_gc_track *wl_gc_track_new(wl_recording *recording, const wl_process *process, const wl_jvm *jvm,
                             const wl_jvm_counters *counters, bool is_new)
{
    g_autofree wl_gc_track *track = g_new0(wl_gc_track, 1);
    track->recording = recording;
    track->jvm = jvm;
    track->interval_ns = UINT64_MAX;
    for (int index = 0; index < MOST_COLLECTORS; index++)
        add_collector(track, counters, index, is_new);
    if (!track->count) {
        wl_put_note(recording->sink, WL_NOTE_INFO, "gc-pauses-unknown",
                    "The pauses for garbage collection of a JVM are not counted: it runs with "
                    "-XX:-UsePerfData, or with a collector that does not time them, such as "
                    "Shenandoah.");
        return NULL;
    }
    track->origin_ns = find_origin(jvm, counters);
    track->polled_ns = track->covered_ns = is_new ? track->origin_ns : wl_now_ns();
    g_autofree char *name = g_strdup_printf("%s %u", process->name, process->pid);
    track->number = wl_registry_track(
        recording->names, &(wl_track_record){WL_TRACK_GC_PAUSES, name, WL_UNKNOWN, "jstat", ""});
    return g_steal_pointer(&track);
}

/* Keeps the part after the start of the recording. */
static void put_span(const wl_gc_track *track, uint64_t from_ns, uint64_t to_ns, uint64_t paused_ns,
                     uint64_t pauses)
{
    uint64_t start_ns = MAX(from_ns, track->recording->start_ns);
    if (to_ns <= start_ns)
        return;
    double share = (double)(to_ns - start_ns) / (double)(to_ns - from_ns);
    WL_PUT(track->recording->sink, SPAN,
           .span = {start_ns, to_ns - start_ns, track->number, 0, WL_UNKNOWN,
                    (uint64_t)((double)paused_ns * share), pauses});
}

static void poll_collector(wl_gc_track *track, collector *next)
{
    uint64_t values[COUNTERS];
    if (wl_jvm_word(track->jvm, next->addresses[TOTAL]) <= next->written[TOTAL] ||
        !read_collector(track->jvm, next, values) || values[TOTAL] <= next->written[TOTAL])
        return;
    uint64_t now_ns = wl_now_ns();
    track->origin_ns = MIN(track->origin_ns, now_ns - MIN(values[LEFT], now_ns));
    uint64_t paused_ns = values[TOTAL] - next->written[TOTAL];
    uint64_t pauses = values[COUNT] - next->written[COUNT];
    uint64_t to_ns = track->origin_ns + values[LEFT];
    uint64_t from_ns = to_ns - MIN(paused_ns, to_ns);
    if (pauses > 1)
        from_ns = MIN(from_ns, MAX(track->polled_ns, track->origin_ns + next->written[LEFT]));
    put_span(track, from_ns, to_ns, paused_ns, pauses);
    if (pauses > 1)
        track->interval_ns = (to_ns - from_ns) / pauses;
    else if (track->last_end_ns)
        track->interval_ns = to_ns - MIN(track->last_end_ns, to_ns);
    track->last_end_ns = MAX(track->last_end_ns, to_ns);
    memcpy(next->written, values, sizeof values);
}

/* An empty span tells "no pauses" from "not known". */
static void cover(wl_gc_track *track, uint64_t now_ns)
{
    put_span(track, track->covered_ns, now_ns, 0, 0);
    track->covered_ns = now_ns;
}

void wl_gc_track_poll(wl_gc_track *track, uint64_t now_ns)
{
    for (size_t i = 0; i < track->count; i++)
        poll_collector(track, &track->collectors[i]);
    track->polled_ns = now_ns;
    if (now_ns > track->covered_ns + WL_NS_PER_S)
        cover(track, now_ns);
}

uint64_t wl_gc_track_last_end_ns(const wl_gc_track *track)
{
    return track->last_end_ns;
}

uint64_t wl_gc_track_interval_ns(const wl_gc_track *track)
{
    return track->interval_ns;
}

void wl_gc_track_close(wl_gc_track *track, uint64_t now_ns)
{
    cover(track, now_ns);
    g_free(track);
}
