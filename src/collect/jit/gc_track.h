/* gc_track.h: a JVM's pauses for garbage collection, from the counters that it keeps anyway. */
#pragma once

#include "collect/source.h"
#include "hotspot/counters.h"

typedef struct wl_gc_track wl_gc_track;

/* For a JVM that has finished starting. `is_new` says that it did so during the recording. NULL,
 * with a note, if its counters do not tell the pauses. */
wl_gc_track *wl_gc_track_new(wl_recording *recording, const wl_process *process, const wl_jvm *jvm,
                             const wl_jvm_counters *counters, bool is_new);

/* Writes the pauses that have ended. If a collector made several since the last call, they become
 * one span, with their exact sum. */
void wl_gc_track_poll(wl_gc_track *track, uint64_t now_ns);

/* When the last pause that was polled ended; 0 if there was none. */
uint64_t wl_gc_track_last_end_ns(const wl_gc_track *track);

/* How far apart the latest pauses were; UINT64_MAX until there have been two. */
uint64_t wl_gc_track_interval_ns(const wl_gc_track *track);

void wl_gc_track_close(wl_gc_track *track, uint64_t now_ns);
