/* finder.h: finds the platform's sensors, at the start and as they are plugged in. */
#pragma once

#include "platform/sensors/sensor.h"

typedef struct wl_sensor_finder wl_sensor_finder;

/* Borrows `root`; see sysfs.h. */
wl_sensor_finder *wl_sensor_finder_new(const char *root);
void wl_sensor_finder_free(wl_sensor_finder *finder);

/* The sensors (wl_sensor) of the devices that have appeared since the last call. The caller owns
 * the array and each sensor. It reads none of them, so it wakes nothing. */
GPtrArray *wl_sensor_finder_scan(wl_sensor_finder *finder);

/* Has the next scan look again at the device of a sensor that has gone: the kernel gives the same
 * path to the next one. Its other sensors are then found again too. */
void wl_sensor_finder_forget(wl_sensor_finder *finder, const wl_sensor *sensor);

/* The best that cpufreq offers for a CPU, or NULL. */
wl_sensor *wl_find_cpufreq(const char *root, uint32_t cpu);

/* WL_SENSOR_PACKAGE_C10 or WL_SENSOR_SYSTEM_S0IX, or NULL. */
wl_sensor *wl_find_low_power_idle(const char *root, wl_sensor_kind kind);
