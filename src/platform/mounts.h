/* mounts.h: gives the files of a process in another mount namespace their paths in ours. */
#pragma once

#include <stdint.h>

typedef struct wl_mounts wl_mounts;

wl_mounts *wl_mounts_new(uint32_t pid);
void wl_mounts_free(wl_mounts *mounts);

/* Our path to what the process calls `path`, which is absolute; NULL if there is no such file. It
 * is below /proc/PID/root, and so ends with the process, only if no mount of ours shows the file.
 * The caller frees it. */
char *wl_mounts_our_path(wl_mounts *mounts, const char *path);
