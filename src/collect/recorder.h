/* recorder.h: runs one recording, from opening its sources to the last record. */
#pragma once

#include "capture/writer.h"
#include "collect/settings.h"
#include "collect/target.h"
#include "platform/machine.h"
#include "resolve/resolver.h"

typedef struct {
    int64_t elapsed_ns; /* negative during the delay */
    uint64_t samples;
    uint64_t lost;
} wl_progress;

typedef struct {
    const char *analysis; /* as the user named it */
    wl_settings settings;
    wl_resolve_options resolve;
    uint64_t delay_ns;
    uint64_t duration_ns; /* 0 for as long as the target runs */
    int stop_fd;          /* the recording ends when this polls readable */
    /* Both may be NULL. on_progress is called now and then, from a second in, and on_stop before
     * the names are finished. */
    void (*on_progress)(void *context, const wl_progress *progress);
    void (*on_stop)(void *context);
    void *context;
} wl_record_options;

/* Releases the target's command and records until the target exits, the duration is over or
 * stop_fd is readable. The command may still be running on return, also after a failure. The writer
 * is kept if the recording began. */
bool wl_record_target(const wl_machine *machine, wl_target *target,
                      const wl_record_options *options, wl_writer *writer, GError **error);
