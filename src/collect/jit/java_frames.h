/* java_frames.h: gives a JVM's frames their numbers and names in the capture. */
#pragma once

#include "collect/jit/jit.h"
#include "hotspot/walker.h"

typedef struct wl_java_frames wl_java_frames;

wl_java_frames *wl_java_frames_new(wl_jit *jit, wl_module *module, wl_jvm *jvm);
void wl_java_frames_free(wl_java_frames *frames);

/* See wl_code_provider.step. Sets `code` to what the frame was running; it may be NULL. */
wl_walk_status wl_java_frames_step(wl_java_frames *frames, const wl_step *step,
                                   wl_java_code **code);

/* Counts a sample towards storing the code. */
void wl_java_frames_count(wl_java_frames *frames, wl_java_code *code);
