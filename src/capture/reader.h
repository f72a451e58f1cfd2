/* reader.h: reads the records of a .wlp file. */
#pragma once

#include <glib.h>

#include "capture/record.h"

typedef struct wl_reader wl_reader;

/* Refuses, by name, a file that is not a result or is of a newer format. */
wl_reader *wl_reader_new(const char *path, GError **error);
void wl_reader_free(wl_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_reader, wl_reader_free)

/* Passes the records to the sink, up to the last whole frame; each call gives the same records,
 * even while the file grows. A damaged frame ends the reading with a note to the sink. */
void wl_reader_read(const wl_reader *reader, wl_sink sink);
