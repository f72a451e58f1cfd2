/* source_meters.c: reads the energy meters at each tick. */
#include <string.h>

#include "capture/note.h"
#include "collect/capabilities.h"
#include "collect/source.h"
#include "platform/clock.h"
#include "platform/meters/meters.h"

#define SHORTEST_POLL_NS (20 * WL_NS_PER_MS)
#define LEAST_SUSPEND_NS (50 * WL_NS_PER_MS)
#define LEAST_STUCK_NS WL_NS_PER_S /* some meters are only refreshed this often */
#define PROBE_NS (250 * WL_NS_PER_MS)
#define MODEL_REMEDY "estimate joules with 'wattline report energy --power-model FILE'"

typedef struct {
    uint32_t track; /* 0 until it has shown energy, so that a dead meter is absent */
    bool is_mirror;
    wl_meter_status first_trouble;
} meter_state;

typedef struct {
    wl_recording *recording;
    wl_meters *found;
    meter_state *states;
    uint64_t slept_ns; /* since boot */
} metering;

/* Each text follows the meter's name. */
static const struct {
    wl_note_level level;
    const char *code, *text;
} troubles[WL_METER_STATUS_COUNT] = {
    [WL_METER_GONE] = {WL_NOTE_WARNING, "meter-gone",
                       "stopped answering, so that time is left out; 'dmesg' may tell why"},
    [WL_METER_GARBAGE] = {WL_NOTE_WARNING, "meter-garbage",
                          "gave a reading that cannot be right, so that time is left out"},
    [WL_METER_RESET] = {WL_NOTE_WARNING, "meter-reset",
                        "was reset or ran backwards, so that interval is left out"},
    [WL_METER_LATE] = {WL_NOTE_WARNING, "meter-late",
                       "was read so late that it may have wrapped twice, so that interval is left "
                       "out; try a shorter -k poll-interval"},
    [WL_METER_ASLEEP] = {WL_NOTE_INFO, "meter-asleep",
                         "was not read while its device slept, since that would have woken it"},
    [WL_METER_PLUGGED_IN] = {WL_NOTE_INFO, "battery-charging",
                             "is not used while the machine is charging or on external power; "
                             "unplug it to measure the whole machine"},
    [WL_METER_SUSPENDED] = {WL_NOTE_INFO, "meter-suspended",
                            "is left out for each interval in which the machine was suspended"},
    [WL_METER_STUCK] = {WL_NOTE_INFO, "meter-stuck",
                        "stood still at the end of the run, so that time is left out"},
    [WL_METER_DEAD] =
        {WL_NOTE_INFO, "meter-absent",
         "never moved, so it is left out; it is virtual, unused, or too coarse for so short a run"},
};

static uint64_t slept_ns(void)
{
    uint64_t now_ns = wl_now_ns();
    return wl_clock_ns(CLOCK_BOOTTIME) - now_ns;
}

/* A meter gets one note, however often it fails. */
static void note_trouble(metering *self, guint index, wl_meter_status status)
{
    const wl_meter *meter = self->found->meters->pdata[index];
    meter_state *state = &self->states[index];
    if (state->first_trouble && troubles[state->first_trouble].level >= troubles[status].level)
        return;
    state->first_trouble = status;
    wl_put_note(self->recording->sink, troubles[status].level, troubles[status].code,
                "The meter %s (%s) %s.", meter->name, meter->origin, troubles[status].text);
}

static void write_interval(metering *self, guint index, wl_meter_interval interval)
{
    const wl_meter *meter = self->found->meters->pdata[index];
    meter_state *state = &self->states[index];
    wl_recording *recording = self->recording;
    if (!state->track && wl_meter_is_mirror(meter, interval.energy_uj)) {
        state->is_mirror = true;
        wl_put_note(recording->sink, WL_NOTE_INFO, "meter-mirrored",
                    "The meter %s mirrors the counter of %s, so it is counted once.", meter->name,
                    meter->twin->name);
        return;
    }
    if (!state->track)
        state->track = wl_registry_track(recording->names,
                                         &(wl_track_record){WL_TRACK_METER, meter->name, WL_UNKNOWN,
                                                            meter->origin, meter->role});
    WL_PUT(recording->sink, SPAN,
           .span = {interval.start_ns, interval.duration_ns, state->track, 0, WL_UNKNOWN,
                    interval.energy_uj, WL_UNKNOWN});
}

/* The last reading comes a little after the end of the recording. */
static void write_until(metering *self, guint index, wl_meter_interval interval, uint64_t end_ns)
{
    if (end_ns <= interval.start_ns)
        return;
    if (end_ns - interval.start_ns < interval.duration_ns) {
        double share = (double)(end_ns - interval.start_ns) / (double)interval.duration_ns;
        interval.energy_uj = (uint64_t)((double)interval.energy_uj * share + 0.5);
        interval.duration_ns = end_ns - interval.start_ns;
    }
    write_interval(self, index, interval);
}

