/* project.h: the results that a server may touch, and the one that it has open. */
#pragma once

#include <sys/stat.h>

#include "export/answers.h"
#include "server/job.h"
#include "server/server.h"

typedef struct {
    const wl_server_options *options;
    wl_job *job;
    wl_answers *open; /* or NULL */
    struct stat opened;
} wl_project;

/* The result of that name, which is read again if it has changed. `name` may be NULL for a server's
 * one result. It lasts until the next call. */
wl_answers *wl_project_open(wl_project *project, const char *name, GError **error);
void wl_project_close(wl_project *project);

/* Whether a name is that of a file in this folder itself, and ends in .wlp. */
bool wl_check_result_name(const char *name, GError **error);

/* Whether it is also there, and not a link that could lead elsewhere. */
bool wl_check_result(const char *name, GError **error);

/* Never replaces a file. */
bool wl_move_result(const char *path, const char *name, GError **error);
