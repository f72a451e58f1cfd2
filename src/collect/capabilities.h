/* capabilities.h: what a recording could use on this machine, found by trying each. */
#pragma once

#include "platform/machine.h"

/* Zero it before a probe. Each text may be NULL. */
typedef struct {
    char *value;
    char *reason; /* why it is not available; NULL if it is */
    char *remedy;
} wl_finding;

void wl_finding_clear(wl_finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_finding, wl_finding_clear)

typedef struct {
    const char *name;
    void (*probe)(const wl_machine *machine, wl_finding *finding);
} wl_capability;

/* These are beside the sources that use what they probe. */
void wl_probe_meters(const wl_machine *machine, wl_finding *finding);

extern const wl_capability wl_capabilities[];
extern const size_t wl_capability_count;
