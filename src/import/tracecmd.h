/* tracecmd.h: the calls into libtracecmd. It is loaded on first use, so that other commands start
 * sooner and run without it, and declared here, so that building needs no package. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <traceevent/event-parse.h>

/* One buffer of a file: the main one, or an instance. */
typedef struct tracecmd_input wl_dat_buffer;

/* A negative result stops the walk. */
typedef int (*wl_dat_visitor)(wl_dat_buffer *buffer, struct tep_record *record, int, void *context);

enum {
    WL_DAT_NO_PLUGINS = 1 << 0
};

typedef struct {
    wl_dat_buffer *(*open_fd)(int fd, int flags);
    struct tep_handle *(*get_tep)(wl_dat_buffer *buffer);
    int (*buffer_instances)(wl_dat_buffer *buffer);
    wl_dat_buffer *(*buffer_instance_handle)(wl_dat_buffer *buffer, int index);
    int (*iterate_events_multi)(wl_dat_buffer **buffers, int count, wl_dat_visitor visit,
                                void *context);
    /* These are exported but not promised, and may be NULL. */
    const char *(*get_trace_clock)(wl_dat_buffer *buffer);
    const char *(*get_uname)(wl_dat_buffer *buffer);
    const char *(*get_cpustats)(wl_dat_buffer *buffer);
    int (*page_size)(wl_dat_buffer *buffer);
    unsigned long long (*get_cpu_file_size)(wl_dat_buffer *buffer, int cpu);
} wl_tracecmd;

bool wl_tracecmd_load(wl_tracecmd *calls, GError **error);
