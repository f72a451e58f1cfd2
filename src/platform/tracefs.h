/* tracefs.h: the layouts of the running kernel's tracepoints. */
#pragma once

#include <glib.h>

/* The root of tracefs, or -1 with errno set. Where it is not mounted, this makes a mount that no
 * other process sees and that ends with the descriptor. */
int wl_tracefs_open(void);

/* The text of a tracepoint's format file, or NULL. The caller frees it. */
char *wl_tracefs_format(int tracefs, const char *group, const char *name);

/* The constant strings that events point to, by their addresses. */
GHashTable *wl_tracefs_strings(int tracefs);
