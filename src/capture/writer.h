/* writer.h: appends records to a .wlp file. */
#pragma once

#include <glib.h>

#include "capture/record.h"

/* The file. Any thread may use it. */
typedef struct wl_writer wl_writer;

/* Records that wait to become one frame of the file. One thread at a time may use a batch. */
typedef struct wl_batch wl_batch;

typedef enum {
    WL_WRITE_NEW,     /* fail with G_FILE_ERROR_EXIST if the path is taken */
    WL_WRITE_REPLACE, /* a file at the path stays as it is until wl_writer_keep */
} wl_write_mode;

/* Creates the file with mode 0600 and writes its header. */
wl_writer *wl_writer_new(const char *path, wl_write_mode mode, GError **error);

/* Declares the result worth having. A writer freed before this leaves no file behind. */
bool wl_writer_keep(wl_writer *writer, GError **error);

/* Fails once any write has failed. The frames before that write stay readable. */
bool wl_writer_check(wl_writer *writer, GError **error);

const char *wl_writer_path(const wl_writer *writer);
void wl_writer_free(wl_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_writer, wl_writer_free)

/* The writer must outlive the batch. Freeing a batch drops what was not flushed. */
wl_batch *wl_batch_new(wl_writer *writer);
void wl_batch_free(wl_batch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_batch, wl_batch_free)

/* Adds records to the batch, which flushes itself when it grows large. */
wl_sink wl_batch_sink(wl_batch *batch);
void wl_batch_flush(wl_batch *batch);
