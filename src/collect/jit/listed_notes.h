/* listed_notes.h: tells the user why generated code lacks names or lines, and what to do. */
#pragma once

#include "collect/jit/listing.h"
#include "collect/source.h"

typedef enum {
    WL_LANGUAGE_OTHER,
    WL_LANGUAGE_NODE,
    WL_LANGUAGE_PYTHON, /* 3.12 or later */
} wl_language;

/* `refusal` is why the file was not opened, or NULL. */
void wl_note_listing_file(wl_sink sink, const wl_process *process, const char *path,
                          const char *refusal, wl_listing_state state);

/* For a process that ran but listed nothing. These texts name no process, so that a recording of
 * many has each once. */
void wl_note_nothing_listed(const wl_recording *recording, wl_language language);
void wl_note_no_javascript_lines(wl_sink sink);
