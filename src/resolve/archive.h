/* archive.h: reads files from a zip archive, such as a jar. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct wl_archive wl_archive;

/* Lists the archive once, and keeps no descriptor. What is missing or damaged holds nothing. */
wl_archive *wl_archive_new(const char *path);
void wl_archive_free(wl_archive *archive);

bool wl_archive_has(const wl_archive *archive, const char *name);

/* The folders at its top, without slashes. They stay the archive's own. */
const GPtrArray *wl_archive_top_folders(const wl_archive *archive);

/* The file's bytes and then a NUL. NULL if it is absent, damaged or larger than `most_bytes`. The
 * caller frees it. */
char *wl_archive_read(const wl_archive *archive, const char *name, size_t most_bytes,
                      size_t *size_bytes);
