/* sysfs.h: reads the small text files of /sys and /proc.
 *
 * Throughout src/platform, `root` is the folder that stands for "/": "" on a real machine, or a
 * tree that a test has laid out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The file's text without surrounding space, or NULL. The caller frees it. */
char *wl_sysfs_text(const char *root, const char *path_format, ...) G_GNUC_PRINTF(2, 3);

/* Fails, leaving `value` alone, unless the file holds exactly one decimal integer. */
bool wl_sysfs_int(int64_t *value, const char *root, const char *path_format, ...)
    G_GNUC_PRINTF(3, 4);

/* The names in a folder, with numbers in numeric order; empty if it cannot be read. */
GPtrArray *wl_sysfs_list(const char *root, const char *path_format, ...) G_GNUC_PRINTF(2, 3);

/* In text of "Key : value" lines, such as /proc/cpuinfo, the first value of a key, or NULL. The
 * caller frees it. */
char *wl_sysfs_field(const char *text, const char *key);
