/* upload.h: a file that the page sends, on its way to being a result in the folder. */
#pragma once

#include <glib.h>

typedef struct wl_upload wl_upload;

/* `name` is the file's on the sender's side, and may be NULL. */
wl_upload *wl_upload_new(const char *name, GError **error);

/* Removes all but a finished result. */
void wl_upload_free(wl_upload *upload);

/* A failure to write is reported by wl_upload_finish. */
void wl_upload_add(wl_upload *upload, const char *bytes, size_t size);

/* Imports the file unless it is a result already. Returns the result's name; the caller frees it.
 */
char *wl_upload_finish(wl_upload *upload, GError **error);
