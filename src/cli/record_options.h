/* record_options.h: the command line of wattline record. */
#pragma once

#include "cli/command.h"
#include "collect/recorder.h"

typedef struct {
    wl_record_options recording; /* borrows from the rest */
    char *analysis;
    char *output;  /* may be NULL */
    GStrv command; /* may be empty */
    int pid;       /* 0 for none */
    gboolean is_system, is_quiet, stops_command;
    wl_search_options search;
} wl_record_request;

/* Zero the request first. It must be cleared after a failure too. */
bool wl_record_request_parse(wl_record_request *request, const wl_command *command, char **argv,
                             GError **error);
void wl_record_request_clear(wl_record_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wl_record_request, wl_record_request_clear)
