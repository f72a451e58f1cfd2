/* source_platform.c: polls devices, temperatures, wakeup sources, backlights and power supplies. */
#include "collect/polled/poller.h"

typedef struct {
    const wl_recording *recording;
    wl_troubles *troubles;
    wl_sensor_finder *finder;
    wl_poller *poller;
    wl_tick tick;
} platform;

/* Counters lose nothing by waiting, and a machine has hundreds of them. */
static const uint64_t ticks_between[WL_SENSOR_KINDS] = {
    [WL_SENSOR_DEVICE] = WL_RARELY,
    [WL_SENSOR_DEVFREQ_TIMES] = 1,
    [WL_SENSOR_DEVFREQ] = 1,
    [WL_SENSOR_TEMPERATURE] = 2,
    [WL_SENSOR_THROTTLE] = WL_RARELY,
    [WL_SENSOR_COOLING] = 2,
    [WL_SENSOR_WAKEUP_SOURCE] = WL_RARELY,
    [WL_SENSOR_BACKLIGHT] = 1,
    [WL_SENSOR_EXTERNAL_POWER] = 2,
    [WL_SENSOR_BATTERY] = 2,
};

static void add_new_sensors(platform *self)
{
    g_autoptr(GPtrArray) found = wl_sensor_finder_scan(self->finder);
    for (guint i = 0; i < found->len; i++) {
        wl_sensor *sensor = found->pdata[i];
        if (sensor->is_intrusive && self->recording->settings->sleep_data) {
            wl_troubles_add(self->troubles, WL_TROUBLE_INTRUSIVE, sensor->name);
            wl_sensor_free(sensor);
            continue;
        }
        bool disturbs = sensor->is_intrusive || sensor->is_costly;
        if (wl_poller_add(self->poller, sensor,
                          disturbs ? WL_RARELY : ticks_between[sensor->kind]) &&
            self->tick.index > 0)
            wl_troubles_add(self->troubles, WL_TROUBLE_APPEARED, sensor->name);
    }
}

static void *open_platform(wl_recording *recording, G_GNUC_UNUSED GError **error)
{
    platform *self = g_new0(platform, 1);
    self->recording = recording;
    self->troubles = wl_troubles_new(recording->sink);
    self->finder = wl_sensor_finder_new(recording->machine->root);
    self->poller = wl_poller_new(recording, self->troubles, self->finder);
    add_new_sensors(self);
    return self;
}

static void tick(void *state, uint64_t now_ns, bool is_last)
{
    platform *self = state;
    wl_tick_advance(&self->tick, now_ns, is_last);
    /* Counters first, so that they are read as near to `now_ns` as can be. */
    wl_poller_tick(self->poller, &self->tick);
    if (self->tick.index > 0 && wl_tick_is_due(&self->tick, WL_RARELY)) {
        add_new_sensors(self);
        wl_poller_tick(self->poller, &self->tick);
    }
    wl_troubles_write(self->troubles, is_last);
}

static void close_platform(void *state)
{
    platform *self = state;
    wl_poller_free(self->poller);
    wl_sensor_finder_free(self->finder);
    wl_troubles_free(self->troubles);
    g_free(self);
}

static bool is_wanted(const wl_settings *settings)
{
    return settings->platform_data;
}

const wl_source wl_source_platform = {"platform", is_wanted, open_platform, tick,
                                      .close = close_platform};
