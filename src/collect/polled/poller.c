/* poller.c: reads a set of sensors, and writes their tracks and spans. */
#include "collect/polled/poller.h"

G_STATIC_ASSERT(WL_NO_READING == WL_UNKNOWN);

enum {
    /* A sensor that takes longer goes through firmware or a slow bus, and is read rarely. */
    SLOW_READ_NS = 200 * 1000,
    /* Counters move in steps, and are read a little after the tick. */
    COUNTER_SLACK_NS = 500 * 1000 * 1000,
};

static const struct {
    wl_track_kind track;
    bool is_counter;
} kinds[WL_SENSOR_KINDS] = {
    [WL_SENSOR_DEVICE] = {WL_TRACK_DEVICE, true},
    [WL_SENSOR_DEVFREQ_TIMES] = {WL_TRACK_DEVICE_FREQUENCY, true},
    [WL_SENSOR_DEVFREQ] = {WL_TRACK_DEVICE_FREQUENCY, false},
    [WL_SENSOR_CPUFREQ_TIMES] = {WL_TRACK_CPU_FREQUENCY, true},
    [WL_SENSOR_CPUFREQ] = {WL_TRACK_CPU_FREQUENCY, false},
    [WL_SENSOR_PACKAGE_C10] = {WL_TRACK_HARDWARE_IDLE, true},
    [WL_SENSOR_SYSTEM_S0IX] = {WL_TRACK_HARDWARE_IDLE, true},
    [WL_SENSOR_TEMPERATURE] = {WL_TRACK_TEMPERATURE, false},
    [WL_SENSOR_THROTTLE] = {WL_TRACK_THROTTLING, true},
    [WL_SENSOR_COOLING] = {WL_TRACK_THROTTLING, false},
    [WL_SENSOR_WAKEUP_SOURCE] = {WL_TRACK_WAKEUP_SOURCE, true},
    [WL_SENSOR_BACKLIGHT] = {WL_TRACK_BACKLIGHT, false},
    [WL_SENSOR_EXTERNAL_POWER] = {WL_TRACK_POWER_SUPPLY, false},
    [WL_SENSOR_BATTERY] = {WL_TRACK_POWER_SUPPLY, false},
};

typedef struct {
    wl_sensor *sensor; /* NULL once it has gone */
    uint64_t every;
    unsigned slow_reads; /* in a row */
    uint32_t track;      /* 0 until it has something to show */
    uint64_t read_ns;    /* 0 until it has been tried */
    GArray *last;        /* wl_sensor_row; empty in a gap. Times are those written so far. */
} channel;

struct wl_poller {
    const wl_recording *recording;
    wl_troubles *troubles;
    wl_sensor_finder *finder;
    GPtrArray *channels;
    GHashTable *by_identity;
    wl_sensor_reading reading;
};

static wl_sensor_row *last_row(const channel *self, size_t index)
{
    return &g_array_index(self->last, wl_sensor_row, index);
}

static void put_span(const wl_poller *poller, channel *self, uint64_t from_ns, uint64_t to_ns,
                     const wl_sensor_row *row)
{
    const wl_recording *recording = poller->recording;
    const wl_sensor *sensor = self->sensor;
    if (!self->track) {
        wl_track_record track = {kinds[sensor->kind].track, sensor->name,
                                 sensor->cpu == WL_NO_CPU ? WL_UNKNOWN : sensor->cpu,
                                 sensor->origin, sensor->role};
        self->track = wl_registry_track(recording->names, &track);
    }
    uint32_t state = wl_registry_label(recording->names, row->state);
    WL_PUT(recording->sink, SPAN,
           .span = {from_ns, to_ns - from_ns, self->track, state, row->number, row->time_ns,
                    row->entries});
}

static void put_level(const wl_poller *poller, channel *self, uint64_t from_ns, uint64_t to_ns,
                      wl_sensor_row level)
{
    level.time_ns = to_ns - from_ns;
    if (self->sensor->kind == WL_SENSOR_COOLING) {
        level.time_ns = level.number ? level.time_ns : 0;
        level.entries = level.number && !last_row(self, 0)->number;
    }
    put_span(poller, self, from_ns, to_ns, &level);
}

/* A change is taken to have come halfway between two readings. */
static void write_level(const wl_poller *poller, channel *self, uint64_t now_ns)
{
    wl_sensor_row *before = last_row(self, 0);
    wl_sensor_row level = poller->reading.rows[0];
    uint64_t from_ns = self->read_ns;
    if (before->state != level.state || before->number != level.number) {
        from_ns += (now_ns - from_ns) / 2;
        put_level(poller, self, self->read_ns, from_ns, *before);
    }
    put_level(poller, self, from_ns, now_ns, level);
    *before = level;
}

static uint64_t growth(uint64_t before, uint64_t now)
{
    return now == WL_UNKNOWN ? WL_UNKNOWN : now - before;
}

/* The time that the counters have gained in all, or WL_UNKNOWN if they cannot be right. */
static uint64_t gained_ns(const channel *self, const wl_sensor_reading *reading, uint64_t most_ns)
{
    if (reading->count != self->last->len)
        return WL_UNKNOWN;
    uint64_t sum_ns = 0;
    for (size_t i = 0; i < reading->count; i++) {
        const wl_sensor_row *before = last_row(self, i);
        const wl_sensor_row *now = &reading->rows[i];
        if (now->number != before->number || now->time_ns < before->time_ns ||
            now->entries < before->entries || now->entries - before->entries > INT32_MAX)
            return WL_UNKNOWN;
        sum_ns += now->time_ns - before->time_ns;
        if (sum_ns > most_ns)
            return WL_UNKNOWN;
    }
    return sum_ns;
}

