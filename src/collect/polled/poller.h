/* poller.h: reads a set of sensors on the recorder's ticks, and writes their tracks and spans. */
#pragma once

#include "collect/polled/cadence.h"
#include "collect/polled/troubles.h"
#include "collect/source.h"
#include "platform/sensors/finder.h"

typedef struct wl_poller wl_poller;

/* Borrows all three. `finder`, which may be NULL, is told of sensors that have gone. */
wl_poller *wl_poller_new(const wl_recording *recording, wl_troubles *troubles,
                         wl_sensor_finder *finder);
void wl_poller_free(wl_poller *poller);

/* Takes over a sensor, to be read every so many ticks. Returns false if it has that one already.
 * One that had gone continues its old track. */
bool wl_poller_add(wl_poller *poller, wl_sensor *sensor, uint64_t every);

void wl_poller_tick(wl_poller *poller, const wl_tick *tick);
