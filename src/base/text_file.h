/* text_file.h: reads a small text file that a person wrote, however their editor saved it. */
#pragma once

#include <glib.h>

/* The text in UTF-8, with no byte order mark, with LF line ends and with plain spaces. `what` names
 * the kind of file in an error, as in "power model". Files over 1 MB are refused. The caller frees
 * the text. */
char *wl_read_text_file(const char *path, const char *what, GError **error);

/* A key file's value without a comment after it or quotes around it. The caller frees it. */
char *wl_bare_value(const char *written);