static bool write_counters(const wl_poller *poller, channel *self, uint64_t now_ns)
{
    const wl_sensor_reading *reading = &poller->reading;
    uint64_t span_ns = now_ns - self->read_ns;
    uint64_t sum_ns = gained_ns(self, reading, span_ns + span_ns / 10 + COUNTER_SLACK_NS);
    if (sum_ns == WL_UNKNOWN)
        return false;
    for (size_t i = 0; i < reading->count; i++) {
        wl_sensor_row *before = last_row(self, i);
        wl_sensor_row part = reading->rows[i];
        part.entries = growth(before->entries, part.entries);
        before->entries = reading->rows[i].entries;
        part.time_ns = growth(before->time_ns, part.time_ns);
        if (part.time_ns != WL_UNKNOWN) {
            /* What does not fit in the span is carried over to the next. */
            if (sum_ns > span_ns)
                part.time_ns = (uint64_t)((unsigned __int128)part.time_ns * span_ns / sum_ns);
            before->time_ns += part.time_ns;
        }
        if (part.time_ns || reading->count == 1)
            put_span(poller, self, self->read_ns, now_ns, &part);
    }
    return true;
}

static void start_gap(const wl_poller *poller, channel *self, wl_sensor_result result)
{
    static const wl_trouble troubles[] = {
        [WL_SENSOR_ASLEEP] = WL_TROUBLE_ASLEEP,
        [WL_SENSOR_GONE] = WL_TROUBLE_GONE,
        [WL_SENSOR_DENIED] = WL_TROUBLE_DENIED,
        [WL_SENSOR_GARBAGE] = WL_TROUBLE_GARBAGE,
    };
    /* Some drivers always answer "no such device". */
    bool has_gone = result == WL_SENSOR_GONE && (self->track || self->last->len);
    wl_trouble trouble =
        result == WL_SENSOR_GONE && !has_gone ? WL_TROUBLE_GARBAGE : troubles[result];
    wl_troubles_add(poller->troubles, trouble, self->sensor->name);
    g_array_set_size(self->last, 0);
    if (has_gone && poller->finder) {
        wl_sensor_finder_forget(poller->finder, self->sensor);
        g_clear_pointer(&self->sensor, wl_sensor_free);
    }
}

static void read_channel(wl_poller *poller, channel *self, const wl_tick *tick)
{
    uint64_t began_ns = wl_now_ns();
    wl_sensor_result result = wl_sensor_read(self->sensor, &poller->reading);
    self->slow_reads = wl_now_ns() - began_ns > SLOW_READ_NS ? self->slow_reads + 1 : 0;
    if (result != WL_SENSOR_OK) {
        start_gap(poller, self, result);
        return;
    }
    if (self->last->len && !kinds[self->sensor->kind].is_counter) {
        write_level(poller, self, tick->now_ns);
    } else if (self->last->len && !write_counters(poller, self, tick->now_ns)) {
        wl_troubles_add(poller->troubles,
                        tick->follows_suspend ? WL_TROUBLE_SUSPEND : WL_TROUBLE_GARBAGE,
                        self->sensor->name);
        g_array_set_size(self->last, 0);
    }
    if (!self->last->len)
        g_array_append_vals(self->last, poller->reading.rows, (guint)poller->reading.count);
}

void wl_poller_tick(wl_poller *poller, const wl_tick *tick)
{
    for (guint i = 0; i < poller->channels->len; i++) {
        channel *self = poller->channels->pdata[i];
        /* One slow reading may only mean that the recorder was preempted. */
        uint64_t every = self->slow_reads > 1 ? MAX(self->every, WL_RARELY) : self->every;
        if (!self->sensor || tick->now_ns <= self->read_ns ||
            (self->read_ns && !wl_tick_is_due(tick, every)))
            continue;
        read_channel(poller, self, tick);
        self->read_ns = tick->now_ns;
    }
}

bool wl_poller_add(wl_poller *poller, wl_sensor *sensor, uint64_t every)
{
    g_autofree char *identity = g_strjoin("\n", sensor->origin, sensor->name, sensor->role, NULL);
    channel *self = g_hash_table_lookup(poller->by_identity, identity);
    if (!self) {
        self = g_new0(channel, 1);
        self->last = g_array_new(FALSE, FALSE, sizeof(wl_sensor_row));
        g_ptr_array_add(poller->channels, self);
        g_hash_table_insert(poller->by_identity, g_steal_pointer(&identity), self);
    }
    if (self->sensor) {
        wl_sensor_free(sensor);
        return false;
    }
    self->sensor = sensor;
    self->every = every;
    self->read_ns = 0;
    return true;
}

static void free_channel(void *data)
{
    channel *self = data;
    wl_sensor_free(self->sensor);
    g_array_unref(self->last);
    g_free(self);
}

wl_poller *wl_poller_new(const wl_recording *recording, wl_troubles *troubles,
                         wl_sensor_finder *finder)
{
    wl_poller *poller = g_new0(wl_poller, 1);
    poller->recording = recording;
    poller->troubles = troubles;
    poller->finder = finder;
    poller->channels = g_ptr_array_new_with_free_func(free_channel);
    poller->by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return poller;
}

void wl_poller_free(wl_poller *poller)
{
    g_hash_table_unref(poller->by_identity);
    g_ptr_array_unref(poller->channels);
    g_free(poller);
}
