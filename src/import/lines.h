/* lines.h: reads a text file of any size line by line, in a fixed amount of memory. */
#pragma once

#include <glib.h>

#include "base/cursor.h"

typedef struct wl_lines wl_lines;

/* Borrows `fd`. The text is UTF-16 if its byte order mark says so, as after PowerShell's `>`. */
wl_lines *wl_lines_new(int fd);
void wl_lines_free(wl_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_lines, wl_lines_free)

/* The next line, without blanks at its ends and cut to a few kilobytes; the caller may change it,
 * until the next call. NULL at the end, or with `error` set. */
char *wl_lines_next(wl_lines *lines, GError **error);

/* Of the last line that was returned, from 1. */
uint64_t wl_lines_number(const wl_lines *lines);
bool wl_lines_lacks_line_end(const wl_lines *lines);

/* The start of a file as text, without a byte order mark. The caller frees it. */
char *wl_head_as_text(wl_bytes head);
