/* resolver.h: adds names, lines, source and code to a capture, as records of their own.
 *
 * It learns what a capture holds from its records, so it serves a recording in progress and a file
 * that lacks names alike. One thread at a time may use it. */
#pragma once

#include "capture/record.h"
#include "symbols/binary.h"

typedef struct {
    wl_debug_search debug;
    const char *boot_id; /* of the running kernel, whose symbols fit no other boot */
    bool skips_source;
    const char *const *source_dirs; /* these two end in NULL, and may be NULL */
    const char *const *source_maps; /* "OLD=NEW" */
    /* For a stored result: source that changed after the build is left out, unless an option above
     * led to it, and frames without a line are looked up again if `debug` adds places to look. */
    bool is_after_recording;
} wl_resolve_options;

typedef struct wl_resolver wl_resolver;

/* Borrows `options`. New records go to `out`. */
wl_resolver *wl_resolver_new(const wl_resolve_options *options, wl_sink out);
void wl_resolver_free(wl_resolver *resolver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_resolver, wl_resolver_free)

/* Takes the capture's records, apart from those that this resolver wrote. */
wl_sink wl_resolver_sink(wl_resolver *resolver);

/* Gives a module's file, which is duplicated; -1 does nothing. Other modules are looked for by
 * path, and must prove to be the same build. */
void wl_resolver_offer_file(wl_resolver *resolver, uint32_t module, int fd);

/* Each adds what the capture lacks so far. */
void wl_resolver_add_names(wl_resolver *resolver);
void wl_resolver_add_source(wl_resolver *resolver);

/* Adds the code of the heaviest functions, by `weights` (uint64_t by frame number). */
void wl_resolver_add_code(wl_resolver *resolver, const GArray *weights, uint64_t budget_bytes);
