/* witness.h: a second process in our group, for what the recorder cannot know or do itself.
 *
 * A signal that the witness has too went to the whole group, and so has reached the command. And if
 * the recorder is killed, the witness mends the terminal. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/fd.h"

typedef struct {
    pid_t pid; /* 0 if there is none */
    wl_fd fd;
} wl_witness;

/* Call it with the signals already blocked. */
wl_witness wl_witness_start(void);
void wl_witness_end(wl_witness *witness);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_witness, wl_witness_end)

/* Whether it has had that signal since it was last asked. */
bool wl_witness_has_had(const wl_witness *witness, int signal_number);

/* What it should write to stderr if we die; a string literal, or NULL for nothing. */
void wl_witness_leave_word(const wl_witness *witness, const char *text);
