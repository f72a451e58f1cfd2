/* meter.c: turns a meter's readings into intervals of energy. */
#include "platform/meters/meter.h"

#include <stdlib.h>

#include "base/fd.h"
#include "platform/clock.h"

enum {
    MOST_W = 20000,       /* more than any one machine draws */
    MOST_PACKAGE_W = 500, /* and about the most for one counter that wraps */
    MOST_SURGE = 10,      /* times the average so far */
    MIRROR_TRIES = 20,
};

wl_meter *wl_meter_new(char *name, const char *role, char *origin,
                       wl_reading (*read)(const wl_meter *meter))
{
    wl_meter *meter = g_new0(wl_meter, 1);
    meter->name = name;
    meter->origin = origin;
    meter->role = role;
    meter->read = read;
    meter->unit_uj = 1;
    for (size_t i = 0; i < WL_METER_FILES; i++)
        meter->files[i] = -1;
    meter->more_files = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_set_clear_func(meter->more_files, (GDestroyNotify)wl_fd_clear);
    return meter;
}

void wl_meter_free(wl_meter *meter)
{
    for (size_t i = 0; i < WL_METER_FILES; i++)
        wl_fd_clear(&meter->files[i]);
    g_array_unref(meter->more_files);
    g_clear_pointer(&meter->shared, meter->release_shared);
    g_free(meter->origin);
    g_free(meter->name);
    g_free(meter);
}

void wl_meter_restart(wl_meter *meter)
{
    meter->readings = 0;
    meter->is_in_step = false;
}

uint64_t wl_meter_waiting_ns(const wl_meter *meter)
{
    return meter->readings ? meter->previous.time_ns - meter->base.time_ns : 0;
}

uint64_t wl_meter_longest_poll_ns(const wl_meter *meter)
{
    /* Microjoules over watts are microseconds. */
    uint64_t poll_us = (uint64_t)meter->range / MOST_PACKAGE_W;
    return meter->range && poll_us < UINT64_MAX / 1000 ? poll_us * 1000 : UINT64_MAX;
}

static bool is_power(const wl_reading *reading)
{
    return reading->kind == WL_READING_POWER || reading->kind == WL_READING_STANDBY;
}

static double seconds_between(const wl_reading *before, const wl_reading *after)
{
    return (double)(after->time_ns - before->time_ns) / WL_NS_PER_S;
}

/* A gauge's first step holds energy from before the recording, so counting starts at that step.
 * One that moves at each of its first readings has no such steps. */
static bool find_step(wl_meter *meter, const wl_reading *now)
{
    bool moves = now->value != meter->previous.value;
    if (meter->previous.value != meter->base.value) {
        if (!moves)
            meter->base = meter->previous;
        meter->is_in_step = true;
        return true;
    }
    if (moves && meter->readings > 1) {
        meter->base = *now;
        meter->is_in_step = true;
    }
    return false;
}

static wl_meter_status count_energy(const wl_meter *meter, const wl_reading *now, double *energy_uj)
{
    double average_uw =
        meter->total_ns ? (double)meter->total_uj * WL_NS_PER_S / (double)meter->total_ns : 0;
    if (meter->range && average_uw * seconds_between(&meter->previous, now) > (double)meter->range)
        return WL_METER_LATE;
    *energy_uj = (double)(now->value - meter->base.value) * now->unit_uj;
    double seconds = MAX(seconds_between(&meter->base, now), 1);
    double usual_most_uj = MOST_SURGE * average_uw * seconds;
    double most_uj = MAX(MOST_PACKAGE_W * 1e6 * seconds, usual_most_uj);
    if (*energy_uj >= 0) {
        /* A counter that seemed to be reset may just have been misread, and now be back. */
        bool is_back = meter->base.value < meter->value_before_reset &&
                       now->value >= meter->value_before_reset;
        bool is_surge = average_uw > 0 && *energy_uj > (is_back ? usual_most_uj : most_uj);
        return is_surge ? WL_METER_GARBAGE : WL_METER_OK;
    }
    /* A reset looks like a wrap, but for the energy that it would take. */
    *energy_uj += (double)meter->range;
    return meter->range && *energy_uj <= most_uj ? WL_METER_OK : WL_METER_RESET;
}

static wl_meter_status measure(wl_meter *meter, const wl_reading *now, double *energy_uj)
{
    if (now->kind == WL_READING_GAUGE && !meter->is_in_step && !find_step(meter, now))
        return WL_METER_WAITING;
    wl_meter_status status = WL_METER_OK;
    if (is_power(now))
        *energy_uj = ((double)meter->previous.value + (double)now->value) / 2 *
                     seconds_between(&meter->previous, now);
    else
        status = count_energy(meter, now, energy_uj);
    if (status != WL_METER_OK)
        return status;
    if (*energy_uj > MOST_W * 1e6 * MAX(seconds_between(&meter->base, now), 1))
        return WL_METER_GARBAGE;
    bool may_be_zero = now->kind == WL_READING_STANDBY || (meter->total_uj && !meter->never_rests);
    return *energy_uj > 0 || may_be_zero ? WL_METER_OK : WL_METER_WAITING;
}

static bool is_in_range(const wl_meter *meter, const wl_reading *reading)
{
    if (reading->kind == WL_READING_GAUGE)
        return reading->value <= 0 && reading->value > INT64_MIN;
    int64_t most = is_power(reading) ? MOST_W * INT64_C(1000000) : meter->range;
    return reading->value >= 0 && (!most || reading->value <= most);
}

wl_meter_status wl_meter_advance(wl_meter *meter, uint64_t now_ns, wl_meter_interval *interval)
{
    wl_reading now = meter->read(meter);
    now.time_ns = now_ns;
    if (now.status == WL_METER_OK && !is_in_range(meter, &now))
        now.status = WL_METER_GARBAGE;
    if (now.status != WL_METER_OK || is_power(&now) != is_power(&meter->base))
        wl_meter_restart(meter);
    if (now.status != WL_METER_OK)
        return now.status;

    double energy_uj = 0;
    wl_meter_status status = meter->readings ? measure(meter, &now, &energy_uj) : WL_METER_WAITING;
    if (status == WL_METER_RESET)
        meter->value_before_reset = meter->base.value;
    if (status == WL_METER_OK) {
        *interval = (wl_meter_interval){meter->base.time_ns, now_ns - meter->base.time_ns,
                                        (uint64_t)(energy_uj + 0.5)};
        meter->total_uj += interval->energy_uj;
        meter->total_ns += interval->duration_ns;
    } else if (status != WL_METER_WAITING) {
        wl_meter_restart(meter);
    }
    if (status != WL_METER_WAITING || !meter->readings)
        meter->base = now;
    meter->previous = now;
    meter->readings++;
    return status;
}

bool wl_meter_is_mirror(const wl_meter *meter, uint64_t advance_uj)
{
    for (int i = 0; meter->twin && i < MIRROR_TRIES; i++) {
        wl_reading before = meter->twin->read(meter->twin);
        wl_reading own = meter->read(meter);
        wl_reading after = meter->twin->read(meter->twin);
        if (before.status || own.status || after.status || own.value < 0 || before.value < 0)
            return false;
        if (before.value <= own.value && own.value <= after.value)
            return true;
        bool has_wrapped = after.value < before.value;
        if (!has_wrapped && (uint64_t)llabs(own.value - before.value) > advance_uj)
            return false;
        g_usleep(1000);
    }
    return false;
}
