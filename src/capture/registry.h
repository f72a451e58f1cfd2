/* registry.h: numbers a capture's labels and tracks for all who write to it. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef struct wl_registry wl_registry;

wl_registry *wl_registry_new(wl_sink sink);
void wl_registry_free(wl_registry *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_registry, wl_registry_free)

/* Writes the label at its first sight. NULL gives 0. */
uint32_t wl_registry_label(wl_registry *names, const char *text);

/* Writes a new track. */
uint32_t wl_registry_track(wl_registry *names, const wl_track_record *track);
