/* job.h: the one recording that a server runs, as `wattline record` in a process group of its own.
 */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

#define WL_OWN_PROGRAM "/proc/self/exe"

typedef struct wl_job wl_job;

wl_job *wl_job_new(void);

/* Stops the recording, if it is running, and waits for its result to be finished. */
void wl_job_free(wl_job *job);

/* `options` are those of `wattline record`, without -o. Fails while another is running. */
bool wl_job_start(wl_job *job, const char *analysis, char *const *options, GError **error);

/* Does what Ctrl-C would. If the command ignores that, the next call sends it SIGTERM. */
void wl_job_stop(wl_job *job);

json_t *wl_job_status(wl_job *job);
bool wl_job_is_writing(wl_job *job, const char *result);

/* The line to type for those options. The caller frees it. */
char *wl_job_command_line(char *const *options);

/* For GLib's spawn functions: undoes what the server has done to its own signals. */
void wl_prepare_child(void *unused);
