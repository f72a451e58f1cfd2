/* process_files.h: opens the files that a process writes about itself, wherever it lives.
 *
 * Anyone may put a file in /tmp, so only a regular file that the process's user owns is opened,
 * and never through a symbolic link. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/fd.h"

typedef struct {
    uint32_t pid;
    uint32_t inner_pid; /* as the process knows it */
    uint32_t user;
    uint64_t started_wall_ns;
    wl_fd temporary_folder; /* its /tmp, which stays within reach after it exits */
    bool was_gone;          /* it is then taken to have shared our user and namespaces */
} wl_process_files;

/* `earliest_ns` stands for the start of a process that is gone; it is on CLOCK_MONOTONIC. */
wl_process_files wl_process_files_find(uint32_t pid, uint64_t earliest_ns);
void wl_process_files_clear(wl_process_files *files);

/* The process's parent if it was forked from that and has run no other program since; else 0.
 * `start` is the address of one of its mappings. */
uint32_t wl_process_forked_from(uint32_t pid, uint64_t start);

/* "/tmp/perf-PID.map", as the process knows it. The caller frees it. */
char *wl_process_map_path(const wl_process_files *files);

/* These return a descriptor, or -1. If there is a file that must not be read, `refusal` is set to
 * a static phrase that says why. A map that was last written before the process began is left
 * from another with the same pid, and counts as missing. */
int wl_process_open_map(wl_process_files *files, const char **refusal);
int wl_process_open_mapped(wl_process_files *files, const char *path, const char **refusal);

/* Whether `name` in a folder is a regular file that this very process can have written. */
bool wl_process_owns(const wl_process_files *files, int folder, const char *name);
