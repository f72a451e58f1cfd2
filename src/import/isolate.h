/* isolate.h: reads a file in a child process, since libtracecmd trusts its input: a damaged file
 * can make it print, crash, spin or take all memory. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Runs `work` in a child that cannot print. Only its error, the `context_bytes` of its context and
 * what it wrote to files come back. A crash is reported as damage to `path`. SIGINT and its kin end
 * the child and give an error too, so that the caller can clean up. */
bool wl_run_isolated(bool (*work)(void *context, GError **error), void *context,
                     size_t context_bytes, const char *path, GError **error);

/* From the first call on, the child is ended if it uses seconds of CPU time without another. */
void wl_isolated_progress(void);
