/* class_path.h: tells the capture where a JVM takes its classes from, since source is near them. */
#pragma once

#include "collect/jit/jit.h"
#include "hotspot/counters.h"

typedef struct wl_class_path wl_class_path;

/* `library` is the path of libjvm.so as the process sees it. Borrows `counters`. */
wl_class_path *wl_class_path_new(wl_jit *jit, wl_module *module, uint32_t pid, const char *library,
                                 const wl_jvm_counters *counters);
void wl_class_path_free(wl_class_path *class_path);

/* Call it as often as you like while the JVM is sampled; it does its work less and less often. */
void wl_class_path_update(wl_class_path *class_path, uint64_t now_ns);
