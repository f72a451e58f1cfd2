/* scene.h: what the parts of the tracker share. Private to this folder. */
#pragma once

#include "trace/tracker.h"

typedef struct {
    wl_tracker_options options;
    wl_sink out;       /* for spans, wake-ups and CPU time */
    uint64_t start_ns; /* UINT64_MAX until it is known */
} wl_scene;

static inline uint32_t wl_scene_label(const wl_scene *scene, const char *text)
{
    return wl_registry_label(scene->options.names, text);
}

static inline wl_traced_task wl_scene_task(const wl_scene *scene, uint64_t tid, const char *name)
{
    return scene->options.find_task(scene->options.context, (uint32_t)tid, name);
}
