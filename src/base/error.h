/* error.h: the one error domain. A message gives what failed, why, and what to do next. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define WL_ERROR (wl_error_quark())
GQuark wl_error_quark(void);

typedef enum {
    WL_ERROR_USAGE,  /* the command line or a knob is wrong */
    WL_ERROR_IO,     /* a file cannot be read or written */
    WL_ERROR_FORMAT, /* a file's content is not what it should be */
    WL_ERROR_PERMISSION,
    WL_ERROR_UNSUPPORTED, /* this machine or kernel cannot do it */
    WL_ERROR_NO_DATA,     /* the thing asked for does not exist */
    WL_ERROR_COMMAND_NOT_FOUND,
    WL_ERROR_COMMAND_NOT_RUNNABLE,
} wl_error_code;

/* Sets error and returns false, so that a failing step can end with `return wl_fail(...)`. */
bool wl_fail(GError **error, wl_error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);
