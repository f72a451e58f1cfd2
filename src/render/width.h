/* width.h: fits valid UTF-8 to terminal columns. The caller frees each result. */
#pragma once

#include <glib.h>

size_t wl_char_width(const char *at);
size_t wl_text_width(const char *text);

/* At most `width` columns, with `ellipsis` in place of what was cut. */
char *wl_cut_end(const char *text, size_t width, const char *ellipsis);
char *wl_cut_start(const char *text, size_t width, const char *ellipsis);
char *wl_cut_middle(const char *text, size_t width, const char *ellipsis);

/* One line or more, broken at newlines, and at spaces to fit `width` unless that is 0. */
GPtrArray *wl_wrap(const char *text, size_t width);
