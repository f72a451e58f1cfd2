/* idle_poller.h: writes each CPU's sleep states from the kernel's totals, in place of a trace. */
#pragma once

#include "collect/polled/cadence.h"
#include "collect/polled/troubles.h"
#include "collect/source.h"

typedef struct wl_idle_poller wl_idle_poller;

/* Borrows both. */
wl_idle_poller *wl_idle_poller_new(const wl_recording *recording, wl_troubles *troubles);
void wl_idle_poller_free(wl_idle_poller *poller);

void wl_idle_poller_tick(wl_idle_poller *poller, const wl_tick *tick);
