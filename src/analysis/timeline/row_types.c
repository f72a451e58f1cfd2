/* row_types.c: the table of what a row of the timeline can show. */
#include "analysis/timeline/row_types.h"

#include <math.h>

static bool amount(const wl_event *event, wl_piece *piece)
{
    piece->amount = (double)event->weight;
    return event->weight != WL_UNKNOWN;
}

static bool state_time(const wl_event *event, wl_piece *piece)
{
    return event->weight && amount(event, piece);
}

/* A sample stands for the CPU time before it. */
static bool cpu_time(const wl_event *event, wl_piece *piece)
{
    if (!state_time(event, piece))
        return false;
    if (!event->duration_ns) {
        piece->end_ns = piece->start_ns;
        piece->start_ns -= piece->amount;
    }
    return true;
}

static bool wakeups(const wl_event *event, wl_piece *piece)
{
    piece->amount = event->wakeups;
    return event->wakeups;
}

static bool firings(const wl_event *event, wl_piece *piece)
{
    piece->amount = event->count;
    return event->count;
}

/* Polled frequencies share a span, so each counts by its own time. */
static bool frequency(const wl_event *event, wl_piece *piece)
{
    piece->base = (double)event->weight;
    piece->amount = piece->base * event->detail;
    return event->weight && event->weight != WL_UNKNOWN && event->detail != WL_NO_VALUE;
}

static bool power(const wl_event *event, wl_piece *piece)
{
    piece->base = (double)event->duration_ns;
    return event->duration_ns && amount(event, piece);
}

static bool reading(const wl_event *event, wl_piece *piece)
{
    piece->base = piece->end_ns - piece->start_ns;
    piece->amount = piece->base * event->detail;
    return event->detail != WL_NO_VALUE;
}

#define OTHERS "Other processes"

const wl_row_type wl_row_types[WL_ROW_TYPES] = {
    [WL_ROWS_THREAD] = {"thread", "Threads", WL_ROW_ACTIVITY, cpu_time, .series = "running"},
    [WL_ROWS_MORE_THREADS] = {"more-threads", "Threads", WL_ROW_LEVEL, cpu_time, "running",
                              .unit = "CPUs"},
    [WL_ROWS_GC_PAUSES] = {"gc", "Garbage collection", WL_ROW_ACTIVITY, state_time, "paused",
                           .track = WL_TRACK_GC_PAUSES},
    [WL_ROWS_WAKEUPS] = {"wakeups", "Wake-ups", WL_ROW_RATE, wakeups, .unit = "/s"},
    [WL_ROWS_FIRINGS] = {"firings", "Possible wake-ups", WL_ROW_RATE, firings, .unit = "/s"},
    [WL_ROWS_IDLE] = {"idle", "CPU sleep states", WL_ROW_STATES, state_time,
                      .track = WL_TRACK_CPU_IDLE},
    [WL_ROWS_HARDWARE_IDLE] = {"hardware", "Hardware sleep states", WL_ROW_STATES, state_time,
                               .track = WL_TRACK_HARDWARE_IDLE},
    [WL_ROWS_FREQUENCY] = {"frequency", "CPU frequency", WL_ROW_LEVEL, frequency, "frequency",
                           "MHz", WL_TRACK_CPU_FREQUENCY, .scale = 1e-3},
    [WL_ROWS_POWER] = {"power", "Power", WL_ROW_LEVEL, power, "power", "W", WL_TRACK_METER,
                       .scale = 1e3},
    [WL_ROWS_TEMPERATURE] = {"temperature", "Temperatures", WL_ROW_LEVEL, reading, "temperature",
                             "°C", WL_TRACK_TEMPERATURE, 1e-3, .offset = -273.15},
    [WL_ROWS_THROTTLING] = {"throttling", "Throttling and cooling", WL_ROW_ACTIVITY, amount,
                            "throttled", .track = WL_TRACK_THROTTLING, .hides_if_nothing = true},
    [WL_ROWS_DEVICE] = {"device", "Devices", WL_ROW_STATES, state_time, .track = WL_TRACK_DEVICE},
    [WL_ROWS_DEVICE_FREQUENCY] = {"device-frequency", "Device frequency", WL_ROW_LEVEL, frequency,
                                  "frequency", "MHz", WL_TRACK_DEVICE_FREQUENCY, .scale = 1e-3},
    [WL_ROWS_WAKEUP_SOURCE] = {"wakeup-source", "Wakeup sources", WL_ROW_ACTIVITY, amount, "held",
                               .track = WL_TRACK_WAKEUP_SOURCE, .hides_if_nothing = true},
    [WL_ROWS_BACKLIGHT] = {"backlight", "Backlight", WL_ROW_LEVEL, reading, "brightness", "%",
                           WL_TRACK_BACKLIGHT, .scale = 0.1},
    [WL_ROWS_SUPPLY] = {"supply", "Power supplies", WL_ROW_STATES, state_time,
                        .track = WL_TRACK_POWER_SUPPLY},
    [WL_ROWS_OTHER_THREAD] = {"other", OTHERS, WL_ROW_ACTIVITY, cpu_time, .series = "running"},
    [WL_ROWS_MORE_OTHER_THREADS] = {"more-others", OTHERS, WL_ROW_LEVEL, cpu_time, "running",
                                    .unit = "CPUs"},
    [WL_ROWS_SUSPEND] = {"suspend", "Suspend", WL_ROW_STATES, .measure = state_time},
};

double wl_level(const wl_row_type *type, double amount, double base)
{
    return base > 0 ? amount / base * type->scale + type->offset : NAN;
}

const char *wl_series_name(const wl_profile *profile, const wl_row_type *type, uint32_t label)
{
    if (type->series)
        return type->series;
    if (type == &wl_row_types[WL_ROWS_SUSPEND])
        return label == WL_LABEL_AWAKE ? "awake" : "suspended";
    return label == WL_NO_VALUE ? "unknown" : wl_profile_text(profile, label);
}
