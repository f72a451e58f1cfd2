/* code_cache.h: finds the piece of generated code at an address, and remembers it. */
#pragma once

#include "hotspot/code.h"

typedef struct wl_code_cache wl_code_cache;

wl_code_cache *wl_code_cache_new(wl_jvm *jvm);
void wl_code_cache_free(wl_code_cache *cache);

/* NULL if there is none. The result's contents last until the next round. What is remembered is
 * checked against the JVM once a round. */
wl_java_code *wl_code_cache_find(wl_code_cache *cache, uint64_t address);

/* The same for the last byte of a call. One that stacks have passed through before is checked only
 * once a second: other code is most unlikely to have a call that ends on the very same byte, and
 * checking every caller would cost more than all the rest of the walk. */
wl_java_code *wl_code_cache_find_call(wl_code_cache *cache, uint64_t address);
