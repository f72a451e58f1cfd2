/* status_line.h: a live line at the foot of the terminal, clear of the command's own output. */
#pragma once

#include "cli/witness.h"
#include "collect/recorder.h"

typedef struct {
    const wl_witness *witness;
    bool is_shown;
} wl_status_line;

/* Does nothing unless stderr is a terminal in ordinary use, with us in its foreground. */
void wl_status_line_show(wl_status_line *line, const wl_progress *progress);
void wl_status_line_clear(wl_status_line *line);