static void tick(void *context, uint64_t now_ns, bool is_last)
{
    metering *self = context;
    uint64_t slept_before_ns = self->slept_ns;
    self->slept_ns = slept_ns();
    bool has_slept = self->slept_ns > slept_before_ns + LEAST_SUSPEND_NS;
    /* `now_ns` is from before the rings were drained, which can take a while. */
    uint64_t read_ns = wl_now_ns();
    for (guint i = 0; i < self->found->meters->len; i++) {
        wl_meter *meter = self->found->meters->pdata[i];
        if (self->states[i].is_mirror)
            continue;
        /* Counters may be reset in suspend, or run on through it. */
        if (has_slept) {
            wl_meter_restart(meter);
            if (self->states[i].track)
                note_trouble(self, i, WL_METER_SUSPENDED);
        }
        wl_meter_interval interval;
        wl_meter_status status = wl_meter_advance(meter, read_ns, &interval);
        if (status == WL_METER_OK)
            write_until(self, i, interval, is_last ? now_ns : read_ns);
        else if (status != WL_METER_WAITING)
            note_trouble(self, i, status);
        else if (is_last && !self->states[i].track && !self->states[i].first_trouble)
            note_trouble(self, i, WL_METER_DEAD);
        else if (is_last && wl_meter_waiting_ns(meter) > LEAST_STUCK_NS)
            note_trouble(self, i, WL_METER_STUCK);
    }
}

static void *open_meters(wl_recording *recording, G_GNUC_UNUSED GError **error)
{
    wl_meters *found = wl_meters_find(recording->machine);
    metering *self = g_new(metering, 1);
    *self = (metering){recording, found, g_new0(meter_state, found->meters->len), slept_ns()};
    if (found->refusal)
        wl_put_note(recording->sink, WL_NOTE_WARNING, "meter-unreadable",
                    "An energy meter is left out, because %s. To use it, %s.", found->refusal,
                    found->remedy);
    for (guint i = 0; i < found->meters->len; i++) {
        uint64_t longest_ns = wl_meter_longest_poll_ns(found->meters->pdata[i]);
        recording->poll_ns = MIN(recording->poll_ns, MAX(longest_ns, SHORTEST_POLL_NS));
    }
    g_autofree char *model = wl_kernel_energy_model(recording->machine->root);
    if (model)
        WL_PUT(recording->sink, PROPERTY, .property = {"energy_model", model});
    return self;
}

static void close_meters(void *context)
{
    metering *self = context;
    wl_meters_free(self->found);
    g_free(self->states);
    g_free(self);
}

static bool is_wanted(const wl_settings *settings)
{
    return settings->meters;
}

const wl_source wl_source_meters = {.name = "meters",
                                    .is_wanted = is_wanted,
                                    .open = open_meters,
                                    .tick = tick,
                                    .close = close_meters};

/* Why a meter is of no use now, or NULL. Only RAPL's counters are sure to move within moments. */
static const char *fault_of(const wl_meter *meter, uint64_t deadline_ns)
{
    wl_reading first = meter->read(meter);
    if (first.status == WL_METER_PLUGGED_IN)
        return "is on external power";
    if (first.status != WL_METER_OK)
        return first.status == WL_METER_ASLEEP ? NULL : "gives no usable reading";
    if (first.kind != WL_READING_COUNTER || !meter->never_rests)
        return NULL;
    do {
        g_usleep(5000);
        if (meter->read(meter).value != first.value)
            return NULL;
    } while (wl_now_ns() < deadline_ns);
    return "never advances, as in a virtual machine";
}

void wl_probe_meters(const wl_machine *machine, wl_finding *finding)
{
    g_autoptr(wl_meters) found = wl_meters_find(machine);
    g_autoptr(GString) working = g_string_new(NULL);
    g_autoptr(GString) faults = g_string_new(NULL);
    uint64_t deadline_ns = wl_now_ns() + PROBE_NS;
    for (guint i = 0; i < found->meters->len; i++) {
        const wl_meter *meter = found->meters->pdata[i];
        const char *fault = fault_of(meter, deadline_ns);
        if (fault)
            g_string_append_printf(faults, "%s%s %s", faults->len ? "; " : "", meter->name, fault);
        else
            g_string_append_printf(working, "%s%s", working->len ? ", " : "", meter->name);
    }
    if (working->len)
        finding->value = g_strdup(working->str);
    if (found->refusal) {
        finding->reason = g_steal_pointer(&found->refusal);
        finding->remedy = g_steal_pointer(&found->remedy);
    } else if (!working->len) {
        finding->reason =
            g_strdup(faults->len ? faults->str
                                 : "there is no RAPL counter, battery, power rail or power sensor");
        finding->remedy =
            g_strdup(strstr(faults->str, "external") ? "unplug the machine, or " MODEL_REMEDY
                                                     : MODEL_REMEDY);
    }
}
