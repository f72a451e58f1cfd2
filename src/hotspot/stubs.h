/* stubs.h: the named pieces inside the interpreter, and inside the blobs of shared stubs. */
#pragma once

#include "hotspot/code.h"

typedef struct wl_java_stubs wl_java_stubs;

wl_java_stubs *wl_java_stubs_new(const wl_jvm *jvm);
void wl_java_stubs_free(wl_java_stubs *stubs);

/* Narrows a blob that has no bytes yet to its piece at an address, and names it. */
void wl_java_stubs_narrow(wl_java_stubs *stubs, wl_java_code *code, uint64_t address);
