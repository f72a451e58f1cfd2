/* namer.h: names a recording's frames on a thread of its own, while the target runs, so that slow
 * debug information never holds up the rings. Only the recorder's thread may call it. */
#pragma once

#include "capture/writer.h"
#include "resolve/resolver.h"

typedef struct wl_namer wl_namer;

/* Borrows both. */
wl_namer *wl_namer_new(wl_writer *writer, const wl_resolve_options *options);
void wl_namer_free(wl_namer *namer);

/* Duplicates `fd`, the module's file, which may be -1. */
void wl_namer_add_module(wl_namer *namer, const wl_record *module, int fd);

/* Takes a frame, or a record about generated code. */
void wl_namer_add(wl_namer *namer, const wl_record *record);

/* Counts a sample in a frame; the code of the hottest functions is stored at the end. */
void wl_namer_count_hit(wl_namer *namer, uint32_t frame);

/* Starts on what was added. Its records must be in the file already, since names refer to them. */
void wl_namer_submit(wl_namer *namer);

/* Submits the rest, and waits until all is written. */
void wl_namer_finish(wl_namer *namer);
