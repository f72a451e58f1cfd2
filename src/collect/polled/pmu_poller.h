/* pmu_poller.h: writes what x86 hardware says it did: C-state residency, and APERF/MPERF. */
#pragma once

#include "collect/polled/cadence.h"
#include "collect/polled/troubles.h"
#include "collect/source.h"

typedef struct wl_pmu_poller wl_pmu_poller;

/* Borrows both. Takes what of the wanted counters it can, and notes those that are refused. */
wl_pmu_poller *wl_pmu_poller_new(const wl_recording *recording, wl_troubles *troubles,
                                 bool wants_sleep, bool wants_frequency);
void wl_pmu_poller_free(wl_pmu_poller *poller);

bool wl_pmu_poller_has_frequency(const wl_pmu_poller *poller, guint cpu_index);
bool wl_pmu_poller_has_package_c10(const wl_pmu_poller *poller);

/* Interrupts each CPU that has counters. */
void wl_pmu_poller_read(wl_pmu_poller *poller, const wl_tick *tick);
