/* note.h: tells the reader of a result something about how far to trust it. */
#pragma once

#include <glib.h>

#include "capture/record.h"

/* `code` is short and stable, for scripts. The text is whole sentences, and gives the remedy. */
void wl_put_note(wl_sink sink, wl_note_level level, const char *code, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
